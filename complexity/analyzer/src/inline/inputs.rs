//! What comes from outside: parameters, globals that other code changes, and data that are only samples.

use std::collections::BTreeMap;

use super::{Inlined, Inliner, Known, Local, Origin, is_script};
use crate::entry::Samples;
use crate::library::{Effect, Kind, Operation, is_same_name};
use crate::machine::code::{
    Action, Arithmetic, Code, Mark, Operand, Primitive, RoutineId, Step, TOP, Var, flatten,
};
use crate::machine::shape::Shape;
use crate::program::is_size_name;

/// An array that is made with a larger constant length is room for data, and not a small table.
const SHORT: i64 = 256;
/// The library calls methods of these names by itself.
const HOOKS: &str = "compareTo compare equals hashCode toString valueOf iterator hasNext next close \
    run from default clone drop fmt cmp partial_cmp eq hash";

/// A value that has no name yet, as far as the text alone shows it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Written {
    Whole(i64),
    /// A collection with each of this many items written out.
    Literal(Kind, i64),
    /// A collection that is made with this length.
    Sized(Kind, i64),
    /// Something from outside, which is asked for only once.
    Input,
}

/// What a global or a field always holds.
pub(super) enum Constant {
    Whole(i64),
    /// A collection of this length.
    Table(i64),
}

type Table = BTreeMap<Var, Option<Written>>;

fn written(table: &Table, operand: &Operand) -> Option<Written> {
    match operand {
        Operand::Whole(whole) => Some(Written::Whole(*whole)),
        Operand::Text(text) => Some(Written::Literal(Kind::Text, text.chars().count() as i64)),
        Operand::Var(var) => table.get(var).copied().flatten(),
        Operand::Real(_) | Operand::Null | Operand::Routine(_) => None,
    }
}

fn result_of(table: &Table, primitive: Primitive, operands: &[Operand]) -> Option<Written> {
    let [first, second] = [0, 1].map(|at| written(table, operands.get(at)?));
    match (primitive, first, second) {
        (Primitive::Library(Operation::Of(kind)), ..) => {
            Some(Written::Literal(kind, operands.len() as i64))
        }
        (Primitive::Tuple, ..) => Some(Written::Literal(Kind::List, operands.len() as i64)),
        (Primitive::Make | Primitive::Reserve, Some(Written::Whole(length)), _) => {
            Some(Written::Sized(Kind::List, length))
        }
        (
            Primitive::Number(Arithmetic::Multiply),
            Some(Written::Literal(kind, 1)),
            Some(Written::Whole(length)),
        ) => Some(Written::Sized(kind, length)),
        (Primitive::Number(Arithmetic::Truncate), Some(Written::Input), _) => first,
        _ => None,
    }
}

/// The value of a constant, or the length of a small table such as `new int[26]`, if nothing in the
/// whole text changes it.
pub(super) fn constant(code: &Code, var: Var, samples: Samples) -> Option<Constant> {
    let (mut table, mut values, mut names) = (Table::new(), Vec::new(), vec![var]);
    let is_it =
        |names: &[Var], operand: &Operand| operand.var().is_some_and(|var| names.contains(&var));
    let bodies = code
        .routines
        .iter()
        .map(|routine| &routine.body)
        .chain([&code.field_starts]);
    for step in bodies.flat_map(|body| flatten(body)) {
        match &step.action {
            Action::Set(target, value) if *target == var => values.push(written(&table, value)),
            Action::Apply(_, Primitive::Store(field), operands) if *field == var => {
                values.push(written(&table, &operands[1]));
            }
            Action::Apply(result, Primitive::Load(field), _) if *field == var => {
                names.push(*result)
            }
            Action::Apply(_, Primitive::Library(operation), operands)
                if operation.effect(Kind::List) != Effect::Keeps && is_it(&names, &operands[0]) =>
            {
                return None;
            }
            Action::Apply(_, Primitive::Uncosted, operands)
                if operands.iter().any(|each| is_it(&names, each)) =>
            {
                return None;
            }
            Action::Apply(result, primitive, operands) => {
                table.insert(*result, result_of(&table, *primitive, operands));
            }
            _ => {}
        }
    }
    values.dedup();
    let variable = &code.variables[var];
    let is_named_so = variable.name.len() > 1 && !variable.name.contains(char::is_lowercase);
    match values[..] {
        [Some(Written::Whole(whole))] if variable.is_constant || is_named_so => {
            Some(Constant::Whole(whole))
        }
        [Some(Written::Literal(_, length @ 2..))] => Some(Constant::Table(length)),
        [Some(Written::Sized(_, length @ 2..=SHORT))] if samples == Samples::None => {
            Some(Constant::Table(length))
        }
        _ => None,
    }
}

