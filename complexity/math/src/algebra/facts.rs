//! What is known on one path, and how a path splits on a question that it cannot settle.

use num_integer::Integer;

use super::prove::contradictory;
use super::{Atom, Poly, Ratio, Symbol};

/// Constraints that all hold, in the order in which they were learned.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts(Vec<Poly>);

/// A value that counts only where its facts hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    pub facts: Facts,
    pub value: Poly,
}

/// Adds a term to a list that stands for the sum of its terms.
pub fn add_term(terms: &mut Vec<Term>, facts: Facts, value: Poly) {
    match terms.iter_mut().find(|term| term.facts == facts) {
        Some(term) => term.value = &term.value + value,
        None => terms.push(Term { facts, value }),
    }
    terms.retain(|term| !term.value.is_zero());
}

impl Poly {
    /// The simplest constraint that says the same as `self ≥ 0`.
    pub fn tightened(&self) -> Poly {
        let whole = self.scale(self.denominator());
        let common = whole.content().max(1);
        let tight = (&whole - whole.offset().top.mod_floor(&common)).scale(Ratio::new(1, common));
        tight
            .unwrapped()
            .map_or(tight, |simpler| simpler.tightened())
    }

    /// The constraint that says `self < 0`.
    pub fn negated(&self) -> Poly {
        (-&self.scale(self.denominator()) - 1).tightened()
    }

    /// Undoes the only atom that is not a symbol, as in ⌊n/2⌋ ≥ 3, which says n ≥ 6.
    fn unwrapped(&self) -> Option<Poly> {
        let mut wrappers = self
            .atoms()
            .into_iter()
            .filter(|atom| !matches!(atom, Atom::Symbol(_)));
        let (atom, None) = (wrappers.next()?, wrappers.next()) else {
            return None;
        };
        let [rest, sign] = &self.coefficients(atom)[..] else {
            return None;
        };
        let (least, is_negated) = match sign.whole()? {
            1 => (-rest, false),
            -1 => (rest + 1, true),
            _ => return None,
        };
        let raised = |base: i128, exponent: i128| {
            base.checked_pow(u32::try_from(exponent).ok()?)
                .filter(|&power| power < 1 << 100)
        };
        let reached = match (atom, least.whole()) {
            (Atom::Floor(top, bottom), number) if number.is_some() || bottom.whole().is_some() => {
                &**top - least * &**bottom
            }
            (Atom::Log(..) | Atom::Root(..), Some(..=0)) | (Atom::Power(..), Some(..=1)) => {
                Poly::default()
            }
            (Atom::Log(base, of), Some(least)) => &**of - raised(*base, least)?,
            (Atom::Root(degree, of), Some(least)) => &**of - raised(least, degree.whole()?)?,
            (Atom::Root(degree, of), None)
                if least.is_plainly_natural()
                    && of.is_plainly_natural()
                    && degree.whole() == Some(2) =>
            {
                &**of - least.pow(2)
            }
            (Atom::Power(base, exponent), Some(least)) => {
                &**exponent - Poly::from(least - 1).log(*base) - 1
            }
            _ => return None,
        };
        Some(if is_negated {
            -&reached.scale(reached.denominator()) - 1
        } else {
            reached
        })
    }
}

impl FromIterator<Poly> for Facts {
    fn from_iter<T: IntoIterator<Item = Poly>>(constraints: T) -> Facts {
        Facts(constraints.into_iter().collect())
    }
}

impl Facts {
    pub fn constraints(&self) -> &[Poly] {
        &self.0
    }

    /// The constraints that `earlier` does not have.
    pub fn since<'a>(&'a self, earlier: &'a Facts) -> impl Iterator<Item = &'a Poly> {
        self.0
            .iter()
            .filter(|constraint| !earlier.0.contains(constraint))
    }

    /// Adds a constraint without asking whether it can hold.
    pub fn with(&self, constraint: Poly) -> Facts {
        let mut facts = self.clone();
        facts.0.push(constraint);
        facts
    }

    /// Whether `claim ≥ 0` follows. `false` means only that no proof was found.
    pub fn prove(&self, claim: &Poly) -> bool {
        if let Some(number) = claim.as_constant() {
            return number.sign() >= 0;
        }
        claim.is_plainly_natural()
            || self.0.contains(claim)
            || contradictory(&self.0, &claim.negated())
    }

    /// Whether every atom of `poly` is within its domain, so that it needs no other guard.
    pub fn define(&self, poly: &Poly) -> bool {
        poly.all_atoms().iter().all(|atom| {
            !matches!(atom, Atom::Sum(_)) && atom.domain().is_none_or(|domain| self.prove(&domain))
        })
    }

    pub fn prove_equal(&self, left: &Poly, right: &Poly) -> bool {
        self.prove(&(left - right)) && self.prove(&(right - left))
    }

    /// These facts and `constraint ≥ 0`, or `None` if that is shown to be impossible.
    pub fn assume(&self, constraint: &Poly) -> Option<Facts> {
        self.split(constraint).0
    }

    pub fn assume_all<'a>(&self, constraints: impl IntoIterator<Item = &'a Poly>) -> Option<Facts> {
        constraints
            .into_iter()
            .try_fold(self.clone(), |facts, constraint| facts.assume(constraint))
    }

    /// The case where `constraint ≥ 0` and the case where it is not, where each may be possible.
    pub fn split(&self, constraint: &Poly) -> (Option<Facts>, Option<Facts>) {
        let constraint = constraint.tightened();
        if self.prove(&constraint) {
            return (Some(self.clone()), None);
        }
        let opposite = constraint.negated();
        if self.prove(&opposite) {
            return (None, Some(self.clone()));
        }
        (Some(self.with(constraint)), Some(self.with(opposite)))
    }

    /// The possible cases of [`Facts::split`], each with whether the constraint holds in it.
    pub fn cases(&self, constraint: &Poly) -> impl Iterator<Item = (Facts, bool)> + use<> {
        let (yes, no) = self.split(constraint);
        yes.map(|facts| (facts, true))
            .into_iter()
            .chain(no.map(|facts| (facts, false)))
    }

    /// The smaller of two values, in as few cases as can be proved.
    pub fn min(&self, a: &Poly, b: &Poly) -> Vec<(Facts, Poly)> {
        if self.prove(&(a - b)) {
            return vec![(self.clone(), b.clone())];
        }
        let pick = |(facts, a_is_less)| (facts, Poly::clone(if a_is_less { a } else { b }));
        self.cases(&(b - a)).map(pick).collect()
    }

    pub fn max(&self, a: &Poly, b: &Poly) -> Vec<(Facts, Poly)> {
        self.min(&-a, &-b)
            .into_iter()
            .map(|(facts, least)| (facts, -&least))
            .collect()
    }

    /// Adds the constraints of `other` with `value` put for `symbol`.
    pub fn assume_at(&self, other: &Facts, symbol: Symbol, value: &Poly) -> Option<Facts> {
        other.0.iter().try_fold(self.clone(), |facts, constraint| {
            facts.assume(&constraint.substitute(symbol, value))
        })
    }

    /// Drops each constraint that follows from `given` and the others.
    pub fn pruned(&self, given: &Facts) -> Facts {
        let mut kept: Vec<Poly> = self.since(given).cloned().collect();
        for at in (0..kept.len()).rev() {
            let constraint = kept.remove(at);
            if !Facts([&given.0[..], &kept[..]].concat()).prove(&constraint) {
                kept.insert(at, constraint);
            }
        }
        Facts(kept)
    }
}
