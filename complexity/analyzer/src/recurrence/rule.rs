//! Splits the right side of a rule into its calls and its work.

use complexity_syntax::{Diagnostic, Span};

use super::ROUNDING;
use super::formula::{Binary, Form, Formula, Unary};
use crate::recurrence::{Argument, Call, Times};

/// A sum of calls, each with a multiplier, and of work.
#[derive(Default)]
pub(super) struct Rule {
    pub calls: Vec<TypedCall>,
    pub work: Option<Formula>,
}

pub(super) struct TypedCall {
    pub times: Formula,
    /// `None` for one call on each smaller size.
    pub argument: Option<Formula>,
    span: Span,
}

impl Rule {
    pub fn new(formula: &Formula) -> Result<Rule, Diagnostic> {
        let mut rule = Rule::split(formula)?;
        if formula.has(|form| matches!(form, Form::Dots)) {
            let advice = "write a row of calls as `T(n − 1) + T(n − 2) + … + T(0)`";
            rule.fill_in_dots()
                .ok_or_else(|| Diagnostic::new(&formula.span, advice))?;
        }
        Ok(rule)
    }

    fn split(formula: &Formula) -> Result<Rule, Diagnostic> {
        let not_a_sum = || {
            Diagnostic::new(
                &formula.span,
                "only calls that are added up, each times a number, are solved",
            )
        };
        match &formula.form {
            Form::Dots => Ok(Rule::default()),
            Form::Binary(Binary::Plus, left, right) => {
                Ok(Rule::split(left)?.plus(Rule::split(right)?))
            }
            _ if !formula.has_call() => Ok(Rule {
                calls: Vec::new(),
                work: Some(formula.clone()),
            }),
            Form::Call(argument) => {
                let call = TypedCall {
                    times: formula.number(1.0),
                    argument: Some((**argument).clone()),
                    span: formula.span.clone(),
                };
                Ok(Rule {
                    calls: vec![call],
                    work: None,
                })
            }
            Form::Unary(Unary::Negative, inner) => {
                Ok(Rule::split(inner)?.scaled(Binary::Times, &formula.number(-1.0)))
            }
            Form::Binary(operator @ (Binary::Times | Binary::Over), left, right)
                if !right.has_call() =>
            {
                Ok(Rule::split(left)?.scaled(*operator, right))
            }
            Form::Binary(Binary::Times, left, right) if !left.has_call() => {
                Ok(Rule::split(right)?.scaled(Binary::Times, left))
            }
            Form::Sum(index, parts) => {
                let advice = "only a sum of T(i) over every i below n is solved";
                Rule::split(&parts[2])?
                    .summed(index, parts)
                    .ok_or_else(|| Diagnostic::new(&formula.span, advice))
            }
            _ => Err(not_a_sum()),
        }
    }

    fn plus(mut self, other: Rule) -> Rule {
        self.calls.extend(other.calls);
        self.work = self
            .work
            .into_iter()
            .chain(other.work)
            .reduce(|a, b| a.join(Binary::Plus, b));
        self
    }

    fn scaled(mut self, operator: Binary, by: &Formula) -> Rule {
        for call in &mut self.calls {
            call.times = call.times.clone().join(operator, by.clone());
        }
        self.work = self.work.map(|work| work.join(operator, by.clone()));
        self
    }

    /// The sum of this over `index`, if each call then meets every size up to n − 1.
    fn summed(mut self, index: &str, [first, last, _]: &[Formula; 3]) -> Option<Rule> {
        let is_index = |form: &Form| matches!(form, Form::Letter(letter) if letter == index);
        let (_, _) = (
            first.constant()?,
            last.exact_line().filter(|&(slope, _)| slope == 1.0)?,
        );
        for call in &mut self.calls {
            let argument = call.argument.take().filter(|_| !call.times.has(is_index))?;
            let end = |value: &Formula| {
                argument
                    .replaced(&|part| is_index(&part.form).then(|| value.clone()))
                    .exact_line()
            };
            match (end(first)?, end(last)?) {
                ((0.0, 0.0..), (1.0, -1.0)) | ((1.0, -1.0), (0.0, 0.0..)) => {}
                _ => return None,
            }
        }
        if self.work.as_ref().is_some_and(|work| work.has(is_index)) {
            return None;
        }
        self.work = self
            .work
            .map(|work| work.join(Binary::Times, last.with(Form::Size)));
        Some(self)
    }

    /// Takes T(n − 1) + T(n − 2) + … + T(0), in either order, as one call on each smaller size.
    fn fill_in_dots(&mut self) -> Option<()> {
        let lines = self
            .calls
            .iter()
            .map(|call| call.argument.as_ref()?.exact_line());
        let (mut large, small): (Vec<_>, Vec<_>) = lines
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .partition(|&(slope, _)| slope != 0.0);
        large.sort_by(|a, b| b.1.total_cmp(&a.1));
        let is_row = large
            .iter()
            .zip(1..)
            .all(|(&line, step)| line == (1.0, -f64::from(step)));
        let steps_by_one = small.len() < 2 || (small[0].1 - small[1].1).abs() == 1.0;
        let times = |call: &TypedCall| call.times.value(100.0);
        let is_even = self
            .calls
            .iter()
            .all(|call| times(call) == times(&self.calls[0]));
        if !(is_row && steps_by_one && is_even) || large.is_empty() || small.is_empty() {
            return None;
        }
        self.calls.truncate(1);
        self.calls[0].argument = None;
        Some(())
    }

