//! What can be seen to be wrong with a course without compiling it.

use std::collections::BTreeSet;

use super::lab::is_name;
use super::{Course, Lab, Problem};
use crate::error::Result;

impl Course {
    /// Names that cannot be used, are used twice, or stand for nothing.
    pub(super) fn check_names(&self, problems: &mut Vec<Problem>) {
        let mut seen = BTreeSet::new();
        for lab in &self.labs {
            let questions = lab.questions.iter().map(|question| &question.name);
            for name in lab.parts.iter().map(|part| &part.name).chain(questions) {
                let text = if !is_name(name) {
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
            for part in lab
                .parts
                .iter()
                .filter(|part| !self.files.contains_key(&part.file()))
            {
                let text = format!("{} is missing; put the part's solution there", part.file());
                problems.push(self.problem_with(lab, &part.name, text));
            }
            if !self.files.keys().any(|path| lab.is_test_source(path)) {
                let file = format!("{}/tests/parts/main.rs", lab.name);
                problems.push(Problem::in_file(
                    &file,
                    "it is missing; give it a module for each part",
                ));
            }
        }
    }

    fn check_manifest(&self, lab: &Lab, problems: &mut Vec<Problem>) {
        let file = format!("{}/Cargo.toml", lab.name);
        let source = self.text(&file);
        let manifest: toml::Value = match toml::from_str(&source) {
            Ok(manifest) => manifest,
            Err(error) => return problems.push(Problem::in_toml(&file, &source, &error)),
        };
        let name = manifest
            .get("package")
            .and_then(|package| package.get("name")?.as_str());
        if name != Some(&lab.name) {
            let text = "the package must have the name of its folder";
            problems.push(Problem::with_word(&file, &source, "name", text));
        }

        let library = format!("{}/src/lib.rs", lab.name);
        let is_elsewhere = manifest
            .get("lib")
            .is_some_and(|lib| lib.get("path").is_some());
        if !is_elsewhere && !self.files.contains_key(&library) {
            problems.push(Problem::in_file(
                &library,
                "it is missing; declare the parts' modules there",
            ));
        }

        let root = self.toml("Cargo.toml").unwrap_or_default();
        let shared = |name: &str| root.get("workspace")?.get("dependencies")?.get(name);
        let tables = ["dependencies", "dev-dependencies"].map(|key| manifest.get(key)?.as_table());
        for (name, own) in tables.into_iter().flatten().flatten() {
            let origin = own.get("workspace").map_or(Some(own), |_| shared(name));
            let path = origin.and_then(|origin| origin.get("path")?.as_str());
            let is_beside = path.is_some_and(|path| std::path::Path::new(path).is_relative());
            if is_beside && !lab.uses.contains(name) {
                let text = format!(
                    "`{name}` is not a lab, so students would not get it; move its code into this crate"
                );
                problems.push(Problem::with_word(&file, &source, name, text));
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
                    "it is no part's file of faults; call it faults/<part>.toml, or move it away"
                }
                false => {
                    "it is no part's starter; give it the path of the part's file in src/, or move it away"
                }
            };
            problems.push(Problem::in_file(path, text));
        }
    }
}
