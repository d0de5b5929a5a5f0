//! Checks anyone's tour, whatever made it, and names its first fault.

mod checker;
mod grid;
mod json;
mod list;
mod report;

use std::borrow::Cow;
use std::io::{self, BufRead, Read};
use std::str::FromStr;

use board_diagram::{GridError, ListError, fold_lists, read_squares};
use knights::Board;

use crate::output::LONGEST_DRAWN_SIDE;
pub use report::{Fault, FaultKind, Report};

/// How much of a file is looked at to tell its form.
const HEAD_BYTES: u64 = 1 << 17;

/// At one bit each, these fill 500 MB.
const MOST_CHECKED_SQUARES: u64 = 4_000_000_000;

/// A list must be kept to find its board, if that is not given.
const MOST_KEPT_SQUARES: usize = 4_000_000;

/// Enough for the largest grid that this crate writes.
const MOST_GRID_BYTES: u64 = 40_000_000;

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
#[non_exhaustive]
pub enum VerifyError {
    #[error(
        "found no tour; give a numbered grid, or a list of squares like `1 2`, `(1, 2)` or `b3`"
    )]
    NoTour,
    #[error("another board starts on line {line}; check one tour at a time")]
    SeveralBoards { line: usize },
    #[error("line {line} mixes chess notation with rows and columns; keep to one of them")]
    MixedNotation { line: usize },
    #[error("the file has a {found} board, not {given}; correct --board, or leave it out")]
    OtherBoard { found: Board, given: Board },
    #[error(
        "the 0 on line {line} is not a hop from the 1, so it may be a wrong start or a square \
         left unvisited; settle it with --origin 0 (steps count from 0) or --origin 1"
    )]
    AmbiguousZero { line: usize },
    #[error(
        "step {from_one} fits the {board} board only if rows and columns count from 1, and step \
         {from_zero} only if they count from 0; settle it with --origin 0 or --origin 1"
    )]
    AmbiguousOrigin {
        board: Board,
        from_one: u64,
        from_zero: u64,
    },
    #[error(
        "more than {MOST_KEPT_SQUARES} squares can only be checked as a stream; give the size \
         with --board"
    )]
    NeedsBoard,
    #[error(
        "a {0} board is too large to check; the limit is {MOST_CHECKED_SQUARES} squares, so if \
         the board is really smaller, give it with --board"
    )]
    BoardTooLarge(Board),
    #[error("a grid may take up to {} MB; write a larger tour as a list", MOST_GRID_BYTES / 1_000_000)]
    GridTooLarge,
    #[error(
        "{0} is too large for a picture, which holds up to {LONGEST_DRAWN_SIDE} squares a side; \
         use --format text"
    )]
    TooLargeToDraw(Board),
    #[error(r#"{0}; JSON should look like {{"rows": 3, "cols": 4, "squares": [[0, 0], [1, 2]]}}"#)]
    Json(String),
    #[error(transparent)]
    Grid(#[from] GridError),
    #[error(transparent)]
    List(#[from] ListError),
    #[error("{0}")]
    Io(#[from] io::Error),
}

/// Reads a numbered grid, a list of squares, chess notation or this crate's JSON, and checks it.
///
/// Takes time in proportion to the text. JSON, and a list whose board is given, are checked as a
/// stream in one bit for each square.
///
/// ```
/// # use knights_engine::verify::{FaultKind, Hints, verify};
/// let report = verify("a1 b3 c4".as_bytes(), Hints::default()).unwrap();
/// let fault = report.fault().unwrap();
/// assert_eq!((fault.kind, fault.step), (FaultKind::NotAHop, 3));
/// ```
pub fn verify(mut text: impl BufRead, hints: Hints) -> Result<Report, VerifyError> {
    let mut head = Vec::new();
    text.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    if let Some(start) = json::start(&head) {
        return json::verify(&head, start, text, hints);
    }
    let mut whole = head.as_slice().chain(text);
    let is_spread = matches!(fold_lists(&String::from_utf8_lossy(&head)), Cow::Owned(_));
    if !is_spread && reads_as_list(&head) == Listed::Surely {
        return list::verify(whole, hints);
    }
    let mut bytes = Vec::new();
    (whole.by_ref().take(MOST_GRID_BYTES + 1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_GRID_BYTES {
        return Err(VerifyError::GridTooLarge);
    }
    verify_whole(&fold_lists(&String::from_utf8_lossy(&bytes)), hints)
}

/// Checks a grid, or a list that could not be told from one at once.
fn verify_whole(text: &str, hints: Hints) -> Result<Report, VerifyError> {
    let as_list = || list::verify(text.as_bytes(), hints);
    let listed = reads_as_list(&text.as_bytes()[..text.len().min(HEAD_BYTES as usize)]);
    if listed == Listed::Surely {
        return as_list();
    }
    match grid::read(text) {
        // No board of two columns has a tour, so that is a list with a mistake near its top.
        Ok(Some(grid)) if grid.cols() > 2 || grid.rows() * grid.cols() == 1 => {
            grid::verify(&grid, hints)
        }
        Err(VerifyError::Grid(GridError::Ragged { expected: ..=2, .. })) | Ok(_) => as_list(),
        Err(VerifyError::Grid(GridError::UnknownCell { .. } | GridError::Interrupted { .. }))
            if listed == Listed::Perhaps =>
        {
            as_list()
        }
        Err(error) => Err(error),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Listed {
    Surely,
    Perhaps,
    No,
}

/// Tells whether the start of a file reads as a list. The top of a narrow grid may pass for a line
/// or two of one, but no more.
fn reads_as_list(head: &[u8]) -> Listed {
    let is_heading = |line: &str| {
        let words: Vec<&str> = line.split(|c: char| !c.is_alphanumeric()).collect();
        let has = |name: &str| words.iter().any(|word| word.eq_ignore_ascii_case(name));
        let is_table = line.contains([',', ';', '\t']) && !line.contains(char::is_numeric);
        is_table && has("row") && (has("col") || has("column"))
    };
    if String::from_utf8_lossy(head)
        .lines()
        .next()
        .is_some_and(is_heading)
    {
        return Listed::Surely;
    }
    let mut lines = Vec::new();
    let mut is_clean = true;
    for entry in read_squares(head) {
        match entry {
            Ok(entry) => lines.push(entry.line),
            Err(_) => is_clean = false,
        }
    }
    let is_long = lines.len() > 100;
    lines.dedup();
    match (lines.len(), is_clean) {
        (0, _) => Listed::No,
        (3.., _) | (_, true) => Listed::Surely,
        // All on one line, which the end of the head has cut short.
        _ if is_long => Listed::Surely,
        _ => Listed::Perhaps,
    }
}

/// The board that a file states, unless the user gave another.
fn agreed_board(found: Board, hints: Hints) -> Result<Board, VerifyError> {
    match hints.board {
        Some(given) if given != found => Err(VerifyError::OtherBoard { found, given }),
        _ => Ok(found),
    }
}
