//! Given: the backtracking search, which places one queen in each row from the top down.

use crate::{Chessboard, lower_left, lower_right, upper_left, upper_right, vertical};

/// Fills `row` and every row below it, given that the rows above are filled and free of conflicts.
///
/// Gives `true` and leaves the queens in place if that can be done. Otherwise gives `false` and
/// leaves the board as it was. The time grows exponentially with the size of the board.
///
/// ```
/// # use queens::{Chessboard, position};
/// assert!(position(0, &mut Chessboard::new(8)));
/// assert!(!position(0, &mut Chessboard::new(3)));
/// ```
pub fn position(row: usize, board: &mut Chessboard) -> bool {
    if row >= board.size() {
        return true;
    }
    for col in 0..board.size() {
        board[row][col] = true;
        if !conflicts(row, board) && position(row + 1, board) {
            return true;
        }
        board[row][col] = false;
    }
    false
}

/// Tells whether the queen in `row` is attacked by a queen in an earlier row.
pub fn conflicts(row: usize, board: &Chessboard) -> bool {
    vertical(row, board)
        || lower_left(row, board)
        || lower_right(row, board)
        || upper_left(row, board)
        || upper_right(row, board)
}
