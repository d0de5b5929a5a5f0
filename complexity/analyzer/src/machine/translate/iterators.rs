//! Iterators that are asked for one item at a time, generators, and sequences made from others.

use complexity_syntax::tree::{Expr, ExprKind, Language};

use super::Translator;
use super::lookup::LibraryCall;
use super::places::Item;
use super::streams::Body;
use crate::library::{Kind, Operation};
use crate::machine::code::{Action, Arithmetic, Operand, Primitive, Test, Var};

const ONE: Operand = Operand::Whole(1);

/// An iterator over a collection: the variables that hold its items, and its place among them.
#[derive(Clone, Copy)]
pub(super) struct Stepper {
    items: Var,
    position: Var,
}

impl<'t> Translator<'t> {
    /// Lets `var` be an iterator over the collection in `value`, if the text steps through it.
    pub(super) fn starts_stepping(&mut self, var: Var, value: &'t Expr) -> bool {
        let name = &self.code.variables[var].name[..];
        let is_stepped = self.name_usage.stepped.contains(name)
            && self.is_sequence(value)
            && self.reading(value).is_none();
        let Some(collection) = self.underlying(value).filter(|_| is_stepped) else {
            return false;
        };
        let collection = self.value(collection);
        let stepper = self.note(var).stepper.unwrap_or_else(|| Stepper {
            items: self.temporary(),
            position: self.temporary(),
        });
        let items = self.apply(Primitive::Items, vec![collection]);
        self.set(stepper.items, items);
        self.set(stepper.position, Operand::Whole(0));
        self.note_mut(var).stepper = Some(stepper);
        true
    }

    pub(super) fn stepper_of(&self, expr: &Expr) -> Option<Stepper> {
        self.note(self.variable_of(expr)?).stepper
    }

    /// `next`, `hasNext`, `peek` or `nth`.
    pub(super) fn next_item(&mut self, call: &LibraryCall<'t>) -> Operand {
        let Some((&source, rest)) = call.operands.split_first() else {
            return self.stop("this names no iterator");
        };
        let argument = rest.first().map(|argument| self.value(argument));
        let (skipped, default) = match call.operation {
            Operation::Nth => (argument, None),
            _ => (None, argument),
        };
        let throws =
            default.is_none() && matches!(self.language, Language::Python | Language::Java);
        let result = self.saved(default.unwrap_or(Operand::Null));
        match (self.stepper_of(source), call.operation) {
            (Some(stepper), operation) if operation != Operation::Nth => {
                let (items, position) =
                    (Operand::Var(stepper.items), Operand::Var(stepper.position));
                let length = self.library(Operation::Length, [&items]);
                let has_next = Test::Less(position.clone(), length);
                if operation == Operation::HasNext {
                    return self.truth(|this, failed| this.jump_if(has_next, false, failed));
                }
                let take = |this: &mut Self| {
                    let item = this.apply(Primitive::Item, vec![items, position]);
                    this.set(result, item);
                    if operation == Operation::Next {
                        this.advance(stepper.position, &ONE);
                    }
                };
                let fail = |this: &mut Self| {
                    if throws {
                        this.emit(Action::Exit);
                    }
                };
                self.either(
                    |this, spent| this.jump_if(has_next, false, spent),
                    take,
                    fail,
                );
            }
            (None, Operation::Next | Operation::Nth) if self.is_sequence(source) => {
                self.first_after(source, skipped.unwrap_or(Operand::Whole(0)), result);
            }
            _ => {
                return self.stop(
                    "taking items from this iterator one at a time is not supported; write it with `for`",
                );
            }
        }
        Operand::Var(result)
    }

    /// Sets `result` to the item of `source` that comes after so many others, if there is one.
    fn first_after(&mut self, source: &'t Expr, skipped: Operand, result: Var) {
        // A slice jumps to the place. The letters of a string differ in width, and so cannot.
        let is_by_letter = self.text[source.span.clone()].contains("chars()");
        if let Some(list) = self.underlying(source).filter(|_| !is_by_letter)
            && self
                .kind_of(list)
                .is_none_or(|kind| kind == Kind::List || kind.is_string())
            && skipped != Operand::Whole(0)
        {
            let list = self.value(list);
            let item = self.library(Operation::Get, [&list, &skipped]);
            return self.set(result, item);
        }
        let position = self.saved(Operand::Whole(0));
        self.block(|this, done| {
            this.each(source, &mut |this, item| {
                this.block(|this, next| {
                    this.jump_if(
                        Test::Less(Operand::Var(position), skipped.clone()),
                        true,
                        next,
                    );
                    let item = this.packed(item);
                    this.set(result, item);
                    this.emit(Action::Jump(done));
                });
                this.advance(position, &ONE);
            });
        });
    }

