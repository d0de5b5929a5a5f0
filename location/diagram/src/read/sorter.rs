//! Adds each line to the rows or to the list, or finds it to be a remark.

use std::collections::VecDeque;

use super::fold::CLOSERS;
use super::found::{Form, Found, Unread};
use super::gathered::{Gathered, is_unfinished};
use super::heading::Heading;
use super::line::{Above, Shape, fen_in, is_half_a_pair, without_decimal_commas};
use super::phrase::Phrase;
use super::row::{bare, innermost, period, split_heading, unboxed};
use super::sheet::Sheet;
use super::table::Kind;
use crate::list::{Gap, Written};
use crate::typed::{excerpt, has_digit, has_missing_value, has_word};

/// Words with which a remark inside a list opens another board.
const HEADINGS: &str = "solution answer board tour case test model example start starting";

/// A line that names one square, or one value, is no longer than this.
const SHORT_LINE: usize = 60;

pub(super) struct Sorter<'a, T> {
    pub(super) found: VecDeque<Found<T>>,
    pub(super) sheet: Sheet<'a, T>,
    pub(super) list: Gathered,
    pub(super) seen: Seen,
}

/// What the text has shown so far.
#[derive(Default)]
pub(super) struct Seen {
    pub(super) is_json: bool,
    line: usize,
    /// The start of the line above.
    above: String,
    size: [Option<usize>; 2],
    heading: Option<Heading>,
    has_grid: bool,
    /// Numbers under a `^` point at the board above.
    is_under_pointer: bool,
    /// A line that is wrong if a list follows it.
    doubt: Option<Unread>,
}

