//! Sums up a function that calls itself, directly or through others.
//!
//! Its body is run once for any call. What the calls inside it change and return is assumed, and
//! the assumptions are weakened until the body bears them out.

use complexity_math::Growth;

use super::Explorer;
use super::assumed::{Assumed, Effects};
use super::loops::{MAX_PROBES, learned};
use super::relinked::Output;
use super::searches::Search;
use crate::bounds::cycles::cycle::Cycle;
use crate::bounds::symbolic::facts::with;
use crate::bounds::symbolic::poly::{Poly, Symbol};
use crate::bounds::symbolic::state::{State, SymbolicValue};
use crate::bounds::symbolic::symbols::{Scope, WHOLE_PROGRAM};
use crate::bounds::values::carried::Changes;
use crate::bounds::values::{Followed, Halt, give_up};
use crate::machine::code::RoutineId;

impl<'c> Explorer<'c> {
    /// A base case such as `n == 1` is missed from below, so the input may be required to be above it.
    /// A requirement that rules out any step of the function would hide its cost, and is not made.
    pub fn recurse(&mut self, id: RoutineId, entry: State) -> Followed<Vec<State>> {
        let (mut base_cases, running, assumed) =
            (Vec::new(), self.running.len(), self.assumed.len());
        let (pass, mut visited) = (self.values.pass.clone(), std::mem::take(&mut self.visited));
        let outcome = self.sum_up_calls(id, entry.clone(), &mut base_cases);
        let steps = self.visited.clone();
        visited.extend(&steps);
        self.visited = visited.clone();
        let failure = match outcome {
            Err(failure @ Halt::GaveUp(_)) => failure,
            settled => return settled,
        };
        for fact in base_cases {
            let Some(narrowed) = self.values.assuming(&entry, std::slice::from_ref(&fact)) else {
                continue;
            };
            self.running.truncate(running);
            self.assumed.truncate(assumed);
            (self.values.pass, self.is_probing) = (pass.clone(), false);
            self.visited.clear();
            if let Ok(ends) = self.sum_up_calls(id, narrowed, &mut Vec::new())
                && self.visited.is_superset(&steps)
            {
                self.visited = visited;
                self.working.require(self.symbols, &fact);
                return Ok(ends);
            }
        }
        Err(failure)
    }

    /// `base_cases` gets the facts about the input that would put it on one side of a base case.
    fn sum_up_calls(
        &mut self,
        id: RoutineId,
        mut entry: State,
        base_cases: &mut Vec<Poly>,
    ) -> Followed<Vec<State>> {
        entry.forget_reads(&|_| true);
        entry
            .contents
            .values_mut()
            .for_each(|contents| contents.marks = None);
        let (size, scope) = (self.symbols.fresh(""), self.symbols.scope());
        self.symbols
            .edit(size, |meaning| meaning.is_preferred = true);
        let depth = self.symbols.count("");
        let mut state = entry.clone();
        self.keep_visible_nodes(id, &mut entry);
        let touches_outside = self.values.touches_outside;
        let (head, mut cycle, assumed) = self.probe_calls(id, &entry, scope, depth)?;
        if !self.is_probing {
            let ends = self.any_call(&assumed, head.clone(), cycle.pass_scope)?;
            for end in ends.iter().filter(|end| end.recursions.is_empty()) {
                let guards = cycle.guards(&end.facts);
                let edges = guards
                    .iter()
                    .filter(|guard| self.symbols.proves(&end.facts, &-*guard))
                    .filter_map(|guard| cycle.at_first(guard));
                let is_open = |fact: &Poly| {
                    self.symbols.is_fixed(fact, WHOLE_PROGRAM)
                        && fact.terms().iter().any(|term| term.1 > 0)
                        && !self.symbols.proves(&entry.facts, fact)
                };
                base_cases.extend(edges.flat_map(|edge| [-&edge, edge]).filter(is_open));
            }
            base_cases.sort_by_key(|fact| (-fact.offset(), fact.clone()));
            base_cases.dedup();
            cycle.passes = self.passes(&cycle.carried, starts(&ends));
            let search = Search {
                assumed: &assumed,
                entry: &entry,
                head: &head,
                size,
                depth,
            };
            let (most, least) = match self.memory {
                Some(_) => (self.hold_calls(&search, &mut cycle, &ends)?, Growth::one()),
                None => self.bound_calls(&search, &mut cycle, &ends)?,
            };
            state.spend(&most, &least);
            self.note_call_descent(&self.code.routines[id].span, &cycle, &ends);
        }
        self.summaries += 1;
        let firsts: Vec<_> = cycle
            .carried
            .iter()
            .map(|each| each.first.clone())
            .collect();
        self.values.touches_outside = touches_outside;
        let routine = &self.code.routines[id];
        let arguments = Vec::from_iter(routine.parameters.iter().map(|&var| entry.get(var)));
        let mut nodes = self.after_call_on_nodes(
            &assumed.effects.nodes,
            (id, &arguments),
            &firsts,
            &mut state,
        );
        let result = self.after_call(&assumed.effects, &firsts, &mut state);
        for (position, &parameter) in routine.parameters.iter().enumerate() {
            if arguments[position].is_small() {
                let last = nodes.remove(&Output::Last(position));
                state.set(parameter, last.unwrap_or(SymbolicValue::Data));
            }
        }
        state.set(
            routine.result,
            nodes.remove(&Output::Result).unwrap_or(result),
        );
        let success = self.after_success(&assumed.effects, routine.result, &state);
        Ok([state].into_iter().chain(success).collect())
    }

