//! Reads a board that is drawn as rows of cells.
//!
//! The caller says which tokens are *cells*. Everything else that people put around a board is
//! recognised here: titles, frames, rules, row and column labels, and a spreadsheet's padding.

mod labels;
mod split;

use std::collections::HashMap;

use location::Location;

use crate::typed::{excerpt, has_word, plain};
use labels::{Labels, label_value};

/// A rectangle of at least one cell, as it was drawn: row 0 is the top, whatever its label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    cells: Vec<T>,
    /// The line of the text that each row came from.
    lines: Vec<usize>,
}

impl<T> Grid<T> {
    /// The height of the board.
    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    /// The width of the board.
    pub fn cols(&self) -> usize {
        self.cells.len() / self.rows()
    }

    /// The line of the text, counting from 1, that holds `row`.
    ///
    /// # Panics
    ///
    /// If the board has no such row.
    pub fn line(&self, row: usize) -> usize {
        self.lines[row]
    }

    /// Each square with its cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = (Location, &T)> {
        let cols = self.cols();
        let square = move |index| Location::new(index / cols, index % cols);
        (self.cells.iter().enumerate()).map(move |(index, cell)| (square(index), cell))
    }
}

/// Why a drawn board could not be read. Lines count from 1.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    #[error(
        "line {line} is a row of {found}, but the others have {expected} squares; make the rows \
         equally long, and mark an empty one with a dot"
    )]
    Ragged {
        line: usize,
        found: usize,
        expected: usize,
    },
    #[error("line {line}: `{token}` cannot stand on a square; correct it, or put a dot there")]
    UnknownCell { line: usize, token: String },
    #[error("line {line}: `{text}` interrupts the board; move it above the board, or remove it")]
    Interrupted { line: usize, text: String },
}

/// Reads the boards drawn in `text`. There are none if no line looks like a row, and several
/// only if they are square and set apart from each other.
///
/// `cell` gives the meaning of a token, or `None` if it is not a cell. It is asked about the
/// empty token where a spreadsheet or a table leaves some squares blank. A row without spaces,
/// such as `..Q.`, is taken a character at a time unless it is a cell as it stands.
///
/// A list of bare `row col` pairs is also a grid, of two columns, so a caller that takes both
/// forms must choose between them. Takes time and memory in proportion to the text.
///
/// ```
/// let text = "My board\n  a b c\n2 . . Q\n1 Q . .\n";
/// let is_queen = |token: &str| ["Q", "."].contains(&token).then_some(token == "Q");
/// let grid = &board_diagram::read_grids(text, is_queen).unwrap()[0];
/// assert_eq!((grid.rows(), grid.cols(), grid.line(0)), (2, 3, 3));
/// assert_eq!(grid.cells().filter(|&(_, &queen)| queen).count(), 2);
/// ```
pub fn read_grids<T>(
    text: &str,
    cell: impl Fn(&str) -> Option<T>,
) -> Result<Vec<Grid<T>>, GridError> {
    let text = plain(text);
    let is_cell = |token: &str| cell(token).is_some();
    let mut lines = split_lines(&text, &is_cell);
    let labels = Labels::new(lines.iter().map(|line| &line.tokens[..]), &is_cell);
    classify(&mut lines, &labels, &is_cell);
    settle_blanks(&mut lines);
    let Some(width) = commonest_width(&lines) else {
        return Ok(Vec::new());
    };
    settle_rules(&mut lines, width, &is_cell);
    for line in lines.iter_mut().filter(|line| line.kind == Kind::Damaged) {
        // A title such as `Size 3 3` is as wide as a board of three columns.
        let fits = line.tokens.len() == width && width > 3;
        line.kind = if fits { Kind::Row } else { Kind::Prose };
    }
    let lines = without_surroundings(&mut lines, width, &is_cell);
    strip_row_labels(lines, width, &labels)?;
    boards(lines)?
        .into_iter()
        .map(|rows| to_grid(&rows, &cell))
        .collect()
}

struct Line<'a> {
    number: usize,
    text: &'a str,
    tokens: Vec<&'a str>,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Row,
    /// Nothing but dashes and the like: a rule, unless the board marks empty squares that way.
    Rule,
    /// Nothing at all, a comment, or column labels.
    Gap,
    /// A word and then cells: a title, unless it is as wide as the board.
    Damaged,
    Prose,
}

