//! Sums a term over every value of an index for which its constraints hold.

use std::collections::BTreeSet;

use num_integer::Integer;

use super::closed_sum::shape;
use super::solve::hidden_domains;
use super::{Atom, Facts, Poly, Range, Ratio, Symbol, Term, add_term, budget, ranges};

const MAX_PERIOD: i128 = 100;

/// A way of summing, named in the derivation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    Cases,
    Multiples,
    Residues(i128),
    Swap,
    Levels,
    Telescope,
    /// The sum of the index to this power.
    Powers(u32),
    Geometric,
    Harmonic,
    Open,
    /// Not a sum at all: the loop is so short that each pass is followed in turn.
    Unrolled,
}

pub type Rules = BTreeSet<Rule>;

/// What to do with a sum of rounded roots or logarithms.
#[derive(Clone, Copy, PartialEq)]
pub enum RoundedSums {
    /// Count by levels, which gives a formula that is quick to work out.
    ByLevels,
    /// Leave the sum open. Its class may be plainer so, as no large terms have to cancel.
    LeftOpen,
}

/// The sum of `value` over each `t ≥ 0` that meets the `constraints`, or `None` if that is endless.
pub fn sum(
    facts: &Facts,
    t: Symbol,
    constraints: &[Poly],
    value: &Poly,
    rounded_sums: RoundedSums,
    rules: &mut Rules,
) -> Option<Vec<Term>> {
    let mut summer = Summer {
        rounded_sums,
        rules,
        terms: Vec::new(),
        depth: 0,
    };
    summer.add(facts, t, constraints, value)?;
    Some(summer.terms)
}

pub(super) struct Summer<'a> {
    pub rounded_sums: RoundedSums,
    pub rules: &'a mut Rules,
    terms: Vec<Term>,
    depth: usize,
}

/// A constraint that says whether `divisor` divides `top`.
struct Divisibility {
    top: Poly,
    divisor: Poly,
    divides: bool,
}

fn divisibility(constraint: &Poly) -> Option<Divisibility> {
    constraint.atoms().into_iter().find_map(|atom| {
        let Atom::Floor(top, divisor) = atom else {
            return None;
        };
        let remainder = &**top - &**divisor * atom.clone();
        let divides = *constraint == -&remainder;
        (divides || *constraint == remainder - 1).then(|| Divisibility {
            top: Poly::clone(top),
            divisor: Poly::clone(divisor),
            divides,
        })
    })
}

/// The floors of polynomials in `t` by constants, which repeat with these periods.
fn periodic_floors<'a>(t: Symbol, polys: impl IntoIterator<Item = &'a Poly>) -> Vec<(Poly, i128)> {
    let mut atoms = Vec::new();
    polys
        .into_iter()
        .for_each(|poly| poly.collect_atoms(&mut atoms));
    let periodic = |atom: Atom| match atom {
        Atom::Floor(top, bottom) if top.atoms().contains(&&Atom::Symbol(t)) => {
            Some((Poly::clone(&top), bottom.whole()?))
        }
        _ => None,
    };
    atoms.into_iter().filter_map(periodic).collect()
}

pub(super) fn has_unit_slope(poly: &Poly, t: Symbol) -> bool {
    poly.linear_in(t)
        .is_some_and(|(slope, _)| slope * slope == Ratio::ONE)
}

