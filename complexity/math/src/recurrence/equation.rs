//! What a recurrence is.

use std::fmt;

use crate::growth::Rate;
use crate::growth::real::{decimal, fraction, multiplier, number};
use crate::growth::{Growth, letter};

/// T(n) = the sum of the calls + work, where T is a positive constant for small n.
#[derive(Clone, Debug, PartialEq)]
pub struct Recurrence {
    /// The size that shrinks. The work may depend on others too, which the calls leave as they are.
    pub size: usize,
    pub calls: Vec<Call>,
    pub work: Growth,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call {
    pub times: Times,
    pub argument: Argument,
}

/// How often a call is made: `constant` · (n + `offset`)^`power`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Times {
    pub constant: f64,
    pub power: f64,
    pub offset: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    /// This share of n, which is below 1, give or take a constant.
    Share(f64),
    /// n less this, which is at least 1.
    Minus(u32),
    /// n to this power, which is below 1.
    Root(f64),
    /// One call for each of n − 1, n − 2, …, 1.
    EachSmaller,
}

impl Call {
    pub fn new(times: impl Into<f64>, argument: Argument) -> Call {
        let times = Times {
            constant: times.into(),
            power: 0.0,
            offset: 0.0,
        };
        Call { times, argument }
    }

    /// The call on n − 1 in a loop that runs n + `offset` times.
    pub fn in_loop(offset: impl Into<f64>) -> Call {
        let mut call = Call::new(1, Argument::Minus(1));
        (call.times.power, call.times.offset) = (1.0, offset.into());
        call
    }
}

impl Recurrence {
    /// Calls with the same argument are gathered into one.
    pub fn new(size: usize, calls: impl IntoIterator<Item = Call>, work: Growth) -> Recurrence {
        let mut gathered: Vec<Call> = Vec::new();
        for call in calls {
            let shape = |call: &Call| (call.argument, call.times.power, call.times.offset);
            match gathered
                .iter_mut()
                .find(|other| shape(other) == shape(&call))
            {
                Some(other) => other.times.constant += call.times.constant,
                None => gathered.push(call),
            }
        }
        Recurrence {
            size,
            calls: gathered,
            work,
        }
    }

    /// The most expensive and the cheapest way for T(n) = T(k) + T(n − 1 − k) + work to choose its k.
    pub fn extreme_splits(size: usize, work: &Growth) -> [Recurrence; 2] {
        [
            Call::new(1, Argument::Minus(1)),
            Call::new(2, Argument::Share(0.5)),
        ]
        .map(|call| Recurrence::new(size, [call], work.clone()))
    }
}

impl Times {
    pub(super) fn at(self, n: f64) -> f64 {
        self.constant * (n + self.offset).powf(self.power)
    }

    /// The part that depends on n, such as `n`, `(n − 1)` or `(1/n)`, or nothing.
    pub(super) fn spell_varying(self, n: &str) -> String {
        let base = match self.offset {
            0.0 => n.into(),
            ..0.0 => format!("({n} − {})", number(-self.offset)),
            _ => format!("({n} + {})", number(self.offset)),
        };
        match self.power {
            0.0 => String::new(),
            ..0.0 => format!("({})", Rate::power(self.power).typeset(&base)),
            _ => Rate::power(self.power).typeset(&base),
        }
    }
}

impl Argument {
    /// Such as `2n/3`. Of each smaller size, it gives the largest.
    pub(super) fn spell(self, n: &str) -> String {
        match self {
            Argument::Share(share) => match fraction(share, 1000) {
                Some((1, bottom)) => format!("{n}/{bottom}"),
                Some((top, bottom)) => format!("{top}{n}/{bottom}"),
                None => format!("{}{n}", decimal(share)),
            },
            Argument::Minus(step) => format!("{n} − {step}"),
            Argument::Root(power) => Rate::power(power).typeset(n),
            Argument::EachSmaller => format!("{n} − 1"),
        }
    }
}

impl Call {
    pub(super) fn spell(&self, n: &str) -> String {
        let mut times = multiplier(self.times.constant) + &self.times.spell_varying(n);
        if self.times.power != 0.0 {
            times.push(' ');
        }
        match self.argument {
            Argument::EachSmaller if times.is_empty() => format!("T({n} − 1) + … + T(0)"),
            Argument::EachSmaller => format!("{times}(T({n} − 1) + … + T(0))"),
            argument => format!("{times}T({})", argument.spell(n)),
        }
    }
}

impl fmt::Display for Recurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let n = letter(self.size);
        let mut terms: Vec<_> = self.calls.iter().map(|call| call.spell(&n)).collect();
        if self.work != Growth::zero() {
            terms.push(format!("Θ({})", self.work.typeset()));
        }
        write!(f, "T({n}) = {}", terms.join(" + "))
    }
}
