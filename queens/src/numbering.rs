//! Given: the odometer's way of naming a square with one number.
//!
//! On an n×n board, the square H columns from the left and V rows from the **bottom** has the
//! number n × V + H. Square 0 is the bottom left corner.

use crate::Piece;

/// The (row, column) of square number `square` on an n×n board, with row 0 at the top as usual.
///
/// ```
/// assert_eq!(queens::row_and_col(0, 8), (7, 0));
/// assert_eq!(queens::row_and_col(25, 8), (4, 1));
/// ```
///
/// # Panics
///
/// If `square` is n² or more.
pub fn row_and_col(square: usize, n: usize) -> (usize, usize) {
    assert!(square < n * n, "the {n}x{n} board has no square {square}");
    (n - 1 - square / n, square % n)
}

/// Draws a piece on each of `squares`, inside a frame.
///
/// The numbers of the pieces in the bottom row stand below it, and the others beside their rows.
pub fn framed_board(squares: &[usize], n: usize, piece: Piece) -> String {
    let occupied = |v: usize| (n * v..n * (v + 1)).filter(|square| squares.contains(square));
    let mut labels = vec![String::new(); n];
    for (v, label) in labels.iter_mut().enumerate().skip(1) {
        let numbers: Vec<String> = occupied(v).map(|square| square.to_string()).collect();
        if !numbers.is_empty() {
            *label = numbers.join(",") + " >";
        }
    }

    let margin = labels.iter().map(String::len).max().unwrap_or(0);
    let width = n.saturating_sub(1).to_string().len();
    let cells = |v: usize, taken: &dyn Fn(usize) -> String, empty: &str| {
        let mut line = String::new();
        for square in n * v..n * (v + 1) {
            if squares.contains(&square) {
                line += &format!(" {:>width$}", taken(square));
            } else {
                line += &format!(" {empty:>width$}");
            }
        }
        line
    };

    let edge = format!("{:margin$}+{}-+", "", "-".repeat(n * (width + 1)));
    let mut lines = vec![edge.clone()];
    for v in (0..n).rev() {
        let row = cells(v, &|_| piece.letter().to_string(), ".");
        lines.push(format!("{:>margin$}|{row} |", labels[v]));
    }
    lines.push(edge);
    if occupied(0).next().is_some() {
        let arrows = cells(0, &|_| "^".to_string(), "");
        let numbers = cells(0, &|square| square.to_string(), "");
        lines.push(format!("{:margin$} {}", "", arrows.trim_end()));
        lines.push(format!("{:margin$} {}", "", numbers.trim_end()));
    }
    lines.join("\n") + "\n"
}
