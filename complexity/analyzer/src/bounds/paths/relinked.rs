//! What the calls inside a recursion are taken to do to lists and trees.

use std::collections::{BTreeMap, BTreeSet};

use super::Explorer;
use super::assumed::Claim;
use crate::bounds::symbolic::facts::learn;
use crate::bounds::symbolic::heap::{NULL, NodeId, Relation};
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{State, SymbolicValue};
use crate::bounds::values::Method;
use crate::bounds::values::carried::Carried;
use crate::entry::Entry;
use crate::library::{Effect, Kind, Operation};
use crate::machine::code::{Action, Operand, Primitive, RoutineId, Step, Var, flatten};

/// What the caller can see after a call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Output {
    Result,
    /// A result that is a whole number, such as a height, stands for its own size.
    Number,
    /// The node that was given at this position.
    Given(usize),
    /// What that parameter holds in the end.
    Last(usize),
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct NodeEffects {
    relinks: bool,
    /// Whether it may change, or link to, a node that it was not given.
    pub touches_outside: bool,
    /// What holds of the size of each output, if it has one. Until the first guess, all have one.
    pub outputs: Option<BTreeMap<Output, Option<Vec<Claim>>>>,
}

/// The nodes that a call hands back.
pub(crate) type Outputs = BTreeMap<Output, SymbolicValue>;

impl<'c> Explorer<'c> {
    /// An input with so many `nodes`. At first it may share them with the others.
    pub fn given_node(
        &mut self,
        state: &mut State,
        entry: &Entry,
        input: Var,
        nodes: Poly,
    ) -> SymbolicValue {
        let id = self.values.add_any_node(state, Some(nodes));
        let parameters = &self.code.routines[entry.routine].parameters;
        let is_apart = self.values.method > Method::Plain && self.code.structures.relinks;
        for &other in parameters
            .iter()
            .filter(|_| is_apart && parameters.contains(&input))
        {
            if let SymbolicValue::Node(theirs) = state.get(other) {
                state.heap.relate(id, theirs, Relation::APART);
                state.heap.relate(theirs, id, Relation::APART);
                let [a, b] = [other, input].map(|var| &self.code.variables[var].name);
                self.working
                    .conditions
                    .push(format!("No node can be reached from both {a} and {b}."));
            }
        }
        SymbolicValue::Node(id)
    }

