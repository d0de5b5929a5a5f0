//! Closed forms for the sums of tᵏ·rᵗ: Faulhaber's formulas when r is 1, and geometric series.

use super::poly::Monomial;
use super::{Atom, Poly, Ratio, Rule, Rules, Symbol};

/// `(k, r)` if all that the monomial has of `t` is tᵏ·rᵗ.
pub(super) fn shape(monomial: &Monomial, t: Symbol) -> Option<(u32, Ratio)> {
    let (mut degree, mut ratio) = (0, Ratio::ONE);
    for (atom, power) in monomial.iter().filter(|(atom, _)| atom.mentions(t)) {
        match atom {
            Atom::Symbol(_) => degree = *power,
            Atom::Power(base, exponent) => {
                let slope = exponent.linear_in(t)?.0.whole()?;
                ratio = ratio * Ratio::from(*base).pow(slope).pow((*power).into());
            }
            _ => return None,
        }
    }
    Some((degree, ratio))
}

/// The polynomial q for which q(t)·rᵗ grows by tᵏ·rᵗ from t to t + 1.
pub(super) fn antidifference(t: Symbol, degree: u32, ratio: Ratio) -> Poly {
    let (x, atom) = (Poly::from(t), Atom::Symbol(t));
    let (mut answer, mut missing) = (Poly::default(), x.pow(degree));
    for power in (0..=degree).rev() {
        let guess = x.pow(power + u32::from(ratio == Ratio::ONE));
        let growth = guess.substitute(t, &(&x + 1)).scale(ratio) - &guess;
        let top = |poly: &Poly| {
            poly.coefficients(&atom)
                .get(power as usize)
                .map_or(Ratio::ZERO, Poly::offset)
        };
        let times = top(&missing) / top(&growth);
        answer = answer + guess.scale(times);
        missing = missing - growth.scale(times);
    }
    answer
}

/// Sums the terms of `body` that have a [`shape`] over `low..=high`, and gives back the others.
pub(super) fn closed_sum(
    t: Symbol,
    low: &Poly,
    high: &Poly,
    body: &Poly,
    rules: &mut Rules,
) -> (Poly, Poly) {
    let (mut total, mut rest) = (Poly::default(), Poly::default());
    for (monomial, coefficient) in body.terms() {
        let Some((degree, ratio)) = shape(monomial, t) else {
            rest.include(monomial.clone(), coefficient);
            continue;
        };
        rules.insert(if ratio == Ratio::ONE {
            Rule::Powers(degree)
        } else {
            Rule::Geometric
        });
        let mut others = monomial.clone();
        others.retain(|(atom, _)| *atom != Atom::Symbol(t));
        let (others, q) = (
            Poly::term(others, coefficient),
            antidifference(t, degree, ratio),
        );
        // A falling power, as in 2^(n − t), has no value one step past the end.
        let end = match ratio.bottom {
            1 => others.substitute(t, &(high + 1)),
            _ => others.substitute(t, high).scale(ratio),
        };
        total = total + end * q.substitute(t, &(high + 1)) - (others * q).substitute(t, low);
    }
    (total, rest)
}
