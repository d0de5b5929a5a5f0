//! The statements of C, C++, Java, JavaScript and TypeScript.

mod class;
mod closure;
mod declaration;
mod function;
mod loops;
mod operand;
mod script;
mod script_declaration;
mod script_type;
mod switch;
mod types;

use super::Parsed;
use super::parser::Parser;
use super::token::Token;
use super::tree::{Expr, ExprKind, Handler, Language, Pattern, Stmt, StmtKind};
use crate::Diagnostic;

impl Parser<'_> {
    pub(super) fn braces_file(&mut self) -> Parsed<Vec<Stmt>> {
        let mut body = Vec::new();
        while !self.peek().is_end() {
            self.braces_statement(&mut body)?;
        }
        Ok(body)
    }

    fn is_script(&self) -> bool {
        self.language == Language::JavaScript
    }

    /// The statements between braces.
    fn braces_block(&mut self) -> Parsed<Vec<Stmt>> {
        self.expect("{")?;
        let mut body = Vec::new();
        if self.is("}") {
            body.extend(self.work_in_comment(self.previous(), self.peek()));
        }
        while !self.eat("}") {
            self.braces_statement(&mut body)?;
        }
        Ok(body)
    }

    /// Adds one statement to `out`, which may make none or several in the tree.
    fn braces_statement(&mut self, out: &mut Vec<Stmt>) -> Parsed<()> {
        self.nested(|parser| {
            let start = parser.at;
            let is_label = parser.peek().is_word()
                && parser.ahead(1).is(":")
                && !parser.is_any("default else");
            let label = is_label.then(|| parser.take().text.clone());
            if let Some(label) = &label {
                parser.take();
                if parser.ever_follows(label, "goto") {
                    out.push(parser.stmt(StmtKind::Label(label.clone()), start));
                }
                if parser.is("}") || parser.ahead(1).is(":") {
                    return Ok(());
                }
            }
            let start = parser.at;
            match parser.compound(label)? {
                Some(kind) => out.push(parser.stmt(kind, start)),
                None => parser.uncompounded(out)?,
            }
            Ok(())
        })
    }

    /// A statement that starts with a keyword or a brace, if one is next.
    fn compound(&mut self, label: Option<String>) -> Parsed<Option<StmtKind>> {
        if let Some(phrase) = self.phrase() {
            return Ok(Some(phrase));
        }
        let keyword = self.peek();
        Ok(Some(match &keyword.text[..] {
            "{" => StmtKind::Block {
                label,
                body: self.braces_block()?,
            },
            "for" | "while" | "do" => self.braces_loop(label)?,
            "if" => self.braces_if()?,
            "else" => {
                return Err(
                    self.complaint("this `else` follows no `if`; check the braces above it")
                );
            }
            "switch" => self.braces_switch()?,
            "try" => self.braces_try()?,
            "synchronized" if self.ahead(1).is("(") => {
                self.take();
                let mut body = vec![self.header_test(keyword)?.into_stmt()];
                body.append(&mut self.braces_block()?);
                StmtKind::block(body)
            }
            "break" | "continue" | "goto" | "return" | "throw" => self.jump()?,
            _ => return Ok(None),
        }))
    }

    fn uncompounded(&mut self, out: &mut Vec<Stmt>) -> Parsed<()> {
        let start = self.at;
        if self.eat(";") {
            return Ok(());
        }
        if self.is_any("assert yield") && !self.is_script() && !self.ahead(1).is_any("= . ++ [") {
            return self.java_keyword_statement(out);
        }
        let is_declared = if self.is_script() {
            self.script_definition(out)?
        } else {
            self.typed_definition(out)?
        };
        if !is_declared {
            self.refuse_misspelled_keyword()?;
            self.expression_statements(out)?;
            if self.at == start {
                return Err(self.expected("a statement"));
            }
            self.end_statement()?;
        }
        Ok(())
    }

    /// Java's `assert test : message`, and the `yield value` that ends an arm of a `switch`.
    fn java_keyword_statement(&mut self, out: &mut Vec<Stmt>) -> Parsed<()> {
        let (start, keyword) = (self.at, self.take());
        let mut values = vec![self.expression()?];
        if keyword.is("yield") {
            out.extend([
                values.remove(0).into_stmt(),
                self.stmt(StmtKind::Break(None), start),
            ]);
        } else {
            if self.eat(":") {
                values.push(self.expression()?);
            }
            out.push(
                Expr::named("assert", &keyword.span)
                    .called_with(values, &self.since(start))
                    .into_stmt(),
            );
        }
        self.end_statement()
    }

    /// Expressions with commas between them, each a statement.
    fn expression_statements(&mut self, out: &mut Vec<Stmt>) -> Parsed<()> {
        let expr = self.comma_expression()?;
        match expr.kind {
            // Parts that come from one macro have one place, and so stay one statement.
            ExprKind::Sequence(parts) if parts[0].span != expr.span => {
                out.extend(parts.into_iter().map(Expr::into_stmt))
            }
            _ => out.push(expr.into_stmt()),
        }
        Ok(())
    }

    fn comma_expression(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let mut parts = vec![self.expression()?];
        while self.eat(",") {
            parts.push(self.expression()?);
        }
        Ok(if parts.len() == 1 {
            parts.remove(0)
        } else {
            self.expr(ExprKind::Sequence(parts), start)
        })
    }

    fn is_at_statement_end(&self) -> bool {
        self.is_any("; } else") || self.peek().is_end() || self.peek().starts_line
    }

    /// The end of a line will do for a semicolon.
    fn end_statement(&mut self) -> Parsed<()> {
        if !self.is_at_statement_end() {
            return Err(self.expected("`;` or an operator"));
        }
        self.eat(";");
        Ok(())
    }

    /// A misspelled `while (…)` must not pass for a call that lacks its semicolon.
    fn refuse_misspelled_keyword(&self) -> Parsed<()> {
        let (name, next) = (self.peek(), self.after_brackets(1));
        if !name.is_word()
            || !self.ahead(1).is("(")
            || name.is_any("async await typeof void delete yield new sizeof")
        {
            return Ok(());
        }
        let starts_statement = next.is_any("++ --")
            || (next.is_word() && !next.is_any("as and or instanceof in else"));
        if next.is("{")
            || (starts_statement
                && (!next.starts_line || (next.column > name.column && name.starts_line)))
        {
            let advice = "has a body, but is not `for`, `while` or `if`; check its spelling, or add a semicolon";
            return Err(self.complaint(format!("`{}` {advice}", name.text)));
        }
        Ok(())
    }

    fn jump(&mut self) -> Parsed<StmtKind> {
        let keyword = self.take();
        let is_bare = match &keyword.text[..] {
            "return" | "throw" if !self.is_script() => {
                self.is_any("; } for while if else") || self.peek().is_end()
            }
            _ => self.is_at_statement_end(),
        };
        let kind = if keyword.is_any("return throw") {
            let value = if is_bare {
                None
            } else {
                Some(self.comma_expression()?)
            };
            if keyword.is("return") {
                StmtKind::Return(value)
            } else {
                StmtKind::Throw(value)
            }
        } else if keyword.is("goto") {
            StmtKind::Goto(self.name()?.into())
        } else {
            let label = if is_bare {
                None
            } else {
                Some(self.name()?.into())
            };
            if keyword.is("break") {
                StmtKind::Break(label)
            } else {
                StmtKind::Continue(label)
            }
        };
        self.end_statement()?;
        Ok(kind)
    }

    fn open_header(&mut self, keyword: &Token) -> Parsed<()> {
        if self.eat("(") && !self.is(")") {
            return Ok(());
        }
        let advice = "needs its header in parentheses, as in C, or a colon after it, as in Python";
        Err(Diagnostic::new(
            &keyword.span,
            format!("`{}` {advice}", keyword.text),
        ))
    }

    /// The test in parentheses after `keyword`. One that declares a variable is a block.
    fn header_test(&mut self, keyword: &Token) -> Parsed<Expr> {
        self.open_header(keyword)?;
        let start = self.at;
        let mut body = Vec::new();
        let test = if self.is_at_initialised_variable() && self.variables(&mut body)? {
            let value = match body.last().map(|stmt| &stmt.kind) {
                _ if self.eat(";") => self.comma_expression()?,
                Some(StmtKind::Declare(declared))
                    if let Pattern::Name(name) = &declared.pattern =>
                {
                    Expr::named(name, &self.since(start))
                }
                _ => return Err(self.expected("`;`")),
            };
            body.push(value.into_stmt());
            self.expr(ExprKind::Block(body), start)
        } else {
            self.comma_expression()?
        };
        if self.is(";") && keyword.is("while") {
            return Err(self.complaint(
                "a `while` takes one test and no semicolon; was this meant to be `for`?",
            ));
        }
        self.expect(")")?;
        Ok(test)
    }

    /// The statement that `keyword` governs.
    fn braces_body(&mut self, keyword: &Token) -> Parsed<Vec<Stmt>> {
        let first = self.peek();
        if first.is_end() || first.closes() {
            return Err(Diagnostic::new(
                &keyword.span,
                format!(
                    "this `{}` has no body; add a statement, or {{ }}",
                    keyword.text
                ),
            ));
        }
        if first.is("{") {
            return self.braces_block();
        }
        let mut body = Vec::new();
        self.braces_statement(&mut body)?;
        let is_indented = first.starts_line && keyword.starts_line && first.column > keyword.column;
        while is_indented
            && self.peek().starts_line
            && self.peek().column == first.column
            && !self.is_any("} else")
        {
            if self.previous().is_any("; }") || self.is_script() {
                self.remarks.insert(format!(
                    "Without braces, `{}` governs one statement, however the next is indented.",
                    keyword.text
                ));
                break;
            }
            self.remarks.insert(
                "With neither braces nor semicolons, the indentation shows what is in each body."
                    .into(),
            );
            self.braces_statement(&mut body)?;
        }
        Ok(body)
    }

    fn braces_if(&mut self) -> Parsed<StmtKind> {
        let keyword = self.take();
        self.eat("constexpr");
        let test = self.header_test(keyword)?;
        let then = self.braces_body(keyword)?;
        let otherwise = if self.is("else") {
            let keyword = self.take();
            self.braces_body(keyword)?
        } else {
            Vec::new()
        };
        Ok(StmtKind::If {
            test,
            then,
            otherwise,
        })
    }

    fn braces_try(&mut self) -> Parsed<StmtKind> {
        self.take();
        let mut body = Vec::new();
        if self.eat("(") {
            while !self.eat(")") {
                if !self.variables(&mut body)? {
                    self.expression_statements(&mut body)?;
                }
                self.eat(";");
            }
        }
        body.append(&mut self.braces_block()?);
        let mut handlers = Vec::new();
        while self.eat("catch") {
            let mut name = None;
            if self.is("(") {
                let named = if self.is_script() {
                    self.ahead(1)
                } else {
                    self.token(self.peek().partner - 1)
                };
                name = named.is_word().then(|| named.text.clone());
                self.take();
                while self.peek().is_word() || self.is_any("| & * . :: : < > ...") {
                    self.take();
                }
                self.expect(")")?;
            }
            handlers.push(Handler {
                name,
                body: self.braces_block()?,
            });
        }
        let finally = if self.eat("finally") {
            self.braces_block()?
        } else {
            Vec::new()
        };
        Ok(StmtKind::Try {
            body,
            handlers,
            finally,
        })
    }
}
