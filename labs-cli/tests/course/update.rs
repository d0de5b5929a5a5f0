//! `labs update`.

use std::fs;

use serde_json::Value;

use crate::class::{Class, zip_of};
use crate::desk::files_under;
use crate::structures::{bytes_under, copy_of_the_course, edit, labs_in};
use crate::support::Run;

const STREAM: &str = "lists/tests/data/stream.bin";

/// A copy of the data-structures course, and a student's workspace `work` that was made from it.
fn begun(arguments: &str) -> Class {
    let class = copy_of_the_course();
    hand_out(&class, &format!("work {arguments}"));
    class
}

fn hand_out(class: &Class, arguments: &str) {
    let init = class.labs(&format!("init --course course {arguments}"));
    assert_eq!(init.code, 0, "{init}");
}

fn update(class: &Class, handout: &str) -> Run {
    let update = labs_in(
        class,
        "work/lists/src",
        &format!("update ../../../{handout}"),
    );
    assert_eq!(update.code, 0, "{update}");
    update
}

fn assigned(class: &Class) -> Value {
    serde_json::from_str::<Value>(&class.read("work/.labs/handout.json")).unwrap()["assigned"]
        .take()
}

#[test]
fn corrections_come_in_and_the_students_work_stays() {
    let class = begun("lists trees");
    class.put("work/lists/src/ring.rs", "// My ring.");
    class.put("work/trees/src/heap/mine.rs", "// My helper.");
    class.put("work/trees/tests/mine.rs", "// My tests.");
    class.put("work/lists/notes.txt", "My notes.");
    class.put(
        "work/lists/ANSWERS.md",
        class.read("work/lists/ANSWERS.md") + "My answer.\n",
    );
    edit(
        &class,
        "work/lists/tests/parts/stack.rs",
        "push(7)",
        "push(8)",
    );
    let work = [
        "lists/src/ring.rs",
        "trees/src/heap/mine.rs",
        "trees/src/heap/sift.rs",
    ];
    let work = [
        &work[..],
        &["trees/tests/mine.rs", "lists/notes.txt", "lists/ANSWERS.md"],
    ]
    .concat();
    let read_work = || Vec::from_iter(work.iter().map(|path| class.read(&format!("work/{path}"))));
    let before = read_work();

    edit(
        &class,
        "course/lists/src/ring.rs",
        "pub fn drain(mut self)",
        "pub fn drain(&mut self)",
    );
    edit(
        &class,
        "course/lists/src/stack.rs",
        "pub fn iter(",
        "pub fn len(&self) -> u8 { 0 }\npub fn iter(",
    );
    edit(
        &class,
        "course/trees/src/heap/sift.rs",
        "Moves the",
        "Sinks the",
    );
    edit(&class, "course/lists/tests/parts/ring.rs", "0xFF]", "0xFE]");
    edit(
        &class,
        "course/lists/ANSWERS.md",
        "## Dropping",
        "## Rings\n\n> Why round?\n\n## Dropping",
    );
    class.put(
        "course/lists/lab.toml",
        class.read("course/lists/lab.toml") + "[[question]]\nname = 'why'\nheading = 'Rings'",
    );
    class.put(&format!("course/{STREAM}"), b"\x80\0\r\r\n\xFE");
    class.put("course/trees/tests/mine.rs", "//! Reworded.");
    hand_out(&class, "newer");
    let files = bytes_under(&class.path("newer"));
    let names = Vec::from_iter(
        files
            .iter()
            .map(|(path, _)| format!("week 2/{path}").replace('/', "\\")),
    );
    let entries = Vec::from_iter(
        names
            .iter()
            .zip(&files)
            .map(|(name, file)| (&**name, &*file.1)),
    );
    class.put("newer.zip", zip_of(&entries));

    insta::assert_snapshot!(update(&class, "newer.zip").stdout);
    assert_eq!(read_work(), before);
    for (path, contents) in files.iter().filter(|(path, _)| !work.contains(&&**path)) {
        assert_eq!(
            &fs::read(class.path(&format!("work/{path}"))).unwrap(),
            contents,
            "{path}"
        );
    }
    let backups = files_under(&class.path("work/.labs/backups"));
    assert!(
        backups.len() == 1 && backups[0].1.contains("push(8)"),
        "{backups:?}"
    );

    let updated = bytes_under(&class.path("work"));
    update(&class, "newer");
    assert_eq!(bytes_under(&class.path("work")), updated);

    class.put(&format!("work/{STREAM}"), "spoilt");
    assert_eq!(labs_in(&class, "work", &format!("reset {STREAM}")).code, 0);
    assert_eq!(
        fs::read(class.path(&format!("work/{STREAM}"))).unwrap(),
        b"\x80\0\r\r\n\xFE"
    );
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_handout_of_other_parts_adds_to_the_workspace() {
    let class = begun("--only stack,queue");
    class.put(
        "work/lists/src/stack.rs",
        class.read("course/lists/src/stack.rs"),
    );
    hand_out(&class, "second --only ring");
    update(&class, "second");
    assert_eq!(
        assigned(&class),
        serde_json::json!(["stack", "ring", "queue"])
    );

    hand_out(&class, "third --only search_tree --solved stack");
    class.put(
        "work/lists/src/stack.rs",
        class.read("work/lists/src/stack.rs") + "// Mine.\n",
    );
    assert!(
        update(&class, "third")
            .stdout
            .contains("solution of stack, but yours is kept")
    );
    assert!(
        class
            .read("work/lists/src/stack.rs")
            .ends_with("// Mine.\n")
    );
    class.put(
        "work/lists/src/ring.rs",
        class.read("course/lists/src/ring.rs"),
    );

    let report = labs_in(&class, "work", "check --format json").json();
    let status = |part: &Value| format!("{} {}", part["name"], part["status"]).replace('"', "");
    assert_eq!(
        Vec::from_iter(report["parts"].as_array().unwrap().iter().map(status)),
        [
            "stack passed",
            "ring passed",
            "search_tree not_started",
            "queue not_started"
        ]
    );
    assert_eq!(report["warnings"], serde_json::json!([]));
}

/// `first_release.json` is the record that the first release wrote for a small lab.
#[test]
fn a_workspace_of_format_1_is_updated() {
    let class = copy_of_the_course();
    let record = include_str!("first_release.json");
    for (path, text) in serde_json::from_str::<Value>(record).unwrap()["files"]
        .as_object()
        .unwrap()
    {
        class.put(&format!("work/{path}"), text.as_str().unwrap());
    }
    class.put("work/.labs/handout.json", record);
    class.put("work/Cargo.toml", "[workspace]\nmembers = [\"lists\"]\n");
    class.put("work/lists/src/ring.rs", "// My ring.");
    let stream = fs::read(class.path(&format!("course/{STREAM}"))).unwrap();
    class.put(&format!("work/{STREAM}"), &stream);
    let is_whole = || fs::read(class.path(&format!("work/{STREAM}"))).unwrap() == stream;

    let reset = labs_in(&class, "work", &format!("reset {STREAM}"));
    assert!(
        reset.stderr.contains("no exact copy") && is_whole(),
        "{reset}"
    );

    hand_out(&class, "newer lists");
    update(&class, "newer");
    assert_eq!(
        assigned(&class),
        serde_json::json!(["stack", "ring", "literal"])
    );
    assert_eq!(class.read("work/lists/src/ring.rs"), "// My ring.");
    assert_eq!(
        class.read("work/.labs/handout.json"),
        class.read("newer/.labs/handout.json")
    );
    fs::remove_file(class.path(&format!("work/{STREAM}"))).unwrap();
    assert!(labs_in(&class, "work", &format!("reset {STREAM}")).code == 0 && is_whole());
}

#[test]
fn what_is_no_fit_handout_changes_nothing() {
    let class = begun("lists");
    edit(&class, "course/lists/tests/parts/ring.rs", "0xFF]", "0xFE]");
    for name in ["partial", "friend", "blocked"] {
        hand_out(&class, name);
    }
    fs::remove_file(class.path("partial/lists/src/lib.rs")).unwrap();
    class.put("friend/trees/src/search_tree.rs", "// A friend's work.");
    class.put("work/trees", "A file where a lab must go.");
    class.put("cut.zip", &zip_of(&[("a", b"a")])[..30]);
    class.put("climbs.zip", zip_of(&[("../a", b"a")]));
    assert_eq!(class.labs("init chess location").code, 0);

    let before = bytes_under(&class.path("work"));
    for (handout, message) in [
        ("absent", "name the handout's folder or zip"),
        ("cut.zip", "download it again"),
        ("climbs.zip", "outside"),
        ("course", "not a complete handout"),
        ("work", "your own workspace"),
        (".", "more than one handout"),
        ("partial", "lists/src/lib.rs: it is missing"),
        ("friend", "somebody has edited it"),
        ("chess", "this workspace is for \"Data structures\""),
        ("blocked", "nothing was changed"),
    ] {
        let update = labs_in(&class, "work", &format!("update ../{handout}"));
        assert!(
            update.code == 2 && update.stderr.contains(message),
            "{update}"
        );
        assert_eq!(bytes_under(&class.path("work")), before, "{handout}");
    }
}

const TEST: &str = "lists/tests/parts/stack.rs";

/// Checks that `handout` is refused with `message`, and changes nothing.
fn assert_refused(class: &Class, handout: &str, message: &str) {
    let before = bytes_under(&class.path("work"));
    let update = labs_in(class, "work", &format!("update ../{handout}"));
    assert!(
        update.code == 2 && update.stderr.contains(message),
        "{update}"
    );
    assert_eq!(bytes_under(&class.path("work")), before, "{handout}");
}

/// Rewrites the record in `folder` as format 2 had it.
fn remove_dates(class: &Class, folder: &str) {
    let path = format!("{folder}/.labs/handout.json");
    let mut record: Value = serde_json::from_str(&class.read(&path)).unwrap();
    record.as_object_mut().unwrap().remove("origin").unwrap();
    record["format"] = 2.into();
    class.put(&path, record.to_string());
}

#[test]
fn an_older_handout_is_refused_whether_or_not_the_workspace_ever_had_it() {
    let class = copy_of_the_course();
    hand_out(&class, "first lists");
    edit(&class, &format!("course/{TEST}"), "push(7)", "push(8)");
    hand_out(&class, "second lists");
    hand_out(&class, "work lists");
    assert_refused(&class, "first", "is older than");
    assert!(update(&class, "second").stdout.contains("up to date"));

    // An instructor withdraws a correction by handing the lab out again.
    edit(&class, &format!("course/{TEST}"), "push(8)", "push(7)");
    hand_out(&class, "third lists");
    assert!(!update(&class, "third").stdout.contains("older"));
    assert!(class.read(&format!("work/{TEST}")).contains("push(7)"));
    assert_refused(&class, "second", "is older than");
}

#[test]
fn each_lab_has_its_own_date() {
    let class = begun("lists");
    edit(&class, &format!("course/{TEST}"), "push(7)", "push(8)");
    hand_out(&class, "correction lists");
    hand_out(&class, "next_week trees");
    update(&class, "next_week");
    update(&class, "correction");
    assert!(class.read(&format!("work/{TEST}")).contains("push(8)"));
}

#[test]
fn a_handout_that_was_corrected_by_hand_is_newer_than_its_original() {
    let class = begun("lists");
    hand_out(&class, "original lists");
    for (path, contents) in bytes_under(&class.path("original")) {
        class.put(&format!("corrected/{path}"), contents);
    }
    edit(&class, &format!("corrected/{TEST}"), "push(7)", "push(8)");
    update(&class, "corrected");
    assert_refused(&class, "original", "is older than");
}

#[test]
fn a_workspace_of_format_2_takes_any_handout_until_it_has_a_date() {
    let class = begun("lists");
    edit(&class, &format!("course/{TEST}"), "push(7)", "push(8)");
    hand_out(&class, "undated lists");
    edit(&class, &format!("course/{TEST}"), "push(8)", "push(9)");
    hand_out(&class, "dated lists");
    remove_dates(&class, "work");
    remove_dates(&class, "undated");

    let said = update(&class, "undated").stdout;
    assert!(said.contains("not known which is newer"), "{said}");
    assert!(!update(&class, "dated").stdout.contains("older"));
    assert_refused(&class, "undated", "is older than");
}

#[test]
fn a_course_with_no_name_is_known_by_its_parts() {
    let class = copy_of_the_course();
    for lab in ["lists", "trees", "raw"] {
        let path = format!("course/{lab}/lab.toml");
        class.put(&path, class.read(&path).replace("course = ", "# "));
    }
    hand_out(&class, "work lists");
    hand_out(&class, "next_week trees");
    update(&class, "next_week");
    assert_eq!(class.labs("init chess location").code, 0);
    assert_refused(&class, "chess", "is for \"Classic labs in Rust\"");

    fs::remove_dir_all(class.path("work")).unwrap();
    fs::rename(class.path("chess"), class.path("work")).unwrap();
    assert_refused(&class, "next_week", "is for a course with no name");
}
