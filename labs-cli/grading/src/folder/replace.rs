//! Puts a run's results in the place of the last run's, and destroys nothing that a person wrote.
//!
//! The record has the fingerprint of each file that was written. A letter that differs from it stays
//! where it is. Any other such file is copied to `kept/` before it is replaced or removed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use labs_course::Result;
use labs_files::{self as files, Files, fingerprint, lay_out};

use super::{FEEDBACK_FOLDER, Folder, KEPT_FOLDER, MARKS_FILE, base_of, locked};
use crate::store::{Record, Written};

/// Inside the store: the results that are being written, and the feedback that they push out.
const DRAFT_FOLDER: &str = "draft";
const RETIRED_FOLDER: &str = "retired";

/// The files of a run, before they are written.
#[derive(Default)]
pub(crate) struct Draft {
    pub files: Files,
    /// The letters among them whose place a person's own text keeps.
    spared: BTreeSet<String>,
}

impl Folder {
    fn fingerprints(&self, name: &str) -> &[String] {
        let prints = self.record.as_ref().and_then(|it| it.written.get(name));
        prints.map_or(&[], Vec::as_slice)
    }

    /// Tells whether it holds results, but no fingerprints to tell edited files by.
    fn lacks_fingerprints(&self) -> bool {
        !self.is_new() && self.record.as_ref().is_none_or(|it| it.written.is_empty())
    }

    /// The contents of the file `name`, if it exists and is not known to be as a run wrote it.
    fn edited(&self, name: &str) -> Option<Vec<u8>> {
        let contents = fs::read(self.path.join(name)).ok()?;
        let print = fingerprint::of([&contents]);
        (!self.fingerprints(name).contains(&print)).then_some(contents)
    }

    /// Adds a letter to `draft`. If a person has edited it, gives what they have to know.
    pub(crate) fn add_letter(&self, draft: &mut Draft, name: &str, text: String) -> Option<String> {
        draft.files.insert(name.into(), text.clone().into());
        let edited = self.edited(name).filter(|it| it != text.as_bytes());
        edited.filter(|_| !self.lacks_fingerprints())?;
        draft.spared.insert(name.into());

        let beside = format!("{}.new.md", name.trim_end_matches(".md"));
        let is_unchanged = self.fingerprints(name).last() == Some(&fingerprint::of([&text]));
        let note = format!("{name} was edited by hand, and is left as it is");
        if is_unchanged && !self.path.join(&beside).exists() {
            return Some(format!(
                "{note}; no file for the course system has your edit"
            ));
        }
        let note = format!(
            "{note}, but it is out of date; copy the changes from {beside}, and delete that file"
        );
        draft.files.insert(beside, text.into());
        Some(note)
    }

    /// Puts `marks`, `draft` and `record` in the place of the last run's. Gives a remark on any
    /// files that were moved to `kept/`.
    ///
    /// All is written aside first, so a run that is stopped or fails leaves the earlier results
    /// whole. Then a dozen renames, however large the class, put the new ones in their place.
    pub(crate) fn replace(
        &self,
        marks: &str,
        draft: Draft,
        mut record: Record,
    ) -> Result<Option<String>> {
        let Draft { mut files, spared } = draft;
        let mut obsolete = match &self.record {
            Some(record) if !record.written.is_empty() => record.written.keys().cloned().collect(),
            _ => self.earlier.files(),
        };
        obsolete.retain(|name| !files.contains_key(name) && self.path.join(name).is_file());
        record.written = self.written(&files, &obsolete);
        files.retain(|name, _| !spared.contains(name));

        let aside = self.store().join(DRAFT_FOLDER);
        fs::create_dir_all(aside.join(FEEDBACK_FOLDER))?;
        lay_out(&aside, &files)?;
        let prefix = format!("{FEEDBACK_FOLDER}/");
        let is_on_top = |name: &&String| !name.starts_with(&prefix);
        // Otherwise each rename would wait for the disk.
        for name in files.keys().filter(is_on_top) {
            files::sync(&File::options().write(true).open(aside.join(name))?)?;
        }
        self.check_writable()?;

        let remark = self.keep_edited(&files, &obsolete)?;
        let feedback = self.path.join(FEEDBACK_FOLDER);
        copy_others(&feedback, &aside.join(FEEDBACK_FOLDER), &|name| {
            obsolete.contains(&format!("{prefix}{name}"))
        })?;
        // The new sheet has every mark of the old one, and the new record knows the old files too.
        let sheet = self.path.join(MARKS_FILE);
        files::write(&sheet, marks).map_err(|error| locked(&sheet, error))?;
        record.save(&self.store(), &base_of(&self.path)?)?;

        let rename = |from: &Path, to: &Path| fs::rename(from, to).map_err(|it| locked(to, it));
        // Windows refuses this while any page of feedback is open, so it comes first.
        if feedback.exists() {
            let retired = self.store().join(RETIRED_FOLDER);
            fs::rename(&feedback, retired).map_err(|error| locked(&feedback, error))?;
        }
        rename(&aside.join(FEEDBACK_FOLDER), &feedback)?;
        for name in files.keys().filter(is_on_top) {
            rename(&aside.join(name), &self.path.join(name))?;
        }
        // An import that this run did not write would hold stale grades.
        for name in obsolete.iter().filter(is_on_top) {
            fs::remove_file(self.path.join(name))?;
        }
        self.tidy()?;
        Ok(remark)
    }

