//! What a search does with each of its parameters, from one call to the next.

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::tree::Language;

use crate::entry::Entry;
use crate::library::{Effect, Kind, Operation};
use crate::machine::code::{
    Action, Arithmetic, Call, Code, Operand, Primitive, Routine, Step, Test, Var, flatten,
};
use crate::program::is_size_name;

/// How many assignments a value is traced back through.
const MAX_COPIES: usize = 12;

/// A function that may call itself more than once.
pub(super) struct Search<'c> {
    pub code: &'c Code,
    pub routine: &'c Routine,
    pub steps: Vec<&'c Step>,
    /// Its calls to itself.
    calls: Vec<&'c Call>,
    /// The actions that set each variable.
    pub assignments: BTreeMap<Var, Vec<&'c Action>>,
}

/// A list in which each choice is marked before the call, and unmarked after it.
pub(super) struct Marks {
    pub list: Var,
    pub choice: Var,
    pub mark: i64,
    pub blank: i64,
}

impl<'c> Search<'c> {
    pub fn of(code: &'c Code, entry: &Entry) -> Option<Search<'c>> {
        let routine = &code.routines[entry.routine];
        let calls_in = |body: &'c [Step]| {
            let calls = flatten(body).into_iter().map(|step| &step.action);
            Vec::from_iter(calls.filter_map(|action| match action {
                Action::Call(call) if call.callee == Operand::Routine(entry.routine) => Some(call),
                _ => None,
            }))
        };
        let (steps, calls) = (flatten(&routine.body), calls_in(&routine.body));
        let calls_in_loop = steps
            .iter()
            .any(|step| matches!(&step.action, Action::Loop(body) if !calls_in(body).is_empty()));
        let mut assignments: BTreeMap<Var, Vec<&Action>> = BTreeMap::new();
        for step in &steps {
            for var in step.action.targets() {
                assignments.entry(var).or_default().push(&step.action);
            }
        }
        (calls.len() > 1 || calls_in_loop).then_some(Search {
            code,
            routine,
            steps,
            calls,
            assignments,
        })
    }

    pub fn name(&self, var: Var) -> &str {
        &self.code.variables[var].name
    }

    pub fn kind(&self, var: Var) -> Option<Kind> {
        let variable = &self.code.variables[var];
        let guess = variable
            .guess
            .filter(|_| variable.declared.kind().is_none());
        // What a list is joined to is a list.
        let joined = || {
            self.steps.iter().find_map(|step| match &step.action {
                Action::Apply(_, Primitive::Number(Arithmetic::Add), parts)
                    if self.is_copy_of(&parts[0], var) =>
                {
                    match self.assignments.get(&parts[1].var()?)?[..] {
                        [Action::Apply(_, Primitive::Library(Operation::Of(kind)), _)] => {
                            Some(*kind)
                        }
                        _ => None,
                    }
                }
                _ => None,
            })
        };
        variable
            .shape
            .kind()
            .map(|kind| guess.unwrap_or(kind))
            .or_else(joined)
    }

