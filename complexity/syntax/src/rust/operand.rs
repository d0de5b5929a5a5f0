//! Rust's operands: paths, macros, closures, arrays, structs, and statements that have values.

use super::return_last;
use crate::operator::Level;
use crate::parser::Parser;
use crate::tree::{Argument, Binary, Expr, ExprKind, Function, Stmt, StmtKind, Type};
use crate::{Diagnostic, Parsed};

impl Parser<'_> {
    pub(crate) fn rust_operand(&mut self) -> Parsed<Option<ExprKind>> {
        let start = self.at;
        let mut jump = Vec::new();
        Ok(Some(match &self.peek().text[..] {
            "(" => {
                self.take();
                if self.eat(")") {
                    ExprKind::Null
                } else {
                    self.tuple_or_group()?
                }
            }
            "[" => self.rust_array()?,
            "|" | "||" | "move" => self.rust_closure()?,
            "self" if !self.ahead(1).is("::") => {
                self.take();
                ExprKind::This
            }
            "let" => {
                self.take();
                let pattern = self.rust_pattern()?;
                self.expect("=")?;
                ExprKind::Matches(Box::new(self.operand_above(Level::Not)?), Box::new(pattern))
            }
            "true" | "false" | "else" => return Ok(None),
            "return" | "break" | "continue" => {
                self.nested(|parser| parser.rust_jump(&mut jump))?;
                ExprKind::Block(jump)
            }
            _ if self.is_any("if match loop while for unsafe {") || self.is_at_lifetime() => {
                let kind = self
                    .nested(Self::rust_compound)?
                    .ok_or_else(|| self.expected("a value"))?;
                as_value(self.stmt(kind, start))
            }
            _ if self.peek().is_word() || self.is("<") => self.rust_path()?,
            _ => return Ok(None),
        }))
    }

    /// `[a, b]` or `[item; length]`, in any brackets, since `vec!` takes any.
    fn rust_array(&mut self) -> Parsed<ExprKind> {
        let closer = &self.tokens[self.take().partner].text;
        let mut lengths = Vec::new();
        let mut items = self.list(closer, |parser| {
            let item = parser.expression()?;
            if parser.eat(";") {
                lengths.push(parser.expression()?);
            }
            Ok(item)
        })?;
        match (lengths.len(), items.len()) {
            (0, _) => Ok(ExprKind::List(items)),
            (1, 1) => Ok(ExprKind::NewArray {
                item: None,
                lengths,
                fill: items.pop().map(Box::new),
            }),
            _ => Err(self.expected("one item and one length before this")),
        }
    }

    fn rust_closure(&mut self) -> Parsed<ExprKind> {
        let start = self.at;
        self.eat("move");
        let was_before_body = self.is_before_body;
        let parameters = if self.eat("||") {
            Vec::new()
        } else {
            self.expect("|")
                .and_then(|()| self.list("|", Self::rust_parameter))?
        };
        self.is_before_body = was_before_body;
        let returns = if self.eat("->") {
            Some(self.rust_type()?)
        } else {
            None
        };
        let mut body = Vec::new();
        if self.is("{") {
            body = self.rust_block()?;
        } else {
            self.nested(|parser| parser.rust_step(&mut body))?;
        }
        let is_assignment = matches!(
            body.last(),
            Some(Stmt {
                kind: StmtKind::Expr(Expr {
                    kind: ExprKind::Assign { .. },
                    ..
                }),
                ..
            })
        );
        let has_no_value = self.previous().is("}") && self.token(self.at - 2).is(";");
        if !is_assignment && !has_no_value {
            return_last(&mut body);
        }
        Ok(ExprKind::Closure(Box::new(Function {
            returns,
            ..Function::plain("", self.since(start), parameters, body)
        })))
    }

    /// A name, a path, a macro or a struct with its fields.
    fn rust_path(&mut self) -> Parsed<ExprKind> {
        let start = self.at;
        while self.is_any("std core crate super self collections") && self.ahead(1).is("::") {
            self.at += 2;
        }
        let first = &if self.eat("<") {
            let ty = self.rust_type()?;
            if self.eat("as") {
                self.rust_type()?;
            }
            self.expect(">")?;
            ty.head().to_string()
        } else {
            self.name()?.to_string()
        };
        let mut last = self
            .named_type(self.own_name(first), Vec::new())
            .head()
            .to_string();
        let mut path = Expr::named(
            if last.is_empty() { first } else { &last },
            &self.since(start),
        );
        while self.eat("::") {
            if self.is("<") {
                self.rust_type_arguments()?;
            } else {
                last = self.name()?.into();
                path = Expr {
                    span: self.since(start),
                    ..path.dot(&last)
                };
                self.grow()?;
            }
        }
        if self.is("!") && self.ahead(1).opens() {
            return self.rust_macro(&last, start);
        }
        if !self.is_before_body && last.starts_with(char::is_uppercase) && self.eat("{") {
            return Ok(ExprKind::New(
                Type::plain(&last),
                self.list("}", Self::field_value)?,
            ));
        }
        Ok(path.kind)
    }

    fn field_value(&mut self) -> Parsed<Argument> {
        let start = self.at;
        if self.eat("..") {
            let rest = ExprKind::Spread(Box::new(self.expression()?));
            return Ok(Argument {
                name: None,
                value: self.expr(rest, start),
            });
        }
        let name = self.name()?;
        let value = if self.eat(":") {
            self.expression()?
        } else {
            Expr::named(name, &self.since(start))
        };
        Ok(Argument {
            name: Some(name.into()),
            value,
        })
    }

    fn rust_macro(&mut self, name: &str, start: usize) -> Parsed<ExprKind> {
        self.take();
        let callee = Expr::named(&format!("{name}!"), &self.since(start));
        if name == "macro_rules" {
            return Err(Diagnostic::new(
                &callee.span,
                "this macro of your own is not supported; write it as a function",
            ));
        }
        if name == "vec" {
            return self.rust_array();
        }
        let closer = &self.tokens[self.take().partner].text;
        if name == "matches" {
            let subject = self.expression()?;
            self.expect(",")?;
            let matches = ExprKind::Matches(Box::new(subject), Box::new(self.rust_pattern()?));
            let mut test = self.expr(matches, start);
            if self.eat("if") {
                test = test.combined(Binary::And, self.expression()?);
            }
            self.eat(",");
            return self.expect(closer).map(|()| test.kind);
        }
        let mut arguments = self.list(closer, |parser| {
            let name = parser.ahead(1).is("=").then(|| parser.take().text.clone());
            parser.eat("=");
            Ok(Argument {
                name,
                value: parser.expression()?,
            })
        })?;
        arguments.append(&mut named_in_format(&arguments));
        Ok(ExprKind::Call(Box::new(callee), arguments))
    }

    /// What follows the `.` after `owner`.
    pub(crate) fn rust_member(&mut self, owner: Expr, start: usize) -> Parsed<ExprKind> {
        if let Some(place) = self.peek().whole() {
            self.take();
            return Ok(owner.dot(&place.to_string()).kind);
        }
        let name = self.name()?;
        let member = Expr {
            span: self.since(start),
            ..owner.dot(name)
        };
        if !self.eat("::") {
            return Ok(member.kind);
        }
        let made = self.rust_type_arguments()?.pop();
        self.expect("(")?;
        let call = ExprKind::Call(Box::new(member), self.arguments()?);
        Ok(match made {
            Some(ty) if name == "collect" => ExprKind::Cast(ty, Box::new(self.expr(call, start))),
            _ => call,
        })
    }
}

