//! Older textbooks write the field `x.next` as `next[x]`, which looks like an array.

use std::collections::BTreeSet;

use complexity_syntax::tree::Language;

use super::sorts::{Sorts, steps};
use crate::library::Operation;
use crate::machine::code::{Action, Code, Operand, Primitive, Step, Test, Var, each_step_mut};

/// The code with such arrays as fields, if that makes a list or a tree that is tested for its end.
pub(super) fn as_fields(source: &Code) -> Option<Code> {
    let arrays = (source.language == Language::Pseudocode).then(|| only_indexed(source));
    let mut arrays = arrays.filter(|arrays| !arrays.is_empty())?;
    let sorts = Sorts::find(&rewritten(source, &arrays));
    let numbers = numbers(source).into_iter().map(|var| sorts.of(var));
    let numbers = BTreeSet::from_iter(numbers);
    for (_, step) in steps(source) {
        if let Some((array, index)) = indexing(&step.action)
            && numbers.contains(&sorts.of(index))
        {
            arrays.remove(&array);
        }
    }
    let code = rewritten(source, &arrays);
    let sorts = Sorts::find(&code);
    let links = sorts.followed(&code);
    let is_node = |var| {
        (links.iter()).any(|&(_, link)| arrays.contains(&link) && sorts.of(link) == sorts.of(var))
    };
    let is_tested = steps(source).any(|(_, step)| {
        matches!(step.action, Action::JumpIf(Test::IsNull(Operand::Var(var)), ..) if is_node(var))
    });
    is_tested.then_some(code)
}

/// The array and the index of a read or a write.
fn indexing(action: &Action) -> Option<(Var, Var)> {
    match action {
        Action::Apply(_, Primitive::Library(Operation::Get | Operation::Set), operands) => {
            operands[0].var().zip(operands[1].var())
        }
        _ => None,
    }
}

/// The names that the text never sets, and uses for nothing but indexing.
fn only_indexed(code: &Code) -> BTreeSet<Var> {
    let (mut arrays, mut others) = (BTreeSet::new(), BTreeSet::new());
    for (_, step) in steps(code) {
        let array = indexing(&step.action).map(|(array, _)| array);
        let operands = step.action.operands().into_iter().skip(array.iter().len());
        others.extend(
            operands
                .filter_map(Operand::var)
                .chain(step.action.targets()),
        );
        arrays.extend(array.filter(|&var| code.variables[var].is_undeclared));
    }
    &arrays - &others
}

/// The variables that count, or that a loop over a collection sets.
fn numbers(code: &Code) -> Vec<Var> {
    let of_step = |(_, step): (_, &Step)| match step.action {
        Action::Set(var, Operand::Whole(_))
        | Action::Apply(var, Primitive::Number(_) | Primitive::Append | Primitive::Item, _) => {
            Some(var)
        }
        _ => None,
    };
    steps(code).filter_map(of_step).collect()
}

fn rewritten(source: &Code, arrays: &BTreeSet<Var>) -> Code {
    let mut code = source.clone();
    for routine in &mut code.routines {
        each_step_mut(&mut routine.body, &mut |step| {
            if let Some((field, _)) =
                indexing(&step.action).filter(|(array, _)| arrays.contains(array))
                && let Action::Apply(_, primitive, operands) = &mut step.action
            {
                operands.remove(0);
                *primitive = match primitive {
                    Primitive::Library(Operation::Get) => Primitive::Load(field),
                    _ => Primitive::Store(field),
                };
            }
        });
    }
    for &field in arrays {
        code.variables[field].is_field = true;
    }
    code
}
