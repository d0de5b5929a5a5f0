//! Crates that were written with no thought of `labs` run with only a `lab.toml` added.

use crate::class::{Class, digest};
use crate::desk::files_under;
use crate::small::one_lab;
use crate::support::run;

fn package(name: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n")
}

/// Audits the course, hands it out as `home`, and puts the solutions of `files` into that.
fn hand_out_and_solve(class: &Class, files: &[&str]) {
    class.must("audit --course course");
    class.must("init home --course course");
    assert!(
        class
            .standings("home")
            .iter()
            .all(|it| it.ends_with("not_started 0"))
    );
    for file in files {
        class.put(
            &format!("home/{file}"),
            class.read(&format!("course/{file}")),
        );
    }
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_single_crate_with_a_library_a_program_and_nested_modules() {
    let class = Class::new();
    class.put("course/Cargo.toml", package("word-count"));
    class.put_all(
        "course",
        r#"
--- README.md
Count the words.
--- .github/workflows/test.yml
on: push
--- grades/ada.md
A grade that lies about.
--- lab.toml
title = "Words"
[[part]]
name = "words"
points = 6
files = ["src/text/split.rs"]
given = ["is_gap", "Counter::total"]
[[part]]
name = "program"
points = 4
files = ["src/bin/wc.rs"]
tests = ["cli"]
needs = ["words"]
--- src/lib.rs
pub mod text { pub mod split; }
--- src/text/split.rs
#[derive(Default)]
pub struct Counter { total: usize, scratch: Vec<String> }

// A gap parts two words.
fn is_gap(c: char) -> bool { c == ' ' || c == ',' }

fn pieces(text: &str) -> Vec<String> { text.split(is_gap).filter(|it| !it.is_empty()).map(String::from).collect() }

impl Counter {
    pub fn total(&self) -> usize { self.total }
    pub fn add(&mut self, text: &str) { self.scratch = pieces(text); self.total += self.scratch.len(); }
}

#[cfg(test)]
mod tests {
    #[test] fn commas() { assert_eq!(super::pieces("a,b"), ["a", "b"]); }
}
--- src/bin/wc.rs
fn main() {
    let mut counter = word_count::text::split::Counter::default();
    std::env::args().skip(1).for_each(|it| counter.add(&it));
    println!("{}", counter.total());
}
--- tests/cli.rs
#[test] fn counts() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_wc")).args(["a b", "c"]).output().unwrap();
    assert_eq!(output.stdout, b"3\n");
}
"#,
    );
    class.must("init blank --course course");
    let starter = class.read("blank/src/text/split.rs");
    for kept in [
        "c == ' ' || c == ','",
        "total: usize",
        "{ self.total }",
        "fn pieces(",
        "fn commas()",
    ] {
        assert!(starter.contains(kept), "{kept}\n{starter}");
    }
    assert!(
        !starter.contains("scratch") && !starter.contains(".split("),
        "{starter}"
    );
    assert_eq!(class.read("blank/README.md"), "Count the words.\n");
    assert_eq!(class.read("blank/.github/workflows/test.yml"), "on: push\n");
    assert!(!class.path("blank/grades").exists());
    let guide = class.read("blank/LABS.md");
    assert!(
        ["hint", "trace", "ANSWERS", "mine.rs"]
            .iter()
            .all(|it| !guide.contains(it)),
        "{guide}"
    );

    hand_out_and_solve(&class, &["src/text/split.rs", "src/bin/wc.rs"]);
    assert_eq!(
        class.standings("home"),
        ["words passed 6", "program passed 4"]
    );
    std::fs::create_dir(class.path("in")).unwrap();
    let submit = run(
        &mut class.command_in("home", "submit --name Ada -o ../in/ada.zip"),
        b"",
    );
    assert_eq!(submit.code, 0, "{submit}");
    class.put("in/bo/wc.rs", class.read("course/src/bin/wc.rs"));
    let expected = [
        "Ada: words passed 6, program passed 4",
        "bo: program passed 4",
    ];
    assert_eq!(digest(&class.grade("in --course course")), expected);
}

