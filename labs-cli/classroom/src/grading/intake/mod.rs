//! Finds the submissions in whatever the instructor has been given.

mod contents;
mod downloads;
mod finder;
mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use self::contents::{Contents, Found, best_copy, shown};
use self::finder::Finder;
use self::tree::{Children, Node, Reader};
use super::bench::Work;
use crate::course::{Course, Question};
use crate::error::{Error, Result};
use crate::manifest::Manifest;
use crate::text::{decode, one_line};

/// A manifest that names more partners than this is not believed.
const MOST_PARTNERS: usize = 8;

/// Somebody, as far as a download or a roster says.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Person {
    pub name: String,
    pub id: Option<String>,
    pub email: Option<String>,
}

impl Person {
    pub fn named(name: &str) -> Person {
        Person {
            name: one_line(name),
            id: None,
            email: None,
        }
    }
}

#[derive(Debug)]
pub(super) struct Submission {
    /// Unique in the class, and the same from run to run. Marks are filed under it.
    pub id: String,
    /// Where it was found.
    pub source: String,
    /// Who handed it in, according to a download.
    pub uploaders: Vec<Person>,
    /// Who made it, according to its own manifest.
    pub partners: Vec<String>,
    pub late: bool,
    /// Why nothing in it could be graded.
    pub unreadable: Option<String>,
    /// What the instructor should know about it.
    pub notes: Vec<String>,
    parts: BTreeMap<String, PathBuf>,
    answers: Vec<Found>,
}

impl Submission {
    pub fn work(&self) -> Result<Work> {
        let read = |path| fs::read(path).map_err(|error| Error::in_file(path, error));
        self.parts
            .iter()
            .map(|(name, path)| Ok((name.clone(), decode(&read(path)?))))
            .collect()
    }

    pub fn answer(&self, course: &Course, question: &Question) -> String {
        let asked = course.section(question, &course.text(&question.file()));
        let is_elsewhere = |file: &&Found| {
            let mut others = course.labs.iter().filter(|lab| lab.name != question.lab);
            others.any(|lab| file.inner.ends_with(&format!("/{}", lab.answers_file())))
        };
        let files = self.answers.iter().rev().filter(|file| !is_elsewhere(file));
        let mut answers =
            files.map(|file| course.section(question, &file.text()).answer_beyond(&asked));
        answers
            .find(|answer| !answer.is_empty())
            .unwrap_or_default()
    }

    fn new(label: &str, source: &str, contents: Contents) -> Submission {
        let mut submission = Submission {
            id: one_line(label),
            source: one_line(source),
            uploaders: Vec::new(),
            partners: Vec::new(),
            late: false,
            unreadable: None,
            notes: contents.problems,
            parts: BTreeMap::new(),
            answers: contents.answers,
        };
        for (part, copies) in &contents.parts {
            let Some(best) = best_copy(part, copies) else {
                continue;
            };
            if copies.len() > 1 && copies.iter().any(|copy| copy.text() != best.text()) {
                let (count, chosen) = (copies.len(), shown(&best.inner));
                submission.notes.push(format!(
                    "it has {count} copies of {part} that differ; {chosen} was graded"
                ));
            }
            submission.parts.insert(part.clone(), best.stored.clone());
        }
        match contents
            .manifests
            .last()
            .map(|manifest| Manifest::parse(&manifest.text()))
        {
            Some(Ok(manifest)) if manifest.partners.len() <= MOST_PARTNERS => {
                submission.partners = manifest
                    .partners
                    .iter()
                    .map(|name| one_line(name))
                    .collect();
            }
            Some(Ok(_)) => submission.notes.push(format!(
                "it names over {MOST_PARTNERS} partners; none is credited"
            )),
            Some(Err(error)) => submission
                .notes
                .push(format!("its partners are unknown ({error})")),
            None => {}
        }
        if submission.parts.is_empty() && submission.answers.is_empty() {
            submission.unreadable = Some(match std::mem::take(&mut submission.notes) {
                causes if causes.is_empty() => "it holds no part's .rs file".into(),
                causes => causes.join("; "),
            });
        }
        submission
    }
}

/// The submissions in `paths`, in an order that does not depend on theirs.
pub(super) fn collect(
    course: &Course,
    paths: &[PathBuf],
    output: &Path,
    scratch: &Path,
) -> Result<Vec<Submission>> {
    let mut reader = Reader::new(scratch, output)?;
    let mut finder = Finder {
        course,
        found: Vec::new(),
    };
    let missing = |path| Error::in_file(path, "there is no such file or folder; check its name");
    let real = paths
        .iter()
        .map(|path| path.canonicalize().map_err(|_| missing(path)));
    let real: BTreeSet<PathBuf> = real.collect::<Result<_>>()?;
    let name = |path: &Path| {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };

    // What a shell's `*` picks from a folder is read as that folder would be.
    let mut picked: BTreeMap<&Path, Children> = BTreeMap::new();
    for path in real
        .iter()
        .filter(|path| !path.ancestors().skip(1).any(|above| real.contains(above)))
    {
        match reader.read(path, 0) {
            Node::Folder(children) if downloads::upload(&name(path)).is_none() => {
                finder.split(&name(path), &name(path), children, true);
            }
            Node::Other => finder.add(&name(path), &name(path), &Node::Other),
            node => {
                _ = picked
                    .entry(path.parent().unwrap_or(path))
                    .or_default()
                    .insert(name(path), node)
            }
        }
    }
    for (folder, children) in picked {
        let is_inner = |name: &str| name == "src" || course.labs.iter().any(|lab| lab.name == name);
        let folder = folder
            .ancestors()
            .find(|above| !is_inner(&name(above)))
            .unwrap_or(folder);
        finder.class(&name(folder), &name(folder), children, false);
    }

    let mut found = finder.found;
    found.sort_by(|a, b| (&a.id, &a.source).cmp(&(&b.id, &b.source)));
    for same in found
        .chunk_by_mut(|a, b| a.id == b.id)
        .filter(|same| same.len() > 1)
    {
        let count = same.len();
        for (number, submission) in (1..).zip(same) {
            submission.notes.push(format!(
                "{count} submissions have this name; this is {}",
                submission.source
            ));
            submission.id += &format!(" #{number}");
        }
    }
    Ok(found)
}

/// All of `path`, as one submission.
pub(super) fn single(course: &Course, path: &Path, scratch: &Path) -> Result<Submission> {
    let node = Reader::new(scratch, scratch)?.read(&path.canonicalize()?, 0);
    Ok(Submission::new(
        "Your submission",
        "",
        Contents::of(course, "submission", &node),
    ))
}
