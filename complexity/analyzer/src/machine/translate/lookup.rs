//! Finds which part of the library a call means, if any.

use complexity_syntax::tree::{Argument, Binary, Expr, ExprKind, Language, Unary};

use super::Translator;
use crate::library::{self, Cost, Kind, Operation};
use crate::machine::code::{Arithmetic, Operand};
use crate::machine::shape::Shape;

/// A call into the library, with its subject first.
pub(super) struct LibraryCall<'t> {
    pub operation: Operation,
    /// The kind of its subject, as far as the text shows.
    pub kind: Kind,
    /// Whether only the name of the method suggests that kind.
    pub is_guess: bool,
    pub name: &'t str,
    pub operands: Vec<&'t Expr>,
    /// Arguments with names, such as Python's `key=`.
    pub options: Vec<&'t Argument>,
    /// The two ends by which C++ hands over the subject, as in `sort(a, a + n)`.
    pub ends: Option<[&'t Expr; 2]>,
}

impl<'t> LibraryCall<'t> {
    /// The ends, unless they are simply those of the whole subject.
    pub fn part(&self) -> Option<[&'t Expr; 2]> {
        self.ends
            .filter(|ends| !ends.iter().all(|end| iterator(end).is_some()))
    }
}

/// The `v` of `v.begin()` or `end(v)`.
fn iterator(expr: &Expr) -> Option<&Expr> {
    let ExprKind::Call(callee, arguments) = &expr.kind else {
        return None;
    };
    let (owner, name) = match (&callee.kind, &arguments[..]) {
        (ExprKind::Member(owner, name), []) => (&**owner, name),
        (ExprKind::Name(name), [only]) => (&only.value, name),
        _ => return None,
    };
    ["begin", "end"]
        .contains(&name.trim_start_matches(['c', 'r']))
        .then_some(owner)
}

/// The collection that an iterator or a pointer is in, and whether it is an iterator.
pub(super) fn base_of(expr: &Expr) -> Option<(&Expr, bool)> {
    match &expr.kind {
        ExprKind::Binary(Binary::Add | Binary::Subtract, start, _) => base_of(start),
        ExprKind::Unary(Unary::AddressOf, item) if let ExprKind::Index(array, _) = &item.kind => {
            Some((array, false))
        }
        ExprKind::Name(_) | ExprKind::Index(..) | ExprKind::Member(..) => Some((expr, false)),
        _ => Some((iterator(expr)?, true)),
    }
}