#[test]
#[ignore = "slow: runs the compiler"]
fn labs_at_any_depth_with_a_helper_crate() {
    let class = Class::new();
    class.put("course/helpers/common/Cargo.toml", package("common"));
    class.put(
        "course/weeks/01/a_sum/Cargo.toml",
        package("sum") + "[dev-dependencies]\ncommon = { path = '../../../helpers/common' }",
    );
    class.put("course/weeks/02/b_echo/Cargo.toml", package("echo"));
    class.put_all(
        "course",
        r#"
--- Cargo.toml
[workspace]
resolver = "2"
members = ["weeks/*/*", "helpers/common"]
--- helpers/common/src/lib.rs
pub const TWO: u8 = 2;
--- weeks/01/a_sum/lab.toml
title = "Sum"
points = 3
--- weeks/01/a_sum/src/lib.rs
#![allow(dead_code)]
fn sum(a: u8, b: u8) -> u8 { a + b }
#[cfg(test)] mod tests { #[test] fn adds() { assert_eq!(crate::sum(common::TWO, 3), 5) } }
--- weeks/02/b_echo/lab.toml
title = "Echo"
points = 2
--- weeks/02/b_echo/src/main.rs
fn main() { println!("{}", std::env::args().nth(1).unwrap()) }
--- weeks/02/b_echo/tests/runs.rs
#[test] fn echoes() { assert_eq!(std::process::Command::new(env!("CARGO_BIN_EXE_echo")).arg("a").output().unwrap().stdout, b"a\n") }
"#,
    );
    let files = ["weeks/01/a_sum/src/lib.rs", "weeks/02/b_echo/src/main.rs"];
    hand_out_and_solve(&class, &files);
    assert_eq!(
        class.standings("home/weeks/01/a_sum"),
        ["sum passed 3", "echo passed 2"]
    );
    for (path, text) in files_under(&class.path("home"))
        .iter()
        .filter(|it| !it.0.starts_with("target"))
    {
        class.put(&format!("in/ada/{path}"), text);
    }
    class.put(
        "in/bo/a_sum/src/lib.rs",
        "fn sum(a: u8, b: u8) -> u8 { a * b }",
    );
    assert_eq!(
        digest(&class.grade("in --course course")),
        ["ada: sum passed 3, echo passed 2", "bo: sum failed 0"]
    );

    class.must("init one --course course/weeks/01/a_sum");
    assert!(class.path("one/helpers/common").exists() && !class.path("one/weeks/02").exists());
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_starter_that_does_not_compile_blocks_no_other_part() {
    let class = one_lab(
        r#"
--- lab.toml
title = "Shapes"
part = [{ name = "point", points = 1 }, { name = "side", points = 2 }, { name = "double", points = 4 }]
--- src/lib.rs
mod double; mod point; mod side;
pub use {double::double, point::Point, side::Side};
--- src/double.rs
pub fn double(n: i32) -> i32 { n * 2 }
--- src/point.rs
#[derive(Debug, PartialEq)] pub struct Point(pub i32);
--- starters/point.rs
pub struct Point(pub i32);
--- src/side.rs
pub enum Side { Left, Right }
--- starters/side.rs
// Define the enum `Side`.
--- tests/parts.rs
use lab::{Point, Side, double};
#[test] fn point_equality() { assert_eq!(Point(1), Point(1)); }
#[test] fn side_has_two() { let _ = [Side::Left, Side::Right]; }
#[test] fn double_two() { assert_eq!(double(2), 4); }
"#,
    );
    hand_out_and_solve(&class, &["lab/src/double.rs"]);
    assert_eq!(
        class.standings("home"),
        [
            "point not_started 0",
            "side not_started 0",
            "double passed 4"
        ]
    );
    let half = "#[derive(Debug)] pub struct Point(pub i32);";
    class.put("home/lab/src/point.rs", half);
    let point = &class.check("home")[0];
    let message = point["message"].as_str().unwrap();
    assert!(
        point["status"] == "build_failed"
            && message.contains("`==` cannot be applied")
            && !message.contains("labs_"),
        "{point}"
    );

    class.put("in/ada/double.rs", class.read("course/lab/src/double.rs"));
    class.put("in/ada/point.rs", half);
    assert_eq!(
        digest(&class.grade("in --course course")),
        ["ada: point build_failed 0, double passed 4"]
    );

    // With no starter by hand, the generated one is a right answer.
    std::fs::remove_dir_all(class.path("course/lab/starters")).unwrap();
    class.put("in/ada/point.rs", class.read("course/lab/src/point.rs"));
    assert_eq!(
        digest(&class.grade("in --course course")),
        ["ada: point passed 1, double passed 4"]
    );
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow: runs the compiler"]
fn a_lab_may_have_a_network_from_which_nothing_else_can_be_reached() {
    let outside = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let lab = format!(
        r#"
--- lab.toml
title = "Echo"
points = 1
--- src/lib.rs
pub fn serve(listener: std::net::TcpListener) {{ let (it, _) = listener.accept().unwrap(); std::io::copy(&mut &it, &mut &it).unwrap(); }}
--- tests/echo.rs
use std::{{io::*, net::*}};
#[test] fn echoes() {{
    assert!(TcpStream::connect("{}").is_err());
    let listener = TcpListener::bind("localhost:0").unwrap();
    let mut client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    client.write_all(b"hi").unwrap();
    client.shutdown(Shutdown::Write).unwrap();
    lab::serve(listener);
    assert_eq!(read_to_string(client).unwrap(), "hi");
}}
"#,
        outside.local_addr().unwrap()
    );
    let class = one_lab(&lab.replace("localhost", "127.0.0.1"));
    let audit = class.labs("audit --course course");
    assert!(
        audit.code == 1 && audit.stdout.contains("`loopback = true`"),
        "{audit}"
    );

    class.put_all(
        "course/lab",
        &lab.replace("points = 1", "points = 1\nloopback = true"),
    );
    class.put("in/ada/lib.rs", class.read("course/lab/src/lib.rs"));
    let grade = class.labs("grade in -o out --course course");
    if grade.code == 0 {
        assert!(
            class
                .read("out/grades.json")
                .contains("\"status\": \"passed\"")
        );
    } else {
        // Some systems give no namespace to a user who is not root.
        let can = std::process::Command::new("unshare")
            .args(["-Urn", "true"])
            .output()
            .unwrap();
        assert!(
            !can.status.success() && grade.stderr.contains("loopback network"),
            "{grade}"
        );
    }
}

