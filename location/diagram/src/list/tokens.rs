//! Breaks a line of a list into numbers, chess squares, brackets and words.

use super::Written;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Number(i64),
    Chess(Written),
    Open,
    Close,
    /// A comma with a digit on each side, as in `1,2 3,4`.
    TightComma,
    /// Any other run of letters and digits.
    Word(&'a str),
}

pub(super) fn tokens(line: &str) -> Vec<Token<'_>> {
    let is_digit_at = |at: usize| line.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let mut tokens = Vec::new();
    let mut previous = ' ';
    let mut end = 0;
    for (at, character) in line.char_indices() {
        let follows_word = std::mem::replace(&mut previous, character).is_alphanumeric();
        let is_sign = character == '-' && !follows_word && is_digit_at(at + 1);
        match character {
            _ if at < end => {}
            '(' | '[' | '{' => tokens.push(Token::Open),
            ')' | ']' | '}' => tokens.push(Token::Close),
            ',' if follows_word && is_digit_at(at + 1) => tokens.push(Token::TightComma),
            _ if character.is_alphanumeric() || is_sign => {
                let rest = at + character.len_utf8();
                let ends_word = |&(offset, c): &(usize, char)| {
                    !(c.is_alphanumeric()
                        || (matches!(c, '.' | '+') && is_digit_at(rest + offset + 1)))
                };
                let length = line[rest..].char_indices().find(ends_word);
                end = length.map_or(line.len(), |(offset, _)| rest + offset);
                tokens.push(word(&line[at..end]));
            }
            _ => {}
        }
    }
    tokens
}

fn word(text: &str) -> Token<'_> {
    match (whole_number(text), chess_square(text)) {
        (Some(number), _) => Token::Number(number),
        (_, Some(square)) => Token::Chess(square),
        _ => Token::Word(text),
    }
}

/// A spreadsheet may save 3 as 3.00, and NumPy as 3.0e+00.
fn whole_number(text: &str) -> Option<i64> {
    if !text.contains(['.', '+']) {
        return text.parse().ok();
    }
    let value: f64 = text.parse().ok()?;
    (value.fract() == 0.0).then_some(value as i64)
}

/// Reads `b3`, `B3`, `Nb3` or `Qb3`.
fn chess_square(text: &str) -> Option<Written> {
    let (letters, digits) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let (&[file] | &[b'N' | b'Q', file]) = letters.as_bytes() else {
        return None;
    };
    Some(Written::Chess {
        file: i64::from(file.to_ascii_lowercase().checked_sub(b'a')?),
        rank: digits.parse().ok()?,
    })
}
