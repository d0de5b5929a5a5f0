//! Checks the `/` diagonals of the upper left half, without the long one.
//!
//! On a 4×4 board, squares with the same letter share one of these lines:
//!
//! ```text
//! a b c .
//! b c . .
//! c . . .
//! . . . .
//! ```

use crate::Chessboard;

/// Tells whether the queen in `row` shares one of these diagonals with a queen in an earlier row.
///
/// Expects one queen in `row`, and ignores the rows below it. Takes O(n) time on an n×n board.
///
/// ```
/// # use queens::{Chessboard, upper_left};
/// assert!(upper_left(2, &Chessboard::with_queens(4, &[(0, 2), (2, 0)])));
/// // The long diagonal is not ours.
/// assert!(!upper_left(2, &Chessboard::with_queens(4, &[(0, 3), (2, 1)])));
/// ```
pub fn upper_left(row: usize, board: &Chessboard) -> bool {
    let Some(col) = board.queen_in(row) else {
        return false;
    };
    let last = board.size() - 1;
    if row + col >= last {
        return false;
    }
    // Walk up and to the right. In this half, the top edge comes first.
    for step in 1..=row {
        if board[row - step][col + step] {
            return true;
        }
    }
    false
}
