//! Refuses an output file that would replace the command's own input, or somebody's work.
//!
//! It looks at the parsed arguments before any command runs, so no command has to ask for it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ArgMatches;
use labs_course::is_part_of_a_course;
#[cfg(feature = "instructor")]
use labs_grading::{is_kept_with_grades, may_be_handed_in};

/// The arguments that name something to write. Every other path is an input.
const OUTPUTS: [&str; 2] = ["output", "key"];

/// Of the folder that this argument names, only the labs are read.
const COURSE: &str = "course";

pub fn check(mut arguments: &ArgMatches) -> Result<()> {
    while let Some((_, inner)) = arguments.subcommand() {
        arguments = inner;
    }
    let (mut outputs, mut inputs) = (Vec::new(), Vec::new());
    for id in arguments.ids().map(clap::Id::as_str) {
        let paths = arguments.try_get_many::<PathBuf>(id).ok().flatten();
        let paths = paths.into_iter().flatten();
        if OUTPUTS.contains(&id) {
            outputs.extend(paths.filter(|path| *path != Path::new("-")));
        } else if id != COURSE {
            inputs.extend(paths.filter_map(|path| real_input(path)));
        }
    }
    for output in outputs.into_iter().filter(|path| path.is_file()) {
        if let Some(what) = protected(&output.canonicalize()?, &inputs) {
            bail!("{} is {what}; write to another file", output.display());
        }
    }
    Ok(())
}

/// Where the system can tell, `-` is the file that the shell has put on standard input.
fn real_input(path: &Path) -> Option<PathBuf> {
    let is_standard = path == Path::new("-");
    let path = if is_standard {
        "/dev/stdin".as_ref()
    } else {
        path
    };
    path.canonicalize().ok()
}

/// What the existing `file` is, if it must not be replaced.
fn protected(file: &Path, inputs: &[PathBuf]) -> Option<&'static str> {
    const INPUT: &str = "an input of this command";
    const KEPT: &str = "part of a lab, or of its grades";

    let name = file.file_name()?.to_string_lossy().to_lowercase();
    #[cfg(feature = "instructor")]
    if may_be_handed_in(&name) && inputs.iter().any(|input| file.starts_with(input)) {
        return Some(INPUT);
    } else if is_kept_with_grades(file) {
        return Some(KEPT);
    }
    if inputs.iter().any(|input| input == file) {
        Some(INPUT)
    } else if is_part_of_a_course(file) {
        Some(KEPT)
    } else if name.ends_with(".rs") {
        Some("Rust source")
    } else {
        None
    }
}
