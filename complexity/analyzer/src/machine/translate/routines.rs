//! Functions, closures and classes.

use complexity_syntax::tree::{
    Declaration, Expr, ExprKind, Function, FunctionRole, Language, Parameter, Pattern, Stmt,
    StmtKind, Storage, Type, Unary,
};
use complexity_syntax::walk::{each_expr, each_stmt};

use super::cursors::starts_cursor;
use super::endings::is_generator;
use super::{Frame, Scope, Translator};
use crate::library::{Kind, Operation};
use crate::machine::code::{
    Action, Call, Mark, Operand, Primitive, Routine, RoutineId, Step, TOP, Test, flatten,
};
use crate::machine::shape::Shape;

impl<'t> Translator<'t> {
    pub(super) fn top_level(&mut self, body: &'t [Stmt]) {
        self.code.routines[TOP].result = self.temporary();
        self.block(|this, end| {
            this.frame.end = end;
            this.hoist(body);
            each_expr(body, &mut |expr: &Expr| {
                let made = made_class(expr).and_then(|name| this.classes.get_mut(name));
                made.into_iter().for_each(|class| class.made += 1);
            });
            for stmt in body {
                let start = this.steps.len();
                this.statement(stmt);
                let steps = &this.steps[start..];
                let is_call = |step: &&Step| matches!(step.action, Action::Call(_));
                let sets_up = match &stmt.kind {
                    StmtKind::Expr(expr) => matches!(expr.kind, ExprKind::Assign { .. }),
                    other => matches!(
                        other,
                        StmtKind::Declare(_) | StmtKind::Class(_) | StmtKind::Function(_)
                    ),
                };
                if sets_up && !flatten(steps).iter().any(is_call) {
                    this.code.setup.extend_from_slice(steps);
                }
            }
            this.define_hoisted(body);
            let main = this
                .code
                .routines
                .iter()
                .position(|each| each.name.eq_ignore_ascii_case("main"));
            if let Some(main) = main.filter(|&main| !this.is_called(main)) {
                let parameters = this.code.routines[main].parameters.clone();
                let arguments = parameters
                    .into_iter()
                    .map(|var| this.command_line(var))
                    .collect();
                this.invoke(Operand::Routine(main), arguments);
            }
        });
        self.code.routines[TOP].body = std::mem::take(&mut self.steps);
    }

    fn is_called(&self, routine: RoutineId) -> bool {
        flatten(&self.steps).iter().any(|step| {
            matches!(&step.action, Action::Call(call) if call.callee == Operand::Routine(routine))
        })
    }

    pub(super) fn invoke(&mut self, callee: Operand, arguments: Vec<Operand>) -> Operand {
        let result = self.temporary();
        self.emit(Action::Call(Call {
            result,
            callee,
            receiver: None,
            arguments,
            written_back: Vec::new(),
            ambiguity: None,
        }));
        Operand::Var(result)
    }

    pub(super) fn routine_of(&self, function: &Function) -> Option<RoutineId> {
        let mut sources = self.sources.iter().rev();
        sources
            .find(|(_, source)| std::ptr::eq(**source, function))
            .map(|(&id, _)| id)
    }

    pub(super) fn announce(&mut self, function: &'t Function) -> RoutineId {
        let id = self.code.routines.len();
        let is_ordinary = matches!(function.role, FunctionRole::Plain | FunctionRole::Method);
        let required = function.parameters.iter().filter(|p| p.default.is_none());
        self.code.routines.push(Routine {
            name: function.name.clone(),
            span: function.span.clone(),
            parent: self.frame.routine,
            required: required.count(),
            can_be_entry: is_ordinary && !function.name.is_empty(),
            ..Routine::default()
        });
        self.sources.insert(id, function);
        id
    }

    /// Makes the functions and classes of a block known before any of it is translated.
    pub(super) fn hoist(&mut self, body: &'t [Stmt]) {
        for stmt in body {
            match &stmt.kind {
                StmtKind::Function(function) => {
                    let entry = (function.name.clone(), self.announce(function));
                    let last = if self.declares_by_assigning() {
                        self.frame.scope
                    } else {
                        self.scopes.len() - 1
                    };
                    self.scopes[last].routines.push(entry);
                }
                StmtKind::Declare(variable)
                    if let Some((name, function)) = self.hoisted_closure(variable) =>
                {
                    let (id, last) = (self.announce(function), self.scopes.len() - 1);
                    let routine = &mut self.code.routines[id];
                    (routine.name, routine.can_be_entry) = (name.clone(), last == 0);
                    self.scopes[last].routines.push((name.clone(), id));
                }
                StmtKind::Class(class) => self.hoist_class(class),
                StmtKind::Import { name, path } => drop(self.imports.insert(name, path)),
                _ => {}
            }
        }
        self.declare_fields(body);
    }

