//! Loops that test the items of an array. Their class is that of the worst case.

use super::loops::loop_of;
use super::{Dice, Draft, Shape};
use crate::class::Class::*;
use crate::function::Statement::{Break, Fix, If, Return};
use crate::function::{Input, as_long_as, range, repeat, set, variable, when, work};

pub(super) const SHAPES: [&[Shape]; 3] = [
    &[search],
    &[pairs, expensive_branch, halving],
    &[backward_scan, runs, two_ends],
];

fn search(dice: &mut Dice) -> Draft {
    let found = when(
        format!("a[i] {} key", dice.pick(&["==", "<", ">"])),
        [dice.pick(&[Break, Return])],
    );
    let (step, class) = dice.pick(&[
        ("@ += 1", Linear),
        ("@ += 2", Linear),
        ("@ *= 2", Log),
        ("@ *= 3", Log),
    ]);
    Draft::new(
        class,
        Input::ArrayAndKey,
        [repeat("i", 1, "@ < n", step, [work(), found])],
    )
}

fn pairs(dice: &mut Dice) -> Draft {
    let (test, input) = dice.pick(&[
        ("a[i] == a[j]", Input::Array),
        ("a[i] + a[j] == key", Input::ArrayAndKey),
    ]);
    let (from, to) = dice.pick(&[("0", "i"), ("i + 1", "n")]);
    let inner = range(
        "j",
        from,
        to,
        1,
        [work(), when(test, [dice.pick(&[Break, Return])])],
    );
    Draft::new(Square, input, [range("i", 0, "n", 1, [inner])])
}

fn expensive_branch(dice: &mut Dice) -> Draft {
    let (inner, class) = dice.pick(&[(Log, LinearLog), (Root, LinearRoot), (Linear, Square)]);
    // Trial runs at doubling sizes confirm a logarithm only if its base is 2.
    let expensive = match inner {
        Log => repeat("j", 1, "@ < n", "@ *= 2", [work()]),
        _ => loop_of(dice, inner, "j", work()),
    };
    let branch = when(
        format!("a[i] {} key", dice.pick(&["==", "<", ">"])),
        [expensive],
    );
    Draft::new(class, Input::ArrayAndKey, [range("i", 0, "n", 1, [branch])])
}

/// A binary search, for the key or for each item in turn.
fn halving(dice: &mut Dice) -> Draft {
    let is_repeated = dice.pick(&[false, true]);
    let sought = if is_repeated { "a[i]" } else { "key" };
    let middle = dice.pick(&["(low + high) / 2", "low + (high - low) / 2"]);
    let test = format!("a[mid] {} {sought}", dice.pick(&["<", "<="]));
    let choice = If(test, vec![set("low = mid + 1")], vec![set("high = mid")]);
    let search = [
        variable("low", 0),
        variable("high", "n"),
        as_long_as("low < high", [Fix("mid", middle.into()), work(), choice]),
    ];
    match is_repeated {
        true => Draft::new(LinearLog, Input::Array, [range("i", 0, "n", 1, search)]),
        false => Draft::new(Log, Input::ArrayAndKey, search),
    }
}

/// The inner loop of insertion sort, which may also halve its way back.
fn backward_scan(dice: &mut Dice) -> Draft {
    let test = format!("@ > 0 && a[@ - 1] {} a[i]", dice.pick(&["<", ">", "!="]));
    let (step, class) = dice.pick(&[("@ -= 1", Square), ("@ /= 2", LinearLog)]);
    let inner = repeat("j", "i", &test, step, [work()]);
    Draft::new(class, Input::Array, [range("i", 1, "n", 1, [inner])])
}

/// The two differ only in where `j` is set.
fn runs(dice: &mut Dice) -> Draft {
    let test = format!("j < n && a[j] {} a[i]", dice.pick(&["==", "<=", ">="]));
    let inner = as_long_as(test, [work(), set("j += 1")]);
    let (body, class) = dice.pick(&[
        (
            vec![variable("j", 0), range("i", 0, "n", 1, [inner.clone()])],
            Linear,
        ),
        (
            vec![range("i", 0, "n", 1, [variable("j", "i"), inner])],
            Square,
        ),
    ]);
    Draft::new(class, Input::Array, body)
}

fn two_ends(dice: &mut Dice) -> Draft {
    let test = dice.pick(&["a[low] + a[high - 1] < key", "a[high - 1] - a[low] > key"]);
    let choice = If(test.into(), vec![set("low += 1")], vec![set("high -= 1")]);
    let (each, class) = dice.pick(&[
        (work(), Linear),
        (range("j", "low", "high", 1, [work()]), Square),
    ]);
    let body = [
        variable("low", 0),
        variable("high", "n"),
        as_long_as("low < high", [each, choice]),
    ];
    Draft::new(class, Input::ArrayAndKey, body)
}