    /// The fingerprints of `files`, each after that of the file which it replaces, since a run that
    /// is killed may leave either.
    fn written(&self, files: &Files, obsolete: &[String]) -> Written {
        let prints = |name: &String| {
            let old = fs::read(self.path.join(name)).ok();
            let old = old.map(|it| fingerprint::of([it]));
            let old = old.filter(|print| self.fingerprints(name).contains(print));
            let new = files.get(name).map(|it| fingerprint::of([it]));
            let mut prints: Vec<String> = old.into_iter().chain(new).collect();
            prints.dedup();
            (name.clone(), prints)
        };
        files.keys().chain(obsolete).map(prints).collect()
    }

    /// Copies to `kept/` each edited file that is about to be replaced or removed.
    fn keep_edited(&self, files: &Files, obsolete: &[String]) -> Result<Option<String>> {
        let mut kept = Vec::new();
        for name in files.keys().chain(obsolete) {
            let Some(contents) = self.edited(name).filter(|it| files.get(name) != Some(it)) else {
                continue;
            };
            let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
            let numbered = (2..).map(|count| format!("{stem}.{count}.{extension}"));
            let places = [name.clone()].into_iter().chain(numbered);
            let mut places = places.map(|it| format!("{KEPT_FOLDER}/{it}"));
            let is_free =
                |it: &String| fs::read(self.path.join(it)).map_or(true, |it| it == contents);
            let place = places.find(is_free).expect("the numbers do not end");
            files::write(&self.path.join(&place), contents)?;
            kept.push(format!("{name} as {place}"));
        }
        Ok(match kept.len() {
            0 => None,
            count if self.lacks_fingerprints() => Some(format!(
                "The folder had no record of which files you edited, so the {count} that this run \
                 replaced are saved in {KEPT_FOLDER}/. Delete that if you edited none."
            )),
            _ => Some(format!(
                "Files that were edited by hand, and saved before they were replaced: {}.",
                kept.join(", ")
            )),
        })
    }

    /// Clears away what an interrupted run left.
    pub(super) fn tidy(&self) -> io::Result<()> {
        let feedback = self.path.join(FEEDBACK_FOLDER);
        let retired = self.store().join(RETIRED_FOLDER);
        if retired.exists() && !feedback.exists() {
            fs::rename(&retired, feedback)?;
        }
        for leftover in [retired, self.store().join(DRAFT_FOLDER)] {
            if leftover.exists() {
                fs::remove_dir_all(leftover)?;
            }
        }
        Ok(())
    }
}

/// Copies whatever the folder `from` has and `to` lacks, apart from what `is_obsolete`.
fn copy_others(from: &Path, to: &Path, is_obsolete: &dyn Fn(&str) -> bool) -> io::Result<()> {
    if !from.exists() {
        return Ok(());
    }
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let copy = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_others(&entry.path(), &copy, &|_| false)?;
        } else if !copy.exists() && !is_obsolete(&entry.file_name().to_string_lossy()) {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::{GRADES_FILE, STORE_FOLDER};
    use super::*;

    fn write(folder: &Folder, text: &str, names: &[&str]) -> Result<Option<String>> {
        let (mut draft, mut record) = (Draft::default(), Record::default());
        draft.files = names.iter().map(|&it| (it.into(), text.into())).collect();
        record.copy_files(&folder.store())?;
        folder.replace(text, draft, record)
    }

    #[test]
    fn a_run_replaces_its_own_files_and_no_others() {
        let place = tempfile::tempdir().unwrap();
        let open = || Folder::open(place.path()).unwrap();
        write(&open(), "old", &["feedback/ada.md", "canvas.csv"]).unwrap();
        fs::write(place.path().join("feedback/notes.txt"), "mine").unwrap();

        assert_eq!(write(&open(), "new", &["feedback/bo.md"]).unwrap(), None);
        let read = |name| fs::read_to_string(place.path().join(name)).unwrap_or_default();
        let names = [
            "feedback/ada.md",
            "feedback/bo.md",
            "feedback/notes.txt",
            "canvas.csv",
        ];
        assert_eq!(names.map(read), ["", "new", "mine", ""]);
    }

    #[test]
    fn a_file_that_is_locked_meanwhile_leaves_every_earlier_result() {
        let place = tempfile::tempdir().unwrap();
        let folder = Folder::open(place.path()).unwrap();
        let names = [GRADES_FILE, "feedback/ada.md", "canvas.csv"];
        write(&folder, "old", &names).unwrap();
        let open = File::open(place.path().join("canvas.csv")).unwrap();
        open.lock().unwrap();

        let refusal = write(&folder, "new", &names).unwrap_err().to_string();
        assert!(refusal.contains("canvas.csv: it cannot be replaced"));
        let read = |name| fs::read_to_string(place.path().join(name)).unwrap();
        assert_eq!(
            [GRADES_FILE, MARKS_FILE, "feedback/ada.md"].map(read),
            ["old"; 3]
        );
    }

    #[test]
    fn feedback_that_a_killed_run_had_moved_aside_comes_back() {
        let place = tempfile::tempdir().unwrap();
        let retired = place.path().join(STORE_FOLDER).join(RETIRED_FOLDER);
        files::write(&retired.join("notes.txt"), "mine").unwrap();
        let _first = Folder::open(place.path()).unwrap();
        assert!(place.path().join("feedback/notes.txt").exists());
        assert!(Folder::open(place.path()).is_err());
    }
}
