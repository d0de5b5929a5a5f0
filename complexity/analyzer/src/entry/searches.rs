//! Prepares an entry that may search a graph, with the usual ways of writing one made plain.

use std::collections::BTreeSet;

use complexity_syntax::tree::Language;

use super::flow::{copies, reachable};
use super::{Entry, Source, Subject, callees, cursors, prepare, records};
use crate::library::{Effect, Kind, Operation};
use crate::machine::code::{
    Action, Arithmetic, Code, Operand, Primitive, Step, TOP, Var, Variable, each_step_mut, flatten,
};
use crate::machine::shape::Shape;

/// `None` if the subject cannot be a search, as it repeats nothing or stores nothing.
pub(crate) fn prepare_search(source: &Source, subject: &Subject) -> Option<(Code, Entry)> {
    use Operation::*;
    let (id, code) = (source.routine(subject).ok()?, &source.code);
    let callees = callees(code);
    let reached = &callees[id] | &BTreeSet::from([id]);
    let steps = Vec::from_iter(
        reached
            .iter()
            .flat_map(|&id| flatten(&code.routines[id].body)),
    );
    let applies = |wanted: fn(Primitive) -> bool| {
        let mut all = steps.iter();
        all.any(|step| matches!(step.action, Action::Apply(_, primitive, _) if wanted(primitive)))
    };
    let repeats = steps
        .iter()
        .any(|step| matches!(step.action, Action::Loop(_)))
        || reached.iter().any(|&each| callees[each].contains(&each));
    if !repeats
        || !applies(|it| {
            matches!(
                it,
                Primitive::Store(_) | Primitive::Library(Set | Push | Remove)
            )
        })
    {
        return None;
    }
    let is_plain = !applies(|it| matches!(it, Primitive::Load(_) | Primitive::Library(Refill)))
        && !steps
            .iter()
            .any(|step| cursors::iterator_of(step).is_some());
    let (mut code, mut entry) = if is_plain {
        prepare(source, subject).ok()?
    } else {
        let mut code = records::without_records(code, id, &reached)?;
        expand(&mut code, refill);
        for routine in &mut code.routines {
            cursors::dereference(&mut routine.body);
        }
        prepare(&Source { code, ..*source }, subject).ok()?
    };
    if id != TOP {
        open_arrays(&mut code.setup, &mut entry.inputs);
        restart_counters(&source.code, &mut code, &mut entry);
    }
    shorten_arrays(&mut code);
    fix_steps(&mut code, &mut entry);
    find_sets(&mut code, &entry);
    if code.language == Language::Pseudocode {
        name_constants(&mut code, &mut entry);
        drop_exceptions(&mut code);
    }
    make_missing_rows(&mut code, &entry);
    entry.uneven.clear();
    Some((code, entry))
}

/// Replaces each step for which `expansion` gives actions. It is also given a new variable to use.
pub(super) fn expand(code: &mut Code, expansion: impl Fn(&Action, Var) -> Option<Vec<Action>>) {
    let spare = code.variables.len();
    code.variables.push(Variable::default());
    // The block that holds the new steps is never left by a jump.
    for routine in &mut code.routines {
        let mut expanded = BTreeSet::new();
        each_step_mut(&mut routine.body, &mut |step| {
            if let Some(actions) =
                expansion(&step.action, spare).filter(|_| expanded.insert(step.site))
            {
                let steps = actions
                    .into_iter()
                    .map(|action| step.with(action))
                    .collect();
                step.action = Action::Block(usize::MAX, steps);
            }
        });
    }
}

/// C++'s `assign`.
fn refill(action: &Action, spare: Var) -> Option<Vec<Action>> {
    let Action::Apply(result, Primitive::Library(Operation::Refill), operands) = action else {
        return None;
    };
    let [Operand::Var(list), rest @ ..] = &operands[..] else {
        return None;
    };
    let [list, made] = [*list, spare].map(Operand::Var);
    Some(vec![
        Action::Apply(spare, Primitive::Make, rest.to_vec()),
        Action::Apply(
            *result,
            Primitive::Library(Operation::Clear),
            vec![list.clone()],
        ),
        Action::Apply(
            *result,
            Primitive::Library(Operation::Extend),
            vec![list, made],
        ),
    ])
}

