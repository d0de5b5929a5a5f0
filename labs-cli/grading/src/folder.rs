//! The folder of results: what grading writes there, and how a run takes the place of the last.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use labs_course::{Error, Result};
use labs_files::{self as files, Files, lay_out};
use labs_gradebook::systems::{SYSTEMS, import_file};

pub(crate) const ALIKE_FILE: &str = "alike.html";
pub(crate) const ANSWERS_FILE: &str = "answers.md";
pub(crate) const FEEDBACK_FOLDER: &str = "feedback";
pub(crate) const FEEDBACK_ZIP: &str = "feedback.zip";
pub(crate) const GRADES_FILE: &str = "grades.json";
pub(crate) const MARKS_FILE: &str = "marks.csv";
pub(crate) const REPORT_FILE: &str = "report.html";
pub(crate) const SUMMARY_FILE: &str = "summary.md";
pub(crate) const TABLE_FILE: &str = "grades.csv";

/// What one run keeps for the next.
pub(crate) const STORE_FOLDER: &str = ".store";

/// Inside the store: the results that are being written, and the feedback that they push out.
const DRAFT_FOLDER: &str = "draft";
const RETIRED_FOLDER: &str = "retired";

/// The name of everything that grading may write for the instructor.
fn outputs() -> impl Iterator<Item = String> {
    let names = [
        ALIKE_FILE,
        ANSWERS_FILE,
        FEEDBACK_FOLDER,
        FEEDBACK_ZIP,
        GRADES_FILE,
        MARKS_FILE,
        REPORT_FILE,
        SUMMARY_FILE,
        TABLE_FILE,
    ];
    let imports = SYSTEMS.map(import_file);
    names.map(String::from).into_iter().chain(imports)
}

pub(crate) fn is_output(name: &str) -> bool {
    outputs().any(|output| output == name)
}

