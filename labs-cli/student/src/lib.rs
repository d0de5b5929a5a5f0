//! A student's workspace, and what a student does in it.

mod advice;
mod check;
mod checker;
mod current;
mod edits;
mod help;
mod own_tests;
mod pictures;
mod primer;
mod printout;
mod report;
mod submit;
pub mod trace;
mod update;
mod watch;
mod workbench;

use std::path::{Path, PathBuf};

use labs_course::{Course, Error, Part, Result, lab_folders, workspace_around};
use labs_handout::{RECORD_FILE, Record};
pub use printout::{Cover, Printout};
pub use report::Report;
pub use submit::Receipt;
pub use workbench::{TraceRequest, Tracing};

/// A folder of lab crates: a handout, or the solved course itself.
#[derive(Debug)]
pub struct Workspace {
    pub(crate) root: PathBuf,
    pub(crate) course: Course,
    record: Option<Record>,
}

impl Workspace {
    /// Tells whether `folder` is in a workspace, even one that is too damaged to open.
    pub fn is_around(folder: &Path) -> bool {
        folder.ancestors().any(is_root)
    }

    /// Opens the workspace that `folder` is in.
    pub fn around(folder: &Path) -> Result<Workspace> {
        let root = root_around(folder)?;
        Ok(Workspace {
            root: root.into(),
            course: Course::open(root)?,
            record: Record::read(root)?,
        })
    }

    pub(crate) fn is_assigned(&self, name: &str) -> bool {
        self.record
            .as_ref()
            .is_none_or(|record| record.assigned.iter().any(|part| part == name))
    }

    /// The assigned parts among those that `names` stand for.
    fn select(&self, names: &[String]) -> Result<Vec<&Part>> {
        for name in names {
            let named = self.course.select(std::slice::from_ref(name))?;
            if !named.iter().any(|part| self.is_assigned(&part.name)) {
                let yours = self
                    .record
                    .iter()
                    .flat_map(|record| record.assigned.clone());
                let yours = yours.collect::<Vec<_>>().join(", ");
                return Err(Error::Request(format!(
                    "{name} is not assigned to you; yours are: {yours}"
                )));
            }
        }
        let mut parts = self.course.select(names)?;
        parts.retain(|part| self.is_assigned(&part.name));
        if parts.is_empty() {
            return Err(Error::Request(
                "no part is assigned in this workspace; use `cargo test`".into(),
            ));
        }
        Ok(parts)
    }

    /// The text of `path` as it was handed out.
    fn original(&self, path: &str) -> Option<&str> {
        self.record.as_ref()?.text(path).map(String::as_str)
    }
}

fn is_root(folder: &Path) -> bool {
    folder.join(RECORD_FILE).is_file()
        || folder.join("Cargo.toml").is_file()
            && !lab_folders(folder).is_empty()
            && workspace_around(folder).is_none()
}

/// The top of the workspace that `folder` is in, with no update left half done.
fn root_around(folder: &Path) -> Result<&Path> {
    let Some(root) = folder.ancestors().find(|root| is_root(root)) else {
        return Err(Error::Request(format!(
            "{} is not inside a lab workspace; go to the folder that your course handed out",
            folder.display()
        )));
    };
    update::undo_unfinished(root)?;
    Ok(root)
}
