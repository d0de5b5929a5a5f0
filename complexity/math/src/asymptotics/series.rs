//! Bounds on a quantity for all large sizes: a sum of scales, each times a number in an interval.

use std::collections::BTreeMap;

use super::scale::{Factor, Scale};
use crate::algebra::{Ratio, budget};

/// Stands for anything that tends to 0: it is below this once the sizes are large enough.
pub(super) const TINY: f64 = 1e-7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interval(pub f64, pub f64);

impl Interval {
    pub fn exactly(number: f64) -> Interval {
        Interval(number, number)
    }

    pub fn about(number: f64) -> Interval {
        Interval::exactly(number).times(Interval(1.0 - TINY, 1.0 + TINY))
    }

    /// Widens a sum that nearly cancels, so that rounding never decides its sign.
    fn plus(self, other: Interval) -> Interval {
        let add = |a: f64, b: f64, outward: f64| {
            let noise = 1e-10 * a.abs().max(b.abs());
            if a + b != 0.0 && (a + b).abs() < noise {
                outward * noise
            } else {
                a + b
            }
        };
        Interval(add(self.0, other.0, -1.0), add(self.1, other.1, 1.0))
    }

    pub fn times(self, other: Interval) -> Interval {
        let corners = [
            self.0 * other.0,
            self.0 * other.1,
            self.1 * other.0,
            self.1 * other.1,
        ];
        Interval(
            corners.into_iter().fold(f64::INFINITY, f64::min),
            corners.into_iter().fold(f64::NEG_INFINITY, f64::max),
        )
    }

    pub fn is_positive(self) -> bool {
        self.0 > 0.0 && self.1.is_finite()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Series(pub BTreeMap<Scale, Interval>);

impl From<Interval> for Series {
    fn from(size: Interval) -> Series {
        Series::term(size, Scale::default())
    }
}

impl Series {
    pub fn term(size: Interval, scale: Scale) -> Series {
        let mut series = Series::default();
        series.include(size, scale);
        series
    }

    pub fn number(number: f64) -> Series {
        Interval::exactly(number).into()
    }

    fn include(&mut self, size: Interval, scale: Scale) {
        let total = self.0.remove(&scale).map_or(size, |old| old.plus(size));
        if total != Interval::exactly(0.0) {
            self.0.insert(scale, total);
        }
    }

    pub fn plus(mut self, other: impl Into<Series>) -> Series {
        other
            .into()
            .0
            .into_iter()
            .for_each(|(scale, size)| self.include(size, scale));
        self
    }

    pub fn times(&self, other: &Series) -> Series {
        let mut product = Series::default();
        for (a, x) in self
            .0
            .iter()
            .take_while(|_| budget::spend(4 * other.0.len()))
        {
            other
                .0
                .iter()
                .for_each(|(b, y)| product.include(x.times(*y), a.times(b)));
        }
        product
    }

    /// The whole series as one positive term, if one term outweighs the rest.
    pub fn dominant(&self) -> Option<(Interval, Scale)> {
        let top = self
            .0
            .keys()
            .find(|top| self.0.keys().all(|other| other.over(top).is_bounded()))?;
        let share = |(scale, size): (&Scale, &Interval)| match scale.over(top) {
            _ if scale == top => *size,
            ratio if ratio.vanishes() => self.0[top].times(Interval(-TINY, TINY)),
            _ => size.times(Interval(0.0, 1.0)),
        };
        let total = self.0.iter().map(share).reduce(Interval::plus)?;
        total.is_positive().then(|| (total, top.clone()))
    }

    /// Whether it tends to infinity with the sizes.
    pub fn is_unbounded(&self) -> bool {
        self.dominant()
            .is_some_and(|(_, scale)| scale.pow(-Ratio::ONE).vanishes())
    }

    pub fn pow(&self, exponent: Ratio) -> Option<Series> {
        if let Some(times @ 0..=40) = exponent.whole() {
            return Some((0..times).fold(Series::number(1.0), |power, _| power.times(self)));
        }
        let (Interval(low, high), scale) = self.dominant()?;
        let (a, b) = (low.powf(exponent.to_f64()), high.powf(exponent.to_f64()));
        Some(Series::term(
            Interval(a.min(b), a.max(b)),
            scale.pow(exponent),
        ))
    }

    /// The natural logarithm.
    pub fn ln(&self) -> Option<Series> {
        let (Interval(low, high), scale) = self.dominant()?;
        let mut total = Series::from(Interval(low.ln(), high.ln()));
        for (&(factor, symbol), exponent) in &scale.0 {
            let (next, size, offset) = match factor {
                Factor::Exponential(base) => (Factor::Power, (base as f64).ln(), 0.0),
                Factor::Power => (Factor::Log, 1.0, -1.0),
                Factor::Log => (Factor::LogLog, 1.0, -1.0),
                Factor::LogLog => return None,
            };
            let ln = Series::term(Interval::exactly(size), Scale::of(next, symbol))
                .plus(Series::number(offset));
            total = total.plus(ln.times(&Series::number(exponent.to_f64())));
        }
        Some(total)
    }

    /// The scales that nothing outgrows, if they all count positively. Their sum is then the class.
    pub fn leaders(&self) -> Option<Vec<Scale>> {
        let leaders = self
            .0
            .iter()
            .filter(|(scale, _)| !self.0.keys().any(|other| scale.over(other).vanishes()));
        leaders
            .map(|(scale, size)| size.is_positive().then(|| scale.clone()))
            .collect()
    }
}
