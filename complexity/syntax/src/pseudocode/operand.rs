//! The operands and the tests of pseudocode.

use crate::Parsed;
use crate::operator::Level;
use crate::parser::Parser;
use crate::tree::{Binary, Expr, ExprKind, Unary};

/// These never name a variable.
const KEYWORDS: &str = "do then to downto until and or in is with times";

impl Parser<'_> {
    pub(crate) fn pseudocode_operand(&mut self) -> Parsed<Option<ExprKind>> {
        let (start, first, next) = (self.at, self.peek(), self.ahead(1));
        let call = |parser: &Self, name: &str, argument| {
            Expr::named(name, &first.span)
                .called_with(vec![argument], &parser.since(start))
                .kind
        };
        if first.is_any(KEYWORDS) {
            return Err(self.expected("a value"));
        }
        let is_applied = first.is_any("log lg ln sqrt") && (next.is_word() || next.is_literal());
        if (first.is_any("length size") && next.is_any("[ of")) || is_applied {
            self.take();
            let operand = if self.eat("[") {
                self.list("]", Self::expression)?.pop()
            } else {
                None
            };
            self.eat("of");
            let operand = operand.map_or_else(|| self.operand_above(Level::Prefix), Ok)?;
            return Ok(Some(call(
                self,
                if is_applied { &first.text } else { "len" },
                operand,
            )));
        }
        if !first.opens() && !first.is_any("| nil ∅ infinity INFINITY") {
            return Ok(None);
        }
        Ok(Some(match &self.take().text[..] {
            "(" => self.tuple_or_group()?,
            "[" => ExprKind::List(self.list("]", Self::expression)?),
            "{" => ExprKind::Set(self.list("}", Self::expression)?),
            "∅" => ExprKind::Set(Vec::new()),
            "nil" => ExprKind::Null,
            "|" => {
                let inside = self.operand_above(Level::Sum)?;
                self.expect("|")?;
                let is_number = matches!(inside.kind, ExprKind::Binary(..) | ExprKind::Unary(..));
                call(self, if is_number { "abs" } else { "len" }, inside)
            }
            _ => ExprKind::Extreme(f64::INFINITY),
        }))
    }

    /// What follows `is`: `not empty`, `odd`, `nil`, `equal to b`.
    pub(crate) fn described(&mut self, subject: Expr, start: usize) -> Parsed<Expr> {
        let is_negated = self.eat("not");
        let (word, span) = (self.take(), self.since(start));
        let whole = |number| Expr::new(ExprKind::Whole(number), &word.span);
        let test = match &word.text[..] {
            "empty" => Expr::named("len", &span)
                .called_with(vec![subject], &span)
                .combined(Binary::Equal, whole(0)),
            "even" => subject
                .combined(Binary::Remainder, whole(2))
                .combined(Binary::Equal, whole(0)),
            "odd" => subject
                .combined(Binary::Remainder, whole(2))
                .combined(Binary::NotEqual, whole(0)),
            "nil" | "null" => {
                subject.combined(Binary::Equal, Expr::new(ExprKind::Null, &word.span))
            }
            "true" | "false" => subject.combined(
                Binary::Equal,
                Expr::new(ExprKind::Bool(word.is("true")), &word.span),
            ),
            "in" => subject.combined(Binary::In, self.above(Level::Sum)?),
            "equal" if self.eat("to") => subject.combined(Binary::Equal, self.above(Level::Sum)?),
            "less" | "smaller" if self.eat("than") => {
                subject.combined(Binary::Less, self.above(Level::Sum)?)
            }
            "greater" | "larger" if self.eat("than") => {
                subject.combined(Binary::Greater, self.above(Level::Sum)?)
            }
            _ => match word.whole() {
                Some(number) => subject.combined(Binary::Equal, whole(number)),
                None => return Err(self.expected("a value")),
            },
        };
        Ok(if is_negated {
            test.under(Unary::Not)
        } else {
            test
        })
    }

    /// Expressions with commas between them, which make a tuple.
    pub(super) fn items_above(&mut self, level: Level) -> Parsed<Expr> {
        let start = self.at;
        let mut items = vec![self.above(level)?];
        while self.is(",") && !self.starts_assignment(self.at + 1) {
            self.take();
            items.push(self.above(level)?);
        }
        Ok(if items.len() == 1 {
            items.remove(0)
        } else {
            self.expr(ExprKind::Tuple(items), start)
        })
    }

    /// In `i ← 0, j ← 0` the comma parts two statements. In `i, j ← 0, 0` it does not.
    fn starts_assignment(&self, at: usize) -> bool {
        let before = self.tokens[..at]
            .iter()
            .rev()
            .take_while(|token| !token.is_any("\n ; do then else for"));
        let after = if self.token(at + 1).is("[") {
            self.token(at + 1).partner + 1
        } else {
            at + 1
        };
        self.token(after).is_any("← =") && before.into_iter().any(|token| token.is_any("← ="))
    }

    pub(super) fn is_after_test(&self) -> bool {
        self.peek().ends_line()
            || self.is_any("do then : ; , { } begin return break continue")
            || self.closer().is_some()
    }

    /// The test of a header. One that is not an expression is words.
    pub(super) fn test(&mut self) -> Expr {
        let start = self.at;
        // After a test in parentheses, the body may follow with no word between.
        let is_closed = |parser: &Self| {
            parser.token(start).is("(") && parser.token(start).partner + 1 == parser.at
        };
        let is_before_step = |parser: &Self| {
            parser.is_any("swap exchange print output")
                || (parser.peek().is_word() && parser.ahead(1).is("←"))
        };
        if let Some(test) = self.guess(|parser| {
            parser
                .expression()
                .ok()
                .filter(|_| parser.is_after_test() || is_closed(parser) || is_before_step(parser))
        }) {
            return test;
        }
        while !self.peek().ends_line()
            && !self.peek().closes()
            && !self.is_any("do then : { return")
        {
            self.skip();
        }
        self.expr(ExprKind::Words, start)
    }
}
