//! Comprehensions and iterator chains, which all become plain loops.

use complexity_syntax::tree::{Clause, Comprehension, Expr, ExprKind, Language, Stmt, StmtKind};

use super::Translator;
use super::lookup::LibraryCall;
use super::places::Item;
use crate::library::{self, Cost, Kind, Operation};
use crate::machine::code::{Arithmetic, Operand, Primitive, Test};

/// Translates what is done with one item.
pub(super) type Body<'b, 't> = &'b mut dyn FnMut(&mut Translator<'t>, Item);

impl<'t> Translator<'t> {
    /// Runs `body` on each item of `sequence`, making only the items that it gets to.
    pub(super) fn each(&mut self, sequence: &'t Expr, body: Body<'_, 't>) {
        let sequence = self.bare(sequence);
        self.depth += 1;
        match (&sequence.kind, self.library_call(sequence)) {
            _ if self.depth >= super::MAX_DEPTH => {
                drop(self.stop("this expression is too long to analyse"))
            }
            _ if self.is_unit_run(sequence).is_some() => {
                let run = self.run(sequence);
                self.go_through(vec![run], body);
            }
            (ExprKind::Comprehension(all), _) => self.clauses(all, &all.clauses, body),
            (_, Some(call)) => self.adapted(&call, body),
            _ => drop(self.stop("this sequence is not supported")),
        }
        self.depth -= 1;
    }

    /// The keys, the values or the entries of a map, which cost nothing until they are gone through.
    pub(super) fn view(&mut self, call: &LibraryCall<'t>, map: &'t Expr) -> Operand {
        let map = self.value(map);
        self.suggest(&map, Kind::HashMap);
        self.library(call.operation, [&map])
    }

    /// `sequence` as a collection, for code that goes through all of it.
    pub(super) fn materialised(&mut self, sequence: &'t Expr) -> Operand {
        if !self.is_sequence(self.resolved(sequence)) {
            return self.value(sequence);
        }
        match self.underlying(sequence) {
            Some(collection) => self.value(collection),
            None => {
                let made = self.at(&sequence.span, |this| this.collected(sequence, Kind::List));
                self.as_lazy(made)
            }
        }
    }

    /// Says that the language may not store this new collection.
    pub(super) fn as_lazy(&mut self, made: Operand) -> Operand {
        made.var()
            .inspect(|&var| self.code.variables[var].is_lazy = true);
        made
    }

    pub(super) fn collected(&mut self, sequence: &'t Expr, kind: Kind) -> Operand {
        let made = self.new_to_fill(kind);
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
                let mut item = Operand::Null.into();
                let mut make = |this: &mut Self| {
                    item = match all.item.kind {
                        ExprKind::Tuple(_) => this.unpacked(&all.item),
                        _ => this.value(&all.item).into(),
                    }
                };
                match all.item.kind {
                    ExprKind::Comprehension(_) => self.block(|this, _| make(this)),
                    _ => self.work(&all.item.span, make),
                }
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
                this.headers.insert((header.start, header.end));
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
        let is_pasted = match &function.kind {
            ExprKind::Name(name) => !self.routines_named(name).is_empty(),
            ExprKind::Member(owner, _) => self.class_meant(owner).is_some(),
            _ => true,
        };
        let Some(path) = self.path(function).filter(|_| !is_pasted) else {
            return match self.value(function) {
                // Python's `filter(None, a)` tests the items themselves.
                Operand::Null => arguments[0].clone(),
                callee => self.invoke(callee, arguments),
            };
        };
        let item = &arguments[0];
        // Such as `Integer::intValue`, whose receiver is the item.
        let method = || {
            let found = library::method(self.language, Some(Kind::Number), path.last()?, 0);
            found
                .map(|(operation, _)| operation)
                .filter(|_| path.len() > 1)
        };
        match library::function(self.language, &path, 1).or_else(method) {
            Some(
                operation @ (Operation::ToText
                | Operation::Length
                | Operation::Print
                | Operation::Collect(_)),
            ) => self.library(operation, [item]),
            Some(Operation::Sum | Operation::Min | Operation::Max) => {
                let total = self.saved(Operand::Whole(0));
                self.at(&function.span, |this| {
                    this.walk(item, &mut |this, next| {
                        let next = this.packed(next);
                        let sum = this.apply(Primitive::Data, vec![next]);
                        this.set(total, sum);
                    })
                });
                Operand::Var(total)
            }
            Some(operation)
                if library::cost(self.language, operation, Kind::List) == Cost::Constant =>
            {
                self.apply(Primitive::Data, arguments)
            }
            _ => self.uncosted(
                &format!("the cost of `{}` is not known", path.join(".")),
                arguments,
            ),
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
            // Rust's `cloned` copies each row.
            (Same, &[source]) => self.each(source, &mut |this, item| {
                let item = this.packed(item);
                let copy = this.library(Copy, [&item]);
                body(this, copy.into());
            }),
            (FilterMap, &[source, function]) => self.each(source, &mut |this, item| {
                this.block(|this, skipped| {
                    let found = this.called_back(function, vec![item]);
                    this.jump_if(Test::IsNull(found.clone()), true, skipped);
                    body(this, found.into());
                });
            }),
            (
                FlatMap,
                &[
                    source,
                    Expr {
                        kind: ExprKind::Closure(function),
                        ..
                    },
                ],
            ) if let (
                [parameter],
                [
                    Stmt {
                        kind: StmtKind::Return(Some(inner)),
                        ..
                    },
                ],
            ) = (&function.parameters[..], &function.body[..])
                && self.is_sequence(inner) =>
            {
                self.each(source, &mut |this, item| {
                    this.scopes.push(super::Scope::default());
                    this.bind(&parameter.pattern, item, true);
                    this.at(&inner.span, |this| this.each(inner, body));
                    this.scopes.pop();
                });
            }
            (Map, &[source, function]) => self.each_call(source, &mut |this, arguments| {
                let result = this.called_back(function, arguments);
                body(this, result.into());
            }),
            (Filter, &[source, test]) => {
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
                    this.walk(&inner, body);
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
            (Zip, sources)
                if sources
                    .iter()
                    .all(|source| !matches!(source.kind, ExprKind::Spread(_))) =>
            {
                let run = |&source: &&'t Expr| match self.is_unit_run(source) {
                    Some(_) => self.run(source),
                    None => {
                        let all = self.materialised(source);
                        self.over(&all)
                    }
                };
                let runs = sources.iter().map(run).collect();
                self.go_through(runs, body);
            }
            (Reversed, &[source]) => {
                let all = self.materialised(source);
                let mut run = self.over(&all);
                self.reverse(&mut run);
                self.go_through(vec![run], body);
            }
            (Skip | StepBy, &[source, amount]) => {
                let (amount, position) = (self.value(amount), self.saved(Operand::Whole(0)));
                self.each(source, &mut |this, item| {
                    let now = Operand::Var(this.saved(Operand::Var(position)));
                    this.advance(position, &one);
                    this.block(|this, skipped| {
                        let test = match call.operation {
                            Skip => Test::Less(now, amount.clone()),
                            _ => Test::IsTrue(this.compute(Arithmetic::Remainder, [&now, &amount])),
                        };
                        this.jump_if(test, true, skipped);
                        body(this, item);
                    });
                });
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
            _ => self.derived(call, body),
        }
    }
}
