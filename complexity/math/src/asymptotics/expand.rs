//! Turns an exact count into a [`Series`], by bounding each rounding and each open sum.

use super::scale::{Factor, Scale};
use super::series::{Interval, Series, TINY};
use crate::algebra::{Atom, Poly, Ratio, Symbol, primitive_base};

const EULER_GAMMA: f64 = 0.577_215_664_901_532_9;
const ROUNDING: Interval = Interval(-1.0, 0.0);

#[derive(Clone, Copy)]
pub(super) struct Expander<'a> {
    /// A logarithm, and a narrower range than 0 to 1 for what rounding it down takes away.
    pub slice: Option<(&'a Atom, Interval)>,
    /// The index of the Σ whose body is being expanded, with its first and last values.
    pub index: Option<(Symbol, &'a Poly, &'a Poly)>,
}

impl Expander<'_> {
    pub fn poly(&self, poly: &Poly) -> Option<Series> {
        poly.terms()
            .try_fold(Series::default(), |total, (monomial, size)| {
                let times = |term: Series, (atom, power): &(Atom, u32)| {
                    Some(term.times(&self.atom(atom)?.pow(i128::from(*power).into())?))
                };
                Some(
                    total.plus(
                        monomial
                            .iter()
                            .try_fold(Series::number(size.to_f64()), times)?,
                    ),
                )
            })
    }

    fn atom(&self, atom: &Atom) -> Option<Series> {
        Some(match atom {
            Atom::Symbol(symbol) => {
                Series::term(Interval::exactly(1.0), Scale::of(Factor::Power, *symbol))
            }
            Atom::Floor(top, bottom) => self
                .poly(top)?
                .times(&self.reciprocal(bottom)?)
                .plus(ROUNDING),
            Atom::Root(degree, of) => {
                let (mut series, exponent) = (self.poly(of)?, Ratio::ONE / degree.as_constant()?);
                if let Some(root) = series.pow(exponent) {
                    return Some(root.plus(ROUNDING));
                }
                // Adding c to a number moves its root by no more than the root of c.
                let Interval(low, high) = series.0.remove(&Scale::default())?;
                let slack = low.abs().max(high.abs()).powf(exponent.to_f64());
                series.pow(exponent)?.plus(Interval(-slack - 1.0, slack))
            }
            Atom::Log(base, of) => self
                .ln(of)?
                .times(&Series::number(1.0 / (*base as f64).ln()))
                .plus(ROUNDING),
            Atom::Power(base, exponent) => self.power(*base, exponent)?,
            Atom::Holds(_) => Interval(0.0, 1.0).into(),
            Atom::Sum(sum) => self.sum(sum.index, &sum.low, &sum.high, &sum.body)?,
        })
    }

    /// One over something that is at least 1.
    fn reciprocal(&self, of: &Poly) -> Option<Series> {
        // Rounding down a number that is at least 1 leaves more than half of it.
        let of_quotient = || {
            let Some(Atom::Floor(top, bottom)) = of.as_atom() else {
                return None;
            };
            let unrounded = self.poly(bottom)?.times(&self.poly(top)?.pow(-Ratio::ONE)?);
            Some(unrounded.times(&Interval(1.0, 2.0).into()))
        };
        self.poly(of)?.pow(-Ratio::ONE).or_else(of_quotient)
    }

    /// The natural logarithm of something that is at least 1.
    fn ln(&self, of: &Poly) -> Option<Series> {
        let of_quotient = || {
            let Some(Atom::Floor(top, bottom)) = of.as_atom() else {
                return None;
            };
            Some(
                self.ln(top)?
                    .plus(self.ln(bottom)?.times(&Series::number(-1.0)))
                    .plus(ROUNDING),
            )
        };
        // Something like n − 2^k lies between its values at the two ends of the sum.
        let by_ends = || {
            let (k, first, last) = self.index?;
            let falling = -&of.filter(|monomial| monomial.iter().any(|(atom, _)| atom.mentions(k)));
            let rises = |atom: &&Atom| match atom {
                Atom::Power(_, exponent) => {
                    exponent.is_in_symbols() && exponent.is_plainly_natural()
                }
                _ => matches!(atom, Atom::Symbol(_)),
            };
            let [(least, scale), (most, same)] = [
                self.poly(&of.substitute(k, last))?.dominant()?,
                self.poly(&of.substitute(k, first))?.dominant()?,
            ];
            (falling.is_plainly_natural() && falling.atoms().iter().all(rises) && scale == same)
                .then(|| Series::term(Interval(least.0, most.1), scale).ln())?
        };
        self.poly(of)
            .and_then(|series| series.ln())
            .or_else(of_quotient)
            .or_else(by_ends)
    }

    fn power(&self, base: i128, exponent: &Poly) -> Option<Series> {
        let raised = |Interval(low, high)| {
            Series::from(Interval((base as f64).powf(low), (base as f64).powf(high)))
        };
        exponent
            .terms()
            .try_fold(Series::number(1.0), |all, (monomial, times)| {
                let once = match &monomial[..] {
                    [] => Series::number(base as f64),
                    [(Atom::Symbol(symbol), 1)] => Series::term(
                        Interval::exactly(1.0),
                        Scale::of(Factor::Exponential(base), *symbol),
                    ),
                    [(Atom::Floor(top, bottom), 1)] => self
                        .power(base, &top.scale(Ratio::ONE / bottom.as_constant()?))?
                        .times(&raised(ROUNDING)),
                    // b^⌊log_b x⌋ is at most x, which gives an upper bound only.
                    [(Atom::Power(inner, exponent), 1)] if times.sign() > 0 => {
                        let Some(Atom::Log(_, most)) = exponent
                            .as_atom()
                            .filter(|atom| matches!(atom, Atom::Log(same, _) if same == inner))
                        else {
                            return None;
                        };
                        return Some(
                            all.times(&self.power(base, &most.scale(times))?)
                                .times(&Interval(0.0, 1.0).into()),
                        );
                    }
                    [(log @ Atom::Log(log_base, of), 1)] => {
                        let (_, degree) = Some(primitive_base(*log_base))
                            .filter(|(primitive, _)| *primitive == base)?;
                        let rounding = self
                            .slice
                            .filter(|(sliced, _)| *sliced == log)
                            .map_or(ROUNDING, |(_, slice)| slice);
                        self.poly(of)?
                            .pow(Ratio::new(1, degree.into()))?
                            .times(&raised(rounding))
                    }
                    _ => return None,
                };
                Some(all.times(&once.pow(times)?))
            })
    }

    fn sum(&self, k: Symbol, low: &Poly, high: &Poly, body: &Poly) -> Option<Series> {
        // Scales are functions of variables from 1, so number the terms from 1.
        let from_one = || {
            let shifted = body.substitute(k, &(low + k - 1));
            self.sum_between(k, &Poly::default(), &(high - low + 1), &shifted)
        };
        let as_written = || {
            self.sum_between(k, &(low - 1), high, body)
                .filter(|_| !low.is_zero())
        };
        let backwards = || {
            self.sum_between(
                k,
                &Poly::default(),
                &(high - low + 1),
                &body.substitute(k, &(high - k + 1)),
            )
        };
        // The first terms can be set apart, for a summand such as log(k − 1) that starts badly.
        let without_first = || {
            let rest = self.sum_between(
                k,
                &Poly::default(),
                &(high - low - 1),
                &body.substitute(k, &(low + k + 1)),
            )?;
            Some(rest.plus(self.poly(&(body.substitute(k, low) + body.substitute(k, &(low + 1))))?))
                .filter(|_| {
                    self.poly(&(high - low))
                        .is_some_and(|length| length.is_unbounded())
                })
        };
        // Terms such as 2^(2^k) at least double, so they add up to less than twice the last.
        let squaring = || {
            let [Atom::Power(_, exponent)] = body.atoms()[..] else {
                return None;
            };
            let is_tower = matches!(exponent.atoms()[..], [Atom::Power(_, inner)] if **inner == k.into())
                && exponent.is_plainly_natural();
            let last =
                (is_tower && body.terms().count() == 1 && exponent.denominator() == Ratio::ONE)
                    .then(|| self.poly(&body.substitute(k, high)))??;
            Some(last.times(&Interval(0.0, 2.0).into()))
        };
        as_written()
            .or_else(squaring)
            .or_else(from_one)
            .or_else(without_first)
            .or_else(backwards)
    }

    /// The sum over `before + 1..=high`.
    fn sum_between(&self, k: Symbol, before: &Poly, high: &Poly, body: &Poly) -> Option<Series> {
        let mut total = Series::default();
        for (mut scale, size) in (Expander {
            index: Some((k, &(before + 1), high)),
            ..*self
        })
        .poly(body)?
        .0
        {
            let summand = Scale(
                scale
                    .0
                    .extract_if(.., |(_, symbol), _| *symbol == k)
                    .collect(),
            );
            let skipped = self
                .prefix(k, &summand, before)?
                .times(&Series::number(-1.0));
            total = total.plus(
                self.prefix(k, &summand, high)?
                    .plus(skipped)
                    .times(&Series::term(size, scale)),
            );
        }
        Some(total)
    }

    /// The sum of `summand`, a scale in `k` alone, for k from 1 to `last`.
    fn prefix(&self, k: Symbol, summand: &Scale, last: &Poly) -> Option<Series> {
        let partial = |last: i128| {
            (1..=last)
                .map(|k| summand.ln_at(k as f64).exp())
                .sum::<f64>()
        };
        if let Some(last) = last.whole() {
            return (0..=10_000)
                .contains(&last)
                .then(|| Interval::about(partial(last)).into());
        }
        let end = self.poly(last)?;
        if summand.0.is_empty() {
            return Some(end);
        }
        let [a, b, c] =
            [Factor::Power, Factor::Log, Factor::LogLog].map(|factor| summand.exponent(factor, k));
        let (rate, is_long, rise) = (summand.rate(k), end.is_unbounded(), a + Ratio::ONE);
        let log = || Some(end.ln()?.plus(Series::number(1.0)));
        let slow_factors = || {
            let log_log = if c == Ratio::ZERO {
                Series::number(1.0)
            } else {
                log()?.ln()?.plus(Series::number(1.0)).pow(c)?
            };
            Some(if b == Ratio::ZERO {
                log_log
            } else {
                log_log.times(&log()?.pow(b)?)
            })
        };
        // A sum inside another may be short, so its bounds must hold from the first term on.
        let is_short_and_plain = !is_long
            && (b, c) == (Ratio::ZERO, Ratio::ZERO)
            && (last - 1).substitute_indexes().is_plainly_natural();
        if !is_long && !is_short_and_plain {
            return None;
        }
        let is_mild = a.to_f64().abs() <= 8.0 && b.to_f64().abs() + c.to_f64().abs() <= 2.0;
        let (size, shape) = if rate < 0.0 || (rate == 0.0 && rise.sign() < 0) {
            // It converges, and so fast that the terms after these add under 1%.
            let limit = (is_mild
                && (rate < -0.1 || (rise.to_f64() <= -1.0 && b.sign() <= 0 && c.sign() <= 0)))
                .then(|| partial(2000))?;
            (
                Interval(
                    partial(if is_long { 2000 } else { 1 }) * (1.0 - TINY),
                    limit * 1.01,
                ),
                Series::number(1.0),
            )
        } else if rate > 0.0 {
            // A geometric series is a constant times its last term.
            let mut last_term = end.pow(a)?.times(&slow_factors()?);
            for (base, times) in summand.exponentials(k) {
                last_term = last_term.times(&self.power(base, last)?.pow(times)?);
            }
            (
                is_long.then(|| Interval::about(1.0 / (1.0 - (-rate).exp())))?,
                last_term,
            )
        } else if rise.sign() > 0 {
            let share = 1.0 / rise.to_f64();
            (
                if is_long {
                    Interval::about(share)
                } else {
                    Interval(share.min(1.0), share.max(1.0))
                },
                end.pow(rise)?.times(&slow_factors()?),
            )
        } else if (b, c) == (Ratio::ZERO, Ratio::ZERO) {
            return Some(if is_long {
                end.ln()?.plus(Interval::about(EULER_GAMMA))
            } else {
                log()?.times(&Interval(0.5, 1.0).into())
            });
        } else {
            (
                Interval::about(1.0 / (b.to_f64() + 1.0)),
                slow_factors().filter(|_| b.sign() >= 0)?.times(&log()?),
            )
        };
        Some(shape.times(&size.into()))
    }
}

impl Poly {
    /// Puts k + 1 for each index k, which here is at least 1.
    fn substitute_indexes(&self) -> Poly {
        self.all_atoms()
            .into_iter()
            .fold(self.clone(), |poly, atom| match atom {
                Atom::Symbol(index @ Symbol::Index(_)) => {
                    poly.substitute(index, &(Poly::from(index) + 1))
                }
                _ => poly,
            })
    }
}
