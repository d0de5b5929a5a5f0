//! How fast a quantity can grow, and must grow, in terms of what is settled outside a scope.

use complexity_math::{Growth, Rate, Term};

use super::facts::Limit;
use super::poly::{Monomial, Poly, Symbol};
use super::symbols::{Definition, Scope, Symbols, WHOLE_PROGRAM};

/// How many definitions and classes are looked through, one inside another.
const MAX_DEPTH: usize = 5;
/// A size at which classes are compared, when there is a choice between them.
const TYPICAL_SIZE: f64 = 1e6;

/// One question about growth.
#[derive(Clone, Copy)]
pub(crate) struct Estimate<'a> {
    pub symbols: &'a Symbols,
    pub facts: &'a [Poly],
    pub scope: Scope,
    depth: usize,
}

impl Symbols {
    pub fn growth<'a>(&'a self, facts: &'a [Poly], scope: Scope) -> Estimate<'a> {
        Estimate {
            symbols: self,
            facts,
            scope,
            depth: 0,
        }
    }

    /// The logarithm of a rough value of the class. It only ever picks among bounds that all hold.
    pub fn weight(&self, class: &Growth) -> f64 {
        class.ln_at(|quantity| self.rough(&self.quantity(quantity), 0).max(2.0))
    }

    fn rough(&self, poly: &Poly, depth: usize) -> f64 {
        let of_symbol = |symbol| match (self.definition(symbol), depth < MAX_DEPTH) {
            (Some(Definition::Root(inner)), true) => self.rough(&inner, depth + 1).sqrt(),
            (Some(Definition::Log(_) | Definition::Cuts(_)), _) => TYPICAL_SIZE.log2(),
            (Some(Definition::Power(..)), _) => TYPICAL_SIZE.powi(8),
            _ if self.as_power(symbol).is_some() => f64::MAX.sqrt(),
            _ if self.read(symbol, |meaning| meaning.is_preferred) => TYPICAL_SIZE / 4.0,
            _ => TYPICAL_SIZE,
        };
        // What is subtracted makes a quantity a little smaller.
        let term = |&(monomial, size): &(Monomial, i128)| {
            monomial.symbols().map(of_symbol).product::<f64>() * if size > 0 { 1.0 } else { -0.01 }
        };
        poly.terms().iter().map(term).sum()
    }

    /// The quantities that are terms of `class` all by themselves.
    pub fn linear_parts(&self, class: &Growth) -> impl Iterator<Item = Poly> {
        class
            .terms()
            .iter()
            .filter_map(|term| match term.rates().collect::<Vec<_>>()[..] {
                [(quantity, rate)] if rate == Rate::power(1.0) => Some(self.quantity(quantity)),
                _ => None,
            })
    }

    pub fn slowest(&self, classes: impl IntoIterator<Item = Growth>) -> Option<Growth> {
        classes
            .into_iter()
            .min_by(|a, b| self.weight(a).total_cmp(&self.weight(b)))
    }

    pub fn fastest(&self, classes: impl IntoIterator<Item = Growth>) -> Growth {
        classes
            .into_iter()
            .fold(Growth::one(), |all, next| all.plus(&next))
    }
}

/// The terms that both have, or that one has and the other outgrows: a class below both.
pub(crate) fn below_both(a: &Growth, b: &Growth) -> Growth {
    let covered = |mine: &Growth, theirs: &Growth| -> Vec<Term> {
        mine.terms()
            .iter()
            .filter(|term| theirs.covers(&alone(term)))
            .cloned()
            .collect()
    };
    covered(a, b)
        .into_iter()
        .chain(covered(b, a))
        .chain([Term::default()])
        .collect()
}

pub(crate) fn alone(term: &Term) -> Growth {
    [term.clone()].into_iter().collect()
}

