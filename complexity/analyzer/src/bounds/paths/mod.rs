//! Symbolic execution along every path. A test on data may come out either way.
//!
//! Each step is left to `values`. `loops` and `recursion` run their bodies once for any pass, and
//! hand those passes to `cycles`, which bounds them.

mod assumed;
mod choices;
mod descents;
mod loops;
pub(super) mod memory;
mod recursion;
mod relinked;
mod searches;

use std::collections::{BTreeMap, BTreeSet};

use self::assumed::Assumed;
use self::choices::{Choice, Taken};
use super::control_dependence::ControlDependence;
use super::symbolic::poly::Symbol;
use super::symbolic::state::{State, SymbolicValue};
use super::symbolic::symbols::{Symbols, WHOLE_PROGRAM};
use super::values::carried::Form;
use super::values::contents::Applied;
use super::values::{Evaluator, Followed, Halt, Method, give_up};
use super::working::Working;
use crate::machine::code::{Action, Call, Code, Label, RoutineId, Step, Var};

/// Where a path goes when the program ends. No block has this label.
pub(super) const END: Label = 0;
/// Blocks and calls, one inside another, that are followed.
const MAX_NESTING: usize = 160;

/// The paths that jumped, each with its label.
pub(super) type Jumps = Vec<(Label, State)>;

pub(super) struct Explorer<'c> {
    pub code: &'c Code,
    pub symbols: &'c Symbols,
    pub values: Evaluator<'c>,
    pub recursive: &'c BTreeSet<RoutineId>,
    /// The routines that are running, outermost first.
    running: Vec<RoutineId>,
    /// What is assumed of the calls in each recursion that is being analysed.
    assumed: Vec<Assumed>,
    /// Whether only effects are wanted for now, and not costs.
    is_probing: bool,
    /// How many loops and recursions have been summed up.
    pub summaries: usize,
    /// What each variable was last found to hold at the head of the loop at each site.
    forms: BTreeMap<(usize, Var), Form>,
    /// The steps whose cost has been followed.
    visited: BTreeSet<usize>,
    pub working: Working,
    nesting: usize,
    /// Is there if the cost is memory, and not time.
    memory: Option<memory::Tracker<'c>>,
    /// The loops that make a search's calls, by their counts.
    choices: BTreeMap<Symbol, Choice>,
    taken: Option<Taken>,
}

impl<'c> Explorer<'c> {
    pub fn new(
        code: &'c Code,
        symbols: &'c Symbols,
        control_dependence: &'c ControlDependence,
        recursive: &'c BTreeSet<RoutineId>,
        method: Method,
    ) -> Self {
        let mut values = Evaluator::new(code, symbols, control_dependence, method);
        values.contents.notes_holdings = !recursive.is_empty();
        Explorer {
            code,
            symbols,
            values,
            choices: BTreeMap::new(),
            taken: None,
            recursive,
            running: Vec::new(),
            assumed: Vec::new(),
            is_probing: false,
            summaries: 0,
            forms: BTreeMap::new(),
            visited: BTreeSet::new(),
            working: Working::default(),
            nesting: 0,
            memory: None,
        }
    }

    /// The paths that reach the end of `body`.
    pub fn follow(
        &mut self,
        body: &'c [Step],
        mut states: Vec<State>,
        jumps: &mut Jumps,
    ) -> Followed<Vec<State>> {
        for step in body {
            self.symbols.spend(states.len() * 4);
            if self.symbols.is_exhausted() || self.nesting > MAX_NESTING {
                return give_up(
                    &step.span,
                    "there are too many paths through this to follow",
                );
            }
            if !self.is_probing && !states.is_empty() {
                self.visited.insert(step.site);
            }
            if self.values.pass.0 == WHOLE_PROGRAM {
                self.values.contents.tables.settled = self.symbols.scope();
            }
            let mut after = Vec::new();
            self.nesting += 1;
            for state in states {
                after.extend(self.step_with_memory(step, state, jumps)?);
            }
            self.nesting -= 1;
            states = self.values.thinned(after);
        }
        Ok(states)
    }

    fn step(
        &mut self,
        step: &'c Step,
        mut state: State,
        jumps: &mut Jumps,
    ) -> Followed<Vec<State>> {
        match &step.action {
            Action::Set(var, operand) => {
                let value = self.values.value(operand, &mut state);
                state.set(*var, value);
                Ok(vec![state])
            }
            Action::Apply(var, primitive, operands) => {
                let arguments: Vec<_> = operands
                    .iter()
                    .map(|each| self.values.value(each, &mut state))
                    .collect();
                let applied = Applied {
                    step,
                    primitive: *primitive,
                    operands,
                    arguments: &arguments,
                    is_final: !self.is_probing,
                };
                let results = self.values.apply_to_contents(&applied, state)?;
                let assign = |(mut state, value): (State, SymbolicValue)| {
                    state.set(*var, value);
                    state
                };
                Ok(results.into_iter().map(assign).collect())
            }
            Action::Block(label, body) => self.block(step, *label, body, state, jumps),
            Action::Loop(body) => {
                self.values.count_swaps(&mut state);
                for state in self.after_first_pass(body, state, jumps)? {
                    self.repeat(step, body, state, jumps)?;
                }
                Ok(Vec::new())
            }
            Action::Jump(label) => {
                jumps.push((*label, state));
                Ok(Vec::new())
            }
            Action::JumpIf(test, outcome, label) => {
                let outcomes = self.values.test_contents(test, state, &step.span);
                let (taken, passed): (Vec<_>, Vec<_>) =
                    outcomes.into_iter().partition(|each| each.1 == *outcome);
                jumps.extend(taken.into_iter().map(|(state, _)| (*label, state)));
                Ok(passed.into_iter().map(|(state, _)| state).collect())
            }
            Action::Call(call) => self.call(step, call, state, jumps),
            Action::Exit => {
                jumps.push((END, state));
                Ok(Vec::new())
            }
            Action::Stop(reason) => give_up(&step.span, reason),
        }
    }

