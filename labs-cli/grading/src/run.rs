//! One run of grading, from the submissions to the folder of results.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use labs_course::{Error, Part, Result};

use super::bench::scratch_folder;
use super::entry::Entry;
use super::folder::{Folder, base_of};
use super::grader::{Grader, Mode};
use super::import::{self, Import, Target};
use super::intake::{Submission, tell_apart};
use super::judge;
use super::late::{Deadline, Lateness};
use super::marks::Marks;
use super::merge::{Merged, Scorer, merge};
use super::outputs::{self, Context, Summary};
use super::part_result::PartResult;
use super::results::Results;
use super::store::{Record, ResultStore};

/// How many of the submissions that a run would drop are named.
const NAMES_SHOWN: usize = 5;

impl<'a> Grader<'a> {
    /// Grades the submissions in `paths`, or with none the class that `folder` has, and writes the
    /// results there. The folder's options hold wherever this grader has none of its own.
    ///
    /// No result there changes until every submission is graded, and marks entered there are kept.
    /// Work that was tested there before, even by a run that was stopped, is not tested again.
    pub fn grade(&self, paths: &[PathBuf], folder: &Folder) -> Result<Summary> {
        self.check_class_is_known(paths, folder)?;
        let (grader, remarks) = self.under(folder)?;
        let mut summary = grader.run(paths, folder, remarks)?;
        let kept = grader.terms.beyond(&self.terms);
        if !kept.is_empty() {
            summary.tell(format!("Kept from the last run: {}.", kept.join(", ")));
        }
        Ok(summary)
    }

    fn run(&self, paths: &[PathBuf], folder: &Folder, remarks: Vec<String>) -> Result<Summary> {
        // Whatever can be wrong comes to light before the class is tested, and not an hour later.
        let roster = self.roster.as_ref();
        let deadline = self.deadline()?;
        let target = Target::choose(roster, self.terms.assignment.as_deref())?;
        folder.check_apart(roster.map(|it| &*it.path), paths)?;
        let scratch = scratch_folder()?;
        let record = folder.record.as_ref().filter(|_| self.mode != Mode::Fresh);
        let earlier = record.map_or(&[][..], |it| &it.hand_ins);
        let new = match paths {
            [] => Vec::new(),
            _ => self.entries(self.collect(earlier, paths, &folder.path, scratch.path())?)?,
        };
        let store = ResultStore::open(&folder.store(), self.course, self.sandboxed)?;
        let fresh = Cell::new(0);
        let test = |class: &[&Entry<'a>]| {
            let scratch = tempfile::TempDir::with_prefix_in("benches-", &scratch)?;
            let (tested, count) = self.test(class, &store, scratch.path())?;
            fresh.set(fresh.get() + count);
            Ok::<_, Error>(tested)
        };
        let score = |pair: [&Entry<'a>; 2]| {
            let tested = test(&pair)?;
            Ok([0, 1].map(|at| {
                let points: f64 = tested[at].iter().map(|it| it.points + it.bonus).sum();
                points * (100.0 - Lateness::of(pair[at], roster, deadline.as_ref()).percent)
            }))
        };
        let kept = self.kept(folder)?;
        let shown = Marks::shown_for(&kept, &folder.earlier);
        let Merged {
            class, mut notes, ..
        } = self.join(new, kept, folder, &score)?;
        let class = self.renamed(class)?;
        let read_marks = || Marks::read(folder, self.course, &self.parts, &class, &shown);
        read_marks()?;

        let tested = test(&Vec::from_iter(&class))?;
        let similar_pairs = self.similar_pairs(&class, &store)?;
        let mut record = Record {
            terms: self.terms.clone(),
            roster: roster.map(|it| it.path.clone()),
            hand_ins: Vec::from_iter(class.iter().map(|it| it.submission.hand_in.clone())),
            ..Record::default()
        };
        record.copy_files(&folder.store())?;

        for (entry, results) in class.iter().zip(&tested) {
            let warnings = results.iter().filter_map(PartResult::warning);
            notes.extend(warnings.map(|warning| (entry.submission.id.clone(), warning)));
        }

        // The instructor may have gone on marking meanwhile.
        let marks = read_marks()?;
        let history = import::history(folder, self.course);
        let mut results = Results::new(self, deadline, similar_pairs);
        for ((entry, tested), entered) in class.into_iter().zip(tested).zip(marks.entered) {
            results.add(entry, tested, entered);
        }
        notes.extend(marks.notes);
        let import = Import::new(&results, target, &history);
        let import = import.and_then(|it| it.map_err(|note| notes.push(note)).ok());
        results.settle(import.as_ref());
        let import = import.map(|it| it.fill(&results, |it| outputs::remarks(self.course, it)));
        record.imported = import.as_ref().map_or(&history, |it| &it.history).clone();
        let caveat = self.plan().sandbox_warning();
        notes.extend(caveat.map(|it| ("the sandbox".into(), it.into())));

        let context = Context {
            folder,
            remarks,
            notes,
            import,
            again: self.command_for(folder)?,
        };
        let (draft, mut summary) = outputs::write(&results, context)?;
        if let Some(remark) = folder.replace(&marks.csv, draft, record)? {
            summary.tell(remark);
        }
        if let reused @ 1.. = results.class.len().saturating_sub(fresh.get()) {
            summary.tell(format!("Unchanged, and so not tested again: {reused}."));
        }
        Ok(summary)
    }

