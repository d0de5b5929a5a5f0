//! Splits plain text into numbers, words and signs.

use complexity_syntax::Span;

use super::plain::plain;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Number(f64),
    /// Letters that are not yet known to be mathematics. Those that stay so are prose.
    Word(String),
    /// The function that the recurrence defines.
    Name,
    /// Its argument.
    Size,
    /// Any other letter, with its index: `c`, `c1`.
    Letter(String),
    Function(&'static str),
    Sign(char),
    Relation(Relation),
    Dots,
    Comma,
    /// The end of a line or of a sentence.
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Relation {
    Equal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Span,
    /// Whether there is a gap before it.
    pub is_spaced: bool,
}

impl Token {
    pub fn is(&self, signs: &str) -> bool {
        matches!(self.kind, Kind::Sign(sign) if signs.contains(sign))
    }

    pub fn opens(&self) -> bool {
        self.is("([{")
    }

    pub fn is_relation(&self) -> bool {
        matches!(self.kind, Kind::Relation(_))
    }

    /// Whether something must follow it.
    pub fn is_operator(&self) -> bool {
        self.is("+-*/^") || self.is_relation()
    }

    pub fn word(&self) -> Option<&str> {
        match &self.kind {
            Kind::Word(word) => Some(word),
            _ => None,
        }
    }
}

/// Where the bracket at `open` is closed, if that is within reach.
pub(super) fn closing(tokens: &[Token], open: usize) -> Option<usize> {
    let mut depth = 0;
    let within = tokens[open..]
        .iter()
        .take(super::MAX_TOKENS)
        .position(|token| {
            depth += i32::from(token.opens()) - i32::from(token.is(")]}"));
            depth == 0
        });
    within.map(|within| open + within)
}

pub(super) fn tokens(text: &str) -> Vec<Token> {
    let (letters, spans): (Vec<char>, Vec<Span>) = plain(text).into_iter().unzip();
    let mut tokens: Vec<Token> = Vec::new();
    let (mut at, mut is_spaced) = (0, true);
    while at < letters.len() {
        let is_line_start = at == 0 || letters[at - 1] == '\n';
        let (length, kind) = match is_line_start.then(|| label(&letters[at..])).flatten() {
            Some(length) => (length, None),
            None => next(&letters[..at], &letters[at..]),
        };
        let span = spans[at].start..spans[at + length - 1].end;
        let was_spaced = std::mem::replace(&mut is_spaced, kind.is_none());
        tokens.extend(kind.map(|kind| Token {
            kind,
            span,
            is_spaced: was_spaced,
        }));
        at += length;
    }
    tokens
}

/// The length of the `(a)`, `2)`, bullet or fence that a line starts with.
fn label(text: &[char]) -> Option<usize> {
    let line: String = text.iter().take_while(|&&letter| letter != '\n').collect();
    let indent = line.len() - line.trim_start().len();
    let (first, rest) = line.trim_start().split_once(' ')?;
    let counter = first.trim_start_matches('(').strip_suffix([')', '.']);
    let is_counter = counter.is_some_and(|counter| {
        (1..=3).contains(&counter.len()) && counter.bytes().all(|byte| byte.is_ascii_alphanumeric())
    });
    let is_bullet = matches!(first, "-" | "*" | ">");
    let starts_again =
        rest.trim_start().starts_with(char::is_alphabetic) && rest.contains(['=', '<']);
    ((is_counter || is_bullet) && starts_again).then_some(indent + first.len())
}

/// The length of what `rest` starts with, and its kind unless it is only a gap.
fn next(before: &[char], rest: &[char]) -> (usize, Option<Kind>) {
    let run = |from: usize, is_part: fn(&char) -> bool| {
        from + rest[from..]
            .iter()
            .take_while(|letter| is_part(letter))
            .count()
    };
    let relation = |length, relation| (length, Kind::Relation(relation));
    let follows_operand = before
        .last()
        .is_some_and(|last| last.is_alphanumeric() || *last == ')');
    let (length, kind) = match *rest {
        [' ', ..] => return (1, None),
        ['.', '.', '.', ..] => (run(0, |&letter| letter == '.'), Kind::Dots),
        ['0'..='9', ..] | ['.', '0'..='9', ..] if rest[0] != '.' || !follows_operand => {
            let mut end = run(0, char::is_ascii_digit);
            if let ['.', '0'..='9', ..] = rest[end..] {
                end = run(end + 1, char::is_ascii_digit);
            }
            let digits: String = rest[..end].iter().collect();
            (end, Kind::Number(digits.parse().unwrap_or(f64::NAN)))
        }
        [letter, ..] if letter.is_alphabetic() => {
            let mut end = run(0, |letter| letter.is_alphabetic());
            if let ['\'' | '-', 'a'..='z', 'a'..='z', ..] | ['\'', 'a'..='z', ..] = rest[end..]
                && (end > 2 || rest[end] == '\'')
                && !rest[..end].ends_with(&['g', 'n'])
            {
                end = run(end + 1, |letter| letter.is_alphabetic());
            }
            (end, Kind::Word(rest[..end].iter().collect()))
        }
        ['<', '=', ..] | ['=', '<', ..] => relation(2, Relation::AtMost),
        ['>', '=', ..] => relation(2, Relation::AtLeast),
        ['=' | ':', '=', ..] => relation(2, Relation::Equal),
        ['=', ..] => relation(1, Relation::Equal),
        ['<', ..] => relation(1, Relation::Less),
        ['>', ..] => relation(1, Relation::Greater),
        ['*', '*', ..] if is_power(before, &rest[2..]) => (2, Kind::Sign('^')),
        ['*', '*', ..] => return (2, None),
        // A comment is prose, but `n // 2` is a quotient.
        ['/', '/', ..]
            if rest[run(2, |&letter| letter == ' ')..]
                .first()
                .is_some_and(char::is_ascii_digit) =>
        {
            (2, Kind::Sign('/'))
        }
        ['/', '/', ..] => (2, Kind::Comma),
        // LaTeX aligns a column with `&`.
        ['&', ..] if matches!(rest[run(1, |&letter| letter == ' ')..], ['=' | '<', ..]) => {
            return (1, None);
        }
        [',' | ':' | '&' | '#', ..] => (1, Kind::Comma),
        ['\n' | ';' | '.' | '?', ..] => (1, Kind::Stop),
        _ => (1, Kind::Sign(rest[0])),
    };
    (length, Some(kind))
}

/// Whether a `**` between these is Python's power, and not Markdown's bold.
fn is_power(before: &[char], after: &[char]) -> bool {
    match (before, after) {
        ([.., left, ' '], [' ', right, ..]) | ([.., left], [right, ..]) => {
            (left.is_alphanumeric() || *left == ')') && (right.is_alphanumeric() || *right == '(')
        }
        _ => false,
    }
}
