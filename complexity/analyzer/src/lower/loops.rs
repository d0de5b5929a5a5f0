//! Loops, and the jumps that leave them.

use complexity_syntax::Span;
use complexity_syntax::tree::{self, ExprKind, Language, LoopForm, Pattern};
use complexity_syntax::walk::each_expr;

use super::Lowerer;
use super::value::{ONE, Value};
use crate::program::{Expr, Kind, Label, Loop, Role};

const MAX_LOOP_DEPTH: usize = 12;

/// Where `break` and `continue` go inside one loop, `switch` or labelled block.
pub(super) struct Exits<'a> {
    name: Option<&'a str>,
    /// Whether a `break` without a name is for it.
    takes_break: bool,
    on_break: Option<Label>,
    on_continue: Option<Label>,
}

impl<'a> Exits<'a> {
    pub fn of_block(name: &'a str, end: Label) -> Exits<'a> {
        Exits {
            name: Some(name),
            takes_break: false,
            on_break: Some(end),
            on_continue: None,
        }
    }

    pub fn of_switch(on_break: Option<Label>) -> Exits<'a> {
        Exits {
            name: None,
            takes_break: true,
            on_break,
            on_continue: None,
        }
    }
}

/// The loop that is being built.
pub(super) struct Pass {
    site: usize,
    pub end: Label,
}

impl<'a> Lowerer<'a> {
    pub(super) fn leaving(&mut self, exits: Exits<'a>, fill: impl FnOnce(&mut Self)) {
        self.exits.push(exits);
        fill(self);
        self.exits.pop();
    }

    pub(super) fn leave_loop(&mut self, name: Option<&str>, goes_on: bool, span: &Span) {
        let target = self.exits.iter().rev().find_map(|exits| {
            let is_meant = name.map_or(exits.takes_break, |name| exits.name == Some(name));
            let label = if goes_on {
                exits.on_continue
            } else {
                exits.on_break
            };
            label.filter(|_| is_meant)
        });
        match target {
            Some(label) => self.emit(Kind::Jump(label)),
            None => {
                let word = if goes_on { "continue" } else { "break" };
                self.refuse(
                    span,
                    format!("this `{word}` names no loop around it; check the braces"),
                );
            }
        }
    }

    /// Emits a loop. `fill` emits one pass: its test, [`Self::count_pass`], and the rest.
    pub(super) fn repeat(&mut self, header: &Span, fill: impl FnOnce(&mut Self, &Pass)) {
        if self.loop_depth == MAX_LOOP_DEPTH {
            let reason = format!(
                "loops are nested more than {MAX_LOOP_DEPTH} deep here; paste a smaller part"
            );
            return self.refuse(header, reason);
        }
        let site = self.site(header, None::<&()>, Role::Loop);
        self.block(|this, end| {
            this.loop_depth += 1;
            let (body, ()) = this.collect(|this| fill(this, &Pass { site, end }));
            this.loop_depth -= 1;
            let carried = Vec::new();
            this.emit(Kind::Loop(Loop {
                site,
                body,
                carried,
            }));
        });
    }

    pub(super) fn leave_unless(&mut self, pass: &Pass, test: Expr) {
        self.emit(Kind::If(
            test,
            Vec::new(),
            vec![Kind::Jump(pass.end).into()],
        ));
    }

    pub(super) fn count_pass(&mut self, pass: &Pass) {
        self.emit(Kind::Count(pass.site));
    }

    pub(super) fn repetition(&mut self, repeated: &'a tree::Loop) {
        let header = &repeated.header;
        // What comes before the first pass belongs to the code around the loop.
        let mut sequence = None;
        match &repeated.form {
            LoopForm::While { start, .. } => self.header_statements(start),
            LoopForm::Each {
                item,
                sequence: source,
            } => {
                if self.language == Language::Pseudocode
                    && assigns_to(&repeated.body, &item.pattern)
                {
                    self.stop(header, "the body assigns to this loop's variable, which textbooks read in different ways; write it with `while`");
                }
                let value = match self.value(source) {
                    Value::Object(_, object) if !self.may_be_cpp() => {
                        self.pinned(object, &source.span)
                    }
                    value => value,
                };
                sequence = Some(self.stream_of(value, &source.span));
            }
            LoopForm::DoWhile(_) => {}
        }
        self.block(|this, on_break| {
            let body = |this: &mut Self| {
                this.block(|this, on_continue| {
                    let exits = Exits {
                        name: repeated.label.as_deref(),
                        takes_break: true,
                        on_break: Some(on_break),
                        on_continue: Some(on_continue),
                    };
                    this.leaving(exits, |this| this.body(&repeated.body));
                })
            };
            match (&repeated.form, sequence) {
                (LoopForm::While { test, step, .. }, _) => this.repeat(header, |this, pass| {
                    let test = test.as_ref().map_or(ONE, |test| this.test(test));
                    this.leave_unless(pass, test);
                    this.count_pass(pass);
                    body(this);
                    this.header_statements(step);
                }),
                (LoopForm::DoWhile(test), _) => this.repeat(header, |this, pass| {
                    this.count_pass(pass);
                    body(this);
                    let test = this.test(test);
                    this.leave_unless(pass, test);
                }),
                (LoopForm::Each { item, .. }, stream) => {
                    for stream in stream.iter() {
                        this.walk(stream, header, Some(&item.pattern), &mut |this, value| {
                            this.introduce(item, Some(value), header);
                            body(this);
                        });
                    }
                }
            }
            this.body(&repeated.otherwise);
        });
    }

    /// The statements in the header of a `for`, which are not reported on their own.
    fn header_statements(&mut self, statements: &'a [tree::Stmt]) {
        for stmt in statements {
            self.uncounted(stmt);
        }
    }
}

fn assigns_to(body: &[tree::Stmt], pattern: &Pattern) -> bool {
    let mut is_assigned = false;
    each_expr(body, &mut |expr| {
        if let ExprKind::Assign { target, .. } | ExprKind::Step { target, .. } = &expr.kind {
            is_assigned |=
                matches!((&target.kind, pattern), (ExprKind::Name(a), Pattern::Name(b)) if a == b);
        }
    });
    is_assigned
}
