//! Notices a search that repeats itself.
//!
//! Restarts repeat a beginning, and so may go round a few times. An exact round counts only if it
//! fills the whole second half of the record, at least twice over. Other repetition counts only if
//! nine tenths of the record hold nothing new.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::run::Report;
use super::walk::Step;

/// The first round of a search that went round until it was stopped.
pub(super) struct Cycle {
    /// The step after which it starts.
    pub after: usize,
    /// How many steps it takes. With none, the same path was reported again and again.
    pub steps: usize,
}

/// Fewer reports than this prove nothing.
const FEWEST_REPORTS: usize = 1000;

/// Chance could keep a search to its old paths for fewer steps than this.
const FEWEST_STALE_STEPS: usize = 100_000;

pub(super) fn find(reports: &[Report]) -> Option<Cycle> {
    if reports.len() < FEWEST_REPORTS {
        return None;
    }
    let marks: Vec<u32> = reports.iter().map(|report| report.fingerprint).collect();
    let mut first = marks.len() / 2;
    let period = shortest_period(&marks[first..]);
    if 2 * period > marks.len() - first {
        return None;
    }
    while first > 0 && marks[first - 1] == marks[first - 1 + period] {
        first -= 1;
    }
    // The first report of the round may have come from a path that the round never returns to.
    let (start, end) = (reports[first].steps, reports[first + period].steps);
    Some(Cycle {
        after: start as usize,
        steps: (end - start) as usize,
    })
}

/// The last step that made a new path, if the search went on for nine times as long without one.
pub(super) fn last_new_path(steps: &[Step]) -> Option<usize> {
    if steps.len() < FEWEST_STALE_STEPS {
        return None;
    }
    let mut seen = HashSet::new();
    // A fingerprint of each beginning of the path.
    let mut path: Vec<u64> = Vec::new();
    let mut last_new = 0;
    for (number, &step) in (1..).zip(steps) {
        let Step::Onto(cell) = step else {
            path.pop();
            continue;
        };
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        let fingerprint = hasher.hash_one((path.last(), cell.index()));
        path.push(fingerprint);
        if seen.insert(fingerprint) {
            last_new = number;
        }
        if last_new > steps.len() / 10 {
            return None;
        }
    }
    Some(last_new)
}

/// The least shift that maps `marks` onto itself, from Knuth, Morris and Pratt's borders.
fn shortest_period(marks: &[u32]) -> usize {
    let mut borders = vec![0; marks.len()];
    for end in 1..marks.len() {
        let mut border = borders[end - 1];
        while border > 0 && marks[border] != marks[end] {
            border = borders[border - 1];
        }
        borders[end] = border + usize::from(marks[border] == marks[end]);
    }
    marks.len() - borders[marks.len() - 1]
}
