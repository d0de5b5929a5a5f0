//! Runs the code on real input, to refute a proved bound or to find a `witness` that reaches it.
//!
//! `input_space` gives families of inputs. `runs` makes a `series` of three for each, which
//! counts only if it is `evidence` for every size.

pub(super) mod evidence;
mod input_space;
mod linked;
pub(super) mod peaks;
mod runs;
pub(super) mod series;
pub(super) mod witness;
