//! Given: the board, a square array of booleans in which `true` is a queen.

use std::ops::{Index, IndexMut};

/// A square board. `board[row][col]` reads or sets one square, and (0, 0) is the top left.
///
/// ```
/// # use queens::Chessboard;
/// let mut board = Chessboard::new(4);
/// board[1][3] = true;
/// assert_eq!(board, Chessboard::with_queens(4, &[(1, 3)]));
/// assert_eq!(board.queen_in(1), Some(3));
/// assert_eq!(board.queen_in(0), None);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chessboard {
    rows: Vec<Vec<bool>>,
}

impl Chessboard {
    /// An empty board with `size` rows and `size` columns.
    pub fn new(size: usize) -> Chessboard {
        Chessboard {
            rows: vec![vec![false; size]; size],
        }
    }

    /// A board with a queen on each (row, column) of `queens`.
    ///
    /// # Panics
    ///
    /// If one of them is off the board.
    pub fn with_queens(size: usize, queens: &[(usize, usize)]) -> Chessboard {
        let mut board = Chessboard::new(size);
        for &(row, col) in queens {
            board[row][col] = true;
        }
        board
    }

    /// The number of rows, which is also the number of columns.
    pub fn size(&self) -> usize {
        self.rows.len()
    }

    /// The column of the leftmost queen in `row`, or `None` if the row is empty.
    pub fn queen_in(&self, row: usize) -> Option<usize> {
        self.rows[row].iter().position(|&queen| queen)
    }
}

impl Index<usize> for Chessboard {
    type Output = [bool];

    fn index(&self, row: usize) -> &[bool] {
        &self.rows[row]
    }
}

impl IndexMut<usize> for Chessboard {
    fn index_mut(&mut self, row: usize) -> &mut [bool] {
        &mut self.rows[row]
    }
}
