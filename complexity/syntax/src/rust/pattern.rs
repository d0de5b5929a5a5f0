//! Rust's patterns.

use crate::Parsed;
use crate::operator::Level;
use crate::parser::Parser;
use crate::tree::{Expr, ExprKind, Pattern, Range};

impl Parser<'_> {
    pub(super) fn rust_pattern(&mut self) -> Parsed<Pattern> {
        self.eat("|");
        let mut choices = vec![self.nested(Self::rust_choice)?];
        while self.eat("|") {
            choices.push(self.nested(Self::rust_choice)?);
        }
        Ok(if choices.len() > 1 {
            Pattern::Either(choices)
        } else {
            choices.remove(0)
        })
    }

    /// A pattern without a `|` outside its brackets.
    pub(super) fn rust_choice(&mut self) -> Parsed<Pattern> {
        while self.eat_any("& && mut ref") || (self.is_at_lifetime() && self.name().is_ok()) {}
        if self.is_any("( [") {
            let closer = if self.take().is("(") { ")" } else { "]" };
            let mut items = self.list(closer, Self::rust_pattern)?;
            let is_group = closer == ")" && items.len() == 1 && !self.token(self.at - 2).is(",");
            return Ok(if is_group {
                items.remove(0)
            } else {
                Pattern::Items(items)
            });
        }
        if self.is("..") && self.ahead(1).is_any(", ) ]") {
            self.take();
            return Ok(Pattern::Rest(None));
        }
        let start = self.at;
        if !self.peek().is_word() || self.is_any("true false") {
            return self.value_pattern();
        }
        let mut name = self.name()?;
        if self.is("@") && self.ahead(1).is("..") {
            self.at += 2;
            return Ok(Pattern::Rest(Some(name.into())));
        }
        while self.eat("::") {
            name = self.name()?;
        }
        let name = self.own_name(name).to_string();
        if self.eat("(") {
            return Ok(Pattern::numbered(name, self.list(")", Self::rust_pattern)?));
        }
        let is_capital = name.starts_with(char::is_uppercase);
        if is_capital && self.eat("{") {
            return Ok(Pattern::Record {
                name,
                fields: self
                    .list("}", Self::field_pattern)?
                    .into_iter()
                    .flatten()
                    .collect(),
            });
        }
        let is_constant = is_capital
            && name.len() > 1
            && !name.contains(char::is_lowercase)
            && !self.is_any("= : in");
        if is_constant || self.is_any(".. ..=") {
            self.at = start;
            return self.value_pattern();
        }
        Ok(match &name[..] {
            "_" => Pattern::Ignore,
            _ if is_capital && name.contains(char::is_lowercase) => {
                Pattern::numbered(name, Vec::new())
            }
            _ => Pattern::Name(name),
        })
    }

    fn field_pattern(&mut self) -> Parsed<Option<(String, Pattern)>> {
        if self.eat("..") {
            return Ok(None);
        }
        while self.eat_any("ref mut") {}
        let name = self.name()?.to_string();
        let pattern = if self.eat(":") {
            self.rust_pattern()?
        } else {
            Pattern::Name(name.clone())
        };
        Ok(Some((name, pattern)))
    }

    /// A constant, or a range of them.
    fn value_pattern(&mut self) -> Parsed<Pattern> {
        let first = self.at;
        let bound = |parser: &mut Self| -> Parsed<Option<Expr>> {
            let is_there = parser.peek().is_literal()
                || parser.is("-")
                || (parser.peek().is_word() && !parser.is("if"));
            is_there.then(|| parser.above(Level::Prefix)).transpose()
        };
        let start = bound(self)?;
        if !self.is_any(".. ..=") {
            return start
                .map(Pattern::Value)
                .ok_or_else(|| self.expected("a pattern"));
        }
        let includes_end = self.take().is("..=");
        let range = Range {
            start,
            end: bound(self)?,
            step: None,
            includes_end,
        };
        Ok(Pattern::Value(
            self.expr(ExprKind::Range(Box::new(range)), first),
        ))
    }
}
