//! Lets data that are written out, such as `[3, 1, 2]`, stand for any of their kind.

use super::Entry;
use crate::library::{Kind, Operation};
use crate::machine::code::{Action, Code, Operand, Primitive, Step, TOP, Var, Variable};
use crate::machine::shape::Shape;
use crate::program::is_size_name;

/// A list or a string that is written out with this many items may stand for one of any length.
const SHORTEST_SAMPLE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Samples {
    None,
    Lists,
    /// Also the 100 of `n = 100`.
    ListsAndSizes,
}

/// Makes inputs of the samples, unless the entry is given something already.
pub(super) fn open(code: &mut Code, entry: &mut Entry, samples: Samples) {
    let is_given = |&var: &Var| code.variables[var].name != "args" && !code.variables[var].is_unset;
    if samples == Samples::None || entry.inputs.iter().any(is_given) {
        return;
    }
    let before = code.variables.len();
    if entry.routine != TOP {
        open_in(&mut code.variables, &mut code.setup, samples);
    }
    for (id, routine) in code.routines.iter_mut().enumerate() {
        if id == entry.routine || entry.routine == TOP && routine.name == "main" {
            open_in(&mut code.variables, &mut routine.body, samples);
        }
    }
    if code.variables.len() > before {
        code.remarks
            .insert("The data that are written out stand for any of their kind.".into());
    }
    entry.inputs.extend(before..code.variables.len());
}

/// Opens those that are outside every loop.
fn open_in(variables: &mut Vec<Variable>, body: &mut [Step], samples: Samples) {
    for index in 0..body.len() {
        let target = body
            .get(index + 1)
            .and_then(|next| next.action.targets().first().copied());
        let step = &mut body[index];
        let (var, named, shape) = match &mut step.action {
            Action::Set(var, Operand::Whole(2..))
                if samples == Samples::ListsAndSizes && is_size_name(&variables[*var].name) =>
            {
                (*var, *var, Shape::Whole)
            }
            Action::Block(_, inner) => {
                open_in(variables, inner, samples);
                continue;
            }
            Action::Set(var, Operand::Text(text)) if text.len() >= SHORTEST_SAMPLE => {
                (*var, *var, Shape::of_kind(Kind::Text))
            }
            Action::Apply(var, Primitive::Library(Operation::Of(kind)), items)
                if items.len() >= SHORTEST_SAMPLE
                    && items.iter().all(|item| item.var().is_none()) =>
            {
                (*var, target.unwrap_or(*var), Shape::of_kind(*kind))
            }
            _ => continue,
        };
        let name = Some(variables[named].name.clone()).filter(|name| !name.is_empty());
        step.action = Action::Set(var, Operand::Var(variables.len()));
        variables.push(Variable {
            name: name.unwrap_or("the sample".into()),
            owner: TOP,
            is_shared: true,
            shape,
            ..Variable::default()
        });
    }
}
