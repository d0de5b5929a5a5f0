//! Which files on the disk belong to a course.

use std::path::{Path, PathBuf};
use std::{fs, io};

use labs_files::Files;
use labs_files::text::decode;

use crate::packages::path_dependencies;
use crate::{Error, LARGEST_FILE, Result};

/// What a workspace may have at its top, and hands out.
const TOP_FILES: [&str; 10] = [
    "Cargo.toml",
    "Cargo.lock",
    "LABS.md",
    "README.md",
    "rust-toolchain",
    "rust-toolchain.toml",
    "rustfmt.toml",
    ".rustfmt.toml",
    "clippy.toml",
    ".clippy.toml",
];
const TOP_FOLDER: &str = ".github";

/// Where a handout keeps its record.
const OWN_FOLDER: &str = ".labs";

/// What belongs to a crate at the root of a course. Anything else there does only if one of these
/// names it, since submissions and grades may lie beside them.
const USUAL_IN_A_CRATE: [&str; 9] = [
    "ANSWERS.md",
    "benches",
    "build.rs",
    "examples",
    "faults",
    "lab.toml",
    "src",
    "starters",
    "tests",
];

/// Tells whether `path` is one of the files that a course has for all of its crates.
pub fn is_top_file(path: &str) -> bool {
    TOP_FILES.contains(&path) || path.split_once('/').is_some_and(|it| it.0 == TOP_FOLDER)
}

/// Tells whether some lab or workspace on the disk needs `file`, whose path is canonical.
pub fn is_part_of_a_course(file: &Path) -> bool {
    let in_a_lab = [
        "ANSWERS.md",
        "faults",
        "lab.toml",
        "src",
        "starters",
        "tests",
        OWN_FOLDER,
    ];
    file.ancestors().skip(1).any(|folder| {
        let inner = file.strip_prefix(folder).unwrap_or(file);
        let mut names = TOP_FILES.iter().chain(&in_a_lab);
        names.any(|name| inner.starts_with(name)) && !lab_folders(folder).is_empty()
    })
}

/// The folders of the labs in the workspace `root`, each with a closing `/`: the root itself, the
/// folders directly inside it, and its members at any depth, if they have a `lab.toml`.
pub fn lab_folders(root: &Path) -> Vec<String> {
    let manifest = manifest_in(root);
    let members = manifest
        .get("workspace")
        .and_then(|it| it.get("members")?.as_array());
    let members = members
        .into_iter()
        .flatten()
        .filter_map(toml::Value::as_str);
    let mut folders = Vec::new();
    for member in members.chain([".", "*"]) {
        let mut found = vec![String::new()];
        for name in member.split('/').filter(|name| !["", "."].contains(name)) {
            found = found
                .iter()
                .flat_map(|folder| matching(root, folder, name))
                .collect();
        }
        folders.extend(
            found
                .into_iter()
                .filter(|it| root.join(it).join("lab.toml").is_file()),
        );
    }
    // A handout that was written beside a lab at the root is no further lab.
    folders.retain(|folder| folder.is_empty() || !root.join(folder).join(OWN_FOLDER).exists());
    if root.join("lab.toml").is_file() && manifest.get("workspace").is_none() {
        folders.retain(String::is_empty);
    }
    folders.sort();
    folders.dedup();
    folders
}

/// The folders in `folder` whose names fit `pattern`.
fn matching(root: &Path, folder: &str, pattern: &str) -> Vec<String> {
    let pattern = glob::Pattern::new(pattern).unwrap_or_default();
    let entries = fs::read_dir(root.join(folder))
        .into_iter()
        .flatten()
        .flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    names
        .filter(|name| pattern.matches(name))
        .map(|name| format!("{folder}{name}/"))
        .collect()
}

fn manifest_in(folder: &Path) -> toml::Table {
    let bytes = fs::read(folder.join("Cargo.toml")).unwrap_or_default();
    decode(&bytes).parse().unwrap_or_default()
}

/// The workspace that the lab in `folder` is a member of, and the lab's folder in that.
pub fn workspace_around(folder: &Path) -> Option<(PathBuf, String)> {
    let folder = std::path::absolute(folder).ok()?;
    let is_same = |other: PathBuf| fs::canonicalize(other).ok() == fs::canonicalize(&folder).ok();
    let root = folder
        .ancestors()
        .find(|it| manifest_in(it).contains_key("workspace"))?;
    let lab = lab_folders(root)
        .into_iter()
        .find(|lab| !lab.is_empty() && is_same(root.join(lab)))?;
    Some((root.into(), lab))
}

/// Reads the top files of the workspace in `root`, the crates in `folders`, and those in the
/// workspace that they depend on.
pub(crate) fn read_course(root: &Path, mut folders: Vec<String>) -> Result<Files> {
    let mut files = Files::new();
    let top = TOP_FILES.map(String::from).into_iter();
    read_into(
        &mut files,
        root,
        top.chain(paths_under(root, &format!("{TOP_FOLDER}/"))?),
    )?;
    let mut at = 0;
    while let Some(folder) = folders.get(at).cloned() {
        match folder.is_empty() {
            true => read_root_crate(&mut files, root)?,
            false => read_into(&mut files, root, paths_under(root, &folder)?)?,
        }
        let used = path_dependencies(&files, &folder)
            .into_iter()
            .map(|(_, folder)| folder);
        folders.extend(Vec::from_iter(
            used.filter(|it| !it.starts_with("..") && !folders.contains(it)),
        ));
        at += 1;
    }
    Ok(files)
}

fn read_root_crate(files: &mut Files, root: &Path) -> Result<()> {
    let whole = |name: &str| match root.join(name).is_dir() {
        true => paths_under(root, &format!("{name}/")),
        false => Ok(vec![name.to_string()]),
    };
    for name in USUAL_IN_A_CRATE {
        read_into(files, root, whole(name)?)?;
    }
    let texts = files
        .iter()
        .filter(|(path, _)| path.ends_with(".rs") || path.ends_with(".md"));
    let text: String = texts.map(|(_, bytes)| decode(bytes)).collect();
    for entry in fs::read_dir(root)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let ways = [
            ("\"", "\""),
            ("\"", "/"),
            ("./", "\""),
            ("./", "/"),
            ("./", ")"),
            ("](", ")"),
            ("](", "/"),
        ];
        let is_named = ways
            .iter()
            .any(|(before, after)| text.contains(&format!("{before}{name}{after}")));
        let is_apart = ["Cargo.toml", ".store"]
            .iter()
            .any(|it| root.join(&name).join(it).exists());
        if is_named && !is_apart && !is_left_out(&name) {
            read_into(files, root, whole(&name)?)?;
        }
    }
    Ok(())
}

fn paths_under(root: &Path, folder: &str) -> Result<Vec<String>> {
    if !root.join(folder).is_dir() {
        return Ok(Vec::new());
    }
    let inner = lab_files(&root.join(folder))?.into_iter();
    Ok(inner.map(|(inner, _)| format!("{folder}{inner}")).collect())
}

fn read_into(
    files: &mut Files,
    root: &Path,
    paths: impl IntoIterator<Item = String>,
) -> Result<()> {
    for path in paths {
        if fs::metadata(root.join(&path))
            .is_ok_and(|file| file.is_file() && file.len() <= LARGEST_FILE)
        {
            let contents = fs::read(root.join(&path)).map_err(|e| Error::in_file(&path, e))?;
            files.insert(path, contents);
        }
    }
    Ok(())
}

fn is_left_out(name: &str) -> bool {
    name.starts_with('.') || name == "target" || is_leaving(name)
}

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
        if is_left_out(&name) {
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