    /// Translates those functions, now that every variable around them is known.
    pub(super) fn define_hoisted(&mut self, body: &'t [Stmt]) {
        for stmt in body {
            match &stmt.kind {
                StmtKind::Function(function) => {
                    self.routine_of(function)
                        .into_iter()
                        .for_each(|id| self.define(id));
                }
                StmtKind::Declare(variable)
                    if let Some((_, function)) = self.hoisted_closure(variable) =>
                {
                    self.routine_of(function)
                        .into_iter()
                        .for_each(|id| self.define(id));
                }
                StmtKind::Class(class) => {
                    self.within_class(class, |this| this.define_hoisted(&class.members));
                }
                _ => {}
            }
        }
    }

    /// JavaScript's `const f = () => …` is a function like any other: one above it may call it.
    pub(super) fn hoisted_closure(
        &self,
        variable: &'t Declaration,
    ) -> Option<(&'t String, &'t Function)> {
        let (Pattern::Name(name), ExprKind::Closure(function)) =
            (&variable.pattern, &variable.value.as_ref()?.kind)
        else {
            return None;
        };
        let is_fixed = variable.is_constant || self.name_usage.is_only_closure(name);
        let is_field = self.class.is_some() && self.frame.routine == TOP;
        (self.language == Language::JavaScript
            && is_fixed
            && !is_field
            && self.frame.loop_depth == 0)
            .then_some((name, function))
    }

    pub(super) fn closure(&mut self, function: &'t Function) -> Operand {
        let id = self.announce(function);
        self.define(id);
        Operand::Routine(id)
    }

    fn define(&mut self, id: RoutineId) {
        let function = self.sources[&id];
        let frame = Frame {
            routine: id,
            scope: self.scopes.len(),
            ..Frame::default()
        };
        let outer = std::mem::replace(&mut self.frame, frame);
        self.scopes.push(Scope::default());
        self.code.routines[id].result = self.temporary();
        let receiver = self.receiver;
        if function.role != FunctionRole::Plain {
            let var = self.variable("this", id);
            (self.receiver, self.code.routines[id].receiver) = (Some(var), Some(var));
            self.note_mut(var).class = self.class;
        }
        let body = self.gathered(|this| {
            this.at(&function.span, |this| {
                this.set(this.code.routines[id].result, Operand::Null);
                function
                    .decorators
                    .iter()
                    .for_each(|d| this.decorate(id, d));
                for parameter in &function.parameters {
                    this.parameter(function, parameter);
                }
                this.hoist_variables(&function.body);
                if !function.name.is_empty() && is_generator(function) {
                    this.start_generator();
                }
                this.block(|this, end| {
                    this.frame.end = end;
                    match &function.body[..] {
                        // A closure that is one expression has no statement to count, so it stands as one.
                        [
                            Stmt {
                                kind: StmtKind::Return(Some(value)),
                                ..
                            },
                        ] if function.name.is_empty() => {
                            this.work(&value.span, |this| this.give_result(value));
                        }
                        body => this.statements(body),
                    }
                });
            });
        });
        self.code.routines[id].body = body;
        self.scopes.pop();
        (self.frame, self.receiver) = (outer, receiver);
    }

    /// JavaScript's `var` belongs to its function from the start, wherever it stands.
    fn hoist_variables(&mut self, body: &'t [Stmt]) {
        let (mut declared, mut inner) = (Vec::new(), Vec::new());
        each_stmt(body, &mut |stmt| match &stmt.kind {
            StmtKind::Declare(declaration)
                if let (Storage::Function, Pattern::Name(name)) =
                    (declaration.storage, &declaration.pattern)
                    && self.hoisted_closure(declaration).is_none() =>
            {
                declared.push((name, &stmt.span));
            }
            StmtKind::Function(_) => inner.push(&stmt.span),
            _ => {}
        });
        each_expr(body, &mut |expr| {
            inner.extend(matches!(expr.kind, ExprKind::Closure(_)).then_some(&expr.span))
        });
        for (name, span) in declared {
            if !inner.iter().any(|function| function.contains(&span.start)) {
                self.in_routine(name);
            }
        }
    }

