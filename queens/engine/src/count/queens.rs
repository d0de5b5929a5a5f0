//! Counts queens by meeting in the middle, after Evgeny Kluev's *N-Queens-Count-Sol*.
//!
//! ```text
//!     . Q . . . .      The top half takes columns 1, 3 and 5,
//!     . . . Q . .      and sends some diagonals across the cut.
//!     . . . . . Q
//!     ----------- cut
//!     Q . . . . .      The bottom half must take the other columns,
//!     . . Q . . .      and must leave those diagonals alone.
//!     . . . . Q .
//! ```
//!
//! Nothing else about a half matters, and there are far fewer halves than solutions. So for each
//! way to share out the columns (`plan`), list the halves on both sides as masks of diagonals
//! (`halves`), sort them (`sieve`), and count the pairs of masks that are disjoint (`pairs`).
//!
//! The inner loops are compiled once for each family of vector instructions, and chosen when the
//! program runs. `#[inline(always)]` is what carries a function into each of those copies.

use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use super::Shard;
use super::cut::Cut;
use super::halves::Lister;
use super::pairs::Matcher;
use super::plan::{Plan, Task};
use super::sieve::Sorted;

/// Neighbouring tasks read the same memory, so a thread takes a run of them at a time.
const TASKS_IN_A_BATCH: usize = 32;

/// Counts the solutions in `shard`, with the vector instructions of `level`.
pub(super) fn count(n: usize, shard: Shard, level: Level, progress: &(dyn Fn(f64) + Sync)) -> u64 {
    let cut = Cut { n };
    let plan = Plan::new(cut);
    let tasks: Vec<Task> = shard.pick(&plan.tasks).copied().collect();
    // In a mixed order, the share of the batches that is done is also the share of the time.
    let mut batches: Vec<&[Task]> = tasks.chunks(TASKS_IN_A_BATCH).collect();
    fastrand::Rng::with_seed(0).shuffle(&mut batches);

    let (taken, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = |_thread| {
        dispatch!(level, simd => {
            let (mut worker, mut solutions) = (Worker::new(simd, cut), 0);
            while let Some(&batch) = batches.get(taken.fetch_add(1, Ordering::Relaxed)) {
                for task in batch {
                    solutions += worker.count(&plan, task);
                }
                progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / batches.len() as f64);
            }
            solutions
        })
    };
    (0..rayon::current_num_threads())
        .into_par_iter()
        .map(work)
        .sum()
}

/// The memory that one thread works in.
struct Worker<S: Simd> {
    simd: S,
    lister: Lister,
    tops: Sorted,
    bottoms: Sorted,
    matcher: Matcher<S>,
}

impl<S: Simd> Worker<S> {
    #[inline(always)]
    fn new(simd: S, cut: Cut) -> Worker<S> {
        Worker {
            simd,
            lister: Lister::new(cut),
            tops: Sorted::new(),
            bottoms: Sorted::new(),
            matcher: Matcher::new(simd, cut),
        }
    }

    #[inline(always)]
    fn count(&mut self, plan: &Plan, task: &Task) -> u64 {
        let (simd, [top, bottom]) = (self.simd, &plan.cases[task.case]);
        self.tops.fill(self.lister.list(simd, top, task.top));
        if self.tops.len() == 0 {
            return 0;
        }
        self.bottoms
            .fill(self.lister.list(simd, bottom, task.bottom));
        task.images * self.matcher.count_pairs(&self.tops, &self.bottoms)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rstest::rstest;

    use super::super::halves::{Band, Half};
    use super::*;
    use crate::bits::members;

    /// The level that every processor of this kind has, and each better one that this one has.
    fn levels() -> Vec<Level> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let between = [
            best.as_sse4_2().map(Simd::level),
            best.as_avx2().map(Simd::level),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let between = [None];
        let between = between.into_iter().flatten();
        between.chain([Level::baseline(), best]).collect()
    }

    #[rstest]
    #[case(1, 1)]
    #[case(3, 0)]
    #[case(6, 4)]
    #[case(9, 352)]
    #[case(14, 365_596)]
    #[case(15, 2_279_184)]
    #[case(16, 14_772_512)]
    fn the_portable_path_agrees_with_every_vector_path(#[case] n: usize, #[case] known: u64) {
        for level in levels() {
            assert_eq!(count(n, Shard::WHOLE, level, &|_| ()), known, "{level:?}");
        }
    }

    /// The solutions that have the queen of each row in its `allowed` columns.
    fn backtrack(allowed: &[u32], [cols, falling, rising]: [u32; 3]) -> u64 {
        let Some((&row, below)) = allowed.split_first() else {
            return 1;
        };
        let queens = members(row & !(cols | falling | rising)).map(|col| 1 << col);
        queens
            .map(|q| backtrack(below, [cols | q, (falling | q) << 1, (rising | q) >> 1]))
            .sum()
    }

    /// Whole counts of these boards take too long, so this counts on some of their squares.
    #[rstest]
    fn part_of_a_large_board_agrees_with_backtracking(#[values(19, 20, 21, 22)] n: usize) {
        let (cut, mut random) = (Cut { n }, fastrand::Rng::with_seed(22));
        let (half, centre) = (cut.half(), (n as u32 % 2) << cut.half());
        let alternate = members(cut.all_columns() ^ centre).step_by(2);
        let top = alternate.map(|col| 1 << col).sum::<u32>();
        let bottom = cut.all_columns() ^ centre ^ top;
        let [above, below] = [top, bottom].map(|columns| {
            let mut some = || random.u32(..) | random.u32(..);
            Vec::from_iter(
                (1..=half).map(|away| columns & some() & !(centre << away | centre >> away)),
            )
        });
        let halves = [&above, &below].map(|allowed| Half {
            inner: Arc::new(Band::inner(cut, allowed, |_| Some(0))),
            outer: Arc::new(Band::outer(cut, allowed)),
        });
        let plan = Plan {
            cases: vec![halves],
            tasks: Vec::new(),
        };
        let task = Task {
            case: 0,
            top,
            bottom,
            images: 1,
        };

        let middle = (centre != 0).then_some(centre);
        let rows = Vec::from_iter(above.into_iter().rev().chain(middle).chain(below));
        let known = backtrack(&rows, [0; 3]);
        assert!(known > 100, "{known}");
        for level in levels() {
            assert_eq!(
                dispatch!(level, simd => Worker::new(simd, cut).count(&plan, &task)),
                2 * known
            );
        }
    }
}
