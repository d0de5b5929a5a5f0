//! Recurrences, each of which can be asked as an equation or as a recursive function.

use super::loops::nest;
use super::{Dice, Draft, Shape, Subject};
use crate::class::Class::{self, *};
use crate::function::{Function, Input, set};

pub(super) const FUNCTIONS: [&[Shape]; 3] = [
    &[|dice| one_call(dice).function(dice)],
    &[
        |dice| one_call_with_work(dice).function(dice),
        |dice| even_split(dice).function(dice),
    ],
    &[
        |dice| uneven_levels(dice).function(dice),
        |dice| exponential(dice).function(dice),
    ],
];

pub(super) const EQUATIONS: [&[Shape]; 3] = [
    &[|dice| one_call(dice).equation(dice)],
    &[
        |dice| one_call_with_work(dice).equation(dice),
        |dice| even_split(dice).equation(dice),
    ],
    &[
        |dice| uneven_levels(dice).equation(dice),
        |dice| exponential(dice).equation(dice),
    ],
];

#[derive(Clone, Copy, PartialEq)]
enum Call {
    Minus(u32),
    Over(u32),
}

use Call::{Minus, Over};

struct Recurrence {
    /// How many calls there are on each smaller size.
    calls: Vec<(usize, Call)>,
    /// What a call does besides is in this class.
    work: Class,
    solution: Class,
}

fn one_call(dice: &mut Dice) -> Recurrence {
    let (call, solution) = match dice.pick(&[true, false]) {
        true => (Minus(dice.between(1, 5)), Linear),
        false => (Over(dice.pick(&[2, 3, 4, 5, 10])), Log),
    };
    Recurrence {
        calls: vec![(1, call)],
        work: Constant,
        solution,
    }
}

fn one_call_with_work(dice: &mut Dice) -> Recurrence {
    let (minus, over) = (Minus(dice.between(1, 3)), Over(dice.between(2, 4)));
    let (call, work, solution) = dice.pick(&[
        (minus, Log, LinearLog),
        (minus, Linear, Square),
        (minus, Square, Cube),
        (over, Root, Root),
        (over, Linear, Linear),
        (over, Square, Square),
    ]);
    Recurrence {
        calls: vec![(1, call)],
        work,
        solution,
    }
}

/// The three cases of the master theorem.
fn even_split(dice: &mut Dice) -> Recurrence {
    let parts = dice.between(2, 3);
    let (work, solution) = dice.pick(&[(Constant, Linear), (Linear, LinearLog), (Square, Square)]);
    Recurrence {
        calls: vec![(parts as usize, Over(parts))],
        work,
        solution,
    }
}

fn uneven_levels(dice: &mut Dice) -> Recurrence {
    let (calls, work, solution): (&[_], _, _) = dice.pick(&[
        (&[(3, Over(2))][..], Linear, Karatsuba),
        (&[(4, Over(2))], Linear, Square),
        (&[(4, Over(2))], Square, SquareLog),
        (&[(2, Over(4))], Constant, Root),
        (&[(2, Over(3))], Linear, Linear),
        (&[(1, Over(2))], Log, LogSquared),
        (&[(2, Over(2))], Log, Linear),
        (&[(2, Over(2))], LinearLog, LinearLogSquared),
        (&[(1, Over(2)), (1, Over(4))], Linear, Linear),
        (&[(1, Over(2)), (2, Over(4))], Linear, LinearLog),
    ]);
    Recurrence {
        calls: calls.into(),
        work,
        solution,
    }
}

fn exponential(dice: &mut Dice) -> Recurrence {
    let (calls, solution): (&[_], _) = dice.pick(&[
        (&[(2, Minus(1))][..], TwoToTheN),
        (&[(3, Minus(1))], ThreeToTheN),
        (&[(1, Minus(1)), (1, Minus(2))], Fibonacci),
        (&[(1, Minus(1)), (2, Minus(2))], TwoToTheN),
    ]);
    Recurrence {
        calls: calls.into(),
        work: dice.pick(&[Constant, Linear]),
        solution,
    }
}

impl Recurrence {
    /// The largest n that makes no call, which keeps every size from going below 0.
    fn base_case(&self, dice: &mut Dice) -> u32 {
        let step = |&(_, call): &(usize, Call)| match call {
            Minus(step) => step,
            Over(_) => 1,
        };
        self.calls
            .iter()
            .map(step)
            .fold(dice.between(1, 2), u32::max)
    }

    fn function(self, dice: &mut Dice) -> Draft {
        let mut body = match self.work {
            Constant => Vec::new(),
            LinearLog => vec![nest(dice, &[Linear, Log])],
            Square => vec![nest(dice, &[Linear, Linear])],
            work => vec![nest(dice, &[work])],
        };
        for &(times, call) in &self.calls {
            let argument = match call {
                Minus(step) => format!("n - {step}"),
                Over(parts) => format!("n / {parts}"),
            };
            // Multiplying a result makes no further call, which is easy to overlook.
            let factor = if times == 1 {
                dice.pick(&["", "2 * "])
            } else {
                ""
            };
            body.extend(vec![set(format!("count += {factor}f({argument})")); times]);
        }
        let function = Function {
            base_case: Some(self.base_case(dice)),
            ..Function::new(Input::Number, body)
        };
        Draft::of(self.solution, [function])
    }

    fn equation(self, dice: &mut Dice) -> Draft {
        let times = |factor: usize| {
            if factor == 1 {
                String::new()
            } else {
                factor.to_string()
            }
        };
        let call = |&(count, call): &(usize, Call)| match call {
            Minus(step) => format!("{}T(n - {step}) + ", times(count)),
            Over(parts) => format!("{}T(n/{parts}) + ", times(count)),
        };
        let calls: String = self.calls.iter().map(call).collect();
        let work = match (self.work, dice.between(1, 4)) {
            (Constant, factor) => factor.to_string(),
            (work, 4) => format!("Θ({})", work.growth().spell()),
            (work @ (Log | Root), factor @ 2..) => format!("{factor} {}", work.growth().spell()),
            (work, factor) => times(factor as usize) + &work.growth().spell(),
        };
        let base_case = self.base_case(dice);
        let equation = format!("T(n) = 1 for n <= {base_case}\nT(n) = {calls}{work} otherwise");
        Draft {
            class: self.solution,
            subject: Subject::Equation(equation),
        }
    }
}
