//! Boards and squares as people type them, for both the knights and the queens.

mod argument;

pub use argument::{ArgumentError, parse_size, parse_square};