impl Line<'_> {
    fn is_row(&self) -> bool {
        self.kind == Kind::Row
    }

    fn filled(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().copied().filter(|t| !t.is_empty())
    }
}

fn split_lines<'a>(text: &'a str, is_cell: &dyn Fn(&str) -> bool) -> Vec<Line<'a>> {
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        // A nested list, as programs print it, has all its rows on one line.
        let is_nested = line.contains("[[");
        let mut ends_row = false;
        let after_row = |c: char| std::mem::replace(&mut ends_row, c == ']') && c == ',';
        // So has a list of strings, such as `[".Q.", "Q.."]`.
        let is_row = |string: &str| string.len() > 2 && !is_cell(string);
        let has_strings =
            !is_nested && line.contains("[\"") && line.split('"').nth(1).is_some_and(is_row);
        let texts: Vec<&str> = match is_nested {
            true => line.split(after_row).collect(),
            false if has_strings => line.split('"').skip(1).step_by(2).collect(),
            false => vec![line],
        };
        lines.extend(texts.into_iter().map(|text| Line {
            number,
            text,
            tokens: split::tokens(text, is_cell),
            kind: Kind::Gap,
        }));
    }
    lines
}

fn classify(lines: &mut [Line], labels: &Labels, is_cell: &dyn Fn(&str) -> bool) {
    for line in lines.iter_mut() {
        let filled: Vec<&str> = line.filled().collect();
        let Some(&first) = filled.first() else {
            continue;
        };
        let is_label = !is_cell(first) && label_value(first).is_some() && filled.len() > 1;
        let squares = &filled[usize::from(is_label)..];
        let cells = squares.iter().filter(|token| is_cell(token)).count();
        let opens_with_word = has_word(squares[0]) && !is_cell(squares[0]);
        let is_comment = first.starts_with(['#', '/']) && cells < squares.len();
        line.kind = if line.text.chars().all(|c| "-_=+|:~ \t".contains(c)) {
            Kind::Rule
        } else if labels.head_columns(&line.tokens) {
            Kind::Gap
        } else if opens_with_word
            && cells >= 2
            && cells + 1 == squares.len()
            && !first.ends_with(':')
        {
            Kind::Damaged
        } else if is_comment {
            Kind::Gap
        } else if 2 * cells > squares.len() && !opens_with_word {
            Kind::Row
        } else {
            Kind::Prose
        };
    }
    // Whatever lies outside a frame only annotates the board.
    let is_framed = |line: &Line| line.text.contains('|');
    if lines.iter().any(|line| is_framed(line) && line.is_row()) {
        let outside = |line: &&mut Line| line.is_row() && !is_framed(line);
        (lines.iter_mut().filter(outside)).for_each(|line| line.kind = Kind::Prose);
    }
    // An empty board may be drawn with nothing but underscores or dashes.
    if !lines.iter().any(Line::is_row) {
        let is_empty_row = |line: &&mut Line| line.kind == Kind::Rule && line.filled().all(is_cell);
        (lines.iter_mut().filter(is_empty_row)).for_each(|line| line.kind = Kind::Row);
    }
}

/// Blank fields are squares if some column has both blank and filled ones. Otherwise they are
/// padding, and are dropped.
fn settle_blanks(lines: &mut [Line]) {
    let mut columns: Vec<[bool; 2]> = Vec::new();
    let mut shortest = usize::MAX;
    for row in lines.iter().filter(|line| line.is_row()) {
        columns.resize(columns.len().max(row.tokens.len()), [false; 2]);
        shortest = shortest.min(row.tokens.len());
        for (seen, token) in columns.iter_mut().zip(&row.tokens) {
            seen[usize::from(token.is_empty())] = true;
        }
    }
    let blanks_are_squares = columns.contains(&[true, true]);
    for line in lines {
        if !blanks_are_squares {
            line.tokens.retain(|token| !token.is_empty());
        } else if line.tokens.len() == shortest && line.filled().next().is_none() {
            line.kind = Kind::Row;
        }
    }
}

/// The width that accounts for the most tokens.
fn commonest_width(lines: &[Line]) -> Option<usize> {
    let mut rows_of_width = HashMap::new();
    for row in lines.iter().filter(|line| line.is_row()) {
        *rows_of_width.entry(row.tokens.len()).or_insert(0) += 1;
    }
    let weight = |&(width, rows): &(usize, usize)| (rows > 1, width * rows, width);
    Some(rows_of_width.into_iter().max_by_key(weight)?.0)
}

