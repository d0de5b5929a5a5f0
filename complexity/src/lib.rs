//! The counting lab: how often does the innermost statement of a nested loop run?
//!
//! The lab sheet is `README.md`. The parts to write are [`min_loop`], [`max_loop`] and
//! [`harmonic_loop`], each in the file of its name. The rest is given.

// Given code.
mod fragments;
mod growth;

// The parts.
pub mod harmonic_loop;
pub mod max_loop;
pub mod min_loop;

pub use fragments::{fragment_1, fragment_2, fragment_3, fragment_3_from_one};
pub use growth::Growth;

/// Where the course tool finds this lab's files.
#[doc(hidden)]
pub const LAB_FOLDER: &str = env!("CARGO_MANIFEST_DIR");
