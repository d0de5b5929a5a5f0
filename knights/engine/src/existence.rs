//! Whether a tour exists, and if not, why.

use knights::{Board, Location, Obstacle, obstacle, starting_square};

/// How a tour must end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Anywhere.
    Open,
    /// One hop from where it started.
    Closed,
}

/// The reason that no tour is as asked. `Display` gives it as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct NoTour(Reason);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Reason {
    #[error("The {0} board has no tour: {1}.")]
    AtAll(Board, Obstacle),
    #[error("No tour of the {0} board starts at {1}: {2}. One does start at (0, 0).")]
    FromThere(Board, Location, Obstacle),
    #[error("The {0} board has no closed tour: {1}. It does have an open one.")]
    Closed(Board, &'static str),
}

/// Where a tour starts: at `wanted` if that is given, and otherwise where the lab's tour does.
///
/// Takes Θ(1) time.
///
/// ```
/// # use knights::{Board, Location};
/// # use knights_engine::{Ending, choose_start};
/// let board = Board::new(5, 5);
/// assert_eq!(choose_start(board, None, Ending::Open), Ok(Location::new(1, 1)));
/// assert!(choose_start(board, None, Ending::Closed).is_err()); // 25 squares is an odd number.
/// ```
pub fn choose_start(
    board: Board,
    wanted: Option<Location>,
    ending: Ending,
) -> Result<Location, NoTour> {
    let corner = Location::new(0, 0);
    // If any tour exists, one starts in the corner.
    if let Some(why) = obstacle(board, corner) {
        return Err(NoTour(Reason::AtAll(board, why)));
    }
    if let (Ending::Closed, Some(why)) = (ending, why_never_closed(board)) {
        return Err(NoTour(Reason::Closed(board, why)));
    }
    let start = wanted.or(starting_square(board)).unwrap_or(corner);
    match obstacle(board, start) {
        Some(why) => Err(NoTour(Reason::FromThere(board, start, why))),
        None => Ok(start),
    }
}

/// Schwenk's theorem, for a board that has an open tour.
fn why_never_closed(board: Board) -> Option<&'static str> {
    let (rows, cols) = (board.rows(), board.cols());
    match (rows.min(cols), rows.max(cols)) {
        (1, 1) => Some("the knight cannot hop back to its start"),
        _ if rows % 2 == 1 && cols % 2 == 1 => Some(
            "a knight changes colour with each move, so it can come back only after an even \
             number of moves, and this board has an odd number of squares",
        ),
        (4, _) | (_, 4) => Some(
            "with a side of 4, every move from the two outer lines lands on the two inner ones, \
             so a closed tour would alternate between them and meet outer squares of only one \
             colour (Pósa's argument)",
        ),
        (3, 8) => Some("no tour of it ends a hop from its start, as a complete search shows"),
        _ => None,
    }
}
