//! Boards and squares as people type them, and boards drawn as SVG, for both the knights and the
//! queens.
//!
//! | To read | Use |
//! |---|---|
//! | `8x10` or `1,2` on a command line | [`parse_size`], [`parse_square`] |
//! | a board drawn as rows of cells | [`read_grids`] |
//! | `row col`, `(row, col)` or `a1`, as a stream | [`read_squares`] |
//! | either of those, pretty-printed | [`fold_lists`] first |
//!
//! To draw, use a [`Picture`].

mod argument;
mod fold;
mod grid;
mod list;
mod picture;
mod typed;

pub use argument::{ArgumentError, parse_size, parse_square};
pub use fold::fold_lists;
pub use grid::{Grid, GridError, read_grids};
pub use list::{Entry, ListError, Written, read_squares};
pub use picture::{Colour, Figure, Picture};
