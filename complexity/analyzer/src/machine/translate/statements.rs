//! Statements.

use complexity_syntax::Span;
use complexity_syntax::tree::{
    Arm, ExprKind, FunctionRole, Handler, Language, Loop, LoopForm, Pattern, Stmt, StmtKind, Unary,
};
use complexity_syntax::walk::each_expr;

use super::endings::last_label;
use super::{Exit, MAX_DEPTH, MAX_STEPS, Translator};
use crate::machine::code::{Action, Label, Mark, Operand, Primitive, Step, Test, Var, flatten};

impl<'t> Translator<'t> {
    pub(super) fn statements(&mut self, body: &'t [Stmt]) {
        self.statements_into(body, None);
    }

    /// The value of the last statement run goes into `result`, if there is one.
    pub(super) fn statements_into(&mut self, body: &'t [Stmt], result: Option<Var>) {
        self.scoped(|this| {
            this.hoist(body);
            this.in_order(body, result);
            this.define_hoisted(body);
        });
    }

    fn in_order(&mut self, mut body: &'t [Stmt], result: Option<Var>) {
        if let Some((at, name)) = last_label(body).filter(|_| self.depth < MAX_DEPTH) {
            self.depth += 1;
            self.block(|this, end| {
                let name = Some(format!("goto {name}"));
                this.with_exit(&name, end, None, false, |this| {
                    this.in_order(&body[..at], None)
                });
            });
            self.depth -= 1;
            body = &body[at..];
        }
        for (index, stmt) in body.iter().enumerate() {
            let is_last = index + 1 == body.len();
            self.at(&stmt.span, |this| {
                this.statement_into(stmt, result.filter(|_| is_last))
            });
        }
    }

    pub(super) fn statement(&mut self, stmt: &'t Stmt) {
        self.at(&stmt.span, |this| this.statement_into(stmt, None));
    }

    /// A statement whose runs are not reported, such as one in the header of a `for`.
    pub(super) fn uncounted(&mut self, stmt: &'t Stmt) {
        let start = self.steps.len();
        self.statement(stmt);
        if let [
            Step {
                mark: mark @ (Mark::Work | Mark::Assignment),
                ..
            },
        ] = &mut self.steps[start..]
        {
            *mark = Mark::None;
        }
    }

    /// Counts what `build` emits as one piece of work, for an expression that stands for a statement.
    pub(super) fn work(&mut self, span: &Span, build: impl FnOnce(&mut Self)) {
        self.at(span, |this| this.block(|this, _| build(this)));
        self.mark(Mark::Work);
    }

    fn counted(&mut self, stmt: &'t Stmt, mark: Mark, build: impl FnOnce(&mut Self)) {
        self.block(|this, _| build(this));
        if let Some(block) = self.steps.last_mut() {
            block.site = *self
                .statement_sites
                .entry(std::ptr::from_ref(stmt).addr())
                .or_insert(block.site);
            block.mark = mark;
        }
    }

