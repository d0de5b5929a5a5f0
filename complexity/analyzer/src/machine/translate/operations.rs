//! Library calls, in terms of loops and of the few operations that the machine has.

use complexity_syntax::tree::{Binary, Expr, ExprKind, Language};

use super::Translator;
use super::lookup::LibraryCall;
use crate::library::{self, Cost, Kind, Operation};
use crate::machine::code::{Action, Operand, Primitive, Test};

/// The named arguments that change no cost and no length.
const PLAIN_OPTIONS: [&str; 7] = [
    "reverse", "start", "default", "strict", "last", "encoding", "block",
];

impl<'t> Translator<'t> {
    pub(super) fn operation(&mut self, call: &LibraryCall<'t>, wanted: Option<Kind>) -> Operand {
        use Operation::*;
        let is_javascript = self.language == Language::JavaScript;
        for option in call
            .options
            .iter()
            .filter(|_| !matches!(call.operation, Print | Format | Step | Unmodelled))
        {
            match option.name.as_deref().unwrap_or_default() {
                "key" => {
                    let subject = call
                        .operands
                        .first()
                        .and_then(|first| self.variable_of(first));
                    let subject = subject
                        .filter(|&var| !self.code.variables[var].is_field)
                        .map_or(Operand::Null, Operand::Var);
                    self.hand_over(&option.value, &subject);
                }
                name if PLAIN_OPTIONS.contains(&name) => {}
                name => {
                    return self.stop(format!("what `{name}` does to this call is not known"));
                }
            }
        }
        if let (Filter, &[source, test], true) = (call.operation, &call.operands[..], is_javascript)
            && let Some(kept) = self.filtered_by(source, test)
        {
            return kept;
        }
        if let Some(value) = self.composite(call) {
            return value;
        }
        match (call.operation, &call.operands[..]) {
            (Same, &[subject]) if call.name == "cloned" && !self.is_lazy(call) => {
                let value = self.value(subject);
                self.library(Copy, [&value])
            }
            (Iterate | Same, &[subject, ..]) => self.value_as(subject, wanted),
            (Map | Filter | FlatMap | Flatten, _) if is_javascript => {
                let made = self.new_to_fill(Kind::List);
                self.adapted(call, &mut |this, item| this.add_to(&made, Kind::List, item));
                made
            }
            (Keys | Values | Entries, &[map]) => {
                let view = self.view(call, map);
                // `Object.keys` and its kin make arrays.
                if is_javascript {
                    let made = self.library(Collect(Kind::List), [&view]);
                    self.as_lazy(made)
                } else {
                    view
                }
            }
            _ if self.is_lazy(call) => {
                self.stop("a sequence that is kept for later is not supported")
            }
            (Next | PeekNext | HasNext | Nth, _) => self.next_item(call),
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
                let made = self.new_to_fill(kind);
                self.each_call(source, &mut |this, arguments| {
                    let item = this.called_back(function, arguments);
                    this.add_to(&made, kind, item.into());
                });
                made
            }
            (CollectAsDeclared, &[source, ref collector @ ..]) => {
                let made = collector.first().map(|collector| self.value(collector));
                let named = made.and_then(|made| self.shape(&made).kind());
                self.gather(source, named.or(wanted).unwrap_or(Kind::List))
            }
            (Empty(kind), &[room]) if call.name == "with_capacity" => {
                let (room, made) = (self.value(room), self.library(Of(kind), []));
                self.set_aside(made.clone(), room);
                made
            }
            (Empty(kind), _) | (Collect(kind), []) => self.library(Of(kind), []),
            (Tally, []) => self.library(Of(Kind::HashMap), []),
            (Collect(kind), &[source]) => {
                let made = self.gather(source, kind);
                made.var()
                    .inspect(|&var| self.code.variables[var].is_tuple = call.name == "tuple");
                made
            }
            (Retain | RemoveIf, &[subject, ref test @ ..]) => {
                let subject = self.value(subject);
                for test in test {
                    self.walk(&subject, &mut |this, item| {
                        drop(this.called_back(test, vec![item]))
                    });
                }
                self.library(Retain, [&subject])
            }
            (ReadInto, targets) => {
                let targets = &targets[usize::from(call.kind == Kind::Device)..];
                let is_target = |expr: &&&Expr| match &expr.kind {
                    ExprKind::Name(name) => !["cin", "stdin"].contains(&&name[..]),
                    other => matches!(
                        other,
                        ExprKind::Unary(..) | ExprKind::Index(..) | ExprKind::Member(..)
                    ),
                };
                targets
                    .iter()
                    .filter(is_target)
                    .for_each(|target| self.read_into(target));
                self.reading_succeeds(targets.iter().filter(is_target).count())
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
            (TakeOut, &[subject]) => {
                let place = self.place(subject);
                let value = self.load(&place);
                let value = Operand::Var(self.saved(value));
                self.store(&place, Operand::Null);
                value
            }
            (MapOr, &[subject, ref default @ .., function]) => {
                let subject = self.value(subject);
                let default = default
                    .first()
                    .map_or(Operand::Null, |default| self.value(default));
                let result = self.saved(default);
                self.block(|this, absent| {
                    this.jump_if(Test::IsNull(subject.clone()), true, absent);
                    let value = this.called_back(function, vec![subject.into()]);
                    this.set(result, value);
                });
                Operand::Var(result)
            }
            (SizeOf, operands) => {
                let var = operands.first().and_then(|first| self.variable_of(first));
                self.library(
                    SizeOf,
                    [&var
                        .filter(|&var| !self.code.variables[var].is_field)
                        .map_or(Operand::Null, Operand::Var)],
                )
            }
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
            (Min | Max, [_, second, ..])
                if call.ends.is_none()
                    && !call.name.contains("_by")
                    && !matches!(second.kind, ExprKind::Closure(_)) =>
            {
                self.direct(call)
            }
            (
                Sum | Min | Max | Count | Any | All | Find | Position | Reduce | ForEach | Tally,
                [_, ..],
            ) => self.fold(call),
            _ => self.direct(call),
        }
    }

