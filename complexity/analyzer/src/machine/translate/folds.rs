//! The library's ways to go through a sequence for one value, as the loops that they are.

use complexity_syntax::tree::{ExprKind, Language};

use super::Translator;
use super::lookup::LibraryCall;
use super::places::Item;
use crate::library::{Kind, Operation};
use crate::machine::code::{Action, Arithmetic, Operand, Test};

impl<'t> Translator<'t> {
    /// An operation that goes through the items of its subject, for one value.
    pub(super) fn fold(&mut self, call: &LibraryCall<'t>) -> Operand {
        use Operation::*;
        let mut source = call.operands[0];
        if let ExprKind::Spread(inner) = &source.kind {
            source = inner;
            // The items become arguments, which an engine may or may not put on its stack.
            if matches!(inner.kind, ExprKind::Name(_)) && !self.is_sequence(self.resolved(inner)) {
                let all = self.value(inner);
                let count = self.library(Length, [&all]);
                let room = self.set_aside(all, count);
                self.as_lazy(room);
            }
        }
        let is_first_value_first =
            self.language != Language::JavaScript && self.language != Language::Python;
        let (function, first) = match (call.operation, &call.operands[1..]) {
            (Sum, &[start]) => (None, Some(start)),
            (Reduce, &[start, last]) if is_first_value_first => (Some(last), Some(start)),
            (_, rest) => (rest.first().copied(), rest.get(1).copied()),
        };
        let start = match (first, call.operation) {
            (Some(first), _) => self.value(first),
            (_, Tally) => self.library(Of(Kind::HashMap), []),
            (_, All) => Operand::Whole(1),
            (_, Min) => Operand::Real(f64::INFINITY),
            (_, Max) => Operand::Real(f64::NEG_INFINITY),
            (_, Position) if self.language == Language::JavaScript => Operand::Whole(-1),
            (_, Find | Position | Reduce) => Operand::Null,
            _ => Operand::Whole(0),
        };
        // These give an item, and compare by the function if there is one.
        let is_extreme = matches!(call.operation, Min | Max);
        let function = function.filter(|&order| {
            if is_extreme {
                self.hand_over(order, &Operand::Null);
            }
            !is_extreme
        });
        let result = self.saved(start);
        let (so_far, position) = (Operand::Var(result), self.saved(Operand::Whole(0)));
        self.block(|this, done| {
            let body = &mut |this: &mut Self, mut arguments: Vec<Item>| {
                let item = this.packed(arguments[0].clone());
                if call.operation == Reduce {
                    arguments.insert(0, so_far.clone().into());
                }
                let answer = function.map(|function| this.called_back(function, arguments));
                this.block(|this, next| {
                    let value = match call.operation {
                        Sum => this.compute(Arithmetic::Add, [&so_far, &item]),
                        Min | Max => {
                            let extreme = if call.operation == Min {
                                Arithmetic::Min
                            } else {
                                Arithmetic::Max
                            };
                            this.compute(extreme, [&so_far, &item])
                        }
                        Count => {
                            answer
                                .into_iter()
                                .for_each(|a| this.jump_if(Test::IsTrue(a), false, next));
                            this.offset(&so_far, 1)
                        }
                        Tally => {
                            let old = this.library(Get, [&so_far, &item, &Operand::Whole(0)]);
                            let new = this.offset(&old, 1);
                            this.library(Set, [&so_far, &item, &new]);
                            return;
                        }
                        Reduce => answer.unwrap_or(Operand::Null),
                        ForEach => return,
                        searching => {
                            let test = Test::IsTrue(answer.unwrap_or(item.clone()));
                            this.jump_if(test, searching == All, next);
                            let found = match searching {
                                Find => item,
                                Position => Operand::Var(position),
                                _ => Operand::Whole((searching == Any).into()),
                            };
                            this.set(result, found);
                            return this.emit(Action::Jump(done));
                        }
                    };
                    this.set(result, value);
                });
                this.advance(position, &Operand::Whole(1));
            };
            match call.part() {
                Some(_) => {
                    let part = this.subject(call);
                    this.walk(&part, &mut |this, item| body(this, vec![item]));
                }
                None => this.each_call(source, body),
            }
        });
        so_far
    }
}
