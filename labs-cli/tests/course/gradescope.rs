//! `labs gradescope`.

#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::process::Command;

use crate::class::Class;
use crate::solutions::{edited, solution};
use crate::support::run;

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
}