    fn statement_into(&mut self, stmt: &'t Stmt, result: Option<Var>) {
        if self.code.sites > MAX_STEPS {
            return self.refuse(
                "the code is over the limit on work at this point; paste only the part to count",
            );
        }
        match &stmt.kind {
            StmtKind::Expr(expr) => {
                let mark = match expr.kind {
                    _ if result.is_some() => Mark::None,
                    ExprKind::Assign { .. } | ExprKind::Step { .. } => Mark::Assignment,
                    _ => Mark::Work,
                };
                self.counted(stmt, mark, |this| match (this.value(expr), result) {
                    (value, Some(var)) => this.set(var, value),
                    (Operand::Routine(_), None) if matches!(expr.kind, ExprKind::Name(_)) => {
                        this.stop("this names a function without calling it");
                    }
                    _ => {}
                });
            }
            StmtKind::Declare(declaration) => {
                let mark = if declaration.value.is_some() {
                    Mark::Assignment
                } else {
                    Mark::None
                };
                self.counted(stmt, mark, |this| this.declaration(declaration));
            }
            StmtKind::Block { label, body } => self.block(|this, end| {
                this.with_exit(label, end, None, false, |this| {
                    this.statements_into(body, result)
                });
            }),
            StmtKind::If {
                test,
                then,
                otherwise,
            } => self.either(
                |this, other| this.branch(test, false, other),
                |this| this.statements_into(then, result),
                |this| this.statements_into(otherwise, result),
            ),
            StmtKind::Loop(repeated) => {
                self.at(&repeated.header, |this| {
                    this.scoped(|this| this.looped(repeated))
                });
                if let Some(var) = result {
                    let value = self.unfollowed("the value that a loop gives is not supported");
                    self.set(var, value);
                }
            }
            StmtKind::Switch {
                subject,
                arms,
                takes_break,
            } => self.block(|this, end| {
                let subject = this.value(subject);
                let subject = Operand::Var(this.saved(subject));
                this.with_exit(&None, end, None, *takes_break, |this| {
                    this.arms(&subject, arms, end, result);
                });
            }),
            StmtKind::Break(name) => self.leave("break", name, |exit| {
                (name.is_some() || exit.takes_plain_break).then_some(exit.end)
            }),
            StmtKind::Continue(name) => self.leave("continue", name, |exit| exit.next),
            StmtKind::Return(value) => {
                value.iter().for_each(|value| self.give_result(value));
                self.emit(Action::Jump(self.frame.end));
            }
            StmtKind::Throw(_) => self.emit(Action::Exit),
            StmtKind::Try {
                body,
                handlers,
                finally,
            } => self.attempt(body, handlers, finally),
            StmtKind::Goto(label) => {
                let name = Some(format!("goto {label}"));
                match self.frame.exits.iter().rfind(|exit| exit.name == name) {
                    Some(exit) => self.emit(Action::Jump(exit.end)),
                    None => drop(self.stop(format!(
                        "`goto {label}` is not supported; write it as a loop"
                    ))),
                }
            }
            StmtKind::Class(class) => self.class_statement(class),
            // Code that runs without a call in the text can be left out only if it is one step.
            StmtKind::Function(function) if function.role == FunctionRole::Implicit => {
                if let Some(id) = self.routine_of(function) {
                    self.at(&function.span, |this| {
                        this.apply(
                            Primitive::Callback,
                            vec![Operand::Routine(id), Operand::Null],
                        )
                    });
                }
            }
            StmtKind::Outer(names) => {
                for name in names {
                    let var = self.named(name);
                    self.scopes[self.frame.scope]
                        .variables
                        .insert(name.clone(), var);
                }
            }
            StmtKind::Words => drop(
                self.stop("this step is in English, so its cost is not known; write it as code"),
            ),
            StmtKind::Label(_) | StmtKind::Function(_) | StmtKind::Import { .. } => {}
            StmtKind::Elided => {
                let remark = "Work that is left out as `…` costs O(1), and changes nothing.";
                self.code.remarks.insert(remark.into());
                self.counted(stmt, Mark::Work, |_| {});
            }
        }
    }

    fn with_exit(
        &mut self,
        name: &Option<String>,
        end: Label,
        next: Option<Label>,
        takes_plain_break: bool,
        build: impl FnOnce(&mut Self),
    ) {
        self.frame.exits.push(Exit {
            name: name.clone(),
            end,
            next,
            takes_plain_break,
        });
        build(self);
        self.frame.exits.pop();
    }

    fn leave(
        &mut self,
        word: &str,
        name: &Option<String>,
        target: impl Fn(&Exit) -> Option<Label>,
    ) {
        let exits = self.frame.exits.iter().rev();
        let mut named = exits.filter(|exit| name.is_none() || exit.name == *name);
        match named.find_map(target) {
            Some(label) => self.emit(Action::Jump(label)),
            None => self.refuse(format!(
                "this `{word}` names no loop around it; check the braces"
            )),
        }
    }

    fn looped(&mut self, repeated: &'t Loop) {
        if let (Language::Pseudocode, LoopForm::Each { item, .. }) = (self.language, &repeated.form)
            && assigns_to(&repeated.body, &item.pattern)
        {
            self.stop("the body assigns to this loop's variable, which textbooks read in different ways; write it with `while`");
        }
        self.headers.insert((self.span.start, self.span.end));
        self.block(|this, end| {
            let body = |this: &mut Self| {
                this.block(|this, next| {
                    this.with_exit(&repeated.label, end, Some(next), true, |this| {
                        this.statements(&repeated.body);
                    });
                });
            };
            this.block(|this, done| match &repeated.form {
                LoopForm::While { start, test, step } => {
                    start.iter().for_each(|stmt| this.uncounted(stmt));

                    this.repeat(|this| {
                        test.iter().for_each(|test| this.branch(test, false, done));
                        body(this);
                        this.mark(Mark::Pass);
                        step.iter().for_each(|stmt| this.uncounted(stmt));
                    });
                }
                LoopForm::DoWhile(test) => this.repeat(|this| {
                    body(this);
                    this.mark(Mark::Pass);
                    this.branch(test, false, done);
                }),
                LoopForm::Each { item, sequence } => this.each(sequence, &mut |this, found| {
                    let found = match this.is_copied(item) {
                        true => this.copy_of(found),
                        false => found,
                    };
                    this.bind(&item.pattern, found, !this.declares_by_assigning());
                    if let (Pattern::Name(name), Some(_)) = (&item.pattern, &item.ty)
                        && let Some(var) = this.find(name)
                    {
                        this.note_type(var, item.ty.as_ref());
                    }
                    if let (Pattern::Name(name), true) = (&item.pattern, item.is_reference)
                        && let Some(var) = this.find(name)
                    {
                        this.note_mut(var).is_reference = true;
                    }
                    body(this);
                }),
            });
            this.statements(&repeated.otherwise);
        });
    }

