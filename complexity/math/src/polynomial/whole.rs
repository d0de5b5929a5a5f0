//! Polynomials with whole coefficients, over symbols that stand for whole numbers.

use std::ops::{Add, Sub};

use num_integer::Integer;

use super::{Coefficient, Polynomial};

/// Symbols are numbered from 1, in the order in which they are made.
pub type Symbol = u32;

const MAX_DEGREE: usize = 4;
const MAX_TERMS: usize = 24;
/// Small enough that no sum or scaling here can overflow.
pub const MAX_COEFFICIENT: i128 = 1 << 44;

/// A product of symbols, greatest first and padded with 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Monomial([Symbol; MAX_DEGREE]);

impl Monomial {
    pub const ONE: Monomial = Monomial([0; MAX_DEGREE]);

    pub fn symbols(self) -> impl Iterator<Item = Symbol> {
        self.0.into_iter().filter(|&symbol| symbol != 0)
    }

    pub fn degree(self) -> usize {
        self.symbols().count()
    }

    pub fn symbol(self) -> Option<Symbol> {
        (self.degree() == 1).then_some(self.0[0])
    }
}

impl super::Monomial for Monomial {
    fn times(&self, other: &Monomial) -> Option<Monomial> {
        let mut product = *self;
        for symbol in other.symbols() {
            *product.0.iter_mut().find(|place| **place == 0)? = symbol;
        }
        product.0.sort_unstable_by(|a, b| b.cmp(a));
        Some(product)
    }
}

impl Coefficient for i128 {
    const ZERO: i128 = 0;
}

pub type Poly = Polynomial<Monomial, i128>;

impl Poly {
    pub fn constant(value: i128) -> Poly {
        Poly::term(Monomial::ONE, value)
    }

    pub fn of(symbol: Symbol) -> Poly {
        Poly::term(Monomial([symbol, 0, 0, 0]), 1)
    }

    /// Its terms but for the constant.
    pub fn terms(&self) -> &[(Monomial, i128)] {
        self.varying_terms()
    }

    pub fn as_symbol(&self) -> Option<Symbol> {
        match self.0[..] {
            [(monomial, 1)] => monomial.symbol(),
            _ => None,
        }
    }

    pub fn coefficient(&self, monomial: Monomial) -> i128 {
        self.0
            .iter()
            .find(|term| term.0 == monomial)
            .map_or(0, |term| term.1)
    }

    pub fn coefficient_of(&self, symbol: Symbol) -> i128 {
        self.coefficient(Monomial([symbol, 0, 0, 0]))
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.0.iter().flat_map(|(monomial, _)| monomial.symbols())
    }

    pub fn mentions(&self, symbol: Symbol) -> bool {
        self.symbols().any(|other| other == symbol)
    }

    pub fn is_linear(&self) -> bool {
        self.0.iter().all(|(monomial, _)| monomial.degree() <= 1)
    }

    pub fn is_small(&self) -> bool {
        self.0.len() <= MAX_TERMS && self.0.iter().all(|term| term.1.abs() <= MAX_COEFFICIENT)
    }

    pub fn plus(&self, constant: i128) -> Poly {
        self + &Poly::constant(constant)
    }

    /// Both its coefficients and `factor` must be of about [`MAX_COEFFICIENT`] or less.
    pub fn scaled(&self, factor: i128) -> Poly {
        self.map_coefficients(|size| size * factor)
    }

    /// `None` if the product is too large to follow.
    pub fn times(&self, other: &Poly) -> Option<Poly> {
        let multiply = |a: i128, b| {
            a.checked_mul(b)
                .filter(|size| size.abs() <= MAX_COEFFICIENT)
        };
        self.product(other, multiply).filter(Poly::is_small)
    }

    /// The greatest common divisor of its terms but for the constant.
    pub fn content(&self) -> i128 {
        self.terms()
            .iter()
            .fold(0, |common, term| term.1.gcd(&common))
            .max(1)
    }

    /// Each coefficient is divided and rounded down.
    pub fn divided(&self, divisor: i128) -> Poly {
        self.map_coefficients(|size| size.div_euclid(divisor))
    }

    /// The simplest polynomial that grows as it does: without its constant or a common factor.
    pub fn direction(&self) -> Poly {
        self.plus(-self.offset()).divided(self.content())
    }

    pub fn substituted(&self, value_of: &impl Fn(Symbol) -> Option<Poly>) -> Option<Poly> {
        self.0
            .iter()
            .try_fold(Poly::default(), |sum, &(monomial, size)| {
                let mut factors = monomial.symbols();
                let term = factors.try_fold(Poly::constant(size), |term, symbol| {
                    term.times(&value_of(symbol)?)
                })?;
                Some(&sum + &term)
            })
    }

    /// a·self + b·other, or `None` if that is too large to follow.
    pub fn mixed(&self, a: i128, other: &Poly, b: i128) -> Option<Poly> {
        let fits = |poly: &Poly, factor: i128| poly.is_small() && factor.abs() <= MAX_COEFFICIENT;
        (fits(self, a) && fits(other, b)).then(|| self.scaled(a).merged(other, |size| size * b))
    }

    /// A copy with room for the terms of `other` too.
    fn with_room_for(&self, other: &Poly) -> Poly {
        let mut terms = Vec::with_capacity(self.0.len() + other.0.len());
        terms.extend_from_slice(&self.0);
        Polynomial(terms)
    }
}

impl Add for &Poly {
    type Output = Poly;
    fn add(self, other: &Poly) -> Poly {
        self.with_room_for(other).merged(other, |size| size)
    }
}

impl Sub for &Poly {
    type Output = Poly;
    fn sub(self, other: &Poly) -> Poly {
        self.with_room_for(other).merged(other, |size| -size)
    }
}
