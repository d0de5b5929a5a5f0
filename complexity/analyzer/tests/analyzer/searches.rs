//! Backtracking, and loops that end because of their data: their working, and their steps in Node.

use std::process::Command;

use complexity_analyzer::Analysis;
use rstest::rstest;

use crate::measured::output;
use crate::support::{analysis, entries, worst_in_form_of, written};

/// A count may drift this far from its class between two sizes. A factor of √n would drift further.
const DRIFT: f64 = 1.2;

const HELPERS: &str = "let steps;
const range = (n) => Array.from({ length: n }, (_, v) => v);
const factorial = (n) => (n < 2 ? 1 : n * factorial(n - 1));";

#[test]
#[ignore = "needs Node"]
fn node_takes_the_steps_that_are_claimed() {
    for (heading, text) in entries("measured/searches.txt") {
        let [name, class, sizes, value, call] = &heading[..] else {
            panic!("{heading:?}");
        };
        let found = worst_in_form_of(&analysis(&text), class);
        assert_eq!(found.as_ref(), Some(class), "{name}");
        let script = format!(
            "{HELPERS}\n{text}\nfor (const n of [{}]) {{ steps = 0; {call}; console.log(steps / ({value})); }}",
            sizes.replace(' ', ", ")
        );
        let shares = output(Command::new("node").args(["-e", &script]));
        let shares = Vec::from_iter(shares.lines().map(|line| line.parse::<f64>().unwrap()));
        let drift = shares[1] / shares[0];
        let keeps_pace = drift > 1.0 / DRIFT || class.starts_with("O(");
        assert!(drift < DRIFT && keeps_pace, "{name}: {shares:?}");
    }
}

#[rstest]
#[case("backtracking", "rs-salesman", "`visited` is 1")]
#[case("backtracking", "rs-salesman", "has at most len(cost) − 1 choices")]
#[case("backtracking", "c-permute-string", "`r` is the last index of `a`")]
#[case("backtracking", "cpp-parentheses", "closed never gets ahead of opened")]
#[case(
    "backtracking",
    "c-colours",
    "at most m more, and they go at most n deep"
)]
#[case("passes", "java-bubble-flag", "k such sweeps sort k items")]
#[case("passes", "py-gnome", "one pair of items fewer out of order")]
#[case(
    "passes",
    "java-borders-one-loop",
    "at least 0 and at most its own index"
)]
#[case("passes", "py-counting", "the counters add up to at most sum(count)")]
#[case("passes", "c-horspool", "m ≥ 1")]
fn the_working_gives_the_real_reason(#[case] file: &str, #[case] name: &str, #[case] reason: &str) {
    let all = entries(&format!("algorithms/{file}.txt"));
    let (_, text) = all.iter().find(|entry| entry.0[0] == name).unwrap();
    let report = written(Analysis::write_text, &analysis(text), &[]);
    assert!(report.contains(reason), "{report}");
}
