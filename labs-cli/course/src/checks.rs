//! What can be seen to be wrong with a course without compiling it.

use std::collections::BTreeSet;

use super::lab::is_name;
use super::packages::path_dependencies;
use super::{Course, Lab, Layout, Problem};
use crate::error::Result;

impl Course {
    /// Names that cannot be used, are used twice, or stand for nothing.
    pub(super) fn check_names(&self, problems: &mut Vec<Problem>) {
        let mut seen = BTreeSet::new();
        for lab in &self.labs {
            let questions = lab.questions.iter().map(|question| &question.name);
            for name in lab.parts.iter().map(|part| &part.name).chain(questions) {
                let text = if name.is_empty() {
                    "a part has no `name`; only a lab with one part may leave it out".into()
                } else if !is_name(name) {
                    format!("`{name}` is not a name; use letters, digits and _")
                } else if !seen.insert(name) {
                    format!("the course has the name `{name}` twice; change one")
                } else {
                    continue;
                };
                problems.push(self.problem_with(lab, name, text));
            }
            for name in lab.mentioned_parts() {
                problems.extend(
                    self.part(name)
                        .err()
                        .map(|error| self.problem_with(lab, name, error)),
                );
            }
        }
    }

    /// A problem with `word`, where it stands in the `lab.toml` of `lab`.
    pub fn problem_with(&self, lab: &Lab, word: &str, text: impl ToString) -> Problem {
        Problem::with_word(&lab.file(), &self.text(&lab.file()), word, text)
    }

    /// Fails unless every file that a solved course must have is there.
    pub fn require_complete(&self) -> Result<()> {
        Problem::refuse(|problems| self.check_complete(problems))
    }

    pub fn check_complete(&self, problems: &mut Vec<Problem>) {
        for lab in &self.labs {
            self.check_manifest(lab, problems);
            for (part, entry) in lab
                .parts
                .iter()
                .flat_map(|part| part.entries.iter().map(move |it| (part, it)))
            {
                if !self.files.contains_key(&entry.file) {
                    let text = format!(
                        "{} is missing; put the part's solution there, or name its files with `files`",
                        entry.file
                    );
                    problems.push(self.problem_with(lab, &part.name, text));
                }
            }
            let layout = Layout::of(&self.files, lab);
            layout.check(lab, problems);
            // A starter that is written by hand may not compile, and then needs no test.
            let may_test = |path: &String| {
                lab.is_test_source(path) || path.starts_with(&lab.starters_folder())
            };
            if layout.tests.is_empty() && !self.files.keys().any(may_test) {
                let text = "the crate has no tests; write some that `cargo test` runs, or put a \
                            starter that does not compile into starters/";
                problems.push(Problem::in_file(&lab.file(), text));
            }
        }
    }

    fn check_manifest(&self, lab: &Lab, problems: &mut Vec<Problem>) {
        let file = lab.manifest_file();
        let source = self.text(&file);
        match toml::from_str::<toml::Table>(&source) {
            Ok(manifest) if manifest.contains_key("package") => {}
            Ok(_) => problems.push(Problem::in_file(
                &file,
                "it has no [package]; put lab.toml beside a crate's own Cargo.toml",
            )),
            Err(error) => return problems.push(Problem::in_toml(&file, &source, &error)),
        }
        for (name, folder) in path_dependencies(&self.files, &lab.folder) {
            if self.packages.iter().all(|package| package.folder != folder) {
                let text = format!(
                    "`{name}` is not a crate inside the course's folder, so students would not get it; move it there"
                );
                problems.push(Problem::with_word(&file, &source, &name, text));
            }
        }
    }

    /// Faults that cannot be made, and files that are kept back but that nothing would use.
    pub fn check_kept_back(&self, lab: &Lab, problems: &mut Vec<Problem>) {
        let mut used = BTreeSet::new();
        for part in &lab.parts {
            let has_faults = self.files.contains_key(&part.faults_file());
            if self.usable_faults(part, problems).is_empty()
                && !has_faults
                && part.own_tests_points > 0.0
            {
                let text = format!(
                    "`{}` has points for own tests, but no faults to catch; write {}",
                    part.name,
                    part.faults_file()
                );
                problems.push(self.problem_with(lab, &part.name, text));
            }
            used.insert(part.faults_file());
            used.extend(
                self.hand_written(part)
                    .keys()
                    .map(|path| part.hand_written_file(path)),
            );
        }
        for path in self
            .files
            .keys()
            .filter(|path| lab.is_kept_back(path) && !used.contains(*path))
        {
            let text = match path.starts_with(&lab.faults_folder()) {
                true => {
                    "it is not the faults file of any part; call it faults/<part>.toml, or move it away"
                }
                false => {
                    "it is not the starter of any part; give it the path of the part's file in src/, or move it away"
                }
            };
            problems.push(Problem::in_file(path, text));
        }
    }
}
