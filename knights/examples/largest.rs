//! Times your search on growing boards: `cargo run --release -p knights --example largest`.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use knights::{Board, check_tour, doubling_experiment, knights_tour};

/// A plain search finishes only two or three square boards, but it does finish all of these.
const SMALL_BOARDS: [(usize, usize); 8] = [
    (3, 4),
    (4, 5),
    (3, 7),
    (3, 8),
    (4, 6),
    (5, 5),
    (3, 9),
    (3, 10),
];

const BUDGET: Duration = Duration::from_secs(10);

/// A recursive search of a larger board may run out of stack.
const LARGEST_N: usize = 1024;

/// A search that finishes this side is not trying every path.
const BEYOND_PLAIN_SEARCH: usize = 16;

const IF_EXPONENTIAL: &str = "\
Your times grow by a factor with each square that is added. To estimate the hour:

  1. Take an early row and a late one, with s1 and s2 squares and times t1 and t2.
     Each square multiplies the time by about f = (t2 / t1) ^ (1 / (s2 - s1)).
  2. An hour is 3600 / t2 times as long as the late row, which is enough for
     log(3600 / t2) / log(f) more squares.
  3. Add those to s2. The largest n is the square root of that, rounded down.

Some boards are solved quickly by luck, so try a few pairs of rows and give a range.";

const IF_POLYNOMIAL: &str = "\
Your times grow like a power of n. To estimate the hour:

  1. Take the last two boards that finished, with sides n / 2 and n and times t1 and t2.
     The power is about p = log(t2 / t1) / log(2).
  2. An hour is 3600 / t2 times as long, which reaches a side of n * (3600 / t2) ^ (1 / p).
  3. Compute the bytes that your search needs for a board of that size. Would they fit in memory?

If one board was left unfinished, your search took a wrong path there. Say so in your answer,
because the same may happen on other boards.";

fn main() -> ExitCode {
    println!("{:>11}{:>10}{:>12}", "board", "squares", "seconds");
    for (m, n) in SMALL_BOARDS {
        let began = Instant::now();
        let tour = knights_tour(m, n);
        let time = began.elapsed();
        if check_tour(Board::new(m, n), &tour).is_err() {
            eprintln!("knights_tour({m}, {n}) gave no tour. Make its tests pass before timing it.");
            return ExitCode::FAILURE;
        }
        print_row(m, n, Some(time));
    }

    let mut largest_finished = 0;
    doubling_experiment(knights_tour, LARGEST_N, BUDGET, |timing| {
        if !SMALL_BOARDS.contains(&(timing.n, timing.n)) {
            print_row(timing.n, timing.n, timing.time);
        }
        if timing.time.is_some() {
            largest_finished = timing.n;
        }
    });
    if largest_finished < BEYOND_PLAIN_SEARCH {
        println!("\n{IF_EXPONENTIAL}");
    } else {
        println!("\n{IF_POLYNOMIAL}");
    }
    ExitCode::SUCCESS
}

fn print_row(m: usize, n: usize, time: Option<Duration>) {
    print!("{:>11}{:>10}", Board::new(m, n).to_string(), m * n);
    match time {
        Some(time) => println!("{:>12.6}", time.as_secs_f64()),
        None => println!("    unfinished when the {BUDGET:?} ran out"),
    }
}
