//! Arithmetic in a run.

use complexity_syntax::tree::Language;

use super::code::Arithmetic;
use super::value::Value;

/// Whether a division by zero gives infinity or NaN, and does not stop the program.
pub(crate) fn survives_zero(language: Language, are_whole: bool) -> bool {
    language == Language::JavaScript || !are_whole && language != Language::Python
}

/// The result, if this is such a division.
pub(super) fn over_zero(
    language: Language,
    arithmetic: Arithmetic,
    top: &Value,
    bottom: &Value,
) -> Option<Value> {
    let is_remainder = match arithmetic {
        Arithmetic::Remainder => true,
        Arithmetic::Quotient => false,
        _ => return None,
    };
    let are_whole = matches!((top, bottom), (Value::Whole(_), Value::Whole(_)));
    (bottom.real() == 0.0 && survives_zero(language, are_whole)).then(|| {
        Value::Real(if is_remainder {
            f64::NAN
        } else {
            top.real() / 0.0
        })
    })
}

/// `None` for a division by zero.
pub(super) fn compute(arithmetic: Arithmetic, first: &Value, second: &Value) -> Option<Value> {
    use Arithmetic::*;
    // A map gives null for a key that it lacks, which programs add to as if it were 0.
    let real = |value: &Value| {
        if let Value::Null = value {
            0.0
        } else {
            value.real()
        }
    };
    let (x, y) = (real(first), real(second));
    if y == 0.0
        && matches!(
            arithmetic,
            Quotient | FloorDivide | Remainder | FloorRemainder
        )
    {
        return None;
    }
    if let (Value::Whole(a), Value::Whole(b)) = (first, second)
        && let Some(whole) = exactly(arithmetic, *a, *b)
    {
        return Some(Value::Whole(whole));
    }
    let rounded = |real: f64| match first {
        Value::Whole(_) => first.clone(),
        _ if real.abs() < i64::MAX as f64 => Value::Whole(real as i64),
        _ => Value::Real(real),
    };
    Some(match arithmetic {
        Add => Value::Real(x + y),
        Subtract => Value::Real(x - y),
        Multiply => Value::Real(x * y),
        Quotient | Divide => Value::Real(x / y),
        FloorDivide => Value::Real((x / y).floor()),
        Remainder => Value::Real(x % y),
        FloorRemainder => Value::Real(x - y * (x / y).floor()),
        Power => Value::Real(x.powf(y)),
        And | Or | Xor => Value::Whole(exactly(arithmetic, x as i64, y as i64)?),
        Min => if y < x || x.is_nan() { second } else { first }.clone(),
        Max => if y > x || x.is_nan() { second } else { first }.clone(),
        Abs => match first {
            Value::Whole(whole) => Value::Whole(whole.saturating_abs()),
            _ => Value::Real(x.abs()),
        },
        Sqrt => Value::Real(x.sqrt()),
        Log => Value::Real(x.log2() / y.log2()),
        Floor => rounded(x.floor()),
        Ceil => rounded(x.ceil()),
        Truncate => rounded(x.trunc()),
        ToReal => Value::Real(x),
    })
}

fn exactly(arithmetic: Arithmetic, a: i64, b: i64) -> Option<i64> {
    use Arithmetic::*;
    let floor = || Some(a.checked_div(b)? - i64::from(a % b != 0 && (a < 0) != (b < 0)));
    match arithmetic {
        Add => a.checked_add(b),
        Subtract => a.checked_sub(b),
        Multiply => a.checked_mul(b),
        Quotient => a.checked_div(b),
        FloorDivide => floor(),
        Remainder => a.checked_rem(b),
        FloorRemainder => a.checked_sub(floor()?.checked_mul(b)?),
        Power => a.checked_pow(b.try_into().ok()?),
        And => Some(a & b),
        Or => Some(a | b),
        Xor => Some(a ^ b),
        Min => Some(a.min(b)),
        Max => Some(a.max(b)),
        _ => None,
    }
}