/// A line of dashes is an empty row if it has the board's width and the other rows use its mark.
fn settle_rules(lines: &mut [Line], width: usize, is_cell: &dyn Fn(&str) -> bool) {
    for mark in ["-", "_"].into_iter().filter(|mark| is_cell(mark)) {
        if (lines.iter()).any(|line| line.is_row() && line.tokens.contains(&mark)) {
            for line in lines.iter_mut().filter(|line| line.kind == Kind::Rule) {
                if line.tokens.len() == width && line.tokens.iter().all(|&token| token == mark) {
                    line.kind = Kind::Row;
                }
            }
        }
    }
}

/// The lines from the first row to the last. A row of the wrong width counts if it touches the
/// others, so that it is reported, unless it only states the board's size.
fn without_surroundings<'l, 'a>(
    lines: &'l mut [Line<'a>],
    width: usize,
    is_cell: &dyn Fn(&str) -> bool,
) -> &'l mut [Line<'a>] {
    let is_full = |line: &Line| line.is_row() && line.tokens.len() == width;
    let sides = [lines.iter().filter(|line| is_full(line)).count(), width];
    let is_side = |token: &str| token.parse().is_ok_and(|side| sides.contains(&side));
    let is_ragged = |line: &&Line| {
        let is_size = line.tokens.len() <= 2 && line.filled().all(is_side);
        let is_cell_or_number = |token: &str| is_cell(token) || token.parse::<u32>().is_ok();
        line.is_row() && line.filled().all(is_cell_or_number) && !is_size
    };
    let first = lines.iter().position(is_full).unwrap_or(0);
    let end = lines.iter().rposition(is_full).map_or(0, |last| last + 1);
    let above = lines[..first].iter().rev().take_while(is_ragged).count();
    let below = lines[end..].iter().take_while(is_ragged).count();
    &mut lines[first - above..end + below]
}

/// Checks that the rows are equally long, and removes the labels from either end of them.
fn strip_row_labels(lines: &mut [Line], width: usize, labels: &Labels) -> Result<(), GridError> {
    let mut rows: Vec<&mut Line> = lines.iter_mut().filter(|line| line.is_row()).collect();
    let labelled = |token: fn(&[&'_ str]) -> usize| {
        let edge: Vec<&str> = rows.iter().map(|r| r.tokens[token(&r.tokens)]).collect();
        labels.run_along(&edge)
    };
    let left = usize::from(width > 1 && labelled(|_| 0));
    let right = usize::from(width > left + 1 && labelled(|tokens| tokens.len() - 1));
    for row in &mut rows {
        if row.tokens.len() != width {
            return Err(GridError::Ragged {
                line: row.number,
                found: row.tokens.len().saturating_sub(left + right),
                expected: width - left - right,
            });
        }
        row.tokens.truncate(width - right);
        row.tokens.drain(..left);
    }
    Ok(())
}

/// Groups the rows into boards.
fn boards<'l, 'a>(lines: &'l [Line<'a>]) -> Result<Vec<Vec<&'l Line<'a>>>, GridError> {
    let rows: Vec<&Line> = lines.iter().filter(|line| line.is_row()).collect();
    let width = rows[0].tokens.len();
    let height = |run: &[Line]| run.iter().filter(|line| line.is_row()).count();
    let runs = lines.split(|line| matches!(line.kind, Kind::Gap | Kind::Prose));
    if width > 1 && runs.map(height).all(|rows| rows == 0 || rows == width) {
        return Ok(rows.chunks(width).map(<[_]>::to_vec).collect());
    }
    match lines.iter().find(|line| line.kind == Kind::Prose) {
        Some(line) => Err(GridError::Interrupted {
            line: line.number,
            text: excerpt(line.text),
        }),
        None => Ok(vec![rows]),
    }
}

fn to_grid<T>(rows: &[&Line], cell: impl Fn(&str) -> Option<T>) -> Result<Grid<T>, GridError> {
    let mut cells = Vec::new();
    for row in rows {
        for token in &row.tokens {
            cells.push(cell(token).ok_or_else(|| GridError::UnknownCell {
                line: row.number,
                token: excerpt(token),
            })?);
        }
    }
    let lines = rows.iter().map(|row| row.number).collect();
    Ok(Grid { cells, lines })
}
