use rstest::rstest;

use super::*;
use crate::Course;

const LAB: &str = "title = 'T'
part = [
  { name = 'push', points = 1, tests = ['edge::large'], weights = { doc = 0, 'tests::inline' = 3 } },
  { name = 'push_all', points = 1 },
]
other_tests = { given = [] }";

const PUSH: &str = "/// ```
/// # use a::push;
/// push();
/// ```
/// ```text
/// a picture
/// ```
/// ```compile_fail
/// a::push(1);
/// ```
pub fn push() {}
#[cfg(test)] mod tests { #[test] fn inline() {} #[test] fn hidden_inline() {} }
#[cfg(test)] mod more;";

fn course() -> Course {
    let files = [
        ("x/a/lab.toml", LAB),
        (
            "x/a/src/lib.rs",
            "//! ```\n//! a::push()\n//! ```\nmod push; mod push_all;",
        ),
        ("x/a/src/push.rs", PUSH),
        ("x/a/src/push/more.rs", "#[tokio::test] async fn waits() {}"),
        ("x/a/src/push_all.rs", ""),
        (
            "x/a/tests/edge.rs",
            "#[test] fn large() {} #[test] fn small() {} #[test] fn test_push_all() {}",
        ),
        ("x/a/tests/mine.rs", "#[test] fn own() {}"),
        (
            "x/a/tests/parts/main.rs",
            "mod given; mod push { #[rstest] fn table() {} }",
        ),
        (
            "x/a/tests/parts/given.rs",
            "#[test] fn push_is_exported() {}",
        ),
    ];
    Course::from_files(&files.map(|(path, text)| (path, text.as_bytes()))).unwrap()
}

#[test]
fn every_test_that_cargo_runs_is_found_with_its_owner_and_weight() {
    let course = course();
    let lab = &course.labs[0];
    let describe = |written: &Written| {
        let test = &written.test;
        let owner = match lab.owner(test) {
            Owner::Part(part) => format!("{} {}", part.name, lab.weight(part, test)),
            Owner::Other(_) => "other".into(),
            Owner::Nobody => "nobody".into(),
        };
        format!(
            "{}: {owner}{}",
            test.name,
            if test.is_hidden { " hidden" } else { "" }
        )
    };
    let expected = [
        "push::tests::inline: push 3",
        "push::tests::hidden_inline: push 1 hidden",
        "push::more::waits: push 1",
        "edge::large: push 1",
        "edge::small: nobody",
        "edge::test_push_all: push_all 1",
        "push::table: push 1",
        "given::push_is_exported: other",
        "doc: nobody",
        "doc::push::push: push 0",
        "doc::push::push::example_2: push 0",
    ];
    let layout = Layout::of(&course.files, lab);
    assert_eq!(Vec::from_iter(layout.tests.iter().map(describe)), expected);
    assert_eq!(
        layout.tests[9].example().unwrap().code,
        "use a::push;\npush();\n"
    );
}

#[test]
fn a_test_that_belongs_to_nothing_is_named_with_the_line_to_add() {
    let error = course().require_complete().unwrap_err().to_string();
    let expected = "x/a/tests/edge.rs:1: the test `edge::small` belongs to no part. In x/a/lab.toml, add \
                    `tests = [\"edge::small\"]` to the part that it tests, or add `\"edge\" = []` under \
                    `[other_tests]` if it earns no points";
    assert!(error.lines().any(|line| line == expected), "{error}");
}

#[test]
fn a_file_of_tests_is_not_one_that_the_student_writes() {
    let course = course();
    let sources = course.sources(course.part("push").unwrap());
    assert_eq!(Vec::from_iter(sources.keys()), ["x/a/src/push.rs"]);
}

#[rstest]
#[case("a/src/lib.rs", "../README.md", "a/README.md")]
#[case("Cargo.toml", "./src/main.rs", "src/main.rs")]
#[case("a/Cargo.toml", "../../b", "../b")]
fn a_path_is_read_from_beside_a_file(#[case] file: &str, #[case] path: &str, #[case] whole: &str) {
    assert_eq!(beside(file, path), whole);
}
