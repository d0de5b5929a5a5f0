//! Sums up a loop: what it costs, and what is known when it is left.
//!
//! A *probe* runs the body once from a state in which whatever it changes is unknown. That gives
//! the invariants, with which the body is run again if it has loops of its own.

use complexity_math::Growth;

use super::{Explorer, Jumps};
use crate::bounds::cycles::cycle::{Cycle, Invariants, Pass};
use crate::bounds::cycles::fewest::LowerBound;
use crate::bounds::cycles::sieve::marks;
use crate::bounds::cycles::sums::Summer;
use crate::bounds::symbolic::contents::Knowledge;
use crate::bounds::symbolic::facts::{Facts, with};
use crate::bounds::symbolic::poly::{Poly, Symbol};
use crate::bounds::symbolic::state::{Event, Recursion, State};
use crate::bounds::symbolic::symbols::Scope;
use crate::bounds::values::carried::{Carried, Changes};
use crate::bounds::values::{Followed, Method, give_up};
use crate::library::Operation;
use crate::machine::code::{Action, Operand, Primitive, Step, flatten};

/// How often a body is probed before what it changes must have settled.
pub(crate) const MAX_PROBES: usize = 8;

impl<'c> Explorer<'c> {
    /// The states in which the rest of an innermost loop starts. What was compared before the loop
    /// may settle its first test. The first scans for a pivot are also followed by themselves.
    pub fn after_first_pass(
        &mut self,
        body: &'c [Step],
        entry: State,
        jumps: &mut Jumps,
    ) -> Followed<Vec<State>> {
        let steps = flatten(body);
        let is_simple = steps
            .iter()
            .all(|step| !matches!(step.action, Action::Loop(_) | Action::Call(_)));
        let reads = steps.iter().any(|step| {
            matches!(
                step.action,
                Action::Apply(_, Primitive::Library(Operation::Get), _)
            )
        });
        // A pointer to a link starts somewhere else than in a node, and has a tag that says so.
        let sets_tag = |step: &&Step| matches!(step.action, Action::Set(_, Operand::Whole(1..)));
        let reads = reads || self.code.structures.are_used && steps.iter().any(sets_tag);
        let scans = steps
            .iter()
            .any(|step| matches!(step.action, Action::Loop(_)))
            && self.scans_for_pivot();
        if !scans && (self.values.method != Method::Careful || !is_simple || !reads) {
            return Ok(vec![entry]);
        }
        self.follow(body, vec![entry], jumps)
    }

    fn scans_for_pivot(&self) -> bool {
        let running = self.running.last();
        running.is_some_and(|&id| self.values.has_pivot(id))
    }

    pub fn repeat(
        &mut self,
        step: &'c Step,
        body: &'c [Step],
        mut entry: State,
        jumps: &mut Jumps,
    ) -> Followed<()> {
        self.forget_dead(&mut entry, &step.live);
        let (scope, threshold) = (self.symbols.scope(), self.values.threshold);
        let count = self.symbols.count("");
        let summaries = self.summaries;
        let (head, mut cycle, mut exits) = self.probe(step, body, &entry, scope)?;
        let mut invariants = learned(&mut cycle, count);
        if self.values.contents.trial.is_some() {
            self.note_choice(step, &head, &cycle, count, &invariants.always);
        }
        if (self.summaries > summaries || self.values.follows_items()) && !self.is_probing {
            let head = State {
                facts: with(&head.facts, &invariants.always),
                ..head
            };
            let ends;
            (ends, exits) = self.pass(step, body, head, cycle.pass_scope)?;
            cycle.passes = self.passes(&cycle.carried, ends);
            let more = learned(&mut cycle, count);
            invariants = Invariants {
                always: with(&invariants.always, &more.always),
                ..more
            };
        }
        // Scans for a pivot need no more than their sentinels, and cases would multiply.
        if self.scans_for_pivot() {
            invariants.after_the_first.clear();
        }
        self.summaries += 1;
        let known = with(&entry.facts, &invariants.always);
        let most = if self.is_probing {
            self.values.threshold = threshold;
            Growth::one()
        } else {
            self.cost(step, body, &cycle, count, threshold)?
        };
        let fewest = (!self.is_probing && self.memory.is_none())
            .then(|| LowerBound::new(&cycle, count, &known));
        let exits: Jumps = exits
            .into_iter()
            .filter_map(|(label, state)| {
                Some((label, self.values.assuming(&state, &invariants.always)?))
            })
            .collect();
        let marked = marks(&cycle).filter(|_| exits.len() == 1);
        let stores = flatten(body).iter().any(|inner| match inner.action {
            Action::Apply(_, Primitive::Library(operation), _) => !matches!(
                operation,
                Operation::Push | Operation::Length | Operation::Get
            ),
            _ => matches!(inner.action, Action::Call(_)),
        });
        for (label, mut exit) in exits {
            let least = fewest
                .as_ref()
                .map_or(Growth::one(), |fewest| fewest.before(&exit));
            exit.spend(&entry.most.plus(&most), &entry.least.plus(&least));
            let is_comparison = |event: &&Event| matches!(event, Event::Compared(..));
            let stays_true = |event: &&Event| match event {
                Event::Filtered { .. } => !stores,
                Event::Contents(knowledge) => knowledge.outlasts(stores),
                _ => !is_comparison(event),
            };
            let events = entry
                .events
                .iter()
                .filter(stays_true)
                .chain(exit.events.iter().filter(is_comparison));
            exit.events = events.cloned().chain(marked.clone()).collect();
            let sweep = cycle.sweep(&exit.facts).map(Knowledge::Swaps);
            exit.events.extend(sweep.map(Event::Contents));
            exit.recursions = [
                entry.recursions.clone(),
                repeated_calls(&cycle, count, &exit.recursions),
            ]
            .concat();
            for case in cases(&cycle, count, &invariants) {
                jumps.extend(
                    self.values
                        .assuming(&exit, &case)
                        .map(|state| (label, state)),
                );
            }
        }
        Ok(())
    }

