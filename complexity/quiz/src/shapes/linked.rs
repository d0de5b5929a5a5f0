//! Linked lists and binary trees, with n nodes. A tree may have any shape.

use super::{Dice, Draft, Shape};
use crate::class::Class::*;
use crate::function::Statement::{self, Break, If, Return};
use crate::function::{Function, Input, Parameter, range, set, walk, when, work};

pub(super) const SHAPES: [&[Shape]; 3] = [
    &[search, traversal],
    &[pairs, descent],
    &[length_in_a_walk, size_of_each_subtree],
];

fn comparison(dice: &mut Dice) -> &'static str {
    dice.pick(&["==", "<", ">"])
}

fn search(dice: &mut Dice) -> Draft {
    let test = format!("p.key {} key", comparison(dice));
    let found = when(test, [dice.pick(&[Break, Return])]);
    let body = [walk("p", "head", [work(), found])];
    let function = Function::new(Input::List, body).with(&[Parameter::Number("key")]);
    Draft::of(Linear, [function])
}

/// The inner loop goes through the list, or only a fixed number of times.
fn pairs(dice: &mut Dice) -> Draft {
    let compared = when(format!("p.key {} q.key", comparison(dice)), [work()]);
    let few = dice.between(2, 9);
    let (inner, class) = dice.pick(&[
        (walk("q", "head", [compared.clone()]), Square),
        (walk("q", "p.next", [compared]), Square),
        (range("i", 0, few, 1, [work()]), Linear),
    ]);
    Draft::new(class, Input::List, [walk("p", "head", [inner])])
}

/// The two differ only in whether the length is found again at each node.
fn length_in_a_walk(dice: &mut Dice) -> Draft {
    let length = Function::new(Input::List, [walk("p", "head", [work()])]).named("length");
    let rest = dice.pick(&["head", "p.next"]);
    let (body, class) = dice.pick(&[
        (
            vec![walk("p", "head", [set(format!("count += length({rest})"))])],
            Square,
        ),
        (
            vec![set("count += length(head)"), walk("p", "head", [work()])],
            Linear,
        ),
    ]);
    Draft::of(class, [length, Function::new(Input::List, body)])
}

/// Calls `name` on both children, with `own` before, between or after the calls.
fn over_children(dice: &mut Dice, name: &'static str, own: Statement) -> Function {
    let call = |side| set(format!("count += {name}(t.{side})"));
    let mut body = vec![call("left"), call("right")];
    body.insert(dice.pick(&[0, 1, 2]), own);
    Function::new(Input::Tree, body).named(name)
}

fn traversal(dice: &mut Dice) -> Draft {
    let test = format!("t.key {} {}", comparison(dice), dice.between(1, 2));
    let own = dice.pick(&[work(), when(test, [work()])]);
    Draft::of(Linear, [over_children(dice, "f", own)])
}

/// It costs the height, which is n for a tree that is one path.
fn descent(dice: &mut Dice) -> Draft {
    let call = |side| vec![set(format!("count += f(t.{side}, key)"))];
    let test = format!("key {} t.key", dice.pick(&["<", "<="]));
    let mut body = vec![work(), If(test, call("left"), call("right"))];
    if dice.pick(&[false, true]) {
        body.insert(1, when("key == t.key", [Return]));
    }
    let function = Function::new(Input::Tree, body).with(&[Parameter::Number("key")]);
    Draft::of(Linear, [function])
}

fn size_of_each_subtree(dice: &mut Dice) -> Draft {
    let size = over_children(dice, "size", work());
    let own = set(format!(
        "count += size(t.{})",
        dice.pick(&["left", "right"])
    ));
    Draft::of(Square, [size, over_children(dice, "f", own)])
}
