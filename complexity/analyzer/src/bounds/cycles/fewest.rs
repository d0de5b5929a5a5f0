//! The least that a loop costs before it can leave by a given way.

use std::collections::BTreeSet;

use complexity_math::{Growth, Rate, Term};

use super::cycle::Cycle;
use super::ranking::PARTS;
use crate::bounds::symbolic::estimate::{alone, below_both};
use crate::bounds::symbolic::facts::with;
use crate::bounds::symbolic::poly::{Poly, Symbol};
use crate::bounds::symbolic::state::State;

/// What is known of a loop, whichever way it is left.
pub(crate) struct LowerBound<'a> {
    cycle: &'a Cycle<'a>,
    count: Symbol,
    /// What holds at the start of every pass.
    known: &'a [Poly],
    /// The least that any one pass costs.
    each_pass: Growth,
}

impl<'a> LowerBound<'a> {
    pub fn new(cycle: &'a Cycle, count: Symbol, known: &'a [Poly]) -> Self {
        let costs = cycle.passes.iter().map(|pass| {
            cycle
                .symbols
                .growth(&pass.state.facts, cycle.pass_scope)
                .below(&pass.state.least)
        });
        let each_pass = costs
            .reduce(|a, b| below_both(&a, &b))
            .unwrap_or(Growth::one());
        LowerBound {
            cycle,
            count,
            known,
            each_pass,
        }
    }

    /// `last` is the pass that leaves the loop.
    pub fn before(&self, last: &State) -> Growth {
        let exit = &last.facts[..];
        let (cycle, symbols, count) = (self.cycle, self.cycle.symbols, Poly::of(self.count));
        let cheapest = |facts: &[Poly]| {
            symbols
                .growth(&with(self.known, facts), cycle.scope)
                .below(&self.each_pass)
        };
        let mut total = symbols.linear(&count);
        for each in symbols.limits(exit, &-&count, cycle.scope) {
            let passes = -&each.limit;
            if !passes.terms().iter().any(|term| term.1 > 0) || !passes.is_small() {
                continue;
            }
            // The middle third of those passes.
            let thrice = count.scaled(3 * each.scale);
            let middle = [&thrice - &passes, &passes.scaled(2) - &thrice];
            let each_pass = if self.each_pass == Growth::one() {
                Growth::one()
            } else {
                cheapest(&middle)
            };
            total = total.plus(&symbols.linear(&passes).times(&each_pass));
        }
        let passes = self.slow_passes(exit);
        if passes != Growth::one() {
            total = total.plus(&passes.times(&cheapest(&[])));
        }
        if self.each_pass != Growth::one() {
            let firsts: Vec<_> = cycle
                .carried
                .iter()
                .flat_map(|each| [&each.value() - &each.first, &each.first - &each.value()])
                .collect();
            // The first pass is made in full, unless it is the one that leaves.
            let (mut first, at_once) = (cheapest(&firsts), with(exit, &firsts));
            let is_large = |term: &Term| {
                term.rates().all(|(quantity, _)| {
                    symbols
                        .greatest(&at_once, &symbols.quantity(quantity))
                        .is_none()
                })
            };
            if !symbols.refutes(exit, &firsts) && passes == Growth::one() {
                let leaving = symbols.growth(&at_once, cycle.scope).below(&last.least);
                first = first
                    .terms()
                    .iter()
                    .filter(|term| !is_large(term) || leaving.covers(&alone(term)))
                    .cloned()
                    .collect();
            }
            total = total.plus(&first);
        }
        total
            .plus(&self.by_distance(exit))
            .plus(&self.by_rows(exit))
    }

    /// A loop that goes through every item of every row works on all the items.
    fn by_rows(&self, exit: &[Poly]) -> Growth {
        let (cycle, symbols) = (self.cycle, self.cycle.symbols);
        let is_zero = |poly: Option<Poly>| poly == Some(Poly::default());
        let whole = |term: &Term| {
            let (quantity, row) = term
                .rates()
                .filter(|(_, rate)| rate.power.value >= 1.0)
                .find_map(|(quantity, _)| {
                    Some((quantity, symbols.row(&symbols.quantity(quantity))?))
                })?;
            let takes_each = is_zero(cycle.at_first(&row.index))
                && cycle
                    .passes
                    .iter()
                    .all(|pass| cycle.change(pass, &row.index) == Some(Poly::constant(1)))
                && symbols.proves(exit, &(&row.index - &row.rows));
            let rest = symbols
                .growth(self.known, cycle.scope)
                .below(&alone(&term.with(quantity, Rate::one())));
            takes_each.then(|| symbols.linear(&row.total).times(&rest))
        };
        symbols.fastest(self.each_pass.terms().iter().filter_map(whole))
    }

