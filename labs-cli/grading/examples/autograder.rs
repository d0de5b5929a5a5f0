//! The program inside the Gradescope zip: `autograder warm-up ROOT`, and `autograder run ROOT`.

use std::path::Path;
use std::process::ExitCode;

use labs_grading::gradescope;

fn main() -> ExitCode {
    labs_runner::confine_if_asked();
    let arguments: Vec<String> = std::env::args().collect();
    let result = match &arguments[1..] {
        [action, root] if action == "warm-up" => gradescope::warm_up(Path::new(root)),
        [action, root] if action == "run" => gradescope::run(Path::new(root)),
        _ => Err(labs_course::Error::Request(
            "usage: autograder warm-up|run ROOT".into(),
        )),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
