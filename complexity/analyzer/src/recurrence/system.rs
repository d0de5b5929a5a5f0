//! Puts the statements together: one rule for large n, and base cases for small n.

use std::ops::RangeInclusive;

use complexity_syntax::{Diagnostic, Span};

use super::formula::{Binary, Form, Formula, Unary};
use super::statement::{Equation, Statement};
use super::token::Relation;

pub(super) struct System {
    /// The right side of T(n) = …, with the definitions put in.
    pub rule: Formula,
    pub is_bound: bool,
    /// The least n that the rule is given for.
    pub start: f64,
    pub bases: Vec<(RangeInclusive<f64>, Formula)>,
    /// Equations such as `T(n) = O(n²)` that say what someone expects.
    pub claims: Vec<Span>,
}

impl System {
    pub fn new(statements: &[Statement], head: &Span) -> Result<System, Diagnostic> {
        let equations = || {
            statements
                .iter()
                .enumerate()
                .filter_map(|(at, statement)| match statement {
                    Statement::Equation(equation) => Some((at, equation)),
                    _ => None,
                })
        };
        let mut rules = equations()
            .map(|(_, equation)| equation)
            .filter(|equation| is_rule(equation));
        let no_rule =
            "only a function of one size that is defined by its own earlier values is solved";
        let rule = rules.next().ok_or_else(|| Diagnostic::new(head, no_rule))?;
        if let Some(second) = rules.next() {
            return Err(Diagnostic::new(
                &second.span,
                "this is a second rule, and only a recurrence with one is solved; give one at a time",
            ));
        }
        if matches!(rule.relation, Relation::Greater | Relation::AtLeast) {
            return Err(Diagnostic::new(
                &rule.span,
                "this bounds the function only from below; write `=` or `≤`",
            ));
        }
        let (slope, offset) = (rule
            .argument
            .exact_line()
            .filter(|&(slope, _)| slope >= 1.0))
        .ok_or_else(|| Diagnostic::new(&rule.argument.span, "write the left side as T(n)"))?;
        let mut system = System {
            rule: defined(&rule.value, statements)?,
            is_bound: rule.relation != Relation::Equal,
            start: 0.0,
            bases: Vec::new(),
            claims: Vec::new(),
        };
        if (slope, offset) != (1.0, 0.0) {
            let n = rule.argument.with(Form::Size);
            let shifted = n.clone().join(Binary::Plus, n.number(-offset));
            system.rule = system.rule.at(&shifted.join(Binary::Over, n.number(slope)));
        }

        // A condition with an end belongs to the base case beside it, and any other to the rule.
        let is_base = |at: usize| {
            equations().any(|(place, equation)| {
                place == at && equation.argument.has_size() && !is_rule(equation)
            })
        };
        let mut ranges: Vec<(usize, RangeInclusive<f64>)> = Vec::new();
        let is_leading = matches!(
            statements
                .iter()
                .find(|each| !matches!(each, Statement::Definition(..))),
            Some(Statement::Condition(..))
        );
        for (at, statement) in statements.iter().enumerate() {
            let previous = equations()
                .map(|(place, _)| place)
                .rfind(|&place| place < at);
            let next = equations()
                .map(|(place, _)| place)
                .find(|&place| place > at);
            let owners = if is_leading {
                [next, previous]
            } else {
                [previous, next]
            };
            match statement {
                Statement::Restriction(span) => {
                    return Err(Diagnostic::new(
                        span,
                        "only conditions such as `n > 1` or `n ≤ 2` are followed",
                    ));
                }
                Statement::Condition(first, last, _) if last.is_infinite() => {
                    system.start = system.start.max(slope * first + offset)
                }
                Statement::Condition(first, last, span) => {
                    match owners.into_iter().flatten().find(|&owner| is_base(owner)) {
                        Some(owner) => ranges.push((owner, *first..=*last)),
                        None if !equations().any(|(place, equation)| {
                            place + 1 == at
                                && equation.span.end.abs_diff(span.start) < NEAR
                                && is_rule(equation)
                        }) =>
                        {
                            system.claims.push(span.clone())
                        }
                        None => {
                            return Err(Diagnostic::new(
                                span,
                                "the rule is given only for small sizes, which says nothing of its growth",
                            ));
                        }
                    }
                }
                _ => {}
            }
        }
        for (at, equation) in equations().filter(|(_, equation)| !is_rule(equation)) {
            let value = defined(&equation.value, statements)?;
            let mut own: Vec<_> = ranges
                .iter()
                .filter(|(owner, _)| *owner == at)
                .map(|(_, range)| range.clone())
                .collect();
            let is_large = matches!(statements.get(at + 1), Some(Statement::Condition(_, last, _)) if last.is_infinite())
                && !is_leading;
            match equation.argument.constant() {
                Some(size) => own = vec![size..=size],
                None if !own.is_empty() => {}
                None if matches!(value.form, Form::Unary(Unary::Order, _)) => {
                    system.claims.push(equation.span.clone())
                }
                None if system.start > 0.0 && !is_large && !value.has_size() => {
                    own.push(0.0..=system.start - 1.0)
                }
                None => {
                    return Err(Diagnostic::new(
                        &equation.span,
                        "say for which sizes this holds, as in `T(n) = 1 for n ≤ 2`",
                    ));
                }
            }
            system
                .bases
                .extend(own.into_iter().map(|range| (range, value.clone())));
        }
        system.rule = system.rule.replaced(&|part| system.small_call(part));
        Ok(system)
    }

