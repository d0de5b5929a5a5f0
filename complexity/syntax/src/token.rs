//! Tokens, and the pairing of their brackets.

use super::tree::{ExprKind, Language};
use super::{MAX_DEPTH, Parsed, too_deep};
use crate::{Diagnostic, Span};

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    /// The word or the mark. A `>` is always a mark of its own, since it may close a type.
    pub text: String,
    pub span: Span,
    pub column: usize,
    pub starts_line: bool,
    /// Whether there is no space between it and the token before.
    pub touches: bool,
    /// For a bracket, the index of the other one of its pair.
    pub partner: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Word,
    Mark,
    Literal(Box<ExprKind>),
    /// Only where the ends of lines matter: in Python, in pseudocode, and after a `#define`.
    LineEnd,
    /// The last token, which is never passed.
    End,
}

/// Whether `word` is one of the space-separated words of `list`.
pub(super) fn is_listed(list: &str, word: &str) -> bool {
    list.as_bytes()
        .split(|&byte| byte == b' ')
        .any(|listed| listed == word.as_bytes())
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    pub fn is_any(&self, list: &str) -> bool {
        is_listed(list, &self.text)
    }

    pub fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Word)
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.kind, Kind::Literal(_))
    }

    pub fn whole(&self) -> Option<i128> {
        match &self.kind {
            Kind::Literal(literal) if let ExprKind::Whole(number) = **literal => Some(number),
            _ => None,
        }
    }

    pub fn opens(&self) -> bool {
        matches!(&self.text[..], "(" | "[" | "{")
    }

    pub fn closes(&self) -> bool {
        matches!(&self.text[..], ")" | "]" | "}")
    }

    pub fn is_end(&self) -> bool {
        matches!(self.kind, Kind::End)
    }

    pub fn ends_line(&self) -> bool {
        matches!(self.kind, Kind::LineEnd | Kind::End)
    }
}

/// Gives each bracket its partner, and drops the ends of lines that a bracket continues.
pub(super) fn pair_brackets(tokens: Vec<Token>, language: Language) -> Parsed<Vec<Token>> {
    let mut paired: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut open: Vec<usize> = Vec::new();
    for mut token in tokens {
        let continues = |&at: &usize| language == Language::Python || !paired[at].is("{");
        if matches!(token.kind, Kind::LineEnd) && open.last().is_some_and(continues) {
            continue;
        }
        if token.opens() {
            if open.len() == MAX_DEPTH {
                return Err(too_deep(&token.span));
            }
            open.push(paired.len());
        } else if token.closes() {
            token.partner = open.pop().ok_or_else(|| {
                let advice = "closes nothing; remove it, or paste the line that opens it";
                Diagnostic::new(&token.span, format!("this `{}` {advice}", token.text))
            })?;
            if "([{".find(&paired[token.partner].text) != ")]}".find(&token.text) {
                return Err(never_closed(&paired[token.partner]));
            }
            paired[token.partner].partner = paired.len();
        }
        paired.push(token);
    }
    match open.last() {
        Some(&at) => Err(never_closed(&paired[at])),
        None => Ok(paired),
    }
}

fn never_closed(bracket: &Token) -> Diagnostic {
    Diagnostic::new(
        &bracket.span,
        "this bracket is never closed; add the closing one, or paste the rest of the code",
    )
}
