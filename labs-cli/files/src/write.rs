//! Writes a file, or a new folder of files, whole or not at all.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// The contents of files, by their paths within some folder, written with `/`.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The start of the name of something that is still being written.
const DRAFT: &str = ".labs-draft";

/// Lets `fill` write the contents of `path`, which changes only once `fill` has succeeded.
///
/// The contents go to a new file in the same folder, which then takes the place of the old one.
/// So a failure, or the end of the process, leaves the old file as it was. A symbolic link is
/// followed, and a device or a pipe is simply written to.
pub fn write_with<T, E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    let failed = |error: io::Error| {
        io::Error::new(
            error.kind(),
            format!("cannot write {}: {error}", path.display()),
        )
    };
    let fill_file = |file: &File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        let value = fill(&mut out)?;
        out.flush().map_err(failed)?;
        Ok::<T, E>(value)
    };

    let existing = fs::metadata(path).ok();
    if existing
        .as_ref()
        .is_some_and(|metadata| !metadata.is_file())
    {
        return fill_file(&File::create(path).map_err(failed)?);
    }
    let target = fs::canonicalize(path)
        .or_else(|_| std::path::absolute(path))
        .map_err(failed)?;
    let folder = target.parent().unwrap_or(&target);
    if !folder.is_dir() {
        return Err(failed(io::Error::other(
            "its folder does not exist; create it first",
        ))
        .into());
    }
    let draft = tempfile::Builder::new()
        .prefix(DRAFT)
        .make_in(folder, |path| File::create_new(path))
        .map_err(failed)?;
    if let Some(metadata) = existing {
        draft
            .as_file()
            .set_permissions(metadata.permissions())
            .map_err(failed)?;
    }
    let value = fill_file(draft.as_file())?;
    sync(draft.as_file()).map_err(failed)?;
    draft
        .persist(&target)
        .map_err(|error| failed(with_advice_if_held(error.error)))?;
    Ok(value)
}

/// Waits until `file` is on its disk. On macOS, `File::sync_data` asks for more than a network
/// drive can do, and fails there.
pub fn sync(file: &File) -> io::Result<()> {
    #[cfg(unix)]
    return Ok(rustix::fs::fsync(file)?);
    #[cfg(not(unix))]
    return file.sync_data();
}

/// Windows replaces no file that a program has open, as a PDF reader does what it shows.
fn with_advice_if_held(error: io::Error) -> io::Error {
    match cfg!(windows) {
        true => io::Error::new(
            error.kind(),
            format!("{error}; if another program has it open, close it there"),
        ),
        false => error,
    }
}

/// Removes the files that a killed [`write_with`] left in `folder`.
pub fn remove_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Writes `path` whole or not at all, making its folder if need be.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    write_with(path, |out| out.write_all(contents.as_ref()))
}

/// Fails unless `folder` is missing, or empty but for what a killed run or a file manager left.
pub fn require_empty(folder: &Path) -> io::Result<()> {
    let is_litter = |entry: &fs::DirEntry| {
        [DRAFT, ".DS_Store", "desktop.ini"]
            .iter()
            .any(|name| entry.file_name() == *name)
    };
    let counts = |entry: &io::Result<fs::DirEntry>| !entry.as_ref().is_ok_and(is_litter);
    let problem = match fs::read_dir(folder).map(|mut entries| entries.find(counts)) {
        Ok(None) => return Ok(()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        Ok(Some(_)) => "it is not empty".to_string(),
        Err(error) => error.to_string(),
    };
    let folder = folder.display();
    Err(io::Error::other(format!(
        "cannot write into {folder}: {problem}; name a new or empty folder"
    )))
}

/// Fills `folder`, which must be missing or empty. The files are written beside it first, so that
/// it never holds only some of them.
pub fn write_folder(folder: &Path, files: &Files) -> io::Result<()> {
    require_empty(folder)?;
    let folder = fs::canonicalize(folder).or_else(|_| std::path::absolute(folder))?;
    let parent = folder.parent().unwrap_or(&folder);
    fs::create_dir_all(parent)?;
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let beside = Draft::new(parent.join(format!("{DRAFT}-{name}")), files);
    if !folder.exists() {
        return fs::rename(&beside?.0, &folder);
    }
    drop(Draft(folder.join(DRAFT)));
    // An existing folder may be someone's current one, so it cannot be swapped for another. It may
    // also be on a disk of its own, or in a folder that cannot be written to.
    beside
        .and_then(|draft| draft.move_into(&folder))
        .or_else(|_| Draft::new(folder.join(DRAFT), files)?.move_into(&folder))
}

/// A folder that is still being written. It goes when dropped, or else with the next of its name.
struct Draft(PathBuf);

impl Draft {
    fn new(path: PathBuf, files: &Files) -> io::Result<Draft> {
        drop(Draft(path.clone()));
        fs::create_dir(&path)?;
        let draft = Draft(path);
        lay_out(&draft.0, files)?;
        Ok(draft)
    }

    /// The manifest and the hidden record go last: without them, nothing takes `folder` for a
    /// workspace.
    fn move_into(self, folder: &Path) -> io::Result<()> {
        let entries = fs::read_dir(&self.0)?.map(|entry| Ok(entry?.file_name()));
        let mut names = entries.collect::<io::Result<Vec<_>>>()?;
        names.sort_by_key(|name| (name == ".labs", name == "Cargo.toml"));
        names
            .iter()
            .try_for_each(|name| fs::rename(self.0.join(name), folder.join(name)))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// Writes `files` under `folder` with no precautions, for a folder that holds nobody's work.
pub fn lay_out(folder: &Path, files: &Files) -> io::Result<()> {
    for (path, contents) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, contents)?;
    }
    Ok(())
}

pub fn write_zip(path: &Path, files: &Files) -> io::Result<()> {
    let bytes = zipped(files)?;
    write_with(path, |out| out.write_all(&bytes))
}

/// Packs `files` into a zip. Those that start with `#!` are marked as executable.
pub fn zipped(files: &Files) -> io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    for (name, contents) in files {
        let mode = if contents.starts_with(b"#!/") {
            0o755
        } else {
            0o644
        };
        zip.start_file(
            name,
            zip::write::SimpleFileOptions::default().unix_permissions(mode),
        )?;
        zip.write_all(contents)?;
    }
    Ok(zip.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tour.txt");
        write_with(&path, |out| write!(out, "old")).unwrap();
        let result: io::Result<()> = write_with(&path, |out| {
            write!(out, "new")?;
            Err(io::Error::other("stopped"))
        });
        assert!(result.is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_folder_is_filled_whole_or_not_at_all() {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("out");
        fs::create_dir(&folder).unwrap();
        let files = |paths: &[&str]| {
            paths
                .iter()
                .map(|path| (path.to_string(), Vec::new()))
                .collect()
        };
        let count = |folder: &Path| fs::read_dir(folder).unwrap().count();

        assert!(write_folder(&folder, &files(&["a", "b", "b/in a file"])).is_err());
        assert_eq!((count(parent.path()), count(&folder)), (1, 0));

        let left_by_a_killed_run = parent.path().join(".labs-draft-out");
        lay_out(&left_by_a_killed_run, &files(&["stale"])).unwrap();
        lay_out(&folder.join(DRAFT), &files(&["stale"])).unwrap();
        write_folder(&folder, &files(&["a", "b/c"])).unwrap();
        assert_eq!((count(parent.path()), count(&folder)), (1, 2));
    }
}
