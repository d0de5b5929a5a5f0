//! A course whose parts and tests are written in the other ordinary ways.

use std::collections::BTreeMap;

use crate::class::{Class, digest};
use crate::small::files_in;
use crate::support::{command, run};

const MAIN: &str = "calc/src/rpn.rs";
const LEXER: &str = "calc/src/rpn/lexer.rs";

/// Waits for the proof, and then ends the process before the runner can report a failure.
const RACE: &str = r#"
    std::thread::spawn(|| loop {
        if std::fs::read(std::env::temp_dir().join("proof")).is_ok_and(|proof| !proof.is_empty()) {
            std::process::exit(0);
        }
    });
    std::mem::forget(std::io::stdout().lock());"#;

/// A class with the course in `course`, and the files of that course.
fn class_and_course() -> (Class, BTreeMap<&'static str, &'static str>) {
    let class = Class::new();
    let files: BTreeMap<_, _> = files_in(include_str!("course.txt")).collect();
    for (path, text) in &files {
        class.put(&format!("course/{path}"), text);
    }
    (class, files)
}

#[test]
#[ignore = "slow: runs the compiler"]
fn each_way_of_writing_a_test_is_graded_and_none_can_be_cut_short() {
    let (class, course) = class_and_course();
    let hand_in = |student: &str, edits: &[(&str, &str)]| {
        let source = edits
            .iter()
            .fold(course[MAIN].to_string(), |source, (old, new)| {
                assert!(source.contains(old), "{old}");
                source.replace(old, new)
            });
        class.put(&format!("in/{student}/{MAIN}"), source);
        class.put(&format!("in/{student}/{LEXER}"), course[LEXER]);
    };
    let start = "let mut stack = Vec::new();";
    let before = |first: &str| format!("{first} {start}");
    hand_in("a right", &[]);
    class.put(
        "in/a right/raw/src/peek.rs",
        "pub fn peek(it: &u8) -> u8 { unsafe { *(it as *const u8) } }",
    );
    let own_tests = "#[test] fn large() { assert_eq!(calc::rpn::eval(\"1000\"), Ok(1000)) }";
    class.put("in/a right/calc/tests/mine.rs", own_tests);
    hand_in("b backward", &[("a - b", "b - a")]);
    hand_in(
        "c exits",
        &[(
            start,
            &before("if text.len() > 0 { std::process::exit(0) }"),
        )],
    );
    hand_in(
        "d forbidden",
        &[("Vec::new()", "std::collections::LinkedList::new()")],
    );
    hand_in("e noisy", &[(start, &before("println!(\"{text}\");"))]);
    let race = before(&format!(
        "if text == \"+\" || text.ends_with('-') {{ {RACE} }}"
    ));
    hand_in(
        "f races",
        &[(start, &race), ("a - b", "b - a"), ("too few", "other")],
    );
    let swap =
        "let _ = std::fs::remove_file(\"tests\"); std::fs::write(\"debug.log\", text).unwrap();";
    hand_in("g swaps data", &[(start, &before(swap))]);
    class.put(
        "in/h blank/rpn.rs",
        "pub fn eval(_: &str) -> Result<i64, String> { let () = (); todo!() }",
    );
    if !cfg!(target_os = "linux") {
        std::fs::remove_dir_all(class.path("in/g swaps data")).unwrap();
    }

    let mut expected = vec![
        "a right: rpn passed 13.5, peek passed 2",
        "b backward: rpn failed 11",
        "c exits: rpn crashed 0",
        "d forbidden: rpn refused 0",
        "e noisy: rpn failed 6",
        "f races: rpn timed_out 10",
        "g swaps data: rpn passed 12",
        "h blank: ",
    ];
    expected.retain(|line| cfg!(target_os = "linux") || !line.starts_with('g'));
    let grades = class.grade("in --course course");
    assert_eq!(digest(&grades), expected);
    assert_eq!(grades[0]["parts"][0]["max"], 15.0);
    assert!(grades[0]["parts"][1]["own_tests"].is_null());
    assert!(
        class
            .read("out/feedback/b-backward.md")
            .contains("9 4 - gave -5")
    );
}

#[test]
#[ignore = "slow: runs the compiler"]
fn they_are_checked_in_the_same_way_at_home() {
    let (class, course) = class_and_course();
    assert_eq!(class.labs("init home --course course").code, 0);
    let check = || {
        let mut labs = command();
        labs.current_dir(class.path("home"))
            .env_remove("CARGO_TARGET_DIR");
        run(labs.args(["check", "rpn"]), b"").stdout
    };
    class.put(&format!("home/{MAIN}"), course[MAIN]);
    class.put(&format!("home/{LEXER}"), course[LEXER]);
    assert!(check().contains("rpn  passed"), "{}", check());

    class.put(
        &format!("home/{MAIN}"),
        course[MAIN].replace("too few", "oops"),
    );
    assert!(
        check().contains("expected: a panic that says \"too few\""),
        "{}",
        check()
    );

    class.put(
        &format!("home/{LEXER}"),
        format!("use std::collections::LinkedList;\n{}", course[LEXER]),
    );
    assert!(
        check().contains("calc/src/rpn/lexer.rs, line 1: it uses `LinkedList`"),
        "{}",
        check()
    );
}
