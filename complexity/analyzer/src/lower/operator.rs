//! Binary operators, on numbers and on collections.

use complexity_syntax::tree::{self, Binary, ExprKind, Language, Unary};
use complexity_syntax::{Doubt, Span};

use super::Lowerer;
use super::expression::name_of;
use super::number::{At, Number};
use super::object::Origin;
use super::value::{ONE, Value, ZERO};
use crate::library::Kind;
use crate::program::{Expr, Op};

impl<'a> Lowerer<'a> {
    pub(super) fn binary(
        &mut self,
        operator: Binary,
        left: &'a tree::Expr,
        right: &'a tree::Expr,
        span: &Span,
    ) -> Value<'a> {
        if matches!(operator, Binary::And | Binary::Or | Binary::OrIfNull) {
            return self.short_circuit(operator, left, right, span);
        }
        if let Some(value) = self.idiom(operator, left, right, span) {
            return value;
        }
        let mut values = self.values([left, right]);
        let (b, a) = (values.remove(1), values.remove(0));
        self.operate(operator, a, b, span)
    }

    fn short_circuit(
        &mut self,
        operator: Binary,
        left: &'a tree::Expr,
        right: &'a tree::Expr,
        span: &Span,
    ) -> Value<'a> {
        let first = self.value(left);
        let truth = self.truth_of(&first, &left.span);
        // Python and JavaScript give the operand itself, and not only its truth.
        let gives_operand = matches!(self.language, Language::Python | Language::JavaScript);
        let second = |this: &mut Self| match this.value(right) {
            value if gives_operand && (operator != Binary::And || !this.is_collection(&value)) => {
                value
            }
            value => Value::whole(Expr::choose(this.truth_of(&value, &right.span), ONE, ZERO)),
        };
        match operator {
            Binary::And => self.either(truth, second, |_| Value::whole(ZERO), span),
            Binary::Or if !gives_operand => self.either(truth, |_| Value::whole(ONE), second, span),
            _ => {
                let has_first = match operator {
                    Binary::Or => truth,
                    _ => Expr::opaque(span, "whether this is null depends on the data"),
                };
                self.either(has_first, |_| first, second, span)
            }
        }
    }

    /// The uses of an operator in C and C++ that are not arithmetic.
    fn idiom(
        &mut self,
        operator: Binary,
        left: &'a tree::Expr,
        right: &'a tree::Expr,
        span: &Span,
    ) -> Option<Value<'a>> {
        if !self.may_be_cpp() {
            return None;
        }
        match operator {
            Binary::ShiftRight if starts_with_name(left, &["cin"]) => {
                self.value(left);
                self.assign(right, Value::Input(None), &right.span);
                Some(self.reading_succeeds(1, span))
            }
            Binary::ShiftLeft if starts_with_name(left, &["cout", "cerr"]) => {
                self.value(left);
                if let ExprKind::Call(callee, arguments) = &right.kind
                    && let (Some("setw"), [width]) = (name_of(callee), &arguments[..])
                {
                    let width = At::new(span).natural(self.whole(&width.value));
                    self.charge(
                        &right.span,
                        width,
                        "pads what is printed next to this width".into(),
                    );
                    return Some(Value::Null);
                }
                let printed = self.value(right);
                self.print(&[printed], &right.span);
                Some(Value::Null)
            }
            Binary::Divide => {
                let (array, item) = (size_argument(left)?, size_argument(right)?);
                let (ExprKind::Index(owner, _) | ExprKind::Unary(Unary::Dereference, owner)) =
                    &item.kind
                else {
                    return None;
                };
                let is_same = matches!((&array.kind, &owner.kind), (ExprKind::Name(a), ExprKind::Name(b)) if a == b);
                let array = is_same.then(|| self.object(array))?;
                self.as_collection(array);
                Some(Value::whole(self.length(array)))
            }
            _ => None,
        }
    }

    pub(super) fn operate(
        &mut self,
        operator: Binary,
        a: Value<'a>,
        b: Value<'a>,
        span: &Span,
    ) -> Value<'a> {
        let is_order = matches!(
            operator,
            Binary::Less | Binary::LessOrEqual | Binary::Greater | Binary::GreaterOrEqual
        );
        let is_equality = matches!(operator, Binary::Equal | Binary::NotEqual | Binary::Is);
        if operator == Binary::In {
            return self.contains(b, &a, span);
        }
        if is_equality && let (Value::Null, other) | (other, Value::Null) = (&a, &b) {
            let is_there = match other {
                Value::Optional(is_there, _) => is_there.clone(),
                Value::Object(_, object) if self.is_given_collection(*object) => ONE,
                _ => Expr::opaque(span, "whether this is null depends on the data"),
            };
            return Value::whole(if operator == Binary::NotEqual {
                is_there
            } else {
                is_there.negated()
            });
        }
        if operator != Binary::Is && !(is_equality && self.language == Language::JavaScript) {
            [&a, &b]
                .into_iter()
                .for_each(|operand| self.use_as_whole(operand, span));
        }
        if let Some(cursor) = self.moved_cursor(operator, &a, &b, span) {
            return cursor;
        }
        if (is_equality || is_order)
            && self.reads_row_length(&a, span)
            && self.reads_row_length(&b, span)
        {
            return Value::scalar(span, "which of two items is longer depends on the data");
        }
        if !self.is_collection(&a) && !self.is_collection(&b) {
            return self.arithmetic(operator, &a, &b, span);
        }
        match operator {
            Binary::Add => self.concatenate(vec![a, b], span),
            Binary::Multiply if self.is_collection(&a) => self.repeated(a, &b, span),
            Binary::Multiply => self.repeated(b, &a, span),
            Binary::Remainder if self.kind_of(&a) == Some(Kind::Text) => self.format(&[a, b], span),
            Binary::BitOr => self.concatenate(vec![a, b], span),
            _ if is_equality || is_order => {
                // Elsewhere these compare two references.
                let compares_items =
                    !matches!(self.language, Language::Java) && operator != Binary::Is;
                if compares_items {
                    self.compare(&a, &b, span);
                }
                Value::scalar(
                    span,
                    "this compares data, so the count depends on more than its size",
                )
            }
            _ => {
                self.unknown_cost(span, "this operator has no known cost on a collection");
                Value::Data(Doubt::new(span, "the result of this is not known"))
            }
        }
    }

    /// One size stands for the length of every item, which cannot settle a comparison of two.
    fn reads_row_length(&self, value: &Value<'a>, span: &Span) -> bool {
        let read = self.whole_of(value, span).reads();
        let is_row =
            |id: usize| self.objects[id].is_item && self.objects[id].origin != Origin::Made;
        let mut measured =
            (0..self.objects.len()).filter(|&id| read.contains(&self.objects[id].length));
        measured.any(|id| is_row(id) || self.aliases_of(id).into_iter().any(is_row))
    }

    /// `v.begin() + k`, or `a + k` for an array of C.
    fn moved_cursor(
        &mut self,
        operator: Binary,
        a: &Value<'a>,
        b: &Value<'a>,
        span: &Span,
    ) -> Option<Value<'a>> {
        let op = match operator {
            Binary::Add => Op::Add,
            Binary::Subtract => Op::Sub,
            _ => return None,
        };
        let is_array = match self.kind_of(a) {
            Some(Kind::List) => self.may_be_cpp(),
            Some(Kind::Text) => self.language == Language::Cpp,
            _ => false,
        };
        let (object, offset) = match (a, b) {
            (Value::Cursor(..), Value::Cursor(..)) => return None,
            (_, b) if self.is_collection(b) => return None,
            (Value::Cursor(object, offset), _) => (*object, offset.clone()),
            (Value::Object(_, object), _) if is_array => (*object, ZERO),
            _ => return None,
        };
        Some(Value::Cursor(
            object,
            At::new(span).op(op, offset, self.whole_of(b, span)),
        ))
    }

    fn arithmetic(
        &mut self,
        operator: Binary,
        a: &Value<'a>,
        b: &Value<'a>,
        span: &Span,
    ) -> Value<'a> {
        let at = At::new(span);
        let (left, right) = (self.number_of(a, span), self.number_of(b, span));
        let (x, y) = (at.exact(left.clone()), at.exact(right.clone()));
        let two_to = |exponent| at.op(Op::Pow, Expr::Number(2), exponent);
        let has_real_division = self.has_function_scope() || self.language == Language::JavaScript;
        let bits = || Expr::opaque(span, "bit operations like this are not followed");
        Value::whole(match operator {
            Binary::Add => return Value::Number(at.arithmetic(Op::Add, left, right)),
            Binary::Subtract => return Value::Number(at.arithmetic(Op::Sub, left, right)),
            Binary::Multiply => return Value::Number(at.arithmetic(Op::Mul, left, right)),
            Binary::Divide => {
                let left = if has_real_division {
                    at.floating(left)
                } else {
                    left
                };
                return Value::Number(at.arithmetic(Op::Div, left, right));
            }
            Binary::Power => return Value::Number(at.power(left, right)),
            Binary::FloorDivide => at.op(Op::FloorDiv, x, y),
            Binary::Remainder if self.has_function_scope() => at.op(Op::FloorRem, x, y),
            Binary::Remainder => at.op(Op::Rem, x, y),
            Binary::ShiftLeft => at.op(Op::Mul, x, two_to(y)),
            Binary::ShiftRight => at.op(Op::FloorDiv, at.truncated(left), two_to(y)),
            Binary::BitOr if y == ZERO => at.truncated(left),
            Binary::BitAnd => match y {
                Expr::Number(mask @ 1..) if (mask + 1) & mask == 0 => {
                    at.op(Op::FloorRem, x, Expr::Number(mask + 1))
                }
                _ => bits(),
            },
            Binary::BitOr | Binary::BitXor => bits(),
            Binary::GreaterOrEqual if y == ZERO && self.is_unsigned(&left) => Expr::opaque(
                span,
                "an unsigned counter is never below 0, so this test depends on overflow",
            ),
            Binary::Less => at.less(left, right),
            Binary::Greater => at.less(right, left),
            Binary::LessOrEqual => at.less(right, left).negated(),
            Binary::GreaterOrEqual => at.less(left, right).negated(),
            Binary::Equal | Binary::Is => at.op(Op::Equal, x, y),
            Binary::NotEqual => at.op(Op::Equal, x, y).negated(),
            // Only as `x &&= y` and the like do these come here.
            Binary::And | Binary::Or | Binary::OrIfNull | Binary::In => bits(),
            Binary::MatrixMultiply => {
                self.unknown_cost(span, "a product of matrices has no known cost");
                bits()
            }
        })
    }

    fn is_unsigned(&self, number: &Number) -> bool {
        let is_unsigned = |var| {
            self.slots
                .iter()
                .any(|slot| slot.number == var && slot.is_unsigned)
        };
        matches!(number, Number::Whole(Expr::Var(var)) if is_unsigned(*var))
    }
}

/// Whether `expr` is a chain such as `cin >> a >> b` that starts with one of the `names`.
fn starts_with_name(expr: &tree::Expr, names: &[&str]) -> bool {
    match &expr.kind {
        ExprKind::Binary(Binary::ShiftLeft | Binary::ShiftRight, left, _) => {
            starts_with_name(left, names)
        }
        ExprKind::Name(name) => names.contains(&&name[..]),
        _ => false,
    }
}

/// The `x` of `sizeof(x)`.
fn size_argument(expr: &tree::Expr) -> Option<&tree::Expr> {
    let ExprKind::Call(callee, arguments) = &expr.kind else {
        return None;
    };
    let is_sizeof = matches!(&callee.kind, ExprKind::Name(name) if name == "sizeof");
    Some(&arguments.first().filter(|_| is_sizeof)?.value)
}
