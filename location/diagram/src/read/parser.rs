//! The state machine that adds each classified line to the rows or to the list.
//!
//! | In this state | A row | Squares | A remark with a number | A gap |
//! |---|---|---|---|---|
//! | `Outside`, `Rows`, `UnderPointer` | `Rows` | `List` | `Outside` | `Outside` |
//! | `List` | `Rows` | `List` | `Interrupted` | `List` |
//! | `Interrupted` | `Rows` | Refused | `Interrupted` | `Interrupted` |
//!
//! A remark such as `Solution 2` opens another list, so it leads back to `List`. A new size or a
//! FEN ends whatever is open, and leads to `Outside`.

use std::collections::VecDeque;

use super::classify::{Class, SHORT_LINE, classify};
use super::context::Context;
use super::fold::CLOSERS;
use super::found::{Form, Found, ParseError};
use super::grid_builder::GridBuilder;
use super::heading::{HalfHeading, Heading};
use super::list_builder::ListBuilder;
use super::phrase::Phrase;
use super::row::{RowLabel, period, unboxed};
use super::table::Kind;
use crate::list::{Gap, WrittenSquare};
use crate::typed::{excerpt, has_digit, has_missing_value, has_word, separator};

/// Words with which a remark inside a list opens another board.
const HEADINGS: &str = "solution answer board tour case test model example start starting";

enum State {
    /// No list is open, and the line above was no row.
    Outside,
    /// The line above was a row.
    Rows {
        width: usize,
    },
    /// The line above was a `^`, or the numbers that belong to one.
    UnderPointer,
    List,
    /// A line after the list may be a malformed square. This is the refusal if the list goes on.
    Interrupted(ParseError),
}

pub(super) struct Parser<'a, T> {
    state: State,
    pub(super) found: VecDeque<Found<T>>,
    pub(super) grid_builder: GridBuilder<'a, T>,
    pub(super) list: ListBuilder,
    /// The size and the heading that the text has last stated.
    size: [Option<usize>; 2],
    heading: Option<Heading>,
    half_heading: Option<HalfHeading>,
    line: usize,
    last_row: usize,
    last_label: Option<RowLabel>,
    /// The start of the last line that was not blank.
    above: String,
}

impl<'a, T> Parser<'a, T> {
    pub(super) fn new(grid_builder: GridBuilder<'a, T>) -> Self {
        let (found, list, size, heading, half_heading, line, last_row, above) = Default::default();
        Parser {
            state: State::Outside,
            found,
            grid_builder,
            list,
            size,
            heading,
            half_heading,
            line,
            last_row,
            last_label: None,
            above,
        }
    }

    pub(super) fn size(&self) -> Option<(usize, usize)> {
        let [rows, cols] = self.size;
        rows.or(cols).zip(cols)
    }

    pub(super) fn expects_plain_squares(&self) -> bool {
        matches!(self.state, State::List)
            && self.list.is_long()
            && self.list.last_step.is_none()
            && self.heading.as_ref().is_none_or(Heading::is_plain)
    }

    /// The last line that held a row, or a square of the list that is open.
    pub(super) fn last_used(&self) -> usize {
        self.last_row.max(self.list.last_line)
    }

    fn is_in_list(&self) -> bool {
        matches!(self.state, State::List | State::Interrupted(_))
    }

    /// Takes the next line. `ahead` is some of the text after it.
    pub(super) fn accept(
        &mut self,
        line: usize,
        text: &str,
        ahead: &str,
    ) -> Result<(), ParseError> {
        self.line = line;
        let text = self.grid_builder.marks.without_comment(text);
        if text.trim_matches(' ').is_empty() {
            self.grid_builder.marks.inner_bars = None;
            return self.add_line("", &[], Kind::Gap);
        } else if !has_digit(text) {
            if let Some(heading) = Heading::read(text) {
                (self.heading, self.half_heading) = (Some(heading), None);
            } else if has_word(text)
                && let Some(half) = HalfHeading::read(line, text)
            {
                (self.heading, self.half_heading) = (None, Some(half));
            } else if self.half_heading.is_some() && has_word(text) && separator(text).is_some() {
                self.half_heading = None;
            }
        } else if matches!(self.state, State::UnderPointer)
            && text.chars().all(|c| "0123456789 ,".contains(c))
            || self.accept_fields(text)?
        {
            return Ok(());
        } else if self.list.is_long() && text.len() < SHORT_LINE {
            // A long list is spared the search for other shapes, as long as it goes on.
            let phrase = self
                .list
                .pair_bare_numbers(Phrase::read(text), self.heading.as_ref());
            if !phrase.squares.is_empty() {
                return self.accept_phrase(phrase, ahead);
            }
        }
        let unboxed = unboxed(text);
        let redrawn = unboxed.as_deref().unwrap_or(text);
        for class in classify(redrawn, &self.grid_builder.marks) {
            self.step(class, redrawn, ahead)?;
        }
        self.above.clear();
        self.above.extend(text.chars().take(SHORT_LINE));
        Ok(())
    }

