//! Packs the autograder: two scripts, the course, and the source of the crates that grade.

use std::path::Path;

use include_dir::Dir;
use labs_course::{Course, Member, Result, cargo_files, parse_toml, workspace_files};
use labs_files::{Files, write_zip};

use super::{COURSE_FOLDER, PARTS_FILE};

/// The manifest and source of each crate that the autograder is made of. A built program would suit
/// only the system that it was built on.
static CRATES: &[(&str, Dir)] = &[
    code_similarity::SOURCE,
    labs_files::SOURCE,
    labs_course::SOURCE,
    labs_document::SOURCE,
    labs_page::SOURCE,
    labs_handout::SOURCE,
    labs_runner::SOURCE,
    labs_gradebook::SOURCE,
    crate::SOURCE,
];

/// Writes to `path` an autograder for the labs and parts of `course` in `only`, or for all.
///
/// `versions` is the course that was built with this crate; its lock file fixes the versions of
/// what the autograder depends on.
pub fn write_autograder(
    course: &Course,
    only: &[String],
    versions: &Course,
    path: &Path,
) -> Result<()> {
    course.require_complete()?;
    let parts = course.select(only)?;
    let labs = course.with_used_labs(&course.labs_of(&parts));

    let mut files = Files::new();
    for (folder, contents) in [
        ("grader", program(versions)?),
        (COURSE_FOLDER, workspace_files(course, &labs)?),
    ] {
        files.extend(
            contents
                .into_iter()
                .map(|(path, bytes)| (format!("{folder}/{path}"), bytes)),
        );
    }
    let names: String = parts
        .iter()
        .map(|part| format!("{}\n", part.name))
        .collect();
    files.insert(PARTS_FILE.into(), names.into());
    let setup = include_str!("setup.sh").replace("RUST_VERSION", env!("CARGO_PKG_RUST_VERSION"));
    files.insert("setup.sh".into(), setup.into());
    files.insert(
        "run_autograder".into(),
        include_str!("run_autograder").into(),
    );
    Ok(write_zip(path, &files)?)
}

/// A workspace in which the example `autograder` can be built.
fn program(versions: &Course) -> Result<Files> {
    let (mut files, mut members) = (Files::new(), Vec::new());
    for (manifest, source) in CRATES {
        let mut manifest = parse_toml("Cargo.toml", manifest)?;
        manifest.retain(|key, _| !["dev-dependencies", "bench", "test"].contains(&key));
        let name = manifest["package"]["name"].as_str().unwrap_or_default();
        add_source(name, source, &mut files);
        let name = name.to_string();
        members.push(Member {
            folder: format!("{name}/"),
            name,
            manifest,
        });
    }
    files.extend(cargo_files(versions, members)?);
    files.insert(
        concat!(env!("CARGO_PKG_NAME"), "/examples/autograder.rs").into(),
        include_str!("../../examples/autograder.rs").into(),
    );
    Ok(files)
}

fn add_source(package: &str, folder: &Dir, files: &mut Files) {
    for file in folder.files() {
        let path = file.path().to_string_lossy().replace('\\', "/");
        files.insert(format!("{package}/src/{path}"), file.contents().into());
    }
    for inner in folder.dirs() {
        add_source(package, inner, files);
    }
}
