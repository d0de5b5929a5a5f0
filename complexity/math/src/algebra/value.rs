//! The exact value of a polynomial, in big integers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::atom::Sum;
use super::closed_sum::antidifference;
use super::{Atom, Facts, Poly, Ratio, Symbol};

/// About 100,000 decimal digits.
const MAX_BITS: u64 = 332_200;
/// The cost of one term of a polynomial, where a run of equal quotients costs 1.
const TERM_COST: u64 = 8;

/// Why a value was not worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooBig {
    Digits,
    Work,
}

type Value<T = BigInt> = Result<T, TooBig>;

pub struct Evaluator {
    symbols: Vec<(Symbol, BigInt)>,
    work_left: u64,
}

impl Evaluator {
    pub fn new(sizes: &[BigInt], work: u64) -> Evaluator {
        let symbols = sizes
            .iter()
            .cloned()
            .enumerate()
            .map(|(k, size)| (Symbol::Size(k), size));
        Evaluator {
            symbols: symbols.collect(),
            work_left: work,
        }
    }

    fn spend(&mut self, work: u64) -> Value<()> {
        self.work_left = self.work_left.checked_sub(work).ok_or(TooBig::Work)?;
        Ok(())
    }

    pub fn meets(&mut self, facts: &Facts) -> Value<bool> {
        for constraint in facts.constraints() {
            if self.value(constraint)?.is_negative() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The value, rounded down if it is a fraction.
    pub fn value(&mut self, poly: &Poly) -> Value {
        let clear = poly.denominator();
        Ok(self.scaled(poly, clear)?.div_floor(&clear.top.into()))
    }

    /// Whether the value is a whole number.
    pub fn is_whole(&mut self, poly: &Poly) -> Value<bool> {
        let clear = poly.denominator();
        Ok(self.scaled(poly, clear)?.is_multiple_of(&clear.top.into()))
    }

    fn scaled(&mut self, poly: &Poly, clear: Ratio) -> Value {
        let mut total = BigInt::zero();
        let mut known: Vec<(&Atom, BigInt)> = Vec::new();
        for (monomial, coefficient) in poly.terms() {
            let mut term = BigInt::from(coefficient.top) * (clear.top / coefficient.bottom);
            for (atom, power) in monomial {
                let at = known
                    .iter()
                    .position(|(other, _)| *other == atom)
                    .unwrap_or(known.len());
                if at == known.len() {
                    known.push((atom, self.atom(atom)?));
                }
                term *= raise(&known[at].1, *power)?;
            }
            self.spend(TERM_COST + term.bits() / 64)?;
            total += term;
        }
        Ok(total)
    }

    fn atom(&mut self, atom: &Atom) -> Value {
        Ok(match atom {
            Atom::Symbol(symbol) => self
                .symbols
                .iter()
                .rfind(|(other, _)| other == symbol)
                .ok_or(TooBig::Work)?
                .1
                .clone(),
            Atom::Floor(top, bottom) => match self.value(bottom)? {
                bottom if bottom.is_positive() => self.value(top)?.div_floor(&bottom),
                _ => BigInt::zero(),
            },
            Atom::Root(degree, of) => {
                let degree = self
                    .value(degree)?
                    .max(BigInt::one())
                    .to_u32()
                    .unwrap_or(u32::MAX);
                self.value(of)?.max(BigInt::zero()).nth_root(degree)
            }
            Atom::Log(base, of) => {
                let (of, base) = (self.value(of)?, BigInt::from(*base));
                let mut log = (of.bits().saturating_sub(1) as f64
                    / base.to_f64().unwrap_or(2.0).log2()) as u32;
                log = if of.is_positive() {
                    log.saturating_sub(1)
                } else {
                    0
                };
                while base.pow(log + 1) <= of {
                    log += 1;
                }
                log.into()
            }
            Atom::Power(base, exponent) => {
                let exponent = self.value(exponent)?.max(BigInt::zero());
                raise(
                    &BigInt::from(*base),
                    exponent.to_u32().ok_or(TooBig::Digits)?,
                )?
            }
            Atom::Holds(constraint) => u8::from(!self.value(constraint)?.is_negative()).into(),
            Atom::Sum(sum) => self.sum(sum)?,
        })
    }

    /// The body of a Σ has whole coefficients, so the sum is whole.
    fn sum(&mut self, sum: &Sum) -> Value {
        let (low, high) = (self.value(&sum.low)?, self.value(&sum.high)?);
        if &high - &low > 64.into()
            && let Some(total) = self.sum_of_quotients(sum, &low, &high)?
        {
            return Ok(total);
        }
        let high = if &high - &low > 1000.into() {
            self.last_nonzero(sum, &low, high)?
        } else {
            high
        };
        if &high - &low > (self.work_left / TERM_COST).into() {
            return Err(TooBig::Work);
        }
        let (mut total, mut index) = (BigInt::zero(), low);
        while index <= high {
            total += self.term(sum, &index)?;
            index += 1;
        }
        Ok(total)
    }

    /// Where to stop, if the body is ⌊m/f(k)⌋ for a rising f and so is 0 from some k on.
    fn last_nonzero(&mut self, sum: &Sum, low: &BigInt, mut high: BigInt) -> Value {
        let Some(Atom::Floor(top, bottom)) = sum.body.as_atom() else {
            return Ok(high);
        };
        if top.mentions(sum.index)
            || !bottom.is_in_symbols()
            || !bottom.is_plainly_natural()
            || self.value(top)?.is_negative()
        {
            return Ok(high);
        }
        let mut low = low.clone();
        while low < high {
            let middle: BigInt = (&low + &high + 1) / 2;
            if self.term(sum, &middle)?.is_zero() {
                high = middle - 1
            } else {
                low = middle
            }
        }
        Ok(high)
    }

    fn term(&mut self, sum: &Sum, index: &BigInt) -> Value {
        self.symbols.push((sum.index, index.clone()));
        let term = self.value(&sum.body);
        self.symbols.pop();
        term
    }

    /// Sums a body of powers of k and of quotients ⌊m/(ak + b)⌋, in O(√m) steps.
    fn sum_of_quotients(
        &mut self,
        sum: &Sum,
        low: &BigInt,
        high: &BigInt,
    ) -> Value<Option<BigInt>> {
        let (Some(low), Some(high)) = (low.to_u64(), high.to_u64().filter(|&high| high < 1 << 62))
        else {
            return Ok(None);
        };
        let mut total = BigInt::zero();
        for (monomial, coefficient) in sum.body.terms() {
            let (mut factor, mut degree, mut quotients) =
                (BigInt::from(coefficient.top), 0, Vec::new());
            for (atom, power) in monomial {
                match atom {
                    _ if !atom.mentions(sum.index) => factor *= raise(&self.atom(atom)?, *power)?,
                    Atom::Symbol(_) => degree = *power,
                    Atom::Floor(top, bottom) if !top.mentions(sum.index) => {
                        match self.quotient(top, bottom, sum.index, low)? {
                            Some(quotient) => {
                                quotients.extend(std::iter::repeat_n(quotient, *power as usize))
                            }
                            None => return Ok(None),
                        }
                    }
                    _ => return Ok(None),
                }
            }
            let runs: u64 = quotients
                .iter()
                .map(|quotient| (2 * quotient.top.isqrt()).min(high - low))
                .max()
                .unwrap_or(1);
            self.spend(runs)?;
            total += factor * sum_by_runs(low, high, degree, &quotients);
        }
        Ok(Some(total))
    }

    fn quotient(
        &mut self,
        top: &Poly,
        bottom: &Poly,
        index: Symbol,
        low: u64,
    ) -> Value<Option<Quotient>> {
        let coefficients = bottom.coefficients(&Atom::Symbol(index));
        let [offset, slope] = &coefficients[..] else {
            return Ok(None);
        };
        if offset.mentions(index) || slope.mentions(index) {
            return Ok(None);
        }
        let (top, slope, offset) = (self.value(top)?, self.value(slope)?, self.value(offset)?);
        let first = &slope * low + offset;
        let parts = top.to_u64().zip(slope.to_u64()).zip(first.to_u64());
        Ok(parts
            .map(|((top, slope), first)| Quotient { top, slope, first })
            .filter(|q| q.slope > 0 && q.first > 0))
    }
}

fn raise(base: &BigInt, exponent: u32) -> Value {
    let is_small = base.bits().saturating_sub(1) * u64::from(exponent) <= MAX_BITS;
    is_small.then(|| base.pow(exponent)).ok_or(TooBig::Digits)
}

/// ⌊top / (first + slope·j)⌋ on the j-th term of a sum.
#[derive(Clone, Copy)]
struct Quotient {
    top: u64,
    slope: u64,
    first: u64,
}

/// Σ kᵈ times the quotients, taking together each run of k on which no quotient changes.
fn sum_by_runs(low: u64, high: u64, degree: u32, quotients: &[Quotient]) -> BigInt {
    let k = Symbol::Index(0);
    let prefix = antidifference(k, degree, Ratio::ONE);
    let clear = prefix.denominator();
    let prefix: Vec<i128> = prefix
        .scale(clear)
        .coefficients(&Atom::Symbol(k))
        .iter()
        .map(|c| c.offset().top)
        .collect();
    let small_prefix = |x: u64| {
        prefix
            .iter()
            .rev()
            .try_fold(0i128, |sum, &c| sum.checked_mul(x.into())?.checked_add(c))
    };
    let big_prefix = |x: u64| {
        prefix
            .iter()
            .rev()
            .fold(BigInt::zero(), |sum, &c| sum * x + c)
    };
    let (mut small, mut big, mut start) = (0i128, BigInt::zero(), low);
    let mut values = Vec::new();
    while start <= high {
        let mut end = high;
        values.clear();
        for &Quotient { top, slope, first } in quotients {
            let value = slope
                .checked_mul(start - low)
                .and_then(|rise| rise.checked_add(first))
                .map_or(0, |bottom| top / bottom);
            if let Some(last_bottom) = top.checked_div(value) {
                end = end.min(low.saturating_add((last_bottom - first) / slope));
            }
            values.push(value);
        }
        let quick = || {
            let weight = small_prefix(end + 1)?.checked_sub(small_prefix(start)?)?;
            values
                .iter()
                .try_fold(weight, |all, &value| all.checked_mul(value.into()))?
                .checked_add(small)
        };
        match quick() {
            Some(total) => small = total,
            None => {
                big += values
                    .iter()
                    .fold(big_prefix(end + 1) - big_prefix(start), |all, &value| {
                        all * value
                    })
            }
        }
        start = end + 1;
    }
    (big + small) / clear.top
}
