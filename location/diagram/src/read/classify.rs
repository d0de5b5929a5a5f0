//! What a line is, judged by its own text alone.

use super::fold::CLOSERS;
use super::pattern::Pattern;
use super::phrase::Phrase;
use super::row::{Marks, RowLabel, has_tight_pairs, innermost, label_value, period};
use super::table::Kind;
use crate::argument::parse_size;
use crate::typed::{bare, has_digit, has_missing_value, has_word, whole_number};

/// A line that names one square, or one value, is no longer than this.
pub(super) const SHORT_LINE: usize = 60;

/// A line, or one part of a line that has rows in brackets.
pub(super) enum Class<'t> {
    /// What only ends the rows above it.
    Gap,
    /// The labels of columns.
    Labels,
    /// The end of a bracket that held a board.
    Close,
    /// A `^` that points at the board above.
    Pointer,
    Fen(&'t str),
    /// One mark over and over, or nothing but punctuation.
    Rule(Vec<&'t str>),
    Row(Row<'t>),
    /// It has the shape of a row, but cannot be read as one.
    Unreadable(Pattern<'t>),
    /// Squares, a size, named values, or a remark.
    Phrase(Phrase<'t>),
    /// The first class if the lines around it pass the test, and otherwise the second.
    Either(Test<'t>, Box<[Class<'t>; 2]>),
}

pub(super) struct Row<'t> {
    /// What introduces the row, if that could state a size or name a square.
    pub(super) aside: &'t str,
    pub(super) text: &'t str,
    pub(super) fields: Vec<&'t str>,
    pub(super) kind: Kind,
}

/// A question about a line that only the lines around it can answer.
pub(super) enum Test<'t> {
    /// Is `c1 c2 c3` above a row, whose columns it labels?
    AboveRow,
    /// Is a line that is mostly blank fields, like `b,,Q,`, the row before or after another?
    NextRow(RowLabel),
    /// Are two numbers a square? Each field is `true` if it is filled.
    Pair(Vec<bool>),
    /// Are three numbers, of which this is the first, a step and its square?
    Step { first: i64, is_headed: bool },
    /// Is `Q1 = 4` one of a series?
    InSeries,
    /// Do two of the lines next to it have this pattern too?
    Repeated(Pattern<'t>),
}

/// The parts of a line that is not blank and has no comment. `marks` says what can stand on a
/// square.
pub(super) fn classify<'t, T>(line: &'t str, marks: &Marks<T>) -> Vec<Class<'t>> {
    let class = if line.trim_start().starts_with('^') && !marks.is_cell("^") {
        Class::Pointer
    } else if let Some(fields) = long_row_of_steps(line).filter(|_| marks.is_numbered) {
        row("", line, fields)
    } else if let Some(fen) = fen_in(line) {
        Class::Fen(fen)
    } else if let Some(parts) = rows_in_brackets(line, marks) {
        return parts;
    } else {
        whole_line(line, marks)
    };
    // A bracket that was opened on an earlier line held a board.
    if line
        .trim_end_matches([' ', ',', ';', ')'])
        .ends_with([']', '}'])
        && matches!(class, Class::Row(_) | Class::Rule(_))
    {
        return vec![class, Class::Close];
    }
    vec![class]
}

fn row<'t>(aside: &'t str, text: &'t str, fields: Vec<&'t str>) -> Class<'t> {
    let kind = if has_word(aside) {
        Kind::Headed
    } else {
        Kind::Row
    };
    Class::Row(Row {
        aside,
        text,
        fields,
        kind,
    })
}

fn either<'t>(test: Test<'t>, yes: Class<'t>, no: Class<'t>) -> Class<'t> {
    Class::Either(test, Box::new([yes, no]))
}

/// Spares a large grid the search for other shapes.
#[inline]
fn long_row_of_steps(line: &str) -> Option<Vec<&str>> {
    let is_plain = |byte: u8| byte.is_ascii_digit() || byte == b' ';
    (line.len() > SHORT_LINE && line.bytes().all(is_plain))
        .then(|| Vec::from_iter(line.split_ascii_whitespace()))
        .filter(|fields| fields.len() > 3)
}

/// The rows that a line has in brackets, if it has any, and what stands beside them.
fn rows_in_brackets<'t, T>(line: &'t str, marks: &Marks<T>) -> Option<Vec<Class<'t>>> {
    let (mut parts, mut used) = (Vec::new(), 0);
    let shortest = if matches!(bare(line), "0" | "1") {
        1
    } else {
        3
    };
    for (start, end) in innermost(line) {
        let (before, rows) = (
            &line[used..start - 1],
            marks.rows_in(&line[start..end], shortest),
        );
        if rows.is_empty() {
            continue;
        }
        parts.push(Class::Phrase(Phrase::aside(before)));
        if rows.len() > 1 || used > 0 && before.contains(CLOSERS) {
            parts.push(Class::Gap);
        }
        let kind = if has_word(before) {
            Kind::Headed
        } else {
            Kind::Row
        };
        for text in rows {
            let fields = marks.fields(bare(text));
            parts.push(Class::Row(Row {
                aside: "",
                text,
                fields,
                kind,
            }));
        }
        used = end + 1;
    }
    if parts.is_empty() {
        return None;
    }
    parts.push(Class::Phrase(Phrase::aside(&line[used..])));
    parts.extend(line[used..].contains(CLOSERS).then_some(Class::Close));
    Some(parts)
}

