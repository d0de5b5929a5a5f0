//! Library calls, in terms of loops and of the few operations that the machine has.

use complexity_syntax::tree::{Binary, Expr, ExprKind, Language};

use super::Translator;
use super::calls::LibraryCall;
use super::places::{Item, Place};
use crate::library::{self, Cost, Kind, Math, Operation};
use crate::machine::code::{Action, Arithmetic, Operand, Primitive, RoutineId, Test, flatten};
use crate::machine::shape::Shape;

impl<'t> Translator<'t> {
    pub(super) fn operation(
        &mut self,
        whole: &'t Expr,
        call: &LibraryCall<'t>,
        wanted: Option<Kind>,
    ) -> Operand {
        use Operation::*;
        let is_javascript = self.language == Language::JavaScript;
        let is_harmless =
            |name: &str| ["end", "sep", "file", "flush", "reverse", "default"].contains(&name);
        for option in &call.options {
            let is_key = option.name.as_deref() == Some("key") && self.is_cheap(&option.value);
            if !is_key && !option.name.as_deref().is_some_and(is_harmless) {
                return self.at(&option.value.span, |this| {
                    this.stop("this argument is not followed")
                });
            }
        }
        if let (Filter, &[source, test], true) = (call.operation, &call.operands[..], is_javascript)
            && let Some(kept) = self.filtered_by(source, test)
        {
            return kept;
        }
        match (call.operation, &call.operands[..]) {
            (Iterate | Same, &[subject, ..]) => self.value_as(subject, wanted),
            (Map | Filter | FlatMap | Flatten | Keys | Values | Entries, _) if is_javascript => {
                let made = self.library(Of(Kind::List), []);
                self.adapted(call, &mut |this, item| this.add_to(&made, Kind::List, item));
                made
            }
            (Keys | Values | Entries, _) => self.collected(whole, Kind::List),
            _ if self.is_lazy(call) => {
                self.stop("a sequence that is kept for later is not followed")
            }
            (
                Collect(_),
                &[
                    Expr {
                        kind: ExprKind::Map(entries),
                        ..
                    },
                    ref rest @ ..,
                ],
            ) if is_javascript => self.array_of_length(entries, rest.first().copied()),
            (Collect(kind), &[source, function]) if is_javascript => {
                let made = self.library(Of(kind), []);
                self.each_call(source, &mut |this, arguments| {
                    let item = this.called_back(function, arguments);
                    this.add_to(&made, kind, item.into());
                });
                made
            }
            (CollectAsDeclared, &[source, ref collector @ ..]) => {
                let made = collector.first().map(|collector| self.value(collector));
                let named = made.and_then(|made| self.shape(&made).kind());
                self.collected(source, named.or(wanted).unwrap_or(Kind::List))
            }
            (Empty(kind), _) | (Collect(kind), []) => self.library(Of(kind), []),
            (Tally, []) => self.library(Of(Kind::HashMap), []),
            (Read, _) => self.read_in("", Shape::Unknown),
            (Split, &[source, ..]) if self.is_read(source) => {
                self.read_in("", Shape::of_kind(Kind::List))
            }
            (ToWhole, &[source, ..]) if self.is_read(source) || is_argument(source) => {
                self.read_in("", Shape::Whole)
            }
            (ReadInto, targets) => {
                let is_target = |expr: &&&Expr| match &expr.kind {
                    ExprKind::Name(name) => !["cin", "stdin"].contains(&&name[..]),
                    other => matches!(other, ExprKind::Unary(..) | ExprKind::Index(..)),
                };
                targets
                    .iter()
                    .filter(is_target)
                    .for_each(|target| self.read_into(target));
                Operand::Whole(targets.iter().filter(is_target).count() as i64)
            }
            (Exit, _) => {
                self.emit(Action::Exit);
                Operand::Null
            }
            (Swap, &[first, second]) => {
                let (first, second) = (self.place(first), self.place(second));
                self.swap(&first, &second);
                Operand::Null
            }
            (SizeOf, _) => self.stop("`sizeof` is not followed here"),
            (Allocate | AllocateZeroed, sizes) => self.allocation(call.operation, sizes),
            (Block, &[subject, ref rest @ ..]) => self.block_of_memory(call.name, subject, rest),
            (Sort | Sorted, &[subject, ref rest @ ..]) => self.sort(call, subject, rest),
            (
                Math(library::Math::Ceil),
                &[
                    Expr {
                        kind: ExprKind::Binary(Binary::Divide, a, b),
                        ..
                    },
                ],
            ) if self.language == Language::Pseudocode => {
                let (a, b) = (self.value(a), self.value(b));
                self.math(library::Math::CeilDiv, &[a, b])
            }
            (Min | Max, [_, _, ..]) if call.end.is_none() => self.direct(call),
            (
                Sum | Min | Max | Count | Any | All | Find | Position | Reduce | ForEach | Tally,
                [_, ..],
            ) => self.fold(call),
            _ => self.direct(call),
        }
    }

