//! Chooses the sizes that an answer is in, and gives them their letters.

use std::collections::BTreeSet;

use complexity_math::{Growth, Term, letter};

use super::{Ends, Given};
use crate::bounds::paths::Explorer;
use crate::bounds::symbolic::poly::{Poly, Symbol};
use crate::bounds::symbolic::powers::Power;
use crate::bounds::symbolic::state::State;
use crate::bounds::symbolic::symbols::WHOLE_PROGRAM;
use crate::machine::code::Var;
use crate::program::is_size_name;

impl Explorer<'_> {
    pub(super) fn symbol_of(&self, quantity: usize) -> Option<Symbol> {
        self.symbols.quantity(quantity).direction().as_symbol()
    }

    /// Of sizes that are equal on this path, only the first is used.
    pub(super) fn in_first_sizes(&self, class: &Growth, state: &State, given: &Given) -> Growth {
        let symbols = self.symbols;
        let first = |quantity: usize| {
            let size = symbols.quantity(quantity);
            let is_equal = |other: &Poly| {
                symbols.proves(&state.facts, &(other - &size))
                    && symbols.proves(&state.facts, &(&size - other))
            };
            let is_tied = state
                .facts
                .iter()
                .any(|fact| fact.symbols().any(|symbol| size.mentions(symbol)));
            given
                .keys()
                .map(|&symbol| Poly::of(symbol))
                .filter(|_| is_tied)
                .find(is_equal)
                .unwrap_or(size.clone())
        };
        let product = |term: &Term| {
            term.rates().fold(Growth::one(), |all, (quantity, rate)| {
                all.times(&symbols.class(&first(quantity), rate))
            })
        };
        symbols.fastest(class.terms().iter().map(product))
    }

    /// The sizes in the class. One that is called n, m or p gets that letter, if it is among the first.
    pub(super) fn lettered(&self, class: &Growth, given: &Given) -> Vec<Symbol> {
        let used = class
            .terms()
            .iter()
            .flat_map(Term::rates)
            .filter_map(|(quantity, _)| self.symbol_of(quantity))
            .flat_map(|it| self.symbols.as_power(it).map_or([it; 2], Power::sizes));
        let mut left = Vec::from_iter(used.collect::<BTreeSet<_>>());
        let count = left.len();
        let mut namesake = |place: usize| {
            let at = left
                .iter()
                .position(|size| given[size].name.eq_ignore_ascii_case(&letter(place)));
            at.map(|at| left.remove(at))
        };
        let named: Vec<_> = (0..count).map(&mut namesake).collect();
        let mut others = left.into_iter();
        named
            .into_iter()
            .filter_map(|size| size.or_else(|| others.next()))
            .collect()
    }

    /// A term with anything else in it is left out.
    pub(super) fn in_letters(&self, class: &Growth, order: &[Symbol]) -> Growth {
        let product = |term: &Term| {
            term.rates()
                .try_fold(Growth::one(), |all, (quantity, rate)| {
                    let place = |symbol| order.iter().position(|&size| size == symbol);
                    let symbol = self.symbol_of(quantity)?;
                    Some(all.times(&match self.symbols.as_power(symbol) {
                        Some(power) => {
                            let [a, b] = power.sizes().map(place);
                            power.class([a?, b?], rate.power.value)
                        }
                        None => Growth::of(place(symbol)?, rate),
                    }))
                })
        };
        self.symbols
            .fastest(class.terms().iter().filter_map(product))
    }

    pub(super) fn differences(&self, finished: &[State], given: &Given) -> Vec<Ends> {
        let (mut found, mut pairs): (Vec<Ends>, Vec<(Var, Var)>) = Default::default();
        let number = |symbol: Symbol| {
            Some(given.get(&symbol)?.input).filter(|&input| self.code.is_number(input))
        };
        for state in finished {
            let first = given
                .keys()
                .next_back()
                .map_or(WHOLE_PROGRAM, |last| last + 1);
            let class = self
                .symbols
                .growth(&state.facts, first)
                .above(&state.most)
                .unwrap_or(Growth::one());
            for (quantity, _) in class.terms().iter().flat_map(Term::rates) {
                let poly = self.symbols.quantity(quantity);
                let with_sign = |sign| {
                    poly.terms()
                        .iter()
                        .find(|term| term.1 == sign)
                        .and_then(|term| term.0.symbol())
                };
                let (Some(low), Some(high), 2) = (
                    with_sign(-1).and_then(number),
                    with_sign(1),
                    poly.terms().len(),
                ) else {
                    continue;
                };
                pairs.extend(number(high).map(|high| (low, high)));
                let is_size = |var: Var| is_size_name(&self.code.variables[var].name);
                let high = number(high).filter(|&high| !is_size(high));
                let is_new = !found.iter().any(|each| {
                    [Some(each.low), each.high]
                        .iter()
                        .flatten()
                        .any(|&end| end == low || Some(end) == high)
                });
                if is_new && (high.is_some() || !self.recursive.is_empty() && !is_size(low)) {
                    found.push(Ends { low, high });
                }
            }
        }
        // Three positions, such as those of a merge, mark out two parts.
        let chain = pairs.iter().find_map(|&(low, middle)| {
            let &(_, high) = pairs
                .iter()
                .find(|next| next.0 == middle && next.1 != low)?;
            Some([(low, middle), (middle, high)].map(|(low, high)| Ends {
                low,
                high: Some(high),
            }))
        });
        chain.map_or(found, Vec::from)
    }
}
