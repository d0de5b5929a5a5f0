//! Shows that constraints cannot all hold.
//!
//! Each monomial is taken as an unknown of its own, which leaves linear inequalities for
//! Fourier–Motzkin elimination. To those are added the defining inequalities of each atom, and the
//! products of pairs of constraints. Every step only adds consequences, so a contradiction is
//! real; giving up is always allowed.

use std::collections::BTreeSet;

use super::eliminate::eliminate;
use super::poly::{Monomial, degree, product, quotient};
use super::{Atom, Poly, Ratio, Symbol, budget, primitive_base};

const MAX_ATOMS: usize = 40;

/// Whether the `facts` and `extra` are shown to have no solution in whole numbers.
pub(super) fn contradictory(facts: &[Poly], extra: &Poly) -> bool {
    if let Some(number) = extra.as_constant() {
        return number.sign() < 0;
    }
    if is_plainly_satisfiable(facts, extra) {
        return false;
    }
    if !budget::spend(50) {
        return true;
    }
    let mut known = facts.to_vec();
    known.push(extra.clone());
    let mut atoms = Vec::new();
    known
        .iter()
        .for_each(|constraint| constraint.collect_atoms(&mut atoms));
    let mut next = 0;
    while next < atoms.len() {
        if atoms.len() > MAX_ATOMS {
            return false;
        }
        let before = known.len();
        define(&atoms[next], &atoms[..next], &mut known);
        known[before..]
            .iter()
            .for_each(|constraint| constraint.collect_atoms(&mut atoms));
        next += 1;
    }
    if eliminate(&known) {
        return true;
    }
    // Of constraints that differ only in their constants, the strongest says it all.
    known.sort_by_cached_key(|constraint| {
        (
            constraint - constraint.offset(),
            constraint.offset().floor(),
        )
    });
    known.dedup_by(|weaker, stronger| (&*weaker - &*stronger).as_constant().is_some());
    (0..2).any(|_| multiply(&mut known) && eliminate(&known))
}

/// Tries a few small values of the symbols, since most questions are settled by an example.
fn is_plainly_satisfiable(facts: &[Poly], extra: &Poly) -> bool {
    const SIZES: [i128; 4] = [0, 1, 37, 600];
    const INDEXES: [i128; 3] = [0, 1, 4];
    let holds = |size, index| {
        [extra]
            .into_iter()
            .chain(facts)
            .all(|constraint| sample(constraint, size, index).is_some_and(|value| value >= 0))
    };
    budget::spend(10)
        && SIZES
            .into_iter()
            .any(|size| INDEXES.into_iter().any(|index| holds(size, index)))
}

/// The value with every size at `size` and every other symbol at `index`, if it is easily had.
fn sample(poly: &Poly, size: i128, index: i128) -> Option<i128> {
    let of = |inner: &Poly| sample(inner, size, index);
    poly.terms()
        .try_fold(0i128, |total, (monomial, coefficient)| {
            let term = monomial
                .iter()
                .try_fold(coefficient.whole()?, |term, (atom, power)| {
                    let value = match atom {
                        Atom::Symbol(Symbol::Size(_)) => size,
                        Atom::Symbol(_) => index,
                        Atom::Floor(top, bottom) => {
                            of(top)?.checked_div_euclid(of(bottom).filter(|&bottom| bottom > 0)?)?
                        }
                        Atom::Root(degree, inner) if degree.whole() == Some(2) => {
                            of(inner)?.checked_isqrt()?
                        }
                        Atom::Log(base, inner) => of(inner)?.checked_ilog(*base)?.into(),
                        Atom::Power(base, exponent) => {
                            base.checked_pow(of(exponent)?.try_into().ok()?)?
                        }
                        _ => return None,
                    };
                    term.checked_mul(value.checked_pow(*power)?)
                })?;
            total.checked_add(term)
        })
}