/// A global array is room for data that other code puts there, so it is an input.
fn open_arrays(setup: &mut Vec<Step>, inputs: &mut Vec<Var>) {
    let mut arrays = BTreeSet::new();
    setup.retain_mut(|step| match &mut step.action {
        Action::Block(_, inner) => {
            open_arrays(inner, inputs);
            true
        }
        Action::Apply(array, Primitive::Make | Primitive::Reserve, _) => !arrays.insert(*array),
        Action::Set(var, Operand::Var(array)) if arrays.contains(array) => {
            inputs.push(*var);
            false
        }
        _ => true,
    });
}

/// A global number that only the search changes, such as the end of its queue, has its first value.
fn restart_counters(source: &Code, code: &mut Code, entry: &mut Entry) {
    let others = (TOP + 1..source.routines.len()).filter(|id| !entry.reached.contains(id));
    let others = Vec::from_iter(others.flat_map(|id| flatten(&source.routines[id].body)));
    let own = BTreeSet::from_iter(
        entry
            .steps(code)
            .iter()
            .flat_map(|step| step.action.targets()),
    );
    for step in flatten(&source.setup) {
        if let Action::Set(var, Operand::Whole(first @ (-1 | 0))) = step.action
            && own.contains(&var)
            && entry.inputs.contains(&var)
            && !others.iter().any(|it| it.action.targets().contains(&var))
        {
            entry.inputs.retain(|&it| it != var);
            code.setup.push(step.clone());
            code.remarks.insert(format!(
                "`{}` is still {first} when the search starts.",
                code.variables[var].name
            ));
        }
    }
}

/// An array of a fixed length stands for one that is long enough, so runs need not make all of it.
fn shorten_arrays(code: &mut Code) {
    const ENOUGH: i64 = 520;
    for routine in &mut code.routines {
        each_step_mut(&mut routine.body, &mut |step| {
            if let Action::Apply(_, Primitive::Make | Primitive::Reserve, operands) =
                &mut step.action
                && let Operand::Whole(length) = &mut operands[0]
            {
                *length = ENOUGH.min(*length);
            }
        });
    }
}

/// A field that is always the same table of small steps, such as `{{0, 1}, {0, -1}}`, is no input.
fn fix_steps(code: &mut Code, entry: &mut Entry) {
    let bodies = code
        .routines
        .iter()
        .map(|it| &it.body)
        .chain([&code.field_starts]);
    let steps = Vec::from_iter(bodies.flat_map(|body| flatten(body)));
    let mut setup = Vec::new();
    entry.inputs.retain(|&field| {
    let mut values = steps.iter().filter_map(|step| match &step.action {
      Action::Set(var, value) if *var == field => Some(value),
      Action::Apply(_, Primitive::Store(var), operands) if *var == field => operands.last(),
      _ => None,
    });
    let changes = |step: &&Step| matches!(&step.action, Action::Apply(_, Primitive::Library(operation), operands)
      if operands.first() == Some(&Operand::Var(field)) && operation.effect(Kind::List) != Effect::Keeps);
    let mut making = Vec::new();
    let first = values.next().filter(|first| is_steps(first, &steps, &mut making));
    let goes_back = |step: &Step| step.action.operands().iter().any(|it| matches!(it, Operand::Whole(..0)));
    let is_fixed = code.variables[field].is_field && making.iter().any(goes_back)
      && values.all(|other| is_steps(other, &steps, &mut Vec::new())) && !steps.iter().any(changes);
    let Some(first) = first.filter(|_| is_fixed) else { return true; };
    setup.append(&mut making);
    setup.push(Step::new(Action::Set(field, first.clone()), &entry.span));
    false
  });
    code.defaults.extend(setup);
}

/// Whether `value` is a small number, or is written out from such. `making` gets the steps that make it.
fn is_steps(value: &Operand, all: &[&Step], making: &mut Vec<Step>) -> bool {
    let Operand::Var(var) = value else {
        return matches!(value, Operand::Whole(-2..=2));
    };
    let Some(at) = all
        .iter()
        .position(|step| step.action.targets().contains(var))
    else {
        return false;
    };
    let is_literal = matches!(
        all[at].action,
        Action::Apply(
            _,
            Primitive::Tuple | Primitive::Library(Operation::Of(Kind::List) | Operation::Copy),
            _
        )
    );
    let is_steps = is_literal
        && all[at]
            .action
            .operands()
            .iter()
            .all(|it| is_steps(it, &all[..at], making));
    making.push(all[at].clone());
    is_steps
}