    fn probe(
        &mut self,
        step: &'c Step,
        body: &'c [Step],
        entry: &State,
        scope: Scope,
    ) -> Followed<(State, Cycle<'c>, Jumps)> {
        let mut changes = Changes::default();
        let assigned = flatten(body)
            .into_iter()
            .flat_map(|inner| inner.action.targets());
        for var in assigned.filter(|var| entry.variables.contains_key(var)) {
            let form = self
                .forms
                .get(&(step.site, var))
                .cloned()
                .unwrap_or_else(|| self.values.form(&entry.get(var)));
            self.values.may_change(&mut changes, entry, var, &form);
        }
        for _ in 0..MAX_PROBES {
            let (head, carried) = self.values.generalised(entry, &changes);
            let pass_scope = self.symbols.scope();
            let was_probing = std::mem::replace(&mut self.is_probing, true);
            let (ends, exits) = self.pass(step, body, head.clone(), pass_scope)?;
            self.is_probing = was_probing;
            let before = changes.clone();
            ends.iter().for_each(|end| {
                self.values
                    .note_changes(&mut changes, entry, &head, end, scope)
            });
            changes.widen_since(&before);
            if changes.is_settled(&before, &head) {
                self.forms.extend(
                    changes
                        .variables
                        .into_iter()
                        .map(|(var, form)| ((step.site, var), form)),
                );
                let passes = self.passes(&carried, ends);
                let given = entry.facts.clone();
                return Ok((
                    head,
                    Cycle {
                        symbols: self.symbols,
                        scope,
                        pass_scope,
                        carried,
                        given,
                        passes,
                    },
                    exits,
                ));
            }
        }
        give_up(&step.span, "what this loop changes could not be analysed")
    }

    /// The paths that go round again, and those that leave.
    fn pass(
        &mut self,
        step: &Step,
        body: &'c [Step],
        head: State,
        scope: Scope,
    ) -> Followed<(Vec<State>, Jumps)> {
        let outer = std::mem::replace(&mut self.values.pass, (scope, head.variables.clone()));
        self.try_taken_choice(step, body, &head)?;
        let mut exits = Vec::new();
        let mut ends = self.follow(body, vec![head], &mut exits)?;
        self.values.pass = outer;
        ends.iter_mut()
            .for_each(|end| self.forget_dead(end, &step.live));
        Ok((
            crate::bounds::values::merging::without_repeats(ends, None),
            exits,
        ))
    }

    pub fn passes(&self, carried: &[Carried], ends: Vec<State>) -> Vec<Pass> {
        ends.into_iter()
            .map(|state| Pass {
                next: self.values.values_of(carried, &state),
                state,
            })
            .collect()
    }

