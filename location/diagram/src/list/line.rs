//! Finds the squares on one line of a list.

use super::Written;
use super::heading::Heading;
use super::tokens::{Token, tokens};
use crate::typed::{has_missing_value, has_word, plain};

/// Words that may stand beside a single square without making its line a title.
const LIST_WORDS: [&str; 16] = [
    "step", "move", "row", "col", "column", "r", "c", "x", "y", "queen", "knight", "at", "to",
    "square", "location", "position",
];

/// A title may name a square or two, but a line with this many is a list whatever else it says.
const SURELY_A_LIST: usize = 3;

pub(super) enum Meaning {
    Squares(Vec<Written>),
    /// A comment, a rule, a heading or a blank.
    Nothing,
    /// Words with numbers among them: fine above or below a list, but suspect inside it.
    Remark,
    /// A lone number or `8x8`, which may open a list.
    Size,
    Unreadable,
}

/// What earlier lines have shown about the ones to come.
#[derive(Default)]
pub(super) struct Layout {
    heading: Option<Heading>,
    last_step: Option<i64>,
}

impl Layout {
    /// Tells whether two bare numbers are a row and then a column.
    pub(super) fn is_plain(&self) -> bool {
        self.heading.as_ref().is_none_or(Heading::is_plain) && !self.has_steps()
    }

    fn has_steps(&self) -> bool {
        self.last_step.is_some() || self.heading.as_ref().is_some_and(Heading::has_step)
    }

    /// Reads the next line. `begun` tells whether any square came before it.
    pub(super) fn read(&mut self, line: &str, begun: bool) -> Meaning {
        let line = without_decimal_commas(plain(line));
        let selected = self
            .heading
            .as_ref()
            .and_then(|heading| heading.select(&line));
        let whole = selected.as_ref().unwrap_or(&line);
        // A line that is laid out like the squares, but lacks a number, is no title.
        let is_damaged = whole.contains(|c: char| c.is_ascii_digit())
            && ((selected.is_some() && !begun)
                || (has_missing_value(whole) && whole.split([' ', '\t', ',', ';']).count() <= 3));
        match self.read_text(whole, begun) {
            Meaning::Squares(squares) => Meaning::Squares(squares),
            _ if is_damaged => Meaning::Unreadable,
            Meaning::Nothing if !begun => {
                self.heading = Heading::read(&line).or(self.heading.take());
                Meaning::Nothing
            }
            meaning => meaning,
        }
    }

    fn read_text(&mut self, line: &str, begun: bool) -> Meaning {
        let line = line.split('#').next().unwrap_or_default();
        let line = line.split("//").next().unwrap_or_default();
        if !line.contains(|c: char| c.is_ascii_digit()) {
            return Meaning::Nothing;
        }
        let tokens = tokens(line);
        let words: Vec<String> = tokens.iter().filter_map(lowercase_word).collect();
        let is_prose = words.iter().any(|word| !LIST_WORDS.contains(&&**word));
        let squares = match marked_squares(&tokens) {
            Some(squares) if squares.is_empty() && !is_prose => self.bare_squares(&tokens, begun),
            marked => marked,
        };
        let has_word = words.iter().any(|word| has_word(word));
        match squares.unwrap_or_default() {
            squares if squares.len() >= SURELY_A_LIST && has_word => Meaning::Squares(squares),
            squares if !squares.is_empty() && !is_prose => Meaning::Squares(squares),
            _ if has_word => Meaning::Remark,
            _ if crate::parse_size(line.trim_end_matches([',', ';', '\t'])).is_ok() => {
                Meaning::Size
            }
            _ => Meaning::Unreadable,
        }
    }

    /// Reads `1 2`, the same with a step number, or `1,2 3,4`.
    fn bare_squares(&mut self, tokens: &[Token], begun: bool) -> Option<Vec<Written>> {
        let numbers: Vec<i64> = tokens.iter().filter_map(number).collect();
        let (step, first, second) = match numbers[..] {
            [first, second] if !self.has_steps() => {
                return Some(vec![Written::Pair(first, second)]);
            }
            [step, first, second] => (step, first, second),
            _ if self.has_steps() => return None,
            _ => {
                let pair = |three: &[Token]| match *three {
                    [Token::Number(a), Token::TightComma, Token::Number(b)] => {
                        Some(Written::Pair(a, b))
                    }
                    _ => None,
                };
                return tokens.chunks(3).map(pair).collect();
            }
        };
        let counts_on = match self.last_step.replace(step) {
            None => !begun && (step == 0 || step == 1),
            Some(last) => last.checked_add(1) == Some(step),
        };
        counts_on.then(|| vec![Written::Pair(first, second)])
    }
}

/// Where commas are decimal points, a spreadsheet may save the square `1;2` as `1,00;2,00`.
fn without_decimal_commas(line: String) -> String {
    let fields = line.split([';', '\t']).filter(|field| !field.is_empty());
    let is_whole = |field: &str| field.trim_matches('"').trim_end_matches('0').ends_with(',');
    match fields.clone().count() >= 2 && fields.clone().all(is_whole) {
        true => line.replace(',', "."),
        false => line,
    }
}

/// The squares in brackets or in chess notation, or `None` if a bracket holds something else.
fn marked_squares(tokens: &[Token]) -> Option<Vec<Written>> {
    let mut squares = Vec::new();
    let mut in_brackets: Option<Vec<i64>> = None;
    for token in tokens {
        match (*token, &mut in_brackets) {
            (Token::Chess(square), _) => squares.push(square),
            (Token::Open, Some(numbers)) if !numbers.is_empty() => return None,
            (Token::Open, _) => in_brackets = Some(Vec::new()),
            (Token::Number(number), Some(numbers)) => numbers.push(number),
            (Token::Close, _) => match in_brackets.take().as_deref() {
                Some(&[first, second]) => squares.push(Written::Pair(first, second)),
                None | Some([]) => {}
                Some(_) => return None,
            },
            _ => {}
        }
    }
    in_brackets.is_none_or(|n| n.is_empty()).then_some(squares)
}

fn number(token: &Token) -> Option<i64> {
    match *token {
        Token::Number(number) => Some(number),
        _ => None,
    }
}

fn lowercase_word(token: &Token) -> Option<String> {
    match token {
        Token::Word(word) => Some(word.to_lowercase()),
        _ => None,
    }
}
