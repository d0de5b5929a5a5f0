//! The most that all the passes of a cycle cost together.

use std::collections::BTreeSet;

use complexity_math::{Growth, Rate, Term};

use super::cycle::{Cycle, Pass};
use super::ranking::{PARTS, Rank};
use super::sieve::is_sieving;
use crate::bounds::symbolic::estimate::alone;
use crate::bounds::symbolic::poly::{Poly, Symbol};
use crate::bounds::symbolic::symbols::Definition;

/// A way to add up that is better than the number of passes times the most expensive of them.
#[derive(Clone, PartialEq)]
pub(crate) enum Rule {
    /// The work is paid for by the rise of a quantity.
    Budget {
        level: Poly,
        /// How far it rises in all.
        rise: Growth,
    },
    /// Each pass multiplies or divides this quantity.
    Geometric(Poly),
    /// Each pass has its own value of this quantity.
    Series(Poly),
    /// And that value is a prime.
    Primes(Poly),
    /// Each pass has its own row, and the rows have this many items in all.
    Rows(Poly),
    /// Each pass has its own counter, and the counters have this sum.
    Counters(Poly),
    /// Each pass costs the logarithm of a fixed number over this quantity, which is new each time.
    Heights(Poly),
    /// Each pass has its own stride, which is a share of the one before.
    Strides(Poly),
}

pub(crate) struct Summer<'a> {
    pub cycle: &'a Cycle<'a>,
    pub ranks: &'a [Rank],
    /// The number of passes, if it has a symbol. A total in terms of it can be paid for further out.
    pub count: Option<Symbol>,
    /// Whether the code of the cycle writes to tables at only one place.
    pub has_one_store: bool,
    pub rules: Vec<Rule>,
}

