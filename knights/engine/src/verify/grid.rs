//! Checks a grid that has on each square the number of its step.

use board_diagram::{Grid, read_grids};
use knights::Board;

use super::checker::Checker;
use super::report::{FaultKind, Form, Report};
use super::{Hints, Origin, VerifyError, agreed_board};
use crate::point::Point;

/// Each square's number, or `None` where it is marked as unvisited.
type Numbered = Grid<Option<u32>>;

pub(super) fn read(text: &str) -> Result<Option<Numbered>, VerifyError> {
    let mut grids = read_grids(text, number)?.into_iter();
    match (grids.next(), grids.next()) {
        (_, Some(second)) if second.cols() > 2 => Err(VerifyError::SeveralBoards {
            line: second.line(0),
        }),
        (first, _) => Ok(first),
    }
}

fn number(token: &str) -> Option<Option<u32>> {
    if let Ok(number) = token.parse() {
        return Some(Some(number));
    }
    if ["", ".", "..", "·", "-", "--", "_", "__", "-1"].contains(&token) {
        return Some(None);
    }
    // A spreadsheet or NumPy may write 1024 as 1,024 or 1024.0 or 1.024e+03.
    let is_grouped = token.split(',').skip(1).all(|group| group.len() == 3);
    let digits = match is_grouped {
        true => token.replace(',', ""),
        false => token.replace(',', "."),
    };
    let value: f64 = digits.parse().ok()?;
    let whole = value as u32;
    (f64::from(whole) == value).then_some(Some(whole))
}

pub(super) fn verify(grid: &Numbered, hints: Hints) -> Result<Report, VerifyError> {
    let board = agreed_board(Board::new(grid.rows(), grid.cols()), hints)?;
    let numbered = |(square, number): (_, &Option<u32>)| Some(((*number)?, Point::from(square)));
    let mut steps: Vec<(u32, Point)> = grid.cells().filter_map(numbered).collect();
    steps.sort_unstable();
    let line = |square: Point| grid.line(square.row as usize);
    let first_number = match hints.origin {
        Some(origin) => origin,
        None => first_number(grid, &steps)?,
    };
    // Where steps count from 1, a 0 is a square that was never reached.
    steps.retain(|&(number, _)| number >= first_number as u32);

    let mut checker = Checker::new(board, Some(Origin::Zero))?;
    let same_numbers = steps.chunk_by(|a, b| a.0 == b.0);
    for (expected, holders) in (first_number as u32..).zip(same_numbers) {
        match *holders {
            [(number, _), ..] if number != expected => {
                checker.reject(FaultKind::MissingNumber, None, None);
            }
            [(_, square)] => _ = checker.visit(square, Some(line(square))),
            _ => {
                // Blame a square that the knight cannot have come to.
                let from = steps
                    .iter()
                    .find(|step| Some(step.0) == expected.checked_sub(1));
                let is_astray = |at: &Point| from.is_none_or(|from| !at.is_a_hop_from(from.1));
                let astray = holders.iter().map(|holder| holder.1).rfind(is_astray);
                let square = astray.unwrap_or(holders[1].1);
                checker.reject(FaultKind::SharedNumber, Some(square), Some(line(square)));
                break;
            }
        }
    }
    checker.finish(Form::Grid { first_number })
}

/// A lone 0 is the start, unless the numbers run up to the number of squares. Several are blanks.
fn first_number(grid: &Numbered, steps: &[(u32, Point)]) -> Result<Origin, VerifyError> {
    let squares = grid.rows() * grid.cols();
    match *steps {
        [(0, _), (0, _), ..] => Ok(Origin::One),
        [.., (last, _)] if last as usize == squares => Ok(Origin::One),
        [(0, zero), (1, one), ..] if steps.len() == squares && !zero.is_a_hop_from(one) => {
            let line = grid.line(zero.row as usize);
            Err(VerifyError::AmbiguousZero { line })
        }
        [(0, _), ..] => Ok(Origin::Zero),
        _ => Ok(Origin::One),
    }
}
