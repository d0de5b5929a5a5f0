//! Prints your tour of a board: `cargo run --release -p knights --example tour 10 10`.

use std::process::ExitCode;

use knights::{Board, check_tour, knights_tour, numbered_grid};

fn main() -> ExitCode {
    let sides: Vec<_> = std::env::args().skip(1).map(|side| side.parse()).collect();
    let (m, n) = match sides[..] {
        [] => (5, 5),
        [Ok(m @ 1..=2000), Ok(n @ 1..=2000)] => (m, n),
        _ => {
            eprintln!("Give the rows and then the columns, each from 1 to 2000, like this: 5 6");
            return ExitCode::from(2);
        }
    };

    let board = Board::new(m, n);
    let tour = knights_tour(m, n);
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
