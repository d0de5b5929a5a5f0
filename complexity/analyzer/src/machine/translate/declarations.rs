//! Declarations, what their types say, and the copies that C++ makes.

use complexity_syntax::Diagnostic;
use complexity_syntax::tree::{Declaration, Expr, ExprKind, Language, Pattern, Storage, Type};
use complexity_syntax::walk::each_part;

use super::Translator;
use super::places::Place;
use crate::library::{self, Kind, Operation};
use crate::machine::code::{Operand, Primitive, TOP, Var};
use crate::machine::shape::{NARROW, REAL, Shape, TRUTH, WRAPPERS, is_among, is_handle};

impl<'t> Translator<'t> {
    /// C++ copies a collection unless it is asked not to.
    pub(super) fn is_copied(&self, declaration: &Declaration) -> bool {
        let is_pointer = matches!(declaration.ty, Some(Type::Pointer(_) | Type::Array(_)));
        self.language == Language::Cpp && !declaration.is_reference && !is_pointer
    }

    pub(super) fn declaration(&mut self, declaration: &'t Declaration) {
        if self.hoisted_closure(declaration).is_some() {
            return;
        }
        let Pattern::Name(name) = &declaration.pattern else {
            let value = declaration.value.as_ref().map(|value| self.unpacked(value));
            return self.bind(
                &declaration.pattern,
                value.unwrap_or(Operand::Null.into()),
                true,
            );
        };
        if let Some(start) = &declaration.value
            && self.declares_cursor(name, start)
        {
            return;
        }
        let last = self.scopes.len() - 1;
        let is_alias = declaration.is_reference && self.language != Language::Rust;
        if is_alias
            && let Some(Expr {
                kind: ExprKind::Name(other),
                ..
            }) = &declaration.value
        {
            let var = self.named(other);
            self.scopes[last].variables.insert(name.clone(), var);
            return;
        }
        if declaration.storage == Storage::Function || self.declares_by_assigning() {
            let var = self.in_routine(name);
            self.note_type(var, declaration.ty.as_ref());
            if declaration.value.is_some() {
                self.initialise(&Place::Var(var), declaration);
            } else if self.frame.routine == TOP {
                self.code.variables[var].is_undeclared = true;
            }
            return;
        }
        // A closure may call itself, but Rust's `let n = n + 1` reads the older n.
        let var = self.variable(name, self.frame.routine);
        if self.language != Language::Rust {
            self.scopes[last].variables.insert(name.clone(), var);
        }
        self.code.variables[var].is_constant = declaration.is_constant;
        self.note_type(var, declaration.ty.as_ref());
        if declaration.storage == Storage::Static
            && !declaration.is_constant
            && self.frame.routine != TOP
        {
            self.distrust(
                var,
                "keeps its value from call to call, which is not supported",
            );
        }
        self.initialise(&Place::Var(var), declaration);
        self.scopes[last].variables.insert(name.clone(), var);
        self.note_mut(var).is_reference = is_alias;
        if is_alias && !declaration.is_constant && self.code.variables[var].shape.kind().is_none() {
            self.unfollowed("a second name for a variable is not supported");
            if let Some(field) = declaration
                .value
                .as_ref()
                .and_then(|value| self.variable_of(value))
            {
                self.distrust(field, "has a second name, so it may change through that");
            }
        }
    }

    /// Says that `var` may hold other values than those that are assigned to it.
    pub(super) fn distrust(&mut self, var: Var, why: &str) -> Operand {
        let variable = &mut self.code.variables[var];
        let reason = format!("`{}` {why}", variable.name);
        variable
            .untrusted
            .get_or_insert(Diagnostic::new(&self.span, &reason));
        self.unfollowed(&reason)
    }

