//! Sums up a function that calls itself, directly or through others.
//!
//! Its body is run once for any call. What the calls inside it change and return is assumed, and
//! the assumptions are weakened until the body bears them out.

use std::collections::{BTreeMap, BTreeSet};

use complexity_math::Growth;

use super::carried::{Carried, Changes, Form};
use super::cycle::Cycle;
use super::facts::{learn, with};
use super::loops::{MAX_PROBES, learned};
use super::paths::{Explorer, Followed, Halt, doubt};
use super::poly::{Poly, Symbol};
use super::state::{Items, ObjectId, Recursion, State, Value};
use super::symbols::{Scope, WHOLE_PROGRAM};
use crate::library::Kind;
use crate::machine::code::{Call, RoutineId, Step, Var};

/// What a call of the routine is taken to do.
#[derive(Clone)]
pub(super) struct Assumed {
    pub routine: RoutineId,
    /// The objects below this one were there before the first call.
    pub objects: ObjectId,
    carried: Vec<Carried>,
    effects: Effects,
}

#[derive(Clone, Default, PartialEq)]
struct Effects {
    /// What may differ after the call, apart from its own variables.
    variables: BTreeMap<Var, Form>,
    lengths: BTreeSet<ObjectId>,
    items: BTreeMap<ObjectId, Items>,
    returns: Option<Returns>,
    /// Whether the length of the collection that it returns is at most, or at least, each of these.
    claims: Option<Vec<Claim>>,
}

#[derive(Clone, PartialEq)]
enum Returns {
    Data,
    Collection(Kind, Items),
    Tuple(Vec<Returns>),
    Anything,
}

/// `sign` · (length − a sum of carried numbers, by their positions, − `offset`) ≥ 0.
#[derive(Clone, PartialEq)]
struct Claim {
    sign: i128,
    parts: Vec<(usize, i128)>,
    offset: i128,
}

impl Claim {
    fn fact(&self, length: &Poly, values: &[Poly]) -> Poly {
        let rest = self
            .parts
            .iter()
            .fold(length.plus(-self.offset), |rest, &(index, sign)| {
                &rest - &values[index].scaled(sign)
            });
        rest.scaled(self.sign)
    }

    fn all(carried: usize) -> Vec<Claim> {
        let singles = (0..carried).map(|index| vec![(index, 1)]);
        let pairs = (0..carried).flat_map(|a| {
            (0..carried)
                .filter(move |&b| b != a)
                .map(move |b| vec![(a, 1), (b, -1)])
        });
        let forms = [(1, 0), (1, 1), (-1, 0), (-1, 1)];
        let parts = singles.chain(pairs).chain([Vec::new()]);
        parts
            .flat_map(|parts| {
                forms.map(|(sign, offset)| Claim {
                    sign,
                    parts: parts.clone(),
                    offset,
                })
            })
            .collect()
    }
}

impl Returns {
    fn or(&self, other: &Returns) -> Returns {
        match (self, other) {
            (Returns::Data, Returns::Data) => Returns::Data,
            (Returns::Collection(a, mine), Returns::Collection(b, theirs))
                if a == b || (a.is_string() && b.is_string()) =>
            {
                Returns::Collection(*a, mine.or(theirs))
            }
            (Returns::Tuple(a), Returns::Tuple(b)) if a.len() == b.len() => {
                Returns::Tuple(a.iter().zip(b).map(|(a, b)| a.or(b)).collect())
            }
            _ => Returns::Anything,
        }
    }
}

