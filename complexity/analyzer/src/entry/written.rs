//! Values that the text writes out, such as `8`, `[3, 1, 2]` or `new int[26]`.

use std::collections::BTreeMap;

use crate::library::{Kind, Operation, makes_record};
use crate::machine::code::{Action, Arithmetic, Code, Operand, Primitive, Var};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Written {
    Null,
    Whole(i64),
    /// A collection with each of this many items written out.
    Literal(Kind, i64),
    /// A collection of numbers that is made with this length.
    Sized(Kind, i64),
    /// Something from outside that does not depend on any variable.
    Input,
}

/// What the variables without names hold, after some steps in the order of the text.
#[derive(Default)]
pub(super) struct Temporaries(BTreeMap<Var, Option<Written>>);

impl Temporaries {
    pub fn get(&self, operand: &Operand) -> Option<Written> {
        match operand {
            Operand::Null => Some(Written::Null),
            Operand::Whole(whole) => Some(Written::Whole(*whole)),
            Operand::Text(text) => Some(Written::Literal(Kind::Text, text.chars().count() as i64)),
            Operand::Var(var) => self.0.get(var).copied().flatten(),
            Operand::Real(_) | Operand::Routine(_) => None,
        }
    }

    /// Follows one action. If that gives a value to a named variable or to a field, says which and what.
    pub fn follow(&mut self, code: &Code, action: &Action) -> Option<(Var, Written)> {
        let (var, value) = match action {
            Action::Set(var, value) => (*var, self.get(value)),
            Action::Apply(_, Primitive::Store(field), operands) => (*field, self.get(&operands[1])),
            Action::Apply(var, ..) if code.variables[*var].is_filled => (*var, None),
            Action::Apply(var, primitive, operands) => {
                // A constructor makes something new, and reads nothing.
                let may_read =
                    |name: &String| !name.starts_with(char::is_uppercase) && !makes_record(name);
                let is_call = code.external.get(var).is_some_and(may_read);
                (*var, self.result_of(*primitive, operands, is_call))
            }
            _ => return None,
        };
        if !code.variables[var].name.is_empty() {
            return Some((var, value?));
        }
        // One that is set twice, as by the two sides of `?:`, may hold either value.
        let known = self.0.entry(var).and_modify(|earlier| *earlier = None);
        known.or_insert(value);
        // The entries of a map are set one by one, after it is made.
        if let Action::Apply(_, Primitive::Library(Operation::Set), operands) = action
            && let Some(Some(Written::Literal(_, count))) =
                operands[0].var().and_then(|map| self.0.get_mut(&map))
        {
            *count += 1;
        }
        None
    }

    fn result_of(
        &self,
        primitive: Primitive,
        operands: &[Operand],
        is_call: bool,
    ) -> Option<Written> {
        use Written::*;
        let [first, second] = [0, 1].map(|at| self.get(operands.get(at)?));
        let is_constant = |operand| matches!(self.get(operand), Some(Whole(_) | Literal(..)));
        let count = operands.len() as i64;
        Some(match (primitive, first, second) {
            (Primitive::Library(Operation::Of(kind)), ..) => Literal(kind, count),
            (Primitive::Tuple, ..) => Literal(Kind::List, count),
            (Primitive::Library(Operation::Collect(kind)), Some(Literal(_, count)), _) => {
                Literal(kind, count)
            }
            (Primitive::Make | Primitive::Reserve, Some(Whole(length)), Some(Whole(_))) => {
                Sized(Kind::List, length)
            }
            (
                Primitive::Number(Arithmetic::Multiply),
                Some(Literal(kind, 1)),
                Some(Whole(length)),
            ) => Sized(kind, length),
            (Primitive::Number(Arithmetic::Truncate), Some(Input), _) | (Primitive::Read, ..) => {
                Input
            }
            (Primitive::External, ..) if is_call && operands.iter().all(is_constant) => Input,
            _ => return None,
        })
    }
}