    /// Takes a line as the heading above it says, and tells whether that gave a square.
    fn accept_fields(&mut self, text: &str) -> Result<bool, ParseError> {
        let Some(fields) = self
            .heading
            .as_ref()
            .and_then(|heading| heading.select(text))
        else {
            return Ok(false);
        };
        let phrase = self
            .list
            .pair_bare_numbers(Phrase::read(&fields), self.heading.as_ref());
        if phrase.squares.is_empty() {
            let is_damaged =
                has_digit(&fields) && (!self.is_in_list() || has_missing_value(&fields));
            return if is_damaged {
                Err(self.not_a_square(text))
            } else {
                Ok(false)
            };
        }
        if self
            .heading
            .as_mut()
            .is_some_and(|heading| heading.opens_board(text))
        {
            self.list.gap = Some(Gap::Heading);
        }
        self.add_squares(&phrase, text)?;
        Ok(true)
    }

    fn step(&mut self, class: Class, text: &str, ahead: &str) -> Result<(), ParseError> {
        match class {
            Class::Either(test, classes) => {
                let ([yes, no], passes) = (*classes, self.context(text, ahead).passes(&test));
                self.step(if passes { yes } else { no }, text, ahead)
            }
            Class::Pointer if !self.is_in_list() => {
                self.state = State::UnderPointer;
                self.grid_builder.push(self.line, "", &[], Kind::Gap)
            }
            Class::Gap | Class::Pointer => self.add_line("", &[], Kind::Gap),
            Class::Labels => self.add_line(text, &[], Kind::Labels),
            Class::Close => self.grid_builder.push(self.line, "", &[], Kind::Gap),
            Class::Fen(fen) => {
                self.finish()?;
                self.emit(text, Form::Fen(fen.into()));
                Ok(())
            }
            Class::Rule(fields) => {
                self.grid_builder.marks.follow_rule(text);
                let gap = text.contains(CLOSERS).then_some(Gap::Bracket);
                self.list.gap = self.list.gap.max(gap);
                self.add_line(text, &fields, Kind::Rule)
            }
            Class::Row(row) => {
                if !row.aside.is_empty() {
                    self.accept_phrase(Phrase::aside(row.aside), "")?;
                }
                self.add_line(row.text, &row.fields, row.kind)
            }
            Class::Unreadable(pattern) => {
                Err(pattern.refusal(self.line, text, &self.grid_builder.marks))
            }
            Class::Phrase(phrase) if phrase.is_aside => self.accept_phrase(phrase, ""),
            Class::Phrase(phrase) => self.accept_phrase(phrase, ahead),
        }
    }

