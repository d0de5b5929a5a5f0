//! What is left of a board once some queens stand on it.

use crate::attack::Square;

/// Queens that do not attack each other, and the rows and columns that still need one.
#[derive(Clone, Debug)]
pub(super) struct Vacancies {
    pub given: Vec<Square>,
    pub rows: Vec<usize>,
    pub cols: Vec<usize>,
    pub diagonals: Diagonals,
}

impl Vacancies {
    pub fn new(n: usize, given: &[Square]) -> Vacancies {
        let (mut rows, mut cols) = (vec![true; n], vec![true; n]);
        let mut diagonals = Diagonals {
            n,
            queens: vec![0; 4 * n],
        };
        for &(row, col) in given {
            (rows[row], cols[col]) = (false, false);
            diagonals.add((row, col));
        }
        let listed = |empty: Vec<bool>| (0..n).filter(|&line| empty[line]).collect();
        Vacancies {
            given: given.to_vec(),
            rows: listed(rows),
            cols: listed(cols),
            diagonals,
        }
    }

    /// How many queens are still to be placed.
    pub fn missing(&self) -> usize {
        self.rows.len()
    }

    /// The squares that no queen attacks, in a mixed order, so that a search does not repeat the
    /// same bad choices.
    pub fn free_squares(&self) -> Vec<Vacancy> {
        let mut free = Vec::new();
        for (row_place, &row) in (0..).zip(&self.rows) {
            for (col_place, &col) in (0..).zip(&self.cols) {
                if self.diagonals.queens_through((row, col)) == 0 {
                    let (row, col, places) = (row as u32, col as u32, [row_place, col_place]);
                    free.push(Vacancy { row, col, places });
                }
            }
        }
        fastrand::Rng::with_seed(0).shuffle(&mut free);
        free
    }
}

/// A free square, in few bytes, since a search may hold millions.
#[derive(Clone, Copy)]
pub(super) struct Vacancy {
    row: u32,
    col: u32,
    /// The places of its row and its column among the empty ones.
    pub places: [u16; 2],
}

impl Vacancy {
    pub fn square(self) -> Square {
        (self.row as usize, self.col as usize)
    }

    pub fn attacks(self, other: Vacancy) -> bool {
        let (rows, cols) = (self.row.abs_diff(other.row), self.col.abs_diff(other.col));
        (rows == 0) | (cols == 0) | (rows == cols)
    }
}

/// How many queens stand on each diagonal.
#[derive(Clone, Debug)]
pub(super) struct Diagonals {
    n: usize,
    queens: Vec<u32>,
}

impl Diagonals {
    fn through(&self, (row, col): Square) -> [usize; 2] {
        [row + col, 3 * self.n + row - col]
    }

    /// The queens on the two diagonals of `square`. One on the square itself counts twice.
    pub fn queens_through(&self, square: Square) -> u32 {
        let [rising, falling] = self.through(square);
        self.queens[rising] + self.queens[falling]
    }

    /// Adds a queen, and gives the number that she attacks.
    pub fn add(&mut self, square: Square) -> u32 {
        let attacked = self.queens_through(square);
        for diagonal in self.through(square) {
            self.queens[diagonal] += 1;
        }
        attacked
    }

    /// Removes a queen, and gives the number that she attacked.
    pub fn remove(&mut self, square: Square) -> u32 {
        for diagonal in self.through(square) {
            self.queens[diagonal] -= 1;
        }
        self.queens_through(square)
    }
}
