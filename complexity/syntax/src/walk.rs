//! Visits every part of a tree, at any depth: inside closures, classes and patterns too.

use super::tree::{Clause, Expr, ExprKind, Function, LoopForm, Pattern, Range, Stmt, StmtKind};

/// Visits each statement before those inside it.
pub fn each_stmt<'a>(body: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    let mut walker = Walker {
        on_stmt: visit,
        on_expr: &mut |_| {},
    };
    walker.body(body);
}

/// Visits each expression before those inside it.
pub fn each_expr<'a>(body: &'a [Stmt], visit: &mut impl FnMut(&'a Expr)) {
    let mut walker = Walker {
        on_stmt: &mut |_| {},
        on_expr: visit,
    };
    walker.body(body);
}

/// Visits `expr`, and then each expression inside it.
pub fn each_part<'a>(expr: &'a Expr, visit: &mut impl FnMut(&'a Expr)) {
    let mut walker = Walker {
        on_stmt: &mut |_| {},
        on_expr: visit,
    };
    walker.expr(expr);
}

struct Walker<'a, 'v> {
    on_stmt: &'v mut dyn FnMut(&'a Stmt),
    on_expr: &'v mut dyn FnMut(&'a Expr),
}

impl<'a> Walker<'a, '_> {
    fn body(&mut self, body: &'a [Stmt]) {
        body.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        (self.on_stmt)(stmt);
        match &stmt.kind {
            StmtKind::Expr(expr) => self.expr(expr),
            StmtKind::Declare(declaration) => self.exprs(&declaration.value),
            StmtKind::Block { body, .. } => self.body(body),
            StmtKind::If {
                test,
                then,
                otherwise,
            } => {
                self.expr(test);
                self.body(then);
                self.body(otherwise);
            }
            StmtKind::Loop(repeated) => {
                match &repeated.form {
                    LoopForm::While { start, test, step } => {
                        self.body(start);
                        self.exprs(test);
                        self.body(step);
                    }
                    LoopForm::DoWhile(test) => self.expr(test),
                    LoopForm::Each { sequence, .. } => self.expr(sequence),
                }
                self.body(&repeated.body);
                self.body(&repeated.otherwise);
            }
            StmtKind::Switch { subject, arms, .. } => {
                self.expr(subject);
                for arm in arms {
                    arm.patterns.iter().for_each(|each| self.pattern(each));
                    self.exprs(&arm.guard);
                    self.body(&arm.body);
                }
            }
            StmtKind::Return(value) | StmtKind::Throw(value) => self.exprs(value),
            StmtKind::Try {
                body,
                handlers,
                finally,
            } => {
                self.body(body);
                handlers.iter().for_each(|handler| self.body(&handler.body));
                self.body(finally);
            }
            StmtKind::Function(function) => self.function(function),
            StmtKind::Class(class) => self.body(&class.members),
            StmtKind::Break(_)
            | StmtKind::Continue(_)
            | StmtKind::Goto(_)
            | StmtKind::Label(_)
            | StmtKind::Outer(_)
            | StmtKind::Import { .. }
            | StmtKind::Words
            | StmtKind::Elided => {}
        }
    }

    fn function(&mut self, function: &'a Function) {
        self.exprs(&function.decorators);
        for parameter in &function.parameters {
            self.exprs(&parameter.default);
        }
        self.body(&function.body);
    }

    fn pattern(&mut self, pattern: &'a Pattern) {
        match pattern {
            Pattern::Items(items) | Pattern::Either(items) => {
                items.iter().for_each(|item| self.pattern(item))
            }
            Pattern::Record { fields, .. } => {
                fields.iter().for_each(|(_, field)| self.pattern(field))
            }
            Pattern::Value(value) => self.expr(value),
            Pattern::Name(_) | Pattern::Ignore | Pattern::Rest(_) => {}
        }
    }

    fn range(&mut self, range: &'a Range) {
        self.exprs(range.start.iter().chain(&range.end).chain(&range.step));
    }

    fn expr(&mut self, expr: &'a Expr) {
        (self.on_expr)(expr);
        match &expr.kind {
            ExprKind::Template(items)
            | ExprKind::List(items)
            | ExprKind::Tuple(items)
            | ExprKind::Set(items)
            | ExprKind::Sequence(items) => self.exprs(items),
            ExprKind::Member(inner, _)
            | ExprKind::Spread(inner)
            | ExprKind::Unary(_, inner)
            | ExprKind::Cast(_, inner)
            | ExprKind::Step { target: inner, .. } => self.expr(inner),
            ExprKind::Index(left, right)
            | ExprKind::Binary(_, left, right)
            | ExprKind::Assign {
                target: left,
                value: right,
                ..
            } => self.exprs([&**left, &**right]),
            ExprKind::Slice(owner, range) => {
                self.expr(owner);
                self.range(range);
            }
            ExprKind::Range(range) => self.range(range),
            ExprKind::Call(callee, arguments) => {
                self.expr(callee);
                self.exprs(arguments.iter().map(|argument| &argument.value));
            }
            ExprKind::New(_, arguments) => {
                self.exprs(arguments.iter().map(|argument| &argument.value))
            }
            ExprKind::NewArray { lengths, fill, .. } => {
                self.exprs(lengths.iter().chain(fill.as_deref()))
            }
            ExprKind::Map(entries) => {
                self.exprs(entries.iter().flat_map(|(key, value)| [key, value]))
            }
            ExprKind::Comprehension(comprehension) => {
                for clause in &comprehension.clauses {
                    let (Clause::For { sequence: part, .. } | Clause::If(part)) = clause;
                    self.expr(part);
                }
                self.expr(&comprehension.item);
            }
            ExprKind::Closure(function) => self.function(function),
            ExprKind::Conditional(test, then, otherwise) => {
                self.exprs([&**test, &**then, &**otherwise])
            }
            ExprKind::Matches(subject, pattern) => {
                self.expr(subject);
                self.pattern(pattern);
            }
            ExprKind::Block(body) => self.body(body),
            ExprKind::Yield(value) => self.exprs(value.as_deref()),
            ExprKind::Whole(_)
            | ExprKind::Decimal(..)
            | ExprKind::Extreme(_)
            | ExprKind::Bool(_)
            | ExprKind::Null
            | ExprKind::Char(_)
            | ExprKind::Text(_)
            | ExprKind::Name(_)
            | ExprKind::This
            | ExprKind::Words => {}
        }
    }
}