/// The variables that a format such as `"{list:?}"` reads, as arguments.
fn named_in_format(arguments: &[Argument]) -> Vec<Argument> {
    let format = arguments
        .iter()
        .find_map(|argument| match &argument.value.kind {
            ExprKind::Text(text) => Some((text.replace("{{", ""), &argument.value.span)),
            _ => None,
        });
    let Some((format, span)) = format else {
        return Vec::new();
    };
    let names = format
        .split('{')
        .skip(1)
        .filter_map(|hole| Some(hole.split_once([':', '}'])?.0));
    let is_variable = |name: &&str| {
        name.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && name
                .chars()
                .all(|letter| letter.is_alphanumeric() || letter == '_')
            && arguments
                .iter()
                .all(|argument| argument.name.as_deref() != Some(name))
    };
    names
        .filter(is_variable)
        .map(|name| Argument {
            name: None,
            value: Expr::named(name, span),
        })
        .collect()
}

/// An `if` that only chooses between values is a conditional.
fn as_value(stmt: Stmt) -> ExprKind {
    let is_one_value = |body: &[Stmt]| {
        matches!(
            body,
            [Stmt {
                kind: StmtKind::Expr(_) | StmtKind::If { .. },
                ..
            }]
        )
    };
    let value = |mut body: Vec<Stmt>| {
        let only = body.remove(0);
        Expr {
            span: only.span.clone(),
            kind: as_value(only),
        }
    };
    match stmt.kind {
        StmtKind::If {
            test,
            then,
            otherwise,
        } if is_one_value(&then) && is_one_value(&otherwise) => {
            ExprKind::conditional(test, value(then), value(otherwise))
        }
        StmtKind::Expr(expr) => expr.kind,
        StmtKind::Block { label: None, body } => ExprKind::Block(body),
        _ => ExprKind::Block(vec![stmt]),
    }
}
