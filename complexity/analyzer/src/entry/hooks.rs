//! Methods that run without a call by their names, such as `__len__`, `operator<` or a destructor.
//!
//! One of them is a part of a function's time only if that function uses an object of its class
//! in the way that starts it.

use std::collections::BTreeSet;

use super::flow::{aliases, reachable};
use super::inputs::Inputs;
use crate::library::Operation;
use crate::machine::code::{Action, Code, Operand, Primitive, Routine, Step, Test, Var};

const WRITERS: &str = "__repr__ __str__ __format__ fmt";
const DESTRUCTORS: &str = "__del__ drop";

/// The method that `step` says may run.
pub(super) fn routine_of<'c>(code: &'c Code, step: &Step) -> Option<&'c Routine> {
    let Action::Apply(_, Primitive::Callback, operands) = &step.action else {
        return None;
    };
    match operands[0] {
        Operand::Routine(id) => Some(&code.routines[id]).filter(|each| each.span == step.span),
        _ => None,
    }
}

/// Whether `step` names such a method, and the entry may start it.
pub(super) fn may_run(inputs: &Inputs, step: &Step) -> bool {
    let (code, steps) = (&inputs.code, inputs.steps());
    let Some(hook) = routine_of(code, step) else {
        return false;
    };
    // An operator outside any class is for the classes of its parameters.
    let owners = hook.receiver.iter().chain(&hook.parameters);
    let classes = Vec::from_iter(owners.filter_map(|&var| code.variables[var].class.as_ref()));
    let is_object = |&var: &Var| {
        let class = code.variables[var].class.as_ref();
        class.is_some_and(|class| classes.contains(&class))
    };
    let objects = (0..code.variables.len()).filter(is_object).collect();
    let holders = reachable(objects, &flows(code, &steps));
    let is_among = |names: &str| names.split(' ').any(|name| name == hook.name);
    steps.iter().any(|step| {
        let mut operands = step.action.operands().into_iter().filter_map(Operand::var);
        let has_object = operands.any(|var| holders.contains(&var));
        match &step.action {
            Action::Apply(_, Primitive::Load(field) | Primitive::Store(field), _) => {
                code.variables[*field].name == hook.name || hook.name.ends_with("attr__")
            }
            Action::Apply(made, Primitive::New, _) => {
                (hook.name.starts_with('~')
                    || is_among(DESTRUCTORS)
                    || is_among("__new__ __post_init__ initialiser"))
                    && is_object(made)
            }
            Action::Apply(_, primitive, _) if is_among(WRITERS) => {
                use Operation::{Format, Join, Print, ToText};
                has_object
                    && matches!(
                        primitive,
                        Primitive::Library(Print | Format | ToText | Join)
                    )
            }
            Action::JumpIf(Test::IsNull(_), ..) => false,
            Action::JumpIf(Test::IsTrue(_), ..) => {
                has_object && (is_among("__len__ __bool__") || hook.name.starts_with("operator"))
            }
            Action::JumpIf(..) | Action::Apply(..) => has_object && !is_among(WRITERS),
            Action::Set(..) => has_object && hook.name == "operator=",
            Action::Call(call) => call.callee.var().is_some_and(|var| holders.contains(&var)),
            _ => false,
        }
    })
}

/// How objects get into other variables, into collections and fields, and out of those again.
fn flows(code: &Code, steps: &[&Step]) -> BTreeSet<(Var, Var)> {
    let mut edges = aliases(code, steps);
    for step in steps {
        if let Action::Apply(result, primitive, operands) = &step.action
            && !matches!(primitive, Primitive::Load(_) | Primitive::Store(_))
        {
            let subject = operands.first().and_then(Operand::var);
            for from in operands.iter().filter_map(Operand::var) {
                edges.extend(
                    [Some(*result), subject]
                        .into_iter()
                        .flatten()
                        .map(|to| (from, to)),
                );
            }
        }
    }
    edges
}
