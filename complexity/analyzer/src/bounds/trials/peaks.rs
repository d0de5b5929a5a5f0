//! Checks a bound on the space against runs, and looks for the inputs that reach it.

use complexity_math::{Growth, Term};
use complexity_syntax::Span;

use super::input_space::InputSpace;
use super::runs::{Direction, Input, Trials};
use super::series::Series;
use super::witness::{Witness, inputs, is_contradicted, is_reached};
use crate::bounds::control_dependence::ControlDependence;
use crate::bounds::proof::Proof;
use crate::entry::Entry;
use crate::machine::code::{Action, Code, Step, flatten};
use crate::machine::graphs::Layout;
use crate::machine::inputs::Items;
use crate::machine::ledger::Metering;

/// How many families are run again at larger sizes, to get past a constant of the code.
const MOST_ENLARGED: usize = 3;

pub(crate) enum Evidence {
    /// Between them, these reach every term of the bound.
    Reached(Vec<Witness>),
    Missing,
    /// Some runs hold more than the bound allows, or none could be made.
    Contradicted,
}

pub(crate) fn search<'a>(
    code: &'a Code,
    entry: &'a Entry,
    proof: &'a Proof,
    control_dependence: &ControlDependence,
    metering: Metering<'a>,
    (bound, places): (&Growth, &[Span]),
) -> Evidence {
    let mut trials = Trials::new(code, entry, proof, control_dependence);
    trials.measure_memory(metering, &after(code, entry, places));
    let input_space = InputSpace::of(code, entry, proof, control_dependence);
    let mut search = Search {
        trials,
        input_space: &input_space,
        open: bound.terms().to_vec(),
        witnesses: Vec::new(),
    };
    let (mut too_small, mut is_checked) = (Vec::new(), false);
    let mut inputs = inputs(entry, proof, &input_space, &search.trials);
    // Only this fills a heap that keeps the distances that have been bettered.
    let knows_order = !entry.types.has_ordered_heap || entry.types.least_first_by.is_some();
    if knows_order && proof.search.as_ref().is_some_and(|it| it.graph.has_edges()) {
        let mut detours = inputs[0];
        detours.family.items = Items::Graph(Layout::Detours);
        inputs.insert(1, detours);
    }
    for &input in &inputs {
        let trials = &mut search.trials;
        let Ok(series) = trials.series(input, trials.scale, Direction::All) else {
            continue;
        };
        // Below a constant of the code, such as the most that a buffer holds, anything may grow.
        let is_typical = trials.is_past_constants && !trials.has_flaw(&series);
        if is_typical && is_contradicted(trials, input, &series, bound) {
            return Evidence::Contradicted;
        }
        is_checked = true;
        if *bound == Growth::one() {
            return Evidence::Reached(Vec::new());
        } else if !trials.is_past_constants {
            break;
        } else if !search.open.iter().any(|term| series.keeps_pace_with(term)) {
            continue;
        } else if !is_typical {
            // Larger runs are expensive, and another family may need none.
            too_small.push((input, series));
        } else if search.is_settled_by(input, series) {
            return Evidence::Reached(search.witnesses);
        }
    }
    for (input, series) in too_small.into_iter().take(MOST_ENLARGED) {
        if search.is_settled_by(input, series) {
            return Evidence::Reached(search.witnesses);
        }
    }
    // A steep time allows only tiny sizes, at which a search may end early: 2 queens have no place.
    if is_checked && search.trials.is_steep() && search.trials.is_past_constants {
        let scale = search.trials.scale.map(|size| size + 2);
        search.trials.scale = scale;
        if let Ok(series) = search.trials.series(inputs[0], scale, Direction::All)
            && search.is_settled_by(inputs[0], series)
        {
            return Evidence::Reached(search.witnesses);
        }
    }
    if is_checked {
        Evidence::Missing
    } else {
        Evidence::Contradicted
    }
}

/// The steps of the entry that run only when all the `places` have had their last run.
fn after<'c>(code: &'c Code, entry: &Entry, places: &[Span]) -> Vec<&'c Step> {
    let steps = flatten(&code.routines[entry.routine].body);
    let end_of = |place: &Span| {
        let at = steps.iter().rposition(|step| step.span == *place)?;
        let end_of_loop = |(start, step): (usize, &&Step)| match &step.action {
            Action::Loop(body) => Some(start + flatten(body).len()).filter(|&end| end >= at),
            _ => None,
        };
        Some(
            steps[..at]
                .iter()
                .enumerate()
                .find_map(end_of_loop)
                .unwrap_or(at),
        )
    };
    let ends: Option<Vec<_>> = places.iter().map(end_of).collect();
    match ends.and_then(|ends| ends.into_iter().max()) {
        Some(last) if !entry.is_recursive => steps[last + 1..].to_vec(),
        _ => Vec::new(),
    }
}

struct Search<'a, 'i> {
    trials: Trials<'a>,
    input_space: &'i InputSpace,
    /// The terms that no run has reached yet.
    open: Vec<Term>,
    witnesses: Vec<Witness>,
}

impl Search<'_, '_> {
    /// Closes the terms that this input reaches, and says whether none is left.
    fn is_settled_by(&mut self, input: Input, series: Series) -> bool {
        let Ok((scale, series)) = self.trials.as_evidence(input, series) else {
            return false;
        };
        let before = self.open.len();
        // Where one size is kept short, it is also the least of the two, which may be all that counts.
        let suits = |term: &Term| input.short.is_none() || term.rates().count() > 1;
        self.open.retain(|term| {
            !suits(term) || !is_reached(&mut self.trials, input, scale, &series, term)
        });
        if self.open.len() < before {
            let input = self.input_space.described(input);
            self.witnesses.push(Witness { input, series });
        }
        self.open.is_empty()
    }
}
