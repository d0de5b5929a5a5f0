//! A count as a person would write it: one expression for each stretch of n.

mod band;
mod cases;

use std::collections::BTreeSet;

pub use band::Case;
use band::{Band, cuts, period};
pub use cases::disjoint;
use num_bigint::BigInt;

use crate::algebra::{Evaluator, Facts, Names, Poly, Symbol, Term, TooBig};

const N: Symbol = Symbol::Size(0);
/// Stands for the count where the fragment never ends.
const ENDLESS: Symbol = Symbol::Natural(u32::MAX);
/// How far an expression is tried, one n at a time, below where it was proved.
const MAX_EXTENSION: usize = 300;

/// Bands in rising order of n, the first from 0. With several sizes there is only one.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    bands: Vec<Band>,
}

impl Formula {
    /// The sum of `terms`, whose only symbols are the `sizes` sizes.
    pub fn new(terms: &[Term], sizes: usize) -> Formula {
        if sizes != 1 {
            let case = |Term { facts, value }| Case {
                residues: vec![0],
                facts,
                value,
            };
            let cases = disjoint(&Facts::default(), terms)
                .into_iter()
                .map(case)
                .collect();
            return Formula {
                bands: vec![Band {
                    from: 0,
                    period: 1,
                    cases,
                }],
            };
        }
        let constraints: BTreeSet<&Poly> = terms
            .iter()
            .flat_map(|term| term.facts.constraints())
            .collect();
        let period = period(constraints.iter().copied());
        let starts: BTreeSet<i128> = constraints
            .iter()
            .flat_map(|constraint| cuts(constraint, period))
            .filter(|&cut| cut > 0)
            .chain([0])
            .collect();
        let mut bands: Vec<Band> = Vec::new();
        for &from in starts.iter().rev() {
            let band = Band::new(terms, from, bands.last().map(|next| next.from), period);
            if let Some(next) = bands.last_mut() {
                if (next.period, &next.cases) == (band.period, &band.cases) {
                    next.from = from;
                }
                let agrees = |&n: &i128| {
                    next.try_at(n, true)
                        .is_some_and(|count| Some(count) == band.try_at(n, false))
                };
                next.from -= (from..next.from)
                    .rev()
                    .take(MAX_EXTENSION)
                    .take_while(agrees)
                    .count() as i128;
            }
            if bands.last().is_none_or(|next| next.from > from) {
                bands.push(band);
            }
        }
        bands.reverse();
        Formula { bands }
    }

    /// Terms that mark where this count is 1 or more as endless, to be added to another count.
    pub fn as_endless(&self) -> Vec<Term> {
        let (n, mut terms) = (Poly::from(N), Vec::new());
        for (at, band) in self.bands.iter().enumerate() {
            for (case, residue) in band
                .cases
                .iter()
                .flat_map(|case| case.residues.iter().map(move |&residue| (case, residue)))
            {
                let excess = &n - n.floor_div(&band.period.into()) * band.period - residue;
                let mut needs = vec![&n - band.from, -&excess, excess];
                needs.extend(
                    self.bands
                        .get(at + 1)
                        .map(|next| Poly::from(next.from - 1) - N),
                );
                needs.extend(
                    case.facts
                        .constraints()
                        .iter()
                        .cloned()
                        .chain([&case.value - 1]),
                );
                terms.extend(Facts::default().assume_all(&needs).map(|facts| Term {
                    facts,
                    value: ENDLESS.into(),
                }));
            }
        }
        terms
    }

    /// The count, or `None` where the fragment never ends.
    pub fn at(&self, sizes: &[BigInt], work: u64) -> Result<Option<BigInt>, TooBig> {
        let band = self
            .bands
            .iter()
            .rfind(|band| sizes.first().is_none_or(|n| *n >= band.from.into()))
            .ok_or(TooBig::Work)?;
        let mut evaluator = Evaluator::new(sizes, work);
        let case = band.case_at(sizes, &mut evaluator)?;
        if case.is_endless() {
            Ok(None)
        } else {
            evaluator.value(&case.value).map(Some)
        }
    }

    /// The values of n at which a new expression takes over.
    pub fn thresholds(&self) -> impl Iterator<Item = i128> {
        self.bands.iter().map(|band| band.from)
    }

    /// The cases that hold for all large n.
    pub fn eventually(&self) -> &[Case] {
        self.bands.last().map_or(&[], |band| &band.cases)
    }

    /// Each expression with where it holds, large n first. The expression is `None` for no end.
    pub fn pieces(&self, names: &Names) -> Vec<(Option<String>, String)> {
        let mut pieces = Vec::new();
        for (at, band) in self.bands.iter().enumerate().rev() {
            let (from, to) = (band.from, self.bands.get(at + 1).map(|next| next.from - 1));
            if to == Some(from)
                && let Some(count) = band.try_at(from, false)
            {
                pieces.push((count.map(|count| count.to_string()), format!("n = {from}")));
                continue;
            }
            let stretch = match (from, to) {
                (0, None) => String::new(),
                (_, None) => format!("n ≥ {from}"),
                (0, Some(to)) => format!("n ≤ {to}"),
                (_, Some(to)) => format!("{from} ≤ n ≤ {to}"),
            };
            for case in &band.cases {
                let residues: Vec<_> = case.residues.iter().map(i128::to_string).collect();
                let class = match (band.period, &case.residues[..]) {
                    (period, all) if all.len() as i128 == period => String::new(),
                    (2, [0]) => "even n".into(),
                    (2, _) => "odd n".into(),
                    (period, _) => format!("n mod {period} = {}", residues.join(" or ")),
                };
                let conditions: Vec<_> = [class, stretch.clone(), names.facts(&case.facts)]
                    .into_iter()
                    .filter(|part| !part.is_empty())
                    .collect();
                pieces.push((
                    (!case.is_endless()).then(|| names.poly(&case.value)),
                    conditions.join(" and ").replace(" n and n ", " n "),
                ));
            }
        }
        pieces
    }

    /// One line for each piece, such as `10n − 55 for n ≥ 10`.
    pub fn lines(&self, names: &Names) -> Vec<String> {
        let line = |(value, condition): (Option<String>, String)| {
            let value = value.unwrap_or_else(|| "no end".into());
            if condition.is_empty() {
                value
            } else {
                format!("{value} for {condition}")
            }
        };
        self.pieces(names).into_iter().map(line).collect()
    }
}
