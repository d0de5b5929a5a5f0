//! Checks again whenever a file is saved.
//!
//! A workspace has a few dozen files, so it simply looks at them many times a second. Unlike the
//! systems' own notifications, that also works on network drives and in virtual machines.

use std::convert::Infallible;
use std::io;
use std::time::{Duration, SystemTime};

use super::{Report, Workspace};
use crate::course::lab_files;
use crate::error::{Error, Result};

const PAUSE: Duration = Duration::from_millis(30);

/// What a watcher has to show.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A check has begun.
    Checking,
    /// A check has a result. It may be followed by a fuller one, with the bonus tests.
    Checked(&'a Report),
    /// A check could not be made.
    Stuck(&'a Error),
}

impl Workspace {
    /// Checks `names` now and after every save, for ever. A save abandons the check under way.
    pub fn watch(
        &self,
        names: &[String],
        show: &mut dyn FnMut(Event) -> io::Result<()>,
    ) -> Result<Infallible> {
        self.select(names)?;
        loop {
            let seen = self.stamps();
            let changed = || self.stamps() != seen;
            show(Event::Checking)?;
            let mut check = || {
                let workspace = Workspace::around(&self.root)?;
                let mut report =
                    workspace.check_without_bonus(&workspace.select(names)?, &changed)?;
                show(Event::Checked(&report))?;
                if report
                    .standings
                    .iter()
                    .any(|standing| standing.has_bonus_to_try())
                {
                    workspace.try_bonus(&mut report, &changed)?;
                    show(Event::Checked(&report))?;
                }
                Ok(())
            };
            match check() {
                Ok(()) => {}
                Err(Error::Interrupted) => continue,
                Err(error) => show(Event::Stuck(&error))?,
            }
            while !changed() {
                std::thread::sleep(PAUSE);
            }
        }
    }

    /// The name, time and size of each file of each lab.
    fn stamps(&self) -> Vec<(String, Option<(SystemTime, u64)>)> {
        let labs = self.course.labs.iter();
        let files = labs.flat_map(|lab| lab_files(&self.root.join(&lab.name)).unwrap_or_default());
        let stamp = |file: std::fs::Metadata| Some((file.modified().ok()?, file.len()));
        files
            .map(|(name, path)| (name, path.metadata().ok().and_then(stamp)))
            .collect()
    }
}
