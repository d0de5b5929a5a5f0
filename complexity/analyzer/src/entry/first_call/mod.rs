//! The first call of a search that is pasted without the code that starts it.
//!
//! Such a function's parameters say how far the search has got: a depth that only rises, a list of
//! the choices so far, marks that are set and taken back. They are no input. The search starts with
//! nothing chosen, so the setup gives them those values, and the answer says so.

mod parameters;

use complexity_syntax::tree::Language;

use self::parameters::{Marks, Search};
use super::Entry;
use crate::library::{Kind, Operation};
use crate::machine::code::{Action, Arithmetic, Code, Operand, Primitive, Step, Var, flatten};
use crate::program::is_size_name;

/// The value that the setup gives to what was an input.
struct Start {
    var: Var,
    actions: Vec<Action>,
    /// Such as "`k` is 0".
    words: String,
    /// Whether its length is still that of the input.
    keeps_length: bool,
}

pub(super) fn start_search(code: &mut Code, entry: &mut Entry) {
    let starts = Search::of(code, entry).map_or(Vec::new(), |search| search.starts(entry));
    if starts.is_empty() {
        return;
    }
    open_fixed_sizes(code, entry);
    let words = Vec::from_iter(starts.iter().map(|start| &start.words[..]));
    code.remarks
        .insert(format!("At the first call, {}.", words.join("; ")));
    for start in starts {
        entry
            .inputs
            .retain(|&var| var != start.var || start.keeps_length);
        for action in start.actions {
            code.setup.push(Step {
                site: code.sites,
                ..Step::new(action, &entry.span)
            });
            code.sites += 1;
        }
    }
}

/// The 8 of `const int N = 8` stands for any size, or the whole search would take constant time.
fn open_fixed_sizes(code: &mut Code, entry: &mut Entry) {
    let Code {
        setup,
        variables,
        remarks,
        ..
    } = code;
    for step in setup {
        let fixed = flatten(std::slice::from_ref(step))
            .into_iter()
            .find_map(|inner| match inner.action {
                Action::Set(var, Operand::Whole(2..)) if is_size_name(&variables[var].name) => {
                    Some(var)
                }
                _ => None,
            });
        if let Some(var) = fixed {
            step.action = Action::Set(var, Operand::Var(var));
            entry.inputs.push(var);
            remarks.insert(format!("`{}` stands for any size.", variables[var].name));
        }
    }
}

