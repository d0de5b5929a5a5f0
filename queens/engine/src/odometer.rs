//! Whole runs of the two odometers, for queens or for knights.
//!
//! The lab's `advance` and `skip_ahead` take one step each. A whole skip-ahead run on 8×8 takes
//! billions, so it keeps the squares that are still free as a bit set, and counts all the values
//! that one digit passes over in one go. Tests hold it to the lab's function, step for step.

use std::ops::ControlFlow;
use std::time::Duration;

use queens::{Piece, advance, row_and_col, skip_ahead};

use crate::attack::in_conflict;
use crate::pace::{Pace, TooLong};

/// The squares of a larger board do not fit a bit set.
const LARGEST_SIZE: usize = 11;

const STEPS_BETWEEN_CLOCK_READINGS: u32 = 1 << 18;

/// Bit s stands for square number s.
type Squares = u128;

/// How an odometer moves on from a configuration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// To the very next one.
    Plain,
    /// Past all those that keep its first conflict.
    SkipAhead,
}

/// Why an odometer cannot be set up.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum OdometerError {
    #[error("the odometer works on boards of size 1 to {LARGEST_SIZE}, not {0}")]
    Size(usize),
    #[error(
        "the {n}x{n} board needs {n} square numbers, one for each piece, but {found} were given"
    )]
    Length { n: usize, found: usize },
    #[error("the {n}x{n} board has no square {square}; use the numbers 0 to {}", n * n - 1)]
    Square { n: usize, square: usize },
}

/// What a run met. It meets each solved board once for every order of the pieces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub examined: u128,
    pub solutions: u128,
}

/// An odometer, set to some configuration. As an iterator, it gives the ones that follow.
#[derive(Clone, Debug)]
pub struct Odometer {
    piece: Piece,
    rule: Rule,
    squares: Vec<usize>,
    over: bool,
    /// For each square, the squares on which a second piece would be safe from it.
    safe_from: Vec<Squares>,
}

impl Odometer {
    /// An odometer for n pieces on an n×n board, with every digit at 0.
    pub fn new(n: usize, piece: Piece, rule: Rule) -> Result<Odometer, OdometerError> {
        if !(1..=LARGEST_SIZE).contains(&n) {
            return Err(OdometerError::Size(n));
        }
        let safe_from = |a| {
            let safe =
                (0..n * n).filter(|&b| !in_conflict(piece, row_and_col(a, n), row_and_col(b, n)));
            safe.map(|b| 1 << b).sum::<Squares>()
        };
        Ok(Odometer {
            piece,
            rule,
            squares: vec![0; n],
            over: false,
            safe_from: (0..n * n).map(safe_from).collect(),
        })
    }

    /// Sets the digits to `squares`.
    pub fn starting_from(mut self, squares: &[usize]) -> Result<Odometer, OdometerError> {
        let (n, found) = (self.squares.len(), squares.len());
        if found != n {
            return Err(OdometerError::Length { n, found });
        }
        if let Some(&square) = squares.iter().find(|&&square| square >= n * n) {
            return Err(OdometerError::Square { n, square });
        }
        self.squares = squares.to_vec();
        Ok(self)
    }

    pub(crate) fn piece(&self) -> Piece {
        self.piece
    }

    pub(crate) fn squares(&self) -> &[usize] {
        &self.squares
    }

    /// Examines this configuration and all that follow, telling `progress` the share that is done.
    pub fn run(self, limit: Duration, progress: &mut dyn FnMut(f64)) -> Result<Totals, TooLong> {
        let pace = Pace::new(limit, progress);
        match self.rule {
            _ if self.over => Ok(Totals::default()),
            Rule::Plain => self.run_plain(pace),
            Rule::SkipAhead => self.run_skipping(pace),
        }
    }

    fn run_plain(mut self, mut pace: Pace) -> Result<Totals, TooLong> {
        let n = self.squares.len();
        let to_go = |rest, &digit| rest * (n * n) as f64 + (n * n - 1 - digit) as f64;
        let all = self.squares.iter().fold(0.0, to_go) + 1.0;
        let mut totals = Totals::default();
        loop {
            for _ in 0..STEPS_BETWEEN_CLOCK_READINGS {
                totals.examined += 1;
                totals.solutions += u128::from(self.is_solved());
                if !advance(&mut self.squares, n) {
                    return Ok(totals);
                }
            }
            pace.check(totals.examined as f64 / all)?;
        }
    }

