//! `labs grade` through a term, with real builds: marks, regrades, corrections and a killed run.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::class::Class;
use crate::desk::files_under;
use crate::solutions::{edited, solution};

fn wrong() -> String {
    edited("min_loop", "Growth::Linear", "Growth::Cubic")
}

/// What the instructor sees of the results.
fn results(class: &Class) -> Vec<(String, String)> {
    let mut files = files_under(&class.path("out"));
    files.retain(|(name, _)| !name.starts_with('.'));
    files
}

/// Grades, and gives the number of submissions that needed no test.
fn reused(class: &Class, arguments: &str) -> usize {
    let run = class.labs(&format!("grade -o out {arguments}"));
    assert_eq!(run.code, 0, "{run}");
    let count = run.stdout.split_once("not tested again: ");
    count.map_or(0, |(_, rest)| rest[..1].parse().unwrap())
}

#[test]
#[ignore = "slow: runs the compiler"]
fn marks_apply_at_once_and_only_a_sound_result_is_used_again() {
    let class = Class::new();
    class.hand_in("=ada", "min_loop", solution("min_loop"));
    let answers = "## Fragment 1\n```\n<i>10n - 55</i>";
    class.put("in/=ada/complexity/ANSWERS.md", answers);
    class.hand_in("bob", "min_loop", wrong());
    // A sheet of format 1, as a German Excel saves it.
    let marks = "Submission;Fragment 1 [4];Comment;min_loop (override, out of 8);Format;Mine\r\n\
                 '=ada;3,5;Neat;;1;x\r\nbob;;;7;1;\r\ngone;2;;;1;\r\n";
    class.put("out/marks.csv", marks);

    let first = class.grade("in/bob in/=ada --only min_loop");
    assert_eq!([&first[0]["total"], &first[1]["total"]], [11.5, 7.0]);
    let written = results(&class);
    let shown = written.iter().filter(|(name, _)| name != "report.html");
    let shown =
        shown.map(|(name, text)| format!("--- {name}\n{}", text.replace(['\r', '\u{feff}'], "")));
    insta::assert_snapshot!(shown.collect::<Vec<_>>().join("\n"));

    assert_eq!(reused(&class, "in/=ada in/bob --only min_loop"), 2);
    assert_eq!(results(&class), written);
    assert_eq!(reused(&class, ""), 2);
    assert_eq!(results(&class), written);
    let run = class.labs("grade in/bob -o out");
    assert!(run.code == 2 && run.stderr.contains("use --fresh"), "{run}");

    // One entry is made to claim a pass, and the other is cut short.
    for (name, text) in files_under(&class.path("out/.store/results")) {
        let damaged = match text.contains("\"failed\"") {
            true => text.replace("\"failed\"", "\"passed\""),
            false => text[..text.len() / 2].into(),
        };
        class.put(&format!("out/.store/results/{name}"), damaged);
    }
    assert_eq!(reused(&class, "in/=ada in/bob --only min_loop"), 0);
    assert_eq!(results(&class), written);
}

#[test]
fn a_locked_file_is_named_before_anything_is_tested() {
    let class = Class::new();
    class.hand_in("ada", "min_loop", wrong());
    class.put("out/marks.csv", "Submission,Comment\nada,Mine\n");
    let open = fs::File::open(class.path("out/marks.csv")).unwrap();
    open.lock().unwrap();
    let run = class.labs("grade in -o out --only min_loop");
    assert!(
        run.code == 2 && run.stderr.contains("marks.csv: it cannot be replaced"),
        "{run}"
    );
    assert!(!class.path("out/.store/results").exists());
}

#[test]
#[ignore = "slow: grades three times"]
fn a_killed_run_leaves_the_old_results_and_is_taken_up_again() {
    let class = Class::new();
    class.hand_in("a", "min_loop", wrong());
    class.grade("in --only min_loop");
    let old = results(&class);
    for student in ["a", "b", "c", "d", "e", "f"] {
        class.hand_in(
            student,
            "min_loop",
            format!("{}// {student}\n", solution("min_loop")),
        );
    }

    let mut command = class.command("grade in -o out --only min_loop --jobs 1");
    let mut run = command.stdout(Stdio::null()).spawn().unwrap();
    let stored = || {
        fs::read_dir(class.path("out/.store/results"))
            .unwrap()
            .count()
    };
    let start = Instant::now();
    while stored() < 3 && start.elapsed() < Duration::from_secs(600) {
        std::thread::sleep(Duration::from_millis(10));
    }
    run.kill().unwrap();
    run.wait().unwrap();
    assert_eq!(results(&class), old);

    assert!(reused(&class, "in --only min_loop") > 0);
    assert!(class.read("out/summary.md").contains("| a | from 6 to 8 |"));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow: grades a class for one check"]
fn a_students_code_cannot_reach_the_store() {
    let class = Class::new();
    let store = class.path("out/.store");
    let attempts = format!(
        "let store = std::path::Path::new({store:?});
        assert!(std::fs::read_dir(store.join(\"results\")).is_err());
        assert!(std::fs::read(store.join(\"lock\")).is_err());
        assert!(std::fs::write(store.join(\"results/planted\"), \"\").is_err());
        assert!(std::fs::remove_file(store.join(\"lock\")).is_err());
        Growth::Linear"
    );
    class.hand_in(
        "eve",
        "min_loop",
        edited("min_loop", "Growth::Linear", &attempts),
    );
    assert_eq!(
        crate::class::digest(&class.grade("in --only min_loop")),
        ["eve: min_loop passed 8"]
    );
}
