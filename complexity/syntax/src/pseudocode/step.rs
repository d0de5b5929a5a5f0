//! The steps of pseudocode that have no body.

use crate::Diagnostic;
use crate::Parsed;
use crate::build::joined;
use crate::operator::Level;
use crate::parser::Parser;
use crate::token::Token;
use crate::tree::{Binary, Declaration, Expr, ExprKind, Pattern, Stmt, StmtKind, Type};

const TYPES: &str = "var int integer Integer long real float double bool boolean char const";

impl Parser<'_> {
    /// One that cannot be read as code is words, if it has a few and nothing is indented under it.
    pub(super) fn step(&mut self, out: &mut Vec<Stmt>) -> Parsed<()> {
        let (start, first) = (self.at, self.peek());
        let mut steps = Vec::new();
        let outcome = match self.phrase() {
            Some(phrase) => {
                steps.push(self.stmt(phrase, start));
                Ok(())
            }
            None => self.coded_step(&mut steps).and_then(|()| self.end_step()),
        };
        if let Err(complaint) = outcome {
            self.at = start;
            let line = self.rest_of_line();
            if !line.windows(2).any(|pair| {
                pair.iter()
                    .all(|token| token.is_word() || token.is_literal())
            }) && !line.iter().any(|token| token.is("←"))
            {
                return Err(complaint);
            }
            self.at += line.len();
            steps = vec![self.stmt(StmtKind::Words, start)];
        }
        let next = self.ahead(1);
        if self.is("\n")
            && first.starts_line
            && next.column > first.column + 1
            && !next.is_end()
            && !next.is_any("else end")
        {
            let advice = "lines are indented under this, but it is not a `for`, a `while`, an `if` or a heading; check its spelling";
            return Err(Diagnostic::new(&self.since(start), advice));
        }
        out.append(&mut steps);
        Ok(())
    }

    fn end_step(&mut self) -> Parsed<()> {
        if self.ahead(1).ends_line() {
            self.eat(".");
        }
        if self.peek().ends_line() || self.is(";") || self.is_after_statements() || self.eat(",") {
            return Ok(());
        }
        Err(self.expected("an operator or the end of the line"))
    }

    fn is_at_step_end(&self) -> bool {
        self.peek().ends_line()
            || self.is_any("; . }")
            || (self.is_after_statements() && !self.is("end"))
    }

    fn coded_step(&mut self, out: &mut Vec<Stmt>) -> Parsed<()> {
        let (start, verb) = (self.at, self.peek());
        let is_variable = self.ahead(1).is_any("← = += -= *= /= ++ -- .")
            || (self.ahead(1).is_any("[ (") && self.ahead(1).touches && !verb.is("return"));
        let line = self.rest_of_line();
        let kind = match &verb.text.to_lowercase()[..] {
            "swap" | "exchange" if !is_variable || self.ahead(1).is("(") && !self.defines(verb) => {
                self.exchange()?
            }
            _ if is_variable => StmtKind::Expr(self.pseudocode_assignment()?),
            "let" | "create" | "declare" | "allocate" | "initialize"
                if line
                    .iter()
                    .any(|token| token.is_any("array arrays table tables matrix")) =>
            {
                return self.new_arrays(out);
            }
            "program" if start == 0 && line.len() <= 3 => {
                self.at += line.len();
                return Ok(());
            }
            "var"
                if line.iter().any(|token| token.is(":"))
                    && line.iter().all(|token| !token.is_any("← = [")) =>
            {
                self.at += line.len();
                return Ok(());
            }
            _ => self.verb_step()?,
        };
        out.push(self.stmt(kind, start));
        Ok(())
    }

    /// Whether the text has a heading for this name.
    fn defines(&self, name: &Token) -> bool {
        self.ever_follows(&name.text, "algorithm procedure function")
    }

    fn verb_step(&mut self) -> Parsed<StmtKind> {
        let (start, verb) = (self.at, self.take());
        let call = |parser: &Self, name, values| {
            StmtKind::Expr(Expr::named(name, &verb.span).called_with(values, &parser.since(start)))
        };
        Ok(match &verb.text.to_lowercase()[..] {
            "return" if self.is_at_step_end() => StmtKind::Return(None),
            "return" => StmtKind::Return(Some(self.items_above(Level::Conditional)?)),
            "break" => StmtKind::Break(None),
            "exit" if self.eat_any("loop for while") => StmtKind::Break(None),
            "continue" => StmtKind::Continue(None),
            "stop" | "halt" => StmtKind::Return(None),
            "error" => StmtKind::Throw(Some(self.expression()?)),
            "print" | "output" | "write" | "writeln" | "display" => {
                let value = self.items_above(Level::Conditional)?;
                call(
                    self,
                    "print",
                    if let ExprKind::Tuple(values) = value.kind {
                        values
                    } else {
                        vec![value]
                    },
                )
            }
            "read" | "input" => {
                let target = self.postfixed()?;
                StmtKind::Expr(target.assigned(
                    None,
                    Expr::named("input", &verb.span).called_with(Vec::new(), &verb.span),
                ))
            }
            word @ ("increment" | "increase" | "decrement" | "decrease") => {
                let target = self.postfixed()?;
                let by = if self.eat("by") {
                    self.expression()?
                } else {
                    Expr::new(ExprKind::Whole(1), &verb.span)
                };
                StmtKind::Expr(target.assigned(
                    Some(if word.starts_with("in") {
                        Binary::Add
                    } else {
                        Binary::Subtract
                    }),
                    by,
                ))
            }
            word @ ("append" | "add" | "push") => {
                let item = self.above(Level::Sum)?;
                // `add 1 to count` and `add x to S` cannot be told apart, but for the number.
                let is_number = matches!(item.kind, ExprKind::Whole(_)) && word == "add";
                if !self.eat_any("to onto on") || (word == "add" && !is_number) {
                    return Err(self.expected("`to`"));
                }
                let owner = self.postfixed()?;
                StmtKind::Expr(if is_number {
                    owner.assigned(Some(Binary::Add), item)
                } else {
                    owner
                        .dot("append")
                        .called_with(vec![item], &self.since(start))
                })
            }
            "set" | "let" | "initialize"
                if self.rest_of_line().iter().any(|token| token.is("to")) =>
            {
                let target = self.postfixed()?;
                self.expect("to")?;
                StmtKind::Expr(target.assigned(None, self.expression()?))
            }
            word => {
                let is_filler = (["set", "let", "call", "initialize"].contains(&word)
                    || verb.is_any(TYPES))
                    && self.peek().is_word();
                self.at = start + usize::from(is_filler);
                StmtKind::Expr(self.pseudocode_assignment()?)
            }
        })
    }

    /// An assignment, a call or a `++`. Any other expression is not a step.
    fn pseudocode_assignment(&mut self) -> Parsed<Expr> {
        let target = self.items_above(Level::Shift)?;
        if self.eat_any("<-> ↔") {
            let other = self.above(Level::Sum)?;
            return Ok(exchanged(target, other));
        }
        let mark = self.peek();
        let Some((operator, length)) = self.assignment_operator() else {
            // `Sort` or `statement` alone.
            return match target.kind {
                ExprKind::Call(..) | ExprKind::Step { .. } => Ok(target),
                _ if target.as_name().is_some() => Ok(Expr::new(ExprKind::Words, &target.span)),
                _ => Err(self.expected("`←`")),
            };
        };
        self.at += length;
        let is_chained = self.peek().is_word() && self.ahead(1).is(&mark.text);
        let value = if is_chained {
            self.measured(Self::pseudocode_assignment)?
        } else {
            self.assigned_value()?
        };
        self.assignment(target, operator, value)
    }

    /// An expression, `empty list`, or `new array of size n`.
    fn assigned_value(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let new = self.guess(|parser| {
            while parser.eat_any("a an the new empty") {}
            let is_empty = parser.tokens[start..parser.at]
                .iter()
                .any(|token| token.is_any("empty new"));
            let kind = match &parser.take().text.to_lowercase()[..] {
                "array" | "list" if parser.eat("of") => {
                    parser.eat_any("size length");
                    let lengths = vec![parser.above(Level::Sum).ok()?];
                    parser.eat_any("elements items integers numbers zeros");
                    ExprKind::NewArray {
                        item: None,
                        lengths,
                        fill: None,
                    }
                }
                "array" | "list" | "stack" | "sequence" if is_empty => ExprKind::List(Vec::new()),
                "queue" if is_empty => {
                    let (name, arguments) = ("queue".into(), Vec::new());
                    ExprKind::New(Type::Named { name, arguments }, Vec::new())
                }
                "set" if is_empty => ExprKind::Set(Vec::new()),
                "map" | "dictionary" if is_empty => ExprKind::Map(Vec::new()),
                _ => return None,
            };
            parser.is_at_step_end().then(|| parser.expr(kind, start))
        });
        new.map_or_else(|| self.items_above(Level::Conditional), Ok)
    }

    fn exchange(&mut self) -> Parsed<StmtKind> {
        self.take();
        let is_bracketed = self.eat("(");
        let first = self.postfixed()?;
        if !self.eat_any("with and , <-> ↔") {
            return Err(self.expected("`with`"));
        }
        let second = self.postfixed()?;
        if is_bracketed && self.eat(",") {
            // `swap(A, i, j)`
            let third = self.expression()?;
            self.expect(")")?;
            let item = |index: Expr| Expr {
                span: index.span.clone(),
                kind: ExprKind::Index(Box::new(first.clone()), Box::new(index)),
            };
            return Ok(StmtKind::Expr(exchanged(item(second), item(third))));
        }
        if is_bracketed {
            self.expect(")")?;
        }
        Ok(StmtKind::Expr(exchanged(first, second)))
    }

    /// `let L[1..n] and R[0..m] be new arrays`, or `create array B of size n`.
    fn new_arrays(&mut self, out: &mut Vec<Stmt>) -> Parsed<()> {
        const FILLERS: &str = "a an new be and , array arrays table tables matrix";
        self.take();
        loop {
            while !self.ahead(1).is("[") && self.eat_any(FILLERS) {}
            if self.is_at_step_end() && !out.is_empty() {
                return Ok(());
            }
            let (start, name) = (self.at, self.name()?);
            let lengths = if self.eat("[") {
                self.list("]", Self::array_length)?
            } else {
                while self.eat_any(FILLERS) {}
                // `of size n`, or `n × m matrix`.
                if self.eat("of") {
                    self.eat_any("size length");
                }
                let is_table = self
                    .rest_of_line()
                    .iter()
                    .any(|token| token.is_any("matrix table"));
                match self.above(Level::Sum)? {
                    Expr {
                        kind: ExprKind::Binary(Binary::Multiply, rows, cols),
                        ..
                    } if is_table => vec![*rows, *cols],
                    length => vec![length],
                }
            };
            let value = self.expr(
                ExprKind::NewArray {
                    item: None,
                    lengths,
                    fill: None,
                },
                start,
            );
            let ty = Type::Array(Box::new(Type::plain("any")));
            out.push(
                Declaration::plain(Pattern::Name(name.into()), Some(ty), Some(value))
                    .into_stmt(self.since(start)),
            );
        }
    }

    /// `1..n` has n items, and `0..n` one more.
    fn array_length(&mut self) -> Parsed<Expr> {
        let first = self.above(Level::Sum)?;
        if !self.eat_any(".. ... :") {
            return Ok(first);
        }
        let (one, last) = (
            Expr::new(ExprKind::Whole(1), &first.span),
            self.above(Level::Sum)?,
        );
        Ok(match first.kind {
            ExprKind::Whole(1) => last,
            _ => last
                .combined(Binary::Subtract, first)
                .combined(Binary::Add, one),
        })
    }
}

fn exchanged(first: Expr, second: Expr) -> Expr {
    let span = joined(&first.span, &second.span);
    let swapped = Expr::new(ExprKind::Tuple(vec![second.clone(), first.clone()]), &span);
    Expr::new(ExprKind::Tuple(vec![first, second]), &span).assigned(None, swapped)
}
