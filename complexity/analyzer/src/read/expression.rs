//! The value of an expression, once its side effects have been put before it.

use super::lower::Lowerer;
use super::number::{At, Number};
use super::token::{Kind, Token, span, split, split_once};
use super::{Language, Tokens};
use crate::program::{Expr, Op};

const MAX_TOKENS: usize = 120;
pub(super) const WHOLE_TYPES: &str = "int long short unsigned signed size_t ssize_t int32_t int64_t uint32_t uint64_t ll Integer Long usize isize u32 u64 u128 i32 i64 i128";
pub(super) const FLOAT_TYPES: &str = "double float Double Float f32 f64";
const LIBRARIES: &str = "Math math std cmp np numpy Integer Long usize u32 u64 i32 i64 f32 f64";
const COMPARISONS: &str = "< <= > >= == !=";

/// Binary operators, loosest first.
const C_LEVELS: [&str; 10] = [
    "|| or",
    "&& and",
    "|",
    "&",
    "== !=",
    "< <= > >=",
    "<< >> >>>",
    "+ -",
    "* / %",
    "as",
];
const OTHER_LEVELS: [&str; 10] = [
    "|| or",
    "&& and",
    "not",
    "< <= > >= == != in is",
    "|",
    "&",
    "<< >>",
    "+ -",
    "* / // %",
    "as",
];

