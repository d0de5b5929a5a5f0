//! One side of an equation, as a tree.

use complexity_syntax::Span;

#[derive(Clone, Debug)]
pub(super) struct Formula {
    pub form: Form,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Form {
    Number(f64),
    Size,
    Letter(String),
    /// The recurrence's own function.
    Call(Box<Formula>),
    /// Any function that has no meaning here, unless the text defines it.
    Other(String, Vec<Formula>),
    Unary(Unary, Box<Formula>),
    Binary(Binary, Box<Formula>, Box<Formula>),
    /// The index, and then its first value, its last value and what is added up.
    Sum(String, Box<[Formula; 3]>),
    Dots,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unary {
    Negative,
    /// To the base 2.
    Log,
    Floor,
    Ceiling,
    Factorial,
    /// Θ or O.
    Order,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Binary {
    Plus,
    Times,
    Over,
    Power,
}

impl Formula {
    /// Another formula at the same place in the text.
    pub fn with(&self, form: Form) -> Formula {
        Formula {
            form,
            span: self.span.clone(),
        }
    }

    pub fn number(&self, value: f64) -> Formula {
        self.with(Form::Number(value))
    }

    pub fn under(self, function: Unary) -> Formula {
        Formula {
            span: self.span.clone(),
            form: Form::Unary(function, Box::new(self)),
        }
    }

    pub fn join(self, operator: Binary, right: Formula) -> Formula {
        Formula {
            span: self.span.start.min(right.span.start)..self.span.end.max(right.span.end),
            form: Form::Binary(operator, Box::new(self), Box::new(right)),
        }
    }

    fn parts(&self) -> Vec<&Formula> {
        match &self.form {
            Form::Number(_) | Form::Size | Form::Letter(_) | Form::Dots => Vec::new(),
            Form::Call(inner) | Form::Unary(_, inner) => vec![inner],
            Form::Other(_, arguments) => arguments.iter().collect(),
            Form::Binary(_, left, right) => vec![left, right],
            Form::Sum(_, parts) => parts.iter().collect(),
        }
    }

    /// Itself and all that is inside it.
    pub fn all(&self) -> Vec<&Formula> {
        let (mut all, mut next) = (vec![self], 0);
        while let Some(formula) = all.get(next) {
            all.extend(formula.parts());
            next += 1;
        }
        all
    }

    pub fn has(&self, is_sought: impl Fn(&Form) -> bool) -> bool {
        self.all().iter().any(|part| is_sought(&part.form))
    }

    pub fn has_size(&self) -> bool {
        self.has(|form| matches!(form, Form::Size))
    }

    pub fn has_call(&self) -> bool {
        self.has(|form| matches!(form, Form::Call(_)))
    }

    /// The same, with each outermost part for which `replace` has something replaced by that.
    pub fn replaced(&self, replace: &dyn Fn(&Formula) -> Option<Formula>) -> Formula {
        let inner = |part: &Formula| part.replaced(replace);
        replace(self).unwrap_or_else(|| {
            self.with(match &self.form {
                Form::Call(argument) => Form::Call(inner(argument).into()),
                Form::Other(name, arguments) => {
                    Form::Other(name.clone(), arguments.iter().map(inner).collect())
                }
                Form::Unary(function, argument) => Form::Unary(*function, inner(argument).into()),
                Form::Binary(operator, left, right) => {
                    Form::Binary(*operator, inner(left).into(), inner(right).into())
                }
                Form::Sum(index, parts) => {
                    Form::Sum(index.clone(), parts.each_ref().map(inner).into())
                }
                leaf => leaf.clone(),
            })
        })
    }

    /// The same, with `size` in the place of n.
    pub fn at(&self, size: &Formula) -> Formula {
        self.replaced(&|part| matches!(part.form, Form::Size).then(|| part.with(size.form.clone())))
    }

    /// Its value, where each letter and each hidden constant is 1. Not a number if it has none.
    pub fn value(&self, n: f64) -> f64 {
        match &self.form {
            Form::Number(value) => *value,
            Form::Size => n,
            Form::Letter(_) => 1.0,
            Form::Unary(function, inner) => match (function, inner.value(n)) {
                (Unary::Negative, value) => -value,
                (Unary::Log, value) => value.log2(),
                (Unary::Floor, value) => (value + super::ROUNDING).floor(),
                (Unary::Ceiling, value) => (value - super::ROUNDING).ceil(),
                (Unary::Factorial, value) => (1..=value.min(200.0) as u32).map(f64::from).product(),
                (Unary::Order, value) => value,
            },
            Form::Binary(operator, left, right) => {
                match (operator, left.value(n), right.value(n)) {
                    (Binary::Plus, left, right) => left + right,
                    (Binary::Times, left, right) => left * right,
                    (Binary::Over, left, right) => left / right,
                    (Binary::Power, left, right) => left.powf(right),
                }
            }
            Form::Call(_) | Form::Other(..) | Form::Sum(..) | Form::Dots => f64::NAN,
        }
    }

    /// Whether it has no letter and no hidden constant.
    pub fn is_exact(&self) -> bool {
        !self.has(|form| matches!(form, Form::Letter(_) | Form::Unary(Unary::Order, _)))
    }

    /// Its value, if it is one known number.
    pub fn constant(&self) -> Option<f64> {
        (self.is_exact() && !self.has_size())
            .then(|| self.value(0.0))
            .filter(|value| value.is_finite())
    }

    /// `(a, b)`, if it is a·n + b once its floors and ceilings are left out.
    pub fn line(&self) -> Option<(f64, f64)> {
        if let Some(value) = self.constant() {
            return Some((0.0, value));
        }
        let scaled =
            |line: &Formula, factor: f64| line.line().map(|(a, b)| (a * factor, b * factor));
        match &self.form {
            Form::Size => Some((1.0, 0.0)),
            Form::Unary(Unary::Negative, inner) => scaled(inner, -1.0),
            Form::Unary(Unary::Floor | Unary::Ceiling, inner) => inner.line(),
            Form::Binary(Binary::Plus, left, right) => {
                let (left, right) = (left.line()?, right.line()?);
                Some((left.0 + right.0, left.1 + right.1))
            }
            Form::Binary(Binary::Times, left, right) => match left.constant() {
                Some(factor) => scaled(right, factor),
                None => scaled(left, right.constant()?),
            },
            Form::Binary(Binary::Over, left, right) => scaled(
                left,
                right.constant().filter(|&divisor| divisor != 0.0)?.recip(),
            ),
            _ => None,
        }
    }

    /// The same as [`Formula::line`], unless something in it is rounded.
    pub fn exact_line(&self) -> Option<(f64, f64)> {
        let is_rounded =
            self.has(|form| matches!(form, Form::Unary(Unary::Floor | Unary::Ceiling, _)));
        self.line().filter(|_| !is_rounded)
    }
}
