//! Ranges, comprehensions and iterator chains, which all become plain loops.

use complexity_syntax::tree::{Clause, Comprehension, Expr, ExprKind, Language, Unary};

use super::Translator;
use super::calls::LibraryCall;
use super::places::Item;
use crate::library::{Kind, Operation};
use crate::machine::code::{Action, Arithmetic, Operand, Primitive, Test};

/// Translates what is done with one item.
type Body<'b, 't> = &'b mut dyn FnMut(&mut Translator<'t>, Item);

/// Whole numbers from `start`, up to or down to just before `end`.
struct Counter {
    start: Operand,
    end: Option<Operand>,
    step: Operand,
    is_falling: bool,
}

impl Counter {
    fn rising(start: Operand, end: Operand) -> Counter {
        Counter {
            start,
            end: Some(end),
            step: Operand::Whole(1),
            is_falling: false,
        }
    }
}

impl<'t> Translator<'t> {
    /// Runs `body` on each item of `sequence`, making only the items that it gets to.
    pub(super) fn each(&mut self, sequence: &'t Expr, body: Body<'_, 't>) {
        if let Some(counter) = self.counter(sequence) {
            return self.count(counter, body);
        }
        match (&sequence.kind, self.library_call(sequence)) {
            (ExprKind::Comprehension(all), _) if is_generator(all) => {
                self.clauses(all, &all.clauses, body)
            }
            (ExprKind::Unary(Unary::Borrow | Unary::AddressOf, inner), _) => self.each(inner, body),
            (_, Some(call)) if self.is_lazy(&call) => self.adapted(&call, body),
            _ => {
                let collection = self.value(sequence);
                self.walk(&collection, Operand::Whole(0), body);
            }
        }
    }

    fn counter(&mut self, sequence: &'t Expr) -> Option<Counter> {
        let (start, end, step, includes_end) = match &sequence.kind {
            ExprKind::Range(r) => (
                r.start.as_ref(),
                r.end.as_ref(),
                r.step.as_ref(),
                r.includes_end,
            ),
            _ => {
                let call = self.library_call(sequence)?;
                let includes_end = call.operation == Operation::RangeInclusive;
                match (call.operation, &call.operands[..]) {
                    (Operation::Range, &[end]) => (None, Some(end), None, false),
                    (
                        Operation::Range | Operation::RangeInclusive,
                        &[start, end, ref step @ ..],
                    ) => (Some(start), Some(end), step.first().copied(), includes_end),
                    _ => return None,
                }
            }
        };
        let is_falling = step.is_some_and(|step| {
            matches!(
                step.kind,
                ExprKind::Unary(Unary::Negate, _) | ExprKind::Whole(..0)
            )
        });
        let past = i64::from(includes_end) * if is_falling { -1 } else { 1 };
        let start = start.map_or(Operand::Whole(0), |start| self.value(start));
        let end = end
            .map(|end| self.value(end))
            .map(|end| self.offset(&end, past));
        let step = step.map_or(Operand::Whole(1), |step| self.value(step));
        Some(Counter {
            start,
            end,
            step: Operand::Var(self.saved(step)),
            is_falling,
        })
    }

    fn count(&mut self, counter: Counter, body: Body<'_, 't>) {
        let var = self.saved(counter.start);
        let now = Operand::Var(var);
        self.block(|this, done| {
            this.repeat(|this| {
                match counter.end {
                    Some(end) if counter.is_falling => {
                        this.jump_if(Test::Less(end, now.clone()), false, done)
                    }
                    Some(end) => this.jump_if(Test::Less(now.clone(), end), false, done),
                    None => {}
                }
                this.block(|this, _| body(this, now.into()));
                this.advance(var, &counter.step);
            });
        });
    }

    /// The length is read again on each pass, as the body may change it.
    pub(super) fn walk(&mut self, collection: &Operand, from: Operand, body: Body<'_, 't>) {
        let items = self.apply(Primitive::Items, vec![collection.clone()]);
        let position = self.saved(from);
        let now = Operand::Var(position);
        self.block(|this, done| {
            this.repeat(|this| {
                let length = this.library(Operation::Length, [&items]);
                this.jump_if(Test::Less(now.clone(), length), false, done);
                let item = this.item(&items, &now);
                this.block(|this, _| body(this, item));
                this.advance(position, &Operand::Whole(1));
            });
        });
    }

    fn item(&mut self, items: &Operand, position: &Operand) -> Item {
        self.apply(Primitive::Item, vec![items.clone(), position.clone()])
            .into()
    }

