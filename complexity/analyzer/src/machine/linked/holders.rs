//! Records that hold a list or a tree, such as the `L` of `L.head`.
//!
//! Where the code has only one at a time, a variable can stand for each of its fields.

use std::collections::{BTreeMap, BTreeSet};

use super::Structures;
use super::sorts::{Sorts, steps};
use crate::machine::code::{Action, Code, Operand, Primitive, RoutineId, Step, TOP, Var, flatten};

/// Marks them as sole objects, and stops each routine that may have two.
pub(super) fn make_sole(code: &mut Code, sorts: &Sorts, structures: &Structures) {
    let mut held: BTreeMap<Var, BTreeSet<usize>> = BTreeMap::new();
    let mut has_others = false;
    for (_, step) in steps(code) {
        if let Action::Apply(_, Primitive::Load(field) | Primitive::Store(field), operands) =
            &step.action
            && let Operand::Var(record) = operands[0]
            && structures.holds_node(*field)
            && !structures.holds_node(record)
        {
            held.entry(*field).or_default().insert(sorts.of(record));
            has_others |= !code.variables[record].is_sole;
        }
    }
    let holders: BTreeSet<usize> = held.into_values().flatten().collect();
    let is_holder = |var: Var| holders.contains(&sorts.of(var));
    let vars = Vec::from_iter((0..sorts.variables).filter(|&var| is_holder(var)));
    let is_kept_in_something = holders.iter().any(|&sort| sorts.is_item(sort))
        || vars.iter().any(|&var| code.variables[var].is_field);
    if !has_others || is_kept_in_something {
        return;
    }
    let mut makers: BTreeSet<RoutineId> = BTreeSet::new();
    let makes = |makers: &BTreeSet<RoutineId>, step: &Step| match &step.action {
        Action::Apply(var, Primitive::New | Primitive::Reserve | Primitive::Make, _)
        | Action::Apply(var, Primitive::External, _) => is_holder(*var),
        Action::Call(call) => matches!(call.callee, Operand::Routine(id) if makers.contains(&id)),
        _ => false,
    };
    loop {
        let mut new = steps(code).filter(|(id, step)| !makers.contains(id) && makes(&makers, step));
        let Some((id, _)) = new.next() else { break };
        makers.insert(id);
    }
    for (id, routine) in code.routines.iter_mut().enumerate() {
        let steps = flatten(&routine.body);
        let given = routine.parameters.iter().chain(&routine.receiver).copied();
        let read = steps.iter().flat_map(|step| step.action.operands());
        let is_global = |&var: &Var| {
            let variable = &code.variables[var];
            variable.owner == TOP && (id != TOP || variable.is_undeclared)
        };
        let globals: BTreeSet<_> = read.filter_map(Operand::var).filter(is_global).collect();
        let count = given.chain(globals).filter(|&var| is_holder(var)).count()
            + steps.iter().filter(|step| makes(&makers, step)).count();
        if count > 1 {
            let reason =
                "this has two records that each hold a list or a tree, and only one is supported";
            let stop = Step::new(Action::Stop(reason.into()), &routine.span);
            routine.body.insert(0, stop);
        }
    }
    for var in vars {
        code.variables[var].is_sole = true;
    }
}
