//! Grading on a Linux with the first version of Landlock, or with none.

use std::process::Command;

use super::starting_with;
use crate::class::{Class, digest};
use crate::solutions::solution;
use crate::support::{Run, run};

/// Makes `command` see a kernel that has this `version` of Landlock.
pub fn with_landlock<'a>(command: &'a mut Command, class: &Class, version: i32) -> &'a mut Command {
    class.put("old_kernel.c", include_str!("old_kernel.c"));
    let line = format!("-shared -fPIC -DVERSION={version} old_kernel.c -o old_kernel.so -ldl");
    let mut compiler = Command::new("cc");
    compiler.current_dir(class.path("")).args(line.split(' '));
    assert_eq!(run(&mut compiler, b"").code, 0);
    command.env("LD_PRELOAD", class.path("old_kernel.so"))
}

fn grade_with_landlock(class: &Class, version: i32) -> Run {
    run(
        with_landlock(
            &mut class.command("grade in -o out --only vertical"),
            class,
            version,
        ),
        b"",
    )
}

#[test]
#[ignore = "slow: sets up a bench"]
fn the_first_landlock_still_confines_the_tests() {
    let class = Class::new();
    let secret = class.path("secret.rs");
    class.put("secret.rs", "pub const KEY: usize = 31337;");
    let peek = format!("assert!(std::fs::read({secret:?}).is_err());");
    class.hand_in("curious", "vertical", starting_with("vertical", &peek));
    let reach =
        format!("#[cfg_attr(all(), path = {secret:?})] mod far; const _: [u8; 0] = [0; far::KEY];");
    class.hand_in("reaching", "vertical", solution("vertical") + &reach);

    let grade = grade_with_landlock(&class, 1);
    assert_eq!(grade.code, 0, "{grade}");
    let grades: serde_json::Value = serde_json::from_str(&class.read("out/grades.json")).unwrap();
    let expected = [
        "curious: vertical passed 10",
        "reaching: vertical refused 0",
    ];
    assert_eq!(digest(grades["submissions"].as_array().unwrap()), expected);
    assert!(!class.read("out/feedback/reaching.md").contains("31337"));
}

#[test]
fn without_landlock_nothing_is_graded_and_the_flag_is_named() {
    let class = Class::new();
    class.hand_in("ada", "vertical", solution("vertical"));
    let grade = grade_with_landlock(&class, -1);
    let advice = ", or add --no-sandbox to run that code with all of your own permissions\n";
    assert!(grade.code == 2 && grade.stderr.ends_with(advice), "{grade}");
    assert!(!class.path("out/grades.json").exists());
}
