//! Fractions for coefficients. They are small, so they stay off the heap.

use std::ops::{Add, Div, Mul, Neg, Sub};

use num_integer::Integer;

use super::budget;

/// A fraction in lowest terms. Its derived order is for sorting only; compare by [`Ratio::sign`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ratio {
    pub top: i128,
    pub bottom: i128,
}

impl Ratio {
    pub const ZERO: Ratio = Ratio { top: 0, bottom: 1 };
    pub const ONE: Ratio = Ratio { top: 1, bottom: 1 };

    pub fn new(top: i128, bottom: i128) -> Ratio {
        Ratio::checked(Some(top), Some(bottom))
    }

    /// Empties the budget on overflow, with room to spare so that small offsets need no check.
    fn checked(top: Option<i128>, bottom: Option<i128>) -> Ratio {
        let fits = |part: &i128| part.unsigned_abs() < 1 << 120;
        match (top.filter(fits), bottom.filter(fits)) {
            (Some(top), Some(1)) => Ratio { top, bottom: 1 },
            (Some(top), Some(bottom)) if bottom != 0 => {
                let common = top.gcd(&bottom) * bottom.signum();
                Ratio {
                    top: top / common,
                    bottom: bottom / common,
                }
            }
            _ => {
                budget::exhaust();
                Ratio::ONE
            }
        }
    }

    pub fn sign(self) -> i128 {
        self.top.signum()
    }

    pub fn whole(self) -> Option<i128> {
        (self.bottom == 1).then_some(self.top)
    }

    pub fn floor(self) -> i128 {
        self.top.div_euclid(self.bottom)
    }

    pub fn pow(self, exponent: i128) -> Ratio {
        let raise = |part: i128| part.checked_pow(u32::try_from(exponent.abs()).ok()?);
        match exponent {
            0.. => Ratio::checked(raise(self.top), raise(self.bottom)),
            _ => Ratio::checked(raise(self.bottom), raise(self.top)),
        }
    }

    pub fn to_f64(self) -> f64 {
        self.top as f64 / self.bottom as f64
    }
}

impl From<i128> for Ratio {
    fn from(whole: i128) -> Ratio {
        Ratio::new(whole, 1)
    }
}

impl Add for Ratio {
    type Output = Ratio;
    fn add(self, other: Ratio) -> Ratio {
        if self.bottom == other.bottom {
            return Ratio::new(self.top + other.top, self.bottom);
        }
        let parts = self
            .top
            .checked_mul(other.bottom)
            .zip(other.top.checked_mul(self.bottom));
        let top = parts.and_then(|(left, right)| left.checked_add(right));
        Ratio::checked(top, self.bottom.checked_mul(other.bottom))
    }
}

impl Neg for Ratio {
    type Output = Ratio;
    fn neg(self) -> Ratio {
        Ratio {
            top: -self.top,
            ..self
        }
    }
}

impl Sub for Ratio {
    type Output = Ratio;
    fn sub(self, other: Ratio) -> Ratio {
        self + -other
    }
}

impl Mul for Ratio {
    type Output = Ratio;
    fn mul(self, other: Ratio) -> Ratio {
        Ratio::checked(
            self.top.checked_mul(other.top),
            self.bottom.checked_mul(other.bottom),
        )
    }
}

impl Div for Ratio {
    type Output = Ratio;
    fn div(self, other: Ratio) -> Ratio {
        Ratio::checked(
            self.top.checked_mul(other.bottom),
            self.bottom.checked_mul(other.top),
        )
    }
}
