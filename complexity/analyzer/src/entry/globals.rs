//! The global variables and fields that a function starts with.
//!
//! One that only has its first value is set up. One that other code may have changed is an input:
//! a method of a list must not be timed on the empty list that the class starts with.

use std::collections::BTreeSet;

use super::Entry;
use super::flow::{aliases, reachable};
use super::hooks;
use super::inputs::Inputs;
use super::written::{Temporaries, Written};
use crate::library::{Effect, Kind, Operation};
use crate::machine::code::{
    Action, Arithmetic, Code, Mark, Operand, Primitive, Step, TOP, Var, each_step_mut, flatten,
};
use crate::program::is_size_name;

/// An array that is made with a larger constant length is room for data, and not a small table.
const SHORT: i64 = 256;

/// The steps that give a global or a field its first value.
struct Start {
    steps: Vec<Step>,
    /// The variables that it sets, or whose items it sets.
    sets: Vec<Var>,
    value: Option<Written>,
}

/// What happens to the globals and the fields between their first values and a call of the entry.
#[derive(Default)]
struct Changes {
    /// Those that are set again, or whose lengths change.
    replaced: BTreeSet<Var>,
    /// Those in which code that the entry does not call sets an item.
    edited: BTreeSet<Var>,
    /// Those that only the entry's own recursion changes, which belong to one outermost call.
    own: BTreeSet<Var>,
    /// Those that are read by code that the entry does not call.
    shared: BTreeSet<Var>,
}

/// Such as `MAX_SIZE`, but not `N`.
pub(super) fn is_in_capitals(name: &str) -> bool {
    name.len() > 1 && !name.contains(char::is_lowercase)
}

/// The statements that give the entry a value that nothing else can have changed.
pub(super) fn needed_setup(inputs: &Inputs) -> Vec<Step> {
    let (code, steps) = (&inputs.code, inputs.steps());
    let starts = starts(code);
    let changes = Changes::of(inputs, &starts);
    let edges = aliases(code, &steps);
    let is_used_in = |var: Var, position: usize, is_wanted: fn(Primitive) -> bool| {
        let names = reachable(vec![var], &edges);
        steps.iter().any(|step| match &step.action {
            Action::Apply(_, primitive, operands) if is_wanted(*primitive) => {
                let operand = operands.get(position).and_then(Operand::var);
                operand.is_some_and(|var| names.contains(&var))
            }
            _ => false,
        })
    };
    let (mut needed, mut kept) = (read_by(&steps), Vec::new());
    let mut unset = BTreeSet::new();
    for mut start in starts.into_iter().rev() {
        let is_hook = (start.steps.iter()).any(|step| hooks::may_run(inputs, step));
        let is_wanted = start.sets.iter().any(|var| needed.contains(var));
        let mut table = None;
        let mut stays = |&var: &Var| {
            let variable = &code.variables[var];
            let is_constant = variable.is_constant || is_in_capitals(&variable.name);
            match start.value {
                _ if changes.replaced.contains(&var) => false,
                // Whatever its items are, a loop over a table of counters is short.
                Some(Written::Sized(_, 2..=SHORT)) if changes.edited.contains(&var) => {
                    table = Some(var).filter(|&var| is_used_in(var, 0, measures));
                    table.is_some()
                }
                _ if changes.edited.contains(&var) => false,
                _ if changes.own.contains(&var) && !variable.is_field => true,
                // It is there to be filled, by the recursion or by code that is not shown.
                Some(Written::Null | Written::Literal(_, 0)) => changes.own.contains(&var),
                Some(Written::Literal(..)) => true,
                Some(Written::Sized(_, length)) => length <= SHORT || changes.own.contains(&var),
                _ if has_blank_rows(&start.steps) => changes.own.contains(&var),
                _ if variable.is_field && variable.shape.kind().is_some() => {
                    changes.own.contains(&var)
                }
                _ if variable.is_field => is_constant && !changes.own.contains(&var),
                Some(Written::Whole(_)) if !is_constant => {
                    let may_be_size = is_size_name(&variable.name) || changes.shared.contains(&var);
                    !may_be_size || is_used_in(var, 1, divides)
                }
                _ => true,
            }
        };
        if is_hook || is_wanted && start.sets.iter().all(&mut stays) {
            needed.extend(read_by(&flatten(&start.steps)));
            if let Some(var) = table {
                forget_items(code, &mut start.steps, var);
            }
            kept.push(start.steps);
        }
        unset.extend(start.sets);
    }
    // A constant whose value takes a call to work out is still no size.
    let is_constant = |var: &Var| {
        let variable = &code.variables[*var];
        is_in_capitals(&variable.name) && variable.shape.kind().is_none() && !unset.contains(var)
    };
    let top = flatten(&code.routines[TOP].body);
    for (at, step) in top.iter().enumerate().skip(1) {
        if let Action::Set(var, _) = step.action
            && needed.contains(&var)
            && is_constant(&var)
            && top[at.saturating_sub(2)..at]
                .iter()
                .any(|step| matches!(step.action, Action::Call(_)))
            && !is_used_in(var, 0, |primitive| {
                matches!(primitive, Primitive::Library(_) | Primitive::Items)
            })
        {
            kept.push(vec![step.with(Action::Apply(
                var,
                Primitive::Data,
                Vec::new(),
            ))]);
        }
    }
    kept.into_iter().rev().flatten().collect()
}

