//! Splits a line into the fields of a row, leaving out its frame and its punctuation.

use super::fold::{CLOSERS, OPENERS};
use crate::argument::parse_size;
use crate::typed::{bare, has_digit, has_word, is_among, separator, whole_number};

/// What the caller takes for a cell.
pub(super) struct Marks<'a, T> {
    pub(super) cell: &'a dyn Fn(&str) -> Option<T>,
    /// Any number is a cell, as in a tour.
    pub(super) is_numbered: bool,
    /// The text has rows like `0100`.
    pub(super) has_digit_rows: bool,
    /// The text is JSON with this program's keys.
    pub(super) is_json: bool,
    /// How many bars a row has, under a rule with no outer bars, like `--|--|--`.
    pub(super) inner_bars: Option<usize>,
}

impl<T> Marks<'_, T> {
    pub(super) fn is_cell(&self, field: &str) -> bool {
        (self.cell)(field).is_some()
    }

    pub(super) fn is_value(&self, field: &str) -> bool {
        field.is_empty() || field == "?" || whole_number(field).is_some() || self.is_cell(field)
    }

    /// Tells rows of bits from a few numbers that happen to have only those digits.
    pub(super) fn look_for_digit_rows(&mut self, text: &str) {
        /// Labels on every side of a board make up to this many numbers for each row.
        const NUMBERS_A_ROW: usize = 5;
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '.');
        let numbers = words.filter(|word| has_digit(word));
        let is_row = |word: &&str| word.len() > 2 && word.bytes().all(|b| b == b'0' || b == b'1');
        let rows = Vec::from_iter(numbers.clone().filter(is_row));
        let are_enough = rows
            .first()
            .is_some_and(|row| rows.len() >= row.len().min(4));
        self.has_digit_rows = are_enough && NUMBERS_A_ROW * rows.len() >= numbers.count();
    }

    /// Learns from a rule whether a bar at the end of a row is a frame, or is beside a blank
    /// square.
    pub(super) fn follow_rule(&mut self, rule: &str) {
        if rule.contains('-') {
            let is_piece = |piece: &str| piece.contains('-');
            let bars = rule.matches('|').count();
            self.inner_bars = (bars > 1 && rule.split('|').all(is_piece)).then_some(bars);
        }
    }

    /// The fields of a line. An empty field of a spreadsheet or a table is kept.
    pub(super) fn fields<'a>(&self, line: &'a str) -> Vec<&'a str> {
        let Some(bars) = Some(line.matches('|').count()).filter(|&bars| bars > 0) else {
            return self.spell_out(separated(line));
        };
        // Bars separate the cells or runs of them, or frame a row and leave its labels outside.
        let mut line = line.trim();
        if self.inner_bars != Some(bars) {
            line = line.strip_prefix('|').unwrap_or(line);
            line = line.strip_suffix('|').unwrap_or(line);
        }
        let parts = line.split('|');
        let framed = parts.clone().map(|part| self.spell_out(separated(part)));
        let is_run =
            |part: &Vec<&str>| part.len() > 1 && part.iter().all(|field| self.is_value(field));
        if framed.clone().take(3).filter(is_run).count() > 1 {
            return framed.flatten().collect();
        }
        let row = framed
            .take(3)
            .max_by_key(Vec::len)
            .filter(|row| bars <= 2 && row.len() > 1);
        row.unwrap_or_else(|| self.spell_out(parts.map(bare).collect()))
    }

    /// Tells whether `word` is several cells with nothing between them, like `..Q.`.
    fn is_spelt(&self, word: &str) -> bool {
        let characters = word.split_inclusive(|_| true);
        let is_number =
            whole_number(word).is_some() && (!self.has_digit_rows || word.contains('.'));
        let is_decimal =
            word.contains('.') && word.contains(|c: char| c.is_ascii_digit() && c != '1');
        let is_dashed = word.contains('-') && word.contains(|c| matches!(c, '2'..='9'));
        !(is_number
            || is_decimal
            || is_dashed
            || is_among(word, "no no. to on of not")
            || self.is_cell(word)
            || self.is_numbered && has_digit(word))
            && 2 * characters.clone().filter(|c| self.is_cell(c)).count() > characters.count()
    }

    /// Takes `..Q.`, `3 ..Q. 3` or two such rows side by side a character at a time.
    fn spell_out<'a>(&self, fields: Vec<&'a str>) -> Vec<&'a str> {
        let filled = || fields.iter().copied().filter(|field| !field.is_empty());
        let mut runs = filled()
            .enumerate()
            .filter(|&(at, field)| label_value(field).is_none() || self.is_spelt(field) || at > 2);
        let Some((_, first)) = runs.clone().next() else {
            return fields;
        };
        if !runs.all(|(_, run)| run.chars().count() == first.chars().count() && self.is_spelt(run))
        {
            return fields;
        }
        let characters = |field: &'a str| {
            let is_spelt = self.is_spelt(field);
            field.split_inclusive(move |_| is_spelt)
        };
        filled().flat_map(characters).collect()
    }

    /// The rows that are listed in a bracket: `1, 4, 7`, or `1 4; 7 2`, or `".Q", "Q."`.
    pub(super) fn rows_in<'a>(&self, inside: &'a str, shortest: usize) -> Vec<&'a str> {
        let is_string = |item| bare(item).contains(' ') && item.contains(['"', '\'']);
        let has_rows = inside
            .split(',')
            .all(|item| is_string(item) || self.is_spelt(bare(item)));
        let is_matrix = inside.split(';').any(|row| row.trim().contains(' '));
        let is_end = |c| c == ';' && is_matrix || c == ',' && has_rows;
        let is_row = |row: &&str| {
            let fields = self.fields(bare(row));
            let is_mark = |field: &&str| whole_number(field).is_none() && self.is_cell(field);
            let values = fields.iter().filter(|field| self.is_value(field)).count();
            let is_drawn = fields.iter().all(is_mark) && (values > 1 || row.contains(['"', '\'']));
            (is_drawn || values >= shortest && 2 * values > fields.len()) && !has_tight_pairs(row)
        };
        let rows = Vec::from_iter(inside.split(is_end).filter(|row| !row.trim().is_empty()));
        let is_size = whole_number(inside).is_none() && parse_size(inside).is_ok();
        let is_other = inside.contains([':', '=']) || is_size;
        if !is_other && rows.iter().all(is_row) {
            rows
        } else {
            Vec::new()
        }
    }

    /// Splits off what introduces a row: `Row 3:`, `3:`, `25 >` or `Solution 1 =`.
    pub(super) fn split_heading<'a>(&self, line: &'a str) -> (&'a str, &'a str) {
        let line = match line.trim_start().split_at_checked(4) {
            Some((word, rest)) if word.eq_ignore_ascii_case("row ") => rest,
            _ => line,
        };
        let is_heading =
            |text: &str| text.contains(char::is_alphabetic) || label_value(text.trim()).is_some();
        // R numbers its rows as `[1]` or `[1,]`.
        let index = line
            .trim_start()
            .strip_prefix('[')
            .and_then(|rest| rest.split_once("] "));
        let index = index.filter(|(index, rest)| {
            !rest.contains(['=', ':']) && label_value(index.trim_end_matches(',')).is_some()
        });
        let is_mark = |sign: &str| line.matches(sign).nth(1).is_some() && self.is_cell(sign);
        let sign = line
            .rmatch_indices([':', '>', '='])
            .find(|(_, sign)| !is_mark(sign));
        let parts = sign.map(|(at, _)| (&line[..at], &line[at + 1..]));
        parts
            .filter(|(heading, _)| is_heading(heading))
            .or(index)
            .unwrap_or(("", line))
    }

    /// The fields of a remark if it could be a row with a mistake in it, and otherwise none.
    pub(super) fn damaged_row<'a>(&self, line: &'a str) -> Vec<&'a str> {
        let mut fields = self.fields(self.split_heading(line).1);
        let others = Vec::from_iter(fields.iter().filter(|f| f.is_empty() || !self.is_value(f)));
        // A tour may mark its unvisited squares with a sign that is not known, as in `x 5 x x`.
        let has_one_sign = others
            .iter()
            .all(|&other| other.chars().count() == 1 && other == others[0])
            && line.contains(char::is_alphanumeric);
        if 2 * others.len() >= fields.len() && !has_one_sign
            || fields.len() <= 3 && fields.first().is_some_and(|first| has_word(first))
        {
            fields.clear();
        }
        fields
    }

    /// The longest stretch of values in a line that has other things too.
    pub(super) fn longest_run(&self, line: &str) -> usize {
        let words = line
            .split(|c| " \t,;|[](){}".contains(c))
            .filter(|word| !word.is_empty());
        let runs = words.scan(0, |run, word| {
            *run = if self.is_value(bare(word)) {
                *run + 1
            } else {
                0
            };
            Some(*run)
        });
        runs.max().unwrap_or(0)
    }
}

