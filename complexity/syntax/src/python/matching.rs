//! Python's `match`.

use crate::Parsed;
use crate::operator::Level;
use crate::parser::Parser;
use crate::tree::{Arm, Pattern, StmtKind};

impl Parser<'_> {
    pub(super) fn python_match(&mut self, column: usize) -> Parsed<StmtKind> {
        self.take();
        let subject = self.python_values()?;
        self.expect(":")?;
        self.take();
        let mut arms = Vec::new();
        while self.peek().column > column && !self.peek().is_end() {
            let (start, column) = (self.at, self.peek().column);
            self.expect("case")?;
            let mut items = vec![self.python_pattern()?];
            while self.eat(",") {
                items.push(self.python_pattern()?);
            }
            let patterns = if items.len() > 1 {
                vec![Pattern::Items(items)]
            } else {
                items
            };
            let guard = if self.eat("if") {
                Some(self.expression()?)
            } else {
                None
            };
            arms.push(Arm {
                patterns,
                guard,
                body: self.suite(start, column)?,
                falls_through: false,
            });
        }
        Ok(StmtKind::Switch {
            subject,
            arms,
            takes_break: false,
        })
    }

    fn python_pattern(&mut self) -> Parsed<Pattern> {
        let mut choices = vec![self.nested(Self::python_choice)?];
        while self.eat("|") {
            choices.push(self.nested(Self::python_choice)?);
        }
        Ok(if choices.len() > 1 {
            Pattern::Either(choices)
        } else {
            choices.remove(0)
        })
    }

    fn python_choice(&mut self) -> Parsed<Pattern> {
        if self.is_any("( [") {
            let closer = if self.take().is("(") { ")" } else { "]" };
            return Ok(Pattern::Items(self.list(closer, Self::python_pattern)?));
        }
        if self.eat("*") {
            return Ok(Pattern::Rest(Some(self.name()?.into())));
        }
        if !self.peek().is_word() || self.is_any("None True False") || self.ahead(1).is(".") {
            return Ok(Pattern::Value(self.above(Level::Sum)?));
        }
        let name = self.name()?.to_string();
        if !self.eat("(") {
            return Ok(if name == "_" {
                Pattern::Ignore
            } else {
                Pattern::Name(name)
            });
        }
        let mut places = 0..;
        let fields = self.list(")", |parser| {
            let is_named = parser.ahead(1).is("=");
            let field = if is_named {
                parser.take().text.clone()
            } else {
                places.next().unwrap_or(0).to_string()
            };
            parser.eat("=");
            Ok((field, parser.python_pattern()?))
        })?;
        Ok(Pattern::Record { name, fields })
    }
}
