//! Keeps the number of paths small.

use std::collections::BTreeSet;

use complexity_math::Growth;

use super::Evaluator;
use crate::bounds::symbolic::estimate::below_both;
use crate::bounds::symbolic::facts::{Facts, learn};
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{Items, Recursion, State, SymbolicValue};
use crate::bounds::symbolic::symbols::Scope;

/// With more paths than this at one place, they are made into one, of which less is known.
const MAX_PATHS: usize = 20;

fn is_alike(a: &State, b: &State) -> bool {
    let is_same = |(a, b): (&Recursion, &Recursion)| {
        (a.site, &a.times, a.starts.len()) == (b.site, &b.times, b.starts.len())
            && a.starts
                .iter()
                .zip(&b.starts)
                .all(|(a, b)| a.is_same_place(b))
    };
    a.variables == b.variables
        && a.contents == b.contents
        && a.heap == b.heap
        && a.most == b.most
        && a.least == b.least
        && a.recursions.len() == b.recursions.len()
        && a.recursions.iter().zip(&b.recursions).all(is_same)
}

fn absorb(kept: &mut State, other: &State) {
    kept.facts.retain(|fact| other.facts.contains(fact));
    kept.events.retain(|event| other.events.contains(event));
}

/// `since` is given if these are all the paths that came of one, which began that scope. If all did
/// the same, and hold no value that they made, the tests that parted them are moot.
pub(crate) fn without_repeats(states: Vec<State>, since: Option<Scope>) -> Vec<State> {
    let is_old = |state: &State, since: Scope| {
        let numbers = state
            .variables
            .values()
            .filter_map(SymbolicValue::whole)
            .chain(state.contents.values().map(|contents| &contents.length))
            .chain(state.heap.nodes.values().flat_map(|node| &node.size));
        let made: BTreeSet<_> = numbers
            .flat_map(Poly::symbols)
            .filter(|&symbol| symbol >= since)
            .collect();
        let is_common = |fact: &Poly| states.iter().all(|other| other.facts.contains(fact));
        states
            .iter()
            .flat_map(|state| &state.facts)
            .all(|fact| !fact.symbols().any(|symbol| made.contains(&symbol)) || is_common(fact))
    };
    let is_moot = states.len() > 1
        && states[1..].iter().all(|state| is_alike(&states[0], state))
        && since.is_some_and(|since| is_old(&states[0], since));
    let is_weaker = |a: &State, b: &State| a.facts.iter().all(|fact| b.facts.contains(fact));
    let mut kept: Vec<State> = Vec::new();
    for state in states {
        let is_same = |other: &&mut State| {
            is_moot
                || (is_alike(other, &state)
                    && (is_weaker(other, &state) || is_weaker(&state, other)))
        };
        match kept.iter_mut().find(is_same) {
            Some(other) => absorb(other, &state),
            None => kept.push(state),
        }
    }
    kept
}

