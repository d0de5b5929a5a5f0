//! The options that a folder of results keeps from run to run.

use std::path::{Path, PathBuf};

use labs_gradebook::moment::Moment;
use serde::{Deserialize, Serialize};

use crate::intake::way;

/// What the instructor chose. The sandbox and the number of jobs belong to a computer, and are not
/// among them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub only: Vec<String>,
    /// `None` for the course that is built in.
    pub course: Option<String>,
    pub roster: Option<String>,
    pub assignment: Option<String>,
    pub due: Option<Moment>,
    pub late_penalty: Option<f64>,
}

impl Terms {
    /// These terms, and the `earlier` ones wherever these say nothing.
    pub fn or(self, earlier: Terms) -> Terms {
        Terms {
            only: if self.only.is_empty() {
                earlier.only
            } else {
                self.only
            },
            course: self.course.or(earlier.course),
            roster: self.roster.or(earlier.roster),
            assignment: self.assignment.or(earlier.assignment),
            due: self.due.or(earlier.due),
            late_penalty: self.late_penalty.or(earlier.late_penalty),
        }
    }

    /// Each flag, and its value if it has one.
    fn flags(&self) -> [(&'static str, Option<String>); 6] {
        let only = Some(self.only.join(",")).filter(|it| !it.is_empty());
        [
            ("--only", only),
            ("--course", self.course.clone()),
            ("--roster", self.roster.clone()),
            ("--assignment", self.assignment.clone()),
            ("--due", self.due.as_ref().map(Moment::to_string)),
            ("--late-penalty", self.late_penalty.map(|it| it.to_string())),
        ]
    }

    /// Each flag that has another value than it had in `earlier`, with both values.
    pub fn changes_from(&self, earlier: &Terms) -> Vec<String> {
        let shown = |value: Option<String>| value.unwrap_or("not set".into());
        let pairs = self.flags().into_iter().zip(earlier.flags());
        let changed = pairs.filter(|(now, before)| now != before);
        let change = |((flag, now), (_, before))| {
            format!("{flag} was {} and is now {}", shown(before), shown(now))
        };
        changed.map(change).collect()
    }

    /// Each flag that has a value here but none in `given`, with that value.
    pub fn beyond(&self, given: &Terms) -> Vec<String> {
        let pairs = self.flags().into_iter().zip(given.flags());
        let kept = pairs.filter(|(_, (_, given))| given.is_none());
        kept.filter_map(|((flag, value), _)| Some(format!("{flag} {}", value?)))
            .collect()
    }

    /// Follows the roster and the course, if they moved with the results from `old` to `new`.
    pub(super) fn follow_move(&mut self, old: &Path, new: &Path) {
        for path in [&mut self.roster, &mut self.course].into_iter().flatten() {
            let inner = PathBuf::from(way(old, Path::new(path)).trim_end_matches('/'));
            if let Ok(moved) = new.join(inner).canonicalize() {
                *path = moved.to_string_lossy().into();
            }
        }
    }
}
