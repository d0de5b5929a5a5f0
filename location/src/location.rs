//! A square of a chessboard, named by its row and its column.
//!
//! Rows and columns count from 0. Row 0 is the top, and column 0 is the left edge.

use std::fmt;

/// One square. It does not know how large its board is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    row: usize,
    col: usize,
}

impl Location {
    /// The square in row `row` and column `col`.
    ///
    /// ```
    /// # use location::Location;
    /// let square = Location::new(1, 2);
    /// assert_eq!((square.row(), square.col()), (1, 2));
    /// ```
    pub fn new(row: usize, col: usize) -> Location {
        Location { row, col }
    }

    /// How many rows lie above this square.
    pub fn row(&self) -> usize {
        self.row
    }

    /// How many columns lie to the left of this square.
    pub fn col(&self) -> usize {
        self.col
    }

    /// The square `rows` further down and `cols` further right; negative numbers go up and left.
    ///
    /// Gives `None` when the new row or column would be below 0, or too large for a `usize`.
    ///
    /// ```
    /// # use location::Location;
    /// let square = Location::new(1, 2);
    /// assert_eq!(square.offset(2, -1), Some(Location::new(3, 1)));
    /// assert_eq!(square.offset(-2, 1), None); // Nothing lies above row 0.
    /// ```
    pub fn offset(&self, rows: isize, cols: isize) -> Option<Location> {
        let row = self.row.checked_add_signed(rows)?;
        let col = self.col.checked_add_signed(cols)?;
        Some(Location { row, col })
    }
}

/// Shows the row and then the column, like `(1, 2)`.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.row, self.col)
    }
}
