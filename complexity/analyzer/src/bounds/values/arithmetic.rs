//! Arithmetic on symbols. What cannot be followed becomes data.

use num_integer::Integer;

use super::{Evaluator, Results};
use crate::bounds::symbolic::facts::learn;
use crate::bounds::symbolic::poly::{MAX_COEFFICIENT, Poly};
use crate::bounds::symbolic::state::{State, SymbolicValue};
use crate::bounds::symbolic::symbols::Definition;
use crate::machine::code::Arithmetic;
use crate::machine::survives_zero;

pub(crate) fn checked(poly: Option<Poly>) -> SymbolicValue {
    poly.filter(Poly::is_small)
        .map_or(SymbolicValue::Data, SymbolicValue::Whole)
}

fn fraction(top: Option<Poly>, bottom: i128) -> SymbolicValue {
    let Some(top) = top.filter(|top| top.is_small() && bottom <= MAX_COEFFICIENT) else {
        return SymbolicValue::Data;
    };
    let common = if top.terms().is_empty() {
        0
    } else {
        top.content()
    }
    .gcd(&top.offset())
    .gcd(&bottom);
    SymbolicValue::Fraction(top.divided(common), bottom / common)
}

/// A literal is followed if it has at most three decimals.
pub(crate) fn real(real: f64) -> SymbolicValue {
    const THOUSANDTHS: f64 = 1000.0;
    let top = (real * THOUSANDTHS).round();
    let is_exact = top / THOUSANDTHS == real && top.abs() < MAX_COEFFICIENT as f64;
    fraction(
        is_exact.then(|| Poly::constant(top as i128)),
        THOUSANDTHS as i128,
    )
}

/// A positive multiple of `a − b`, if both are numbers that are followed.
pub(crate) fn difference(a: &SymbolicValue, b: &SymbolicValue) -> Option<Poly> {
    let ((a, below_a), (b, below_b)) = (a.fraction()?, b.fraction()?);
    a.mixed(below_b, b, -below_a).filter(Poly::is_small)
}

