//! A rectangle of the board, seen from one of its sides.
//!
//! Every splice is described once, as growing to the right from a top right corner. To grow
//! another way, turn the block first.

use knights::Board;

use crate::point::Point;

#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub(super) rows: i64,
    pub(super) cols: i64,
    /// The square of the board that this view has at its top left.
    origin: Point,
    /// The steps on the board that this view calls down and right.
    down: Point,
    right: Point,
}

impl Block {
    /// The block as the board itself sees it.
    pub(super) fn upright(origin: Point, rows: i64, cols: i64) -> Block {
        let (down, right) = (Point::new(1, 0), Point::new(0, 1));
        Block {
            rows,
            cols,
            origin,
            down,
            right,
        }
    }

    /// The square of the board that this view calls `local`.
    pub(super) fn at(self, local: Point) -> Point {
        self.origin + self.down * local.row + self.right * local.col
    }

    /// The top right corner and one of its two neighbors. Any path that passes through the corner
    /// makes this hop, so it is always there to be replaced by a detour.
    pub(super) fn gate(self) -> [Point; 2] {
        [Point::new(0, self.cols - 1), Point::new(2, self.cols - 2)].map(|local| self.at(local))
    }

    /// The same squares, with the bottom side now on the right.
    pub(super) fn turned(self) -> Block {
        Block {
            rows: self.cols,
            cols: self.rows,
            origin: self.at(Point::new(0, self.cols - 1)),
            down: -self.right,
            right: self.down,
        }
    }

    /// The same squares, upside down.
    pub(super) fn flipped(self) -> Block {
        Block {
            origin: self.at(Point::new(self.rows - 1, 0)),
            down: -self.down,
            ..self
        }
    }

    /// The block of `cols` columns that lies just to the right.
    pub(super) fn next(self, cols: i64) -> Block {
        Block {
            cols,
            origin: self.at(Point::new(0, self.cols)),
            ..self
        }
    }

    /// The shift from this block to the next of its size.
    pub(super) fn stride(self) -> Point {
        self.right * self.cols
    }

    /// Tells whether this view's right is the board's up or down.
    pub(super) fn points_vertically(self) -> bool {
        self.right.col == 0
    }

    /// How many columns of the board lie to the right.
    pub(super) fn room(self, board: Board) -> i64 {
        let [corner, _] = self.gate();
        match (self.right.row, self.right.col) {
            (0, 1) => board.cols() as i64 - 1 - corner.col,
            (0, _) => corner.col,
            (1, _) => board.rows() as i64 - 1 - corner.row,
            _ => corner.row,
        }
    }

    /// Every square, as this view names it.
    pub(super) fn local_squares(self) -> impl Iterator<Item = Point> {
        (0..self.rows).flat_map(move |row| (0..self.cols).map(move |col| Point::new(row, col)))
    }
}
