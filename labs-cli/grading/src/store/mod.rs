//! What one run keeps for the next, in the results' folder: each test result, and the class itself.
//!
//! No student's code can reach it, since the sandbox opens nothing outside the bench.

mod class;
mod results;
mod seal;

pub(crate) use self::class::{CLASS_FILE, Kept, Terms};
pub(crate) use self::results::ResultStore;
