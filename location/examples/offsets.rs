//! Moves a location around: `cargo run -p location --example offsets`.

use location::Location;

fn main() {
    let square = Location::new(1, 2);
    for (rows, cols) in [(2, 1), (-1, 2), (-2, 1), (0, -3)] {
        match square.offset(rows, cols) {
            Some(moved) => println!("{square} moved by ({rows}, {cols}) is {moved}"),
            None => println!("{square} moved by ({rows}, {cols}) is off the board"),
        }
    }
}
