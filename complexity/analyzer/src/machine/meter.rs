//! The steps that a sort or a heap takes on the items that it is really given.
//!
//! The table of costs has only an O for these. A run that is to show that a bound is reached must
//! not be credited with more steps than a real library takes.

use complexity_syntax::tree::Language;

use super::code::Primitive;
use super::value::Value;
use crate::library::{Kind, Operation};

/// `None` where the table's cost is what any items take. Is asked before the operation is done.
pub(super) fn steps(
    language: Language,
    is_heap_order_known: bool,
    primitive: Primitive,
    arguments: &[Value],
) -> Option<u64> {
    use Operation::*;
    let (Primitive::Library(operation), Some(Value::Collection(subject))) =
        (primitive, arguments.first())
    else {
        return None;
    };
    let subject = subject.borrow();
    let (items, is_heap) = (&subject.items, subject.kind == Kind::Heap);
    let height = u64::from(usize::BITS - items.len().leading_zeros());
    match operation {
        // C++ sorts by partitioning, which gains nothing from order.
        Sort if language != Language::Cpp => Some(merging(&Vec::from_iter(items))),
        Collect(kind) if kind.is_tree() => {
            let all = Vec::from_iter(subject.listed());
            let keys = Value::collection(Kind::TreeSet, all.iter().cloned()).len()?;
            Some(
                merging(&Vec::from_iter(&all))
                    .min(all.len() as u64 * u64::from((keys + 1).ilog2())),
            )
        }
        Push if is_heap && !is_heap_order_known => Some(0),
        // The new item rises past all its ancestors but those that come out before it.
        HeapPush | Push if is_heap || operation == HeapPush => {
            let new = arguments.get(1)?;
            let ahead = if is_heap && matches!(language, Language::Cpp | Language::Rust) {
                items.len() - items.partition_point(|item| item.order(new).is_lt())
            } else {
                items.partition_point(|item| item.order(new).is_le())
            };
            Some(height.saturating_sub(ahead as u64))
        }
        HeapPop | Pop | PopFront if is_heap || operation == HeapPop => {
            items.front()?.order(items.back()?).is_eq().then_some(0)
        }
        _ => None,
    }
}

/// A sort that finds the runs that are already in order, either way, and merges them.
fn merging(items: &[&Value]) -> u64 {
    let falls = |at: usize| items[at].order(items[at - 1]).is_lt();
    let (mut start, mut steps) = (0, items.len() as f64);
    while start < items.len() {
        let mut rest = start + 2..items.len();
        let end = rest
            .find(|&at| falls(at) != falls(start + 1))
            .unwrap_or(items.len());
        let length = (end - start) as f64;
        steps += length * (items.len() as f64 / length).log2();
        start = end;
    }
    steps as u64
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn list(kind: Kind, items: &[i64]) -> Value {
        Value::collection(kind, items.iter().map(|&item| Value::Whole(item)))
    }

    #[rstest]
    #[case::empty(&[], 0)]
    #[case::sorted(&[1, 2, 3, 4, 5, 6, 7, 8], 8)]
    #[case::reversed(&[8, 7, 6, 5, 4, 3, 2, 1], 8)]
    #[case::two_runs(&[1, 3, 5, 7, 2, 4, 6, 8], 8 + 8)]
    #[case::four_runs(&[7, 8, 5, 6, 3, 4, 1, 2], 8 + 8 * 2)]
    fn a_sort_pays_for_each_round_of_merging(#[case] items: &[i64], #[case] expected: u64) {
        let sort = Primitive::Library(Operation::Sort);
        let found = steps(Language::Python, true, sort, &[list(Kind::List, items)]);
        assert_eq!(found, Some(expected));
    }

    #[rstest]
    #[case::least_first(Language::Java, 0, 3)]
    #[case::stays_at_the_bottom(Language::Java, 9, 0)]
    #[case::greatest_first(Language::Cpp, 9, 3)]
    #[case::stays_at_the_bottom_in_cpp(Language::Cpp, 0, 0)]
    fn a_push_pays_for_the_levels_that_it_rises(
        #[case] language: Language,
        #[case] item: i64,
        #[case] expected: u64,
    ) {
        let arguments = [list(Kind::Heap, &[1, 2, 3, 4, 5, 6, 7]), Value::Whole(item)];
        let found = steps(
            language,
            true,
            Primitive::Library(Operation::Push),
            &arguments,
        );
        assert_eq!(found, Some(expected));
    }
}
