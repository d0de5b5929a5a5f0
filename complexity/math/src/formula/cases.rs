//! Turns terms that overlap into cases that do not.

use super::ENDLESS;
use crate::algebra::{Facts, Poly, Term, budget};

/// Splits `given` until each of the `terms` counts throughout a case or not at all.
pub fn disjoint(given: &Facts, terms: &[Term]) -> Vec<Term> {
    let mut cases = vec![Term {
        facts: given.clone(),
        value: Poly::default(),
    }];
    for term in terms {
        for Term { facts, value } in std::mem::take(&mut cases) {
            let (mut inside, mut outside) = (Some(facts.clone()), Vec::new());
            for constraint in term.facts.constraints() {
                let (yes, no) = inside.map_or((None, None), |facts| facts.split(constraint));
                outside.extend(no);
                inside = yes;
            }
            match inside {
                Some(facts) => cases.push(Term {
                    facts,
                    value: &value + &term.value,
                }),
                None => outside = vec![facts],
            }
            cases.extend(outside.into_iter().map(|facts| Term {
                facts,
                value: value.clone(),
            }));
        }
        if cases.len() > 100 {
            budget::exhaust();
            break;
        }
    }
    for case in &mut cases {
        case.facts = case.facts.pruned(given);
        if case.value.mentions(ENDLESS) {
            case.value = ENDLESS.into();
        }
    }
    while let Some((at, other, both)) = (0..cases.len())
        .flat_map(|a| (0..cases.len()).map(move |b| (a, b)))
        .find_map(|(a, b)| {
            Some((
                a,
                b,
                joined(given, &cases[a], &cases[b]).filter(|_| a != b)?,
            ))
        })
    {
        cases[at].facts = both;
        cases.remove(other);
    }
    cases
}

/// The facts of one case that covers both, if `main`'s value is right in `other` too.
fn joined(given: &Facts, main: &Term, other: &Term) -> Option<Facts> {
    if std::ptr::eq(main, other) {
        return None;
    }
    let within = |term: &Term| {
        term.facts
            .constraints()
            .iter()
            .fold(given.clone(), |facts, next| facts.with(next.clone()))
    };
    let (in_main, in_other) = (within(main), within(other));
    let is_plain = || main.value.is_in_symbols() && !main.value.mentions(ENDLESS);
    if main.value != other.value && !(is_plain() && in_other.prove_equal(&main.value, &other.value))
    {
        return None;
    }
    let (shared, dropped): (Vec<_>, Vec<_>) = main
        .facts
        .constraints()
        .iter()
        .partition(|&next| in_other.prove(next));
    let [dropped] = dropped[..] else { return None };
    let also = other
        .facts
        .constraints()
        .iter()
        .filter(|&next| in_main.prove(next));
    let both = shared
        .into_iter()
        .chain(also)
        .fold(given.clone(), |facts, next| facts.with(next.clone()));
    let beyond = both.with(dropped.negated());
    other
        .facts
        .constraints()
        .iter()
        .all(|next| beyond.prove(next))
        .then(|| both.pruned(given))
}