    /// What each of its own calls passes for a parameter. Nothing, for a global.
    pub fn arguments(&self, parameter: Var) -> Vec<&'c Operand> {
        let position = self
            .routine
            .parameters
            .iter()
            .position(|&it| it == parameter);
        let calls = self.calls.iter();
        calls
            .filter_map(|call| call.arguments.get(position?))
            .collect()
    }

    /// The variable that `operand` is a copy of, and the constant that is added on the way.
    pub fn origin(&self, operand: &Operand) -> Option<(Var, i64)> {
        let (mut var, mut offset) = (operand.var()?, 0_i64);
        for _ in 0..MAX_COPIES {
            let copied = match self.assignments.get(&var).map(Vec::as_slice) {
                Some([only]) if !self.routine.parameters.contains(&var) => copied_by(only),
                _ => None,
            };
            let Some((from, added)) = copied else { break };
            (var, offset) = (from, offset.checked_add(added)?);
        }
        Some((var, offset))
    }

    pub fn is_copy_of(&self, operand: &Operand, var: Var) -> bool {
        self.origin(operand) == Some((var, 0))
    }

    /// The least that `operand` is above `parameter`, if it is a copy or a counter that starts there.
    pub fn lead(&self, operand: &Operand, parameter: Var) -> Option<i64> {
        let (var, offset) = self.origin(operand)?;
        let assigned = self.assignments.get(&var).into_iter().flatten();
        let steps = assigned.map(|action| {
            let (from, added) = copied_by(action)?;
            let (origin, more) = self.origin(&Operand::Var(from))?;
            ([var, parameter].contains(&origin) && added.checked_add(more)? >= 0).then_some(origin)
        });
        let origins: BTreeSet<_> = steps.collect::<Option<_>>()?;
        (var == parameter || origins.contains(&parameter)).then_some(offset)
    }

    fn is_unchanged(&self, parameter: Var) -> bool {
        let arguments = self.arguments(parameter);
        arguments.iter().all(|it| self.is_copy_of(it, parameter))
    }

    fn rises(&self, parameter: Var) -> bool {
        let arguments = self.arguments(parameter).into_iter();
        let leads: Option<Vec<_>> = arguments.map(|it| self.lead(it, parameter)).collect();
        leads.is_some_and(|all| all.iter().all(|&it| it >= 0) && all.iter().any(|&it| it > 0))
    }

    /// Whether every call passes it on less 1, as the number of items that are left.
    pub fn falls(&self, parameter: Var) -> bool {
        let arguments = self.arguments(parameter);
        !arguments.is_empty()
            && arguments
                .iter()
                .all(|it| self.origin(it) == Some((parameter, -1)))
    }

    fn comparisons(&self) -> impl Iterator<Item = (&'c Test, &'c Operand, &'c Operand)> {
        self.steps.iter().filter_map(|step| match &step.action {
            Action::JumpIf(test @ (Test::Less(a, b) | Test::Equal(a, b)), ..) => Some((test, a, b)),
            _ => None,
        })
    }

    /// Whether it counts the depth, and is not one end of a part whose other end moves too.
    pub fn is_depth(&self, parameter: Var) -> bool {
        let is_it = |operand: &Operand| self.lead(operand, parameter).is_some();
        let is_tested = |operand: &Operand| {
            let made = operand.var().and_then(|var| self.assignments.get(&var));
            let is_sum = |action: &&Action| matches!(action, Action::Apply(_, Primitive::Number(Arithmetic::Add), parts) if parts.iter().any(is_it));
            is_it(operand) || made.into_iter().flatten().any(is_sum)
        };
        let is_other_end = |operand: &Operand| {
            self.origin(operand).is_some_and(|(var, _)| {
                self.kind(var).is_none() && !self.is_unchanged(var) && !self.rises(var)
            })
        };
        let meets_other_end = |step: &&Step| {
            let operands = step.action.operands();
            !matches!(step.action, Action::Call(_))
                && operands.iter().any(|it| is_it(it))
                && operands.iter().any(|it| is_other_end(it))
        };
        self.kind(parameter).is_none()
            && !is_size_name(self.name(parameter))
            && self.rises(parameter)
            && self
                .comparisons()
                .any(|(_, a, b)| is_tested(a) || is_tested(b))
            && !self.steps.iter().any(meets_other_end)
    }

    /// The numbers that no call changes and that `depth` is compared with. Each comes with whether
    /// the depth may be equal to it, and the search still go on.
    pub fn limits(&self, depth: Var) -> Vec<(Var, bool)> {
        let limit = |(test, a, b): (&Test, &Operand, &Operand)| {
            let (other, is_above) = match (self.lead(a, depth), self.lead(b, depth)) {
                (Some(0), None) => (b, false),
                (None, Some(0)) => (a, matches!(test, Test::Less(..))),
                _ => return None,
            };
            let (var, offset) = self.origin(other)?;
            let is_inclusive = offset + i64::from(is_above) > 0;
            self.is_unchanged(var).then_some((var, is_inclusive))
        };
        self.comparisons().filter_map(limit).collect()
    }

    /// The library operations whose subject is `collection`, in the order of the text.
    pub fn uses(&self, collection: Var) -> impl Iterator<Item = (Operation, &'c [Operand])> {
        self.steps
            .iter()
            .filter_map(move |step| match &step.action {
                Action::Apply(_, Primitive::Library(operation), operands)
                    if self.is_copy_of(operands.first()?, collection) =>
                {
                    Some((*operation, &operands[1..]))
                }
                _ => None,
            })
    }

    /// Whether it holds the choices so far: it is added to before anything is taken from it.
    pub fn collects_choices(&self, collection: Var, kind: Kind) -> bool {
        let mut effects = self
            .uses(collection)
            .map(|(operation, _)| operation.effect(Kind::List))
            .filter(|&effect| effect != Effect::Keeps);
        let is_added_to = matches!(effects.next(), Some(Effect::AddsOne | Effect::AddsAll));
        // A list that is passed by value need not be taken from again.
        let is_taken_from = effects.next().is_some()
            || self
                .uses(collection)
                .any(|(operation, _)| operation == Operation::Copy)
                && self.code.language == Language::Cpp;
        let is_passed_longer = |argument: &&Operand| {
            let Some((made, _)) = self.origin(argument) else {
                return false;
            };
            let is_part = |part: &Operand| self.is_copy_of(part, collection);
            let joins = |action: &&Action| match action {
                Action::Apply(_, Primitive::Number(Arithmetic::Add), parts) => {
                    parts.iter().any(is_part) && parts[1].var().is_some()
                        || is_part(&parts[0]) && kind.is_string()
                }
                _ => false,
            };
            self.assignments.get(&made).into_iter().flatten().any(joins)
                || self
                    .uses(made)
                    .any(|(operation, rest)| operation == Operation::Extend && is_part(&rest[0]))
        };
        let appends = self.steps.iter().any(|step| {
            matches!(&step.action, Action::Apply(_, Primitive::Append, parts) if self.is_copy_of(&parts[0], collection))
        });
        !kind.is_map()
            && (is_added_to && is_taken_from
                || appends
                || self.arguments(collection).iter().any(is_passed_longer))
    }

    pub fn marks(&self, list: Var) -> Option<Marks> {
        let stores = self.uses(list).filter(|(it, _)| *it == Operation::Set);
        let [
            (_, [key, Operand::Whole(mark)]),
            (_, [same, Operand::Whole(blank)]),
        ] = Vec::from_iter(stores)[..]
        else {
            return None;
        };
        let choice = self.origin(key)?;
        let is_counter = self.assignments.get(&choice.0)?.len() > 1;
        (is_counter && self.origin(same)? == choice && mark != blank).then_some(Marks {
            list,
            choice: choice.0,
            mark: *mark,
            blank: *blank,
        })
    }
}

/// The variable that an action copies, and the constant that it adds.
fn copied_by(action: &Action) -> Option<(Var, i64)> {
    use Arithmetic::{Add, Subtract, Truncate};
    use Operand::{Var, Whole};
    match action {
        Action::Set(_, Var(from)) => Some((*from, 0)),
        Action::Apply(_, primitive, operands) => match (primitive, &operands[..]) {
            (Primitive::Number(Truncate) | Primitive::Library(Operation::Copy), &[Var(from)]) => {
                Some((from, 0))
            }
            (
                Primitive::Number(Add) | Primitive::Append,
                &[Var(from), Whole(added)] | &[Whole(added), Var(from)],
            ) => Some((from, added)),
            (Primitive::Number(Subtract), &[Var(from), Whole(taken)]) => {
                Some((from, taken.checked_neg()?))
            }
            _ => None,
        },
        _ => None,
    }
}