    /// Checks that a function is one step, as the library may call it any number of times on the items of `subject`.
    pub(super) fn hand_over(&mut self, function: &'t Expr, subject: &Operand) {
        let is_constant = |path: &[&str]| {
            let operation = library::function(self.language, path, 1);
            operation.is_some_and(|operation| {
                matches!(
                    operation,
                    Operation::ToText | Operation::Collect(Kind::List)
                ) || library::cost(self.language, operation, Kind::List) == Cost::Constant
            })
        };
        match &function.kind {
            ExprKind::Null => {}
            ExprKind::List(items) if items.is_empty() => {}
            ExprKind::Map(options) => options
                .iter()
                .for_each(|(_, option)| self.hand_over(option, subject)),
            // Such as `Comparator.comparing(key)`, or `greater<int>()`.
            ExprKind::Call(_, arguments) | ExprKind::New(_, arguments)
                if self.class_of(function).is_none() =>
            {
                for argument in arguments.iter().filter(|each| {
                    !matches!(each.value.kind, ExprKind::Whole(_) | ExprKind::Text(_))
                }) {
                    self.hand_over(&argument.value, subject);
                }
            }
            ExprKind::Call(..) | ExprKind::New(..) => drop(self.value(function)),
            ExprKind::Name(name)
                if self.routines_named(name).is_empty()
                    && let Some(path) = self.path(function) =>
            {
                if !is_constant(&path)
                    && (library::function(self.language, &path, 1).is_some()
                        || library::sounds_slow(name))
                {
                    self.stop(format!("how often `{name}` runs here is not known"));
                }
            }
            ExprKind::Member(owner, name)
                if self.class_meant(owner).is_none()
                    && (name == "get"
                        || self.path(owner).is_some_and(|path| {
                            path[0].starts_with(char::is_uppercase)
                                || library::is_namespace(self.language, path[0])
                        }))
                    && !library::sounds_slow(name) => {}
            _ => {
                let callee = self.value(function);
                self.at(&function.span, |this| {
                    this.apply(Primitive::Callback, vec![callee, subject.clone()])
                });
            }
        }
    }

    fn sort(&mut self, call: &LibraryCall<'t>, subject: &'t Expr, rest: &[&'t Expr]) -> Operand {
        let mut whole = self.materialised(subject);
        if call.operation == Operation::Sorted {
            whole = self.library(Operation::Collect(Kind::List), [&whole]);
        }
        // C's `qsort` is told the length.
        if let [length, _, order] = *rest {
            self.hand_over(order, &Operand::Null);
            let length = self.value(length);
            let part = self.apply(
                Primitive::View,
                vec![whole.clone(), Operand::Whole(0), length],
            );
            self.library(Operation::Sort, [&part]);
            return self.apply(Primitive::Restore, vec![whole, part]);
        }
        rest.iter().for_each(|order| self.hand_over(order, &whole));
        self.on_part(call, &whole, |this, part| {
            this.library(Operation::Sort, [part])
        });
        whole
    }

    /// The part of the subject that the call names, for an operation that does not change it.
    pub(super) fn subject(&mut self, call: &LibraryCall<'t>) -> Operand {
        let whole = self.value(call.operands[0]);
        self.part_named(call, &whole)
    }

    fn part_named(&mut self, call: &LibraryCall<'t>, whole: &Operand) -> Operand {
        // An algorithm has only iterators, so it cannot use a set's keys to find an item.
        let is_keyed = call.ends.is_some() && (call.kind.is_hashed() || call.kind.is_tree());
        let whole = if is_keyed {
            self.library(Operation::Keys, [whole])
        } else {
            whole.clone()
        };
        match call.part().map(|ends| ends.map(|end| self.offset_of(end))) {
            Some([from, to]) => self.apply(Primitive::View, vec![whole, from, to]),
            None => whole,
        }
    }

    /// Runs `work` on the part of `whole` that the call names.
    pub(super) fn on_part(
        &mut self,
        call: &LibraryCall<'t>,
        whole: &Operand,
        work: impl FnOnce(&mut Self, &Operand) -> Operand,
    ) -> Operand {
        let part = self.part_named(call, whole);
        let result = work(self, &part);
        if call.part().is_some()
            && matches!(
                call.operation,
                Operation::Sort | Operation::Reverse | Operation::Fill | Operation::Heapify
            )
        {
            // The part goes back to the front, which is its place only if it starts there.
            if call.part().is_some_and(|[from, _]| {
                matches!(from.kind, ExprKind::Binary(..) | ExprKind::Unary(..))
            }) {
                self.unfollowed("a change to the middle of an array is not supported");
            }
            self.apply(Primitive::Restore, vec![whole.clone(), part]);
        }
        result
    }

    /// A new collection of the items of `source`.
    fn gather(&mut self, source: &'t Expr, kind: Kind) -> Operand {
        let is_built_at_once =
            kind.is_tree() || kind == Kind::Heap || self.underlying(source).is_some();
        if !is_built_at_once {
            return self.collected(source, kind);
        }
        let all = self.materialised(source);
        self.library(Operation::Collect(kind), [&all])
    }
}
