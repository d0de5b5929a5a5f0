//! Completes a board by repair, after Sosič and Gu (1991).
//!
//! Each empty row gets one of the empty columns, so that only diagonals can conflict. Then a queen
//! who is attacked swaps columns with another, whenever that makes the board no worse.

use fastrand::Rng;

use super::vacancies::{Diagonals, Vacancies};
use crate::attack::Square;

/// How many partners a queen tries before the next one has her turn.
const TRIES: u64 = 64;

/// A completion, if about `effort` swaps find one.
pub(super) fn repair(board: &Vacancies, mut effort: u64, random: &mut Rng) -> Option<Vec<Square>> {
    let mut draft = Draft::new(board, random);
    loop {
        let mut solved = true;
        for queen in 0..draft.queens.len() {
            let mut tries = 0;
            while tries < TRIES && draft.is_attacked(queen) {
                draft.swap_unless_worse(queen, pick(random, 0, draft.queens.len()));
                (tries, solved) = (tries + 1, false);
            }
            effort = effort.checked_sub(1 + tries)?;
        }
        if solved {
            return Some([&board.given[..], &draft.queens].concat());
        }
    }
}

/// A number from `start` to just below `end`, drawn alike on every system.
fn pick(random: &mut Rng, start: usize, end: usize) -> usize {
    random.u32(start as u32..end as u32) as usize
}

struct Draft {
    /// The queens that may move.
    queens: Vec<Square>,
    diagonals: Diagonals,
}

impl Draft {
    /// Gives each row a column that is safe so far, if a few tries find one.
    fn new(board: &Vacancies, random: &mut Rng) -> Draft {
        let (mut cols, mut diagonals) = (board.cols.clone(), board.diagonals.clone());
        for (placed, &row) in board.rows.iter().enumerate() {
            for _ in 0..TRIES {
                cols.swap(placed, pick(random, placed, board.missing()));
                if diagonals.queens_through((row, cols[placed])) == 0 {
                    break;
                }
            }
            diagonals.add((row, cols[placed]));
        }
        let queens = board.rows.iter().copied().zip(cols).collect();
        Draft { queens, diagonals }
    }

    fn is_attacked(&self, queen: usize) -> bool {
        self.diagonals.queens_through(self.queens[queen]) > 2
    }

    fn swap_unless_worse(&mut self, a: usize, b: usize) {
        if a != b && self.swap(a, b) > 0 {
            self.swap(a, b);
        }
    }

    /// Swaps the columns of two queens, and gives the change in the number of attacking pairs.
    fn swap(&mut self, a: usize, b: usize) -> i64 {
        let (old_a, old_b) = (self.queens[a], self.queens[b]);
        (self.queens[a].1, self.queens[b].1) = (old_b.1, old_a.1);
        let ended = self.diagonals.remove(old_a) + self.diagonals.remove(old_b);
        let begun = self.diagonals.add(self.queens[a]) + self.diagonals.add(self.queens[b]);
        i64::from(begun) - i64::from(ended)
    }
}