impl Summer<'_> {
    fn add(&mut self, facts: &Facts, t: Symbol, constraints: &[Poly], value: &Poly) -> Option<()> {
        if self.depth > 12 || !budget::spend(100) {
            return None;
        }
        self.depth += 1;
        let result = self.add_by_some_rule(facts, t, constraints, value);
        self.depth -= 1;
        result
    }

    fn add_by_some_rule(
        &mut self,
        facts: &Facts,
        t: Symbol,
        constraints: &[Poly],
        value: &Poly,
    ) -> Option<()> {
        let Some(facts) = &facts.assume_all(&hidden_domains(facts, t, constraints)) else {
            return Some(());
        };
        let (mut ranges, unsolved) = ranges(facts, t, constraints);
        ranges.retain(|range| !range.is_plainly_empty());
        if ranges.is_empty() {
            return Some(());
        }
        if let Some(done) = self.add_multiples(facts, t, constraints, &unsolved, value) {
            return done;
        }
        let floors = periodic_floors(t, unsolved.iter().chain([value]));
        let has_levels =
            unsolved.is_empty() && matches!(&floors[..], [(top, _)] if has_unit_slope(top, t));
        let period = floors.iter().fold(1, |period: i128, (_, bottom)| {
            period
                .lcm(bottom.min(&(MAX_PERIOD + 1)))
                .min(MAX_PERIOD + 1)
        });
        if (2..=MAX_PERIOD).contains(&period) && !has_levels {
            self.rules.insert(Rule::Residues(period));
            return (0..period).try_for_each(|residue| {
                let u = Symbol::natural();
                self.add_with(
                    facts,
                    (t, u),
                    &(Poly::from(u) * period + residue),
                    constraints,
                    value,
                )
            });
        }
        let value = unsolved.iter().fold(value.clone(), |value, constraint| {
            value * constraint.holds()
        });
        if ranges.len() > 1 {
            self.rules.insert(Rule::Cases);
        }
        ranges
            .into_iter()
            .try_for_each(|range| self.add_range(t, range, &value))
    }

    /// Changes the index from `t` to `u`, where t is `old`.
    fn add_with(
        &mut self,
        facts: &Facts,
        (t, u): (Symbol, Symbol),
        old: &Poly,
        constraints: &[Poly],
        value: &Poly,
    ) -> Option<()> {
        let mut changed: Vec<_> = constraints
            .iter()
            .map(|constraint| constraint.substitute(t, old).tightened())
            .collect();
        changed.push(old.tightened());
        self.add(facts, u, &changed, &value.substitute(t, old))
    }

    /// Handles `(t + c) % d == 0` by summing over the multiples of d. `None` if there is no such test.
    fn add_multiples(
        &mut self,
        facts: &Facts,
        t: Symbol,
        constraints: &[Poly],
        unsolved: &[Poly],
        value: &Poly,
    ) -> Option<Option<()>> {
        let (constraint, test, offset) = unsolved.iter().find_map(|constraint| {
            let test = divisibility(constraint).filter(|test| !test.divisor.mentions(t))?;
            let offset = [&test.top - t, &test.top - t + &test.divisor]
                .into_iter()
                .find(|offset| facts.prove(offset))?;
            (!offset.mentions(t) && facts.prove(&(&test.divisor - 1)))
                .then_some((constraint, test, offset))
        })?;
        let others: Vec<_> = constraints
            .iter()
            .filter(|other| *other != constraint)
            .cloned()
            .collect();
        // The others are all of them less the multiples, if the value makes sense for those too.
        let without_test = others
            .iter()
            .filter(|other| other.is_in_symbols())
            .fold(facts.clone(), |facts, other| facts.with(other.clone()));
        if !test.divides
            && !others
                .iter()
                .chain([value])
                .all(|poly| without_test.define(poly))
        {
            return None;
        }
        self.rules.insert(Rule::Multiples);
        if !test.divides && self.add(facts, t, &others, value).is_none() {
            return Some(None);
        }
        let (u, signed) = (
            Symbol::natural(),
            if test.divides { value.clone() } else { -value },
        );
        Some(self.add_with(
            facts,
            (t, u),
            &(test.divisor * u - offset),
            &others,
            &signed,
        ))
    }

    fn add_range(
        &mut self,
        t: Symbol,
        Range { facts, low, high }: Range,
        value: &Poly,
    ) -> Option<()> {
        let high = high?;
        let spread = &high - &low;
        let is_plain = value
            .terms()
            .all(|(monomial, _)| shape(monomial, t).is_some_and(|(_, ratio)| ratio.bottom == 1));
        let is_plain = is_plain && facts.define(value);
        let is_never_reversed = facts.prove(&(&spread + 1));
        if spread.as_constant().is_none() && facts.prove(&-&spread) {
            // At most one term, which needs no guard if it is 0 whenever the range is empty.
            let only = value.substitute(t, &low);
            let vanishes = is_plain
                && facts
                    .with(spread.negated())
                    .prove_equal(&only, &Poly::default());
            if let Some(facts) = if vanishes {
                Some(facts)
            } else {
                facts.assume(&spread)
            } {
                add_term(&mut self.terms, facts, only);
            }
            return Some(());
        }
        // A closed form is 0 on an empty range, but wrong on a reversed one.
        let Some(facts) = (if is_plain && is_never_reversed {
            Some(facts)
        } else {
            facts.assume(&spread)
        }) else {
            return Some(());
        };
        let value = self.add_swapped(&facts, t, &low, &high, value);
        let total = self.over(&facts, t, &low, &high, &value);
        add_term(&mut self.terms, facts, total);
        Some(())
    }

    /// Sums each Σ that depends on `t` in the other order, where that helps, and gives what is left.
    fn add_swapped(
        &mut self,
        facts: &Facts,
        t: Symbol,
        low: &Poly,
        high: &Poly,
        value: &Poly,
    ) -> Poly {
        let mut left = value.clone();
        for atom in value
            .atoms()
            .into_iter()
            .filter(|atom| atom.mentions(t) && self.depth < 4)
            .collect::<Vec<_>>()
        {
            let (Atom::Sum(inner), [rest, factor]) = (atom, &left.coefficients(atom)[..]) else {
                continue;
            };
            let s = Symbol::natural();
            let mut body = inner.body.substitute(inner.index, &s.into()) * factor;
            let mut limits = vec![
                Poly::from(t) - low,
                high - t,
                &inner.high - s,
                Poly::from(s) - &inner.low,
            ];
            for atom in body.clone().atoms() {
                if let (Atom::Holds(test), [otherwise, then]) = (atom, &body.coefficients(atom)[..])
                    && otherwise.is_zero()
                {
                    limits.push(test.tightened());
                    body = then.clone();
                }
            }
            let with_index = facts.with(Poly::from(s) - inner.low.whole().unwrap_or(0));
            let mut swapped = Summer {
                rounded_sums: self.rounded_sums,
                rules: &mut Rules::new(),
                terms: Vec::new(),
                depth: self.depth + 2,
            };
            let is_open = |term: &Term| {
                term.value
                    .all_atoms()
                    .iter()
                    .any(|atom| matches!(atom, Atom::Sum(_) | Atom::Holds(_)) && atom.mentions(s))
            };
            if swapped.add(&with_index, t, &limits, &body).is_none()
                || swapped.terms.iter().any(is_open)
            {
                continue;
            }
            // A closed form may be 0 for every large s without saying so.
            let furthest = inner.high.substitute(t, high);
            let limit = facts
                .with(high - t)
                .prove(&(&furthest - &inner.high))
                .then(|| furthest - s);
            let mut by_s = std::mem::take(&mut swapped.terms);
            for term in &mut by_s {
                term.facts = limit
                    .iter()
                    .fold(term.facts.clone(), |facts, limit| facts.with(limit.clone()));
            }
            if by_s.iter().all(|term| {
                swapped
                    .add(facts, s, term.facts.constraints(), &term.value)
                    .is_some()
            }) {
                self.rules.insert(Rule::Swap);
                self.rules.append(swapped.rules);
                swapped
                    .terms
                    .into_iter()
                    .for_each(|term| add_term(&mut self.terms, term.facts, term.value));
                left = rest.clone();
            }
        }
        left
    }
}
