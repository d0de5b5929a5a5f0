//! The sizes at which a count is asked for.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigInt;

const MAX_DIGITS: usize = 100;

/// A value for each size: `1000`, `10^12` or `1e12` for them all, or `10x20` for n and then m.
///
/// ```
/// # use complexity_analyzer::Point;
/// assert_eq!("10^3x2".parse::<Point>().unwrap().to_string(), "1000x2");
/// assert!("-1".parse::<Point>().is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Point(Vec<BigInt>);

/// Why a [`Point`] could not be read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PointError {
    #[error(
        "`{0}` is not a size; write a whole number from 0, like 1000 or 10^12, or 10x20 for two sizes"
    )]
    Malformed(String),
    #[error(
        "`{0}` looks like the end of a longer number; commas separate sizes, so write 1000, not 1,000"
    )]
    Grouped(String),
    #[error("`{0}` is over the limit of {MAX_DIGITS} digits; use the formula instead")]
    TooLarge(String),
}

impl Point {
    /// The values of `count` sizes. The last value given stands for any that are left.
    pub(crate) fn sizes(&self, count: usize) -> Vec<BigInt> {
        (0..count)
            .map(|k| self.0[k.min(self.0.len() - 1)].clone())
            .collect()
    }

    /// How many sizes it gives a value of their own.
    pub fn dimensions(&self) -> usize {
        self.0.len()
    }
}

impl From<u64> for Point {
    fn from(n: u64) -> Point {
        Point(vec![n.into()])
    }
}

impl FromStr for Point {
    type Err = PointError;

    fn from_str(text: &str) -> Result<Point, PointError> {
        let too_large = || PointError::TooLarge(text.into());
        let whole = |digits: &str| match digits.trim().replace('_', "") {
            digits if digits.len() > MAX_DIGITS => Err(too_large()),
            digits if digits.len() == 3 && digits.starts_with('0') => {
                Err(PointError::Grouped(text.into()))
            }
            digits => digits
                .parse::<num_bigint::BigUint>()
                .map(BigInt::from)
                .map_err(|_| PointError::Malformed(text.into())),
        };
        let exponent = |digits| {
            u32::try_from(whole(digits)?)
                .ok()
                .filter(|&exponent| exponent <= 400)
                .ok_or_else(too_large)
        };
        let size = |part| {
            let size = match (str::split_once(part, '^'), part.split_once(['e', 'E'])) {
                (Some((base, power)), _) => whole(base)?.pow(exponent(power)?),
                (_, Some((times, power))) => whole(times)? * BigInt::from(10).pow(exponent(power)?),
                _ => whole(part)?,
            };
            Some(size)
                .filter(|size| size.to_string().len() <= MAX_DIGITS)
                .ok_or_else(too_large)
        };
        text.split(['x', 'X', '×'])
            .map(size)
            .collect::<Result<_, _>>()
            .map(Point)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(
            &self
                .0
                .iter()
                .map(BigInt::to_string)
                .collect::<Vec<_>>()
                .join("x"),
        )
    }
}
