//! Times `labs grade` and `labs check --watch` beside plain `cargo test`, what the students' own
//! tests add to grading, and how regrading grows with the class.
//!
//! `cargo bench -p labs-cli --bench classroom -- watch` runs one of `watch`, `own`, `grade` and
//! `regrade`. `CLASS_SIZE` sets the number of submissions, and `LABS` another program to time.
//! Processor time is read from `/proc`, so this needs Linux.

#[path = "../tests/course/faults.rs"]
mod faults;
#[allow(dead_code)]
#[path = "../tests/course/solutions.rs"]
mod solutions;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use solutions::{PARTS, PLAIN_TOUR, check_with, file_of, put, solution};

const SAVES: usize = 9;

const FAULTS: [&str; 11] = [
    faults::LOOP,
    faults::SLEEP,
    faults::FLOOD,
    faults::RECURSION,
    faults::MEMORY,
    faults::EXIT,
    faults::FAKE,
    faults::SET_VAR,
    faults::INCLUDE,
    faults::HIDDEN_INCLUDE,
    faults::NOT_RUST,
];

/// A part, a piece of its solution, and a wrong piece to put there.
const SLIPS: [[&str; 3]; 5] = [
    ["get_neighbor", "found == t", "found == t + 1"],
    ["lower_left", "1..=col", "1..col"],
    ["odometer", "square == earlier || ", ""],
    ["max_loop", "+ 55", "+ 45"],
    [
        "location",
        "self.row.checked_add_signed(rows)?",
        "self.row.saturating_add_signed(rows)",
    ],
];

fn main() {
    let wanted = |name| {
        std::env::args()
            .skip(1)
            .all(|word| word == name || word == "--bench")
    };
    let folder = tempfile::tempdir().unwrap();
    if wanted("watch") {
        watch(&folder.path().join("desk"));
    }
    if wanted("own") {
        own_tests(&folder.path().join("own"));
    }
    if wanted("grade") {
        grade(folder.path());
    }
    if wanted("regrade") {
        regrade(&folder.path().join("regrade"));
    }
}

/// The processor seconds that `process`, and all that it has waited for, take during `work`.
fn seconds_of(process: u32, work: impl FnOnce()) -> f64 {
    const TICKS_PER_SECOND: f64 = 100.0;
    let ticks = || -> f64 {
        let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).expect("this is Linux");
        let fields = stat.rsplit_once(") ").unwrap().1.split(' ');
        // utime, stime, cutime and cstime in proc(5).
        fields.skip(11).take(4).flat_map(str::parse::<f64>).sum()
    };
    let before = ticks();
    work();
    (ticks() - before) / TICKS_PER_SECOND
}

