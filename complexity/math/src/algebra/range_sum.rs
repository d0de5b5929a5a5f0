//! Sums a polynomial between two known ends: in closed form, by telescoping, by levels, or not at all.

use super::closed_sum::{closed_sum, shape};
use super::solve::{Bound, solve};
use super::sum::{Summer, has_unit_slope};
use super::{Atom, Facts, Poly, RoundedSums, Rule, Symbol, budget};

impl Summer<'_> {
    /// The sum over `low..=high`, which is not empty unless the whole body has a closed form.
    pub(super) fn over(
        &mut self,
        facts: &Facts,
        t: Symbol,
        low: &Poly,
        high: &Poly,
        body: &Poly,
    ) -> Poly {
        let (closed, rest) = closed_sum(t, low, high, body, self.rules);
        let rising = rest.filter(|monomial| {
            rest.terms()
                .any(|(other, size)| other == monomial && size.sign() > 0)
        });
        let drift = &rest - &rising + rising.substitute(t, &(Poly::from(t) - 1));
        if rising != rest && !drift.mentions(t) {
            self.rules.insert(Rule::Telescope);
            return closed + rising.substitute(t, high) - rising.substitute(t, &(low - 1))
                + drift * (high - low + 1);
        }
        closed
            + self
                .by_levels(facts, t, low, high, &rest)
                .unwrap_or_else(|| self.open(t, low, high, &rest))
    }

    fn open(&mut self, t: Symbol, low: &Poly, high: &Poly, body: &Poly) -> Poly {
        if !body.is_zero() {
            let divides_by_t = |atom: &Atom| matches!(atom, Atom::Floor(_, bottom) if bottom.linear_in(t).is_some());
            self.rules
                .insert(if body.all_atoms().iter().any(divides_by_t) {
                    Rule::Harmonic
                } else {
                    Rule::Open
                });
        }
        Poly::open_sum(t, low, high, body)
    }

    /// Summation by parts, for a body that depends on one slow step function such as ⌊log t⌋: each
    /// level s of it adds its rise to all the terms that reach it.
    fn by_levels(
        &mut self,
        facts: &Facts,
        t: Symbol,
        low: &Poly,
        high: &Poly,
        body: &Poly,
    ) -> Option<Poly> {
        if self.rounded_sums == RoundedSums::LeftOpen {
            return None;
        }
        let is_rounded = |atom: &Atom| match atom {
            Atom::Log(..) | Atom::Root(..) => atom.mentions(t),
            Atom::Floor(top, bottom) => has_unit_slope(top, t) && !bottom.mentions(t),
            _ => false,
        };
        // The quadratic formula gives a root that is shifted and divided: one step function, not two.
        let is_divided_root = |atom: &Atom| {
            matches!(atom, Atom::Floor(top, bottom) if bottom.whole().is_some()
                && matches!((&**top - top.offset()).as_atom(), Some(root @ Atom::Root(..)) if root.mentions(t)))
        };
        let atoms = body.all_atoms().into_iter();
        let stairs = (atoms.clone().rfind(is_divided_root)).or(atoms.clone().rfind(is_rounded))?;
        let height = Poly::from(stairs.clone());
        let ends = [low, high].map(|end| {
            let level = height.substitute(t, end);
            if facts.prove(&-&level) && facts.prove(&level) {
                Poly::default()
            } else {
                level
            }
        });
        if !ends.iter().all(|end| facts.prove(end)) || !budget::spend(1000) {
            return None;
        }
        // Level s + 1 is reached from level s.
        let s = Symbol::natural();
        let [(_, bound)] = &solve(facts, t, &(height - s - 1))?[..] else {
            return None;
        };
        let ([bottom, top], from, to) = match bound {
            Bound::AtLeast(first) => ([&ends[0], &ends[1]], first, high),
            Bound::AtMost(last) => ([&ends[1], &ends[0]], low, last),
            _ => return None,
        };
        let at_level = |level: &Poly| body.replace(&stairs, level);
        let rise = at_level(&(Poly::from(s) + 1)) - at_level(&s.into());
        let reached = facts.with(top - s - 1).with(Poly::from(s) - bottom);
        let per_level = self.over(&reached, t, from, to, &rise);
        let base = self.over(facts, t, low, high, &at_level(bottom));
        self.rules.insert(Rule::Levels);
        let last = top - 1;
        let can_close = per_level
            .terms()
            .all(|(monomial, _)| shape(monomial, s).is_none_or(|(_, ratio)| ratio.bottom == 1));
        let (closed, rest) = if can_close {
            closed_sum(s, bottom, &last, &per_level, self.rules)
        } else {
            (Poly::default(), per_level)
        };
        Some(base + closed + self.open(s, bottom, &last, &rest))
    }
}
