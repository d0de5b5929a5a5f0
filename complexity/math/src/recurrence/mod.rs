//! Recurrences, the classes that solve them, and their recursion trees.

mod check;
mod divide;
mod equation;
mod levels;
mod root;
mod solution;
mod subtract;
mod tree;

pub use equation::{Argument, Call, Recurrence, Times};
pub use solution::Solution;