    fn context<'c>(&'c self, line: &'c str, ahead: &'c str) -> Context<'c, T> {
        Context {
            marks: &self.grid_builder.marks,
            above: &self.above,
            line,
            ahead,
            width: match self.state {
                State::Rows { width: width @ 3.. } => Some(width),
                _ => None,
            },
            last_label: self.last_label,
            is_in_list: self.is_in_list(),
            last_step: self.list.last_step,
        }
    }

    fn accept_phrase(&mut self, mut phrase: Phrase, ahead: &str) -> Result<(), ParseError> {
        let text = phrase.text;
        if let Some((values, is_bare)) = phrase.values.take() {
            if !text.contains("}, {") {
                return self.add_values(values, is_bare, text);
            }
            let mut dictionaries = text.split_inclusive('}').map(Phrase::aside);
            return dictionaries.try_for_each(|one| self.accept_phrase(one, ""));
        }
        for &square in &phrase.ends {
            self.emit(text, Form::Mention(square));
        }
        if phrase.states_size {
            self.state_size(phrase.size)?;
        }
        if self.grid_builder.marks.is_json && phrase.says("queens squares") {
            self.list.gap = Some(Gap::Heading);
            if phrase.squares.is_empty() && text.replace(' ', "").contains(":[]") {
                self.emit(text, Form::Squares(Vec::new()));
            }
        }
        let mut phrase = self.list.pair_bare_numbers(phrase, self.heading.as_ref());
        if phrase.is_plain_list(self.list.awaits(self.line)) {
            self.list.wording.clear();
        } else if let Some(wording) = phrase.as_sentence(
            &self.list.wording,
            ahead,
            self.grid_builder.marks.is_numbered,
        ) {
            self.list.wording = wording;
        } else {
            return self.add_remark(&phrase, ahead);
        }
        self.add_squares(&phrase, text)
    }

    /// Passes on the squares in a remark, and refuses one that looks like a malformed part of a
    /// list.
    fn add_remark(&mut self, phrase: &Phrase, ahead: &str) -> Result<(), ParseError> {
        let (text, squares) = (phrase.text, phrase.squares.iter().map(|(_, square)| square));
        for &square in squares.chain(&phrase.loose_pairs) {
            self.emit(text, Form::Mention(square));
        }
        self.list.gap = self.list.gap.max(phrase.closing);
        let touches_list = if self.is_in_list() {
            self.list.last_line + 1 == self.line
        } else {
            !ahead.starts_with('\n')
        };
        let refusal = self.not_a_square(text);
        match (&self.state, phrase.is_damaged(touches_list)) {
            _ if !has_digit(text) => {}
            _ if phrase.squares.len() > 2 => return Err(refusal),
            (State::List | State::Interrupted(_), true) => return Err(refusal),
            (State::List | State::Interrupted(_), false) if phrase.says(HEADINGS) => {
                (self.list.gap, self.list.last_step) = (Some(Gap::Heading), None);
                self.state = State::List;
            }
            (State::List, false) if self.list.gap < Some(Gap::Bracket) => {
                self.state = State::Interrupted(refusal);
            }
            (_, true) => self.grid_builder.refuse_without_grid(refusal),
            (_, false) => {}
        }
        let (marks, run) = (
            &self.grid_builder.marks,
            self.grid_builder.marks.longest_run(text),
        );
        if !phrase.is_aside {
            self.add_line(text, &marks.damaged_row(text), Kind::Remark(run))
        } else if run > 2 {
            self.add_line(text, &[], Kind::Remark(run))
        } else {
            Ok(())
        }
    }

    /// Names that count along make a run of their values. Others are rows, each with its column.
    fn add_values(
        &mut self,
        mut values: Vec<(i64, i64)>,
        is_bare: bool,
        text: &str,
    ) -> Result<(), ParseError> {
        values.sort_unstable();
        let counts = period(values.iter().map(|&(name, _)| Some(name))) == Some(values.len());
        if counts && (!is_bare || self.grid_builder.marks.is_numbered) {
            let fields = Vec::from_iter(values.iter().map(|(_, value)| value.to_string()));
            let fields = Vec::from_iter(fields.iter().map(String::as_str));
            return self.add_line(text, &fields, Kind::Row);
        }
        let mut phrase = Phrase::default();
        let square = |&(row, col)| (Gap::None, WrittenSquare::Pair(row, col));
        phrase.squares.extend(values.iter().map(square));
        phrase.closing = text.contains('}').then_some(Gap::Heading);
        self.add_squares(&phrase, text)
    }

    fn add_line(&mut self, text: &str, fields: &[&str], kind: Kind) -> Result<(), ParseError> {
        if matches!(kind, Kind::Row | Kind::Headed) {
            self.end_list();
            (self.last_row, self.last_label) = (self.line, RowLabel::of(fields));
            self.state = State::Rows {
                width: fields.len(),
            };
        } else if !self.is_in_list() {
            self.state = State::Outside;
        }
        self.grid_builder.push(self.line, text, fields, kind)
    }

    fn add_squares(&mut self, phrase: &Phrase, text: &str) -> Result<(), ParseError> {
        self.end_grids()?;
        if let State::Interrupted(refusal) = std::mem::replace(&mut self.state, State::List) {
            return Err(refusal);
        }
        if let (Some(half), [(_, WrittenSquare::Pair(..))]) =
            (&self.half_heading, &phrase.squares[..])
        {
            half.check(text)?;
        }
        self.list.add_all(self.line, phrase, text);
        Ok(())
    }

    fn state_size(&mut self, [rows, cols]: [Option<usize>; 2]) -> Result<(), ParseError> {
        let [old_rows, old_cols] = self.size;
        let size = [
            rows.or(old_rows.filter(|_| old_rows != old_cols)),
            cols.or(old_cols),
        ];
        if size != self.size && self.list.last_line != self.line {
            self.finish()?;
        }
        self.size = size;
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
        if self.is_in_list() {
            self.pass_on_list();
            self.list = ListBuilder::default();
        }
        self.state = State::Outside;
    }

    fn end_grids(&mut self) -> Result<(), ParseError> {
        self.grid_builder.settle(self.size(), &mut self.found)
    }

    /// Passes on all that has been gathered.
    pub(super) fn finish(&mut self) -> Result<(), ParseError> {
        self.end_list();
        self.end_grids()
    }

    fn emit(&mut self, text: &str, form: Form<T>) {
        let (line, text, size) = (self.line, excerpt(text), self.size());
        self.found.push_back(Found {
            line,
            text,
            size,
            form,
        });
    }

    fn not_a_square(&self, text: &str) -> ParseError {
        let (line, text) = (self.line, excerpt(text));
        ParseError::NotASquare { line, text }
    }
}
