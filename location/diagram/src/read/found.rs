//! What the reader gives, and why it may give nothing.

use crate::grid::Grid;
use crate::list::{ListedSquare, WrittenSquare};

/// Something in the text that is not known to be a label.
#[derive(Clone, Debug)]
pub struct Found<T> {
    /// The line that it starts on, counting from 1.
    pub line: usize,
    /// The start of that line, fit to quote.
    pub text: String,
    /// The rows and columns that the text last stated before it.
    pub size: Option<(usize, usize)>,
    pub form: Form<T>,
}

/// How a board is written.
#[derive(Clone, Debug)]
pub enum Form<T> {
    Grid(Grid<T>),
    /// One list or several. A long one comes in parts, and then the next has no heading.
    Squares(Vec<ListedSquare>),
    /// A line of numbers that is no row of a grid. A blank such as `_` is -1.
    Numbers(Vec<i64>),
    /// Forsyth–Edwards notation, such as `1Q2/3Q/Q3/2Q1`.
    Fen(String),
    /// A square in a remark. It is a label only if it repeats what a board says.
    Mention(WrittenSquare),
}

impl<T> Found<T> {
    /// The refusal to give if this can be neither used nor taken for a label.
    pub fn left_over(&self) -> ParseError {
        let (line, text) = (self.line, self.text.clone());
        ParseError::LeftOver { line, text }
    }
}

/// Why a text could not be read. Lines count from 1.
#[derive(Debug, thiserror::Error)]
pub enum ParseError {
    #[error(
        "line {line} is a row of {found}, but the others have {expected} squares; make the rows \
         equally long, and mark an empty one with a dot"
    )]
    Ragged {
        line: usize,
        found: usize,
        expected: usize,
    },
    #[error(
        "line {line}: `{token}` is not a valid mark for a square; correct it, or put a dot there"
    )]
    UnknownCell { line: usize, token: String },
    /// An unknown mark fills most of a row. The caller may read again, with that mark as a cell.
    #[error(
        "line {line}: `{token}` is not a valid mark for a square; mark each empty square with a dot"
    )]
    UnknownFiller { line: usize, token: String },
    #[error(
        "line {line}: no field of the heading `{text}` is a {missing}; list each square's row and \
         column, under a heading such as `row,col`"
    )]
    HalfAHeading {
        line: usize,
        text: String,
        missing: &'static str,
    },
    #[error("line {line}: `{text}` interrupts the board; move it above the board, or remove it")]
    Interrupted { line: usize, text: String },
    #[error(
        "line {line}: `{text}` could be a square or a row, but does not fit the rest; write it \
         as the others are written, or start it with # if it is a comment"
    )]
    LeftOver { line: usize, text: String },
    #[error("the board has too many squares to hold; write it as a list")]
    TooLarge,
    #[error(
        "line {line}: cannot read `{text}` as the next square; write squares like `1 2`, \
         `(1, 2)` or `b3`"
    )]
    NotASquare { line: usize, text: String },
    #[error(
        "line {line}: the text from here on is very long, and has no square or row; check that \
         this is the right file"
    )]
    Endless { line: usize },
    #[error("it ends before its last bracket")]
    UnclosedJson,
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
