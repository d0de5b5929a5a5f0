//! Counts the boards that differ under rotation and reflection, by Burnside's lemma: their number
//! is the average, over the eight symmetries, of the boards that a symmetry leaves unchanged.

use queens::Piece;
use rayon::prelude::*;

use crate::attack::{Square, in_conflict};
use crate::bits::members;
use crate::symmetry::Symmetry;

/// The solutions that a symmetry leaves unchanged, summed over all but the identity.
pub(super) fn unchanged(n: usize, piece: Piece) -> u64 {
    match piece {
        Piece::Queen if n > 1 => {
            // A queen and her mirror image would share a line, so only the turns are left.
            let fixed_by = |turn| RotationSearch::new(n, turn).count(Lines::default());
            fixed_by(Symmetry::HALF_TURN) + 2 * fixed_by(Symmetry::QUARTER_TURN)
        }
        _ => {
            let others = Symmetry::all().skip(1);
            others
                .map(|symmetry| Orbits::new(n, piece, symmetry).count())
                .sum()
        }
    }
}

/// The lines that some queens use.
#[derive(Clone, Copy, Default)]
struct Lines {
    rows: u32,
    cols: u32,
    falling: u64,
    rising: u64,
}

impl Lines {
    fn of(n: usize, (row, col): Square) -> Lines {
        Lines {
            rows: 1 << row,
            cols: 1 << col,
            falling: 1 << (n - 1 - row + col),
            rising: 1 << (row + col),
        }
    }

    /// The lines of both, unless they have one in common.
    fn beside(self, other: Lines) -> Option<Lines> {
        let straight = self.rows & other.rows | self.cols & other.cols;
        let diagonal = self.falling & other.falling | self.rising & other.rising;
        (straight == 0 && diagonal == 0).then_some(Lines {
            rows: self.rows | other.rows,
            cols: self.cols | other.cols,
            falling: self.falling | other.falling,
            rising: self.rising | other.rising,
        })
    }
}

/// A row-by-row search that places each queen together with its images under a rotation.
struct RotationSearch {
    n: usize,
    /// For each square, the lines of those queens, unless they attack each other.
    orbits: Vec<Option<Lines>>,
}

impl RotationSearch {
    fn new(n: usize, turn: Symmetry) -> RotationSearch {
        let lines = |square| {
            let mut orbit = turn.orbit(n, (square / n, square % n));
            orbit.try_fold(Lines::default(), |lines, queen| {
                lines.beside(Lines::of(n, queen))
            })
        };
        let orbits = (0..n * n).map(lines).collect();
        RotationSearch { n, orbits }
    }

    fn count(&self, used: Lines) -> u64 {
        let (n, row) = (self.n, used.rows.trailing_ones() as usize);
        if row == n {
            return 1;
        }
        let attacked = used.cols | (used.falling >> (n - 1 - row) | used.rising >> row) as u32;
        let free = members(!attacked & ((1 << n) - 1));
        let longer = free.filter_map(|col| used.beside(self.orbits[row * n + col]?));
        longer.map(|used| self.count(used)).sum()
    }
}

/// The groups of squares that a symmetry moves among themselves, smallest first. A board that it
/// leaves unchanged is a choice of such orbits. Unlike queens, they need not fill every row.
struct Orbits {
    pieces: usize,
    sizes: Vec<usize>,
    /// For each orbit, the later ones that it does not attack.
    safe_after: Vec<u128>,
}

impl Orbits {
    fn new(n: usize, piece: Piece, symmetry: Symmetry) -> Orbits {
        let attack = |ours: &[Square], theirs: &[Square]| {
            let attacks = |&a: &Square| theirs.iter().any(|&b| a != b && in_conflict(piece, a, b));
            ours.iter().any(attacks)
        };
        let orbit = |square| Vec::from_iter(symmetry.orbit(n, (square / n, square % n)));
        let mut orbits: Vec<_> = (0..n * n).map(orbit).collect();
        orbits.retain(|orbit| orbit.iter().min() == orbit.first() && !attack(orbit, orbit));
        orbits.sort_by_key(Vec::len);

        let safe_after = |a: usize| {
            let safe = (a + 1..orbits.len()).filter(|&b| !attack(&orbits[a], &orbits[b]));
            safe.map(|b| 1 << b).sum::<u128>()
        };
        Orbits {
            pieces: n,
            sizes: orbits.iter().map(Vec::len).collect(),
            safe_after: (0..orbits.len()).map(safe_after).collect(),
        }
    }

    fn count(&self) -> u64 {
        let first_orbits = (0..self.sizes.len()).into_par_iter();
        let fitting = first_orbits.filter(|&orbit| self.sizes[orbit] <= self.pieces);
        fitting
            .map(|orbit| self.choose(self.pieces - self.sizes[orbit], self.safe_after[orbit]))
            .sum()
    }

    /// The ways to place `missing` more pieces on the orbits in `free`.
    fn choose(&self, missing: usize, free: u128) -> u64 {
        let largest = self.sizes.last().copied().unwrap_or(1);
        let mut ways = u64::from(missing == 0);
        for orbit in members(free) {
            let size = self.sizes[orbit];
            if size == largest && size == missing {
                // Any one of the rest will do.
                return ways + u64::from((free >> orbit).count_ones());
            }
            if size > missing || size == largest && !missing.is_multiple_of(size) {
                break;
            }
            let still_free = free & self.safe_after[orbit];
            ways += match size == largest && missing == 2 * size {
                true => u64::from(still_free.count_ones()),
                false => self.choose(missing - size, still_free),
            };
        }
        ways
    }
}