    /// The steps of a routine, and of all that it may call.
    fn steps_from(&self, id: RoutineId) -> Vec<&'c Step> {
        let (mut seen, mut waiting, mut steps) = (BTreeSet::new(), vec![id], Vec::new());
        while let Some(next) = waiting.pop() {
            if !seen.insert(next) {
                continue;
            }
            for step in flatten(&self.code.routines[next].body) {
                match &step.action {
                    Action::Call(call) if let Operand::Routine(callee) = call.callee => {
                        waiting.push(callee)
                    }
                    Action::Call(_) => waiting.extend(1..self.code.routines.len()),
                    _ => {}
                }
                steps.push(step);
            }
        }
        steps
    }

    /// The variables of other routines that hold nodes, and that this one may read.
    fn shared_nodes(&self, id: RoutineId) -> BTreeSet<Var> {
        let steps = self.steps_from(id).into_iter();
        let read = steps.flat_map(|step| step.action.operands());
        let is_shared = |&var: &Var| {
            let variable = &self.code.variables[var];
            variable.is_shared && variable.owner != id && self.code.structures.holds_node(var)
        };
        read.filter_map(Operand::var).filter(is_shared).collect()
    }

    /// Takes from the state in which a recursion starts the nodes that it cannot get at.
    pub fn keep_visible_nodes(&self, id: RoutineId, entry: &mut State) {
        if !self.code.structures.is_empty() {
            let mut visible = self.shared_nodes(id);
            visible.extend(&self.code.routines[id].parameters);
            entry.narrow_heap(&visible);
        }
    }

    fn is_written_back(&self, id: RoutineId, position: usize) -> bool {
        let mut steps = self
            .code
            .routines
            .iter()
            .flat_map(|each| flatten(&each.body));
        steps.any(|step| {
            matches!(&step.action, Action::Call(call) if call.callee == Operand::Routine(id)
                && call.written_back.iter().any(|back| back.0 == position))
        })
    }

    fn outputs_of(&self, id: RoutineId) -> Vec<Output> {
        let (routine, structures) = (&self.code.routines[id], &self.code.structures);
        let parameters = routine.parameters.iter().enumerate();
        let changed =
            parameters.filter(|&(_, &var)| structures.relinks && structures.holds_node(var));
        let is_counting = structures.are_used
            && !structures.holds_node(routine.result)
            && self.values.steers(routine.result);
        changed
            .flat_map(|(position, _)| [Output::Given(position), Output::Last(position)])
            .filter(|output| !matches!(*output, Output::Last(at) if !self.is_written_back(id, at)))
            .chain(
                structures
                    .holds_node(routine.result)
                    .then_some(Output::Result),
            )
            .chain(is_counting.then_some(Output::Number))
            .collect()
    }

    /// Drops what these `ends` of one call do not bear out.
    pub fn weaken_nodes(
        &self,
        effects: &mut NodeEffects,
        (id, carried): (RoutineId, &[Carried]),
        head: &State,
        ends: &[&State],
    ) {
        if self.code.structures.is_empty() {
            return;
        }
        let routine = &self.code.routines[id];
        effects.relinks |= ends.iter().any(|end| end.heap.version != head.heap.version);
        let is_first = effects.outputs.is_none();
        let values = Vec::from_iter(carried.iter().map(Carried::value));
        let outputs = effects.outputs.get_or_insert_with(|| {
            let claims = Claim::about_nodes(carried);
            let all = self.outputs_of(id).into_iter();
            all.map(|output| (output, Some(claims.clone()))).collect()
        });
        // The first guess comes from the paths that need no guess.
        for end in ends
            .iter()
            .filter(|end| !is_first || end.recursions.is_empty())
        {
            outputs.retain(|output, claims| {
                let node: NodeId = match *output {
                    Output::Result => end.get(routine.result).as_node(),
                    Output::Number => NULL,
                    Output::Given(position) => end.heap.pinned[position],
                    Output::Last(position) => end.get(routine.parameters[position]).as_node(),
                };
                let size = match output {
                    Output::Number => end.get(routine.result).whole().cloned(),
                    _ => end.heap.size(node),
                };
                *claims = claims.take().zip(size).map(|(mut all, size)| {
                    all.retain(|claim| {
                        self.symbols.proves(&end.facts, &claim.fact(&size, &values))
                    });
                    all
                });
                !self.values.may_be_outside(end, node)
            });
        }
    }

    /// Applies the effects of a call with these `arguments`, whose carried numbers are `values`.
    pub fn after_call_on_nodes(
        &mut self,
        effects: &NodeEffects,
        (id, arguments): (RoutineId, &[SymbolicValue]),
        values: &[Poly],
        state: &mut State,
    ) -> Outputs {
        if self.code.structures.is_empty() {
            return Outputs::new();
        }
        if !state.heap.worklists.is_empty() && self.steps_from(id).into_iter().any(changes_items) {
            state.heap.worklists.clear();
        }
        let shared = self.shared_nodes(id).into_iter().map(|var| state.get(var));
        let given = Vec::from_iter(arguments.iter().cloned().chain(shared));
        let footprint =
            (self.values).footprint(state, (!effects.touches_outside).then_some(&given));
        if effects.relinks {
            self.values.relink_within(state, &footprint);
        }
        let guessed = || {
            self.outputs_of(id)
                .into_iter()
                .map(|output| (output, Some(Vec::new())))
        };
        let known = effects
            .outputs
            .clone()
            .unwrap_or_else(|| guessed().collect());
        let mut outputs = Outputs::new();
        for (output, claims) in known {
            if matches!(output, Output::Given(_)) && !effects.relinks {
                continue;
            }
            let size = claims.map(|claims| {
                let size = match output {
                    Output::Number => Poly::of(self.symbols.fresh("")),
                    _ => self.values.any_length(),
                };
                for claim in claims {
                    learn(&mut state.facts, &claim.fact(&size, values));
                }
                size
            });
            match (output, size) {
                (Output::Given(position), Some(size)) if position < arguments.len() => {
                    self.values.resize_node(state, &arguments[position], size)
                }
                (Output::Number, Some(number)) => {
                    drop(outputs.insert(Output::Result, SymbolicValue::Whole(number)))
                }
                (Output::Given(_) | Output::Number, _) => {}
                (_, size) => {
                    let node = self.values.add_node_within(state, &footprint, size);
                    outputs.insert(output, node);
                }
            }
        }
        self.values.add_up_sizes(state);
        outputs
    }
}

fn changes_items(step: &Step) -> bool {
    matches!(step.action, Action::Apply(_, Primitive::Library(operation), _)
        if operation == Operation::Set || operation.effect(Kind::List) != Effect::Keeps)
}
