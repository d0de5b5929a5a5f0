//! The folder of results: what grading writes there, and who may use it.

mod replace;

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use labs_course::{Error, Result};
use labs_gradebook::systems::{SYSTEMS, import_file};

pub(crate) use self::replace::Draft;
use crate::earlier::Earlier;
use crate::store::Record;

pub(crate) const ALIKE_FILE: &str = "alike.html";
pub(crate) const ANSWERS_FILE: &str = "answers.md";
pub(crate) const FEEDBACK_FOLDER: &str = "feedback";
pub(crate) const FEEDBACK_ZIP: &str = "feedback.zip";
pub(crate) const GRADES_FILE: &str = "grades.json";
pub(crate) const MARKS_FILE: &str = "marks.csv";
pub(crate) const REPORT_FILE: &str = "report.html";
pub(crate) const SUMMARY_FILE: &str = "summary.md";
pub(crate) const TABLE_FILE: &str = "grades.csv";

/// Where a file goes that a person may have edited, when a run needs its place.
pub(crate) const KEPT_FOLDER: &str = "kept";

/// What one run keeps for the next.
pub(crate) const STORE_FOLDER: &str = ".store";
const LOCK_FILE: &str = "lock";

/// The files that every run writes anew.
const ALWAYS_WRITTEN: [&str; 5] = [
    ANSWERS_FILE,
    GRADES_FILE,
    REPORT_FILE,
    SUMMARY_FILE,
    TABLE_FILE,
];

/// The name of each file that grading may write for the instructor.
fn output_files() -> impl Iterator<Item = String> {
    let names = ALWAYS_WRITTEN.into_iter();
    let names = names.chain([ALIKE_FILE, FEEDBACK_ZIP, MARKS_FILE]);
    names.map(String::from).chain(SYSTEMS.map(import_file))
}

pub(crate) fn is_output(name: &str) -> bool {
    [FEEDBACK_FOLDER, KEPT_FOLDER].contains(&name) || output_files().any(|output| output == name)
}

/// Tells whether some run has written its results into `folder`, or is about to.
pub(crate) fn holds_results(folder: &Path) -> bool {
    let has = |name: &&str| folder.join(name).exists();
    has(&STORE_FOLDER) || [GRADES_FILE, MARKS_FILE, SUMMARY_FILE].iter().all(has)
}

/// Tells whether `file` is in a folder of results, and holds what grading cannot write again.
pub fn is_kept_with_grades(file: &Path) -> bool {
    file.ancestors().skip(1).any(|folder| {
        let store = folder.join(STORE_FOLDER);
        store.is_dir() && (file.starts_with(store) || file == folder.join(MARKS_FILE))
    })
}

/// `path` from the root and without links, though its end may not exist yet.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    path.canonicalize().or_else(|error| {
        let (parent, name) = path.parent().zip(path.file_name()).ok_or(error)?;
        Ok(real_path(parent)?.join(name))
    })
}

/// The folder that the paths of submissions are given from, when the results are in `output`.
pub(crate) fn base_of(output: &Path) -> io::Result<PathBuf> {
    let output = real_path(output)?;
    Ok(output.parent().unwrap_or(&output).into())
}

/// A folder of results, and what it remembers. No other run can use it while this exists.
pub struct Folder {
    pub(crate) path: PathBuf,
    /// `None` if it is new, if the first release wrote it, or if its store is lost.
    pub(crate) record: Option<Record>,
    pub(crate) earlier: Earlier,
    was_made: bool,
    lock: File,
}

