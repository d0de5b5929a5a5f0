//! The scale of an asymptotic expansion: products of exponentials, powers and logarithms, with
//! exact exponents, of the sizes and of the indexes of sums.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use crate::algebra::{Ratio, Symbol};
use crate::growth::{Quantity, Rate, Term};

/// A function of a variable v ≥ 1 that is itself at least 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Factor {
    /// v
    Power,
    /// This base to the v.
    Exponential(i128),
    /// 1 + ln v
    Log,
    /// 1 + ln(1 + ln v)
    LogLog,
}

/// A product of factors, each with its exponent.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Scale(pub BTreeMap<(Factor, Symbol), Ratio>);

impl Scale {
    pub fn of(factor: Factor, symbol: Symbol) -> Scale {
        Scale(BTreeMap::from([((factor, symbol), Ratio::ONE)]))
    }

    pub fn exponent(&self, factor: Factor, symbol: Symbol) -> Ratio {
        self.0
            .get(&(factor, symbol))
            .copied()
            .unwrap_or(Ratio::ZERO)
    }

    pub fn times(&self, other: &Scale) -> Scale {
        let mut all = self.clone();
        for (&(factor, symbol), &exponent) in &other.0 {
            all.0
                .insert((factor, symbol), self.exponent(factor, symbol) + exponent);
        }
        all.0.retain(|_, exponent| *exponent != Ratio::ZERO);
        all
    }

    pub fn pow(&self, exponent: Ratio) -> Scale {
        Scale::default().times(&Scale(
            self.0
                .iter()
                .map(|(&key, &old)| (key, old * exponent))
                .collect(),
        ))
    }

    pub fn over(&self, other: &Scale) -> Scale {
        self.times(&other.pow(-Ratio::ONE))
    }

    pub fn symbols(&self) -> BTreeSet<Symbol> {
        self.0.keys().map(|&(_, symbol)| symbol).collect()
    }

    /// The bases of the exponentials in `symbol`, with their exponents.
    pub fn exponentials(&self, symbol: Symbol) -> impl Iterator<Item = (i128, Ratio)> {
        self.0
            .iter()
            .filter_map(move |(&(factor, other), &exponent)| match factor {
                Factor::Exponential(base) if other == symbol => Some((base, exponent)),
                _ => None,
            })
    }

    /// The natural logarithm of the factor by which the exponentials grow when `symbol` gains 1.
    pub fn rate(&self, symbol: Symbol) -> f64 {
        self.exponentials(symbol)
            .map(|(base, exponent)| (base as f64).ln() * exponent.to_f64())
            .sum()
    }

    /// Whether it grows, shrinks or stays the same as `symbol` grows. `None` if too close to call.
    fn trend(&self, symbol: Symbol) -> Option<Ordering> {
        if self.exponentials(symbol).next().is_some() {
            return Some(self.rate(symbol))
                .filter(|rate| rate.abs() > 1e-9)?
                .partial_cmp(&0.0);
        }
        let signs = [Factor::Power, Factor::Log, Factor::LogLog]
            .map(|factor| self.exponent(factor, symbol).sign());
        Some(signs.cmp(&[0; 3]))
    }

    /// Whether it tends to 0 as the sizes grow, whatever the indexes of sums are.
    pub fn vanishes(&self) -> bool {
        let is_size = |symbol: &Symbol| matches!(symbol, Symbol::Size(_));
        self.is_bounded() && self.symbols().iter().any(is_size)
    }

    /// Whether it is at most 1, once the sizes are large.
    pub fn is_bounded(&self) -> bool {
        self.0.iter().all(|(&(_, symbol), exponent)| match symbol {
            Symbol::Size(_) => self.trend(symbol) == Some(Ordering::Less),
            _ => exponent.sign() < 0,
        })
    }

    /// As a term of a class, if its only symbols are sizes.
    pub fn term(&self, meaning: impl Fn(usize) -> Quantity) -> Option<Term> {
        self.0
            .iter()
            .try_fold(Term::default(), |term, (&(factor, symbol), exponent)| {
                let Symbol::Size(size) = symbol else {
                    return None;
                };
                let rate = match factor {
                    Factor::Power => Rate::power(1.0),
                    Factor::Exponential(base) => Rate::exponential(base as f64),
                    Factor::Log => Rate::log(1.0),
                    Factor::LogLog => Rate::log_log(1.0),
                };
                Some(term.and(meaning(size), rate.pow(exponent.to_f64())))
            })
    }

    /// Its natural logarithm where every variable is `v`.
    pub fn ln_at(&self, v: f64) -> f64 {
        let ln = |factor| match factor {
            Factor::Power => v.ln(),
            Factor::Exponential(base) => v * (base as f64).ln(),
            Factor::Log => v.ln().ln_1p(),
            Factor::LogLog => v.ln().ln_1p().ln_1p(),
        };
        self.0
            .iter()
            .map(|(&(factor, _), exponent)| ln(factor) * exponent.to_f64())
            .sum()
    }
}
