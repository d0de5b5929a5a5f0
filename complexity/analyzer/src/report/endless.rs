//! Says why a loop never ends.

use complexity_syntax::Diagnostic;

use super::working::{EXPLAINING_STEPS, Working};
use crate::algebra::{Atom, Facts, Poly, Symbol, budget};
use crate::proof::Witness;

impl Working<'_> {
    /// Why the witness's loop never ends, to be shown against that loop.
    pub fn endless(&self, witness: &Witness) -> Diagnostic {
        let span = &self.analysis.program.sites[witness.site].span;
        let cause = budget::within(EXPLAINING_STEPS, || self.cause(witness)).flatten();
        Diagnostic::new(
            span,
            cause.unwrap_or_else(|| "no exit of this loop is ever taken".into()),
        )
    }

    fn cause(&self, witness: &Witness) -> Option<String> {
        let span = &self.analysis.program.sites[witness.site].span;
        let cases = self
            .proof
            .steps
            .iter()
            .filter(|step| step.site == witness.site)
            .flat_map(|step| step.endless.iter().map(move |facts| (step, facts)));
        let at_witness = |facts: &Facts| {
            witness
                .sizes
                .iter()
                .enumerate()
                .try_fold(facts.clone(), |facts, (k, &size)| {
                    let gap = Poly::from(Symbol::Size(k)) - size;
                    facts.assume_all([&gap, &-&gap])
                })
        };
        let (step, facts) = cases
            .clone()
            .find(|(_, facts)| at_witness(facts).is_some())
            .or(cases.clone().next())?;
        let first_passes = self
            .proof
            .steps
            .iter()
            .map(|step| step.pass)
            .filter(|&pass| facts.prove(&-&Poly::from(pass)));
        let first_passes: Vec<_> = first_passes.collect();
        let describe = |(var, value): &(usize, Poly)| {
            let value = first_passes.iter().fold(value.clone(), |value, &pass| {
                value.substitute(pass, &Poly::default())
            });
            let (name, start) = (
                Some(&self.analysis.program.variables[*var].name)
                    .filter(|name| !name.is_empty())?,
                self.poly(&value.substitute(step.pass, &Poly::default())),
            );
            let at = |pass: i128| self.poly(&value.substitute(step.pass, &pass.into()));
            let is_fixed =
                facts.prove_equal(&value, &value.substitute(step.pass, &Poly::default()));
            Some(if is_fixed {
                format!("{name} stays at {start}")
            } else {
                format!("{name} goes {start}, {}, {}, …", at(1), at(2))
            })
        };
        let moves: Vec<_> = step.values.iter().filter_map(describe).collect();
        let moves = if moves.is_empty() {
            "nothing that is tested changes".into()
        } else {
            moves.join(" and ")
        };
        let has_floor = |value: &Poly| matches!(value.as_atom(), Some(Atom::Floor(_, bottom)) if bottom.mentions(step.pass));
        let is_about_passes = |constraint: &Poly| {
            self.proof
                .steps
                .iter()
                .any(|step| constraint.mentions(step.pass))
        };
        let outcome = match &self.analysis.text[span.clone()] {
            _ if step.values.iter().any(|(_, value)| has_floor(value)) => {
                "down to 0, where it stays, so the loop never stops"
            }
            header if header.contains("!=") && !moves.contains("stays") => {
                "and never lands on the value that would stop the loop"
            }
            _ if moves.contains("goes") => "and never reaches a value that would stop the loop",
            _ => "so the loop never stops",
        };
        let pinned = first_passes
            .iter()
            .flat_map(|&pass| [Poly::from(pass), -&Poly::from(pass)]);
        let others = facts.since(&step.entry).filter(|next| {
            is_about_passes(next) && !first_passes.iter().any(|&pass| next.mentions(pass))
        });
        let when: Facts = pinned
            .chain(others.cloned())
            .map(|next| self.renamed(&next).tightened())
            .collect();
        let when = if when == Facts::default() {
            String::new()
        } else {
            format!("when {}, ", self.names.facts(&when))
        };
        Some(format!(
            "{when}{moves}{} {outcome}",
            if moves.ends_with('…') { "" } else { "," }
        ))
    }
}
