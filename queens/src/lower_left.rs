//! Checks the `\` diagonals of the lower left half, the long one included.
//!
//! On a 4×4 board, squares with the same letter share one of these lines:
//!
//! ```text
//! a . . .
//! b a . .
//! c b a .
//! d c b a
//! ```

use crate::Chessboard;

/// Tells whether the queen in `row` shares one of these diagonals with a queen in an earlier row.
///
/// Expects one queen in `row`, and ignores the rows below it. Takes O(n) time on an n×n board.
///
/// ```
/// # use queens::{Chessboard, lower_left};
/// assert!(lower_left(3, &Chessboard::with_queens(4, &[(1, 0), (3, 2)])));
/// // This diagonal is in the other half.
/// assert!(!lower_left(2, &Chessboard::with_queens(4, &[(0, 1), (2, 3)])));
/// ```
pub fn lower_left(row: usize, board: &Chessboard) -> bool {
    let Some(col) = board.queen_in(row) else {
        return false;
    };
    if row < col {
        return false;
    }
    // Walk up and to the left. In this half, the left edge comes no later than the top.
    for step in 1..=col {
        if board[row - step][col - step] {
            return true;
        }
    }
    false
}