    fn block(
        &mut self,
        step: &Step,
        label: Label,
        body: &'c [Step],
        state: State,
        jumps: &mut Jumps,
    ) -> Followed<Vec<State>> {
        let (mut inner, since) = (Vec::new(), self.symbols.scope());
        let mut ends = self.follow(body, vec![state], &mut inner)?;
        ends.extend(
            inner
                .extract_if(.., |jump| jump.0 == label)
                .map(|jump| jump.1),
        );
        ends.iter_mut()
            .for_each(|state| self.forget_dead(state, &step.live));
        let ends = super::values::merging::without_repeats(ends, inner.is_empty().then_some(since));
        jumps.append(&mut inner);
        Ok(ends)
    }

    pub fn forget_dead(&self, state: &mut State, live: &BTreeSet<Var>) {
        let here = self.running.last().copied();
        state.variables.retain(|var, _| {
            let variable = &self.code.variables[*var];
            Some(variable.owner) != here || variable.is_shared || live.contains(var)
        });
        let held: BTreeSet<_> = state
            .variables
            .values()
            .flat_map(SymbolicValue::objects)
            .collect();
        let holders: BTreeSet<_> = held
            .iter()
            .flat_map(|&object| self.values.holders(object))
            .collect();
        let is_watched = |object: &usize| self.assumed.iter().any(|each| *object < each.objects);
        let is_cut = |object: &usize| {
            held.iter().any(|&part| {
                self.values.objects[part]
                    .cut_from
                    .as_ref()
                    .is_some_and(|cut| cut.0 == *object)
            })
        };
        state.contents.retain(|object, _| {
            is_cut(object)
                || held.contains(object)
                || holders.contains(object)
                || is_watched(object)
        });
        state.forget_unheld_nodes();
    }

    fn call(
        &mut self,
        step: &'c Step,
        call: &Call,
        mut state: State,
        jumps: &mut Jumps,
    ) -> Followed<Vec<State>> {
        let SymbolicValue::Routine(id) = self.values.value(&call.callee, &mut state) else {
            return give_up(&step.span, "it is not known which function this calls");
        };
        let arguments: Vec<_> = call
            .arguments
            .iter()
            .map(|each| self.values.value(each, &mut state))
            .collect();
        if self.assumed.iter().any(|assumed| assumed.routine == id) {
            return self.assume_call(step, call, id, &arguments, state);
        }
        let routine = &self.code.routines[id];
        // A routine that is run once more as it stands has two sets of locals.
        let waiting: Vec<_> = routine
            .locals
            .iter()
            .filter_map(|var| state.variables.remove_entry(var))
            .collect();
        let held: Vec<_> = waiting
            .iter()
            .flat_map(|(_, value)| value.objects())
            .map(|object| (object, state.contents[&object].clone()))
            .collect();
        routine
            .parameters
            .iter()
            .zip(arguments)
            .for_each(|(&parameter, value)| state.set(parameter, value));
        let summaries = self.summaries;
        let mut ends = self.enter(id, state, jumps)?;
        for state in &mut ends {
            let back = call
                .written_back
                .iter()
                .map(|&(position, var)| (var, routine.parameters[position]));
            let results: Vec<_> = back
                .chain([(call.result, routine.result)])
                .map(|(to, from)| (to, state.get(from)))
                .collect();
            routine
                .locals
                .iter()
                .for_each(|var| drop(state.variables.remove(var)));
            state.variables.extend(waiting.iter().cloned());
            for (object, old) in &held {
                state.contents.entry(*object).or_insert(old.clone());
            }
            results
                .into_iter()
                .for_each(|(var, value)| state.set(var, value));
        }
        // A search calls its checks on every pass of every probe, so their paths would multiply.
        let is_answer = |end: &State| matches!(end.get(call.result).as_constant(), Some(0 | 1));
        if !self.assumed.is_empty() && self.summaries > summaries && ends.iter().all(is_answer) {
            ends = self.values.by_answer(ends);
        }
        Ok(ends)
    }

    /// Runs a routine whose parameters are set.
    pub fn enter(
        &mut self,
        id: RoutineId,
        state: State,
        jumps: &mut Jumps,
    ) -> Followed<Vec<State>> {
        let routine = &self.code.routines[id];
        let is_running = self.running.contains(&id);
        if is_running && !self.recursive.contains(&id) {
            return Err(Halt::Recursive(id));
        }
        // The first call often fills in what it was not given, and only later calls are alike.
        let lacks_argument = routine
            .parameters
            .iter()
            .any(|var| !state.variables.contains_key(var));
        self.running.push(id);
        let ends = match self.recursive.contains(&id) && (is_running || !lacks_argument) {
            true => self.recurse(id, state),
            false => self.follow(&routine.body, vec![state], jumps),
        };
        self.running.pop();
        ends
    }
}
