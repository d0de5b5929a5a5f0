//! Reads a list of squares as a stream, in little memory however long the list or its lines.

mod heading;
mod line;
mod tokens;

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use crate::typed::excerpt;
use line::{Layout, Meaning};

/// A longer line is read in pieces.
const PIECE_BYTES: usize = 1 << 16;

/// A square as it was written. It may be off any board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written {
    /// A row and a column. Only the whole list can show whether they count from 0 or from 1.
    Pair(i64, i64),
    /// Chess notation: file 0 is `a`, and rank 1 is the bottom row.
    Chess { file: i64, rank: i64 },
}

impl Written {
    /// The row and column, from 0 at the top left, on a board of `rows` rows whose pairs count
    /// from `origin`.
    ///
    /// ```
    /// # use board_diagram::Written;
    /// assert_eq!(Written::Pair(1, 3).row_and_col(8, 1), (0, 2));
    /// assert_eq!(Written::Chess { file: 0, rank: 1 }.row_and_col(8, 1), (7, 0));
    /// ```
    #[inline]
    pub fn row_and_col(self, rows: usize, origin: i64) -> (i64, i64) {
        match self {
            Written::Pair(row, col) => (row.saturating_sub(origin), col.saturating_sub(origin)),
            Written::Chess { file, rank } => ((rows as i64).saturating_sub(rank), file),
        }
    }
}

/// One square of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The line that it is on, counting from 1.
    pub line: usize,
    pub square: Written,
}

/// Why a list could not be read. Lines count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ListError {
    #[error(
        "line {line}: cannot read `{text}` as the next square; write squares like `1 2`, \
         `(1, 2)` or `b3`"
    )]
    NotASquare { line: usize, text: String },
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Yields the squares listed in `text`, and stops after the first error.
///
/// A line holds `row col`, with spaces, a comma, a semicolon, a tab or bars between them and
/// perhaps a step number in front; or any number of `(row, col)`, `[row, col]`, `row,col` or `b3`.
/// A heading such as `col,row,note` says which fields to take. Titles, comments and closing remarks are passed over.
///
/// ```
/// # use board_diagram::{Written, read_squares};
/// let text = "Tour from (0, 0)\n(0, 0) -> (1, 2)\nb3\n";
/// let entries: Vec<_> = read_squares(text.as_bytes()).map(Result::unwrap).collect();
/// assert_eq!(entries.len(), 3);
/// assert_eq!((entries[1].line, entries[1].square), (2, Written::Pair(1, 2)));
/// ```
pub fn read_squares(text: impl BufRead) -> impl Iterator<Item = Result<Entry, ListError>> {
    let mut reader = Reader {
        text,
        line: 1,
        piece: Vec::new(),
        ready: VecDeque::new(),
        layout: Layout::default(),
        begun: false,
        interruption: None,
    };
    let mut more = true;
    std::iter::from_fn(move || {
        while reader.ready.is_empty() && more {
            more = false;
            match reader.read_more() {
                Ok(was_more) => more = was_more,
                Err(error) => return Some(Err(error)),
            }
        }
        reader.ready.pop_front().map(Ok)
    })
}

struct Reader<R> {
    text: R,
    line: usize,
    /// What is left of a line that is being read in pieces.
    piece: Vec<u8>,
    ready: VecDeque<Entry>,
    layout: Layout,
    begun: bool,
    /// A remark after some squares, which becomes an error if more squares follow.
    interruption: Option<ListError>,
}

impl<R: BufRead> Reader<R> {
    /// Reads at least one line or piece of a line, and tells whether there was any.
    fn read_more(&mut self) -> Result<bool, ListError> {
        let is_usual = self.piece.is_empty() && self.interruption.is_none();
        if is_usual && self.layout.is_plain() && self.read_plain_lines()? {
            return Ok(true);
        }
        let mut source = self.text.by_ref().take(PIECE_BYTES as u64);
        let length = source.read_until(b'\n', &mut self.piece)?;
        let ends_line = length < PIECE_BYTES || self.piece.ends_with(b"\n");
        let cut = match ends_line {
            true => self.piece.len(),
            false => after_last_square(&self.piece),
        };
        let piece: Vec<u8> = self.piece.drain(..cut).collect();
        self.accept(String::from_utf8_lossy(&piece).trim_end())?;
        self.line += usize::from(ends_line);
        Ok(length > 0)
    }

    /// The fast path for very long lists: takes plain lines straight from the buffer.
    fn read_plain_lines(&mut self) -> io::Result<bool> {
        let buffer = self.text.fill_buf()?;
        let buffer = &buffer[..buffer.len().min(PIECE_BYTES)];
        let mut rest = buffer;
        while let Some((square, after_line)) = plain_line(rest) {
            let line = self.line;
            self.ready.push_back(Entry { line, square });
            self.line += 1;
            rest = after_line;
        }
        let used = buffer.len() - rest.len();
        self.text.consume(used);
        self.begun |= used > 0;
        Ok(used > 0)
    }

    fn accept(&mut self, text: &str) -> Result<(), ListError> {
        let line = self.line;
        let not_a_square = || ListError::NotASquare {
            line,
            text: excerpt(text),
        };
        match self.layout.read(text, self.begun) {
            Meaning::Squares(squares) => {
                self.interruption.take().map_or(Ok(()), Err)?;
                self.begun = true;
                let entries = squares.into_iter().map(|square| Entry { line, square });
                self.ready.extend(entries);
            }
            Meaning::Remark if self.begun => _ = self.interruption.get_or_insert_with(not_a_square),
            Meaning::Size if !self.begun => {}
            Meaning::Remark | Meaning::Nothing => {}
            Meaning::Size | Meaning::Unreadable => return Err(not_a_square()),
        }
        Ok(())
    }
}

/// The square on a line such as `1 2`, `1,2` or `(1, 2)`, and what follows that line.
#[inline]
fn plain_line(bytes: &[u8]) -> Option<(Written, &[u8])> {
    let in_brackets = bytes.strip_prefix(b"(");
    let (row, rest) = leading_number(in_brackets.unwrap_or(bytes))?;
    let ([b',', b' ', rest @ ..] | [b' ' | b',' | b'\t', rest @ ..]) = rest else {
        return None;
    };
    let (col, rest) = leading_number(rest)?;
    let rest = match in_brackets {
        Some(_) => rest.strip_prefix(b")\n")?,
        None => rest.strip_prefix(b"\n")?,
    };
    Some((Written::Pair(row, col), rest))
}

/// The number that `bytes` starts with, and what follows it.
#[inline]
fn leading_number(bytes: &[u8]) -> Option<(i64, &[u8])> {
    const MOST_DIGITS: usize = 18;
    let mut number = 0;
    for (length, &byte) in bytes.iter().take(MOST_DIGITS).enumerate() {
        if !byte.is_ascii_digit() {
            return (length > 0).then_some((number, &bytes[length..]));
        }
        number = 10 * number + i64::from(byte - b'0');
    }
    None
}

/// Where to cut an overlong line so that no square is split.
fn after_last_square(piece: &[u8]) -> usize {
    let after_last = |marks: &[u8]| Some(piece.iter().rposition(|byte| marks.contains(byte))? + 1);
    let best_first: [&[u8]; 3] = [b")]}", b" \t;", b",-"];
    let cut = best_first.into_iter().find_map(after_last);
    cut.unwrap_or(piece.len())
}
