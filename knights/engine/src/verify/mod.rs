//! Checks anyone's tour, whatever made it, and names its first fault.

mod checker;
mod grid;
mod list;
mod moves;
mod report;

use std::io::{self, Read};
use std::str::FromStr;

use board_diagram::{Form, ParseError, Reader};
use knights::Board;

use crate::output::LONGEST_DRAWN_SIDE;
use crate::point::area;
pub use report::{Fault, FaultKind, Report, write_reports};

/// At one bit each, these fill 500 MB.
const MOST_CHECKED_SQUARES: u64 = 4_000_000_000;

/// A list must be kept to find its board, if that is not given.
const MOST_KEPT_SQUARES: usize = 4_000_000;

/// The verdicts of one file may take as much memory as this many squares, which is 320 MB.
const MOST_HELD_SQUARES: usize = 20_000_000;

/// What the user knows about a file. Whatever is left out is worked out from the file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints {
    board: Option<Board>,
    origin: Option<Origin>,
}

impl Hints {
    /// With `None`, the board or the origin is worked out from the file.
    pub fn new(board: Option<Board>, origin: Option<Origin>) -> Hints {
        Hints { board, origin }
    }
}

/// Where a grid's steps, or a list's rows and columns, count from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Zero = 0,
    One = 1,
}

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Origin, Self::Err> {
        match text {
            "0" => Ok(Origin::Zero),
            "1" => Ok(Origin::One),
            _ => Err("write 0 or 1"),
        }
    }
}

/// Why a file could not be judged. A tour that breaks the rules is not an error, but a [`Fault`].
#[derive(Debug, thiserror::Error)]
pub enum VerifyError {
    #[error(
        "found no tour; give a numbered grid, or a list of squares like `1 2`, `(1, 2)` or `b3`"
    )]
    NoTour,
    #[error("a picture shows one tour, and the file has {0}; remove all but the one to draw")]
    SeveralToDraw(usize),
    #[error("line {line} mixes chess notation with rows and columns; use only one of them")]
    MixedNotation { line: usize },
    #[error("line {line} names its move twice, but with different squares; correct one of them")]
    TwoMoves { line: usize },
    #[error("the file has a {found} board, not {given}; correct the size given, or leave it out")]
    OtherBoard { found: Board, given: Board },
    #[error(
        "the file says that the board is {stated}, but its grid is {found}; correct one of them"
    )]
    Misstated { found: Board, stated: Board },
    #[error(
        "the 0 on line {line} is not a hop from the 1, so it may be a wrong start or a square \
         left unvisited; say whether steps count from 0 or from 1"
    )]
    AmbiguousZero { line: usize },
    #[error(
        "step {from_one} fits the {board} board only if rows and columns count from 1, and step \
         {from_zero} only if they count from 0; say where they count from"
    )]
    AmbiguousOrigin {
        board: Board,
        from_one: u64,
        from_zero: u64,
    },
    #[error(
        "more than {MOST_KEPT_SQUARES} squares can only be checked as a stream; give the size \
         of the board"
    )]
    NeedsBoard,
    #[error(
        "a {0} board is too large to check; the limit is {MOST_CHECKED_SQUARES} squares, so if \
         the board is really smaller, give its size"
    )]
    BoardTooLarge(Board),
    #[error(
        "line {line}: the file has too many tours to check at once; split it into smaller files"
    )]
    TooManyTours { line: usize },
    #[error("the grid has too many squares to hold; write the tour as a list")]
    GridTooLarge,
    #[error(
        "{0} is too large for a picture, which holds up to {LONGEST_DRAWN_SIDE} squares a side; \
         ask for text"
    )]
    TooLargeToDraw(Board),
    #[error(
        "line {line}: these numbers are not a tour, whether read as squares in order or as a grid; write a \
         grid with a line for each row, or squares like `(1, 2)`"
    )]
    Numbers { line: usize },
    #[error(
        "line {line}: this looks like a table sorted by square, or like moves in no order, and not like a path; list \
         the squares in the order that the knight visits them"
    )]
    NotInOrder { line: usize },
    #[error(r#"{0}; JSON should look like {{"rows": 3, "cols": 4, "squares": [[0, 0], [1, 2]]}}"#)]
    Json(String),
    #[error(transparent)]
    ParseError(ParseError),
    #[error("{0}")]
    Io(#[from] io::Error),
}

