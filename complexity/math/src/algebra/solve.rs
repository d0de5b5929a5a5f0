//! Solves constraints for a symbol that is never negative, such as a pass number.

use std::collections::BTreeSet;

use super::{Atom, Facts, Poly, Ratio, Symbol, budget};

/// How far a polynomial may lag behind its leading power, or run ahead of it, and still be solved.
const MAX_SHIFT: i128 = 6;

/// The values of the symbol for which one constraint holds.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Bound {
    Always,
    Never,
    AtLeast(Poly),
    AtMost(Poly),
}

type Cases = Vec<(Facts, Bound)>;

fn opposite(cases: Cases) -> Cases {
    let flip = |bound| match bound {
        Bound::Always => Bound::Never,
        Bound::Never => Bound::Always,
        Bound::AtLeast(least) => Bound::AtMost(least - 1),
        Bound::AtMost(most) => Bound::AtLeast(most + 1),
    };
    cases
        .into_iter()
        .map(|(facts, bound)| (facts, flip(bound)))
        .collect()
}

/// Where `facts` hold, the solutions are `low..=high`, which may be empty.
#[derive(Clone)]
pub struct Range {
    pub facts: Facts,
    pub low: Poly,
    pub high: Option<Poly>,
}

/// The domains of atoms in the `constraints` that hold only because some `t` meets them all: a
/// pass with t < n may divide by n. They must be facts before the constraints are taken apart.
pub(super) fn hidden_domains(facts: &Facts, t: Symbol, constraints: &[Poly]) -> Vec<Poly> {
    let mut atoms = Vec::new();
    for constraint in constraints {
        constraint.collect_atoms(&mut atoms);
    }
    let all: Facts = [facts.constraints(), constraints]
        .concat()
        .into_iter()
        .collect();
    let domains: BTreeSet<Poly> = atoms.iter().filter_map(Atom::domain).collect();
    domains
        .into_iter()
        .filter(|domain| !domain.mentions(t) && !facts.prove(domain) && all.prove(domain))
        .collect()
}

/// Splits `facts` into cases, with the solutions of all the `constraints` for `t` in each.
///
/// Also gives back the constraints that it could not solve, and so left out.
pub fn ranges(facts: &Facts, t: Symbol, constraints: &[Poly]) -> (Vec<Range>, Vec<Poly>) {
    let (varying, fixed): (Vec<_>, Vec<_>) = constraints
        .iter()
        .partition(|constraint| constraint.mentions(t));
    let mut ranges = vec![Range {
        facts: facts.clone(),
        low: Poly::default(),
        high: None,
    }];
    let mut unsolved = Vec::new();
    let domains = hidden_domains(facts, t, constraints);
    for constraint in domains.iter().chain(fixed).chain(varying) {
        match ranges
            .iter()
            .map(|range| range.narrowed(t, constraint))
            .collect::<Option<Vec<_>>>()
        {
            Some(narrower) => ranges = narrower.concat(),
            None => unsolved.push(constraint.clone()),
        }
    }
    (ranges, unsolved)
}

impl Range {
    fn empty(facts: Facts) -> Range {
        Range {
            facts,
            low: Poly::default(),
            high: Some((-1).into()),
        }
    }

    pub fn is_plainly_empty(&self) -> bool {
        self.high
            .as_ref()
            .and_then(|high| (high - &self.low).whole())
            .is_some_and(|spread| spread < 0)
    }

