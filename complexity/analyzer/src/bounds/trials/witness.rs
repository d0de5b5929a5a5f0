//! Checks proved bounds against runs, and looks for the inputs that reach them.

use complexity_math::{Growth, Term};
use complexity_syntax::Diagnostic;

use super::evidence::Flaw;
use super::input_space::InputSpace;
use super::runs::{Direction, Input, Scale, Trials};
use super::series::Series;
use crate::bounds::control_dependence::ControlDependence;
use crate::bounds::proof::{LARGEST_ITEM, Proof};
use crate::entry::Entry;
use crate::machine::Ending;
use crate::machine::code::Code;
use crate::machine::inputs::Items;

/// How many families must bear out a bound, where there are that many.
const LEAST_CHECKED: usize = 3;

/// A family, with its three runs.
pub(crate) struct Witness {
    /// Such as "the items are in reverse order". Empty if the sizes are all the input there is.
    pub input: String,
    pub series: Series,
}

#[derive(Default)]
pub(crate) struct Witnesses {
    /// Between them they reach every term of the upper bound, or else there are none.
    pub worst: Vec<Witness>,
    pub best: Option<(Growth, Witness)>,
    /// Why the last runs that kept pace with the upper bound were no evidence.
    pub flaw: Option<Flaw>,
}

pub(crate) fn search(
    code: &Code,
    entry: &Entry,
    proof: &Proof,
    control_dependence: &ControlDependence,
) -> Result<Witnesses, Diagnostic> {
    let (mut trials, input_space) = (
        Trials::new(code, entry, proof, control_dependence),
        InputSpace::of(code, entry, proof, control_dependence),
    );
    let (mut found, mut checked) = (Witnesses::default(), 0);
    let mut open = proof.most.terms().to_vec();
    let covered = proof.search.as_ref().and_then(|it| it.covered.as_ref());
    open.retain(|term| Some(term) != covered);
    let is_tight = proof.least.covers(&proof.most);
    // A table of results that is given may already be full, which is no best case of the algorithm.
    let mut least = (!proof.working.has_memo).then_some(&proof.least);
    for family in inputs(entry, proof, &input_space, &trials) {
        if family.short.is_some() && open.is_empty() {
            continue;
        }
        if checked >= LEAST_CHECKED && open.is_empty() && (found.best.is_some() || least.is_none())
        {
            break;
        }
        let series = match trials.series(family, trials.scale, Direction::All) {
            Ok(series) if !is_contradicted(&mut trials, family, &series, &proof.most) => series,
            // Code that stops at an error must not be taken for code that is quick.
            Err(Ending::Failed) if proof.most != Growth::one() => continue,
            _ => {
                return Err(Diagnostic::new(
                    &entry.span,
                    "a bound was found for this, but trial runs did not confirm it",
                ));
            }
        };
        // Even splits take fewer steps than the bound, and settle at their class only at larger sizes.
        let scale = trials.scale;
        let is_even = matches!(family.family.items, Items::MedianAndHalves(_));
        let further = is_even
            .then(|| larger(&mut trials, family, scale))
            .flatten();
        let series = further.unwrap_or(series);
        checked += 1;
        if !trials.is_past_constants {
            continue;
        }
        let is_short = series.falls_short_of(&proof.least);
        if is_short {
            (least, found.best) = (None, None);
        }
        // Where every path costs as much, the runs are only a check.
        let is_proved = is_tight && least.is_some();
        let keeps_pace = |series: &Series| open.iter().any(|term| series.keeps_pace_with(term));
        let is_cheapest = |series: &Series| {
            // An input that the code turns away is no best case.
            series.0.iter().all(|sample| !sample.was_cut_short)
                && found.best.is_none()
                && least.is_some_and(|least| series.stays_within(least))
        };
        let (scale, series) = match (keeps_pace(&series), is_cheapest(&series)) {
            _ if is_proved => (trials.scale, series),
            (false, false) => continue,
            (is_slow, _) => match trials.as_evidence(family, series) {
                Ok(evidence) => evidence,
                Err(flaw) => {
                    found.flaw = is_slow.then_some(flaw).or(found.flaw);
                    continue;
                }
            },
        };
        let witness = || Witness {
            input: input_space.described(family),
            series: series.clone(),
        };
        if is_proved || is_cheapest(&series) && holds_for_each_size(&mut trials, family, proof) {
            found.best = found.best.or(least.map(|least| (least.clone(), witness())));
        }
        let before = open.len();
        open.retain(|term| !(is_proved || is_reached(&mut trials, family, scale, &series, term)));
        if open.len() < before {
            found.worst.push(witness());
        }
        // With nothing free, the one input of each size is both the worst and the best.
        if input_space.is_none() && open.is_empty() {
            found.best = Some((proof.most.clone(), witness()));
        }
    }
    if checked == 0 {
        return Err(Diagnostic::new(
            &entry.span,
            "a bound was found for this, but no trial input fits the code, so it could not be checked",
        ));
    }
    if !open.is_empty() {
        found.worst.clear();
    }
    Ok(found)
}

