//! Python's statements that have no body.

use crate::Parsed;
use crate::parser::Parser;
use crate::tree::{Declaration, Expr, ExprKind, Pattern, Stmt, StmtKind};

impl Parser<'_> {
    /// Statements with semicolons between them, and the end of their line.
    pub(super) fn simple_line(&mut self, out: &mut Vec<Stmt>) -> Parsed<()> {
        loop {
            let start = self.at;
            if self.is_any("import from") {
                self.import(out)?;
            } else if let Some(kind) = self.python_simple()? {
                out.push(self.stmt(kind, start));
            }
            if !self.eat(";") || self.peek().ends_line() {
                break;
            }
        }
        if !self.peek().ends_line() {
            return Err(self.expected("an operator or the end of the line"));
        }
        self.take();
        Ok(())
    }

    fn is_at_simple_end(&self) -> bool {
        self.peek().ends_line() || self.is(";")
    }

    fn python_simple(&mut self) -> Parsed<Option<StmtKind>> {
        if let Some(phrase) = self.phrase() {
            return Ok(Some(phrase));
        }
        let (start, keyword, next) = (self.at, self.peek(), self.ahead(1));
        let is_old_print = keyword.is("print") && (next.is_word() || next.is_literal());
        if !keyword.is_any("pass break continue return raise global nonlocal del assert")
            && !is_old_print
        {
            return self.python_assignment();
        }
        self.take();
        let mut values = Vec::new();
        while !self.is_at_simple_end() && !keyword.is_any("pass break continue") {
            values.push(if keyword.is("return") {
                self.python_values()?
            } else {
                self.expression()?
            });
            if !self.eat_any(", from") {
                break;
            }
        }
        Ok(Some(match &keyword.text[..] {
            "pass" => return Ok(None),
            "break" => StmtKind::Break(None),
            "continue" => StmtKind::Continue(None),
            "return" | "raise" => {
                let value = if values.len() > 1 {
                    Some(self.expr(ExprKind::Tuple(values), start))
                } else {
                    values.pop()
                };
                if keyword.is("return") {
                    StmtKind::Return(value)
                } else {
                    StmtKind::Throw(value)
                }
            }
            "global" | "nonlocal" => {
                let names = values
                    .iter()
                    .map(|name| name.as_name().map(String::from))
                    .collect::<Option<_>>();
                StmtKind::Outer(names.ok_or_else(|| self.expected("a name"))?)
            }
            name => StmtKind::Expr(
                Expr::named(name, &keyword.span).called_with(values, &self.since(start)),
            ),
        }))
    }

    /// An assignment or an expression. A docstring is nothing.
    fn python_assignment(&mut self) -> Parsed<Option<StmtKind>> {
        let target = self.python_values()?;
        if self.eat(":") {
            let ty = Some(self.python_type()?);
            let value = if self.eat("=") {
                Some(self.python_assigned()?)
            } else {
                None
            };
            return Ok(match (target.as_name(), value) {
                (Some(name), value) if value.is_some() || self.class.is_some() => {
                    Some(StmtKind::Declare(Box::new(Declaration::plain(
                        Pattern::Name(name.into()),
                        ty,
                        value,
                    ))))
                }
                (_, value) => value.map(|value| StmtKind::Expr(target.assigned(None, value))),
            });
        }
        let expr = self.assigned_to(target)?;
        Ok((!matches!(expr.kind, ExprKind::Text(_))).then_some(StmtKind::Expr(expr)))
    }

    fn python_assigned(&mut self) -> Parsed<Expr> {
        self.measured(|parser| {
            let target = parser.python_values()?;
            parser.assigned_to(target)
        })
    }

    fn assigned_to(&mut self, target: Expr) -> Parsed<Expr> {
        let Some((operator, length)) = self.assignment_operator() else {
            return Ok(target);
        };
        self.at += length;
        let value = self.python_assigned()?;
        self.assignment(target, operator, value)
    }

    fn import(&mut self, out: &mut Vec<Stmt>) -> Parsed<()> {
        let start = self.at;
        let mut module = Vec::new();
        if self.eat("from") {
            while self.eat_any(". .. ...") {}
            if !self.is("import") {
                module = self.dotted_name()?;
            }
        }
        self.expect("import")?;
        let is_bracketed = self.eat("(");
        if self.eat("*") {
            let (name, path) = ("*".into(), module);
            out.push(self.stmt(StmtKind::Import { name, path }, start));
            return Ok(());
        }
        while !self.is(")") {
            let mut path = self.dotted_name()?;
            let name = if self.eat("as") {
                self.name()?.to_string()
            } else {
                // `import os.path` gives the name `os`.
                path.truncate(1);
                path[0].clone()
            };
            out.push(self.stmt(
                StmtKind::Import {
                    name,
                    path: [&module[..], &path].concat(),
                },
                start,
            ));
            if !self.eat(",") {
                break;
            }
        }
        if is_bracketed {
            self.expect(")")
        } else {
            Ok(())
        }
    }

    fn dotted_name(&mut self) -> Parsed<Vec<String>> {
        let mut path = vec![self.name()?.into()];
        while self.eat(".") {
            path.push(self.name()?.into());
        }
        Ok(path)
    }
}