    fn cost(
        &mut self,
        step: &Step,
        body: &[Step],
        cycle: &Cycle,
        count: Symbol,
        threshold: i128,
    ) -> Followed<Growth> {
        let Some(ranks) = cycle.rank() else {
            return give_up(
                &step.span,
                "no ranking function was found: nothing was shown to get closer to a limit on every pass of this loop",
            );
        };
        let is_store = |inner: &&Step| {
            matches!(
                inner.action,
                Action::Apply(_, Primitive::Library(Operation::Set | Operation::Fill), _)
                    | Action::Call(_)
            )
        };
        let has_one_store = flatten(body).into_iter().filter(is_store).count() == 1;
        let mut summer = Summer {
            cycle,
            ranks: &ranks,
            count: Some(count),
            has_one_store,
            rules: Vec::new(),
        };
        let passes = summer.passes();
        if passes == Growth::one() {
            self.values.threshold = threshold;
        }
        self.symbols
            .edit(count, |meaning| meaning.at_most = Some(passes));
        summer.limit_sizes();
        let total = summer
            .total()
            .or_else(|term| self.unbounded(&term, &step.span))?;
        self.working.cycle(&step.span, &summer, &total, "pass");
        self.note_loop_descent(&step.span, cycle);
        Ok(total)
    }

    /// Blames the place whose cost has no bound.
    pub fn unbounded<T>(
        &self,
        term: &complexity_math::Term,
        around: &complexity_syntax::Span,
    ) -> Followed<T> {
        let origin = term
            .rates()
            .filter_map(|(quantity, _)| self.values.origins.get(&quantity))
            .last();
        give_up(
            origin.unwrap_or(around),
            "the cost of this depends on a value that has no bound in the sizes",
        )
    }
}

pub(crate) fn learned(cycle: &mut Cycle, count: Symbol) -> Invariants {
    let mut invariants = cycle.find_invariants();
    let mut progress = cycle.progress(count);
    if cycle.passes.is_empty() {
        progress = no_passes(cycle, count);
    }
    cycle.assume(&progress);
    progress.extend(cycle.cuts(count));
    invariants.always = with(&invariants.always, &progress);
    invariants
}

fn no_passes(cycle: &Cycle, count: Symbol) -> Facts {
    let unchanged = cycle
        .carried
        .iter()
        .flat_map(|each| [&each.value() - &each.first, &each.first - &each.value()]);
    unchanged.chain([-&Poly::of(count)]).collect()
}

/// A loop that is left at once is a case of its own, if more is known once it has made a pass.
fn cases(cycle: &Cycle, count: Symbol, invariants: &Invariants) -> Vec<Facts> {
    let mut cases = cycle.by_swaps_made();
    if invariants.after_the_first.is_empty() || cycle.passes.is_empty() {
        return cases;
    }
    let later = with(&invariants.after_the_first, &[Poly::of(count).plus(-1)]);
    cases.iter_mut().for_each(|case| *case = with(case, &later));
    cases.push(no_passes(cycle, count));
    cases
}

/// The recursive calls of all the passes, and of the `last` one, which left the loop.
fn repeated_calls(cycle: &Cycle, count: Symbol, last: &[Recursion]) -> Vec<Recursion> {
    let mut all: Vec<Recursion> = Vec::new();
    let at = |calls: &[Recursion], site| calls.iter().filter(|call| call.site == site).count();
    for pass in &cycle.passes {
        for call in &pass.state.recursions {
            let most = call
                .times
                .as_ref()
                .and_then(|times| cycle.symbols.greatest(&pass.state.facts, times));
            let most = most.filter(|_| at(&pass.state.recursions, call.site) == 1);
            let times = most.map(|most| Poly::of(count).scaled(most));
            let refined = call.starts.iter().map(|start| State {
                facts: with(&start.facts, &pass.state.facts),
                ..start.clone()
            });
            match all.iter_mut().find(|other| other.site == call.site) {
                Some(other) => {
                    other.starts.extend(refined);
                    other.times = other.times.take().filter(|old| Some(old) == times.as_ref());
                }
                None => all.push(Recursion {
                    site: call.site,
                    starts: refined.collect(),
                    times,
                    is_certain: call.pass.is_none()
                        && cycle
                            .passes
                            .iter()
                            .all(|pass| at(&pass.state.recursions, call.site) == 1),
                    pass: Some(count),
                }),
            }
        }
    }
    for call in last {
        match all.iter_mut().find(|other| other.site == call.site) {
            Some(other) => {
                other.starts.extend(call.starts.iter().cloned());
                other.times = other
                    .times
                    .as_ref()
                    .zip(call.times.as_ref())
                    .map(|(a, b)| a + b);
            }
            None => all.push(call.clone()),
        }
    }
    all
}
