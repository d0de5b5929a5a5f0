//! What an update tells the student.

use std::fmt;

use labs_course::source::words;
use labs_course::{Part, Question, Sources};
use labs_files::text::printable;
use labs_runner::verdict::signature::changes;

use super::merge::Merged;
use super::source::HandoutVersion;

#[derive(Default)]
pub(super) struct News {
    pub replaced: Vec<String>,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// Each file that was saved, and where.
    pub backups: Vec<(String, String)>,
    /// The labs that are new. Their files are not listed one by one.
    new_labs: Vec<String>,
    /// Paragraphs. What the student must act on comes last, where it is read.
    remarks: Vec<String>,
    to_do: Vec<String>,
}

impl News {
    pub fn between(old: &HandoutVersion, new: &HandoutVersion, merged: &Merged) -> News {
        let labs = new.course.labs.iter().map(|lab| lab.name.clone());
        let new_labs: Vec<String> = labs.filter(|name| old.course.lab(name).is_err()).collect();
        let only_in = |these: &[String], those: &[String]| {
            Vec::from_iter(these.iter().filter(|name| !those.contains(name)).cloned())
        };
        let held = [&merged.assigned[..], &merged.solved].concat();
        let lists = [
            ("New labs", new_labs.clone()),
            (
                "New parts for you to write",
                only_in(&merged.assigned, &old.record.assigned),
            ),
            (
                "No longer in the course, though any work of yours is kept",
                only_in(&old.record.assigned, &held),
            ),
            (
                "Not in that handout, so their tests stay as they were",
                merged.not_covered.clone(),
            ),
            (
                "Not copied, because they belong to no lab",
                new.strays.clone(),
            ),
        ];
        let lists = lists.iter().filter(|(_, names)| !names.is_empty());
        News {
            remarks: lists
                .map(|(label, names)| format!("{label}: {}", names.join(", ")))
                .collect(),
            new_labs,
            ..News::default()
        }
    }

    /// Tells how the starter of `part` differs. If the part `is_begun`, the student must follow
    /// suit.
    pub fn compare_starters(
        &mut self,
        part: &str,
        before: &Sources,
        after: &Sources,
        is_begun: bool,
    ) {
        let [before, after] =
            [before, after].map(|files| files.values().cloned().collect::<String>());
        let changes = changes(&before, &after);
        for change in &changes {
            let name = change.name;
            self.to_do.push(match (change.old, change.new) {
                (Some(old), Some(new)) => {
                    format!("The signature of `{name}` in {part} has changed:\n    was: {old}\n    now: {new}")
                }
                (None, Some(new)) => format!("{part} has a new function to write:\n    {new}"),
                _ => format!("{part} no longer needs `{name}`."),
            });
        }
        if is_begun && before != after {
            let what = match changes.is_empty() {
                false => "Make the same change in your own file, which was not touched".to_string(),
                true if words(&before) == words(&after) => {
                    format!("The comments in the starter of {part} have changed")
                }
                true => format!(
                    "The starter of {part} has changed, and you may have to change your own file too"
                ),
            };
            self.to_do
                .push(format!("{what}. The new starter is in the handout."));
        }
    }

    /// Warns that whatever was replaced may have been the newer version.
    pub fn may_be_older(&mut self) {
        if !self.replaced.is_empty() || !self.removed.is_empty() {
            self.to_do.push(
                "An earlier `labs` made both handouts and gave them no dates, so it is not known \
                 which is newer.
If this was the older one, run `labs update` with the other."
                    .into(),
            );
        }
    }

    pub fn keeps_own_solution(&mut self, part: &Part) {
        self.remarks.push(format!(
            "That handout has a solution of {}, but yours is kept. To use theirs, copy {} from it.",
            part.name,
            part.file()
        ));
    }

    pub fn asks(&mut self, question: &Question, prompt: &str, remark: &str) {
        let quotation: String = prompt
            .lines()
            .map(|line| format!("\n    > {line}"))
            .collect();
        let (file, heading) = (question.file(), &question.heading);
        self.to_do.push(format!(
            "The handout's {file} {remark}:\n    ## {heading}{quotation}"
        ));
    }
}

impl fmt::Display for News {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_listed = |path: &&String| {
            !self
                .new_labs
                .iter()
                .any(|lab| path.starts_with(&format!("{lab}/")))
        };
        let mut lines = Vec::new();
        for (verb, paths) in [
            ("replaced", &self.replaced),
            ("added", &self.added),
            ("removed", &self.removed),
        ] {
            lines.extend(
                paths
                    .iter()
                    .filter(is_listed)
                    .map(|path| format!("  {verb:<8}  {path}")),
            );
        }
        let opening = match (
            lines.is_empty() && self.added.is_empty(),
            self.to_do.is_empty(),
        ) {
            (true, true) => "Your workspace is already up to date.",
            (true, false) => "No file had to be replaced.",
            (false, _) => "Updated. Your own parts, answers and tests are as you left them.",
        };
        lines.insert(0, opening.into());
        let saved = self
            .backups
            .iter()
            .map(|(path, backup)| format!("Your copy of {path} is saved as {backup}"));
        let blocks = [
            lines.join("\n"),
            saved.collect::<Vec<_>>().join("\n"),
            self.remarks.join("\n"),
        ];
        let blocks = blocks
            .iter()
            .chain(&self.to_do)
            .filter(|block| !block.is_empty());
        f.write_str(&printable(
            &blocks.cloned().collect::<Vec<_>>().join("\n\n"),
        ))
    }
}
