//! How fast something grows with one size.

use std::cmp::Ordering;

use super::Growth;
use super::real::{Real, decimal};
use crate::algebra::superscript;

/// (n!)^factorial · base^n · n^power · (log n)^log · (log log n)^log_log, for one size n.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rate {
    pub factorial: Real,
    pub base: Real,
    pub power: Real,
    pub log: Real,
    pub log_log: Real,
}

impl Rate {
    pub fn one() -> Rate {
        let zero = Real::from(0.0);
        Rate {
            factorial: zero,
            base: 1.0.into(),
            power: zero,
            log: zero,
            log_log: zero,
        }
    }

    pub fn power(power: impl Into<Real>) -> Rate {
        Rate {
            power: power.into(),
            ..Rate::one()
        }
    }

    pub fn exponential(base: f64) -> Rate {
        Rate {
            base: base.into(),
            ..Rate::one()
        }
    }

    pub fn log(exponent: f64) -> Rate {
        Rate {
            log: exponent.into(),
            ..Rate::one()
        }
    }

    pub fn log_log(exponent: f64) -> Rate {
        Rate {
            log_log: exponent.into(),
            ..Rate::one()
        }
    }

    pub fn factorial() -> Rate {
        Rate {
            factorial: 1.0.into(),
            ..Rate::one()
        }
    }

    pub fn times(self, other: Rate) -> Rate {
        Rate {
            factorial: self.factorial.plus(other.factorial),
            base: self.base.times(other.base.value),
            power: self.power.plus(other.power),
            log: self.log.plus(other.log),
            log_log: self.log_log.plus(other.log_log),
        }
    }

    pub fn pow(self, exponent: impl Into<Real>) -> Rate {
        let exponent = exponent.into();
        let raise = |old: Real| exponent.times(old.value);
        Rate {
            factorial: raise(self.factorial),
            base: self.base.value.powf(exponent.value).into(),
            power: raise(self.power),
            log: raise(self.log),
            log_log: raise(self.log_log),
        }
    }

    pub fn over(self, other: Rate) -> Rate {
        self.times(other.pow(-1.0))
    }

    /// Which of the two grows faster.
    pub fn compare(self, other: Rate) -> Ordering {
        (self.factorial.compare(other.factorial))
            .then(self.base.compare(other.base))
            .then(self.power.compare(other.power))
            .then(self.log.compare(other.log))
            .then(self.log_log.compare(other.log_log))
    }

    /// Whether it has neither an exponential nor a factorial.
    pub fn is_polynomial(self) -> bool {
        self.factorial == 0.0 && self.base == 1.0
    }

    /// The rate of its sum over 1 to n, or `None` where that needs log log log n.
    pub fn summed(self) -> Option<Rate> {
        if !self.is_polynomial() {
            let grows = self.compare(Rate::one()).is_gt();
            return Some(if grows { self } else { Rate::one() });
        }
        // The first exponent that is not −1 decides, as in the integral.
        let mut integral = self;
        let levels = [
            (self.power, Rate::power(1.0)),
            (self.log, Rate::log(1.0)),
            (self.log_log, Rate::log_log(1.0)),
        ];
        for (exponent, factor) in levels {
            integral = integral.times(factor);
            match exponent.compare(-1.0) {
                Ordering::Greater => return Some(integral),
                Ordering::Less => return Some(Rate::one()),
                Ordering::Equal => {}
            }
        }
        None
    }

    /// Its natural logarithm at `n`. Logarithms are to the base 2, and never below 1.
    pub fn ln_at(self, n: f64) -> f64 {
        let n = n.max(1.0);
        // Stirling's series.
        let factorial = n * n.ln() - n + (std::f64::consts::TAU * n).ln() / 2.0 + 1.0 / (12.0 * n);
        self.factorial.value * factorial + n * self.base.value.ln() + self.ln_at_ln(n.ln())
    }

    /// The same for its power and logarithms alone, at a size so large that only its logarithm fits.
    pub(crate) fn ln_at_ln(self, ln_n: f64) -> f64 {
        let log = (ln_n / std::f64::consts::LN_2).max(1.0);
        self.power.value * ln_n
            + self.log.value * log.ln()
            + self.log_log.value * log.log2().max(1.0).ln()
    }

    /// For a reader, with the size called `n`.
    pub fn typeset(self, n: &str) -> String {
        Growth::of(0, self).typeset_at(0, n)
    }

    /// What stands above and below the line, when it is written as a fraction.
    pub(crate) fn fraction(self) -> [Rate; 2] {
        let negative = |exponent: Real| Real::from((-exponent.value).max(0.0));
        let below = Rate {
            factorial: negative(self.factorial),
            base: 1.0.into(),
            power: negative(self.power),
            log: negative(self.log),
            log_log: negative(self.log_log),
        };
        [self.times(below), below]
    }

    /// Its factors, each with the place that it takes among those of all sizes.
    pub(crate) fn words(self, n: &str, typeset: bool) -> Vec<(usize, String)> {
        let raised = |exponent: Real| match (exponent.simple_fraction(), exponent.name()) {
            (Some((1, 1)), _) => String::new(),
            (Some((whole @ 2.., 1)), _) if typeset => superscript(whole.into()),
            (_, Some(name)) if typeset => format!("^({name})"),
            _ => format!("^{}", exponent.spell()),
        };
        let root = match typeset {
            true => format!("√{n}"),
            false if n.starts_with('(') => format!("sqrt{n}"),
            false => format!("sqrt({n})"),
        };
        let power = match self.power.simple_fraction() {
            Some((1, 2)) => root,
            Some((top @ 3.., 2)) => format!("{n}{} {root}", raised(((top / 2) as f64).into())),
            _ => format!("{n}{}", raised(self.power)),
        };
        let bracketed = |word: String, exponent: Real| match exponent == 1.0 {
            true => word,
            false => format!("({word}){}", raised(exponent)),
        };
        let log = match self.log == 0.5 {
            true => format!("sqrt(log {n})"),
            false => format!("log{} {n}", raised(self.log)),
        };
        let words = [
            (self.power != 0.0).then_some(power),
            (self.base != 1.0).then(|| format!("{}^{n}", decimal(self.base.value))),
            (self.factorial != 0.0).then(|| bracketed(format!("{n}!"), self.factorial)),
            (self.log != 0.0).then_some(log),
            (self.log_log != 0.0).then(|| bracketed(format!("log log {n}"), self.log_log)),
        ];
        let placed = words.into_iter().enumerate();
        placed
            .filter_map(|(place, word)| Some((place, word?)))
            .collect()
    }
}
