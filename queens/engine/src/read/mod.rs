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
mod listed;
mod numbers;

use std::collections::HashSet;

use board_diagram::{Form, ParseError, Reader, WrittenSquare};
use queens::Piece;

use crate::attack::Square;
use crate::format::STAGE_HEADING;
use crate::symmetry::Symmetry;

type Found = board_diagram::Found<drawn::Mark>;

const LARGEST_SIZE: usize = 1_000_000;

/// Pieces on a square board. They may attack each other, and there may be any number.
#[derive(Clone, Debug)]
pub struct Board {
    pub(crate) size: usize,
    pub(crate) piece: Piece,
    pub(crate) pieces: Vec<Square>,
    /// What had to be assumed in reading it, as a sentence for whoever wrote it.
    assumption: Option<String>,
    form: String,
}

impl Board {
    /// A board of queens, all of which must be on it, from a form that states its `size`.
    fn new(size: usize, mut pieces: Vec<Square>, form: String) -> Board {
        pieces.sort_unstable();
        Board {
            size,
            piece: Piece::Queen,
            pieces,
            assumption: None,
            form,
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

    /// The same for a board and its turns and reflections, which is how (x, y) differs from (row,
    /// column).
    fn shape(&self) -> Option<Vec<Square>> {
        let images = Symmetry::all().map(|symmetry| {
            let mut image =
                Vec::from_iter(self.pieces.iter().map(|&at| symmetry.image(self.size, at)));
            image.sort_unstable();
            image.dedup();
            image
        });
        images.min()
    }
}

/// What the numbers in a list mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbering {
    FromZero,
    FromOne,
    /// One number for a square: n × V + H, from the bottom left.
    Odometer,
}

/// What the text itself may leave open.
#[derive(Clone, Debug, Default)]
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
pub enum ReadError {
    #[error("found no board; draw one with Q and dots, or list its squares, like (0, 1) or b8")]
    NoBoard,
    #[error(transparent)]
    ParseError(ParseError),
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
        "no number is 0 or {size}, so rows and columns could count from 0 or from 1; say where they count from"
    )]
    AmbiguousOrigin { size: usize },
    #[error(
        "line {line}: `{mark}` could be a queen, or a square that is attacked or empty; name the \
         queens' mark, such as `{likeliest}`"
    )]
    AmbiguousMark {
        line: usize,
        mark: String,
        likeliest: String,
    },
}

impl From<ParseError> for ReadError {
    fn from(error: ParseError) -> ReadError {
        match error {
            ParseError::UnclosedJson => ReadError::Json(error.to_string()),
            _ => ReadError::ParseError(error),
        }
    }
}

/// Reads the boards in `text`, of which there is at least one.
pub fn read_boards(text: &str, hints: &Hints) -> Result<Vec<Board>, ReadError> {
    let boards = match read(text, hints, None) {
        Err(ReadError::ParseError(ParseError::UnknownFiller { token, .. })) => {
            read(text, hints, Some(&token))
        }
        boards => boards,
    };
    boards.map_err(|error| {
        // Advice is given only if following it leads to a board.
        let mut advised = hints.clone();
        match &error {
            ReadError::AmbiguousOrigin { .. } => advised.numbering = Some(Numbering::FromOne),
            ReadError::AmbiguousMark { likeliest, .. } => advised.queen = Some(likeliest.clone()),
            _ => return error,
        }
        read_boards(text, &advised)
            .err()
            .filter(|next| {
                !matches!(
                    next,
                    ReadError::AmbiguousOrigin { .. } | ReadError::AmbiguousMark { .. }
                )
            })
            .unwrap_or(error)
    })
}

/// How the `boards` were read and what was assumed, with each sentence said once.
pub fn notes(boards: &[Board]) -> Vec<String> {
    let of_board = |board: &Board| {
        [
            Some(format!("Read as {}.", board.form)),
            board.assumption.clone(),
        ]
    };
    let mut said = HashSet::new();
    let all = boards.iter().flat_map(of_board).flatten();
    all.filter(|note| said.insert(note.clone())).collect()
}

