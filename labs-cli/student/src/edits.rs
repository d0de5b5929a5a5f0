//! Tells a student's work from the handout, and notices edits that grading will not use.

use labs_course::source::words;
use labs_course::{Course, Lab, Part, Sources};
use labs_runner::verdict::{
    Answer, Work, closed_in_grading, helper_names, only_adds_helpers, screen_own_tests,
};

use super::Workspace;

impl Workspace {
    /// The labs with their files as they were handed out.
    pub(crate) fn as_handed_out(&self) -> Course {
        let Some(record) = &self.record else {
            return self.course.clone();
        };
        // An old record does not have the top files, nor the contents of a file that is not text.
        let mut files = self.course.files.clone();
        files.retain(|path, _| !path.contains('/') && record.text("Cargo.toml").is_none());
        for path in record.paths() {
            let contents = record
                .contents(path)
                .or(self.course.files.get(path).map(Vec::as_slice));
            files.extend(contents.map(|contents| (path.clone(), contents.into())));
        }
        self.course.with_files(files)
    }

    /// Every Rust file in the labs, and their manifests.
    pub(crate) fn work(&self) -> Work {
        let is_work = |path: &&String| {
            path.ends_with(".rs")
                || self
                    .course
                    .labs
                    .iter()
                    .any(|lab| lab.manifest_file() == **path)
        };
        let paths = self.course.files.keys().filter(is_work);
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
    /// Unless the check `is_confined`, that includes what the sandbox would stop.
    pub(crate) fn warnings(&self, given: &Course, work: &Work, is_confined: bool) -> Vec<String> {
        let mut warnings = self.edit_warnings(given, work);
        for (path, source) in work.iter().filter(|(path, _)| path.ends_with(".rs")) {
            if str::from_utf8(&self.course.files[path]).is_err()
                || self.course.files[path].contains(&0)
            {
                warnings.push(format!(
                    "{path} is not saved as UTF-8, so `cargo test` cannot read it; save it again with that encoding"
                ));
            }
            let is_new = !given.files.contains_key(path);
            if !is_confined && (is_new && is_in(path, "src") || given.owner(path).is_some()) {
                let advice = "Use a plain name, like \"debug.log\"";
                warnings.extend(closed_in_grading(path, source).map(|it| format!("{it} {advice}")));
            }
            warnings.extend(unused_module(given, work, path).filter(|_| is_new));
        }
        for lab in given.labs.iter().filter(|lab| lab.own_tests) {
            let file = lab.own_tests_file();
            let violation = work
                .get(&file)
                .and_then(|source| screen_own_tests(&file, source));
            warnings.extend(violation.map(|it| format!("{it} Grading will not run these tests")));
        }
        warnings
    }

    /// A warning for each test, snapshot and file of given code that differs from the handout.
    fn edit_warnings(&self, given: &Course, work: &Work) -> Vec<String> {
        let is_replaced_in_grading = |path: &&String| {
            let is_own = given
                .owner(path)
                .is_some_and(|part| self.is_assigned(&part.name))
                || path.ends_with("tests/mine.rs");
            let is_used = is_in(path, "src") || is_in(path, "tests") || path.ends_with(".toml");
            is_used && !is_own
        };
        let warning = |path: &String| {
            let (before, now) = (given.text(path), self.course.text(path));
            // Reformatting a file, or adding a comment to it, changes nothing that is run.
            let is_same = match given
                .lab_of(path)
                .and_then(|lab| Some((lab, lab.inner(path)?)))
            {
                Some((lab, "src/lib.rs")) => only_adds_helpers(given, lab, work),
                Some((lab, "Cargo.toml")) => only_adds_allowed_crates(lab, &before, &now),
                _ if path.ends_with(".rs") => words(&before) == words(&now),
                _ => before == now,
            };
            let change = if self.course.files.contains_key(path) {
                "edited"
            } else {
                "deleted"
            };
            (!is_same).then(|| {
                format!(
                    "{path} was {change}; grading will use the original, which `labs reset {path}` \
                     puts back. If this is a correction from your instructor, apply it with `labs update`"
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

fn is_in(path: &str, folder: &str) -> bool {
    path.rsplit('/').skip(1).any(|name| name == folder)
}

/// Tells whether a manifest has gained nothing but libraries that `lab` allows.
fn only_adds_allowed_crates(lab: &Lab, before: &str, now: &str) -> bool {
    let rest = |text: &str| {
        let mut manifest = text.parse::<toml::Table>().ok()?;
        let dependencies = manifest
            .entry("dependencies")
            .or_insert(toml::Table::new().into());
        dependencies
            .as_table_mut()?
            .retain(|name, _| !lab.crates.contains_key(name));
        Some(manifest)
    };
    rest(before) == rest(now)
}

/// A warning if the new file `path` is in `src`, but in no module that grading can use.
fn unused_module(given: &Course, work: &Work, path: &str) -> Option<String> {
    let lab = given.lab_of(path).filter(|_| given.owner(path).is_none())?;
    let (inner, library) = (
        lab.inner(path)?.strip_prefix("src/")?,
        lab.path("src/lib.rs"),
    );
    if given.owner(&library).is_some() {
        return None;
    }
    let name = inner.split(['/', '.']).next()?;
    if helper_names(given, lab, work)
        .iter()
        .any(|helper| helper == name)
    {
        return None;
    }
    let root = words(work.get(&library)?);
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
            "{path} is new; for grading to use it, add `mod {name};` to {library}"
        )),
    }
}