    pub(super) fn probe_calls(
        &mut self,
        id: RoutineId,
        entry: &State,
        scope: Scope,
        depth: Symbol,
    ) -> Followed<(State, Cycle<'c>, Assumed)> {
        let (routine, objects) = (&self.code.routines[id], self.values.objects.len());
        let (mut changes, mut effects) = (Changes::default(), Effects::default());
        for _ in 0..2 * MAX_PROBES {
            let (head, carried) = self.values.generalised(entry, &changes);
            let pass_scope = self.symbols.scope();
            let assumed = Assumed {
                routine: id,
                objects,
                carried: carried.clone(),
                effects: effects.clone(),
            };
            let was_probing = std::mem::replace(&mut self.is_probing, true);
            self.values.touches_outside = false;
            let ends = self.any_call(&assumed, head.clone(), pass_scope)?;
            effects.nodes.touches_outside |= self.values.touches_outside;
            self.is_probing = was_probing;
            let (before, starts) = (changes.clone(), starts(&ends));
            starts.iter().for_each(|start| {
                self.values
                    .note_changes(&mut changes, entry, &head, start, scope)
            });
            changes.widen_since(&before);
            if !changes.is_settled(&before, &head) {
                // The claims name the carried numbers by position.
                (effects.claims, effects.nodes.outputs) = (None, None);
                continue;
            }
            let (passes, given) = (self.passes(&carried, starts), entry.facts.clone());
            let mut cycle = Cycle {
                symbols: self.symbols,
                scope,
                pass_scope,
                carried,
                given,
                passes,
            };
            let invariants = learned(&mut cycle, depth).always;
            let ends: Vec<_> = ends
                .iter()
                .filter_map(|end| self.values.assuming(end, &invariants))
                .collect();
            self.weaken(&mut effects, &assumed, entry, &head, &ends, scope);
            if effects == assumed.effects {
                return Ok((
                    State {
                        facts: with(&head.facts, &invariants),
                        ..head
                    },
                    cycle,
                    assumed,
                ));
            }
        }
        give_up(
            &routine.span,
            "what this recursion changes could not be analysed",
        )
    }

    /// Every path through one call.
    pub(super) fn any_call(
        &mut self,
        assumed: &Assumed,
        mut head: State,
        scope: Scope,
    ) -> Followed<Vec<State>> {
        let parameters = &self.code.routines[assumed.routine].parameters;
        self.values.pin_parameters(&mut head, parameters);
        let outer = std::mem::replace(&mut self.values.pass, (scope, head.variables.clone()));
        self.assumed.push(assumed.clone());
        self.own_copies(assumed.routine, &head);
        self.pin_in_call(&head);
        let mut jumps = Vec::new();
        let mut ends = self.follow(
            &self.code.routines[assumed.routine].body,
            vec![head],
            &mut jumps,
        )?;
        self.assumed.pop();
        self.values.pass = outer;
        let result = self.code.routines[assumed.routine].result;
        ends.extend(jumps.into_iter().map(|(_, mut state)| {
            state.set(result, SymbolicValue::Routine(assumed.routine));
            state
        }));
        Ok(ends)
    }