    /// The value that a base case gives to T(n).
    pub fn base(&self, n: f64) -> Option<&Formula> {
        self.bases
            .iter()
            .find(|(range, _)| range.contains(&n))
            .map(|(_, value)| value)
    }

    /// A call such as `T(1)` in the rule is a constant, unless it ends a row of calls with dots in it.
    fn small_call(&self, part: &Formula) -> Option<Formula> {
        let Form::Call(argument) = &part.form else {
            return None;
        };
        let size = argument
            .constant()
            .filter(|_| !self.rule.has(|form| matches!(form, Form::Dots)))?;
        let value = self.base(size).map(|value| value.at(argument));
        Some(part.with(value.unwrap_or(part.number(1.0).under(Unary::Order)).form))
    }
}

/// A condition within this many bytes of an equation is about that equation.
const NEAR: usize = 16;

fn is_rule(equation: &Equation) -> bool {
    equation.argument.has_size() && equation.value.has_call()
}

/// `formula`, with each function and then each letter that the text defines put in.
fn defined(formula: &Formula, statements: &[Statement]) -> Result<Formula, Diagnostic> {
    let mut definitions: Vec<(&String, &Formula)> = Vec::new();
    for statement in statements {
        if let Statement::Definition(name, value) = statement {
            if definitions.iter().any(|(other, _)| *other == name) {
                return Err(Diagnostic::new(
                    &value.span,
                    format!("{name} is given a second value here; give it one"),
                ));
            }
            definitions.push((name, value));
        }
    }
    let meaning = |name: &String| {
        definitions
            .iter()
            .find(|(other, _)| *other == name)
            .map(|(_, value)| *value)
    };
    let with_functions = formula.replaced(&|part| match &part.form {
        Form::Other(name, arguments) if arguments.len() == 1 && arguments[0].line().is_some() => {
            Some(part.with(meaning(name)?.at(&arguments[0]).form))
        }
        _ => None,
    });
    let with_letters = with_functions.replaced(&|part| match &part.form {
        Form::Letter(name) => Some(part.with(meaning(name)?.form.clone())),
        _ => None,
    });
    let parts = with_letters.all();
    let is_left = parts
        .iter()
        .any(|part| matches!(&part.form, Form::Letter(name) if meaning(name).is_some()));
    if is_left || parts.len() > 2 * super::MAX_TOKENS {
        return Err(Diagnostic::new(
            &formula.span,
            "its definitions are too long, or depend on each other; write them into the rule",
        ));
    }
    Ok(with_letters)
}
