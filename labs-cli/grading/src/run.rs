//! One run of grading, from the submissions to the folder of results.

use std::path::{Path, PathBuf};

use labs_course::{Error, Part, Result};

use super::bench::scratch_folder;
use super::earlier::Earlier;
use super::entry::Entry;
use super::folder::{Folder, STORE_FOLDER, base_of};
use super::grader::Grader;
use super::identity::{Sighting, recognise};
use super::intake::{HandIn, Submission, tell_apart};
use super::judge;
use super::late::Deadline;
use super::marks::Marks;
use super::outputs::{self, Summary, Target};
use super::part_result::PartResult;
use super::results::Results;
use super::store::{CLASS_FILE, Kept, ResultStore, Terms};

type Notes = Vec<(String, String)>;

impl<'a> Grader<'a> {
    /// Grades the submissions in `paths`, and writes the results into `folder`.
    ///
    /// No result there changes until every submission is graded, and marks entered there are kept.
    /// Work that was tested there before, even by a run that was stopped, is not tested again.
    pub fn grade(&self, paths: &[PathBuf], folder: &Path) -> Result<Summary> {
        if !self.is_adding {
            return self.run(paths, folder, Vec::new());
        }
        let kept = Kept::read(folder)?;
        self.under(kept.terms)?.run(paths, folder, kept.hand_ins)
    }

    /// This grader, with the `earlier` terms wherever it has none of its own.
    fn under(&self, earlier: Terms) -> Result<Grader<'a>> {
        let mut grader = self.clone();
        grader.terms = self.terms.clone().or(earlier);
        grader.parts = self.course.select(&grader.terms.only)?;
        match (&self.roster, grader.terms.roster.clone()) {
            (None, Some(path)) => grader.roster(Path::new(&path)).map_err(|error| {
                Error::Request(format!("the last run's roster is needed again: {error}"))
            }),
            _ => Ok(grader),
        }
    }

    fn run(&self, paths: &[PathBuf], path: &Path, kept: Vec<HandIn>) -> Result<Summary> {
        // Whatever can be wrong comes to light before the first test, and not an hour later.
        let roster = self.roster.as_ref();
        let deadline = self.deadline()?;
        let target = Target::choose(roster, self.terms.assignment.as_deref())?;
        Folder::check_apart(path, roster.map(|it| &*it.path), paths)?;
        let earlier = Earlier::read(path)?;
        let scratch = scratch_folder()?;
        let submissions = self.collect(paths, path, scratch.path())?;
        let (class, mut notes) = self.merge(submissions, kept, &base_of(path)?)?;
        let folder = Folder::open(path)?;
        let read_marks = || Marks::read(path, self.course, &self.parts, &class, &earlier);
        read_marks()?;

        let store = ResultStore::open(&folder.store(), self.course, self.sandboxed)?;
        let (tested, fresh) = self.test(&class, &store, scratch.path())?;
        let likeness = self.likeness(&class, &store)?;
        let hand_ins = class.iter().map(|it| it.submission.hand_in.clone());
        let kept = Kept::copy(&folder.store(), self.terms.clone(), hand_ins.collect())?;

        // The instructor may have gone on marking meanwhile.
        let marks = read_marks()?;
        let mut results = Results {
            course: self.course,
            parts: &self.parts,
            roster,
            deadline,
            class: Vec::new(),
            likeness,
        };
        for ((entry, tested), entered) in class.into_iter().zip(tested).zip(marks.entered) {
            results.add(entry, tested, entered);
        }
        notes.extend(marks.notes);
        notes.extend(
            self.plan()
                .sandbox_caveat()
                .map(|it| ("the sandbox".into(), it.into())),
        );
        let (mut files, summary) = outputs::write(&results, target, &earlier, notes, path)?;
        files.insert(
            format!("{STORE_FOLDER}/{CLASS_FILE}"),
            kept.to_text().into(),
        );
        folder.replace(&marks.csv, &files, &earlier.files())?;
        kept.drop_others(&folder.store())?;
        Ok(summary.with_reused(results.class.len() - fresh))
    }

    fn deadline(&self) -> Result<Option<Deadline>> {
        match (&self.terms.due, self.terms.late_penalty) {
            (Some(due), penalty) => Ok(Some(Deadline::new(due, penalty.unwrap_or(0.0)))),
            (None, None) => Ok(None),
            (None, Some(_)) => Err(Error::Request(
                "a late penalty needs a deadline; say when the work was due".into(),
            )),
        }
    }

    fn entries(&self, mut class: Vec<Submission>) -> Result<Vec<Entry<'a>>> {
        tell_apart(&mut class);
        let entry = |it| Entry::new(self.course, it, self.roster.as_ref(), &self.parts);
        class.into_iter().map(entry).collect()
    }

    /// The `new` submissions, and those of `kept` that none of them replaces.
    fn merge(
        &self,
        new: Vec<Submission>,
        kept: Vec<HandIn>,
        base: &Path,
    ) -> Result<(Vec<Entry<'a>>, Notes)> {
        let new = self.entries(new)?;
        if kept.is_empty() {
            return Ok((new, Notes::new()));
        }
        let kept = kept.into_iter().map(|it| Submission::new(self.course, it));
        let kept = self.entries(kept.collect())?;
        let [now, before] = [&new, &kept].map(|class| {
            let sightings = class.iter().map(|entry| &entry.sighting);
            sightings.collect::<Vec<&Sighting>>()
        });
        let replaced = recognise(&now, &before, base);

        let mut kept: Vec<_> = kept.into_iter().map(|it| Some(it.submission)).collect();
        let (mut class, mut notes) = (Vec::new(), Notes::new());
        for (Entry { submission, .. }, old) in new.into_iter().zip(replaced) {
            match old.and_then(|old| kept[old].take()) {
                Some(old) if submission.hand_in.is_older_than(&old.hand_in) => {
                    let note =
                        "what was added is older than what was graded before, and is ignored";
                    notes.push((submission.id, note.into()));
                    class.push(old);
                }
                _ => class.push(submission),
            }
        }
        class.extend(kept.into_iter().flatten());
        Ok((self.entries(class)?, notes))
    }

    /// The result of each part of each of `class`, and for how many of them tests had to be run.
    fn test(
        &self,
        class: &[Entry<'a>],
        store: &ResultStore,
        scratch: &Path,
    ) -> Result<(Vec<Vec<PartResult>>, usize)> {
        let stored = class.iter().map(|it| store.get(&it.work, &it.team.parts));
        let mut tested: Vec<Vec<PartResult>> = stored.collect();
        let open = class.iter().zip(&mut tested);
        let open: Vec<_> = open
            .filter(|(it, known)| known.len() < it.team.parts.len())
            .collect();
        let fresh = open.len();
        if fresh > 0 {
            self.in_parallel(open, scratch, |bench, (entry, known), _| {
                let mut parts: Vec<&Part> = entry.team.parts.clone();
                parts.retain(|part| known.iter().all(|result| result.name != part.name));
                let results = judge::grade(bench, &entry.work, &parts)?;
                store.put(&entry.work, &parts, &results)?;
                known.extend(results);
                known.sort_by_key(|result| self.parts.iter().position(|it| it.name == result.name));
                Ok(())
            })?;
        }
        Ok((tested, fresh))
    }
}
