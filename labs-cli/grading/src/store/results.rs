//! Each lab's results for some work, filed under a fingerprint of all that they depend on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use labs_course::{Course, Error, Part, Result};
use labs_files::fingerprint;
use labs_runner::verdict::Work;

use super::seal::{opened, sealed};
use crate::part_result::PartResult;

pub(crate) struct ResultStore<'a> {
    course: &'a Course,
    folder: PathBuf,
    /// For each lab, the labs that go into its tests, and the fingerprint of all but the work.
    labs: BTreeMap<&'a str, (Vec<&'a str>, String)>,
}

impl<'a> ResultStore<'a> {
    pub fn open(store: &Path, course: &'a Course, sandboxed: bool) -> Result<ResultStore<'a>> {
        let folder = store.join("results");
        fs::create_dir_all(&folder)?;
        let tools = format!("{}\n{}\n{sandboxed}", compiler()?, program()?);
        let labs = course.labs.iter().map(|lab| {
            let used = course.with_used_labs(&[lab]);
            let names: Vec<&str> = used.iter().map(|lab| &*lab.name).collect();
            // The limits are in lab.toml, or in this program. A model answer reaches no test.
            let files = course.files.iter().filter(|(path, _)| {
                !is_outside(course, path, &names)
                    && used.iter().all(|it| it.answers_file() != **path)
            });
            let pieces = files.flat_map(|(path, contents)| [path.as_bytes(), contents]);
            let print = fingerprint::of(pieces.chain([tools.as_bytes()]));
            (&*lab.name, (names, print))
        });
        Ok(ResultStore {
            course,
            folder,
            labs: labs.collect(),
        })
    }

    /// `parts` are those of one lab.
    fn key(&self, work: &Work, parts: &[&Part]) -> String {
        let (labs, print) = &self.labs[&*parts[0].lab];
        let names: String = parts.iter().map(|part| part.name.clone() + " ").collect();
        let files = work
            .iter()
            .filter(|(path, _)| !is_outside(self.course, path, labs));
        let pieces = files.flat_map(|(path, source)| [path, source]);
        fingerprint::of([print, &names].into_iter().chain(pieces))
    }

    /// The results that are known for any of `parts`.
    pub fn get(&self, work: &Work, parts: &[&Part]) -> Vec<PartResult> {
        let read = |parts| {
            let key = self.key(work, parts);
            opened::<Vec<_>>(&key, &fs::read_to_string(self.folder.join(&key)).ok()?)
        };
        by_lab(parts).filter_map(read).flatten().collect()
    }

    /// What `work_out` gives. It is run only if `inputs` or this program differ from last time.
    pub fn remembered<T: serde::Serialize + serde::de::DeserializeOwned>(
        &self,
        name: &str,
        inputs: &str,
        work_out: impl FnOnce() -> T,
    ) -> Result<T> {
        let (path, key) = (
            self.folder.join(name),
            fingerprint::of([&program()?, inputs]),
        );
        let stored = fs::read_to_string(&path).ok();
        if let Some(known) = stored.and_then(|text| opened(&key, &text)) {
            return Ok(known);
        }
        let value = work_out();
        fs::write(&path, sealed(&key, &value)).map_err(|error| Error::in_file(path, error))?;
        Ok(value)
    }

    /// Files the result of each of `parts`. An entry that is left half written fails its seal.
    pub fn put(&self, work: &Work, parts: &[&Part], results: &[PartResult]) -> Result<()> {
        for parts in by_lab(parts) {
            let is_own = |result: &&PartResult| parts.iter().any(|part| part.name == result.name);
            let own: Vec<_> = results.iter().filter(is_own).collect();
            if own.iter().any(|result| result.is_unfinished) {
                continue;
            }
            let key = self.key(work, parts);
            let path = self.folder.join(&key);
            fs::write(&path, sealed(&key, &own)).map_err(|error| Error::in_file(path, error))?;
        }
        Ok(())
    }
}

/// Tells whether the file `path` is in one of the labs, but in none of `labs`.
fn is_outside(course: &Course, path: &str, labs: &[&str]) -> bool {
    course
        .lab_of(path)
        .is_some_and(|lab| !labs.contains(&&*lab.name))
}

fn by_lab<'a, 'b>(parts: &'a [&'b Part]) -> impl Iterator<Item = &'a [&'b Part]> {
    parts.chunk_by(|a, b| a.lab == b.lab)
}

/// The compiler's version, commit and target.
fn compiler() -> Result<String> {
    let answer = Command::new("rustc").arg("-vV").output().ok();
    match answer.filter(|answer| answer.status.success()) {
        Some(answer) => Ok(String::from_utf8_lossy(&answer.stdout).into()),
        None => Err(Error::System(
            "cannot run rustc; install Rust from https://rustup.rs".into(),
        )),
    }
}

/// Tells one build of this program from another, in less time than it takes to read one.
fn program() -> io::Result<String> {
    let path = env::current_exe()?;
    let file = fs::metadata(&path)?;
    Ok(format!("{path:?} {} {:?}", file.len(), file.modified()?))
}
