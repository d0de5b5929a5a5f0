//! Rewrites records as the tables and tuples that a search of a graph would otherwise use.
//!
//! | The record | Its field |
//! |---|---|
//! | There is only one, such as a graph `G` | A variable: `G.Adj` is `Adj` |
//! | Many, and the field changes or holds a collection | A table: `u.color` is `color[u]` |
//! | Many, whose fields never change, such as edges | A part of a tuple: `e.to` is `e[0]` |
//! | The nodes of linked lists that are only walked along | The same, in a list: see `cursors` |

use std::collections::{BTreeMap, BTreeSet};

use super::cursors;
use super::flow::{copies, reachable};
use crate::library::{Kind, Operation};
use crate::machine::code::{
    Action, Code, Operand, Primitive, RoutineId, Step, Test, Var, each_step_mut, flatten,
};
use crate::machine::shape::Shape;

/// Fields that are read from the same variables, and those variables.
struct Class {
    fields: Vec<Var>,
    holders: BTreeSet<Var>,
}

/// The field that a step reads or writes, and the variable that holds its record.
fn access(step: &Step) -> Option<(Var, Var)> {
    match &step.action {
        Action::Apply(_, Primitive::Load(field) | Primitive::Store(field), operands) => {
            Some((*field, operands[0].var()?))
        }
        _ => None,
    }
}

/// `None` if the routines that can run use records in some other way.
pub(super) fn without_records(
    source: &Code,
    entry: RoutineId,
    reached: &BTreeSet<RoutineId>,
) -> Option<Code> {
    let steps = Vec::from_iter(
        reached
            .iter()
            .flat_map(|&id| flatten(&source.routines[id].body)),
    );
    let mut code = source.clone();
    let mut links = BTreeSet::new();
    for step in &steps {
        let copied = copies(source, &step.action).into_iter();
        let mut pairs = Vec::from_iter(copied.map(|flow| (flow.from, flow.to)));
        if let Action::Call(call) = &step.action
            && let Operand::Routine(id) = call.callee
        {
            pairs.extend(
                call.receiver
                    .as_ref()
                    .and_then(Operand::var)
                    .zip(source.routines[id].receiver),
            );
        }
        pairs.extend(access(step));
        links.extend(pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]));
    }
    let (mut tables, mut tuples, mut seen) = (BTreeSet::new(), Vec::new(), BTreeSet::new());
    for (field, holder) in steps.iter().filter_map(|step| access(step)) {
        if source.variables[holder].is_sole || seen.contains(&field) {
            continue;
        }
        let all = reachable(vec![field], &links).into_iter();
        let (fields, holders): (Vec<_>, Vec<_>) =
            all.partition(|&var| source.variables[var].is_field);
        seen.extend(fields.iter().copied());
        let holders = BTreeSet::from_iter(holders);
        let class = Class { fields, holders };
        let made = steps.iter().filter_map(|step| match step.action {
            Action::Apply(var, primitive, _) if class.holders.contains(&var) => Some(primitive),
            _ => None,
        });
        let made = Vec::from_iter(made);
        let given = source.routines[entry].parameters.iter();
        let given = given.filter(|var| class.holders.contains(var)).count();
        let is_one = |it: &Primitive| matches!(it, Primitive::Load(_));
        let leads_on = |step: &&Step| match step.action {
            Action::Apply(to, Primitive::Load(field), _)
                if class.holders.contains(&to) && class.fields.contains(&field) =>
            {
                Some(field)
            }
            _ => None,
        };
        if let Some(link) = steps.iter().find_map(leads_on) {
            is_only_walked(source, &steps, &class, link).then_some(())?;
            let fields = Vec::from_iter(class.fields.iter().copied().filter(|&it| it != link));
            cursors::unlink(&mut code, &class.holders, link, &fields);
        } else if made.iter().all(is_one) && made.len().min(1) + given <= 1 {
            class
                .holders
                .iter()
                .for_each(|&var| code.variables[var].is_sole = true);
        } else if is_tuple(source, &steps, &class) {
            tuples.push(class);
        } else if made.contains(&Primitive::New) {
            return None;
        } else {
            tables.extend(class.fields);
        }
    }
    for &field in &tables {
        let variable = &mut code.variables[field];
        variable.shape = Shape::Collection(Kind::List, Box::new(variable.shape.clone()));
    }
    let parts = tuples
        .iter()
        .flat_map(|class| class.fields.iter().copied().zip(0..));
    let parts = BTreeMap::from_iter(parts);
    for routine in &mut code.routines {
        finish_tuples(&mut routine.body, &tuples);
        each_step_mut(&mut routine.body, &mut |step| {
            if let Some(action) = rewritten(&step.action, &tables, &parts) {
                step.action = action;
            }
        });
    }
    Some(code)
}

