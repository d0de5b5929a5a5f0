//! How often each pass of a cycle can happen: by a quantity that it moves toward a limit.

use std::collections::BTreeSet;

use complexity_math::{Growth, Rate};

use super::cycle::{Cycle, Pass};
use crate::bounds::symbolic::facts::with;
use crate::bounds::symbolic::poly::{Poly, Symbol};
use crate::bounds::symbolic::symbols::{Definition, WHOLE_PROGRAM};
use crate::machine::code::Ghost;

/// A quantity is geometric if each pass changes it by at least one part in this many.
pub(crate) const PARTS: i128 = 128;

#[derive(Clone)]
pub(crate) struct Rank {
    pub times: Growth,
    pub reason: Reason,
}

/// Why a pass happens no more often. Each quantity is one that rises.
#[derive(Clone, PartialEq)]
pub(crate) enum Reason {
    Steps(Poly),
    /// By this much each time.
    Strides(Poly, Poly),
    /// By an amount that itself rises.
    Accelerates(Poly, Poly),
    Multiplies(Poly),
    Divides(Poly),
    Squares(Poly),
    TakesRoots(Poly),
    Remainders(Poly),
    /// Its lowest bit is added or taken away.
    Bits(Poly),
    /// Other passes may set it back, a limited number of times.
    IsSetBack(Poly),
    NeverTwiceRunning,
    /// It swaps neighbours that are out of order.
    Swaps,
    /// And tests every pair of neighbours.
    Sweeps,
}

