//! `labs trace`, and what the labs themselves tell a student.

use std::fs;

use crate::desk::Desk;
use crate::solutions::{LABS, PLAIN_TOUR, check_with, edited, repository, solution};
use crate::support::Run;

const KNIGHTS: &str = "knights --solved location,number_of_neighbors,get_neighbor";

/// The plain search with its call of `watch`, and with `old` replaced.
fn watched(old: &str, new: &str) -> String {
    let source = PLAIN_TOUR.replace("path.push(at);", "path.push(at); crate::watch(&path);");
    assert!(source.contains(old), "nothing to edit in {old:?}");
    source.replace(old, new)
}

#[track_caller]
fn expect(run: Run, code: i32, words: &str) {
    let said = format!("{}{}", run.stdout, run.stderr);
    assert!(run.code == code && said.contains(words), "{run}");
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_tour_is_traced_from_the_starter_to_the_answer() {
    let desk = Desk::new(KNIGHTS);
    expect(desk.labs("trace knights_tour"), 2, "not started");
    expect(
        desk.labs("trace get_neighbor"),
        2,
        "these parts do: knights_tour",
    );
    desk.write("knights_tour", PLAIN_TOUR);
    expect(desk.labs("trace knights_tour"), 2, "crate::watch(&path);");

    desk.write("knights_tour", watched("1..=number", "1..number"));
    insta::assert_snapshot!(desk.labs("trace knights_tour 3x4"));
    expect(
        desk.labs("trace knights_tour -o knights/README.md"),
        2,
        "part of a lab",
    );

    desk.write(
        "knights_tour",
        watched("path.pop();", "path.pop(); println!(\"back\");"),
    );
    let right = desk.labs("trace knights_tour 3x4 --format json");
    let report = right.json();
    assert!(right.code == 0 && report["finding"].is_null(), "{right}");
    assert!(
        report["hops"] == 61 && report["backtracks"] == 50,
        "{right}"
    );

    // As handed out before there were traces.
    let lab = desk.read("knights/lab.toml");
    let without = lab.split_once("[[trace]]").unwrap().0;
    fs::write(desk.root.join("knights/lab.toml"), without).unwrap();
    expect(desk.labs("trace knights_tour"), 2, "newer handout");
}

#[test]
#[ignore = "slow: waits for searches that never end"]
fn a_search_that_never_returns_still_gives_a_finding_and_a_page() {
    let desk = Desk::new(KNIGHTS);
    let on_backing_up = |code: &str| watched("path.pop();", &format!("{code}; path.pop();"));
    let overflow = "fn down(n: usize) -> usize { down(n + 1) + 1 } down(0)";
    for (source, code, words) in [
        (
            on_backing_up("path[99]"),
            1,
            "panicked at knights/src/knights_tour.rs",
        ),
        (on_backing_up(overflow), 1, "overflowed the stack"),
        (
            on_backing_up("while path.len() > 0 {}"),
            1,
            "stopped moving",
        ),
        (
            on_backing_up("std::process::exit(0)"),
            1,
            "ended the program",
        ),
        (on_backing_up("todo!()"), 2, "reached the `todo!`"),
        (watched("== 0 &&", "< 99 &&"), 1, "twice"),
        (
            watched(
                "for t in 1..=number_of_neighbors(board, at)",
                "for t in (1..=number_of_neighbors(board, at)).cycle()",
            ),
            1,
            "endless loop that makes no hop",
        ),
        (on_backing_up("()"), 3, "No step had gone wrong"),
        (solution("knights_tour"), 0, "Nothing went wrong"),
    ] {
        desk.write("knights_tour", source);
        expect(
            desk.labs("trace knights_tour 8 --time-limit 2s -o replay.html"),
            code,
            words,
        );
        assert!(desk.read("replay.html").len() < 2_000_000);
    }
    // The model starts again several times on this board.
    expect(desk.labs("trace knights_tour 4x20"), 0, "2,950");
}

#[test]
#[ignore = "slow: replays twelve million steps, twice"]
fn a_plain_search_of_6x6_finishes_with_or_without_a_call_after_pop() {
    let desk = Desk::new(KNIGHTS);
    for pop in ["path.pop();", "path.pop(); crate::watch(&path);"] {
        desk.write("knights_tour", watched("path.pop();", pop));
        let run = desk.labs("trace knights_tour 6x6 --format json");
        let report = run.json();
        assert!(
            run.code == 0 && report["hops"] == report["others"][0]["hops"],
            "{run}"
        );
    }
}

#[test]
#[ignore = "slow: runs the compiler"]
fn the_queens_are_traced_as_they_are() {
    let desk = Desk::new("queens --solved queens");
    let report = desk.labs("trace position --format json").json();
    assert!(
        report["finding"].is_null() && report["hops"] == 113,
        "{report}"
    );
    // The lab's tests count 3,736 configurations.
    let report = desk.labs("trace odometer --format json").json();
    assert!(
        report["finding"].is_null() && report["hops"] == 3735,
        "{report}"
    );
    assert_eq!(report["others"][1]["hops"], 3735);

    desk.write(
        "odometer",
        edited("odometer", "squares[index + 1..].fill(0);", ""),
    );
    desk.write("lower_left", edited("lower_left", "1..=col", "1..col"));
    desk.write("upper_left", check_with("upper_left", "todo!()"));
    insta::assert_snapshot!(format!(
        "{}\n{}",
        desk.labs("trace lower_left 4"),
        desk.labs("trace odometer")
    ));
}

#[test]
#[ignore = "slow: waits for tests and an example that run out of time"]
fn a_failure_leads_somewhere() {
    let desk = Desk::new("knights complexity --solved location,number_of_neighbors,get_neighbor");
    let count = |body: &str| {
        format!(
            "pub fn count(n: u64) -> u128 {{ let n = n as u128; {body} }}\n\
             pub fn growth() -> crate::Growth {{ crate::Growth::Cubic }}"
        )
    };
    desk.write(
        "min_loop",
        count("if n > 10 { 10 * n - 45 } else { (0..n).sum() }"),
    );
    desk.write("max_loop", count("(0..n).map(|i| i.max(10)).sum()"));
    expect(desk.labs("check min_loop"), 1, "count(11)");
    expect(desk.labs("check max_loop"), 1, "needs a formula");
    desk.write("min_loop", count("10 * n - 55"));
    expect(desk.labs("check min_loop"), 1, "count(0)");

    desk.write(
        "knights_tour",
        watched("let mut path", "step_on[1][1] = 0; let mut path"),
    );
    expect(desk.labs("check knights_tour"), 1, "knights_tour(1, 1)");
    desk.write("knights_tour", watched("path.pop();", "path.pop();"));
    let plain = desk.labs("check knights_tour");
    assert!(plain.stdout.contains("danger of being cut off"), "{plain}");
    // The sheet gives this limit for the bonus.
    expect(plain, 0, "after 1 s");
    let example = desk.cargo("run -q -p knights --example tour 10 10");
    expect(example, 3, "will not finish this board");
}

#[test]
fn each_sheet_gives_the_true_points_and_limits() {
    for lab in LABS {
        let read = |file: &str| fs::read_to_string(repository().join(lab).join(file)).unwrap();
        let sheet = read("README.md").replace('\n', " ");
        let says = |words: String| assert!(sheet.contains(&words), "{lab} should say: {words}");
        let settings: toml::Table = toml::from_str(&read("lab.toml")).unwrap();
        let number = |entry: &toml::Value, key| entry.get(key).and_then(toml::Value::as_integer);
        for part in settings["part"].as_array().unwrap() {
            let (name, points) = (part["name"].as_str().unwrap(), &part["points"]);
            says(format!(
                "| `{name}` | {points} | {} |",
                number(part, "seconds").unwrap_or(1)
            ));
            if let Some(bonus) = number(part, "bonus") {
                says(format!("The bonus is worth {bonus} more"));
            }
        }
        let questions = settings["question"].as_array().unwrap().iter();
        let written: i64 = questions.filter_map(|it| number(it, "points")).sum();
        if written > 0 {
            says(format!("The written answers are worth {written} points"));
        }
        let support = read("tests/parts/support.rs");
        let limit = support.split("from_secs(").nth(1).unwrap();
        says(format!(
            "stops a test after {} seconds",
            limit.split_once(')').unwrap().0
        ));
    }
}
