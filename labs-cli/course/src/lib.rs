//! A course: lab crates, each described by its `lab.toml`, and held in memory.

pub mod answers;
mod cargo_files;
mod checks;
mod error;
mod faults;
mod hidden;
mod lab;
mod listing;
pub mod manifest;
mod problem;
pub mod source;
mod trace;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

pub use cargo_files::{cargo_files, files_of, parse_toml, workspace_files};
pub use error::{Error, Result, check_format};
pub use faults::Fault;
pub use hidden::is_hidden;
pub use lab::{Lab, Output, Part, Question};
use labs_files::Files;
use labs_files::text::decode;
pub use listing::lab_files;
pub use problem::{Problem, parse_rust};
pub use trace::Trace;

/// This crate's manifest and source, which the Gradescope autograder is built from.
#[doc(hidden)]
pub const SOURCE: (&str, include_dir::Dir) = (
    include_str!("../Cargo.toml"),
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"),
);

/// A larger file in a lab's folder is somebody's stray download, not part of the lab.
pub const LARGEST_FILE: u64 = 16 << 20;

/// The text of some Rust files, by their paths from the root of the course.
pub type Sources = BTreeMap<String, String>;

/// The lab crates of a solved course, or of a student's workspace.
#[derive(Clone, Debug)]
pub struct Course {
    pub files: Files,
    pub labs: Vec<Lab>,
}

impl Course {
    /// Reads the workspace in `root`. Each folder directly inside it with a `lab.toml` is a lab.
    pub fn open(root: &Path) -> Result<Course> {
        let mut paths = Vec::new();
        for name in lab_folders(root) {
            let files = lab_files(&root.join(&name))?.into_iter();
            paths.extend(files.map(|(inner, _)| format!("{name}/{inner}")));
        }
        if paths.is_empty() {
            let problem =
                "no folder in it has a lab.toml; name the folder that holds the lab crates";
            return Err(Error::in_file(root, problem));
        }
        paths.extend(["Cargo.toml", "Cargo.lock"].map(String::from));

        let mut files = Files::new();
        for path in paths {
            if fs::metadata(root.join(&path)).is_ok_and(|file| file.len() <= LARGEST_FILE) {
                let contents = fs::read(root.join(&path)).map_err(|e| Error::in_file(&path, e))?;
                files.insert(path, contents);
            }
        }
        Course::new(files)
    }

    /// Reads a course from its files, each with its path from the root, written with `/`.
    pub fn from_files(files: &[(&str, &[u8])]) -> Result<Course> {
        Course::new(
            files
                .iter()
                .filter(|(path, _)| !path.split('/').any(listing::is_leaving))
                .map(|&(path, bytes)| (path.into(), bytes.into()))
                .collect(),
        )
    }

    pub fn new(files: Files) -> Result<Course> {
        let mut course = Course {
            files,
            labs: Vec::new(),
        };
        let folders = course
            .files
            .keys()
            .filter_map(|path| path.strip_suffix("/lab.toml"));
        let names: Vec<&str> = folders.filter(|name| !name.contains('/')).collect();
        let mut labs = Vec::new();
        let parsed = Problem::refuse(|problems| {
            let text = |name| course.text(&format!("{name}/lab.toml"));
            Vec::from_iter(
                names
                    .iter()
                    .filter_map(|name| Lab::read(name, &text(name), problems)),
            )
        })?;
        for mut lab in parsed {
            // A manifest that cannot be read is left for Cargo to explain.
            let manifest = course
                .toml(&format!("{}/Cargo.toml", lab.name))
                .unwrap_or_default();
            let used = |other: &&&str| {
                let tables = ["dependencies", "dev-dependencies"].map(|key| manifest.get(key));
                tables
                    .iter()
                    .flatten()
                    .any(|table| table.get(**other).is_some())
            };
            lab.uses = names
                .iter()
                .filter(used)
                .map(|other| other.to_string())
                .collect();
            for part in &mut lab.parts {
                let has = |path: String| course.files.contains_key(&path);
                part.starts_in_folder = !has(part.file()) && has(part.folder() + "mod.rs");
            }
            labs.push(lab);
        }
        labs.sort_by_key(|lab| lab.number.unwrap_or(u32::MAX));
        course.labs = labs;
        Problem::refuse(|problems| course.check_names(problems))?;
        course.complete_needs();
        Ok(course)
    }

    /// Adds to each part's needs those of its needs, and puts them in the course's order.
    fn complete_needs(&mut self) {
        let before = self.clone();
        for part in self.labs.iter_mut().flat_map(|lab| &mut lab.parts) {
            let mut needs = BTreeSet::new();
            let mut pending = part.needs.clone();
            while let Some(name) = pending.pop() {
                if name != part.name && needs.insert(name.clone()) {
                    pending.extend(
                        before
                            .part(&name)
                            .iter()
                            .flat_map(|need| need.needs.clone()),
                    );
                }
            }
            let names = before.parts().map(|other| other.name.clone());
            part.needs = names.filter(|name| needs.contains(name)).collect();
        }
    }

