//! Expressions: operands joined by operators, for every language.

use super::Parsed;
use super::finish::NOT_CODE;
use super::operator::{Infix, Level};
use super::parser::Parser;
use super::tree::{Binary, Expr, ExprKind, Language, Range, Unary};
use crate::Diagnostic;

/// How many tokens `b` may have in `a < b < c`.
const MAX_MIDDLE: usize = 40;

impl Parser<'_> {
    /// One expression, without commas.
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let target = self.above(Level::Conditional)?;
        // Elsewhere an assignment is a statement.
        let can_assign = match self.language {
            Language::Python => self.is(":="),
            Language::Pseudocode => false,
            _ => true,
        };
        match self.assignment_operator().filter(|_| can_assign) {
            Some((operator, length)) => {
                self.at += length;
                let value = self.measured(Self::expression)?;
                self.assignment(target, operator, value)
            }
            None => Ok(target),
        }
    }

    /// Refuses a target that cannot be set, such as the `T(n)` of a recurrence.
    pub(super) fn assignment(
        &mut self,
        mut target: Expr,
        operator: Option<Binary>,
        value: Expr,
    ) -> Parsed<Expr> {
        match &mut target.kind {
            ExprKind::Call(callee, arguments) if callee.as_name() == Some("tie") => {
                target.kind =
                    ExprKind::Tuple(arguments.drain(..).map(|argument| argument.value).collect());
            }
            ExprKind::Call(callee, _) if callee.as_name().is_some_and(|name| name != "get") => {
                return Err(Diagnostic::new(&target.span, NOT_CODE));
            }
            ExprKind::Binary(..) | ExprKind::Whole(_) | ExprKind::Text(_) => {
                return Err(Diagnostic::new(
                    &target.span,
                    "nothing can be assigned to this; to compare, write `==`",
                ));
            }
            _ => {}
        }
        Ok(target.assigned(operator, value))
    }

    /// An expression whose operators all bind at least as tightly as `loosest`.
    pub(super) fn above(&mut self, loosest: Level) -> Parsed<Expr> {
        self.measured(|parser| parser.chain(loosest))
    }

    fn chain(&mut self, loosest: Level) -> Parsed<Expr> {
        let start = self.at;
        let mut left = if self.is_at_range() {
            self.range(None, start)?
        } else {
            self.prefixed()?
        };
        // The right side of the last comparison, for the next one in `a < b < c`.
        let mut compared: Option<Expr> = None;
        loop {
            left = match self.infix() {
                Some(infix) if infix.level >= loosest => self.binary(left, infix, &mut compared)?,
                None if self.is_at_suffix(loosest) => self.suffix(left, start)?,
                _ => return Ok(left),
            };
            left.span = self.since(start);
            self.grow()?;
        }
    }

    fn binary(&mut self, left: Expr, infix: Infix, compared: &mut Option<Expr>) -> Parsed<Expr> {
        if self.is("^") && infix.operator == Binary::Power && self.language != Language::Pseudocode
        {
            self.remarks
                .insert("`^` is read as a power, not as exclusive or.".into());
        }
        self.at += infix.length;
        let right = self.above(infix.level.of_right_operand())?;
        let apply = |left: Expr, right| match left.combined(infix.operator, right) {
            applied if infix.is_negated => applied.under(Unary::Not),
            applied => applied,
        };
        if infix.level != Level::Comparison || self.language == Language::Rust {
            *compared = None;
            return Ok(apply(left, right));
        }
        let goes_on = self
            .infix()
            .is_some_and(|next| next.level == Level::Comparison);
        // The middle of a chain is written twice in the tree, so chains of chains would double it.
        if goes_on
            && self.tokens[..self.at]
                .iter()
                .rev()
                .take_while(|token| token.span.start >= right.span.start)
                .take(MAX_MIDDLE + 1)
                .count()
                > MAX_MIDDLE
        {
            return Err(Diagnostic::new(
                &right.span,
                "this is too long to stand between two comparisons; give it a name",
            ));
        }
        Ok(
            match std::mem::replace(compared, goes_on.then(|| right.clone())) {
                Some(middle) => left.combined(Binary::And, apply(middle, right)),
                None => apply(left, right),
            },
        )
    }

    fn is_at_range(&self) -> bool {
        matches!(self.language, Language::Rust | Language::Pseudocode) && self.is_any(".. ..=")
    }

    /// Whether what is next goes on from an operand without being a plain operator.
    fn is_at_suffix(&self, loosest: Level) -> bool {
        let level = match (&self.peek().text[..], self.language) {
            ("if", Language::Python) | ("?", _) => Level::Conditional,
            ("as" | "satisfies", Language::Rust | Language::JavaScript) => Level::Cast,
            ("instanceof", _) => Level::Order,
            ("is", Language::Pseudocode) => Level::Comparison,
            ("...", Language::Pseudocode) => Level::Range,
            _ if self.is_at_range() => Level::Range,
            _ => return false,
        };
        level >= loosest
    }

    fn suffix(&mut self, left: Expr, start: usize) -> Parsed<Expr> {
        if self.is_any(".. ..= ...") {
            return self.range(Some(left), start);
        }
        let kind = match &self.take().text[..] {
            "?" => {
                let then = self.measured(Self::expression)?;
                self.expect(":")?;
                ExprKind::conditional(left, then, self.measured(Self::expression)?)
            }
            "if" => {
                let test = self.above(Level::Or)?;
                self.expect("else")?;
                ExprKind::conditional(test, left, self.above(Level::Conditional)?)
            }
            "instanceof" => ExprKind::Matches(Box::new(left), Box::new(self.instance_pattern()?)),
            "is" => return self.described(left, start),
            _ if self.language == Language::Rust => {
                ExprKind::Cast(self.rust_type()?, Box::new(left))
            }
            // TypeScript's cast changes no value.
            _ => return self.script_type().map(|_| left),
        };
        Ok(self.expr(kind, start))
    }

    fn range(&mut self, from: Option<Expr>, start: usize) -> Parsed<Expr> {
        let includes_end = self.take().is("..=") || self.language == Language::Pseudocode;
        let is_open = self.peek().closes()
            || self.is_any(", ; = =>")
            || (self.is("{") && self.is_before_body);
        let end = if is_open {
            None
        } else {
            Some(self.above(Level::Or)?)
        };
        Ok(self.expr(
            ExprKind::Range(Box::new(Range {
                start: from,
                end,
                step: None,
                includes_end,
            })),
            start,
        ))
    }

    /// An operand, with the operators before it.
    fn prefixed(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let has_pointers = matches!(
            self.language,
            Language::CFamily | Language::Cpp | Language::Rust
        );
        let is_wordy = matches!(self.language, Language::Python | Language::Pseudocode);
        let mark = &self.peek().text[..];
        let is_prefix = match mark {
            "-" | "+" | "!" | "~" | "++" | "--" | "√" => true,
            "not" => is_wordy || self.ahead(1).is_word() || self.ahead(1).is("("),
            "*" => has_pointers || self.language == Language::Python,
            "**" => self.language == Language::Python,
            "&" | "&&" => has_pointers,
            "..." => self.language == Language::JavaScript && !self.ahead(1).closes(),
            _ => false,
        };
        if !is_prefix {
            return self.postfixed();
        }
        self.take();
        let is_shared =
            self.language == Language::Rust && mark.starts_with('&') && !self.eat("mut");
        let is_spread = mark == "..." || (mark.starts_with('*') && !has_pointers);
        let level = match mark {
            "not" if is_wordy => Level::Not,
            "..." => Level::Conditional,
            _ if is_spread => Level::BitOr,
            _ => Level::Prefix,
        };
        let operand = Box::new(self.above(level)?);
        let kind = match mark {
            _ if is_spread => ExprKind::Spread(operand),
            "+" => operand.kind,
            "√" => {
                Expr::named("sqrt", &self.token(start).span)
                    .called_with(vec![*operand], &self.since(start))
                    .kind
            }
            "++" | "--" => ExprKind::Step {
                target: operand,
                by: if mark == "++" { 1 } else { -1 },
                is_prefix: true,
            },
            "-" => ExprKind::Unary(Unary::Negate, operand),
            "~" => ExprKind::Unary(Unary::Complement, operand),
            "*" => ExprKind::Unary(Unary::Dereference, operand),
            "!" | "not" => ExprKind::Unary(Unary::Not, operand),
            _ if is_shared => ExprKind::Unary(Unary::Borrow, operand),
            _ => ExprKind::Unary(Unary::AddressOf, operand),
        };
        Ok(self.expr(kind, start))
    }
}
