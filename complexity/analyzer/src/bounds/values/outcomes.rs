//! The ways in which a test can come out.

use complexity_syntax::Span;
use complexity_syntax::tree::Language;

use super::{Evaluator, Outcomes};
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{Event, State, SymbolicValue};
use crate::library::Kind;
use crate::machine::code::{Operand, Test};
use crate::machine::shape::ends_strings_with_zero;

impl Evaluator<'_> {
    fn split_on_zero(&self, state: &State, poly: &Poly) -> Vec<(State, bool)> {
        let cases = [
            (vec![poly.clone(), -poly], true),
            (vec![poly.plus(-1)], false),
            (vec![(-poly).plus(-1)], false),
        ];
        cases
            .into_iter()
            .filter_map(|(facts, holds)| Some((self.assuming(state, &facts)?, holds)))
            .collect()
    }

    pub fn test(&mut self, test: &Test, mut state: State, span: &Span) -> Outcomes {
        let operands: Vec<&Operand> = test.operands();
        let values: Vec<_> = operands
            .iter()
            .map(|each| self.value(each, &mut state))
            .collect();
        if let Some(outcomes) = self.test_nodes(test, &values, &state) {
            return outcomes;
        }
        let mut outcomes = self.outcomes(test, &values, state, span);
        for (state, _) in &mut outcomes {
            self.note_empty_worklists(state);
        }
        self.consistent(test, &values, outcomes)
    }

    fn outcomes(
        &mut self,
        test: &Test,
        values: &[SymbolicValue],
        mut state: State,
        span: &Span,
    ) -> Outcomes {
        if let Some(outcomes) = self.at_terminator(test, values, &state) {
            return outcomes;
        }
        let negated = |outcomes: Vec<(State, bool)>| {
            outcomes
                .into_iter()
                .map(|(state, holds)| (state, !holds))
                .collect()
        };
        if let [a, b] = values {
            // One symbol stands for the lengths of all the rows, which may yet differ.
            let difference = super::arithmetic::difference(b, a);
            if self.is_width(a)
                && difference
                    .as_ref()
                    .is_some_and(|it| it.as_constant().is_some())
            {
                return either_way(state, |_| None);
            }
            if let Some(difference) = difference {
                if difference.as_constant().is_none() {
                    self.threshold = self
                        .threshold
                        .max(difference.offset().abs() / difference.content());
                }
                return match test {
                    Test::Less(..) => self.split(&state, &difference.plus(-1)),
                    _ => self.split_on_zero(&state, &difference),
                };
            }
            self.charge_comparison(&mut state, a, b, span);
        }
        match (test, values) {
            (Test::IsNull(_), [SymbolicValue::Null]) => vec![(state, true)],
            (Test::IsTrue(_), [SymbolicValue::Null]) => vec![(state, false)],
            (Test::IsNull(_), [SymbolicValue::Cell(cell)]) => either_way(state, |holds| {
                Some(Event::Tested(cell.clone(), None, holds))
            }),
            (
                Test::IsNull(_),
                [SymbolicValue::Data | SymbolicValue::Derived(..) | SymbolicValue::Anything],
            ) => either_way(state, |_| None),
            // A row of a table may be missing.
            (Test::IsNull(_), [SymbolicValue::Object(row)]) if self.objects[*row].is_row => {
                either_way(state, |_| None)
            }
            // What is given is taken for a number only because nothing says what else it is.
            (Test::IsNull(_), [SymbolicValue::Whole(poly)]) if self.is_given(poly) => {
                either_way(state, |_| None)
            }
            (Test::IsNull(_), _) => vec![(state, false)],
            (Test::IsTrue(_), [SymbolicValue::Whole(poly) | SymbolicValue::Fraction(poly, _)]) => {
                negated(self.split_on_zero(&state, poly))
            }
            (Test::IsTrue(_), [SymbolicValue::Cell(cell)]) => either_way(state, |holds| {
                Some(Event::Tested(cell.clone(), Some(0), !holds))
            }),
            (Test::IsTrue(_), [SymbolicValue::Object(object)]) => {
                if self.code.language == Language::Python
                    || self.objects[*object].kind == Kind::Text
                {
                    self.split(&state, &state.length(*object).plus(-1))
                } else if self.objects[*object].is_row {
                    either_way(state, |_| None)
                } else {
                    vec![(state, true)]
                }
            }
            (Test::Equal(..), [SymbolicValue::Object(a), SymbolicValue::Object(b)]) => {
                let (a, b) = (state.length(*a), state.length(*b));
                if a.as_constant() == Some(0) || b.as_constant() == Some(0) {
                    return self.split_on_zero(&state, &(&a - &b));
                }
                either_way(state, |_| None)
            }
            (
                Test::Equal(..),
                [SymbolicValue::Cell(cell), other] | [other, SymbolicValue::Cell(cell)],
            ) => either_way(state, |holds| {
                Some(Event::Tested(
                    cell.clone(),
                    Some(other.as_constant()?),
                    holds,
                ))
            }),
            // A table that starts at −1 or 0 is often tested by its sign.
            (Test::Less(..), [SymbolicValue::Cell(cell), other])
                if other.as_constant() == Some(0) =>
            {
                either_way(state, |holds| {
                    Some(Event::Tested(cell.clone(), None, holds))
                })
            }
            (Test::Less(..), [other, SymbolicValue::Cell(cell)])
                if matches!(other.as_constant(), Some(-1 | 0)) =>
            {
                either_way(state, |holds| {
                    Some(Event::Tested(cell.clone(), None, !holds))
                })
            }
            _ => either_way(state, |_| None),
        }
    }

    fn is_given(&self, poly: &Poly) -> bool {
        let is_input = |symbol| {
            self.symbols
                .read(symbol, |it| it.level == 0 && it.definition.is_none())
        };
        poly.as_symbol().is_some_and(is_input)
    }

    fn is_width(&self, value: &SymbolicValue) -> bool {
        let is_width = |symbol| self.symbols.read(symbol, |it| it.name.ends_with("[0])"));
        value
            .whole()
            .is_some_and(|poly| poly.symbols().any(is_width))
    }

    /// Whether the test finds the 0 that ends a string of C, and for which outcome.
    fn at_terminator(
        &self,
        test: &Test,
        values: &[SymbolicValue],
        state: &State,
    ) -> Option<Outcomes> {
        let (cell, at_end) = match (test, values) {
            (Test::IsTrue(_), [SymbolicValue::Cell(cell)]) => (cell, false),
            (
                Test::Equal(..),
                [SymbolicValue::Cell(cell), zero] | [zero, SymbolicValue::Cell(cell)],
            ) if zero.as_constant() == Some(0) => (cell, true),
            _ => return None,
        };
        let is_string =
            ends_strings_with_zero(self.code.language) && self.objects[cell.table].kind.is_string();
        let [index] = &cell.key[..] else {
            return None;
        };
        let left = &state
            .contents
            .get(&cell.table)
            .filter(|_| is_string)?
            .length
            - index;
        let cases = [(vec![left.plus(-1)], !at_end), (vec![-&left, left], at_end)];
        Some(
            cases
                .into_iter()
                .filter_map(|(facts, holds)| Some((self.assuming(state, &facts)?, holds)))
                .collect(),
        )
    }
}

fn either_way(state: State, event: impl Fn(bool) -> Option<Event>) -> Vec<(State, bool)> {
    let mut outcomes = vec![(state.clone(), true), (state, false)];
    for (state, holds) in &mut outcomes {
        state.events.extend(event(*holds));
    }
    outcomes
}
