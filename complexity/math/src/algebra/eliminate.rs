//! Looks for a contradiction among constraints, with each monomial as an unknown that is a whole number.

use std::collections::BTreeMap;

use super::poly::Monomial;
use super::{Poly, budget};
use crate::inequalities::project;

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
    let to_row = |constraint: &Poly| {
        let (mut sizes, clear) = (vec![0; width], constraint.denominator());
        constraint
            .terms()
            .for_each(|(monomial, size)| sizes[columns[monomial]] = (size * clear).top);
        sizes
    };
    let rows = constraints.iter().map(to_row).collect();
    project(rows, width, budget::spend).is_none() || !budget::spend(0)
}
