//! Decides what an update does to each file, before it does anything.

use std::collections::BTreeSet;
use std::path::Path;

use labs_course::{Course, Lab, Part, Result, lab_files};
use labs_files::text::decode;
use labs_handout::{RECORD_FILE, Record};

use super::journal::{FileChange, read};
use super::merge::{Merged, merge, widened_lock, widened_manifest};
use super::news::News;
use super::origin;
use super::source::HandoutVersion;
use crate::help::backup_path;

pub(super) struct Plan {
    pub steps: Vec<FileChange>,
    pub news: News,
}

impl Plan {
    pub fn new(root: &Path, old: &HandoutVersion, new: &HandoutVersion) -> Result<Plan> {
        let origin = origin::after_update(old, new)?;
        let mut merged = merge(old, new)?;
        widen_cargo_files(root, old, new, &mut merged.course)?;
        let mut record = Record::new(
            merged.assigned.clone(),
            merged.solved.clone(),
            origin,
            &merged.course.files,
        );
        merged
            .carried
            .iter()
            .for_each(|path| record.keep(path, &old.record));
        let mut planner = Planner {
            root,
            old,
            merged: &merged,
            record,
            left_alone: merged.carried.iter().cloned().collect(),
            plan: Plan {
                steps: Vec::new(),
                news: News::between(old, new, &merged),
            },
        };
        // A part whose file is now given code is no longer the student's.
        let dropped = old.course.parts().filter(|part| {
            merged.course.part(&part.name).is_err()
                && !merged.course.files.contains_key(&part.file())
        });
        for part in merged.course.parts().chain(dropped) {
            if new.has_lab_of(&part.file()) {
                planner.spare_part(part)?;
            }
        }
        for lab in &new.course.labs {
            planner.spare_answers(lab)?;
            planner.spare(&lab.own_tests_file())?;
        }
        planner.spare(".gitignore")?;

        let of_labs = old.record.files.keys();
        for path in BTreeSet::from_iter(merged.course.files.keys().chain(of_labs)) {
            if !planner.left_alone.contains(path) {
                planner.renew(path)?;
            }
        }
        if origin::is_order_unknown(old, new) {
            planner.plan.news.may_be_older();
        }
        let (mut plan, record) = (planner.plan, planner.record.to_json());
        if record != old.record.to_json() {
            plan.steps.push((RECORD_FILE.into(), Some(record.into())));
        }
        Ok(plan)
    }
}

/// Where the workspace has labs that `new` lacks, the files that list all labs must keep them.
fn widen_cargo_files(
    root: &Path,
    old: &HandoutVersion,
    new: &HandoutVersion,
    course: &mut Course,
) -> Result<()> {
    if course.labs.len() == new.course.labs.len() {
        return Ok(());
    }
    let before = |path: &str| match old.record.contents(path) {
        Some(contents) => Ok(decode(contents)),
        None => read(root, path).map(|contents| decode(&contents.unwrap_or_default())),
    };
    let manifest = widened_manifest(course, &before("Cargo.toml")?)?;
    course.files.insert("Cargo.toml".into(), manifest.into());
    if let Some(lock) = widened_lock(&course.text("Cargo.lock"), &before("Cargo.lock")?) {
        course.files.insert("Cargo.lock".into(), lock.into());
    }
    Ok(())
}

struct Planner<'a> {
    root: &'a Path,
    old: &'a HandoutVersion,
    merged: &'a Merged,
    /// What the workspace will remember.
    record: Record,
    left_alone: BTreeSet<String>,
    plan: Plan,
}