/// Where each bracket that holds no other starts and ends, without the brackets themselves.
pub(super) fn innermost(line: &str) -> impl Iterator<Item = (usize, usize)> {
    // Most lines have no bracket, and a search for one character is quick.
    let has_bracket = CLOSERS.iter().any(|&closer| line.contains(closer));
    let (line, mut start) = (if has_bracket { line } else { "" }, None);
    let brackets = line.match_indices(|c| OPENERS.contains(&c) || CLOSERS.contains(&c));
    brackets.filter_map(move |(at, bracket)| {
        let next = bracket.starts_with(OPENERS).then_some(at + 1);
        std::mem::replace(&mut start, next)
            .filter(|_| next.is_none())
            .zip(Some(at))
    })
}

/// Redraws `[Q][ ][ ]` as `|Q| | |`.
pub(super) fn unboxed(line: &str) -> Option<String> {
    let boxes = Vec::from_iter(innermost(line));
    let is_single = |&(start, end): &(usize, usize)| !line[start..end].trim().contains([' ', ',']);
    let touch = |pair: &[(usize, usize)]| line[pair[0].1 + 1..pair[1].0 - 1].trim().is_empty();
    let are_cells = boxes.len() > 1 && boxes.iter().all(is_single) && boxes.windows(2).all(touch);
    let (&(start, _), &(_, end)) = boxes.first().zip(boxes.last()).filter(|_| are_cells)?;
    let cells = Vec::from_iter(boxes.iter().map(|&(start, end)| &line[start..end]));
    let (before, after) = (&line[..start - 1], &line[end + 1..]);
    (!has_word(before)).then(|| format!("{before}|{}|{after}", cells.join("|")))
}

