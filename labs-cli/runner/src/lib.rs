//! Builds and tests one piece of work, under limits and in a sandbox.
//!
//! A program that uses it must call [`confine_if_asked`] first in its `main`.

pub mod harness;
pub mod verdict;

pub use harness::confine::confine_if_asked;

/// This crate's manifest and source, which the Gradescope autograder is built from.
#[doc(hidden)]
pub const SOURCE: (&str, include_dir::Dir) = (
    include_str!("../Cargo.toml"),
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"),
);
