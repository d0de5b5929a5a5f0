//! Completes a board that has some queens on it already.
//!
//! The problem is NP-complete (Gent, Jefferson and Nightingale, 2017), so two methods take turns,
//! with twice the effort each time. Repair fills a board with many free squares at once but can
//! prove nothing. The exhaustive search here settles a tight one either way.

use std::ops::ControlFlow;

use super::Visit;
use super::repair::repair;
use super::vacancies::{Vacancies, Vacancy};
use crate::attack::Square;

/// With more queens to place, the list of free squares is too long to search.
pub(super) const MOST_SEARCHED: usize = 2000;

/// One completion, or `None` if there is none. On a hard board this may never return.
pub(super) fn first(board: &Vacancies) -> Option<Vec<Square>> {
    let mut random = fastrand::Rng::with_seed(0);
    let mut effort = 1000 + 200 * board.missing() as u64;
    loop {
        let mut found = repair(board, effort, &mut random);
        if found.is_some() {
            return found;
        }
        if board.missing() <= MOST_SEARCHED {
            // Looking at a square costs far less than trying a swap.
            let ending = search(board, &[], effort.saturating_mul(64), &mut |queens| {
                found = Some(queens.to_vec());
                ControlFlow::Break(())
            });
            if found.is_some() || ending.is_continue() {
                return found;
            }
        }
        effort = effort.saturating_mul(2);
    }
}

/// Visits every completion. Starting from a known one spares a large board the long way down.
pub(super) fn each(board: &Vacancies, visit: Visit) -> ControlFlow<()> {
    let Some(mut guide) = first(board) else {
        return ControlFlow::Continue(());
    };
    guide.sort_unstable();
    search(board, &guide, u64::MAX, visit)
}

/// Visits every completion, unless it has looked at `effort` squares first. It tries the squares
/// of the sorted `guide` before others.
fn search(board: &Vacancies, guide: &[Square], effort: u64, visit: Visit) -> ControlFlow<()> {
    let mut search = Search {
        board,
        guide,
        queens: board.given.clone(),
        filled: vec![false; 2 * board.missing()],
        choices: vec![0; 2 * board.missing()],
        effort,
        visit,
    };
    search.fill(&mut board.free_squares())
}

/// A search that always fills the *line*, row or column, with the fewest free squares.
struct Search<'a, 'v> {
    board: &'a Vacancies,
    guide: &'a [Square],
    queens: Vec<Square>,
    /// For each line that was empty at the start, rows first, whether it has a queen now.
    filled: Vec<bool>,
    /// Room to count the free squares of each such line.
    choices: Vec<u32>,
    effort: u64,
    visit: Visit<'v>,
}

impl Search<'_, '_> {
    /// Places the remaining queens on `free`, whose order it may change.
    fn fill(&mut self, free: &mut [Vacancy]) -> ControlFlow<()> {
        let Some(line) = self.tightest_line(free) else {
            return (self.visit)(&self.queens);
        };
        let on_line = to_front(free, |square| self.lines(square).contains(&line));
        let (choices, others) = free.split_at_mut(on_line);
        to_front(choices, |choice| {
            self.guide.binary_search(&choice.square()).is_ok()
        });
        for &mut choice in choices {
            match self
                .effort
                .checked_sub((others.len() + self.filled.len()) as u64)
            {
                Some(rest) => self.effort = rest,
                None => return ControlFlow::Break(()),
            }
            let still_free = to_front(others, |square| !square.attacks(choice));
            self.mark(choice, true);
            self.queens.push(choice.square());
            self.fill(&mut others[..still_free])?;
            self.queens.pop();
            self.mark(choice, false);
        }
        ControlFlow::Continue(())
    }

    fn tightest_line(&mut self, free: &[Vacancy]) -> Option<usize> {
        self.choices.fill(0);
        for &square in free {
            for line in self.lines(square) {
                self.choices[line] += 1;
            }
        }
        let empty = (0..self.filled.len()).filter(|&line| !self.filled[line]);
        empty.min_by_key(|&line| self.choices[line])
    }

    fn lines(&self, square: Vacancy) -> [usize; 2] {
        let [row, col] = square.places.map(usize::from);
        [row, self.board.missing() + col]
    }

    fn mark(&mut self, square: Vacancy, filled: bool) {
        for line in self.lines(square) {
            self.filled[line] = filled;
        }
    }
}

/// Moves the squares that are `wanted` to the front, and gives their number.
fn to_front(squares: &mut [Vacancy], wanted: impl Fn(Vacancy) -> bool) -> usize {
    let mut kept = 0;
    for next in 0..squares.len() {
        let keep = wanted(squares[next]);
        squares.swap(kept, next);
        kept += usize::from(keep);
    }
    kept
}
