//! Follows a path a step at a time, in one bit for each square, until it breaks a rule.

use std::ops::ControlFlow;

use knights::Board;

use super::report::{Fault, FaultKind, Form, Report};
use super::{MOST_CHECKED_SQUARES, Origin, VerifyError};
use crate::output::LONGEST_DRAWN_SIDE;
use crate::point::{Point, area};

/// The first steps are also kept, to draw them and to say which of them a repeat returns to.
const KEPT_STEPS: usize = LONGEST_DRAWN_SIDE * LONGEST_DRAWN_SIDE;

/// Squares come as the file wrote them, counting from 0 or from 1. If nobody has said which, the
/// first square on an edge shows it, and until then it makes no difference.
pub(super) struct Checker {
    board: Board,
    origin: Option<Origin>,
    /// The step that showed that squares count from 1, if one did.
    showed_one: Option<u64>,
    visited: Vec<u64>,
    steps: u64,
    kept: Vec<Point>,
    last: Point,
    repeats_start: bool,
    stop: Option<Stop>,
}

/// The step that broke a rule.
struct Stop {
    kind: FaultKind,
    square: Option<Point>,
    line: Option<usize>,
}

impl Checker {
    pub(super) fn new(board: Board, origin: Option<Origin>) -> Result<Checker, VerifyError> {
        if area(board) > MOST_CHECKED_SQUARES {
            return Err(VerifyError::BoardTooLarge(board));
        }
        Ok(Checker {
            board,
            origin,
            showed_one: None,
            visited: vec![0; area(board).div_ceil(64) as usize],
            steps: 0,
            kept: Vec::new(),
            last: Point::default(),
            repeats_start: false,
            stop: None,
        })
    }

    /// Takes the next step, unless it or an earlier one is at fault.
    #[inline]
    pub(super) fn visit(&mut self, square: Point, line: Option<usize>) -> ControlFlow<()> {
        if self.stop.is_some() {
            return ControlFlow::Break(());
        }
        if let Err(kind) = self.try_visit(square) {
            self.reject(kind, Some(square), line);
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    /// Finds fault with the next step, unless an earlier one is at fault.
    pub(super) fn reject(&mut self, kind: FaultKind, square: Option<Point>, line: Option<usize>) {
        self.stop.get_or_insert(Stop { kind, square, line });
    }

    #[inline]
    fn try_visit(&mut self, square: Point) -> Result<(), FaultKind> {
        let bit = self.bit_of(square).ok_or(FaultKind::OffTheBoard)?;
        let (word, mask) = ((bit / 64) as usize, 1 << (bit % 64));
        let is_hop = self.steps == 0 || square.is_a_hop_from(self.last);
        if self.visited[word] & mask != 0 {
            // A closed tour is often written with its start at the end too.
            let is_complete = self.steps == area(self.board) && !self.repeats_start;
            if is_complete && is_hop && square == self.kept[0] {
                self.repeats_start = true;
                return Ok(());
            }
            return Err(FaultKind::Repeat);
        }
        if !is_hop {
            return Err(FaultKind::NotAHop);
        }
        self.visited[word] |= mask;
        self.steps += 1;
        self.last = square;
        if self.kept.len() < KEPT_STEPS {
            self.kept.push(square);
        }
        Ok(())
    }

    /// Which bit stands for `square`, or `None` if it is off the board.
    #[inline]
    fn bit_of(&mut self, square: Point) -> Option<u64> {
        let (rows, cols) = (self.board.rows() as i64, self.board.cols() as i64);
        let fits = |from: i64| {
            (from..from + rows).contains(&square.row) && (from..from + cols).contains(&square.col)
        };
        match (self.origin, fits(0), fits(1)) {
            (Some(Origin::Zero), true, _) | (Some(Origin::One), _, true) | (None, true, true) => {}
            (None, true, false) => self.origin = Some(Origin::Zero),
            (None, false, true) => {
                self.origin = Some(Origin::One);
                self.showed_one = Some(self.steps + 1);
            }
            _ => return None,
        }
        // Only one of row 0 and row `rows` is on the board, so they can share their bits.
        let wrapped = |place: i64, side: i64| if place == side { 0 } else { place };
        Some((wrapped(square.row, rows) * cols + wrapped(square.col, cols)) as u64)
    }

    pub(super) fn finish(mut self, form: Form, line: usize) -> Result<Report, VerifyError> {
        if self.steps < area(self.board) {
            self.reject(FaultKind::TooShort, None, None);
        }
        let step = self.steps + 1 + u64::from(self.repeats_start);
        let stopped_at = self.stop.as_ref().and_then(|stop| stop.square);
        if let (Some(from_one), Some(square)) = (self.showed_one, stopped_at)
            && square.is_on(self.board)
            && (square.row == 0 || square.col == 0)
        {
            return Err(VerifyError::AmbiguousOrigin {
                board: self.board,
                from_one,
                from_zero: step,
            });
        }
        let origin = self.origin.unwrap_or(Origin::Zero);
        let from_zero = |square: Point| {
            let less = |place: i64| place.saturating_sub(origin as i64);
            Point::new(less(square.row), less(square.col))
        };
        Ok(Report {
            board: self.board,
            form,
            line,
            aside: "",
            origin,
            repeats_start: self.repeats_start,
            first_steps: self.kept.into_iter().map(from_zero).collect(),
            last: from_zero(self.last),
            fault: self.stop.map(|stop| Fault {
                kind: stop.kind,
                step,
                line: stop.line,
                square: stop.square.map(from_zero),
            }),
        })
    }
}