/// Whether `steps` make a table whose rows are empty or all zeros, as a graph's are before it has edges.
fn has_blank_rows(steps: &[Step]) -> bool {
    let is_blank = |step: &&Step| match &step.action {
        Action::Apply(_, Primitive::Make | Primitive::Reserve, _) => true,
        Action::Apply(_, Primitive::Library(Operation::Of(_)), items) => items.is_empty(),
        _ => false,
    };
    flatten(steps).into_iter().filter(is_blank).count() > 1
}

fn measures(primitive: Primitive) -> bool {
    use Operation::{Get, Set};
    matches!(primitive, Primitive::Items | Primitive::Library(_))
        && !matches!(primitive, Primitive::Library(Get | Set))
}

fn divides(primitive: Primitive) -> bool {
    use Arithmetic::*;
    matches!(
        primitive,
        Primitive::Number(Quotient | Divide | FloorDivide | Remainder | FloorRemainder)
    )
}

/// Says that the table that `steps` put in `var` may hold anything.
fn forget_items(code: &Code, steps: &mut Vec<Step>, var: Var) {
    let setter = flatten(steps)
        .into_iter()
        .rfind(|step| set_by(code, step) == [var]);
    let Some((step, table)) =
        setter.and_then(|step| Some((step, step.action.operands().last()?.var()?)))
    else {
        return;
    };
    let (spare, operands) = (
        code.routines[TOP].result,
        vec![Operand::Var(table), Operand::Null],
    );
    let forget = step.with(Action::Apply(spare, Primitive::Restore, operands));
    match steps.last_mut().map(|last| &mut last.action) {
        Some(Action::Block(_, inner)) => inner.push(forget),
        _ => steps.push(forget),
    }
}

/// The named variables and the field that a step sets.
fn set_by(code: &Code, step: &Step) -> Vec<Var> {
    let mut targets = match step.action {
        Action::Apply(_, Primitive::Store(field), _) => vec![field],
        _ => step.action.targets(),
    };
    targets.retain(|&var| !code.variables[var].name.is_empty());
    targets
}

fn read_by(steps: &[&Step]) -> BTreeSet<Var> {
    let operands = steps.iter().flat_map(|step| step.action.operands());
    let fields = steps.iter().filter_map(|step| match step.action {
        Action::Apply(_, Primitive::Load(field), _) => Some(field),
        _ => None,
    });
    operands.filter_map(Operand::var).chain(fields).collect()
}

/// Those of the top level, of the declarations of fields, and of the tables that constructors make.
fn starts(code: &Code) -> Vec<Start> {
    let ends_statement = |step: &Step| {
        matches!(step.action, Action::Block(..)) && step.mark == Mark::Assignment
            || hooks::routine_of(code, step).is_some()
            || !set_by(code, step).is_empty()
    };
    let start = |steps: &[Step]| {
        let (all, mut temporaries) = (flatten(steps), Temporaries::default());
        let values = all
            .iter()
            .filter_map(|step| temporaries.follow(code, &step.action));
        let values = Vec::from_iter(values);
        let mut sets = Vec::from_iter(all.iter().flat_map(|step| set_by(code, step)));
        let edited = all.iter().filter_map(|step| subject_changed_by(step));
        let is_named = |var: &Var| !code.variables[*var].name.is_empty();
        sets.extend(edited.map(|(var, _)| var).filter(is_named));
        Start {
            steps: steps.to_vec(),
            value: values.last().filter(|_| sets.len() == 1).map(|last| last.1),
            sets,
        }
    };
    let declared =
        [&code.setup, &code.field_starts].map(|steps| steps.split_inclusive(ends_statement));
    let mut all = Vec::from_iter(declared.into_iter().flatten().map(start));
    for routine in code.routines.iter().filter(|each| !each.can_be_entry) {
        let Some(this) = routine.receiver else {
            continue;
        };
        for statement in flatten(&routine.body)
            .into_iter()
            .filter(|step| step.mark == Mark::Assignment)
        {
            let mut found = start(std::slice::from_ref(statement));
            let steps = flatten(&found.steps);
            let made = BTreeSet::from_iter(steps.iter().flat_map(|step| step.action.targets()));
            let is_closed = read_by(&steps)
                .iter()
                .all(|var| made.contains(var) || *var == this)
                && !steps
                    .iter()
                    .any(|step| matches!(step.action, Action::Call(_)));
            let is_table = matches!(
                found.value,
                Some(Written::Whole(_) | Written::Literal(_, 2..) | Written::Sized(_, 2..=SHORT))
            );
            if is_closed && is_table && code.variables[found.sets[0]].is_field {
                each_step_mut(&mut found.steps, &mut |step| {
                    if let Action::Apply(_, Primitive::Store(_), operands) = &mut step.action {
                        operands[0] = Operand::Null;
                    }
                });
                all.push(found);
            }
        }
    }
    all
}