    /// The letter k, if the calls are T(k) and T(n − k − 1) or T(n − k), as in quicksort.
    pub fn free_split(&self) -> Option<String> {
        let [a, b] = &self.calls[..] else { return None };
        let (first, second) = (a.argument.as_ref()?, b.argument.as_ref()?);
        let letter = first.all().into_iter().find_map(|part| match &part.form {
            Form::Letter(letter) if "kijpqr".contains(&letter[..]) => Some(letter.clone()),
            _ => None,
        })?;
        let lines = |k: f64| {
            let put = |part: &Formula| {
                matches!(&part.form, Form::Letter(other) if *other == letter)
                    .then(|| part.number(k))
            };
            let mut lines = [
                first.replaced(&put).exact_line()?,
                second.replaced(&put).exact_line()?,
            ];
            lines.sort_by(|a, b| a.0.total_cmp(&b.0));
            Some(lines)
        };
        let is_split = [0.0, 1.0, 7.0].into_iter().all(|k| match lines(k) {
            Some([(0.0, low), (1.0, high)]) => {
                (low == k || low == k - 1.0) && (low + high == 0.0 || low + high == -1.0)
            }
            _ => false,
        });
        (is_split && [a, b].iter().all(|call| call.times.constant() == Some(1.0))).then_some(letter)
    }
}

impl TypedCall {
    pub fn call(&self) -> Result<Call, Diagnostic> {
        let times = times(&self.times).ok_or_else(|| {
            Diagnostic::new(
                &self.times.span,
                "the number of calls must be a known number, n plus a number, or a power of n",
            )
        })?;
        if times.constant <= 0.0 {
            return Err(Diagnostic::new(
                &self.span,
                "this call is taken away, and only calls that are added are solved",
            ));
        }
        let Some(typed) = &self.argument else {
            return Ok(Call {
                times,
                argument: Argument::EachSmaller,
            });
        };
        let diagnostic = |reason: &str| Diagnostic::new(&self.span, reason);
        let argument = match (typed.line(), root(typed)) {
            (Some((share, _)), _) if ROUNDING < share && share < 1.0 - ROUNDING => {
                Argument::Share(share)
            }
            (Some((slope, offset)), _) if slope > 1.0 || (slope == 1.0 && offset >= 0.0) => {
                return Err(diagnostic(
                    "this call is on no smaller a size, so it never reaches a base case",
                ));
            }
            (Some((1.0, offset)), _) if offset.fract() == 0.0 && typed.exact_line().is_some() => {
                Argument::Minus(-offset as u32)
            }
            (_, Some(power)) if 0.0 < power && power < 1.0 => Argument::Root(power),
            _ => {
                return Err(diagnostic(
                    "only a call on a known share of n, on n less a whole number, or on a root of n is solved",
                ));
            }
        };
        Ok(Call { times, argument })
    }
}

/// The p of a formula that is nᵖ, rounded or not.
fn root(formula: &Formula) -> Option<f64> {
    match &formula.form {
        Form::Unary(Unary::Floor | Unary::Ceiling, inner) => root(inner),
        _ => times(formula)
            .filter(|times| times.constant == 1.0 && times.offset == 0.0)
            .map(|times| times.power),
    }
}

/// A formula as exactly c·(n + d)ᵖ, because a lower term of a multiplier can change the class.
fn times(formula: &Formula) -> Option<Times> {
    let raised = |base: Times, exponent: f64| Times {
        constant: base.constant.powf(exponent),
        power: base.power * exponent,
        ..base
    };
    let product = |a: Times, b: Times| {
        let is_alike = a.power == 0.0 || b.power == 0.0 || a.offset == b.offset;
        let (power, offset) = (
            a.power + b.power,
            if a.power == 0.0 { b.offset } else { a.offset },
        );
        is_alike.then_some(Times {
            constant: a.constant * b.constant,
            power,
            offset: if power == 0.0 { 0.0 } else { offset },
        })
    };
    let found = match (formula.exact_line(), &formula.form) {
        (Some((0.0, constant)), _) => Times {
            constant,
            power: 0.0,
            offset: 0.0,
        },
        (Some((constant, offset)), _) => Times {
            constant,
            power: 1.0,
            offset: offset / constant,
        },
        (_, Form::Binary(Binary::Times, left, right)) => product(times(left)?, times(right)?)?,
        (_, Form::Binary(Binary::Over, left, right)) => {
            product(times(left)?, raised(times(right)?, -1.0))?
        }
        (_, Form::Binary(Binary::Power, base, exponent)) => {
            raised(times(base)?, exponent.constant()?)
        }
        _ => return None,
    };
    (found.constant.is_finite() && found.power.abs() < 100.0 && found.offset.abs() < 1e6)
        .then_some(found)
}
