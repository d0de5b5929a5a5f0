//! The global variables and fields that a function starts with.
//!
//! One that only has its first value is set up. One that other code may have changed is an input:
//! a method of a list must not be timed on the empty list that the class starts with.

use std::collections::BTreeSet;

use super::Entry;
use crate::library::{Effect, Kind, Operation};
use crate::machine::code::{Action, Code, Operand, Primitive, Routine, Step, TOP, Var, flatten};

/// The statements of the setup that give the entry a value that nothing else can have changed.
pub(super) fn needed_setup(code: &Code, entry: &Entry) -> Vec<Step> {
    let is_named = |var: &Var| !code.variables[*var].name.is_empty();
    let targets = |steps: &[Step]| -> Vec<Var> {
        flatten(steps)
            .iter()
            .flat_map(|step| step.action.targets())
            .filter(is_named)
            .collect()
    };
    // A method that runs without a call by its name may run anywhere.
    let is_implicit = |step: &Step| {
        matches!(step.action, Action::Stop(_))
            && code.routines.iter().any(|each| each.span == step.span)
    };
    let ends_statement = |step: &Step| {
        is_implicit(step)
            || matches!(step.action, Action::Block(..))
                && !targets(std::slice::from_ref(step)).is_empty()
            || step.action.targets().iter().any(is_named)
    };
    let (changed, mut needed) = (changed(code, entry), read_by(&entry.steps(code)));
    let mut kept = Vec::new();
    for statement in code.setup.split_inclusive(ends_statement).rev() {
        let (set, read) = (targets(statement), read_by(&flatten(statement)));
        let stores = flatten(statement)
            .iter()
            .filter_map(|step| subject_changed_by(step))
            .any(|(var, _)| needed.contains(&var));
        let is_needed = stores || set.iter().any(|var| needed.contains(var));
        if is_needed && !set.iter().any(|var| changed.contains(var))
            || statement.iter().any(is_implicit)
        {
            needed.extend(read);
            kept.push(statement);
        }
    }
    kept.into_iter().rev().flatten().cloned().collect()
}

/// A method such as `__repr__` runs only where something is written out. If no other function writes
/// anything, its cost is no part of theirs.
pub(super) fn drop_unused_writers(code: &mut Code) {
    let is_writer = |routine: &Routine| {
        ["__repr__", "__str__", "fmt", "operator<<"].contains(&&routine.name[..])
    };
    let writes = |step: &&Step| {
        matches!(
            step.action,
            Action::Apply(
                _,
                Primitive::Library(Operation::Print | Operation::Format | Operation::ToText),
                _
            )
        )
    };
    let mut functions = code
        .routines
        .iter()
        .skip(TOP + 1)
        .filter(|each| !is_writer(each) && each.name != "main");
    if !functions.any(|each| flatten(&each.body).iter().any(writes)) {
        let writers: Vec<_> = code
            .routines
            .iter()
            .filter(|each| is_writer(each))
            .map(|each| &each.span)
            .collect();
        code.setup.retain(|step| !writers.contains(&&step.span));
    }
}

fn read_by(steps: &[&Step]) -> BTreeSet<Var> {
    steps
        .iter()
        .flat_map(|step| step.action.operands())
        .filter_map(Operand::var)
        .collect()
}

/// The collection that a step changes, and whether its length may change too.
fn subject_changed_by(step: &Step) -> Option<(Var, bool)> {
    let Action::Apply(_, Primitive::Library(operation), operands) = &step.action else {
        return None;
    };
    let resizes = operation.effect(Kind::List) != Effect::Keeps;
    let subject = operands.first()?.var()?;
    (resizes || matches!(operation, Operation::Set | Operation::Fill)).then_some((subject, resizes))
}

/// What may have changed between the setup and a call of the entry.
fn changed(code: &Code, entry: &Entry) -> BTreeSet<Var> {
    let setup: BTreeSet<_> = flatten(&code.setup).iter().map(|step| step.site).collect();
    let mut changed = BTreeSet::new();
    for (id, routine) in code.routines.iter().enumerate() {
        let is_own = entry.reached.contains(&id);
        // What a recursion keeps in globals belongs to one outermost call.
        if is_own && entry.is_recursive {
            continue;
        }
        let steps = flatten(&routine.body);
        // A row is changed through a variable of its own.
        let table_of = |row: Var| {
            steps.iter().find_map(|step| match &step.action {
                Action::Apply(var, Primitive::Library(Operation::Get), operands) if *var == row => {
                    operands[0].var()
                }
                _ => None,
            })
        };
        for step in steps.iter().filter(|step| !setup.contains(&step.site)) {
            changed.extend(step.action.targets());
            if let Some((subject, resizes)) = subject_changed_by(step) {
                let is_keyed = code.variables[subject]
                    .shape
                    .kind()
                    .is_some_and(Kind::is_unique);
                if resizes || is_keyed || !is_own {
                    changed.extend([Some(subject), table_of(subject)].into_iter().flatten());
                }
            }
        }
    }
    changed
}

/// The globals that the entry may read, and that nothing sets first.
pub(super) fn given(code: &Code, entry: &Entry) -> BTreeSet<Var> {
    let (top, is_program) = (&code.routines[TOP], entry.routine == TOP);
    let first = [
        flatten(if is_program { &top.body } else { &code.setup }),
        flatten(&code.defaults),
    ]
    .concat();
    let prepared: BTreeSet<_> = first
        .iter()
        .flat_map(|step| step.action.targets())
        .collect();
    let mut globals = read_by(&first);
    globals.extend(
        entry
            .reached
            .iter()
            .flat_map(|&each| &code.routines[each].read_first),
    );
    globals.retain(|var| {
        let variable = &code.variables[*var];
        let is_read_first = is_program && top.read_first.contains(var) && !variable.name.is_empty();
        variable.owner == TOP && *var != top.result && (!prepared.contains(var) || is_read_first)
    });
    globals
}
