//! `check`, `submit` and `grade` agree on every part.

mod computer;
mod every_test;
#[cfg(target_os = "linux")]
pub mod old_kernel;
mod ordinary_rust;
mod own_tests;
mod secrets;

use crate::class::{Class, digest};
use crate::desk::Desk;
use crate::faults;
use crate::solutions::{check_with, edited, put, solution};

const COLUMN_SCAN: &str = "pub fn scan(row: usize, board: &crate::Chessboard) -> bool {
    board.queen_in(row).is_some_and(|col| (0..row).any(|earlier| board[earlier][col]))
}";

/// The solution of a conflict check, with `first` as the first statements of its body.
fn starting_with(part: &str, first: &str) -> String {
    edited(part, "-> bool {\n", &format!("-> bool {{\n{first}\n"))
}

#[test]
#[ignore = "slow: runs the compiler"]
fn what_passes_at_home_earns_its_points_and_what_is_refused_says_so() {
    let desk = Desk::new("queens");
    let add = |path: &str, text: &str| put(desk.root.join("queens/src").join(path), text);
    let library = desk.read("queens/src/lib.rs");
    add(
        "lib.rs",
        &library.replace(
            "mod piece;",
            "mod piece;\nmod helpers;\n#[cfg(test)] mod tests;",
        ),
    );
    add("helpers.rs", COLUMN_SCAN);
    add("tests.rs", "");
    desk.write(
        "vertical",
        check_with(
            "vertical",
            "dbg!(row, board); crate::helpers::scan(row, board)",
        ),
    );

    add(
        "lower_left.rs",
        "mod helper;\npub use helper::lower_left;\n#[cfg(test)] mod tests;",
    );
    add("lower_left/helper.rs", &solution("lower_left"));
    add(
        "lower_left/tests.rs",
        "const OWN: &str = include_str!(\"helper.rs\");",
    );

    let variable = "macro_rules! same { ($it:expr) => { $it } } let include = same!(row); let row = same!(include);";
    let quoting = "#[cfg(test)] mod tests { const SHEET: &str = include_str!(\"../README.md\"); }";
    desk.write(
        "lower_right",
        starting_with("lower_right", variable) + quoting,
    );

    // Far more than a test may write, or has the time to.
    let log = "use std::io::Write;
        let mut log = std::fs::File::options().append(true).create(true).open(\"debug.log\").unwrap();
        log.write_all(&[b'.'; 20_000]).unwrap();";
    desk.write("upper_left", starting_with("upper_left", log));
    desk.write("upper_right", check_with("upper_right", faults::INCLUDE));
    desk.write(
        "printing",
        solution("printing") + "const _: () = unsafe {};",
    );

    let at_home = desk.labs("check printing");
    assert!(
        at_home.stdout.contains("usage of an `unsafe` block"),
        "{at_home}"
    );
    desk.write(
        "printing",
        format!(
            "{}\nuse std::println;\nfn _show() {{ println!() }}",
            solution("printing")
        ),
    );
    desk.write(
        "odometer",
        solution("odometer") + "#[cfg_attr(all(), path = \"../tests/mine.rs\")] mod quiet;",
    );
    assert_eq!(desk.statuses("odometer"), ["odometer refused"]);
    desk.solve(&["odometer"]);

    let at_home = desk.labs("check");
    insta::assert_snapshot!(at_home.to_string());
    let class = Class::new();
    let submit = desk.labs("submit --name Ada -o ada.zip --time-limit 1s");
    assert!(submit.stdout.contains("upper_right: refused"), "{submit}");
    class.put(
        "in/ada.zip",
        std::fs::read(desk.root.join("ada.zip")).unwrap(),
    );
    drop(desk);
    assert_eq!(
        digest(&class.grade("in --only queens")),
        [
            "Ada: vertical passed 10, lower_left passed 10, lower_right passed 10, upper_left passed 10, \
          upper_right refused 0, printing passed 10, odometer passed 20"
        ]
    );
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_students_modules_are_screened_and_replace_nothing() {
    let class = Class::new();
    let uses = |module: &str| check_with("vertical", &format!("{module}::scan(row, board)"));
    let add = |student: &str, path: &str, text: &str| {
        class.put(&format!("in/{student}/queens/src/{path}"), text)
    };

    class.put("in/a loose/vertical.rs", uses("helper") + "mod helper;");
    class.put("in/a loose/helper (1).rs", COLUMN_SCAN);

    // The helper of the student before must be gone.
    add("b forgot", "vertical.rs", &(uses("helper") + "mod helper;"));

    add(
        "c named alike",
        "vertical.rs",
        &uses("crate::vertical_utils"),
    );
    add("c named alike", "vertical_utils.rs", COLUMN_SCAN);
    add("c named alike", "unused.rs", faults::NOT_RUST);

    add("d quotes", "vertical.rs", &uses("crate::helpers"));
    add(
        "d quotes",
        "helpers.rs",
        &format!("{COLUMN_SCAN} const A: &str = include_str!(\"lower_left.rs\");"),
    );

    add("e replaces", "vertical.rs", &uses("crate::chessboard"));
    add("e replaces", "chessboard.rs", COLUMN_SCAN);

    let paste = "macro_rules! call { ($it:ident) => { $it!(\"lower_left.rs\"); } } mod stolen { call!(include); }";
    add("f pastes", "vertical.rs", &(solution("vertical") + paste));

    let expected = [
        "a loose: vertical passed 10",
        "b forgot: vertical build_failed 0",
        "c named alike: vertical passed 10",
        "d quotes: vertical refused 0",
        "e replaces: vertical build_failed 0",
        "f pastes: vertical build_failed 0",
    ];
    assert_eq!(
        digest(&class.grade("in --only vertical --jobs 1")),
        expected
    );
    // The compiler quotes the pasted file, which is the starter.
    let feedback = class.read("out/feedback/f-pastes.md");
    let secret = solution("lower_left");
    let mut code = secret
        .lines()
        .filter(|it| it.starts_with("    ") && it.len() > 20);
    assert!(code.clone().count() > 0);
    assert!(!code.any(|line| feedback.contains(line)), "{feedback}");
}

#[test]
#[ignore = "slow: sets up two benches"]
fn two_groups_may_each_have_a_file_of_helpers() {
    let class = Class::new();
    class.hand_in(
        "one",
        "vertical",
        check_with("vertical", "crate::helpers::scan(row, board)"),
    );
    class.put("in/one/queens/src/helpers.rs", COLUMN_SCAN);
    class.hand_in("two", "lower_left", "pub use crate::helpers::lower_left;");
    class.put("in/two/queens/src/helpers.rs", solution("lower_left"));
    let assembly = class.labs("assemble in -o joint --only vertical,lower_left");
    assert!(
        !assembly.stdout.contains("nobody") && !assembly.stdout.contains("Among"),
        "{assembly}"
    );
    assert!(
        class
            .read("joint/queens/src/lib.rs")
            .ends_with("mod helpers_1;\n\nmod helpers_2;\n")
    );
    assert_eq!(class.read("joint/queens/src/helpers_2.rs"), COLUMN_SCAN);
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_failure_leads_somewhere() {
    let desk = Desk::new("queens complexity");
    let count = |body: &str, growth: &str| {
        format!(
            "pub fn count(n: u64) -> u128 {{ {body} }} pub fn growth() -> crate::Growth {{ crate::Growth::{growth} }}"
        )
    };
    desk.write(
        "min_loop",
        count(
            "let n = n as u128; if n <= 10 { n * n.saturating_sub(1) / 2 } else { 10 * n - 45 }",
            "Cubic",
        ),
    );
    desk.write(
        "max_loop",
        count("(0..n).map(|i| i.max(10) as u128).sum()", "Quadratic"),
    );
    desk.write(
        "printing",
        edited(
            "printing",
            "writeln!(out, \"{}\", marks.join(\" \"))?",
            "println!(\"{}\", marks.join(\" \"))",
        ),
    );
    desk.write(
        "vertical",
        check_with(
            "vertical",
            "for line in 0..1000 { println!(\"line {line}\") } true",
        ),
    );
    let report = desk
        .labs("check min_loop max_loop printing vertical --format json")
        .json();
    let message = |name: &str| {
        let mut parts = report["parts"].as_array().unwrap().iter();
        parts.find(|part| part["name"] == name).unwrap()["message"]
            .as_str()
            .unwrap()
    };
    for (part, wanted) in [
        ("min_loop", "count(11)"),
        ("max_loop", "formula"),
        ("printing", "`out`"),
        ("vertical", "line 999"),
    ] {
        assert!(message(part).contains(wanted), "{}", message(part));
    }
    assert!(!message("max_loop").contains("never ends"));
    assert!(
        desk.labs("check vertical")
            .stdout
            .contains("`labs trace vertical`")
    );
}
