//! How values get from one variable to another, whatever the order of the steps.

use std::collections::BTreeSet;

use crate::machine::code::{Action, Code, Operand, Primitive, Step, Var};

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

/// From each variable or field to those that may be given its value.
pub(super) fn aliases(code: &Code, steps: &[&Step]) -> BTreeSet<(Var, Var)> {
    let mut edges = BTreeSet::new();
    for step in steps {
        edges.extend(
            copies(code, &step.action)
                .iter()
                .map(|flow| (flow.from, flow.to)),
        );
        match &step.action {
            Action::Apply(result, Primitive::Load(field), _) => edges.extend([(*field, *result)]),
            Action::Apply(_, Primitive::Store(field), operands) => {
                edges.extend(operands[1].var().map(|value| (value, *field)));
            }
            _ => {}
        }
    }
    edges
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
