//! Which files in a lab's folder belong to the lab.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Lists the files under `folder`, each with its path from there, written with `/`. Nested crates,
/// build products and the leavings of editors and snapshot tests are left out.
pub fn lab_files(folder: &Path) -> io::Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, path) = (
            entry.file_name().to_string_lossy().into_owned(),
            entry.path(),
        );
        if name.starts_with('.') || name == "target" || is_leaving(&name) {
            continue;
        }
        if path.is_file() {
            files.push((name, path));
        } else if entry.file_type()?.is_dir() && !path.join("Cargo.toml").exists() {
            let inner = lab_files(&path)?.into_iter();
            files.extend(inner.map(|(inner, path)| (format!("{name}/{inner}"), path)));
        }
    }
    files.sort();
    Ok(files)
}

/// Tells whether an editor or a snapshot test left behind the file called `name`.
pub(super) fn is_leaving(name: &str) -> bool {
    let endings = [".snap.new", ".pending-snap", "~", "#", ".orig", ".bak"];
    endings.iter().any(|end| name.ends_with(end))
}
