//! Follows the code once more, with memory as its cost in the place of time.
//!
//! Each place that takes memory has a *marker*: a symbol that stands for the price of one of its
//! items. The cost of a step is its marker times a number of items, so the usual rules for loops and
//! recursion add it up, and the factor of a marker at the end is the memory of its place. For a
//! marker that is a *peak*, they take the greatest in the place of the sum. A rule that does not
//! know of peaks adds them up, which is still a bound.

use std::collections::{BTreeMap, BTreeSet};

use complexity_math::{Growth, Rate, Term};
use complexity_syntax::Span;
use complexity_syntax::tree::Language;

use super::searches::Search;
use super::{Explorer, Jumps};
use crate::bounds::cycles::cycle::Cycle;
use crate::bounds::cycles::ranking::{Rank, Reason};
use crate::bounds::space::Holding;
use crate::bounds::symbolic::estimate::alone;
use crate::bounds::symbolic::facts::with;
use crate::bounds::symbolic::poly::{Poly, Symbol};
use crate::bounds::symbolic::state::{Items, ObjectId, State, SymbolicValue};
use crate::bounds::values::{Followed, give_up};
use crate::entry::callees;
use crate::library::Operation;
use crate::machine::allocation::{Survey, Use, use_of, waiting};
use crate::machine::code::{Action, Operand, Primitive, RoutineId, Step, Var, flatten};

#[derive(Clone, PartialEq)]
pub(crate) struct Marker {
    pub span: Span,
    pub kind: Holding,
    /// A variable that holds the collection, and inside how many recursions that was made.
    owner: Option<(Var, usize)>,
}

#[derive(Clone)]
pub(crate) struct Tracker<'c> {
    survey: &'c Survey,
    /// Whether growing collections are charged for all that is ever added, and not by their lengths.
    by_totals: bool,
    /// The first length of each collection that is given.
    given: BTreeMap<ObjectId, Poly>,
    markers: BTreeMap<Symbol, Marker>,
}

impl<'c> Tracker<'c> {
    pub fn new(survey: &'c Survey, by_totals: bool) -> Tracker<'c> {
        Tracker {
            survey,
            by_totals,
            given: BTreeMap::new(),
            markers: BTreeMap::new(),
        }
    }
}

impl<'c> Explorer<'c> {
    pub fn tracking(mut self, tracker: Tracker<'c>) -> Self {
        (self.memory, self.values.is_timed) = (Some(tracker), false);
        self
    }

    /// The collections at the start are the input, which is not extra.
    pub fn note_given(&mut self, start: &State) {
        if let Some(tracker) = &mut self.memory {
            let objects = start.contents.keys();
            tracker.given = objects
                .map(|&object| (object, start.length(object)))
                .collect();
        }
    }

    /// Setting up the globals takes none of a function's time, but they may be its working memory.
    pub fn after_setup(&self, state: State) -> State {
        let mut start = state.restarted();
        start.hold(state.holdings().cloned());
        if self.memory.is_some() {
            start.most = state.most;
        }
        start
    }

    /// `items` at the price of this marker.
    fn priced(&mut self, marker: Marker, items: &Growth) -> Growth {
        let (symbols, Some(tracker)) = (self.symbols, &mut self.memory) else {
            return Growth::one();
        };
        let is_peak = marker.kind.is_peak();
        if is_peak && *items == Growth::one() {
            return Growth::one();
        }
        let known = tracker.markers.iter().find(|(_, other)| **other == marker);
        let symbol = known.map(|(&symbol, _)| symbol).unwrap_or_else(|| {
            let symbol = symbols.input("");
            symbols.edit(symbol, |meaning| meaning.is_peak = is_peak);
            symbol
        });
        tracker.markers.insert(symbol, marker);
        symbols.linear(&Poly::of(symbol)).times(items)
    }

    /// The marker in a term, and the number of items that it is multiplied by.
    pub fn unpriced(&self, term: &Term) -> Option<(Marker, Growth)> {
        let markers = &self.memory.as_ref()?.markers;
        term.rates().find_map(|(quantity, _)| {
            let marker = markers.get(&self.symbols.quantity(quantity).as_symbol()?)?;
            Some((marker.clone(), alone(&term.with(quantity, Rate::one()))))
        })
    }

    fn hold(&mut self, state: &mut State, marker: Marker, items: &Growth) {
        state.most = state.most.plus(&self.priced(marker, items));
    }

