//! Checks again whenever a file is saved.

use std::convert::Infallible;
use std::io;
use std::sync::Mutex;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, SystemTime};

use labs_course::{Error, Result, lab_files};
use notify::{Config, PollWatcher, RecursiveMode, Watcher};

use super::{Report, Workspace};

/// The system's own notices do not come from a network drive, or from Windows to WSL. So the
/// files are also looked at, this often.
const LOOK_EVERY: Duration = Duration::from_secs(1);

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
        let (notice, notices) = mpsc::channel();
        let _watchers = self.watchers(&notice)?;
        let notices = Mutex::new(notices);
        let notices = || notices.lock().expect("taking a notice cannot panic");
        loop {
            // One save makes several notices, and only the files can tell whether one is news.
            let seen = self.stamps();
            let changed = || notices().try_iter().count() > 0 && self.stamps() != seen;
            show(Event::Checking)?;
            let mut check = || {
                let workspace = Workspace::around(&self.root)?;
                let mut show = |report: &Report| Ok(show(Event::Checked(report))?);
                let report =
                    workspace.check_parts(&workspace.select(names)?, &changed, &mut show)?;
                show(&report)
            };
            match check() {
                Ok(()) => {}
                Err(Error::Interrupted) => continue,
                Err(error) => show(Event::Stuck(&error))?,
            }
            while self.stamps() == seen {
                notices().recv().expect("a sender is kept here");
            }
        }
    }

    /// Sends a `notice` when a file of a lab may have changed, for as long as the result is kept.
    fn watchers(&self, notice: &Sender<()>) -> Result<Vec<Box<dyn Watcher>>> {
        let handler = || {
            let notice = notice.clone();
            move |event: notify::Result<notify::Event>| {
                if !event.is_ok_and(|event| event.kind.is_access()) {
                    let _ = notice.send(());
                }
            }
        };
        let start = |mut watcher: Box<dyn Watcher>| {
            let mut folders = self
                .course
                .labs
                .iter()
                .map(|lab| self.root.join(&lab.folder));
            folders.try_for_each(|folder| watcher.watch(&folder, RecursiveMode::Recursive))?;
            Ok(watcher)
        };
        let looking = PollWatcher::new(handler(), Config::default().with_poll_interval(LOOK_EVERY));
        let looking = looking.and_then(|watcher| start(Box::new(watcher)));
        let told =
            notify::recommended_watcher(handler()).and_then(|watcher| start(Box::new(watcher)));
        let looking = looking.map_err(|error| {
            Error::in_file(&self.root, format!("it cannot be watched ({error})"))
        })?;
        Ok(told.into_iter().chain([looking]).collect())
    }

    /// The name, time and size of each file of each lab.
    fn stamps(&self) -> Vec<(String, Option<(SystemTime, u64)>)> {
        let labs = self.course.labs.iter();
        let files =
            labs.flat_map(|lab| lab_files(&self.root.join(&lab.folder)).unwrap_or_default());
        let stamp = |file: std::fs::Metadata| Some((file.modified().ok()?, file.len()));
        files
            .map(|(name, path)| (name, path.metadata().ok().and_then(stamp)))
            .collect()
    }
}
