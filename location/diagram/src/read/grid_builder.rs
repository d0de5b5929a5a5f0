//! Gathers the lines that may be rows, and sorts them into grids, lines of numbers and labels.

use std::collections::{HashMap, VecDeque};

use super::found::{Form, Found, ParseError};
use super::frame::{drop_column_labels, settle_rules};
use super::row::Marks;
use super::table::{Field, Kind, Line, Spellings, Table};
use crate::typed::{excerpt, has_digit};

/// At four bytes each, these fill 160 MB. A line costs as much as `LINE_COST` more.
const MOST_FIELDS: usize = 40_000_000;
const LINE_COST: usize = 16;

pub(super) struct GridBuilder<'a, T> {
    pub(super) marks: Marks<'a, T>,
    spellings: Spellings,
    lines: Vec<Line>,
    fields: usize,
    has_grid: bool,
    /// The refusal of a line that could only be a malformed square, so does no harm beside a grid.
    refusal: Option<ParseError>,
}

impl<'a, T> GridBuilder<'a, T> {
    pub(super) fn new(cell: &'a dyn Fn(&str) -> Option<T>) -> Self {
        // No game has a mark 23, unless any number is one.
        let marks = Marks {
            cell,
            is_numbered: cell("23").is_some(),
            has_digit_rows: false,
            is_json: false,
            inner_bars: None,
        };
        GridBuilder {
            marks,
            spellings: Spellings::default(),
            lines: Vec::new(),
            fields: 0,
            has_grid: false,
            refusal: None,
        }
    }

    pub(super) fn push(
        &mut self,
        number: usize,
        text: &str,
        fields: &[&str],
        kind: Kind,
    ) -> Result<(), ParseError> {
        if self.lines.is_empty() && matches!(kind, Kind::Gap | Kind::Remark(..=2)) {
            return Ok(());
        }
        self.fields += fields.len() + LINE_COST;
        if self.fields > MOST_FIELDS {
            return Err(ParseError::TooLarge);
        }
        let is_numbered = self.marks.is_numbered;
        let fields = Vec::from_iter(
            fields
                .iter()
                .map(|text| self.spellings.keep(text, is_numbered)),
        );
        self.lines.push(Line {
            number,
            text: excerpt(text),
            fields,
            kind,
        });
        Ok(())
    }

    pub(super) fn refuse_without_grid(&mut self, refusal: ParseError) {
        self.refusal.get_or_insert(refusal);
    }

    /// Empties the sheet, and adds what it held to `found`.
    pub(super) fn settle(
        &mut self,
        size: Option<(usize, usize)>,
        found: &mut VecDeque<Found<T>>,
    ) -> Result<(), ParseError> {
        if std::mem::take(&mut self.fields) > 0 {
            for (line, text, form) in self.read()? {
                self.has_grid |= matches!(form, Form::Grid(_));
                found.push_back(Found {
                    line,
                    text,
                    size,
                    form,
                });
            }
        }
        let refusal = self.refusal.take().filter(|_| !self.has_grid);
        refusal.map_or(Ok(()), Err)
    }

    fn read(&mut self) -> Result<Vec<(usize, String, Form<T>)>, ParseError> {
        let mut lines = std::mem::take(&mut self.lines);
        let twos = |line: &Line| line.fields.iter().filter(|f| f.number() == Some(2)).count();
        let table = Table {
            marks: &self.marks,
            spellings: &self.spellings,
            repeats_a_step: lines.iter().map(twos).sum::<usize>() > 1
                && lines.iter().any(|line| twos(line) > 0 && !line.counts()),
        };
        drop_column_labels(&mut lines, &table);
        settle_blanks(&mut lines);
        settle_rules(&mut lines, &table);
        settle_remarks(&mut lines, &table)?;
        let mut found = Vec::new();
        for rows in tables(lines, &table)? {
            found.extend(table.read(rows)?);
        }
        Ok(found)
    }
}

/// Blank fields are squares if some column has both blank and filled ones. Otherwise they are
/// padding, and are dropped.
fn settle_blanks(lines: &mut [Line]) {
    let mut columns: Vec<[bool; 2]> = Vec::new();
    for row in lines.iter().filter(|line| line.is_row()) {
        columns.resize(columns.len().max(row.fields.len()), [false; 2]);
        for (seen, &field) in columns.iter_mut().zip(&row.fields) {
            seen[usize::from(field == Field::BLANK)] = true;
        }
    }
    if !columns.contains(&[true, true]) {
        lines
            .iter_mut()
            .for_each(|line| line.fields.retain(|&field| field != Field::BLANK));
    }
}

