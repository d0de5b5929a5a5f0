//! What a call keeps in its frame while it waits for another.

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::tree::Language;

use crate::machine::code::{Action, Code, Operand, Primitive, RoutineId, Step, Var, flatten};

/// The locals that a routine keeps while it waits for one of its calls.
pub(crate) struct Waiting {
    pub maybe: Vec<Var>,
    /// Those that a run must let go of, as they are not surely kept.
    pub not_surely: Vec<Var>,
}

/// For each call in the routine, by the variable that takes its result.
///
/// A value is kept if it is used again, or if it has a name that is still in scope.
pub(crate) fn waiting(code: &Code, id: RoutineId) -> BTreeMap<Var, Waiting> {
    let (routine, steps) = (&code.routines[id], flatten(&code.routines[id].body));
    // A move, or a function that frees what it is given, leaves the name with nothing.
    let may_be_moved = |var: Var| {
        let moves = |step: &&Step| match &step.action {
            Action::Set(_, from) => from.var() == Some(var),
            Action::Apply(_, Primitive::Library(_), operands) => {
                code.language == Language::Rust
                    && operands.iter().skip(1).any(|each| each.var() == Some(var))
            }
            Action::Apply(_, Primitive::View, _) => false,
            other => {
                code.language == Language::Rust && other.operands().contains(&&Operand::Var(var))
            }
        };
        matches!(code.language, Language::Cpp | Language::Rust) && steps.iter().any(moves)
    };
    let in_loops: BTreeSet<usize> = steps
        .iter()
        .filter(|step| matches!(step.action, Action::Loop(_)))
        .flat_map(|step| flatten(std::slice::from_ref(step)))
        .map(|step| step.site)
        .collect();
    let mut kept_to_itself = BTreeSet::from_iter(routine.parameters.iter().copied());
    for step in code.routines.iter().flat_map(|each| flatten(&each.body)) {
        if let Action::Call(call) = &step.action
            && call.callee == Operand::Routine(id)
        {
            for &(position, _) in &call.written_back {
                kept_to_itself.remove(&routine.parameters[position]);
            }
        }
    }
    let at_call = |(at, step): (usize, &&Step)| {
        let Action::Call(call) = &step.action else {
            return None;
        };
        let earlier = match in_loops.contains(&step.site) {
            true => &steps[..],
            false => &steps[..at],
        };
        let is_set = |var: Var| {
            let sets = |other: &&Step| other.action.targets().contains(&var);
            routine.parameters.contains(&var) || earlier.iter().any(sets)
        };
        // Every parameter is live to the end, in case its last value goes back to the caller.
        let is_finished_with = |var: Var| {
            let reads = |later: &&Step| later.action.operands().contains(&&Operand::Var(var));
            kept_to_itself.contains(&var)
                && !in_loops.contains(&step.site)
                && !steps[at + 1..].iter().any(reads)
        };
        let is_used = |var: Var| {
            step.live.contains(&var) && !is_finished_with(var) || code.variables[var].is_shared
        };
        let is_named = |var: Var| {
            let variable = &code.variables[var];
            !variable.name.is_empty()
                && variable.scope_end.is_none_or(|end| step.site < end)
                // Where memory is freed by hand, a name alone keeps nothing.
                && !(variable.is_released && code.language == Language::Cpp)
                && is_set(var)
        };
        let may_be_gone = |var: Var| code.variables[var].is_released || may_be_moved(var);
        let locals = || routine.locals.iter().copied();
        let waiting = Waiting {
            maybe: locals()
                .filter(|&var| var != call.result && is_used(var) || is_named(var))
                .collect(),
            not_surely: locals()
                .filter(|&var| !is_used(var) && (!is_named(var) || may_be_gone(var)))
                .collect(),
        };
        Some((call.result, waiting))
    };
    steps.iter().enumerate().filter_map(at_call).collect()
}
