//! Tells a student's work from the handout, and notices edits that grading will not use.

use labs_course::source::words;
use labs_course::{Course, Part, Sources};
use labs_runner::verdict::{
    Answer, Work, closed_in_grading, helper_names, only_adds_helpers, screen_own_tests,
};

use super::Workspace;

impl Workspace {
    /// The labs with their files as they were handed out.
    pub(crate) fn as_handed_out(&self) -> Course {
        let mut given = self.course.clone();
        if let Some(record) = &self.record {
            given.files.retain(|path, _| !path.contains('/'));
            for path in record.files.keys() {
                // An old record does not have the contents of a file that is not text.
                let contents =
                    record
                        .contents(path)
                        .or(self.course.files.get(path).map(Vec::as_slice));
                given
                    .files
                    .extend(contents.map(|contents| (path.clone(), contents.into())));
            }
        }
        given
    }

    /// Every Rust file in the labs.
    pub(crate) fn work(&self) -> Work {
        let paths = self
            .course
            .files
            .keys()
            .filter(|path| path.ends_with(".rs"));
        paths
            .map(|path| (path.clone(), self.course.text(path)))
            .collect()
    }

    /// The files that are graded with `part`: its own, and those of the helpers that it uses.
    pub(crate) fn files_of(&self, part: &Part) -> Sources {
        let answer = Answer::gather(&self.as_handed_out(), part, &self.work());
        answer.map(|answer| answer.files).unwrap_or_default()
    }

    /// A warning for each thing that would go otherwise in grading than under `cargo test`.
    pub(crate) fn warnings(&self, given: &Course, work: &Work) -> Vec<String> {
        let mut warnings = self.edit_warnings(given, work);
        for (path, source) in work {
            if str::from_utf8(&self.course.files[path]).is_err()
                || self.course.files[path].contains(&0)
            {
                warnings.push(format!(
                    "{path} is not saved as UTF-8, so `cargo test` cannot read it; save it again with that encoding"
                ));
            }
            let is_new = !given.files.contains_key(path);
            if is_new && path.contains("/src/") || given.owner(path).is_some() {
                let advice = "Use a plain name, like \"debug.log\"";
                warnings.extend(closed_in_grading(path, source).map(|it| format!("{it} {advice}")));
            }
            warnings.extend(unused_module(given, work, path).filter(|_| is_new));
        }
        for lab in given.labs.iter().filter(|lab| lab.own_tests) {
            let file = lab.own_tests_file();
            let objection = work
                .get(&file)
                .and_then(|source| screen_own_tests(&file, source));
            warnings.extend(objection.map(|it| format!("{it} Grading will not run these tests")));
        }
        warnings
    }

    /// A warning for each test, snapshot and file of given code that differs from the handout.
    fn edit_warnings(&self, given: &Course, work: &Work) -> Vec<String> {
        let is_replaced_in_grading = |path: &&String| {
            let is_own = given
                .owner(path)
                .is_some_and(|part| self.is_assigned(&part.name))
                || path.ends_with("/tests/mine.rs");
            let is_used =
                path.contains("/src/") || path.contains("/tests/") || path.ends_with(".toml");
            is_used && !is_own
        };
        let warning = |path: &String| {
            let (before, now) = (given.text(path), self.course.text(path));
            // Reformatting a file, or adding a comment to it, changes nothing that is run.
            let is_same = match path.strip_suffix("/src/lib.rs") {
                Some(lab) => only_adds_helpers(given, lab, work),
                None if path.ends_with(".rs") => words(&before) == words(&now),
                None => before == now,
            };
            let change = if self.course.files.contains_key(path) {
                "edited"
            } else {
                "deleted"
            };
            (!is_same).then(|| {
                format!(
                    "{path} was {change}; grading will use the original, which `labs reset {path}` \
                     puts back. If this is a correction from your instructor, take it in with `labs update`"
                )
            })
        };
        given
            .files
            .keys()
            .filter(is_replaced_in_grading)
            .filter_map(warning)
            .collect()
    }
}

/// A warning if the new file `path` is in `src`, but in no module that grading can use.
fn unused_module(given: &Course, work: &Work, path: &str) -> Option<String> {
    let (lab, inner) = path
        .split_once("/src/")
        .filter(|_| given.owner(path).is_none())?;
    let name = inner.split(['/', '.']).next()?;
    if helper_names(given, lab, work)
        .iter()
        .any(|helper| helper == name)
    {
        return None;
    }
    let root = words(work.get(&format!("{lab}/src/lib.rs"))?);
    match root
        .windows(3)
        .position(|three| three == ["mod", name, ";"])
    {
        Some(at) if root[..at].ends_with(&["test", ")", "]"]) => None,
        Some(_) => Some(format!(
            "{path} has a name that the given code uses, so grading will not use it; rename it"
        )),
        None if name == "main" || name == "bin" => None,
        None => Some(format!(
            "{path} is new; for grading to use it, add `mod {name};` to {lab}/src/lib.rs"
        )),
    }
}