impl From<ParseError> for VerifyError {
    fn from(error: ParseError) -> VerifyError {
        match error {
            ParseError::TooLarge => VerifyError::GridTooLarge,
            ParseError::UnclosedJson => VerifyError::Json(error.to_string()),
            _ => VerifyError::ParseError(error),
        }
    }
}

/// Checks each numbered grid and each list of squares in `text`, of which there is at least one.
///
/// Takes time in proportion to the text. A list whose board is known is checked as a stream, in
/// one bit for each square. A text that never ends gets a verdict or an error, too.
///
/// ```
/// # use knights_engine::verify::{FaultKind, Hints, verify_all};
/// let reports = verify_all(&mut "a1 b3 c4".as_bytes(), Hints::default()).unwrap();
/// let fault = reports[0].fault().unwrap();
/// assert_eq!((fault.kind, fault.step), (FaultKind::NotAHop, 3));
/// ```
pub fn verify_all(text: &mut dyn Read, hints: Hints) -> Result<Vec<Report>, VerifyError> {
    let mut reader = Reader::new(text, &grid::step);
    let (mut lists, mut reports, mut runs) = (list::Lists::new(hints), Vec::new(), Vec::new());
    let mut held_squares = 0;
    for found in reader.by_ref() {
        let found = found?;
        let line = found.line;
        match found.form {
            Form::Grid(ref cells) => {
                let report = grid::verify(cells, hints)?;
                held_squares += report.held_squares();
                reports.push((report, found.size));
            }
            Form::Numbers(ref numbers) => {
                held_squares += numbers.len();
                runs.push((line, numbers.clone(), found.left_over()))
            }
            Form::Fen(_) => held_squares += 1,
            _ => lists.add(found)?,
        }
        if lists.is_overlong() {
            break;
        }
        if held_squares + lists.held_squares() > MOST_HELD_SQUARES {
            return Err(VerifyError::TooManyTours { line });
        }
    }
    if let [(report, Some((rows, cols)))] = &reports[..] {
        let given = list::stated_board((*rows, *cols), report.board, area(report.board));
        agreed_board(report.board, Hints::new(given, None)).map_err(|_| {
            VerifyError::Misstated {
                found: report.board,
                stated: Board::new(*rows, *cols),
            }
        })?;
    }
    let mut reports = Vec::from_iter(reports.into_iter().map(|(report, _)| report));
    let listed = lists.finish(reader.size(), !reports.is_empty(), reader.is_json())?;
    // Neither is a tour, and they are not of one board: one table has been read in two ways.
    if let (Some(grid), Some(list)) = (reports.first(), listed.first())
        && grid.board != list.board
        && grid.fault.and(list.fault).is_some()
    {
        let line = grid.line.min(list.line);
        return Err(VerifyError::Numbers { line });
    }
    if runs.iter().all(|(_, numbers, _)| numbers.len() == 1) {
        // Above a list, a lone number is its size or its length. Otherwise they are one run.
        runs.retain(|&(line, ..)| listed.last().is_none_or(|list| line > list.line));
        runs.dedup_by(|(_, next, _), (_, all, _)| {
            all.append(next);
            true
        });
    }
    let is_alone = runs.len() == 1 && reports.is_empty() && listed.is_empty();
    for (line, numbers, left_over) in runs {
        if numbers.len() < grid::FEWEST_SQUARES && !is_alone {
            return Err(left_over.into());
        }
        reports.push(grid::verify_numbers(line, &numbers, hints)?);
    }
    reports.extend(listed);
    reports.sort_by_key(|report| report.line);
    reports.dedup_by(|later, earlier| earlier.absorb(later));
    Some(reports)
        .filter(|all| !all.is_empty())
        .ok_or(VerifyError::NoTour)
}

/// The board that a file states, unless the user gave another.
fn agreed_board(found: Board, hints: Hints) -> Result<Board, VerifyError> {
    match hints.board {
        Some(given) if given != found => Err(VerifyError::OtherBoard { found, given }),
        _ => Ok(found),
    }
}
