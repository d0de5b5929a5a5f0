//! Given: checks a list of squares against the rules of a tour.

use std::fmt;

use location::Location;

use crate::Board;

/// The first rule that a list of squares breaks. Steps count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// This step is not on the board.
    OffTheBoard { step: usize },
    /// This step is not one hop from the step before it.
    NotAHop { step: usize },
    /// This step returns to the square of an earlier step.
    Repeat { step: usize, earlier: usize },
    /// The list ends after this many steps, with squares still unvisited.
    TooShort { steps: usize },
}

/// Checks that `tour` visits every square of `board` once, by a knight's hops. It may start
/// anywhere, and does not have to end one hop from its start.
///
/// Takes time and memory in proportion to the size of the board.
///
/// ```
/// # use knights::{Board, Fault, Location, check_tour};
/// let corner = Location::new(0, 0);
/// assert_eq!(check_tour(Board::new(1, 1), &[corner]), Ok(()));
/// assert_eq!(check_tour(Board::new(3, 4), &[corner]), Err(Fault::TooShort { steps: 1 }));
/// ```
pub fn check_tour(board: Board, tour: &[Location]) -> Result<(), Fault> {
    let mut step_on = vec![vec![None; board.cols()]; board.rows()];
    for (index, &square) in tour.iter().enumerate() {
        let step = index + 1;
        if !board.contains(square) {
            return Err(Fault::OffTheBoard { step });
        }
        if let Some(earlier) = step_on[square.row()][square.col()] {
            return Err(Fault::Repeat { step, earlier });
        }
        if index > 0 && !is_hop(tour[index - 1], square) {
            return Err(Fault::NotAHop { step });
        }
        step_on[square.row()][square.col()] = Some(step);
    }
    if tour.len() < board.rows() * board.cols() {
        return Err(Fault::TooShort { steps: tour.len() });
    }
    Ok(())
}

fn is_hop(from: Location, to: Location) -> bool {
    from.row().abs_diff(to.row()) * from.col().abs_diff(to.col()) == 2
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fault::OffTheBoard { step } => write!(f, "step {step} is off the board"),
            Fault::NotAHop { step } => {
                write!(f, "step {step} is not a knight's hop from the step before")
            }
            Fault::Repeat { step, earlier } => {
                write!(f, "step {step} returns to the square of step {earlier}")
            }
            Fault::TooShort { steps } => {
                write!(f, "it stops after step {steps}, with squares unvisited")
            }
        }
    }
}
