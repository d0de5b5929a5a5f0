//! The exponents and bases of growth classes, which need not be fractions.

use std::cmp::Ordering;

/// Two numbers that are closer than this are one number that was reached in two ways. The solver
/// proves each such tie exactly, or gives up.
pub(crate) const TIE: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
pub struct Real {
    pub value: f64,
    /// `(a, b)`, if the number is best known as the logarithm of a to the base b.
    logarithm: Option<(u64, u64)>,
}

impl Real {
    pub fn logarithm(of: u64, base: u64) -> Real {
        Real {
            value: (of as f64).ln() / (base as f64).ln(),
            logarithm: Some((of, base)),
        }
    }

    pub fn plus(self, other: Real) -> Real {
        match (self == 0.0, other == 0.0) {
            (true, _) => other,
            (_, true) => self,
            _ => (self.value + other.value).into(),
        }
    }

    pub fn times(self, factor: f64) -> Real {
        if factor == 1.0 {
            self
        } else {
            (self.value * factor).into()
        }
    }

    pub fn compare(self, other: impl Into<Real>) -> Ordering {
        match self.value - other.into().value {
            gap if gap.abs() < TIE => Ordering::Equal,
            gap => gap.total_cmp(&0.0),
        }
    }

    /// Its numerator and denominator, if it is a fraction that a person would write as one.
    pub fn simple_fraction(self) -> Option<(i64, i64)> {
        fraction(self.value, 12)
    }

    /// As `2`, `(2/3)` or `1.585`, ready to stand after a `^`.
    pub fn spell(self) -> String {
        match self.simple_fraction() {
            Some((top @ 0.., 1)) => top.to_string(),
            Some((top, 1)) => format!("({top})"),
            Some((top, bottom)) => format!("({top}/{bottom})"),
            None => decimal(self.value),
        }
    }

    /// As `log₂3`, if it is a logarithm and no simple fraction.
    pub fn name(self) -> Option<String> {
        let (of, base) = self
            .logarithm
            .filter(|_| self.simple_fraction().is_none())?;
        let lower = |digit: u8| char::from_u32('₀' as u32 + u32::from(digit - b'0'));
        let base: String = base.to_string().bytes().filter_map(lower).collect();
        Some(format!("log{base}{of}"))
    }
}

impl From<f64> for Real {
    fn from(value: f64) -> Real {
        Real {
            value,
            logarithm: None,
        }
    }
}

impl PartialEq for Real {
    fn eq(&self, other: &Real) -> bool {
        self.compare(*other).is_eq()
    }
}

impl PartialEq<f64> for Real {
    fn eq(&self, other: &f64) -> bool {
        self.compare(*other).is_eq()
    }
}

/// With three decimals, or as many more as it takes not to look like a whole number.
pub(crate) fn decimal(value: f64) -> String {
    if (value - value.round()).abs() < TIE {
        return format!("{}", value.round() + 0.0);
    }
    let gap = (value - value.round()).abs();
    let places = (-gap.log10()).ceil().max(3.0) as usize;
    let text = format!("{value:.places$}");
    match fraction(value, 1000) {
        Some((_, bottom)) if 1000 % bottom == 0 => text.trim_end_matches('0').into(),
        _ => text,
    }
}

/// The fraction that `value` stands for, if one has a denominator of at most `largest`.
pub(crate) fn fraction(value: f64, largest: i64) -> Option<(i64, i64)> {
    // The convergents of its continued fraction are the only candidates.
    let (mut before, mut last, mut rest) = ((0.0, 1.0), (1.0, 0.0), value);
    while rest.is_finite() {
        let whole = rest.floor();
        (before, last) = (last, (whole * last.0 + before.0, whole * last.1 + before.1));
        if last.1 > largest as f64 || last.0.abs() > 1e15 {
            break;
        }
        if (last.0 / last.1 - value).abs() <= 1e-14 * value.abs().max(1.0) {
            return Some((last.0 as i64, last.1 as i64));
        }
        rest = (rest - whole).recip();
    }
    None
}

/// A number as `3`, `2/3` or `1.414`.
pub(crate) fn number(value: f64) -> String {
    match fraction(value, 100) {
        Some((top, bottom @ 2..)) => format!("{top}/{bottom}"),
        _ => decimal(value),
    }
}

/// A number that is to stand before what it multiplies: `3`, `(2/3)`, or nothing for 1.
pub(crate) fn multiplier(value: f64) -> String {
    match number(value) {
        text if text == "1" => String::new(),
        text if text.contains('/') => format!("({text})"),
        text => text,
    }
}