impl Folder {
    /// Makes the folder if need be, and locks it. Only then is anything read from it.
    pub fn open(path: &Path) -> Result<Folder> {
        let (store, was_made) = (path.join(STORE_FOLDER), !path.exists());
        let lock = fs::create_dir_all(&store).and_then(|()| File::create(store.join(LOCK_FILE)));
        let lock = lock.map_err(|error| Error::in_file(path, error))?;
        // Some network drives have no locks, and grading goes on there without one.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            let problem = "another run is grading into it; wait for that one to end";
            return Err(Error::in_file(path, problem));
        }
        let folder = Folder {
            path: path.into(),
            record: Record::read(&store, &base_of(path)?)?,
            earlier: Earlier::read(path)?,
            was_made,
            lock,
        };
        folder.tidy()?;
        folder.check_writable()?;
        Ok(folder)
    }

    /// The folder of the course that the last run used, unless it used the one built in.
    ///
    /// # Errors
    ///
    /// If that folder is gone.
    pub fn course(&self) -> Result<Option<PathBuf>> {
        let course = self.record.as_ref().and_then(|it| it.terms.course.as_ref());
        match course {
            Some(course) if !Path::new(course).is_dir() => Err(self.fault(format!(
                "its course is no longer in {course}; say where it is now, with --course"
            ))),
            _ => Ok(course.map(PathBuf::from)),
        }
    }

    pub(crate) fn store(&self) -> PathBuf {
        self.path.join(STORE_FOLDER)
    }

    pub(crate) fn fault(&self, problem: impl ToString) -> Error {
        Error::in_file(&self.path, problem)
    }

    /// Tells whether no run has written its results here.
    pub(crate) fn is_new(&self) -> bool {
        self.record.is_none() && self.earlier.submissions.is_empty()
    }

    /// Fails if the results would replace the `roster`, work among the `inputs`, or a file in a
    /// folder that grading never wrote.
    pub(crate) fn check_apart(&self, roster: Option<&Path>, inputs: &[PathBuf]) -> Result<()> {
        let is_input = |output: &Path| {
            let mut inputs = inputs.iter().filter_map(|input| input.canonicalize().ok());
            inputs.any(|it| it == output || Some(&*it) == output.parent())
        };
        let folders = [FEEDBACK_FOLDER, KEPT_FOLDER].map(String::from);
        for name in output_files().chain(folders).filter(|it| it != MARKS_FILE) {
            let Ok(output) = self.path.join(&name).canonicalize() else {
                continue;
            };
            let is_taken =
                ALWAYS_WRITTEN.contains(&&*name) || is_input(&output) && !name.ends_with(".csv");
            if roster == Some(&output) || self.is_new() && is_taken {
                let problem = "the results would replace it; rename it, or write them elsewhere";
                return Err(Error::in_file(self.path.join(name), problem));
            }
        }
        Ok(())
    }

    /// Fails if a file that grading replaces is locked, as Excel on Windows locks what it shows.
    fn check_writable(&self) -> Result<()> {
        for name in output_files() {
            let path = self.path.join(name);
            let cause = match File::options().write(true).open(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                Err(error) => error.to_string(),
                Ok(file) => match file.try_lock() {
                    Err(TryLockError::WouldBlock) => "it is locked".into(),
                    _ => {
                        let _ = file.unlock();
                        continue;
                    }
                },
            };
            return Err(locked(&path, cause));
        }
        Ok(())
    }
}

impl Drop for Folder {
    /// A run that was refused before it stored anything leaves no trace.
    fn drop(&mut self) {
        let store = self.store();
        if fs::read_dir(&store).is_ok_and(|entries| entries.count() == 1) {
            let _ = fs::remove_file(store.join(LOCK_FILE)).and_then(|()| fs::remove_dir(store));
            if self.was_made {
                let _ = fs::remove_dir(&self.path);
            }
        }
        // Closing is not enough while a process that is just being started shares the file.
        let _ = self.lock.unlock();
    }
}

fn locked(path: &Path, cause: impl std::fmt::Display) -> Error {
    let problem = format!(
        "it cannot be replaced ({cause}); if a spreadsheet or another program has it open, save \
         and close it, and grade again"
    );
    Error::in_file(path, problem)
}
