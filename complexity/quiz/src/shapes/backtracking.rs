//! Searches that make a choice for each of n places, and then take it back.

use super::{Dice, Draft, Shape};
use crate::class::Class::{self, *};
use crate::function::Statement::{self, Array, Return};
use crate::function::{Function, Input, Parameter, range, set, when, work};

pub(super) const SHAPES: [&[Shape]; 3] = [&[strings], &[strings_that_are_read], &[permutations]];

/// `choose` makes the `choices` at each depth, and does `at_the_end` when all n are made.
fn search(class: Class, at_the_end: Statement, choices: Statement) -> Draft {
    let more = &[Parameter::Array("chosen"), Parameter::Number("depth")];
    let body = [when("depth == n", [at_the_end, Return]), choices];
    let choose = Function::new(Input::Number, body)
        .named("choose")
        .with(more);
    let start = [
        Array("chosen", "n".into()),
        set("count += choose(n, &chosen, 0)"),
    ];
    Draft::of(class, [choose, Function::new(Input::Number, start)])
}

fn deeper() -> Statement {
    set("count += choose(n, chosen, depth + 1)")
}

/// Tries each of so many values in the next place.
fn each_of(dice: &mut Dice, values: u32) -> Statement {
    let first = dice.between(0, 2);
    range(
        "i",
        first,
        first + values,
        1,
        [set("chosen[depth] = i"), deeper()],
    )
}

fn read_all(dice: &mut Dice) -> Statement {
    let each = dice.pick(&[work(), when("chosen[j] == 1", [work()])]);
    range("j", 0, "n", 1, [each])
}

fn strings(dice: &mut Dice) -> Draft {
    let (values, class) = dice.pick(&[(2, TwoToTheN), (3, ThreeToTheN)]);
    search(class, work(), each_of(dice, values))
}

fn strings_that_are_read(dice: &mut Dice) -> Draft {
    let (values, class) = dice.pick(&[(2, LinearTwoToTheN), (3, LinearThreeToTheN)]);
    search(class, read_all(dice), each_of(dice, values))
}

/// Each call looks at all n marks, so reading them once more at the end adds nothing to the class.
fn permutations(dice: &mut Dice) -> Draft {
    let take = [set("chosen[i] = 1"), deeper(), set("chosen[i] = 0")];
    let choices = range("i", 0, "n", 1, [when("chosen[i] == 0", take)]);
    let read = read_all(dice);
    search(LinearFactorial, dice.pick(&[work(), read]), choices)
}
