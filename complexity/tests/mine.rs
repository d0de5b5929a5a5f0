//! Your own tests. They are printed and handed in with your work, but never graded.
//!
//! Run them with `cargo test -p complexity --test mine`. To start, remove the `//` marks below.

// #[test]
// fn my_first_formula_holds_at_500() {
//     assert_eq!(Some(complexity::min_loop::count(500)), complexity::fragment_1(500));
// }
