//! Sums with no closed form, written in one standard way so that equal sums compare equal.

use std::rc::Rc;

use super::atom::Sum;
use super::{Atom, Poly, Ratio, Symbol, budget};

/// Open sums nested deeper than this are no use to a reader, and slower to add up than the loops.
const DEEPEST_OPEN_SUM: usize = 3;

fn sums_deep(poly: &Poly) -> usize {
    let depth = |atom: &Atom| match atom {
        Atom::Sum(sum) => 1 + sums_deep(&sum.body),
        _ => 0,
    };
    poly.atoms().into_iter().map(depth).max().unwrap_or(0)
}

impl Poly {
    /// A Σ left as it stands. `low` must not be negative, nor more than `high + 1`.
    pub(super) fn open_sum(index: Symbol, low: &Poly, high: &Poly, body: &Poly) -> Poly {
        if let Some(length @ ..=16) = (high - low + 1).whole() {
            return (0..length).fold(Poly::default(), |total, k| {
                total + body.substitute(index, &(low + k))
            });
        }
        if sums_deep(body) >= DEEPEST_OPEN_SUM {
            budget::exhaust();
            return Poly::default();
        }
        if body.is_zero() {
            return Poly::default();
        }
        let divisors = body.all_atoms().into_iter().filter_map(|atom| {
            if let Atom::Floor(_, bottom) = atom {
                Some(bottom)
            } else {
                None
            }
        });
        let divisors: Vec<_> = divisors.collect();
        // Σ ⌊n/(n − t)⌋ and Σ ⌊n/(t + 1)⌋ are both better known as Σ ⌊n/k⌋.
        let is_falling = |divisor: &Rc<Poly>| {
            divisor
                .linear_in(index)
                .is_some_and(|(slope, _)| slope.sign() < 0)
        };
        if !divisors.is_empty() && divisors.iter().all(is_falling) {
            return Poly::open_sum(
                index,
                &Poly::default(),
                &(high - low),
                &body.substitute(index, &(high - index)),
            );
        }
        let shift = divisors.iter().find_map(|divisor| {
            match &divisor.coefficients(&Atom::Symbol(index))[..] {
                all @ [.., second, lead] if lead.whole() == Some(1) => second
                    .scale(Ratio::new(1, all.len() as i128 - 1))
                    .whole()
                    .filter(|&shift| shift > 0),
                _ => None,
            }
        });
        let shift = shift.unwrap_or(0);
        let (outside, body) = body.common_factor(index);
        let depth = (body.sum_depth()..)
            .find(|&depth| !body.mentions(Symbol::Index(depth)))
            .unwrap_or(0);
        let sum = Sum {
            index: Symbol::Index(depth),
            low: low + shift,
            high: high + shift,
            body: body.substitute(index, &(Poly::from(Symbol::Index(depth)) - shift)),
        };
        outside * Atom::Sum(Rc::new(sum))
    }

    /// Splits off what every term shares that is free of `index`, leaving whole coefficients.
    fn common_factor(&self, index: Symbol) -> (Poly, Poly) {
        let sign = if self.terms().all(|(_, size)| size.sign() < 0) {
            -1
        } else {
            1
        };
        let number = Ratio::from(sign) / self.denominator();
        let (mut outside, mut inside) = (Poly::from(number), self.scale(Ratio::ONE / number));
        for atom in self
            .atoms()
            .into_iter()
            .filter(|atom| !atom.mentions(index))
        {
            if let [lower @ .., top] = &inside.coefficients(atom)[..]
                && lower.iter().all(Poly::is_zero)
            {
                (outside, inside) = (
                    outside * Poly::from(atom.clone()).pow(lower.len() as u32),
                    top.clone(),
                );
            }
        }
        (outside, inside)
    }

    fn sum_depth(&self) -> u32 {
        let depth = |atom: Atom| match atom {
            Atom::Sum(sum) => sum.body.sum_depth() + 1,
            _ => 0,
        };
        self.all_atoms().into_iter().map(depth).max().unwrap_or(0)
    }
}
