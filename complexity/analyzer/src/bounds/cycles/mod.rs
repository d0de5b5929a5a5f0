//! Bounds a loop or a recursion from its passes alone, without running any code.
//!
//! A `cycle` gets invariants and a `ranking` function. Then `sums` gives the most that its passes
//! cost, and `fewest` the least. A recursion's `calls` make a recurrence, unless a `memo` or a
//! count of their `branching` does better. `sorting` ranks the passes that swap neighbours.

pub(super) mod branching;
pub(super) mod calls;
pub(super) mod cycle;
pub(super) mod fewest;
pub(super) mod memo;
pub(super) mod ranking;
pub(super) mod sieve;
mod sorting;
pub(super) mod sums;