/// Runs `command`, which must succeed, and gives its processor seconds.
fn seconds(command: &mut Command) -> f64 {
    seconds_of(std::process::id(), || {
        assert!(command.output().unwrap().status.success(), "{command:?}");
    })
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn labs() -> Command {
    let program = std::env::var_os("LABS").unwrap_or(env!("CARGO_BIN_EXE_labs").into());
    let mut labs = Command::new(program);
    labs.env_remove("CARGO_TARGET_DIR")
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    labs
}

fn cargo_test(root: &Path, arguments: &[&str]) -> f64 {
    let mut cargo = Command::new("cargo");
    cargo
        .current_dir(root)
        .env_remove("CARGO_TARGET_DIR")
        .arg("test")
        .args(arguments);
    seconds(&mut cargo)
}

/// A right answer in which the code of every public function is this student's alone.
fn varied(part: &str, student: usize) -> String {
    let is_plain = part == "knights_tour" && student % 4 == 1;
    let source = if is_plain {
        PLAIN_TOUR.into()
    } else {
        solution(part)
    };
    let vary = |line: &str| match line.trim_start().starts_with("pub fn") && line.ends_with('{') {
        true => format!("{line} std::hint::black_box({student});\n"),
        false => format!("{line}\n"),
    };
    source.lines().map(vary).collect()
}

fn write_right_answers(root: &Path, student: usize) {
    PARTS
        .iter()
        .for_each(|part| put(root.join(file_of(part)), varied(part, student)));
}

fn grade(folder: &Path) {
    let size = std::env::var("CLASS_SIZE").map_or(200, |size| size.parse().unwrap());
    for student in 0..size {
        let root = folder.join(format!("class/student-{student:04}"));
        write_right_answers(&root, student);
        if student % 5 == 4 {
            let [part, right, wrong] = SLIPS[student / 5 % SLIPS.len()];
            put(
                root.join(file_of(part)),
                varied(part, student).replace(right, wrong),
            );
        } else if let Some(fault) = FAULTS.get(student / 5).filter(|_| student % 5 == 2) {
            put(
                root.join(file_of("vertical")),
                check_with("vertical", fault),
            );
        }
    }

    // A cold build costs the same for every student, so one stands for the class.
    let root = folder.join("cold");
    labs().arg("init").arg(&root).status().unwrap();
    write_right_answers(&root, 0);
    let cold = cargo_test(&root, &[]);

    let mut grade = labs();
    grade
        .current_dir(folder)
        .env("XDG_CACHE_HOME", folder.join("empty-cache"))
        .args(["grade", "class", "-o", "grades"]);
    let mut peak = String::from("unknown");
    let ours = seconds_of(std::process::id(), || {
        let mut grade = grade.spawn().unwrap();
        while grade.try_wait().unwrap().is_none() {
            let status =
                std::fs::read_to_string(format!("/proc/{}/status", grade.id())).unwrap_or_default();
            peak = status
                .lines()
                .find_map(|line| line.strip_prefix("VmHWM:"))
                .map_or(peak.clone(), |it| it.trim().into());
            std::thread::sleep(Duration::from_millis(200));
        }
        assert!(grade.wait().unwrap().success());
    });
    print!(
        "{}",
        std::fs::read_to_string(folder.join("grades/summary.md")).unwrap()
    );
    println!("cold cargo test, one student: {cold:.1} s");
    println!("labs grade, {size} students: {ours:.1} s, peak memory {peak}");
    println!("times faster: {:.1}", cold * size as f64 / ours);
    println!("regrade, unchanged: {:.2} s", seconds(&mut grade));
}

/// Regrades an unchanged class of 200, and then of 2,000, with a roster. So that the first grading
/// is quick, all have one of two sets of answers.
fn regrade(folder: &Path) {
    let grade = |size: usize| {
        let mut roster = String::from("Name,ID\n");
        for student in 0..size {
            write_right_answers(
                &folder.join(format!("class/student-{student:04}")),
                student % 2,
            );
            roster += &format!("Student {student:04},{student}\n");
        }
        put(folder.join("roster.csv"), roster);
        let mut grade = labs();
        grade.current_dir(folder);
        grade.args(["grade", "class", "-o", "grades", "--roster", "roster.csv"]);
        seconds(&mut grade);
        grade
    };
    grade(2);
    let [small, large] = [200, 2000].map(|size| {
        let mut again = grade(size);
        median((0..3).map(|_| seconds(&mut again)).collect())
    });
    println!(
        "regrade 200: {small:.2} s, 2000: {large:.2} s, ratio {:.1}",
        large / small
    );
}

/// Grades the queens lab of a class with right answers, without tests of their own and then with
/// eight for each check.
fn own_tests(folder: &Path) {
    let size = std::env::var("CLASS_SIZE").map_or(40, |size| size.parse().unwrap());
    let test = |student: usize, check: &str, col: usize| {
        let board = format!("&queens::Chessboard::with_queens(8, &[(0, {col}), (3, 4)])");
        // The queen on (3, 4) is attacked from these columns of the top row.
        let attacks =
            [("vertical", 4), ("upper_right", 1), ("lower_right", 7)].contains(&(check, col));
        format!(
            "#[test] fn {check}_{col}_{student}() {{ assert_eq!(queens::{check}(3, {board}), {attacks}) }}\n"
        )
    };
    let time = |name: &str, size: usize, has_tests: bool| {
        for student in 0..size {
            let root = folder.join(format!("{name}/student-{student:04}"));
            write_right_answers(&root, student);
            let tests = PARTS[4..9]
                .iter()
                .flat_map(|check| (0..8).map(move |col| test(student, check, col)));
            put(
                root.join("queens/tests/mine.rs"),
                tests.filter(|_| has_tests).collect::<String>(),
            );
        }
        let mut grade = labs();
        grade
            .current_dir(folder)
            .env("XDG_CACHE_HOME", folder.join("cache"));
        grade.args([
            "grade",
            name,
            "--only",
            "queens",
            "-o",
            &format!("{name}-grades"),
        ]);
        seconds(&mut grade)
    };
    time("warm-up", 1, false);
    let (without, with) = (time("without", size, false), time("with", size, true));
    println!(
        "queens, {size} students: {without:.1} s, with own tests {with:.1} s, ratio {:.2}",
        with / without
    );
}

fn watch(root: &Path) {
    labs().arg("init").arg(root).status().unwrap();
    write_right_answers(root, 0);
    for (lab, part) in [("knights", "get_neighbor"), ("queens", "vertical")] {
        let save = |version| put(root.join(file_of(part)), varied(part, version));
        let bare = (0..=SAVES).map(|version| {
            save(version);
            cargo_test(root, &["-p", lab])
        });
        let bare = median(bare.skip(1).collect());

        let mut watch = labs();
        watch
            .current_dir(root)
            .args(["check", lab, "--watch", "--format=json"])
            .stdout(Stdio::piped());
        let mut watch = watch.spawn().unwrap();
        let mut verdicts = BufReader::new(watch.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        // A lab with a bonus reports twice, and the second report counts.
        let mut wait =
            || verdicts.find(|verdict| lab != "knights" || verdict.contains("\"bonus_passed\":2"));
        wait();
        let watched = (0..SAVES).map(|version| {
            seconds_of(watch.id(), || {
                save(version);
                wait().unwrap();
            })
        });
        let watched = median(watched.collect());
        watch.kill().and_then(|()| watch.wait()).unwrap();
        println!(
            "{lab}: cargo test -p {bare:.2} s, save to verdict {watched:.2} s, ratio {:.2}",
            watched / bare
        );
    }
}
