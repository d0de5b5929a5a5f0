//! Calls on a share of n, by the master theorem or Akra–Bazzi, and calls on a root of n.

use std::cmp::Ordering;

use super::equation::{Argument, Call};
use super::root::{crossing, settled, sums_to_one};
use crate::growth::Rate;
use crate::growth::real::{Real, decimal, fraction, number};

/// No recurrence that is worth asking about has more leaves than n to this power.
const LARGEST_EXPONENT: f64 = 64.0;

/// The rate that solves T(n) = Σ aᵢ T(bᵢ n) + `work`, and the working.
pub(super) fn by_shares(
    calls: &[Call],
    work: Option<Rate>,
    n: &str,
) -> Option<(Rate, Vec<String>)> {
    let share = |call: &Call| match call.argument {
        Argument::Share(share) if call.times.power == 0.0 => Some((call.times.constant, share)),
        _ => None,
    };
    let shares: Vec<(f64, f64)> = calls.iter().map(share).collect::<Option<_>>()?;
    let p = critical_exponent(&shares)?;
    let shown = Rate::power(p).typeset(n);

    let is_master = matches!(shares[..], [(a, _)] if a >= 1.0);
    let opening = if is_master {
        let (a, b) = (number(shares[0].0), number(shares[0].1.recip()));
        let about = p
            .name()
            .map(|_| format!(", which is about {n}^{}", decimal(p.value)));
        format!(
            "The master theorem applies with a = {a} and b = {b}. The leaves cost \
             {n}^(log_b a) = {shown}{}.",
            about.unwrap_or_default()
        )
    } else {
        let term = |&(a, b): &(f64, f64)| match a {
            1.0 => format!("({})^p", number(b)),
            _ => format!("{}·({})^p", number(a), number(b)),
        };
        let terms: Vec<_> = shares.iter().map(term).collect();
        let sign = if p.simple_fraction().is_some() {
            "="
        } else {
            "≈"
        };
        format!(
            "By the Akra–Bazzi method, solve {} = 1: p {sign} {}. The leaves cost {shown}.",
            terms.join(" + "),
            number(p.value)
        )
    };
    let (rate, reason) = against_leaves(p, work, n, is_master)?;
    Some((rate, vec![opening, reason]))
}

/// The rate that solves T(n) = (a/n)(T(n − 1) + … + T(0)) + `work`, and the working.
pub(super) fn by_average(
    calls: &[Call],
    work: Option<Rate>,
    n: &str,
) -> Option<(Rate, Vec<String>)> {
    let [call] = calls else { return None };
    let (a, p) = (call.times.constant, call.times.constant - 1.0);
    let opening = format!(
        "The average of i^p over the sizes below {n} is about {n}^p/(p + 1), so solve {}/(p + 1) = 1: \
         p = {}. The leaves cost {}.",
        number(a),
        number(p),
        Rate::power(p).typeset(n)
    );
    let (rate, reason) = against_leaves(p.into(), work, n, false)?;
    Some((rate, vec![opening, reason]))
}

/// The rate of a tree whose leaves cost nᵖ and whose root does `work`, and why.
fn against_leaves(p: Real, work: Option<Rate>, n: &str, is_master: bool) -> Option<(Rate, String)> {
    let leaves = Rate::power(p);
    let shown = leaves.typeset(n);
    let Some(work) = work else {
        return Some((leaves, "There is no other work.".into()));
    };
    let case = |number: &str| match is_master {
        true => format!(" This is case {number}."),
        false => String::new(),
    };
    let f = work.typeset(n);
    let trend = match work.is_polynomial() {
        true => work.power.compare(p),
        false => work.compare(leaves),
    };
    Some(match trend {
        Ordering::Less => (
            leaves,
            format!(
                "The work {f} is polynomially smaller than {shown}, so the leaves dominate.{}",
                case("1")
            ),
        ),
        Ordering::Greater => (
            work,
            format!(
                "The work {f} is polynomially larger than {shown}, and each level does at most a \
                 fixed share of the work of the one above, so the root dominates.{}",
                case("3")
            ),
        ),
        Ordering::Equal if work == leaves => (
            leaves.times(Rate::log(1.0)),
            format!(
                "The work is {f} too, so each of the log {n} levels costs the same.{}",
                case("2")
            ),
        ),
        Ordering::Equal => {
            let logs = work.over(leaves);
            let sum = logs.over(Rate::power(1.0)).summed()?;
            let reason = format!(
                "The work is {shown} times {}, and that factor adds up to {} over the log {n} levels.{}",
                logs.typeset(n),
                sum.typeset(n),
                case("2, in its extended form")
            );
            (leaves.times(sum), reason)
        }
    })
}

