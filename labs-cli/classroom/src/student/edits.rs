//! Notices edits that grading will not use.

use super::Workspace;
use crate::source::words;

impl Workspace {
    /// A warning for each test, snapshot and file of given code that differs from the handout.
    pub(super) fn edit_warnings(&self) -> Vec<String> {
        let Some(record) = &self.record else {
            return Vec::new();
        };
        let is_given = |path: &&String| {
            let mut assigned = self
                .course
                .parts()
                .filter(|part| self.is_assigned(&part.name));
            let is_own =
                assigned.any(|part| part.file() == **path) || path.ends_with("/tests/mine.rs");
            let is_used =
                path.contains("/src/") || path.contains("/tests/") || path.ends_with(".toml");
            is_used && !is_own
        };
        let mut warnings = Vec::new();
        for path in record.files.keys().filter(is_given) {
            let (before, now) = (&record.files[path], self.course.text(path));
            // Reformatting a file, or adding a comment to it, changes nothing that is run.
            let same = if path.ends_with(".rs") {
                words(before) == words(&now)
            } else {
                *before == now
            };
            if !same {
                let change = if self.course.files.contains_key(path) {
                    "edited"
                } else {
                    "deleted"
                };
                warnings.push(format!(
                    "{path} was {change}; grading will use the original, which `labs reset {path}` puts back"
                ));
            }
        }
        for path in self.course.files.keys().filter(is_given) {
            if !record.files.contains_key(path) && path.contains("/src/") && path.ends_with(".rs") {
                warnings.push(format!(
                    "{path} is new; grading will not use it, so keep helpers in your part files"
                ));
            }
        }
        warnings
    }
}
