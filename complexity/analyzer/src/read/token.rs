//! Tokens, with each pair of brackets as one token that holds what is inside.

use std::collections::BTreeSet;

use super::Tokens;
use crate::program::Span;

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Span,
    /// The indentation of its line, if it is the first token there.
    pub indent: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Word(String),
    Mark(&'static str),
    Whole(i128),
    /// A number with a decimal point, as a fraction.
    Decimal(i128, i128),
    /// A string, a character, or a number too long to count with.
    Literal,
    Group(char, Vec<Token>),
}

impl Token {
    /// The word or mark that this is, and otherwise nothing.
    pub fn text(&self) -> &str {
        match &self.kind {
            Kind::Word(word) => word,
            Kind::Mark(mark) => mark,
            _ => "",
        }
    }

    pub fn is(&self, text: &str) -> bool {
        self.text() == text
    }

    /// Whether it is one of the space-separated `choices`.
    pub fn is_any(&self, choices: &str) -> bool {
        choices.split(' ').any(|choice| self.is(choice))
    }

    pub fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Word(_))
    }

    pub fn is_assignment(&self) -> bool {
        self.is_any("= += -= *= /= %= //= **= <<= >>= >>>= &= |= ^= :=")
    }

    /// Whether an expression could stop here.
    pub fn ends_operand(&self) -> bool {
        !matches!(self.kind, Kind::Mark(_)) || self.is_any("++ --")
    }

    pub fn inside(&self, bracket: char) -> Option<Tokens<'_>> {
        match &self.kind {
            Kind::Group(open, tokens) if *open == bracket => Some(tokens),
            _ => None,
        }
    }

    pub fn children(&self) -> Tokens<'_> {
        if let Kind::Group(_, tokens) = &self.kind {
            tokens
        } else {
            &[]
        }
    }
}

pub(super) fn span(tokens: Tokens) -> Span {
    tokens
        .first()
        .zip(tokens.last())
        .map_or(0..0, |(first, last)| first.span.start..last.span.end)
}

/// The parts between the `mark`s that are outside all brackets.
pub(super) fn split<'a>(tokens: Tokens<'a>, mark: &str) -> Vec<Tokens<'a>> {
    tokens.split(|token| token.is(mark)).collect()
}

/// What comes before and after the first `mark` outside all brackets.
pub(super) fn split_once<'a>(tokens: Tokens<'a>, mark: &str) -> Option<(Tokens<'a>, Tokens<'a>)> {
    let at = tokens.iter().position(|token| token.is(mark))?;
    Some((&tokens[..at], &tokens[at + 1..]))
}

/// The tokens at every depth, in the order of the text.
pub(super) fn everything(tokens: Tokens<'_>) -> Vec<&Token> {
    let (mut all, mut pending) = (Vec::new(), Vec::from_iter(tokens.iter().rev()));
    while let Some(token) = pending.pop() {
        all.push(token);
        pending.extend(token.children().iter().rev());
    }
    all
}

/// Undoes a word processor's capitals: at the start of a line, and in `I` for `i`.
pub(super) fn undo_capitals(tokens: &mut [Token], remarks: &mut BTreeSet<String>) {
    let all = everything(tokens);
    let words: BTreeSet<&str> = all.iter().map(|token| token.text()).collect();
    let mid_line: BTreeSet<&str> = all
        .iter()
        .filter(|token| token.indent.is_none())
        .map(|token| token.text())
        .collect();
    let is_set = |name| {
        all.windows(2)
            .any(|pair| pair[0].is(name) && pair[1].is_any("= in"))
    };
    let mut mistakes = BTreeSet::new();
    for &word in words
        .iter()
        .filter(|word| word.starts_with(|letter: char| letter.is_ascii_uppercase()))
    {
        let lower = lower_first(word);
        let is_mistake = if word == "I" {
            !(is_set("I") && is_set("i"))
        } else {
            !mid_line.contains(word)
        };
        if is_mistake && words.contains(&lower[..]) {
            remarks.insert(format!("`{word}` is read as `{lower}`."));
            mistakes.insert(word.to_string());
        }
    }
    rename(tokens, &mistakes);
}

fn lower_first(word: &str) -> String {
    word[..1].to_lowercase() + &word[1..]
}

fn rename(tokens: &mut [Token], mistakes: &BTreeSet<String>) {
    for token in tokens {
        match &mut token.kind {
            Kind::Word(word) if mistakes.contains(word) => *word = lower_first(word),
            Kind::Group(_, inside) => rename(inside, mistakes),
            _ => {}
        }
    }
}
