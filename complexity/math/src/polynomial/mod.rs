//! Sparse polynomials, over any kind of monomial and coefficient.
//!
//! Exact counts use [`algebra::Poly`](crate::algebra::Poly), which has fractions, roots and
//! logarithms in it. Bounds use [`whole::Poly`], whose terms are small enough to copy.

pub mod whole;

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg};

/// A product of variables. The default is the empty product, which must come first in the order.
pub trait Monomial: Clone + Default + Ord {
    /// `None` if the product is too large to follow.
    fn times(&self, other: &Self) -> Option<Self>;

    /// Called whenever two polynomials are compared, where that work must be limited.
    fn on_compare() {}
}

/// A number that multiplies a monomial.
pub trait Coefficient:
    Copy + Ord + Add<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    const ZERO: Self;
}

/// A sum of terms, in the order of their monomials. No coefficient is 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial<M, C>(Vec<(M, C)>);

impl<M: Monomial, C: Coefficient> Polynomial<M, C> {
    pub fn term(monomial: M, coefficient: C) -> Self {
        if coefficient == C::ZERO {
            return Polynomial::default();
        }
        Polynomial(vec![(monomial, coefficient)])
    }

    /// Every term, with the constant first.
    pub(crate) fn all_terms(&self) -> &[(M, C)] {
        &self.0
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// The constant term.
    pub fn offset(&self) -> C {
        match self.0.first() {
            Some((monomial, constant)) if *monomial == M::default() => *constant,
            _ => C::ZERO,
        }
    }

    /// Every term but the constant.
    pub(crate) fn varying_terms(&self) -> &[(M, C)] {
        &self.0[usize::from(self.offset() != C::ZERO)..]
    }

    pub fn as_constant(&self) -> Option<C> {
        self.varying_terms().is_empty().then(|| self.offset())
    }

    /// The terms whose monomials pass `keep`.
    pub fn filter(&self, keep: impl Fn(&M) -> bool) -> Self {
        let kept = self.0.iter().filter(|(monomial, _)| keep(monomial));
        Polynomial(kept.cloned().collect())
    }

    pub(crate) fn map_coefficients(&self, change: impl Fn(C) -> C) -> Self {
        let terms = (self.0.iter()).map(|(monomial, size)| (monomial.clone(), change(*size)));
        Polynomial(terms.filter(|term| term.1 != C::ZERO).collect())
    }

    /// Adds one term.
    pub(crate) fn include(&mut self, monomial: M, coefficient: C) {
        match self.0.binary_search_by(|term| term.0.cmp(&monomial)) {
            Ok(at) => {
                self.0[at].1 = self.0[at].1 + coefficient;
                if self.0[at].1 == C::ZERO {
                    self.0.remove(at);
                }
            }
            Err(at) if coefficient != C::ZERO => self.0.insert(at, (monomial, coefficient)),
            Err(_) => {}
        }
    }

    /// Its sum with `other`, whose coefficients go through `change` first.
    pub(crate) fn merged(mut self, other: &Self, change: impl Fn(C) -> C) -> Self {
        for (monomial, coefficient) in &other.0 {
            self.include(monomial.clone(), change(*coefficient));
        }
        self
    }

    /// `None` if a product of monomials fails, or one of coefficients by `multiply`.
    pub(crate) fn product(
        &self,
        other: &Self,
        multiply: impl Fn(C, C) -> Option<C>,
    ) -> Option<Self> {
        let mut total = Polynomial::default();
        for (left, a) in &self.0 {
            for (right, b) in &other.0 {
                total.include(left.times(right)?, multiply(*a, *b)?);
            }
        }
        Some(total)
    }
}

impl<M, C> Default for Polynomial<M, C> {
    fn default() -> Self {
        Polynomial(Vec::new())
    }
}

impl<M: Monomial, C: Coefficient> FromIterator<(M, C)> for Polynomial<M, C> {
    fn from_iter<T: IntoIterator<Item = (M, C)>>(terms: T) -> Self {
        let mut total = Polynomial::default();
        for (monomial, coefficient) in terms {
            total.include(monomial, coefficient);
        }
        total
    }
}

impl<M: Monomial, C: Coefficient> Neg for &Polynomial<M, C> {
    type Output = Polynomial<M, C>;
    fn neg(self) -> Polynomial<M, C> {
        self.map_coefficients(C::neg)
    }
}

impl<M: Monomial, C: Coefficient> Ord for Polynomial<M, C> {
    fn cmp(&self, other: &Self) -> Ordering {
        if std::ptr::eq(self, other) {
            return Ordering::Equal;
        }
        M::on_compare();
        self.0.cmp(&other.0)
    }
}

impl<M: Monomial, C: Coefficient> PartialOrd for Polynomial<M, C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