impl Search<'_> {
    fn starts(&self, entry: &Entry) -> Vec<Start> {
        let inputs = || entry.inputs.iter().copied();
        let marks = Vec::from_iter(inputs().filter_map(|var| self.marks(var)));
        // Each call is told the choice that was just marked, so the first call has one behind it too.
        let last_choice = marks.iter().find_map(|marks| {
            let is_told = |&var: &Var| {
                let arguments = self.arguments(var);
                !arguments.is_empty()
                    && arguments.iter().all(|it| self.is_copy_of(it, marks.choice))
            };
            Some((inputs().find(is_told)?, marks))
        });
        let (mut starts, counts_from) = (
            Vec::new(),
            i64::from(self.code.language == Language::Pseudocode),
        );
        for depth in inputs().filter(|&var| self.is_depth(var)) {
            let limits = self.limits(depth);
            let is_from_one = |&(limit, is_inclusive): &(Var, bool)| {
                is_inclusive && (counts_from == 1 || is_size_name(self.name(limit)))
            };
            let first = last_choice.is_some() || limits.iter().any(is_from_one);
            starts.push(self.number(depth, first.into()));
            starts.extend(
                limits
                    .iter()
                    .find_map(|&(limit, _)| self.room_for_choices(entry, depth, limit)),
            );
            let tied = limits.iter().max_by_key(|limit| limit.1);
            starts.extend(
                tied.filter(|_| !first)
                    .and_then(|&limit| self.end_of_list(entry, depth, limit)),
            );
        }
        for left in inputs().filter(|&var| self.falls(var)) {
            starts.extend(self.end_of_list(entry, left, (left, false)));
        }
        for var in inputs() {
            let kind = self.kind(var);
            if let Some(kind) = kind.filter(|&kind| self.collects_choices(var, kind)) {
                starts.push(self.empty(var, kind));
            }
        }
        starts.extend(marks.iter().map(|marks| self.unmarked(marks)));
        if let Some((var, marks)) = last_choice {
            let mut start = self.number(var, counts_from);
            let store = [
                Operand::Var(marks.list),
                Operand::Whole(counts_from),
                Operand::Whole(marks.mark),
            ];
            start.actions.push(self.operation(Operation::Set, store));
            start.words += ", whose item is marked";
            starts.push(start);
        }
        starts
    }

    fn number(&self, var: Var, value: i64) -> Start {
        Start {
            var,
            actions: vec![Action::Set(var, Operand::Whole(value))],
            words: format!("`{}` is {value}", self.name(var)),
            keeps_length: false,
        }
    }

    fn empty(&self, var: Var, kind: Kind) -> Start {
        let made = match kind {
            Kind::Text => Action::Set(var, Operand::Text("".into())),
            _ => Action::Apply(var, Primitive::Library(Operation::Of(kind)), Vec::new()),
        };
        Start {
            var,
            actions: vec![made],
            words: format!("`{}` is empty", self.name(var)),
            keeps_length: false,
        }
    }

    fn unmarked(&self, marks: &Marks) -> Start {
        let operands = [Operand::Var(marks.list), Operand::Whole(marks.blank)];
        Start {
            var: marks.list,
            actions: vec![self.operation(Operation::Fill, operands)],
            words: format!("`{}` starts with no marks", self.name(marks.list)),
            keeps_length: true,
        }
    }

    /// The routine sets its result before it reads it, so the setup may use that variable.
    fn operation(&self, operation: Operation, operands: impl Into<Vec<Operand>>) -> Action {
        let primitive = Primitive::Library(operation);
        Action::Apply(self.routine.result, primitive, operands.into())
    }

    /// A list that is only written, at each depth, has room for as many choices as there are items.
    fn room_for_choices(&self, entry: &Entry, depth: Var, limit: Var) -> Option<Start> {
        let [Action::Apply(_, length @ Primitive::Library(Operation::Length), operands)] =
            self.assignments.get(&limit)?[..]
        else {
            return None;
        };
        let (items, _) = self.origin(&operands[0])?;
        let is_room = |&list: &Var| {
            let is_written = |(operation, rest): (Operation, &[Operand])| {
                operation == Operation::Set && self.is_copy_of(&rest[0], depth)
            };
            list != items
                && self.kind(list) == Some(Kind::List)
                && self.uses(list).any(is_written)
                && self
                    .uses(list)
                    .all(|(operation, _)| operation != Operation::Get)
        };
        let var = entry
            .inputs
            .iter()
            .copied()
            .find(is_room)
            .filter(|_| entry.inputs.contains(&items))?;
        Some(Start {
            var,
            actions: vec![
                Action::Apply(var, *length, vec![Operand::Var(items)]),
                Action::Apply(
                    var,
                    Primitive::Make,
                    vec![Operand::Var(var), Operand::Whole(0)],
                ),
            ],
            words: format!("`{}` is as long as `{}`", self.name(var), self.name(items)),
            keeps_length: false,
        })
    }

    /// A limit on the places of a list is its length or its last index, and so no size of its own.
    fn end_of_list(
        &self,
        entry: &Entry,
        depth: Var,
        (limit, is_last): (Var, bool),
    ) -> Option<Start> {
        let is_indexed = |&list: &Var| {
            self.uses(list).any(|(operation, rest)| {
                matches!(operation, Operation::Get | Operation::Set)
                    && self.lead(&rest[0], depth).is_some()
            })
        };
        let is_used_whole = |list: Var| {
            self.steps.iter().any(|step| match &step.action {
                Action::Apply(_, Primitive::Library(Operation::Get | Operation::Set), _) => false,
                Action::Apply(_, _, operands) => {
                    operands.iter().any(|it| self.is_copy_of(it, list))
                }
                _ => false,
            })
        };
        let lists = || {
            entry
                .inputs
                .iter()
                .copied()
                .filter(|&it| self.kind(it).is_some())
        };
        let list = lists()
            .find(is_indexed)
            .or(lists().next().filter(|_| is_last))
            .filter(|&list| (is_last || is_used_whole(list)) && entry.inputs.contains(&limit))?;
        let length = Primitive::Library(Operation::Length);
        let less = vec![Operand::Var(limit), Operand::Whole(is_last.into())];
        let end = if is_last { "last index" } else { "length" };
        Some(Start {
            var: limit,
            actions: vec![
                Action::Apply(limit, length, vec![Operand::Var(list)]),
                Action::Apply(limit, Primitive::Number(Arithmetic::Subtract), less),
            ],
            words: format!(
                "`{}` is the {end} of `{}`",
                self.name(limit),
                self.name(list)
            ),
            keeps_length: false,
        })
    }
}
