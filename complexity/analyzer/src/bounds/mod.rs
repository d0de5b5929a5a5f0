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
mod evidence;
mod facts;
mod fewest;
mod freedom;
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
mod steering;
mod sums;
mod symbols;
mod trials;
mod witness;
mod working;

use complexity_syntax::Doubt;

use self::steering::Steering;
use crate::answer::Finding;
use crate::entry::Entry;
use crate::machine::code::Code;

pub(crate) fn bound(code: &Code, entry: &Entry, text: &str) -> Result<Finding, Doubt> {
    let steering = Steering::of(code, &entry.steps(code));
    let proof = proof::prove(code, entry, &steering)?;
    let witnesses = witness::search(code, entry, &proof, &steering)?;
    Ok(answer::finding(text, code, entry, &proof, &witnesses))
}
