//! Writes a file, or a new folder of files, whole or not at all.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// The contents of files, by their paths within some folder, written with `/`.
pub(crate) type Files = BTreeMap<String, Vec<u8>>;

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
    draft.as_file().sync_data().map_err(failed)?;
    draft
        .persist(&target)
        .map_err(|error| failed(error.error))?;
    Ok(value)
}

/// Writes `path` whole or not at all, making its folder if need be.
pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    write_with(path, |out| out.write_all(contents.as_ref()))
}

/// Fails unless `folder` is missing or empty.
pub(crate) fn require_empty(folder: &Path) -> io::Result<()> {
    let problem = match fs::read_dir(folder).map(|mut entries| entries.next()) {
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

/// Fills `folder`, which must be missing or empty. A missing one appears only once it is complete.
pub(crate) fn write_folder(folder: &Path, files: &Files) -> io::Result<()> {
    require_empty(folder)?;
    // An existing folder may be someone's current one, so it cannot be swapped for another.
    if folder.exists() {
        return lay_out(folder, files);
    }
    let folder = std::path::absolute(folder)?;
    let parent = folder.parent().unwrap_or(&folder);
    fs::create_dir_all(parent)?;
    let draft = tempfile::Builder::new().prefix(DRAFT).tempdir_in(parent)?;
    lay_out(draft.path(), files)?;
    fs::rename(draft.path(), &folder)
}

/// Writes `files` under `folder` with no precautions, for a folder that holds nobody's work.
pub(crate) fn lay_out(folder: &Path, files: &Files) -> io::Result<()> {
    for (path, contents) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, contents)?;
    }
    Ok(())
}

/// Packs `files` into a zip. Those that start with `#!` are marked as executable.
#[cfg(feature = "desktop")]
pub(crate) fn write_zip(path: &Path, files: &Files) -> io::Result<()> {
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
    let bytes = zip.finish()?.into_inner();
    write_with(path, |out| out.write_all(&bytes))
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
}
