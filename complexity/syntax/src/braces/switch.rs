//! `switch`, with C's labels or Java's arrows.

use crate::Parsed;
use crate::operator::Level;
use crate::parser::Parser;
use crate::tree::{Arm, Expr, ExprKind, Language, Pattern, StmtKind};

impl Parser<'_> {
    pub(super) fn braces_switch(&mut self) -> Parsed<StmtKind> {
        let keyword = self.take();
        let subject = self.header_test(keyword)?;
        self.expect("{")?;
        let mut arms = Vec::new();
        while !self.eat("}") {
            arms.push(self.braces_arm()?);
        }
        Ok(StmtKind::Switch {
            subject,
            arms,
            takes_break: true,
        })
    }

    fn braces_arm(&mut self) -> Parsed<Arm> {
        let mut patterns = Vec::new();
        if !self.eat("default") {
            self.expect("case")?;
            patterns.push(self.case_pattern()?);
            while self.eat(",") {
                patterns.push(self.case_pattern()?);
            }
        }
        let guard = if self.eat("when") {
            Some(self.above(Level::Or)?)
        } else {
            None
        };
        let falls_through = !self.eat("->");
        let mut body = Vec::new();
        if falls_through {
            self.expect(":")?;
            while !self.is_any("case default }") {
                self.braces_statement(&mut body)?;
            }
        } else {
            self.braces_statement(&mut body)?;
        }
        Ok(Arm {
            patterns,
            guard,
            body,
            falls_through,
        })
    }

    fn case_pattern(&mut self) -> Parsed<Pattern> {
        if self.peek().is_word() && self.ahead(1).is_word() && !self.is_script() {
            return self.instance_pattern();
        }
        // Java's arrow would be read as a closure's, or as C's.
        if self.ahead(1).is("->") && self.peek().is_word() {
            let name = self.take();
            return Ok(Pattern::Value(Expr::new(
                ExprKind::Name(name.text.clone()),
                &name.span,
            )));
        }
        let language = self.language;
        if language == Language::CFamily {
            self.language = Language::Java;
        }
        let value = self.above(Level::Or);
        self.language = language;
        Ok(Pattern::Value(value?))
    }

    /// A type to be tested for, with the name that Java may give the value.
    pub(crate) fn instance_pattern(&mut self) -> Parsed<Pattern> {
        let ty = self.base_type().ok_or_else(|| self.expected("a type"))?;
        let is_named = self.peek().is_word() && !self.peek().starts_line && !self.is("when");
        let names = is_named.then(|| Pattern::Name(self.take().text.clone()));
        Ok(Pattern::numbered(
            ty.head().into(),
            names.into_iter().collect(),
        ))
    }
}
