//! Sorts the numbers on a line that is not a row: into squares, a size, and the others.

use super::tokens::Token::{self, Close, Joint, Number, Open, Sign, Square, Word};
use super::tokens::tokens;
use crate::argument::parse_size;
use crate::list::{Gap, WrittenSquare};
use crate::typed::{has_digit, has_word, is_among, is_half_a_pair, is_unfinished};

/// Words that may stand beside a single square without making its line a remark.
const LIST_WORDS: &str = "step move row col column r c x y q queen knight at to in is on placed square location position and then";

const END_KEYS: &str = "start end first last begin finish";

#[derive(Default)]
pub(super) struct Phrase<'a> {
    pub(super) text: &'a str,
    /// It shares its line with a row.
    pub(super) is_aside: bool,
    /// Each square, with the brackets that close before it.
    pub(super) squares: Vec<(Gap, WrittenSquare)>,
    pub(super) closing: Option<Gap>,
    /// The squares under keys such as `"start"`, which a list may or may not repeat.
    pub(super) ends: Vec<WrittenSquare>,
    /// The numbers that are neither in a square nor a size.
    pub(super) numbers: Vec<i64>,
    /// Neighbouring numbers among those, which could be squares.
    pub(super) loose_pairs: Vec<WrittenSquare>,
    /// Three of them are neighbours, and could be a step and its square.
    has_loose_step: bool,
    words: Vec<&'a str>,
    /// The names and values of `{0: 1, 1: 3}`, `Q1=2, Q2=4, Q3=1` or `A=2, B=4, C=1, D=3`, and
    /// whether the names were bare numbers.
    pub(super) values: Option<(Vec<(i64, i64)>, bool)>,
    pub(super) size: [Option<usize>; 2],
    pub(super) states_size: bool,
    /// The squares stand side by side, or inside a list's brackets.
    is_list: bool,
    /// It opens like `S =`, so a short word on it is no mistyped square.
    is_named: bool,
    /// A bracket holds numbers, but no square.
    pub(super) is_broken: bool,
}

