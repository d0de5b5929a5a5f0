//! What the tests share: their time limit, and drawings for their failure messages.

// A handout may leave out the tests that use some of this.
#![allow(dead_code)]

use std::time::Duration;

use knights::{Board, Location};

pub const TIME_LIMIT: Duration = Duration::from_secs(20);

/// A location as plain numbers, so that comparing and printing it needs no code of yours.
pub fn pair(square: Location) -> (usize, usize) {
    (square.row(), square.col())
}

/// Draws `board` with each of `marks` on its square. Of two marks on one square, the first shows.
pub fn draw(board: Board, marks: &[((usize, usize), String)]) -> String {
    let mut drawing = String::from("    ");
    for col in 0..board.cols() {
        drawing += &format!("{col:>5}");
    }
    drawing += &format!("\n    +{}\n", "-".repeat(5 * board.cols()));
    for row in 0..board.rows() {
        drawing += &format!("{row:>3} |");
        for col in 0..board.cols() {
            let mark = marks.iter().find(|(square, _)| *square == (row, col));
            drawing += &format!("{:>4} ", mark.map_or(".", |(_, text)| text));
        }
        drawing += "\n";
    }
    drawing
}
