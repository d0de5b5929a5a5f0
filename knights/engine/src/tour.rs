//! A tour that can be walked, or asked for any one step.

use std::slice;

use knights::{Board, Location, knights_tour};

use crate::existence::{Ending, NoTour, choose_start};
use crate::point::Point;
use crate::route::{Route, Runs};

/// With a longer side, steps might be too many to count in 64 bits.
pub(crate) const LONGEST_SIDE: usize = 1_000_000_000;

/// A path of knight's hops that visits every square of a board once.
#[derive(Clone, Debug)]
pub struct Tour {
    board: Board,
    route: Route,
}

impl Tour {
    /// Plans a tour by splicing small blocks together. Time and memory do not grow with the board.
    ///
    /// ```
    /// # use knights::{Board, Location};
    /// # use knights_engine::{Ending, Tour};
    /// let (board, start) = (Board::new(1_000_000, 999_999), Location::new(7, 500));
    /// let tour = Tour::by_blocks(board, start, Ending::Closed).unwrap();
    /// assert_eq!(tour.squares().next(), Some(start));
    /// assert!(tour.square_at(999_999_000_000).is_some());
    /// assert_eq!(tour.square_at(999_999_000_001), None); // One step too many.
    /// ```
    ///
    /// # Panics
    ///
    /// If a side of the board is longer than 10⁹.
    pub fn by_blocks(board: Board, start: Location, ending: Ending) -> Result<Tour, NoTour> {
        let longest = board.rows().max(board.cols());
        assert!(longest <= LONGEST_SIDE, "the {board} board is too large");
        choose_start(board, Some(start), ending)?;
        let route = crate::blocks::plan(board, start.into(), ending);
        Ok(Tour { board, route })
    }

    /// Runs the lab's [`knights_tour`], which needs about 100 bytes a square and can stall on a
    /// long strip.
    pub fn by_backtracking(board: Board) -> Result<Tour, NoTour> {
        choose_start(board, None, Ending::Open)?;
        let mut route = Route::default();
        for square in knights_tour(board.rows(), board.cols()) {
            route.push(square.into());
        }
        Ok(Tour { board, route })
    }

    /// Tells whether [`Tour::by_backtracking`] is known to be quick on `board`.
    pub fn suits_backtracking(board: Board) -> bool {
        board.rows().max(board.cols()) <= 60
    }

    /// The board that is toured.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The number of steps, which is the number of squares.
    pub fn steps(&self) -> u64 {
        self.route.len()
    }

    /// The square of step `step`, counting from 1, or `None` if there is no such step.
    ///
    /// Takes Θ(1) time.
    pub fn square_at(&self, step: u64) -> Option<Location> {
        self.route.get(step.checked_sub(1)?).map(Point::location)
    }

    /// The squares in order, in Θ(1) time each and Θ(1) memory.
    #[inline]
    pub fn squares(&self) -> impl Iterator<Item = Location> + Clone {
        Squares {
            run: [].iter(),
            offset: Point::default(),
            later_runs: Box::new(self.route.runs()),
        }
    }
}

#[derive(Clone)]
struct Squares<'a> {
    run: slice::Iter<'a, Point>,
    offset: Point,
    /// Boxed, so that the compiler is free to keep the two fields above in registers.
    later_runs: Box<Runs<'a>>,
}

impl Iterator for Squares<'_> {
    type Item = Location;

    #[inline]
    fn next(&mut self) -> Option<Location> {
        loop {
            if let Some(&square) = self.run.next() {
                return Some((square + self.offset).location());
            }
            let (run, offset) = self.later_runs.next()?;
            (self.run, self.offset) = (run.iter(), offset);
        }
    }
}