fn whole_line<'t, T>(line: &'t str, marks: &Marks<T>) -> Class<'t> {
    let (heading, body) = marks.split_heading(line);
    let is_index = !heading.contains(['(', ',', '{']) || heading.ends_with(',');
    let has_brackets = innermost(if is_index { body } else { line })
        .next()
        .is_some();
    if has_brackets || has_tight_pairs(body) {
        return other_line(line, marks);
    }
    let fields = marks.fields(body);
    let is_banner = |mark| body.len() > 2 && body.trim().chars().all(|c| c == mark);
    if line.chars().all(|c| "-_=+|:~ \t,;\"[]{}".contains(c)) || "*#.".chars().any(is_banner) {
        return Class::Rule(fields);
    }
    let filled = Vec::from_iter(fields.iter().copied().filter(|field| !field.is_empty()));
    let count = filled.len();
    let others = Vec::from_iter((0..count).filter(|&at| !marks.is_value(filled[at])));
    let is_label = |&at: &usize| {
        let is_end = at == 0 || at + 1 == count;
        is_end
            && count > 2 + usize::from(has_digit(filled[at]))
            && label_value(filled[at]).is_some()
    };
    let is_size = body.contains(['x', 'X', '×']) && parse_size(body).is_ok();
    let class = if count == 0 || is_size {
        other_line(line, marks)
    } else if !others.iter().all(is_label) {
        let is_sparse = others == [0] && count < fields.len() && !has_digit(filled[0]);
        let other = other_line(line, marks);
        match RowLabel::of(&fields).filter(|_| is_sparse) {
            Some(label) => either(Test::NextRow(label), row("", body, fields), other),
            None => other,
        }
    } else {
        values(line, (heading, body), fields, &filled)
    };
    if others.is_empty() || !(counts_along(&filled) || count > 3 && counts_along(&filled[1..])) {
        class
    } else if has_digit(body) {
        either(Test::AboveRow, Class::Labels, class)
    } else {
        Class::Labels
    }
}

/// What is not made of known values is a phrase, unless it has the shape of a row.
fn other_line<'t, T>(line: &'t str, marks: &Marks<T>) -> Class<'t> {
    let phrase = Phrase::read(line);
    match phrase
        .squares
        .is_empty()
        .then(|| Pattern::find(line, marks))
        .flatten()
    {
        Some(pattern) if pattern.is_clear(marks) => Class::Unreadable(pattern),
        Some(pattern) => either(
            Test::Repeated(pattern),
            Class::Unreadable(pattern),
            Class::Phrase(phrase),
        ),
        None => Class::Phrase(phrase),
    }
}

/// A line of values is a row, unless they are few enough to be a square or a named number.
fn values<'t>(
    line: &'t str,
    (heading, body): (&'t str, &'t str),
    fields: Vec<&'t str>,
    filled: &[&str],
) -> Class<'t> {
    let numbers = Option::<Vec<_>>::from_iter(filled.iter().take(4).map(|f| whole_number(f)));
    let is_headed = !heading.is_empty();
    let aside = if has_word(heading) || heading.contains('=') {
        heading
    } else {
        ""
    };
    let phrase = || Class::Phrase(Phrase::read(line));
    let is_named = match numbers {
        Some(_) => fields.len() <= 2,
        None => has_word(heading),
    };
    match numbers.as_deref() {
        Some([_, _]) if is_headed => phrase(),
        Some([_, _]) => {
            let places = fields.iter().map(|field| !field.is_empty()).collect();
            either(Test::Pair(places), phrase(), row(aside, body, fields))
        }
        Some(&[first, _, _]) => either(
            Test::Step { first, is_headed },
            phrase(),
            row(aside, body, fields),
        ),
        _ if filled.len() == 1 && is_headed && is_named => {
            either(Test::InSeries, row(aside, body, fields), phrase())
        }
        _ => row(aside, body, fields),
    }
}

/// `c1 c2 c3` may be labels, but `b1 d2 a3` are squares.
fn counts_along(labels: &[&str]) -> bool {
    let mut names = labels
        .iter()
        .filter_map(|label| label.split_once(char::is_numeric));
    names
        .next()
        .is_none_or(|first| names.all(|name| name.0 == first.0))
        && period(labels.iter().map(|label| label_value(label))).is_some()
}

/// A date has slashes too, but no piece, and fewer parts than an empty board of any interest.
fn fen_in(text: &str) -> Option<&str> {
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

impl<T> Marks<'_, T> {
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
            && self.fields(self.split_heading(text).1).iter().all(is_field)
            && (after.contains('#')
                || !has_digit(after.trim_end().trim_end_matches(char::is_numeric)));
        if is_number || is_error || is_mark || after.starts_with('(') {
            text
        } else {
            before
        }
    }
}
