//! Your own tests. They are printed and handed in with your work, but never graded.
//!
//! Run them with `cargo test -p location --test mine`. To start, remove the `//` marks below.

// #[test]
// fn a_step_down_adds_a_row() {
//     let below = location::Location::new(0, 0).offset(1, 0);
//     assert_eq!(below, Some(location::Location::new(1, 0)));
// }
