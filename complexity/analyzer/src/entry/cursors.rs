//! Rewrites the cursors that go along a row of a graph as positions in that row.

use std::collections::{BTreeMap, BTreeSet};

use super::searches::expand;
use crate::library::Operation;
use crate::machine::code::{
    Action, Arithmetic, Code, Operand, Primitive, Step, Test, Var, Variable, each_step_mut, flatten,
};

/// Treats each linked list that `cursors` walk along as a list. A cursor keeps the whole list, and
/// a new variable has its position. `fields` are those of a node, apart from its `link`.
pub(super) fn unlink(code: &mut Code, cursors: &BTreeSet<Var>, link: Var, fields: &[Var]) {
    let mut positions = BTreeMap::new();
    for &cursor in cursors {
        let (owner, position) = (code.variables[cursor].owner, code.variables.len());
        code.variables.push(Variable {
            owner,
            ..Variable::default()
        });
        code.routines[owner].locals.push(position);
        positions.insert(cursor, position);
    }
    let place = |cursor: &Operand| positions.get(&cursor.var()?).map(|&it| Operand::Var(it));
    expand(code, |action, spare| {
        Some(match action {
            &Action::Apply(to, Primitive::Load(field), ref operands)
                if let Some(at) = place(&operands[0]) =>
            {
                let list = operands[0].clone();
                let Some(part) = fields.iter().position(|&other| other == field) else {
                    let next = vec![at, Operand::Whole(1)];
                    let step =
                        Action::Apply(positions[&to], Primitive::Number(Arithmetic::Add), next);
                    return (field == link).then(|| vec![step, Action::Set(to, list)]);
                };
                let part = vec![Operand::Var(spare), Operand::Whole(part as i64)];
                vec![
                    Action::Apply(spare, Primitive::Item, vec![list, at]),
                    Action::Apply(to, Primitive::Part, part),
                ]
            }
            Action::Set(to, _) | Action::Apply(to, ..) => {
                let from = match action {
                    Action::Set(_, from) => place(from),
                    _ => None,
                };
                let position = Action::Set(*positions.get(to)?, from.unwrap_or(Operand::Whole(0)));
                vec![action.clone(), position]
            }
            Action::JumpIf(test, outcome, label) => {
                let (cursor, is_at_node) = match test {
                    Test::IsTrue(cursor) => (cursor, *outcome),
                    Test::IsNull(cursor)
                    | Test::Equal(cursor, Operand::Null | Operand::Whole(0)) => (cursor, !outcome),
                    _ => return None,
                };
                vec![
                    Action::Apply(
                        spare,
                        Primitive::Library(Operation::Length),
                        vec![cursor.clone()],
                    ),
                    Action::JumpIf(
                        Test::Less(place(cursor)?, Operand::Var(spare)),
                        is_at_node,
                        *label,
                    ),
                ]
            }
            _ => return None,
        })
    });
}

/// C++'s iterator and the collection whose end it is compared with, if a loop begins that way.
pub(super) fn iterator_of(step: &Step) -> Option<(Var, Operand)> {
    let Action::Loop(body) = &step.action else {
        return None;
    };
    let steps = flatten(body);
    let (iterator, end) = steps.iter().find_map(|step| match step.action {
        Action::JumpIf(Test::Equal(Operand::Var(iterator), Operand::Var(end)), true, _) => {
            Some(Some((iterator, end)))
        }
        Action::JumpIf(..) => Some(None),
        _ => None,
    })??;
    let list = steps.iter().find_map(|step| match &step.action {
        Action::Apply(it, Primitive::Library(Operation::Length), list) if *it == end => {
            list.first()
        }
        _ => None,
    })?;
    steps
        .iter()
        .any(|step| is_dereference(step, iterator))
        .then(|| (iterator, list.clone()))
}

fn is_dereference(step: &Step, iterator: Var) -> bool {
    matches!(&step.action, Action::Apply(_, Primitive::Library(Operation::Get), operands)
        if operands[..] == [Operand::Var(iterator), Operand::Whole(0)])
}

/// An iterator is its position, so `*it` is the item there.
pub(super) fn dereference(body: &mut [Step]) {
    each_step_mut(body, &mut |step| {
        if let (Some((iterator, list)), Action::Loop(inner)) = (iterator_of(step), &mut step.action)
        {
            each_step_mut(inner, &mut |step| {
                if let (true, Action::Apply(item, ..)) =
                    (is_dereference(step, iterator), &step.action)
                {
                    let operands = vec![list.clone(), Operand::Var(iterator)];
                    step.action = Action::Apply(*item, Primitive::Item, operands);
                }
            });
        }
    });
}
