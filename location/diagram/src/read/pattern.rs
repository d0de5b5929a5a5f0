//! The shape of a drawn row, whatever its marks mean: `+Q++`, `~ ~ K ~` or
//! `[None, 'Q', None, None]`.

use super::found::ParseError;
use super::row::Marks;
use crate::typed::{excerpt, has_digit};

/// One mark over and over, with at most one other mark among it.
#[derive(Clone, Copy)]
pub(super) struct Pattern<'t> {
    common: &'t str,
    rare: Option<&'t str>,
    width: usize,
}

/// Enough marks to tell a row from a word or from punctuation.
const CLEAR_WIDTH: usize = 4;

impl<'t> Pattern<'t> {
    /// The patterns in a line: in its words, and in its runs of words.
    fn all(line: &'t str) -> Vec<Pattern<'t>> {
        let words = line.split([
            ' ', '\t', ',', ';', '|', '"', '\'', '(', ')', '[', ']', '{', '}',
        ]);
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        let spelt = words.iter().filter_map(|word| {
            let marks = Vec::from_iter(word.split_inclusive(|_| true));
            Pattern::of(&marks, marks.len())
        });
        let runs = words.windows(words.len().clamp(1, CLEAR_WIDTH));
        let spaced = runs.filter_map(|marks| Pattern::of(marks, words.len()));
        spelt.chain(spaced).collect()
    }

    fn of(marks: &[&'t str], width: usize) -> Option<Pattern<'t>> {
        let count = |mark| marks.iter().filter(|&&other| other == mark).count();
        let first = *marks.get(2).and(marks.first())?;
        let (common, rare) = match marks.iter().find(|&&mark| mark != first) {
            Some(&other) if count(first) + count(other) < marks.len() => return None,
            Some(&other) if count(other) > count(first) => (other, Some(first)),
            other => (first, other.copied()),
        };
        // Many words have a letter twice.
        let is_word = count(common) < 3 && common.contains(char::is_alphabetic);
        (!is_word && !has_digit(common)).then_some(Pattern {
            common,
            rare,
            width,
        })
    }

    /// The first pattern of two marks in a line, unless it is an arrow or leads up to a value.
    pub(super) fn find<T>(line: &'t str, marks: &Marks<T>) -> Option<Pattern<'t>> {
        let is_mark = |rare: &str| {
            marks.is_cell(rare)
                || rare.chars().count() == 1 && !"<>:".contains(rare) && !has_digit(rare)
        };
        let all = Pattern::all(line).into_iter();
        all.filter(|pattern| pattern.rare.is_some_and(is_mark))
            .min_by_key(|pattern| !pattern.is_clear(marks))
    }

    /// Tells whether it could be nothing but a row: it has a piece such as `Q`, among unknown
    /// marks.
    pub(super) fn is_clear<T>(&self, marks: &Marks<T>) -> bool {
        let is_piece = |rare: &str| {
            marks.is_cell(rare)
                && rare.contains(|c: char| c.is_alphabetic() || ('♔'..='♟').contains(&c))
        };
        self.width >= CLEAR_WIDTH && self.rare.is_some_and(is_piece) && !marks.is_cell(self.common)
    }

    /// Tells whether `line` could be another row of the same drawing.
    pub(super) fn is_repeated_in(&self, line: &str) -> bool {
        let is_alike = |other: &Pattern| {
            (other.common, other.width) == (self.common, self.width)
                && other.rare.is_none_or(|rare| Some(rare) == self.rare)
        };
        Pattern::all(line).iter().any(is_alike)
    }

    /// Why the row on this `line` cannot be read.
    pub(super) fn refusal<T>(&self, line: usize, text: &str, marks: &Marks<T>) -> ParseError {
        match self.rare.filter(|rare| !marks.is_cell(rare)) {
            _ if !marks.is_cell(self.common) => ParseError::UnknownFiller {
                line,
                token: excerpt(self.common),
            },
            Some(rare) => ParseError::UnknownCell {
                line,
                token: excerpt(rare),
            },
            None => ParseError::LeftOver {
                line,
                text: excerpt(text),
            },
        }
    }
}
