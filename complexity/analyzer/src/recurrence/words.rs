//! Finds what a recurrence calls its function and its size, and tells mathematics from prose.

use complexity_syntax::Span;

use super::plain::is_among;
use super::token::{Kind, Token, closing};

/// Each comes before any that it starts with.
const FUNCTIONS: [&str; 17] = [
    "log", "lg", "ln", "sqrt", "cbrt", "floor", "ceiling", "ceil", "theta", "omega", "frac", "sum",
    "max", "min", "sin", "cos", "pow",
];
/// These are English too, unless a bracket or a limit follows.
const ALSO_ENGLISH: &str = "theta omega sum max min floor ceiling";
const CONSTANTS: &str = "abcdkCK";

/// The `T(n)` of a recurrence.
pub(super) struct Head {
    pub name: String,
    pub size: String,
    pub span: Span,
    /// Whether it is written `T[n]`, as an array in a program is.
    pub is_indexed: bool,
}

impl Head {
    /// The first function that stands before a relation and is used again after it.
    pub fn find(tokens: &[Token]) -> Option<Head> {
        (0..tokens.len()).find_map(|at| {
            let (name, end) = (tokens[at].word()?, argument_end(tokens, at)?);
            tokens.get(end + 1).filter(|next| next.is_relation())?;
            let size = tokens[at + 1..=end].iter().find_map(Token::word)?;
            let head = Head {
                name: name.into(),
                size: size.into(),
                span: tokens[at].span.start..tokens[end].span.end,
                is_indexed: tokens[at + 1].is("["),
            };
            let is_used = |at: usize| {
                let is_name = |word: &str| word.ends_with(name) || head.is_name(word);
                tokens[at].word().is_some_and(is_name)
                    && argument_end(tokens, at)
                        .is_some_and(|end| !tokens.get(end + 1).is_some_and(Token::is_relation))
            };
            // In a chain such as `T(n) = 2T(n/2) = O(n)`, the use is before a relation too.
            let is_chained = |at: usize| {
                tokens[at].word() == Some(name)
                    && tokens[end..at].iter().all(|token| token.kind != Kind::Stop)
            };
            let mut later = (end + 1..tokens.len()).take(super::MAX_TOKENS);
            later
                .any(|at| is_used(at) || is_chained(at))
                .then_some(head)
        })
    }

    fn is_name(&self, word: &str) -> bool {
        word == self.name || (word.eq_ignore_ascii_case("t") && self.name.eq_ignore_ascii_case("t"))
    }

    /// The tokens, with each word that is mathematics split into its parts.
    pub fn resolve(&self, tokens: &[Token]) -> Vec<Token> {
        let mut resolved: Vec<Token> = Vec::new();
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let is_operand = resolved.last().is_some_and(Token::is_operator);
            let parts = token
                .word()
                .and_then(|word| self.parts(word, is_operand, &tokens[at + 1..]));
            for (index, kind) in parts
                .unwrap_or(vec![token.kind.clone()])
                .into_iter()
                .enumerate()
            {
                let is_spaced = token.is_spaced && index == 0;
                resolved.push(Token {
                    kind,
                    span: token.span.clone(),
                    is_spaced,
                });
            }
            at += 1;
            if let Some(last) = resolved.last_mut()
                && let Some((length, index)) = index(&tokens[at..])
            {
                let letter = match &last.kind {
                    Kind::Letter(letter) => letter,
                    Kind::Size if index == 0.0 => &self.size,
                    _ => continue,
                };
                at += length;
                last.kind = Kind::Letter(format!("{letter}{index}"));
                last.span.end = tokens[at - 1].span.end;
            }
        }
        resolved
    }

    /// What `cnlogn` or `aT` is made of, or `None` for a word of prose.
    fn parts(&self, word: &str, is_operand: bool, after: &[Token]) -> Option<Vec<Kind>> {
        let is_applied = after
            .first()
            .is_some_and(|next| next.opens() || next.is("_"));
        let is_in_sum = is_operand || after.first().is_some_and(Token::is_operator);
        let lower = word.to_lowercase();
        let is_before_word = after
            .first()
            .and_then(Token::word)
            .is_some_and(|next| next.len() > 1);
        match &lower[..] {
            _ if self.is_name(word) && is_applied => return Some(vec![Kind::Name]),
            _ if word.eq_ignore_ascii_case(&self.size) => return Some(vec![Kind::Size]),
            "a" | "i" if is_before_word && !is_operand => return None,
            "an" if !is_in_sum => return None,
            "const" | "constant" if is_operand => return Some(vec![Kind::Letter("c".into())]),
            _ if word == "O" && is_applied => return Some(vec![Kind::Function("theta")]),
            _ if word.chars().count() == 1 => return Some(vec![Kind::Letter(word.into())]),
            _ if is_among(ALSO_ENGLISH, &lower) && !is_applied && !is_operand => return None,
            _ => {}
        }
        let (mut parts, mut rest) = (Vec::new(), word);
        while let Some(letter) = rest.chars().next() {
            let starts = |start: &str| {
                rest.get(..start.len())
                    .is_some_and(|first| first.eq_ignore_ascii_case(start))
            };
            let (length, kind) = match FUNCTIONS.into_iter().find(|function| starts(function)) {
                Some(function) => (function.len(), Kind::Function(function)),
                None if is_applied && self.is_name(rest) => (rest.len(), Kind::Name),
                None if starts(&self.size) && parts.last() != Some(&Kind::Size) => {
                    (self.size.len(), Kind::Size)
                }
                None if parts.is_empty() && CONSTANTS.contains(letter) => {
                    (1, Kind::Letter(letter.into()))
                }
                None => return None,
            };
            parts.push(kind);
            rest = &rest[length..];
        }
        Some(parts)
    }
}

/// The last token of the `(n − 1)`, `[n]`, `_n` or `_{n − 1}` after the word at `at`.
fn argument_end(tokens: &[Token], at: usize) -> Option<usize> {
    let is_lowered = tokens.get(at + 1)?.is("_");
    let start = at + 1 + usize::from(is_lowered);
    match tokens.get(start)?.opens() {
        true => closing(tokens, start),
        false => is_lowered.then_some(start),
    }
}

/// The length and the value of the `1`, `_1` or `_{1}` that follows a letter.
fn index(tokens: &[Token]) -> Option<(usize, f64)> {
    let (length, digits) = match tokens {
        [mark, open, digits, _, ..]
            if mark.is("_") && open.opens() && closing(tokens, 1) == Some(3) =>
        {
            (4, digits)
        }
        [mark, digits, ..] if mark.is("_") => (2, digits),
        [digits, ..] if !digits.is_spaced => (1, digits),
        _ => return None,
    };
    match digits.kind {
        Kind::Number(index) => Some((length, index)),
        _ => None,
    }
}

/// Whether custom keeps this letter for a constant, and not for a second size.
pub(super) fn is_constant(letter: &str) -> bool {
    letter.starts_with(|first: char| CONSTANTS.contains(first) || !first.is_ascii())
        || letter.ends_with(|last: char| last.is_ascii_digit())
}
