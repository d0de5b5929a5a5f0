//! Given: the size of a rectangular chessboard.

use std::fmt;

use location::Location;

/// A board with a number of rows and columns. It holds no pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    rows: usize,
    cols: usize,
}

impl Board {
    /// The board with `rows` rows and `cols` columns.
    pub fn new(rows: usize, cols: usize) -> Board {
        Board { rows, cols }
    }

    /// The height of the board.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The width of the board.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Tells whether `square` is on this board.
    ///
    /// ```
    /// # use knights::{Board, Location};
    /// assert!(Board::new(3, 4).contains(Location::new(2, 3)));
    /// assert!(!Board::new(3, 4).contains(Location::new(3, 2))); // The last row is row 2.
    /// ```
    pub fn contains(&self, square: Location) -> bool {
        square.row() < self.rows && square.col() < self.cols
    }
}

/// Shows the rows and then the columns, like `3x4`.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}
