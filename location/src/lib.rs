//! The first lab: a type for one square of a chessboard.
//!
//! The lab sheet is `README.md`. The one part to write is [`Location`], in `src/location.rs`.

mod location;

pub use location::Location;

/// Where the course tool finds this lab's files.
#[doc(hidden)]
pub const LAB_FOLDER: &str = env!("CARGO_MANIFEST_DIR");
