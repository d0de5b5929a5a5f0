//! Prints a board, and lists where its queens stand.

use std::io::{self, Write};

use crate::Chessboard;

/// Prints one line for each row, from the top: `*` for a queen and `_` for an empty square, with
/// a space between squares.
///
/// ```
/// # use queens::{Chessboard, print_chessboard};
/// let mut out = Vec::new();
/// print_chessboard(&mut out, &Chessboard::with_queens(2, &[(0, 1)])).unwrap();
/// assert_eq!(out, b"_ *\n_ _\n");
/// ```
pub fn print_chessboard(out: &mut impl Write, board: &Chessboard) -> io::Result<()> {
    for row in 0..board.size() {
        let mut marks = Vec::new();
        for col in 0..board.size() {
            marks.push(if board[row][col] { "*" } else { "_" });
        }
        writeln!(out, "{}", marks.join(" "))?;
    }
    Ok(())
}

/// Prints `(row, column)` for each queen, one on each line, row by row and from left to right.
///
/// A row may hold any number of queens. An empty board prints nothing.
///
/// ```
/// # use queens::{Chessboard, print_queens_positions};
/// let mut out = Vec::new();
/// print_queens_positions(&mut out, &Chessboard::with_queens(3, &[(2, 0), (0, 1)])).unwrap();
/// assert_eq!(out, b"(0, 1)\n(2, 0)\n");
/// ```
pub fn print_queens_positions(out: &mut impl Write, board: &Chessboard) -> io::Result<()> {
    for row in 0..board.size() {
        for col in 0..board.size() {
            if board[row][col] {
                writeln!(out, "({row}, {col})")?;
            }
        }
    }
    Ok(())
}
