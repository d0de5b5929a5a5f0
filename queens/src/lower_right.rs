//! Checks the `/` diagonals of the lower right half, the long one included.
//!
//! On a 4×4 board, squares with the same letter share one of these lines:
//!
//! ```text
//! . . . a
//! . . a b
//! . a b c
//! a b c d
//! ```

use crate::Chessboard;

/// Tells whether the queen in `row` shares one of these diagonals with a queen in an earlier row.
///
/// Expects one queen in `row`, and ignores the rows below it. Takes O(n) time on an n×n board.
///
/// ```
/// # use queens::{Chessboard, lower_right};
/// assert!(lower_right(3, &Chessboard::with_queens(4, &[(1, 3), (3, 1)])));
/// // This diagonal is in the other half.
/// assert!(!lower_right(2, &Chessboard::with_queens(4, &[(0, 2), (2, 0)])));
/// ```
pub fn lower_right(row: usize, board: &Chessboard) -> bool {
    let Some(col) = board.queen_in(row) else {
        return false;
    };
    let last = board.size() - 1;
    if row + col < last {
        return false;
    }
    // Walk up and to the right. In this half, the right edge comes no later than the top.
    for step in 1..=last - col {
        if board[row - step][col + step] {
            return true;
        }
    }
    false
}