impl Summer<'_> {
    pub fn passes(&self) -> Growth {
        self.cycle
            .symbols
            .fastest(self.ranks.iter().map(|rank| rank.times.clone()))
    }

    /// `Err` has the term that has no bound.
    pub fn total(&mut self) -> Result<Growth, Term> {
        let (cycle, passes) = (self.cycle, self.passes());
        let mut total = self.count.map_or(passes.clone(), |count| {
            cycle.symbols.linear(&Poly::of(count))
        });
        for (pass, rank) in cycle.passes.iter().zip(self.ranks) {
            for term in pass
                .state
                .most
                .terms()
                .iter()
                .filter(|term| **term != Term::default())
            {
                total = total.plus(&self.sum(pass, rank, term).ok_or(term.clone())?);
            }
        }
        Ok(total)
    }

    /// The sum of `term` over the times that `pass` happens.
    pub fn sum(&mut self, pass: &Pass, rank: &Rank, term: &Term) -> Option<Growth> {
        let (cycle, symbols) = (self.cycle, self.cycle.symbols);
        let most_expensive = cycle.growth(pass).above(&alone(term));
        if symbols.is_peak(term) {
            return most_expensive;
        }
        let plain = most_expensive
            .as_ref()
            .map(|most_expensive| most_expensive.times(&rank.times));
        let weight = |class: &Growth| symbols.weight(class);
        if most_expensive != Some(Growth::one()) {
            let mut clever = self.by_budget(pass, rank, term);
            if let Some((total, rule)) = self.by_rows(pass, term) {
                self.note(rule);
                return Some(total);
            }
            clever.extend(self.by_series(pass, rank, term));
            let best = clever
                .into_iter()
                .min_by(|a, b| weight(&a.0).total_cmp(&weight(&b.0)));
            // It must gain more than a constant factor, which n²/k does not show while k may be n.
            let hides_square = |term: &Term| {
                term.rates().count() > 2 && term.rates().any(|(_, rate)| rate.power.value < 0.0)
            };
            let gain = |plain: &Growth| {
                if plain.terms().iter().any(hides_square) {
                    -0.5
                } else {
                    0.5
                }
            };
            if let Some((total, rule)) = best.filter(|best| {
                plain
                    .as_ref()
                    .is_none_or(|plain| weight(&best.0) + gain(plain) < weight(plain))
            }) {
                self.note(rule);
                return Some(total);
            }
        }
        match self.count.filter(|_| rank.times.covers(&self.passes())) {
            Some(count) => Some(most_expensive?.times(&symbols.linear(&Poly::of(count)))),
            None => plain,
        }
    }

    fn note(&mut self, rule: Rule) {
        for known in &mut self.rules {
            if let (
                Rule::Budget { level, rise },
                Rule::Budget {
                    level: same,
                    rise: more,
                },
            ) = (known, &rule)
                && level == same
            {
                *rise = rise.plus(more);
                return;
            }
        }
        if !self.rules.contains(&rule) {
            self.rules.push(rule);
        }
    }

    /// If each pass has another row, their lengths add up to at most the number of items in all.
    fn by_rows(&self, pass: &Pass, term: &Term) -> Option<(Growth, Rule)> {
        let (cycle, symbols) = (self.cycle, self.cycle.symbols);
        let each_pass = symbols
            .growth(&pass.state.facts, cycle.pass_scope)
            .above(&alone(term))?;
        let [term] = each_pass.terms() else {
            return None;
        };
        let is_steady = |level: &Poly| cycle.raises(pass, level) && cycle.is_monotone(level);
        let (quantity, rate, row) = term.rates().find_map(|(quantity, rate)| {
            let row = symbols.row(&symbols.quantity(quantity))?;
            let is_new = is_steady(&row.index) || is_steady(&-&row.index);
            (is_new && rate.is_polynomial() && rate.power.value >= 1.0)
                .then_some((quantity, rate, row))
        })?;
        // An empty row still takes the time of the other factors.
        let rest = cycle
            .growth(pass)
            .above(&alone(&term.with(quantity, Rate::one())))?;
        let items = symbols.class(&row.total, rate);
        let is_counter = symbols
            .quantity(quantity)
            .as_symbol()
            .and_then(|it| symbols.own_name(it));
        let rule = if is_counter.is_some() {
            Rule::Counters
        } else {
            Rule::Rows
        };
        Some((items.plus(&self.passes()).times(&rest), rule(row.total)))
    }

    /// If each unit of work raises some quantity, the work is at most its whole rise.
    fn by_budget(&self, pass: &Pass, rank: &Rank, term: &Term) -> Vec<(Growth, Rule)> {
        let (cycle, symbols, facts) = (self.cycle, self.cycle.symbols, &pass.state.facts);
        let mut found = Vec::new();
        for (quantity, rate) in term
            .rates()
            .filter(|(_, rate)| rate.is_polynomial() && rate.power.value >= 1.0)
        {
            let work = symbols.quantity(quantity);
            if symbols.is_fixed(&work, cycle.scope) {
                continue;
            }
            let rest = alone(&term.with(quantity, rate.over(Rate::power(1.0))));
            let paid_by = |level: Poly| {
                let change = cycle
                    .change(pass, &level)
                    .filter(|change| change.as_constant().is_none())?;
                symbols.least(facts, &change.mixed(PARTS, &work, -1)?)?;
                let rise = &cycle.after(&pass.next, &level)? - &cycle.at_first(&level)?;
                let mut budget = cycle.growth(pass).ceiling(&rise)?.plus(&rank.times);
                for (other, rank) in cycle
                    .passes
                    .iter()
                    .zip(self.ranks)
                    .filter(|(other, _)| !std::ptr::eq(*other, pass))
                {
                    let refund = cycle
                        .growth(other)
                        .ceiling(&-&cycle.change(other, &level)?)?;
                    if !cycle.never_lowers(other, &level) {
                        budget = budget.plus(&refund.times(&rank.times));
                    }
                }
                Some((
                    budget.times(&cycle.growth(pass).above(&rest)?),
                    Rule::Budget {
                        level,

                        rise: budget,
                    },
                ))
            };
            let (ghosts, others): (Vec<_>, Vec<_>) =
                cycle.carried.iter().partition(|each| each.ghost.is_some());
            let values = ghosts
                .into_iter()
                .chain(others)
                // A mere count of the work would be paid for by itself.
                .filter(|each| each.is_tested)
                .map(|each| each.value())
                .chain(cycle.feeding_pairs().map(|(a, b)| &a + &b))
                .chain(cycle.node_potentials());
            let is_cut = |symbol: &Symbol| matches!(symbols.definition(*symbol), Some(Definition::Cuts(of)) if cycle.at_first(&of).is_some());
            let cuts: BTreeSet<_> = facts
                .iter()
                .flat_map(Poly::symbols)
                .filter(is_cut)
                .collect();
            let values = values.chain(cuts.into_iter().map(Poly::of));
            found.extend(
                values
                    .flat_map(|value| [-&value, value])
                    .filter_map(paid_by),
            );
        }
        found
    }

    /// If a factor that shrinks or explodes has a new argument on each pass, its series is summed.
    fn by_series(&self, pass: &Pass, rank: &Rank, term: &Term) -> Option<(Growth, Rule)> {
        let (cycle, symbols, growth) = (self.cycle, self.cycle.symbols, self.cycle.growth(pass));
        let each_pass = symbols
            .growth(&pass.state.facts, cycle.pass_scope)
            .above(&alone(term))?;
        let is_steady = |level: &Poly| cycle.raises(pass, level) && cycle.is_monotone(level);
        let (mut total, mut used) = (Growth::one(), None);
        for term in each_pass.terms() {
            let geometric = term
                .rates()
                .filter(|(_, rate)| rate.is_polynomial() && rate.power.value > 0.0)
                .find_map(|(quantity, _)| {
                    let argument = symbols.quantity(quantity);
                    let base = match argument.terms() {
                        [(power, 1)] if power.symbols().min() == power.symbols().max() => {
                            Poly::of(power.symbols().next()?)
                        }
                        _ => argument,
                    };
                    let is_geometric = is_steady(&base) && cycle.is_multiplied(pass, &base)
                        || is_steady(&-&base) && cycle.is_divided(pass, &base);
                    is_geometric
                        .then(|| Some((growth.above(&alone(term))?, Rule::Geometric(base))))?
                });
            let series = term.rates().find_map(|(quantity, rate)| {
                let is_special = !rate.is_polynomial() || rate.compare(Rate::one()).is_lt();
                let argument = Some(symbols.quantity(quantity)).filter(|_| is_special)?;
                symbols.least(&pass.state.facts, &argument)?;
                [argument.clone(), -&argument]
                    .iter()
                    .find(|level| is_steady(level))?;
                let (summed, rule) = match rate {
                    _ if rate.power.value < 0.0 && cycle.is_multiplied(pass, &argument) => {
                        (Rate::one(), Rule::Series(argument))
                    }
                    _ if rate.power.value < 0.0 && cycle.is_divided(pass, &argument) => {
                        (Rate::one(), Rule::Strides(argument))
                    }
                    // Mertens: the reciprocals of the primes up to n add up to about log log n.
                    _ if rate == Rate::power(-1.0)
                        && self.has_one_store
                        && is_sieving(cycle, pass, &argument) =>
                    {
                        (Rate::log_log(1.0), Rule::Primes(argument))
                    }
                    _ => (rate.summed()?, Rule::Series(argument)),
                };
                let rest = growth.above(&alone(&term.with(quantity, Rate::one())))?;
                Some((growth.factor_above(quantity, summed)?.times(&rest), rule))
            });
            // The sum of log(n/i) over i is log(nⁿ/n!), which is below n log e.
            let heights = term.rates().find_map(|(quantity, rate)| {
                let ratio = symbols
                    .quantity(quantity)
                    .as_symbol()
                    .filter(|_| rate == Rate::log(1.0))?;
                let Definition::Quotient(top, bottom) = symbols.definition(ratio)? else {
                    return None;
                };
                let is_summed = symbols.is_fixed(&top, cycle.scope)
                    && (is_steady(&bottom) || is_steady(&-&bottom))
                    && symbols.proves(&pass.state.facts, &bottom.plus(-1));
                let rest = growth
                    .above(&alone(&term.with(quantity, Rate::one())))
                    .filter(|_| is_summed)?;
                Some((
                    symbols.linear(&top).plus(&rank.times).times(&rest),
                    Rule::Heights(bottom.direction()),
                ))
            });
            total = total.plus(&match series.or(geometric).or(heights) {
                Some((sum, rule)) => {
                    used = Some(rule);
                    sum
                }
                None => growth.above(&alone(term))?.times(&rank.times),
            });
        }
        Some((total, used?))
    }

    /// Records how large each carried number can get, where its steps have no constant limit.
    pub fn limit_sizes(&mut self) {
        let (cycle, symbols) = (self.cycle, self.cycle.symbols);
        let is_uneven = |value: &Poly| {
            cycle
                .passes
                .iter()
                .any(|pass| cycle.least_change(pass, &-value).is_none())
        };
        let mut open: Vec<_> = cycle
            .carried
            .iter()
            .filter(|each| each.nodes().is_none() && is_uneven(&each.value()))
            .collect();
        let rules = self.rules.clone();
        // One may depend on another that comes later.
        for _ in 0..2 {
            open.retain(|each| {
                let limit = self.size_limit(&each.value(), &each.first);
                symbols.edit(each.symbol, |meaning| meaning.at_most = limit.clone());
                limit.is_none()
            });
        }
        self.rules = rules;
    }

    fn size_limit(&mut self, value: &Poly, first: &Poly) -> Option<Growth> {
        const FACTORS_TRIED: [i128; 3] = [2, 3, 4];
        let (cycle, symbols) = (self.cycle, self.cycle.symbols);
        let start = symbols.growth(&cycle.given, cycle.scope).ceiling(first)?;
        let (mut added, mut factor) = (Growth::one(), 1);
        for (pass, rank) in cycle.passes.iter().zip(self.ranks) {
            let next = cycle.after(&pass.next, value)?;
            let steps = symbols.linear(&(&next - value));
            let summed = steps
                .terms()
                .first()
                .and_then(|term| self.sum(pass, rank, term));
            let summed =
                summed.and_then(|sum| symbols.growth(&cycle.given, cycle.scope).above(&sum));
            match symbols.slowest(cycle.growth(pass).ceiling(&next).into_iter().chain(summed)) {
                Some(amount) => added = added.plus(&amount),
                None => {
                    let is_within = |times: &i128| {
                        symbols
                            .greatest(&pass.state.facts, &(&next - &value.scaled(*times)))
                            .is_some()
                    };
                    factor = factor.max(FACTORS_TRIED.into_iter().find(is_within)?);
                }
            }
        }
        if factor == 1 {
            return Some(start.plus(&added));
        }
        let explosion = symbols.class(&Poly::of(self.count?), Rate::exponential(factor as f64));
        Some(start.plus(&added).times(&explosion))
    }
}
