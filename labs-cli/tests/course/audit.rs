//! `labs audit`.

use crate::class::Class;
use crate::structures::{copy_of_the_course, edit};

#[test]
#[ignore = "slow: grades every starter and every fault"]
fn the_built_in_course_is_sound() {
    let audit = Class::new().labs("audit");
    assert!(
        audit.code == 0 && audit.stdout.contains("The audit passed"),
        "{audit}"
    );
}

#[test]
#[ignore = "slow: builds the course many times"]
fn one_run_finds_every_problem() {
    let class = copy_of_the_course();
    // Each edit spoils the course in one way: where that must be reported, and how.
    let spoilers = [
        (
            "lists/src/stack.rs",
            "Some(node.value)",
            "crate::spare(); Vec::from([node.value]).pop()",
            "lists/src/stack.rs:35",
            "would be refused",
        ),
        (
            "lists/src/lib.rs",
            "mod stack;",
            "mod stack;\nfn spare() {}",
            "lists/src/lib.rs:6",
            "gets a warning",
        ),
        (
            "lists/tests/parts/ring.rs",
            "0xFF]",
            "0xFE]",
            "lists/tests/parts/ring.rs:11",
            "the solution in lists/src/ring.rs fails",
        ),
        (
            "lists/tests/parts/main.rs",
            "mod literal {",
            "mod literal {\n#[test] fn free() {}",
            "lists/tests/parts/main.rs:5",
            "the starter of `literal` passes",
        ),
        (
            "lists/lab.toml",
            "hidden_a_long",
            "hidden_long",
            "lists/lab.toml:10",
            "no graded test called",
        ),
        (
            "lists/lab.toml",
            "\"Dropping\"",
            "\"Drops\"",
            "lists/lab.toml:22",
            "does not ask this question",
        ),
        (
            "trees/src/heap/mod.rs",
            "mod sift",
            "pub fn odd() -> impl std::ops::Neg { 1 }\nmod sift",
            "trees/src/heap/mod.rs:3",
            "no starter can be generated",
        ),
        (
            "trees/faults/search_tree.toml",
            "=> right.insert(value)\"",
            "=> !true\"",
            "trees/faults/search_tree.toml:4",
            "passes every graded test",
        ),
        (
            "trees/faults/search_tree.toml",
            "let _ = left;",
            "let _ = lift;",
            "trees/faults/search_tree.toml:9",
            "cannot be run",
        ),
        (
            "raw/src/queue.rs",
            "self.back = cell;",
            "self.back = sell;",
            "raw/src/queue.rs:36",
            "does not compile",
        ),
    ];
    for (file, old, new, ..) in spoilers {
        edit(&class, &format!("course/{file}"), old, new);
    }
    let audit = class.labs("audit --course course");
    for (.., place, text) in spoilers {
        let is_it = |line: &str| line.starts_with(&format!("{place}: ")) && line.contains(text);
        assert!(audit.stdout.lines().any(is_it), "{place}\n{audit}");
    }
    assert!(
        audit.code == 1 && audit.stdout.contains("the course has 10 problems"),
        "{audit}"
    );
}

#[test]
#[ignore = "slow: builds the course many times"]
fn a_starter_that_does_not_compile_hides_nothing_about_the_others() {
    let class = copy_of_the_course();
    for lab in ["lists", "trees"] {
        std::fs::remove_dir_all(class.path(&format!("course/{lab}"))).unwrap();
    }
    for part in ["broken", "noisy"] {
        edit(
            &class,
            "course/raw/lab.toml",
            "[[part]]",
            &format!("[[part]]\nname = '{part}'\npoints = 1\n[[part]]"),
        );
        edit(
            &class,
            "course/raw/src/lib.rs",
            "mod queue",
            &format!("pub mod {part};\nmod queue"),
        );
        class.put(
            &format!("course/raw/src/{part}.rs"),
            "pub fn f(n: u8) -> u8 { n * 2 }",
        );
        let test = format!(
            "mod {part} {{ #[test] fn zero() {{ assert_eq!(raw::{part}::f(0), 0) }} }}\nmod queue"
        );
        edit(&class, "course/raw/tests/parts.rs", "mod queue", &test);
    }
    class.put(
        "course/raw/starters/broken.rs",
        "\npub fn f(_: u8) -> u8 {}",
    );
    class.put(
        "course/raw/starters/noisy.rs",
        "pub fn f(n: u8) -> u8 { 0 }",
    );
    let audit = class.labs("audit --course course");
    for expected in [
        "raw/starters/noisy.rs:1: as handed out, this gets a warning",
        "raw/tests/parts.rs:2: the starter of `noisy` passes",
        "the course has 2 problems",
    ] {
        assert!(audit.stdout.contains(expected), "{expected}\n{audit}");
    }
}

#[test]
fn each_unreadable_lab_toml_is_a_problem_but_a_wrong_folder_is_bad_input() {
    let class = copy_of_the_course();
    edit(&class, "course/lists/lab.toml", "points = 6", "pionts = 6");
    edit(&class, "course/raw/lab.toml", "points = 4", "points = -4");
    let audit = class.labs("audit --course course");
    let places = [
        "lists/lab.toml:14: unknown field",
        "raw/lab.toml:7: in `queue`",
    ];
    assert!(
        audit.code == 1 && places.iter().all(|it| audit.stdout.contains(it)),
        "{audit}"
    );
    assert_eq!(class.labs("audit --course elsewhere").code, 2);
}
