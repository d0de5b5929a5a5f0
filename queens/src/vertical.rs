//! Checks the columns.
//!
//! On a 4×4 board, squares with the same letter share one of these lines:
//!
//! ```text
//! a b c d
//! a b c d
//! a b c d
//! a b c d
//! ```

use crate::Chessboard;

/// Tells whether the queen in `row` shares a column with a queen in an earlier row.
///
/// Expects one queen in `row`, and ignores the rows below it. Takes O(n) time on an n×n board.
///
/// ```
/// # use queens::{Chessboard, vertical};
/// assert!(vertical(3, &Chessboard::with_queens(4, &[(0, 1), (3, 1)])));
/// // A diagonal is not ours.
/// assert!(!vertical(2, &Chessboard::with_queens(4, &[(0, 1), (2, 3)])));
/// ```
pub fn vertical(row: usize, board: &Chessboard) -> bool {
    let Some(col) = board.queen_in(row) else {
        return false;
    };
    for earlier_row in 0..row {
        if board[earlier_row][col] {
            return true;
        }
    }
    false
}
