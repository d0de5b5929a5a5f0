//! Changes several files, all of them or none.
//!
//! Before any is changed, its old and new contents are put in a journal. If a change fails, the
//! journal undoes those before it. If the process is killed, the next `labs` finds it and does so.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use labs_course::{Error, Result, check_format};
use labs_files as files;
use serde::{Deserialize, Serialize};

use crate::help::BACKUPS;

const FOLDER: &str = ".labs/unfinished-update";
/// It is written last, and removed first: without it, there is nothing to undo.
const INDEX: &str = ".labs/unfinished-update/index.json";
/// Held while an update runs, so that `check --watch` does not undo it.
const LOCK: &str = ".labs/unfinished-update/lock";

const FORMAT: u32 = 1;

/// A path in the workspace, and its new contents, or none to remove it.
pub(super) type FileChange = (String, Option<Vec<u8>>);

#[derive(Serialize, Deserialize)]
struct Index {
    format: u32,
    paths: Vec<String>,
}

/// The contents of `path` in the workspace, if there is such a file.
pub(super) fn read(root: &Path, path: &str) -> Result<Option<Vec<u8>>> {
    match fs::read(root.join(path)) {
        Ok(contents) => Ok(Some(contents)),
        Err(error) if [ErrorKind::NotFound, ErrorKind::NotADirectory].contains(&error.kind()) => {
            Ok(None)
        }
        Err(error) => Err(Error::in_file(
            path,
            format!("{error}; nothing was changed. Move it away, and try again"),
        )),
    }
}

pub(super) fn apply(root: &Path, steps: &[FileChange]) -> Result<()> {
    if steps.is_empty() {
        return Ok(());
    }
    fs::create_dir(root.join(FOLDER)).map_err(|error| Error::in_file(FOLDER, error))?;
    let lock = File::create(root.join(LOCK))?;
    // Some network folders have no locks. There, two commands at once are the student's risk.
    let _ = lock.lock();
    let done = prepare(root, steps).and_then(|()| {
        let mut steps = steps.iter();
        steps.try_for_each(|(path, contents)| put(root, path, contents.as_deref()))
    });
    if done.is_err() {
        undo(root)?;
    }
    close(root, lock)?;
    done.map_err(|error| {
        Error::System(format!(
            "{error}; nothing was changed, so fix that and try again"
        ))
    })
}

/// Undoes an update of the workspace in `root` that was killed, if there was one.
pub(crate) fn undo_unfinished(root: &Path) -> Result<()> {
    if !root.join(FOLDER).is_dir() {
        return Ok(());
    }
    let lock = File::create(root.join(LOCK))?;
    let _ = lock.lock();
    undo(root)?;
    Ok(close(root, lock)?)
}

fn copy_path(number: usize, age: &str) -> String {
    format!("{FOLDER}/{number}.{age}")
}

fn prepare(root: &Path, steps: &[FileChange]) -> Result<()> {
    for (number, (path, contents)) in steps.iter().enumerate() {
        put(
            root,
            &copy_path(number, "old"),
            read(root, path)?.as_deref(),
        )?;
        put(root, &copy_path(number, "new"), contents.as_deref())?;
    }
    let index = Index {
        format: FORMAT,
        paths: steps.iter().map(|(path, _)| path.clone()).collect(),
    };
    put(
        root,
        INDEX,
        Some(&serde_json::to_vec(&index).map_err(io::Error::from)?),
    )
}

