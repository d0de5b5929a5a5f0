//! A loop or a recursion as a set of passes, and what stays true across all of them.

use std::collections::BTreeSet;

use crate::bounds::symbolic::estimate::Estimate;
use crate::bounds::symbolic::facts::{Facts, learn, with};
use crate::bounds::symbolic::poly::{Poly, Symbol};
use crate::bounds::symbolic::state::State;
use crate::bounds::symbolic::symbols::{Scope, Symbols};
use crate::bounds::values::carried::Carried;

/// How many limits on a new value are tried as invariants, on each side and for each pass.
const LIMITS_TRIED: usize = 3;

/// One way from the start of a pass to the start of the next.
pub(crate) struct Pass {
    pub state: State,
    /// The new value of each carried number.
    pub next: Vec<Poly>,
}

pub(crate) struct Cycle<'c> {
    pub symbols: &'c Symbols,
    /// The carried numbers are inside this scope.
    pub scope: Scope,
    /// And outside this one, which holds what one pass makes.
    pub pass_scope: Scope,
    pub carried: Vec<Carried>,
    /// What is known before the first pass.
    pub given: Facts,
    pub passes: Vec<Pass>,
}

/// What holds at the start of a pass.
#[derive(Default)]
pub(crate) struct Invariants {
    pub always: Facts,
    pub after_the_first: Facts,
}

