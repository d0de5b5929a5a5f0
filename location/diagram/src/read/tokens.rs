//! Breaks a line into numbers, chess squares, brackets, words and signs.

use crate::list::WrittenSquare;
use crate::typed::whole_number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Number(i64),
    Square(WrittenSquare),
    Open,
    Close(char),
    /// What ties two numbers together, as in `1,2 3,4` or `1/2, 3/4, 5/6`.
    Joint(char),
    /// Any other run of letters and digits.
    Word(&'a str),
    /// Any other punctuation. `=` stands for `:` too.
    Sign(char),
}

pub(super) fn tokens(line: &str) -> Vec<Token<'_>> {
    let is_digit_at = |at: usize| line.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    // A date or a range has a slash or a dash too, but only one or two.
    let joints = ['/', '-'].map(|c| {
        if line.bytes().filter(|&byte| byte == c as u8).count() > 2 {
            c
        } else {
            ','
        }
    });
    let point = if has_decimal_commas(line) { ',' } else { '.' };
    let (mut tokens, mut previous, mut end) = (Vec::new(), ' ', 0);
    for (at, character) in line.char_indices() {
        let follows_word = std::mem::replace(&mut previous, character).is_alphanumeric();
        let is_minus = character == '-' && !follows_word && is_digit_at(at + 1);
        tokens.push(match character {
            _ if at < end => continue,
            ' ' | '\t' | '"' | '\'' | '>' => continue,
            '(' | '[' | '{' => Token::Open,
            ')' | ']' | '}' => Token::Close(character),
            ':' => Token::Sign('='),
            '×' => Token::Word("x"),
            c if (c == ',' || joints.contains(&c)) && follows_word && is_digit_at(at + 1) => {
                Token::Joint(c)
            }
            '_' if at > 0 && is_digit_at(at - 1) && is_digit_at(at + 1) => Token::Joint('_'),
            _ if character.is_alphanumeric() || is_minus => {
                let rest = at + character.len_utf8();
                let ends_word = |&(offset, c): &(usize, char)| {
                    let is_point = (c == point || c == '+') && is_digit_at(rest + offset + 1);
                    let is_range = line[rest + offset..].starts_with("..");
                    !(c.is_alphanumeric() || (is_point || is_range) && is_digit_at(rest - 1))
                };
                let length = line[rest..].char_indices().find(ends_word);
                end = length.map_or(line.len(), |(offset, _)| rest + offset);
                let text = &line[at..end];
                let square = || chess_square(text).map_or(Token::Word(text), Token::Square);
                let number = if point == ',' {
                    whole_number(&text.replace(',', "."))
                } else {
                    whole_number(text)
                };
                number.map_or_else(square, Token::Number)
            }
            _ => Token::Sign(character),
        });
    }
    tokens
}

/// Where commas are decimal points, a spreadsheet may save the square `1;2` as `1,00;2,00`.
fn has_decimal_commas(line: &str) -> bool {
    let mut fields = line.split([';', '\t']).filter(|field| !field.is_empty());
    let is_whole = |field: &str| field.trim_matches('"').trim_end_matches('0').ends_with(',');
    line.as_bytes().windows(2).any(|two| two == b",0")
        && fields.clone().all(is_whole)
        && fields.nth(1).is_some()
}

/// Reads `b3`, `B3`, `Nb3` or `Qb3`.
fn chess_square(text: &str) -> Option<WrittenSquare> {
    let (letters, digits) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let (&[file] | &[b'N' | b'Q', file]) = letters.as_bytes() else {
        return None;
    };
    Some(WrittenSquare::Chess {
        file: i64::from(file.to_ascii_lowercase().checked_sub(b'a')?),
        rank: digits.parse().ok()?,
    })
}
