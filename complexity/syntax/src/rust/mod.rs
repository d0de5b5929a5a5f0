//! The statements of Rust.

mod item;
mod operand;
mod pattern;
mod types;

use super::Parsed;
use super::parser::Parser;
use super::tree::{Arm, Declaration, Expr, ExprKind, LoopForm, Pattern, Stmt, StmtKind, Unary};
use super::walk::each_stmt;
use crate::Diagnostic;

impl Parser<'_> {
    pub(super) fn rust_file(&mut self) -> Parsed<Vec<Stmt>> {
        let mut body = Vec::new();
        while !self.peek().is_end() {
            self.rust_statement(&mut body)?;
        }
        if body.is_empty() && self.remarks.remove(item::TESTS_LEFT_OUT) {
            (self.at, self.reads_tests) = (0, true);
            return self.rust_file();
        }
        Ok(body)
    }

    fn rust_block(&mut self) -> Parsed<Vec<Stmt>> {
        self.expect("{")?;
        let was_before_body = std::mem::take(&mut self.is_before_body);
        let mut body = Vec::new();
        if self.is("}") {
            body.extend(self.work_in_comment(self.previous(), self.peek()));
        }
        while !self.eat("}") {
            self.rust_statement(&mut body)?;
        }
        self.is_before_body = was_before_body;
        Ok(body)
    }

    fn rust_statement(&mut self, out: &mut Vec<Stmt>) -> Parsed<()> {
        self.nested(|parser| {
            if parser.eat(";") || parser.rust_item(out)? {
                return Ok(());
            }
            let start = parser.at;
            if let Some(phrase) = parser.phrase() {
                out.push(parser.stmt(phrase, start));
                return Ok(());
            }
            if parser.is("let") {
                parser.rust_let(out)?;
            } else if parser.rust_step(out)? {
                return Ok(());
            }
            let is_ended = parser.eat(";")
                || parser.is("}")
                || parser.peek().starts_line
                || parser.peek().is_end();
            if is_ended {
                Ok(())
            } else {
                Err(parser.expected("`;` or an operator"))
            }
        })
    }

    /// An expression as a statement. Says whether it ends with a block, and so needs no semicolon.
    fn rust_step(&mut self, out: &mut Vec<Stmt>) -> Parsed<bool> {
        let start = self.at;
        if let Some(kind) = self.rust_compound()? {
            out.push(self.stmt(kind, start));
            return Ok(true);
        }
        if !self.rust_jump(out)? {
            out.push(self.expression()?.into_stmt());
        }
        Ok(false)
    }

    /// `if`, `match`, a loop or a block, if one is next.
    fn rust_compound(&mut self) -> Parsed<Option<StmtKind>> {
        let label = (self.peek().text.starts_with('\'') && self.ahead(1).is(":"))
            .then(|| self.peek().text.clone());
        self.at += if label.is_some() { 2 } else { 0 };
        if self.ahead(1).is("{") {
            self.eat("unsafe");
        }
        let start = self.at;
        let form = match &self.peek().text[..] {
            "{" => {
                return Ok(Some(StmtKind::Block {
                    label,
                    body: self.rust_block()?,
                }));
            }
            "if" => return self.rust_if().map(Some),
            "match" => return self.rust_match().map(Some),
            _ if self.eat("loop") => LoopForm::only_test(None),
            _ if self.eat("while") => LoopForm::only_test(Some(self.before_body()?)),
            _ if self.eat("for") => {
                let pattern = self.rust_pattern()?;
                self.expect("in")?;
                LoopForm::each(pattern, self.before_body()?)
            }
            _ => return Ok(None),
        };
        let header = self.since(start);
        if !self.is("{") {
            return Err(Diagnostic::new(
                &header,
                "in Rust, a loop needs a body in braces; add them",
            ));
        }
        Ok(Some(StmtKind::repeat(
            label,
            header,
            form,
            self.rust_block()?,
        )))
    }

    fn before_body(&mut self) -> Parsed<Expr> {
        let was_before_body = std::mem::replace(&mut self.is_before_body, true);
        let expr = self.expression();
        self.is_before_body = was_before_body;
        expr
    }

    fn rust_if(&mut self) -> Parsed<StmtKind> {
        self.take();
        let (test, then) = (self.before_body()?, self.rust_block()?);
        let otherwise = if !self.eat("else") {
            Vec::new()
        } else if self.is("if") {
            let start = self.at;
            let rest = self.nested(Self::rust_if)?;
            vec![self.stmt(rest, start)]
        } else {
            self.rust_block()?
        };
        Ok(StmtKind::If {
            test,
            then,
            otherwise,
        })
    }

    fn rust_match(&mut self) -> Parsed<StmtKind> {
        self.take();
        let subject = self.before_body()?;
        self.expect("{")?;
        let was_before_body = std::mem::take(&mut self.is_before_body);
        let mut arms = Vec::new();
        while !self.eat("}") {
            let patterns = match self.rust_pattern()? {
                Pattern::Either(choices) => choices,
                only => vec![only],
            };
            let guard = if self.eat("if") {
                Some(self.expression()?)
            } else {
                None
            };
            self.expect("=>")?;
            let mut body = Vec::new();
            if self.is("{") {
                body = self.rust_block()?;
            } else if !self.nested(|parser| parser.rust_step(&mut body))? && !self.is_any(", }") {
                return Err(self.expected("`,`"));
            }
            self.eat(",");
            arms.push(Arm {
                patterns,
                guard,
                body,
                falls_through: false,
            });
        }
        self.is_before_body = was_before_body;
        Ok(StmtKind::Switch {
            subject,
            arms,
            takes_break: false,
        })
    }

    /// Reads `return`, `break` or `continue`, if one is next.
    fn rust_jump(&mut self, out: &mut Vec<Stmt>) -> Parsed<bool> {
        if !self.is_any("return break continue") {
            return Ok(false);
        }
        let (start, keyword) = (self.at, self.take());
        let label = self
            .peek()
            .text
            .starts_with('\'')
            .then(|| self.take().text.clone());
        let is_bare = self.peek().closes() || self.is_any("; ,") || self.peek().is_end();
        let mut value = if is_bare {
            None
        } else {
            Some(self.expression()?)
        };
        let kind = match &keyword.text[..] {
            "return" => StmtKind::Return(value.take()),
            "break" => StmtKind::Break(label),
            _ => StmtKind::Continue(label),
        };
        out.extend(value.map(Expr::into_stmt));
        out.push(self.stmt(kind, start));
        Ok(true)
    }

    fn rust_let(&mut self, out: &mut Vec<Stmt>) -> Parsed<()> {
        let start = self.at;
        self.take();
        let pattern = self.rust_pattern()?;
        let ty = if self.eat(":") {
            Some(self.rust_type()?)
        } else {
            None
        };
        let value = if self.eat("=") {
            Some(self.expression()?)
        } else {
            None
        };
        match value {
            Some(value) if self.is("else") => {
                let test = self
                    .expr(ExprKind::Matches(Box::new(value), Box::new(pattern)), start)
                    .under(Unary::Not);
                self.take();
                let then = self.rust_block()?;
                out.push(self.stmt(
                    StmtKind::If {
                        test,
                        then,
                        otherwise: Vec::new(),
                    },
                    start,
                ));
            }
            _ => out.push(Declaration::plain(pattern, ty, value).into_stmt(self.since(start))),
        }
        Ok(())
    }
}

/// Makes the value of `body` a `return`, in whichever branch gives it.
fn return_last(body: &mut Vec<Stmt>) {
    let Some(mut last) = body.pop() else {
        return;
    };
    let mut is_left_by_break = false;
    if matches!(&last.kind, StmtKind::Loop(repeated) if matches!(repeated.form, LoopForm::While { test: None, .. }))
    {
        each_stmt(std::slice::from_ref(&last), &mut |stmt| {
            is_left_by_break |= matches!(stmt.kind, StmtKind::Break(_))
        });
    }
    match &mut last.kind {
        StmtKind::If {
            then, otherwise, ..
        } if !otherwise.is_empty() => {
            return_last(then);
            return_last(otherwise);
        }
        StmtKind::Switch { arms, .. } => arms.iter_mut().for_each(|arm| return_last(&mut arm.body)),
        StmtKind::Block { body, .. } => return_last(body),
        _ => {}
    }
    body.push(match last.kind {
        StmtKind::Expr(value) => value.into_return(),
        _ if is_left_by_break => Expr {
            span: last.span.clone(),
            kind: ExprKind::Block(vec![last]),
        }
        .into_return(),
        _ => last,
    });
}
