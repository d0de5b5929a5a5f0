//! Checks again whenever a file is saved.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};

use labs_course::{Error, Result, lab_files};
use labs_runner::harness::process::Interrupt;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::{Report, Workspace};

/// The system's own notices do not come from a network drive, or from Windows to WSL. So the
/// files are also looked at, this often.
const LOOK_EVERY: Duration = Duration::from_secs(1);

/// How soon an idle watch notices that it is to stop.
const STOP_WITHIN: Duration = Duration::from_millis(100);

/// The time and size of each file of each lab.
type FileStamps = BTreeMap<String, Option<(SystemTime, u64)>>;

/// One round of a watch.
pub(crate) struct Round<'a> {
    /// The workspace as it is now, unless it cannot be opened.
    pub workspace: Result<Workspace>,
    /// The paths of the files that have changed since the last round began.
    pub saved: Vec<String>,
    /// Becomes true at the next save.
    pub interrupt: Interrupt<'a>,
}

impl Workspace {
    /// Checks `names` now and after every save, for ever, and shows each result. One that lacks
    /// the bonus tests is followed by a fuller one. A save abandons the check under way.
    pub fn watch(
        &self,
        names: &[String],
        show: &mut dyn FnMut(Result<&Report>) -> io::Result<()>,
    ) -> Result<()> {
        self.select(names)?;
        self.on_each_save(&|| false, &mut |round| {
            let mut report = |report: &Report| Ok(show(Ok(report))?);
            let checked = round.workspace.and_then(|workspace| {
                let parts = workspace.select(names)?;
                let whole = workspace.check_parts(&parts, round.interrupt, &mut report)?;
                report(&whole)
            });
            match checked {
                Ok(()) | Err(Error::Interrupted) => Ok(()),
                Err(error) => Ok(show(Err(error))?),
            }
        })
    }

    /// Calls `act` now and after every save, until `stop` is true or `act` fails.
    pub(crate) fn on_each_save(
        &self,
        stop: Interrupt,
        act: &mut dyn FnMut(Round) -> Result<()>,
    ) -> Result<()> {
        let mut saves = Saves::in_labs_of(self);
        let mut seen = saves.stamps();
        let mut saved = Vec::new();
        while !stop() {
            let workspace = Workspace::around(&self.root);
            // An update may have brought a new lab.
            if let Ok(now) = &workspace
                && now.course.labs.len() != saves.folders.len()
            {
                saves = Saves::in_labs_of(now);
                seen = saves.stamps();
            }
            // One save makes several notices, and only the files can tell whether one is news.
            let interrupt =
                || stop() || saves.is_worth_a_look(Duration::ZERO) && saves.stamps() != seen;
            act(Round {
                workspace,
                saved,
                interrupt: &interrupt,
            })?;
            let mut now = saves.stamps();
            while now == seen && !stop() {
                if saves.is_worth_a_look(STOP_WITHIN) {
                    now = saves.stamps();
                }
            }
            let paths = now
                .keys()
                .chain(seen.keys().filter(|it| !now.contains_key(*it)));
            saved = Vec::from_iter(paths.filter(|it| now.get(*it) != seen.get(*it)).cloned());
            seen = now;
        }
        Ok(())
    }
}

/// Notices when a file of a lab may have changed.
struct Saves {
    /// Each lab's folder, from the top of the workspace and in full.
    folders: Vec<(String, PathBuf)>,
    /// The system's notices, and when the files were last looked at.
    notices: Mutex<(Receiver<()>, Instant)>,
    /// Notices come for as long as this is kept. A system may have no watcher to spare.
    _source: Mutex<(Sender<()>, Option<RecommendedWatcher>)>,
}

impl Saves {
    fn in_labs_of(workspace: &Workspace) -> Saves {
        let (root, labs) = (&workspace.root, workspace.course.labs.iter());
        let folders = Vec::from_iter(labs.map(|lab| (lab.folder.clone(), root.join(&lab.folder))));
        let (notice, notices) = mpsc::channel();
        let sender = notice.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = sender.send(());
            }
        });
        let mut watcher = watcher.ok();
        for (_, folder) in &folders {
            if let Some(watcher) = &mut watcher {
                let _ = watcher.watch(folder, RecursiveMode::Recursive);
            }
        }
        Saves {
            folders,
            notices: Mutex::new((notices, Instant::now())),
            _source: Mutex::new((notice, watcher)),
        }
    }

    /// Tells whether to look at the files again, after waiting at most `patience` for a notice.
    fn is_worth_a_look(&self, patience: Duration) -> bool {
        let mut guard = self.notices.lock().expect("taking a notice cannot panic");
        let (notices, last_look) = &mut *guard;
        let is_due = notices.recv_timeout(patience).is_ok() || last_look.elapsed() > LOOK_EVERY;
        if is_due {
            notices.try_iter().for_each(drop);
            *last_look = Instant::now();
        }
        is_due
    }

    fn stamps(&self) -> FileStamps {
        let stamp = |file: std::fs::Metadata| Some((file.modified().ok()?, file.len()));
        let mut stamps = FileStamps::new();
        for (name, folder) in &self.folders {
            for (inner, path) in lab_files(folder).unwrap_or_default() {
                stamps.insert(
                    format!("{name}{inner}"),
                    path.metadata().ok().and_then(stamp),
                );
            }
        }
        stamps
    }
}
