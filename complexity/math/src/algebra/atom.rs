//! The whole numbers that polynomials are made of, and the identities that simplify them.
//!
//! Outside its domain an atom is 0 (a power is 1), so it always has a value. The identities may
//! assume the domain, because whoever builds an atom first adds its domain to the facts.

use std::rc::Rc;

use num_integer::{Integer, Roots};

use super::poly::quotient;
use super::{Poly, Ratio, budget};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symbol {
    /// One of the fragment's sizes, such as n. Never negative.
    Size(usize),
    /// A pass number, or another index that is never negative.
    Natural(u32),
    Integer(u32),
    /// The index of a Σ, numbered by the depth of the Σs inside it so that equal sums are equal.
    Index(u32),
}

impl Symbol {
    pub fn natural() -> Symbol {
        Symbol::Natural(budget::next_symbol())
    }

    pub fn integer() -> Symbol {
        Symbol::Integer(budget::next_symbol())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    Symbol(Symbol),
    /// ⌊top / bottom⌋, for bottom ≥ 1.
    Floor(Rc<Poly>, Rc<Poly>),
    /// ⌊the k-th root of x⌋ as `Root(k, x)`, for x ≥ 0.
    Root(Rc<Poly>, Rc<Poly>),
    /// ⌊log of x to a base⌋, for x ≥ 1.
    Log(i128, Rc<Poly>),
    /// A base to an exponent that is not negative.
    Power(i128, Rc<Poly>),
    /// 1 if the polynomial is at least 0, and otherwise 0.
    Holds(Rc<Poly>),
    /// A sum that has no closed form.
    Sum(Rc<Sum>),
}

/// The sum of `body` as `index` goes from `low`, which is never negative, to `high`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sum {
    pub index: Symbol,
    pub low: Poly,
    pub high: Poly,
    pub body: Poly,
}

impl Atom {
    /// What is inside, apart from the body of a Σ.
    pub fn arguments(&self) -> impl Iterator<Item = &Poly> {
        let both: [Option<&Poly>; 2] = match self {
            Atom::Symbol(_) => [None, None],
            Atom::Floor(a, b) | Atom::Root(a, b) => [Some(a), Some(b)],
            Atom::Log(_, a) | Atom::Power(_, a) | Atom::Holds(a) => [Some(a), None],
            Atom::Sum(sum) => [Some(&sum.low), Some(&sum.high)],
        };
        both.into_iter().flatten()
    }

    pub fn mentions(&self, symbol: Symbol) -> bool {
        self.contains(&Atom::Symbol(symbol))
    }

    pub(super) fn contains(&self, part: &Atom) -> bool {
        let inside = |poly: &Poly| {
            budget::spend(1)
                && poly
                    .terms()
                    .flat_map(|(monomial, _)| monomial)
                    .any(|(atom, _)| atom.contains(part))
        };
        self == part
            || self.arguments().any(inside)
            || matches!(self, Atom::Sum(sum) if *part != Atom::Symbol(sum.index) && inside(&sum.body))
    }

    /// The constraint under which the atom means what it says.
    pub fn domain(&self) -> Option<Poly> {
        match self {
            Atom::Log(_, positive) | Atom::Floor(_, positive) => Some(&**positive - 1),
            Atom::Root(_, natural) | Atom::Power(_, natural) => Some(Poly::clone(natural)),
            Atom::Sum(sum) => Some(&sum.high - &sum.low + 1),
            Atom::Symbol(_) | Atom::Holds(_) => None,
        }
    }

    pub fn is_natural(&self) -> bool {
        match self {
            Atom::Symbol(symbol) => !matches!(symbol, Symbol::Integer(_)),
            Atom::Floor(top, _) => top.is_plainly_natural(),
            Atom::Sum(sum) => sum.body.is_plainly_natural(),
            _ => true,
        }
    }

    pub(super) fn replace(&self, old: &Atom, value: &Poly) -> Poly {
        let new = |poly: &Poly| poly.replace(old, value);
        match self {
            _ if self == old => value.clone(),
            Atom::Symbol(_) => self.clone().into(),
            Atom::Floor(top, bottom) => new(top).floor_div(&new(bottom)),
            Atom::Root(degree, of) => new(of).root(&new(degree)),
            Atom::Log(base, of) => new(of).log(*base),
            Atom::Power(base, exponent) => Poly::power(*base, &new(exponent)),
            Atom::Holds(constraint) => new(constraint).holds(),
            Atom::Sum(sum) => {
                let index = Symbol::natural();
                let body = new(&sum.body.substitute(sum.index, &index.into()));
                Poly::open_sum(index, &new(&sum.low), &new(&sum.high), &body)
            }
        }
    }
}

