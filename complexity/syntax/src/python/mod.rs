//! The statements of Python.

mod definition;
mod matching;
mod operand;
mod simple;

use super::Parsed;
use super::build::joined;
use super::parser::Parser;
use super::token::Token;
use super::tree::{Handler, Loop, LoopForm, Stmt, StmtKind};
use crate::Diagnostic;

impl Parser<'_> {
    /// The top level may be ragged, since a selection often starts in the middle of a line.
    pub(super) fn python_file(&mut self) -> Parsed<Vec<Stmt>> {
        let mut body = Vec::new();
        while !self.peek().is_end() {
            self.python_statement(&mut body)?;
        }
        Ok(body)
    }

    /// Reads a line, with the lines that are indented under it.
    fn python_statement(&mut self, out: &mut Vec<Stmt>) -> Parsed<()> {
        let (start, column) = (self.at, self.peek().column);
        self.nested(|parser| {
            match parser.python_compound(column)? {
                Some(kind) => out.push(parser.stmt(kind, start)),
                None => parser.simple_line(out)?,
            }
            Ok(())
        })?;
        if self.peek().column <= column || self.peek().is_end() {
            return Ok(());
        }
        let is_after_block = self.tokens[start..self.at - 1].iter().any(Token::ends_line);
        Err(self.complaint(if is_after_block {
            "this line is indented to match no line above it; line it up"
        } else {
            "this line is indented, but the line above opens no block; check that line"
        }))
    }

    fn python_compound(&mut self, column: usize) -> Parsed<Option<StmtKind>> {
        self.eat("async");
        Ok(Some(match &self.peek().text[..] {
            "if" => self.python_if(column)?,
            "for" | "while" => self.python_loop(column)?,
            "try" => self.python_try(column)?,
            "with" => self.python_with(column)?,
            "def" | "class" | "@" => self.python_definition(column)?,
            "match" if self.rest_of_line().last().is_some_and(|last| last.is(":")) => {
                self.python_match(column)?
            }
            "elif" | "else" | "except" | "finally" => {
                return Err(self.complaint("this follows no `if` or `try`; check its indentation"));
            }
            _ => return Ok(None),
        }))
    }

    /// The colon and the body of the header that starts at `start`, in a line at `column`.
    fn suite(&mut self, start: usize, column: usize) -> Parsed<Vec<Stmt>> {
        if self.peek().ends_line() || !self.rest_of_line().iter().any(|token| token.is(":")) {
            self.at += self.rest_of_line().len();
            return Err(Diagnostic::new(
                &self.since(start),
                format!("this `{}` needs a colon at the end", self.token(start).text),
            ));
        }
        self.expect(":")?;
        let (header, colon) = (self.since(start), self.previous());
        let mut body = Vec::new();
        if !self.eat("\n") {
            self.simple_line(&mut body)?;
            return Ok(body);
        }
        let first = self.peek();
        if first.column <= column || first.is_end() {
            // A comment may stand for the body, but not if the paste has only lost its indentation.
            let has_comment = self
                .gap(colon, first)
                .lines()
                .skip(1)
                .any(|line| line.find('#').is_some_and(|at| at > column));
            if first.column == column && !first.is_end() && !has_comment {
                return Err(Diagnostic::new(
                    &header,
                    "nothing is indented under this line; indent its body, or write `pass`",
                ));
            }
            return Ok(Vec::from_iter(self.work_in_comment(colon, first)));
        }
        while self.peek().column == first.column && !self.peek().is_end() {
            self.python_statement(&mut body)?;
        }
        if body.is_empty() {
            body.extend(self.work_in_comment(colon, first));
        }
        Ok(body)
    }

    /// The part that `keyword` starts, if it is next and belongs to the statement at `column`.
    fn python_clause(&mut self, keyword: &str, column: usize) -> Parsed<Vec<Stmt>> {
        if self.peek().column == column && self.eat(keyword) {
            self.suite(self.at - 1, column)
        } else {
            Ok(Vec::new())
        }
    }

    fn python_if(&mut self, column: usize) -> Parsed<StmtKind> {
        let start = self.at;
        self.take();
        let test = self.expression()?;
        let then = self.suite(start, column)?;
        let otherwise = if self.is("elif") && self.peek().column == column {
            let start = self.at;
            let rest = self.nested(|parser| parser.python_if(column))?;
            vec![self.stmt(rest, start)]
        } else {
            self.python_clause("else", column)?
        };
        Ok(StmtKind::If {
            test,
            then,
            otherwise,
        })
    }

    fn python_loop(&mut self, column: usize) -> Parsed<StmtKind> {
        let start = self.at;
        let form = if self.take().is("while") {
            LoopForm::only_test(Some(self.expression()?))
        } else {
            LoopForm::each(self.python_target()?, self.python_values()?)
        };
        let header = joined(&self.since(start), &self.peek().span);
        let body = self.suite(start, column)?;
        let otherwise = self.python_clause("else", column)?;
        Ok(StmtKind::Loop(Box::new(Loop {
            label: None,
            header,
            form,
            body,
            otherwise,
        })))
    }

    fn python_try(&mut self, column: usize) -> Parsed<StmtKind> {
        let mut body = self.python_clause("try", self.peek().column)?;
        let mut handlers = Vec::new();
        while self.peek().column == column && self.eat("except") {
            let start = self.at - 1;
            // The classes that are caught.
            while self.peek().is_word() && !self.is("as") || self.is_any("( . , *") {
                self.skip();
            }
            let name = if self.eat("as") {
                Some(self.name()?.into())
            } else {
                None
            };
            handlers.push(Handler {
                name,
                body: self.suite(start, column)?,
            });
        }
        body.append(&mut self.python_clause("else", column)?);
        Ok(StmtKind::Try {
            body,
            handlers,
            finally: self.python_clause("finally", column)?,
        })
    }

    fn python_with(&mut self, column: usize) -> Parsed<StmtKind> {
        let start = self.at;
        self.take();
        let is_bracketed = self.is("(") && self.after_brackets(0).is(":") && self.eat("(");
        let items = self.list(if is_bracketed { ")" } else { ":" }, |parser| {
            let value = parser.expression()?;
            Ok(if parser.eat("as") {
                parser.postfixed()?.assigned(None, value)
            } else {
                value
            }
            .into_stmt())
        })?;
        self.at -= usize::from(!is_bracketed);
        Ok(StmtKind::block(
            items
                .into_iter()
                .chain(self.suite(start, column)?)
                .collect(),
        ))
    }
}