    fn run_skipping(&self, pace: Pace) -> Result<Totals, TooLong> {
        // After this configuration, each digit up to the first misplaced one runs through its
        // higher values, the rightmost first. A value weighs n² times one of the next digit.
        let mut stretches = Vec::new();
        let (mut free, mut weight) = (self.all_squares(), 1.0);
        for (digit, &square) in self.squares.iter().enumerate() {
            let values = self.all_squares() & (Squares::MAX << square << 1);
            stretches.push((digit, free, values, weight * f64::from(values.count_ones())));
            if free >> square & 1 == 0 {
                break;
            }
            free &= self.safe_from[square];
            weight /= self.safe_from.len() as f64;
        }

        let all: f64 = stretches.iter().map(|stretch| stretch.3).sum();
        let mut walk = Walk {
            odometer: self,
            pace,
            steps: 0,
            totals: Totals {
                examined: 1,
                solutions: u128::from(self.is_solved()),
            },
        };
        let mut done = 0.0;
        for (digit, free, values, weight) in stretches.into_iter().rev() {
            walk.turn(digit, free, values, done, weight / all)?;
            done += weight / all;
        }
        Ok(walk.totals)
    }

    /// Visits each solved board once, in the order in which a whole run first meets them.
    pub(crate) fn each_solution(
        &self,
        visit: &mut dyn FnMut(&[usize]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.place_in_rising_order(&mut Vec::new(), self.all_squares(), visit)
    }

    fn place_in_rising_order(
        &self,
        placed: &mut Vec<usize>,
        mut free: Squares,
        visit: &mut dyn FnMut(&[usize]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let missing = self.squares.len() - placed.len();
        if missing == 0 {
            return visit(placed);
        }
        while free.count_ones() as usize >= missing {
            let square = take_lowest(&mut free);
            placed.push(square);
            self.place_in_rising_order(placed, free & self.safe_from[square], visit)?;
            placed.pop();
        }
        ControlFlow::Continue(())
    }

    fn is_solved(&self) -> bool {
        let mut free = Squares::MAX;
        self.squares.iter().all(|&square| {
            let safe = free >> square & 1 == 1;
            free &= self.safe_from[square];
            safe
        })
    }

    fn all_squares(&self) -> Squares {
        (1 << self.safe_from.len()) - 1
    }
}

impl Iterator for Odometer {
    type Item = Vec<usize>;

    fn next(&mut self) -> Option<Vec<usize>> {
        let n = self.squares.len();
        self.over = self.over
            || !match self.rule {
                Rule::Plain => advance(&mut self.squares, n),
                Rule::SkipAhead => skip_ahead(&mut self.squares, n, self.piece),
            };
        (!self.over).then(|| self.squares.clone())
    }
}

/// A skip-ahead run under way.
struct Walk<'a, 'b> {
    odometer: &'a Odometer,
    pace: Pace<'b>,
    steps: u32,
    totals: Totals,
}

impl Walk<'_, '_> {
    /// Turns `digit` through `values`, where the digits before it leave the squares `free`.
    /// This is the share `share` of the whole run, and the share `done` came before it.
    fn turn(
        &mut self,
        digit: usize,
        free: Squares,
        values: Squares,
        mut done: f64,
        share: f64,
    ) -> Result<(), TooLong> {
        let mut safe = values & free;
        if digit + 1 == self.odometer.squares.len() {
            self.totals.examined += u128::from(values.count_ones());
            self.totals.solutions += u128::from(safe.count_ones());
            return Ok(());
        }
        // A misplaced value is examined once, and skipped.
        self.totals.examined += u128::from((values & !free).count_ones());

        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(STEPS_BETWEEN_CLOCK_READINGS) {
            self.pace.check(done)?;
        }
        let share = share / f64::from(safe.count_ones());
        while safe != 0 {
            let free = free & self.odometer.safe_from[take_lowest(&mut safe)];
            self.turn(digit + 1, free, self.odometer.all_squares(), done, share)?;
            done += share;
        }
        Ok(())
    }
}

fn take_lowest(squares: &mut Squares) -> usize {
    let lowest = squares.trailing_zeros() as usize;
    *squares &= *squares - 1;
    lowest
}
