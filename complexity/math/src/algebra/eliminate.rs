//! Fourier–Motzkin elimination, with each monomial as an unknown that is a whole number.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::poly::Monomial;
use super::{Poly, budget};

const MAX_ROWS: usize = 400;

/// A linear inequality.
struct Row {
    /// The constant, and then the coefficients.
    sizes: Vec<i128>,
    /// One bit for each of the constraints that it was made from.
    parents: u128,
}

impl Row {
    /// Divides out a common factor, and rounds the constant down.
    fn rounded(mut sizes: Vec<i128>, parents: u128) -> Row {
        if !sizes[1..].iter().any(|size| size.abs() == 1) {
            let common = sizes[1..]
                .iter()
                .fold(0, |common, size| size.gcd(&common))
                .max(1);
            sizes
                .iter_mut()
                .for_each(|size| *size = size.div_euclid(common));
        }
        Row { sizes, parents }
    }

    fn is_constant(&self) -> bool {
        self.sizes[1..].iter().all(|&size| size == 0)
    }

    /// The mix of this lower bound and an upper one in which `column` cancels.
    fn cancel(&self, upper: &Row, column: usize) -> Option<Row> {
        let mix = |(&a, &b): (&i128, &i128)| {
            let size = a
                .checked_mul(-upper.sizes[column])?
                .checked_add(b.checked_mul(self.sizes[column])?)?;
            (size != i128::MIN).then_some(size)
        };
        let sizes = self
            .sizes
            .iter()
            .zip(&upper.sizes)
            .map(mix)
            .collect::<Option<_>>()?;
        Some(Row::rounded(sizes, self.parents | upper.parents))
    }
}

/// Whether the constraints are shown to contradict each other.
pub(super) fn eliminate(constraints: &[Poly]) -> bool {
    if !budget::spend(constraints.len() * (2 + constraints.len() / 8)) {
        return true;
    }
    let one = Monomial::new();
    let mut columns = BTreeMap::from([(&one, 0)]);
    for (monomial, _) in constraints.iter().flat_map(Poly::terms) {
        let next = columns.len();
        columns.entry(monomial).or_insert(next);
    }
    let width = columns.len();
    let to_row = |(at, constraint): (usize, &Poly)| {
        let (mut sizes, clear) = (vec![0; width], constraint.denominator());
        constraint
            .terms()
            .for_each(|(monomial, size)| sizes[columns[monomial]] = (size * clear).top);
        Row::rounded(sizes, 1 << (at % 128))
    };
    let mut rows: Vec<Row> = constraints.iter().enumerate().map(to_row).collect();
    for eliminated in 1.. {
        if !budget::spend(rows.len() * (1 + width / 4))
            || rows.iter().any(|row| row.sizes[0] < 0 && row.is_constant())
        {
            return true;
        }
        rows.retain(|row| !row.is_constant());
        rows.sort_unstable_by(|a, b| {
            (&a.sizes[1..], a.sizes[0], a.parents.count_ones()).cmp(&(
                &b.sizes[1..],
                b.sizes[0],
                b.parents.count_ones(),
            ))
        });
        rows.dedup_by(|weaker, stronger| weaker.sizes[1..] == stronger.sizes[1..]);
        let cost = |column: usize| {
            let sizes = || rows.iter().map(|row| row.sizes[column]);
            let (above, below) = (
                sizes().filter(|&size| size > 0).count(),
                sizes().filter(|&size| size < 0).count(),
            );
            // Rounding loses nothing when one side of the column holds only ones.
            let is_inexact = sizes().any(|size| size > 1) && sizes().any(|size| size < -1);
            (above + below > 0).then_some((is_inexact, above * below, column))
        };
        let Some((_, pairs, column)) = (1..width)
            .filter_map(cost)
            .min()
            .filter(|_| rows.len() <= MAX_ROWS)
        else {
            break;
        };
        budget::spend(pairs / 8);
        let (used, kept): (Vec<Row>, Vec<Row>) =
            rows.into_iter().partition(|row| row.sizes[column] != 0);
        rows = kept;
        for lower in used.iter().filter(|row| row.sizes[column] > 0) {
            // By Chernikov's rule, a row with many more parents than eliminations adds nothing.
            let is_useful = |upper: &&Row| {
                upper.sizes[column] < 0
                    && (lower.parents | upper.parents).count_ones() <= eliminated + 2
            };
            rows.extend(
                used.iter()
                    .filter(is_useful)
                    .filter_map(|upper| lower.cancel(upper, column)),
            );
        }
    }
    false
}
