//! Finds the inputs whose rows may differ in length, as adjacency lists and lists of words do.

use std::collections::BTreeSet;

use super::Entry;
use super::flow::{copies, reachable};
use crate::library::Operation;
use crate::machine::code::{Action, Code, Operand, Primitive, Var, flatten};

/// The code asks each of their rows for its own length. If it takes the length of one fixed row, such
/// as `len(a[0])`, it means a full table instead.
pub(super) fn uneven(code: &Code, entry: &Entry) -> Vec<Var> {
    use Operation::*;
    let has_rows = |var: &Var| code.variables[*var].shape.item().kind().is_some();
    if !entry.inputs.iter().any(has_rows) {
        return Vec::new();
    }
    let steps = [entry.steps(code), flatten(&code.setup)].concat();
    let applied = || {
        steps.iter().filter_map(|step| match &step.action {
            Action::Apply(result, primitive, operands) => Some((
                *result,
                *primitive,
                operands.first()?.var()?,
                operands.get(1),
            )),
            _ => None,
        })
    };
    let copied = steps.iter().flat_map(|step| copies(code, &step.action));
    let mut same: BTreeSet<_> = copied.map(|flow| (flow.from, flow.to)).collect();
    same.extend(applied().filter_map(|(result, primitive, subject, _)| {
        let is_same = matches!(
            primitive,
            Primitive::Items
                | Primitive::View
                | Primitive::Part
                | Primitive::Library(Copy | Slice | Values | Entries | Collect(_) | Recase | Trim)
        );
        is_same.then_some((subject, result))
    }));
    let is_uneven = |&input: &Var| {
        let tables = reachable(vec![input], &same);
        let is_measured = |wants_fixed: bool| {
            let rows = applied().filter(|(_, primitive, subject, index)| {
                let is_fixed = match primitive {
                    Primitive::Library(Get) => matches!(index, Some(Operand::Whole(_))),
                    Primitive::Library(First | Last) => true,
                    Primitive::Item | Primitive::Library(Pop | PopFront) => false,
                    _ => return false,
                };
                tables.contains(subject) && is_fixed == wants_fixed
            });
            let rows = reachable(rows.map(|(row, ..)| row).collect(), &same);
            applied().any(|(_, primitive, subject, _)| {
                primitive == Primitive::Library(Length) && rows.contains(&subject)
            })
        };
        is_measured(false) && !is_measured(true)
    };
    entry
        .inputs
        .iter()
        .copied()
        .filter(has_rows)
        .filter(is_uneven)
        .collect()
}
