//! Reads a user's text, and writes files whole or not at all. It knows nothing of what they hold.

pub mod fingerprint;
pub mod text;
mod write;

pub use write::*;

/// This crate's manifest and source, which the Gradescope autograder is built from.
#[doc(hidden)]
pub const SOURCE: (&str, include_dir::Dir) = (
    include_str!("../Cargo.toml"),
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"),
);
