//! The Θ class of a formula, proved by bounding it above and below.

mod expand;
mod scale;
mod series;

use std::cmp::Reverse;

use expand::Expander;
use scale::{Factor, Scale};
use series::Interval;

use crate::algebra::{Atom, Facts, Names, Poly, Ratio, Symbol};
use crate::formula::{Case, Formula};

/// How many slices the rounding of a logarithm is cut into, when its whole range is too coarse.
const SLICES: u8 = 24;

/// A sum of scales, none of which outgrows another. With one size there is at most one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Class {
    leaders: Vec<Scale>,
    /// A power of max(n, m) as a further factor, or of min(n, m) if it is negative.
    extreme: i128,
}

impl Class {
    pub fn constant() -> Class {
        Class {
            leaders: vec![Scale::default()],
            extreme: 0,
        }
    }

    /// The class as all the `sizes` sizes grow, if there is one and it can be proved.
    pub fn of(formula: &Formula, sizes: usize) -> Option<Class> {
        let large = (0..sizes).fold(Facts::default(), |facts, k| {
            facts.with(Poly::from(Symbol::Size(k)) - 16)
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
        let mut classes = cases.iter().map(|case| leaders(&case.value));
        match classes.next()? {
            Some(leaders) if classes.all(|other| other.as_ref() == Some(&leaders)) => Some(Class {
                leaders,
                extreme: 0,
            }),
            _ if sizes == 2 => with_extreme(&large, &cases),
            _ => None,
        }
    }

    /// Whether this grows at least as fast as `other`.
    pub fn covers(&self, other: &Class) -> bool {
        let is_covered = |scale: &Scale| {
            self.leaders
                .iter()
                .any(|mine| scale.over(mine).is_bounded())
        };
        self == other || (other.extreme == 0 && other.leaders.iter().all(is_covered))
    }

    /// The natural logarithm of the function inside the Θ, where every size is `n`.
    pub fn ln_at(&self, n: f64) -> Option<f64> {
        let largest = self
            .leaders
            .iter()
            .map(|scale| scale.ln_at(n))
            .reduce(f64::max)?;
        Some(largest + self.extreme.abs() as f64 * n.ln())
    }

    /// In plain characters, such as `n^2 log n`.
    pub fn spell(&self, names: &Names) -> String {
        let mut leaders: Vec<_> = self.leaders.iter().collect();
        leaders.sort_by_key(|scale| {
            Reverse((
                (scale.ln_at(1e6) * 1e3) as i64,
                scale.exponent(Factor::Power, Symbol::Size(0)).floor(),
            ))
        });
        let words = |scale: &Scale| {
            let mut words: Vec<_> = scale
                .0
                .iter()
                .map(|(&(factor, symbol), &exponent)| spell(factor, &names.name(symbol), exponent))
                .collect();
            let extreme = if self.extreme > 0 {
                "max(n, m)"
            } else {
                "min(n, m)"
            };
            words.extend(
                (self.extreme != 0)
                    .then(|| spell(Factor::Power, extreme, self.extreme.abs().into())),
            );
            if words.is_empty() {
                "1".into()
            } else {
                words.join(" ")
            }
        };
        if leaders.is_empty() {
            "0".into()
        } else {
            leaders
                .into_iter()
                .map(words)
                .collect::<Vec<_>>()
                .join(" + ")
        }
    }
}

fn spell(factor: Factor, name: &str, exponent: Ratio) -> String {
    let raised = match exponent {
        Ratio::ONE => String::new(),
        Ratio {
            top: top @ 0..,
            bottom: 1,
        } => format!("^{top}"),
        Ratio { top, bottom: 1 } => format!("^({top})"),
        Ratio { top, bottom } => format!("^({top}/{bottom})"),
    };
    match (factor, exponent) {
        (Factor::Power, Ratio { top: 1, bottom: 2 }) => format!("sqrt({name})"),
        (
            Factor::Power,
            Ratio {
                top: top @ 3..,
                bottom: 2,
            },
        ) => format!("{} sqrt({name})", spell(factor, name, (top / 2).into())),
        (Factor::Power, _) => format!("{name}{raised}"),
        (Factor::Exponential(base), Ratio { top, bottom }) => {
            let base = Ratio::from(base).pow(top).to_f64();
            if bottom == 1 {
                format!("{base}^{name}")
            } else {
                format!("{base}^({name}/{bottom})")
            }
        }
        (Factor::Log, Ratio { top: 1, bottom: 2 }) => format!("sqrt(log {name})"),
        (Factor::Log, _) => format!("log{raised} {name}"),
        (Factor::LogLog, Ratio::ONE) => format!("log log {name}"),
        (Factor::LogLog, _) => format!("(log log {name}){raised}"),
    }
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
fn with_extreme(large: &Facts, cases: &[&Case]) -> Option<Class> {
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
                        facts.prove(&(&case.value * 1000 - &term))
                            && facts.prove(&(&term * 1000 - &case.value))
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
    let power = |k, exponent: i128| Scale::of(Factor::Power, Symbol::Size(k)).pow(exponent.into());
    (a + b == c + d).then(|| Class {
        leaders: vec![power(0, a.min(c)).times(&power(1, b.min(d)))],
        extreme: a - c,
    })
}