/// All that are tried, with the plainest first.
pub(super) fn inputs(
    entry: &Entry,
    proof: &Proof,
    input_space: &InputSpace,
    trials: &Trials,
) -> Vec<Input> {
    let families = input_space.families(trials.is_steep());
    let has_product = proof.sizes.len() == 2
        && proof.search.is_none()
        && proof
            .most
            .terms()
            .iter()
            .any(|term| term.rates().count() == 2)
        && !trials.is_steep();
    let shorts = [None, Some(1), Some(0)]
        .into_iter()
        .take(if has_product { 3 } else { 1 });
    let is_uneven = !entry.uneven.is_empty();
    let layouts = shorts
        .map(|short| (short, false))
        .chain(is_uneven.then_some((None, true)));
    let inputs = layouts.flat_map(|(short, is_lopsided)| {
        families.iter().map(move |&family| Input {
            family,
            short,
            is_lopsided,
        })
    });
    inputs.collect()
}

/// What is subtracted can make a count seem to pull away at first, so larger sizes decide.
pub(super) fn is_contradicted(
    trials: &mut Trials,
    family: Input,
    series: &Series,
    most: &Growth,
) -> bool {
    series.outgrows(most)
        && larger(trials, family, trials.scale).is_none_or(|series| series.outgrows(most))
}

fn larger(trials: &mut Trials, family: Input, scale: Scale) -> Option<Series> {
    let scales = match trials.is_steep() {
        true => [2, 1].map(|more| scale.map(|size| size + more)),
        false => [4, 2].map(|times| scale.map(|size| size * times)),
    };
    let scale = scales.into_iter().find(|&scale| trials.can_afford(scale))?;
    trials.series(family, scale, Direction::All).ok()
}

/// One site must keep pace with the term as all the sizes grow, and as each does alone.
pub(super) fn is_reached(
    trials: &mut Trials,
    family: Input,
    scale: Scale,
    series: &Series,
    term: &Term,
) -> bool {
    if *term == Term::default() {
        return true;
    }
    let mut sites: Vec<_> = series
        .sites()
        .filter(|&site| series.reaches(site, term))
        .collect();
    let mut confirm = |other: &mut dyn FnMut() -> Option<Series>| {
        let other = if sites.is_empty() { None } else { other() };
        sites.retain(|&site| {
            other
                .as_ref()
                .is_some_and(|other| other.reaches(site, term))
        });
    };
    // Beside a power, a logarithm is small enough to be mistaken for noise.
    if term
        .rates()
        .any(|(_, rate)| rate.power != 0.0 && (rate.log != 0.0 || rate.log_log != 0.0))
    {
        confirm(&mut || larger(trials, family, scale));
    }
    // Strides that are cut from a power of two all divide each other, which those of other sizes need not.
    if trials.has_cut_strides() {
        let odd = scale.map(|size| size - 1);
        confirm(&mut || trials.series(family, odd, Direction::All).ok());
    }
    // A search that is pruned may keep pace with its full tree while that is small.
    if term.rates().any(|(_, rate)| rate.factorial != 0.0) {
        let next = scale.map(|size| size + 1);
        confirm(&mut || trials.series(family, next, Direction::All).ok());
    }
    if series.0[0].sizes.len() > 1 {
        for (size, _) in term.rates() {
            confirm(&mut || trials.series(family, scale, Direction::Only(size)).ok());
        }
    }
    !sites.is_empty()
}

/// The edges of a graph grow with its vertices, so a run that reads them all could pass for one that
/// reads none. The same goes for the largest item of a list, and a run that counts up to it.
fn holds_for_each_size(trials: &mut Trials, family: Input, proof: &Proof) -> bool {
    let has_largest = proof.sizes.iter().any(|size| size.depth == LARGEST_ITEM);
    let are_tied = (proof.search.is_some() || has_largest) && proof.sizes.len() > 1;
    let sizes = (0..proof.sizes.len()).filter(|_| are_tied);
    sizes.into_iter().all(|size| {
        let series = trials.series(family, trials.scale, Direction::Only(size));
        series.is_ok_and(|series| series.stays_within(&proof.least))
    })
}