/// Treats a malformed row as a row, and a size, a count or a flag as a remark.
fn settle_remarks<T>(lines: &mut [Line], table: &Table<T>) -> Result<(), ParseError> {
    let rows = || lines.iter().filter(|line| line.is_row());
    let width = commonest_width(rows()).unwrap_or(0);
    let height = rows().filter(|row| row.fields.len() == width).count();
    let has_marks = rows().any(|row| row.fields.len() == width && !table.is_run(row));
    for at in 0..lines.len() {
        let [above, below] =
            [at.wrapping_sub(1), at + 1].map(|at| lines.get(at).is_some_and(Line::is_row));
        let line = &mut lines[at];
        let is_side = |n: i64| [width, height].contains(&(n as usize));
        let is_no_cell =
            |n: i64| n as usize >= width * height || has_marks && !table.is_cell(line.fields[0]);
        let numbers = Vec::from_iter(line.fields.iter().take(3).map(|field| field.number()));
        let is_label = match (line.kind, &numbers[..]) {
            (Kind::Remark(run), _)
                if width > 2 && line.fields.len() == width && (run > 2 || above || below) =>
            {
                line.kind = Kind::Row;
                continue;
            }
            (Kind::Remark(run), _)
                if run >= if width > 2 { width } else { 4 }
                    && (width > 2 || has_digit(&line.text)) =>
            {
                let (line, text) = (line.number, line.text.clone());
                return Err(ParseError::LeftOver { line, text });
            }
            (Kind::Headed, _) => height > 1 && line.fields.len() + 1 < width && has_marks,
            (Kind::Row, &[Some(n)]) if width > 1 => !above || below || is_side(n) || is_no_cell(n),
            (Kind::Row, &[Some(a), Some(b)])
                if width > 2 || has_marks && width == 2 && !table.is_cell(line.fields[0]) =>
            {
                !(above || below) || is_side(a) && is_side(b) || is_no_cell(a)
            }
            _ => false,
        };
        if is_label {
            line.kind = Kind::Remark(0);
        }
    }
    Ok(())
}

/// The width that accounts for the most fields.
fn commonest_width<'a>(rows: impl Iterator<Item = &'a Line>) -> Option<usize> {
    let mut rows_of_width = HashMap::new();
    for row in rows {
        *rows_of_width.entry(row.fields.len()).or_insert(0) += 1;
    }
    let weight = |&(width, rows): &(usize, usize)| (width * rows, rows);
    Some(rows_of_width.into_iter().max_by_key(weight)?.0)
}

/// Rows that touch, with the remark above them if there is one.
type Block = (Option<Line>, Vec<Line>);

/// Groups the rows. Blocks of one width belong together, unless each is a board of its own.
fn tables<T>(lines: Vec<Line>, table: &Table<T>) -> Result<Vec<Vec<Line>>, ParseError> {
    let (mut blocks, mut remark, mut last): (Vec<Block>, _, _) = (Vec::new(), None, None);
    for line in lines {
        let is_run = line.is_row().then(|| table.is_run(&line));
        match (std::mem::replace(&mut last, is_run), blocks.last_mut()) {
            _ if matches!(line.kind, Kind::Gap | Kind::Labels) => last = None,
            _ if line.is_row() && line.fields.is_empty() => last = None,
            _ if is_run.is_none() => remark = remark.or(Some(line)),
            (Some(false), Some((_, rows))) if is_run == Some(false) => rows.push(line),
            _ => blocks.push((remark.take(), vec![line])),
        }
    }
    let mut blocks = Vec::from_iter(blocks.into_iter().flat_map(|(mut remark, mut rows)| {
        let heights = table.stacked(&rows).unwrap_or(vec![rows.len()]);
        heights
            .into_iter()
            .map(move |height| (remark.take(), Vec::from_iter(rows.drain(..height))))
    }));
    for (_, rows) in blocks.iter().filter(|(_, rows)| table.is_drawn(rows)) {
        let width = commonest_width(rows.iter()).unwrap_or(0);
        if let Some(row) = rows.iter().find(|row| row.fields.len() != width) {
            let labels = table.labelled_edges(rows).iter().sum::<usize>();
            let [found, expected] = [row.fields.len(), width].map(|all| all.saturating_sub(labels));
            return Err(ParseError::Ragged {
                line: row.number,
                found,
                expected,
            });
        }
    }
    let mut tables = Vec::new();
    let shape = |(_, rows): &Block| (rows[0].fields.len(), table.is_drawn(rows));
    for group in blocks.chunk_by_mut(|a, b| shape(a) == shape(b)) {
        let is_part = |(_, rows): &&Block| table.is_drawn(rows) && !table.is_board(rows);
        let part = group.iter().find(|block| group.len() > 1 && is_part(block));
        let Some((line, text)) = part.map(|(_, rows)| (rows[0].number, rows[0].text.clone()))
        else {
            tables.extend(group.iter_mut().map(|(_, rows)| std::mem::take(rows)));
            continue;
        };
        let has_board = group
            .iter()
            .any(|block| block.1.len() > 2 && !is_part(&block));
        let rows = Vec::from_iter(group.iter_mut().flat_map(|(_, rows)| std::mem::take(rows)));
        match group[1..].iter_mut().find_map(|(remark, _)| remark.take()) {
            _ if table.cut(&rows).is_some() => {}
            _ if has_board && !table.is_board(&rows) => {
                return Err(ParseError::LeftOver { line, text });
            }
            Some(Line {
                number: line, text, ..
            }) => return Err(ParseError::Interrupted { line, text }),
            None => {}
        }
        tables.push(rows);
    }
    Ok(tables)
}
