//! Checks a grid that has on each square the number of its step, and a bare run of numbers.

use board_diagram::Grid;
use knights::Board;

use super::checker::Checker;
use super::report::{FaultKind, Form, Report};
use super::{Hints, Origin, VerifyError, agreed_board};
use crate::point::{Point, area};

/// Stands for a square that is marked as unvisited.
const UNVISITED: u32 = u32::MAX;

/// The squares of the smallest board, after 1x1, that has a tour.
pub(super) const FEWEST_SQUARES: usize = 12;

pub(super) fn step(token: &str) -> Option<u32> {
    let is_blank = [
        "", ".", "..", "·", "-", "--", "_", "__", "-1", "-1.", "-1.0",
    ]
    .contains(&token);
    token.parse().ok().or(is_blank.then_some(UNVISITED))
}

pub(super) fn verify(grid: &Grid<u32>, hints: Hints) -> Result<Report, VerifyError> {
    let board = agreed_board(Board::new(grid.rows(), grid.cols()), hints)?;
    let number_at = |at: Point| grid.get(at.location()).copied().unwrap_or(UNVISITED);
    let report = follow(board, number_at, |row| grid.line(row), hints.origin);
    if report
        .as_ref()
        .is_ok_and(|report| report.fault.is_none_or(|fault| fault.step > 4))
    {
        return report;
    }
    // What fails at once may be no grid: the squares' numbers in order, or a table of other things.
    let numbers = || grid.cells().map(|(_, &number)| number);
    let (fields, records) = (grid.rows().min(grid.cols()), grid.rows().max(grid.cols()));
    let is_table = (2..=5).contains(&fields)
        && records + 1 >= FEWEST_SQUARES
        && numbers().all(|n| n as usize <= records + 1);
    match as_square_numbers(board, numbers(), grid.line(0)) {
        Some(tour) => Ok(tour),
        None if is_table => Err(VerifyError::Numbers { line: grid.line(0) }),
        None => report,
    }
}

/// Checks numbers that have no rows. No tour comes of a wrong reading, so one that gives a tour is
/// right.
pub(super) fn verify_numbers(
    line: usize,
    numbers: &[i64],
    hints: Hints,
) -> Result<Report, VerifyError> {
    let count = numbers.len();
    let numbers = Vec::from_iter(
        numbers
            .iter()
            .map(|&n| u32::try_from(n).unwrap_or(UNVISITED)),
    );
    let as_grid = |board: Board| {
        let number_at = |at: Point| numbers[at.row as usize * board.cols() + at.col as usize];
        follow(board, number_at, |_| line, hints.origin)
    };
    if count < FEWEST_SQUARES {
        return as_grid(agreed_board(Board::new(1, count), hints)?);
    }
    let sizes = [count, count - 1]
        .into_iter()
        .filter(|&squares| squares >= FEWEST_SQUARES);
    let boards = sizes.flat_map(|n| {
        (3..=n / 3)
            .filter(move |rows| n % rows == 0)
            .map(move |rows| Board::new(rows, n / rows))
    });
    let tour = boards
        .filter(|&board| agreed_board(board, hints).is_ok())
        .find_map(|board| {
            let flat = || {
                as_grid(board)
                    .ok()
                    .filter(|r| r.fault.is_none() && area(board) == count as u64)
            };
            as_square_numbers(board, numbers.iter().copied(), line).or_else(flat)
        });
    tour.ok_or(VerifyError::Numbers { line })
}

/// The tour whose squares are `row * cols + col`, if that is a valid one.
fn as_square_numbers(
    board: Board,
    mut numbers: impl Iterator<Item = u32> + Clone,
    line: usize,
) -> Option<Report> {
    let first_number = if numbers.clone().any(|n| n == 0) {
        Origin::Zero
    } else {
        Origin::One
    };
    let mut checker = Checker::new(board, Some(Origin::Zero)).ok()?;
    _ = numbers.try_for_each(|number| {
        let (index, cols) = (i64::from(number) - first_number as i64, board.cols() as i64);
        checker.visit(Point::new(index / cols, index % cols), Some(line))
    });
    let report = checker
        .finish(Form::SquareNumbers { first_number }, line)
        .ok();
    report.filter(|report| report.fault.is_none())
}

/// Walks from each number to the next, which is looked for a hop away before anywhere else.
fn follow(
    board: Board,
    number_at: impl Fn(Point) -> u32,
    line: impl Fn(usize) -> usize,
    origin: Option<Origin>,
) -> Result<Report, VerifyError> {
    let (squares, cols) = (area(board) as usize, board.cols());
    let all = (0..squares).map(|n| Point::new((n / cols) as i64, (n % cols) as i64));
    let holders = |number: u32| Vec::from_iter(all.clone().filter(|&at| number_at(at) == number));
    let (mut counts, mut highest) = (vec![0_u8; squares + 2], 0);
    for number in all
        .clone()
        .map(&number_at)
        .filter(|&number| number != UNVISITED)
    {
        highest = highest.max(number);
        counts
            .get_mut(number as usize)
            .into_iter()
            .for_each(|count| *count = count.saturating_add(1));
    }
    // A lone 0 is the start, unless the numbers run up to the number of squares. Several are
    // blanks.
    let has_start_at_zero = counts[0] == 1 && highest as usize != squares;
    let first_number = origin.unwrap_or(if has_start_at_zero {
        Origin::Zero
    } else {
        Origin::One
    });
    if origin.is_none()
        && has_start_at_zero
        && all.clone().all(|at| number_at(at) != UNVISITED)
        && let ([zero], [one, ..]) = (&holders(0)[..], &holders(1)[..])
        && !zero.is_a_hop_from(*one)
    {
        return Err(VerifyError::AmbiguousZero {
            line: line(zero.row as usize),
        });
    }
    let (mut checker, mut last) = (Checker::new(board, Some(Origin::Zero))?, None::<Point>);
    let line_of = |square: Point| Some(line(square.row as usize));
    for number in first_number as u32..=highest {
        match counts[number as usize] {
            0 if highest == 0 => {}
            0 => checker.reject(FaultKind::MissingNumber, None, None),
            1 => {
                let hops =
                    [(1, 2), (2, 1), (1, -2), (2, -1)].map(|(row, col)| Point::new(row, col));
                let mut near = last.into_iter().flat_map(|last| {
                    hops.into_iter()
                        .flat_map(move |hop| [last + hop, last + -hop])
                });
                let near = near.find(|&at| at.is_on(board) && number_at(at) == number);
                let square = *last.insert(near.unwrap_or_else(|| holders(number)[0]));
                if checker.visit(square, line_of(square)).is_continue() {
                    continue;
                }
            }
            _ => {
                // Blame a square that the knight cannot have come to.
                let holders = holders(number);
                let misplaced = holders
                    .iter()
                    .rfind(|at| last.is_none_or(|last| !at.is_a_hop_from(last)));
                let square = *misplaced.unwrap_or(&holders[1]);
                checker.reject(FaultKind::SharedNumber, Some(square), line_of(square));
            }
        }
        break;
    }
    checker.finish(Form::Grid { first_number }, line(0))
}