impl Lowerer<'_> {
    pub(super) fn whole(&mut self, tokens: Tokens) -> Expr {
        At(span(tokens)).exact(self.value(tokens))
    }

    pub(super) fn value(&mut self, tokens: Tokens) -> Number {
        let at = At(span(tokens));
        if tokens.len() > MAX_TOKENS || self.expression_depth > MAX_TOKENS {
            return at.opaque("this expression is too long to follow");
        }
        self.expression_depth += 1;
        let value = self.compound(tokens, &at);
        self.expression_depth -= 1;
        value.unwrap_or_else(|| {
            at.opaque("this is not arithmetic on the sizes and counters, so its value is not known")
        })
    }

    /// Splits at the operator that binds least.
    fn compound(&mut self, tokens: Tokens, at: &At) -> Option<Number> {
        if let [name, assigns, ..] = tokens
            && assigns.is_assignment()
        {
            return self.value(std::slice::from_ref(name)).into();
        }
        if let Some([test, then, otherwise]) = conditional(tokens) {
            return Some(Number::Whole(Expr::choose(
                self.whole(test),
                self.whole(then),
                self.whole(otherwise),
            )));
        }
        for level in if self.language == Language::CFamily {
            C_LEVELS
        } else {
            OTHER_LEVELS
        } {
            if level == "not" && tokens.first()?.is("not") {
                return Some(Number::Whole(self.whole(&tokens[1..]).negated()));
            }
            let is_binary = |&k: &usize| {
                tokens[k].is_any(level)
                    && level != "not"
                    && tokens[k - 1].ends_operand()
                    && !is_cast(&tokens[k - 1])
                    && !is_template(tokens, k)
            };
            if let Some(k) = (1..tokens.len()).rfind(is_binary) {
                return self.binary(&tokens[..k], &tokens[k], &tokens[k + 1..], at);
            }
        }
        self.unary(tokens, at)
    }

    fn binary(&mut self, left: Tokens, mark: &Token, right: Tokens, at: &At) -> Option<Number> {
        if mark.is("as") {
            return cast(right, self.value(left), at);
        }
        if let ([size, array], [item_size, item]) = (left, right)
            && mark.is("/")
            && size.is("sizeof")
            && item_size.is("sizeof")
            && let Some(array @ [name]) = array.inside('(')
            && let Some([first, second]) = item.inside('(')
            && (first.is(name.text()) && second.inside('[').is_some()
                || first.is("*") && second.is(name.text()))
        {
            return self.size_of(array).map(Number::Whole);
        }
        // Python reads a < b < c as a < b and b < c.
        if let Some(k) = left
            .iter()
            .rposition(|token| token.is_any(COMPARISONS))
            .filter(|_| self.language == Language::Python && mark.is_any(COMPARISONS))
        {
            let second = at.exact(self.binary(&left[k + 1..], mark, right, at)?);
            return Some(Number::Whole(Expr::choose(
                self.whole(left),
                second,
                Expr::Number(0),
            )));
        }
        let (left, right) = (self.value(left), self.value(right));
        let is_unsigned =
            matches!(&left, Number::Whole(Expr::Var(var)) if self.unsigned.contains(var));
        if is_unsigned && mark.is(">=") && matches!(right, Number::Whole(Expr::Number(0))) {
            return Some(
                at.opaque("an unsigned counter is never below 0, so this test depends on overflow"),
            );
        }
        self.operate(mark.text(), left, right, at)
    }

    pub(super) fn operate(
        &mut self,
        mark: &str,
        left: Number,
        right: Number,
        at: &At,
    ) -> Option<Number> {
        let is_python = self.language == Language::Python;
        let (a, b) = (at.exact(left.clone()), at.exact(right.clone()));
        let two_to = |exponent| at.op(Op::Pow, Expr::Number(2), exponent);
        let truth = |expr| {
            if is_python {
                expr
            } else {
                Expr::choose(expr, Expr::Number(1), Expr::Number(0))
            }
        };
        Some(Number::Whole(match mark {
            "+" => return Some(at.arithmetic(Op::Add, left, right)),
            "-" => return Some(at.arithmetic(Op::Sub, left, right)),
            "*" => return Some(at.arithmetic(Op::Mul, left, right)),
            "/" => {
                return Some(at.arithmetic(
                    Op::Div,
                    if is_python { at.floating(left) } else { left },
                    right,
                ));
            }
            "**" => return Some(at.power(left, right)),
            "//" => at.op(Op::FloorDiv, a, b),
            "%" => at.op(if is_python { Op::FloorRem } else { Op::Rem }, a, b),
            "<<" => at.op(Op::Mul, a, two_to(b)),
            ">>" | ">>>" => at.op(Op::FloorDiv, a, two_to(b)),
            "&" => match b {
                Expr::Number(mask @ 1..) if (mask + 1) & mask == 0 => {
                    at.op(Op::FloorRem, a, Expr::Number(mask + 1))
                }
                _ => return None,
            },
            "<" => at.less(left, right),
            ">" => at.less(right, left),
            "<=" => at.less(right, left).negated(),
            ">=" => at.less(left, right).negated(),
            "==" => at.op(Op::Equal, a, b),
            "!=" => at.op(Op::Equal, a, b).negated(),
            "&&" | "and" => Expr::choose(a, truth(b), Expr::Number(0)),
            "||" | "or" => Expr::choose(
                a.clone(),
                if is_python && matches!(a, Expr::Var(_) | Expr::Number(_) | Expr::Binary(..)) {
                    a
                } else {
                    Expr::Number(1)
                },
                truth(b),
            ),
            _ => return None,
        }))
    }

    fn unary(&mut self, tokens: Tokens, at: &At) -> Option<Number> {
        let (first, rest) = tokens.split_first()?;
        match first.text() {
            "-" => {
                return Some(at.arithmetic(
                    Op::Sub,
                    Number::Whole(Expr::Number(0)),
                    self.value(rest),
                ));
            }
            "+" | "++" | "--" => return Some(self.value(rest)),
            "!" => return Some(Number::Whole(self.whole(rest).negated())),
            "√" => return Some(Number::Root(self.whole(rest), 2)),
            _ if is_cast(first) && !rest.is_empty() => {
                return cast(first.children(), self.value(rest), at);
            }
            _ => {}
        }
        if let Some(k) = tokens.iter().position(|token| token.is_any("** ^")) {
            let (base, exponent) = (self.value(&tokens[..k]), self.value(&tokens[k + 1..]));
            if tokens[k].is("^") {
                [&base, &exponent]
                    .into_iter()
                    .find(|side| matches!(side, Number::Whole(Expr::Number(2..=9))))?;
                self.program
                    .remarks
                    .insert("`^` is read as a power, not as exclusive or.".into());
            }
            return Some(at.power(base, exponent));
        }
        self.operand(tokens, at)
    }

    fn operand(&mut self, tokens: Tokens, at: &At) -> Option<Number> {
        let whole = |expr| Some(Number::Whole(expr));
        match tokens {
            [only] => match &only.kind {
                Kind::Whole(number) => whole(Expr::Number(*number)),
                Kind::Decimal(top, bottom) => {
                    Some(Number::Fraction(Expr::Number(*top), Expr::Number(*bottom)))
                }
                Kind::Group('(', inside) if split(inside, ",").len() == 1 => {
                    Some(self.value(inside))
                }
                Kind::Word(_) if only.is_any("true True false False") => {
                    whole(Expr::Number(only.is_any("true True").into()))
                }
                Kind::Word(_) if only.is_any("null NULL nullptr None") => None,
                Kind::Word(name) => whole(Expr::Var(self.variable(name))),
                _ => None,
            },
            // The step has already been taken.
            [name, step] if name.is_word() && step.is_any("++ --") => whole(at.op(
                if step.is("++") { Op::Sub } else { Op::Add },
                Expr::Var(self.variable(name.text())),
                Expr::Number(1),
            )),
            [owner @ .., dot, length] if dot.is(".") && length.is("length") => {
                whole(self.size_of(owner)?)
            }
            [name, open, kind @ .., close, group]
                if name.is("static_cast") && open.is("<") && close.is(">") =>
            {
                cast(kind, self.value(group.children()), at)
            }
            [path @ .., name, group] if name.is_word() && group.inside('(').is_some() => {
                let mut arguments = split(group.children(), ",");
                arguments.retain(|argument| !argument.is_empty());
                match path {
                    [] if self
                        .functions
                        .iter()
                        .any(|function| function.name.is(name.text()))
                        && !name.is_any("min max") =>
                    {
                        return None;
                    }
                    [owner @ .., dot]
                        if dot.is_any(". -> ::")
                            && !path
                                .iter()
                                .all(|part| part.is_any(LIBRARIES) || part.is_any(". ::")) =>
                    {
                        arguments.insert(0, owner)
                    }
                    _ => {}
                }
                Some(self.call(name, &arguments, at).unwrap_or_else(|| {
                    at.opaque(&format!("what `{}` returns is not known", name.text()))
                }))
            }
            [.., index] if index.inside('[').is_some() => Some(at.opaque(
                "this reads an array, so the count depends on the data and not only on its size",
            )),
            _ => None,
        }
    }

    fn call(&mut self, name: &Token, arguments: &[Tokens], at: &At) -> Option<Number> {
        if let ("len" | "size" | "length" | "strlen", [container]) = (name.text(), arguments) {
            return self.size_of(container).map(Number::Whole);
        }
        let values: Vec<Number> = arguments
            .iter()
            .map(|argument| self.value(argument))
            .collect();
        let exact = |k: usize| at.exact(values[k].clone());
        let is_python = self.language == Language::Python;
        let rounded = |expr| {
            if is_python {
                Number::Whole(expr)
            } else {
                at.floating(Number::Whole(expr))
            }
        };
        Some(match (name.text(), &values[..]) {
            ("min" | "max" | "MIN" | "MAX" | "Min" | "Max", [_, _, ..]) => {
                let op = if name.text().eq_ignore_ascii_case("min") {
                    Op::Min
                } else {
                    Op::Max
                };
                let best = Number::Whole(
                    (0..values.len())
                        .map(exact)
                        .reduce(|a, b| at.op(op, a, b))?,
                );
                if values.iter().all(|value| matches!(value, Number::Whole(_))) {
                    best
                } else {
                    at.floating(best)
                }
            }
            ("abs", [Number::Whole(x)]) => {
                Number::Whole(at.op(Op::Max, x.clone(), at.minus(x.clone())))
            }
            ("sqrt" | "sqrtf", [_]) => Number::Root(exact(0), 2),
            ("cbrt", [_]) => Number::Root(exact(0), 3),
            ("isqrt", [_]) => Number::Whole(at.floor(Number::Root(exact(0), 2))),
            ("log2" | "lg", [_]) => Number::Log(exact(0), Some(2)),
            ("log10", [_]) => Number::Log(exact(0), Some(10)),
            ("log" | "ln", [_]) => Number::Log(exact(0), None),
            ("log", [_, Number::Whole(Expr::Number(base @ 2..))]) => {
                Number::Log(exact(0), Some(*base))
            }
            ("ilog2", [_]) => Number::Whole(at.floor(Number::Log(exact(0), Some(2)))),
            ("pow" | "powi" | "powf", [base, exponent]) => {
                let power = at.power(base.clone(), exponent.clone());
                if self.language == Language::CFamily {
                    at.floating(power)
                } else {
                    power
                }
            }
            ("floor", [x]) => rounded(at.floor(x.clone())),
            ("ceil", [x]) => rounded(at.ceiling(x.clone())),
            ("int", [x]) => Number::Whole(at.truncated(x.clone())),
            ("float" | "double", [x]) => at.floating(x.clone()),
            ("floorDiv", [_, _]) => Number::Whole(at.op(Op::FloorDiv, exact(0), exact(1))),
            ("div_ceil", [_, _]) => Number::Whole(at.ceiling(Number::Fraction(exact(0), exact(1)))),
            ("saturating_sub", [_, _]) => {
                Number::Whole(at.op(Op::Max, at.op(Op::Sub, exact(0), exact(1)), Expr::Number(0)))
            }
            _ => return None,
        })
    }
}