/// Whether the nodes of linked lists are only read, each list within one call.
fn is_only_walked(code: &Code, steps: &[&Step], class: &Class, link: Var) -> bool {
    let is_held = |operand: &&Operand| {
        operand
            .var()
            .is_some_and(|var| class.holders.contains(&var))
    };
    let is_given = |var: &Var| {
        code.routines.iter().any(|it| it.parameters.contains(var)) || code.variables[*var].is_shared
    };
    !class.holders.iter().any(is_given)
        && steps.iter().all(|step| match &step.action {
            Action::Apply(to, Primitive::Load(field), _) => {
                !class.fields.contains(field) || class.holders.contains(to) == (*field == link)
            }
            Action::Apply(to, Primitive::New, _) => !class.holders.contains(to),
            Action::Set(..)
            | Action::JumpIf(
                Test::IsNull(_)
                | Test::IsTrue(_)
                | Test::Equal(_, Operand::Null | Operand::Whole(0)),
                ..,
            ) => true,
            other => !other.operands().iter().any(is_held),
        })
}

/// Whether the fields are set only as their record is made, and hold no collection.
fn is_tuple(code: &Code, steps: &[&Step], class: &Class) -> bool {
    let is_new = |holder: Var| {
        let is_made = |step: &&Step| matches!(step.action, Action::Apply(var, Primitive::New, _) if var == holder);
        let owner = &code.routines[code.variables[holder].owner];
        let is_copy = code.variables[holder].name.is_empty() && code.variables[holder].is_sole;
        steps.iter().any(is_made)
            || is_copy
            || owner.receiver == Some(holder) && !owner.can_be_entry
    };
    let is_used_whole = |loaded: Var| {
        steps.iter().any(|step| match &step.action {
            Action::Apply(
                _,
                Primitive::Items | Primitive::Library(Operation::Length),
                operands,
            ) => operands[0] == Operand::Var(loaded),
            _ => false,
        })
    };
    steps.iter().all(|step| match (access(step), &step.action) {
        (Some((field, _)), _) if !class.fields.contains(&field) => true,
        (Some((_, holder)), Action::Apply(_, Primitive::Store(_), _)) => is_new(holder),
        (Some((_, holder)), &Action::Apply(loaded, ..)) => {
            !is_new(holder) && !is_used_whole(loaded)
        }
        _ => true,
    })
}

/// A new record's fields are gathered in their variables. This makes the tuple of them.
fn finish_tuples(body: &mut Vec<Step>, tuples: &[Class]) {
    for at in (0..body.len()).rev() {
        match &mut body[at].action {
            Action::Block(_, inner) | Action::Loop(inner) => finish_tuples(inner, tuples),
            &mut Action::Apply(made, Primitive::New, _) => {
                let Some(class) = tuples.iter().find(|class| class.holders.contains(&made)) else {
                    continue;
                };
                let fills = |step: &Step| match &step.action {
                    Action::Call(call) => call.receiver == Some(Operand::Var(made)),
                    Action::Apply(_, Primitive::Store(_), operands) => {
                        operands[0] == Operand::Var(made)
                    }
                    _ => false,
                };
                let last = body.iter().rposition(fills).unwrap_or(at);
                let parts = class
                    .fields
                    .iter()
                    .map(|&field| Operand::Var(field))
                    .collect();
                body[at].action = Action::Set(made, Operand::Null);
                let tuple = body[at].with(Action::Apply(made, Primitive::Tuple, parts));
                body.insert(last + 1, tuple);
            }
            _ => {}
        }
    }
}

fn rewritten(
    action: &Action,
    tables: &BTreeSet<Var>,
    parts: &BTreeMap<Var, i64>,
) -> Option<Action> {
    let &Action::Apply(
        result,
        primitive @ (Primitive::Load(field) | Primitive::Store(field)),
        ref operands,
    ) = action
    else {
        return None;
    };
    let is_load = matches!(primitive, Primitive::Load(_));
    if tables.contains(&field) {
        let operation = if is_load {
            Operation::Get
        } else {
            Operation::Set
        };
        let operands = [&[Operand::Var(field)], &operands[..]].concat();
        return Some(Action::Apply(
            result,
            Primitive::Library(operation),
            operands,
        ));
    }
    let position = Operand::Whole(*parts.get(&field)?);
    Some(match &operands[..] {
        [_, value] => Action::Set(field, value.clone()),
        _ => Action::Apply(result, Primitive::Part, vec![operands[0].clone(), position]),
    })
}
