//! The library's operations that rebuild a sequence, or that work on numbers, in a run.

use num_integer::Integer;

use super::value::{Collection, Value};
use crate::library::{Kind, Math, Operation};

/// A longer sequence is not made.
const MAX_LENGTH: i64 = 1 << 20;

/// What an operation gives, and the steps that it takes. `None` if it fails.
pub(super) type Edited = Option<(Value, usize)>;

pub(crate) fn is_edit(operation: Operation) -> bool {
    use Operation::*;
    matches!(
        operation,
        Resize
            | Refill
            | Overwrite
            | Catenate
            | Splice
            | Retain
            | Rearrange
            | Replace
            | HasAffix
            | LastIndexOf
    )
}

/// `rest` are the other operands, and `given` the items of the first of them.
pub(super) fn edit(
    operation: Operation,
    subject: &mut Collection,
    rest: &[Value],
    given: &[Value],
) -> Edited {
    use Operation::*;
    let [first, second] = [0, 1].map(|at| rest.get(at).cloned().unwrap_or_default());
    let (length, items) = (subject.len(), &mut subject.items);
    let is_same = |a: &Value, b: &Value| a.order(b).is_eq();
    Some(match operation {
        Resize | Refill => {
            let wanted = Some(first.whole()).filter(|wanted| (0..MAX_LENGTH).contains(wanted))?;
            items.truncate(if operation == Refill { 0 } else { length });
            let (item, mut steps) = (rest.get(1).filter(|item| !matches!(item, Value::Null)), 0);
            items.resize_with(wanted as usize, || {
                steps += 1;
                item.map_or(Value::Whole(0), |item| item.deep_copy(&mut steps, 0))
            });
            (Value::Null, steps)
        }
        Overwrite | Catenate => {
            items.truncate(if operation == Overwrite { 0 } else { length });
            items.extend(given.iter().cloned());
            (Value::Null, items.len())
        }
        Splice => {
            let from = match first.whole() {
                back @ ..0 => (back + length as i64).max(0) as usize,
                index => (index as usize).min(items.len()),
            };
            let mut later = items.split_off(from.min(items.len()));
            let (count, added) = (
                (second.whole().max(0) as usize).min(later.len()),
                &rest[2..],
            );
            let removed = Value::collection(Kind::List, later.drain(..count));
            items.extend(added.iter().cloned().chain(later));
            // Items that take the places of others move nothing.
            (
                removed,
                if added.len() == count {
                    count
                } else {
                    length - from
                },
            )
        }
        Retain => (Value::Null, length),
        Rearrange => {
            items.rotate_left(items.len() / 2);
            (Value::Null, length)
        }
        Replace => {
            let new = second.items().unwrap_or(vec![second]);
            let letters = items.iter().flat_map(|letter| match given {
                [old] if is_same(letter, old) => new.clone(),
                _ => vec![letter.clone()],
            });
            (Value::collection(subject.kind, letters), length)
        }
        HasAffix => {
            let shared = items
                .iter()
                .zip(given)
                .take_while(|(a, b)| is_same(a, b))
                .count();
            (Value::Whole((shared == given.len()).into()), shared)
        }
        _ => {
            let found = items.iter().rposition(|item| is_same(item, &first));
            let index = found.map_or(-1, |index| index as i64);
            (Value::Whole(index), length - found.unwrap_or(0))
        }
    })
}

/// One step for each division of Euclid's algorithm, each squaring, or each factor.
pub(super) fn of_numbers(function: Math, arguments: &[Value]) -> Edited {
    let numbers = Vec::from_iter(arguments.iter().map(|each| each.whole().saturating_abs()));
    match (function, &numbers[..]) {
        (Math::Gcd, &[a, b]) => {
            let pairs = std::iter::successors(Some((a, b)), |&(a, b)| (b > 0).then(|| (b, a % b)));
            Some((Value::Whole(a.gcd(&b)), pairs.count()))
        }
        (Math::ModularPow, &[base, exponent, modulus @ (1..)]) => {
            let digits = (i64::BITS - exponent.leading_zeros()) as usize;
            let times =
                |a: i64, b: i64| (i128::from(a) * i128::from(b) % i128::from(modulus)) as i64;
            let power = (0..digits).rev().fold(1, |power, digit| {
                times(
                    times(power, power),
                    if exponent >> digit & 1 == 1 { base } else { 1 },
                )
            });
            Some((Value::Whole(power), digits))
        }
        (Math::Factorial, &[count @ (..MAX_LENGTH)]) => {
            let product = (1..=count.min(20)).product();
            Some((Value::Whole(product), count as usize))
        }
        _ => None,
    }
}
