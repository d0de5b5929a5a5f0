//! A row and a column that may be negative: a square, a square off the board, or a shift.

use std::ops::{Add, Mul, Neg};

use knights::{Board, Location};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Point {
    pub(crate) row: i64,
    pub(crate) col: i64,
}

impl Point {
    pub(crate) const fn new(row: i64, col: i64) -> Point {
        Point { row, col }
    }

    /// The same square as the lab's type. Neither the row nor the column may be negative.
    #[inline]
    pub(crate) fn location(self) -> Location {
        Location::new(self.row as usize, self.col as usize)
    }

    pub(crate) fn is_on(self, board: Board) -> bool {
        self.row >= 0 && self.col >= 0 && board.contains(self.location())
    }

    #[inline]
    pub(crate) fn is_a_hop_from(self, other: Point) -> bool {
        let apart = (self.row.abs_diff(other.row), self.col.abs_diff(other.col));
        matches!(apart, (1, 2) | (2, 1))
    }
}

impl From<Location> for Point {
    fn from(square: Location) -> Point {
        Point::new(square.row() as i64, square.col() as i64)
    }
}

impl Add for Point {
    type Output = Point;

    #[inline]
    fn add(self, other: Point) -> Point {
        Point::new(self.row + other.row, self.col + other.col)
    }
}

impl Neg for Point {
    type Output = Point;

    fn neg(self) -> Point {
        self * -1
    }
}

impl Mul<i64> for Point {
    type Output = Point;

    #[inline]
    fn mul(self, times: i64) -> Point {
        Point::new(self.row * times, self.col * times)
    }
}

/// The number of squares, which may be too many for a `usize`.
pub(crate) fn area(board: Board) -> u64 {
    (board.rows() as u64).saturating_mul(board.cols() as u64)
}
