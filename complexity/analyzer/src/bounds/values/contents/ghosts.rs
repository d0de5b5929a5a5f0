//! Adds the ghost variables that the code may need, by how it uses its collections.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::tables::MAX_TABLES;
use crate::bounds::values::Evaluator;
use crate::entry::Entry;
use crate::entry::flow::{copies, reachable};
use crate::library::{Kind, Operation};
use crate::machine::code::{
    Action, Arithmetic, Code, Ghost, Operand, Primitive, RoutineId, Step, TOP, TableGhost, Test,
    Var, Variable, flatten,
};
use crate::machine::shape::Shape;

/// No step names a ghost, so the code runs as it did.
pub(crate) fn with_ghosts<'c>(code: &'c Code, entry: &Entry) -> Cow<'c, Code> {
    let steps = entry.steps(code);
    let stores = steps
        .iter()
        .filter(|step| subject(step, &[Operation::Set]).is_some());
    let mut ghosts = Vec::new();
    if stores.count() > 1 {
        ghosts.push((TOP, Ghost::Swaps, "the number of swaps".to_string()));
    }
    for &id in &entry.reached {
        for (site, pivot) in pivots(&code.routines[id].body) {
            let name = &code.variables[pivot].name;
            for (is_above, side) in [(true, "least"), (false, "most")] {
                let words = format!("the place of an item that is at {side} {name}");
                ghosts.push((
                    id,
                    Ghost::Sentinel {
                        site,
                        pivot,
                        is_above,
                    },
                    words,
                ));
            }
        }
    }
    if let Some(input) = entry
        .inputs
        .iter()
        .copied()
        .find(|&it| has_running_maximum(code, &steps, it))
    {
        ghosts.push((TOP, Ghost::Largest(input), String::new()));
    }
    let all = [flatten(&code.setup), steps].concat();
    for (table, (var, named)) in tables(code, entry, &all).into_iter().enumerate() {
        use TableGhost::*;
        let name = &code.variables[named].name;
        for role in [Written, Total, Version, LastKey, LastItem] {
            let words = match role {
                Total => format!("sum({name})"),
                LastItem => format!("the newest item of {name}"),
                Written | LastKey => format!("the place in {name}"),
                Version => format!("the number of stores in {name}"),
            };
            ghosts.push((
                TOP,
                Ghost::Table {
                    table,
                    var,
                    named,
                    role,
                },
                words,
            ));
        }
    }
    let mut code = Cow::Borrowed(code);
    for (owner, ghost, name) in ghosts {
        let code = code.to_mut();
        code.routines[owner].locals.push(code.variables.len());
        code.variables.push(Variable {
            name,
            owner,
            is_shared: true,
            ghost: Some(ghost),
            ..Variable::default()
        });
    }
    code
}

fn subject(step: &Step, operations: &[Operation]) -> Option<Var> {
    match &step.action {
        Action::Apply(_, Primitive::Library(operation), operands)
            if operations.contains(operation) =>
        {
            operands.first()?.var()
        }
        _ => None,
    }
}

/// The items that are kept in a variable, which is all that the first test of some loop compares
/// with. Each comes with the site at which it is read.
fn pivots(body: &[Step]) -> BTreeMap<usize, Var> {
    let steps = flatten(body);
    let assignment = |var: Var| {
        let mut all = steps.iter().filter(|it| it.action.targets().contains(&var));
        all.next().filter(|_| all.next().is_none())
    };
    let read_into = |var: Var| {
        let chain = std::iter::successors(assignment(var), |step| match step.action {
            Action::Set(_, Operand::Var(from)) => assignment(from),
            Action::Apply(_, Primitive::Number(Arithmetic::Truncate), ref only) => {
                assignment(only[0].var()?)
            }
            _ => None,
        });
        let read = chain
            .take(4)
            .find(|it| subject(it, &[Operation::Get]).is_some());
        read.map(|step| step.site)
    };
    let mut found = BTreeMap::new();
    for step in &steps {
        let Action::Loop(inner) = &step.action else {
            continue;
        };
        let inner = flatten(inner);
        let first_test = inner
            .iter()
            .find(|it| matches!(it.action, Action::JumpIf(..)));
        if let Some(Action::JumpIf(Test::Less(Operand::Var(a), Operand::Var(b)), ..)) =
            first_test.map(|step| &step.action)
            && let (Some(first), Some(second)) = (read_into(*a), read_into(*b))
        {
            let is_inside = |site: usize| inner.iter().any(|step| step.site == site);
            match (is_inside(first), is_inside(second)) {
                (true, false) => found.insert(second, *b),
                (false, true) => found.insert(first, *a),
                _ => None,
            };
        }
    }
    found
}

