//! Prints your tour of a board: `cargo run --release -p knights --example tour 10 10`.

use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use knights::{Board, check_tour, knights_tour, numbered_grid};

/// Far more than a thread gets by default, so that a recursive search can go deep.
const STACK_BYTES: usize = 256 << 20;

/// A plain search can finish a board with fewer squares than this, so it is left to run.
const FEWEST_SQUARES_TO_TIME_OUT: usize = 49;

/// A search that chooses its hops well needs only a small part of these.
const TIME_LIMIT: Duration = Duration::from_secs(2);
const TIME_PER_SQUARE: Duration = Duration::from_micros(100);

const ADVICE: &str = "\
A search that tries the neighbors in a fixed order will not finish this board, however long you
wait. An early hop can cut a square off, so that no path reaches it any more. The search then tries
every later hop before it undoes that one. Change the order instead: count the unvisited neighbors
of each square that you could hop to. Which of those squares is in the most danger of being cut off?
`labs hint knights_tour` helps you to find the rule.
To let your search continue anyway, add `wait` after the size of the board.";

fn main() -> ExitCode {
    let mut arguments: Vec<String> = env::args().skip(1).collect();
    let waits = arguments.pop_if(|last| last == "wait").is_some();
    let sides: Vec<_> = arguments.iter().map(|side| side.parse()).collect();
    let (m, n) = match sides[..] {
        [] => (5, 5),
        [Ok(m @ 1..=2000), Ok(n @ 1..=2000)] => (m, n),
        _ => {
            eprintln!("Give the rows and then the columns, each from 1 to 2000, like this: 5 6");
            return ExitCode::from(2);
        }
    };

    let mut time_limit = TIME_LIMIT + TIME_PER_SQUARE * (m * n) as u32;
    if waits || m * n < FEWEST_SQUARES_TO_TIME_OUT {
        time_limit = Duration::MAX;
    }
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || sender.send(knights_tour(m, n)))
        .expect("the system should allow one more thread");
    let tour = match receiver.recv_timeout(time_limit) {
        Ok(tour) => tour,
        Err(RecvTimeoutError::Timeout) => {
            let seconds = time_limit.as_secs();
            eprintln!("knights_tour({m}, {n}) had no answer after {seconds} s.\n\n{ADVICE}");
            return ExitCode::from(3);
        }
        Err(RecvTimeoutError::Disconnected) => {
            eprintln!("That panic was in the call knights_tour({m}, {n}).");
            return ExitCode::from(101);
        }
    };

    let board = Board::new(m, n);
    if tour.is_empty() {
        println!("knights_tour({m}, {n}) found no tour.");
        return ExitCode::SUCCESS;
    }
    print!("{}", numbered_grid(board, &tour));
    match check_tour(board, &tour) {
        Ok(()) => println!("This is a tour of the {board} board."),
        Err(fault) => println!("This is not a tour: {fault}."),
    }
    ExitCode::SUCCESS
}
