//! Finds solved boards: by the lab's searches, by marking, by formula, or from a given start.
//!
//! ```
//! use std::ops::ControlFlow;
//! use queens_engine::solve::{Method, Solver, Wanted};
//!
//! let mut boards = Vec::new();
//! Solver::new(4, Method::Position, Wanted::Distinct).unwrap().each(&mut |solution| {
//!     boards.push(Vec::from_iter(solution.squares()));
//!     ControlFlow::Continue(())
//! });
//! assert_eq!(boards, [[(0, 1), (1, 3), (2, 0), (3, 2)]]); // The other is its mirror image.
//! ```

mod complete;
mod construct;
pub(crate) mod marking;
mod repair;
mod rows;
mod vacancies;

use std::ops::ControlFlow;

use queens::{Chessboard, Piece, position, row_and_col};

use crate::attack::Square;
use crate::check::Report;
use crate::odometer::{Odometer, OdometerError, Rule};
use crate::read::Board;
use crate::symmetry::is_first_of_its_kind;
use complete::MOST_SEARCHED;
use vacancies::Vacancies;

/// Searching row by row is quick on every board up to this size.
const LARGEST_SMALL: usize = 20;

/// Searching row by row has no hope beyond this size.
const LARGEST_SEARCHED: usize = 64;

const LARGEST_CONSTRUCTED: usize = 1_000_000_000;

/// Is shown each solved board, and may break the search off.
type Visit<'a> = &'a mut dyn FnMut(&[Square]) -> ControlFlow<()>;

/// A way to find solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// `Position` on a small board, and on a large one whatever is quick.
    Auto,
    /// The lab's recursive `position`.
    Position,
    /// The skip-ahead odometer, which can place knights too.
    Odometer(Piece),
    /// Marking attacked squares, from a first queen that `seed` picks.
    Marking { seed: u64 },
    /// A formula that gives one solution, in constant memory.
    Construct,
}

/// Which solutions to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    One,
    All,
    /// Of those that are rotations or reflections of each other, the first in reading order.
    Distinct,
}

/// Why a search cannot be tried.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SolveError {
    #[error(
        "this search works on boards of size 1 to {LARGEST_SEARCHED}, not {0}; one solution \
         of a larger board can be constructed"
    )]
    Size(usize),
    #[error("a solution can be constructed for boards of size 1 to {LARGEST_CONSTRUCTED}, not {0}")]
    ConstructSize(usize),
    #[error("the construction gives one solution only; choose another method to get more")]
    ConstructsOne,
    #[error(
        "all solutions can be listed with up to {MOST_SEARCHED} queens to place, not {0}; ask \
         for just one"
    )]
    TooManyMissing(usize),
    #[error(
        "rotating a board moves its given queens, so its completions cannot be grouped by symmetry; ask for all"
    )]
    DistinctCompletions,
    #[error("this board holds knights, and only queens can be completed; draw them as Q")]
    CompletesQueens,
    #[error(transparent)]
    Odometer(#[from] OdometerError),
}

/// A solved board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub(crate) size: usize,
    pub(crate) method: Method,
    /// In the order in which they were placed. A constructed board stores none.
    pub(crate) placed: Vec<Square>,
    /// How many of them stood there from the start.
    pub(crate) given: usize,
}

impl Solution {
    /// The (row, column) of each piece, in reading order.
    pub fn squares(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (n, mut stored) = (self.size, self.placed.clone());
        stored.sort_unstable();
        let computed = (stored.len()..n).map(move |row| (row, construct::column(n, row)));
        stored.into_iter().chain(computed)
    }
}

/// A search that is ready to run.
#[derive(Clone, Debug)]
pub struct Solver {
    n: usize,
    wanted: Wanted,
    strategy: Strategy,
}

#[derive(Clone, Debug)]
enum Strategy {
    Position,
    Odometer(Odometer),
    Marking {
        seed: u64,
    },
    Construct,
    Complete(Vacancies),
    /// The given queens attack each other, as this says.
    Impossible(String),
}

impl Solver {
    /// Checks that `method` can be tried on an empty n×n board.
    pub fn new(n: usize, method: Method, wanted: Wanted) -> Result<Solver, SolveError> {
        let strategy = match (method, wanted) {
            (Method::Auto, Wanted::One) if n > LARGEST_SMALL => {
                return Solver::new(n, Method::Construct, wanted);
            }
            (Method::Auto, Wanted::All) if n > MOST_SEARCHED => {
                return Err(SolveError::TooManyMissing(n));
            }
            (Method::Auto, Wanted::All) if n > LARGEST_SMALL => {
                Strategy::Complete(Vacancies::new(n, &[]))
            }
            (Method::Construct, _) if !(1..=LARGEST_CONSTRUCTED).contains(&n) => {
                return Err(SolveError::ConstructSize(n));
            }
            (Method::Construct, Wanted::One) => Strategy::Construct,
            (Method::Construct, _) => return Err(SolveError::ConstructsOne),
            (Method::Odometer(piece), _) => {
                Strategy::Odometer(Odometer::new(n, piece, Rule::SkipAhead)?)
            }
            _ if !(1..=LARGEST_SEARCHED).contains(&n) => return Err(SolveError::Size(n)),
            (Method::Marking { seed }, _) => Strategy::Marking { seed },
            (Method::Auto | Method::Position, _) => Strategy::Position,
        };
        Ok(Solver {
            n,
            wanted,
            strategy,
        })
    }

