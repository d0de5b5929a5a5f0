//! Arithmetic on numbers that may not be whole, such as √n or n/2.0.
//!
//! Loops only ever compare or round such a number, so it is enough to know its floor and ceiling.

use complexity_syntax::{Diagnostic, Span};

use super::{ONE, ZERO};
use crate::program::{Expr, Op};

/// The limit on the operators and operands of one expression.
const MAX_PARTS: usize = 400;

#[derive(Clone)]
pub(super) enum Number {
    Whole(Expr),
    /// A floating-point quotient, taken as exact.
    Fraction(Expr, Expr),
    Root(Expr, i128),
    /// A logarithm, whose base is `None` for e.
    Log(Expr, Option<i128>),
    Between {
        floor: Expr,
        ceiling: Expr,
    },
}

use Number::{Between, Fraction, Log, Root, Whole};

/// Builds expressions that are blamed on one place in the text.
pub(super) struct At(Span);

impl Number {
    /// The expressions that it is made of.
    pub fn parts(&mut self) -> impl Iterator<Item = &mut Expr> {
        let (first, second) = match self {
            Whole(only) | Root(only, _) | Log(only, _) => (only, None),
            Fraction(first, second)
            | Between {
                floor: first,
                ceiling: second,
            } => (first, Some(second)),
        };
        [first].into_iter().chain(second)
    }
}

impl At {
    pub fn new(span: &Span) -> At {
        At(span.clone())
    }

    /// `expr`, or 0 if it is negative.
    pub fn natural(&self, expr: Expr) -> Expr {
        match expr {
            Expr::Number(number) => Expr::Number(number.max(0)),
            expr => self.op(Op::Max, expr, ZERO),
        }
    }

    /// Some number up to `most`, which depends on the data.
    pub fn up_to(&self, most: Expr, reason: &str) -> Expr {
        self.op(Op::Min, Expr::opaque(&self.0, reason), most)
    }

    pub fn opaque(&self, reason: &str) -> Number {
        Whole(Expr::Opaque(Diagnostic::new(&self.0, reason)))
    }

    pub fn op(&self, op: Op, left: Expr, right: Expr) -> Expr {
        let mut parts = 0;
        [&left, &right]
            .into_iter()
            .for_each(|side| side.visit(&mut |_| parts += 1));
        match (op, &left, &right) {
            (Op::Sub, Expr::Number(0), Expr::Number(number)) => Expr::Number(-number),
            (Op::Mul | Op::FloorDiv, _, Expr::Number(1)) => left,
            (Op::Mul, Expr::Number(1), _) | (Op::Add, Expr::Number(0), _) => right,
            (Op::Add | Op::Sub, _, Expr::Number(0)) => left,
            _ if parts > MAX_PARTS => {
                self.floor(self.opaque("this expression is too long to analyse"))
            }
            _ => Expr::binary(op, left, right, &self.0),
        }
    }

    pub fn minus(&self, expr: Expr) -> Expr {
        self.op(Op::Sub, ZERO, expr)
    }

    fn inexact(&self) -> Number {
        self.opaque("this is floating-point arithmetic that cannot be analysed exactly")
    }

    pub fn floor(&self, number: Number) -> Expr {
        match number {
            Whole(whole) | Between { floor: whole, .. } => whole,
            Fraction(top, bottom) => self.op(Op::FloorDiv, top, bottom),
            Root(of, degree) => self.op(Op::Root, of, Expr::Number(degree)),
            Log(of, Some(base)) => self.op(Op::Log, of, Expr::Number(base)),
            Log(_, None) => self.floor(
                self.opaque("a logarithm to base e has no exact floor here; use log2 or log10"),
            ),
        }
    }

    pub fn ceiling(&self, number: Number) -> Expr {
        // The ceiling at x is one more than the floor at x − 1, from x = 1 on.
        let stepped = |of: Expr, of_less: &dyn Fn(Expr) -> Number| {
            let above = self.op(
                Op::Add,
                self.floor(of_less(self.op(Op::Sub, of.clone(), ONE))),
                ONE,
            );
            Expr::choose(
                self.op(Op::Less, ZERO, of.clone()),
                above,
                self.floor(of_less(of)),
            )
        };
        match number {
            Whole(whole) | Fraction(whole, ONE) | Between { ceiling: whole, .. } => whole,
            Fraction(top, bottom @ Expr::Number(1..)) => self.op(
                Op::Add,
                self.op(Op::FloorDiv, self.op(Op::Sub, top, ONE), bottom),
                ONE,
            ),
            Fraction(top, bottom) => self.minus(self.op(Op::FloorDiv, self.minus(top), bottom)),
            Root(of, degree) => stepped(of, &|of| Root(of, degree)),
            Log(of, base) => stepped(of, &|of| Log(of, base)),
        }
    }

