//! An instructor adds a lab of their own by following the manual, and changes no code.

use crate::class::{Class, digest};
use crate::desk::files_under;
use crate::solutions::repository;
use crate::structures::edit;

fn manual() -> String {
    std::fs::read_to_string(repository().join("docs/new-lab.md")).unwrap()
}

/// Each file of the `course` that the manual builds: a line with its path, and then a block of code.
fn files_in_the_manual(course: &str) -> Vec<(String, String)> {
    let file = |section: &str| {
        let (path, rest) = section.split_once("`:\n\n```")?;
        let text = rest.split_once('\n')?.1.split_once("\n```")?.0;
        Some((path.to_string(), format!("{text}\n")))
    };
    manual()
        .split(&format!("\n`{course}/"))
        .skip(1)
        .filter_map(file)
        .collect()
}

#[test]
#[ignore = "slow: runs the compiler"]
fn the_manuals_lab_goes_from_init_through_audit_to_grades() {
    let class = Class::new();
    for (path, text) in files_in_the_manual("words") {
        class.put(&format!("words/{path}"), &text);
    }
    for (path, text) in files_in_the_manual("course") {
        class.put(&format!("course/{path}"), &text);
        if path.contains("/src/") {
            for student in ["right", "wraps"] {
                class.put(&format!("submissions/{student}/{path}"), &text);
            }
        }
    }
    class.put(
        "submissions/right/calculator/tests/mine.rs",
        "#[test]\nfn order() { assert_eq!(calculator::evaluate(\"5 3 -\"), Ok(2)); }",
    );
    edit(
        &class,
        "submissions/wraps/calculator/src/rpn.rs",
        "i32::checked_add(a, b)",
        "Some(i32::wrapping_add(a, b))",
    );
    assert_eq!(class.labs("init submissions/blank --course course").code, 0);

    let manual = manual();
    let commands = Vec::from_iter(manual.lines().filter_map(|line| line.strip_prefix("labs ")));
    assert_eq!(commands.len(), 5);
    for command in commands {
        let run = class.labs(command);
        assert_eq!(run.code, 0, "{run}");
    }

    for (path, text) in files_under(&class.path("handout")) {
        let telltales = [
            "Node",
            "checked_sub",
            "split_whitespace",
            "on top",
            "hidden_",
            "2147483647",
            "swapped",
        ];
        assert_eq!(
            telltales.iter().find(|it| text.contains(*it)),
            None,
            "{path}"
        );
    }
    let grades: serde_json::Value =
        serde_json::from_str(&class.read("grades/grades.json")).unwrap();
    let expected = [
        "blank: ",
        // All 6 points, and 1 for catching one fault of the two.
        "right: stack passed 4, rpn passed 7",
        // The hidden test weighs 2 of 6.
        "wraps: stack passed 4, rpn failed 4",
    ];
    assert_eq!(digest(grades["submissions"].as_array().unwrap()), expected);
    assert!(
        class
            .read("grades/feedback/right.md")
            .contains("a line with too many numbers")
    );
    let feedback = class.read("grades/feedback/wraps.md");
    assert!(
        feedback.contains("Hidden tests that did not pass: 1.") && !feedback.contains("2147483647"),
        "{feedback}"
    );
}
