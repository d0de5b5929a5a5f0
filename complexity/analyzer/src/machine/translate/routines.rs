//! Functions, closures and classes.

use complexity_syntax::tree::{
    Class, Expr, ExprKind, Function, FunctionRole, Parameter, Pattern, Stmt, StmtKind, Storage,
    Type, Unary,
};
use complexity_syntax::walk::each_expr;

use super::{ClassInfo, Frame, Scope, Translator};
use crate::machine::code::{
    Action, Call, Operand, Primitive, Routine, RoutineId, Step, TOP, Test, flatten,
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
                    other => matches!(other, StmtKind::Declare(_) | StmtKind::Class(_)),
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
                .position(|each| each.name == "main");
            if let Some(main) = main.filter(|&main| !this.is_called(main)) {
                let count = this.code.routines[main].parameters.len();
                let words = Shape::of_kind(crate::library::Kind::List);
                let arguments = (0..count).map(|_| this.read_in("args", words.clone()));
                let arguments = arguments.collect();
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
            arguments,
            written_back: Vec::new(),
        }));
        Operand::Var(result)
    }

    fn announce(&mut self, function: &'t Function) -> RoutineId {
        let id = self.code.routines.len();
        let is_ordinary = matches!(function.role, FunctionRole::Plain | FunctionRole::Method);
        let required = function.parameters.iter().filter(|p| p.default.is_none());
        self.code.routines.push(Routine {
            name: function.name.clone(),
            span: function.span.clone(),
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
                    let last = self.scopes.len() - 1;
                    self.scopes[last].routines.push(entry);
                }
                StmtKind::Class(class) => self.hoist_class(class),
                StmtKind::Import { name, path } => drop(self.imports.insert(name, path)),
                _ => {}
            }
        }
    }

    fn hoist_class(&mut self, source: &'t Class) {
        let mut methods = Vec::new();
        for member in &source.members {
            match &member.kind {
                StmtKind::Function(method) => {
                    methods.push((method.name.clone(), self.announce(method)));
                }
                StmtKind::Class(inner) => self.hoist_class(inner),
                StmtKind::Declare(field) => {
                    if let (Pattern::Name(name), Some(ty)) = (&field.pattern, &field.ty) {
                        let var = self.field(name);
                        self.code.variables[var].shape = Shape::declared(self.language, ty);
                    }
                }
                _ => {}
            }
        }
        let info = ClassInfo {
            source,
            methods,
            made: 0,
        };
        self.classes.insert(&source.name, info);
    }

    /// Translates those functions, now that every variable around them is known.
    pub(super) fn define_hoisted(&mut self, body: &'t [Stmt]) {
        for stmt in body {
            match &stmt.kind {
                StmtKind::Function(function) => {
                    let mut sources = self.sources.iter().rev();
                    let found = sources.find(|(_, source)| std::ptr::eq(**source, &**function));
                    if let Some((&id, _)) = found {
                        self.define(id);
                    }
                }
                StmtKind::Class(class) => {
                    self.within_class(class, |this| this.define_hoisted(&class.members));
                }
                _ => {}
            }
        }
    }

    /// In most languages a class's members need no `this` before them.
    fn within_class(&mut self, class: &'t Class, build: impl FnOnce(&mut Self)) {
        let mut scope = Scope::default();
        if self.language != complexity_syntax::tree::Language::Python {
            scope.routines = self.classes[&class.name[..]].methods.clone();
            for member in &class.members {
                if let StmtKind::Declare(field) = &member.kind
                    && let Pattern::Name(name) = &field.pattern
                {
                    scope.variables.insert(name.clone(), self.field(name));
                }
            }
        }
        self.scopes.push(scope);
        build(self);
        self.scopes.pop();
    }

    /// Gives the fields their first values: the static ones, or those of a new object.
    pub(super) fn start_fields(&mut self, class: &'t Class, of_object: bool) {
        self.within_class(class, |this| {
            for member in &class.members {
                match &member.kind {
                    StmtKind::Declare(field) => {
                        let is_fixed = field.storage == Storage::Static || field.is_constant;
                        // An object that nothing makes still has the tables that it starts with.
                        let is_table = field.value.as_ref().is_some_and(|value| {
                            matches!(value.kind, ExprKind::New(..) | ExprKind::Map(_))
                        });
                        let is_due = if of_object { !is_fixed } else { is_fixed || is_table };
                        let has_value = field.value.is_some() || of_object;
                        if let (Pattern::Name(name), true) = (&field.pattern, is_due && has_value) {
                            let var = this.field(name);
                            this.at(&member.span, |this| this.initialise(var, field));
                        }
                    }
                    StmtKind::Function(method) if method.role == FunctionRole::Implicit => {
                        if !is_plain(&method.body) {
                            let reason = "this runs without a call by its name, at a cost that is not followed";
                            this.at(&method.span, |this| this.stop(reason));
                        }
                    }
                    StmtKind::Function(_) => {}
                    _ if of_object => {}
                    _ => this.statement(member),
                }
            }
        });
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
                this.block(|this, end| {
                    this.frame.end = end;
                    this.statements(&function.body);
                });
            });
        });
        self.code.routines[id].body = body;
        self.scopes.pop();
        self.frame = outer;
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
                let reason = "this decorator is not followed; only a cache with no limit is";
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
        if let Some(ty) = parameter
            .ty
            .as_ref()
            .filter(|_| !points_to_one(function, parameter))
        {
            self.code.variables[var].shape = Shape::declared(self.language, ty);
        }
        self.note_type(var, parameter.ty.as_ref());
        if parameter.is_variadic && function.name != "main" {
            self.stop("a function that takes any number of arguments is not followed");
        }
        if let Some(default) = &parameter.default {
            self.block(|this, given| {
                this.jump_if(Test::IsNull(Operand::Var(var)), false, given);
                let value = this.default_value(default);
                this.set(var, value);
            });
        }
        if !matches!(parameter.pattern, Pattern::Name(_)) {
            self.bind(&parameter.pattern, Operand::Var(var).into(), true);
        }
    }

    /// Python makes a default once, so `memo={}` is one table for all the calls.
    fn default_value(&mut self, default: &'t Expr) -> Operand {
        let kind = match &default.kind {
            ExprKind::Map(entries) if entries.is_empty() => crate::library::Kind::HashMap,
            ExprKind::List(items) if items.is_empty() => crate::library::Kind::List,
            _ => return self.value(default),
        };
        if self.language != complexity_syntax::tree::Language::Python {
            return self.value(default);
        }
        let var = self.variable("the default", TOP);
        self.code.variables[var].shape = Shape::of_kind(kind);
        let make = Primitive::Library(crate::library::Operation::Of(kind));
        let steps = self.gathered(|this| this.emit(Action::Apply(var, make, Vec::new())));
        self.code.defaults.extend(steps);
        Operand::Var(var)
    }
}

/// The name of the class of which `expr` may make an object.
fn made_class(expr: &Expr) -> Option<&str> {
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

/// Whether it takes one step: it has no loop, and calls nothing.
fn is_plain(body: &[Stmt]) -> bool {
    let mut is_plain = true;
    complexity_syntax::walk::each_stmt(body, &mut |stmt: &Stmt| {
        is_plain &= !matches!(stmt.kind, StmtKind::Loop(_));
    });
    each_expr(body, &mut |expr: &Expr| {
        is_plain &= !matches!(expr.kind, ExprKind::Call(..) | ExprKind::Comprehension(_));
    });
    is_plain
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
    is_followed && !is_array
}
