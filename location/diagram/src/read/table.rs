//! Rows that belong together, kept at four bytes a field: their labels, and the boards in them.

use std::borrow::Cow;
use std::ops::Range;

use super::found::{Form, ParseError};
use super::row::{Marks, label_value, period};
use crate::grid::Grid;
use crate::typed::{excerpt, whole_number};

/// A number, or from `BLANK` up a single character, or from `LONGER` up a place in [`Spellings`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Field(u32);

impl Field {
    pub(super) const BLANK: Field = Field(1 << 31);
    const LONGER: u32 = Field::BLANK.0 + char::MAX as u32 + 1;

    pub(super) fn character(character: char) -> Field {
        Field(Field::BLANK.0 + character as u32)
    }

    pub(super) fn number(self) -> Option<i64> {
        (self.0 < Field::BLANK.0).then_some(self.0.into())
    }
}

#[derive(Default)]
pub(super) struct Spellings {
    longer: Vec<String>,
}

impl Spellings {
    pub(super) fn keep(&mut self, text: &str, is_numbered: bool) -> Field {
        // Among marks, the 0 that opens `0246135` counts.
        let is_exact =
            !is_numbered && text.len() > 3 && text.starts_with('0') && !text.contains('.');
        let number = whole_number(text).filter(|n| !is_exact || n.to_string() == text);
        let mut characters = text.chars();
        match (
            number.and_then(|n| i32::try_from(n).ok()),
            characters.next(),
            characters.next(),
        ) {
            (Some(number @ 0..), ..) => Field(number as u32),
            (_, only, None) => only.map_or(Field::BLANK, Field::character),
            _ => {
                const RECENT: usize = 8;
                let seen = self
                    .longer
                    .iter()
                    .rev()
                    .take(RECENT)
                    .position(|old| old == text);
                self.longer.extend(seen.is_none().then(|| text.into()));
                Field(Field::LONGER + (self.longer.len() - 1 - seen.unwrap_or(0)) as u32)
            }
        }
    }

    fn spell(&self, Field(code): Field) -> Cow<'_, str> {
        match code.checked_sub(Field::BLANK.0).map(char::from_u32) {
            None => code.to_string().into(),
            Some(Some('\0')) => "".into(),
            Some(Some(character)) => character.to_string().into(),
            Some(None) => (&self.longer[(code - Field::LONGER) as usize]).into(),
        }
    }
}

#[derive(Clone)]
pub(super) struct Line {
    pub(super) number: usize,
    pub(super) text: String,
    pub(super) fields: Vec<Field>,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Row,
    /// A row after words, like `Solution 1: 2 4 1 3`.
    Headed,
    /// One mark over and over: a rule, unless the board has such rows.
    Rule,
    /// Nothing at all, or a comment.
    Gap,
    /// The labels of columns.
    Labels,
    /// Words, with up to this many values in a row. It has fields if it may be a malformed row.
    Remark(usize),
}

impl Line {
    pub(super) fn is_row(&self) -> bool {
        matches!(self.kind, Kind::Row | Kind::Headed)
    }

    pub(super) fn filled(&self) -> impl Iterator<Item = Field> {
        self.fields
            .iter()
            .copied()
            .filter(|&field| field != Field::BLANK)
    }

    /// Tells whether its numbers count along, as the labels of columns do. Three or more may
    /// follow a mark in the corner.
    pub(super) fn counts(&self) -> bool {
        let has_corner = self.filled().next().is_some_and(|f| f.number().is_none())
            && self.filled().nth(3).is_some();
        period(self.filled().skip(has_corner.into()).map(Field::number)).is_some()
    }
}

/// Judges rows against the text that they came from.
pub(super) struct Table<'a, T> {
    pub(super) marks: &'a Marks<'a, T>,
    pub(super) spellings: &'a Spellings,
    /// A tour has one step 2, however it counts and marks its blanks. Another shows labels.
    pub(super) repeats_a_step: bool,
}

