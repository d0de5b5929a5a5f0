//! Plain depth-first search, which tries the neighbors in their numbered order.

use std::time::Instant;

use knights::{Board, Location, get_neighbor, number_of_neighbors, starting_square};

/// Searches as a student's first solution would. Gives `None` if there is no tour, or none was
/// found by `deadline`. It recurses once for each square, so it suits small boards only.
pub(crate) fn plain_tour(board: Board, deadline: Instant) -> Option<Vec<Location>> {
    let mut search = Search {
        board,
        deadline,
        hops: 0,
        path: Vec::new(),
        visited: vec![vec![false; board.cols()]; board.rows()],
    };
    let found = search.extend(starting_square(board)?)?;
    found.then_some(search.path)
}

const HOPS_BETWEEN_CLOCK_READINGS: u64 = 1 << 16;

struct Search {
    board: Board,
    deadline: Instant,
    hops: u64,
    path: Vec<Location>,
    visited: Vec<Vec<bool>>,
}

impl Search {
    /// Tells whether the path leads to a tour through `at`, or gives `None` when time is up.
    fn extend(&mut self, at: Location) -> Option<bool> {
        self.hops += 1;
        if self.hops.is_multiple_of(HOPS_BETWEEN_CLOCK_READINGS) && Instant::now() > self.deadline {
            return None;
        }
        self.visited[at.row()][at.col()] = true;
        self.path.push(at);
        if self.path.len() == self.board.rows() * self.board.cols() {
            return Some(true);
        }
        for t in 1..=number_of_neighbors(self.board, at) {
            let next = get_neighbor(self.board, at, t);
            if !self.visited[next.row()][next.col()] && self.extend(next)? {
                return Some(true);
            }
        }
        self.visited[at.row()][at.col()] = false;
        self.path.pop();
        Some(false)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn it_tours_a_small_board_and_gives_up_on_a_large_one() {
        let board = Board::new(5, 5);
        let tour = plain_tour(board, Instant::now() + Duration::from_secs(600)).unwrap();
        assert_eq!(knights::check_tour(board, &tour), Ok(()));
        assert_eq!(plain_tour(Board::new(10, 10), Instant::now()), None);
    }
}
