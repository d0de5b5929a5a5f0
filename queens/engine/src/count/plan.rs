//! Uses the board's symmetry to split a count into tasks that meet about one solution in eight.
//!
//! A *task* pairs the top halves on one set of columns with the bottom halves on the rest. Of a
//! solution's eight images, four are mirror images of each other, left to right or top to bottom,
//! and the other four are those lying on their side.
//!
//! **With a queen in the middle row of an odd board, off centre,** there is another in the middle
//! column, and their distances from the centre differ, or they would share a diagonal. Just one
//! image has the first on the left, and the second above the centre and nearer to it.
//!
//! **Otherwise** mirroring only mirrors the top half's columns or trades them for the rest, so the
//! smallest of those four sets stands for all. To choose between a solution and the one on its
//! side, each side of the centre gets a *grade*, from the few lines nearest the centre:
//!
//! ```text
//!                 above: which of these rows have their queen on the left
//!   left: which of these columns    +    right: the same
//!     have their queen in the top
//!                 below: the same
//! ```
//!
//! Laying a solution on its side trades the grades above and below for those to the left and right,
//! and a task's columns settle the latter two. So a task drops the halves that are graded below the
//! lower of them, and counts each pair twice, unless a half is *tied* with that grade.

use std::sync::Arc;

use rayon::prelude::*;

use super::cut::{Columns, Cut, TIED};
use super::halves::{Band, Half};

/// A set of columns for each half.
#[derive(Clone, Copy)]
pub(super) struct Task {
    /// Which of the plan's pairs of halves to list.
    pub case: usize,
    pub top: Columns,
    pub bottom: Columns,
    /// How many mirror images each pair stands for.
    pub images: u64,
}

/// Everything that the threads share.
pub(super) struct Plan {
    /// A top and a bottom half for each grade, then for each middle queen left of the centre.
    pub cases: Vec<[Half; 2]>,
    pub tasks: Vec<Task>,
}

impl Plan {
    pub fn new(cut: Cut) -> Plan {
        let off_centre = 0..cut.half() * (cut.n % 2);
        let ((mut cases, more_cases), tasks) = rayon::join(
            || {
                let halves = |col| off_centre_halves(cut, col);
                let more = || off_centre.clone().into_par_iter().map(halves).collect();
                rayon::join::<_, _, _, Vec<_>>(|| graded_halves(cut), more)
            },
            || {
                let more = off_centre
                    .clone()
                    .flat_map(|col| off_centre_tasks(cut, col));
                graded_tasks(cut).chain(more).collect()
            },
        );
        cases.extend(more_cases);
        Plan { cases, tasks }
    }
}

/// The columns for the halves, when an odd board has its middle row's queen in column `middle`.
fn free_columns(cut: Cut, middle: usize) -> Columns {
    cut.all_columns() & !((cut.n as Columns % 2) << middle)
}

/// For each depth, the columns that such a queen does not attack.
fn allowed_columns(cut: Cut, middle: usize) -> Vec<Columns> {
    let queen = cut.all_columns() ^ free_columns(cut, middle);
    let allowed = |away: usize| free_columns(cut, middle) & !(queen << away | queen >> away);
    (1..=cut.half()).map(allowed).collect()
}

/// Each way to give half of `free` to the top, as the top's and the bottom's columns.
fn splits(cut: Cut, free: Columns) -> impl Iterator<Item = (Columns, Columns)> {
    let next_subset = move |&set: &Columns| (set != free).then(|| set.wrapping_sub(free) & free);
    let subsets = std::iter::successors(Some(0), next_subset);
    let halves = subsets.filter(move |top| top.count_ones() as usize == cut.half());
    halves.map(move |top| (top, free ^ top))
}

fn grades(cut: Cut) -> usize {
    1 << cut.inner_rows().saturating_sub(1)
}

/// The grade of a side. Bit d of `pattern` tells in which half of its line the queen at depth d
/// stands. A mirror inverts the pattern, so the grade notes only where the pattern changes.
fn grade(cut: Cut, pattern: u32) -> usize {
    (pattern ^ pattern >> 1) as usize % grades(cut)
}

fn graded_halves(cut: Cut) -> Vec<[Half; 2]> {
    let allowed = allowed_columns(cut, cut.half());
    let inner_band = |least: usize| {
        Band::inner(cut, &allowed, |placement| {
            let margin = grade(cut, placement.on_the_left).checked_sub(least)?;
            Some(if margin == 0 { TIED } else { 0 })
        })
    };
    let (outer, inners): (_, Vec<_>) = rayon::join(
        || Arc::new(Band::outer(cut, &allowed)),
        || (0..grades(cut)).into_par_iter().map(inner_band).collect(),
    );
    let both = |inner| {
        let (inner, outer) = (Arc::new(inner), outer.clone());
        let half = Half { inner, outer };
        [half.clone(), half]
    };
    inners.into_iter().map(both).collect()
}

fn graded_tasks(cut: Cut) -> impl Iterator<Item = Task> {
    let right_grade = move |top: Columns| grade(cut, top >> (cut.n - cut.half()));
    splits(cut, free_columns(cut, cut.half())).filter_map(move |(top, bottom)| {
        let images = [top, bottom, cut.mirror(top), cut.mirror(bottom)];
        let unchanged = images.iter().filter(|&&image| image == top).count();
        images.iter().all(|&image| top <= image).then(|| Task {
            case: right_grade(top).min(right_grade(cut.mirror(top))),
            top,
            bottom,
            images: (images.len() / unchanged) as u64,
        })
    })
}

fn off_centre_halves(cut: Cut, middle: usize) -> [Half; 2] {
    let bottom = allowed_columns(cut, middle);
    let mut top = bottom.clone();
    // The queen of the middle column is the nearer one to the centre.
    for too_far in &mut top[cut.half() - middle - 1..] {
        *too_far &= !(1 << cut.half());
    }
    [top, bottom].map(|allowed| Half {
        inner: Arc::new(Band::inner(cut, &allowed, |_| Some(0))),
        outer: Arc::new(Band::outer(cut, &allowed)),
    })
}

fn off_centre_tasks(cut: Cut, middle: usize) -> impl Iterator<Item = Task> {
    let has_middle_column = move |&(top, _): &_| top >> cut.half() & 1 == 1;
    let splits = splits(cut, free_columns(cut, middle)).filter(has_middle_column);
    splits.map(move |(top, bottom)| Task {
        case: grades(cut) + middle,
        top,
        bottom,
        images: 4,
    })
}
