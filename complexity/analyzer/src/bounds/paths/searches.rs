//! Chooses between a recursion's recurrence and a count of its tree of calls.

use complexity_math::{Growth, Term};

use super::Explorer;
use super::assumed::Assumed;
use crate::bounds::cycles::calls::Calls;
use crate::bounds::cycles::cycle::Cycle;
use crate::bounds::cycles::ranking::{Rank, Reason};
use crate::bounds::symbolic::poly::{Poly, Symbol};
use crate::bounds::symbolic::state::{State, SymbolicValue};
use crate::bounds::symbolic::symbols::WHOLE_PROGRAM;
use crate::bounds::values::Followed;
use crate::library::Operation;
use crate::machine::code::{Action, Code, Operand, Primitive, RoutineId, flatten};

/// A recursion whose body has been followed.
pub(super) struct Search<'a> {
    pub assumed: &'a Assumed,
    /// The state in which the first call starts, and the one in which any does.
    pub entry: &'a State,
    pub head: &'a State,
    /// These stand for the size of a call, and for how many calls are above it.
    pub size: Symbol,
    pub depth: Symbol,
}

impl<'c> Explorer<'c> {
    /// A collection that every call is given a copy of, as C++ does by value, has no other name.
    pub(super) fn own_copies(&mut self, id: RoutineId, head: &State) {
        let (code, objects) = (self.code, &mut self.values.objects);
        for (position, &parameter) in code.routines[id].parameters.iter().enumerate() {
            if let SymbolicValue::Object(object) = head.get(parameter)
                && objects[object].is_uncertain
                && is_passed_by_value(code, id, position)
            {
                objects[object].is_uncertain = false;
            }
        }
    }

    /// A search that makes no choice twice goes no deeper than it has choices.
    pub(super) fn rank_by_choices(&mut self, search: &Search, cycle: &Cycle) -> Option<Vec<Rank>> {
        let (_, free) = self.free_choices(search.assumed, search.entry, search.head, cycle)?;
        let rank = Rank {
            times: self.symbols.linear(&free),
            reason: Reason::Steps(Poly::of(search.depth)),
        };
        Some(vec![rank; cycle.passes.len()])
    }

    /// The most and the least that the first call costs, with all the calls under it.
    pub(super) fn bound_calls(
        &mut self,
        search: &Search,
        cycle: &mut Cycle<'c>,
        ends: &[State],
    ) -> Followed<(Growth, Growth)> {
        let (id, depth) = (search.assumed.routine, Poly::of(search.depth));
        let recurrence = self.working.recurrence.clone();
        let solved = self.solve_calls(id, cycle, ends, search.size);
        let is_steep = |class: &Growth| {
            let mut rates = class.terms().iter().flat_map(Term::rates);
            rates.any(|(_, rate)| !rate.is_polynomial())
        };
        let weight = |class: &Growth| {
            let class = self
                .symbols
                .growth(&search.entry.facts, WHOLE_PROGRAM)
                .above(class);
            class.map_or(f64::INFINITY, |class| self.symbols.weight(&class))
        };
        let calls_in_loop = ends
            .iter()
            .flat_map(|end| &end.recursions)
            .any(|call| call.pass.is_some());
        let tree = match &solved {
            Ok((most, _)) if is_steep(most) => Calls::new(&self.values, cycle, ends, search.size)
                .lattice()
                .filter(|tree| weight(&tree.total) < weight(most)),
            Ok(_) => None,
            Err(_) => {
                let free = calls_in_loop
                    .then(|| self.free_choices(search.assumed, search.entry, search.head, cycle))
                    .flatten();
                let calls = Calls::new(&self.values, cycle, ends, search.size);
                free.and_then(|(counter, free)| calls.distinct(counter, free, &depth))
                    .or_else(|| calls.lattice())
                    .or_else(|| calls.full(&depth))
            }
        };
        let Some(tree) = tree else { return solved };
        let routine = &self.code.routines[id];
        self.working.recurrence = recurrence;
        self.working.paragraphs.retain(|it| it.span != routine.span);
        self.working.call_tree(self.symbols, routine, &tree);
        Ok((tree.total, solved.map_or(Growth::one(), |(_, least)| least)))
    }
}

fn is_passed_by_value(code: &Code, id: RoutineId, position: usize) -> bool {
    code.routines.iter().all(|routine| {
        let steps = flatten(&routine.body);
        let source = |operand: &Operand| {
            let var = operand
                .var()
                .filter(|&var| code.variables[var].name.is_empty())?;
            steps
                .iter()
                .map(|step| &step.action)
                .find(|it| it.targets() == [var])
        };
        steps.iter().all(|step| match &step.action {
            Action::Call(call) if call.callee == Operand::Routine(id) => {
                let made = match call.arguments.get(position).and_then(source) {
                    Some(Action::Set(_, from)) => source(from),
                    other => other,
                };
                matches!(
                    made,
                    Some(Action::Apply(_, Primitive::Library(Operation::Copy), _))
                )
            }
            _ => true,
        })
    })
}
