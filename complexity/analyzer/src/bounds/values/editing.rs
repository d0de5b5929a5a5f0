//! The library's operations that rebuild a sequence, or that work on numbers, on symbols.

use complexity_math::{Growth, Rate};
use complexity_syntax::Span;

use super::{Evaluator, Followed, give_up};
use crate::bounds::symbolic::facts::learn;
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{ITEM_WIDTH, Items, ObjectId, State, SymbolicValue};
use crate::bounds::symbolic::symbols::Definition;
use crate::library::{Kind, Math, Operation, cost};

impl Evaluator<'_> {
    /// An operation for which [`crate::machine::is_edit`] holds.
    pub(super) fn edit(
        &mut self,
        operation: Operation,
        subject: ObjectId,
        rest: &[SymbolicValue],
        state: &mut State,
        span: &Span,
    ) -> Followed<SymbolicValue> {
        use Operation::*;
        let (symbols, zero) = (self.symbols, Poly::default());
        let (kind, length) = (self.objects[subject].kind, state.length(subject));
        let [first, second] = [0, 1].map(|at| rest.get(at).unwrap_or(&SymbolicValue::Null));
        let (one, all) = (Growth::one(), symbols.linear(&length));
        let (mut result, mut new_length) = (SymbolicValue::Data, None);
        let (most, least) = match operation {
            Resize | Refill => {
                let wanted = first.whole().cloned().unwrap_or_else(|| self.any_length());
                let added = if operation == Resize {
                    &wanted - &length
                } else {
                    wanted.clone()
                };
                let steps = symbols.linear(&added).times(&self.bulk(state, second));
                let item = self.as_item(state, second);
                self.hold(state, subject, &item);
                new_length = Some(wanted);
                (steps.clone(), steps)
            }
            Overwrite | Catenate => {
                let kept = if operation == Catenate {
                    &length
                } else {
                    &zero
                };
                let total = kept + &self.width(state, first);
                self.hold(state, subject, &Items::Data);
                let steps = symbols.linear(&total);
                new_length = Some(total);
                (steps.clone(), steps)
            }
            Splice => {
                let removed = self.within(state, &zero, &length);
                if let Some(count) = second
                    .whole()
                    .filter(|count| symbols.proves(&state.facts, count))
                {
                    learn(&mut state.facts, &(count - &removed));
                }
                new_length = Some((&length - &removed).plus(rest.len() as i128 - 2));
                result = self.make(state, kind, removed, state.items(subject));
                rest[2..]
                    .iter()
                    .for_each(|item| self.put(state, subject, item));
                (all, one)
            }
            Retain => {
                new_length = Some(self.within(state, &zero, &length));
                (all.clone(), all)
            }
            Rearrange => {
                new_length = Some(length);
                (all.clone(), all)
            }
            Replace => {
                let each = self.width(state, second).plus(1);
                let most = each
                    .times(&length.plus(1))
                    .unwrap_or_else(|| self.any_length());
                let made = self.within(state, &zero, &most);
                result = self.make(state, kind, made, Items::Data);
                (symbols.linear(&most).times(&self.bulk(state, first)), all)
            }
            HasAffix => (
                symbols
                    .slowest([all, self.bulk(state, first)])
                    .unwrap_or(one.clone()),
                one,
            ),
            _ => {
                result = SymbolicValue::Whole(self.within(state, &Poly::constant(-1), &length));
                (all.times(&self.bulk(state, first)), one)
            }
        };
        self.charge(state, &most, &least, span);
        let rule = cost(self.code.language, operation, kind).described();
        self.library_if_expensive(span, &most, rule);
        if let Some(new) = new_length {
            self.disturb(subject, state);
            state.contents.entry(subject).and_modify(|contents| {
                (contents.marks, contents.keys) = (None, None);
                contents.items = contents.items.repeated();
            });
            learn(&mut state.facts, &new);
            self.resize(state, subject, new, span)?;
        }
        Ok(result)
    }

    /// `gcd`, a power with a modulus, or `factorial`.
    pub(super) fn of_numbers(
        &mut self,
        function: Math,
        arguments: &[SymbolicValue],
        state: &mut State,
        span: &Span,
    ) -> Followed<SymbolicValue> {
        let symbols = self.symbols;
        let natural = |value: &SymbolicValue| {
            value
                .whole()
                .filter(|number| symbols.proves(&state.facts, number))
                .cloned()
        };
        let log = |number: Poly| symbols.class(&number, Rate::log(1.0));
        let steps = match (function, arguments) {
            (Math::Gcd, _) => symbols.slowest(arguments.iter().filter_map(natural).map(log)),
            (Math::ModularPow, [_, exponent, _]) => natural(exponent).map(log),
            (Math::Factorial, [count]) => natural(count).map(|count| symbols.linear(&count)),
            _ => None,
        };
        let Some(steps) = steps else {
            return give_up(
                span,
                "the cost of this depends on a number that has no bound in the sizes",
            );
        };
        let least = if function == Math::Gcd {
            Growth::one()
        } else {
            steps.clone()
        };
        self.charge(state, &steps, &least, span);
        let rule = cost(self.code.language, Operation::Math(function), Kind::Number).described();
        self.library_if_expensive(span, &steps, rule);
        Ok(SymbolicValue::Data)
    }

    /// An item has a fixed number of digits, and a size as many as its logarithm.
    pub(super) fn in_binary(
        &mut self,
        number: &SymbolicValue,
        state: &mut State,
        span: &Span,
    ) -> SymbolicValue {
        let length = match number.whole() {
            Some(number) if number.as_constant().is_none() => {
                Poly::of(self.symbols.defined(Definition::Log(number.clone()))).plus(1)
            }
            _ => self.within(state, &Poly::constant(1), &Poly::constant(2 * ITEM_WIDTH)),
        };
        let steps = self.symbols.linear(&length);
        self.charge(state, &steps, &steps, span);
        let rule = cost(self.code.language, Operation::ToBinary, Kind::Number).described();
        self.library_if_expensive(span, &steps, rule);
        self.make(state, Kind::Text, length, Items::Data)
    }
}
