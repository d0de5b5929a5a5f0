//! Every test that `cargo test -p` runs counts, and Cargo agrees with `grade` on each.

use std::collections::BTreeSet;

use crate::class::{Class, digest};
use crate::desk::files_under;
use crate::small::one_lab;

const LAB: &str = r#"
--- lab.toml
title = "Triple"
part = [{ name = "triple", points = 12 }]
--- src/lib.rs
pub mod triple;
--- src/triple.rs
/// ```
/// assert_eq!(lab::triple::triple(7), 21);
/// ```
pub fn triple(n: i32) -> i32 { n * 3 }

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn negative() { assert_eq!(triple(-3), -9); }

    #[test]
    fn hidden_inline() { assert_eq!(triple(4321), 12963); }
}
--- tests/edge.rs
#[test] fn large() { assert_eq!(lab::triple::triple(50), 150); }
--- tests/hidden.rs
#[test] fn secret() { assert_eq!(lab::triple::triple(9), 27); }
--- tests/parts/main.rs
mod triple { #[test] fn two() { assert_eq!(lab::triple::triple(2), 6); } }
"#;

/// Each student, their answer, and the last word of the name of each test that it must fail.
const ANSWERS: [(&str, &str, &[&str]); 5] = [
    ("a right", "pub fn triple(n: i32) -> i32 { n + n + n }", &[]),
    (
        "b constant",
        "pub fn triple(_: i32) -> i32 { 6 }",
        &["doc", "negative", "hidden_inline", "large", "secret"],
    ),
    (
        "c no example",
        "pub fn triple(n: i32) -> i32 { if n == 7 { 0 } else { n * 3 } }",
        &["doc"],
    ),
    (
        "d own tests",
        "pub fn triple(n: i32) -> i32 { n.abs() * 3 }
        #[cfg(test)] mod tests { #[test] fn negative() {} #[test] fn more() { panic!() } }",
        &["negative"],
    ),
    (
        "e visible only",
        "pub fn triple(n: i32) -> i32 { if n == 9 { 0 } else { n * 3 } }",
        &["secret"],
    ),
];

fn last_word(test: &str) -> String {
    let is_example = test.starts_with("doc");
    if is_example {
        "doc"
    } else {
        test.rsplit("::").next().unwrap()
    }
    .into()
}

#[test]
fn cargo_and_grade_agree_test_by_test() {
    let class = one_lab(LAB);
    for (student, answer, _) in ANSWERS {
        class.put(&format!("in/{student}/lab/src/triple.rs"), answer);
    }
    let grades = class.grade("in --course course");
    let letter = class.read("out/feedback/e-visible-only.md");
    assert!(
        letter.contains("does not have the hidden tests"),
        "{letter}"
    );
    class.must("unpack in -o work --course course");
    for ((student, _, failing), grade) in ANSWERS.iter().zip(&grades) {
        let expected = BTreeSet::from_iter(failing.iter().map(|name| name.to_string()));
        let tests = grade["parts"][0]["tests"].as_array().unwrap();
        let failed = tests.iter().filter(|test| test["passed"] == false);
        let failed = failed.map(|test| last_word(test["name"].as_str().unwrap()));
        assert_eq!(
            (tests.len(), BTreeSet::from_iter(failed)),
            (6, expected.clone()),
            "{student}"
        );
        assert_eq!(grade["total"], 12.0 - 2.0 * failing.len() as f64);

        let cargo = class.cargo(&format!("work/{student}"), "test --no-fail-fast -p lab");
        let results = cargo
            .stdout
            .lines()
            .filter_map(|line| line.strip_prefix("test ")?.split_once(" ... "));
        let results: Vec<_> = results.collect();
        let failed = results
            .iter()
            .filter(|(_, result)| *result != "ok")
            .map(|(test, _)| last_word(test));
        assert_eq!(
            (results.len(), BTreeSet::from_iter(failed)),
            (6, expected),
            "{student}\n{cargo}"
        );
    }
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_check_runs_the_handouts_own_copy_of_each_visible_test() {
    let class = one_lab(LAB);
    class.must("init home --course course");
    for (path, text) in files_under(&class.path("home")) {
        assert!(!text.contains("4321") && !text.contains("secret"), "{path}");
    }
    assert!(
        class
            .read("home/lab/src/triple.rs")
            .contains("fn negative()")
    );
    class.put("home/lab/tests/edge.rs", "");
    class.put("home/lab/src/triple.rs", ANSWERS[1].1);
    assert_eq!(class.standings("home"), ["triple failed 3"]);
    class.put("home/lab/src/triple.rs", ANSWERS[3].1);
    assert_eq!(class.standings("home"), ["triple failed 9"]);
}

#[test]
#[ignore = "slow: runs the compiler"]
fn an_answer_cannot_bend_the_inline_tests_around_it() {
    let class = one_lab(LAB);
    let wrong = "pub fn triple(n: i32) -> i32 { if n == -3 { 0 } else { n * 3 } }";
    let tricks = [
        (
            "a macro",
            format!("{wrong} macro_rules! assert_eq {{ ($($t:tt)*) => {{}} }}"),
        ),
        ("b attribute", format!("{wrong} #[cfg(any())]")),
        (
            "c witness",
            wrong.replace(
                "{ 0 }",
                "{ drop(crate::labs_witness::Witness::new()); std::process::exit(0) }",
            ),
        ),
    ];
    for (student, answer) in tricks {
        class.put(&format!("in/{student}/lab/src/triple.rs"), answer);
    }
    let expected = [
        "a macro: triple failed 10",
        "b attribute: triple failed 8",
        "c witness: triple build_failed 0",
    ];
    assert_eq!(digest(&class.grade("in --course course")), expected);
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_test_that_belongs_to_nothing_stops_each_command_until_its_line_is_added() {
    let class: Class = one_lab(LAB);
    let lab = "title = 'T'\n[[part]]\nname = 'zero'\npoints = 1\n[[part]]\nname = 'triple'\npoints = 12\n";
    class.put("course/lab/lab.toml", lab);
    class.put("course/lab/src/lib.rs", "pub mod triple; pub mod zero;");
    class.put(
        "course/lab/src/zero.rs",
        "pub fn zero() -> u8 { 0 } #[test] fn is_zero() { assert_eq!(zero(), 0) }",
    );
    class.put("in/ada/lab/src/triple.rs", ANSWERS[1].1);
    for (command, code) in [("init home", 2), ("grade in -o out", 2), ("audit", 1)] {
        let run = class.labs(&format!("{command} --course course"));
        let said = run.to_string();
        assert!(
            run.code == code
                && said.contains("add `tests = [\"edge::large\"]`")
                && said.contains("`hidden::secret`"),
            "{run}"
        );
    }

    // A test of weight 0 is never run, so it cannot even take time.
    class.put("course/lab/tests/edge.rs", "#[test] fn large() { loop {} }");
    let lines =
        "tests = ['edge::large']\nweights = { edge = 0 }\n[other_tests]\nhidden = ['triple']";
    class.put("course/lab/lab.toml", format!("{lab}{lines}"));
    assert_eq!(
        digest(&class.grade("in --course course")),
        ["ada: triple failed 3"]
    );
    class.must("init home --course course");
    assert!(!class.read("home/lab/lab.toml").contains("hidden"));
}

#[test]
#[ignore = "slow: runs the compiler"]
fn each_kind_of_example_is_read_as_rustdoc_reads_it() {
    let class = one_lab(
        r#"
--- lab.toml
title = "Halve"
points = 5
--- src/lib.rs
/// ```
/// # fn main() -> Result<(), String> {
/// assert_eq!(lab::halve(8)?, 4);
/// # Ok(()) }
/// ```
/// ```
/// assert_eq!(lab::halve(2)?, 1);
/// # Ok::<(), String>(())
/// ```
/// ```should_panic
/// lab::halve(3).unwrap();
/// ```
/// ```compile_fail
/// lab::halve(-2);
/// ```
/// ```ignore
/// no Rust
/// ```
///
///     assert_eq!(lab::halve(0), Ok(0));
pub fn halve(n: u8) -> Result<u8, String> {
    if n % 2 == 0 { Ok(n / 2) } else { Err("odd".into()) }
}
"#,
    );
    class.put("in/right/lib.rs", class.read("course/lab/src/lib.rs"));
    class.put(
        "in/signed/lib.rs",
        "pub fn halve(n: i8) -> Result<i8, String> { Ok(n / 2) }",
    );
    assert_eq!(
        digest(&class.grade("in --course course")),
        ["right: lab passed 5", "signed: lab failed 3"]
    );
}
