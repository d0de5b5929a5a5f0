//! Steps through placements of pieces the way an odometer steps through distances.
//!
//! A *configuration* lists one square number for each piece, and each entry is a *digit*. On an
//! n×n board a digit runs from 0 to n² − 1: the square H columns from the left and V rows from
//! the bottom is n × V + H. A search starts with every digit at 0.

use crate::Piece;

/// Moves to the very next configuration: the last digit goes up by one, and a digit that passes
/// the last square returns to 0 and carries into the digit before it.
///
/// Gives `false` when the first digit passes the last square, which ends the search. What
/// `squares` then holds does not matter.
///
/// ```
/// let mut squares = [0, 4, 8];
/// assert!(queens::advance(&mut squares, 3));
/// assert_eq!(squares, [0, 5, 0]);
/// assert!(!queens::advance(&mut [8, 8, 8], 3));
/// ```
pub fn advance(squares: &mut [usize], n: usize) -> bool {
    for digit in squares.iter_mut().rev() {
        *digit += 1;
        if *digit < n * n {
            return true;
        }
        *digit = 0;
    }
    false
}

/// Moves to the next configuration that could be a solution.
///
/// The first piece that shares a square with an earlier piece, or is attacked by one, moves up by
/// one, carrying as in [`advance`], and the digits after it return to 0. If there is no such
/// piece, the configuration is a solution, and its last digit moves up. Gives `false` when the
/// search is over.
///
/// ```
/// # use queens::{Piece, skip_ahead};
/// let mut squares = [0, 10, 25, 3, 4, 5, 6, 7]; // Squares 0 and 3 are in the same row.
/// assert!(skip_ahead(&mut squares, 8, Piece::Queen));
/// assert_eq!(squares, [0, 10, 25, 4, 0, 0, 0, 0]);
/// ```
pub fn skip_ahead(squares: &mut [usize], n: usize, piece: Piece) -> bool {
    let Some(index) = first_misplaced(squares, n, piece) else {
        return advance(squares, n);
    };
    // No choice of the later digits can fix this conflict, so all of them are skipped.
    squares[index + 1..].fill(0);
    advance(&mut squares[..=index], n)
}

/// The index of the first piece that conflicts with one before it.
fn first_misplaced(squares: &[usize], n: usize, piece: Piece) -> Option<usize> {
    for (index, &square) in squares.iter().enumerate() {
        for &earlier in &squares[..index] {
            if square == earlier || attacks(piece, earlier, square, n) {
                return Some(index);
            }
        }
    }
    None
}

fn attacks(piece: Piece, from: usize, to: usize, n: usize) -> bool {
    let rows_apart = (from / n).abs_diff(to / n);
    let cols_apart = (from % n).abs_diff(to % n);
    match piece {
        Piece::Queen => rows_apart == 0 || cols_apart == 0 || rows_apart == cols_apart,
        Piece::Knight => matches!((rows_apart, cols_apart), (1, 2) | (2, 1)),
    }
}