impl Inliner<'_> {
    /// Runs the whole script, or one function among the globals that it can see.
    pub(super) fn start(&mut self, entry: RoutineId) -> Inlined {
        let (code, routine) = (self.code, &self.code.routines[entry]);
        let span = &routine.span;
        self.body(&code.defaults)?;
        if entry == TOP {
            self.body(&routine.body)?;
            self.check_uncalled();
            self.check_missed(entry);
            return Ok(());
        }
        self.marked(Mark::Setup, span, |this| this.body(&code.setup))?;
        self.flat.reached.clear();
        self.facts.get_or_insert_default();
        self.open_globals(entry);
        let receiver = routine.receiver.map(|var| self.given(var));
        let mut arguments = Vec::new();
        for (position, &var) in routine.parameters.iter().enumerate() {
            let name = &code.variables[var].name;
            let has_default = position >= routine.required;
            arguments.push(
                if has_default && !is_size_name(name) && self.samples == Samples::None {
                    self.flat
                        .remarks
                        .insert(format!("`{name}` has its default value."));
                    Operand::Null
                } else {
                    self.given(var)
                },
            );
        }
        let result = self.run(entry, 0, receiver, arguments, span)?;
        if let Some(Known::Routine(..)) = result.and_then(|(var, _)| self.known(&Operand::Var(var)))
        {
            self.stop(span, "this returns a function, whose runs are not followed");
        }
        self.check_missed(entry);
        Ok(())
    }

    /// A function that takes time, but that the program was not seen to call, may run after all.
    fn check_uncalled(&mut self) {
        let has_loop = |body| {
            flatten(body)
                .iter()
                .any(|step| matches!(step.action, Action::Loop(_)))
        };
        for (id, routine) in self.code.routines.iter().enumerate().skip(1) {
            let is_hook = HOOKS
                .split_ascii_whitespace()
                .any(|hook| hook == routine.name);
            let is_named = self
                .flat
                .external
                .values()
                .any(|called| is_same_name(called, &routine.name));
            if (is_hook || is_named) && !self.flat.reached.contains(&id) && has_loop(&routine.body)
            {
                let reason = "this takes time, and may be run in a way that is not followed; call it by its own name";
                self.prologue
                    .push(Step::new(Action::Stop(reason.into()), &routine.span));
            }
        }
    }

    /// A function inside the code that ran, but that nothing was seen to call, is there for other code to call.
    fn check_missed(&mut self, entry: RoutineId) {
        let is_work = |step: &&Step| matches!(step.action, Action::Loop(_) | Action::Call(_));
        for (id, inner) in self.code.routines.iter().enumerate().skip(1) {
            let is_inside = match inner.parent {
                TOP => entry == TOP && inner.name.is_empty() && inner.receiver.is_none(),
                parent => {
                    parent == entry || inner.name.is_empty() && self.flat.reached.contains(&parent)
                }
            };
            if is_inside
                && !self.flat.reached.contains(&id)
                && flatten(&inner.body).iter().any(is_work)
            {
                let reason = "nothing here calls this function; paste it alone, or with its caller";
                self.prologue
                    .push(Step::new(Action::Stop(reason.into()), &inner.span));
            }
        }
    }

    fn given(&mut self, like: Var) -> Operand {
        Operand::Var(self.add(self.like(like, Origin::Given), 0))
    }

    /// The globals that code other than `entry` uses may hold anything when it is called.
    fn open_globals(&mut self, entry: RoutineId) {
        let code = self.code;
        let is_inside = |id: RoutineId| {
            let outer = |&id: &RoutineId| (id != TOP).then(|| code.routines[id].parent);
            std::iter::successors(Some(id), outer).any(|id| id == entry)
        };
        let in_setup: Vec<usize> = flatten(&code.setup).iter().map(|step| step.site).collect();
        let mut is_used = vec![false; code.variables.len()];
        for (id, routine) in code
            .routines
            .iter()
            .enumerate()
            .filter(|&(id, _)| !is_inside(id))
        {
            for step in flatten(&routine.body) {
                if id != TOP || !in_setup.contains(&step.site) {
                    let read = step.action.operands().into_iter().filter_map(Operand::var);
                    read.chain(step.action.targets())
                        .for_each(|var| is_used[var] = true);
                }
            }
        }
        for &var in code.routines[TOP]
            .locals
            .iter()
            .filter(|&&var| is_used[var])
        {
            let variable = &code.variables[var];
            let is_kept = match self.frames[0].variables.get(&var) {
                Some(&copy) => {
                    matches!(self.known(&Operand::Var(copy)), Some(Known::Routine(..)))
                        || constant(code, var, self.samples).is_some()
                }
                None => variable.is_undeclared && variable.shape == Shape::Unknown,
            };
            if !is_kept && !variable.name.is_empty() && !variable.is_read_in {
                let local = Local {
                    shape: variable.shape.clone(),
                    ..self.like(var, Origin::Undeclared)
                };
                let given = self.add(local, 0);
                self.frames[0].variables.insert(var, given);
                if !variable.is_undeclared {
                    self.flat.state.push(given);
                }
            }
        }
    }

    pub(super) fn note_written(&mut self, result: Var, primitive: Primitive, operands: &[Operand]) {
        let is_constant = |operand| {
            matches!(
                written(&self.written, operand),
                Some(Written::Whole(_) | Written::Literal(..))
            )
        };
        let is_input = primitive == Primitive::Read
            || self.flat.external.contains_key(&result) && operands.iter().all(is_constant);
        if self.flat.locals[result].is_filled {
            return;
        }
        let found =
            result_of(&self.written, primitive, operands).or(is_input.then_some(Written::Input));
        if let Some(found) = found.filter(|_| self.loop_depth == 0) {
            self.written.insert(result, Some(found));
        }
    }

    /// The input that takes the place of `value`, when `var` gives it a name.
    pub(super) fn as_sample(&mut self, var: Var, value: &Operand) -> Option<Operand> {
        let found = written(&self.written, value).filter(|_| self.loop_depth == 0);
        let name = self.flat.locals[var].name.clone();
        if name.is_empty() {
            self.written
                .entry(var)
                .and_modify(|earlier| *earlier = None)
                .or_insert(found);
            return None;
        }
        let takes_sizes = self.samples == Samples::ListsAndSizes;
        let is_in_script = is_script(self.code, self.frames[*self.stack.last()?].routine);
        let any_length =
            format!("`{name}` stands for one of any length, whatever is written in it.");
        let is_size = is_size_name(&name)
            || ["size", "len", "length", "limit"].contains(&&name.to_lowercase()[..]);
        let (shape, remark) = match found? {
            Written::Input => (
                value.var().map(|var| self.flat.locals[var].shape.clone())?,
                None,
            ),
            Written::Whole(2..) if takes_sizes && is_size => (
                Shape::Whole,
                Some(format!("`{name}` is a size, whatever value it is given.")),
            ),
            Written::Literal(kind, 2..) if self.samples != Samples::None => {
                (Shape::of_kind(kind), Some(any_length))
            }
            Written::Sized(kind, 2..) if takes_sizes && is_in_script && !self.has_sample => {
                (Shape::of_kind(kind), Some(any_length))
            }
            _ => return None,
        };
        self.has_sample |= remark.is_some();
        self.flat.remarks.extend(remark);
        let local = Local {
            name,
            shape,
            origin: Origin::Given,
            ..Local::default()
        };
        Some(Operand::Var(self.add(local, 0)))
    }
}
