//! The part of the working that is about the library, and about the whole running time.

use super::typeset;
use crate::analysis::Analysis;
use crate::place::{position, quote};
use crate::program::Role;
use crate::proof::Counted;

impl Analysis {
    /// The library call that decides the running time, if no loop takes as long.
    pub(crate) fn most_expensive_call(&self) -> Option<&Counted> {
        let proof = self.proof.as_ref().ok()?;
        let site = |counted: &Counted| &self.program.sites[counted.site];
        let leader = proof.time.as_ref()?.terms().first()?;
        let leads = |counted: &&Counted| {
            site(counted).diagnostic.is_none()
                && counted
                    .class
                    .as_ref()
                    .is_some_and(|class| class.terms().contains(leader))
        };
        let mut leaders = proof.counts.iter().filter(leads);
        let has_loop = leaders
            .clone()
            .any(|counted| site(counted).role != Role::Library);
        leaders.next().filter(|_| !has_loop)
    }

    /// A paragraph that names each cost of the library that was used.
    pub(super) fn library_paragraph(&self) -> Option<Vec<String>> {
        let mut costs: Vec<_> = self.program.costs.iter().collect();
        costs.sort_by_key(|used| used.span.start);
        let lines = costs.iter().map(|used| {
            let (line, call) = (
                position(&self.text, &used.span).0,
                quote(&self.text, &used.span),
            );
            format!("Line {line}: `{call}` {}.", used.rule)
        });
        let heading = "What the library costs".to_string();
        (!costs.is_empty()).then(|| [heading].into_iter().chain(lines).collect())
    }

    /// The last step, where the running time is not simply the class of the count above it.
    pub(super) fn time_paragraph(&self) -> Option<Vec<String>> {
        let time = self.growth().filter(|_| !self.program.costs.is_empty())?;
        Some(vec![
            "The running time".into(),
            format!(
                "Add the passes of every loop and the steps of every call, and keep the largest: {}.",
                typeset(time)
            ),
        ])
    }
}
