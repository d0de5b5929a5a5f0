//! The marking method: put the first queen on a random square, mark what
//! it attacks with X, put the next queen on the next unmarked square, and back up when stuck.

use std::ops::ControlFlow;

use queens::Piece;

use crate::attack::{Square, in_conflict};

/// Visits each solution once, with its queens in the order in which they were placed.
///
/// The first queen goes in a random row, and tries its columns in a random order. A square that
/// lies in no solution, such as a corner of 4×4, is backed out of like any other.
pub(crate) fn each_solution(
    n: usize,
    seed: u64,
    visit: &mut dyn FnMut(&[Square]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    // Drawn as `u64`, so that a seed means the same on every system.
    let mut random = fastrand::Rng::with_seed(seed);
    let row = random.u64(..n as u64) as usize;
    let mut cols: Vec<usize> = (0..n).collect();
    cols.sort_by_cached_key(|_| random.u64(..));

    let mut board = MarkedBoard::new(n);
    for col in cols {
        board.place((row, col));
        board.fill(visit)?;
        board.lift();
    }
    ControlFlow::Continue(())
}

/// A board that remembers how many queens attack each square, so that a mark can be taken back.
pub(crate) struct MarkedBoard {
    queens: Vec<Square>,
    marks: Vec<Vec<u32>>,
}

impl MarkedBoard {
    pub(crate) fn new(n: usize) -> MarkedBoard {
        MarkedBoard {
            queens: Vec::new(),
            marks: vec![vec![0; n]; n],
        }
    }

    pub(crate) fn place(&mut self, queen: Square) {
        self.queens.push(queen);
        self.mark(queen, 1);
    }

    fn lift(&mut self) {
        if let Some(queen) = self.queens.pop() {
            self.mark(queen, -1);
        }
    }

    fn mark(&mut self, queen: Square, change: i32) {
        for (row, marks) in self.marks.iter_mut().enumerate() {
            for (col, mark) in marks.iter_mut().enumerate() {
                let attacked = in_conflict(Piece::Queen, queen, (row, col));
                *mark = mark.wrapping_add_signed(change * i32::from(attacked));
            }
        }
    }

    fn fill(&mut self, visit: &mut dyn FnMut(&[Square]) -> ControlFlow<()>) -> ControlFlow<()> {
        let n = self.marks.len();
        let is_empty = |row: &usize| self.queens.iter().all(|queen| queen.0 != *row);
        let Some(row) = (0..n).find(is_empty) else {
            return visit(&self.queens);
        };
        for col in 0..n {
            if self.marks[row][col] == 0 {
                self.place((row, col));
                self.fill(visit)?;
                self.lift();
            }
        }
        ControlFlow::Continue(())
    }

    /// The rows, with Q for a queen, X for an attacked square and a dot for a free one.
    pub(crate) fn drawing(&self) -> Vec<String> {
        let n = self.marks.len();
        let letter = |row: usize, col: usize| match self.marks[row][col] {
            0 => ".",
            _ if self.queens.contains(&(row, col)) => "Q",
            _ => "X",
        };
        let line = |row| {
            (0..n)
                .map(|col| letter(row, col))
                .collect::<Vec<_>>()
                .join(" ")
        };
        (0..n).map(line).collect()
    }
}