    fn narrowed(&self, t: Symbol, constraint: &Poly) -> Option<Vec<Range>> {
        if self.is_plainly_empty() {
            return Some(vec![self.clone()]);
        }
        let Some(cases) = solve(&self.facts, t, constraint) else {
            let mut inside = self.facts.with(Poly::from(t) - &self.low);
            if let Some(high) = &self.high {
                inside = inside.with(high - t);
            }
            return match inside.split(constraint) {
                (_, None) => Some(vec![self.clone()]),
                (None, _) => Some(vec![Range::empty(self.facts.clone())]),
                _ => None,
            };
        };
        let mut narrower = Vec::new();
        for (facts, bound) in cases {
            let below = |(facts, high)| Range {
                facts,
                low: self.low.clone(),
                high: Some(high),
            };
            let above = |(facts, low)| Range {
                facts,
                low,
                high: self.high.clone(),
            };
            match (bound, &self.high) {
                (Bound::Never, _) => narrower.push(Range::empty(facts)),
                (Bound::Always, _) => narrower.push(Range {
                    facts,
                    ..self.clone()
                }),
                (Bound::AtLeast(least), _) => {
                    narrower.extend(facts.max(&least, &self.low).into_iter().map(above))
                }
                (Bound::AtMost(most), Some(high)) => {
                    narrower.extend(facts.min(&most, high).into_iter().map(below))
                }
                (Bound::AtMost(most), None) => narrower.push(below((facts, most))),
            }
        }
        Some(narrower)
    }
}

/// Splits `facts` into cases, with the solutions of `constraint ≥ 0` in each.
pub(super) fn solve(facts: &Facts, t: Symbol, constraint: &Poly) -> Option<Cases> {
    if !budget::spend(20) {
        return None;
    }
    let constraint = constraint.scale(constraint.denominator());
    let varying: Vec<_> = constraint
        .atoms()
        .into_iter()
        .filter(|atom| atom.mentions(t))
        .collect();
    let atom = match varying[..] {
        [] => return Some(settled(facts, &constraint)),
        [atom] => atom,
        // As in t ≤ ⌊n/t⌋, which says t² ≤ n.
        [Atom::Symbol(_), floor @ Atom::Floor(top, bottom)]
        | [floor @ Atom::Floor(top, bottom), Atom::Power(..)] => {
            let [rest, sign] = &constraint.coefficients(floor)[..] else {
                return None;
            };
            return match sign.whole()? {
                1 => solve(facts, t, &(&**top + rest * &**bottom)),
                -1 => solve(facts, t, &((rest + 1) * &**bottom - &**top - 1)),
                _ => None,
            };
        }
        _ => return None,
    };
    let coefficients = constraint.coefficients(atom);
    let lead = coefficients.last()?;
    let (rising, other) = facts.split(&(lead - 1));
    let (flat, falling) = other.map_or((None, None), |facts| facts.split(lead));
    let mut cases = Vec::new();
    if let Some(facts) = rising {
        cases.extend(solve_rising(&facts, t, atom, &constraint)?);
    }
    if let Some(facts) = flat {
        let top = lead * Poly::from(atom.clone()).pow(coefficients.len() as u32 - 1);
        cases.extend(solve(&facts, t, &(&constraint - top))?);
    }
    if let Some(facts) = falling {
        cases.extend(opposite(solve_rising(
            &facts,
            t,
            atom,
            &(-&constraint - 1),
        )?));
    }
    Some(cases)
}

fn settled(facts: &Facts, constraint: &Poly) -> Cases {
    facts
        .cases(constraint)
        .map(|(facts, holds)| (facts, if holds { Bound::Always } else { Bound::Never }))
        .collect()
}

/// Solves a polynomial in `atom` whose leading coefficient is positive.
fn solve_rising(facts: &Facts, t: Symbol, atom: &Atom, constraint: &Poly) -> Option<Cases> {
    let coefficients = constraint.coefficients(atom);
    if let [rest, slope] = &coefficients[..] {
        return reaches(facts, t, atom, &(-rest).ceil_div(slope));
    }
    let [rest, .., second, lead] = &coefficients[..] else {
        return None;
    };
    let (x, degree) = (Poly::from(atom.clone()), coefficients.len() as i128 - 1);
    if !atom.is_natural() {
        return None;
    }
    // lead·(x + shift)^degree ≥ goal, which is undone by a root.
    let shift = second.floor_div(&(lead * degree));
    let goal = lead * (&x + &shift).pow(degree as u32) - constraint;
    if !goal.mentions(t) && facts.prove(&shift) {
        let least = goal.ceil_div(lead);
        return unless_trivial(facts, &least, 0, |facts| {
            reaches(
                facts,
                t,
                atom,
                &((&least - 1).root(&degree.into()) + 1 - &shift),
            )
        });
    }
    if degree > 2 {
        return solve_between_powers(facts, t, atom, &coefficients);
    }
    // A parabola that starts below 0 crosses it once, at the larger root of the quadratic formula.
    if !(facts.prove(&(lead + second)) || facts.prove(&(-rest - 1))) {
        return None;
    }
    unless_trivial(facts, &-rest, 0, |facts| {
        let discriminant = second * second - lead * rest * 4;
        let root = (discriminant - 1).root(&2.into()) + 1;
        reaches(
            facts,
            t,
            atom,
            &(root - second).ceil_div(&lead.scale(Ratio::from(2))),
        )
    })
}

