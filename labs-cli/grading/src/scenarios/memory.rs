//! A folder keeps its class and its options, and a run changes only what it is given.

use std::fs;

use labs_course::Course;

use super::{CANVAS, COURSE, Class, RIGHT, WRONG, assert_says, attempt, with_penalty, work};
use crate::{Folder, Grader};

#[test]
fn a_run_with_no_options_or_no_paths_changes_nothing() {
    let mut class = Class::new();
    let other = "format = 1\ntitle = 'Other'\n[[part]]\nname = 'other'\npoints = 190\n";
    let more: [(&str, &[u8]); 5] = [
        ("other/Cargo.toml", b"[package]\nname = 'other'"),
        ("other/src/lib.rs", b"mod other;"),
        ("other/lab.toml", other.as_bytes()),
        ("other/src/other.rs", b""),
        ("other/tests/parts/main.rs", b""),
    ];
    class.course = Course::from_files(&[&COURSE[..], &more].concat()).unwrap();
    attempt(&class, "in", "ak", "04-16-00-00", RIGHT);
    class.put(
        "roster",
        "Username,Lab [Total Pts: 10 Score] |7,Quiz [Total Pts: 5 Score] |8\nak,,\n",
    );
    let grader = Grader::new(&class.course, &["complexity".into()]).unwrap();
    let grader = with_penalty(grader.roster(&class.path("roster")).unwrap());
    class.grade_with(&grader.assignment("Lab"), "in");
    let import = class.read("blackboard.csv");
    assert_says(&import, "\nak,7.2,");

    for paths in ["in", ""] {
        let summary = class.grade(paths);
        assert_says(
            &summary,
            "Kept from the last run: --only complexity, --roster ",
        );
        assert!(!summary.contains("Options that changed"), "{summary}");
        assert_eq!(class.read("blackboard.csv"), import);
    }
    let summary = class.grade_with(&class.grader().late_penalty(50.0).unwrap(), "");
    assert_says(
        &summary,
        "Options that changed: --late-penalty was 10 and is now 50.",
    );
    assert_says(&class.read("blackboard.csv"), "\nak,4,");

    // The first release had no store, but its grades show which parts counted.
    fs::remove_dir_all(class.path("out/.store")).unwrap();
    assert_says(
        &class.refusal(&class.grader(), "in"),
        "it was graded with --roster",
    );
    let grader = class.grader().roster(&class.path("roster")).unwrap();
    class.grade_with(&with_penalty(grader).assignment("Lab"), "in");
    assert_eq!(class.read("blackboard.csv"), import);
}

#[test]
fn an_edited_roster_is_read_again_and_a_lost_one_is_not_needed() {
    let class = Class::new();
    attempt(&class, "in", "ak", "04-16-00-00", RIGHT);
    class.grade_with(
        &with_penalty(class.with_roster("Name,Username\nAda,ak\n")),
        "in",
    );
    assert_eq!(class.totals(), ["Ada 7.2"]);
    class.put(
        "roster",
        "Name,Username,Extension\nAda,ak,05.10.2026 17:00\n",
    );
    assert_says(&class.grade(""), "The roster has been edited");
    assert_eq!(class.totals(), ["Ada 8"]);

    fs::remove_file(class.path("roster")).unwrap();
    fs::remove_dir_all(class.path("in")).unwrap();
    for _ in 0..2 {
        assert_says(&class.grade(""), "the folder's copy was used");
        assert_eq!(class.totals(), ["Ada 8"]);
    }
}

#[test]
fn a_roster_that_moves_with_the_results_is_followed() {
    let mut class = Class::new();
    class.output = "autumn/out";
    class.put("autumn/in/ak/min_loop.rs", RIGHT);
    class.put("autumn/class.csv", "Name,Username\nAda,ak\n");
    let grader = class.grader().roster(&class.path("autumn/class.csv"));
    class.grade_with(&grader.unwrap(), "autumn/in");
    fs::rename(class.path("autumn"), class.path("2026")).unwrap();
    class.output = "2026/out";
    class.put("2026/class.csv", "Name,Username\nAda King,ak\n");
    class.grade("");
    assert_eq!(class.totals(), ["Ada King 8"]);
}

#[test]
fn the_course_is_remembered() {
    let class = Class::new();
    class.put("in/ada/min_loop.rs", RIGHT);
    class.put("course/Cargo.toml", "");
    let course = class.path("course").canonicalize().unwrap();
    class.grade_with(&class.grader().course_folder(&course).unwrap(), "in");
    let remembered = || Folder::open(&class.path("out")).unwrap().course();
    assert_eq!(remembered().unwrap(), Some(course.clone()));
    fs::remove_dir_all(course).unwrap();
    assert_says(&remembered().unwrap_err().to_string(), "with --course");
}

