//! The two stages on the way to the lab's model answer, [`knights::knights_tour`].
//!
//! Each is a page to be read by itself, so the second repeats what it keeps of the first. Both
//! ask `may_go_on` before they step onto a square, which lets a caller count the hops or set a
//! limit. Both recurse once for each square, so a board of thousands of squares needs a large
//! stack.

mod ordered;
mod plain;

pub use ordered::ordered_tour;
pub use plain::plain_tour;
