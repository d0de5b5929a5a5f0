//! Finds a tour: a path of knight's hops that visits every square exactly once.

use std::cmp::Reverse;

use crate::{Board, Location, get_neighbor, number_of_neighbors, starting_square, watch};

/// Finds a tour of the board with `m` rows and `n` columns, by depth-first backtracking.
///
/// The tour starts on the square that [`starting_square`] names, and does not have to end one hop
/// from it. The result is empty exactly when the board has no tour.
///
/// To see your search with `labs trace knights_tour`, put the line `crate::watch(&path);` just
/// after the one that adds a square to your path.
///
/// ```
/// # use knights::{Location, knights_tour};
/// let tour = knights_tour(5, 5);
/// assert_eq!(tour.len(), 25);
/// assert_eq!(tour[0], Location::new(1, 1));
/// assert!(knights_tour(4, 4).is_empty());
/// ```
pub fn knights_tour(m: usize, n: usize) -> Vec<Location> {
    let board = Board::new(m, n);
    let Some(start) = starting_square(board) else {
        return Vec::new();
    };
    // A wrong hop near the start takes very long to undo. It is quicker to give up on a
    // slow search, and to begin again with ties broken another way.
    let mut attempt = 0;
    loop {
        if let Some(tour) = Search::new(board, attempt).run(start) {
            return tour;
        }
        attempt += 1;
    }
}

/// An attempt gives up after this many hops for each square of the board.
const PATIENCE: usize = 4;

/// One attempt at a tour. It takes O(mn) time and memory, as it makes at most 4mn hops. Nothing
/// bounds the number of attempts, but the first is enough on most boards.
struct Search {
    board: Board,
    attempt: usize,
    path: Vec<Location>,
    visited: Vec<Vec<bool>>,
}

impl Search {
    fn new(board: Board, attempt: usize) -> Search {
        Search {
            board,
            attempt,
            path: Vec::new(),
            visited: vec![vec![false; board.cols()]; board.rows()],
        }
    }

    /// Searches depth first. A recursive search would overflow the call stack on a large board,
    /// so this one keeps a stack of its own: each untried hop, with the length of the path
    /// that it continues.
    fn run(mut self, start: Location) -> Option<Vec<Location>> {
        let mut untried = vec![(0, start)];
        for _ in 0..PATIENCE * self.squares() {
            let (length, square) = untried.pop()?;
            self.back_up_to(length);
            self.visit(square);
            if self.path.len() == self.squares() {
                return Some(self.path);
            }
            for next in self.choices_best_last(square) {
                untried.push((self.path.len(), next));
            }
        }
        None
    }

    fn visit(&mut self, square: Location) {
        self.visited[square.row()][square.col()] = true;
        self.path.push(square);
        watch(&self.path);
    }

    fn back_up_to(&mut self, length: usize) {
        for square in self.path.drain(length..) {
            self.visited[square.row()][square.col()] = false;
        }
    }

    /// Warnsdorff's rule: the best hop is to the square with the fewest ways out, since that
    /// square is the likeliest to be cut off if it is left for later.
    fn choices_best_last(&self, from: Location) -> Vec<Location> {
        let mut choices = self.unvisited_neighbors(from);
        choices.sort_by_cached_key(|&to| {
            let ways_out = self.unvisited_neighbors(to).len();
            (Reverse(ways_out), self.tie_break(to))
        });
        choices
    }

    fn unvisited_neighbors(&self, square: Location) -> Vec<Location> {
        let mut neighbors = Vec::new();
        for t in 1..=number_of_neighbors(self.board, square) {
            let neighbor = get_neighbor(self.board, square, t);
            if !self.visited[neighbor.row()][neighbor.col()] {
                neighbors.push(neighbor);
            }
        }
        neighbors
    }

    /// Larger is better. The first attempt keeps away from the centre; later ones shuffle.
    fn tie_break(&self, square: Location) -> u64 {
        if self.attempt == 0 {
            // Doubled, so that the centre of an even board is a whole number too.
            let rows = (2 * square.row() + 1).abs_diff(self.board.rows()) as u64;
            let cols = (2 * square.col() + 1).abs_diff(self.board.cols()) as u64;
            return rows * rows + cols * cols;
        }
        let number = square.row() * self.board.cols() + square.col();
        scramble(scramble(self.attempt as u64) ^ number as u64)
    }

    fn squares(&self) -> usize {
        self.board.rows() * self.board.cols()
    }
}

/// Turns a number into one that looks unrelated, in the same way on every computer.
fn scramble(mut number: u64) -> u64 {
    // 2⁶⁴ divided by the golden ratio: an odd number with no pattern in its bits.
    const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
    for _ in 0..2 {
        // Multiplying mixes the low bits into the high ones, and the shift mixes them back.
        number = number.wrapping_mul(MULTIPLIER);
        number ^= number >> 32;
    }
    number
}