    /// The most and the least that the first call costs, with all the calls under it.
    pub(super) fn solve_calls(
        &mut self,
        id: RoutineId,
        cycle: &mut Cycle<'c>,
        ends: &[State],
        size: Symbol,
    ) -> Followed<(Growth, Growth)> {
        let routine = &self.code.routines[id];
        let calls = crate::bounds::cycles::calls::Calls::new(&self.values, cycle, ends, size);
        let solved = calls.solve();
        // A cache is of no help with an argument that varies in a way that is not followed.
        let is_followed = |start: &State| {
            routine.parameters.iter().all(|&var| {
                !matches!(
                    start.get(var),
                    SymbolicValue::Data
                        | SymbolicValue::Node(_)
                        | SymbolicValue::Cell(_)
                        | SymbolicValue::Derived(..)
                        | SymbolicValue::Anything
                )
            })
        };
        let is_keyed = cycle.passes.iter().all(|pass| is_followed(&pass.state));
        let remembered =
            crate::bounds::cycles::memo::remembered(&calls, routine.is_cached && is_keyed);
        let chained = self.chained(cycle, ends);
        let least = match (&solved, &remembered, routine.is_cached) {
            (Some(solved), None, false) => solved.least.clone(),
            _ => Growth::one(),
        };
        let weight = |class: &Growth| self.symbols.weight(class);
        let others = remembered.iter().map(|each| &each.total).chain(&chained);
        let beats = |class: &Growth| {
            others
                .clone()
                .all(|other| weight(class) < weight(other) + 0.5)
        };
        let most = match (
            solved.filter(|solved| beats(&solved.most)),
            remembered,
            chained,
        ) {
            (Some(solved), ..) => {
                self.working.recurrence(self.symbols, routine, &solved);
                solved.most
            }
            (_, Some(remembered), chained)
                if chained
                    .as_ref()
                    .is_none_or(|chain| weight(&remembered.total) < weight(chain)) =>
            {
                self.working.memo(self.symbols, routine, &remembered);
                remembered.total
            }
            (.., Some(chained)) => chained,
            _ => {
                return give_up(
                    &routine.span,
                    "no size was found that every call of this function lowers, at a cost that is bounded",
                );
            }
        };
        Ok((most, least))
    }

    /// A function that calls itself at most once is a loop, with one pass for each call.
    fn chained(&mut self, cycle: &mut Cycle<'c>, ends: &[State]) -> Option<Growth> {
        let symbols = self.symbols;
        let (mut passes, mut last) = (Vec::new(), Growth::one());
        for end in ends {
            match &end.recursions[..] {
                [] => last = last.plus(&symbols.growth(&end.facts, cycle.scope).above(&end.most)?),
                [only] if only.pass.is_none() => {
                    let next = self.values.values_of(&cycle.carried, &only.starts[0]);
                    passes.push(crate::bounds::cycles::cycle::Pass {
                        state: end.clone(),
                        next,
                    });
                }
                _ => return None,
            }
        }
        cycle.passes = passes;
        let ranks = cycle.rank()?;
        let mut summer = crate::bounds::cycles::sums::Summer {
            cycle,
            ranks: &ranks,
            count: None,
            has_one_store: false,
            rules: Vec::new(),
        };
        let total = summer.total().ok()?.plus(&last);
        let span = &self.code.routines[*self.running.last()?].span;
        self.working.cycle(span, &summer, &total, "call");
        Some(total)
    }
}

/// The states in which the calls on these paths start.
fn starts(ends: &[State]) -> Vec<State> {
    let mut all: Vec<State> = Vec::new();
    for start in ends
        .iter()
        .flat_map(|end| &end.recursions)
        .flat_map(|call| &call.starts)
    {
        let same = |other: &State| other.is_same_place(start);
        if !all.iter().any(same) {
            all.push(start.clone());
        }
    }
    all
}