/// Tells whether a line is like `0,0 1,2`.
pub(super) fn has_tight_pairs(line: &str) -> bool {
    let is_pair = |word: &str| word.trim_end_matches([',', ';']).matches(',').count() == 1;
    let has_fields = line.contains(['\t', '"']) || line.contains(';') && !line.contains("; ");
    !has_fields && line.trim().contains(' ') && line.split_whitespace().all(is_pair)
}

/// The place that a label names: 3 for `3`, `3.`, `r3`, `col3` or `c`.
pub(super) fn label_value(field: &str) -> Option<i64> {
    let field = field.trim_end_matches([':', '.', ')']);
    match field.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(i64::from(letter % 32)),
        _ => field
            .trim_start_matches(char::is_alphabetic)
            .parse::<u32>()
            .ok()
            .map(i64::from),
    }
}

/// What the first field of a row would name as a label, and how many fields the row has.
#[derive(Clone, Copy)]
pub(super) struct RowLabel {
    place: i64,
    width: usize,
}

impl RowLabel {
    pub(super) fn of(fields: &[&str]) -> Option<RowLabel> {
        let (place, width) = (label_value(fields.first()?)?, fields.len());
        Some(RowLabel { place, width })
    }

    pub(super) fn is_next_to(self, other: RowLabel) -> bool {
        self.width == other.width && self.place.abs_diff(other.place) == 1
    }
}

/// How far labels count, if they count up from 0, 1 or `a`, or down to it. The count may start
/// again, as it does beside the next board.
pub(super) fn period(labels: impl Iterator<Item = Option<i64>>) -> Option<usize> {
    let mut values = labels
        .collect::<Option<Vec<_>>>()
        .filter(|values| values.len() >= 2)?;
    if values[0] > values[1] {
        values.reverse();
    }
    let first = values[0];
    let period = values[1..].iter().take_while(|&&v| v != first).count() + 1;
    let is_count = |lap: &[i64]| lap.iter().copied().eq((first..).take(period));
    let is_long_enough = period >= 3 || period == values.len();
    (first <= 1 && is_long_enough && values.chunks(period).all(is_count)).then_some(period)
}

/// Splits at tabs, semicolons or commas if the line has them, and otherwise at spaces.
fn separated(line: &str) -> Vec<&str> {
    if let Some(separator) = separator(line) {
        let mut quoted = false;
        let ends_field = |c: char| {
            quoted ^= c == '"';
            c == separator && !quoted
        };
        let fields: Vec<&str> = line.split(ends_field).map(bare).collect();
        let spaced = fields.iter().filter(|field| field.contains(' ')).count();
        if !line.contains([']', '}']) && 4 * spaced <= fields.len() {
            return fields;
        }
    }
    let words = line.split([' ', '\t', ';', ',', '[', ']']).map(bare);
    words.filter(|word| !word.is_empty()).collect()
}