/// Solves q(x) ≥ goal for a rising q that lies between two shifted powers, as a sum of squares
/// does. A root finds the least x to within a few values, and each of those is then tested.
fn solve_between_powers(
    facts: &Facts,
    t: Symbol,
    atom: &Atom,
    coefficients: &[Poly],
) -> Option<Cases> {
    let (goal, lead) = (-&coefficients[0], coefficients.last()?);
    let degree = coefficients.len() as u32 - 1;
    let q = |x: &Poly| {
        let highest_first = coefficients[1..].iter().rev();
        highest_first.fold(Poly::default(), |sum, next| (sum + next) * x)
    };
    let x = Poly::from(Symbol::natural());
    let power = |shift: i128| lead * (&x + shift).pow(degree);
    if !facts.prove(&(q(&(&x + 1)) - q(&x))) {
        return None;
    }
    let lag = (0..=MAX_SHIFT).find(|&lag| facts.prove(&(q(&(&x + lag)) - power(0))))?;
    let gain = (1..=MAX_SHIFT).find(|&gain| facts.prove(&(power(gain) - q(&x) - 1)))?;
    unless_trivial(facts, &goal, 0, |facts| {
        let root = goal.floor_div(lead).root(&i128::from(degree).into());
        let mut least = &root + lag + 1;
        for shift in 1 - gain..=lag {
            let near = &root + shift;
            let exists = if shift < 0 { near.holds() } else { 1.into() };
            least = least - exists * (q(&near) - &goal).holds();
        }
        reaches(facts, t, atom, &least)
    })
}

/// Something that is never below `floor` always reaches a `least` that is no higher.
fn unless_trivial(
    facts: &Facts,
    least: &Poly,
    floor: i128,
    otherwise: impl FnOnce(&Facts) -> Option<Cases>,
) -> Option<Cases> {
    let (higher, trivial) = facts.split(&(least - floor - 1));
    let mut cases = higher.map_or(Some(Vec::new()), |facts| otherwise(&facts))?;
    cases.extend(trivial.map(|facts| (facts, Bound::Always)));
    Some(cases)
}

/// Solves `atom ≥ least`.
fn reaches(facts: &Facts, t: Symbol, atom: &Atom, least: &Poly) -> Option<Cases> {
    match atom {
        Atom::Symbol(_) => Some(vec![(facts.clone(), Bound::AtLeast(least.clone()))]),
        Atom::Floor(top, bottom) => solve(facts, t, &(&**top - least * &**bottom)),
        Atom::Power(base, exponent) => unless_trivial(facts, least, 1, |facts| {
            solve(facts, t, &(&**exponent - (least - 1).log(*base) - 1))
        }),
        Atom::Log(base, of) => unless_trivial(facts, least, 0, |facts| {
            solve(facts, t, &(&**of - Poly::power(*base, least)))
        }),
        Atom::Root(degree, of) => unless_trivial(facts, least, 0, |facts| {
            let power = match (degree.whole(), least.whole()) {
                (Some(degree), _) => least.pow(u32::try_from(degree).ok()?),
                (None, Some(1)) => 1.into(),
                (None, Some(base @ 2..)) => Poly::power(base, degree),
                (None, _) => return None,
            };
            solve(facts, t, &(&**of - power))
        }),
        Atom::Holds(_) | Atom::Sum(_) => None,
    }
}