    /// The items of `sequence` and how many there are.
    fn listed(&mut self, sequence: &'t Expr) -> (Operand, Operand) {
        let collection = self.materialised(sequence);
        let items = self.apply(Primitive::Items, vec![collection]);
        let length = self.library(Operation::Length, [&items]);
        (items, length)
    }

    /// `sequence` as a collection, for code that goes through all of it.
    pub(super) fn materialised(&mut self, sequence: &'t Expr) -> Operand {
        match (&sequence.kind, self.library_call(sequence)) {
            (_, Some(call)) if self.is_lazy(&call) => match call.operation {
                Operation::Iterate | Operation::Same => self.materialised(call.operands[0]),
                _ => self.collected(sequence, Kind::List),
            },
            (ExprKind::Range(_), _) => self.collected(sequence, Kind::List),
            (ExprKind::Comprehension(all), _) if is_generator(all) => {
                self.collected(sequence, Kind::List)
            }
            _ => self.value(sequence),
        }
    }

    pub(super) fn collected(&mut self, sequence: &'t Expr, kind: Kind) -> Operand {
        let made = self.library(Operation::Of(kind), []);
        let add = &mut |this: &mut Self, item| this.add_to(&made, kind, item);
        match &sequence.kind {
            ExprKind::Comprehension(all) => self.clauses(all, &all.clauses, add),
            _ => self.each(sequence, add),
        }
        made
    }

    fn clauses(&mut self, all: &'t Comprehension, clauses: &'t [Clause], body: Body<'_, 't>) {
        match clauses.split_first() {
            None => {
                let item = match all.item.kind {
                    ExprKind::Tuple(_) => self.unpacked(&all.item),
                    _ => self.value(&all.item).into(),
                };
                body(self, item);
            }
            Some((Clause::If(test), rest)) => self.block(|this, skipped| {
                this.branch(test, false, skipped);
                this.clauses(all, rest, body);
            }),
            Some((
                Clause::For {
                    header,
                    pattern,
                    sequence,
                },
                rest,
            )) => self.at(header, |this| {
                this.each(sequence, &mut |this, item| {
                    this.scopes.push(super::Scope::default());
                    this.bind(pattern, item, true);
                    this.clauses(all, rest, body);
                    this.scopes.pop();
                });
            }),
        }
    }

    /// Calls a function that was handed to the library.
    pub(super) fn called_back(&mut self, function: &'t Expr, arguments: Vec<Item>) -> Operand {
        let arguments: Vec<_> = arguments
            .into_iter()
            .map(|item| self.packed(item))
            .collect();
        match &function.kind {
            ExprKind::Name(name)
                if self.find(name).is_none() && self.routines_named(name).is_empty() =>
            {
                match &name[..] {
                    "int" | "float" | "abs" | "Number" => arguments[0].clone(),
                    "str" | "String" => self.library(Operation::ToText, [&arguments[0]]),
                    "len" => self.library(Operation::Length, [&arguments[0]]),
                    _ => self.stop(format!("the cost of `{name}` is not known")),
                }
            }
            _ => {
                let callee = self.value(function);
                self.invoke(callee, arguments)
            }
        }
    }

    /// Runs `body` with each item, and with its position too in JavaScript, as callbacks there get it.
    pub(super) fn each_call(
        &mut self,
        sequence: &'t Expr,
        body: &mut dyn FnMut(&mut Self, Vec<Item>),
    ) {
        if self.language != Language::JavaScript {
            return self.each(sequence, &mut |this, item| body(this, vec![item]));
        }
        let position = self.saved(Operand::Whole(0));
        self.each(sequence, &mut |this, item| {
            body(this, vec![item, Operand::Var(position).into()]);
            this.advance(position, &Operand::Whole(1));
        });
    }

