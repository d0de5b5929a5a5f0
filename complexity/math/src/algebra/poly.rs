//! Polynomials with fractions for coefficients and [`Atom`]s for variables.

use std::ops::{Add, Mul, Sub};

use num_integer::Integer;

use super::{Atom, Ratio, Symbol, budget};
use crate::polynomial::{self, Coefficient, Polynomial};

const MAX_DEGREE: u32 = 40;
const MAX_TERMS: usize = 2000;

/// A product of powers of atoms, sorted by atom.
pub type Monomial = Vec<(Atom, u32)>;

pub type Poly = Polynomial<Monomial, Ratio>;

impl polynomial::Monomial for Monomial {
    fn times(&self, other: &Monomial) -> Option<Monomial> {
        Some(product(self, other)).filter(|all| degree(all) <= MAX_DEGREE)
    }

    /// Atoms share the polynomials inside them, so written out they can double in size with each
    /// level of nesting. Comparing them is then most of the work, and must be paid for.
    fn on_compare() {
        budget::spend(1);
    }
}

impl Coefficient for Ratio {
    const ZERO: Ratio = Ratio::ZERO;
}

pub(super) fn degree(monomial: &Monomial) -> u32 {
    monomial.iter().map(|(_, power)| power).sum()
}

pub(super) fn product(left: &Monomial, right: &Monomial) -> Monomial {
    let mut all = left.clone();
    for (atom, power) in right {
        match all.binary_search_by(|(other, _)| other.cmp(atom)) {
            Ok(at) => all[at].1 += power,
            Err(at) => all.insert(at, (atom.clone(), *power)),
        }
    }
    all
}

pub(super) fn quotient(monomial: &Monomial, divisor: &Monomial) -> Option<Monomial> {
    let mut rest = monomial.clone();
    for (atom, power) in divisor {
        let (_, left) = rest.iter_mut().find(|(other, _)| other == atom)?;
        *left = left.checked_sub(*power)?;
    }
    rest.retain(|(_, power)| *power > 0);
    Some(rest)
}

impl Poly {
    pub fn terms(&self) -> impl Iterator<Item = (&Monomial, Ratio)> {
        let terms = self.all_terms().iter();
        terms.map(|(monomial, coefficient)| (monomial, *coefficient))
    }

    /// Each atom of each term, with its power.
    fn factors(&self) -> impl Iterator<Item = &(Atom, u32)> {
        self.terms().flat_map(|(monomial, _)| monomial)
    }

    /// Whether its only atoms are symbols.
    pub fn is_in_symbols(&self) -> bool {
        self.factors()
            .all(|(atom, _)| matches!(atom, Atom::Symbol(_)))
    }

    pub fn whole(&self) -> Option<i128> {
        self.as_constant()?.whole()
    }

    pub fn as_atom(&self) -> Option<&Atom> {
        let (monomial, coefficient) = self.terms().next()?;
        match &monomial[..] {
            [(atom, 1)] if self.all_terms().len() == 1 && coefficient == Ratio::ONE => Some(atom),
            _ => None,
        }
    }

    /// The term of highest degree.
    pub(super) fn leading(&self) -> Option<(&Monomial, Ratio)> {
        self.terms().max_by_key(|(monomial, _)| degree(monomial))
    }

    pub fn scale(&self, factor: Ratio) -> Poly {
        self * Poly::from(factor)
    }

    pub fn pow(&self, exponent: u32) -> Poly {
        if exponent > MAX_DEGREE {
            budget::exhaust();
            return Poly::default();
        }
        (0..exponent).fold(Poly::from(1), |power, _| power * self)
    }

    /// The least number that clears every fraction.
    pub fn denominator(&self) -> Ratio {
        self.terms().fold(Ratio::ONE, |so_far, (_, coefficient)| {
            so_far * Ratio::from((coefficient * so_far).bottom)
        })
    }

    /// The greatest common divisor of the numerators, leaving out the constant term.
    pub(super) fn content(&self) -> i128 {
        let varying = self.varying_terms().iter();
        varying.fold(0, |common, (_, coefficient)| common.gcd(&coefficient.top))
    }

    /// The distinct atoms, not counting those inside others.
    pub fn atoms(&self) -> Vec<&Atom> {
        let mut atoms: Vec<_> = self.factors().map(|(atom, _)| atom).collect();
        atoms.sort();
        atoms.dedup();
        atoms
    }

    /// Adds the atoms at every depth, inner ones first, but not those under a Σ.
    pub fn collect_atoms(&self, found: &mut Vec<Atom>) {
        for (atom, _) in self.factors() {
            if budget::spend(1) && !found.iter().any(|other| other.cmp(atom).is_eq()) {
                atom.arguments()
                    .for_each(|argument| argument.collect_atoms(found));
                found.push(atom.clone());
            }
        }
    }

