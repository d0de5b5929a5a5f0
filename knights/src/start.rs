//! Given: where a tour can start, and why it cannot start elsewhere.
//!
//! A search proves that there is no tour only by trying every path, which takes too long on all
//! but the smallest boards. These rules answer at once.

use std::fmt;

use location::Location;

use crate::Board;

/// Why no tour starts on some square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// The square is not on the board.
    OffTheBoard,
    /// The board has a side of 1 or 2, and more than one square.
    TooNarrow,
    /// The board is 3x3, 3x5, 3x6 or 4x4, also with rows and columns swapped.
    SmallBoard,
    /// The board has an odd number of squares, and this one has the rarer colour.
    Colouring,
    /// The board has a side of 4, and the square is on one of the two inner lines.
    InnerLine,
    /// The square is one of a few in the middle of 3x7 and 3x8.
    SmallException,
}

/// Gives the reason why no tour of `board` starts at `start`, or `None` when one does.
///
/// Takes Θ(1) time.
///
/// ```
/// # use knights::{Board, Location, Obstacle, obstacle};
/// let board = Board::new(5, 5);
/// assert_eq!(obstacle(board, Location::new(1, 1)), None);
/// assert_eq!(obstacle(board, Location::new(0, 1)), Some(Obstacle::Colouring));
/// ```
pub fn obstacle(board: Board, start: Location) -> Option<Obstacle> {
    if !board.contains(start) {
        return Some(Obstacle::OffTheBoard);
    }
    // Turn the board so that it is no taller than it is wide.
    let (rows, cols, row, col) = if board.rows() <= board.cols() {
        (board.rows(), board.cols(), start.row(), start.col())
    } else {
        (board.cols(), board.rows(), start.col(), start.row())
    };
    let odd_board = rows % 2 == 1 && cols % 2 == 1;
    match (rows, cols, row, col) {
        (1, 1, _, _) => None,
        (1 | 2, _, _, _) => Some(Obstacle::TooNarrow),
        (3, 3 | 5 | 6, _, _) | (4, 4, _, _) => Some(Obstacle::SmallBoard),
        _ if odd_board && row % 2 != col % 2 => Some(Obstacle::Colouring),
        (4, _, 1 | 2, _) | (3, 4, _, 1 | 2) => Some(Obstacle::InnerLine),
        (3, 7, 1, 3) | (3, 8, 1, 2 | 5) => Some(Obstacle::SmallException),
        _ => None,
    }
}

/// Where this lab's tour starts: at (1, 1) when some tour does, and otherwise at (0, 0).
///
/// Gives `None` exactly when the board has no tour at all.
///
/// ```
/// # use knights::{Board, Location, starting_square};
/// assert_eq!(starting_square(Board::new(8, 8)), Some(Location::new(1, 1)));
/// assert_eq!(starting_square(Board::new(4, 5)), Some(Location::new(0, 0)));
/// assert_eq!(starting_square(Board::new(4, 4)), None);
/// ```
pub fn starting_square(board: Board) -> Option<Location> {
    let choices = [Location::new(1, 1), Location::new(0, 0)];
    choices
        .into_iter()
        .find(|&start| obstacle(board, start).is_none())
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Obstacle::OffTheBoard => "that square is not on the board",
            Obstacle::TooNarrow => {
                "with a side shorter than 3, some squares can never be reached from the others"
            }
            Obstacle::SmallBoard => {
                "it is one of four small boards (3x3, 3x5, 3x6 and 4x4) on which every path gets \
                 stuck, as a complete search shows"
            }
            Obstacle::Colouring => {
                "a knight changes colour with each move, and this board has one more square of \
                 the corners' colour, so a tour must start on that colour"
            }
            Obstacle::InnerLine => {
                "with a side of 4, every move from the two outer lines lands on the two inner \
                 ones, so a tour that started inside would alternate between them and meet outer \
                 squares of only one colour (Pósa's argument)"
            }
            Obstacle::SmallException => {
                "it is one of a few middle squares of 3x7 and 3x8 from which every path gets \
                 stuck, as a complete search shows"
            }
        })
    }
}