    /// If no pass moves a quantity further than it works, the work is at least the whole move.
    fn by_distance(&self, exit: &[Poly]) -> Growth {
        let (cycle, symbols) = (self.cycle, self.cycle.symbols);
        let Some(first) = cycle.passes.first().filter(|_| {
            cycle
                .passes
                .iter()
                .any(|pass| pass.state.least != Growth::one())
        }) else {
            return Growth::one();
        };
        let is_paid_for = |level: &Poly| {
            cycle.passes.iter().all(|pass| {
                let work = symbols
                    .linear_parts(&pass.state.least)
                    .filter(|part| symbols.least(&pass.state.facts, part).is_some());
                let work = work.fold(Poly::default(), |sum, part| &sum + &part);
                let excess = cycle
                    .change(pass, level)
                    .and_then(|change| change.mixed(1, &work, -PARTS));
                excess.is_some_and(|excess| symbols.greatest(&pass.state.facts, &excess).is_some())
            })
        };
        let levels = cycle
            .guards(&first.state.facts)
            .into_iter()
            .filter(|guard| symbols.greatest(exit, guard).is_some());
        let levels: BTreeSet<_> = levels.map(|guard| -&guard.direction()).collect();
        let moved = levels
            .iter()
            .filter(|level| is_paid_for(level))
            .filter_map(|level| Some(level - &cycle.at_first(level)?));
        symbols.fastest(moved.map(|moved| symbols.growth(exit, cycle.scope).floor(&moved)))
    }

    /// The passes that it takes for a number to get where it is, when they are fewer than linear.
    fn slow_passes(&self, exit: &[Poly]) -> Growth {
        let (cycle, symbols) = (self.cycle, self.cycle.symbols);
        let growth = symbols.growth(exit, cycle.scope);
        // Whether `excess`, of the new value and the old, never passes a constant.
        let always = |value: &Poly, excess: &dyn Fn(&Poly) -> Option<Poly>| {
            cycle.passes.iter().all(|pass| {
                let excess = cycle
                    .after(&pass.next, value)
                    .and_then(|next| excess(&next));
                excess.is_some_and(|excess| symbols.greatest(&pass.state.facts, &excess).is_some())
            })
        };
        let is_small = |each: &&crate::bounds::values::carried::Carried| {
            each.first.as_constant().is_some() && symbols.proves(self.known, &each.value())
        };
        let small: Vec<_> = cycle
            .carried
            .iter()
            .filter(is_small)
            .map(|each| each.value())
            .collect();
        let steady: Vec<_> = small
            .iter()
            .filter(|value| always(value, &|next| Some(next - value)))
            .collect();
        let all_steady = steady
            .iter()
            .fold(Poly::default(), |sum, value| &sum + value);
        let all_small = small
            .iter()
            .fold(Poly::default(), |sum, value| &sum + value);
        let mut passes = Growth::one();
        for value in &small {
            let class = if steady.contains(&value) {
                let square = value
                    .times(value)
                    .filter(|_| exit.iter().any(|fact| !fact.is_linear()));
                square.map(|square| growth.floor(&square).pow(0.5))
            } else if always(value, &|next| (next - value).mixed(1, &all_steady, -PARTS)) {
                Some(growth.floor(value).pow(0.5))
            } else if [value, &all_small]
                .iter()
                .any(|sum| always(sum, &|next| next.mixed(1, sum, -PARTS)))
            {
                growth.floor(value).log()
            } else {
                None
            };
            passes = passes.plus(&class.unwrap_or(Growth::one()));
        }
        let is_falling = |level: &Poly| {
            cycle.passes.iter().any(|pass| {
                cycle
                    .change(pass, level)
                    .is_some_and(|change| change.as_constant().is_none())
            })
        };
        let guards = cycle
            .passes
            .iter()
            .take(1)
            .flat_map(|pass| cycle.guards(&pass.state.facts));
        for level in
            guards.filter(|level| is_falling(level) && symbols.greatest(exit, level).is_some())
        {
            if let (Some(first), true) = (
                cycle.at_first(&level),
                always(&level, &|next| level.mixed(1, next, -PARTS)),
            ) {
                passes = passes.plus(&growth.floor(&first).log().unwrap_or(Growth::one()));
            }
        }
        passes
    }
}
