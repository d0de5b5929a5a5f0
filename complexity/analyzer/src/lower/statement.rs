//! Statements.

use complexity_syntax::tree::{self, Arm, ExprKind, FunctionRole, Handler, Stmt, StmtKind};
use complexity_syntax::{Doubt, Span};

use super::inline::Callable;
use super::loops::Exits;
use super::scope::Meaning;
use super::value::{ONE, Value};
use super::{END, Lowerer, MAX_DEPTH, MAX_STATEMENTS};
use crate::program::{Expr, Kind, Role, flatten};

impl<'a> Lowerer<'a> {
    /// Lowers statements in the current scope.
    pub(super) fn statements(&mut self, body: &'a [Stmt]) {
        self.hoist(body);
        body.iter().for_each(|stmt| self.statement(stmt));
    }

    /// Runs `fill` in a scope of its own, in the languages whose blocks have one.
    pub(super) fn scoped<T>(&mut self, fill: impl FnOnce(&mut Self) -> T) -> T {
        match self.has_function_scope() {
            true => fill(self),
            false => self.in_scope(self.scope, fill),
        }
    }

    pub(super) fn body(&mut self, body: &'a [Stmt]) {
        self.scoped(|this| this.statements(body));
    }

    pub(super) fn statement(&mut self, stmt: &'a Stmt) {
        let role = self.uncounted(stmt);
        let has_left = matches!(self.out.last(), Some(last) if matches!(last.kind, Kind::Jump(_)));
        if let Some(role) = role.filter(|_| !has_left) {
            let site = self.site(&stmt.span, Some(stmt), role);
            self.emit(Kind::Count(site));
        }
    }

    /// Lowers a statement, and gives its role if its runs are worth counting.
    pub(super) fn uncounted(&mut self, stmt: &'a Stmt) -> Option<Role> {
        self.statements += 1;
        if self.statements > MAX_STATEMENTS {
            let reason = format!(
                "the code is over the limit of {MAX_STATEMENTS} steps by here; paste only the part to count"
            );
            self.refuse(&stmt.span, reason);
        }
        if self.refusal.is_some() {
            return None;
        }
        if self.depth >= MAX_DEPTH {
            self.stop(&stmt.span, "this is nested too deep to follow");
            return None;
        }
        self.depth += 1;
        let role = self.dispatch(stmt);
        self.depth -= 1;
        role
    }

    fn dispatch(&mut self, stmt: &'a Stmt) -> Option<Role> {
        let span = &stmt.span;
        match &stmt.kind {
            StmtKind::Expr(expr) => return Some(self.expression_statement(expr)),
            StmtKind::Declare(declaration) => return self.declaration(declaration, span),
            StmtKind::Elided => return Some(Role::Work),
            StmtKind::Block { label: None, body } => self.body(body),
            StmtKind::Block {
                label: Some(name),
                body,
            } => self.block(|this, end| {
                this.leaving(Exits::of_block(name, end), |this| this.body(body))
            }),
            StmtKind::If {
                test,
                then,
                otherwise,
            } => self.branch(test, then, otherwise),
            StmtKind::Loop(repeated) => self.scoped(|this| this.repetition(repeated)),
            StmtKind::Switch {
                subject,
                arms,
                takes_break,
            } => self.switch(subject, arms, *takes_break),
            StmtKind::Break(name) => self.leave_loop(name.as_deref(), false, span),
            StmtKind::Continue(name) => self.leave_loop(name.as_deref(), true, span),
            StmtKind::Return(value) => {
                let value = value.as_ref().map(|value| self.value(value));
                self.leave_function(value, span);
            }
            StmtKind::Throw(error) => self.throw(error.as_ref(), span),
            StmtKind::Try {
                body,
                handlers,
                finally,
            } => self.attempt(body, handlers, finally, span),
            StmtKind::Goto(label) => self.stop(
                span,
                format!("`goto {label}` is not followed; write it as a loop"),
            ),
            StmtKind::Function(function) if function.role == FunctionRole::Implicit => {
                let operator = Value::Function(vec![Callable::plain(function, self.scope)]);
                self.require_one_step(&operator, Vec::new(), &function.span);
            }
            // A function runs where it is called, and a label matters only to a `goto`.
            StmtKind::Label(_) | StmtKind::Function(_) => {}
            StmtKind::Class(class) => self.class_statement(class),
            StmtKind::Outer(names) => {
                for name in names {
                    let slot = self.variable(name, span);
                    self.define(self.scope, name, Meaning::Slot(slot));
                }
            }
            StmtKind::Import { name, path } => self.define(self.scope, name, Meaning::Import(path)),
            StmtKind::Words => self.stop(
                span,
                "this step is in plain words, so its cost is not known; write it as code",
            ),
        }
        None
    }

