//! A course: lab crates, each described by its `lab.toml`, and held in memory.

pub mod answers;
mod cargo_files;
mod checks;
mod error;
mod faults;
mod hidden;
mod lab;
pub mod layout;
mod listing;
pub mod manifest;
mod packages;
mod part;
mod problem;
mod profile;
pub mod source;
mod trace;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub use cargo_files::{
    Member, cargo_files, edit_manifest, files_of, parse_toml, target_entry, workspace_files,
};
pub use error::{Error, Result, check_format};
pub use faults::Fault;
pub use hidden::is_hidden;
pub use lab::{Lab, Output, Question};
use labs_files::Files;
use labs_files::text::decode;
pub use layout::{Layout, Owner, Suite, Test};
pub use listing::{is_part_of_a_course, is_top_file, lab_files, lab_folders, workspace_around};
pub use packages::{Package, dependency_names};
pub use part::{Entry, Part};
pub use problem::{Problem, line_at, parse_rust};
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
    /// Every crate among the files: the labs, and the helper crates that they use.
    pub packages: Vec<Package>,
}

impl Course {
    /// Reads the workspace in `root`, or the one lab there along with what that uses.
    pub fn open(root: &Path) -> Result<Course> {
        let (root, folders) = match workspace_around(root) {
            Some((workspace, lab)) => (workspace, vec![lab]),
            None => (root.into(), lab_folders(root)),
        };
        if folders.is_empty() {
            let problem = "no crate in it has a lab.toml; name a lab's crate, or the workspace that holds the labs";
            return Err(Error::in_file(root, problem));
        }
        Course::new(listing::read_course(&root, folders)?)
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
            packages: packages::packages_in(&files),
            files,
            labs: Vec::new(),
        };
        let mut labs = Problem::refuse(|problems| {
            let read = |package: &Package| {
                let text = decode(course.files.get(&format!("{}lab.toml", package.folder))?);
                Lab::read(&package.name, &package.folder, &text, problems)
            };
            Vec::from_iter(course.packages.iter().filter_map(read))
        })?;
        let names: Vec<String> = labs.iter().map(|lab| lab.name.clone()).collect();
        for lab in &mut labs {
            let used = course
                .packages_for(&[lab])
                .into_iter()
                .map(|it| it.name.clone());
            lab.uses = used
                .filter(|name| *name != lab.name && names.contains(name))
                .collect();
            lab.place_parts(&course.files);
        }
        labs.sort_by_key(|lab| lab.number.unwrap_or(u32::MAX));
        course.labs = labs;
        Problem::refuse(|problems| course.check_names(problems))?;
        course.complete_needs();
        Ok(course)
    }

    /// The same labs, with other `files`.
    pub fn with_files(&self, files: Files) -> Course {
        let mut labs = self.labs.clone();
        labs.iter_mut().for_each(|lab| lab.place_parts(&files));
        Course {
            packages: packages::packages_in(&files),
            files,
            labs,
        }
    }

    /// Adds to each part's needs those of its needs, and puts them in the course's order.
    fn complete_needs(&mut self) {
        let before = Course {
            files: Files::new(),
            labs: self.labs.clone(),
            packages: Vec::new(),
        };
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
            let inner = path.strip_prefix(&format!("{}starters/", part.lab_folder))?;
            let place = format!("{}src/{inner}", part.lab_folder);
            (part.owns(&place) && place.ends_with(".rs")).then(|| (place, self.text(path)))
        });
        placed.collect()
    }

    /// The part that `path` is a file of.
    pub fn owner(&self, path: &str) -> Option<&Part> {
        self.parts().find(|part| part.owns(path))
    }

    /// The lab that `path` is a file of.
    pub fn lab_of(&self, path: &str) -> Option<&Lab> {
        let package = self.package_of(path)?;
        self.labs.iter().find(|lab| lab.folder == package.folder)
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
        let found = self.labs.iter().find(|lab| lab.name == name).or_else(|| {
            self.labs
                .iter()
                .find(|lab| lab.name == tidy(name) || tidy(&lab.folder) == tidy(name))
        });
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
        let names = labs
            .iter()
            .flat_map(|lab| lab.uses.iter().chain([&lab.name]));
        let names: BTreeSet<&String> = names.collect();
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

/// Ignores what a shell's completion adds to a name.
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