impl Evaluator<'_> {
    pub fn thinned(&mut self, mut states: Vec<State>) -> Vec<State> {
        if states.len() > MAX_PATHS {
            let plain: Vec<_> = states
                .extract_if(.., |state| state.recursions.is_empty())
                .collect();
            states.extend((!plain.is_empty()).then(|| self.joined(&plain)));
        }
        states
    }

    /// Joins the paths through a test that differ only in how they came to its answer. Two are kept
    /// apart, as the two sides of a `!=` must be.
    pub fn by_answer(&mut self, mut states: Vec<State>) -> Vec<State> {
        let mut kept = Vec::new();
        while let Some(first) = states.first().cloned() {
            let is_alike = |state: &mut State| {
                (&state.variables, &state.contents, state.recursions.len())
                    == (&first.variables, &first.contents, first.recursions.len())
            };
            let alike: Vec<_> = states.extract_if(.., is_alike).collect();
            match alike.len() {
                ..=2 => kept.extend(alike),
                _ => kept.push(self.joined(&alike)),
            }
        }
        kept
    }

    /// One state that stands for all of them.
    fn joined(&mut self, states: &[State]) -> State {
        let symbols = self.symbols;
        let mut joined = states[0].clone();
        states
            .iter()
            .for_each(|state| joined.heap.join(&state.heap));
        let all_facts: BTreeSet<_> = states.iter().flat_map(|state| &state.facts).collect();
        let is_common = |fact: &&Poly| {
            let holders = states
                .iter()
                .filter(|state| state.facts.contains(fact))
                .count();
            2 * holders >= states.len()
                && states
                    .iter()
                    .all(|state| symbols.proves(&state.facts, fact))
        };
        joined.facts = all_facts.into_iter().filter(is_common).cloned().collect();
        joined
            .events
            .retain(|event| states.iter().all(|state| state.events.contains(event)));
        joined.least = states.iter().fold(joined.least.clone(), |least, state| {
            below_both(&least, &state.least)
        });
        if states
            .iter()
            .any(|state| state.most != joined.most || state.most != Growth::one())
        {
            let lifted = |state: &State| {
                symbols
                    .growth(&state.facts, self.pass.0)
                    .above(&state.most)
                    .unwrap_or(state.most.clone())
            };
            joined.most = symbols.fastest(states.iter().map(lifted));
        }
        joined.contents.retain(|object, _| {
            states
                .iter()
                .all(|state| state.contents.contains_key(object))
        });
        for (object, contents) in &mut joined.contents {
            let lengths: Vec<_> = states.iter().map(|state| state.length(*object)).collect();
            contents.length = self.hull(states, &lengths, None, &mut joined.facts);
            contents.keys = contents.keys.filter(|_| {
                states
                    .iter()
                    .all(|state| state.contents[object].keys == contents.keys)
            });
            let marks: Option<Vec<_>> = states
                .iter()
                .map(|state| state.contents[object].marks.clone())
                .collect();
            contents.marks = marks.map(|marks| self.hull(states, &marks, None, &mut joined.facts));
            contents.items = states
                .iter()
                .fold(Items::None, |all, state| all.or(&state.items(*object)));
        }
        let vars: BTreeSet<_> = states
            .iter()
            .flat_map(|state| state.variables.keys().copied())
            .collect();
        for var in vars {
            let values: Vec<_> = states.iter().map(|state| state.get(var)).collect();
            let at_start = self
                .pass
                .1
                .get(&var)
                .and_then(SymbolicValue::whole)
                .cloned();
            let value = self.joined_value(states, &values, at_start, &mut joined);
            joined.set(var, value);
        }
        joined
    }

    fn joined_value(
        &mut self,
        states: &[State],
        values: &[SymbolicValue],
        at_start: Option<Poly>,
        joined: &mut State,
    ) -> SymbolicValue {
        if values.iter().all(|value| *value == values[0]) {
            return values[0].clone();
        }
        if let Some(polys) = values
            .iter()
            .map(|value| value.whole().cloned())
            .collect::<Option<Vec<_>>>()
        {
            return SymbolicValue::Whole(self.hull(states, &polys, at_start, &mut joined.facts));
        }
        let object = |value: &SymbolicValue| {
            if let SymbolicValue::Object(object) = value {
                Some(*object)
            } else {
                None
            }
        };
        match values.iter().map(object).collect::<Option<Vec<_>>>() {
            Some(objects)
                if objects
                    .iter()
                    .all(|&each| self.objects[each].kind == self.objects[objects[0]].kind) =>
            {
                let pairs = || states.iter().zip(&objects);
                let lengths: Vec<_> = pairs()
                    .map(|(state, &object)| state.length(object))
                    .collect();
                let items = pairs().fold(Items::None, |all, (state, &object)| {
                    all.or(&state.items(object))
                });
                let length = self.hull(states, &lengths, None, &mut joined.facts);
                self.make_uncertain(joined, self.objects[objects[0]].kind, length, items)
            }
            _ if values.iter().all(SymbolicValue::is_small) => SymbolicValue::Data,
            _ => SymbolicValue::Anything,
        }
    }

    /// A value that is each of `polys` in its own state, and what holds of it in all of them.
    fn hull(
        &self,
        states: &[State],
        polys: &[Poly],
        at_start: Option<Poly>,
        facts: &mut Facts,
    ) -> Poly {
        if polys.iter().all(|poly| *poly == polys[0]) {
            return polys[0].clone();
        }
        let symbols = self.symbols;
        let value = Poly::of(symbols.fresh(""));
        let scope = self.pass.0;
        let limits = [1, -1].into_iter().flat_map(|sign| {
            let limits = symbols
                .limits(&states[0].facts, &polys[0].scaled(sign), scope)
                .into_iter();
            limits
                .filter(|each| each.scale == 1)
                .take(3)
                .map(move |each| each.limit.scaled(sign))
        });
        let bases = [Poly::default(), polys[0].clone()]
            .into_iter()
            .chain(at_start)
            .chain(limits);
        let bases: BTreeSet<_> = bases.map(|base| base.plus(-base.offset())).collect();
        for (base, sign) in bases.iter().flat_map(|base| [(base, 1), (base, -1)]) {
            let mut least = states
                .iter()
                .zip(polys)
                .map(|(state, poly)| symbols.least(&state.facts, &(poly - base).scaled(sign)));
            if let Some(least) = least.try_fold(i128::MAX, |all, next| Some(all.min(next?))) {
                learn(facts, &(&value - base).scaled(sign).plus(-least));
            }
        }
        value
    }
}