    /// One step, and what it takes.
    pub(super) fn step_with_memory(
        &mut self,
        step: &'c Step,
        mut state: State,
        jumps: &mut Jumps,
    ) -> Followed<Vec<State>> {
        let Some(survey) = self.memory.as_ref().map(|tracker| tracker.survey) else {
            return self.step(step, state, jumps);
        };
        let is_kept = match &step.action {
            Action::Set(var, _) | Action::Apply(var, ..) => survey.is_record(*var),
            Action::Call(call) if let Operand::Routine(id) = call.callee => {
                let routine = &self.code.routines[id];
                let mut kept = routine.parameters.iter().chain([&routine.result]);
                let is_made = |&var: &Var| survey.is_bulky(&Operand::Var(var));
                if routine.is_cached && kept.any(is_made) {
                    return give_up(&step.span, "the size of this cache is not supported");
                }
                routine.is_cached && !self.running.contains(&id)
            }
            _ => false,
        };
        if is_kept {
            self.hold(&mut state, total(&step.span), &Growth::one());
        }
        let Action::Apply(var, primitive, operands) = &step.action else {
            return self.step(step, state, jumps);
        };
        let value = |operand: &Operand| operand.var().map(|var| state.get(var));
        let arguments = Vec::from_iter(operands.iter().map(|each| value(each).unwrap_or_default()));
        let mut states = self.step(step, state, jumps)?;
        for state in &mut states {
            let kind = |at: usize| match (arguments.get(at)?, &operands[at]) {
                (SymbolicValue::Object(object), _) => Some(self.values.objects[*object].kind),
                (SymbolicValue::Anything, _) | (_, Operand::Text(_)) => {
                    Some(crate::library::Kind::Deque)
                }
                _ => None,
            };
            let used = use_of(self.code.language, *primitive, [kind(0), kind(1)]);
            match (used, *primitive, arguments.first()) {
                (Use::Changes, Primitive::Append, first) if Some(&state.get(*var)) != first => {
                    self.note_made(step, *var, &arguments, state)
                }
                (Use::Makes, ..) => self.note_made(step, *var, &arguments, state),
                (Use::Changes, _, Some(&SymbolicValue::Object(subject))) => {
                    self.note_changed(step, subject, &arguments[1..], state)?
                }
                (Use::Sorts, _, Some(&SymbolicValue::Object(subject))) => {
                    let items = self.symbols.linear(&state.length(subject));
                    self.hold(state, peak(&step.span, Holding::Sort), &items);
                }
                // What goes into these may outlive every variable.
                (_, Primitive::Store(_), _) => self.note_stored(step, &arguments[1..], state),
                (_, Primitive::Tuple, _) if arguments.contains(&SymbolicValue::Anything) => {
                    self.hold(state, total(&step.span), &Growth::one())
                }
                _ => {}
            }
        }
        Ok(states)
    }

    /// The marker of a collection that stays only as long as something refers to it.
    fn owned(&self, step: &Step, var: Var, object: Option<ObjectId>) -> Marker {
        let is_inside = |each: &&super::Assumed| object.is_none_or(|made| each.objects <= made);
        Marker {
            owner: Some((var, self.assumed.iter().filter(is_inside).count())),
            ..peak(&step.span, Holding::Items)
        }
    }

    fn note_made(&mut self, step: &Step, var: Var, arguments: &[SymbolicValue], state: &mut State) {
        let (Action::Apply(_, primitive, _), Some(tracker)) = (&step.action, &self.memory) else {
            return;
        };
        let (made, survey, by_totals) = (state.get(var), tracker.survey, tracker.by_totals);
        // Elsewhere a copy shares its rows with the original.
        let has_own_rows = matches!(primitive, Primitive::Make | Primitive::Reserve)
            || matches!(self.code.language, Language::Cpp | Language::Rust);
        let items = match (&made, arguments.first().and_then(SymbolicValue::whole)) {
            (_, Some(number)) if survey.makes_digits(var, *primitive) => {
                self.symbols.class(number, Rate::log(1.0))
            }
            (&SymbolicValue::Object(made), _) if by_totals && !has_own_rows => {
                self.symbols.linear(&state.length(made))
            }
            _ => self.values.bulk(state, &made),
        };
        if by_totals && matches!(primitive, Primitive::Library(Operation::Of(_))) {
            self.note_stored(step, arguments, state);
        }
        let marker = match survey.may_leak(var) {
            true => total(&step.span),
            false => self.owned(step, var, None),
        };
        self.hold(state, marker, &items);
    }

    /// Charges for good for the values that are put inside something else.
    fn note_stored(&mut self, step: &Step, values: &[SymbolicValue], state: &mut State) {
        for value in values.iter().filter(|value| !value.is_small()) {
            let is_old = |object: &ObjectId| {
                let is_given = |tracker: &Tracker| tracker.given.contains_key(object);
                self.values.objects[*object].is_row || self.memory.as_ref().is_some_and(is_given)
            };
            if !matches!(value, SymbolicValue::Object(object) if is_old(object)) {
                let items = self.values.bulk(state, value);
                self.hold(state, total(&step.span), &items);
            }
        }
    }

