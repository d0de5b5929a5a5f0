//! Checks `{"rows", "cols", "squares"}`, or the array of squares alone, without holding it all.

use std::fmt;
use std::io::{BufRead, BufReader};

use board_diagram::Written;
use knights::Board;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::checker::Checker;
use super::list::smallest_board;
use super::report::{Form, Report};
use super::{Hints, MOST_KEPT_SQUARES, VerifyError, agreed_board};
use crate::point::Point;

/// An object is JSON. An array is left to the list reader, unless its pairs span several lines.
pub(super) fn is_json(head: &[u8]) -> bool {
    let mut marks = (head.trim_ascii_start().iter()).filter(|byte| !b" \t\r".contains(byte));
    let opening: Vec<u8> = marks.by_ref().take(4).copied().collect();
    [&b"{\""[..], b"{\n\"", b"[\n[\n"]
        .iter()
        .any(|start| opening.starts_with(start))
}

pub(super) fn verify(text: impl BufRead, hints: Hints) -> Result<Report, VerifyError> {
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
    let parsed = reading.deserialize(&mut parser).and_then(|()| parser.end());
    reading.refusal.take().map_or(Ok(()), Err)?;
    parsed.map_err(|error| VerifyError::Json(error.to_string()))?;
    reading.finish()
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
            (Some(0), _) | (_, Some(0)) => Err(VerifyError::Json("a side of 0 is no board".into())),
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
                "rows" => self.rows = Some(map.next_value()?),
                "cols" => self.cols = Some(map.next_value()?),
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
        while let Some((row, col)) = squares.next_element()? {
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
