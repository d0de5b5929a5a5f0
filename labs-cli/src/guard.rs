//! Refuses an output file that would replace the command's own input, or somebody's work.
//!
//! It looks at the parsed arguments before any command runs, so no command has to ask for it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ArgMatches;
use labs_course::lab_folders;

/// The arguments that name something to write. Every other path is an input.
const OUTPUTS: [&str; 2] = ["output", "key"];

/// Of the folder that this argument names, only the labs are read.
const COURSE: &str = "course";

/// How the files end that are read from a folder of submissions, apart from Rust.
const HANDED_IN: [&str; 6] = [".zip", ".md", ".toml", ".yml", ".pdf", ".rs.txt"];

/// The files that a lab or its workspace has outside `src` and `tests`.
const OF_A_LAB: [&str; 5] = [
    "ANSWERS.md",
    "README.md",
    "Cargo.toml",
    "Cargo.lock",
    "lab.toml",
];

/// The folders of a lab, of a workspace and of a folder of grades that hold no output.
const CLOSED_FOLDERS: [&str; 5] = ["src", "tests", "faults", ".labs", ".store"];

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
    let name = file.file_name()?.to_string_lossy().to_lowercase();
    let is_handed_in = HANDED_IN.iter().any(|end| name.ends_with(end));
    let is_read = |input: &PathBuf| file == input || is_handed_in && file.starts_with(input);
    if inputs.iter().any(is_read) {
        Some("an input of this command")
    } else if file.ancestors().any(|folder| is_kept_by(folder, file)) {
        Some("part of a lab, or of its grades")
    } else if name.ends_with(".rs") {
        Some("Rust source")
    } else {
        None
    }
}

/// Tells whether `folder` is a lab, a workspace or a folder of grades, and needs `file`.
fn is_kept_by(folder: &Path, file: &Path) -> bool {
    let inner = file.strip_prefix(folder).unwrap_or(file);
    let is_named = OF_A_LAB.iter().any(|name| inner == Path::new(name));
    let is_closed = CLOSED_FOLDERS.iter().any(|name| inner.starts_with(name));
    if folder.join(".store").is_dir() && (is_closed || inner == Path::new("marks.csv")) {
        return true;
    }
    (is_named || is_closed)
        && (folder.join("lab.toml").is_file() || !lab_folders(folder).is_empty())
}