    fn note_changed(
        &mut self,
        step: &Step,
        subject: ObjectId,
        rest: &[SymbolicValue],
        state: &mut State,
    ) -> Followed<()> {
        let (Action::Apply(_, primitive, operands), Some(tracker)) = (&step.action, &self.memory)
        else {
            return Ok(());
        };
        let operation = match primitive {
            Primitive::Library(operation) => *operation,
            _ => Operation::Extend,
        };
        let (object, length) = (&self.values.objects[subject], state.length(subject));
        let given = tracker.given.get(&subject).cloned();
        let is_inside_another = object.is_row || !object.holders.is_empty();
        let is_summed = tracker.by_totals || is_inside_another;
        let is_set = operation == Operation::Set && !object.kind.is_map();
        let grows = tracker.survey.lengthens(operation, object.kind)
            || is_set && object.is_literal && self.code.language == Language::JavaScript;
        // An array of a fixed length, such as `int t[1000]`, stands for one that is long enough.
        if let (true, Some(_), Some(index)) = (
            is_set && !grows,
            length.as_constant(),
            rest.first().and_then(SymbolicValue::whole),
        ) {
            let is_flat = !is_inside_another && !matches!(state.items(subject), Items::Rows(..));
            let kind = match is_flat {
                true => Holding::Items,
                false => Holding::FixedRows,
            };
            self.hold(state, peak(&step.span, kind), &self.symbols.linear(index));
        }
        // A key that is only looked up is not kept.
        let stored = match operation {
            Operation::Get if !grows => return Ok(()),
            _ => rest,
        };
        let stores = stored.iter().any(|value| !value.is_small());
        if is_summed || given.is_some() && stores {
            if grows {
                self.hold(state, total(&step.span), &Growth::one());
            }
            match (operation, stored) {
                (Operation::Resize | Operation::Refill, _) => {
                    let items = self.values.bulk(state, &SymbolicValue::Object(subject));
                    self.hold(state, total(&step.span), &items);
                }
                (Operation::Extend | Operation::Overwrite | Operation::Catenate, [more]) => {
                    let items = self.values.bulk(state, more);
                    self.hold(state, total(&step.span), &items);
                }
                _ => self.note_stored(step, stored, state),
            }
        } else if grows || stores {
            let items = match given {
                Some(given) => self.symbols.linear(&(&length - &given)),
                None => {
                    // The keys of a map are not among its items.
                    let is_keyed = self.values.objects[subject].kind.is_map();
                    self.note_stored(
                        step,
                        &stored[..usize::from(is_keyed).min(stored.len())],
                        state,
                    );
                    self.values.bulk(state, &SymbolicValue::Object(subject))
                }
            };
            let Some(var) = operands[0].var() else {
                return Ok(());
            };
            self.hold(state, self.owned(step, var, Some(subject)), &items);
        }
        Ok(())
    }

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
    pub(super) fn hold_calls(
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
        let (kept, ranks) = (self.kept_by_frames(id, survey), cycle.rank());
        let unbounded = || give_up(&routine.span, "the memory of this recursion has no bound");
        let mut held = match &ranks {
            Some(ranks) => {
                let depth = symbols.fastest(ranks.iter().map(|rank| rank.times.clone()));
                self.priced(peak(&routine.span, Holding::Stack), &depth)
            }
            None => Growth::one(),
        };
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
                let all = match &ranks {
                    _ if !marker.kind.is_peak() => {
                        most = most.plus(&alone(term));
                        continue;
                    }
                    None if is_per_call => {
                        most = most.plus(&self.priced(total(&marker.span), &items));
                        continue;
                    }
                    Some(ranks) if is_per_call => down_the_stack(cycle, ranks, end, &items, size),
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
            if !end.recursions.is_empty() && (ranks.is_none() || routine.is_cached) {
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

fn peak(span: &Span, kind: Holding) -> Marker {
    Marker {
        span: span.clone(),
        kind,
        owner: None,
    }
}

fn total(span: &Span) -> Marker {
    peak(span, Holding::Total)
}

/// The sum of `items`, which one call holds on the path to `end`, over a chain of calls.
fn down_the_stack(
    cycle: &Cycle,
    ranks: &[Rank],
    end: &State,
    items: &Growth,
    size: Symbol,
) -> Option<Growth> {
    let symbols = cycle.symbols;
    let depth = symbols.fastest(ranks.iter().map(|rank| rank.times.clone()));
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
        return Some(most.times(&depth));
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
        false => alone(term).times(&depth),
    }));
    symbols
        .growth(&sized(&cycle.given, &cycle.at_first(&measure)?), size)
        .above(&sum)
}