#[test]
fn a_run_that_would_drop_somebody_stops_and_names_both_ways_on() {
    let class = Class::new();
    class.put("in/kingada_11_900_min_loop.rs", RIGHT);
    class.put("late/Bo Li/min_loop.rs", WRONG);
    class.grade_with(&class.with_roster(CANVAS), "in");
    class.enter("kingada_11", "Comment", "Neat");
    let refusal = class.refusal(&class.grader(), "late");
    for words in ["before: kingada_11.", "use --add", "use --fresh"] {
        assert_says(&refusal, words);
    }
    assert_eq!(class.totals(), ["King, Ada 8"]);

    let summary = class.grade_with(&class.grader().fresh(), "late");
    assert_says(&summary, "and is now not set");
    assert_eq!(class.totals(), ["Bo Li 2"]);
    assert!(!class.has("canvas.csv"), "it would hold stale grades");
    class.grade("in late");
    assert_eq!(class.totals(), ["Bo Li 2", "kingada 8 Neat"]);
}

#[test]
fn the_first_command_again_never_brings_back_work_that_was_replaced() {
    let class = Class::new();
    class.put("in/a.zip", work(&["Ada"], WRONG));
    class.put("late/b.zip", work(&["Ada"], RIGHT));
    class.grade("in");
    class.grade_with(&class.grader().adding(), "late");
    assert_says(&class.refusal(&class.grader(), "in"), "would drop");
    class.grade_with(&class.grader().adding(), "in");
    assert_eq!(class.totals(), ["Ada 8"]);
}

#[test]
fn a_second_run_cannot_read_the_class_while_the_first_may_change_it() {
    let class = Class::new();
    class.put("in/ada/min_loop.rs", RIGHT);
    class.grade("in");
    let _first = Folder::open(&class.path("out")).unwrap();
    let second = Folder::open(&class.path("out")).err().unwrap();
    assert_says(&second.to_string(), "another run is grading into it");
}

#[test]
fn a_run_that_is_refused_leaves_no_folder() {
    let class = Class::new();
    let folder = Folder::open(&class.path("out")).unwrap();
    let refusal = class.grader().grade(&[], &folder).unwrap_err();
    assert_says(&refusal.to_string(), "there is no class to grade again");
    drop(folder);
    assert!(!class.path("out").exists());
}

#[test]
fn a_lost_store_drops_neither_a_student_nor_a_penalty() {
    let class = Class::new();
    attempt(&class, "in", "ak", "04-16-00-00", RIGHT);
    class.put("late/bo/min_loop.rs", WRONG);
    let grader = with_penalty(class.grader());
    class.grade_with(&grader, "in");
    fs::remove_dir_all(class.path("out/.store")).unwrap();
    assert_says(
        &class.refusal(&class.grader(), "in"),
        "--due and --late-penalty",
    );
    assert_says(
        &class.refusal(&grader, "late"),
        "before: ak. To keep them, name them too",
    );
    class.grade_with(&grader, "in late");
    assert_eq!(class.totals(), ["ak 7.2", "bo 2"]);
}

/// The files in `store_1` are as release 436dde7 left them, after marks were entered. Its import
/// gave 12.5 to Ada and to Bo, whom her zip names. Nothing of theirs compiled there.
#[test]
fn a_store_of_format_1_opens_whole() {
    let class = Class::new();
    let stored = crate::SOURCE.1.get_dir("scenarios/store_1").unwrap();
    let mut entries = Vec::from_iter(stored.entries());
    while let Some(entry) = entries.pop() {
        entries.extend(entry.children());
        let Some(file) = entry.as_file() else {
            continue;
        };
        let inner = file.path().strip_prefix(stored.path()).unwrap();
        let inner = inner.to_string_lossy().replacen("store", ".store", 1);
        class.put(&format!("out/{inner}"), file.contents());
    }
    class.put("out/feedback/rocy-13.md", "See me, Cy.");
    assert_says(
        &class.refusal(&class.grader(), ""),
        "name one with --roster",
    );

    let export = "Student,ID,Section,Lab 3 (5551)\nPoints Possible,,,100\n\
                  \"King, Ada\",11,A,12.5\n\"Li, Bo\",12,A,12.5\n\"Ro, Cy\",13,B,\n";
    let summary = class.grade_with(&class.with_roster(export), "");
    assert_says(
        &summary,
        "--only min_loop, --due 2026-10-03 23:59:00, --late-penalty 10.",
    );
    assert_eq!(class.cell("kingada_11", "Notes"), "");
    assert_eq!(class.read("kept/feedback/rocy-13.md"), "See me, Cy.");
    for _ in 0..2 {
        assert_eq!(class.totals(), ["King, Ada & Li, Bo 9.5 Neat", "Ro, Cy 5"]);
        assert_eq!(class.import(), ["11 95", "12 95", "13 50"]);
        assert!(!class.grade("").contains("kept/"));
    }
    assert_says(&class.read(".store/class"), "\"format\":2");
}
