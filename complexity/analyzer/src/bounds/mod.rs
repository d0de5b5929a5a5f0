//! The worst and the best case of whole algorithms: recursion, tests on data and shared budgets.
//!
//! There are three passes. The `proof` is a class that no input exceeds and one that every input
//! reaches. `trials` then runs families of real input: a bound that a run contradicts is never shown,
//! and one is called Θ only if some family takes that long. The `answer` puts both into words.
//!
//! The proof is built in layers, each of which uses only those before it: `symbolic`, `values`,
//! `cycles`, `working` and `paths`.

mod answer;
mod control_dependence;
mod cycles;
mod paths;
mod proof;
mod symbolic;
mod trials;
mod values;
mod working;

use complexity_syntax::Diagnostic;

use self::control_dependence::ControlDependence;
use crate::answer::Finding;
use crate::entry::Entry;
use crate::machine::code::Code;

pub(crate) fn bound(code: &Code, entry: &Entry, text: &str) -> Result<Finding, Diagnostic> {
    let control_dependence = ControlDependence::of(code, &entry.steps(code));
    let proof = proof::prove(code, entry, &control_dependence)?;
    let witnesses = trials::witness::search(code, entry, &proof, &control_dependence)?;
    Ok(answer::finding(text, code, entry, &proof, &witnesses))
}
