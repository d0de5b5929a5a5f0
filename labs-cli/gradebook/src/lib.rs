//! Rosters, spreadsheets and course systems, in and out. It runs no code, and knows no test.

pub mod moment;
pub mod names;
pub mod roster;
pub mod sheet;
pub mod systems;

/// This crate's manifest and source, which the Gradescope autograder is built from.
#[doc(hidden)]
pub const SOURCE: (&str, include_dir::Dir) = (
    include_str!("../Cargo.toml"),
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"),
);