/// The collection that a step changes, and whether its length may change too.
fn subject_changed_by(step: &Step) -> Option<(Var, bool)> {
    use Operation::*;
    let Action::Apply(_, Primitive::Library(operation), operands) = &step.action else {
        return None;
    };
    let resizes = operation.effect(Kind::List) != Effect::Keeps;
    let subject = operands.first()?.var()?;
    (resizes || matches!(operation, Set | Fill | Entry | SetIfAbsent)).then_some((subject, resizes))
}

impl Changes {
    fn of(inputs: &Inputs, starts: &[Start]) -> Changes {
        let (code, mut changes) = (&inputs.code, Changes::default());
        let all = Vec::from_iter(code.routines.iter().flat_map(|each| flatten(&each.body)));
        let mut edges = aliases(code, &all);
        // A row is changed through a variable of its own.
        edges.extend(all.iter().filter_map(|step| match &step.action {
            Action::Apply(
                row,
                Primitive::Library(Operation::Get) | Primitive::Items | Primitive::Item,
                operands,
            ) => Some((operands[0].var()?, *row)),
            _ => None,
        }));
        let sources = BTreeSet::from_iter(edges.into_iter().map(|(from, to)| (to, from)));
        // The first value of a field is set again, from the same text, wherever an object is made.
        let first = Vec::from_iter(starts.iter().flat_map(|start| flatten(&start.steps)));
        let places = BTreeSet::from_iter(first.iter().map(|step| (step.span.start, step.span.end)));
        let mut fields = BTreeSet::new();
        for var in starts.iter().flat_map(|start| &start.sets) {
            if code.variables[*var].is_field && !fields.insert(*var) {
                changes.replaced.insert(*var);
            }
        }
        for (id, routine) in code.routines.iter().enumerate() {
            let mut steps = flatten(&routine.body);
            steps.retain(|step| !places.contains(&(step.span.start, step.span.end)));
            let (mut resized, mut edited) = (Vec::new(), Vec::new());
            for step in &steps {
                match (&step.action, subject_changed_by(step)) {
                    (_, Some((subject, true))) => resized.push(subject),
                    (_, Some((subject, false))) => edited.push(subject),
                    (Action::Apply(_, Primitive::Uncosted, handed), _) => {
                        resized.extend(handed.iter().filter_map(Operand::var));
                    }
                    _ => {}
                }
            }
            let [mut resized, edited] = [resized, edited].map(|vars| reachable(vars, &sources));
            let kind = |var: &Var| code.variables[*var].shape.kind();
            resized.retain(|var| {
                let variable = &code.variables[*var];
                let is_number = kind(var).is_none() && variable.is_constant;
                !is_number && !is_in_capitals(&variable.name)
                    || steps
                        .iter()
                        .any(|step| subject_changed_by(step) == Some((*var, true)))
            });
            resized.extend(
                edited
                    .iter()
                    .filter(|var| kind(var).is_some_and(Kind::is_unique)),
            );
            resized.extend(steps.iter().flat_map(|step| set_by(code, step)));
            if !inputs.reached.contains(&id) {
                changes.shared.extend(read_by(&steps));
                changes.edited.extend(edited);
                changes.replaced.extend(resized);
            } else if inputs.is_recursive {
                changes.own.extend(&resized | &edited);
            } else {
                changes.replaced.extend(resized);
            }
        }
        changes
    }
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
