//! The numbers in the variables, and arithmetic on them.

use complexity_syntax::tree::Language;

use super::real::Number::{self, Fraction, Log, Root, Whole};
use super::{Meaning, ONE, Slot, Writer, ZERO};
use crate::library::{Cost, Kind};
use crate::machine::code::{Arithmetic, Operand, Var};
use crate::machine::shape::Shape;
use crate::program::{Expr, Op};

pub(super) const NOT_ARITHMETIC: &str =
    "this is not arithmetic on the sizes and counters, so its value is not known";

/// A literal as the fraction that its shortest decimal form is.
fn fraction(real: f64) -> Option<Number> {
    let digits = real.to_string();
    let (whole, decimals) = digits.split_once('.').unwrap_or((&digits, ""));
    let top: i128 = format!("{whole}{decimals}").parse().ok()?;
    let bottom = 10i128.checked_pow(decimals.len() as u32)?;
    let common = num_integer::gcd(top, bottom);
    (top.abs().max(bottom) < 1 << 100)
        .then(|| Fraction(Expr::Number(top / common), Expr::Number(bottom / common)))
}

impl Writer<'_> {
    pub(super) fn number_slot(&mut self, var: Var) -> Slot {
        if self.translations[var].number_slot.is_none() {
            let local = &self.flat.locals[var];
            let is_counter =
                local.name.is_empty() && !self.live_ranges.is_single(var) && local.alias != "_";
            let name = if is_counter {
                &local.alias
            } else {
                &local.name
            };
            self.translations[var].number_slot =
                Some(self.slot_for(Meaning::Number(var), name.clone()));
        }
        self.translations[var].number_slot.unwrap_or_default()
    }

    pub(super) fn number(&mut self, operand: &Operand) -> Number {
        match *operand {
            Operand::Whole(whole) => Whole(Expr::Number(whole.into())),
            Operand::Real(real) => fraction(real).unwrap_or_else(|| {
                self.at()
                    .opaque("this number is too large, or has too many decimal places")
            }),
            Operand::Var(var) if let Some(number) = &self.translations[var].number => {
                number.clone()
            }
            Operand::Var(var) if self.sorts.kind(operand).is_none() => {
                Whole(Expr::Var(self.number_slot(var)))
            }
            _ => self.at().opaque(NOT_ARITHMETIC),
        }
    }

    pub(super) fn whole(&mut self, operand: &Operand) -> Expr {
        let number = self.number(operand);
        self.at().exact(number)
    }

    /// `var = value`, for a number and for a collection.
    pub(super) fn copy(&mut self, var: Var, value: &Operand) {
        if let Some(from) = value.var().filter(|_| self.live_ranges.is_single(var)) {
            self.translations[var].presence = self.translations[from].presence.clone();
        }
        match self.sorts.kind_of(var) {
            Some(_) => self.copy_collection(var, value),
            None => {
                let number = self.number(value);
                self.give_number(var, number);
            }
        }
    }

    pub(super) fn give_whole(&mut self, var: Var, value: Expr) {
        self.give_number(var, Whole(value));
    }

    pub(super) fn give_number(&mut self, var: Var, mut number: Number) {
        let (at, name) = (self.at(), &self.flat.locals[var].name);
        let is_rounded = self.language == Language::Pseudocode && !name.is_empty();
        let is_whole = matches!(number, Whole(_))
            || matches!(number, Fraction(_, ONE)) && self.language == Language::JavaScript;
        if self.live_ranges.is_single(var) && (name.is_empty() || !is_whole && !is_rounded) {
            for part in number.parts() {
                if !self.lasts(part, var) {
                    *part = self.keep(part.clone());
                }
            }
            return self.translations[var].number = Some(number);
        }
        let value = match number {
            number if is_whole || name.is_empty() => at.exact(number),
            number if is_rounded => {
                let remark = "A quotient or a root is rounded down when it is assigned.";
                self.program.remarks.insert(remark.into());
                at.floor(number)
            }
            _ => self.opaque(format!(
                "this makes `{name}` a floating-point number, whose rounding is not supported"
            )),
        };
        let live_range = &self.live_ranges[var];
        if name.is_empty()
            && live_range.sets[0] == self.position
            && live_range.sets.len() == 2
            && self.lasts(&value, var)
        {
            self.translations[var].start = Some(value.clone());
        }
        let slot = self.number_slot(var);
        self.assign(slot, value);
    }

    pub(super) fn arithmetic(&mut self, result: Var, arithmetic: Arithmetic, operands: &[Operand]) {
        let (a, b) = (&operands[0], operands.get(1).unwrap_or(&Operand::Null));
        if self.sorts.kind(a).or(self.sorts.kind(b)).is_some() {
            return self.on_collections(result, arithmetic, a, b);
        }
        operands
            .iter()
            .for_each(|operand| self.use_as_whole(operand));
        if let (Arithmetic::Truncate, Some(var)) = (arithmetic, a.var()) {
            self.translations[result].presence = self.translations[var].presence.clone();
        }
        let (at, left, right) = (self.at(), self.number(a), self.number(b));
        let (x, y) = (at.exact(left.clone()), at.exact(right.clone()));
        let bits = || at.opaque("bit operations like this are not supported");
        let number = match arithmetic {
            Arithmetic::Add => at.arithmetic(Op::Add, left, right),
            Arithmetic::Subtract => at.arithmetic(Op::Sub, left, right),
            Arithmetic::Multiply => at.arithmetic(Op::Mul, left, right),
            // Textbooks round a quotient only when they assign it.
            Arithmetic::Quotient if self.language != Language::Pseudocode => {
                at.arithmetic(Op::Div, left, right)
            }
            Arithmetic::Quotient | Arithmetic::Divide => {
                at.arithmetic(Op::Div, at.floating(left), right)
            }
            Arithmetic::FloorDivide => Whole(at.op(Op::FloorDiv, at.floor(left), y)),
            Arithmetic::Remainder => Whole(at.op(Op::Rem, x, y)),
            Arithmetic::FloorRemainder => Whole(at.op(Op::FloorRem, x, y)),
            Arithmetic::Power => at.power(left, right),
            Arithmetic::And => match y {
                Expr::Number(mask @ 1..) if (mask + 1) & mask == 0 => {
                    Whole(at.op(Op::FloorRem, x, Expr::Number(mask + 1)))
                }
                _ => bits(),
            },
            Arithmetic::Or if y == ZERO => Whole(at.truncated(left)),
            Arithmetic::Or | Arithmetic::Xor => bits(),
            Arithmetic::Min => Whole(at.op(Op::Min, x, y)),
            Arithmetic::Max => Whole(at.op(Op::Max, x, y)),
            Arithmetic::Abs => Whole(at.op(Op::Max, x.clone(), at.minus(x))),
            Arithmetic::Sqrt => Root(x, 2),
            Arithmetic::Log => match y {
                Expr::Number(base @ 2..) => Log(x, Some(base)),
                _ if *b == Operand::Real(std::f64::consts::E) => Log(x, None),
                _ => at.opaque("the base of this logarithm is not fixed"),
            },
            Arithmetic::Floor => Whole(at.floor(left)),
            Arithmetic::Ceil => Whole(at.ceiling(left)),
            Arithmetic::Truncate => Whole(at.truncated(left)),
            Arithmetic::ToReal => at.floating(left),
        };
        let is_real = self.flat.locals[result].shape == Shape::Real;
        self.give_number(result, if is_real { at.floating(number) } else { number });
    }

    fn on_collections(&mut self, result: Var, arithmetic: Arithmetic, a: &Operand, b: &Operand) {
        let at = self.at();
        match arithmetic {
            Arithmetic::Add if self.sorts.is_offset(a, b) => {
                let rest = at.op(Op::Sub, self.length(a), self.whole(b));
                self.give_length(result, at.natural(rest));
            }
            Arithmetic::Add | Arithmetic::Or => self.concatenate(result, [a, b]),
            Arithmetic::Multiply if self.sorts.kind(a).is_some() => self.repeated(result, a, b),
            Arithmetic::Multiply => self.repeated(result, b, a),
            Arithmetic::FloorRemainder if self.sorts.kind(a) == Some(Kind::Text) => {
                self.format(result, &[a.clone(), b.clone()])
            }
            Arithmetic::Subtract if matches!(self.language, Language::Cpp | Language::CFamily) => {
                self.give_data(result, "where a pointer is in its array is not known");
            }
            Arithmetic::Min | Arithmetic::Max => {
                self.compare(a, b);
                self.give_data(result, "what this gives depends on the data");
            }
            Arithmetic::Truncate | Arithmetic::ToReal => {
                let digits = self.bulk(a).unwrap_or(ONE);
                self.charge(digits, Cost::Digits.described());
                self.give_data(result, "what this gives depends on the data");
            }
            _ => {
                self.unknown_cost("this operator has no known cost on a collection");
                self.give_data(result, "the result of this is not known");
            }
        }
    }
}