/// The polynomial part of `rate`, applied to a class.
pub(crate) fn applied(rate: Rate, class: &Growth) -> Option<Growth> {
    if let [term] = class.terms()
        && let [(quantity, inner)] = term.rates().collect::<Vec<_>>()[..]
        && inner == Rate::power(1.0)
    {
        return Some(Growth::of(quantity, rate));
    }
    let mut result = if rate.power.value > 0.0 {
        class.pow(rate.power)
    } else {
        Growth::one()
    };
    if rate.log.value > 0.0 {
        result = result.times(&class.log()?.pow(rate.log));
    }
    if rate.log_log.value > 0.0 {
        result = result.times(&class.log()?.log()?.pow(rate.log_log));
    }
    Some(result)
}

/// The rate's exponential and factorial, and its other factors that grow, and those that shrink.
fn parts(rate: Rate) -> [Rate; 3] {
    let steep = Rate {
        base: rate.base,
        factorial: rate.factorial,
        ..Rate::one()
    };
    let rest = Rate {
        power: rate.power,
        log: rate.log,
        log_log: rate.log_log,
        ..Rate::one()
    };
    if rest.compare(Rate::one()).is_lt() {
        [steep, Rate::one(), rest]
    } else {
        [steep, rest, Rate::one()]
    }
}

