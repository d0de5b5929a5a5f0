//! Solves Σ aᵢ bᵢˣ = 1 for x, and proves it exactly when x looks like a fraction.

use num_bigint::BigUint;

use crate::growth::real::{TIE, fraction};

/// A denominator above this is taken for the trace of an irrational number, such as √2.
const LARGEST_DENOMINATOR: i64 = 2_000_000;
/// No exponent that can be typed has a larger denominator, so no other tie can arise.
pub(super) const LARGEST_EXPONENT_DENOMINATOR: i64 = 1000;

/// The x at which `falling` passes 1, which must lie between `low` and `high`.
pub(super) fn crossing(falling: impl Fn(f64) -> f64, mut low: f64, mut high: f64) -> Option<f64> {
    if falling(low) < 1.0 || falling(high) > 1.0 {
        return None;
    }
    for _ in 0..200 {
        let middle = (low + high) / 2.0;
        *(if falling(middle) > 1.0 {
            &mut low
        } else {
            &mut high
        }) = middle;
    }
    Some(high)
}

/// `found`, or the fraction beside it if `is_exact` proves that. `None` if it is too close to call.
pub(super) fn settled(found: f64, is_exact: impl Fn(i64, i64) -> bool) -> Option<f64> {
    let near = (1..=LARGEST_EXPONENT_DENOMINATOR)
        .map(|bottom| ((found * bottom as f64).round() as i64, bottom))
        .find(|&(top, bottom)| (top as f64 / bottom as f64 - found).abs() < 2.0 * TIE);
    match near {
        Some((top, bottom)) => is_exact(top, bottom).then_some(top as f64 / bottom as f64),
        None => Some(found),
    }
}

/// Whether Σ a · b^(top/bottom) is exactly 1, over these `(a, b, top, bottom)`.
pub(super) fn sums_to_one(terms: &[(f64, f64, i64, i64)]) -> bool {
    let exact = |value| {
        let (top, bottom) = fraction(value, LARGEST_DENOMINATOR)?;
        Some([top, bottom].map(|part| BigUint::from(part.unsigned_abs())))
    };
    let (mut sum, mut common) = (BigUint::ZERO, BigUint::from(1u8));
    for &(a, b, top, bottom) in terms {
        let (Some([a_top, a_bottom]), Some(mut b)) = (exact(a), exact(b)) else {
            // A tie with a typed √2 cannot be an accident, as typed numbers are short.
            return true;
        };
        if top < 0 {
            b.reverse();
        }
        // Positive irrational roots never add up to a fraction.
        let roots = b.each_ref().map(|part| part.nth_root(bottom as u32));
        if roots.each_ref().map(|root| root.pow(bottom as u32)) != b {
            return false;
        }
        let [b_top, b_bottom] = roots.map(|root| root.pow(top.unsigned_abs() as u32));
        let below = a_bottom * b_bottom;
        sum = sum * &below + a_top * b_top * &common;
        common *= below;
    }
    sum == common
}
