//! A `[[part]]` of `lab.toml`, and which files are its own.

use std::collections::BTreeMap;

use labs_files::Files;
use labs_files::text::decode;
use serde::Deserialize;

use crate::layout::Module;
use crate::source::{declared_modules, live_words};
use crate::{Lab, Layout};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    #[serde(skip)]
    pub lab: String,
    #[serde(skip)]
    pub lab_folder: String,
    /// A lab's only part may leave it out, and then has the lab's.
    #[serde(default)]
    pub name: String,
    pub points: f64,
    /// Its files and folders within the crate, where they are not named for it.
    #[serde(default)]
    pub files: Vec<String>,
    /// The tests that are its own, where their file or their name does not say so.
    #[serde(default)]
    pub tests: Vec<String>,
    /// The items in its files that the starter keeps whole.
    #[serde(default)]
    pub given: Vec<String>,
    /// Where its test is to compile, the names in the starter that an answer need not keep.
    #[serde(default)]
    pub may_remove: Vec<String>,
    /// Extra points, shared among its ignored tests.
    #[serde(default)]
    pub bonus: f64,
    /// The processor time that each of its tests may take.
    #[serde(default = "one")]
    pub seconds: u64,
    /// The parts that it is built on. Once the course is loaded, this includes theirs.
    #[serde(default)]
    pub needs: Vec<String>,
    #[serde(default)]
    pub hints: Vec<String>,
    /// The names that its code may not use.
    #[serde(default, rename = "forbid")]
    pub forbidden: Vec<String>,
    /// By the name of a test, or of a group of tests.
    #[serde(default)]
    pub weights: BTreeMap<String, f64>,
    /// Further points, shared among the faults that the student's own tests should catch.
    #[serde(default)]
    pub own_tests_points: f64,
    /// Its shares of the lab's points for style.
    #[serde(skip)]
    pub clippy_points: f64,
    #[serde(skip)]
    pub rustfmt_points: f64,
    /// The files that it starts from. Its other files are modules below these.
    #[serde(skip)]
    pub entries: Vec<Entry>,
    /// Its files, and its folders with a closing `/`, from the root of the course.
    #[serde(skip)]
    places: Vec<String>,
    /// The places within those that are another part's.
    #[serde(skip)]
    exceptions: Vec<String>,
    /// The files in its places that hold only tests, and so are not the student's to write.
    #[serde(skip)]
    test_files: Vec<String>,
}

/// A file of a part that no other file of that part declares.
#[derive(Clone, Debug)]
pub struct Entry {
    pub file: String,
    /// Where the files of its modules are, with a closing `/`.
    pub folder: String,
    /// Whether it is the first file of a library or a program.
    pub is_crate_root: bool,
}

fn one() -> u64 {
    1
}

impl Part {
    pub(crate) fn worth(points: f64) -> Part {
        Part {
            points,
            seconds: one(),
            ..Part::default()
        }
    }

    /// The most that it can earn, without its bonus.
    pub fn most_points(&self) -> f64 {
        self.points + self.own_tests_points + self.clippy_points + self.rustfmt_points
    }

    /// Its main file.
    pub fn file(&self) -> String {
        self.entries[0].file.clone()
    }

    /// The folder of the modules of its main file, with a closing `/`.
    pub fn folder(&self) -> String {
        self.entries[0].folder.clone()
    }

    /// Tells whether it is `src/<name>.rs` and the modules below that.
    pub fn has_the_usual_files(&self) -> bool {
        let usual = format!("{}src/{}/", self.lab_folder, self.name);
        matches!(&self.entries[..], [entry] if entry.folder == usual)
    }

    /// Tells whether `path` is one of its files, or would be.
    pub fn owns(&self, path: &str) -> bool {
        self.holds(path)
            && !self.test_files.iter().any(|file| file == path)
            && (path.ends_with(".rs") || self.has_the_usual_files())
    }

    /// Tells whether `path` is in its places, even as a file of tests.
    pub fn holds(&self, path: &str) -> bool {
        let is_in = |places: &[String]| places.iter().any(|place| is_within(path, place));
        is_in(&self.places) && !is_in(&self.exceptions)
    }

    /// Where a starter for its file `path` is written by hand.
    pub fn hand_written_file(&self, path: &str) -> String {
        let inner = path.strip_prefix(&format!("{}src/", self.lab_folder));
        format!("{}starters/{}", self.lab_folder, inner.unwrap_or(path))
    }
}

