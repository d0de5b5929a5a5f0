//! Statements.

use complexity_syntax::tree::{
    Arm, Declaration, Expr, ExprKind, Language, Loop, LoopForm, Pattern, Stmt, StmtKind, Storage,
    Type,
};

use super::{Exit, Translator};
use crate::library::{Kind, Operation};
use crate::machine::code::{Action, Label, Operand, TOP, Var};
use crate::machine::shape::Shape;

impl<'t> Translator<'t> {
    pub(super) fn statements(&mut self, body: &'t [Stmt]) {
        self.statements_into(body, None);
    }

    /// The value of the last statement run goes into `result`, if there is one.
    pub(super) fn statements_into(&mut self, body: &'t [Stmt], result: Option<Var>) {
        self.scoped(|this| {
            this.hoist(body);
            for (index, stmt) in body.iter().enumerate() {
                let is_last = index + 1 == body.len();
                this.at(&stmt.span, |this| {
                    this.statement_into(stmt, result.filter(|_| is_last));
                });
            }
            this.define_hoisted(body);
        });
    }

    pub(super) fn statement(&mut self, stmt: &'t Stmt) {
        self.at(&stmt.span, |this| this.statement_into(stmt, None));
    }

    fn statement_into(&mut self, stmt: &'t Stmt, result: Option<Var>) {
        match &stmt.kind {
            StmtKind::Expr(expr) => self.block(|this, _| {
                let value = this.value(expr);
                result
                    .into_iter()
                    .for_each(|var| this.set(var, value.clone()));
            }),
            StmtKind::Declare(declaration) => self.declaration(declaration),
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
            StmtKind::Loop(_) if result.is_some() => {
                self.stop("a loop that gives a value is not followed");
            }
            StmtKind::Loop(repeated) => {
                self.at(&repeated.header, |this| {
                    this.scoped(|this| this.looped(repeated))
                });
            }
            StmtKind::Switch {
                subject,
                arms,
                takes_break,
            } => self.block(|this, end| {
                let subject = this.value(subject);
                let subject = Operand::Var(this.saved(subject));
                this.with_exit(&None, end, None, *takes_break, |this| {
                    this.arms(&subject, arms, &mut Vec::new(), end, result);
                });
            }),
            StmtKind::Break(name) => self.leave(name, |exit| {
                (name.is_some() || exit.takes_plain_break).then_some(exit.end)
            }),
            StmtKind::Continue(name) => self.leave(name, |exit| exit.next),
            StmtKind::Return(value) => {
                if let Some(value) = value {
                    let value = self.value(value);
                    let source = self.sources.get(&self.frame.routine);
                    let shape = source.and_then(|source| source.returns.as_ref());
                    let shape = shape.map(|ty| Shape::declared(self.language, ty));
                    let value = self.converted(value, &shape.unwrap_or_default());
                    self.set(self.code.routines[self.frame.routine].result, value);
                }
                self.emit(Action::Jump(self.frame.end));
            }
            StmtKind::Throw(_) => self.emit(Action::Exit),
            StmtKind::Try {
                body,
                handlers,
                finally,
            } if handlers.is_empty() && finally.is_empty() => self.statements(body),
            StmtKind::Try { .. } => drop(self.stop("exceptions that are caught are not followed")),
            StmtKind::Goto(_) => drop(self.stop("`goto` is not followed")),
            StmtKind::Class(class) => self.start_fields(class, false),
            StmtKind::Outer(names) => {
                for name in names {
                    let var = self.named(name);
                    self.scopes[self.frame.scope]
                        .variables
                        .insert(name.clone(), var);
                }
            }
            StmtKind::Words => drop(self.stop("this step is in words, so its cost is not known")),
            StmtKind::Label(_) | StmtKind::Function(_) | StmtKind::Import { .. } => {}
            StmtKind::Elided => {
                let remark = "Work that is left out as `…` costs O(1), and changes nothing.";
                self.code.remarks.insert(remark.into());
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

    fn leave(&mut self, name: &Option<String>, target: impl Fn(&Exit) -> Option<Label>) {
        let exits = self.frame.exits.iter().rev();
        let mut named = exits.filter(|exit| name.is_none() || exit.name == *name);
        match named.find_map(target) {
            Some(label) => self.emit(Action::Jump(label)),
            None => drop(self.stop("there is no loop here to leave")),
        }
    }

    fn looped(&mut self, repeated: &'t Loop) {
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
                    start.iter().for_each(|stmt| this.statement(stmt));
                    this.repeat(|this| {
                        test.iter().for_each(|test| this.branch(test, false, done));
                        body(this);
                        step.iter().for_each(|stmt| this.statement(stmt));
                    });
                }
                LoopForm::DoWhile(test) => this.repeat(|this| {
                    body(this);
                    this.branch(test, false, done);
                }),
                LoopForm::Each { item, sequence } => this.each(sequence, &mut |this, found| {
                    let found = match this.is_copied(item) {
                        true => this.copy_of(found),
                        false => found,
                    };
                    this.bind(&item.pattern, found, !this.declares_by_assigning());
                    body(this);
                }),
            });
            this.statements(&repeated.otherwise);
        });
    }

    /// Nests one block for each arm, so that a jump reaches its body and one body runs into the next.
    fn arms(
        &mut self,
        subject: &Operand,
        arms: &'t [Arm],
        entered: &mut Vec<(&'t Arm, Label)>,
        end: Label,
        result: Option<Var>,
    ) {
        let Some((last, earlier)) = arms.split_last() else {
            // Rust's arms leave nothing out, so the last one needs no test unless it binds a name.
            let binds = |pattern: &Pattern| {
                !matches!(pattern, Pattern::Value(_))
                    && !matches!(pattern, Pattern::Record { fields, .. } if fields.is_empty())
            };
            let last = entered.first().filter(|(arm, _)| {
                self.language == Language::Rust && !arm.patterns.iter().any(binds)
            });
            let mut fallback = last.map_or(end, |&(_, label)| label);
            for &(arm, label) in entered.iter().rev() {
                if arm.patterns.is_empty() {
                    fallback = label;
                }
                for pattern in &arm.patterns {
                    self.block(|this, failed| {
                        this.unless_matches(subject, pattern, failed);
                        arm.guard
                            .iter()
                            .for_each(|guard| this.branch(guard, false, failed));
                        this.emit(Action::Jump(label));
                    });
                }
            }
            return self.emit(Action::Jump(fallback));
        };
        self.block(|this, label| {
            entered.push((last, label));
            this.arms(subject, earlier, entered, end, result);
        });
        self.statements_into(&last.body, result);
        if !last.falls_through {
            self.emit(Action::Jump(end));
        }
    }

    /// C++ copies a collection unless it is asked not to.
    fn is_copied(&self, declaration: &Declaration) -> bool {
        let is_pointer = matches!(declaration.ty, Some(Type::Pointer(_) | Type::Array(_)));
        self.language == Language::Cpp && !declaration.is_reference && !is_pointer
    }

    fn declaration(&mut self, declaration: &'t Declaration) {
        let Pattern::Name(name) = &declaration.pattern else {
            let value = declaration.value.as_ref().map(|value| self.unpacked(value));
            return self.bind(
                &declaration.pattern,
                value.unwrap_or(Operand::Null.into()),
                true,
            );
        };
        if declaration.storage == Storage::Static
            && !declaration.is_constant
            && self.frame.routine != TOP
        {
            self.stop("a static variable in a function is not followed");
        }
        let is_function_wide = declaration.storage == Storage::Function;
        if is_function_wide || self.declares_by_assigning() {
            let var = self.in_routine(name);
            if declaration.value.is_some() {
                self.initialise(var, declaration);
            }
            return;
        }
        // A closure may call itself, but Rust's `let n = n + 1` reads the older n.
        let var = self.variable(name, self.frame.routine);
        let last = self.scopes.len() - 1;
        if self.language != Language::Rust {
            self.scopes[last].variables.insert(name.clone(), var);
        }
        self.initialise(var, declaration);
        self.scopes[last].variables.insert(name.clone(), var);
    }

    pub(super) fn initialise(&mut self, var: Var, declaration: &'t Declaration) {
        let declared = declaration.ty.as_ref();
        let shape = declared.map(|ty| Shape::declared(self.language, ty));
        let shape = shape.unwrap_or_default();
        self.code.variables[var].shape = shape.clone();
        self.note_type(var, declared);
        let value = match (&declaration.value, shape.kind()) {
            (Some(value), kind) => {
                let is_alias = declaration.is_reference && self.language == Language::Cpp;
                let found = self.value_as(value, kind);
                if is_alias && self.shape(&found).kind().is_none() && !declaration.is_constant {
                    self.stop("a second name for a variable is not followed");
                }
                self.owned(value, found, self.is_copied(declaration))
            }
            (None, Some(_)) if declared.is_some_and(|ty| ty.head() == "array") => {
                self.stop("the length in this type is not followed")
            }
            (None, Some(kind)) if !matches!(self.language, Language::Java) => {
                self.library(Operation::Of(kind), [])
            }
            (None, _) => match declared {
                Some(Type::Named { name, .. }) if self.classes.contains_key(&name[..]) => {
                    self.construct(name, &[])
                }
                _ if self.language == Language::JavaScript => Operand::Null,
                _ => self.unset(var),
            },
        };
        self.store_in(var, value);
    }

    pub(super) fn note_type(&mut self, var: Var, declared: Option<&Type>) {
        match declared {
            Some(Type::Pointer(_) | Type::Array(_)) => drop(self.pointers.insert(var)),
            Some(Type::Named { name, .. }) if name.starts_with("Big") => {
                self.stop("arithmetic on numbers of any length is not followed");
            }
            Some(Type::Named { name, .. })
                if ["unsigned", "size_t", "uint"]
                    .iter()
                    .any(|word| name.starts_with(word)) =>
            {
                self.unsigned.insert(var);
            }
            _ => {}
        }
    }

    /// A variable that is declared without a value, and may be read so, is part of the input.
    fn unset(&mut self, var: Var) -> Operand {
        let variable = &self.code.variables[var];
        let (name, shape) = (variable.name.clone(), variable.shape.clone());
        let value = self.read_in(&name, shape);
        if let Some(var) = value.var() {
            let variable = &mut self.code.variables[var];
            (variable.is_unset, variable.is_read_in) = (variable.is_read_in, false);
        }
        value
    }

    /// The value of `source`, copied if it is a collection that stays where it was.
    pub(super) fn owned(&mut self, source: &Expr, value: Operand, is_copied: bool) -> Operand {
        let is_place = matches!(
            source.kind,
            ExprKind::Name(_) | ExprKind::Index(..) | ExprKind::Member(..)
        );
        let is_collection = self.shape(&value).kind().is_some_and(Kind::is_collection);
        match is_copied && is_place && is_collection {
            true => self.library(Operation::Copy, [&value]),
            false => value,
        }
    }
}
