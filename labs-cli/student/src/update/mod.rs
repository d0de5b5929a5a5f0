//! Brings a workspace up to a newer handout.

mod journal;
mod merge;
mod news;
mod origin;
mod plan;
mod source;

use std::path::Path;

use labs_course::{Error, Result};
use labs_handout::{RECORD_FILE, Record};

pub(super) use self::journal::undo_unfinished;
use self::plan::Plan;
use self::source::HandoutVersion;
use super::{Workspace, root_around};

impl Workspace {
    /// Updates the workspace that `folder` is in from `handout`, a folder or a zip, and says what
    /// changed.
    ///
    /// The student's parts, answers and own tests stay as they are, and any other file that they
    /// edited is backed up. It works whole or not at all, and also on a workspace that is too
    /// damaged to open.
    pub fn update(folder: &Path, handout: &Path) -> Result<String> {
        let root = root_around(folder)?;
        let Some(record) = Record::read(root)? else {
            return Err(Error::Request(format!(
                "{} has no {RECORD_FILE}, so labs cannot see which files you changed; \
                 copy that file from the handout that you began with",
                root.display()
            )));
        };
        let (old, new) = (
            HandoutVersion::recorded(record)?,
            HandoutVersion::read(handout, root)?,
        );
        let plan = Plan::new(root, &old, &new)?;
        journal::apply(root, &plan.steps)?;
        Ok(plan.news.to_string())
    }
}
