//! The limit on the algebra done for one fragment.
//!
//! Arithmetic cannot return errors without burying every formula in `?`. So an overflow or too
//! much work empties the budget instead, after which every operation is quick and meaningless,
//! and [`within`] throws the result away. All algebra must therefore be done inside a budget:
//! [`checked`] is one with no limit on work.

use std::cell::Cell;

thread_local! {
    /// `None` outside every budget.
    static LEFT: Cell<Option<u64>> = const { Cell::new(None) };
    static SYMBOLS: Cell<u32> = const { Cell::new(0) };
}

/// Runs `work` with `steps` to spend, and gives `None` if they ran out. Inside another budget, the
/// steps come out of that one, or else nesting would multiply the limit.
pub fn within<T>(steps: u64, work: impl FnOnce() -> T) -> Option<T> {
    let outer = LEFT.get();
    let steps = outer.map_or(steps, |outer| steps.min(outer));
    LEFT.set(Some(steps));
    let result = work();
    let left = LEFT.get().unwrap_or(0);
    LEFT.set(outer.map(|outer| outer - (steps - left)));
    (left > 0).then_some(result)
}

/// Runs `work`, and gives `None` if a number in it overflowed.
pub fn checked<T>(work: impl FnOnce() -> T) -> Option<T> {
    within(u64::MAX, work)
}

/// Takes `steps` from the budget, and says whether any is left.
pub fn spend(steps: usize) -> bool {
    debug_assert!(LEFT.get().is_some(), "algebra is done outside a budget");
    LEFT.set(LEFT.get().map(|left| left.saturating_sub(steps as u64)));
    LEFT.get() != Some(0)
}

/// Throws away the result of the innermost budget.
///
/// # Panics
///
/// Outside every budget, where nothing would hear of the failure.
pub fn exhaust() {
    assert!(
        LEFT.replace(Some(0)).is_some(),
        "algebra failed outside a budget"
    );
}

/// Numbers symbols from the start again, so that one analysis never depends on the last.
pub fn forget_symbols() {
    SYMBOLS.set(0);
}

pub(super) fn next_symbol() -> u32 {
    SYMBOLS.replace(SYMBOLS.get().wrapping_add(1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algebra::Ratio;

    fn overflow() -> Ratio {
        Ratio::from(10).pow(100)
    }

    #[test]
    fn an_overflow_empties_only_the_budget_that_it_is_in() {
        assert_eq!(checked(overflow), None);
        assert_eq!(
            checked(|| (within(9, overflow), Ratio::from(3).pow(2))),
            Some((None, 9.into()))
        );
    }

    #[test]
    #[should_panic(expected = "outside a budget")]
    fn an_overflow_outside_a_budget_is_not_lost() {
        overflow();
    }
}