impl<'a> Phrase<'a> {
    pub(super) fn read(text: &'a str) -> Phrase<'a> {
        let tokens = tokens(text);
        let mut phrase = Phrase {
            text,
            values: named_values(&tokens, text.contains('{')),
            is_named: matches!(tokens[..], [Word(_), Sign('='), ..]),
            ..Phrase::default()
        };
        let tokens = phrase.take_size(&named_squares(tokens));
        let tokens = phrase.pair_up(&tokens);
        let is_number = |token: &&Token| matches!(token, Number(_));
        for run in tokens.split(|token| !matches!(token, Number(_) | Joint(_) | Sign(','))) {
            match Vec::from_iter(run.iter().filter(is_number))[..] {
                [&Number(a), &Number(b)] => phrase.loose_pairs.push(WrittenSquare::Pair(a, b)),
                [Number(_), Number(..1000), Number(..1000)] => phrase.has_loose_step = true,
                _ => {}
            }
        }
        let (mut opened, mut follows_square) = (Vec::new(), false);
        let is_end = |at: usize| {
            let mut before = tokens[..at].iter().rev().filter(|&&token| token != Open);
            let mut after = tokens[at + 1..]
                .iter()
                .filter(|token| !matches!(token, Close(_) | Sign(',')));
            matches!((before.next(), before.next()), (Some(Sign('=')), Some(Word(key)))
                if is_among(key, END_KEYS) && text.contains(['"', '\'']))
                && matches!(after.next(), None | Some(Word(_)))
        };
        for (at, &token) in tokens.iter().enumerate() {
            let count = phrase.squares.len();
            match token {
                Square(square) if is_end(at) => phrase.ends.push(square),
                Square(square) => {
                    phrase.is_list |= follows_square || opened.len() > 1;
                    let gap = phrase.closing.take().unwrap_or(Gap::None);
                    phrase.squares.push((gap, square));
                }
                Number(number) => phrase.numbers.push(number),
                Word(word) => phrase.words.push(word),
                Open => opened.push(count),
                Close(bracket) => match opened.pop() {
                    Some(before) if count - before > 2 => phrase.closing = Some(Gap::Heading),
                    None if bracket != ')' => _ = phrase.closing.get_or_insert(Gap::Bracket),
                    _ => {}
                },
                _ => {}
            }
            follows_square =
                matches!(token, Square(_)) || follows_square && !matches!(token, Word(_));
        }
        phrase.states_size = phrase.size != [None; 2]
            && (phrase.squares.len() != 1 || phrase.is_list || has_word(text));
        phrase
    }

    pub(super) fn aside(text: &'a str) -> Phrase<'a> {
        Phrase {
            is_aside: true,
            ..Phrase::read(text)
        }
    }

    pub(super) fn says(&self, words: &str) -> bool {
        self.words.iter().any(|word| is_among(word, words))
    }

    pub(super) fn is_prose(&self) -> bool {
        self.words.iter().any(|word| !is_among(word, LIST_WORDS))
    }

    fn is_worded(&self) -> bool {
        self.words.iter().any(|word| has_word(word))
    }

    /// Tells whether a remark looks like a part of a list with a mistake in it.
    pub(super) fn is_damaged(&self, touches_list: bool) -> bool {
        let is_odd =
            !self.is_worded() || self.has_loose_step || touches_list && is_half_a_pair(self.text);
        self.is_broken && !self.squares.is_empty() || is_odd && !self.is_aside && !self.states_size
    }

    /// Tells whether its squares are part of a list, whatever their wording.
    pub(super) fn is_plain_list(&self, is_awaited: bool) -> bool {
        let goes_on = !self.is_aside && (is_awaited || is_unfinished(self.text));
        let count = self.squares.len();
        // Short words among a few squares may be mistyped ones.
        let has_no_typo = self.states_size
            || self.is_worded()
            || self.words.len() >= count
            || self.is_named && self.words.len() == 1;
        let is_list = (count > 2 || self.is_list || goes_on) && has_no_typo;
        count > 0 && !self.is_broken && self.loose_pairs.is_empty() && (is_list || !self.is_prose())
    }

    /// Its wording, if it names a square in the same words as the `last` line or the next.
    pub(super) fn as_sentence(
        &mut self,
        last: &str,
        ahead: &str,
        has_moves: bool,
    ) -> Option<String> {
        let wording = |phrase: &Phrase| {
            let words = phrase
                .words
                .iter()
                .filter(|word| word.starts_with(char::is_alphabetic));
            format!(
                "{} {} {}",
                phrase.squares.len(),
                phrase.numbers.len(),
                String::from_iter(words.copied())
            )
        };
        let is_loose = self.squares.is_empty();
        let count = if is_loose {
            self.loose_pairs.len()
        } else {
            self.squares.len()
        };
        let is_fit = self.is_worded() || !is_loose && !self.is_prose();
        if self.is_broken || !is_fit || count == 0 || count > 1 && !has_moves {
            return None;
        }
        let (own, next) = (wording(self), ahead.lines().find(|line| has_digit(line)));
        // A title may be printed twice, but a list does not open by standing still.
        let is_next = |next: Phrase| {
            wording(&next) == own && (next.squares != self.squares || next.numbers != self.numbers)
        };
        if own != last && !is_next(Phrase::read(next?)) {
            return None;
        }
        let loose = self.loose_pairs.iter().filter(|_| is_loose);
        self.squares.extend(loose.map(|&pair| (Gap::None, pair)));
        Some(own)
    }

    /// Takes out `n = 8`, `size 8`, `8x10`, `8 by 10` or `rows: 8`.
    fn take_size(&mut self, mut rest: &[Token<'a>]) -> Vec<Token<'a>> {
        let mut others = Vec::new();
        let side = |number: i64| usize::try_from(number).ok();
        while let [first, after @ ..] = rest {
            // In `step size: 2`, the size is not the board's.
            let is_of_board = !matches!(others.last(), Some(Word(word))
                if !is_among(word, "board chessboard grid of with the enter letting"));
            let names_size = |word| is_of_board && is_among(word, "size dimensions boardsize");
            let stated = match *rest {
                [Word(word), ..] if !word.starts_with('0') && word.contains(['x', 'X']) => {
                    parse_size(word)
                        .ok()
                        .map(|(rows, cols)| (1, Some(rows), Some(cols)))
                }
                [Number(rows), Word("x" | "X" | "by"), Number(cols), ..] => {
                    Some((3, side(rows), side(cols)))
                }
                [Number(n), Sign('-'), Word("queens" | "Queens"), ..] => {
                    Some((3, side(n), side(n)))
                }
                [Word(word), ..] if names_size(word) => {
                    let is_part = |token: &&Token| !matches!(token, Word(_) | Square(_));
                    let parts = Vec::from_iter(after.iter().take_while(is_part).take(5));
                    let sides = parts
                        .iter()
                        .enumerate()
                        .filter_map(|(at, token)| match token {
                            Number(n) if after.get(at + 1) != Some(&Word("x")) => {
                                Some((at, side(*n)))
                            }
                            _ => None,
                        });
                    let ends = sides.clone().next().zip(sides.take(2).last());
                    ends.map(|((_, rows), (at, cols))| (at + 2, rows, cols))
                }
                [Word(word), Sign('='), Number(n), ..] => match word {
                    _ if is_among(word, "rows height m") => Some((3, side(n), None)),
                    _ if is_among(word, "cols columns width n") => Some((3, None, side(n))),
                    _ => None,
                },
                _ => None,
            };
            let (length, rows, cols) = stated.unwrap_or_else(|| {
                others.push(*first);
                (1, None, None)
            });
            self.size = [rows.or(self.size[0]), cols.or(self.size[1])];
            rest = &rest[length..];
        }
        others
    }

    /// Makes a square of two numbers that are tied together, or alone in a bracket.
    fn pair_up(&mut self, tokens: &[Token<'a>]) -> Vec<Token<'a>> {
        let (mut paired, mut open) = (Vec::new(), None);
        let closed = tokens.iter().chain(&[Close(')')]);
        for (at, &token) in closed.enumerate() {
            match (&paired[..], token) {
                (&[ref before @ .., Number(a), joint @ Joint(_)], Number(b))
                    if before.last() != Some(&joint) && tokens.get(at + 1) != Some(&joint) =>
                {
                    paired.truncate(before.len());
                    paired.push(Square(WrittenSquare::Pair(a, b)));
                    continue;
                }
                (_, Open) => open = Some(paired.len() + 1),
                (_, Close(_)) if let Some(start) = open.take() => {
                    let inside = &paired[start..];
                    let is_value = |token: &&Token| matches!(token, Number(_) | Square(_));
                    let has_comma = inside
                        .iter()
                        .any(|token| matches!(token, Sign(',') | Joint(_)));
                    match Vec::from_iter(inside.iter().filter(is_value))[..] {
                        // `[3/64]` shows progress.
                        [Number(_), Number(_)] if inside.contains(&Sign('/')) => {}
                        [&Number(a), &Number(b)] if at < tokens.len() => {
                            let mut words = paired.split_off(start);
                            words.retain(|token| matches!(token, Word(_)));
                            paired.extend(words);
                            paired.push(Square(WrittenSquare::Pair(a, b)));
                        }
                        [Number(_)] => self.is_broken |= has_comma,
                        [Number(_), Number(_), ..] => self.is_broken = true,
                        [Square(_), ..] => {
                            self.is_broken |= at == tokens.len() && inside.len() == 1
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
            paired.push(token);
        }
        paired.pop();
        paired
    }
}

/// Makes a square of `row 1, col 2`, either way round, or of `x=1 y=2`.
fn named_squares(tokens: Vec<Token>) -> Vec<Token> {
    let (mut named, mut name, mut half) = (Vec::new(), "", None);
    for token in tokens {
        match token {
            Word(word) => name = word,
            Number(number) if !name.is_empty() => {
                let word = std::mem::take(&mut name);
                let axis = ["row r x", "col column c y"]
                    .iter()
                    .position(|names| is_among(word, names));
                if let Some((at, first, other)) = half.take_if(|_| axis.is_some())
                    && Some(first) != axis
                {
                    let (row, col) = if first == 0 {
                        (other, number)
                    } else {
                        (number, other)
                    };
                    named[at] = Square(WrittenSquare::Pair(row, col));
                    continue;
                }
                half = axis.map(|axis| (named.len(), axis, number));
            }
            _ => {}
        }
        named.push(token);
    }
    named
}

fn named_values(tokens: &[Token], has_braces: bool) -> Option<(Vec<(i64, i64)>, bool)> {
    tokens
        .iter()
        .filter(|&&token| token == Sign('='))
        .nth(usize::from(!has_braces))?;
    let mut tokens = tokens.to_vec();
    tokens.retain(|token| !matches!(token, Open | Close(_)));
    tokens.push(Sign(','));
    let items = Vec::from_iter(tokens.windows(4).filter_map(|item| match *item {
        [name, Sign('='), Number(value), next] if next != Sign('=') => Some((name, value)),
        _ => None,
    }));
    let &(first, _) = items.first()?;
    let key = |(place, &(name, value)): (i64, &(Token, i64))| match (name, first) {
        (Number(key), Number(_)) => Some((key, value)),
        (
            Square(WrittenSquare::Chess { file, rank }),
            Square(WrittenSquare::Chess { file: same, .. }),
        ) => (file == same).then_some((rank, value)),
        // Letters name rows only in their order: `m = 3, n = 4, r = 0, c = 0` is no board.
        (Word(word), _) if word.len() == 1 && items.len() > 3 => {
            let is_later = |&(last, _): &(Token, i64)| matches!(last, Word(last) if last < word);
            items[..place as usize]
                .last()
                .is_none_or(is_later)
                .then_some((place, value))
        }
        (Word(word), _) => Some((
            word.trim_start_matches(char::is_alphabetic).parse().ok()?,
            value,
        )),
        _ => None,
    };
    // One number may be left, to label the line.
    let numbers = tokens
        .iter()
        .filter(|token| matches!(token, Number(_)))
        .count();
    let is_bare = matches!(first, Number(_));
    let is_all = numbers <= items.len() * (1 + usize::from(is_bare)) + 1;
    let values = (0..).zip(&items).map(key).collect::<Option<_>>()?;
    (is_all && (items.len() > 2 || has_braces && is_bare)).then_some((values, is_bare))
}