impl Estimate<'_> {
    fn deeper(self) -> Option<Self> {
        (self.depth < MAX_DEPTH).then_some(Estimate {
            depth: self.depth + 1,
            ..self
        })
    }

    /// A class that `poly` does not outgrow.
    pub fn ceiling(self, poly: &Poly) -> Option<Growth> {
        let symbols = self.symbols;
        if symbols.greatest(self.facts, poly).is_some() {
            return Some(Growth::one());
        }
        if symbols.is_fixed(poly, self.scope) {
            return Some(self.quantity(poly));
        }
        let limits = symbols.limits(self.facts, poly, self.scope);
        let projected = limits.iter().map(|each| self.quantity(&each.limit));
        symbols.slowest(projected.chain(self.term_by_term(poly)))
    }

    /// In an answer, a quantity is a product of sizes.
    fn quantity(self, poly: &Poly) -> Growth {
        if self.scope != WHOLE_PROGRAM {
            return self.symbols.linear(poly);
        }
        let product = |monomial: Monomial| {
            let sizes = monomial
                .symbols()
                .map(|size| self.symbols.linear(&Poly::of(size)));
            sizes.fold(Growth::one(), |all, next| all.times(&next))
        };
        self.symbols.fastest(
            poly.terms()
                .iter()
                .filter(|term| term.1 > 0)
                .map(|term| product(term.0)),
        )
    }

    fn term_by_term(self, poly: &Poly) -> Option<Growth> {
        let (inner, mut total) = (self.deeper()?, Growth::one());
        for &(monomial, size) in poly.terms() {
            let term = Poly::term(monomial, size.signum());
            let class = match monomial.symbol() {
                _ if self.symbols.greatest(self.facts, &term).is_some() => continue,
                Some(symbol) if size > 0 && poly.terms().len() == 1 => inner.of_symbol(symbol)?,
                Some(_) if poly.terms().len() == 1 => return None,
                Some(_) => inner.ceiling(&term)?,
                None => monomial
                    .symbols()
                    .try_fold(Growth::one(), |product, symbol| {
                        let [up, down] =
                            [1, -1].map(|sign| inner.ceiling(&Poly::of(symbol).scaled(sign)));
                        Some(product.times(&up?.plus(&down?)))
                    })?,
            };
            total = total.plus(&class);
        }
        Some(total)
    }

    /// From what is known of the symbol itself, or from a limit on its square or cube.
    fn of_symbol(self, symbol: Symbol) -> Option<Growth> {
        let symbols = self.symbols;
        let defined = symbols
            .definition(symbol)
            .and_then(|definition| match definition {
                Definition::Quotient(top, bottom)
                    if symbols.proves(self.facts, &bottom.plus(-1)) =>
                {
                    let share = symbols
                        .linear(&top)
                        .times(&symbols.class(&bottom, Rate::power(-1.0)));
                    self.above(&share.plus(&Growth::one()))
                }
                Definition::Quotient(..)
                | Definition::Remainder(..)
                | Definition::LowestBit(_)
                | Definition::RowLength(_) => None,
                Definition::Root(inner) => Some(self.ceiling(&inner)?.pow(0.5)),
                Definition::Log(inner) | Definition::Cuts(inner) => self.ceiling(&inner)?.log(),
                Definition::Power(base, exponent) => {
                    self.steep_above(&exponent, Rate::exponential(base as f64))
                }
            });
        let capped = symbols.read(symbol, |meaning| meaning.at_most.clone());
        let mut classes: Vec<_> = defined
            .into_iter()
            .chain(capped.and_then(|cap| self.above(&cap)))
            .collect();
        let is_power =
            |monomial: &Monomial| monomial.degree() > 1 && monomial.symbols().all(|s| s == symbol);
        let mut powers = self
            .facts
            .iter()
            .flat_map(Poly::terms)
            .map(|term| term.0)
            .filter(is_power);
        if let Some(power) = powers.next() {
            let limits = symbols.limits(self.facts, &Poly::term(power, 1), self.scope);
            classes.extend(
                limits
                    .iter()
                    .map(|each| self.quantity(&each.limit).pow(1.0 / power.degree() as f64)),
            );
        }
        // A symbol that is at most a few of another grows no faster than that one.
        let is_special = |other: Symbol| {
            other != symbol
                && symbols.read(other, |meaning| {
                    meaning.at_most.is_some() || meaning.definition.is_some()
                })
                && !symbols.is_outside(other, self.scope)
        };
        if classes.is_empty()
            && self.depth <= 2
            && self.facts.iter().flat_map(Poly::symbols).any(is_special)
        {
            let keeps = |other| is_special(other) || symbols.is_outside(other, self.scope);
            let limits = symbols.limits_in(self.facts, &Poly::of(symbol), keeps);
            classes.extend(
                limits
                    .iter()
                    .filter_map(|each| self.term_by_term(&each.limit)),
            );
        }
        symbols.slowest(classes)
    }

    /// A class that `class` does not outgrow.
    pub fn above(self, class: &Growth) -> Option<Growth> {
        class.terms().iter().try_fold(Growth::one(), |total, term| {
            let mut factors = term
                .rates()
                .map(|(quantity, rate)| self.factor_above(quantity, rate));
            Some(total.plus(
                &factors.try_fold(Growth::one(), |product, next| Some(product.times(&next?)))?,
            ))
        })
    }

    pub fn factor_above(self, quantity: usize, rate: Rate) -> Option<Growth> {
        let (poly, [steep, growing, shrinking]) = (self.symbols.quantity(quantity), parts(rate));
        let mut result = Growth::one();
        // An exponential over a power still rises, so it keeps that power at any limit.
        if steep != Rate::one()
            && shrinking == Rate::power(shrinking.power)
            && shrinking.power != 0.0
        {
            return self.steep_above(&poly, rate);
        }
        if steep != Rate::one() {
            result = self.steep_above(&poly, steep)?;
        }
        if growing != Rate::one() {
            result = result.times(&applied(growing, &self.ceiling(&poly)?)?);
        }
        if self.scope != WHOLE_PROGRAM && self.symbols.is_fixed(&poly, self.scope) {
            result = result.times(&self.symbols.class(&poly, shrinking));
        }
        Some(result)
    }

    fn steep_above(self, poly: &Poly, rate: Rate) -> Option<Growth> {
        let limits = self.symbols.limits(self.facts, poly, self.scope);
        self.symbols.slowest(
            limits
                .iter()
                .filter_map(|each| self.steep(each, rate, true)),
        )
    }

    /// An exponential or a factorial of a linear limit. A lower one may have nothing subtracted.
    fn steep(self, Limit { limit, scale }: &Limit, rate: Rate, is_upper: bool) -> Option<Growth> {
        let base = |size: i128| rate.base.value.powf(size as f64 / *scale as f64);
        if limit.as_constant().is_some() {
            return Some(Growth::one());
        }
        if rate.factorial != 0.0 && (*scale != 1 || limit.content() != 1) {
            return None;
        }
        if self.scope != WHOLE_PROGRAM {
            return Some(self.symbols.class(
                limit,
                Rate {
                    base: base(1).into(),
                    ..rate
                },
            ));
        }
        let added: Vec<_> = limit
            .terms()
            .iter()
            .filter(|term| term.1 > 0 || !is_upper)
            .collect();
        if rate.factorial != 0.0 && added.len() > 1 {
            return None;
        }
        added
            .into_iter()
            .try_fold(Growth::one(), |product, &(monomial, size)| {
                // (n + c)! grows as n!·n^c.
                let power = rate.factorial.times(limit.offset() as f64);
                let power = power.value
                    + if limit.terms().len() == 1 {
                        rate.power.value
                    } else {
                        0.0
                    };
                let rate = Rate {
                    base: base(size).into(),
                    power: power.into(),
                    ..rate
                };
                let size = Poly::of(monomial.symbol().filter(|_| size > 0)?);
                Some(product.times(&self.symbols.class(&size, rate)))
            })
    }

    fn lower_limits(self, poly: &Poly) -> Vec<Limit> {
        let limits = self
            .symbols
            .limits(self.facts, &-poly, self.scope)
            .into_iter();
        limits
            .map(|Limit { limit, scale }| Limit {
                limit: -&limit,
                scale,
            })
            .collect()
    }

    /// A class that `poly` reaches.
    pub fn floor(self, poly: &Poly) -> Growth {
        let symbols = self.symbols;
        let is_usable = |limit: &Poly| match self.scope {
            // What is subtracted must be of a lower degree, in the same sizes.
            WHOLE_PROGRAM => {
                let added = self.quantity(limit);
                let taken = self.quantity(&-limit);
                taken == Growth::one()
                    || taken
                        .terms()
                        .iter()
                        .all(|term| added.covers(&alone(term)) && !added.terms().contains(term))
            }
            _ => limit.terms().iter().any(|term| term.1 > 0),
        };
        if symbols.is_fixed(poly, self.scope) && is_usable(poly) {
            return self.quantity(poly);
        }
        let limits = self
            .lower_limits(poly)
            .into_iter()
            .filter(|each| is_usable(&each.limit));
        let known = poly.direction().as_symbol().and_then(|symbol| {
            let inner = self.deeper()?;
            let class = match symbols.definition(symbol) {
                Some(Definition::Root(of)) => symbols.class(&of, Rate::power(0.5)),
                Some(Definition::Log(of)) => symbols.class(&of, Rate::log(1.0)),
                Some(Definition::Power(base, of)) => {
                    symbols.class(&of, Rate::exponential(base as f64))
                }
                _ => return None,
            };
            Some(inner.below(&class))
        });
        symbols.fastest(limits.map(|each| self.quantity(&each.limit)).chain(known))
    }

    /// A class that `class` reaches.
    pub fn below(self, class: &Growth) -> Growth {
        let factor = |(quantity, rate)| {
            let (poly, [steep, growing, shrinking]) =
                (self.symbols.quantity(quantity), parts(rate));
            let is_mixed = [growing.power, growing.log, growing.log_log]
                .iter()
                .any(|part| part.value < 0.0);
            if shrinking != Rate::one() || is_mixed {
                return None;
            }
            let limits = if steep == Rate::one() {
                Vec::new()
            } else {
                self.lower_limits(&poly)
            };
            let steep = self.symbols.fastest(
                limits
                    .iter()
                    .filter_map(|each| self.steep(each, steep, false)),
            );
            let growing = if growing == Rate::one() {
                Growth::one()
            } else {
                applied(growing, &self.floor(&poly))?
            };
            // A factor that is not shown to grow may be 0, and the whole term with it.
            Some(steep.times(&growing)).filter(|class| *class != Growth::one())
        };
        let term = |term: &Term| {
            let mut factors = term.rates().map(factor);
            factors.try_fold(Growth::one(), |product, next| Some(product.times(&next?)))
        };
        // Parts that may each be small can still add up to something large.
        let parts: Vec<_> = self.symbols.linear_parts(class).collect();
        let sum = (parts.len() > 1)
            .then(|| self.floor(&parts.iter().fold(Poly::default(), |sum, part| &sum + part)));
        self.symbols
            .fastest(class.terms().iter().filter_map(term).chain(sum))
    }
}
