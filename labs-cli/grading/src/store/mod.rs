//! What one run keeps for the next, in the results' folder: each test result, and the class itself.
//!
//! No student's code can reach it, since the sandbox opens nothing outside the bench.

mod record;
mod results;
mod seal;
mod terms;

pub(crate) use self::record::{Imported, Record, Written};
pub(crate) use self::results::ResultStore;
pub(crate) use self::terms::Terms;
