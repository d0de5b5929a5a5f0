//! Checks a list of squares, as pairs or in chess notation.

use std::io::BufRead;

use board_diagram::{Entry, Written, read_squares};
use knights::Board;

use super::checker::Checker;
use super::report::{Form, Report};
use super::{Hints, MOST_KEPT_SQUARES, Origin, VerifyError};
use crate::point::Point;

pub(super) fn verify(text: impl BufRead, hints: Hints) -> Result<Report, VerifyError> {
    let mut is_named_again = moves_name_squares_twice();
    let entries = read_squares(text)
        .filter(move |entry| !entry.as_ref().is_ok_and(&mut is_named_again))
        .map(|entry| Ok(entry?));
    if let Some(board) = hints.board {
        return check(entries, board, hints.origin, false);
    }
    let kept = entries.take(MOST_KEPT_SQUARES + 2);
    let kept: Vec<Entry> = kept.collect::<Result<_, VerifyError>>()?;
    // One more than the squares, for a closed tour that ends by naming its start again.
    if kept.len() > MOST_KEPT_SQUARES + 1 {
        return Err(VerifyError::NeedsBoard);
    }
    let smallest = |entries: &[Entry]| smallest_board(entries.iter().map(|e| e.square), hints);
    let (board, origin) = match smallest(kept.get(1..).unwrap_or_default()) {
        (board, origin) if opens_with_size(&kept, board) => (board, origin),
        _ => smallest(&kept),
    };
    check(kept.into_iter().map(Ok), board, Some(origin), true)
}

/// Where each line is a move, as in `a1-b3`, tells which entries only repeat where the last ended.
fn moves_name_squares_twice() -> impl FnMut(&Entry) -> bool {
    let (mut last, mut on_its_line) = (None::<Entry>, 0);
    move |&entry| {
        let starts_line = last.is_none_or(|last| last.line != entry.line);
        let follows_a_move = starts_line && on_its_line == 2;
        on_its_line = if starts_line { 1 } else { on_its_line + 1 };
        let previous = last.replace(entry);
        follows_a_move && previous.is_some_and(|previous| previous.square == entry.square)
    }
}

/// The smallest board that holds the squares. Pairs count from 1 unless they include a 0.
pub(super) fn smallest_board(
    squares: impl Iterator<Item = Written> + Clone,
    hints: Hints,
) -> (Board, Origin) {
    let has_zero = |square| matches!(square, Written::Pair(row, col) if row <= 0 || col <= 0);
    let origin = hints.origin.unwrap_or(match squares.clone().any(has_zero) {
        true => Origin::Zero,
        false => Origin::One,
    });
    let (mut rows, mut cols) = (1, 1);
    for square in squares {
        let side = |last: i64| last.saturating_add(1 - origin as i64);
        let (least_rows, least_cols) = match square {
            Written::Pair(row, col) => (side(row), side(col)),
            Written::Chess { file, rank } => (rank, file + 1),
        };
        (rows, cols) = (rows.max(least_rows), cols.max(least_cols));
    }
    (Board::new(rows as usize, cols as usize), origin)
}

/// Tells whether the first line gives the size of the board, as `8 8`, and so is not a square.
fn opens_with_size(entries: &[Entry], board: Board) -> bool {
    let [first, second, ..] = *entries else {
        return false;
    };
    let (rows, cols) = (board.rows() as i64, board.cols() as i64);
    first.square == Written::Pair(rows, cols)
        && first.line < second.line
        && !as_written(second, board).is_a_hop_from(Point::new(rows, cols))
}

#[inline]
fn as_written(entry: Entry, board: Board) -> Point {
    let (row, col) = entry.square.row_and_col(board.rows(), 0);
    Point::new(row, col)
}

fn check(
    mut entries: impl Iterator<Item = Result<Entry, VerifyError>>,
    board: Board,
    origin: Option<Origin>,
    board_is_inferred: bool,
) -> Result<Report, VerifyError> {
    let mut opening: Vec<Entry> = entries.by_ref().take(2).collect::<Result<_, _>>()?;
    if opens_with_size(&opening, board) {
        opening.remove(0);
    }
    let is_chess = |entry: &Entry| matches!(entry.square, Written::Chess { .. });
    let in_chess = is_chess(opening.first().ok_or(VerifyError::NoTour)?);
    let (form, origin) = match in_chess {
        true => (Form::Chess { board_is_inferred }, Some(Origin::Zero)),
        false => (Form::Pairs { board_is_inferred }, origin),
    };
    let mut checker = Checker::new(board, origin)?;
    for entry in opening.into_iter().map(Ok).chain(entries) {
        let entry = entry?;
        if is_chess(&entry) != in_chess {
            return Err(VerifyError::MixedNotation { line: entry.line });
        }
        let square = as_written(entry, board);
        if checker.visit(square, Some(entry.line)).is_break() {
            break;
        }
    }
    checker.finish(form)
}
