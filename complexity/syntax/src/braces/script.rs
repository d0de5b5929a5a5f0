//! The operands of JavaScript and TypeScript: arrays, objects, functions and `new`.

use crate::Parsed;
use crate::operator::Level;
use crate::parser::Parser;
use crate::tree::{Expr, ExprKind, Function, Parameter, Pattern, Type};

impl Parser<'_> {
    pub(crate) fn script_operand(&mut self) -> Parsed<Option<ExprKind>> {
        // Waiting takes no steps.
        while self.is_any("async await") && (self.ahead(1).is_word() || self.ahead(1).is("(")) {
            self.take();
        }
        if self.is("<") {
            self.skip_generics()?;
        }
        Ok(Some(match &self.peek().text[..] {
            _ if self.is_at_arrow_function() => self.arrow_function()?,
            "function" => self.function_expression()?,
            "(" => {
                self.take();
                let inside = self.comma_expression()?;
                self.expect(")")?;
                inside.kind
            }
            "[" => {
                self.take();
                let item = |parser: &mut Self| {
                    if parser.is(",") {
                        Ok(parser.expr(ExprKind::Null, parser.at))
                    } else {
                        parser.expression()
                    }
                };
                ExprKind::List(self.list("]", item)?)
            }
            "{" => {
                self.take();
                ExprKind::Map(self.list("}", Self::property)?)
            }
            "new" => self.script_new()?,
            "typeof" | "delete" | "void" => self.keyword_call(Level::Prefix)?,
            "yield" => {
                let start = self.at;
                self.take();
                let is_spread = self.eat("*");
                let value = if self.is_at_statement_end() || self.peek().closes() {
                    None
                } else {
                    Some(Box::new(self.nested(Self::expression)?))
                };
                ExprKind::Yield(value.map(|value| {
                    if is_spread {
                        Box::new(self.expr(ExprKind::Spread(value), start))
                    } else {
                        value
                    }
                }))
            }
            "Infinity" => {
                self.take();
                ExprKind::Extreme(f64::INFINITY)
            }
            _ => return Ok(None),
        }))
    }

    fn is_at_arrow_function(&mut self) -> bool {
        if !self.is("(") {
            return self.peek().is_word() && self.ahead(1).is("=>");
        }
        let start = self.at;
        self.skip();
        let is_next =
            self.is("=>") || (self.eat(":") && self.script_type().is_ok() && self.is("=>"));
        self.at = start;
        is_next
    }

    fn arrow_function(&mut self) -> Parsed<ExprKind> {
        let start = self.at;
        let parameters = if self.is("(") {
            self.script_parameters(&mut Vec::new())?
        } else {
            vec![Parameter::plain(
                Pattern::Name(self.take().text.clone()),
                self.since(start),
            )]
        };
        let returns = self.annotation()?;
        self.expect("=>")?;
        let body = self.closure_body()?;
        Ok(ExprKind::Closure(Box::new(Function {
            returns,
            ..Function::plain("", self.since(start), parameters, body)
        })))
    }

    /// One with a name may call itself by it, so it is defined in a block whose value is that name.
    fn function_expression(&mut self) -> Parsed<ExprKind> {
        let start = self.at;
        self.take();
        self.eat("*");
        let name = if self.peek().is_word() {
            &self.take().text[..]
        } else {
            ""
        };
        let signature = self.at;
        let mut function = self.defined_function(start)?;
        if name.is_empty()
            || !self.tokens[signature..self.at]
                .iter()
                .any(|token| token.is(name))
        {
            return Ok(ExprKind::Closure(Box::new(function)));
        }
        (function.name, function.span) = (name.into(), self.token(signature - 1).span.clone());
        let value = Expr::named(name, &function.span);
        Ok(ExprKind::Block(vec![
            function.into_stmt(self.since(start)),
            value.into_stmt(),
        ]))
    }

    /// The parameters and the body of a closure that starts at `start`.
    fn defined_function(&mut self, start: usize) -> Parsed<Function> {
        let function = self
            .script_function("", &mut Vec::new())?
            .ok_or_else(|| self.expected("`{`"))?;
        Ok(Function {
            span: self.since(start),
            ..function
        })
    }

    fn property(&mut self) -> Parsed<(Expr, Expr)> {
        let start = self.at;
        if self.is("...") {
            return Ok((self.expression()?, self.expr(ExprKind::Null, start)));
        }
        if self.is_any("get set") && self.ahead(1).is_word() {
            return Err(self
                .complaint("a getter or a setter is supported only in a class; make it a method"));
        }
        if self.is("async") && self.ahead(1).is_word() {
            self.take();
        }
        self.eat("*");
        let first = self.peek();
        let key = if self.eat("[") {
            let key = self.expression()?;
            self.expect("]")?;
            key
        } else if first.is_word() {
            Expr::new(ExprKind::Text(first.text.clone()), &self.take().span)
        } else {
            let literal = self.literal()?;
            self.expr(literal, start)
        };
        let value = if self.eat(":") {
            self.expression()?
        } else if self.is_any("( <") {
            let method = self.defined_function(start)?;
            self.expr(ExprKind::Closure(Box::new(method)), start)
        } else {
            Expr::named(&first.text, &first.span)
        };
        Ok((key, value))
    }

    fn script_new(&mut self) -> Parsed<ExprKind> {
        self.take();
        let mut name = self.name()?;
        while self.eat(".") {
            name = self.name()?;
        }
        let parameters = if self.eat("<") {
            self.list(">", Self::script_type)?
        } else {
            Vec::new()
        };
        let arguments = if self.eat("(") {
            self.arguments()?
        } else {
            Vec::new()
        };
        Ok(ExprKind::New(
            Type::Named {
                name: name.into(),
                arguments: parameters,
            },
            arguments,
        ))
    }
}
