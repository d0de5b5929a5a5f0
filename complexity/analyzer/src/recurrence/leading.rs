//! The term that a formula comes down to for large n.

use std::cmp::Ordering;

use complexity_syntax::Diagnostic;

use super::formula::{Binary, Form, Formula, Unary};
use super::words::is_constant;
use crate::recurrence::{Growth, Rate};

/// `factor` times `rate`. Unless it is exact, only the sign of the factor is known.
#[derive(Clone, Copy)]
pub(super) struct Leading {
    pub factor: f64,
    pub is_exact: bool,
    pub rate: Rate,
}

impl Leading {
    fn exact(factor: f64, rate: Rate) -> Leading {
        Leading {
            factor,
            is_exact: true,
            rate,
        }
    }

    fn positive(rate: Rate) -> Leading {
        Leading {
            factor: 1.0,
            is_exact: false,
            rate,
        }
    }

    fn times(self, other: Leading) -> Leading {
        Leading {
            factor: self.factor * other.factor,
            is_exact: self.is_exact && other.is_exact,
            rate: self.rate.times(other.rate),
        }
    }

    /// `None` if the two might cancel.
    fn plus(self, other: Leading) -> Option<Leading> {
        match self.rate.compare(other.rate) {
            _ if other.factor == 0.0 => Some(self),
            _ if self.factor == 0.0 => Some(other),
            Ordering::Greater => Some(self),
            Ordering::Less => Some(other),
            Ordering::Equal => {
                let (factor, is_exact) =
                    (self.factor + other.factor, self.is_exact && other.is_exact);
                let is_clear = self.factor * other.factor > 0.0
                    || (is_exact && (factor / self.factor).abs() > super::ROUNDING);
                is_clear.then_some(Leading {
                    factor,
                    is_exact,
                    ..self
                })
            }
        }
    }

    fn pow(self, exponent: f64) -> Option<Leading> {
        let factor = self.factor.powf(exponent);
        factor.is_normal().then(|| Leading {
            factor,
            rate: self.rate.pow(exponent),
            ..self
        })
    }

    fn grows(self) -> bool {
        self.factor > 0.0 && self.rate.compare(Rate::one()).is_gt()
    }
}

pub(super) fn leading(formula: &Formula) -> Result<Leading, Diagnostic> {
    let diagnostic = |reason: &str| Diagnostic::new(&formula.span, reason);
    if let Some(value) = formula.constant() {
        return Ok(Leading::exact(value, Rate::one()));
    }
    let found = match &formula.form {
        Form::Size => Some(Leading::exact(1.0, Rate::power(1.0))),
        Form::Letter(letter) if is_constant(letter) => Some(Leading::positive(Rate::one())),
        Form::Letter(letter) => {
            return Err(diagnostic(&format!(
                "{letter} may be a constant or a second size; write a constant as c"
            )));
        }
        Form::Other(name, _) if name.chars().count() == 1 => {
            return Err(diagnostic(&format!(
                "the growth of {name} is not given; add it, as in `where {name}(n) = n^2`"
            )));
        }
        Form::Unary(function, inner) => {
            let term = leading(inner)?;
            match function {
                Unary::Negative => Some(Leading {
                    factor: -term.factor,
                    ..term
                }),
                Unary::Order => (term.factor > 0.0).then(|| Leading::positive(term.rate)),
                Unary::Floor | Unary::Ceiling => term.grows().then_some(term),
                Unary::Log => {
                    let log = Growth::of(0, term.rate).log().filter(|_| term.grows());
                    log.map(|log| Leading::positive(log.terms()[0].rate(0)))
                }
                // (n + c)! is Θ(n! nᶜ).
                Unary::Factorial => {
                    (inner.exact_line().filter(|&(slope, _)| slope == 1.0)).map(|(_, offset)| {
                        Leading::exact(1.0, Rate::factorial().times(Rate::power(offset)))
                    })
                }
            }
        }
        Form::Binary(Binary::Plus, left, right) => {
            let sum = leading(left)?.plus(leading(right)?);
            Some(
                sum.ok_or_else(|| diagnostic("the largest terms of this may cancel; simplify it"))?,
            )
        }
        Form::Binary(Binary::Times, left, right) => Some(leading(left)?.times(leading(right)?)),
        Form::Binary(Binary::Over, left, right) => {
            let above = leading(left)?;
            leading(right)?
                .pow(-1.0)
                .map(|inverse| above.times(inverse))
        }
        Form::Binary(Binary::Power, base, exponent) => match exponent.constant() {
            Some(exponent) => leading(base)?.pow(exponent),
            None => exponential(base, exponent),
        },
        Form::Number(_) | Form::Call(_) | Form::Other(..) | Form::Sum(..) | Form::Dots => None,
    };
    let is_tame =
        |term: &Leading| term.factor.is_finite() && term.rate.ln_at(2.0).abs() < LARGEST_LN;
    (found.filter(is_tame)).ok_or_else(|| diagnostic("the growth of this is not known as a product of powers, logarithms, exponentials and n!"))
}

/// The limit on the logarithm of a rate at n = 2, which keeps its exponents short.
const LARGEST_LN: f64 = 100.0;

/// A number to the power of a·n + b, or of log n.
fn exponential(base: &Formula, exponent: &Formula) -> Option<Leading> {
    let base = base.constant().filter(|&base| base > 0.0)?;
    let rate = match &exponent.form {
        Form::Unary(Unary::Log, inner) if matches!(inner.form, Form::Size) => {
            Rate::power(base.log2())
        }
        _ => Rate::exponential(base.powf(exponent.line()?.0)),
    };
    (rate.base.value > 0.0).then(|| Leading::positive(rate))
}
