//! Shows three steps of your skip-ahead odometer: `cargo run -p queens --example steps`.

use queens::{Piece, framed_board, skip_ahead};

fn main() {
    let mut squares = [0, 10, 25, 62, 3, 4, 5, 6];
    for _ in 0..3 {
        println!("{squares:?}\n{}", framed_board(&squares, 8, Piece::Queen));
        skip_ahead(&mut squares, 8, Piece::Queen);
    }
    println!("{squares:?}");
}
