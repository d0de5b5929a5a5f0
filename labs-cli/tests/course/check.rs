//! `labs check`, `labs hint` and `labs reset`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use crate::desk::{Desk, files_under};
use crate::faults;
use crate::solutions::{PLAIN_TOUR, check_with, edited, put, solution};
use crate::support::{command, run};

#[test]
#[ignore = "slow: runs the compiler"]
fn each_fault_is_told_apart_and_costs_only_its_part() {
    let desk = Desk::new("queens");
    desk.write("vertical", check_with("vertical", faults::LOOP));
    desk.write("lower_left", check_with("lower_left", faults::RECURSION));
    desk.write("lower_right", check_with("lower_right", faults::FLOOD));
    desk.write("upper_left", check_with("upper_left", faults::FAKE));
    desk.write(
        "upper_right",
        edited(
            "upper_right",
            "    if row >= col",
            "    print!(\"{row}\"); dbg!(col);\n    if row >= col",
        ),
    );
    desk.write("printing", edited("printing", "\"*\"", "\"Q\""));
    assert_eq!(
        desk.statuses(""),
        [
            "vertical timed_out",
            "lower_left crashed",
            "lower_right timed_out",
            "upper_left crashed",
            "upper_right passed",
            "printing failed",
            "odometer not_started"
        ]
    );
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_part_is_blocked_only_by_what_can_have_made_it_fail() {
    let desk = Desk::new("knights complexity");
    desk.solve(&["number_of_neighbors", "min_loop"]);
    desk.write("knights_tour", PLAIN_TOUR);
    let knights = [
        "number_of_neighbors blocked location",
        "get_neighbor not_started",
        "knights_tour blocked location",
    ];
    assert_eq!(desk.statuses("knights"), knights);

    desk.write("location", "pub struct Location {");
    assert_eq!(
        desk.statuses("location number_of_neighbors min_loop"),
        [
            "location build_failed",
            "number_of_neighbors blocked location",
            "min_loop passed"
        ]
    );

    desk.write(
        "location",
        edited(
            "location",
            "write!(f, \"({}, {})\", self.row, self.col)",
            "todo!(\"{}\", f.fill())",
        ),
    );
    desk.write(
        "get_neighbor",
        edited("get_neighbor", "in HOPS {", "in HOPS.into_iter().rev() {"),
    );
    desk.write(
        "number_of_neighbors",
        edited("number_of_neighbors", "count += 1", "count += 2"),
    );
    assert_eq!(desk.statuses("get_neighbor"), ["get_neighbor failed"]);
    insta::assert_snapshot!(desk.labs("check get_neighbor").to_string());

    desk.solve(&["location", "get_neighbor"]);
    desk.write(
        "number_of_neighbors",
        edited("number_of_neighbors", "count += 1", "count = 1"),
    );
    assert_eq!(
        desk.statuses("knights_tour"),
        ["knights_tour blocked number_of_neighbors"]
    );
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_plain_search_passes_without_the_bonus() {
    let desk = Desk::new("knights --solved location,number_of_neighbors,get_neighbor");
    desk.write("knights_tour", PLAIN_TOUR);
    let check = desk.labs("check");
    assert!(
        check.code == 0
            && check.stdout.contains("passed (bonus: 0 of 2)")
            && check
                .stdout
                .contains("Bonus test knights_tour::bonus::case_1_eight_by_eight timed out"),
        "{check}"
    );
}

#[test]
#[ignore = "slow: runs the compiler"]
fn edits_that_will_not_be_graded_and_files_that_rust_cannot_read_are_named() {
    let desk = Desk::new("--only vertical");
    desk.write(
        "vertical",
        "// Müller\n".chars().map(|c| c as u8).collect::<Vec<_>>(),
    );
    put(desk.root.join("queens/tests/parts/vertical.rs"), "");
    put(desk.root.join("queens/src/helpers.rs"), "");
    put(
        desk.root.join("queens/src/piece.rs"),
        desk.read("queens/src/piece.rs").replace('\n', "\r\n"),
    );
    insta::assert_snapshot!(
        run(
            desk.here(command())
                .current_dir(desk.root.join("queens/src"))
                .arg("check"),
            b""
        )
        .to_string()
    );
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_save_interrupts_a_check_that_is_stuck() {
    let desk = Desk::new("--only vertical");
    let has_started = || {
        let folders = std::fs::read_dir(desk.root.join("target/labs-check"));
        folders
            .into_iter()
            .flatten()
            .flatten()
            .any(|it| it.path().join("started").exists())
    };
    let limit =
        desk.read("queens/lab.toml")
            .replacen("points = 10", "points = 10\nseconds = 3600", 1);
    put(desk.root.join("queens/lab.toml"), limit);
    desk.write(
        "vertical",
        check_with(
            "vertical",
            &format!("std::fs::write(\"started\", \"\"); {}", faults::SLEEP),
        ),
    );

    let mut watch = desk.here(command());
    watch
        .args(["check", "--watch", "--format", "json"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut watch = watch.spawn().unwrap();
    for _ in (0..6000).take_while(|_| !has_started()) {
        std::thread::sleep(Duration::from_millis(100));
    }
    desk.solve(&["vertical"]);
    let verdict = BufReader::new(watch.stdout.take().unwrap()).lines().next();
    watch.kill().and_then(|()| watch.wait()).unwrap();
    assert!(verdict.unwrap().unwrap().contains(r#""status":"passed""#));
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_hint_with_no_part_is_for_the_one_to_work_on() {
    let desk = Desk::new("--only vertical,lower_left,min_loop");
    desk.solve(&["vertical"]);
    desk.write(
        "min_loop",
        edited("min_loop", "pub fn count", "pub fn cuont"),
    );
    assert!(
        desk.labs("hint")
            .stdout
            .starts_with("Hint 1 of 3 for min_loop")
    );
    assert!(
        desk.labs("hint queens")
            .stdout
            .starts_with("Hint 1 of 3 for lower_left")
    );
    assert!(
        desk.labs("reset queens")
            .stderr
            .contains("queens is a whole lab")
    );
    assert_eq!(desk.labs("test vertical").code, 0);

    desk.labs("check min_loop");
    desk.write("lower_left", edited("lower_left", "1..=col", "1..col"));
    assert!(desk.labs("hint").stdout.contains("for lower_left"));
}

#[test]
fn a_check_of_one_part_knows_that_there_are_others() {
    let desk = Desk::new("--only vertical,lower_left,lower_right");
    let advice = |desk: &Desk| {
        desk.labs("check vertical")
            .stdout
            .lines()
            .last()
            .unwrap()
            .to_string()
    };
    desk.solve(&["vertical"]);
    assert_eq!(
        advice(&desk),
        "Next: go on to lower_left, the first of 2 parts that are not started."
    );
    desk.solve(&["lower_left", "lower_right"]);
    assert_eq!(
        advice(&desk),
        "Next: run `labs check` to see the status of your other parts."
    );
}

#[test]
#[ignore = "slow: runs the compiler"]
fn warnings_prints_and_own_tests_are_shown() {
    let desk = Desk::new("--only vertical,lower_left");
    let countdown = "pub fn vertical(row: usize, _: &crate::Chessboard) -> bool {
    let mut r = row;
    while r >= 0 { r -= 1; }
    false
}";
    desk.write("vertical", countdown);
    desk.write(
        "lower_left",
        edited(
            "lower_left",
            "    for ",
            "    println!(\"looking\");\n    for ",
        ),
    );
    let own = "#[test] fn right() {}\n#[test] fn wrong() { panic!(\"my mistake\") }";
    put(desk.root.join("queens/tests/mine.rs"), own);
    insta::assert_snapshot!(desk.labs("check").to_string());
    let passing = desk.labs("check lower_left");
    assert!(
        passing.code == 0 && passing.stdout.contains("your code printed:\nlooking"),
        "{passing}"
    );
    assert!(desk.read("RUST.md").contains("\n## usize\n"));
}

#[test]
fn hints_come_one_at_a_time() {
    let desk = Desk::new("knights");
    let hints = [(); 4].map(|()| desk.labs("hint get_neighbor").stdout);
    assert_eq!(
        hints.each_ref().map(|text| text.matches("Hint ").count()),
        [1, 2, 3, 3]
    );
    assert!(
        desk.labs("hint get_neighbour")
            .stderr
            .contains("did you mean `get_neighbor`?")
    );
}

#[test]
fn every_reset_keeps_a_backup() {
    let desk = Desk::new("queens");
    let starter = desk.read("queens/src/vertical.rs");
    for version in ["first", "second"] {
        desk.write("vertical", version);
        assert_eq!(desk.labs("reset vertical").code, 0);
        assert_eq!(desk.read("queens/src/vertical.rs"), starter);
    }
    let backups = files_under(&desk.root.join(".labs/backups"));
    assert!(backups.iter().map(|(_, text)| text).eq(["first", "second"]));
}

#[test]
fn resetting_a_test_file_leaves_its_part_alone() {
    let desk = Desk::new("queens");
    let test = "queens/tests/parts/vertical.rs";
    let original = desk.read(test);
    put(desk.root.join(test), "");
    desk.write("vertical", "mine");
    desk.labs(&format!("reset {test}"));
    assert_eq!(
        [desk.read(test), desk.read("queens/src/vertical.rs")],
        [original, "mine".into()]
    );
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_changed_signature_is_blamed_on_its_own_part() {
    let desk = Desk::new("knights --solved location,get_neighbor");
    desk.write("knights_tour", PLAIN_TOUR);
    desk.write(
        "number_of_neighbors",
        edited("number_of_neighbors", "-> usize", "-> u32"),
    );
    insta::assert_snapshot!(desk.labs("check").to_string());
}

#[test]
fn a_workspace_of_format_1_opens_and_a_later_one_is_refused() {
    let desk = Desk::new("queens");
    let record = r#"{"format": 1, "assigned": ["vertical"], "solved": [], "files": {"queens/src/vertical.rs": "old"}}"#;
    put(desk.root.join(".labs/handout.json"), record);
    desk.write("vertical", solution("vertical"));
    desk.labs("reset vertical");
    assert_eq!(desk.read("queens/src/vertical.rs"), "old");
    put(desk.root.join(".labs/handout.json"), r#"{"format": 99}"#);
    assert!(desk.labs("reset vertical").stderr.contains("update labs"));
}