impl<T> Table<'_, T> {
    pub(super) fn is_cell(&self, field: Field) -> bool {
        self.marks.is_numbered && field.number().is_some()
            || self.marks.is_cell(&self.spellings.spell(field))
    }

    /// Tells whether a row is too full of other numbers to be marks and their labels.
    pub(super) fn is_run(&self, row: &Line) -> bool {
        let mut others = row
            .fields
            .iter()
            .filter(|&&f| f.number().is_some() && !self.is_cell(f));
        others
            .next()
            .is_some_and(|first| others.any(|other| other != first))
    }

    /// Tells whether rows are cells, but for their labels and a mistake or two.
    pub(super) fn is_drawn(&self, rows: &[Line]) -> bool {
        const SAMPLE: usize = 1000;
        let fields = rows.iter().flat_map(|row| &row.fields).take(SAMPLE);
        let cells = fields.clone().filter(|&&field| self.is_cell(field));
        let has_marks = cells.clone().any(|field| field.number().is_none());
        (if has_marks { 6 } else { 5 }) * cells.count() >= 3 * fields.count()
    }

    /// The character and the length of a field that could be a piece of a rule, like `--`.
    pub(super) fn stroke(&self, field: Field) -> Option<(char, usize)> {
        let text = self.spellings.spell(field);
        let first = text.chars().next().filter(|&c| "-_*#".contains(c))?;
        text.chars()
            .all(|c| c == first)
            .then_some((first, text.len()))
    }

    /// Tells whether the fields at one `end` of the rows are their labels.
    pub(super) fn has_labels<'r>(
        &self,
        rows: impl Iterator<Item = &'r Line> + Clone,
        end: fn(&[Field]) -> Option<&Field>,
    ) -> bool {
        let edge = rows.filter_map(|row| end(&row.fields).copied());
        let side = period(
            edge.clone()
                .map(|field| label_value(&self.spellings.spell(field))),
        );
        let could_be_cells = || edge.clone().all(|field| self.is_cell(field));
        side.is_some_and(|side| !could_be_cells() || side >= 3 && self.repeats_a_step)
    }

    /// Whether the left and the right edge are labels, as the number of fields to leave out.
    pub(super) fn labelled_edges(&self, rows: &[Line]) -> [usize; 2] {
        let is_labelled = |end| self.has_labels(rows.iter(), end);
        let width = rows.iter().map(|row| row.fields.len()).min().unwrap_or(0);
        let left = usize::from(width > 1 && is_labelled(<[_]>::first));
        [
            left,
            usize::from(width > left + 1 && is_labelled(<[_]>::last)),
        ]
    }

    fn columns(&self, rows: &[Line]) -> Range<usize> {
        let [left, right] = self.labelled_edges(rows);
        left..rows[0].fields.len() - right
    }

    /// Tells whether rows are a board by themselves: a square of marks, or a numbering.
    pub(super) fn is_board(&self, rows: &[Line]) -> bool {
        let columns = self.columns(rows);
        match self.marks.is_numbered {
            true => rows.len() > 1 && is_numbering(rows, columns, 0),
            false => rows.len() == columns.len(),
        }
    }

    /// The height of each board, if rows hold whole boards of different shapes, one under another.
    pub(super) fn stacked(&self, rows: &[Line]) -> Option<Vec<usize>> {
        let runs = Vec::from_iter(rows.chunk_by(|a, b| a.fields.len() == b.fields.len()));
        if runs.len() == 1 && !(self.marks.is_numbered && self.repeats_a_step) {
            return None;
        }
        let mut heights = Vec::new();
        for mut run in runs {
            while !run.is_empty() {
                // A tour is whole when it has as many squares as its highest step.
                let (width, mut highest) = (run[0].fields.len(), 0);
                let ends_tour = |(row, height): (&Line, usize)| {
                    highest = row
                        .fields
                        .iter()
                        .filter_map(|f| f.number())
                        .fold(highest, i64::max);
                    self.marks.is_numbered
                        && height > 2
                        && (height * width).wrapping_sub(highest as usize) <= 1
                };
                let height = run
                    .iter()
                    .zip(1..)
                    .position(ends_tour)
                    .map_or(run.len(), |last| last + 1);
                let board;
                (board, run) = run.split_at(height);
                heights.push((height > 2 && self.is_board(board)).then_some(height)?);
            }
        }
        Some(heights)
    }

    /// The height and width of the boards, if rows hold several with nothing between them.
    pub(super) fn cut(&self, rows: &[Line]) -> Option<(usize, usize)> {
        let (columns, height) = (self.columns(rows), rows.len());
        let width = columns.len();
        let fields = rows.iter().flat_map(|row| &row.fields[columns.clone()]);
        let tours = fields
            .filter(|field| field.number() == Some(2))
            .count()
            .max(1);
        let ways = match self.marks.is_numbered {
            true => [(height / tours, width), (height, width / tours)],
            false => [(width, width), (height, height)],
        };
        let is_full = |rows: &[Line], columns: Range<usize>| match self.marks.is_numbered {
            true => is_numbering(rows, columns, rows.len() * 2),
            false => rows
                .iter()
                .all(|row| row.fields[columns.clone()].windows(2).any(|w| w[0] != w[1])),
        };
        ways.into_iter().find(|&(tall, wide)| {
            let mut starts = columns.clone().step_by(wide.max(1));
            tall.min(wide) > 2
                && (tall, wide) != (height, width)
                && height % tall + width % wide == 0
                && starts.all(|at| rows.chunks(tall).all(|rows| is_full(rows, at..at + wide)))
        })
    }

    /// The grids in `rows`, or else their lines of numbers, each with its line and text.
    pub(super) fn read(
        &self,
        mut rows: Vec<Line>,
    ) -> Result<Vec<(usize, String, Form<T>)>, ParseError> {
        let (width, side) = (rows[0].fields.len(), rows[0].fields.len().isqrt());
        let is_varied = |fields: &[Field]| fields.iter().any(|&field| field != fields[0]);
        let is_flat = |row: &Line| {
            let part = if rows.len() == 1 { width } else { side };
            row.fields.iter().all(|&f| self.is_cell(f)) && row.fields.chunks(part).all(is_varied)
        };
        let could_be_flat = !self.marks.is_numbered && side > 2 && side * side == width;
        if could_be_flat && rows.len() != width && rows.iter().all(is_flat) {
            if rows.len() == side {
                // Each line could be a whole board, or a row of each of several side by side.
                let (line, text) = (rows[0].number, rows[0].text.clone());
                return Err(ParseError::LeftOver { line, text });
            }
            let folded = rows.iter().flat_map(|row| {
                row.fields.chunks(side).map(|fields| Line {
                    fields: fields.into(),
                    ..row.clone()
                })
            });
            rows = folded.collect();
        }
        let has_numbers = rows[0]
            .fields
            .iter()
            .any(|&field| whole_number(&self.spellings.spell(field)).is_some());
        let is_line = has_numbers && (rows.len() == 1 || rows[0].fields.len() == 1);
        if is_line || !self.is_drawn(&rows) {
            let numbers = |row: Line| {
                Ok((
                    row.number,
                    row.text.clone(),
                    Form::Numbers(self.convert(&row, &row.fields, &number)?),
                ))
            };
            return rows.into_iter().map(numbers).collect();
        }
        let columns = self.columns(&rows);
        let (tall, wide) = self.cut(&rows).unwrap_or((rows.len(), columns.len()));
        let mut grids = Vec::new();
        for rows in rows.chunks_mut(tall) {
            for start in columns.clone().step_by(wide) {
                let mut grid = Grid { rows: Vec::new() };
                for row in rows.iter_mut() {
                    let cells =
                        self.convert(row, &row.fields[start..start + wide], self.marks.cell)?;
                    grid.rows.push((row.number, cells));
                    if start + wide == columns.end {
                        row.fields = Vec::new(); // So that a large board is never held twice.
                    }
                }
                grids.push((rows[0].number, rows[0].text.clone(), Form::Grid(grid)));
            }
        }
        Ok(grids)
    }

    fn convert<U>(
        &self,
        row: &Line,
        fields: &[Field],
        read: &dyn Fn(&str) -> Option<U>,
    ) -> Result<Vec<U>, ParseError> {
        let mut values = Vec::with_capacity(fields.len());
        for text in fields.iter().map(|&field| self.spellings.spell(field)) {
            let unknown = || ParseError::UnknownCell {
                line: row.number,
                token: excerpt(&text),
            };
            values.push(read(&text).ok_or_else(unknown)?);
        }
        Ok(values)
    }
}

fn number(text: &str) -> Option<i64> {
    let is_blank = text.chars().all(|c| "_.?-".contains(c));
    whole_number(text).or(is_blank.then_some(-1))
}

/// Tells whether most numbers in these columns, and at least `least`, are different steps of a
/// tour of that board, which starts there.
fn is_numbering(rows: &[Line], columns: Range<usize>, least: usize) -> bool {
    let mut seen = vec![false; rows.len() * columns.len() + 2];
    let fields = rows.iter().flat_map(|row| &row.fields[columns.clone()]);
    let steps = fields
        .filter_map(|field| field.number())
        .filter(|&step| step > 0);
    let count = steps.clone().count();
    for step in steps {
        seen.get_mut(step as usize)
            .into_iter()
            .for_each(|seen| *seen = true);
    }
    let different = seen.iter().filter(|&&seen| seen).count();
    4 * different >= 3 * count && different >= least && (count == 0 || seen[1] || seen[2])
}
