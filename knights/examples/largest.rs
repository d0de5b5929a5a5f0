//! Times your search on growing boards: `cargo run --release -p knights --example largest`.

use std::time::Duration;

use knights::{doubling_experiment, knights_tour};

const BUDGET: Duration = Duration::from_secs(20);

/// A recursive search of a larger board may run out of stack.
const LARGEST_N: usize = 1024;

fn main() {
    println!("{:>6}  seconds", "n");
    doubling_experiment(knights_tour, LARGEST_N, BUDGET, |timing| {
        let n = timing.n;
        match timing.time {
            Some(time) => println!("{n:>6}  {:.6}", time.as_secs_f64()),
            None => println!("{n:>6}  unfinished when the {BUDGET:?} ran out"),
        }
    });
}
