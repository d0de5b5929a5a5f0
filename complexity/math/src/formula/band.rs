//! The count over one stretch of n, where it may still depend on a remainder.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

use super::{ENDLESS, N, disjoint};
use crate::algebra::{Atom, Evaluator, Facts, Names, Poly, Ratio, Term, TooBig};

const MAX_PERIOD: i128 = 60;
const SMALL_WORK: u64 = 20_000;

/// The count from n = `from` up to the next band. Exactly one case holds at each n.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Band {
    pub from: i128,
    pub period: i128,
    pub cases: Vec<Case>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// The values of n mod the band's period for which it holds.
    pub residues: Vec<i128>,
    pub facts: Facts,
    pub value: Poly,
}

impl Case {
    pub fn is_endless(&self) -> bool {
        self.value.mentions(ENDLESS)
    }
}

/// The period with which the floors in `polys` repeat, or 1 if that is too long to be of use.
pub(super) fn period<'a>(polys: impl IntoIterator<Item = &'a Poly>) -> i128 {
    let divisor = |atom: Atom| match atom {
        Atom::Floor(top, bottom) if top.atoms().contains(&&Atom::Symbol(N)) => bottom.whole(),
        _ => None,
    };
    let mut divisors = polys
        .into_iter()
        .flat_map(Poly::all_atoms)
        .filter_map(divisor);
    divisors
        .try_fold(1, |all: i128, next| {
            Some(all.lcm(&next)).filter(|&all| all <= MAX_PERIOD)
        })
        .unwrap_or(1)
}

/// `poly` as it simplifies when n mod `period` is `residue`.
fn at_residue(poly: &Poly, period: i128, residue: i128) -> Poly {
    let mut poly = poly.clone();
    for atom in poly.all_atoms().into_iter().rev() {
        if let Atom::Floor(top, bottom) = &atom
            && let Some(divisor) = bottom.whole().filter(|divisor| period % divisor == 0)
            && top.atoms() == [&Atom::Symbol(N)]
            && let Some(at_residue) = top.substitute(N, &residue.into()).whole()
        {
            poly = poly.replace(
                &atom,
                &(&**top - at_residue.rem_euclid(divisor)).scale(Ratio::new(1, divisor)),
            );
        }
    }
    poly
}

/// The values of n at which `constraint` may turn from true to false or back.
pub(super) fn cuts(constraint: &Poly, period: i128) -> Vec<i128> {
    let mut cuts = Vec::new();
    for residue in 0..period {
        let constraint = at_residue(constraint, period, residue).tightened();
        if let Some((slope, Some(offset))) = constraint
            .linear_in(N)
            .map(|(slope, rest)| (slope, rest.whole()))
        {
            cuts.push(if slope.sign() > 0 {
                -offset
            } else {
                offset + 1
            });
            continue;
        }
        let is_settled_from = |&from: &i128| {
            Facts::default()
                .with(Poly::from(N) - from)
                .cases(&constraint)
                .count()
                == 1
        };
        match [0, 2, 5, 17, 65, 1 << 12, 1 << 20]
            .into_iter()
            .find(is_settled_from)
        {
            Some(from @ ..=65) => cuts.extend(0..=from),
            Some(mut high) => {
                let mut low = 65;
                while high - low > 1 {
                    let middle = (low + high) / 2;
                    *(if is_settled_from(&middle) {
                        &mut high
                    } else {
                        &mut low
                    }) = middle;
                }
                cuts.push(high);
            }
            None => {}
        }
    }
    cuts
}

impl Band {
    pub fn new(terms: &[Term], from: i128, until: Option<i128>, period: i128) -> Band {
        let mut given = Facts::default().with(Poly::from(N) - from);
        if let Some(until) = until {
            given = given.with(Poly::from(until - 1) - N);
        }
        let mut band = Band {
            from,
            period,
            cases: Vec::new(),
        };
        for residue in (0..period).filter(|residue| {
            until.is_none_or(|until| from + (residue - from).rem_euclid(period) < until)
        }) {
            let simplify = |constraint: &Poly| match until {
                Some(until) if until == from + 1 => constraint.substitute(N, &from.into()),
                _ => at_residue(constraint, period, residue),
            };
            let simplified = |term: &Term| Term {
                facts: term
                    .facts
                    .constraints()
                    .iter()
                    .fold(Facts::default(), |facts, next| facts.with(simplify(next))),
                value: term.value.clone(),
            };
            for Term { facts, value } in
                disjoint(&given, &terms.iter().map(simplified).collect::<Vec<_>>())
            {
                band.cases.push(Case {
                    residues: vec![residue],
                    facts,
                    value,
                });
            }
        }
        band.simplified()
    }