impl<T> Sorter<'_, T> {
    pub(super) fn size(&self) -> Option<(usize, usize)> {
        let [rows, cols] = self.seen.size;
        rows.or(cols).zip(cols)
    }

    pub(super) fn expects_plain_squares(&self) -> bool {
        let Seen { doubt, heading, .. } = &self.seen;
        self.list.is_long()
            && self.list.last_step.is_none()
            && doubt.is_none()
            && heading.as_ref().is_none_or(Heading::is_plain)
    }

    /// Takes the next line. `ahead` is some of the text after it.
    pub(super) fn accept(&mut self, line: usize, text: &str, ahead: &str) -> Result<(), Unread> {
        let (text, seen) = (self.sheet.marks.without_comment(text), &mut self.seen);
        let is_pointed = seen.is_under_pointer && text.chars().all(|c| "0123456789 ,".contains(c));
        seen.is_under_pointer = text.trim().starts_with('^') || is_pointed && has_digit(text);
        seen.line = line;
        if text.trim_matches(' ').is_empty() || seen.is_under_pointer {
            return self.sheet.push(line, "", &[], Kind::Gap);
        } else if !has_digit(text) {
            seen.heading = Heading::read(text).or(seen.heading.take());
        } else if let Some(fields) = seen
            .heading
            .as_ref()
            .and_then(|heading| heading.select(text))
        {
            let mut phrase = Phrase::read(&fields);
            self.list
                .pair_bare_numbers(&mut phrase, seen.heading.as_ref());
            if !phrase.squares.is_empty() {
                if seen
                    .heading
                    .as_mut()
                    .is_some_and(|heading| heading.opens_board(text))
                {
                    self.list.gap = Some(Gap::Heading);
                }
                return self.add_squares(&phrase, text);
            } else if has_digit(&fields) && (self.list.count == 0 || has_missing_value(&fields)) {
                return Err(self.not_a_square(text));
            }
        }
        // Long files are spared the search for other shapes.
        let is_plain = |byte: u8| byte.is_ascii_digit() || byte == b' ';
        if self.list.is_long() && text.len() < SHORT_LINE {
            return self.accept_phrase(text, ahead, false);
        } else if text.len() > SHORT_LINE
            && self.sheet.marks.is_numbered
            && text.bytes().all(is_plain)
            && let fields @ [_, _, _, _, ..] = &Vec::from_iter(text.split_ascii_whitespace())[..]
        {
            return self.add_row(text, fields, false);
        }
        match (fen_in(text), unboxed(text)) {
            (Some(fen), _) => {
                self.finish()?;
                self.emit(text, Form::Fen(fen.into()));
            }
            (_, Some(row)) => self.accept_text(&row, ahead)?,
            _ => self.accept_brackets(text, ahead)?,
        }
        self.seen.above.clear();
        self.seen.above.extend(text.chars().take(SHORT_LINE));
        Ok(())
    }

    /// Takes the rows that a line has in brackets, and what stands beside them.
    fn accept_brackets(&mut self, text: &str, ahead: &str) -> Result<(), Unread> {
        let mut used = 0;
        for (start, end) in innermost(text) {
            let shortest = if matches!(bare(text), "0" | "1") {
                1
            } else {
                3
            };
            let rows = self.sheet.marks.rows_in(&text[start..end], shortest);
            let before = &text[used..start - 1];
            if !rows.is_empty() {
                self.accept_phrase(before, "", true)?;
                if rows.len() > 1 || used > 0 && before.contains(CLOSERS) {
                    self.sheet.push(self.seen.line, "", &[], Kind::Gap)?;
                }
                used = end + 1;
            }
            for row in rows {
                self.add_row(row, &self.sheet.marks.fields(bare(row)), has_word(before))?;
            }
        }
        match used {
            0 => self.accept_text(text, ahead),
            _ => self.accept_phrase(&text[used..], "", true),
        }
    }

    fn accept_text(&mut self, text: &str, ahead: &str) -> Result<(), Unread> {
        let row = self.sheet.lines.last().filter(|line| line.is_row());
        let above = Above {
            text: &self.seen.above,
            width: row.map(|row| row.fields.len()).filter(|&width| width > 2),
            is_list: self.list.count > 0,
            last_step: self.list.last_step,
        };
        match self.sheet.marks.shape(text, above, ahead) {
            Shape::Rule(fields) => {
                self.list.gap = self
                    .list
                    .gap
                    .max(text.contains(CLOSERS).then_some(Gap::Bracket));
                self.sheet.push(self.seen.line, text, &fields, Kind::Rule)
            }
            Shape::ColumnLabels => self.sheet.push(self.seen.line, "", &[], Kind::Gap),
            Shape::Row(heading, row, fields) => {
                if has_word(heading) || heading.contains('=') {
                    self.accept_phrase(heading, "", true)?;
                }
                self.add_row(row, &fields, has_word(heading))
            }
            Shape::Phrase => self.accept_phrase(text, ahead, false),
        }
    }

    /// Takes a line that is no row, or with `is_aside`, the part of one that is not.
    fn accept_phrase(&mut self, text: &str, ahead: &str, is_aside: bool) -> Result<(), Unread> {
        let decimal = without_decimal_commas(text);
        let mut phrase = Phrase::read(decimal.as_deref().unwrap_or(text));
        if let Some((values, is_bare)) = phrase.values.take() {
            return match text.split_once("}, {") {
                None => self.add_values(values, is_bare, text),
                Some(_) => text
                    .split_inclusive('}')
                    .try_for_each(|one| self.accept_phrase(one, "", true)),
            };
        }
        for &square in &phrase.ends {
            self.emit(text, Form::Mention(square));
        }
        let has_size = phrase.size != [None; 2]
            && (phrase.squares.len() != 1 || phrase.is_list || has_word(text));
        if has_size {
            self.state_size(phrase.size)?;
        } else if !is_aside {
            self.list
                .pair_bare_numbers(&mut phrase, self.seen.heading.as_ref());
        }
        if self.seen.is_json && phrase.says("queens squares") {
            self.list.gap = Some(Gap::Heading);
            if phrase.squares.is_empty() && text.replace(' ', "").contains(":[]") {
                self.emit(text, Form::Squares(Vec::new()));
            }
        }
        // Among lines that open with a step, `2,1` has lost a number.
        let has_steps = self.list.last_step.is_some()
            || self.seen.heading.as_ref().is_some_and(Heading::has_step);
        let is_bare = !text.contains(|c: char| c.is_alphabetic() || CLOSERS.contains(&c));
        phrase.is_broken |= has_steps && is_bare && phrase.numbers.is_empty();
        let is_continued = self.list.last_line == self.seen.line;
        let is_awaited = self.list.last_line + 1 == self.seen.line && self.list.is_unfinished;
        let goes_on = !is_aside && (is_continued || is_awaited || is_unfinished(text));
        if phrase.is_plain_list(goes_on, has_size) {
            self.list.wording.clear();
            return self.add_squares(&phrase, text);
        } else if let Some(wording) =
            phrase.as_sentence(&self.list.wording, ahead, self.sheet.marks.is_numbered)
        {
            self.list.wording = wording;
            return self.add_squares(&phrase, text);
        }
        self.doubt_remark(&phrase, text, ahead, is_aside || has_size)?;
        self.add_remark(text, is_aside)
    }

    /// Passes on the squares in a remark, and refuses one that looks like a spoilt part of a list.
    fn doubt_remark(
        &mut self,
        phrase: &Phrase,
        text: &str,
        ahead: &str,
        is_known: bool,
    ) -> Result<(), Unread> {
        let squares = phrase.squares.iter().map(|(_, square)| square);
        squares
            .chain(&phrase.loose_pairs)
            .for_each(|&square| self.emit(text, Form::Mention(square)));
        self.list.gap = self.list.gap.max(phrase.closing);
        let (count, is_open) = (phrase.squares.len(), self.list.count > 0);
        let touches = if is_open {
            self.list.last_line + 1 == self.seen.line
        } else {
            !ahead.starts_with('\n')
        };
        let is_spoilt = count > 2
            || phrase.is_broken && count > 0
            || !is_known
                && (!phrase.is_worded()
                    || phrase.has_loose_step
                    || touches && is_half_a_pair(text));
        if !has_digit(text) {
            return Ok(());
        } else if is_spoilt && (is_open || count > 2) {
            return Err(self.not_a_square(text));
        } else if is_open && phrase.says(HEADINGS) {
            (self.list.gap, self.list.last_step, self.seen.doubt) =
                (Some(Gap::Heading), None, None);
        } else if self.seen.doubt.is_none()
            && (is_spoilt || is_open && self.list.gap < Some(Gap::Bracket))
        {
            self.seen.doubt = Some(self.not_a_square(text));
        }
        Ok(())
    }

    fn add_remark(&mut self, text: &str, is_aside: bool) -> Result<(), Unread> {
        let marks = &self.sheet.marks;
        let (run, mut fields) = (marks.longest_run(text), marks.fields(split_heading(text).1));
        let values = fields
            .iter()
            .filter(|field| !field.is_empty() && marks.is_value(field));
        if 2 * values.count() <= fields.len()
            || is_aside
            || fields.len() <= 3 && has_word(fields[0])
        {
            fields.clear();
        }
        match is_aside && run < 3 {
            true => Ok(()),
            false => self
                .sheet
                .push(self.seen.line, text, &fields, Kind::Remark(run)),
        }
    }

    fn add_row(&mut self, text: &str, fields: &[&str], is_headed: bool) -> Result<(), Unread> {
        self.end_list();
        let kind = if is_headed { Kind::Headed } else { Kind::Row };
        self.sheet.push(self.seen.line, text, fields, kind)
    }

    /// Names that count along make a run of their values. Others are rows, each with its column.
    fn add_values(
        &mut self,
        mut values: Vec<(i64, i64)>,
        is_bare: bool,
        text: &str,
    ) -> Result<(), Unread> {
        values.sort_unstable();
        let counts = period(values.iter().map(|&(name, _)| Some(name))) == Some(values.len());
        if counts && (!is_bare || self.sheet.marks.is_numbered) {
            let fields = Vec::from_iter(values.iter().map(|(_, value)| value.to_string()));
            return self.add_row(
                text,
                &Vec::from_iter(fields.iter().map(String::as_str)),
                false,
            );
        }
        let mut phrase = Phrase::default();
        phrase.squares.extend(
            values
                .iter()
                .map(|&(row, col)| (Gap::None, Written::Pair(row, col))),
        );
        phrase.closing = text.contains('}').then_some(Gap::Heading);
        self.add_squares(&phrase, text)
    }

    fn add_squares(&mut self, phrase: &Phrase, text: &str) -> Result<(), Unread> {
        self.end_sheet()?;
        self.list.add_all(self.seen.line, phrase, text);
        Ok(())
    }

    fn state_size(&mut self, [rows, cols]: [Option<usize>; 2]) -> Result<(), Unread> {
        let [old_rows, old_cols] = self.seen.size;
        let size = [
            rows.or(old_rows.filter(|_| old_rows != old_cols)),
            cols.or(old_cols),
        ];
        if size != self.seen.size && self.list.last_line != self.seen.line {
            self.finish()?;
        }
        self.seen.size = size;
        Ok(())
    }

    pub(super) fn pass_on_list(&mut self) {
        let squares = self.list.take();
        if let Some(line) = squares.first().map(|first| first.line) {
            let (text, size, form) = (self.list.text.clone(), self.size(), Form::Squares(squares));
            self.found.push_back(Found {
                line,
                text,
                size,
                form,
            });
        }
    }

    fn end_list(&mut self) {
        if self.list.count > 0 {
            self.pass_on_list();
            (self.list, self.seen.doubt) = (Gathered::default(), None);
        }
    }

    /// Passes on the rows. Beside a grid, what could only have spoilt a list does no harm.
    fn end_sheet(&mut self) -> Result<(), Unread> {
        for found in self.sheet.settle(self.size())? {
            self.seen.has_grid |= matches!(found.form, Form::Grid(_));
            self.found.push_back(found);
        }
        let doubt = self
            .seen
            .doubt
            .take()
            .filter(|_| !self.seen.has_grid || self.list.count > 0);
        doubt.map_or(Ok(()), Err)
    }

    /// Passes on all that has been gathered.
    pub(super) fn finish(&mut self) -> Result<(), Unread> {
        self.end_list();
        self.end_sheet()
    }

    fn emit(&mut self, text: &str, form: Form<T>) {
        let (line, text, size) = (self.seen.line, excerpt(text), self.size());
        self.found.push_back(Found {
            line,
            text,
            size,
            form,
        });
    }

    fn not_a_square(&self, text: &str) -> Unread {
        let (line, text) = (self.seen.line, excerpt(text));
        Unread::NotASquare { line, text }
    }
}