/// Tells whether some run has written its results into `folder`.
pub(crate) fn holds_results(folder: &Path) -> bool {
    let has = |name: &&str| folder.join(name).exists();
    has(&STORE_FOLDER) || [GRADES_FILE, MARKS_FILE, SUMMARY_FILE].iter().all(has)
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

/// A folder of results that no other run can use while this exists.
pub(crate) struct Folder {
    pub path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Fails if results in `path` would replace the `roster`, or work among the `inputs`.
    pub fn check_apart(path: &Path, roster: Option<&Path>, inputs: &[PathBuf]) -> Result<()> {
        let is_input = |output: &Path| {
            let mut inputs = inputs.iter().filter_map(|input| input.canonicalize().ok());
            !holds_results(path) && inputs.any(|it| it == output || Some(&*it) == output.parent())
        };
        for name in outputs().filter(|name| name != MARKS_FILE) {
            let Ok(output) = path.join(&name).canonicalize() else {
                continue;
            };
            if roster == Some(&output) || is_input(&output) && !name.ends_with(".csv") {
                let problem =
                    "the results would take its place; rename it, or write them elsewhere";
                return Err(Error::in_file(path.join(name), problem));
            }
        }
        Ok(())
    }

    /// Makes the folder if need be, and clears away what an interrupted run left there.
    pub fn open(path: &Path) -> Result<Folder> {
        let store = path.join(STORE_FOLDER);
        let lock = fs::create_dir_all(&store).and_then(|()| File::create(store.join("lock")));
        let lock = lock.map_err(|error| Error::in_file(path, error))?;
        // Some network drives have no locks, and grading goes on there without one.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            let problem = "another run is grading into it; wait for that one to end";
            return Err(Error::in_file(path, problem));
        }
        let folder = Folder {
            path: path.into(),
            _lock: lock,
        };
        folder.tidy()?;
        folder.check_writable()?;
        Ok(folder)
    }

    pub fn store(&self) -> PathBuf {
        self.path.join(STORE_FOLDER)
    }

    fn tidy(&self) -> io::Result<()> {
        let (feedback, retired) = (
            self.path.join(FEEDBACK_FOLDER),
            self.store().join(RETIRED_FOLDER),
        );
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

    /// Fails if a file that grading replaces is locked, as Excel on Windows locks what it shows.
    fn check_writable(&self) -> Result<()> {
        for name in outputs().filter(|name| name != FEEDBACK_FOLDER) {
            let path = self.path.join(name);
            let cause = match File::options().write(true).open(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                Err(error) => error.to_string(),
                Ok(file) => match file.try_lock() {
                    Err(TryLockError::WouldBlock) => "it is locked".into(),
                    _ => continue,
                },
            };
            return Err(locked(&path, cause));
        }
        Ok(())
    }

    /// Puts `marks` and `results` in the place of the earlier run's, which wrote the files `earlier`.
    ///
    /// All is written aside first, so a run that is stopped or fails leaves the earlier results
    /// whole. Then a dozen renames, however large the class, put the new ones in their place.
    pub fn replace(&self, marks: &str, results: &Files, earlier: &[String]) -> Result<()> {
        let draft = self.store().join(DRAFT_FOLDER);
        fs::create_dir_all(draft.join(FEEDBACK_FOLDER))?;
        lay_out(&draft, results)?;
        let prefix = format!("{FEEDBACK_FOLDER}/");
        let others = || results.keys().filter(|name| !name.starts_with(&prefix));
        // Otherwise each rename would wait for the disk.
        for name in others() {
            File::options()
                .write(true)
                .open(draft.join(name))?
                .sync_data()?;
        }
        self.check_writable()?;

        let feedback = self.path.join(FEEDBACK_FOLDER);
        copy_others(&feedback, &draft.join(FEEDBACK_FOLDER), &|name| {
            earlier.contains(&format!("{FEEDBACK_FOLDER}/{name}"))
        })?;
        // The new sheet has every mark of the old one, so it suits the earlier results too.
        let sheet = self.path.join(MARKS_FILE);
        files::write(&sheet, marks).map_err(|error| locked(&sheet, error))?;

        let rename = |from: &Path, to: &Path| fs::rename(from, to).map_err(|it| locked(to, it));
        // Windows refuses this while any page of feedback is open, so it comes first.
        if feedback.exists() {
            let retired = self.store().join(RETIRED_FOLDER);
            fs::rename(&feedback, retired).map_err(|error| locked(&feedback, error))?;
        }
        rename(&draft.join(FEEDBACK_FOLDER), &feedback)?;
        for name in others() {
            rename(&draft.join(name), &self.path.join(name))?;
        }
        // An import that this run did not write would hold stale grades.
        for name in outputs().filter(|it| earlier.contains(it) && !results.contains_key(it)) {
            match fs::remove_file(self.path.join(name)) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
                _ => {}
            }
        }
        Ok(self.tidy()?)
    }
}

fn locked(path: &Path, cause: impl std::fmt::Display) -> Error {
    let problem = format!(
        "it cannot be replaced ({cause}); if a spreadsheet or another program has it open, save \
         and close it, and grade again"
    );
    Error::in_file(path, problem)
}

/// Copies whatever the instructor has put into the folder `from`.
fn copy_others(from: &Path, to: &Path, is_ours: &dyn Fn(&str) -> bool) -> io::Result<()> {
    if !from.exists() {
        return Ok(());
    }
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let copy = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_others(&entry.path(), &copy, &|_| false)?;
        } else if !copy.exists() && !is_ours(&entry.file_name().to_string_lossy()) {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(text: &str, page: &str) -> Files {
        let names = [GRADES_FILE, page, "canvas.csv"];
        names.map(|name| (name.into(), text.into())).into()
    }

    #[test]
    fn a_run_replaces_its_own_files_and_no_others() {
        let place = tempfile::tempdir().unwrap();
        let folder = Folder::open(place.path()).unwrap();
        let old = results("old", "feedback/ada.md");
        folder.replace("", &old, &[]).unwrap();
        fs::write(place.path().join("feedback/notes.txt"), "mine").unwrap();

        let mut new = results("new", "feedback/bo.md");
        new.remove("canvas.csv");
        folder
            .replace("", &new, &old.into_keys().collect::<Vec<_>>())
            .unwrap();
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
        folder
            .replace("old", &results("old", "feedback/ada.md"), &[])
            .unwrap();
        let open = File::open(place.path().join("canvas.csv")).unwrap();
        open.lock().unwrap();

        let refusal = folder.replace("new", &results("new", "feedback/ada.md"), &[]);
        assert!(
            refusal
                .unwrap_err()
                .to_string()
                .contains("canvas.csv: it cannot be replaced")
        );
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
