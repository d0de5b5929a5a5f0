//! What kind of line a line is, judged by itself and by the next few.

use super::row::{Marks, bare, has_tight_pairs, innermost, label_value, period, split_heading};
use crate::argument::parse_size;
use crate::typed::{has_digit, has_missing_value, has_word, whole_number};

pub(super) enum Shape<'t> {
    /// One mark over and over, or nothing but punctuation.
    Rule(Vec<&'t str>),
    ColumnLabels,
    /// What introduces a row, the row, and its fields.
    Row(&'t str, &'t str, Vec<&'t str>),
    Phrase,
}

/// What the lines above have shown.
pub(super) struct Above<'t> {
    pub(super) text: &'t str,
    /// The width of the row just above, if it is wider than a pair.
    pub(super) width: Option<usize>,
    pub(super) is_list: bool,
    pub(super) last_step: Option<i64>,
}

impl<T> Marks<'_, T> {
    /// The shape of a line with no row in brackets.
    pub(super) fn shape<'t>(&self, text: &'t str, above: Above, ahead: &str) -> Shape<'t> {
        let (heading, body) = split_heading(text);
        let is_index = !heading.contains(['(', ',', '{']) || heading.ends_with(',');
        if innermost(if is_index { body } else { text })
            .next()
            .is_some()
            || has_tight_pairs(body)
        {
            return Shape::Phrase;
        }
        let fields = self.fields(body);
        let is_banner = |mark| body.len() > 2 && body.trim().chars().all(|c| c == mark);
        if text.chars().all(|c| "-_=+|:~ \t,;\"[]{}".contains(c)) || "*#.".chars().any(is_banner) {
            return Shape::Rule(fields);
        }
        let filled = Vec::from_iter(fields.iter().copied().filter(|field| !field.is_empty()));
        let count = filled.len();
        let others = Vec::from_iter((0..count).filter(|&at| !self.is_value(filled[at])));
        let counts = |skip: usize| {
            // `c1 c2 c3` may be labels, but `b1 d2 a3` are squares.
            let labels = filled.get(skip..).unwrap_or_default();
            let mut names = labels
                .iter()
                .filter_map(|label| label.split_once(char::is_numeric));
            names
                .next()
                .is_none_or(|first| names.all(|name| name.0 == first.0))
                && period(labels.iter().map(|label| label_value(label))).is_some()
        };
        let is_above_row = || self.rows(ahead).next().is_some_and(|row| row.len() > 2);
        if !others.is_empty()
            && (counts(0) || count > 3 && counts(1))
            && (!has_digit(body) || is_above_row())
        {
            return Shape::ColumnLabels;
        }
        let is_label = |&at: &usize| {
            let is_end = at == 0 || at + 1 == count;
            is_end
                && count > 2 + usize::from(has_digit(filled[at]))
                && label_value(filled[at]).is_some()
        };
        let is_size = body.contains(['x', 'X', '×']) && parse_size(body).is_ok();
        let is_row = match count {
            _ if count == 0 || is_size || !others.iter().all(is_label) => false,
            _ if heading.is_empty() => !self.is_square(&fields, &above, ahead),
            _ if count == 3 && self.is_square(&fields, &above, ahead) => false,
            _ if count == 1 && is_in_series(above.text, text, ahead) => true,
            _ if count == 3 && above.last_step.is_some() => false,
            _ if count > 2 || heading.is_empty() => true,
            _ if filled.iter().all(|field| whole_number(field).is_some()) => {
                count == 1 && fields.len() > 2
            }
            _ => count > 1 || !has_word(heading),
        };
        if is_row {
            Shape::Row(heading, body, fields)
        } else {
            Shape::Phrase
        }
    }

    /// The fields of each next line, but for blanks and rules, as long as they are values.
    fn rows<'t>(&self, ahead: &'t str) -> impl Iterator<Item = Vec<&'t str>> {
        let lines = ahead
            .lines()
            .filter(|line| line.contains(|c| !" \t,;|+-=".contains(c)));
        let rows = lines
            .take_while(|line| !line.contains('('))
            .map(|line| self.fields(line));
        rows.take_while(|row| row.iter().skip(1).all(|field| self.is_value(field)))
    }

    /// Tells whether two numbers, or two after a step, are a square and not a row.
    fn is_square(&self, fields: &[&str], above: &Above, ahead: &str) -> bool {
        let numbers = |row: &[&str]| {
            let filled = row.iter().filter(|field| !field.is_empty()).take(4);
            filled
                .map(|field| whole_number(field))
                .collect::<Option<Vec<_>>>()
        };
        let places =
            |row: &[&str]| Vec::from_iter((0..row.len()).filter(|&at| !row[at].is_empty()));
        match numbers(fields).as_deref() {
            Some([_, _]) if above.is_list => true,
            Some([_, _]) if above.width != Some(fields.len()) => match self.rows(ahead).next() {
                Some(row) if places(&row) == places(fields) => numbers(&row).is_some(),
                None => above.width.is_none(),
                _ => above.width.is_none() && self.rows(ahead).take(2).any(|row| row.len() < 3),
            },
            Some(&[step, _, _]) if above.last_step.is_some_and(|last| step > 1 || last < 1) => true,
            Some(&[step @ (0 | 1), _, _]) if above.width.is_none() => {
                let next = self
                    .rows(ahead)
                    .take(2)
                    .map(|row| numbers(&row).filter(|row| row.len() == 3));
                let steps = Vec::from_iter(next.map(|row| Some(row?[0] - step)));
                let is_alone = self.is_numbered && above.text.is_empty() && ahead.trim().is_empty();
                is_alone || matches!(steps[..], [Some(1)] | [Some(1), Some(2)])
            }
            _ => false,
        }
    }

    /// A `#` opens a comment, unless it numbers something, is a spreadsheet's error, or is a mark.
    pub(super) fn without_comment<'t>(&self, text: &'t str) -> &'t str {
        let text = text.split("//").next().unwrap_or_default();
        let Some((before, after)) = text.split_once('#') else {
            let is_comment = text.starts_with(['%', '$']) || text.trim_start().starts_with("[,1]");
            return if is_comment { "" } else { text };
        };
        let is_number = !before.is_empty() && after.starts_with(|c: char| c.is_ascii_digit());
        let is_error =
            has_missing_value(text[before.len()..].split(' ').next().unwrap_or_default());
        let is_field = |field: &&str| self.is_value(field) || label_value(field).is_some();
        let is_mark = self.is_cell("#")
            && self.fields(split_heading(text).1).iter().all(is_field)
            && (after.contains('#')
                || !has_digit(after.trim_end().trim_end_matches(char::is_numeric)));
        if is_number || is_error || is_mark || after.starts_with('(') {
            text
        } else {
            before
        }
    }
}

