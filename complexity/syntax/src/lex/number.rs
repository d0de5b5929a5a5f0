//! Numbers, in every base and with every suffix.

use super::{Lexer, is_name_letter};
use crate::token::{Kind, is_listed};
use crate::tree::{ExprKind, Language};

/// Larger numbers are not counted with.
const LARGEST: i128 = 1 << 64;
const WHOLE_SUFFIXES: &str =
    "l ll u ul ull lu llu usize isize u8 u16 u32 u64 u128 i8 i16 i32 i64 i128";

impl Lexer<'_> {
    pub(super) fn number(&mut self) {
        let start = self.at;
        let prefix = self.rest().get(..2).map(str::to_lowercase);
        let mut radix = match prefix.as_deref() {
            Some("0x") => 16,
            Some("0b") => 2,
            Some("0o") => 8,
            _ => 10,
        };
        self.at += if radix == 10 { 0 } else { 2 };
        let mut digits = self.digits(radix);
        let mut exponent = None;
        // Rust's `pair.0.1` has no decimal point.
        let is_field = self.tokens.last().is_some_and(|last| last.is("."));
        if radix == 10 && !is_field {
            if self.is_at_decimal_point() {
                self.at += 1;
                let decimals = self.digits(10);
                exponent = Some(-(decimals.len() as i32));
                digits += &decimals;
            }
            if let Some(power) = self.exponent() {
                exponent = Some(exponent.unwrap_or(0) + power);
            }
        }
        if self.suffix() {
            exponent = exponent.or(Some(0));
        }
        let has_octal = !matches!(
            self.language,
            Language::Rust | Language::Python | Language::Pseudocode
        );
        if has_octal
            && radix == 10
            && exponent.is_none()
            && digits.starts_with('0')
            && !digits.contains(['8', '9'])
        {
            radix = 8;
        }
        self.push_literal(value(&digits, radix, exponent), start);

        let rest = self.rest();
        if rest.starts_with(|next| is_name_letter(next) || next == '(' || next == '√') {
            self.remarks
                .insert("A number written against a name, as in 2n, multiplies it.".into());
            self.push(Kind::Mark, "*", start);
        }
    }

    /// Without the `_` or C++'s `'` between them.
    fn digits(&mut self, radix: u32) -> String {
        let mut digits = String::new();
        loop {
            digits += self.take_while(|letter| letter.is_digit(radix));
            let is_between = |after: &str| after.starts_with(|next: char| next.is_digit(radix));
            if !self.rest().starts_with('_')
                && !self.rest().strip_prefix('\'').is_some_and(is_between)
            {
                return digits;
            }
            self.at += 1;
        }
    }

    /// `1..n`, `1.max(n)` and pseudocode's `1. .n` have none.
    fn is_at_decimal_point(&self) -> bool {
        self.rest().strip_prefix('.').is_some_and(|after| {
            let word = after
                .split(|letter| !is_name_letter(letter))
                .next()
                .unwrap_or("");
            !after.trim_start_matches(' ').starts_with('.')
                && (!after.starts_with(char::is_alphabetic) || is_listed("f F d", word))
        })
    }

    fn exponent(&mut self) -> Option<i32> {
        let signed = self.rest().strip_prefix(['e', 'E'])?;
        let unsigned = signed.strip_prefix(['-', '+']).unwrap_or(signed);
        if !unsigned.starts_with(|letter: char| letter.is_ascii_digit()) {
            return None;
        }
        self.at = self.text.len() - unsigned.len();
        let power = i32::from(self.digits(10).parse().unwrap_or(i16::MAX));
        Some(if signed.starts_with('-') {
            -power
        } else {
            power
        })
    }

    /// Passes a suffix, and says whether it makes the number floating-point.
    fn suffix(&mut self) -> bool {
        let word = self
            .rest()
            .split(|letter| !is_name_letter(letter))
            .next()
            .unwrap_or("");
        let suffix = word.to_ascii_lowercase();
        let (is_whole, is_floating) = match self.language {
            Language::Pseudocode => (false, false),
            Language::Python => (suffix == "l", suffix == "j"),
            // `2n` is a big integer, unless there is an `n` that it could be twice.
            Language::JavaScript => (
                word == "n"
                    && (self.text.contains("BigInt")
                        || self.text.contains("0n")
                        || self.text.contains("1n")),
                false,
            ),
            _ => (
                is_listed(WHOLE_SUFFIXES, &suffix),
                is_listed("f d f32 f64", &suffix),
            ),
        };
        if is_whole || is_floating {
            self.at += word.len();
        }
        is_floating
    }
}

fn value(digits: &str, radix: u32, exponent: Option<i32>) -> ExprKind {
    let fits = |number: &i128| *number <= LARGEST;
    let scale = |power: i32| 10i128.checked_pow(power.unsigned_abs()).filter(fits);
    let number = i128::from_str_radix(digits, radix).ok().filter(fits);
    let exact = number.and_then(|number| match exponent {
        None => Some(ExprKind::Whole(number)),
        Some(up @ 0..) => Some(ExprKind::Decimal(
            number.checked_mul(scale(up)?).filter(fits)?,
            1,
        )),
        Some(down) => Some(ExprKind::Decimal(number, scale(down)?)),
    });
    exact.unwrap_or_else(|| {
        let values = digits.chars().filter_map(|digit| digit.to_digit(radix));
        let number = values.fold(0.0, |sum, digit| sum * f64::from(radix) + f64::from(digit));
        ExprKind::Extreme(number * 10f64.powi(exponent.unwrap_or(0)))
    })
}
