//! Which part the student is working on.

use std::fs;
use std::path::Path;

use labs_course::{Error, Part, Result};
use labs_runner::harness::outcome::Status;

use super::Workspace;
use super::report::PartReport;

/// Losing this does no harm, so it lives among the build products.
const FILE: &str = "target/current-part";

pub(crate) fn remember(root: &Path, part: &str) {
    let _ = labs_files::write(&root.join(FILE), part);
}

/// The part to work on next: the `remembered` one if it still needs work, and otherwise one that
/// is under way before one that is not started.
pub(crate) fn next_part<'a>(
    part_reports: impl Iterator<Item = &'a PartReport> + Clone,
    remembered: Option<&str>,
) -> Option<&'a PartReport> {
    let is_awaited = |part_report: &PartReport| {
        let mut blockers = part_reports.clone().filter_map(|it| it.blocked_by.as_ref());
        blockers.any(|blocker| *blocker == part_report.part.name)
    };
    let unfinished = part_reports
        .clone()
        .filter(|it| it.status != Status::Passed);
    unfinished.min_by_key(|part_report| match part_report.status {
        Status::Blocked => 2,
        _ if remembered == Some(&part_report.part.name) => 0,
        Status::NotStarted if !is_awaited(part_report) => 3,
        _ => 1,
    })
}

impl Workspace {
    /// The part that the workbench or `labs check` last pointed to, or one that was saved since.
    pub(crate) fn remembered_part(&self) -> Option<String> {
        let saved_at = |path: &str| self.root.join(path).metadata().ok()?.modified().ok();
        let pointed_to = saved_at(FILE).zip(fs::read_to_string(self.root.join(FILE)).ok());
        let parts = self.course.parts().filter(|it| self.is_assigned(&it.name));
        let saves = parts.flat_map(|part| {
            let sources = self.course.sources(part).into_iter();
            let edited = sources.filter(|(path, text)| self.original(path) != Some(text));
            edited.filter_map(|(path, _)| Some((saved_at(&path)?, part.name.clone())))
        });
        saves.chain(pointed_to).max().map(|(_, part)| part)
    }

    /// The part that `name` stands for. A lab stands for the part of it that is to be worked on
    /// next, and no name at all for the next of all parts. Finding that out runs their tests.
    pub(crate) fn part_meant(&self, name: Option<&str>) -> Result<&Part> {
        if let Some(part) = name.and_then(|name| self.course.part(name).ok()) {
            return Ok(part);
        }
        let parts = self.select(&Vec::from_iter(name.map(String::from)))?;
        let remembered = self.remembered_part();
        let mut likely = parts.clone();
        likely.retain(|part| remembered.as_ref() == Some(&part.name));
        for batch in [likely, parts].iter().filter(|batch| !batch.is_empty()) {
            // The bonus tests are slow, and change no part's status.
            let mut part_reports = Vec::new();
            let checked = self.check_parts(batch, &|| false, &mut |so_far| {
                part_reports.clone_from(&so_far.part_reports);
                Err(Error::Interrupted)
            });
            match checked {
                Ok(report) => part_reports = report.part_reports,
                Err(Error::Interrupted) => {}
                Err(error) => return Err(error),
            }
            if let Some(next) = next_part(part_reports.iter(), remembered.as_deref()) {
                return self
                    .course
                    .part(next.blocked_by.as_ref().unwrap_or(&next.part.name));
            }
        }
        Err(Error::Request(format!(
            "every part{} passes; to read the hints for one anyway, give its name",
            name.map(|lab| format!(" of {lab}")).unwrap_or_default()
        )))
    }
}