    /// Fails if the run needs the folder's own class, and the folder has none.
    fn check_class_is_known(&self, paths: &[PathBuf], folder: &Folder) -> Result<()> {
        let is_needed = paths.is_empty() || self.mode == Mode::Add;
        let cause = match &folder.record {
            _ if paths.is_empty() && (folder.is_new() || self.mode == Mode::Fresh) => {
                return Err(folder.fault("there is no class to grade again; name the submissions"));
            }
            _ if !is_needed || folder.is_new() => return Ok(()),
            None => "it has no copy of the earlier submissions",
            Some(it) if it.hand_ins.is_empty() => "its copy of the earlier submissions is damaged",
            Some(_) => return Ok(()),
        };
        Err(folder.fault(format!(
            "{cause}; grade the whole class once more, with any late work among it"
        )))
    }

    fn deadline(&self) -> Result<Option<Deadline>> {
        match (&self.terms.due, self.terms.late_penalty) {
            (Some(due), penalty) => Ok(Some(Deadline::new(due, penalty.unwrap_or(0.0)))),
            (None, None) => Ok(None),
            (None, Some(_)) => Err(Error::Request(
                "a late penalty needs a deadline; say with --due when the work was due".into(),
            )),
        }
    }

    fn entries(&self, mut class: Vec<Submission>) -> Result<Vec<Entry<'a>>> {
        tell_apart(&mut class);
        self.find_clones(&mut class);
        let entry = |it| Entry::new(self.course, it, self.roster.as_ref(), &self.parts);
        class.into_iter().map(entry).collect()
    }

    /// `class`, with names that are unique in it. The roster may say more of one whose name changes.
    fn renamed(&self, mut class: Vec<Entry<'a>>) -> Result<Vec<Entry<'a>>> {
        tell_apart(&mut class);
        let renamed = |entry: Entry<'a>| {
            if entry.snapshot.id == entry.id() {
                return Ok(entry);
            }
            Entry::new(
                self.course,
                entry.submission,
                self.roster.as_ref(),
                &self.parts,
            )
        };
        class.into_iter().map(renamed).collect()
    }

    /// The class that `folder` has.
    fn kept(&self, folder: &Folder) -> Result<Vec<Entry<'a>>> {
        let hand_ins = folder.record.iter().flat_map(|it| &it.hand_ins).cloned();
        let mut class: Vec<_> = hand_ins
            .map(|it| Submission::new(self.course, it))
            .collect();
        self.name_after_folders(&mut class);
        self.entries(class)
    }

    /// The class of this run. Fails if it would lack an earlier submission that was not given up.
    fn join(
        &self,
        new: Vec<Entry<'a>>,
        mut kept: Vec<Entry<'a>>,
        folder: &Folder,
        score: Scorer<'_, 'a>,
    ) -> Result<Merged<'a>> {
        let base = base_of(&folder.path)?;
        if self.mode == Mode::Fresh {
            kept.clear();
        }
        if self.mode != Mode::Whole || new.is_empty() {
            return merge(new, kept, &base, score);
        }
        let lost = kept
            .is_empty()
            .then(|| folder.earlier.absent_from(&new, &base));
        let merged = merge(new, kept, &base, score)?;
        let (dropped, way) = match &lost {
            Some(lost) => (
                lost,
                "name them too (--add needs a copy of them, and there is none)",
            ),
            None => (&merged.carried_over, "use --add"),
        };
        if dropped.is_empty() {
            return Ok(merged);
        }
        let mut names = dropped[..dropped.len().min(NAMES_SHOWN)].join(", ");
        if dropped.len() > NAMES_SHOWN {
            names += &format!(" and {} more", dropped.len() - NAMES_SHOWN);
        }
        Err(folder.fault(format!(
            "this run would drop submissions that were graded there before: {names}. To keep them, \
             {way}; to start again from only what is given, use --fresh"
        )))
    }

    /// The result of each part of each of `class`, and for how many of them tests had to be run.
    fn test(
        &self,
        class: &[&Entry<'a>],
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
