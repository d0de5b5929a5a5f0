//! `labs gradescope`.

#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Command;

use crate::class::Class;
use crate::solutions::{edited, solution};
use crate::support::run;
use crate::verdict::old_kernel::with_landlock;

#[test]
#[ignore = "slow: builds the autograder"]
fn the_autograder_runs_in_the_folders_that_gradescope_provides() {
    let class = Class::new();
    assert_eq!(
        class
            .labs("gradescope -o autograder.zip --only knights")
            .code,
        0
    );
    let mut zip = zip::ZipArchive::new(File::open(class.path("autograder.zip")).unwrap()).unwrap();
    zip.extract(class.path("source")).unwrap();
    fs::copy(
        class.path("source/run_autograder"),
        class.path("run_autograder"),
    )
    .unwrap();
    let setup = run(Command::new("bash").arg(class.path("source/setup.sh")), b"");
    assert_eq!(setup.code, 0, "{setup}");

    class.put(
        "submission/get_neighbor.rs",
        edited("get_neighbor", "found == t", "found == t + 1"),
    );
    class.put(
        "submission/knights/src/knights_tour.rs",
        solution("knights_tour"),
    );
    let grading = run(
        Command::new(class.path("run_autograder"))
            .env_clear()
            .env("PATH", "/usr/bin:/bin"),
        b"",
    );
    assert_eq!(grading.code, 0, "{grading}");
    let results: serde_json::Value =
        serde_json::from_str(&class.read("results/results.json")).unwrap();
    let line = |test: &serde_json::Value| {
        format!("{} {} {}", test["name"], test["status"], test["score"]).replace('"', "")
    };
    let tests: Vec<_> = results["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect();
    let expected = [
        "number_of_neighbors failed 0.0",
        "get_neighbor failed 0.0",
        "knights_tour passed 30.0",
        "knights_tour (bonus) passed 4.0",
    ];
    assert_eq!(
        (tests, &results["score"]),
        (expected.map(String::from).to_vec(), &34.0.into())
    );

    without_landlock_the_tests_run_as_another_user(&class);
}

/// This shares the autograder that the test above has built.
fn without_landlock_the_tests_run_as_another_user(class: &Class) {
    let [model, results] = [
        "source/course/knights/src/get_neighbor.rs",
        "results/forged",
    ]
    .map(|it| class.path(it));
    let attempts = format!(
        "let own = std::env::current_exe().unwrap();
        let escapes = [
            std::fs::read({model:?}).is_ok(),
            std::fs::write({results:?}, \"\").is_ok(),
            std::fs::read(\"../location/src/location.rs\").is_ok(),
            std::fs::read_dir(own.parent().unwrap()).is_ok(),
            std::net::TcpListener::bind(\"127.0.0.1:0\").is_ok(),
        ];
        assert_eq!(escapes, [false; 5]);"
    );
    class.put(
        "submission/get_neighbor.rs",
        edited(
            "get_neighbor",
            "-> Location {\n",
            &format!("-> Location {{\n{attempts}\n"),
        ),
    );
    fs::remove_file(class.path("results/results.json")).unwrap();
    // As /autograder is, the folder is open to all.
    fs::set_permissions(class.path(""), PermissionsExt::from_mode(0o755)).unwrap();
    let grading = run(
        with_landlock(&mut Command::new(class.path("run_autograder")), class, -1),
        b"",
    );
    if fs::metadata(class.path("")).unwrap().uid() != 0 {
        return assert!(
            grading.code != 0 && grading.stderr.contains("only root"),
            "{grading}"
        );
    }
    assert_eq!(grading.code, 0, "{grading}");
    let results: serde_json::Value =
        serde_json::from_str(&class.read("results/results.json")).unwrap();
    assert_eq!(results["tests"][1]["status"], "passed", "{results}");
}