    /// The clean text of a file, which is empty if there is no such file.
    pub fn text(&self, path: &str) -> String {
        self.files
            .get(path)
            .map(|bytes| decode(bytes))
            .unwrap_or_default()
    }

    /// The Rust files of `part`.
    pub fn sources(&self, part: &Part) -> Sources {
        let paths = self.files.keys();
        paths
            .filter(|path| part.owns(path) && path.ends_with(".rs"))
            .map(|path| (path.clone(), self.text(path)))
            .collect()
    }

    /// The starters of `part` that were written by hand, by the paths at which they are handed out.
    pub fn hand_written(&self, part: &Part) -> Sources {
        let placed = self.files.keys().filter_map(|path| {
            let inner = path.strip_prefix(&format!("{}/starters/", part.lab))?;
            let place = format!("{}/src/{inner}", part.lab);
            (part.owns(&place) && place.ends_with(".rs")).then(|| (place, self.text(path)))
        });
        placed.collect()
    }

    /// The part that `path` is a file of.
    pub fn owner(&self, path: &str) -> Option<&Part> {
        self.parts().find(|part| part.owns(path))
    }

    pub fn toml(&self, path: &str) -> Result<toml::Table> {
        toml::from_str(&self.text(path)).map_err(|error| Error::in_file(path, error))
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.labs.iter().flat_map(|lab| &lab.parts)
    }

    pub fn part(&self, name: &str) -> Result<&Part> {
        let found = self.parts().find(|part| part.name == tidy(name));
        found.ok_or_else(|| unknown("part", name, self.parts().map(|part| &*part.name).collect()))
    }

    pub fn lab(&self, name: &str) -> Result<&Lab> {
        let found = self
            .labs
            .iter()
            .find(|lab| lab.name == name || lab.name == tidy(name));
        found.ok_or_else(|| {
            unknown(
                "lab",
                name,
                self.labs.iter().map(|lab| &*lab.name).collect(),
            )
        })
    }

    /// The parts that `names` stand for, in the course's order. Each is a lab or a part, and no
    /// names at all stand for every part.
    pub fn select(&self, names: &[String]) -> Result<Vec<&Part>> {
        let mut chosen = BTreeSet::new();
        for name in names {
            match (self.lab(name), self.part(name)) {
                (Ok(lab), _) => chosen.extend(lab.parts.iter().map(|part| &part.name)),
                (_, Ok(part)) => _ = chosen.insert(&part.name),
                _ => {
                    let labs = self.labs.iter().map(|lab| &*lab.name);
                    let known = labs.chain(self.parts().map(|part| &*part.name)).collect();
                    return Err(unknown("lab or part", name, known));
                }
            }
        }
        Ok(self
            .parts()
            .filter(|part| names.is_empty() || chosen.contains(&part.name))
            .collect())
    }

    /// The labs that `parts` are in.
    pub fn labs_of(&self, parts: &[&Part]) -> Vec<&Lab> {
        self.labs
            .iter()
            .filter(|lab| parts.iter().any(|part| part.lab == lab.name))
            .collect()
    }

    /// `labs`, and every lab that they use.
    pub fn with_used_labs(&self, labs: &[&Lab]) -> Vec<&Lab> {
        let mut names: BTreeSet<&String> = labs.iter().map(|lab| &lab.name).collect();
        for _ in &self.labs {
            let held: Vec<_> = self
                .labs
                .iter()
                .filter(|lab| names.contains(&lab.name))
                .collect();
            names.extend(held.iter().flat_map(|lab| &lab.uses));
        }
        self.labs
            .iter()
            .filter(|lab| names.contains(&lab.name))
            .collect()
    }

    /// The written questions that come with `parts`.
    pub fn questions_for(&self, parts: &[&Part]) -> Vec<&Question> {
        let is_asked = |question: &&Question| {
            let is_chosen = |name: &String| parts.iter().any(|part| part.name == *name);
            question.part.as_ref().is_none_or(is_chosen)
        };
        self.labs_of(parts)
            .into_iter()
            .flat_map(|lab| &lab.questions)
            .filter(is_asked)
            .collect()
    }
}

/// The names of the folders directly inside `root` that hold a `lab.toml`.
pub fn lab_folders(root: &Path) -> Vec<String> {
    let entries = fs::read_dir(root).into_iter().flatten().flatten();
    let labs = entries.filter(|entry| entry.path().join("lab.toml").is_file());
    labs.map(|entry| entry.file_name().to_string_lossy().into())
        .collect()
}

/// Forgives what a shell's completion adds to a name.
fn tidy(name: &str) -> &str {
    let name = name
        .trim()
        .trim_end_matches(['/', '\\'])
        .trim_end_matches(".rs");
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

fn unknown(kind: &str, name: &str, known: Vec<&str>) -> Error {
    let likeness = |other: &&str| {
        let typed = name.to_lowercase();
        strsim::normalized_damerau_levenshtein(&typed, other) + f64::from(other.contains(&typed))
    };
    let nearest = known
        .into_iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let advice = nearest.map(|nearest| format!("; did you mean `{nearest}`?"));
    Error::Request(format!(
        "there is no {kind} called `{name}`{}",
        advice.unwrap_or_default()
    ))
}
