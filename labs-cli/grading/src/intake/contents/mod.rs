//! Picks out of one submission's files the code, the written answers, their pictures and the
//! manifest.

mod by_path;
mod code;
mod found;
mod pictures;

use std::cell::LazyCell;

use labs_course::manifest::{MANIFEST_FILE, Manifest};
use labs_course::{Course, Question, Result};
use labs_files::fingerprint;
use labs_files::text::one_line;
use labs_runner::verdict::Work;

use self::code::{Code, is_rust};
pub(super) use self::code::{is_given, letters, part_in};
use self::found::{Found, read, shown};
pub(crate) use self::pictures::AnswerPicture;
use super::tree::Node;

const OWN_TESTS_FILE: &str = "mine.rs";

/// A manifest that names more partners than this is ignored.
const MOST_PARTNERS: usize = 8;

/// What one submission holds.
#[derive(Debug, Default)]
pub(crate) struct Contents {
    code: Code,
    answers: Vec<Found>,
    pictures: Vec<Found>,
    manifests: Vec<Found>,
    /// The path and fingerprint of each file that a manifest says is as it was handed out.
    given: Vec<(String, String)>,
    /// What could not be read.
    problems: Vec<String>,
}

impl Contents {
    pub(super) fn of(course: &Course, name: &str, node: &Node) -> Contents {
        let mut contents = Contents::default();
        contents.add(course, name, node);
        contents
    }

    /// Takes in `node`, whose path inside the submission is `inner`.
    pub(super) fn add(&mut self, course: &Course, inner: &str, node: &Node) {
        let name = inner.rsplit('/').next().unwrap_or(inner);
        match node {
            Node::Other => {}
            Node::Broken(cause) => self.problems.push(format!("{}: {cause}", shown(inner))),
            Node::Picture(stored) => self.pictures.push(Found {
                inner: inner.into(),
                stored: stored.clone(),
            }),
            Node::Folder(children) => {
                if let Some(Node::File(manifest)) = children.get(MANIFEST_FILE) {
                    let given = Manifest::parse(&read(manifest))
                        .into_iter()
                        .flat_map(|it| it.given);
                    self.given
                        .extend(given.map(|(path, print)| (format!("{inner}/{path}"), print)));
                }
                let is_passed_over = inner.contains('/') && !may_hold_parts(name);
                for (child, node) in children {
                    if !is_passed_over || child == OWN_TESTS_FILE {
                        self.add(course, &format!("{inner}/{child}"), node);
                    }
                }
            }
            Node::File(stored) => {
                let found = Found {
                    inner: inner.into(),
                    stored: stored.clone(),
                };
                if name == MANIFEST_FILE {
                    self.manifests.push(found);
                } else if name.to_lowercase().ends_with(".md") && letters(name).contains("answers")
                {
                    self.answers.push(found);
                } else if is_rust(name) && !self.is_given(&found) || name == "Cargo.toml" {
                    self.code.add(course, name, found);
                }
            }
        }
    }

    /// Tells whether `file` is in the submission only so that the student's own parts compile.
    fn is_given(&self, file: &Found) -> bool {
        let mut listed = self.given.iter().filter(|(path, _)| *path == file.inner);
        listed.any(|(_, print)| *print == fingerprint::short([file.text()]))
    }

    /// The names of the parts that it has a file for.
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.code.parts.keys().map(String::as_str)
    }

    /// Tells whether it has nothing to grade or to mark.
    pub fn is_empty(&self) -> bool {
        self.code.parts.is_empty() && self.answers.is_empty()
    }

    pub fn has_manifest(&self) -> bool {
        !self.manifests.is_empty()
    }

    /// Tells whether it has a part, or the manifest, more than once.
    pub fn has_copies(&self) -> bool {
        self.manifests.len() > 1 || self.code.has_copies()
    }

    /// The code to grade.
    pub fn work(&self) -> Result<Work> {
        self.code.work()
    }

    /// The written answer to `question`, which is empty if there is none.
    pub fn answer(&self, course: &Course, question: &Question) -> String {
        let found = self.find_answer(course, question);
        found.map(|(_, answer)| answer).unwrap_or_default()
    }

    /// The answer to `question`, and the file that it is in.
    fn find_answer(&self, course: &Course, question: &Question) -> Option<(&Found, String)> {
        let asked = LazyCell::new(|| course.section(question, &course.text(&question.file())));
        let is_elsewhere = |file: &&Found| {
            let mut others = course.labs.iter().filter(|lab| lab.name != question.lab);
            others.any(|lab| file.inner.ends_with(&format!("/{}", lab.answers_file())))
        };
        let files = self.answers.iter().rev().filter(|file| !is_elsewhere(file));
        let answer = |file: &Found| course.section(question, &file.text()).answer_beyond(&asked);
        let mut answers = files.map(|file| (file, answer(file)));
        answers.find(|(_, answer)| !answer.is_empty())
    }

    /// Who made it according to its manifest, or a note on why that is not known.
    pub fn partners(&self) -> Result<Vec<String>, String> {
        let Some(manifest) = self.manifests.last() else {
            return Ok(Vec::new());
        };
        match Manifest::parse(&manifest.text()) {
            Ok(manifest) if manifest.partners.len() <= MOST_PARTNERS => {
                Ok(manifest.partners.iter().map(|it| one_line(it)).collect())
            }
            Ok(_) => Err(format!(
                "it names over {MOST_PARTNERS} partners; none is credited"
            )),
            Err(error) => Err(format!("its partners are unknown ({error})")),
        }
    }

    /// What could not be read, and each choice between copies of a file.
    pub fn notes(&self) -> Vec<String> {
        self.problems
            .iter()
            .cloned()
            .chain(self.code.choices())
            .collect()
    }
}

/// Test files have the same names as the parts that they test, so their folders are passed over.
pub(super) fn may_hold_parts(folder: &str) -> bool {
    !["tests", "examples", "benches"].contains(&folder)
}