    /// A search for the solutions that keep the queens of `board` where they stand.
    pub fn completing(board: &Board, wanted: Wanted) -> Result<Solver, SolveError> {
        let n = board.size;
        let missing = n.saturating_sub(board.pieces.len());
        let strategy = match (Report::new(board).conflicts.first(), wanted) {
            _ if board.piece != Piece::Queen => return Err(SolveError::CompletesQueens),
            (_, Wanted::Distinct) => return Err(SolveError::DistinctCompletions),
            (Some(conflict), _) => Strategy::Impossible(conflict.to_string()),
            (_, Wanted::All) if missing > MOST_SEARCHED => {
                return Err(SolveError::TooManyMissing(missing));
            }
            _ => Strategy::Complete(Vacancies::new(n, &board.pieces)),
        };
        Ok(Solver {
            n,
            wanted,
            strategy,
        })
    }

    /// The side of the board.
    pub fn size(&self) -> usize {
        self.n
    }

    /// What to tell a reader if the search ends without a solution.
    pub fn why_none(&self) -> String {
        let n = self.n;
        match &self.strategy {
            Strategy::Impossible(conflict) => format!("The board cannot be completed: {conflict}."),
            Strategy::Complete(board) if !board.given.is_empty() => {
                format!("No solution of the {n}x{n} board has all of these queens.")
            }
            _ => format!("The {n}x{n} board has no solution."),
        }
    }

    /// Visits each wanted solution once, until `visit` breaks off. Except by `Construct`, the wait
    /// for one has no bound, so a caller with a deadline runs this on a thread of its own.
    pub fn each(&self, visit: &mut dyn FnMut(Solution) -> ControlFlow<()>) {
        let (n, wanted) = (self.n, self.wanted);
        let visit: Visit = &mut |pieces| match wanted {
            Wanted::One => {
                _ = visit(self.solution(pieces));
                ControlFlow::Break(())
            }
            Wanted::Distinct if !is_first_of_its_kind(n, pieces) => ControlFlow::Continue(()),
            Wanted::All | Wanted::Distinct => visit(self.solution(pieces)),
        };
        _ = self.strategy(visit);
    }

    fn strategy(&self, visit: Visit) -> ControlFlow<()> {
        let n = self.n;
        let only = match (&self.strategy, self.wanted) {
            (Strategy::Position, Wanted::All) => return rows::each_solution(n, n, visit),
            // A board whose top queen is right of the centre comes after its mirror image.
            (Strategy::Position, Wanted::Distinct) => {
                return rows::each_solution(n, n.div_ceil(2), visit);
            }
            (Strategy::Complete(board), Wanted::All) => return complete::each(board, visit),
            (&Strategy::Marking { seed }, _) => return marking::each_solution(n, seed, visit),
            (Strategy::Odometer(odometer), _) => {
                return odometer.each_solution(&mut |numbers| {
                    visit(&Vec::from_iter(numbers.iter().map(|&s| row_and_col(s, n))))
                });
            }
            (Strategy::Position, Wanted::One) => first_by_position(n),
            (Strategy::Complete(board), _) => complete::first(board),
            // Its queens are worked out as they are read.
            (Strategy::Construct, _) => (n != 2 && n != 3).then(Vec::new),
            (Strategy::Impossible(_), _) => None,
        };
        only.map_or(ControlFlow::Continue(()), |queens| visit(&queens))
    }

    fn solution(&self, placed: &[Square]) -> Solution {
        let (method, given) = match &self.strategy {
            Strategy::Odometer(odometer) => (Method::Odometer(odometer.piece()), 0),
            &Strategy::Marking { seed } => (Method::Marking { seed }, 0),
            Strategy::Complete(board) => (Method::Auto, board.given.len()),
            _ => (Method::Auto, 0),
        };
        Solution {
            size: self.n,
            method,
            placed: placed.to_vec(),
            given,
        }
    }
}

fn first_by_position(n: usize) -> Option<Vec<Square>> {
    let mut board = Chessboard::new(n);
    position(0, &mut board);
    (0..n)
        .map(|row| Some((row, board.queen_in(row)?)))
        .collect()
}