impl Cycle<'_> {
    fn evaluated(&self, poly: &Poly, value: impl Fn(usize) -> Poly) -> Option<Poly> {
        self.symbols.moved(poly, &|symbol| match self
            .carried
            .iter()
            .position(|each| each.symbol == symbol)
        {
            Some(index) => Some(value(index)),
            None => self
                .symbols
                .is_outside(symbol, self.scope)
                .then(|| Poly::of(symbol)),
        })
    }

    /// The value of `poly` at the start of the first pass.
    pub fn at_first(&self, poly: &Poly) -> Option<Poly> {
        self.evaluated(poly, |index| self.carried[index].first.clone())
    }

    /// Its value at the start of the next pass.
    pub fn after(&self, next: &[Poly], poly: &Poly) -> Option<Poly> {
        self.evaluated(poly, |index| next[index].clone())
    }

    pub fn change(&self, pass: &Pass, poly: &Poly) -> Option<Poly> {
        Some(&self.after(&pass.next, poly)? - poly)
    }

    /// The least that a pass adds to `poly`.
    pub fn least_change(&self, pass: &Pass, poly: &Poly) -> Option<i128> {
        self.symbols
            .least(&pass.state.facts, &self.change(pass, poly)?)
    }

    pub fn never_lowers(&self, pass: &Pass, poly: &Poly) -> bool {
        self.change(pass, poly)
            .is_some_and(|change| self.symbols.proves(&pass.state.facts, &change))
    }

    pub fn raises(&self, pass: &Pass, poly: &Poly) -> bool {
        self.change(pass, poly)
            .is_some_and(|change| self.symbols.proves(&pass.state.facts, &change.plus(-1)))
    }

    pub fn growth<'a>(&'a self, pass: &'a Pass) -> Estimate<'a> {
        self.symbols.growth(&pass.state.facts, self.scope)
    }

    /// The tests on carried numbers that a path has passed.
    pub fn guards(&self, facts: &[Poly]) -> Vec<Poly> {
        let is_guard = |fact: &&Poly| {
            !self.symbols.is_fixed(fact, self.scope)
                && self.symbols.is_fixed(fact, self.pass_scope)
                && self.at_first(fact).is_some()
        };
        facts.iter().filter(is_guard).cloned().collect()
    }

    /// Adds facts to every pass, and drops the passes that cannot then happen.
    pub fn assume(&mut self, facts: &[Poly]) {
        let symbols = self.symbols;
        self.passes.retain_mut(|pass| {
            let new: Vec<_> = facts
                .iter()
                .filter(|fact| !pass.state.facts.contains(fact))
                .cloned()
                .collect();
            let can_happen = new.is_empty() || !symbols.refutes(&pass.state.facts, &new);
            pass.state.facts = with(&pass.state.facts, &new);
            can_happen
        });
    }

    /// The pairs in which one number takes over the other's value.
    pub fn feeding_pairs(&self) -> impl Iterator<Item = (Poly, Poly)> {
        let pairs = self.carried.iter().enumerate().flat_map(|(index, a)| {
            self.carried
                .iter()
                .map(move |b| (index, a.value(), b.value()))
        });
        pairs
            .filter(|(index, a, b)| {
                a != b && self.passes.iter().any(|pass| pass.next[*index] == *b)
            })
            .map(|(_, a, b)| (a, b))
    }

    /// Nodes may move from a cursor or a worklist to a worklist, so that only a sum of two falls.
    ///
    /// While a node waits on a stack for its turn, what falls is that sum less the stack's length.
    pub fn node_potentials(&self) -> Vec<Poly> {
        let sizes = || {
            self.carried
                .iter()
                .filter_map(|each| Some((each.value(), each.nodes()?)))
        };
        let stacks = || self.carried.iter().filter(|each| each.is_length());
        let mut all = Vec::new();
        for (to, receiver) in sizes() {
            for (from, _) in sizes().filter(|(_, giver)| giver.may_feed(receiver)) {
                let sum = &from + &to;
                let waiting = stacks().filter(|_| receiver.is_partial());
                all.extend(waiting.map(|stack| &sum - &stack.value()));
                all.push(sum);
            }
        }
        all.retain(|potential| self.is_monotone(&-potential));
        all
    }

    fn candidates(&self) -> BTreeSet<Poly> {
        let symbols = self.symbols;
        let mut all = BTreeSet::new();
        for (index, each) in self.carried.iter().enumerate() {
            let (value, moved) = (each.value(), &each.value() - &each.first);
            all.extend([-&moved, moved, value.clone()]);
            all.extend(
                symbols
                    .least(&self.given, &each.first)
                    .map(|least| value.plus(-least.min(2))),
            );
            for pass in self.passes.iter().filter(|pass| pass.next[index] != value) {
                for sign in [1, -1] {
                    let limits = symbols.limits(
                        &pass.state.facts,
                        &pass.next[index].scaled(sign),
                        self.scope,
                    );
                    all.extend(
                        limits
                            .iter()
                            .take(LIMITS_TRIED)
                            .map(|each| &each.limit - &value.scaled(sign * each.scale)),
                    );
                }
            }
        }
        for pass in &self.passes {
            let is_relation = |guard: &Poly| {
                guard
                    .terms()
                    .iter()
                    .filter(|term| !symbols.is_fixed(&Poly::term(term.0, 1), self.scope))
                    .count()
                    > 1
            };
            for guard in self
                .guards(&pass.state.facts)
                .iter()
                .filter(|guard| is_relation(guard))
            {
                all.extend([guard.clone(), guard.plus(1), guard.plus(2)]);
            }
        }
        all.extend(self.feeding_pairs().flat_map(|(a, b)| [&a - &b, &b - &a]));
        all.extend(self.gaps());
        all.retain(|fact| fact.is_small() && fact.as_constant().is_none());
        all
    }

    /// Guesses facts, and drops those that a pass may break until the rest hold together.
    pub fn find_invariants(&mut self) -> Invariants {
        let is_true_at_first = |fact: &Poly| {
            self.at_first(fact)
                .is_some_and(|first| self.symbols.proves(&self.given, &first))
        };
        let (mut always, later): (Facts, Facts) =
            self.candidates().into_iter().partition(is_true_at_first);
        loop {
            let possible = |pass: &Pass| match self.symbols.refutes(&pass.state.facts, &always) {
                true => None,
                false => Some(with(&pass.state.facts, &always)),
            };
            let assumed: Vec<_> = self.passes.iter().map(possible).collect();
            let is_kept = |fact: &&Poly| {
                self.passes.iter().zip(&assumed).all(|(pass, facts)| {
                    let next = self.after(&pass.next, fact);
                    facts.as_ref().is_none_or(|facts| {
                        next.is_some_and(|next| self.symbols.proves(facts, &next))
                    })
                })
            };
            let kept: Facts = always.iter().filter(is_kept).cloned().collect();
            if kept.len() == always.len() {
                break;
            }
            always = kept;
        }
        self.assume(&always);
        let is_made_true = |fact: &Poly| {
            self.passes.iter().all(|pass| {
                self.after(&pass.next, fact)
                    .is_some_and(|next| self.symbols.proves(&pass.state.facts, &next))
            })
        };
        let after_the_first = later.into_iter().filter(is_made_true).collect();
        Invariants {
            always,
            after_the_first,
        }
    }

    /// How the carried numbers follow the number of passes so far, which is `count`.
    pub fn progress(&self, count: Symbol) -> Facts {
        let (mut facts, count) = (Facts::new(), Poly::of(count));
        let mut uneven = Vec::new();
        let follow = |facts: &mut Facts, value: &Poly| {
            let moved = value - &self.at_first(value)?;
            let changes: Vec<_> = self
                .passes
                .iter()
                .map(|pass| self.change(pass, value))
                .collect::<Option<_>>()?;
            let first = changes.first()?;
            if changes.iter().all(|change| change == first)
                && self.symbols.is_fixed(first, self.scope)
            {
                let lead = &moved - &first.times(&count)?;
                [-&lead, lead].iter().for_each(|fact| learn(facts, fact));
                if first.as_constant().is_some() {
                    return Some(true);
                }
            }
            for sign in [1, -1] {
                let mut least = self
                    .passes
                    .iter()
                    .map(|pass| self.least_change(pass, &value.scaled(sign)));
                let least = least.try_fold(i128::MAX, |all, next| Some(all.min(next?)));
                if let Some(fact) = least.and_then(|least| moved.mixed(sign, &count, -least)) {
                    learn(facts, &fact);
                }
            }
            Some(false)
        };
        for each in &self.carried {
            if follow(&mut facts, &each.value()) == Some(false) {
                uneven.push(each.value());
            }
        }
        for potential in self.node_potentials() {
            follow(&mut facts, &potential);
        }
        for (index, a) in uneven.iter().enumerate() {
            for pair in uneven[..index].iter().flat_map(|b| [a + b, a - b]) {
                let changes: Vec<_> = self
                    .passes
                    .iter()
                    .map(|pass| self.change(pass, &pair))
                    .collect();
                if changes.iter().all(|change| {
                    change
                        .as_ref()
                        .is_some_and(|change| change.as_constant().is_some())
                        && *change == changes[0]
                }) {
                    follow(&mut facts, &pair);
                }
            }
        }
        facts
    }
}
