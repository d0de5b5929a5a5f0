//! The instructor's choices for a run, and what every kind of run does with them.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use labs_course::{Course, Error, Part, Result};
use labs_gradebook::moment::Moment;
use labs_gradebook::roster::Roster;

use super::bench::{Bench, Plan};
use super::intake::{self, HandIn, Submission};
use super::store::Terms;

/// What becomes of the class and the options that the folder of results has.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// The run is given the whole class, or nothing. The options are kept.
    Whole,
    /// The run is given more submissions. The options are kept.
    Add,
    /// Neither is kept.
    Fresh,
}

/// How a class is to be graded.
#[derive(Clone)]
pub struct Grader<'a> {
    pub(crate) course: &'a Course,
    pub(crate) parts: Vec<&'a Part>,
    pub(crate) roster: Option<Roster>,
    pub(crate) terms: Terms,
    pub(crate) mode: Mode,
    pub(crate) sandboxed: bool,
    jobs: usize,
    progress: &'a (dyn Fn(f64) + Sync),
}

impl<'a> Grader<'a> {
    /// Grades the labs and parts in `only`, or all if there are none, in a sandbox on every core.
    pub fn new(course: &'a Course, only: &[String]) -> Result<Grader<'a>> {
        course.require_complete()?;
        Ok(Grader {
            course,
            parts: course.select(only)?,
            roster: None,
            terms: Terms {
                only: only.into(),
                ..Terms::default()
            },
            mode: Mode::Whole,
            sandboxed: true,
            jobs: thread::available_parallelism().map_or(1, NonZero::get),
            progress: &|_| (),
        })
    }

    /// Matches submissions to the students in this CSV file or workbook.
    pub fn roster(mut self, path: &Path) -> Result<Grader<'a>> {
        let roster = Roster::read(path, self.course)?;
        self.terms.roster = Some(roster.path.to_string_lossy().into());
        self.roster = Some(roster);
        Ok(self)
    }

    /// Names the roster's gradebook column that the grades are for, where it has several.
    pub fn assignment(mut self, title: &str) -> Grader<'a> {
        self.terms.assignment = Some(title.into());
        self
    }

    /// Says which folder the course was read from, for later runs to use.
    pub fn course_folder(mut self, path: &Path) -> Result<Grader<'a>> {
        self.terms.course = Some(path.canonicalize()?.to_string_lossy().into());
        Ok(self)
    }

    /// Keeps the submissions that were graded into the folder before.
    pub fn adding(mut self) -> Grader<'a> {
        self.mode = Mode::Add;
        self
    }

    /// Forgets the class and the options that the folder has. Its marks are kept.
    pub fn fresh(mut self) -> Grader<'a> {
        self.mode = Mode::Fresh;
        self
    }

    /// Sets the deadline, such as `2026-10-03 23:59`, with any offset or `[zone]` after it.
    pub fn due(mut self, time: &str) -> Result<Grader<'a>> {
        self.terms.due = Some(Moment::parse(time).ok_or(Error::Request(format!(
            "`{time}` is not a deadline; write it like 2026-10-03T23:59, with -04:00 or \
             [America/New_York] after it if its time zone is not this computer's"
        )))?);
        Ok(self)
    }

    /// Takes off this percentage of the points earned for each day begun after the deadline.
    pub fn late_penalty(mut self, percent: f64) -> Result<Grader<'a>> {
        if !(0.0..=100.0).contains(&percent) {
            return Err(Error::Request(format!(
                "{percent} is not a late penalty; give a percentage from 0 to 100"
            )));
        }
        self.terms.late_penalty = Some(percent);
        Ok(self)
    }

    /// Lets the students' code do whatever the current user can.
    pub fn without_sandbox(mut self) -> Grader<'a> {
        self.sandboxed = false;
        self
    }

    /// Grades at most this many submissions at once.
    pub fn jobs(mut self, jobs: NonZero<usize>) -> Grader<'a> {
        self.jobs = jobs.get();
        self
    }

    /// Tells `progress` the share of the class that is done, from 0 to 1.
    pub fn progress(mut self, progress: &'a (dyn Fn(f64) + Sync)) -> Grader<'a> {
        self.progress = progress;
        self
    }

    pub(crate) fn collect(
        &self,
        earlier: &[HandIn],
        paths: &[PathBuf],
        output: &Path,
        scratch: &Path,
    ) -> Result<Vec<Submission>> {
        let accounts = self
            .roster
            .as_ref()
            .map(Roster::accounts)
            .unwrap_or_default();
        let mut submissions =
            intake::collect(self.course, &accounts, earlier, paths, output, scratch)?;
        if submissions.is_empty() {
            let advice = "name folders, zips or .rs files, or a folder that holds them";
            return Err(Error::Request(format!(
                "no submissions were found; {advice}"
            )));
        }
        self.name_after_folders(&mut submissions);
        Ok(submissions)
    }

    /// Names a zip after the one folder in it, where the roster knows only that folder's name.
    pub(crate) fn name_after_folders(&self, class: &mut [Submission]) {
        let Some(roster) = &self.roster else {
            return;
        };
        let hand_ins = class.iter_mut().map(|it| &mut it.hand_in);
        for hand_in in hand_ins.filter(|it| it.upload.is_none() && !roster.knows(&it.name)) {
            if let Some(name) = hand_in.wrappers().into_iter().find(|it| roster.knows(it)) {
                hand_in.name = name;
            }
        }
        intake::tell_apart(class);
        self.find_clones(class);
    }

    /// Marks each of `class` that is a clone of the repository of somebody on the roster.
    pub(crate) fn find_clones(&self, class: &mut [Submission]) {
        let Some(roster) = &self.roster else { return };
        let names = class.iter().map(|it| {
            if it.hand_in.upload.is_none() {
                &*it.hand_in.name
            } else {
                ""
            }
        });
        let owners = roster.owners_of_clones(&Vec::from_iter(names));
        for (submission, owner) in class.iter_mut().zip(owners) {
            submission.clone_of = owner;
        }
    }

    pub(crate) fn plan(&self) -> Plan<'a> {
        Plan {
            course: self.course,
            parts: self.parts.clone(),
            sandboxed: self.sandboxed,
        }
    }

    /// Does `work` for each submission, on as many benches as there are jobs. Keeps their order.
    pub(crate) fn in_parallel<S: Send, T: Send>(
        &self,
        submissions: Vec<S>,
        scratch: &Path,
        work: impl Fn(&mut Bench<'a>, S, usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let count = submissions.len();
        let benches = Bench::prepare(self.plan(), scratch, self.jobs.min(count))?;
        let queue = Mutex::new(submissions.into_iter().enumerate());
        let next = || {
            queue
                .lock()
                .expect("taking from the queue cannot panic")
                .next()
        };
        let finished = AtomicUsize::new(0);
        let run = |mut bench| {
            let mut results = Vec::new();
            while let Some((index, submission)) = next() {
                let result = work(&mut bench, submission, index);
                // An error here is the computer's, not a student's, so the other benches stop too.
                while result.is_err() && next().is_some() {}
                results.push((index, result));
                (self.progress)(
                    (finished.fetch_add(1, Ordering::Relaxed) + 1) as f64 / count as f64,
                );
            }
            results
        };
        let mut results: Vec<_> = thread::scope(|scope| {
            let workers: Vec<_> = benches
                .into_iter()
                .map(|bench| scope.spawn(|| run(bench)))
                .collect();
            workers
                .into_iter()
                .flat_map(|worker| worker.join().expect("a bench does not panic"))
                .collect()
        });
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