/// Tells whether `text` is one of a series like `Q1 = 4`, `Q2 = 6`.
fn is_in_series(above: &str, text: &str, ahead: &str) -> bool {
    let name = |line: &str| {
        let (digits, letters): (String, String) = line
            .rsplit_once([':', '='])?
            .0
            .chars()
            .partition(char::is_ascii_digit);
        Some((digits.parse::<u32>().ok()?, letters.trim().to_owned()))
    };
    let follows = |a, b| {
        name(a)
            .zip(name(b))
            .is_some_and(|(a, b)| b.0.checked_sub(a.0) == Some(1) && a.1 == b.1)
    };
    follows(above, text) || follows(text, ahead.lines().next().unwrap_or_default())
}

/// A date has slashes too, but no piece, and fewer parts than an empty board of any interest.
pub(super) fn fen_in(text: &str) -> Option<&str> {
    text.find('/')?;
    let is_row =
        |row: &str| !row.is_empty() && row.chars().all(|c| "0123456789QNKRBPqnkrbp".contains(c));
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '/');
    words.find(|word| {
        let least = if word.contains(['Q', 'q', 'N', 'n']) {
            2
        } else {
            4
        };
        word.split('/').count() >= least && word.split('/').all(is_row)
    })
}

/// Where commas are decimal points, a spreadsheet may save the square `1;2` as `1,00;2,00`.
pub(super) fn without_decimal_commas(line: &str) -> Option<String> {
    let mut fields = line.split([';', '\t']).filter(|field| !field.is_empty());
    let is_whole = |field: &str| field.trim_matches('"').trim_end_matches('0').ends_with(',');
    (fields.clone().count() >= 2 && fields.all(is_whole)).then(|| line.replace(',', "."))
}

/// Tells whether a line is laid out like a square, but lacks one of its numbers.
pub(super) fn is_half_a_pair(line: &str) -> bool {
    let is_half = |number, other| {
        whole_number(bare(number)).is_some() && !has_digit(other) && !bare(other).is_empty()
    };
    match Vec::from_iter(line.split([',', ';', '\t']))[..] {
        [row, col] if is_half(row, col) || is_half(col, row) => true,
        _ => has_missing_value(line) && line.split([' ', '\t', ',', ';']).count() <= 3,
    }
}