impl Evaluator<'_> {
    pub fn compute(
        &mut self,
        arithmetic: Arithmetic,
        arguments: &[SymbolicValue],
        state: State,
    ) -> Results {
        use Arithmetic::*;
        let second = arguments.get(1).unwrap_or(&SymbolicValue::Null);

        let is_whole = arguments
            .iter()
            .all(|each| !matches!(each, SymbolicValue::Fraction(..)));
        let divides = matches!(arithmetic, Quotient | Divide | Remainder);
        if let Some((b, _)) = second.fraction()
            && divides
            && survives_zero(self.code.language, is_whole)
            && let Some(at_zero) = self.assuming(&state, &[b.clone(), -b])
        {
            let mut results = vec![(at_zero, SymbolicValue::Data)];
            for nonzero in [b.plus(-1), (-b).plus(-1)] {
                if let Some(state) = self.assuming(&state, &[nonzero]) {
                    results.extend(self.compute_nonzero(arithmetic, arguments, state));
                }
            }
            return results;
        }
        self.compute_nonzero(arithmetic, arguments, state)
    }

    /// A divisor among the arguments is not 0, or else the program stops there.
    fn compute_nonzero(
        &mut self,
        arithmetic: Arithmetic,
        arguments: &[SymbolicValue],
        state: State,
    ) -> Results {
        use Arithmetic::*;
        let (first, second) = (
            &arguments[0],
            arguments.get(1).unwrap_or(&SymbolicValue::Null),
        );
        let Some((a, below_a)) = first.fraction() else {
            return self.of_data(arithmetic, arguments, state);
        };
        let is_whole = arguments.iter().all(|each| each.whole().is_some());
        let number = |top, bottom| {
            if is_whole {
                checked(top)
            } else {
                fraction(top, bottom)
            }
        };
        let value = match (arithmetic, second.fraction()) {
            (Abs, _) => {
                let cases = self.split(&state, a).into_iter();
                return cases
                    .map(|(state, holds)| {
                        (
                            state,
                            number(Some(if holds { a.clone() } else { -a }), below_a),
                        )
                    })
                    .collect();
            }
            (Floor, _) => SymbolicValue::Whole(self.floor(a, below_a)),
            (Ceil, _) => SymbolicValue::Whole(self.floor(&a.plus(below_a - 1), below_a)),
            (Truncate, _) => return self.divide(Quotient, a, &Poly::constant(below_a), state),
            (ToReal, _) => SymbolicValue::Fraction(a.clone(), below_a),
            (Sqrt, _) => return self.root(self.floor(a, below_a), state),
            (Log, _) if a.as_constant().is_none() => {
                return self.logarithm(self.floor(a, below_a), state);
            }
            (And, None) => return self.between(state, a, a.clone()),
            (_, None) | (Log, _) => self.derived(arithmetic, arguments),
            (Add, Some((b, below_b))) => number(a.mixed(below_b, b, below_a), below_a * below_b),
            (Subtract, Some((b, below_b))) => {
                number(a.mixed(below_b, b, -below_a), below_a * below_b)
            }
            (Multiply, Some((b, below_b))) => number(a.times(b), below_a * below_b),
            (Min | Max, Some(_)) => {
                let Some(lead) = difference(first, second) else {
                    return vec![(state, SymbolicValue::Data)];
                };
                let pick = |(state, is_first_greater)| {
                    (
                        state,
                        if is_first_greater == (arithmetic == Max) {
                            first
                        } else {
                            second
                        }
                        .clone(),
                    )
                };
                return self.split(&state, &lead).into_iter().map(pick).collect();
            }
            (Quotient | FloorDivide | Remainder | FloorRemainder, Some((b, _))) if is_whole => {
                return self.divide(arithmetic, a, b, state);
            }
            (Quotient | Divide, Some((b, below_b))) => match (b.as_constant(), below_a * below_b) {
                (Some(divisor @ 1..), _) => fraction(a.mixed(below_b, a, 0), below_a * divisor),
                // Off by less than one, which no class can show.
                (None, 1) => return self.divide(FloorDivide, a, b, state),
                _ => SymbolicValue::Data,
            },
            (Power, Some((b, 1))) if below_a == 1 => return self.power(a, b, state),
            (And, Some((b, _))) if is_whole => return self.masked(a, b, state),
            _ => SymbolicValue::Data,
        };
        vec![(state, value)]
    }

    /// A remainder of data is still within its divisor.
    fn of_data(
        &mut self,
        arithmetic: Arithmetic,
        arguments: &[SymbolicValue],
        state: State,
    ) -> Results {
        match (arithmetic, arguments.get(1).and_then(SymbolicValue::whole)) {
            (Arithmetic::FloorRemainder, Some(divisor)) if divisor.as_constant().is_none() => {
                self.between(state, &divisor.plus(-1), divisor.plus(-1))
            }
            _ => vec![(state, self.derived(arithmetic, arguments))],
        }
    }

    /// A number from 0 to `greatest` where `condition` is at least 0, and otherwise any.
    fn between(&mut self, state: State, condition: &Poly, greatest: Poly) -> Results {
        let bounded = |(mut state, holds): (State, bool)| {
            if !holds {
                return (state, self.any_whole());
            }
            let value = Poly::of(self.symbols.count(""));
            learn(&mut state.facts, &(&greatest - &value));
            (state, SymbolicValue::Whole(value))
        };
        self.split(&state, condition)
            .into_iter()
            .map(bounded)
            .collect()
    }

    pub fn any_whole(&self) -> SymbolicValue {
        SymbolicValue::Whole(Poly::of(self.symbols.fresh("")))
    }

    fn masked(&mut self, a: &Poly, b: &Poly, state: State) -> Results {
        match (a.as_constant(), b.as_constant()) {
            (Some(a), Some(b)) => vec![(state, SymbolicValue::constant(a & b))],
            (_, Some(mask @ 0..)) if (mask + 1).count_ones() == 1 => self.divide(
                Arithmetic::FloorRemainder,
                a,
                &Poly::constant(mask + 1),
                state,
            ),
            _ if *b == a.plus(-1) || *b == -a => {
                let lowest = Poly::of(self.symbols.defined(Definition::LowestBit(a.clone())));
                let value = SymbolicValue::Whole(if *b == -a {
                    lowest.clone()
                } else {
                    a - &lowest
                });
                let positive = self
                    .assuming(&state, &[lowest.plus(-1), a - &lowest])
                    .map(|state| (state, value));
                positive
                    .into_iter()
                    .chain(
                        self.assuming(&state, &[-a])
                            .map(|state| (state, self.any_whole())),
                    )
                    .collect()
            }
            _ => vec![(state, SymbolicValue::Data)],
        }
    }

    pub fn floor(&self, top: &Poly, bottom: i128) -> Poly {
        if top.terms().iter().all(|term| term.1 % bottom == 0) {
            return top.divided(bottom);
        }
        Poly::of(
            self.symbols
                .defined(Definition::Quotient(top.clone(), Poly::constant(bottom))),
        )
    }

    fn divide(
        &mut self,
        arithmetic: Arithmetic,
        top: &Poly,
        bottom: &Poly,
        state: State,
    ) -> Results {
        let wants_remainder = matches!(
            arithmetic,
            Arithmetic::Remainder | Arithmetic::FloorRemainder
        );
        let Some(divisor @ 1..) = bottom.as_constant() else {
            return self.divide_by_symbols(wants_remainder, top, bottom, state);
        };
        let result = |quotient: Poly| {
            checked(if wants_remainder {
                top.mixed(1, &quotient, -divisor)
            } else {
                Some(quotient)
            })
        };
        if divisor == 1
            || matches!(
                arithmetic,
                Arithmetic::FloorDivide | Arithmetic::FloorRemainder
            )
        {
            return vec![(state, result(self.floor(top, divisor)))];
        }
        let rounded = |(state, is_positive)| {
            (
                state,
                result(if is_positive {
                    self.floor(top, divisor)
                } else {
                    -&self.floor(&-top, divisor)
                }),
            )
        };
        self.split(&state, top).into_iter().map(rounded).collect()
    }

    fn divide_by_symbols(
        &mut self,
        wants_remainder: bool,
        top: &Poly,
        bottom: &Poly,
        state: State,
    ) -> Results {
        // The path on which the divisor is 0 has stopped, or has gone its own way.
        let unusual = [
            vec![(-bottom).plus(-1)],
            vec![bottom.plus(-1), (-top).plus(-1)],
        ];
        let unusual = unusual
            .iter()
            .filter_map(|facts| self.assuming(&state, facts));
        let mut results: Results = unusual.map(|state| (state, self.any_whole())).collect();
        let Some(mut state) = self.assuming(&state, &[bottom.plus(-1), top.clone()]) else {
            return results;
        };
        let definition = if wants_remainder {
            Definition::Remainder
        } else {
            Definition::Quotient
        };
        let value = Poly::of(
            self.symbols
                .defined(definition(top.clone(), bottom.clone())),
        );
        let mut facts = vec![value.clone(), top - &value];
        if wants_remainder {
            facts.push((bottom - &value).plus(-1));
            let lead = top - bottom;
            let cases = [vec![&lead - &value], vec![(-&lead).plus(-1), &value - top]];
            let cases = cases
                .into_iter()
                .filter_map(|case| self.assuming(&state, &[case, facts.clone()].concat()));
            results.extend(cases.map(|state| (state, SymbolicValue::Whole(value.clone()))));
            return results;
        }
        facts.extend(value.times(bottom).map(|product| top - &product));
        if self.symbols.proves(&state.facts, &(top - bottom)) {
            facts.push(value.plus(-1));
        }
        facts.iter().for_each(|fact| learn(&mut state.facts, fact));
        results.push((state, SymbolicValue::Whole(value)));
        results
    }

    /// Rounded down even where the program keeps the fraction, which no class can show.
    fn root(&mut self, square: Poly, mut state: State) -> Results {
        if let Some(known @ 0..) = square.as_constant() {
            return vec![(state, SymbolicValue::constant(known.isqrt()))];
        }
        let root = Poly::of(self.symbols.defined(Definition::Root(square.clone())));
        // r² ≤ x, and so r ≤ x and 2r ≤ x + 1.
        learn(&mut state.facts, &(&square - &root));
        learn(&mut state.facts, &(&square - &root.scaled(2)).plus(1));
        vec![(state, SymbolicValue::Whole(root))]
    }

    fn logarithm(&mut self, of: Poly, state: State) -> Results {
        vec![(
            state,
            SymbolicValue::Whole(Poly::of(self.symbols.defined(Definition::Log(of)))),
        )]
    }

    fn power(&mut self, base: &Poly, exponent: &Poly, state: State) -> Results {
        const MAX_EXPONENT: i128 = 64;
        let value = match (base.as_constant(), exponent.as_constant()) {
            (_, Some(times @ 0..=MAX_EXPONENT)) => {
                checked((0..times).try_fold(Poly::constant(1), |product, _| product.times(base)))
            }
            (Some(base @ 2..), None) => SymbolicValue::Whole(Poly::of(
                self.symbols
                    .defined(Definition::Power(base, exponent.clone())),
            )),
            _ => SymbolicValue::Data,
        };
        vec![(state, value)]
    }
}
