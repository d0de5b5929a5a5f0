//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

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
        .prefix(".labs-draft")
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