fn undo(root: &Path) -> Result<()> {
    let Some(index) = read(root, INDEX)? else {
        return Ok(());
    };
    let index: Index = serde_json::from_slice(&index).map_err(|error| {
        Error::in_file(
            INDEX,
            format!("{error}; delete its folder, and update again"),
        )
    })?;
    check_format(INDEX, index.format, FORMAT)?;
    let mut is_worked_in = false;
    for (number, path) in index.paths.iter().enumerate().rev() {
        let (old, new) = (
            read(root, &copy_path(number, "old"))?,
            read(root, &copy_path(number, "new"))?,
        );
        let whole = root.join(path);
        files::remove_drafts(whole.parent().unwrap_or(root));
        remove_emptied_folders(root, &whole);
        let current = read(root, path)?;
        if current == old {
            continue;
        }
        // A file that was edited since then stays, and so the backups are still wanted.
        is_worked_in |= current != new;
        if current == new && !(is_worked_in && path.starts_with(BACKUPS)) {
            put(root, path, old.as_deref())?;
        }
    }
    Ok(())
}

fn close(root: &Path, lock: File) -> io::Result<()> {
    match fs::remove_file(root.join(INDEX)) {
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        _ => drop(lock),
    }
    // Another command that waited for the lock may be removing it too.
    let _ = fs::remove_dir_all(root.join(FOLDER));
    Ok(())
}

/// Writes or removes one file. The folders that a removal empties go with it.
fn put(root: &Path, path: &str, contents: Option<&[u8]>) -> Result<()> {
    let whole = root.join(path);
    let done = match contents {
        Some(contents) => files::write(&whole, contents),
        None if !whole.exists() => Ok(()),
        None => fs::remove_file(&whole).map(|()| remove_emptied_folders(root, &whole)),
    };
    done.map_err(|error| Error::in_file(path, error))
}

fn remove_emptied_folders(root: &Path, file: &Path) {
    let folders = file.ancestors().skip(1);
    let _ = folders
        .take_while(|folder| *folder != root)
        .try_for_each(fs::remove_dir);
}

#[cfg(test)]
mod tests {
    use labs_course::lab_files;

    use super::*;

    fn workspace() -> (tempfile::TempDir, Vec<FileChange>) {
        let root = tempfile::tempdir().unwrap();
        let files =
            [".labs/record", "changed", "gone", "last"].map(|path| (path.into(), b"old".into()));
        files::lay_out(root.path(), &files.into()).unwrap();
        let new = Some(b"new".to_vec());
        let steps = [
            ("changed", new.clone()),
            ("gone", None),
            ("lab/added", new.clone()),
            ("last", new),
        ];
        (
            root,
            steps.map(|(path, contents)| (path.into(), contents)).into(),
        )
    }

    fn listing(root: &Path) -> Vec<String> {
        assert!(!root.join(FOLDER).exists());
        let files = lab_files(root).unwrap().into_iter();
        files
            .map(|(name, path)| format!("{name} {}", fs::read_to_string(path).unwrap()))
            .collect()
    }

    #[test]
    fn a_step_that_fails_undoes_those_before_it() {
        let (root, mut steps) = workspace();
        steps.push(("last/is no folder".into(), Some(Vec::new())));
        assert!(
            apply(root.path(), &steps)
                .unwrap_err()
                .to_string()
                .contains("nothing was changed")
        );
        assert_eq!(
            listing(root.path()),
            ["changed old", "gone old", "last old"]
        );
        assert!(!root.path().join("lab").exists());
    }

    #[test]
    fn an_update_that_is_killed_at_any_step_is_undone_later() {
        for done in 0..=4 {
            let (root, steps) = workspace();
            prepare(root.path(), &steps).unwrap();
            for (path, contents) in &steps[..done] {
                put(root.path(), path, contents.as_deref()).unwrap();
            }
            fs::write(root.path().join("last"), "edited since").unwrap();
            let drafts = [".labs-draftA1", "lab/.labs-draftB2"];
            let half_written = drafts.map(|path| (path.into(), b"ne".into()));
            files::lay_out(root.path(), &half_written.into()).unwrap();
            undo_unfinished(root.path()).unwrap();
            assert!(!root.path().join(drafts[0]).exists() && !root.path().join("lab").exists());
            assert_eq!(
                listing(root.path()),
                ["changed old", "gone old", "last edited since"]
            );
        }
    }
}