    fn decorate(&mut self, id: RoutineId, decorator: &'t Expr) {
        let (named, keeps_all) = match &decorator.kind {
            ExprKind::Call(callee, arguments) => {
                let first = arguments.first().map(|argument| &argument.value.kind);
                (&**callee, matches!(first, Some(ExprKind::Null)))
            }
            _ => (decorator, false),
        };
        match &named.kind {
            ExprKind::Name(name) | ExprKind::Member(_, name)
                if name == "cache" || (name == "lru_cache" && keeps_all) =>
            {
                self.code.routines[id].is_cached = true;
            }
            _ => {
                let reason = "this decorator is not supported; only a cache with no limit is";
                self.at(&decorator.span, |this| this.stop(reason));
            }
        }
    }

    fn parameter(&mut self, function: &'t Function, parameter: &'t Parameter) {
        let var = match &parameter.pattern {
            Pattern::Name(name) => self.declare(name),
            _ => self.temporary(),
        };
        self.code.routines[self.frame.routine].parameters.push(var);
        let ty = match &parameter.ty {
            Some(Type::Pointer(pointee)) if points_to_one(function, parameter) => Some(&**pointee),
            ty => ty.as_ref(),
        };
        self.at(&parameter.span, |this| {
            this.note_type(var, ty);
            this.check_type(ty);
        });
        self.note_mut(var).is_reference = parameter.is_reference;
        self.note_sole_wrapper(function, var);
        let is_by_value = self.language == Language::Cpp
            && !parameter.is_reference
            && matches!(ty, Some(Type::Named { .. }));
        if function.name.is_empty()
            && is_by_value
            && self.code.variables[var].shape.kind().is_some()
        {
            let copy = self.at(&parameter.span, |this| {
                this.library(Operation::Copy, [&Operand::Var(var)])
            });
            self.set(var, copy);
        }
        if parameter.is_variadic {
            self.typed(Operand::Var(var), Shape::of_kind(Kind::List));
        }
        if let Some(default) = &parameter.default {
            self.block(|this, given| {
                this.jump_if(Test::IsNull(Operand::Var(var)), false, given);
                let value = this.default_value(default);
                this.set(var, value);
            });
            self.mark(Mark::Default(
                self.code.routines[self.frame.routine].parameters.len() - 1,
            ));
        }
        match &parameter.pattern {
            Pattern::Name(name) => self.move_parameter(function, name, var),
            pattern => self.bind(pattern, Operand::Var(var).into(), true),
        }
    }

    /// Python makes a default once, so `memo={}` is one table for all the calls.
    fn default_value(&mut self, default: &'t Expr) -> Operand {
        let kind = match &default.kind {
            ExprKind::Map(entries) if entries.is_empty() => Kind::HashMap,
            ExprKind::List(items) if items.is_empty() => Kind::List,
            _ => return self.value(default),
        };
        if self.language != Language::Python {
            return self.value(default);
        }
        let var = self.variable("the default", TOP);
        self.code.variables[var].shape = Shape::of_kind(kind);
        let make = Primitive::Library(Operation::Of(kind));
        let steps = self.gathered(|this| this.emit(Action::Apply(var, make, Vec::new())));
        self.code.defaults.extend(steps);
        Operand::Var(var)
    }
}

/// The name of the class of which `expr` may make an object.
pub(super) fn made_class(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::New(Type::Named { name, .. }, _) => Some(name),
        ExprKind::Call(callee, _) => match &callee.kind {
            ExprKind::Name(name) => Some(name),
            ExprKind::Member(owner, method) if method == "new" => match &owner.kind {
                ExprKind::Name(name) => Some(name),
                _ => None,
            },
            _ => None,
        },
        _ => None,
    }
}

/// Whether this is a pointer to one value, which is set through `*name` and never indexed or moved.
pub(super) fn points_to_one(function: &Function, parameter: &Parameter) -> bool {
    let (Some(Type::Pointer(_)), Pattern::Name(name)) = (&parameter.ty, &parameter.pattern) else {
        return false;
    };
    let is_it = |expr: &Expr| matches!(&expr.kind, ExprKind::Name(other) if other == name);
    let (mut is_followed, mut is_array) = (false, false);
    each_expr(&function.body, &mut |expr: &Expr| match &expr.kind {
        ExprKind::Unary(Unary::Dereference, inner) => is_followed |= is_it(inner),
        ExprKind::Index(inner, _)
        | ExprKind::Binary(_, inner, _)
        | ExprKind::Step { target: inner, .. }
        | ExprKind::Assign { target: inner, .. } => is_array |= is_it(inner),
        _ => {}
    });
    is_followed && !is_array || starts_cursor(function, name)
}