    pub(super) fn initialise(&mut self, place: &Place, declaration: &'t Declaration) {
        let declared = declaration.ty.as_ref();
        let shape = declared
            .map(|ty| Shape::declared(self.language, ty))
            .unwrap_or_default();
        self.check_type(declared);
        let is_by_value = self.may_be_cpp()
            && matches!(declared, Some(Type::Named { .. }))
            && !declaration.is_reference;
        let value = match (&declaration.value, place) {
            (Some(value), &Place::Var(var)) if self.keeps_for_later(var, value) => return,
            (Some(value), _) => {
                if let (&Place::Var(var), None, Language::Cpp) = (place, declared, self.language) {
                    self.note_mut(var).is_unsigned = self.is_unsigned(value);
                }
                let found = self.value_as(value, shape.kind());
                self.owned(value, found, self.is_copied(declaration))
            }
            (None, _)
                if let Some(Type::Named { name, arguments }) = declared
                    && name == "array"
                    && is_by_value =>
            {
                let length = arguments.get(1).map_or("", Type::head);
                let length = length
                    .parse()
                    .map_or_else(|_| Operand::Var(self.named(length)), Operand::Whole);
                self.apply(Primitive::Reserve, vec![length, Operand::Whole(0)])
            }
            (None, _) if let Some(kind) = shape.kind().filter(|_| is_by_value) => {
                self.library(Operation::Of(kind), [])
            }
            (None, _)
                if let Some(class) = declared
                    .and_then(|ty| self.class_in(ty))
                    .filter(|_| is_by_value) =>
            {
                self.construct(class, &[])
            }
            (None, Place::Field(..))
                if self.language == Language::Java && shape == Shape::Whole =>
            {
                Operand::Whole(0)
            }
            (None, Place::Field(..)) if self.language != Language::Cpp => Operand::Null,
            (None, _) if self.language == Language::JavaScript => Operand::Null,
            (None, &Place::Var(var)) => self.unset(var),
            (None, _) => self.apply(Primitive::Data, Vec::new()),
        };
        self.store(place, value);
    }

    /// Whether C works this out in a type that is never below 0, as it does a length.
    fn is_unsigned(&self, expr: &'t Expr) -> bool {
        match &expr.kind {
            ExprKind::Binary(_, a, b) => self.is_unsigned(a) || self.is_unsigned(b),
            ExprKind::Name(name) => self
                .find(name)
                .is_some_and(|var| self.note(var).is_unsigned),
            ExprKind::Cast(ty, _) => is_unsigned_type(ty),
            _ => self.library_call(expr).is_some_and(|call| {
                matches!(
                    call.operation,
                    Operation::Length | Operation::Measure | Operation::SizeOf
                ) && call.name != "ssize"
            }),
        }
    }

    pub(super) fn note_type(&mut self, var: Var, declared: Option<&Type>) {
        let Some(ty) = declared else { return };
        self.code.variables[var].has_linked_type = self.is_linked(ty);
        let shape = Shape::declared(self.language, ty);
        let (class, name) = (self.class_in(ty), ty.head());
        let is_foreign = class.is_none()
            && name.len() > 1
            && name.starts_with(char::is_uppercase)
            && library::kind_named(self.language, name).is_none()
            && !is_among(ty, WRAPPERS)
            && !is_among(ty, "Any Union");
        let note = self.note_mut(var);
        (note.class, note.is_foreign) = (class, is_foreign);
        note.is_pointer = matches!(ty, Type::Pointer(_) | Type::Array(_));
        (note.is_handle, note.is_unsigned) = (is_handle(ty), is_unsigned_type(ty));
        note.is_boxed = is_among(ty, "Integer Long Character Object");
        // A pasted class hides the library's of that name.
        self.typed(
            Operand::Var(var),
            if class.is_some() {
                Shape::Unknown
            } else {
                shape
            },
        );
        let held = self.class_inside(ty).map(String::from);
        let variable = &mut self.code.variables[var];
        (variable.is_flag, variable.class) = (is_among(ty, TRUTH), held);
        let why = if is_among(ty, REAL) {
            "is a floating-point number, whose rounding is not supported"
        } else if is_among(ty, NARROW) {
            "is so narrow that overflow cannot be ignored"
        } else {
            return;
        };
        variable.untrusted = Some(Diagnostic::new(
            &self.span,
            format!("`{}` {why}", variable.name),
        ));
    }

    /// Leaves a mark if the costs of a type are not known.
    pub(super) fn check_type(&mut self, declared: Option<&Type>) {
        let name = declared.map_or("", Type::head);
        if self.class_named(name).is_some() {
            return;
        }
        if name.starts_with("Big") {
            self.uncosted(
                "arithmetic on numbers of any length is not supported",
                Vec::new(),
            );
        } else if library::is_unlisted_collection(self.language, name) {
            self.uncosted(&format!("the costs of `{name}` are not known"), Vec::new());
        }
    }

