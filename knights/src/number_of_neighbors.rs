//! Counts the neighbors of a square: the squares that a knight reaches from it in one hop.

use crate::{Board, Location};

/// Counts the squares of `board` that are one knight's hop from `at`, which is on the board.
///
/// Takes Θ(1) time.
///
/// ```
/// # use knights::{Board, Location, number_of_neighbors};
/// assert_eq!(number_of_neighbors(Board::new(8, 8), Location::new(3, 3)), 8);
/// assert_eq!(number_of_neighbors(Board::new(8, 8), Location::new(0, 0)), 2);
/// assert_eq!(number_of_neighbors(Board::new(3, 3), Location::new(1, 1)), 0);
/// ```
pub fn number_of_neighbors(board: Board, at: Location) -> usize {
    let mut count = 0;
    // A hop goes one square in one direction, and two in the other.
    for short in [-1, 1] {
        for long in [-2, 2] {
            for landing in [at.offset(short, long), at.offset(long, short)] {
                if landing.is_some_and(|square| board.contains(square)) {
                    count += 1;
                }
            }
        }
    }
    count
}