    pub fn all_atoms(&self) -> Vec<Atom> {
        let mut found = Vec::new();
        self.collect_atoms(&mut found);
        found
    }

    pub fn mentions(&self, symbol: Symbol) -> bool {
        self.factors().any(|(atom, _)| atom.mentions(symbol))
    }

    /// The coefficients of `atom` to the powers 0, 1, 2 and so on.
    pub fn coefficients(&self, atom: &Atom) -> Vec<Poly> {
        let mut by_power = vec![Poly::default()];
        for (monomial, coefficient) in self.terms() {
            let mut rest = monomial.clone();
            let at = rest.iter().position(|(other, _)| other == atom);
            let power = at.map_or(0, |at| rest.remove(at).1) as usize;
            by_power.resize(by_power.len().max(power + 1), Poly::default());
            by_power[power].include(rest, coefficient);
        }
        by_power
    }

    /// `(a, b)` if this is `a·symbol + b` for a number `a`.
    pub fn linear_in(&self, symbol: Symbol) -> Option<(Ratio, Poly)> {
        match &self.coefficients(&Atom::Symbol(symbol))[..] {
            [rest, slope] if !rest.mentions(symbol) => Some((slope.as_constant()?, rest.clone())),
            _ => None,
        }
    }

    pub fn substitute(&self, symbol: Symbol, value: &Poly) -> Poly {
        self.replace(&Atom::Symbol(symbol), value)
    }

    /// Puts `value` for `old` at every depth, and simplifies.
    pub fn replace(&self, old: &Atom, value: &Poly) -> Poly {
        let mut total = Poly::default();
        for (monomial, coefficient) in self.terms().take_while(|_| budget::spend(1)) {
            let (changed, kept): (Monomial, Monomial) = monomial
                .iter()
                .cloned()
                .partition(|(atom, _)| atom.contains(old));
            let mut term = Poly::term(kept, coefficient);
            for (atom, power) in changed {
                term = term * atom.replace(old, value).pow(power);
            }
            total = total + term;
        }
        total
    }

    /// Whether its form alone shows that it is never negative.
    pub fn is_plainly_natural(&self) -> bool {
        self.terms().all(|(monomial, coefficient)| {
            coefficient.sign() > 0
                && monomial
                    .iter()
                    .all(|(atom, power)| power % 2 == 0 || atom.is_natural())
        })
    }

    fn plus(self, other: &Poly) -> Poly {
        if !budget::spend(other.all_terms().len()) {
            return Poly::default();
        }
        self.merged(other, |coefficient| coefficient)
    }

    fn minus(self, other: &Poly) -> Poly {
        self.plus(&-other)
    }

    fn times(self, other: &Poly) -> Poly {
        if !budget::spend(4 * self.all_terms().len() * other.all_terms().len()) {
            return Poly::default();
        }
        let total = self.product(other, |a, b| Some(a * b));
        let total = total.filter(|total| total.all_terms().len() <= MAX_TERMS);
        total.unwrap_or_else(|| {
            budget::exhaust();
            Poly::default()
        })
    }
}

impl From<Ratio> for Poly {
    fn from(constant: Ratio) -> Poly {
        Poly::term(Vec::new(), constant)
    }
}

impl From<i128> for Poly {
    fn from(constant: i128) -> Poly {
        Ratio::from(constant).into()
    }
}

impl From<Atom> for Poly {
    fn from(atom: Atom) -> Poly {
        Poly::term(vec![(atom, 1)], Ratio::ONE)
    }
}

impl From<Symbol> for Poly {
    fn from(symbol: Symbol) -> Poly {
        Atom::Symbol(symbol).into()
    }
}

impl From<&Poly> for Poly {
    fn from(poly: &Poly) -> Poly {
        poly.clone()
    }
}

/// Lets either side of an operator be borrowed, and the right be a number or a symbol.
macro_rules! operator {
    ($name:ident, $method:ident, $work:ident) => {
        impl<T: Into<Poly>> $name<T> for Poly {
            type Output = Poly;
            fn $method(self, other: T) -> Poly {
                self.$work(&other.into())
            }
        }
        impl<T: Into<Poly>> $name<T> for &Poly {
            type Output = Poly;
            fn $method(self, other: T) -> Poly {
                self.clone().$work(&other.into())
            }
        }
    };
}

operator!(Add, add, plus);
operator!(Sub, sub, minus);
operator!(Mul, mul, times);
