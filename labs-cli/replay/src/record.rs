//! What the records of all traces share: lines of words and numbers, under a format number.

use crate::board::Square;

const FORMAT: u32 = 1;

/// How the run that wrote a record ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    /// Time ran out while the record was still growing.
    OutOfTime,
    /// Time ran out long after the last line was written.
    Stuck,
    /// It met a `todo!`, in this place.
    Unwritten(String),
    /// It died. The text completes a sentence that starts with "it".
    Crashed(String),
}

/// Why there is no replay.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("this labs replays tour, position and odometer, but not `{0}`; update labs")]
    UnknownSearch(String),
    #[error("cannot trace `{found}`; {advice}")]
    Arguments { found: String, advice: String },
    #[error("the search reached the `todo!` at {0}; write that first")]
    Unwritten(String),
    #[error("the trace's record has format {0}, but this labs reads up to {FORMAT}; update labs")]
    NewerFormat(u32),
    #[error("cannot read `{0}` in the trace's record; copy examples/ again from your handout")]
    Unreadable(String),
}

impl Ending {
    /// What became of a call that had not returned when the run ended, if that is its fault.
    pub(crate) fn failure(&self) -> Result<Option<&str>, Error> {
        match self {
            Ending::Finished => Ok(Some("ended the program")),
            Ending::OutOfTime => Ok(None),
            Ending::Stuck => Ok(Some("never returned, as in a loop that does not end")),
            Ending::Unwritten(place) => Err(Error::Unwritten(place.clone())),
            Ending::Crashed(how) => Ok(Some(how)),
        }
    }
}

/// The whole lines below the format number, and the start of a line that was never finished.
pub(crate) fn lines(record: &str) -> Result<(impl Iterator<Item = &str>, &str), Error> {
    let (whole, rest) = record.split_at(record.rfind('\n').map_or(0, |end| end + 1));
    let mut lines = whole.lines();
    let first = lines.next().unwrap_or_default();
    match first.strip_prefix("format ").map(str::parse) {
        Some(Ok(FORMAT)) => Ok((lines, rest)),
        Some(Ok(newer)) if newer > FORMAT => Err(Error::NewerFormat(newer)),
        _ => Err(unreadable(first)),
    }
}

pub(crate) fn unreadable(line: &str) -> Error {
    const SHOWN_CHARACTERS: usize = 60;
    let shown = line.chars().take(SHOWN_CHARACTERS);
    Error::Unreadable(shown.flat_map(char::escape_debug).collect())
}

/// Splits off the first word of `line`.
pub(crate) fn first_word(line: &str) -> (&str, &str) {
    line.split_once(' ').unwrap_or((line, ""))
}

pub(crate) fn numbers(text: &str) -> Option<Vec<usize>> {
    let words = text.split_ascii_whitespace();
    words.map(|word| word.parse().ok()).collect()
}

/// Reads a row and a column for each square.
pub(crate) fn squares(text: &str) -> Option<Vec<Square>> {
    let mut words = text.split_ascii_whitespace();
    let mut squares = Vec::new();
    while let Some(row) = words.next() {
        let (row, col) = (row.parse().ok()?, words.next()?.parse().ok()?);
        squares.push(Square { row, col });
    }
    Some(squares)
}
