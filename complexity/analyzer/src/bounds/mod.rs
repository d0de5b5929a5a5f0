//! The worst and the best case of whole algorithms: recursion, tests on data and shared budgets.
//!
//! The code is followed on symbols along all its `paths`, with a test on data as a free choice. That
//! proves a class that no input exceeds and one that every input reaches (`proof`). The machine
//! then runs families of real input (`witness`). A bound that a run contradicts is never shown, and
//! one is called Θ only if some family takes that long.

mod answer;
mod arithmetic;
mod calls;
mod carried;
mod comparisons;
mod cycle;
mod effects;
mod entry;
mod facts;
mod fewest;
mod growth;
mod loops;
mod marks;
mod memo;
mod merging;
mod objects;
mod operations;
mod outcomes;
mod paths;
mod poly;
mod primitives;
mod proof;
mod ranking;
mod recursion;
mod series;
mod sieve;
mod state;
mod sums;
mod symbols;
mod trials;
mod witness;
mod working;

use complexity_syntax::Doubt;
use complexity_syntax::tree::Tree;

use crate::finding::Finding;
use crate::machine::translate;

/// Why no bound was found.
pub(crate) struct Unbounded {
    pub doubt: Doubt,
    /// Whether the code calls itself, so that counting its loops has nothing better to say.
    pub is_recursive: bool,
}

pub(crate) fn bound(tree: &Tree, text: &str) -> Result<Finding, Unbounded> {
    let mut code = translate(tree);
    let is_recursive = entry::has_recursion(&code);
    let unbounded = |doubt| Unbounded {
        doubt,
        is_recursive,
    };
    let entry = entry::choose(&mut code).map_err(unbounded)?;
    let proof = proof::prove(&code, &entry).map_err(unbounded)?;
    let witnesses = witness::search(&code, &entry, &proof).map_err(unbounded)?;
    Ok(answer::finding(text, &code, &entry, &proof, &witnesses))
}
