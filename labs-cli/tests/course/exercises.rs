//! Exercises of the kinds that public courses have: with no test, with data, or in a crate that
//! holds other assignments.

use crate::class::{Class, digest};
use crate::small::one_lab;

/// Each of `answers` is a student, their `file`, and what `check` and `grade` must both say of it.
fn assert_judged(class: &Class, file: &str, answers: &[(&str, String, &str)]) {
    class.must("audit --course course");
    class.must("init home --course course");
    let mut expected = Vec::new();
    for (student, answer, result) in answers {
        class.put(&format!("in/{student}/lab/{file}"), answer);
        class.put(&format!("home/lab/{file}"), answer);
        assert_eq!(class.standings("home"), [*result], "{answer}");
        expected.push(format!("{student}: {result}"));
    }
    assert_eq!(digest(&class.grade("in --course course")), expected);
}

#[test]
#[ignore = "slow: runs the compiler"]
fn with_no_test_the_task_is_to_make_the_starter_compile() {
    let starter = "pub fn both(it: String) -> (String, String) { (it, it) }\nfn unused() {}";
    let solution = starter.replace("(it, it)", "(it.clone(), it)");
    let class = one_lab(&format!(
        "--- lab.toml\ntitle = 'Both'\npart = [{{ points = 2, files = ['src/lib.rs'], may_remove = ['fn', 'unused'] }}]\n\
         --- src/lib.rs\n{solution}\n--- starters/lib.rs\n{starter}\n\
         --- src/main.rs\nfn main() {{ let (_, _): (String, String) = lab::both(String::new()); }}"
    ));
    let answers = [
        (
            "another_way",
            "pub fn both(it: String) -> (String, String) { (it.to_owned(), it) }".into(),
            "lab passed 2",
        ),
        (
            "breaks_main",
            solution.replace("pub fn", "pub(crate) fn"),
            "lab build_failed 0",
        ),
        (
            "stub",
            starter.replace("(it, it)", "todo!()"),
            "lab failed 0",
        ),
        (
            "tested",
            format!("{solution}\n#[test] fn mine() -> Result<(), String> {{ Ok(()) }}"),
            "lab passed 2",
        ),
        (
            "unchecked",
            format!(
                "#![allow(warnings)]\n{}",
                starter.replace("(it, it)", "loop {} (it, it)")
            ),
            "lab failed 0",
        ),
    ];
    assert_judged(&class, "src/lib.rs", &answers);
    let feedback = class.read("out/feedback/stub.md");
    assert!(feedback.contains("has these words: `it`."), "{feedback}");
    class.put("home/lab/src/lib.rs", starter);
    assert_eq!(class.standings("home"), ["lab not_started 0"]);
    class.put("untouched/ada/lab/src/lib.rs", starter);
    class.labs("grade untouched -o first --course course");
    let feedback = class.read("first/feedback/ada.md");
    assert!(feedback.contains("and fix the error above"), "{feedback}");

    class.put(
        "course/lab/starters/lib.rs",
        starter.replace("(it, it)", "todo!()"),
    );
    let audit = class.labs("audit --course course");
    assert!(audit.stdout.contains("its starter compiles"), "{audit}");
    assert_ne!(class.labs("grade in -o again --course course").code, 0);
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_part_may_quote_its_data_but_not_ask_whether_it_is_tested() {
    let solution = "const WORDS: &str = include_str!(\"../data/words.txt\");\n\
                    pub fn count() -> usize { WORDS.lines().count() }";
    let class = one_lab(&format!(
        r#"
--- lab.toml
title = "Words"
part = [{{ points = 3, given = ["WORDS"] }}]
--- data/words.txt
a "b"
c
--- data/answer.txt
2
--- src/lib.rs
{solution}
--- tests/it.rs
#[test] fn saved() {{
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("new");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("count"), lab::count().to_string()).unwrap();
    assert_eq!(std::fs::read(folder.join("count")).unwrap(), b"2");
}}
#[test] fn hidden() {{ assert_eq!(format!("{{}}\n", lab::count()), include_str!("../data/answer.txt")) }}
"#
    ));
    let answers = [
        ("honest", solution.into(), "lab passed 3"),
        (
            "peeks",
            solution.replace("words.txt", "answer.txt"),
            "lab refused 0",
        ),
        (
            "two_faced",
            "pub fn count() -> usize { if cfg!(test) { 2 } else { 0 } }".into(),
            "lab refused 0",
        ),
    ];
    assert_judged(&class, "src/lib.rs", &answers);
}

#[test]
#[ignore = "slow: runs the compiler"]
fn the_crate_may_hold_other_assignments_that_are_not_solved() {
    let class = one_lab(
        r#"
--- lab.toml
title = "Week 1"
part = [{ name = "one", points = 1 }]
other_tests = { two = [], "doc::two" = [] }
--- src/lib.rs
#![deny(warnings, unsafe_code)]
pub mod one;
pub mod two;
--- src/one.rs
pub fn one() -> u8 { 1 }
#[test] fn is_one() { assert_eq!(one(), 1) }
--- src/two.rs
/// ```
/// assert_eq!(lab::two::two(), 2);
/// ```
///
/// ```
/// lab::two::two("as it once was");
/// ```
pub fn two() -> u8 { todo!() }
#[test] fn is_two() { assert_eq!(two(), 2) }
"#,
    );
    let answers = [
        ("ada", "pub fn one() -> u8 { 1 }".into(), "one passed 1"),
        ("bo", "#[allow(unsafe_code)] pub fn one() -> u8 { unsafe { *(&raw const ONE) } } static ONE: u8 = 1;".into(), "one build_failed 0"),
    ];
    assert_judged(&class, "src/one.rs", &answers);

    // A wrong result is still the author's mistake.
    let wrong = class.read("course/lab/src/two.rs").replace("todo!()", "3");
    class.put("course/lab/src/two.rs", wrong);
    let audit = class.labs("audit --course course");
    assert_eq!(
        audit.stdout.matches("the solved course fails").count(),
        3,
        "{audit}"
    );
}

#[test]
#[ignore = "slow: runs the compiler"]
fn an_open_test_gets_its_data_and_no_more() {
    let class = one_lab(
        r#"
--- src/lib.rs
pub fn size(text: &str) -> usize { text.trim().len() }
--- cases/1.txt
a
--- cases/2.txt
bb
--- tests/it.rs
fn case(n: usize) { assert_eq!(lab::size(&std::fs::read_to_string(format!("cases/{n}.txt")).unwrap()), n) }
#[test] fn first() { case(1) }
#[test] fn hidden_second() { case(2) }
"#,
    );
    let list = |files: &str| {
        let text = format!("title = 'Sizes'\npoints = 2\nopen_data = [{files}]");
        class.put("course/lab/lab.toml", text);
    };
    list("");
    let audit = class.labs("audit --course course");
    assert!(
        audit.stdout.contains("no student could pass `it::first`"),
        "{audit}"
    );

    list("'cases/1.txt'");
    class.must("init home --course course");
    assert!(class.path("home/lab/cases/1.txt").exists());
    assert!(!class.path("home/lab/cases/2.txt").exists());
    class.put("in/ada/lab/src/lib.rs", class.read("course/lab/src/lib.rs"));
    assert_eq!(
        digest(&class.grade("in --course course")),
        ["ada: lab passed 2"]
    );
}
