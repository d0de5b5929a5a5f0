//! Resolves an ambiguous line, using the lines above it and the next few.

use super::classify::Test;
use super::row::{Marks, RowLabel};
use crate::typed::whole_number;

pub(super) struct Context<'c, T> {
    pub(super) marks: &'c Marks<'c, T>,
    /// The start of the last line that was not blank.
    pub(super) above: &'c str,
    pub(super) line: &'c str,
    /// Some of the text after the line.
    pub(super) ahead: &'c str,
    /// The width of the row just above, if it is wider than a pair.
    pub(super) width: Option<usize>,
    pub(super) last_label: Option<RowLabel>,
    pub(super) is_in_list: bool,
    pub(super) last_step: Option<i64>,
}

impl<T> Context<'_, T> {
    pub(super) fn passes(&self, test: &Test) -> bool {
        match *test {
            Test::AboveRow => self.rows_ahead().next().is_some_and(|row| row.len() > 2),
            Test::NextRow(label) => {
                let next = self.rows_ahead().next().and_then(|row| RowLabel::of(&row));
                [self.last_label, next]
                    .into_iter()
                    .flatten()
                    .any(|other| label.is_next_to(other))
            }
            Test::Pair(ref places) => self.is_in_list || self.opens_pairs(places),
            Test::Step { first, is_headed } => {
                let goes_on = |last: i64| is_headed || first > 1 || last < 1;
                self.last_step.is_some_and(goes_on) || self.opens_steps(first)
            }
            Test::Repeated(pattern) => {
                let is_frame = |line: &&str| {
                    line.chars().all(|c| "-+| ".contains(c)) && !pattern.is_repeated_in(line)
                };
                let below = self.ahead.lines().take(8).filter(|line| !is_frame(line));
                let is_alike = |line: &&str| pattern.is_repeated_in(line);
                usize::from(is_alike(&self.above)) + below.take(2).take_while(is_alike).count() >= 2
            }
            Test::InSeries => {
                let next = self.ahead.lines().next().unwrap_or_default();
                follows(self.above, self.line) || follows(self.line, next)
            }
        }
    }

    /// The fields of each next line, but for blanks and rules, as long as they are values.
    fn rows_ahead(&self) -> impl Iterator<Item = Vec<&str>> {
        let lines = self
            .ahead
            .lines()
            .filter(|line| line.contains(|c| !" \t,;|+-=:".contains(c)));
        let rows = lines
            .take_while(|line| !line.contains('('))
            .map(|line| self.marks.fields(line));
        rows.take_while(|row| row.iter().skip(1).all(|field| self.marks.is_value(field)))
    }

    /// Tells whether two numbers in these `places` open a list, and are no row with blank squares.
    fn opens_pairs(&self, places: &[bool]) -> bool {
        let is_alike = |row: &[&str]| {
            let filled = |at| {
                (
                    row.get(at).is_some_and(|field: &&str| !field.is_empty()),
                    places.get(at) == Some(&true),
                )
            };
            (0..row.len().max(places.len()))
                .map(filled)
                .all(|(theirs, ours)| theirs == ours)
        };
        match self.rows_ahead().next() {
            _ if self.width == Some(places.len()) => false,
            Some(row) if is_alike(&row) => numbers(&row).is_some(),
            None => self.width.is_none(),
            _ => self.width.is_none() && self.rows_ahead().take(2).any(|row| row.len() < 3),
        }
    }

    /// Tells whether the next lines count on from a `first` step, or it is the whole tour.
    fn opens_steps(&self, first: i64) -> bool {
        if !matches!(first, 0 | 1) || self.width.is_some() {
            return false;
        }
        let step =
            |row: Vec<&str>| numbers(&row).filter(|row| row.len() == 3)?[0].checked_sub(first);
        let steps = Vec::from_iter(self.rows_ahead().take(2).map(step));
        let is_alone = self.above.is_empty() && self.ahead.trim().is_empty();
        is_alone && self.marks.is_numbered || matches!(steps[..], [Some(1)] | [Some(1), Some(2)])
    }
}

/// The first few fields that are filled, if they are numbers.
fn numbers(row: &[&str]) -> Option<Vec<i64>> {
    let filled = row.iter().filter(|field| !field.is_empty());
    filled.take(4).map(|field| whole_number(field)).collect()
}

/// Tells whether two lines are like `Q1 = 4` and `Q2 = 6`.
fn follows(first: &str, second: &str) -> bool {
    let name = |line: &str| {
        let name = line.rsplit_once([':', '='])?.0;
        let (digits, letters): (String, String) = name.chars().partition(char::is_ascii_digit);
        Some((digits.parse::<u32>().ok()?, letters.trim().to_owned()))
    };
    let names = name(first).zip(name(second));
    names.is_some_and(|(a, b)| b.0.checked_sub(a.0) == Some(1) && a.1 == b.1)
}
