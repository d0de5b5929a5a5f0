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
//! (`halves`), and count the pairs of masks that are disjoint (`pairs`).
//!
//! The inner loops are compiled once for each family of vector instructions, and chosen when the
//! program runs. `#[inline(always)]` is what carries a function into each of those copies.

use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use super::Shard;
use super::cut::Cut;
use super::halves::Lister;
use super::pairs::{Sorted, count_pairs};
use super::plan::{Plan, Task};

/// Neighbouring tasks read the same memory, so a thread takes a run of them at a time.
const TASKS_IN_A_BATCH: usize = 16;

/// Counts the solutions in `shard`, with the vector instructions of `level`.
pub(super) fn count(n: usize, shard: Shard, level: Level, progress: &(dyn Fn(f64) + Sync)) -> u64 {
    let cut = Cut { n };
    let plan = Plan::new(cut);
    let tasks: Vec<Task> = shard.pick(&plan.tasks).copied().collect();
    // In a mixed order, the share of the batches that is done is also the share of the time.
    let mut batches: Vec<&[Task]> = tasks.chunks(TASKS_IN_A_BATCH).collect();
    fastrand::Rng::with_seed(0).shuffle(&mut batches);

    let done = AtomicUsize::new(0);
    let count_batch = |worker: &mut Worker, batch: &&[Task]| {
        let solutions = batch
            .iter()
            .map(|task| dispatch!(level, simd => worker.count(simd, &plan, task)));
        let solutions: u64 = solutions.sum();
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        progress(done as f64 / batches.len() as f64);
        solutions
    };
    let queue = batches.iter().par_bridge();
    queue.map_init(|| Worker::new(cut), count_batch).sum()
}

/// The memory that one thread works in.
struct Worker {
    cut: Cut,
    lister: Lister,
    tops: Sorted,
    bottoms: Sorted,
}

impl Worker {
    fn new(cut: Cut) -> Worker {
        Worker {
            cut,
            lister: Lister::new(cut),
            tops: Sorted::new(),
            bottoms: Sorted::new(),
        }
    }

    #[inline(always)]
    fn count<S: Simd>(&mut self, simd: S, plan: &Plan, task: &Task) -> u64 {
        let [top, bottom] = &plan.cases[task.case];
        self.tops.fill(self.lister.list(simd, top, task.top));
        if self.tops.len() == 0 {
            return 0;
        }
        self.bottoms
            .fill(self.lister.list(simd, bottom, task.bottom));
        task.images * count_pairs(simd, self.cut, &self.tops, &self.bottoms)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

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
}
