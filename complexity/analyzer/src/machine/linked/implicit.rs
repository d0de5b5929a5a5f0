//! Steps that go through a whole list or tree with no call in the text, such as a derived `==`.

use std::collections::BTreeSet;

use complexity_syntax::tree::Language;

use super::sorts::Sorts;
use crate::library::Operation;
use crate::machine::code::{Action, Arithmetic, Code, Primitive, Test, each_step_mut, flatten};

/// Where no type says so, a field of one of these names may hold a node. That only ever stops a proof.
const LINK_NAMES: [&str; 6] = ["next", "prev", "left", "right", "rest", "link"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Walk {
    Writing,
    Comparing,
    Freeing,
}

/// The walk that a method of this name stands for.
fn defined_by(name: &str) -> Option<Walk> {
    match name {
        "__str__" | "__repr__" | "toString" | "operator<<" => Some(Walk::Writing),
        "__eq__" | "equals" => Some(Walk::Comparing),
        _ => name.starts_with('~').then_some(Walk::Freeing),
    }
}

/// The walk that a step may start, if it is given a node.
fn started_by(code: &Code, action: &Action) -> Option<Walk> {
    use Operation::*;
    match action {
        Action::JumpIf(Test::Equal(..), ..)
            if matches!(code.language, Language::Python | Language::Rust) =>
        {
            Some(Walk::Comparing)
        }
        Action::Apply(_, Primitive::Library(Compare), _) => Some(Walk::Comparing),
        Action::Apply(_, Primitive::Library(Print | Format | ToText), _)
        | Action::Apply(_, Primitive::Number(Arithmetic::Add) | Primitive::Append, _) => {
            Some(Walk::Writing)
        }
        Action::Apply(var, ..) if code.variables[*var].is_release => Some(Walk::Freeing),
        _ => None,
    }
}

/// Puts a stop in the place of each such step.
pub(crate) fn stop_hidden_walks(code: &mut Code, text: &str) {
    let is_derived = code.language == Language::Rust || text.contains("dataclass");
    if !is_derived
        && !code
            .routines
            .iter()
            .any(|each| defined_by(&each.name).is_some())
    {
        return;
    }
    let sorts = Sorts::find(code);
    let links = sorts.only_built().into_iter().map(|(_, field)| field);
    let declared = code.variables.iter().enumerate().filter(|(_, variable)| {
        variable.has_linked_type
            || variable.is_field
                && LINK_NAMES.contains(&&variable.name[..])
                && code.language == Language::Python
    });
    let nodes: BTreeSet<_> = links
        .chain(declared.map(|(var, _)| var))
        .map(|var| sorts.of(var))
        .collect();
    let walk_of = |code: &Code, action: &Action| {
        let mut operands = action.operands().into_iter().filter_map(|each| each.var());
        started_by(code, action).filter(|_| operands.any(|var| nodes.contains(&sorts.of(var))))
    };
    let mut recursive = BTreeSet::from_iter(
        [Walk::Writing, Walk::Comparing]
            .into_iter()
            .filter(|_| is_derived),
    );
    for routine in &code.routines {
        let repeats = |&walk: &Walk| {
            flatten(&routine.body)
                .iter()
                .any(|step| walk_of(code, &step.action) == Some(walk))
        };
        recursive.extend(defined_by(&routine.name).filter(repeats));
    }
    let mut routines = std::mem::take(&mut code.routines);
    for routine in &mut routines {
        each_step_mut(&mut routine.body, &mut |step| {
            if walk_of(code, &step.action).is_some_and(|walk| recursive.contains(&walk)) {
                let reason = "this may go through a whole list or tree without a call in the text; write that as a function";
                step.action = Action::Stop(reason.into());
            }
        });
    }
    code.routines = routines;
}
