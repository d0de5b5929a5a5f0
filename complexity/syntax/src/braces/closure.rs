//! The closures of Java and C++.

use crate::Parsed;
use crate::parser::Parser;
use crate::tree::{
    Declaration, Expr, ExprKind, Function, Language, Parameter, Pattern, Stmt, StmtKind,
};
use crate::walk::each_expr;

impl Parser<'_> {
    pub(super) fn is_at_java_closure(&self) -> bool {
        let is_after_arrow = |arrow: usize| {
            // Without other signs of Java, `p->next` is C's.
            let is_spaced = !self.token(arrow).touches
                && !self.token(arrow + 1).touches
                && self.previous().is_any("( ,");
            let is_unlike_c =
                self.token(arrow + 1).is("{") || self.is("(") && self.ahead(1).is(")");
            self.token(arrow).is("->")
                && (self.language == Language::Java
                    || (self.language == Language::CFamily && (is_spaced || is_unlike_c)))
        };
        (self.peek().is_word() && is_after_arrow(self.at + 1))
            || (self.is("(") && is_after_arrow(self.peek().partner + 1))
    }

    pub(super) fn java_closure(&mut self) -> Parsed<ExprKind> {
        let start = self.at;
        let parameters = if self.is("(") {
            self.typed_parameters()?
        } else {
            vec![Parameter::plain(
                Pattern::Name(self.take().text.clone()),
                self.since(start),
            )]
        };
        self.expect("->")?;
        let body = self.closure_body()?;
        Ok(ExprKind::closure(self.since(start), parameters, body))
    }

    /// A block, or one expression.
    pub(super) fn closure_body(&mut self) -> Parsed<Vec<Stmt>> {
        if self.is("{") {
            self.function_body()
        } else {
            Ok(vec![self.nested(Self::expression)?.into_return()])
        }
    }

    /// What it captures by value is declared, as a copy, in a block whose value is the closure.
    pub(super) fn cpp_closure(&mut self) -> Parsed<ExprKind> {
        let start = self.at;
        if !self.after_brackets(0).is_any("( { <") {
            return Err(self.expected("a value"));
        }
        self.take();
        let copies_all = self.is("=");
        let mut block: Vec<Stmt> = self
            .list("]", Self::capture)?
            .into_iter()
            .flatten()
            .collect();
        let captures = self.since(start);
        self.skip_generics()?;
        let parameters = if self.is("(") {
            self.typed_parameters()?
        } else {
            Vec::new()
        };
        let returns = self.after_parameters();
        let body = self.function_body()?;
        // Which names `[=]` copies is known only once they are resolved.
        if copies_all && uses_outer_collection(&parameters, &body) {
            block.push(Stmt {
                kind: StmtKind::Words,
                span: captures,
            });
        }
        let closure = ExprKind::Closure(Box::new(Function {
            returns,
            ..Function::plain("", self.since(start), parameters, body)
        }));
        if block.is_empty() {
            return Ok(closure);
        }
        block.push(self.expr(closure, start).into_stmt());
        Ok(ExprKind::Block(block))
    }

    /// `None` if it only names what is already in scope.
    fn capture(&mut self) -> Parsed<Option<Stmt>> {
        let (start, is_reference) = (self.at, self.is("&"));
        self.eat_any("& * =");
        if self.is_any(", ]") || self.eat("this") {
            return Ok(None);
        }
        let name = self.name()?;
        let value = match self.eat("=") {
            true => self.expression()?,
            false if is_reference => return Ok(None),
            false => Expr::named(name, &self.since(start)),
        };
        let copy = Declaration {
            is_reference,
            ..Declaration::plain(Pattern::Name(name.into()), None, Some(value))
        };
        Ok(Some(copy.into_stmt(self.since(start))))
    }
}

/// Whether `body` takes an item or a member of a name that is not a parameter.
fn uses_outer_collection(parameters: &[Parameter], body: &[Stmt]) -> bool {
    let is_parameter = |name: &str| {
        parameters
            .iter()
            .any(|each| matches!(&each.pattern, Pattern::Name(own) if own == name))
    };
    let mut is_used = false;
    each_expr(body, &mut |expr| {
        if let ExprKind::Index(owner, _) | ExprKind::Member(owner, _) = &expr.kind {
            is_used |= owner.as_name().is_some_and(|name| !is_parameter(name));
        }
    });
    is_used
}