    fn expression_statement(&mut self, expr: &'a tree::Expr) -> Role {
        match &expr.kind {
            ExprKind::Assign {
                target,
                operator,
                value,
            } => self.assignment(target, *operator, value, &expr.span).1,
            ExprKind::Step { target, by, .. } => self.step(target, *by, true, &expr.span).1,
            _ => {
                if let Value::Function(_) = self.value(expr) {
                    self.stop(&expr.span, "this names a function without calling it");
                }
                Role::Work
            }
        }
    }

    fn branch(&mut self, test: &'a tree::Expr, then: &'a [Stmt], otherwise: &'a [Stmt]) {
        if is_main_guard(test) {
            return self.body(then);
        }
        let test = self.test(test);
        let (then, ()) = self.collect(|this| this.body(then));
        let (otherwise, ()) = self.collect(|this| this.body(otherwise));
        self.emit(Kind::If(test, then, otherwise));
    }

    fn switch(&mut self, subject: &'a tree::Expr, arms: &'a [Arm], takes_break: bool) {
        let (value, span) = (self.value(subject), &subject.span);
        let is_default = |&at: &usize| arms[at].patterns.is_empty();
        let (defaults, cases): (Vec<_>, Vec<_>) = (0..arms.len()).partition(is_default);
        self.block(|this, end| {
            let exits = Exits::of_switch(takes_break.then_some(end));
            this.leaving(exits, |this| {
                for at in cases.into_iter().chain(defaults) {
                    this.scoped(|this| {
                        let fits = match &arms[at].patterns[..] {
                            [] => ONE,
                            patterns => this.bind_any(patterns, &value, span),
                        };
                        this.when(fits, |this| {
                            let guard = arms[at]
                                .guard
                                .as_ref()
                                .map_or(ONE, |guard| this.test(guard));
                            this.when(guard, |this| {
                                this.arms_from(&arms[at..]);
                                this.emit(Kind::Jump(end));
                            });
                        });
                    });
                }
            })
        });
    }

    /// Runs the first of the `arms`, and those that it falls through to.
    fn arms_from(&mut self, arms: &'a [Arm]) {
        for arm in arms {
            self.statements(&arm.body);
            let has_left =
                matches!(self.out.last(), Some(last) if matches!(last.kind, Kind::Jump(_)));
            if has_left || !arm.falls_through {
                break;
            }
        }
    }

    fn throw(&mut self, error: Option<&'a tree::Expr>, span: &Span) {
        // Making the error is the last thing that the program does.
        if let Some(error) = error {
            self.value(error);
        }
        match self.try_depth {
            0 => self.emit(Kind::Jump(END)),
            _ => self.stop(span, "an error that is thrown and caught is not followed"),
        }
    }

    /// Any step of the body may fail, so it and each handler may or may not run.
    fn attempt(
        &mut self,
        body: &'a [Stmt],
        handlers: &'a [Handler],
        finally: &'a [Stmt],
        span: &Span,
    ) {
        let may_run = || Expr::opaque(span, "whether this raises an error depends on the data");
        self.try_depth += usize::from(!handlers.is_empty());
        let (tried, ()) = self.collect(|this| this.body(body));
        self.try_depth -= usize::from(!handlers.is_empty());
        let jumps = flatten(&tried)
            .iter()
            .any(|kind| matches!(kind, Kind::Jump(_)));
        if handlers.is_empty() {
            self.out.extend(tried);
        } else {
            self.emit(Kind::If(may_run(), tried, Vec::new()));
        }
        for handler in handlers {
            self.when(may_run(), |this| {
                this.scoped(|this| {
                    if let Some(name) = &handler.name {
                        let error = Doubt::new(span, "what is thrown here is not followed");
                        this.bind_name(name, Value::Data(error), span);
                    }
                    this.statements(&handler.body);
                })
            });
        }
        let (last, ()) = self.collect(|this| this.body(finally));
        if jumps && super::inline::takes_time(&last) {
            self.stop(span, "a jump past this `finally` is not followed");
        }
        self.out.extend(last);
    }
}

/// Python's `__name__ == "__main__"`.
pub(super) fn is_main_guard(test: &tree::Expr) -> bool {
    matches!(&test.kind, ExprKind::Binary(tree::Binary::Equal, left, _) if matches!(&left.kind, ExprKind::Name(name) if name == "__name__"))
}