    fn is_read(&self, expr: &'t Expr) -> bool {
        self.library_call(expr)
            .is_some_and(|call| match call.operation {
                Operation::Trim => self.is_read(call.operands[0]),
                other => other == Operation::Read,
            })
    }

    /// Whether a comparison or a key takes one step, so that it need not be counted.
    fn is_cheap(&mut self, function: &'t Expr) -> bool {
        match &function.kind {
            ExprKind::Name(name) if ["len", "abs"].contains(&&name[..]) => true,
            ExprKind::Call(..) | ExprKind::New(..) | ExprKind::Null => true,
            _ => matches!(self.value(function), Operand::Routine(id) if self.takes_one_step(id)),
        }
    }

    pub(super) fn takes_one_step(&self, routine: RoutineId) -> bool {
        let body = &self.code.routines[routine].body;
        let is_one_step = |action: &Action| match action {
            Action::Loop(_) | Action::Call(_) | Action::Stop(_) => false,
            Action::Apply(_, Primitive::Library(operation), _) => {
                library::cost(self.language, *operation, Kind::List) == Cost::Constant
            }
            Action::Apply(_, primitive, _) => *primitive != Primitive::Make,
            _ => true,
        };
        !body.is_empty() && flatten(body).iter().all(|step| is_one_step(&step.action))
    }