impl Planner<'_> {
    fn is_edited(&self, path: &str) -> Result<bool> {
        let contents = read(self.root, path)?;
        Ok(contents.is_some_and(|contents| !self.old.record.is_unchanged(path, &contents)))
    }

    /// Leaves `path` alone if the student has written in it.
    fn spare(&mut self, path: &str) -> Result<bool> {
        let is_edited = self.is_edited(path)?;
        if is_edited {
            self.left_alone.insert(path.into());
        }
        Ok(is_edited)
    }

    /// Leaves all of `part` alone if the student has begun it. An untouched starter is renewed.
    fn spare_part(&mut self, part: &Part) -> Result<()> {
        let (old, course, name) = (self.old, &self.merged.course, &part.name);
        let folder = part.folder();
        let inner = lab_files(&self.root.join(&folder)).unwrap_or_default();
        let mut paths: BTreeSet<String> = inner
            .iter()
            .map(|(path, _)| format!("{folder}{path}"))
            .collect();
        paths.insert(format!("{}.rs", folder.trim_end_matches('/')));
        let known = course.files.keys().chain(old.record.paths());
        paths.extend(known.filter(|path| path.starts_with(&folder)).cloned());

        let mut is_begun = false;
        for path in &paths {
            is_begun |= self.is_edited(path)?;
        }
        // What was given code, or a given solution, is not the student's for having been edited.
        let is_solved = self.merged.solved.contains(name);
        let was_theirs = old.course.part(name).is_ok() && !old.record.solved.contains(name);
        let is_begun = is_begun && (was_theirs || !is_solved);
        if was_theirs
            && !is_solved
            && course.part(name).is_ok()
            && old.record.assigned.contains(name)
        {
            let starters =
                [&old.course, course].map(|it| it.part(name).map(|part| it.sources(part)));
            if let [Ok(before), Ok(after)] = starters {
                self.plan
                    .news
                    .compare_starters(name, &before, &after, is_begun);
            }
        }
        if !is_begun {
            return Ok(());
        }
        if is_solved {
            self.record.solved.retain(|other| other != name);
            self.record.assigned.push(name.clone());
            let order = |name: &String| course.parts().position(|part| part.name == *name);
            self.record.assigned.sort_by_key(order);
            paths
                .iter()
                .for_each(|path| self.record.keep(path, &old.record));
            self.plan.news.keeps_own_solution(part);
        }
        self.left_alone.extend(paths);
        Ok(())
    }

    fn spare_answers(&mut self, lab: &Lab) -> Result<()> {
        let (file, course) = (lab.answers_file(), &self.merged.course);
        if !self.spare(&file)? {
            return Ok(());
        }
        let written = decode(&read(self.root, &file)?.unwrap_or_default());
        let (before, after) = (self.old.course.text(&file), course.text(&file));
        let mut is_reworded = false;
        for question in &lab.questions {
            let [was, now, theirs] =
                [&before, &after, &written].map(|text| course.section(question, text));
            if question.is_asked_in(&after) {
                if !question.is_asked_in(&written) {
                    self.plan.news.asks(
                        question,
                        &now.prompt,
                        "has a question that is missing from yours. Add it",
                    );
                } else if was.prompt != now.prompt && !theirs.prompt.starts_with(&now.prompt) {
                    is_reworded = true;
                    self.plan
                        .news
                        .asks(question, &now.prompt, "has new wording for a question");
                }
            }
        }
        // An answer is whatever goes beyond the recorded question, so that must be the one they
        // have.
        if is_reworded {
            self.record.keep(&file, &self.old.record);
        }
        Ok(())
    }

    /// Makes `path` what the newer handout has, which may be nothing.
    fn renew(&mut self, path: &str) -> Result<()> {
        let (wanted, current) = (self.merged.course.files.get(path), read(self.root, path)?);
        // Git on Windows changes line ends. That matters to a fixture, but not to code or a sheet.
        let is_prose = [".rs", ".md", ".toml", ".snap"]
            .iter()
            .any(|end| path.ends_with(end));
        let is_as_wanted = current.as_ref() == wanted
            || is_prose
                && current.as_ref().is_some_and(|it| {
                    self.record.is_unchanged(path, it) && str::from_utf8(it).is_ok()
                });
        // Cargo rewrites the lock file as it sees fit, and nobody else does.
        let is_lock = path == "Cargo.lock";
        if is_as_wanted || is_lock && self.old.record.contents(path) == wanted.map(|it| &**it) {
            return Ok(());
        }
        let Plan { steps, news } = &mut self.plan;
        match (&current, wanted) {
            (None, _) => &mut news.added,
            (_, None) => &mut news.removed,
            _ => &mut news.replaced,
        }
        .push(path.into());
        if let Some(edited) =
            current.filter(|it| !is_lock && !self.old.record.is_unchanged(path, it))
        {
            let is_taken = |name: &str| steps.iter().any(|(other, _)| other == name);
            let backup = backup_path(self.root, path, is_taken);
            news.backups.push((path.into(), backup.clone()));
            steps.push((backup, Some(edited)));
        }
        steps.push((path.into(), wanted.cloned()));
        Ok(())
    }
}
