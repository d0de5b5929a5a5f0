//! Finds solved boards by any of the lab's and the thread's methods.

use std::ops::ControlFlow;

use queens::{Chessboard, Piece, conflicts, position, row_and_col};

use crate::attack::Square;
use crate::marking;
use crate::odometer::{Odometer, OdometerError, Rule};

/// Searching row by row has no hope beyond this size.
const LARGEST_SEARCHED: usize = 64;

/// A way to find solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The lab's recursive `position`.
    Position,
    /// The skip-ahead odometer, which can place knights too.
    Odometer(Piece),
    /// Marking attacked squares, from a first queen that `seed` picks.
    Marking { seed: u64 },
}

/// Why a method cannot be tried on a board.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    #[error("this method works on boards of size 1 to {LARGEST_SEARCHED}, not {0}")]
    Size(usize),
    #[error(transparent)]
    Odometer(#[from] OdometerError),
}

/// A solved board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub(crate) method: Method,
    /// In the order in which the method placed them.
    pub(crate) pieces: Vec<Square>,
}

impl Solution {
    /// The (row, column) of each piece, in reading order.
    pub fn squares(&self) -> Vec<(usize, usize)> {
        let mut squares = self.pieces.clone();
        squares.sort_unstable();
        squares
    }
}

/// A board size and a method that suits it.
#[derive(Clone, Debug)]
pub struct Solver {
    n: usize,
    method: Method,
    odometer: Option<Odometer>,
}

impl Solver {
    /// Checks that `method` can be tried on an n×n board.
    pub fn new(n: usize, method: Method) -> Result<Solver, SolveError> {
        let odometer = match method {
            Method::Odometer(piece) => Some(Odometer::new(n, piece, Rule::SkipAhead)?),
            _ if (1..=LARGEST_SEARCHED).contains(&n) => None,
            _ => return Err(SolveError::Size(n)),
        };
        Ok(Solver {
            n,
            method,
            odometer,
        })
    }

    /// The first solution that the method meets, or `None` if there is none.
    pub fn first(&self) -> Option<Solution> {
        if self.method == Method::Position {
            let mut board = Chessboard::new(self.n);
            return position(0, &mut board).then(|| self.solution(&queens_on(&board)));
        }
        let mut first = None;
        self.each(&mut |solution| {
            first = Some(solution);
            ControlFlow::Break(())
        });
        first
    }

    /// Visits every solved board once, until `visit` breaks off.
    pub fn each(&self, visit: &mut dyn FnMut(Solution) -> ControlFlow<()>) {
        let mut visit = |pieces: &[Square]| visit(self.solution(pieces));
        let _ = match (self.method, &self.odometer) {
            (_, Some(odometer)) => odometer.each_solution(&mut |numbers| {
                let pieces: Vec<_> = numbers.iter().map(|&s| row_and_col(s, self.n)).collect();
                visit(&pieces)
            }),
            (Method::Marking { seed }, _) => marking::each_solution(self.n, seed, &mut visit),
            _ => every_position(0, &mut Chessboard::new(self.n), &mut visit),
        };
    }

    fn solution(&self, pieces: &[Square]) -> Solution {
        Solution {
            method: self.method,
            pieces: pieces.to_vec(),
        }
    }
}

/// The lab's `position`, except that it goes on after a success.
fn every_position(
    row: usize,
    board: &mut Chessboard,
    visit: &mut dyn FnMut(&[Square]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if row == board.size() {
        return visit(&queens_on(board));
    }
    for col in 0..board.size() {
        board[row][col] = true;
        if !conflicts(row, board) {
            every_position(row + 1, board, visit)?;
        }
        board[row][col] = false;
    }
    ControlFlow::Continue(())
}

fn queens_on(board: &Chessboard) -> Vec<Square> {
    let queen = |row| Some((row, board.queen_in(row)?));
    (0..board.size()).filter_map(queen).collect()
}
