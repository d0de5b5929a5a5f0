//! Questions on the most extra memory that is held at once. Their time is often of another class.

use super::loops::nest;
use super::{Dice, Draft, Shape};
use crate::class::Class::{self, *};
use crate::function::Statement::{self, Array};
use crate::function::{Function, Input, range, set};

pub(super) const SHAPES: [&[Shape]; 3] = [
    &[only_loops, one_table],
    &[one_call, table_in_a_loop],
    &[two_calls, table_in_each_call],
];

/// Makes an array of this length, and uses all of it.
fn table(length: &str) -> [Statement; 2] {
    let fill = [set("table[k] = k"), set("count += 1")];
    [
        Array("table", length.into()),
        range("k", 0, length, 1, fill),
    ]
}

fn recursive(class: Class, body: impl Into<Vec<Statement>>) -> Draft {
    let function = Function {
        base_case: Some(2),
        ..Function::new(Input::Number, body)
    };
    Draft::of(class, [function])
}

fn call(argument: &str) -> Statement {
    set(format!("count += f({argument})"))
}

fn only_loops(dice: &mut Dice) -> Draft {
    let inner = dice.pick(&[Log, Linear]);
    Draft::new(Constant, Input::Number, [nest(dice, &[Linear, inner])])
}

fn one_table(dice: &mut Dice) -> Draft {
    let (length, class) = dice.pick(&[("n", Linear), ("2 * n", Linear), ("n * n", Square)]);
    Draft::new(class, Input::Number, table(length))
}

/// Each pass is done with its array before the next begins.
fn table_in_a_loop(dice: &mut Dice) -> Draft {
    let length = dice.pick(&["n", "i", "i + 1"]);
    Draft::new(
        Linear,
        Input::Number,
        [range("i", 0, "n", 1, table(length))],
    )
}

fn one_call(dice: &mut Dice) -> Draft {
    let (argument, class) = dice.pick(&[
        ("n - 1", Linear),
        ("n - 2", Linear),
        ("n / 2", Log),
        ("n / 3", Log),
    ]);
    recursive(class, [call(argument)])
}

/// The second call uses the stack that the first has left.
fn two_calls(dice: &mut Dice) -> Draft {
    let (first, second, class) = dice.pick(&[
        ("n - 1", "n - 1", Linear),
        ("n - 1", "n - 2", Linear),
        ("n / 2", "n / 2", Log),
    ]);
    recursive(class, [call(first), call(second)])
}

/// Every call that is waiting keeps its array, which it reads again afterwards.
fn table_in_each_call(dice: &mut Dice) -> Draft {
    let (argument, class) = dice.pick(&[("n - 1", Square), ("n - 2", Square), ("n / 2", Linear)]);
    let [make, fill] = table("n");
    recursive(class, [make, call(argument), fill])
}
