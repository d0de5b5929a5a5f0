//! Calls on n less a constant: a sum, the root of a characteristic equation, or a factorial.

use super::equation::{Argument, Call};
use super::root::{crossing, settled, sums_to_one};
use crate::growth::Rate;
use crate::growth::real::{decimal, fraction, number};

/// The root of a characteristic equation is looked for between this and its reciprocal.
const LARGEST_ROOT: f64 = 1e7;
/// A longer step would make the exact check of a root slow.
const LONGEST_STEP: u32 = 1000;

/// The rate that solves T(n) = Σ aᵢ T(n − kᵢ) + `work`, and the working.
pub(super) fn by_steps(calls: &[Call], work: Option<Rate>, n: &str) -> Option<(Rate, Vec<String>)> {
    let (leaves, opening) = leaves(calls, n)?;
    let Some(work) = work else {
        return Some((leaves, vec![opening, "There is no other work.".into()]));
    };
    let sum = work.over(leaves).summed()?;
    let (f, shown) = (work.typeset(n), leaves.typeset(n));
    let reason = if leaves == Rate::one() {
        format!("The sum of {f} over them is Θ({}).", sum.typeset(n))
    } else if sum == Rate::one() {
        format!("The work {f} grows more slowly than {shown}, so the deepest levels dominate.")
    } else if leaves.times(sum) == work {
        format!("The work {f} grows faster than {shown}, so the first call dominates.")
    } else {
        format!(
            "The work {f} grows as fast as that, and the levels together add a factor of {}.",
            sum.typeset(n)
        )
    };
    Some((leaves.times(sum), vec![opening, reason]))
}

/// The rate of the solution without any work, and why.
fn leaves(calls: &[Call], n: &str) -> Option<(Rate, String)> {
    if let [Call { times, argument }] = *calls {
        match (argument, times.power) {
            (Argument::Minus(step), 0.0) if times.constant == 1.0 => {
                let count = if step == 1 {
                    n.into()
                } else {
                    format!("{n}/{step}")
                };
                let reason =
                    format!("Each call makes one more, so it unrolls to about {count} calls.");
                return Some((Rate::one(), reason));
            }
            (Argument::Minus(1), 1.0) => {
                // (n + c)! is Θ(n! nᶜ).
                let rate = Rate::factorial().times(Rate::power(times.offset));
                let rate = rate.times(Rate::exponential(times.constant));
                let reason = format!(
                    "Multiplying the numbers of calls on all {n} levels gives Θ({}) leaves.",
                    rate.typeset(n)
                );
                return Some((rate, reason));
            }
            (Argument::EachSmaller, 0.0) => {
                let base = times.constant + 1.0;
                let reason = format!(
                    "Subtracting the equation for T({n} − 1) leaves {0}T({n} − 1), so the calls grow as {0}^{n}.",
                    decimal(base)
                );
                return Some((Rate::exponential(base), reason));
            }
            _ => {}
        }
    }

    let step = |call: &Call| match call.argument {
        Argument::Minus(step @ ..=LONGEST_STEP) if call.times.power == 0.0 => {
            Some((call.times.constant, step as i32))
        }
        _ => None,
    };
    let steps: Vec<(f64, i32)> = calls.iter().map(step).collect::<Option<_>>()?;
    let sum = |x: f64| steps.iter().map(|&(a, k)| a * x.powi(-k)).sum();
    let found = crossing(sum, LARGEST_ROOT.recip(), LARGEST_ROOT)?;
    let root = settled(found, |top, bottom| {
        let x = top as f64 / bottom as f64;
        let terms: Vec<_> = steps
            .iter()
            .map(|&(a, k)| (a, x, -i64::from(k), 1))
            .collect();
        sums_to_one(&terms)
    })?;

    let degree = steps.iter().map(|&(_, k)| k).max()?;
    let term = |a: f64, power: i32| match (a, Rate::power(f64::from(power)).typeset("x")) {
        _ if power == 0 => number(a),
        (1.0, power) => power,
        (_, power) => format!("{}{power}", number(a)),
    };
    let terms: Vec<_> = steps.iter().map(|&(a, k)| term(a, degree - k)).collect();
    let (rate, shown) = (Rate::exponential(root), decimal(root));
    let reason = if degree == 1 {
        format!(
            "Each of the {n} levels has {shown} times the calls of the one above, which makes {shown}^{n} leaves."
        )
    } else {
        format!(
            "The characteristic equation {} = {} has its largest root at {}{shown}, so the calls grow as {}.",
            term(1.0, degree),
            terms.join(" + "),
            if fraction(root, 1000).is_some() {
                ""
            } else {
                "about "
            },
            rate.typeset(n)
        )
    };
    Some((rate, reason))
}
