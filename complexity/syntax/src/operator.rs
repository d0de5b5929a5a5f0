//! The operators of every language, and how tightly each binds.

use super::parser::Parser;
use super::token::Token;
use super::tree::{Binary, Language};

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    /// Anything but an assignment or a comma.
    Conditional,
    Range,
    Or,
    And,
    /// The word `not`.
    Not,
    /// Comparisons, where they bind less tightly than the operators on bits.
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    /// C's `==` and `!=`.
    Equality,
    /// C's other comparisons.
    Order,
    Shift,
    Sum,
    Product,
    Cast,
    Prefix,
    Power,
}

/// An operator between two operands.
pub(super) struct Infix {
    pub operator: Binary,
    pub level: Level,
    /// How many tokens it takes.
    pub length: usize,
    /// `not in` and `is not`.
    pub is_negated: bool,
}

impl Parser<'_> {
    /// If an assignment's mark is next: its operator, and how many tokens it takes.
    pub(super) fn assignment_operator(&self) -> Option<(Option<Binary>, usize)> {
        let operator = match &self.peek().text[..] {
            "=" | ":=" | "←" => return Some((None, 1)),
            ">" => {
                let length = self.angle_run();
                return (length > 1 && self.ahead(length).is("="))
                    .then_some((Some(Binary::ShiftRight), length + 1));
            }
            "+=" => Binary::Add,
            "-=" => Binary::Subtract,
            "*=" => Binary::Multiply,
            "/=" => Binary::Divide,
            "//=" => Binary::FloorDivide,
            "%=" => Binary::Remainder,
            "**=" => Binary::Power,
            "<<=" => Binary::ShiftLeft,
            "&=" => Binary::BitAnd,
            "|=" => Binary::BitOr,
            "^=" => Binary::BitXor,
            "&&=" => Binary::And,
            "||=" => Binary::Or,
            "??=" => Binary::OrIfNull,
            _ => return None,
        };
        Some((Some(operator), 1))
    }

    /// How many `>` stand together here.
    fn angle_run(&self) -> usize {
        1 + (1..3)
            .take_while(|&at| self.ahead(at).is(">") && self.ahead(at).touches)
            .count()
    }

    pub(super) fn infix(&self) -> Option<Infix> {
        let is_pseudocode = self.language == Language::Pseudocode;
        let is_wordy = is_pseudocode || self.language == Language::Python;
        let (equality, order) = if is_wordy || self.language == Language::Rust {
            (Level::Comparison, Level::Comparison)
        } else {
            (Level::Equality, Level::Order)
        };
        let is_small = |token: &Token| matches!(token.whole(), Some(2..=9));
        let next = self.ahead(1);
        let (mut length, mut is_negated) = (1, false);
        let (operator, level) = match &self.peek().text[..] {
            "+" => (Binary::Add, Level::Sum),
            "-" => (Binary::Subtract, Level::Sum),
            "*" => (Binary::Multiply, Level::Product),
            "/" => (Binary::Divide, Level::Product),
            "%" => (Binary::Remainder, Level::Product),
            "//" => (Binary::FloorDivide, Level::Product),
            "mod" if is_pseudocode => (Binary::Remainder, Level::Product),
            "div" | "\\" if is_pseudocode => (Binary::FloorDivide, Level::Product),
            "log" | "lg" if is_pseudocode => {
                length = 0;
                (Binary::Multiply, Level::Product)
            }
            "@" if self.language == Language::Python => (Binary::MatrixMultiply, Level::Product),
            "**" | "↑" => (Binary::Power, Level::Power),
            "^" if is_pseudocode || is_small(next) || is_small(self.previous()) => {
                (Binary::Power, Level::Power)
            }
            "^" | "xor" | "⊕" => (Binary::BitXor, Level::BitXor),
            "&" | "∩" => (Binary::BitAnd, Level::BitAnd),
            // In pseudocode a bar closes `|S|`.
            "|" if !is_pseudocode => (Binary::BitOr, Level::BitOr),
            "∪" => (Binary::BitOr, Level::BitOr),
            "<<" => (Binary::ShiftLeft, Level::Shift),
            "&&" | "and" | "AND" => (Binary::And, Level::And),
            "||" | "or" | "OR" => (Binary::Or, Level::Or),
            "??" => (Binary::OrIfNull, Level::Or),
            "==" | "===" => (Binary::Equal, equality),
            "=" if is_pseudocode => (Binary::Equal, equality),
            "!=" | "!==" | "<>" => (Binary::NotEqual, equality),
            "<" => (Binary::Less, order),
            "<=" => (Binary::LessOrEqual, order),
            ">" if self.assignment_operator().is_some() => return None,
            ">" if next.is("=") => {
                length = 2;
                (Binary::GreaterOrEqual, order)
            }
            ">" => {
                length = self.angle_run();
                if length == 1 {
                    (Binary::Greater, order)
                } else {
                    (Binary::ShiftRight, Level::Shift)
                }
            }
            "in" | "∈" if is_wordy || self.language == Language::JavaScript => {
                (Binary::In, order)
            }
            "∉" => {
                is_negated = true;
                (Binary::In, order)
            }
            "not" if is_wordy && next.is("in") => {
                (length, is_negated) = (2, true);
                (Binary::In, order)
            }
            "is" if self.language == Language::Python => {
                is_negated = next.is("not");
                length += usize::from(is_negated);
                (Binary::Is, order)
            }
            _ => return None,
        };
        Some(Infix {
            operator,
            level,
            length,
            is_negated,
        })
    }
}

impl Level {
    /// A power groups to the right, and every other operator to the left.
    pub fn of_right_operand(self) -> Level {
        match self {
            Level::Conditional => Level::Range,
            Level::Range => Level::Or,
            Level::Or => Level::And,
            Level::And => Level::Not,
            Level::Not => Level::Comparison,
            Level::Comparison => Level::BitOr,
            Level::BitOr => Level::BitXor,
            Level::BitXor => Level::BitAnd,
            Level::BitAnd => Level::Equality,
            Level::Equality => Level::Order,
            Level::Order => Level::Shift,
            Level::Shift => Level::Sum,
            Level::Sum => Level::Product,
            Level::Product => Level::Cast,
            Level::Cast | Level::Prefix | Level::Power => Level::Prefix,
        }
    }
}
