//! Runs a course on lab crates. It knows nothing of chess or loops, only of `lab.toml`.
//!
//! A [`Course`] is the solved labs. A [`Handout`] is made from it, and in the [`Workspace`] that
//! results a student checks, prints and submits. A [`Grader`] grades what comes back.
//!
//! A program that checks or grades must call [`confine_if_asked`] first in its `main`.

mod audit;
mod grading;

pub use audit::audit;
pub use grading::{Assembly, Grader, Summary, gradescope};
pub use labs_course::{Course, Error};
pub use labs_handout::Handout;
pub use labs_runner::confine_if_asked;

/// This crate's manifest and source, which the Gradescope autograder is built from.
const SOURCE: (&str, include_dir::Dir) = (
    include_str!("../Cargo.toml"),
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"),
);
