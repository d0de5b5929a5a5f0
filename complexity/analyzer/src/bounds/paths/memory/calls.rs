//! The memory of a recursion: its frames, and what they keep.

use std::collections::BTreeSet;

use complexity_math::{Growth, Term};

use super::{Marker, peak, total};
use crate::bounds::cycles::cycle::Cycle;
use crate::bounds::cycles::ranking::{Rank, Reason};
use crate::bounds::paths::Explorer;
use crate::bounds::paths::searches::Search;
use crate::bounds::space::Holding;
use crate::bounds::symbolic::estimate::alone;
use crate::bounds::symbolic::facts::with;
use crate::bounds::symbolic::poly::{Poly, Symbol};
use crate::bounds::symbolic::state::State;
use crate::bounds::values::{Followed, give_up};
use crate::entry::callees;
use crate::machine::allocation::{Survey, waiting};
use crate::machine::code::{Action, Operand, RoutineId, Var, flatten};

impl<'c> Explorer<'c> {
    /// The groups of variables that a call of this routine may keep while it waits for another.
    fn kept_by_frames(&self, id: RoutineId, survey: &Survey) -> BTreeSet<Var> {
        let (callees, mut kept) = (callees(self.code), BTreeSet::new());
        let is_in_cycle = |other: &RoutineId| *other == id || callees[*other].contains(&id);
        for &routine in callees[id]
            .iter()
            .chain([&id])
            .filter(|other| is_in_cycle(other))
        {
            let waiting = waiting(self.code, routine);
            for step in flatten(&self.code.routines[routine].body) {
                if let Action::Call(call) = &step.action
                    && !matches!(call.callee, Operand::Routine(callee) if !is_in_cycle(&callee))
                {
                    let held = waiting[&call.result].maybe.iter();
                    kept.extend(held.map(|&var| survey.group_of(var)));
                }
            }
        }
        kept
    }

    /// The memory of the first call of a recursion, with all the calls under it.
    ///
    /// The stack is as deep as the longest chain of calls, which the ranking function bounds. If
    /// there is none, every call is counted.
    pub(in crate::bounds::paths) fn hold_calls(
        &mut self,
        search: &Search,
        cycle: &mut Cycle<'c>,
        ends: &[State],
    ) -> Followed<Growth> {
        let (id, size) = (search.assumed.routine, search.size);
        let (symbols, routine) = (self.symbols, &self.code.routines[id]);
        let Some(survey) = self.memory.as_ref().map(|tracker| tracker.survey) else {
            return Ok(Growth::one());
        };
        let (kept, ranks) = (
            self.kept_by_frames(id, survey),
            cycle.rank().or_else(|| self.rank_by_choices(search, cycle)),
        );
        let unbounded = || give_up(&routine.span, "the memory of this recursion has no bound");
        // A search that takes a free value at each call ends when none is left.
        let depth = match &ranks {
            Some(ranks) => Some(symbols.fastest(ranks.iter().map(|rank| rank.times.clone()))),
            None => self
                .free_choices(search.assumed, search.entry, search.head, cycle)
                .map(|(_, free)| symbols.linear(&free)),
        };
        let ranks = ranks.unwrap_or_default();
        let stack = peak(&routine.span, Holding::Stack);
        let mut held = self.priced(stack, depth.as_ref().unwrap_or(&Growth::one()));
        let mut summed = Vec::new();
        for end in ends {
            let mut most = Growth::one();
            for term in end.most.terms() {
                let Some((marker, items)) = self.unpriced(term) else {
                    continue;
                };
                let is_per_call = marker.owner.is_some_and(|(var, level)| {
                    level > self.assumed.len() && kept.contains(&survey.group_of(var))
                });
                let all = match &depth {
                    _ if !marker.kind.is_peak() => {
                        most = most.plus(&alone(term));
                        continue;
                    }
                    None if is_per_call => {
                        most = most.plus(&self.priced(total(&marker.span), &items));
                        continue;
                    }
                    Some(depth) if is_per_call => {
                        down_the_stack(cycle, (&ranks, depth), end, &items, size)
                    }
                    _ => symbols.growth(&end.facts, cycle.scope).above(&items),
                };
                let Some(all) = all else {
                    return unbounded();
                };
                let kind = match is_per_call {
                    true => Holding::Frames,
                    false => marker.kind,
                };
                held = held.plus(&self.priced(Marker { kind, ..marker }, &all));
            }
            if !end.recursions.is_empty() && (depth.is_none() || routine.is_cached) {
                let calls = Marker {
                    kind: Holding::Calls,
                    ..total(&routine.span)
                };
                most = most.plus(&self.priced(calls, &Growth::one()));
            }
            summed.push(State {
                most,
                ..end.clone()
            });
        }
        if summed.iter().any(|end| end.most != Growth::one()) {
            held = held.plus(&self.bound_calls(search, cycle, &summed)?.0);
        }
        Ok(held)
    }
}

/// The sum of `items`, which one call holds on the path to `end`, over a chain of calls.
fn down_the_stack(
    cycle: &Cycle,
    (ranks, depth): (&[Rank], &Growth),
    end: &State,
    items: &Growth,
    size: Symbol,
) -> Option<Growth> {
    let symbols = cycle.symbols;
    let measure = ranks.iter().find_map(|rank| match &rank.reason {
        Reason::Divides(level) => Some(-level),
        _ => None,
    });
    let shrinks = |measure: &Poly| {
        let mut passes = cycle.passes.iter();
        passes.all(|pass| cycle.is_divided(pass, measure))
    };
    let Some(measure) = measure.filter(shrinks) else {
        let most = symbols.growth(&end.facts, cycle.scope).above(items)?;
        return Some(most.times(depth));
    };
    // A power of a size that is cut to a share at each call adds up to a multiple of the first.
    let sized = |facts: &[Poly], value: &Poly| {
        let lead = &Poly::of(size) - value;
        with(facts, &[-&lead, lead])
    };
    let is_geometric = |term: &Term| {
        term.rates().any(|(quantity, rate)| {
            symbols.quantity(quantity) == Poly::of(size) && rate.power.value > 0.0
        })
    };
    let each = symbols
        .growth(&sized(&end.facts, &measure), cycle.scope)
        .above(items)?;
    let sum = symbols.fastest(each.terms().iter().map(|term| match is_geometric(term) {
        true => alone(term),
        false => alone(term).times(depth),
    }));
    symbols
        .growth(&sized(&cycle.given, &cycle.at_first(&measure)?), size)
        .above(&sum)
}
