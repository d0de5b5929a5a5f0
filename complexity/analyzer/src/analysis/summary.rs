//! The answer that exact counts give.

use complexity_syntax::Diagnostic;

use super::Analysis;
use crate::answer::Answer;
use crate::proof::{Counted, Proof, first_loop, work_sites};

impl Answer {
    pub(super) fn of(analysis: &Analysis) -> Answer {
        let proof = match &analysis.proof {
            Ok(proof) => proof,
            Err(diagnostic) => {
                return Answer {
                    diagnostic: Some(diagnostic.clone()),
                    ..Answer::default()
                };
            }
        };
        let names = analysis.names();
        let diagnostic = proof
            .endless
            .is_none()
            .then(|| diagnostic(analysis, proof))
            .flatten();
        let time = proof.time.clone();
        let theta = analysis.exact().and_then(|counted| counted.class.as_ref());
        Answer {
            theta: theta.cloned().or(time.clone()),
            // What makes the time tight runs whatever the data are.
            best: time.clone().filter(|_| !analysis.program.has_cheaper_case),
            at_most: proof.time_at_most.clone(),
            formula: analysis
                .exact()
                .map(|counted| counted.formula.lines(&names).join("; ")),
            time,
            diagnostic,
            space: None,
        }
    }
}

fn diagnostic(analysis: &Analysis, proof: &Proof) -> Option<Diagnostic> {
    let program = &analysis.program;
    if program.uncosted.is_some() {
        return program.uncosted.clone();
    }
    if analysis.busiest().is_none() && !program.sites.iter().any(|site| site.role.takes_time()) {
        return Some(Diagnostic::new(
            &first_loop(program),
            "there is no loop and no work here to count",
        ));
    }
    let parts = || {
        proof
            .counts
            .iter()
            .filter(|counted| program.sites[counted.site].role.takes_time())
    };
    let Some(time) = &proof.time else {
        let on_data = parts().find_map(|counted| program.sites[counted.site].diagnostic.clone());
        let unclassed = parts().find(|counted| counted.class.is_none());
        return on_data.or_else(|| Some(no_class(analysis, unclassed)));
    };
    // Work without a class of its own might outgrow the headline's, unless that is the time's.
    let busiest = analysis.exact().map(|busiest| busiest.class.as_ref());
    let is_covered = busiest.is_none_or(|class| class.is_some_and(|class| class.covers(time)));
    let is_work = |counted: &&Counted| work_sites(program).any(|site| site == counted.site);
    let unclassed = proof
        .counts
        .iter()
        .filter(is_work)
        .find(|counted| counted.class.is_none());
    unclassed
        .filter(|_| !is_covered)
        .map(|counted| no_class(analysis, Some(counted)))
}

fn no_class(analysis: &Analysis, counted: Option<&Counted>) -> Diagnostic {
    let program = &analysis.program;
    let span = counted.map_or_else(
        || first_loop(program),
        |counted| program.sites[counted.site].span.clone(),
    );
    Diagnostic::new(
        &span,
        "the count of this is exact, but no one growth class was proved to fit it at every large size",
    )
}