    /// The value of `source`, copied if it is a collection or an object that stays where it was.
    pub(super) fn owned(&mut self, source: &Expr, value: Operand, is_copied: bool) -> Operand {
        let is_place = matches!(
            source.kind,
            ExprKind::Name(_) | ExprKind::Index(..) | ExprKind::Member(..)
        );
        let note = self.note_on(&value);
        match note.class {
            _ if !is_copied || !is_place || note.is_pointer => value,
            Some(class) if self.has_collection_field(class) => self.uncosted(
                "this copies an object and the collections in it",
                Vec::new(),
            ),
            Some(class) => {
                let copy = self.apply(Primitive::New, Vec::new());
                for field in self.own_fields(class) {
                    let held = self.load(&Place::Field(value.clone(), field));
                    self.apply(Primitive::Store(field), vec![copy.clone(), held]);
                }
                copy.var()
                    .inspect(|&var| self.note_mut(var).class = Some(class));
                copy
            }
            None if self.shape(&value).kind().is_some_and(Kind::is_collection) => {
                self.library(Operation::Copy, [&value])
            }
            None => value,
        }
    }

    /// Makes `expr` the result of the routine. C++ moves what the call made, and copies anything else.
    pub(super) fn give_result(&mut self, expr: &'t Expr) {
        if self.frame.yielded.is_some() {
            return drop(self.value(expr));
        }
        let source = self.sources.get(&self.frame.routine).copied();
        let ty = source.and_then(|source| source.returns.as_ref());
        let shape = ty
            .map(|ty| Shape::declared(self.language, ty))
            .unwrap_or_default();
        let value = self.value_as(expr, shape.kind());
        let is_own = matches!(expr.kind, ExprKind::Name(_))
            && self.variable_of(expr).is_some_and(|var| {
                self.code.variables[var].owner == self.frame.routine && !self.note(var).is_reference
            });
        let is_by_value = !matches!(ty, Some(Type::Pointer(_)))
            && source
                .is_some_and(|source| !self.text[..source.span.start].trim_end().ends_with('&'));
        let value = self.owned(
            expr,
            value,
            self.language == Language::Cpp && is_by_value && !is_own,
        );
        let value = self.converted(value, &shape);
        self.set(self.code.routines[self.frame.routine].result, value);
    }

    /// Lets `var` stand for a lazy sequence, which is translated where it is gone through.
    pub(super) fn keeps_for_later(&mut self, var: Var, value: &'t Expr) -> bool {
        if self.starts_stepping(var, value) {
            return true;
        }
        let makes_array = self.language == Language::JavaScript
            && self
                .library_call(value)
                .is_some_and(|call| is_view(call.operation));
        let is_kept = self.is_sequence(value)
            && !makes_array
            && self.reading(value).is_none()
            && self.name_usage.is_set_once(&self.code.variables[var].name);
        if is_kept {
            self.note_mut(var).kept = Some((value, self.changes, self.frame.loop_depth));
        }
        is_kept
    }

    /// The sequence that `expr` stands for, if it names one that would still give the same items.
    pub(super) fn resolved(&self, expr: &'t Expr) -> &'t Expr {
        let ExprKind::Name(name) = &expr.kind else {
            return expr;
        };
        let Some((var, (value, changes, depth))) = self
            .find(name)
            .and_then(|var| Some((var, self.note(var).kept?)))
        else {
            return expr;
        };
        // Python's ranges can be gone through again.
        let mut is_steady = self.language == Language::Python
            && self
                .library_call(value)
                .is_some_and(|call| call.operation == Operation::Range);
        each_part(value, &mut |part| {
            is_steady &= match &part.kind {
                ExprKind::Name(name) => self.name_usage.is_set_once(name),
                ExprKind::Call(..) => std::ptr::eq(part, value),
                other => matches!(
                    other,
                    ExprKind::Whole(_) | ExprKind::Binary(..) | ExprKind::Unary(..)
                ),
            }
        });
        // A map's views show it as it is when they are used.
        is_steady |= self.library_call(value).is_some_and(|call| {
    is_view(call.operation) && matches!(&call.operands[0].kind, ExprKind::Name(map) if self.name_usage.is_set_once(map))
});
        let is_fresh = self.name_usage.is_read_once(name)
            && (changes, depth) == (self.changes, self.frame.loop_depth);
        let is_here = self.code.variables[var].owner == self.frame.routine;
        if is_here && (is_steady || is_fresh) {
            value
        } else {
            expr
        }
    }
}

pub(super) fn is_view(operation: Operation) -> bool {
    matches!(
        operation,
        Operation::Keys | Operation::Values | Operation::Entries
    )
}

fn is_unsigned_type(ty: &Type) -> bool {
    ["unsigned", "size_t", "uint"]
        .iter()
        .any(|word| ty.head().starts_with(word))
}