    /// Rounds toward 0, as a cast does.
    pub fn truncated(&self, number: Number) -> Expr {
        match number {
            Whole(_) | Root(..) | Log(..) | Fraction(_, ONE) => self.floor(number),
            Fraction(top, bottom) => self.op(Op::Div, top, bottom),
            Between { floor, ceiling } => {
                Expr::choose(self.op(Op::Less, floor.clone(), ZERO), ceiling, floor)
            }
        }
    }

    /// The number, if it is known to be whole.
    pub fn exact(&self, number: Number) -> Expr {
        match number {
            Whole(whole) | Fraction(whole, ONE) => whole,
            _ => self.floor(self.inexact()),
        }
    }

    pub fn floating(&self, number: Number) -> Number {
        if let Whole(whole) = number {
            Fraction(whole, ONE)
        } else {
            number
        }
    }

    pub fn less(&self, left: Number, right: Number) -> Expr {
        match (left, right) {
            (Whole(left) | Fraction(left, ONE), right) => {
                self.op(Op::Less, left, self.ceiling(right))
            }
            (left, Whole(right) | Fraction(right, ONE)) => {
                self.op(Op::Less, self.floor(left), right)
            }
            _ => self.floor(self.inexact()),
        }
    }

    pub fn power(&self, base: Number, exponent: Number) -> Number {
        match exponent {
            Fraction(Expr::Number(top @ 1..), Expr::Number(bottom))
                if bottom > 1 && (2 * top) % bottom == 0 && top % bottom != 0 =>
            {
                Root(
                    self.op(Op::Pow, self.exact(base), Expr::Number(2 * top / bottom)),
                    2,
                )
            }
            Fraction(Expr::Number(top @ 1..), Expr::Number(bottom))
                if bottom % top == 0 && (2..=8).contains(&(bottom / top)) =>
            {
                Root(self.exact(base), bottom / top)
            }
            exponent => {
                let is_whole = matches!((&base, &exponent), (Whole(_), Whole(_)));
                let power = Whole(self.op(Op::Pow, self.exact(base), self.exact(exponent)));
                if is_whole {
                    power
                } else {
                    self.floating(power)
                }
            }
        }
    }

    /// Adds, subtracts, multiplies or divides. `Op::Div` truncates only when both sides are whole.
    pub fn arithmetic(&self, op: Op, left: Number, right: Number) -> Number {
        if let (Whole(left), Whole(right)) = (&left, &right) {
            return Whole(self.op(op, left.clone(), right.clone()));
        }
        let times = |a, b| self.op(Op::Mul, a, b);
        let each_end = |number: Number, op, by: Expr| Between {
            floor: self.op(op, self.floor(number.clone()), by.clone()),
            ceiling: self.op(op, self.ceiling(number), by),
        };
        match (op, self.floating(left), self.floating(right)) {
            (Op::Add | Op::Sub, Fraction(a, b), Fraction(c, d)) => Fraction(
                self.op(op, times(a, d.clone()), times(c, b.clone())),
                times(b, d),
            ),
            (Op::Mul, Fraction(a, b), Fraction(c, d))
            | (Op::Div, Fraction(a, b), Fraction(d, c)) => Fraction(times(a, c), times(b, d)),
            (Op::Add | Op::Sub, real, Fraction(whole, ONE))
            | (Op::Add, Fraction(whole, ONE), real) => each_end(real, op, whole),
            (Op::Mul, Root(of, 2), Fraction(factor, ONE))
            | (Op::Mul, Fraction(factor, ONE), Root(of, 2))
                if factor == of || matches!(factor, Expr::Number(0..)) =>
            {
                Root(times(times(factor.clone(), factor), of), 2)
            }
            (Op::Div, Log(of, a), Log(Expr::Number(base @ 2..), b)) if a == b => {
                Log(of, Some(base))
            }
            (Op::Div, real, Fraction(by @ Expr::Number(1..), ONE)) => Between {
                floor: self.floor(Fraction(self.floor(real.clone()), by.clone())),
                ceiling: self.ceiling(Fraction(self.ceiling(real), by)),
            },
            _ => self.inexact(),
        }
    }
}
