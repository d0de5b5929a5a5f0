//! Boards and squares as people type them, and boards drawn as SVG, for both the knights and the
//! queens.
//!
//! | To read | Use |
//! |---|---|
//! | `8x10` or `1,2` on a command line | [`parse_size`], [`parse_square`] |
//! | a file of boards, in any form | [`Reader`] |
//!
//! To draw, use a [`Picture`].

mod argument;
mod grid;
mod list;
mod picture;
mod read;
mod typed;

pub use argument::{ArgumentError, parse_size, parse_square};
pub use grid::Grid;
pub use list::{Gap, ListedSquare, WrittenSquare, split_lists};
pub use picture::{Colour, Figure, Picture};
pub use read::{Form, Found, ParseError, Reader};
