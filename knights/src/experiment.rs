//! Given: times a tour function on larger and larger square boards.

use std::hint::black_box;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{panic, thread};

/// Far more than a thread gets by default, so that a recursive search can go deep.
const STACK_BYTES: usize = 1 << 30;

/// How one board of the experiment went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    /// The board had `n` rows and `n` columns.
    pub n: usize,
    /// How long the tour took, or `None` if the budget ran out first.
    pub time: Option<Duration>,
}

/// Times `find_tour(n, n)` for n = 5, 6, 7, 8 and then 16, 32, 64 and so on, and passes each
/// result to `report`.
///
/// Stops after `largest_n`, or when all the runs together have used up `budget`. A thread cannot
/// be stopped from outside, so a search that takes too long goes on until the program ends.
///
/// ```
/// # use std::time::Duration;
/// let mut sizes = Vec::new();
/// let budget = Duration::from_secs(60);
/// knights::doubling_experiment(|m, n| m * n, 40, budget, |timing| sizes.push(timing.n));
/// assert_eq!(sizes, [5, 6, 7, 8, 16, 32]);
/// ```
///
/// # Panics
///
/// If `find_tour` does.
pub fn doubling_experiment<T>(
    find_tour: impl Fn(usize, usize) -> T + Copy + Send + 'static,
    largest_n: usize,
    budget: Duration,
    mut report: impl FnMut(Timing),
) {
    let began = Instant::now();
    let mut n = 5;
    while n <= largest_n {
        let time_left = budget.saturating_sub(began.elapsed());
        let time = time_within(time_left, move || find_tour(n, n));
        report(Timing { n, time });
        if time.is_none() {
            return;
        }
        n = if n < 8 { n + 1 } else { 2 * n };
    }
}

/// Runs `work` on a thread of its own, and waits no longer than `limit` to learn how long it took.
fn time_within<T>(limit: Duration, work: impl FnOnce() -> T + Send + 'static) -> Option<Duration> {
    let (sender, receiver) = mpsc::channel();
    let worker = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || {
            let began = Instant::now();
            black_box(work());
            // Nobody is listening any more if the work took too long.
            let _ = sender.send(began.elapsed());
        })
        .expect("the system should allow one more thread");
    match receiver.recv_timeout(limit) {
        Ok(time) => Some(time),
        Err(RecvTimeoutError::Timeout) => None,
        Err(RecvTimeoutError::Disconnected) => panic::resume_unwind(worker.join().unwrap_err()),
    }
}
