//! Checks a lab's list of tests against its `lab.toml`, its handout and rustdoc.

use labs_course::source::has_todo;
use labs_course::{Course, Lab, Layout, Problem, Test};
use labs_runner::harness::outcome::shorten;
use labs_runner::harness::panic::{is_todo, split_at_panic};
use labs_runner::harness::process::Finished;

use super::places::at_test;

pub(super) fn compare_tests(
    course: &Course,
    lab: &Lab,
    solved: &[Test],
    handed_out: &[Test],
    problems: &mut Vec<Problem>,
) {
    for test in handed_out.iter().filter(|test| test.is_hidden) {
        let text = format!(
            "the hidden test `{}` is handed out; define it inside a `mod hidden {{ … }}`",
            test.name
        );
        problems.push(at_test(course, lab, test, text));
    }
    for part in &lab.parts {
        let own = |tests: &[Test]| {
            Vec::from_iter(tests.iter().filter(|it| it.belongs_to(part, lab)).cloned())
        };
        let (solved, handed_out) = (own(solved), own(handed_out));
        // An example goes with its item, where the starter leaves that out.
        let visible = |tests: &[Test]| {
            tests
                .iter()
                .filter(|it| !it.is_hidden && !it.name.starts_with("doc::"))
                .count()
        };
        let are_graded = |tests: &[Test]| {
            tests
                .iter()
                .any(|it| !it.is_bonus && lab.graded_part(it).is_some())
        };
        let text = if visible(&handed_out) < visible(&solved) {
            format!(
                "some tests of `{}` are removed from the handout together with a hidden one; define the hidden one in a separate macro call",
                part.name
            )
        } else if are_graded(&solved) && !are_graded(&handed_out) {
            format!(
                "all the tests of `{}` are hidden, so a student cannot check it; make at least one visible",
                part.name
            )
        } else {
            continue;
        };
        problems.push(at_test(course, lab, &solved[0], text));
    }
}

/// Each part must have tests, and each name in `lab.toml` a test.
pub(super) fn check_suite(course: &Course, lab: &Lab, tests: &[Test], problems: &mut Vec<Problem>) {
    for part in &lab.parts {
        let own = || tests.iter().filter(|it| it.belongs_to(part, lab));
        // Whether a starter that was written by hand compiles is seen later.
        if !own().any(|it| !it.is_bonus && lab.weight(part, it) > 0.0)
            && course.hand_written(part).is_empty()
        {
            let text = format!(
                "`{0}` has no graded tests; write some without #[ignore], in its files or in a module `{0}`, or list them under `tests`",
                part.name
            );
            problems.push(course.problem_with(lab, &part.name, text));
        }
        for key in part
            .weights
            .keys()
            .filter(|key| !own().any(|test| lab.weighs(part, key, test)))
        {
            let text = format!(
                "`{}` has no graded test called `{key}`; fix or remove its weight",
                part.name
            );
            problems.push(course.problem_with(lab, key, text));
        }
        for key in part
            .tests
            .iter()
            .filter(|key| !own().any(|test| test.is_named_by(key, lab)))
        {
            let text = format!(
                "there is no test called `{key}`; fix it, or remove it from the `tests` of `{}`",
                part.name
            );
            problems.push(course.problem_with(lab, key, text));
        }
    }
}

/// Tells whether the first panic in the `output` of a test is a `todo!`. A test that is no part's
/// may well meet one, since the crate may hold other assignments that are not solved.
pub(super) fn stops_at_a_gap(output: &str) -> bool {
    is_todo(split_at_panic(output).1)
}

/// Compares the examples in `layout` with those that rustdoc has `run`, in the solved course.
pub(super) fn check_examples(
    course: &Course,
    lab: &Lab,
    layout: &Layout,
    run: &Finished,
    problems: &mut Vec<Problem>,
) {
    let examples = || layout.tests.iter().filter(|it| it.example().is_some());
    let results = run
        .stdout
        .lines()
        .filter_map(|line| line.strip_prefix("test ")?.rsplit_once(" ... "));
    let results: Vec<(&str, &str)> = results
        .filter(|(_, result)| !result.starts_with("ignored"))
        .collect();
    if results.is_empty() && !run.succeeded() {
        let text = format!(
            "`cargo test --doc` fails for the solved course:\n{}",
            shorten(&run.stderr)
        );
        return problems.push(Problem::in_file(&lab.manifest_file(), text));
    }
    if results.len() > examples().count() {
        let text = format!(
            "rustdoc finds {} examples to test, but only {} can be read for grading; write each in a `///` comment outside any macro",
            results.len(),
            examples().count()
        );
        problems.push(Problem::in_file(&lab.manifest_file(), text));
    }
    for (name, _) in results.iter().filter(|(_, result)| *result != "ok") {
        let said = run.stdout.split("\n---- ").find(|it| it.starts_with(name));
        if said.is_some_and(stops_at_a_gap) {
            continue;
        }
        let name = name.replace('\\', "/");
        let written = examples().find(|it| {
            name.starts_with(&it.test.file) && name.contains(&format!("(line {})", it.line))
        });
        let text =
            format!("the solved course fails the example {name}; run it with `cargo test --doc`");
        problems.extend(match written {
            // Grading the solutions reports this one.
            Some(it) if lab.graded_part(&it.test).is_some() => None,
            // It is in another assignment, which is not solved yet.
            Some(it)
                if lab.owner(&it.test).part().is_none()
                    && has_todo(&course.text(&it.test.file)) =>
            {
                None
            }
            Some(it) => Some(Problem::at(&it.test.file, it.line, text)),
            None => Some(Problem::in_file(&lab.manifest_file(), text)),
        });
    }
}
