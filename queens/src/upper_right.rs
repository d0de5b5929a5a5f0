//! Checks the `\` diagonals of the upper right half, without the long one.
//!
//! On a 4×4 board, squares with the same letter share one of these lines:
//!
//! ```text
//! . a b c
//! . . a b
//! . . . a
//! . . . .
//! ```

use crate::Chessboard;

/// Tells whether the queen in `row` shares one of these diagonals with a queen in an earlier row.
///
/// Expects one queen in `row`, and ignores the rows below it. Takes O(n) time on an n×n board.
///
/// ```
/// # use queens::{Chessboard, upper_right};
/// assert!(upper_right(2, &Chessboard::with_queens(4, &[(0, 1), (2, 3)])));
/// // The long diagonal is not ours.
/// assert!(!upper_right(2, &Chessboard::with_queens(4, &[(0, 0), (2, 2)])));
/// ```
pub fn upper_right(row: usize, board: &Chessboard) -> bool {
    let Some(col) = board.queen_in(row) else {
        return false;
    };
    if row >= col {
        return false;
    }
    // Walk up and to the left. In this half, the top edge comes first.
    for step in 1..=row {
        if board[row - step][col - step] {
            return true;
        }
    }
    false
}