    /// Runs `body` on each item of a sequence that is made from others.
    pub(super) fn derived(&mut self, call: &LibraryCall<'t>, body: Body<'_, 't>) {
        use Operation::*;
        let is_two = |count: &Expr| matches!(count.kind, ExprKind::Whole(2));
        match (call.operation, &call.operands[..]) {
            (Chain, sources)
                if !sources
                    .iter()
                    .any(|each| matches!(each.kind, ExprKind::Spread(_))) =>
            {
                for source in sources {
                    self.at(&source.span, |this| this.each(source, body));
                }
            }
            (TakeWhile, &[source, test]) => self.block(|this, done| {
                this.each(source, &mut |this, item| {
                    let passes = this.called_back(test, vec![item.clone()]);
                    this.jump_if(Test::IsTrue(passes), false, done);
                    body(this, item);
                });
            }),
            (Accumulate, &[source]) if call.options.is_empty() => {
                let total = self.saved(Operand::Whole(0));
                self.each(source, &mut |this, item| {
                    let item = this.packed(item);
                    this.advance(total, &item);
                    body(this, Operand::Var(total).into());
                });
            }
            (Product, &[first, second]) if call.options.is_empty() => {
                let (firsts, all) = (self.pooled(first), self.pooled(second));
                self.walk(&firsts, &mut |this, left| {
                    this.at(&second.span, |this| {
                        this.walk(&all, &mut |this, right| {
                            body(this, Item::Several(vec![left.clone(), right]));
                        });
                    });
                });
            }
            (Combinations, &[source, count]) if is_two(count) => {
                let all = self.pooled(source);
                let (length, next) = (self.library(Length, [&all]), self.saved(Operand::Whole(0)));
                self.walk(&all, &mut |this, left| {
                    this.advance(next, &ONE);
                    this.at(&count.span, |this| {
                        let later =
                            this.compute(Arithmetic::Subtract, [&length, &Operand::Var(next)]);
                        this.count_to(later, &mut |this, gap| {
                            let gap = this.packed(gap);
                            let index = this.compute(Arithmetic::Add, [&Operand::Var(next), &gap]);
                            let right = this.apply(Primitive::Item, vec![all.clone(), index]);
                            body(this, Item::Several(vec![left.clone(), right.into()]));
                        });
                    });
                });
            }
            _ => drop(self.stop(format!("this use of `{}` is not supported", call.name))),
        }
    }

    /// `product` and `combinations` start by copying what they are given.
    fn pooled(&mut self, source: &'t Expr) -> Operand {
        let all = self.materialised(source);
        self.library(Operation::Collect(Kind::List), [&all])
    }

    /// A generator is read as a function that gives a list of all that it yields.
    pub(super) fn start_generator(&mut self) {
        let items = self.new_to_fill(Kind::List);
        let items = self.as_lazy(items);
        self.set(self.code.routines[self.frame.routine].result, items.clone());
        self.frame.yielded = Some(items);
        let remark = "The time of a generator is that of asking it for all its items.";
        self.code.remarks.insert(remark.into());
    }

    pub(super) fn yielded(&mut self, value: Option<&'t Expr>) -> Operand {
        let (Some(items), Language::Python | Language::JavaScript) =
            (self.frame.yielded.clone(), self.language)
        else {
            return self
                .stop("this generator runs in step with its caller, which is not supported");
        };
        let reason = "a generator stops when its caller asks for no more";
        self.explained(Primitive::MayEnd, reason, Vec::new());
        let add = &mut |this: &mut Self, item| this.add_to(&items, Kind::List, item);
        match value.map(|value| (value, &value.kind)) {
            Some((_, ExprKind::Spread(all))) => self.each(all, add),
            Some((value, _)) => {
                let item = self.value(value);
                add(self, item.into());
            }
            None => add(self, Operand::Null.into()),
        }
        self.apply(Primitive::Data, Vec::new())
    }
}
