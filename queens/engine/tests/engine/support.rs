//! Independent checks, and short ways to call the engine.

use std::collections::HashSet;
use std::ops::ControlFlow;

use queens_engine::read::{Board, Hints, read_boards};
use queens_engine::solve::{Method, Solution, Solver, Wanted};

pub type Square = (usize, usize);

/// The rows of a tab-separated table, without its heading.
pub fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect())
}

pub fn attack(a: Square, b: Square) -> bool {
    a.0 == b.0 || a.1 == b.1 || a.0.abs_diff(b.0) == a.1.abs_diff(b.1)
}

pub fn assert_solves(n: usize, queens: &[Square]) {
    assert_eq!(queens.len(), n);
    let mut lines = HashSet::new();
    for &(row, col) in queens {
        assert!(row < n && col < n, "({row}, {col}) is off the board of {n}");
        for line in [
            ('-', row),
            ('|', col),
            ('/', row + col),
            ('\\', n + row - col),
        ] {
            assert!(lines.insert(line), "two queens on {line:?} of {n}");
        }
    }
}

pub fn first(n: usize, method: Method) -> Option<Solution> {
    let mut first = None;
    Solver::new(n, method, Wanted::One)
        .unwrap()
        .each(&mut |solution| {
            assert!(first.replace(solution).is_none(), "one was wanted");
            ControlFlow::Continue(())
        });
    first
}

pub fn solutions(solver: Solver) -> Vec<Vec<Square>> {
    let mut boards = Vec::new();
    solver.each(&mut |solution| {
        boards.push(solution.squares().collect());
        ControlFlow::Continue(())
    });
    boards
}

pub fn board(n: usize, queens: &[Square]) -> Board {
    let text = serde_json::json!({"size": n, "queens": queens}).to_string();
    read_boards(&text, &Hints::default()).unwrap().remove(0)
}

/// What `write` writes.
pub fn written<T>(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<T>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}
