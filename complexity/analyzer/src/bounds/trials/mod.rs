//! Runs the code on real input, to refute a proved bound or to find a `witness` that reaches it.
//!
//! The `freedom` of the input gives families of it. `runs` makes a `series` of three for each, which
//! counts only if it is `evidence` for every size.

pub(super) mod evidence;
mod freedom;
mod runs;
pub(super) mod series;
pub(super) mod witness;