/// `filler` is a mark that is not known, but that fills the rows of a drawing.
fn read(text: &str, hints: &Hints, filler: Option<&str>) -> Result<Vec<Board>, ReadError> {
    let is_odometer = hints.numbering == Some(Numbering::Odometer) || text.contains("{\"steps\":[");
    let cell =
        |token: &str| drawn::mark(token, hints.queen.as_deref(), filler).filter(|_| !is_odometer);
    let mut reader = Reader::new(text.as_bytes(), &cell);
    let mut all = reader.by_ref().collect::<Result<Vec<Found>, _>>()?;
    let mut mentions =
        Vec::from_iter(all.extract_if(.., |found| matches!(found.form, Form::Mention(_))));
    let mut all = numbers::join_lines(listed::join_parts(all), is_odometer)?;
    let mut hints = hints.clone();
    // This program's JSON and CSPLib's instances count from 0.
    if is_odometer || reader.is_json() && text.contains("\":") || text.contains("letting init") {
        let usual = if is_odometer {
            Numbering::Odometer
        } else {
            Numbering::FromZero
        };
        hints.numbering = hints.numbering.or(Some(usual));
    }

    // The form that leaves the least open gives the boards. Any other must repeat them.
    let ambiguity = |found: &Found| match found.form {
        Form::Grid(_) | Form::Fen(_) => 0,
        Form::Squares(_) => 1,
        _ => 2,
    };
    let least = all.iter().map(ambiguity).min();
    let repeats = Vec::from_iter(all.extract_if(.., |found| Some(ambiguity(found)) > least));
    let is_guessed = hints.numbering.is_none()
        && numbers::look_like_the_odometer(&all, reader.size().map(|size| size.0));
    hints.numbering = hints
        .numbering
        .or(is_guessed.then_some(Numbering::Odometer));
    let mut boards = Vec::new();
    for found in &all {
        // Over several drawings, a size may speak of any of them.
        let stated = found
            .size
            .or(reader.size())
            .filter(|_| least > Some(0) || all.len() == 1);
        let mut hints = hints.clone();
        if let Some((side, _)) = stated.filter(|(rows, cols)| rows == cols) {
            hints.size = Some(hints.side(found.line, side, side)?);
        }
        boards.extend(interpret(found, &hints)?);
    }
    if text.contains(STAGE_HEADING) && boards.iter().any(|b| b.pieces.len() == b.size) {
        boards.retain(|board| board.pieces.len() >= board.size);
    }
    let shapes = HashSet::<_>::from_iter(
        boards
            .iter()
            .filter(|_| !repeats.is_empty())
            .map(Board::shape),
    );
    for found in repeats {
        let repeats_a_board = |numbering| {
            let hints = Hints {
                numbering: Some(numbering),
                ..Hints::default()
            };
            let sizes = [None, Some(boards[0].size)].map(|size| Hints {
                size,
                ..hints.clone()
            });
            let mut readings = sizes.iter().flat_map(|hints| interpret(&found, hints));
            readings.any(|again| again.iter().all(|board| shapes.contains(&board.shape())))
        };
        match &found.form {
            _ if [Numbering::FromZero, Numbering::FromOne, Numbering::Odometer]
                .into_iter()
                .any(repeats_a_board) => {}
            Form::Squares(few) if few.len() < 3 => mentions.extend(few.iter().map(|one| Found {
                form: Form::Mention(one.square),
                ..found.clone()
            })),
            _ => return Err(found.left_over().into()),
        }
    }
    for board in &mut boards {
        board.piece = hints.piece.unwrap_or(board.piece);
        if is_guessed {
            let note = "The numbers are too large for columns, so they were read as the odometer's squares.";
            board.assumption = Some(note.into());
        }
    }
    match mentions
        .iter()
        .find(|found| could_be_another_piece(found, &boards))
    {
        Some(found) => Err(found.left_over().into()),
        None if boards.is_empty() && reader.is_json() => Err(ReadError::Json(
            "nothing is under `queens`, `solutions` or `steps`".into(),
        )),
        None if boards.is_empty() => Err(ReadError::NoBoard),
        None => Ok(boards),
    }
}

fn interpret(found: &Found, hints: &Hints) -> Result<Vec<Board>, ReadError> {
    Ok(vec![match &found.form {
        Form::Grid(grid) => drawn::board(grid, hints)?,
        Form::Fen(fen) => fen::board(found.line, fen, hints)?,
        Form::Numbers(numbers) => numbers::board(found, numbers, hints)?,
        Form::Squares(squares) => return listed::boards(found, squares, hints),
        Form::Mention(_) => return Ok(Vec::new()),
    }])
}

/// Tells whether a remark names a square that is on a board, or near a list's, and has no piece.
fn could_be_another_piece(found: &Found, boards: &[Board]) -> bool {
    let Form::Mention(square) = found.form else {
        return false;
    };
    let is_label_of = |board: &Board| {
        let side = board.size as i64;
        let is_piece = |origin| {
            let (row, col) = square.row_and_col(board.size, origin);
            board
                .pieces
                .binary_search(&(row as usize, col as usize))
                .is_ok()
        };
        let is_far = match square {
            WrittenSquare::Pair(row, col) => {
                row.max(col) > 2 * side
                    || (row, col) == (side, side) && board.form.contains("drawing")
            }
            WrittenSquare::Chess { file, rank } => {
                file.max(rank - 1) >= side || board.form.contains("from")
            }
        };
        is_far
            || is_piece(0) && !board.form.ends_with("from 1")
            || is_piece(1) && !board.form.ends_with("from 0")
    };
    !boards.iter().any(is_label_of)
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
