//! The state of the computer is never a verdict.

use crate::class::digest;
use crate::small::one_lab;
use crate::support::run;

const LAB: &str = r#"
--- lab.toml
title = "Next"
part = [{ name = "next", points = 10 }]
[[output]]
title = "one step"
example = "show"
parts = ["next"]
--- src/lib.rs
pub mod next;
--- src/next.rs
pub fn next(n: u8) -> u8 { n.wrapping_add(1) }
--- examples/show.rs
fn main() { println!("after 1 comes {}", lab::next::next(1)) }
--- tests/parts.rs
mod next { #[test] fn wraps() { assert_eq!(lab::next::next(255), 0) } }
"#;

const OVERFLOWS: &str = "pub fn next(n: u8) -> u8 { n + 1 }";

/// A right answer that first does something else.
fn after(first: &str) -> String {
    format!("pub fn next(n: u8) -> u8 {{ {first}; n.wrapping_add(1) }}")
}

#[test]
#[ignore = "slow: runs the compiler"]
fn two_workspaces_in_one_build_folder_keep_their_own_verdicts() {
    let class = one_lab(LAB);
    for (home, answer) in [
        ("right", after("")),
        ("wrong", "pub fn next(_: u8) -> u8 { 77 }".into()),
    ] {
        class.must(&format!("init {home} --course course"));
        class.put(&format!("{home}/lab/src/next.rs"), answer);
    }
    for (home, standing, next) in [
        ("right", "next passed 10", 2),
        ("wrong", "next failed 0", 77),
    ]
    .repeat(2)
    {
        assert_eq!(class.standings(home), [standing]);
        let print = run(&mut class.command_in(home, "print"), b"");
        assert!(
            print.stdout.contains(&format!("after 1 comes {next}")),
            "{print}"
        );
    }
}

#[test]
#[ignore = "slow: runs the compiler"]
fn only_the_courses_settings_count_and_they_reach_the_handout() {
    let class = one_lab(LAB);
    class.put("in/ada/next.rs", OVERFLOWS);
    class.put("cargo/config.toml", "[profile.dev]\noverflow-checks = false\n[profile.test.package.lab]\noverflow-checks = false");
    let lax = |mut labs: std::process::Command| {
        labs.env("CARGO_HOME", class.path("cargo"))
            .env("RUSTFLAGS", "-C overflow-checks=off");
        run(labs.env("CARGO_PROFILE_DEV_OVERFLOW_CHECKS", "false"), b"")
    };
    lax(class.command("grade in -o out --course course"));
    assert!(
        class
            .read("out/feedback/ada.md")
            .contains("attempt to add with overflow")
    );
    class.must("init strict --course course");
    class.put("strict/lab/src/next.rs", OVERFLOWS);
    class.put(
        "strict/Cargo.toml",
        class.read("strict/Cargo.toml") + "overflow-checks = false\n",
    );
    assert_eq!(lax(class.command_in("strict", "check")).code, 1);

    class.put(
        "course/Cargo.toml",
        class.read("course/Cargo.toml") + "[profile.dev]\noverflow-checks = false",
    );
    assert_eq!(
        digest(&class.grade("in --course course")),
        ["ada: next passed 10"]
    );
    class.must("init lax --course course");
    class.put("lax/lab/src/next.rs", OVERFLOWS);
    assert_eq!(class.standings("lax"), ["next passed 10"]);
    assert_eq!(class.cargo("lax", "test -p lab").code, 0);
}

/// Grades with a `cc` on the path that runs `script` before the real one.
#[cfg(unix)]
fn grade_with_linker(class: &crate::class::Class, script: &str) -> crate::support::Run {
    use std::os::unix::fs::PermissionsExt;

    let path = std::env::var("PATH").unwrap();
    class.put(
        "tools/bin/cc",
        format!("#!/bin/sh\n{script}\nPATH='{path}' exec cc \"$@\"\n"),
    );
    std::fs::set_permissions(class.path("tools/bin/cc"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut labs = class.command("grade in -o out --course course");
    run(
        labs.env(
            "PATH",
            format!("{}:{path}", class.path("tools/bin").display()),
        ),
        b"",
    )
}

#[cfg(unix)]
#[test]
#[ignore = "slow: runs the compiler"]
fn a_linker_that_needs_a_home_gets_one() {
    let class = one_lab(LAB);
    class.put("in/ada/next.rs", after(""));
    let grade = grade_with_linker(&class, r#"[ -d "$HOME" ] && touch "$HOME/cache" || exit 1"#);
    assert_eq!(grade.code, 0, "{grade}");
    let grades = class.read("out/grades.json");
    assert!(grades.contains("\"status\": \"passed\""), "{grades}");
}

#[cfg(unix)]
#[test]
#[ignore = "slow: runs the compiler"]
fn a_compiler_that_is_killed_is_tried_again_and_never_stored_as_a_zero() {
    let class = one_lab(LAB);
    class.put(
        "in/ada/next.rs",
        after("std::hint::black_box(\"the mark of Ada\")"),
    );
    let on_ada = r#"for it; do case "$it" in *liblab*) grep -q "mark of Ada" "$it" && ada=1;; esac; done; [ "$ada" ]"#;
    let always = grade_with_linker(&class, &format!("{on_ada} && kill -9 $PPID"));
    assert!(always.stdout.contains("next has no grade"), "{always}");

    let once = grade_with_linker(
        &class,
        &format!("{on_ada} && mkdir \"$TMPDIR/once\" && kill -9 $PPID"),
    );
    assert!(!once.stdout.contains("no grade"), "{once}");
    assert!(
        class
            .read("out/grades.json")
            .contains("\"status\": \"passed\"")
    );
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow: runs the compiler"]
fn a_test_that_is_killed_has_no_grade_and_the_rest_of_the_class_has() {
    let class = one_lab(&LAB.replace("title = \"Next\"", "title = 'Next'\nunsafe = true"));
    class.put(
        "in/ada/next.rs",
        after("unsafe extern \"C\" { safe fn raise(signal: i32) -> i32; } raise(9)"),
    );
    class.put("in/bo/next.rs", after(""));
    for _ in 0..2 {
        let grade = class.must("grade in -o out --course course");
        assert!(grade.stdout.contains("next has no grade"), "{grade}");
    }
    assert_eq!(
        digest(&class.grade("in --course course"))[1],
        "bo: next passed 10"
    );
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow: runs the compiler"]
fn a_test_may_write_only_so_much_and_only_in_its_own_folders() {
    let class = one_lab(LAB);
    let above = after("std::fs::write(\"../debug.log\", \"\").unwrap()");
    let answers = [
        ("above", above.clone()),
        (
            "deep",
            after(
                "loop { std::fs::create_dir(\"a\").unwrap(); std::env::set_current_dir(\"a\").unwrap() }",
            ),
        ),
        (
            "deleted",
            after(
                "let mut all = Vec::new(); loop { let mut it = std::fs::File::create(\"a\").unwrap(); std::fs::remove_file(\"a\").unwrap(); std::io::Write::write_all(&mut it, &vec![0; 8 << 20]).unwrap(); all.push(it) }",
            ),
        ),
        (
            "logs",
            after(
                "for it in 0.. { std::fs::write(format!(\"{it}.log\"), vec![0; 4 << 20]).unwrap() }",
            ),
        ),
        (
            "tidy",
            after(
                "std::fs::create_dir_all(\"logs/today\").unwrap(); std::fs::write(\"logs/a\", \"a\").unwrap(); std::fs::copy(\"logs/a\", \"logs/today/a\").unwrap()",
            ),
        ),
    ];
    for (student, answer) in answers {
        class.put(&format!("in/{student}/next.rs"), answer);
    }
    let grade = class.must("grade in -o out --course course");
    assert!(grade.stdout.contains("the sandbox stopped next"), "{grade}");
    assert!(
        class
            .read("out/feedback/above.md")
            .contains("The sandbox stopped this.")
    );
    assert!(
        class
            .read("out/feedback/logs.md")
            .contains("wrote too much")
    );
    let expected = [
        "above: next failed 0",
        "deep: next crashed 0",
        "deleted: next crashed 0",
        "logs: next crashed 0",
        "tidy: next passed 10",
    ];
    assert_eq!(digest(&class.grade("in --course course")), expected);

    class.must("init home --course course");
    class.put("home/lab/src/next.rs", above);
    let message = class.check("home")[0]["message"].to_string();
    assert!(message.contains("The sandbox stopped this."), "{message}");
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_deadlock_a_warning_and_an_unseen_character_are_each_named() {
    let class = one_lab(LAB);
    class.must("init home --course course");
    let check = |answer: String| {
        class.put("home/lab/src/next.rs", answer);
        class.check("home")[0].to_string()
    };
    if cfg!(target_os = "linux") {
        let stuck = check(after(
            "let it = std::sync::Mutex::new(0); let _held = it.lock(); drop(it.lock())",
        ));
        assert!(stuck.contains("a lock that is taken twice"), "{stuck}");
    }
    let warned = check(after("assert!(n >= 0)"));
    assert!(
        warned.contains("lab/src/next.rs:1: comparison is useless"),
        "{warned}"
    );
    let unseen = check(after("assert_eq!(\"a\u{a0}b\", \"a b\")"));
    assert!(unseen.contains("a no-break space (U+00A0)"), "{unseen}");
    let errors = check(after("one; two; three"));
    assert!(
        errors.contains("`one`") && errors.contains("the first of 3 errors"),
        "{errors}"
    );
}