    pub(super) fn adapted(&mut self, call: &LibraryCall<'t>, body: Body<'_, 't>) {
        use Operation::*;
        let one = Operand::Whole(1);
        match (call.operation, &call.operands[..]) {
            (Iterate | Same, &[source]) => self.each(source, body),
            (Keys | Values | Entries, &[map]) => {
                let map = self.value(map);
                let items = self.library(call.operation, [&map]);
                self.walk(&items, Operand::Whole(0), body);
            }
            (Map, &[source, function]) => self.each_call(source, &mut |this, arguments| {
                let result = this.called_back(function, arguments);
                body(this, result.into());
            }),
            (Filter, &[source, test]) if call.name != "filter_map" => {
                self.each_call(source, &mut |this, arguments| {
                    let item = arguments[0].clone();
                    this.block(|this, skipped| {
                        let passes = this.called_back(test, arguments);
                        this.jump_if(Test::IsTrue(passes), false, skipped);
                        body(this, item);
                    });
                });
            }
            (FlatMap | Flatten, &[source, ref function @ ..]) => {
                self.each(source, &mut |this, item| {
                    let inner = match function.first() {
                        Some(function) => this.called_back(function, vec![item]),
                        None => this.packed(item),
                    };
                    this.walk(&inner, Operand::Whole(0), body);
                })
            }
            (Enumerate, &[source, ref first @ ..]) => {
                let first = first
                    .first()
                    .copied()
                    .or(call.options.first().map(|named| &named.value));
                let first = first.map_or(Operand::Whole(0), |first| self.value(first));
                let position = self.saved(first);
                self.each(source, &mut |this, item| {
                    let index = Operand::Var(this.saved(Operand::Var(position)));
                    this.advance(position, &one);
                    body(this, Item::Several(vec![index.into(), item]));
                });
            }
            (Zip, &[first, ref others @ ..]) => {
                let others: Vec<_> = others.iter().map(|other| self.listed(other)).collect();
                let position = self.saved(Operand::Whole(0));
                let now = Operand::Var(position);
                self.block(|this, done| {
                    this.each(first, &mut |this, item| {
                        let mut items = vec![item];
                        for (other, length) in &others {
                            this.jump_if(Test::Less(now.clone(), length.clone()), false, done);
                            items.push(this.item(other, &now));
                        }
                        this.advance(position, &one);
                        body(this, Item::Several(items));
                    });
                });
            }
            (Reversed, &[source]) => self.backwards(source, body),
            (Skip, &[source, count]) => {
                let (source, count) = (self.materialised(source), self.value(count));
                self.walk(&source, count, body);
            }
            (Take, &[source, count]) => {
                let count = self.value(count);
                let left = self.saved(count);
                self.block(|this, done| {
                    this.each(source, &mut |this, item| {
                        this.jump_if(
                            Test::Less(Operand::Whole(0), Operand::Var(left)),
                            false,
                            done,
                        );
                        this.advance(left, &Operand::Whole(-1));
                        body(this, item);
                    });
                });
            }
            (StepBy, &[source, step]) => {
                let step = self.value(step);
                let step = Operand::Var(self.saved(step));
                if let Some(counter) = self.counter(source) {
                    return self.count(Counter { step, ..counter }, body);
                }
                let (items, length) = self.listed(source);
                let counter = Counter {
                    step,
                    ..Counter::rising(Operand::Whole(0), length)
                };
                self.each_position(&items, counter, body);
            }
            (Windows, &[source, width]) => {
                let ((items, length), width) = (self.listed(source), self.value(width));
                let last = self.compute(Arithmetic::Subtract, [&length, &width]);
                let counter = Counter::rising(Operand::Whole(0), self.offset(&last, 1));
                self.count(counter, &mut |this, from| {
                    let from = this.packed(from);
                    let to = this.compute(Arithmetic::Add, [&from, &width]);
                    let window = this.apply(Primitive::View, vec![items.clone(), from, to]);
                    body(this, window.into());
                });
            }
            _ => drop(self.stop(format!("this use of `{}` is not followed", call.name))),
        }
    }

    fn each_position(&mut self, items: &Operand, positions: Counter, body: Body<'_, 't>) {
        self.count(positions, &mut |this, position| {
            let position = this.packed(position);
            let item = this.item(items, &position);
            body(this, item);
        });
    }

    fn backwards(&mut self, source: &'t Expr, body: Body<'_, 't>) {
        let falling = |this: &mut Self, start: &Operand, end: &Operand| Counter {
            start: this.offset(end, -1),
            end: Some(this.offset(start, -1)),
            step: Operand::Whole(-1),
            is_falling: true,
        };
        let has_step = self
            .library_call(source)
            .is_some_and(|call| call.operands.len() > 2);
        let counter = if has_step { None } else { self.counter(source) };
        match counter {
            Some(Counter {
                start,
                end: Some(end),
                ..
            }) => {
                let counter = falling(self, &start, &end);
                self.count(counter, body);
            }
            Some(_) => self.emit(Action::Stop("this range has no end".into())),
            None => {
                let (items, length) = self.listed(source);
                let counter = falling(self, &Operand::Whole(0), &length);
                self.each_position(&items, counter, body);
            }
        }
    }

    /// Runs `body` with each of 0, 1, … below `end`.
    pub(super) fn count_to(&mut self, end: Operand, body: Body<'_, 't>) {
        self.count(Counter::rising(Operand::Whole(0), end), body);
    }
}

fn is_generator(comprehension: &Comprehension) -> bool {
    comprehension.makes == complexity_syntax::tree::Collection::Generator
}
