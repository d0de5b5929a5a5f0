//! A part meets only the solutions that it needs, and no run with a secret in it tells anything.

use crate::class::{Class, digest};
use crate::small::one_lab;

pub const LAB: &str = r#"
--- lab.toml
title = "Steps"
part = [
    { name = "left", points = 10 },
    { name = "right", points = 10 },
    { name = "walk", points = 10, needs = ["left"] },
]
--- src/lib.rs
pub mod left;
pub mod right;
pub mod walk;
--- src/left.rs
pub fn left(at: u32) -> u32 {
    // The model's own words.

    assert!(at > 0, "the model refuses");
    at - 1
}
--- src/right.rs
pub fn right(at: u32) -> u32 { at + 1 }
--- src/walk.rs
pub fn walk(at: u32) -> Vec<u32> { (1..=at).map(crate::left::left).collect() }
--- tests/parts.rs
mod left {
    #[test] fn five() { assert_eq!(lab::left::left(5), 4) }
    #[test] fn hidden_far() { assert_eq!(lab::left::left(900_001), 900_000, "treasure") }
}
mod right { #[test] fn five() { assert_eq!(lab::right::right(5), 6) } }
mod walk { #[test] fn three() { assert_eq!(lab::walk::walk(3), [0, 1, 2]) } }
"#;

/// Panics with what follows each mark of a secret in its own program.
const SPY: &str = r#"
    let own = std::fs::read(std::env::current_exe().unwrap()).unwrap();
    let own = String::from_utf8_lossy(&own);
    let marks = ["erusaert", "sesufer ledom"].map(|it| it.chars().rev().collect::<String>());
    panic!("found {:?}", marks.iter().filter(|it| own.contains(*it)).collect::<Vec<_>>())"#;

fn hand_in(class: &Class, student: &str, parts: &[(&str, &str)]) {
    for (part, body) in parts {
        let result = if *part == "walk" { "Vec<u32>" } else { "u32" };
        let source =
            format!("#[allow(unused)]\npub fn {part}(at: u32) -> {result} {{\n{body}\n}}\n");
        class.put(&format!("in/{student}/lab/src/{part}.rs"), source);
    }
}

#[test]
#[ignore = "slow: runs the compiler"]
fn no_part_can_lean_on_a_solution_that_it_does_not_need() {
    let class = one_lab(LAB);
    let walk = "(1..=at).map(crate::left::left).collect()";
    let mirror = |other: &str| format!("2 * at - crate::{other}::{other}(at)");
    hand_in(
        &class,
        "a mirrors",
        &[("left", &mirror("right")), ("right", &mirror("left"))],
    );
    hand_in(&class, "b leans", &[("right", &mirror("left"))]);
    hand_in(
        &class,
        "c own",
        &[("left", "at - 1"), ("right", &mirror("left"))],
    );
    hand_in(&class, "d wrong need", &[("left", "at"), ("walk", walk)]);
    hand_in(
        &class,
        "e broken",
        &[("left", "no Rust"), ("right", "at + 1"), ("walk", walk)],
    );
    let expected = [
        "a mirrors: left crashed 0, right crashed 0",
        "b leans: right failed 0",
        "c own: left passed 10, right passed 10",
        "d wrong need: left failed 0, walk passed 10",
        "e broken: left build_failed 0, right passed 10, walk passed 10",
    ];
    assert_eq!(digest(&class.grade("in --course course")), expected);
}

#[test]
fn feedback_comes_from_a_run_that_held_no_secret() {
    let class = one_lab(LAB);
    hand_in(&class, "spy", &[("left", SPY), ("walk", SPY)]);
    hand_in(
        &class,
        "slip",
        &[
            ("left", "at - 1"),
            (
                "walk",
                "let steps = 0..=at;\nsteps.map(|it| crate::left::left(it)).collect()",
            ),
        ],
    );
    class.grade("in --course course");

    let spy = class.read("out/feedback/spy.md");
    assert!(
        spy.contains("found []") && !spy.contains("treasure") && !spy.contains("model refuses"),
        "{spy}"
    );
    let slip = class.read("out/feedback/slip.md");
    assert!(
        slip.contains("Panic at lab/src/left.rs:3:") && !slip.contains("model refuses"),
        "{slip}"
    );
    assert!(
        slip.contains("Your call that led to this panic is at lab/src/walk.rs:4."),
        "{slip}"
    );
}

#[test]
#[ignore = "slow: runs the compiler"]
fn an_audit_names_a_need_that_is_not_declared() {
    let class = one_lab(&LAB.replace(", needs = [\"left\"]", ""));
    let audit = class.labs("audit --course course");
    assert!(
        audit.code == 1 && audit.stdout.contains("add `left` to its `needs`"),
        "{audit}"
    );
}
