//! The headings of pseudocode's functions: `MERGE-SORT(A, p, r)`, `Algorithm Max(A[0..n − 1])`.

use super::{Body, Ending, Opener};
use crate::Parsed;
use crate::parser::Parser;
use crate::token::Token;
use crate::tree::{Argument, Expr, ExprKind, Function, Parameter, Pattern, Stmt, StmtKind, Type};

const KEYWORDS: &str = "algorithm procedure function def proc func subroutine";

impl<'a> Parser<'a> {
    pub(super) fn is_at_heading(&self) -> bool {
        if self.is_any(KEYWORDS) {
            return !self.ahead(1).is_any("← = (");
        }
        // `int max(A, n)` has a type first.
        let name_at = usize::from(self.is_any("int void bool boolean float double"));
        let (name, list) = (self.ahead(name_at), self.ahead(name_at + 1));
        if !self.peek().starts_line
            || !name.is_word()
            || !list.is("(")
            || name.is_any("return print output swap exchange")
        {
            return false;
        }
        let is_parameter = |token: &Token| {
            !token.is_any("+ / * (") && (!token.is_literal() || token.whole().is_some())
        };
        let after = &self.tokens[list.partner + 1..];
        match after {
            _ if !self.tokens[self.at + name_at + 2..list.partner]
                .iter()
                .all(is_parameter) =>
            {
                false
            }
            [mark, ..] if mark.is_any(": { begin") => true,
            [end, next, ..] if end.ends_line() && !next.is_end() => {
                // The first line may be a heading with nothing indented, if the rest needs one.
                let needs_heading = || {
                    after
                        .iter()
                        .any(|token| token.is("return") || token.is(&name.text))
                };
                next.column > self.peek().column
                    || next.is_any("begin {")
                    || (self.at == 0 && needs_heading())
            }
            _ => false,
        }
    }

    pub(super) fn pseudocode_function(&mut self, opener: Opener<'a>) -> Parsed<StmtKind> {
        // All the words before the parameters are the name, but for `Algorithm 2:`.
        let mut name = self.peek();
        while !self.is_any("( { begin") && !self.peek().ends_line() {
            let token = self.take();
            name = if token.is_word() { token } else { name };
        }
        if self.is("\n") && self.ahead(1).is_any(KEYWORDS) {
            self.take();
            return self.nested(|parser| {
                parser.pseudocode_function(Opener {
                    column: parser.peek().column,
                    ..opener
                })
            });
        }
        let (mut parameters, mut body) = (Vec::new(), Vec::new());
        if self.eat("(") {
            while !self.eat(")") {
                // `a1, a2, …, an`
                if !self.eat_any("... ..") {
                    self.pseudocode_parameter(&mut parameters, &mut body)?;
                }
                self.eat_any(", ;");
            }
        }
        // What it returns.
        if self.is_any("returns -> → is")
            || (self.is(":") && self.rest_of_line().iter().skip(1).all(Token::is_word))
        {
            while !self.peek().ends_line() && !self.is_any("; { begin") {
                self.skip();
            }
        }
        self.eat(";");
        let Body {
            mut statements,
            ending,
        } = self.function_statements(opener)?;
        self.close(opener, ending)?;
        body.append(&mut statements);
        Ok(StmtKind::Function(Box::new(Function::plain(
            &name.text,
            name.span.clone(),
            parameters,
            body,
        ))))
    }

    /// A body that is not indented runs to the next heading.
    fn function_statements(&mut self, opener: Opener) -> Parsed<Body> {
        let first = self.ahead(usize::from(self.is(":")) + 1);
        if !first.starts_line
            || first.is_any("begin {")
            || (first.column > opener.column && !first.is("var"))
        {
            return self.pseudocode_body(opener);
        }
        self.eat(":");
        let mut statements = Vec::new();
        self.skip_separators();
        while !self.is_after_statements() && !self.is_at_heading() {
            let is_last = self.is("begin");
            self.pseudocode_statement(&mut statements)?;
            self.skip_separators();
            if is_last {
                return Ok(Body {
                    statements,
                    ending: Ending::Bracketed,
                });
            }
        }
        Ok(Body {
            statements,
            ending: Ending::ByWord,
        })
    }

    /// `n`, `int n`, `var A: array of integer`, `A[1..n]`, which sets `n`, or `A[l..r]`, which is three.
    fn pseudocode_parameter(
        &mut self,
        parameters: &mut Vec<Parameter>,
        body: &mut Vec<Stmt>,
    ) -> Parsed<()> {
        let is_reference = self.eat("var");
        while self.peek().is_word() && self.ahead(1).is_word() && !self.ahead(1).is_any("as of") {
            self.take();
        }
        let (span, name) = (self.peek().span.clone(), self.name()?);
        let ty = self
            .is("[")
            .then(|| Type::Array(Box::new(Type::plain("any"))));
        parameters.push(Parameter {
            ty,
            is_reference,
            ..Parameter::plain(Pattern::Name(name.into()), span.clone())
        });
        if self.is("[") {
            let bounds = &self.tokens[self.at + 1..self.peek().partner];
            let is_alone = |size: &Token| {
                self.tokens[self.at..]
                    .iter()
                    .take_while(|token| !token.is(")"))
                    .filter(|token| token.is(&size.text))
                    .all(|token| token.span.start < bounds[bounds.len() - 1].span.end)
            };
            match bounds {
                [low, _, high] if low.is_word() && high.is_word() => {
                    parameters.extend([low, high].map(|end| {
                        Parameter::plain(Pattern::Name(end.text.clone()), end.span.clone())
                    }));
                }
                [low, dots, size, ..]
                    if low.is_literal()
                        && dots.is_any(".. ... :")
                        && size.is_word()
                        && is_alone(size) =>
                {
                    let length = Expr::named("len", &span)
                        .called_with(vec![Expr::named(name, &span)], &self.since(self.at - 1));
                    body.push(
                        Expr::named(&size.text, &size.span)
                            .assigned(None, length)
                            .into_stmt(),
                    );
                }
                _ => {}
            }
        }
        while !self.is_any(", ; )") && !self.peek().is_end() {
            self.skip();
        }
        Ok(())
    }

    pub(super) fn find_headings_with_ends(&mut self) {
        for tokens in self.tokens.windows(9) {
            if let [keyword, name, open, _, bracket, low, dots, high, close] = tokens
                && keyword.is_any(KEYWORDS)
                && [(open, "("), (bracket, "["), (dots, ".."), (close, "]")]
                    .iter()
                    .all(|(token, text)| token.is(text))
                && low.is_word()
                && high.is_word()
            {
                self.takes_ends.insert(name.text.clone());
            }
        }
    }

    /// Where the heading has `A[l..r]`, the argument `A[l..m]` is `A`, `l` and `m`.
    pub(crate) fn with_ends(&self, callee: &Expr, mut arguments: Vec<Argument>) -> Vec<Argument> {
        if callee
            .as_name()
            .is_some_and(|name| self.takes_ends.contains(name))
            && let Some(ExprKind::Slice(array, range)) =
                arguments.first().map(|first| first.value.kind.clone())
            && let (Some(low), Some(high)) = (range.start, range.end)
        {
            arguments.splice(
                ..1,
                [*array, low, high].map(|value| Argument { name: None, value }),
            );
        }
        arguments
    }
}