/// Whether some loop keeps an item of this list of numbers that it has compared with the one that it
/// kept before.
fn has_running_maximum(code: &Code, steps: &[&Step], input: Var) -> bool {
    let shape = &code.variables[input].shape;
    if shape.kind() != Some(Kind::List) || !matches!(shape.item(), Shape::Whole | Shape::Unknown) {
        return false;
    }
    let flows = steps.iter().flat_map(|step| copies(code, &step.action));
    let mut flows: BTreeSet<_> = flows.map(|it| (it.from, it.to)).collect();
    for step in steps {
        if let Action::Apply(result, primitive, operands) = &step.action
            && matches!(
                primitive,
                Primitive::Items
                    | Primitive::Item
                    | Primitive::Library(Operation::Get)
                    | Primitive::Number(Arithmetic::Truncate)
            )
        {
            flows.extend(operands[0].var().map(|from| (from, *result)));
        }
    }
    let items = reachable(vec![input], &flows);
    let is_item = |operand: &Operand| operand.var().is_some_and(|var| items.contains(&var));
    steps.iter().any(|step| {
        let Action::Loop(body) = &step.action else {
            return false;
        };
        let body = flatten(body);
        let is_kept = |operand: &Operand| {
            let sets = |it: &&Step| matches!(&it.action, Action::Set(var, from) if Some(*var) == operand.var() && is_item(from));
            operand.var().is_some_and(|var| step.live.contains(&var)) && body.iter().any(sets)
        };
        body.iter().any(|inner| match &inner.action {
            Action::Apply(_, Primitive::Number(Arithmetic::Max), operands) => operands.iter().any(is_item),
            Action::JumpIf(Test::Less(a, b), ..) => is_kept(a) && is_item(b) || is_item(a) && is_kept(b),
            _ => false,
        })
    })
}

/// The variables that first hold a table which the code fills and then reads, each with one that has a name.
fn tables(code: &Code, entry: &Entry, steps: &[&Step]) -> Vec<(Var, Var)> {
    use Operation::{Fill, Get, Of, Push, Set};
    let flows = steps.iter().flat_map(|step| copies(code, &step.action));
    let mut flows: BTreeSet<_> = flows.map(|it| (it.from, it.to)).collect();
    let mut made = Vec::new();
    for step in steps {
        let Action::Apply(var, primitive, operands) = &step.action else {
            continue;
        };
        let first = operands.first().and_then(Operand::var);
        match primitive {
            Primitive::Items | Primitive::Library(Fill) => flows.extend(first.map(|it| (it, *var))),
            Primitive::Make
            | Primitive::Reserve
            | Primitive::Library(Of(Kind::List | Kind::HashMap)) => made.push(*var),
            Primitive::Number(Arithmetic::Multiply)
                if first.is_some_and(|it| made.contains(&it)) =>
            {
                made.push(*var)
            }
            _ => {}
        }
    }
    let table = |&var: &Var| {
        let names = reachable(vec![var], &flows);
        let first = |operations: &[Operation]| {
            let is_use =
                |step: &&Step| subject(step, operations).is_some_and(|it| names.contains(&it));
            steps.iter().position(is_use)
        };
        let is_walked = steps.iter().any(|step| {
            matches!(&step.action, Action::Apply(_, Primitive::Item, operands) if operands[0].var().is_some_and(|it| names.contains(&it)))
        });
        let (store, read) = (
            first(&[Set, Push])?,
            first(&[Get]).or(is_walked.then_some(usize::MAX))?,
        );
        // What an input holds at first is not known.
        (made.contains(&var) || store < read).then_some(())?;
        let is_named = |it: &Var| !code.variables[*it].name.is_empty();
        Some((
            var,
            [var]
                .into_iter()
                .chain(names.iter().copied())
                .find(is_named)?,
        ))
    };
    let candidates = made.iter().chain(&entry.inputs);
    candidates.filter_map(table).take(MAX_TABLES).collect()
}

impl Evaluator<'_> {
    /// The ghost variables, where this method follows them.
    pub(super) fn ghosts(&self) -> impl Iterator<Item = (Var, Ghost)> + use<'_> {
        let variables = self.code.variables.iter().enumerate().rev();
        variables
            .map_while(|(var, variable)| Some((var, variable.ghost?)))
            .filter(|_| self.follows_items())
    }

    pub(super) fn ghost(&self, is_it: impl Fn(Ghost) -> bool) -> Option<Var> {
        let found = self.ghosts().find(|&(_, ghost)| is_it(ghost));
        found.map(|(var, _)| var)
    }

    /// Whether the routine has a pivot, whose first scans are known to stop by its own place.
    pub fn has_pivot(&self, id: RoutineId) -> bool {
        self.ghosts().any(|(var, ghost)| {
            matches!(ghost, Ghost::Sentinel { .. }) && self.code.variables[var].owner == id
        })
    }
}
