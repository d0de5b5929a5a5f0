//! How values get from one variable to another, whatever the order of the steps.

use std::collections::BTreeSet;

use crate::machine::code::{Action, Code, Operand, Var};

/// Says that the value of `to` may depend on that of `from`.
pub(crate) struct Flow {
    pub from: Var,
    pub to: Var,
}

/// Where an assignment or a call hands values on as they are.
pub(crate) fn copies(code: &Code, action: &Action) -> Vec<Flow> {
    let pairs: Vec<(Option<Var>, Var)> = match action {
        Action::Set(to, from) => vec![(from.var(), *to)],
        Action::Call(call) if let Operand::Routine(id) = call.callee => {
            let routine = &code.routines[id];
            let passed = call
                .arguments
                .iter()
                .map(Operand::var)
                .zip(routine.parameters.iter().copied());
            let back = call
                .written_back
                .iter()
                .map(|&(position, to)| (Some(routine.parameters[position]), to));
            passed
                .chain(back)
                .chain([(Some(routine.result), call.result)])
                .collect()
        }
        _ => Vec::new(),
    };
    pairs
        .into_iter()
        .filter_map(|(from, to)| Some(Flow { from: from?, to }))
        .collect()
}

/// Those variables, and all that the edges lead to from them.
pub(crate) fn reachable(mut waiting: Vec<Var>, edges: &BTreeSet<(Var, Var)>) -> BTreeSet<Var> {
    let mut found = BTreeSet::new();
    while let Some(var) = waiting.pop() {
        if found.insert(var) {
            waiting.extend(edges.range((var, 0)..=(var, Var::MAX)).map(|edge| edge.1));
        }
    }
    found
}
