//! The eight queens lab: place n queens on an n×n board so that no two attack each other.
//!
//! The lab sheet is `README.md`. The parts to write are the five conflict checks, `printing` and
//! `odometer`, each in the file of its name. The rest is given.

// Given code.
mod chessboard;
mod numbering;
mod piece;
mod solver;

// The parts.
mod lower_left;
mod lower_right;
mod odometer;
mod printing;
mod upper_left;
mod upper_right;
mod vertical;

pub use chessboard::Chessboard;
pub use lower_left::lower_left;
pub use lower_right::lower_right;
pub use numbering::{framed_board, row_and_col};
pub use odometer::{advance, skip_ahead};
pub use piece::Piece;
pub use printing::{print_chessboard, print_queens_positions};
pub use solver::{conflicts, position};
pub use upper_left::upper_left;
pub use upper_right::upper_right;
pub use vertical::vertical;

/// Where the course tool finds this lab's files.
#[doc(hidden)]
pub const LAB_FOLDER: &str = env!("CARGO_MANIFEST_DIR");
