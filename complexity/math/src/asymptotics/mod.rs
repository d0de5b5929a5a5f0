//! The Θ class of a formula, proved by bounding it above and below.

mod expand;
mod scale;
mod series;

use expand::Expander;
use scale::Scale;
use series::Interval;

use crate::algebra::{Atom, Facts, Poly, Ratio, Symbol};
use crate::formula::{Case, Formula};
use crate::growth::{Growth, Quantity, Rate, Term};

/// How many slices the rounding of a logarithm is cut into, when its whole range is too coarse.
const SLICES: u8 = 24;
/// A size from which the small cases of a formula are taken to be over.
const LARGE: i128 = 16;
/// A size that no small case reaches.
const HUGE: i128 = 1 << 40;
/// How far a count may be from a term, as a factor, for the two to be proved of one class.
const SLACK: i128 = 1000;

/// The class as all the `sizes` sizes grow, if there is one and it can be proved.
pub fn growth_of(formula: &Formula, sizes: usize) -> Option<Growth> {
    let large = (0..sizes).fold(Facts::default(), |facts, k| {
        facts.with(Poly::from(Symbol::Size(k)) - LARGE)
    });
    // A case that large sizes never fall into says nothing about growth.
    let is_bounded = |constraint: &Poly| {
        leaders(&constraint.negated()).is_some_and(|leaders| !leaders.is_empty())
    };
    let cases: Vec<&Case> = formula
        .eventually()
        .iter()
        .filter(|case| !case.facts.constraints().iter().any(is_bounded))
        .collect();
    if cases.iter().any(|case| case.is_endless()) {
        return None;
    }
    // `if (m > 26) return;` must not hide how the count grows with n while m is small.
    let hides_growth = |size: Symbol| {
        let leaves_free = |case: &&Case| {
            let mut limits = case.facts.constraints().iter();
            !limits.any(|limit| is_bounded(limit) && limit.mentions(size))
        };
        let grows = |case: &Case| {
            case.value.mentions(size)
                && case
                    .facts
                    .assume_all([&(Poly::from(size) - HUGE)])
                    .is_some()
        };
        !cases.iter().any(|case| case.value.mentions(size))
            && formula.eventually().iter().filter(leaves_free).any(grows)
    };
    if sizes > 1 && (0..sizes).map(Symbol::Size).any(hides_growth) {
        return None;
    }
    let mut classes = cases.iter().map(|case| leaders(&case.value));
    match classes.next()? {
        Some(leaders) if classes.all(|other| other.as_ref() == Some(&leaders)) => {
            sum_of(&leaders, Quantity::Size)
        }
        _ if sizes == 2 => with_extreme(&large, &cases)
            .or_else(|| of_gap(&cases, 0, 1))
            .or_else(|| of_gap(&cases, 1, 0)),
        _ => None,
    }
}

/// The sum of `leaders`, with each size standing for the quantity that `meaning` gives.
fn sum_of(leaders: &[Scale], meaning: impl Fn(usize) -> Quantity) -> Option<Growth> {
    leaders.iter().map(|scale| scale.term(&meaning)).collect()
}

/// Writes each ⌊a/d⌋ as (a − r)/d with 0 ≤ r < d, so that large terms cancel before r is bounded.
fn leaders_by_remainders(count: &Poly) -> Option<Vec<Scale>> {
    let mut exact = count.clone();
    for atom in count.atoms() {
        if let Atom::Floor(top, bottom) = atom
            && let Some(divisor) = bottom.whole()
        {
            // Any atom that is bounded by 0 and 1 can stand for the fraction r/(d − 1).
            let remainder = Poly::from(atom.clone()).holds() * (divisor - 1);
            let value = (&**top - remainder).scale(Ratio::new(1, divisor));
            exact = exact
                .coefficients(atom)
                .iter()
                .rev()
                .fold(Poly::default(), |sum, next| sum * &value + next);
        }
    }
    Expander {
        slice: None,
        index: None,
    }
    .poly(&exact)?
    .leaders()
    .filter(|leaders| !leaders.is_empty())
}

fn leaders(count: &Poly) -> Option<Vec<Scale>> {
    let with = |slice: Option<(&Atom, Interval)>| {
        Expander { slice, index: None }
            .poly(count)?
            .leaders()
            .filter(|leaders| leaders.is_empty() == count.is_zero())
    };
    with(None)
        .or_else(|| leaders_by_remainders(count))
        .or_else(|| {
            // Terms in 2^⌊log n⌋ may nearly cancel, but each is large when the others are.
            let log = count
                .all_atoms()
                .into_iter()
                .find(|atom| matches!(atom, Atom::Log(..)))?;
            let edge = |k: u8| -f64::from(k) / f64::from(SLICES);
            let mut slices =
                (0..SLICES).map(|k| with(Some((&log, Interval(edge(k + 1), edge(k))))));
            let first = slices.next()??;
            slices
                .all(|other| other.as_ref() == Some(&first))
                .then_some(first)
        })
}

/// The class of a count in n and m that has one leading term when n ≥ m and another when m ≥ n.
fn with_extreme(large: &Facts, cases: &[&Case]) -> Option<Growth> {
    let [n, m] = [0, 1].map(|k| Poly::from(Symbol::Size(k)));
    let powers_where = |half: Poly| {
        let fits = |&(a, b): &(u32, u32)| {
            let term = n.pow(a) * m.pow(b);
            cases.iter().all(|case| {
                match large
                    .with(half.clone())
                    .assume_all(case.facts.constraints())
                {
                    Some(facts) => {
                        facts.prove(&(&case.value * SLACK - &term))
                            && facts.prove(&(&term * SLACK - &case.value))
                    }
                    None => true,
                }
            })
        };
        (0..=3)
            .flat_map(|degree| (0..=degree).map(move |a| (a, degree - a)))
            .find(fits)
            .map(|(a, b)| (i128::from(a), i128::from(b)))
    };
    let ((a, b), (c, d)) = (powers_where(&n - &m)?, powers_where(&m - &n - 1)?);
    let extreme = if a > c {
        Quantity::Greatest
    } else {
        Quantity::Least
    };
    let powers = [
        (Quantity::Size(0), a.min(c)),
        (Quantity::Size(1), b.min(d)),
        (extreme, (a - c).abs()),
    ];
    let term = powers
        .into_iter()
        .fold(Term::default(), |term, (quantity, power)| {
            term.and(quantity, Rate::power(power as f64))
        });
    (a + b == c + d).then(|| Growth::from_iter([term]))
}

/// The class of a count that depends only on how far one size is `above` another, which is `below`.
fn of_gap(cases: &[&Case], above: usize, below: usize) -> Option<Growth> {
    let [high, low] = [above, below].map(Symbol::Size);
    let gap = Poly::from(high) - low;
    let mut found = None;
    for case in cases {
        // From here on, the higher size's symbol is the gap.
        let count = case.value.substitute(high, &(Poly::from(high) + low));
        if case.facts.assume_all([&(&gap - LARGE)]).is_some() {
            let leaders = leaders(&count).filter(|_| !count.mentions(low))?;
            if *found.get_or_insert_with(|| leaders.clone()) != leaders {
                return None;
            }
        }
        if case.facts.assume_all([&(-&gap - LARGE)]).is_some() {
            count.whole()?;
        }
    }
    let leaders =
        found.filter(|leaders| leaders.iter().any(|scale| !scale.symbols().is_empty()))?;
    sum_of(&leaders, |_| Quantity::Gap(above, below))
}