impl Cycle<'_> {
    /// A bound for each pass, or `None` if one of them has none.
    pub fn rank(&self) -> Option<Vec<Rank>> {
        let mut ranks: Vec<_> = self
            .passes
            .iter()
            .map(|pass| self.rank_alone(pass).or_else(|| self.by_sorting(pass)))
            .collect();
        for _ in 0..self.passes.len() {
            let mut has_improved = false;
            for index in 0..ranks.len() {
                let weight = |rank: &Rank| self.symbols.weight(&rank.times);
                let own = ranks[index].as_ref().map_or(f64::INFINITY, weight);
                let others = ranks
                    .iter()
                    .enumerate()
                    .filter(|(other, _)| *other != index);
                let is_slowest = others
                    .filter_map(|(_, rank)| rank.as_ref())
                    .any(|rank| weight(rank) + 1.0 < own);
                if own.is_finite() && !is_slowest {
                    continue;
                }
                let found = [
                    self.by_successors(index, &ranks),
                    own.is_infinite()
                        .then(|| self.with_increases(index, &ranks))
                        .flatten(),
                ];
                if let Some(better) = self
                    .best(found.into_iter().flatten())
                    .filter(|rank| weight(rank) < own)
                {
                    (ranks[index], has_improved) = (Some(better), true);
                }
            }
            if !has_improved {
                break;
            }
        }
        ranks.into_iter().collect()
    }

    fn best(&self, ranks: impl IntoIterator<Item = Rank>) -> Option<Rank> {
        let weight = |rank: &Rank| self.symbols.weight(&rank.times);
        ranks
            .into_iter()
            .min_by(|a, b| weight(a).total_cmp(&weight(b)))
    }

    /// The quantities that might rise toward a limit: counters first, as they are the plainest.
    fn rising(&self, pass: &Pass) -> Vec<Poly> {
        let counters = self
            .carried
            .iter()
            .filter(|each| each.ghost.is_none_or(Ghost::is_budget))
            .flat_map(|each| [each.value(), -&each.value()]);
        let guards = self
            .guards(&pass.state.facts)
            .into_iter()
            .map(|guard| -&guard.direction());
        let is_new = |guard: &Poly| {
            guard
                .symbols()
                .filter(|&symbol| !self.symbols.is_outside(symbol, self.scope))
                .count()
                > 1
        };
        let guards: BTreeSet<_> = guards.filter(is_new).collect();
        // Each new mark may bring one more thing to do.
        let marks = self
            .carried
            .iter()
            .filter(|each| each.is_marks())
            .flat_map(|marks| [marks.value(), -&marks.value()]);
        let net =
            marks.flat_map(|marks| self.carried.iter().map(move |each| &marks - &each.value()));
        counters
            .chain(guards)
            .chain(net)
            .chain(self.node_potentials().iter().map(|potential| -potential))
            .filter(|level| self.raises(pass, level))
            .collect()
    }

    pub fn is_monotone(&self, level: &Poly) -> bool {
        self.passes
            .iter()
            .all(|pass| self.never_lowers(pass, level))
    }

    fn rank_alone(&self, pass: &Pass) -> Option<Rank> {
        let mut levels: Vec<_> = self
            .rising(pass)
            .into_iter()
            .filter(|level| self.is_monotone(level))
            .collect();
        // Of bounds that are as good, the plainest is by a counter that the loop tests.
        let guards = self.guards(&pass.state.facts);
        let is_tested = |level: &Poly| {
            guards
                .first()
                .is_some_and(|guard| level.symbols().all(|symbol| guard.mentions(symbol)))
        };
        levels.sort_by_cached_key(|level| {
            (
                !self.passes.iter().all(|other| self.raises(other, level)),
                !self
                    .carried
                    .iter()
                    .any(|it| it.ghost.is_some() && level.mentions(it.symbol)),
                !is_tested(level),
            )
        });
        let ranks: Vec<_> = levels
            .iter()
            .flat_map(|level| self.by_level(pass, level))
            .collect();
        let is_slow = ranks
            .iter()
            .all(|rank| matches!(rank.reason, Reason::Steps(_)) && rank.times != Growth::one());
        let pairs = if is_slow {
            self.by_pairs(pass)
        } else {
            Vec::new()
        };
        self.best(ranks.into_iter().chain(pairs))
    }

    pub fn is_multiplied(&self, pass: &Pass, level: &Poly) -> bool {
        let gain = self
            .after(&pass.next, level)
            .and_then(|next| next.mixed(PARTS, level, -PARTS - 1));
        let has_floor = self
            .at_first(level)
            .is_some_and(|first| self.symbols.least(&pass.state.facts, &first).is_some());
        has_floor && gain.is_some_and(|gain| self.symbols.least(&pass.state.facts, &gain).is_some())
    }

    pub fn is_divided(&self, pass: &Pass, value: &Poly) -> bool {
        let (symbols, facts) = (self.symbols, &pass.state.facts);
        let Some(next) = self
            .after(&pass.next, value)
            .filter(|_| symbols.least(facts, value).is_some())
        else {
            return false;
        };
        let is_quotient = matches!(next.as_symbol().and_then(|symbol| symbols.definition(symbol)),
            Some(Definition::Quotient(top, bottom)) if top == *value && symbols.proves(facts, &bottom.plus(-2)));
        is_quotient
            || value
                .mixed(PARTS - 1, &next, -PARTS)
                .is_some_and(|loss| symbols.least(facts, &loss).is_some())
    }

    /// A number that every pass divides has `count` fewer cuts left in it, which an outer loop can use.
    pub fn cuts(&self, count: Symbol) -> Vec<Poly> {
        let cuts = |value: &Poly| Poly::of(self.symbols.defined(Definition::Cuts(value.clone())));
        let is_cut = |value: &Poly, pass: &Pass| {
            let next = self
                .after(&pass.next, value)
                .and_then(|next| next.as_symbol());
            matches!(next.and_then(|next| self.symbols.definition(next)), Some(Definition::Quotient(top, bottom))
                if top == *value && [bottom.plus(-2), top.plus(-1)].iter().all(|fact| self.symbols.proves(&pass.state.facts, fact)))
        };
        let cut = self.carried.iter().filter(|each| {
            !self.passes.is_empty() && self.passes.iter().all(|pass| is_cut(&each.value(), pass))
        });
        cut.map(|each| &(&cuts(&each.first) - &cuts(&each.value())) - &Poly::of(count))
            .collect()
    }

    /// The bounds that follow from `level`, which `pass` raises and none lowers.
    fn by_level(&self, pass: &Pass, level: &Poly) -> Vec<Rank> {
        let (symbols, facts, growth) = (self.symbols, &pass.state.facts, self.growth(pass));
        let (Some(first), Some(next)) = (self.at_first(level), self.after(&pass.next, level))
        else {
            return Vec::new();
        };
        let Some(distance) = growth.ceiling(&(level - &first)) else {
            return Vec::new();
        };
        let mut ranks = vec![Rank {
            times: distance.clone(),
            reason: Reason::Steps(level.clone()),
        }];
        if distance == Growth::one() {
            return ranks;
        }
        let mut add = |times: Option<Growth>, reason| {
            ranks.extend(times.map(|times| Rank {
                times: times.plus(&Growth::one()),
                reason,
            }))
        };
        let step = &next - level;
        if step.as_constant().is_some() {
            return ranks;
        }
        if symbols.is_fixed(&step, self.scope) {
            let times = distance.times(&symbols.class(&step, Rate::power(-1.0)));
            add(Some(times), Reason::Strides(level.clone(), step.clone()));
        }
        if self.is_multiplied(pass, level) {
            let digits = growth.ceiling(level).and_then(|limit| limit.log());
            let is_squared = level
                .times(level)
                .is_some_and(|square| symbols.least(facts, &(&next - &square)).is_some());
            add(
                digits.as_ref().filter(|_| is_squared).and_then(Growth::log),
                Reason::Squares(level.clone()),
            );
            let is_factor = |factor: &Poly| {
                symbols.is_fixed(factor, self.scope) && factor.times(level).as_ref() == Some(&next)
            };
            let factor = next.symbols().map(Poly::of).find(is_factor);
            let per_pass = factor.map_or(Growth::one(), |factor| {
                symbols.class(&factor, Rate::log(-1.0))
            });
            add(
                self.doublings(pass, level)
                    .or(digits)
                    .map(|digits| digits.times(&per_pass)),
                Reason::Multiplies(level.clone()),
            );
        }
        let left = -level;
        if let Some(Definition::LowestBit(of)) = step
            .as_symbol()
            .and_then(|symbol| symbols.definition(symbol))
            && self.passes.iter().all(|other| {
                self.change(other, level)
                    .is_some_and(|change| change == step)
            })
            && [level, &left].contains(&&of)
        {
            add(
                growth.ceiling(&of).and_then(|limit| limit.log()),
                Reason::Bits(of),
            );
        }
        if self.is_divided(pass, &left) {
            let digits = growth.ceiling(&-&first).and_then(|start| start.log());
            let is_root = self.is_root_of(&-&next, &left);
            add(
                digits.as_ref().filter(|_| is_root).and_then(Growth::log),
                Reason::TakesRoots(level.clone()),
            );
            let divisor = match (-&next)
                .as_symbol()
                .and_then(|symbol| symbols.definition(symbol))
            {
                Some(Definition::Quotient(top, bottom))
                    if top == left && symbols.is_fixed(&bottom, self.scope) =>
                {
                    symbols.class(&bottom, Rate::log(-1.0))
                }
                _ => Growth::one(),
            };
            add(
                digits.map(|digits| digits.times(&divisor)),
                Reason::Divides(level.clone()),
            );
        }
        for speed in self
            .carried
            .iter()
            .map(|each| each.value())
            .filter(|speed| step.symbols().any(|s| speed.mentions(s)) && speed != level)
        {
            let has_floor = self
                .at_first(&speed)
                .is_some_and(|first| symbols.least(facts, &first).is_some());
            let keeps_up = step
                .mixed(PARTS, &speed, -1)
                .is_some_and(|lead| symbols.least(facts, &lead).is_some());
            if has_floor && keeps_up && self.raises(pass, &speed) && self.is_monotone(&speed) {
                let times = if self.is_multiplied(pass, &speed) {
                    distance.log()
                } else {
                    Some(distance.pow(0.5))
                };
                add(times, Reason::Accelerates(level.clone(), speed));
            }
        }
        ranks
    }

    /// The logarithm of how many times its first value a number can get, if that value is no constant.
    fn doublings(&self, pass: &Pass, level: &Poly) -> Option<Growth> {
        let (symbols, first) = (self.symbols, self.at_first(level)?);
        if symbols.is_fixed(&first, WHOLE_PROGRAM) || !symbols.proves(&self.given, &first) {
            return None;
        }
        let limits = symbols
            .limits(&pass.state.facts, level, self.scope)
            .into_iter();
        let is_apart = |limit: &Poly| {
            limit.as_constant().is_none() && !limit.symbols().any(|it| first.mentions(it))
        };
        let weight = |limit: &Poly| symbols.weight(&symbols.linear(limit));
        let limits = limits.map(|each| each.limit.direction()).filter(is_apart);
        let limit = limits.min_by(|a, b| weight(a).total_cmp(&weight(b)))?;
        let cap = symbols.linear(&limit);
        let ratio = symbols.defined(Definition::Quotient(limit, first.plus(1)));
        symbols.edit(ratio, |meaning| meaning.at_most = Some(cap));
        Some(symbols.class(&Poly::of(ratio), Rate::log(1.0)))
    }

    /// Whether `next` is a multiple of the root of about `value`.
    pub fn is_root_of(&self, next: &Poly, value: &Poly) -> bool {
        let is_about = |inner: &Poly| match inner
            .as_symbol()
            .and_then(|symbol| self.symbols.definition(symbol))
        {
            Some(Definition::Quotient(top, bottom)) => {
                bottom.as_constant().is_some() && top == *value
            }
            _ => inner.direction() == value.direction(),
        };
        let definition = next
            .direction()
            .as_symbol()
            .and_then(|symbol| self.symbols.definition(symbol));
        matches!(definition, Some(Definition::Root(inner)) if is_about(&inner))
    }

    /// Two numbers that feed each other, as in Fibonacci's steps and Euclid's.
    fn by_pairs(&self, pass: &Pass) -> Vec<Rank> {
        let (symbols, mut ranks) = (self.symbols, Vec::new());
        for (i, a) in self.carried.iter().enumerate() {
            for (j, b) in self.carried.iter().enumerate().filter(|(j, _)| *j != i) {
                let remainder = Some(Definition::Remainder(a.value(), b.value()));
                let descends = |pass: &Pass| {
                    pass.next[i] == b.value()
                        && pass.next[j].as_symbol().and_then(|s| symbols.definition(s)) == remainder
                };
                // x mod y < x/2 where y ≤ x, so every two passes halve it.
                if self.passes.iter().all(descends) {
                    let times = self
                        .growth(pass)
                        .ceiling(&b.first)
                        .and_then(|start| start.log());
                    ranks.extend(times.map(|times| Rank {
                        times,
                        reason: Reason::Remainders(b.value()),
                    }));
                }
                let is_fed = |pass: &Pass| {
                    pass.next[i]
                        .symbols()
                        .any(|s| s == b.symbol || symbols.definition(s).is_some())
                };
                if self.passes.iter().any(is_fed) {
                    ranks.extend(self.by_sum(pass, &(&a.value() + &b.value().scaled(2))));
                    ranks.extend(self.by_sum(pass, &-&(&a.value() + &b.value())));
                }
            }
        }
        ranks
    }

    /// Every pass but the last is followed by one whose common tests hold, which may limit a sum.
    fn by_sum(&self, pass: &Pass, level: &Poly) -> Vec<Rank> {
        if !self.raises(pass, level) || !self.is_monotone(level) {
            return Vec::new();
        }
        let is_common = |guard: &&Poly| {
            self.passes
                .iter()
                .all(|other| other.state.facts.contains(guard))
        };
        let guards = self.guards(&pass.state.facts);
        let ahead: Vec<_> = guards
            .iter()
            .filter(is_common)
            .filter_map(|guard| self.after(&pass.next, guard))
            .collect();
        let mut state = pass.state.restarted();
        state.facts = with(&state.facts, &ahead);
        self.by_level(
            &Pass {
                state,
                next: pass.next.clone(),
            },
            level,
        )
    }

    /// A pass happens at most once more than all those that can follow it.
    fn by_successors(&self, index: usize, ranks: &[Option<Rank>]) -> Option<Rank> {
        let pass = &self.passes[index];
        let can_follow = |other: &Pass| {
            let guards = self.guards(&other.state.facts);
            let ahead: Vec<_> = guards
                .iter()
                .filter_map(|guard| self.after(&pass.next, guard))
                .collect();
            !self.symbols.refutes(&pass.state.facts, &ahead)
        };
        if can_follow(pass) {
            return None;
        }
        let mut successors = self
            .passes
            .iter()
            .zip(ranks)
            .filter(|(other, _)| can_follow(other));
        let times = successors.try_fold(Growth::one(), |all, (_, rank)| {
            Some(all.plus(&rank.as_ref()?.times))
        })?;
        Some(Rank {
            times,
            reason: Reason::NeverTwiceRunning,
        })
    }

    /// The room left to a quantity is what it starts with, plus what bounded passes give back.
    fn with_increases(&self, index: usize, ranks: &[Option<Rank>]) -> Option<Rank> {
        let pass = &self.passes[index];
        let by_guard = |room: Poly| {
            if !self.raises(pass, &-&room) {
                return None;
            }
            let mut times = self
                .symbols
                .growth(&self.given, self.scope)
                .ceiling(&self.at_first(&room)?)?;
            for (other, rank) in self
                .passes
                .iter()
                .zip(ranks)
                .filter(|(other, _)| !self.never_lowers(other, &-&room))
            {
                let (rank, next) = (rank.as_ref()?, self.after(&other.next, &room)?);
                let given_back =
                    [&next - &room, next].map(|amount| self.growth(other).ceiling(&amount));
                times = times.plus(
                    &rank
                        .times
                        .times(&self.symbols.slowest(given_back.into_iter().flatten())?),
                );
            }
            Some(Rank {
                times,
                reason: Reason::IsSetBack(-&room.direction()),
            })
        };
        self.best(
            self.guards(&pass.state.facts)
                .into_iter()
                .filter_map(by_guard),
        )
    }
}