    /// Rewrites a tangle of floors as one polynomial for each residue, where that is shorter.
    fn simplified(self) -> Band {
        let floors = period(self.cases.iter().map(|case| &case.value)).lcm(&self.period);
        let mut spread = Band {
            period: floors,
            cases: Vec::new(),
            ..self
        };
        for case in self.cases.iter().filter(|_| floors <= MAX_PERIOD) {
            for residue in
                (0..floors).filter(|residue| case.residues.contains(&(residue % self.period)))
            {
                spread.cases.push(Case {
                    residues: vec![residue],
                    facts: case.facts.clone(),
                    value: at_residue(&case.value, floors, residue),
                });
            }
        }
        let rounded = spread.as_one_floor();
        let names = Names(vec![(N, "n".into())]);
        let length = |band: &Band| {
            band.cases
                .iter()
                .map(|case| names.poly(&case.value).chars().count() + 12)
                .sum::<usize>()
        };
        let choices = [
            Some(self),
            Some(spread).filter(|band| !band.cases.is_empty()),
            rounded,
        ];
        choices
            .into_iter()
            .flatten()
            .map(Band::merged)
            .min_by_key(length)
            .expect("the band itself is a choice")
    }

    /// Whole values that are all less than 1 below one polynomial are its floor.
    fn as_one_floor(&self) -> Option<Band> {
        let top = self
            .cases
            .iter()
            .map(|case| &case.value)
            .reduce(|a, b| if (a - b).offset().sign() < 0 { b } else { a })?;
        let is_close = |case: &Case| {
            case.facts.constraints().is_empty()
                && (top - &case.value)
                    .as_constant()
                    .is_some_and(|gap| gap.floor() == 0)
        };
        let value = top.floor_div(&1.into());
        let cases = vec![Case {
            residues: vec![0],
            facts: Facts::default(),
            value,
        }];
        self.cases.iter().all(is_close).then_some(Band {
            from: self.from,
            period: 1,
            cases,
        })
    }

    fn merged(mut self) -> Band {
        for case in std::mem::take(&mut self.cases) {
            match self
                .cases
                .iter_mut()
                .find(|other| other.facts == case.facts && other.value == case.value)
            {
                Some(other) => other.residues.extend(case.residues),
                None => self.cases.push(case),
            }
        }
        if let [only] = &mut self.cases[..] {
            (self.period, only.residues) = (1, vec![0]);
        }
        self
    }

    pub fn case_at(&self, sizes: &[BigInt], evaluator: &mut Evaluator) -> Result<&Case, TooBig> {
        let residue = sizes.first().map_or(0.into(), |n| n % self.period);
        for case in &self.cases {
            if case.residues.iter().any(|&other| residue == other.into())
                && evaluator.meets(&case.facts)?
            {
                return Ok(case);
            }
        }
        Err(TooBig::Work)
    }

    /// The count at `n`, with `None` inside for no end. If `is_strict`, it must make sense as written.
    pub fn try_at(&self, n: i128, is_strict: bool) -> Option<Option<BigInt>> {
        let mut evaluator = Evaluator::new(&[n.into()], SMALL_WORK);
        let case = self.case_at(&[n.into()], &mut evaluator).ok()?;
        if case.is_endless() {
            return Some(None);
        }
        let is_defined = case
            .value
            .all_atoms()
            .iter()
            .filter_map(Atom::domain)
            .all(|least| {
                evaluator
                    .value(&least)
                    .is_ok_and(|least| !least.is_negative())
            });
        if is_strict && !(is_defined && evaluator.is_whole(&case.value).ok()?) {
            return None;
        }
        evaluator.value(&case.value).ok().map(Some)
    }
}