/// The test and the two values of `c ? a : b`, `a if c else b` or `if c { a } else { b }`.
fn conditional(tokens: Tokens<'_>) -> Option<[Tokens<'_>; 3]> {
    if let Some((test, rest)) = split_once(tokens, "?") {
        let (then, otherwise) = split_once(rest, ":")?;
        return Some([test, then, otherwise]);
    }
    let (before, rest) = split_once(tokens, "if")?;
    match (before, split_once(rest, "else")?) {
        ([], ([test @ .., then], [otherwise])) => {
            Some([test, then.inside('{')?, otherwise.inside('{')?])
        }
        (then, (test, otherwise)) => Some([test, then, otherwise]),
    }
}

pub(super) fn is_cast(token: &Token) -> bool {
    token.inside('(').is_some_and(|inside| {
        !inside.is_empty()
            && inside
                .iter()
                .all(|word| word.is_any(WHOLE_TYPES) || word.is_any(FLOAT_TYPES))
    })
}

/// Whether the mark at `k` is an angle bracket of `static_cast<int>`.
fn is_template(tokens: Tokens, k: usize) -> bool {
    tokens[k - 1].is("static_cast")
        || (tokens[k].is(">") && is_type(&tokens[k - 1]) && k >= 2 && !tokens[k - 2].is("as"))
}

fn is_type(token: &Token) -> bool {
    token.is_any(WHOLE_TYPES) || token.is_any(FLOAT_TYPES)
}

fn cast(kind: Tokens, value: Number, at: &At) -> Option<Number> {
    let last = kind.last().filter(|_| kind.iter().all(is_type))?;
    Some(if last.is_any(FLOAT_TYPES) {
        at.floating(value)
    } else {
        Number::Whole(at.truncated(value))
    })
}