/// An input with no type is a set if a set's methods are called on it, under any of its names.
fn find_sets(code: &mut Code, entry: &Entry) {
    let flows = entry
        .steps(code)
        .into_iter()
        .flat_map(|step| copies(code, &step.action));
    let flows = BTreeSet::from_iter(flows.map(|flow| (flow.from, flow.to)));
    for &input in &entry.inputs {
        let names = reachable(vec![input], &flows).into_iter();
        let set = names
            .filter_map(|var| code.variables[var].guess)
            .find(|kind| kind.is_unique());
        let variable = &mut code.variables[input];
        if let (Some(kind), None) = (set, variable.declared.kind()) {
            variable.shape = Shape::Collection(kind, Box::new(variable.shape.item()));
        }
    }
}

/// A name such as `WHITE`, which the text never sets, is a constant of its own.
fn name_constants(code: &mut Code, entry: &mut Entry) {
    let steps = entry.steps(code);
    let is_constant = |&var: &Var| {
        let (variable, operand) = (&code.variables[var], Operand::Var(var));
        let uses = || {
            steps
                .iter()
                .filter(|step| step.action.operands().contains(&&operand))
        };
        let is_stored = |step: &&Step| matches!(&step.action, Action::Apply(_, Primitive::Library(Operation::Set), operands) if operands[2] == operand);
        let is_compared = |step: &&Step| {
            matches!(
                step.action,
                Action::JumpIf(crate::machine::code::Test::Equal(..), ..)
            )
        };
        let is_capitals = variable.name.len() > 2 && !variable.name.contains(char::is_lowercase);
        variable.owner == TOP
            && !variable.is_field
            && !steps
                .iter()
                .any(|step| step.action.targets().contains(&var))
            && uses().all(|step| {
                is_stored(step) || is_compared(step) || matches!(step.action, Action::Set(..))
            })
            && (is_capitals || uses().any(is_stored))
    };
    let (constants, others): (Vec<_>, Vec<_>) = entry.inputs.iter().copied().partition(is_constant);
    entry.inputs = others;
    for (&var, value) in constants.iter().zip(2..) {
        code.defaults.push(Step::new(
            Action::Set(var, Operand::Whole(value)),
            &entry.span,
        ));
    }
    if !constants.is_empty() {
        let names = constants
            .iter()
            .map(|&var| format!("`{}`", code.variables[var].name));
        let names = Vec::from_iter(names).join(", ");
        code.remarks.insert(format!(
            "Each of these names is a constant of its own: {names}."
        ));
    }
}

/// A loop over `V − {s}` makes about as many passes as one over `V`.
fn drop_exceptions(code: &mut Code) {
    for routine in &mut code.routines {
        let mut newest_set = None;
        each_step_mut(&mut routine.body, &mut |step| match &step.action {
            Action::Apply(set, Primitive::Library(Operation::Of(Kind::HashSet)), _) => {
                newest_set = Some(Operand::Var(*set));
            }
            Action::Apply(rest, Primitive::Number(Arithmetic::Subtract), operands)
                if operands.last() == newest_set.as_ref() =>
            {
                step.action = Action::Set(*rest, operands[0].clone());
            }
            _ => {}
        });
    }
}

/// C++'s maps and Python's `defaultdict` make a row when it is first asked for.
fn make_missing_rows(code: &mut Code, entry: &Entry) {
    if !matches!(code.language, Language::Python | Language::Cpp) {
        return;
    }
    let shapes = Vec::from_iter(code.variables.iter().map(|each| each.shape.clone()));
    let is_map = |step: &&Step| matches!(step.action, Action::Apply(_, Primitive::Library(Operation::Of(kind)), _) if kind.is_map());
    let is_given_map = |&var: &Var| shapes[var].kind().is_some_and(Kind::is_map);
    if !entry.steps(code).iter().any(is_map) || entry.inputs.iter().any(is_given_map) {
        return;
    }
    expand(code, |action, spare| {
        let Action::Apply(row, Primitive::Library(Operation::Get), operands) = action else {
            return None;
        };
        let [map @ Operand::Var(var), key] = &operands[..] else {
            return None;
        };
        shapes[*var].kind().filter(|kind| kind.is_map())?;
        let kind = shapes[*var]
            .item()
            .kind()
            .filter(|kind| !kind.is_string())?;
        let operands = vec![map.clone(), key.clone(), Operand::Var(spare)];
        Some(vec![
            Action::Apply(spare, Primitive::Library(Operation::Of(kind)), Vec::new()),
            Action::Apply(*row, Primitive::Library(Operation::SetIfAbsent), operands),
        ])
    });
}
