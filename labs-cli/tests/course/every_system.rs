//! What differs most between systems: paths, line ends, open files, and how processes end.
//! `scripts/wine.sh test` runs these for Windows.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::class::{Class, digest};
use crate::desk::{Desk, files_under};
use crate::solutions::{PLAIN_TOUR, edited, put, solution};
use crate::support::{Run, command, run};

const KNIGHTS: &str = "knights --solved location,number_of_neighbors";

/// The students' build, where `STUDENTS_LABS` names one.
fn students_labs(desk: &Desk, arguments: &str) -> Command {
    let mut labs = desk.here(std::env::var_os("STUDENTS_LABS").map_or_else(command, Command::new));
    labs.args(arguments.split_whitespace());
    labs
}

fn with_crlf(text: &str) -> String {
    text.replace('\n', "\r\n")
}

#[track_caller]
fn assert_says(run: Run, code: i32, words: &str) {
    let said = run.to_string();
    assert!(run.code == code && said.contains(words), "{said}");
    assert!(!said.contains("warning:") && !said.contains('\r'), "{said}");
}

#[test]
#[ignore = "slow: runs every command of a student"]
fn a_student_with_crlf_files_gets_from_the_handout_to_a_grade() {
    let desk = Desk::new(KNIGHTS);
    for (path, text) in files_under(&desk.root) {
        put(desk.root.join(path), with_crlf(&text));
    }
    let labs = |arguments: &str| run(&mut students_labs(&desk, arguments), b"");
    assert_says(labs("check"), 1, "get_neighbor  not started");
    assert_says(labs("hint get_neighbor"), 0, "Hint 1 of 3");

    desk.write("get_neighbor", "pub fn get_neighbor(\r\n");
    assert_says(labs("check get_neighbor"), 1, "does not compile");
    assert_says(labs(r"reset .\knights\src\get_neighbor.rs"), 0, "saved as");
    assert!(desk.read("knights/src/get_neighbor.rs").contains("todo!"));

    let mut watch = students_labs(&desk, "check get_neighbor --watch --format json");
    let mut watch = watch.stdout(Stdio::piped()).spawn().unwrap();
    let mut reports = BufReader::new(watch.stdout.take().unwrap()).lines();
    let before = reports.next();
    desk.write("get_neighbor", with_crlf(&solution("get_neighbor")));
    let after = reports.find(|line| !line.as_ref().is_ok_and(|it| it.contains("not_started")));
    watch.kill().and_then(|()| watch.wait()).unwrap();
    for (report, status) in [(before, "not_started"), (after, "passed")] {
        let report = report.unwrap().unwrap();
        assert!(
            report.contains(&format!(r#""status":"{status}""#)),
            "{report}"
        );
    }

    let tour = PLAIN_TOUR.replace("path.push(at);", "path.push(at); crate::watch(&path);");
    let tour = with_crlf(&tour);
    desk.write("knights_tour", tour.replace("1..=number", "1..number"));
    assert_says(labs("trace knights_tour 3x4 -o étapes.html"), 1, "last");
    assert!(desk.read("étapes.html").contains("<script"));
    desk.write("knights_tour", &tour);
    assert_says(labs("trace knights_tour 3x4"), 0, "Nothing went wrong");

    let class = Class::new();
    assert_eq!(
        class
            .labs(&format!("init corrigé complexity {KNIGHTS}"))
            .code,
        0
    );
    let update = run(
        students_labs(&desk, "update").arg(class.path("corrigé")),
        b"",
    );
    assert!(!update.stdout.contains("backups"), "{update}");
    assert_says(update, 0, "complexity");
    assert_eq!(desk.read("knights/src/knights_tour.rs"), tour);

    let work = "knights --name Zoé --time-limit 1s";
    assert_says(labs(&format!("print {work}")), 0, "crate::watch(&path);");
    assert_says(labs(&format!("print {work} -o reçu.pdf")), 0, "");
    assert!(
        fs::read(desk.root.join("reçu.pdf"))
            .unwrap()
            .starts_with(b"%PDF-")
    );
    assert_says(labs(&format!("submit {work}")), 0, "knights-zoe.zip");

    class.put(
        "in/à noter.zip",
        fs::read(desk.root.join("knights-zoe.zip")).unwrap(),
    );
    assert_eq!(
        digest(&class.grade("in --only get_neighbor,knights_tour")),
        ["Zoé: get_neighbor passed 15, knights_tour passed 30"]
    );
}

/// The solution of `vertical`, which first runs `code` in the one test that has a 9×9 board.
fn vertical_that_once(code: &str) -> String {
    let start = format!("    if board.size() == 9 {{ {code} }}\n    for earlier");
    with_crlf(&edited("vertical", "    for earlier", &start))
}

#[test]
#[ignore = "slow: waits for a timeout, and fills memory"]
fn each_way_of_ending_is_named_and_leaves_nothing_running() {
    let class = Class::new();
    let held = class.path("held by the child");
    let starts_a_child = format!(
        r#"if std::env::var_os("CHILD").is_some() {{
            let file = std::fs::File::create({held:?}).unwrap();
            file.lock().unwrap();
            std::thread::sleep(std::time::Duration::from_secs(300));
        }}
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        again.args(std::env::args().skip(1)).env("CHILD", "1").status().unwrap();"#
    );
    let hog = "let mut all = Vec::new(); for _ in 0..4096 { all.push(vec![1u8; 1 << 20]); }";
    let mut cases = vec![
        ("abort", "std::process::abort()", "crashed", "was aborted"),
        ("child", &starts_a_child, "timed_out", "timed out:"),
        ("exit", "std::process::exit(0)", "crashed", "`exit`"),
        (
            "overflow",
            "vertical(row, board);",
            "crashed",
            "overflowed the stack",
        ),
    ];
    let mut expected = vec!["Åsa: vertical passed 10".to_string()];
    // macOS limits no memory.
    if !cfg!(target_os = "macos") {
        cases.push(("hog", hog, "crashed", "ran out of memory"));
        let hog = "const _: u8 = { let all = [1u8; 4 << 30]; all[7] };";
        class.hand_in("compiler hog", "vertical", vertical_that_once(hog));
        expected.push("compiler hog: vertical build_failed 0".into());
    }
    class.hand_in("Åsa", "vertical", vertical_that_once(""));
    for (student, code, status, _) in &cases {
        class.hand_in(student, "vertical", vertical_that_once(code));
        expected.push(format!("{student}: vertical {status} 6.67"));
    }

    // The sandbox would let no child start.
    let flag = if cfg!(target_os = "linux") {
        "--no-sandbox"
    } else {
        ""
    };
    let mut found = digest(&class.grade(&format!("in --only vertical {flag}")));
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
    for (student, _, _, words) in cases {
        let feedback = class.read(&format!("out/feedback/{student}.md"));
        assert!(feedback.contains(words), "{feedback}");
    }
    File::open(held)
        .unwrap()
        .try_lock()
        .expect("the child has ended");
}

#[test]
#[cfg(windows)]
#[ignore = "slow: runs the compiler"]
fn a_file_that_another_program_shows_is_named_and_kept() {
    use std::os::windows::fs::OpenOptionsExt;

    /// As Excel does, this lets others read the file, but neither change nor replace it.
    const SHARE_READ: u32 = 1;

    let class = Class::new();
    class.hand_in("ada", "vertical", solution("vertical"));
    class.grade("in --only vertical");
    class.put("board.txt", "old");
    for (file, arguments) in [
        ("out/marks.csv", "grade in --only vertical -o out"),
        ("board.txt", "queens solve 8 -o board.txt"),
    ] {
        let before = files_under(&class.path(""));
        let open = File::options()
            .read(true)
            .share_mode(SHARE_READ)
            .open(class.path(file));
        let refusal = class.labs(arguments);
        assert!(
            refusal.stderr.contains(file.trim_start_matches("out/")),
            "{refusal}"
        );
        assert_says(refusal, 2, "close it");
        drop(open);
        assert!(before == files_under(&class.path("")), "{file}");
    }
}