fn is_within(path: &str, place: &str) -> bool {
    path == place || place.ends_with('/') && path.starts_with(place)
}

impl Lab {
    /// Works out which of `files` are each part's.
    pub(crate) fn place_parts(&mut self, files: &Files) {
        let places: Vec<Vec<String>> = self
            .parts
            .iter()
            .map(|part| self.places_of(part, files))
            .collect();
        // Most parts are one file, and then no module needs to be read.
        let is_simple = places.iter().zip(&self.parts).all(|(places, part)| {
            let mut below = files.keys().filter(|path| {
                places
                    .iter()
                    .any(|it| it.ends_with('/') && path.starts_with(it))
            });
            part.files.is_empty()
                && part.name != "main"
                && part.name != "lib"
                && below.next().is_none()
        });
        let layout = if is_simple {
            Layout::default()
        } else {
            Layout::without_tests(files, self)
        };
        for (part, own) in self.parts.iter_mut().zip(&places) {
            let is_narrower =
                |other: &&String| !own.contains(other) && own.iter().any(|it| is_within(other, it));
            part.exceptions = places
                .iter()
                .flatten()
                .filter(is_narrower)
                .cloned()
                .collect();
            part.places = own.clone();
            let (tests, code): (Vec<&Module>, Vec<&Module>) = layout
                .modules
                .iter()
                .filter(|it| part.holds(&it.file))
                .partition(|it| it.is_test_code);
            part.test_files = tests.iter().map(|it| it.file.clone()).collect();
            part.entries = entries(part, &code, files);
        }
    }

    fn places_of(&self, part: &Part, files: &Files) -> Vec<String> {
        let usual = [
            self.path(&format!("src/{}.rs", part.name)),
            self.path(&format!("src/{}/", part.name)),
        ];
        if part.files.is_empty() {
            let is_declared = |root: &&str| {
                let source = files.get(&self.path(root)).map(|bytes| decode(bytes));
                source.is_some_and(|source| {
                    declared_modules(&live_words(&source)).contains(&part.name)
                })
            };
            let roots = ["src/lib.rs", "src/main.rs"];
            let is_whole_crate = self.parts.len() == 1
                && !files
                    .keys()
                    .any(|path| usual.iter().any(|place| is_within(path, place)))
                && roots
                    .iter()
                    .any(|root| files.contains_key(&self.path(root)))
                && !roots.iter().any(is_declared);
            return if is_whole_crate {
                vec![self.path("src/")]
            } else {
                usual.into()
            };
        }
        let mut places = Vec::new();
        for path in part.files.iter().map(|path| self.path(path)) {
            match path.strip_suffix(".rs") {
                Some(stem) => {
                    let folder = format!("{}/", stem.trim_end_matches("/mod"));
                    places.extend([path.clone(), folder]);
                }
                None => places.push(format!("{}/", path.trim_end_matches('/'))),
            }
        }
        places
    }
}

/// The entries of `part`, in the order of its places. `modules` are those of its code that are known.
fn entries(part: &Part, modules: &[&Module], files: &Files) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for place in &part.places {
        let is_entry = |module: &&&Module| {
            is_within(&module.file, place)
                && module.parent.as_ref().is_none_or(|it| !part.holds(it))
        };
        let mut found = Vec::from_iter(modules.iter().filter(is_entry).map(|module| Entry {
            file: module.file.clone(),
            folder: module.folder(),
            is_crate_root: module.parent.is_none(),
        }));
        // A file that is named is an entry even if it is missing, or nothing declares it.
        if let Some(stem) = place
            .strip_suffix(".rs")
            .filter(|_| modules.iter().all(|it| it.file != *place))
        {
            let folder = format!("{}/", stem.trim_end_matches("/mod"));
            let in_folder = format!("{folder}mod.rs");
            let is_in_folder = !files.contains_key(place) && files.contains_key(&in_folder);
            let file = if is_in_folder {
                in_folder
            } else {
                place.clone()
            };
            found.push(Entry {
                file,
                folder,
                is_crate_root: false,
            });
        }
        found.retain(|new| entries.iter().all(|old| old.file != new.file));
        entries.append(&mut found);
    }
    if entries.is_empty() {
        let folder = part.places[0].clone();
        entries.push(Entry {
            file: format!("{folder}mod.rs"),
            folder,
            is_crate_root: false,
        });
    }
    entries
}