impl<'t> Translator<'t> {
    /// The names of `a.b.c`, if it starts with something that is no variable.
    pub(super) fn path(&self, expr: &'t Expr) -> Option<Vec<&'t str>> {
        match &expr.kind {
            ExprKind::Name(name) if self.find(name).is_some() => None,
            ExprKind::Name(name) => Some(match self.imports.get(&name[..]) {
                Some(path) => path.iter().map(String::as_str).collect(),
                None => vec![name],
            }),
            ExprKind::Member(owner, name) => {
                let mut path = self.path(owner)?;
                path.push(name);
                Some(path)
            }
            _ => None,
        }
    }

    /// The kind of collection that `expr` gives, if that shows without running it.
    pub(super) fn kind_of(&self, expr: &'t Expr) -> Option<Kind> {
        match &expr.kind {
            ExprKind::Text(_) => Some(Kind::Text),
            ExprKind::Call(..) if let Some(call) = self.library_call(expr) => {
                match call.operation {
                    _ if self.is_lazy(&call) => Some(Kind::Iterator),
                    Operation::Sorted | Operation::Collect(Kind::HashSet) | Operation::Split
                        if call.kind == Kind::Iterator
                            || self.language == Language::Rust
                                && call.operation == Operation::Split =>
                    {
                        Some(Kind::Iterator)
                    }
                    _ => None,
                }
            }
            ExprKind::Call(..) => None,
            _ if self.stepper_of(expr).is_some() => Some(Kind::Iterator),
            _ if self.is_sequence(self.resolved(expr)) => Some(Kind::Iterator),
            _ => self.shape_of(expr).kind(),
        }
    }

    pub(super) fn shape_of(&self, expr: &Expr) -> Shape {
        match &expr.kind {
            ExprKind::Index(table, _) => self.shape_of(table).item(),
            ExprKind::Unary(Unary::Dereference | Unary::Borrow, inner)
                if self
                    .variable_of(inner)
                    .is_some_and(|var| self.note(var).is_handle) =>
            {
                self.shape_of(inner)
            }
            _ => self
                .variable_of(expr)
                .map(|var| self.code.variables[var].shape.clone())
                .unwrap_or_default(),
        }
    }

    /// Whether `expr` is C++'s `std::move(x)`, or a sum that starts with one and so grows it.
    pub(super) fn is_moved(&self, expr: &'t Expr) -> bool {
        match &expr.kind {
            ExprKind::Binary(Binary::Add, left, _) => self.is_moved(left),
            _ => self.library_call(expr).is_some_and(|call| {
                call.operation == Operation::Same && call.name.ends_with("move")
            }),
        }
    }

    pub(super) fn is_lazy(&self, call: &LibraryCall) -> bool {
        library::cost(self.language, call.operation, call.kind) == Cost::Lazy
            || (call.operation == Operation::Same && call.kind == Kind::Iterator)
    }

    /// Whether `expr` makes its items only as they are asked for.
    pub(super) fn is_sequence(&self, expr: &'t Expr) -> bool {
        match &expr.kind {
            ExprKind::Range(_) => true,
            ExprKind::Comprehension(all) => {
                all.makes == complexity_syntax::tree::Collection::Generator
            }
            _ => self
                .library_call(expr)
                .is_some_and(|call| self.is_lazy(&call)),
        }
    }

    /// Notes that a value of no known kind is used as one of this kind.
    pub(super) fn suggest(&mut self, value: &Operand, kind: Kind) {
        if let Operand::Var(var) = *value
            && kind.is_collection()
            && kind != Kind::Iterator
        {
            let guess = &mut self.code.variables[var].guess;
            *guess = guess.filter(|&old| old != Kind::List).or(Some(kind));
        }
    }

    /// Makes C++'s `v.begin(), v.end()` or `a, a + n` one operand, and gives the two.
    pub(super) fn join_ends(&self, operands: &mut Vec<&'t Expr>) -> Option<[&'t Expr; 2]> {
        let [first, second, ..] = operands[..] else {
            return None;
        };
        let ((base, _), (other, _)) = base_of(first)
            .zip(base_of(second))
            .filter(|_| self.may_be_cpp())?;
        if self.text[base.span.clone()] != self.text[other.span.clone()]
            || std::ptr::eq(other, second)
        {
            return None;
        }
        operands.splice(..2, [base]);
        Some([first, second])
    }

    /// How far into its collection an iterator or a pointer is.
    pub(super) fn offset_of(&mut self, end: &'t Expr) -> Operand {
        match &end.kind {
            ExprKind::Binary(operator, start, by) => {
                let (start, by) = (self.offset_of(start), self.value(by));
                let sign = if *operator == Binary::Add {
                    Arithmetic::Add
                } else {
                    Arithmetic::Subtract
                };
                if start == Operand::Whole(0) && sign == Arithmetic::Add {
                    by
                } else {
                    self.compute(sign, [&start, &by])
                }
            }
            ExprKind::Unary(_, item) if let ExprKind::Index(_, index) = &item.kind => {
                self.value(index)
            }
            ExprKind::Call(..) => self.value(end),
            _ => Operand::Whole(0),
        }
    }

    pub(super) fn library_call(&self, expr: &'t Expr) -> Option<LibraryCall<'t>> {
        let ExprKind::Call(callee, arguments) = &expr.kind else {
            return None;
        };
        let (ExprKind::Name(name) | ExprKind::Member(_, name)) = &callee.kind else {
            return None;
        };
        let (plain, options): (Vec<_>, Vec<_>) = arguments.iter().partition(|a| a.name.is_none());
        let mut call = LibraryCall {
            operation: Operation::Step,
            kind: Kind::List,
            is_guess: false,
            name,
            operands: plain.into_iter().map(|argument| &argument.value).collect(),
            options,
            ends: None,
        };
        match &callee.kind {
            ExprKind::Member(owner, _) if self.class_meant(owner).is_some() => None,
            ExprKind::Member(receiver, _) => {
                let is_function = self
                    .path(callee)
                    .is_some_and(|path| self.as_function(&path, &mut call));
                (is_function || self.as_method(receiver, &mut call)).then_some(call)
            }
            // A variable that holds no function is only the namesake of the library's.
            _ => {
                let is_pasted = self
                    .find(name)
                    .is_some_and(|var| self.note(var).is_function)
                    || !self.routines_named(name).is_empty()
                    || self.class_named(name).is_some();
                let is_pasted =
                    is_pasted && !self.text[..callee.span.end].ends_with(&format!("std::{name}"));
                let renamed = self.find(name).and_then(|var| self.note(var).renames);
                let path = self.path(renamed.unwrap_or(callee)).unwrap_or(vec![name]);
                (!is_pasted && self.as_function(&path, &mut call)).then_some(call)
            }
        }
    }

    /// Whether `expr` names a function of the library, without calling it.
    pub(super) fn is_library_function(&self, expr: &'t Expr) -> bool {
        self.path(expr).is_some_and(|path| {
            self.routines_named(path[0]).is_empty()
                && (0..=2).any(|count| library::function(self.language, &path, count).is_some())
        })
    }

    fn as_function(&self, path: &[&str], call: &mut LibraryCall<'t>) -> bool {
        use Operation::*;
        let mut joined = call.operands.clone();
        let is_algorithm = |&operation: &Operation| {
            library::cost(Language::Cpp, operation, Kind::List) != Cost::Constant
                && operation != Print
                && !["min", "max", "MIN", "MAX"].contains(&call.name)
        };
        let ends = self.join_ends(&mut joined);
        if let Some(operation) = ends
            .and_then(|_| library::function(Language::Cpp, path, joined.len()).filter(is_algorithm))
        {
            (call.operation, call.operands, call.ends) = (operation, joined, ends);
        } else if let Some(operation) = library::function(self.language, path, call.operands.len())
        {
            call.operation = operation;
        } else {
            return false;
        }
        if self.declares_by_assigning()
            && matches!(call.operation, Map | Filter | Reduce)
            && call.operands.len() > 1
        {
            call.operands.swap(0, 1);
        }
        let kind = call
            .operands
            .first()
            .and_then(|subject| self.shape_of(subject).kind());
        call.kind = kind.unwrap_or(Kind::List);
        true
    }

    fn as_method(&self, receiver: &'t Expr, call: &mut LibraryCall<'t>) -> bool {
        let name = call.name;
        if self.class_of(receiver).is_some() || matches!(receiver.kind, ExprKind::This) {
            return false;
        }
        let known = self.kind_of(receiver);
        let note = self
            .variable_of(receiver)
            .map(|var| self.note(var))
            .unwrap_or_default();
        let lookup = |kind| library::method(self.language, kind, name, call.operands.len());
        let any_of = |kinds: &[Kind]| kinds.iter().find_map(|&kind| lookup(Some(kind)));
        let found = match known {
            // An array that JavaScript makes from a sequence has every method of an array.
            Some(Kind::Iterator) => any_of(&[Kind::Iterator, Kind::List]),
            // Without types, a name may have been given another kind of value since.
            Some(kind) => any_of(&[kind, Kind::Optional]).or_else(|| {
                lookup(None)
                    .filter(|_| matches!(self.language, Language::Python | Language::JavaScript))
            }),
            None if !self.methods_named(None, name).is_empty() => None,
            None if note.is_foreign || self.shape_of(receiver) != Shape::Unknown => {
                any_of(&[Kind::Number, Kind::Optional, Kind::Device])
            }
            None if name == "add" && self.language == Language::Python => lookup(None),
            None => lookup(Some(Kind::List)).or_else(|| lookup(None)),
        };
        let Some(found) = found else { return false };
        (call.operation, call.kind) = found;
        // Numbers have these methods too.
        let is_common = matches!(call.operation, Operation::Compare | Operation::ToText)
            || call.operation == Operation::Copy && self.language == Language::Rust;
        call.is_guess = known.is_none() && !is_common;
        call.operands.insert(0, receiver);
        true
    }
}
