//! Solves a board with your checks and your printing: `cargo run -p queens --example solve 8`.

use std::io;

use queens::{Chessboard, position, print_chessboard, print_queens_positions};

fn main() -> io::Result<()> {
    let size = match std::env::args().nth(1).map(|size| size.parse()) {
        None => 8,
        Some(Ok(size @ 1..=25)) => size,
        Some(_) => {
            eprintln!("Give the size of the board, from 1 to 25.");
            std::process::exit(2);
        }
    };

    let mut board = Chessboard::new(size);
    if !position(0, &mut board) {
        println!("No solution was found on the {size}x{size} board.");
        return Ok(());
    }
    print_chessboard(&mut io::stdout(), &board)?;
    println!();
    print_queens_positions(&mut io::stdout(), &board)
}