/// `(b, k)` with the least b for which `base` is b to the k.
pub fn primitive_base(base: i128) -> (i128, u32) {
    let exact = |k: u32| Some((base.nth_root(k), k)).filter(|(root, _)| root.pow(k) == base);
    (2..=base.ilog2())
        .rev()
        .find_map(exact)
        .unwrap_or((base, 1))
}

impl Poly {
    /// ⌊self / divisor⌋, where the divisor is positive.
    pub fn floor_div(&self, divisor: &Poly) -> Poly {
        let clear = (self.scale(divisor.denominator())).denominator() * divisor.denominator();
        let (mut top, mut bottom) = (self.scale(clear), divisor.scale(clear));
        if bottom.whole().is_some_and(|bottom| bottom <= 0) {
            return Poly::default();
        }
        let mut whole = top.take_multiples(&bottom);
        let common = top
            .content()
            .gcd(&bottom.content())
            .gcd(&bottom.offset().top);
        if common > 1 {
            top = (&top - top.offset().top.rem_euclid(common)).scale(Ratio::new(1, common));
            bottom = bottom.scale(Ratio::new(1, common));
        }
        if let Some(bottom) = bottom.whole().filter(|&bottom| bottom > 0) {
            let carried = top.offset().top.div_euclid(bottom);
            (whole, top) = (whole + carried, top - Poly::from(carried) * bottom);
        }
        if let Some(last @ (0 | -1)) = top.whole() {
            return whole + last;
        }
        if let Some(divisor) = bottom.whole()
            && let Some(remainder) = top.fixed_remainder(divisor)
        {
            return whole + (top - remainder).scale(Ratio::new(1, divisor));
        }
        // ⌊(⌊a/b⌋ + c)/d⌋ = ⌊(a + bc)/bd⌋.
        let is_floor = |atom: &&Atom| matches!(atom, Atom::Floor(..));
        if let [inner @ Atom::Floor(a, b)] =
            top.atoms().into_iter().filter(is_floor).collect::<Vec<_>>()[..]
            && let [rest, times] = &top.coefficients(inner)[..]
            && times.whole() == Some(1)
            && !bottom.all_atoms().contains(inner)
        {
            return whole + (rest * &**b + &**a).floor_div(&(bottom * &**b));
        }
        whole + Atom::Floor(Rc::new(top), Rc::new(bottom))
    }

    /// The remainder of a polynomial in one symbol, if it never changes: k² + k is always even.
    /// Of degree d, it is enough that d + 1 values in a row agree.
    fn fixed_remainder(&self, divisor: i128) -> Option<i128> {
        let [atom @ Atom::Symbol(symbol)] = self.atoms()[..] else {
            return None;
        };
        let at = |k: i128| {
            Some(
                self.substitute(*symbol, &k.into())
                    .whole()?
                    .rem_euclid(divisor),
            )
        };
        let degree =
            Some(self.coefficients(atom).len() as i128 - 1).filter(|&degree| degree > 1)?;
        at(0).filter(|&first| (1..=degree).all(|k| at(k) == Some(first)))
    }

    /// Takes whole multiples of `divisor` out of this polynomial, and gives how many.
    fn take_multiples(&mut self, divisor: &Poly) -> Poly {
        let mut taken = Poly::default();
        let Some((lead, size)) = divisor.leading() else {
            return taken;
        };
        for _ in 0..self.terms().count() + 8 {
            let multiple = self.terms().find_map(|(monomial, coefficient)| {
                let times = (coefficient / size).whole()?;
                Some(Poly::term(quotient(monomial, lead)?, times.into()))
            });
            let Some(multiple) = multiple else { break };
            *self = &*self - &multiple * divisor;
            taken = taken + multiple;
        }
        taken
    }

