//! Graphs with n vertices and m edges, as adjacency lists or as a matrix.

use super::{Dice, Draft, Shape};
use crate::class::Class::{self, *};
use crate::function::Statement::{self, Array, Neighbors};
use crate::function::{Function, Input, Parameter, range, set, when, work};

pub(super) const SHAPES: [&[Shape]; 3] = [&[scan], &[search_of_all], &[search_from_each]];

/// A way to store the graph, and the cost of looking at each edge of it once.
fn graph(dice: &mut Dice) -> (Input, Class) {
    dice.pick(&[(Input::Lists, VerticesAndEdges), (Input::Matrix, Square)])
}

fn scan(dice: &mut Dice) -> Draft {
    let (input, class) = graph(dice);
    let test = format!("u {} v", dice.pick(&["<", ">", "!=", "=="]));
    let each = dice.pick(&[work(), when(test, [work()])]);
    Draft::new(
        class,
        input,
        [range("u", 0, "n", 1, [Neighbors(vec![each])])],
    )
}

/// A depth-first search from `u`.
fn visit(dice: &mut Dice, input: Input) -> Function {
    let deeper = when("seen[v] == 0", [set("count += visit(GRAPH, seen, v)")]);
    let mut body = vec![set("seen[u] = 1"), Neighbors(vec![deeper])];
    body.insert(dice.pick(&[0, 1, 2]), work());
    let more = &[Parameter::Array("seen"), Parameter::Number("u")];
    Function::new(input, body).named("visit").with(more)
}

fn start() -> Statement {
    set("count += visit(GRAPH, &seen, u)")
}

fn search_of_all(dice: &mut Dice) -> Draft {
    let (input, class) = graph(dice);
    let starts = range("u", 0, "n", 1, [when("seen[u] == 0", [start()])]);
    let all = Function::new(input, [Array("seen", "n".into()), starts]);
    Draft::of(class, [visit(dice, input), all])
}

/// The marks are made afresh for each start.
fn search_from_each(dice: &mut Dice) -> Draft {
    let (input, class) = dice.pick(&[(Input::Lists, SearchFromEach), (Input::Matrix, Cube)]);
    let starts = range("u", 0, "n", 1, [Array("seen", "n".into()), start()]);
    Draft::of(class, [visit(dice, input), Function::new(input, [starts])])
}