#[test]
#[ignore = "slow: runs the compiler"]
fn style_earns_its_points_in_check_and_in_grade_alike() {
    let class = one_lab(
        "--- lab.toml\ntitle = 'Empty'\npoints = 4\nclippy_points = 2\nrustfmt_points = 1\n\
         --- src/lib.rs\npub fn empty(it: &str) -> bool {\n\tit.is_empty()\n}\n\
         --- tests/it.rs\n#[test] fn none() { assert!(lab::empty(\"\")); let _ = \"\".len() == 0; }",
    );
    class.put("course/rustfmt.toml", "hard_tabs = true");
    hand_out_and_solve(&class, &[]);
    let tidy = class.read("course/lab/src/lib.rs");
    let clumsy = tidy.replace("it.is_empty()", "it.len() == 0");
    let answers = [
        ("a", tidy.replace('\n', "\r\n"), 7),
        ("b", tidy.replace('\t', "    "), 6),
        ("c", clumsy.clone(), 5),
        ("d", format!("#[allow(clippy::all)]\n{clumsy}"), 5),
    ];
    for (student, answer, points) in &answers {
        class.put(&format!("in/{student}/lib.rs"), answer);
        class.put("home/lab/src/lib.rs", answer);
        assert_eq!(
            class.standings("home"),
            [format!("lab passed {points}")],
            "{answer}"
        );
    }
    let expected = answers.map(|(student, _, points)| format!("{student}: lab passed {points}"));
    assert_eq!(digest(&class.grade("in --course course")), expected);
    assert!(
        class
            .read("out/feedback/c.md")
            .contains("length comparison to zero")
    );
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_student_may_add_only_the_crates_that_the_lab_lists() {
    let class = one_lab(
        "--- lab.toml\ntitle = 'Show'\npoints = 1\ncrates = { itoa = '1' }\n\
         --- src/lib.rs\npub fn show(n: u8) -> String { n.to_string() }\n#[test] fn one() { assert_eq!(show(1), \"1\") }",
    );
    class.must("init home --course course");
    assert!(class.read("home/README.md").contains("itoa = \"1\""));
    let manifest = class.read("home/lab/Cargo.toml");
    for (name, status) in [("itoa", "passed 1"), ("zmij", "refused 0")] {
        for folder in ["home", &format!("in/{name}")] {
            class.put(
                &format!("{folder}/lab/Cargo.toml"),
                format!("{manifest}\n[dependencies]\n{name} = '1'"),
            );
            let answer = format!(
                "pub fn show(n: u8) -> String {{ {name}::Buffer::new().format(n).into() }}"
            );
            class.put(&format!("{folder}/lab/src/lib.rs"), answer);
        }
        assert_eq!(class.standings("home"), [format!("lab {status}")]);
    }
    assert_eq!(
        digest(&class.grade("in --course course")),
        ["itoa: lab passed 1", "zmij: lab refused 0"]
    );
    assert!(
        class
            .read("out/feedback/zmij.md")
            .contains("the crate `zmij`, which is not one that this lab allows")
    );
}

#[test]
#[ignore = "slow: runs the compiler"]
fn documentation_from_a_readme_and_a_place_only_in_the_students_own_code() {
    let class = one_lab(
        r#"
--- lab.toml
title = "Double"
points = 4
--- README.md
```
assert_eq!(lab::double(5), 10);
```
--- src/lib.rs
#![doc = include_str!("../README.md")]
pub fn double(n: u32) -> u32 { n * 2 }
#[cfg(test)]
mod tests { #[test] fn three() { assert_eq!(super::double(3), 6); } }
"#,
    );
    hand_out_and_solve(&class, &["lab/src/lib.rs"]);
    assert_eq!(class.standings("home"), ["lab passed 4"]);

    class.put("in/ada/lab/src/lib.rs", class.read("course/lab/src/lib.rs"));
    class.put(
        "in/ben/lab/src/lib.rs",
        "pub fn double(n: u32) -> u32 { n + 5 }",
    );
    assert_eq!(
        digest(&class.grade("in --course course")),
        ["ada: lab passed 4", "ben: lab failed 2"]
    );
    let feedback = class.read("out/feedback/ben.md");
    assert!(
        feedback.contains("left: 8") && !feedback.contains("Panic at"),
        "{feedback}"
    );
}
