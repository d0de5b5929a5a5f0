//! Numbers the neighbors of a few squares: `cargo run -p knights --example neighbors`.

use knights::{Board, Location, get_neighbor, number_of_neighbors, numbered_grid};

fn main() {
    let board = Board::new(5, 5);
    for at in [Location::new(2, 2), Location::new(0, 1)] {
        let mut neighbors = Vec::new();
        for t in 1..=number_of_neighbors(board, at) {
            neighbors.push(get_neighbor(board, at, t));
        }
        println!("{at} has {} neighbors:", neighbors.len());
        println!("{}", numbered_grid(board, &neighbors));
    }
}
