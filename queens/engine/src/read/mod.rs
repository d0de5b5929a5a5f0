//! Reads boards in the forms that people type and programs print.
//!
//! ```
//! use queens_engine::read::{Hints, read_boards};
//!
//! let forms = [". Q . .\n. . . Q\nQ . . .\n. . Q .", "2 4 1 3", "b4 d3 a2 c1", "1Q2/3Q/Q3/2Q1"];
//! for text in forms {
//!     let board = &read_boards(text, &Hints::default()).unwrap()[0];
//!     assert_eq!(board.pieces(), [(0, 1), (1, 3), (2, 0), (3, 2)]);
//! }
//! ```

mod drawn;
mod fen;
mod json;
mod listed;
mod numbers;

use board_diagram::{GridError, ListError, fold_lists};
use queens::Piece;

use crate::attack::Square;

const LARGEST_SIZE: usize = 1_000_000;

/// Pieces on a square board. They may attack each other, and there may be any number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub(crate) size: usize,
    pub(crate) piece: Piece,
    pub(crate) pieces: Vec<Square>,
    assumption: Option<String>,
}

impl Board {
    /// A board of queens, all of which must be on it, from a form that states its `size`.
    fn new(size: usize, mut pieces: Vec<Square>) -> Board {
        pieces.sort_unstable();
        Board {
            size,
            piece: Piece::Queen,
            pieces,
            assumption: None,
        }
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The (row, column) of each piece, in reading order.
    pub fn pieces(&self) -> &[(usize, usize)] {
        &self.pieces
    }

    /// What had to be assumed in reading it, as a sentence for whoever wrote it.
    pub fn assumption(&self) -> Option<&str> {
        self.assumption.as_deref()
    }
}

/// What the numbers in a list mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Numbering {
    FromZero,
    FromOne,
    /// One number for a square: n × V + H, from the bottom left.
    Odometer,
}

/// What the text itself may leave open.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hints {
    pub size: Option<usize>,
    pub numbering: Option<Numbering>,
    /// The one mark that stands for a queen on a drawn board.
    pub queen: Option<String>,
    /// By default queens, unless they are drawn as `N`.
    pub piece: Option<Piece>,
}

/// Why a board could not be read. Lines count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    #[error("found no board; draw one with Q and dots, or list its squares, like (0, 1) or b8")]
    NoBoard,
    #[error(transparent)]
    Grid(#[from] GridError),
    #[error(transparent)]
    List(#[from] ListError),
    #[error(
        "found no board in this JSON: {0}; write it like {{\"size\": 4, \"queens\": [[0, 1]]}}"
    )]
    Json(String),
    #[error(
        "line {line}: this board is {rows}x{cols}, rows by columns; make it square, or correct a \
         mistyped first or last row"
    )]
    NotSquare {
        line: usize,
        rows: usize,
        cols: usize,
    },
    #[error(
        "line {line}: this board is {found}x{found}, not {size}x{size}; correct the size given, \
         or leave it out"
    )]
    OtherSize {
        line: usize,
        found: usize,
        size: usize,
    },
    #[error(
        "line {line}: row {row} of this FEN adds up to {found} squares, but there are {rows} \
         rows; make the board square"
    )]
    FenRow {
        line: usize,
        row: usize,
        found: usize,
        rows: usize,
    },
    #[error("line {line}: a board can have 1 to {LARGEST_SIZE} rows, not {size}")]
    Size { line: usize, size: usize },
    #[error(
        "line {line}: {square} is off the {size}x{size} board, {counting}; correct it, or give \
         the board's size"
    )]
    OffBoard {
        line: usize,
        square: String,
        size: usize,
        counting: &'static str,
    },
    #[error("line {line}: {square} is listed twice; remove one")]
    Twice { line: usize, square: String },
    #[error(
        "no number is 0 or {size}, so rows and columns could count from 0 or from 1; say which \
         with --origin 0 or --origin 1"
    )]
    AmbiguousOrigin { size: usize },
    #[error(
        "line {line}: `{mark}` could be a queen, or a square that is attacked or empty; name the \
         queens' mark, as in --queen '{likeliest}'"
    )]
    AmbiguousMark {
        line: usize,
        mark: String,
        likeliest: String,
    },
}

/// Reads the boards in `text`, of which there is at least one.
pub fn read_boards(text: &str, hints: &Hints) -> Result<Vec<Board>, ReadError> {
    let text = &*fold_lists(text.trim_start_matches('\u{feff}'));
    // From the form that is the easiest to tell from the others.
    let forms = [
        json::read,
        fen::read,
        drawn::read,
        numbers::read,
        listed::read,
    ];
    for read in forms {
        let mut boards = read(text, hints)?;
        for board in &mut boards {
            board.piece = hints.piece.unwrap_or(board.piece);
        }
        if !boards.is_empty() {
            return Ok(boards);
        }
    }
    Err(ReadError::NoBoard)
}

impl Hints {
    /// The side of a board that the text shows on `line` to have these `rows` and `cols`.
    fn side(&self, line: usize, rows: usize, cols: usize) -> Result<usize, ReadError> {
        match self.size {
            _ if rows != cols => Err(ReadError::NotSquare { line, rows, cols }),
            _ if !(1..=LARGEST_SIZE).contains(&rows) => Err(ReadError::Size { line, size: rows }),
            Some(size) if size != rows => Err(ReadError::OtherSize {
                line,
                found: rows,
                size,
            }),
            _ => Ok(rows),
        }
    }
}
