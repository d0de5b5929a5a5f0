//! Expressions as polynomials, in one case for each way that a sign or a comparison can fall.

use std::rc::Rc;

use complexity_syntax::Diagnostic;

use super::{MAX_PATHS, Path, too_hard};
use crate::algebra::{Facts, Poly};
use crate::program::{Expr, Op};

type Cases<T> = Result<Vec<(Facts, T)>, Rc<Diagnostic>>;

impl Path {
    pub(super) fn evaluate(&self, facts: &Facts, expr: &Expr) -> Cases<Poly> {
        let mut cases = Vec::new();
        match expr {
            Expr::Number(number) => cases.push((facts.clone(), (*number).into())),
            Expr::Var(var) => {
                let unset = || {
                    Err(Rc::new(Diagnostic::new(
                        &(0..0),
                        "a variable is tested before it is given a value",
                    )))
                };
                cases.push((
                    facts.clone(),
                    self.values.get(var).cloned().unwrap_or_else(unset)?,
                ));
            }
            Expr::Opaque(diagnostic) => return Err(Rc::new(diagnostic.clone())),
            Expr::Choose(parts) => {
                for (facts, holds) in self.decide(facts, &parts[0])? {
                    cases.extend(self.evaluate(&facts, &parts[if holds { 1 } else { 2 }])?);
                }
            }
            Expr::Binary(op, left, right, span) => {
                for (facts, a) in self.evaluate(facts, left)? {
                    for (facts, b) in self.evaluate(&facts, right)? {
                        cases.extend(
                            apply(&facts, *op, &a, &b)
                                .map_err(|reason| Diagnostic::new(span, reason))?,
                        );
                    }
                    if cases.len() > MAX_PATHS {
                        return Err(Rc::new(too_hard(span)));
                    }
                }
            }
        }
        Ok(cases)
    }

    pub(super) fn decide(&self, facts: &Facts, test: &Expr) -> Cases<bool> {
        let values = self.evaluate(facts, test)?;
        let cases = values
            .iter()
            .flat_map(|(facts, value)| zero_cases(facts, value));
        Ok(cases.map(|(facts, is_zero)| (facts, !is_zero)).collect())
    }
}

fn zero_cases(facts: &Facts, value: &Poly) -> Vec<(Facts, bool)> {
    let (natural, negative) = facts.split(value);
    let mut cases: Vec<_> = natural
        .iter()
        .flat_map(|facts| facts.cases(&-value))
        .collect();
    cases.extend(negative.map(|facts| (facts, false)));
    cases
}

fn apply(facts: &Facts, op: Op, a: &Poly, b: &Poly) -> Result<Vec<(Facts, Poly)>, &'static str> {
    let only = |value| vec![(facts.clone(), value)];
    let as_number = |(facts, holds): (Facts, bool)| (facts, i128::from(holds).into());
    Ok(match op {
        Op::Add => only(a + b),
        Op::Sub => only(a - b),
        Op::Mul => only(a * b),
        Op::Min => facts.min(a, b),
        Op::Max => facts.max(a, b),
        Op::Less => facts.cases(&(b - a - 1)).map(as_number).collect(),
        Op::Equal => zero_cases(facts, &(a - b))
            .into_iter()
            .map(as_number)
            .collect(),
        Op::Div | Op::FloorDiv => quotients(facts, a, b, op == Op::Div)?,
        Op::Rem | Op::FloorRem => {
            let cases = quotients(facts, a, b, op == Op::Rem)?;
            cases
                .into_iter()
                .map(|(facts, quotient)| (facts, a - quotient * b))
                .collect()
        }
        Op::Pow => match (a.whole(), b.whole()) {
            (Some(base @ 2..), _) if facts.prove(b) => only(Poly::power(base, b)),
            (_, Some(exponent @ 0..=20)) => only(a.pow(exponent as u32)),
            _ => {
                return Err(
                    "a power needs a fixed exponent, or a fixed base and an exponent that is never negative",
                );
            }
        },
        Op::Log => {
            let base = b.whole().ok_or("the base of this logarithm is not fixed")?;
            let log =
                |(facts, is_defined)| (facts, if is_defined { a.log(base) } else { (-1).into() });
            facts.cases(&(a - 1)).map(log).collect()
        }
        Op::Root if facts.prove(a) => only(a.root(b)),
        Op::Root => return Err("this may be the root of a negative number"),
    })
}

fn quotients(
    facts: &Facts,
    a: &Poly,
    b: &Poly,
    truncates: bool,
) -> Result<Vec<(Facts, Poly)>, &'static str> {
    if !facts.prove(&(b - 1)) {
        return match facts.prove(&(-b - 1)) {
            true => quotients(facts, &-a, &-b, truncates),
            false => Err("this may divide by zero"),
        };
    }
    let (down, up) = (a.floor_div(b), -&(-a).floor_div(b));
    if !truncates || down == up {
        return Ok(vec![(facts.clone(), down)]);
    }
    let rounded = |(facts, is_natural): (Facts, bool)| {
        let is_zero = !is_natural && facts.prove(&(a + b - 1));
        (
            facts,
            if is_zero {
                Poly::default()
            } else if is_natural {
                down.clone()
            } else {
                up.clone()
            },
        )
    };
    Ok(facts.cases(a).map(rounded).collect())
}
