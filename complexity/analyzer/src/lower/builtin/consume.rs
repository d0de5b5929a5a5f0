//! The operations that walk a stream or a collection for one value.

use complexity_syntax::tree::Language;

use super::Call;
use crate::library::{Kind, Operation};
use crate::lower::Lowerer;
use crate::lower::stream::Element;
use crate::lower::value::{ONE, Value, ZERO};
use crate::program::{self, Expr, Op};

impl<'a> Lowerer<'a> {
    pub(super) fn consume(&mut self, call: &Call<'a>) -> Value<'a> {
        use Operation::*;
        let span = &call.span;
        let is_comparison = |value: &&Value| matches!(value, Value::Function(_));
        let operands = call.values.len() - call.values.iter().filter(is_comparison).count();
        match call.operation {
            Min | Max if operands > 1 && !self.is_collection(&call.value(0)) => self.extreme(call),
            Sum if self.is_collection(&call.value(1)) => {
                self.unknown_cost(
                    span,
                    "adding up collections copies them again and again, which is not followed",
                );
                call.data()
            }
            Min | Max if operands > 1 => {
                self.compare(&call.value(0), &call.value(1), span);
                call.data()
            }
            Count if call.values.len() > 1 => self.for_each(call),
            Sum | Min | Max | Count => self.one_pass(call),
            ForEach => self.for_each(call),
            Reduce => self.reduce(call),
            Any | All | Find | Position => self.search(call),
            _ => self.unfollowed(
                span,
                "taking items from an iterator one at a time is not followed; write it with `for`",
            ),
        }
    }

    /// The least or greatest of several numbers.
    fn extreme(&mut self, call: &Call<'a>) -> Value<'a> {
        let (at, span) = (call.at(), &call.span);
        if !call.named.is_empty() {
            return call.data();
        }
        let op = if call.operation == Operation::Min {
            Op::Min
        } else {
            Op::Max
        };
        let numbers = call.values.iter().map(|value| self.whole_of(value, span));
        Value::whole(numbers.reduce(|a, b| at.op(op, a, b)).unwrap_or(ZERO))
    }

    fn one_pass(&mut self, call: &Call<'a>) -> Value<'a> {
        let (at, span) = (call.at(), &call.span);
        let stream = self.stream_of(call.value(0), span);
        let Some((counted, count)) = stream
            .plain()
            .and_then(|counted| Some((counted, counted.count(&at)?)))
        else {
            let tally = self.new_variable("");
            self.set(tally, ZERO);
            self.walk(&stream, span, None, &mut |this, _| {
                this.set(tally, at.op(Op::Add, Expr::Var(tally), ONE))
            });
            return match call.operation {
                Operation::Count => Value::whole(Expr::Var(tally)),
                Operation::Sum => call.scalar(),
                _ => call.data(),
            };
        };
        self.use_up(&stream, span);
        let all = self.made(Kind::Iterator, count, span);
        // Rust and Java count a plain range or slice without going through it.
        match (call.operation, &counted.element) {
            (Operation::Count, Element::Item(text)) if self.as_collection(*text).is_string() => {
                self.pay(span, Operation::Count, all, ZERO);
                Value::whole(self.length(all))
            }
            (Operation::Count, _) => {
                let steps = at.up_to(
                    self.length(all),
                    "the library may know this count without going through the items",
                );
                self.charge(span, steps, "takes up to one step for each item".into());
                Value::whole(self.length(all))
            }
            (operation, element) => {
                self.pay(span, operation, all, ZERO);
                match element {
                    Element::Item(owner) if operation != Operation::Sum => {
                        self.item_value(*owner, span)
                    }
                    _ => call.scalar(),
                }
            }
        }
    }

    fn for_each(&mut self, call: &Call<'a>) -> Value<'a> {
        self.each_item(call, &mut |this, arguments| {
            drop(this.apply(&call.value(1), arguments, &call.span))
        });
        call.scalar()
    }

    fn reduce(&mut self, call: &Call<'a>) -> Value<'a> {
        let span = &call.span;
        let is_function_first = self.has_function_scope()
            || self.language == Language::JavaScript
            || call.values.len() < 3;
        let (function, first) = if is_function_first { (1, 2) } else { (2, 1) };
        let total = self.result_slot(span);
        self.store(
            total,
            call.values
                .get(first)
                .cloned()
                .unwrap_or_else(|| call.data()),
            span,
        );
        self.each_item(call, &mut |this, mut arguments| {
            arguments.insert(0, this.read_slot(total));
            let next = this.apply(&call.value(function), arguments, span);
            this.store(total, next, span);
        });
        self.read_slot(total)
    }

    /// Walks until a test gives the answer.
    fn search(&mut self, call: &Call<'a>) -> Value<'a> {
        let span = &call.span;
        self.block(|this, found| {
            this.each_item(call, &mut |this, arguments| {
                let verdict = this.apply(&call.value(1), arguments, span);
                let passes = this.truth_of(&verdict, span);
                let is_settled = if call.operation == Operation::All {
                    passes.negated()
                } else {
                    passes
                };
                this.when(is_settled, |this| this.emit(program::Kind::Jump(found)));
            })
        });
        call.data()
    }
}
