//! How far the two values that meet at a step range in one run.

use complexity_syntax::tree::Language;

use super::code::Primitive;
use super::value::Value;
use crate::library::Operation;

/// The least and the greatest of some finite numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    pub least: f64,
    pub greatest: f64,
}

impl Extent {
    pub const EMPTY: Extent = Extent {
        least: f64::INFINITY,
        greatest: f64::NEG_INFINITY,
    };

    pub fn is_empty(self) -> bool {
        self.least > self.greatest
    }

    pub fn add(&mut self, number: f64) {
        if number.is_finite() {
            self.least = self.least.min(number);
            self.greatest = self.greatest.max(number);
        }
    }

    /// The same, without signs.
    pub fn magnitude(self) -> Extent {
        let mut magnitude = Extent::EMPTY;
        magnitude.add(self.least.abs());
        magnitude.add(self.greatest.abs());
        magnitude
    }
}

/// The operands of arithmetic, an index and its list's length, or a key and the last that it may equal.
pub(super) fn meeting(primitive: Primitive, arguments: &[Value]) -> Option<[f64; 2]> {
    use Operation::*;
    let [first, second, rest @ ..] = arguments else {
        return None;
    };
    let (Primitive::Library(operation), Value::Collection(subject)) = (primitive, first) else {
        return Some([first.real(), second.real()]);
    };
    let subject = subject.borrow();
    let last = subject.entries.last_key_value().map(|(key, _)| &key.0);
    Some(match operation {
        Get | Set if !subject.is_keyed() => [second.real(), subject.len() as f64],
        Slice => [rest.first()?.real(), subject.len() as f64],
        Get | Contains | IndexOf | CountOf => {
            [second.real(), last.or(subject.items.back())?.real()]
        }
        _ => return None,
    })
}

/// Whether this reads or writes a list outside its range. The library lets that pass.
pub(super) fn is_out_of_range(
    language: Language,
    primitive: Primitive,
    arguments: &[Value],
) -> bool {
    let (Primitive::Library(Operation::Get | Operation::Set), [Value::Collection(list), index, ..]) =
        (primitive, arguments)
    else {
        return false;
    };
    let list = list.borrow();
    let length = list.len() as i64;
    let range = match language {
        Language::Python => -length..length,
        Language::Pseudocode => 0..length + 1,
        _ => 0..length + i64::from(list.kind.is_string()),
    };
    !list.is_keyed() && !range.contains(&index.whole())
}
