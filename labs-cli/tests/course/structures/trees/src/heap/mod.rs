//! A heap in a vector, with the least value first.

mod sift;

/// How many children each value has.
pub const ARITY: usize = 2;

#[derive(Debug)]
pub struct Heap<T>(Vec<T>);

impl<T: Ord> From<Vec<T>> for Heap<T> {
    fn from(mut values: Vec<T>) -> Self {
        for parent in (0..values.len()).rev() {
            sift::down(&mut values, parent);
        }
        Heap(values)
    }
}

impl<T: Ord> Heap<T> {
    pub fn pop(&mut self) -> Option<T> {
        let least = (!self.0.is_empty()).then(|| self.0.swap_remove(0));
        sift::down(&mut self.0, 0);
        least
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn hidden_the_root_is_least() {
        assert_eq!(super::Heap::from(vec![3, 1, 2]).pop(), Some(1));
    }
}
