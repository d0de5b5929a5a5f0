//! Patterns: whether a value fits one, and the names that it then gives to the value's parts.

use complexity_syntax::tree::{ExprKind, Pattern};
use complexity_syntax::{Doubt, Span};

use super::Lowerer;
use super::number::At;
use super::object::Origin;
use super::value::{ONE, Value, ZERO};
use crate::program::{Expr, Op};

fn unpacked(span: &Span) -> Doubt {
    Doubt::new(span, "this is unpacked from data")
}

impl<'a> Lowerer<'a> {
    /// Gives each name in `pattern` its part of `value`, and gives the test that the value fits.
    pub(super) fn bind(&mut self, pattern: &'a Pattern, value: Value<'a>, span: &Span) -> Expr {
        let at = At::new(span);
        let unknown = || Expr::opaque(span, "whether this pattern fits depends on the data");
        match pattern {
            Pattern::Name(name) => {
                self.bind_name(name, value, span);
                ONE
            }
            Pattern::Ignore | Pattern::Rest(None) => ONE,
            Pattern::Rest(Some(name)) => {
                self.unknown_cost(span, "gathering the rest of the items has no known cost");
                self.bind_name(name, Value::Data(unpacked(span)), span);
                ONE
            }
            Pattern::Items(patterns) => {
                let mut fits = if matches!(value, Value::Tuple(_)) {
                    ONE
                } else {
                    unknown()
                };
                for (pattern, part) in patterns
                    .iter()
                    .zip(self.unpack(value, patterns.len(), span))
                {
                    fits = Expr::choose(fits, self.bind(pattern, part, span), ZERO);
                }
                fits
            }
            Pattern::Record { name, fields } => match (&name[..], &fields[..], value) {
                ("Some" | "Ok", [(_, inner)], Value::Optional(is_there, value)) => {
                    Expr::choose(is_there, self.bind_loosely(inner, *value, span), ZERO)
                }
                ("None", [], Value::Optional(is_there, _)) => is_there.negated(),
                ("Some" | "Ok" | "Reverse", [(_, inner)], value) => {
                    self.bind(inner, value, span);
                    unknown()
                }
                _ => {
                    for (_, field) in fields {
                        self.bind(field, Value::Data(unpacked(span)), span);
                    }
                    unknown()
                }
            },
            Pattern::Value(constant) => {
                let number = self.whole_of(&value, span);
                let ExprKind::Range(range) = &constant.kind else {
                    return at.op(Op::Equal, number, self.whole(constant));
                };
                let is_below = range.start.as_ref().map_or(ZERO, |start| {
                    at.op(Op::Less, number.clone(), self.whole(start))
                });
                let is_within = range.end.as_ref().map_or(ONE, |end| {
                    let end = at.op(
                        Op::Add,
                        self.whole(end),
                        Expr::Number(range.includes_end.into()),
                    );
                    at.op(Op::Less, number, end)
                });
                Expr::choose(is_below, ZERO, is_within)
            }
            Pattern::Either(patterns) => self.bind_any(patterns, &value, span),
        }
    }

    /// The test that `value` fits one of the `patterns`.
    pub(super) fn bind_any(
        &mut self,
        patterns: &'a [Pattern],
        value: &Value<'a>,
        span: &Span,
    ) -> Expr {
        let mut fits = ZERO;
        for pattern in patterns {
            let this_fits = self.bind(pattern, value.clone(), span);
            fits = self.keep(Expr::choose(fits, ONE, this_fits));
        }
        fits
    }

    /// The inside of `Some((a, b))` or `Some(Reverse(x))` is sure to fit, as types are checked.
    fn bind_loosely(&mut self, pattern: &'a Pattern, value: Value<'a>, span: &Span) -> Expr {
        let fits = self.bind(pattern, value, span);
        if cannot_fail(pattern) { ONE } else { fits }
    }

    pub(super) fn bind_name(&mut self, name: &'a str, value: Value<'a>, span: &Span) {
        let is_own_scope = self.scopes[self.scope].function.is_none();
        let slot = match self.has_function_scope() && !is_own_scope {
            true => self.local(name, span),
            false => self.declare(name, Origin::Made, span),
        };
        self.store(slot, value, span);
    }

    /// The `count` parts of `value`, each as it is now, so that they can be assigned in turn.
    pub(super) fn unpack(&mut self, value: Value<'a>, count: usize, span: &Span) -> Vec<Value<'a>> {
        match value {
            Value::Tuple(parts) if parts.len() == count => parts
                .into_iter()
                .map(|part| self.snapshot(part, span))
                .collect(),
            Value::Input(_) => vec![Value::Input(None); count],
            Value::Optional(_, value) => self.unpack(*value, count, span),
            // The parts of a record differ, so they are not one typical item.
            value => {
                self.hand_on(value, span);
                vec![Value::Data(unpacked(span)); count]
            }
        }
    }

    fn snapshot(&mut self, value: Value<'a>, span: &Span) -> Value<'a> {
        match value {
            Value::Object(number, object)
                if self.objects[object].is_item || self.objects[object].name.is_empty() =>
            {
                Value::Object(number, object)
            }
            Value::Object(number, object) => {
                let name = self.objects[object].name.clone();
                let twin = self.new_object(&name, Origin::Made, span);
                self.absorb(twin, object, span);
                Value::Object(self.keep(number), twin)
            }
            Value::Number(mut number) => {
                for part in number.parts() {
                    *part = self.keep(part.clone());
                }
                Value::Number(number)
            }
            Value::Tuple(parts) => Value::Tuple(
                parts
                    .into_iter()
                    .map(|part| self.snapshot(part, span))
                    .collect(),
            ),
            value => value,
        }
    }
}

fn cannot_fail(pattern: &Pattern) -> bool {
    match pattern {
        Pattern::Name(_) | Pattern::Ignore | Pattern::Rest(_) => true,
        Pattern::Items(parts) => parts.iter().all(cannot_fail),
        Pattern::Record { name, fields } => {
            name == "Reverse" && fields.iter().all(|(_, field)| cannot_fail(field))
        }
        Pattern::Value(_) | Pattern::Either(_) => false,
    }
}
