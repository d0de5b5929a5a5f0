//! The library's functions of numbers.

use complexity_syntax::tree::Language;

use super::Call;
use crate::library::{Cost, Math};
use crate::lower::Lowerer;
use crate::lower::number::Number::{self, Fraction, Log, Root, Whole};
use crate::lower::value::{ONE, Value, ZERO};
use crate::program::{Expr, Op};

impl<'a> Lowerer<'a> {
    pub(super) fn math(&mut self, function: Math, call: &Call<'a>) -> Value<'a> {
        let (at, span) = (call.at(), &call.span);
        if call.values.iter().any(|value| self.is_collection(value)) {
            self.unknown_cost(span, "this has no known cost on a collection");
        }
        let [first, second]: [Number; 2] = [0, 1].map(|at| self.number_of(&call.value(at), span));
        let (x, y) = (at.exact(first.clone()), at.exact(second.clone()));
        let gives_whole = self.has_function_scope();
        let rounded = |whole| {
            if gives_whole {
                Whole(whole)
            } else {
                at.floating(Whole(whole))
            }
        };
        let digits = |of| {
            at.op(
                Op::Log,
                at.op(Op::Add, at.natural(of), ONE),
                Expr::Number(2),
            )
        };
        Value::Number(match function {
            Math::Abs => Whole(at.op(Op::Max, x.clone(), at.minus(x))),
            Math::Sqrt => Root(x, 2),
            Math::Cbrt => Root(x, 3),
            Math::WholeSqrt => Whole(at.floor(Root(x, 2))),
            Math::Log => match (call.values.len(), y) {
                (1, _) => Log(x, None),
                (_, Expr::Number(base @ 2..)) => Log(x, Some(base)),
                _ => at.opaque("the base of this logarithm is not fixed"),
            },
            Math::Log2 => Log(x, Some(2)),
            Math::Log10 => Log(x, Some(10)),
            Math::WholeLog2 => Whole(at.floor(Log(x, Some(2)))),
            Math::Pow if gives_whole || self.language == Language::Rust => at.power(first, second),
            Math::Pow => at.floating(at.power(first, second)),
            Math::Floor => rounded(at.floor(first)),
            Math::Ceil => rounded(at.ceiling(first)),
            Math::FloorDiv => Whole(at.op(Op::FloorDiv, x, y)),
            Math::CeilDiv => Whole(at.ceiling(Fraction(x, y))),
            Math::SaturatingSub => Whole(at.op(Op::Max, at.op(Op::Sub, x, y), ZERO)),
            Math::DivMod => {
                let parts = [Op::FloorDiv, Op::FloorRem]
                    .map(|op| Value::whole(at.op(op, x.clone(), y.clone())));
                return Value::Tuple(parts.into());
            }
            Math::ModularPow => {
                self.charge(
                    span,
                    digits(y),
                    "squares once for each binary digit of the exponent".into(),
                );
                return call.scalar();
            }
            Math::Gcd => {
                let steps = at.up_to(
                    digits(at.op(Op::Min, x, y)),
                    "how long Euclid's algorithm takes depends on both numbers",
                );
                self.charge(span, steps, Cost::Digits.described().into());
                return call.scalar();
            }
            Math::Factorial => {
                self.charge(
                    span,
                    at.natural(x),
                    "multiplies once for each factor".into(),
                );
                return call.scalar();
            }
        })
    }
}