impl<'c> Explorer<'c> {
    /// A base case such as `n == 1` is missed from below, so the input may be required to be above it.
    /// A requirement that rules out any step of the function would hide its cost, and is not made.
    pub fn recurse(&mut self, id: RoutineId, entry: State) -> Followed<Vec<State>> {
        let (mut base_cases, running, assumed) =
            (Vec::new(), self.running.len(), self.assumed.len());
        let (pass, mut visited) = (self.pass.clone(), std::mem::take(&mut self.visited));
        let outcome = self.sum_up_calls(id, entry.clone(), &mut base_cases);
        let steps = self.visited.clone();
        visited.extend(&steps);
        self.visited = visited.clone();
        let failure = match outcome {
            Err(failure @ Halt::Doubt(_)) => failure,
            settled => return settled,
        };
        for fact in base_cases {
            let Some(narrowed) = self.assuming(&entry, std::slice::from_ref(&fact)) else {
                continue;
            };
            self.running.truncate(running);
            self.assumed.truncate(assumed);
            (self.pass, self.is_probing) = (pass.clone(), false);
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
        let (head, mut cycle, assumed) = self.probe_calls(id, &entry, scope, depth)?;
        let mut state = entry.clone();
        if !self.is_probing {
            let ends = self.any_call(&assumed, head, cycle.pass_scope)?;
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
            let (most, least) = self.solve_calls(id, &mut cycle, &ends, size)?;
            state.spend(&most, &least);
        }
        self.summaries += 1;
        let firsts: Vec<_> = cycle
            .carried
            .iter()
            .map(|each| each.first.clone())
            .collect();
        let result = self.after_call(&assumed.effects, &firsts, &mut state);
        let routine = &self.code.routines[id];
        for &parameter in routine
            .parameters
            .iter()
            .filter(|&&parameter| entry.get(parameter).is_small())
        {
            state.set(parameter, Value::Data);
        }
        state.set(routine.result, result);
        Ok(vec![state])
    }

    fn probe_calls(
        &mut self,
        id: RoutineId,
        entry: &State,
        scope: Scope,
        depth: Symbol,
    ) -> Followed<(State, Cycle<'c>, Assumed)> {
        let (routine, objects) = (&self.code.routines[id], self.objects.len());
        let (mut changes, mut effects) = (Changes::default(), Effects::default());
        for _ in 0..2 * MAX_PROBES {
            let (head, carried) = self.generalised(entry, &changes);
            let pass_scope = self.symbols.scope();
            let assumed = Assumed {
                routine: id,
                objects,
                carried: carried.clone(),
                effects: effects.clone(),
            };
            let was_probing = std::mem::replace(&mut self.is_probing, true);
            let ends = self.any_call(&assumed, head.clone(), pass_scope)?;
            self.is_probing = was_probing;
            let (before, starts) = (changes.clone(), starts(&ends));
            starts
                .iter()
                .for_each(|start| self.note_changes(&mut changes, entry, &head, start, scope));
            changes.widen_since(&before);
            if !changes.is_settled(&before, &head) {
                // The claims name the carried numbers by position.
                effects.claims = None;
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
                .filter_map(|end| self.assuming(end, &invariants))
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
        doubt(
            &routine.span,
            "what this recursion changes could not be followed",
        )
    }

    /// Every path through one call.
    fn any_call(&mut self, assumed: &Assumed, head: State, scope: Scope) -> Followed<Vec<State>> {
        let outer = std::mem::replace(&mut self.pass, (scope, head.variables.clone()));
        self.assumed.push(assumed.clone());
        let mut jumps = Vec::new();
        let mut ends = self.follow(
            &self.code.routines[assumed.routine].body,
            vec![head],
            &mut jumps,
        )?;
        self.assumed.pop();
        self.pass = outer;
        let result = self.code.routines[assumed.routine].result;
        ends.extend(jumps.into_iter().map(|(_, mut state)| {
            state.set(result, Value::Routine(assumed.routine));
            state
        }));
        Ok(ends)
    }

    fn weaken(
        &self,
        effects: &mut Effects,
        assumed: &Assumed,
        entry: &State,
        head: &State,
        ends: &[State],
        scope: Scope,
    ) {
        let (symbols, routine) = (self.symbols, &self.code.routines[assumed.routine]);
        // A path that ends the program is marked with the routine as its result.
        let returning: Vec<_> = ends
            .iter()
            .filter(|end| end.get(routine.result) != Value::Routine(assumed.routine))
            .collect();
        for end in &returning {
            let mut changed = Changes::default();
            self.note_changes(&mut changed, entry, head, end, scope);
            for (var, form) in changed
                .variables
                .into_iter()
                .filter(|(var, _)| self.code.variables[*var].owner != assumed.routine)
            {
                let is_small = matches!(form, Form::Whole | Form::Real | Form::Data)
                    && effects.variables.get(&var) != Some(&Form::Anything);
                effects
                    .variables
                    .insert(var, if is_small { Form::Data } else { Form::Anything });
            }
            let is_restored = |object: &ObjectId| {
                let change = &end.length(*object) - &head.length(*object);
                symbols.proves(&end.facts, &change) && symbols.proves(&end.facts, &-&change)
            };
            effects.lengths.extend(
                changed
                    .lengths
                    .into_iter()
                    .filter(|object| !is_restored(object)),
            );
            for (object, items) in changed.items {
                let known = effects.items.entry(object).or_insert(Items::None);
                *known = known.or(&items);
            }
        }
        // The first guess at the result comes from the paths that need no guess.
        let is_first = effects.returns.is_none();
        let trusted = || {
            returning
                .iter()
                .filter(|end| !is_first || end.recursions.is_empty())
        };
        let returned = trusted().map(|end| self.returned(end, &end.get(routine.result), scope));
        effects.returns = Some(
            effects
                .returns
                .iter()
                .cloned()
                .chain(returned)
                .reduce(|a, b| a.or(&b))
                .unwrap_or(Returns::Data),
        );
        let is_first = effects.claims.is_none();
        let values: Vec<_> = assumed.carried.iter().map(Carried::value).collect();
        let claims = effects
            .claims
            .get_or_insert_with(|| Claim::all(values.len()));
        for end in returning
            .iter()
            .filter(|end| !is_first || end.recursions.is_empty())
        {
            let length = end
                .get(routine.result)
                .objects()
                .first()
                .map(|&object| end.length(object));
            claims.retain(|claim| {
                length
                    .as_ref()
                    .is_some_and(|length| symbols.proves(&end.facts, &claim.fact(length, &values)))
            });
        }
    }

    fn returned(&self, end: &State, value: &Value, scope: Scope) -> Returns {
        match value {
            _ if value.is_small() => Returns::Data,
            Value::Object(object) => Returns::Collection(
                self.objects[*object].kind,
                self.settled(end.items(*object), end, scope),
            ),
            Value::Tuple(parts) => Returns::Tuple(
                parts
                    .iter()
                    .map(|part| self.returned(end, part, scope))
                    .collect(),
            ),
            _ => Returns::Anything,
        }
    }

    /// A call inside the recursion: it is noted, and taken to do what is assumed.
    pub fn assume_call(
        &mut self,
        step: &Step,
        call: &Call,
        id: RoutineId,
        arguments: &[Value],
        mut state: State,
    ) -> Followed<Vec<State>> {
        let Some(assumed) = self
            .assumed
            .last()
            .filter(|assumed| assumed.routine == id)
            .cloned()
        else {
            return doubt(
                &step.span,
                "two recursions that call each other are not followed",
            );
        };
        let routine = &self.code.routines[id];
        let mut start = state.restarted();
        let outermost = self
            .running
            .iter()
            .rposition(|&running| running == id)
            .unwrap_or(0);
        start
            .variables
            .retain(|var, _| !self.running[outermost..].contains(&self.code.variables[*var].owner));
        for (&parameter, value) in routine.parameters.iter().zip(arguments) {
            start.set(parameter, value.clone());
        }
        let values = self.values_of(&assumed.carried, &start);
        let result = self.after_call(&assumed.effects, &values, &mut state);
        for &(position, var) in &call.written_back {
            state.set(
                var,
                if arguments[position].is_small() {
                    Value::Data
                } else {
                    arguments[position].clone()
                },
            );
        }
        state.set(call.result, result);
        state.recursions.push(Recursion {
            site: step.site,
            starts: vec![start],
            times: Some(Poly::constant(1)),
            is_certain: true,
            pass: None,
        });
        Ok(vec![state])
    }

    /// Applies the effects of a call whose carried numbers are `values`, and gives its result.
    fn after_call(&mut self, effects: &Effects, values: &[Poly], state: &mut State) -> Value {
        state.forget_reads(&|_| !self.keeps_items);
        for (&var, form) in &effects.variables {
            state.set(
                var,
                if *form == Form::Data {
                    Value::Data
                } else {
                    Value::Anything
                },
            );
        }
        for (object, contents) in &mut state.contents {
            if effects.lengths.contains(object) {
                contents.length = self.any_length();
            }
            contents.marks = None;
            contents.items = contents
                .items
                .or(effects.items.get(object).unwrap_or(&Items::None));
        }
        let result = self.result_of(effects.returns.as_ref().unwrap_or(&Returns::Data), state);
        if let Some(&object) = result.objects().first() {
            let length = state.length(object);
            effects
                .claims
                .iter()
                .flatten()
                .for_each(|claim| learn(&mut state.facts, &claim.fact(&length, values)));
        }
        result
    }

    fn result_of(&mut self, returns: &Returns, state: &mut State) -> Value {
        match returns {
            Returns::Data => Value::Data,
            Returns::Collection(kind, items) => {
                self.make(state, *kind, self.any_length(), items.clone())
            }
            Returns::Tuple(parts) => Value::Tuple(
                parts
                    .iter()
                    .map(|part| self.result_of(part, state))
                    .collect(),
            ),
            Returns::Anything => Value::Anything,
        }
    }

    /// The most and the least that the first call costs, with all the calls under it.
    fn solve_calls(
        &mut self,
        id: RoutineId,
        cycle: &mut Cycle<'c>,
        ends: &[State],
        size: Symbol,
    ) -> Followed<(Growth, Growth)> {
        let routine = &self.code.routines[id];
        let calls = super::calls::Calls::new(self, cycle, ends, size);
        let solved = calls.solve();
        // A cache is of no help with an argument that varies in a way that is not followed.
        let is_followed = |start: &State| {
            routine.parameters.iter().all(|&var| {
                !matches!(
                    start.get(var),
                    Value::Data | Value::Cell(_) | Value::Derived(..) | Value::Anything
                )
            })
        };
        let is_keyed = cycle.passes.iter().all(|pass| is_followed(&pass.state));
        let remembered = super::memo::remembered(&calls, routine.is_cached && is_keyed);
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
                return doubt(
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
                    let next = self.values_of(&cycle.carried, &only.starts[0]);
                    passes.push(super::cycle::Pass {
                        state: end.clone(),
                        next,
                    });
                }
                _ => return None,
            }
        }
        cycle.passes = passes;
        let ranks = cycle.rank()?;
        let mut summer = super::sums::Summer {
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
