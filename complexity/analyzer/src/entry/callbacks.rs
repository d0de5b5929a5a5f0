//! Functions that come from outside, such as a comparison that is a parameter or a field.
//!
//! A call of one is a call of code that is not shown.

use std::collections::BTreeSet;

use super::flow::{aliases, reachable};
use super::inputs::Inputs;
use crate::machine::code::{
    Action, Code, Operand, Primitive, RoutineId, Step, Var, each_step_mut, flatten,
};

pub(super) fn make_external(inputs: &mut Inputs) {
    let code = &inputs.code;
    let steps = [inputs.steps(), flatten(&code.setup)].concat();
    let is_indirect =
        |step: &&Step| matches!(&step.action, Action::Call(call) if call.callee.var().is_some());
    if !steps.iter().any(is_indirect) {
        return;
    }
    let bodies = code.routines.iter().map(|each| &each.body);
    let all = Vec::from_iter(
        bodies
            .chain([&code.field_starts])
            .flat_map(|body| flatten(body)),
    );
    let is_field = |var: &Var| code.variables[*var].is_field;
    // Any method may have put a pasted function in a field.
    let slow = holders(code, &all, |id| !code.is_one_step(id));
    let (edges, mut pasted) = (aliases(code, &steps), holders(code, &steps, |_| true));
    pasted.extend(reachable(
        slow.into_iter().filter(is_field).collect(),
        &edges,
    ));
    // A name that nothing is stored under may be a method of the library, as in `add = a.append`.
    let stored = all.iter().filter_map(|step| match step.action {
        Action::Apply(_, Primitive::Store(field), _) => Some(field),
        _ => None,
    });
    let mut names = Vec::new();
    for origin in inputs.parameters.iter().copied().chain(stored) {
        let outside = &reachable(vec![origin], &edges) - &pasted;
        names.extend(
            outside
                .into_iter()
                .map(|var| (var, code.variables[origin].name.clone())),
        );
    }
    let Code {
        routines, external, ..
    } = &mut inputs.code;
    for &id in &inputs.reached {
        each_step_mut(&mut routines[id].body, &mut |step| {
            if let Action::Call(call) = &step.action
                && let Some((_, name)) = names
                    .iter()
                    .find(|(var, _)| call.callee.var() == Some(*var))
            {
                external.insert(call.result, name.clone());
                step.action =
                    Action::Apply(call.result, Primitive::External, call.arguments.clone());
            }
        });
    }
}

/// The variables and the fields that `steps` may give one of the wanted routines.
fn holders(code: &Code, steps: &[&Step], is_wanted: impl Fn(RoutineId) -> bool) -> BTreeSet<Var> {
    let mut given = Vec::new();
    for step in steps {
        match &step.action {
            Action::Set(var, value) => given.push((*var, value)),
            Action::Apply(_, Primitive::Store(field), operands) => {
                given.push((*field, &operands[1]))
            }
            Action::Call(call) if let Operand::Routine(id) = call.callee => {
                given.extend(
                    code.routines[id]
                        .parameters
                        .iter()
                        .copied()
                        .zip(&call.arguments),
                );
            }
            _ => {}
        }
    }
    given.retain(|(_, value)| matches!(value, Operand::Routine(id) if is_wanted(*id)));
    reachable(
        given.into_iter().map(|(var, _)| var).collect(),
        &aliases(code, steps),
    )
}