fn follows(known: &mut Vec<Poly>, claim: Poly) -> bool {
    if claim.is_plainly_natural() {
        return true;
    }
    known.push(-&claim.scale(claim.denominator()) - 1);
    let is_proved = eliminate(known);
    known.pop();
    is_proved
}

/// Adds what is true of `atom` by definition, and how it compares with `earlier` atoms.
fn define(atom: &Atom, earlier: &[Atom], known: &mut Vec<Poly>) {
    let this = Poly::from(atom.clone());
    if atom.is_natural() {
        known.push(this.clone());
    }
    match atom {
        Atom::Floor(top, bottom) if follows(known, &**bottom - 1) => {
            let remainder = &**top - &this * &**bottom;
            known.extend([&**bottom - 1, &**bottom - &remainder - 1, remainder]);
        }
        Atom::Root(degree, of) if follows(known, Poly::clone(of)) => {
            known.push(&**of - &this);
            if let Some(degree @ 2..=4) = degree.whole() {
                known.push(&**of - this.pow(degree as u32));
                known.push((&this + 1).pow(degree as u32) - &**of - 1);
            }
        }
        Atom::Log(base, of) if of.denominator() == Ratio::ONE && follows(known, &**of - 1) => {
            known.push(&**of - &this - 1);
            if primitive_base(*base).1 <= 4 {
                let power = Poly::power(*base, &this);
                known.extend([&**of - &power, power * *base - &**of - 1]);
            }
        }
        Atom::Power(base, exponent) => {
            known.extend([&this - 1, &this - &**exponent * (base - 1) - 1])
        }
        Atom::Holds(_) => known.push(-&this + 1),
        _ => {}
    }
    for other in earlier {
        let (mine, theirs) = match (atom, other) {
            (Atom::Power(a, x), Atom::Power(b, y)) | (Atom::Log(a, x), Atom::Log(b, y))
                if a == b =>
            {
                (x, y)
            }
            (Atom::Root(a, x), Atom::Root(b, y)) if a == b => (x, y),
            _ => continue,
        };
        let that = Poly::from(other.clone());
        for (x, y, big, small) in [(mine, theirs, &this, &that), (theirs, mine, &that, &this)] {
            if follows(known, &**x - &**y) {
                known.push(big - small);
            }
            if let Atom::Power(base, _) = atom
                && follows(known, &**x - &**y - 1)
                && follows(known, Poly::clone(y))
            {
                known.push(big - small * *base);
            }
        }
    }
}

/// Adds the products of two constraints that bring in no new monomial, and says if there were any.
fn multiply(known: &mut Vec<Poly>) -> bool {
    let mut present: BTreeSet<Monomial> = BTreeSet::new();
    let mut pending: Vec<Monomial> = known
        .iter()
        .flat_map(Poly::terms)
        .map(|(monomial, _)| monomial.clone())
        .collect();
    if pending.iter().all(|monomial| degree(monomial) <= 1) {
        return false;
    }
    while let Some(monomial) = pending.pop() {
        if !present.contains(&monomial) && budget::spend(4) {
            pending.extend(
                monomial
                    .iter()
                    .filter_map(|(atom, _)| quotient(&monomial, &vec![(atom.clone(), 1)])),
            );
            present.insert(monomial);
        }
    }
    let before = known.len();
    for i in 0..before {
        for j in 0..=i {
            let (a, b) = (&known[i], &known[j]);
            let fits = budget::spend(2)
                && known.len() < 80
                && a.terms().all(|(x, _)| {
                    b.terms().all(|(y, _)| {
                        x.is_empty() || y.is_empty() || present.contains(&product(x, y))
                    })
                });
            let is_small = |poly: &Poly| poly.terms().all(|(_, size)| size.top.abs() < 1 << 50);
            if fits && is_small(a) && is_small(b) {
                let both = a * b;
                if !known.contains(&both) {
                    known.push(both);
                }
            }
        }
    }
    known.len() > before
}