    /// ⌈self / divisor⌉, where both are whole and the divisor is positive.
    pub fn ceil_div(&self, divisor: &Poly) -> Poly {
        (self - 1).floor_div(divisor) + 1
    }

    /// `base` to the `exponent`, for a base of at least 2 and an exponent that is not negative.
    pub fn power(base: i128, exponent: &Poly) -> Poly {
        if let Some(exponent) = exponent.whole() {
            return Ratio::from(base).pow(exponent.max(0)).into();
        }
        let (base, times) = primitive_base(base);
        let exponent = exponent * i128::from(times);
        let varying = &exponent - exponent.offset();
        let is_small = |(_, coefficient): (_, Ratio)| {
            coefficient.whole().is_some_and(|whole| whole.abs() <= 16)
        };
        if !varying.is_plainly_natural() || !exponent.terms().all(is_small) {
            return Atom::Power(base, Rc::new(exponent)).into();
        }
        let factors = varying.terms().map(|(monomial, times)| {
            let exponent = Rc::new(Poly::term(monomial.clone(), Ratio::ONE));
            Poly::from(Atom::Power(base, exponent)).pow(times.top as u32)
        });
        factors.fold(
            Ratio::from(base).pow(exponent.offset().top).into(),
            |all, factor| all * factor,
        )
    }

    /// `(c, e)` if this is c times `base` to the e, for a whole c.
    fn as_power_of(&self, base: i128) -> Option<(i128, Poly)> {
        let [(monomial, coefficient)] = self.terms().collect::<Vec<_>>()[..] else {
            return None;
        };
        let (primitive, times) = primitive_base(base);
        let mut exponent = Poly::default();
        for (atom, power) in monomial {
            match atom {
                Atom::Power(b, e) if *b == primitive && power % times == 0 => {
                    exponent = exponent + &**e * i128::from(power / times);
                }
                _ => return None,
            }
        }
        Some((coefficient.whole().filter(|&whole| whole > 0)?, exponent))
    }

    /// ⌊log of self⌋, where self is at least 1.
    pub fn log(&self, base: i128) -> Poly {
        let of_number = |number: i128| i128::from(number.max(1).ilog(base));
        if let Some(number) = self.as_constant() {
            return of_number(number.floor()).into();
        }
        if let Some((times, exponent)) = self.as_power_of(base) {
            return exponent + of_number(times);
        }
        if let Some((times, exponent)) = (self + 1).as_power_of(base) {
            return exponent + if times == 1 { -1 } else { of_number(times - 1) };
        }
        let (times, inner) = (self - self.offset(), self.offset());
        match times.as_atom() {
            Some(Atom::Floor(top, bottom)) => {
                if let Some((times, exponent)) = bottom.as_power_of(base)
                    && times == base.pow(of_number(times) as u32)
                {
                    return (&**bottom * inner + &**top).log(base) - exponent - of_number(times);
                }
            }
            Some(Atom::Root(degree, of)) if inner == Ratio::ZERO => {
                if let Some(degree @ 2..=16) = degree.whole()
                    && let Some(base) = base
                        .checked_pow(degree as u32)
                        .filter(|&base| base < 1 << 64)
                {
                    return of.log(base);
                }
            }
            _ => {}
        }
        Atom::Log(base, Rc::new(self.clone())).into()
    }

    /// ⌊the `degree`-th root of self⌋, where self is not negative.
    pub fn root(&self, degree: &Poly) -> Poly {
        match (degree.whole(), self.as_constant()) {
            (Some(..=1), _) => return self.clone(),
            (Some(degree), Some(number)) => {
                return number
                    .floor()
                    .max(0)
                    .nth_root(degree.min(127) as u32)
                    .into();
            }
            (Some(degree @ 2..=8), None) => {
                if let [atom] = self.atoms()[..]
                    && atom.is_natural()
                    && *self == Poly::from(atom.clone()).pow(degree as u32)
                {
                    return atom.clone().into();
                }
            }
            _ => {}
        }
        Atom::Root(Rc::new(degree.clone()), Rc::new(self.clone())).into()
    }

    /// 1 where this is at least 0, and otherwise 0.
    pub fn holds(&self) -> Poly {
        match self.as_constant() {
            Some(number) => i128::from(number.sign() >= 0).into(),
            None => Atom::Holds(Rc::new(self.clone())).into(),
        }
    }
}