/// The p with Σ aᵢ bᵢᵖ = 1.
fn critical_exponent(shares: &[(f64, f64)]) -> Option<Real> {
    let sum = |p: f64| shares.iter().map(|(a, b)| a * b.powf(p)).sum();
    let found = crossing(sum, -LARGEST_EXPONENT, LARGEST_EXPONENT)?;
    let p = settled(found, |top, bottom| {
        let terms: Vec<_> = shares.iter().map(|&(a, b)| (a, b, top, bottom)).collect();
        sums_to_one(&terms)
    })?;
    let whole = |value| fraction(value, 1).map(|(whole, _)| whole as u64);
    let named = match *shares {
        [(a, b)] if fraction(p, 12).is_none() => whole(a).zip(whole(b.recip())),
        _ => None,
    };
    Some(named.map_or(p.into(), |(a, b)| Real::logarithm(a, b)))
}

/// The rate that solves T(n) = a n^q T(n^e) + `work`, and the working.
pub(super) fn by_roots(calls: &[Call], work: Option<Rate>, n: &str) -> Option<(Rate, Vec<String>)> {
    let mut working = Vec::new();
    let mut scale = None;
    let mut shares = Vec::new();
    for call in calls {
        let Argument::Root(root) = call.argument else {
            return None;
        };
        let own = Rate::power(call.times.power / (1.0 - root));
        if call.times.offset != 0.0 || *scale.get_or_insert(own) != own {
            return None;
        }
        shares.push(Call::new(call.times.constant, Argument::Share(root)));
    }
    let scale = scale?;
    let mut divided = format!("T({n})");
    if scale != Rate::one() {
        divided = format!("T({n})/{}", scale.typeset(n));
        working.push(format!(
            "Dividing by {} leaves a constant number of calls.",
            scale.typeset(n)
        ));
    }

    let work = work.map(|work| work.over(scale));
    let in_k = match work {
        Some(work) if !work.is_polynomial() && work.compare(Rate::one()).is_gt() => {
            working.push("The work of the first call outgrows all the rest together.".into());
            return Some((work.times(scale), working));
        }
        Some(work) if work.is_polynomial() => Some(Rate {
            base: work.power.value.exp2().into(),
            power: work.log,
            log: work.log_log,
            ..Rate::one()
        }),
        _ => None,
    };
    let calls: Vec<_> = shares
        .iter()
        .map(|call| call.spell("k").replace('T', "S"))
        .collect();
    let added = in_k.map(|work| format!(" + Θ({})", work.typeset("k")));
    working.push(format!(
        "Put {n} = 2^k and S(k) = {divided}. Then S(k) = {}{}.",
        calls.join(" + "),
        added.unwrap_or_default()
    ));
    let (solved, steps) = by_shares(&shares, in_k, "k")?;
    working.extend(steps);
    working.push(format!(
        "That gives S(k) = Θ({}), where k = log {n}.",
        solved.typeset("k")
    ));
    let in_n = Rate {
        power: solved.base.value.log2().into(),
        log: solved.power,
        log_log: solved.log,
        ..Rate::one()
    };
    (solved.log_log == 0.0).then(|| (in_n.times(scale), working))
}