    fn sort(&mut self, call: &LibraryCall<'t>, subject: &'t Expr, rest: &[&'t Expr]) -> Operand {
        if !rest.iter().all(|order| self.is_cheap(order)) {
            return self.stop("the cost of this way to compare is not followed");
        }
        let mut whole = self.materialised(subject);
        if call.operation == Operation::Sorted {
            whole = self.library(Operation::Collect(Kind::List), [&whole]);
        }
        self.on_part(call, &whole, |this, part| {
            this.library(Operation::Sort, [part])
        });
        whole
    }

    /// Runs `work` on the part of `whole` that the call names.
    fn on_part(
        &mut self,
        call: &LibraryCall<'t>,
        whole: &Operand,
        work: impl FnOnce(&mut Self, &Operand) -> Operand,
    ) -> Operand {
        let Some(end) = call.end.map(|end| self.value(end)) else {
            return work(self, whole);
        };
        let part = self.apply(Primitive::View, vec![whole.clone(), Operand::Whole(0), end]);
        let result = work(self, &part);
        self.apply(Primitive::Restore, vec![whole.clone(), part]);
        result
    }

    /// JavaScript's `Array.from({ length: n }, make)`.
    fn array_of_length(&mut self, entries: &'t [(Expr, Expr)], make: Option<&'t Expr>) -> Operand {
        let [(_, length)] = entries else {
            return self.stop("this use of `from` is not followed");
        };
        let length = self.value(length);
        let made = self.library(Operation::Of(Kind::List), []);
        self.count_to(length, &mut |this, index| {
            let item = make.map(|make| this.called_back(make, vec![Operand::Null.into(), index]));
            this.add_to(&made, Kind::List, item.unwrap_or(Operand::Null).into());
        });
        made
    }

    /// A number of bytes as a number of items.
    pub(super) fn items_in(&mut self, bytes: &'t Expr) -> Operand {
        match &bytes.kind {
            ExprKind::Binary(Binary::Multiply, a, b) => {
                let (a, b) = (self.items_in(a), self.items_in(b));
                self.compute(Arithmetic::Multiply, [&a, &b])
            }
            _ => match self
                .library_call(bytes)
                .filter(|call| call.name == "sizeof")
            {
                Some(call) => match call.operands[..] {
                    [
                        array @ Expr {
                            kind: ExprKind::Name(name),
                            ..
                        },
                    ] if self.find(name).is_some() => {
                        let array = self.value(array);
                        self.library(Operation::Length, [&array])
                    }
                    _ => Operand::Whole(1),
                },
                None => self.value(bytes),
            },
        }
    }

    fn allocation(&mut self, operation: Operation, sizes: &[&'t Expr]) -> Operand {
        let length = self.items_in(sizes[0]);
        let is_cleared = operation == Operation::AllocateZeroed;
        let primitive = if is_cleared {
            Primitive::Make
        } else {
            Primitive::Reserve
        };
        self.apply(primitive, vec![length, Operand::Whole(0)])
    }

    /// `memset`, `memcpy` and `System.arraycopy`, as the loops that they are.
    fn block_of_memory(&mut self, name: &str, subject: &'t Expr, rest: &[&'t Expr]) -> Operand {
        let zero = Operand::Whole(0);
        let subject = self.value(subject);
        let (source, from, target, to, count) = match *rest {
            [source, bytes] => (
                self.value(source),
                zero.clone(),
                subject,
                zero,
                self.items_in(bytes),
            ),
            [from, target, to, count] => (
                subject,
                self.value(from),
                self.value(target),
                self.value(to),
                self.value(count),
            ),
            _ => return self.stop(format!("this use of `{name}` is not followed")),
        };
        if name == "memset" && self.shape(&target).item().kind().is_some() {
            return self.stop("`memset` on rows of a table is not followed");
        }
        self.count_to(count, &mut |this, index| {
            let index = this.packed(index);
            let [from, to] =
                [&from, &to].map(|start| this.compute(Arithmetic::Add, [start, &index]));
            let item = match name {
                "memset" => source.clone(),
                _ => this.library(Operation::Get, [&source, &from]),
            };
            this.library(Operation::Set, [&target, &to, &item]);
        });
        Operand::Null
    }

    /// An operation that goes through the items of its subject, for one value.
    fn fold(&mut self, call: &LibraryCall<'t>) -> Operand {
        use Operation::*;
        let mut source = call.operands[0];
        if let ExprKind::Spread(inner) = &source.kind {
            source = inner;
        }
        if call.end.is_some() {
            return self.stop(format!(
                "`{}` on part of an array is not followed",
                call.name
            ));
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
        let result = self.saved(start);
        let (so_far, position) = (Operand::Var(result), self.saved(Operand::Whole(0)));
        self.block(|this, done| {
            this.each_call(source, &mut |this, mut arguments| {
                let item = this.packed(arguments[0].clone());
                if call.operation == Reduce {
                    arguments.insert(0, so_far.clone().into());
                }
                let answer = function.map(|function| this.called_back(function, arguments));
                this.block(|this, next| {
                    let value = match call.operation {
                        Sum => this.compute(Arithmetic::Add, [&so_far, &item]),
                        Min => this.compute(Arithmetic::Min, [&so_far, &item]),
                        Max => this.compute(Arithmetic::Max, [&so_far, &item]),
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
            });
        });
        so_far
    }

    /// An operation on the values of its operands.
    fn direct(&mut self, call: &LibraryCall<'t>) -> Operand {
        use Operation::*;
        let is_device = call.kind == Kind::Device;
        let mut values = Vec::new();
        for operand in &call.operands[usize::from(is_device)..] {
            values.push(match &operand.kind {
                ExprKind::Spread(inner) if matches!(call.operation, Print | Push) => {
                    self.materialised(inner)
                }
                _ if matches!(call.operation, Length | Contains | Get) => self.value(operand),
                _ => self.materialised(operand),
            });
        }
        let is_spread = call
            .operands
            .iter()
            .any(|each| matches!(each.kind, ExprKind::Spread(_)));
        let (zero, is_queue) = (Operand::Whole(0), call.kind == Kind::Queue);
        match (call.operation, &values[..]) {
            (Math(math), _) => self.math(math, &values),
            (Min | Max, [first, rest @ ..]) => {
                let arithmetic = if call.operation == Min {
                    Arithmetic::Min
                } else {
                    Arithmetic::Max
                };
                rest.iter().fold(first.clone(), |best, next| {
                    self.compute(arithmetic, [&best, next])
                })
            }
            (IsEmpty, [subject]) => {
                let length = self.library(Length, [subject]);
                self.truth(|this, failed| this.jump_if(Test::Less(zero, length), true, failed))
            }
            (IsPresent | IsAbsent, [subject]) => self.truth(|this, failed| {
                this.jump_if(
                    Test::IsNull(subject.clone()),
                    call.operation == IsPresent,
                    failed,
                );
            }),
            (OrElse, [subject, default]) => {
                let result = self.saved(subject.clone());
                self.block(|this, present| {
                    this.jump_if(Test::IsNull(subject.clone()), false, present);
                    this.set(result, default.clone());
                });
                Operand::Var(result)
            }
            (ToWhole, [subject, ..]) => self.compute(Arithmetic::Truncate, [subject]),
            (ToReal, [Operand::Text(text)]) => Operand::Real(text.parse().unwrap_or(0.0)),
            (ToReal, [subject]) => self.compute(Arithmetic::ToReal, [subject]),
            (Step, [a, b]) if ["cmp", "compareTo", "compare"].contains(&call.name) => {
                self.library(Compare, [a, b, &zero])
            }
            (Step, [a, b]) if call.name == "equals" => self.library(Compare, [a, b]),
            (Step, _) => self.apply(Primitive::Data, values),
            (Random, [low, high]) if call.name != "uniform" => {
                let high = self.offset(high, -i64::from(call.name == "randrange"));
                self.apply(Primitive::Random, vec![low.clone(), high])
            }
            (Random, []) if call.name == "rand" => self.apply(
                Primitive::Random,
                vec![zero, Operand::Whole(i32::MAX.into())],
            ),
            (Random, _) => self.apply(Primitive::Unshown, Vec::new()),
            (Begin, [_]) if call.name == "begin" => zero,
            (End, [subject]) if call.name == "end" => self.library(Length, [subject]),
            (Swap, [subject, i, j]) => {
                let [a, b] = [i, j].map(|index| Place::Cell(subject.clone(), index.clone()));
                self.swap(&a, &b);
                Operand::Null
            }
            (Pop, [subject]) if is_queue => self.library(PopFront, [subject]),
            (Pop, [subject, ..]) => self.library(Pop, [subject]),
            (Peek, [subject]) => self.library(if is_queue { First } else { Last }, [subject]),
            (Push, [subject, _, ..])
                if call.name.starts_with("emplace")
                    && self.shape(subject).item().kind().is_some() =>
            {
                self.stop("a collection that is made in its place is not followed")
            }
            // Java prints an array's address, and not its items.
            (Print, _) if self.language == Language::Java => {
                let is_array =
                    |value: &Operand| value.var().is_some_and(|var| self.pointers.contains(&var));
                values.retain(|value| !is_array(value));
                self.apply(Primitive::Library(Print), values)
            }
            (Fill, [subject, from, to, item]) => {
                let count = self.compute(Arithmetic::Subtract, [to, from]);
                self.count_to(count, &mut |this, index| {
                    let index = this.packed(index);
                    let index = this.compute(Arithmetic::Add, [from, &index]);
                    this.library(Set, [subject, &index, item]);
                });
                Operand::Null
            }
            (Merge, [map, key, value, _])
                if !matches!(call.operands[3].kind, ExprKind::Closure(_))
                    || matches!(values[3], Operand::Routine(id) if self.takes_one_step(id)) =>
            {
                let old = self.library(Get, [map, key, &zero]);
                let new = self.apply(Primitive::Data, vec![old, value.clone()]);
                self.library(Set, [map, key, &new])
            }
            (Push, [subject, more]) if is_spread => self.library(Extend, [subject, more]),
            (Push, [subject, _, _, ..]) if self.language == Language::Cpp => {
                let item = self.apply(Primitive::Tuple, values[1..].to_vec());
                self.library(Push, [subject, &item])
            }
            (Push, [subject, items @ ..]) => items.iter().fold(Operand::Null, |_, item| {
                let item = match self.language {
                    Language::Cpp => self.copy_of(item.clone().into()),
                    _ => Item::One(item.clone()),
                };
                let item = self.packed(item);
                self.library(Push, [subject, &item])
            }),
            (Splice, [subject, at, Operand::Whole(1)]) => self.library(RemoveAt, [subject, at]),
            (Splice, [subject, at, Operand::Whole(0), item]) => {
                self.library(InsertAt, [subject, at, item])
            }
            (Slice | Substring, [subject, ends @ ..]) if ends.len() <= 2 => {
                let from = ends.first().unwrap_or(&zero);
                let to = match ends.get(1) {
                    Some(count) if call.operation == Substring => {
                        self.compute(Arithmetic::Add, [from, count])
                    }
                    Some(to) => to.clone(),
                    None => self.library(Length, [subject]),
                };
                self.library(Slice, [subject, from, &to])
            }
            (CopyOf, [subject, length]) => {
                let copy = self.apply(Primitive::Make, vec![length.clone(), zero]);
                self.apply(Primitive::Restore, vec![copy.clone(), subject.clone()]);
                copy
            }
            (Concat, [first, rest @ ..]) => rest.iter().fold(first.clone(), |all, next| {
                self.compute(Arithmetic::Add, [&all, next])
            }),
            (Repeat, [subject, count]) => self.compute(Arithmetic::Multiply, [subject, count]),
            (JoinWith, [separator, pieces]) => self.library(Join, [pieces, separator]),
            (Compare, [a, b]) if call.name.contains("cmp") || call.name.starts_with("compare") => {
                self.library(Compare, [a, b, &zero])
            }
            (Collect(kind), [subject, ..]) if call.name == "toArray" => {
                self.library(Collect(kind), [subject])
            }
            (operation, _) if is_primitive(operation, values.len()) => match call.end {
                Some(_) => self.on_part(call, &values[0].clone(), |this, part| {
                    values[0] = part.clone();
                    this.apply(Primitive::Library(operation), values)
                }),
                None => self.apply(Primitive::Library(operation), values),
            },
            _ => self.stop(format!(
                "the cost of this use of `{}` is not followed",
                call.name
            )),
        }
    }

    fn math(&mut self, math: Math, values: &[Operand]) -> Operand {
        use Arithmetic::*;
        let real = |base| Operand::Real(base);
        match (math, values) {
            (Math::Abs, [x]) => self.compute(Abs, [x]),
            (Math::Sqrt, [x]) => self.compute(Sqrt, [x]),
            (Math::Floor, [x]) => self.compute(Floor, [x]),
            (Math::Ceil, [x]) => self.compute(Ceil, [x]),
            (Math::Log, [x]) => self.compute(Log, [x, &real(std::f64::consts::E)]),
            (Math::Log, [x, base @ Operand::Whole(2..)]) => self.compute(Log, [x, base]),
            (Math::Log2, [x]) => self.compute(Log, [x, &real(2.0)]),
            (Math::Log10, [x]) => self.compute(Log, [x, &real(10.0)]),
            (Math::WholeSqrt | Math::WholeLog2, [_]) => {
                let real = self.math(
                    if math == Math::WholeSqrt {
                        Math::Sqrt
                    } else {
                        Math::Log2
                    },
                    values,
                );
                self.compute(Floor, [&real])
            }
            (Math::Pow, [x, y]) => self.operate(Binary::Power, x, y),
            (Math::FloorDiv, [x, y]) => self.compute(FloorDivide, [x, y]),
            (Math::CeilDiv, [x, y]) => {
                let exact = self.compute(Divide, [x, y]);
                self.compute(Ceil, [&exact])
            }
            (Math::DivMod, [x, y]) => {
                let parts = [FloorDivide, FloorRemainder].map(|part| self.compute(part, [x, y]));
                self.apply(Primitive::Tuple, parts.into())
            }
            (Math::SaturatingSub, [x, y]) => {
                let difference = self.compute(Subtract, [x, y]);
                self.compute(Max, [&difference, &Operand::Whole(0)])
            }
            _ => self.stop("the cost of this function of numbers is not followed"),
        }
    }
}

/// Whether both the machine and the bounds know this operation with this many operands.
fn is_primitive(operation: Operation, operands: usize) -> bool {
    use Operation::*;
    match operation {
        Of(_) | Print | Format => true,
        Length | First | Last | PopFront | Clear | Reverse | HeapPop | Heapify | Copy | Recase
        | Trim | Scan | ToText | Collect(_) | Measure => operands == 1,
        PushFront | RemoveAt | Extend | Fill | HeapPush | Contains | IndexOf | CountOf
        | BinarySearch | LowerBound | UpperBound | Compare | Entry | Remove => operands == 2,
        Set | InsertAt | SetIfAbsent => operands == 3,
        Get => (2..=3).contains(&operands),
        Join | Split => (1..=2).contains(&operands),
        _ => false,
    }
}

/// Whether it is one of the words on the command line.
fn is_argument(expr: &Expr) -> bool {
    let ExprKind::Index(words, _) = &expr.kind else {
        return false;
    };
    matches!(&words.kind, ExprKind::Name(name) | ExprKind::Member(_, name) if name == "args" || name == "argv")
}
