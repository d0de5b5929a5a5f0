//! Checks `{"rows", "cols", "squares"}`, or the array of squares alone, without holding it all.

use std::fmt;
use std::io::{BufRead, BufReader, Read};

use board_diagram::Written;
use knights::Board;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::checker::Checker;
use super::list::smallest_board;
use super::report::{Form, Report};
use super::{Hints, MOST_KEPT_SQUARES, VerifyError, agreed_board};
use crate::point::Point;

/// Where the JSON starts, after any comments and a Markdown fence. An array is left to the list
/// reader, unless its pairs span several lines.
pub(super) fn start(head: &[u8]) -> Option<usize> {
    let is_preamble = |line: &&[u8]| matches!(line.trim_ascii(), [] | [b'`' | b'/' | b'#', ..]);
    let lines = head.split_inclusive(|&byte| byte == b'\n');
    let start: usize = lines.take_while(is_preamble).map(<[u8]>::len).sum();
    let marks = head[start..].iter().filter(|byte| !b" \t\r".contains(byte));
    let opening: Vec<u8> = marks.take(4).copied().collect();
    let first_item = head[start..].iter().take_while(|&&byte| byte != b']');
    let has_pairs = opening == b"[\n[\n" && first_item.filter(|&&byte| byte == b',').count() == 1;
    (has_pairs || opening.starts_with(b"{\"") || opening.starts_with(b"{\n\"")).then_some(start)
}

/// Checks the JSON that begins at `start` in `head`, and goes on in `rest`.
pub(super) fn verify(
    head: &[u8],
    start: usize,
    rest: impl BufRead,
    hints: Hints,
) -> Result<Report, VerifyError> {
    let (preamble, json) = head.split_at(start);
    // The preamble's line ends stay, so that an error names the right line.
    let line_ends: Vec<u8> = preamble.iter().copied().filter(|&b| b == b'\n').collect();
    let text = line_ends.as_slice().chain(json).chain(rest);
    let mut reading = Reading {
        hints,
        rows: None,
        cols: None,
        checker: None,
        kept: Vec::new(),
        refusal: None,
    };
    // The parser asks for a byte at a time, which `BufReader` serves fastest.
    let mut parser = serde_json::Deserializer::from_reader(BufReader::new(text));
    let mut parsed = reading.deserialize(&mut parser);
    if !preamble.contains(&b'`') {
        parsed = parsed.and_then(|()| parser.end());
    }
    reading.refusal.take().map_or(Ok(()), Err)?;
    parsed.map_err(|error| VerifyError::Json(error.to_string()))?;
    reading.finish()
}

/// A whole number, which some languages write as `3.0`.
#[derive(serde::Deserialize)]
#[serde(try_from = "f64")]
struct Whole(i64);

impl Whole {
    fn side(self) -> usize {
        self.0.max(0) as usize
    }
}

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(value: f64) -> Result<Whole, String> {
        let whole = value as i64;
        match whole as f64 == value {
            true => Ok(Whole(whole)),
            false => Err(format!("{value:?} cannot be a row or a column")),
        }
    }
}

struct Reading {
    hints: Hints,
    rows: Option<usize>,
    cols: Option<usize>,
    /// There is a checker if the board was known before the squares came. If not, they are kept.
    checker: Option<Checker>,
    kept: Vec<Point>,
    /// The error that stopped the parser, which cannot carry it.
    refusal: Option<VerifyError>,
}

impl Reading {
    fn board(&self) -> Result<Option<Board>, VerifyError> {
        match (self.rows, self.cols) {
            (Some(0), _) | (_, Some(0)) => Err(VerifyError::Json("a side is less than 1".into())),
            (Some(rows), Some(cols)) => agreed_board(Board::new(rows, cols), self.hints).map(Some),
            _ => Ok(self.hints.board),
        }
    }

    fn start_checking(&mut self) -> Result<(), VerifyError> {
        if let Some(board) = self.board()? {
            self.checker = Some(Checker::new(board, self.hints.origin)?);
        }
        Ok(())
    }

    fn refuse<E: de::Error>(&mut self, refusal: VerifyError) -> E {
        E::custom(self.refusal.insert(refusal))
    }

    fn finish(self) -> Result<Report, VerifyError> {
        let stated = self.board()?;
        let mut checker = match (self.checker, stated) {
            (Some(checker), _) => checker,
            (None, Some(board)) => Checker::new(board, self.hints.origin)?,
            (None, None) if self.kept.is_empty() => return Err(VerifyError::NoTour),
            (None, None) => {
                let pairs = self.kept.iter().map(|at| Written::Pair(at.row, at.col));
                let (board, origin) = smallest_board(pairs, self.hints);
                Checker::new(board, Some(origin))?
            }
        };
        _ = (self.kept.iter()).try_for_each(|&square| checker.visit(square, None));
        let board_is_inferred = stated.is_none();
        checker.finish(Form::Pairs { board_is_inferred })
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reading {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Reading {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array of squares")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let mut has_squares = false;
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "rows" => self.rows = Some(map.next_value::<Whole>()?.side()),
                "cols" => self.cols = Some(map.next_value::<Whole>()?.side()),
                "squares" if has_squares => return Err(de::Error::duplicate_field("squares")),
                "squares" => {
                    has_squares = true;
                    map.next_value_seed(&mut *self)?;
                }
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        (has_squares.then_some(())).ok_or_else(|| de::Error::missing_field("squares"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut squares: A) -> Result<(), A::Error> {
        self.start_checking().map_err(|error| self.refuse(error))?;
        while let Some((Whole(row), Whole(col))) = squares.next_element()? {
            match &mut self.checker {
                Some(checker) => _ = checker.visit(Point::new(row, col), None),
                None if self.kept.len() <= MOST_KEPT_SQUARES => {
                    self.kept.push(Point::new(row, col))
                }
                None => return Err(self.refuse(VerifyError::NeedsBoard)),
            }
        }
        Ok(())
    }
}