    /// Tries the arms in order, and the one with no pattern last.
    fn arms(&mut self, subject: &Operand, arms: &'t [Arm], end: Label, result: Option<Var>) {
        let (defaults, cases): (Vec<_>, Vec<_>) =
            (0..arms.len()).partition(|&at| arms[at].patterns.is_empty());
        let binds = |pattern: &Pattern| {
            !matches!(pattern, Pattern::Value(_))
                && !matches!(pattern, Pattern::Record { fields, .. } if fields.is_empty())
        };
        for at in cases.into_iter().chain(defaults) {
            let arm = &arms[at];
            // Rust's arms leave nothing out, so the last one needs no test unless it binds a name.
            let is_sure = self.language == Language::Rust
                && at + 1 == arms.len()
                && !arm.patterns.iter().any(binds);
            let unless = |this: &mut Self, failed| {
                if !is_sure && !arm.patterns.is_empty() {
                    this.unless_any_matches(subject, &arm.patterns, failed);
                }
                arm.guard
                    .iter()
                    .for_each(|guard| this.branch(guard, false, failed));
            };
            let then = |this: &mut Self| {
                for arm in &arms[at..] {
                    this.statements_into(&arm.body, result);
                    let has_left = matches!(
                        this.steps.last(),
                        Some(Step {
                            action: Action::Jump(_),
                            ..
                        })
                    );
                    if has_left || !arm.falls_through {
                        break;
                    }
                }
                this.emit(Action::Jump(end));
            };
            self.scoped(|this| this.either(unless, then, |_| {}));
        }
    }

    /// Any step of the body may fail, so it and each handler may or may not run.
    fn attempt(&mut self, body: &'t [Stmt], handlers: &'t [Handler], finally: &'t [Stmt]) {
        let may_skip = |this: &mut Self, skipped| {
            let raises = this
                .unfollowed("errors that are caught are not supported, as they depend on the data");
            this.jump_if(Test::IsTrue(raises), true, skipped);
        };
        let mut does_work = false;
        let reports = handlers.iter().flat_map(|handler| &handler.body);
        for stmt in reports.filter(|stmt| !matches!(stmt.kind, StmtKind::Throw(_))) {
            each_expr(std::slice::from_ref(stmt), &mut |expr| {
                if let ExprKind::Name(name) | ExprKind::Member(_, name) = &expr.kind {
                    let is_pasted = self.code.routines.iter().any(|each| each.name == *name);
                    does_work |= is_pasted || self.find(name).is_some();
                }
            });
        }
        // An error that only ends the program is the same as one that is not caught.
        let is_fatal = !does_work && self.endings.is_fatal(&self.span, body, handlers);
        let handlers = if is_fatal { &[] } else { handlers };
        if handlers.is_empty() {
            self.statements(body);
        } else {
            self.block(|this, skipped| {
                may_skip(this, skipped);
                this.statements(body);
            });
            self.mark(Mark::Try);
        }
        for handler in handlers {
            self.block(|this, skipped| {
                may_skip(this, skipped);
                this.scoped(|this| {
                    if let Some(name) = &handler.name {
                        let (error, var) =
                            (this.apply(Primitive::Data, Vec::new()), this.declare(name));
                        this.set(var, error);
                    }
                    this.statements(&handler.body);
                });
            });
        }
        let start = self.steps.len();
        self.statements(finally);
        if flatten(&self.steps[start..])
            .iter()
            .any(|step| matches!(step.action, Action::Loop(_) | Action::Call(_)))
        {
            self.stop("a jump past this `finally` is not supported");
        }
    }
}

fn assigns_to(body: &[Stmt], pattern: &Pattern) -> bool {
    matches!(pattern, Pattern::Name(name) if is_assigned(body, name))
}

/// Whether `body` assigns to `name` or to `*name`.
pub(super) fn is_assigned(body: &[Stmt], name: &str) -> bool {
    let mut is_assigned = false;
    each_expr(body, &mut |expr| {
        if let ExprKind::Assign { target, .. } | ExprKind::Step { target, .. } = &expr.kind {
            let target = match &target.kind {
                ExprKind::Unary(Unary::Dereference, inner) => inner,
                _ => target,
            };
            is_assigned |= matches!(&target.kind, ExprKind::Name(other) if other == name);
        }
    });
    is_assigned
}
