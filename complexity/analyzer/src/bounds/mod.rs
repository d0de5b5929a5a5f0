//! The worst and the best case of whole algorithms: recursion, tests on data and shared budgets.
//!
//! There are three passes. The `proof` is a class that no input exceeds and one that every input
//! reaches. `trials` then runs families of real input: a bound that a run contradicts is never shown,
//! and one is called Θ only if some family takes that long. The `answer` puts both into words.
//!
//! The proof is built in layers, each of which uses only those before it: `symbolic`, `values`,
//! `cycles`, `working` and `paths`. A search of a graph has a proof of its own, in `aggregate`.

mod aggregate;
mod answer;
mod call_trees;
mod control_dependence;
mod cycles;
mod paths;
mod proof;
mod space;
mod symbolic;
mod trials;
mod values;
mod working;

use std::rc::Rc;

use complexity_math::Growth;
use complexity_syntax::Diagnostic;

use self::control_dependence::ControlDependence;
use crate::answer::{Finding, Space};
use crate::entry::Entry;
use crate::machine::allocation::Survey;
use crate::machine::code::Code;

/// A proved bound on the time, with the sizes that it is in.
#[derive(Clone)]
pub(crate) struct TimeProof(Rc<proof::Proof>);

impl TimeProof {
    pub fn is_of_search(&self) -> bool {
        self.0.search.is_some()
    }
}

/// A bound on the running time, whichever method found it.
pub(crate) struct Time<'a> {
    pub class: &'a Growth,
    /// What each of its letters stands for.
    pub sizes: Vec<&'a str>,
    /// `None` if it comes from exact counts.
    pub proof: Option<&'a TimeProof>,
}

pub(crate) fn bound(code: &Code, entry: &Entry, text: &str) -> Result<Finding, Diagnostic> {
    let code = &*values::contents::with_ghosts(code, entry);
    let control_dependence = ControlDependence::of(code, &entry.steps(code));
    let proof = proof::prove(code, entry, &control_dependence)?;
    tried(code, entry, text, proof, &control_dependence)
}

/// The same for a search of a graph or a grid. `None` if the code is none, or has no bound.
pub(crate) fn bound_search(code: &mut Code, entry: &Entry, text: &str) -> Option<Finding> {
    let proof = aggregate::prove(code, entry)?;
    let control_dependence = ControlDependence::of(code, &entry.steps(code));
    tried(code, entry, text, proof, &control_dependence).ok()
}

fn tried(
    code: &Code,
    entry: &Entry,
    text: &str,
    proof: proof::Proof,
    control_dependence: &ControlDependence,
) -> Result<Finding, Diagnostic> {
    let witnesses = trials::witness::search(code, entry, &proof, control_dependence)?;
    let finding = answer::finding(text, code, entry, &proof, &witnesses);
    Ok(Finding {
        proof: Some(TimeProof(Rc::new(proof))),
        ..finding
    })
}

/// `takes_time` says that no memory is set aside without a step for each item.
pub(crate) fn bound_space(
    code: &Code,
    entry: &Entry,
    text: &str,
    survey: &Survey,
    time: &Time,
    takes_time: bool,
) -> Option<Space> {
    let code = &*values::contents::with_ghosts(code, entry);
    let control_dependence = ControlDependence::of(code, &entry.steps(code));
    let proof = match time.proof {
        Some(known) => Rc::clone(&known.0),
        None => Rc::new(proof::of_counted(code, entry, &control_dependence, time)?),
    };
    space::find(
        code,
        entry,
        text,
        survey,
        (&proof, &control_dependence),
        takes_time,
    )
}
