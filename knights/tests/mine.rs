//! Your own tests. They are printed and handed in with your work, but never graded.
//!
//! Run them with `cargo test -p knights --test mine`. To start, remove the `//` marks below.

// use knights::{Board, Location, number_of_neighbors};
//
// #[test]
// fn a_corner_has_two_ways_out() {
//     assert_eq!(number_of_neighbors(Board::new(8, 8), Location::new(7, 7)), 2);
// }
