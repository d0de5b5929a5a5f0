//! The folders that a test may write in, and the limit on all that it writes there.

use std::path::{Path, PathBuf};
use std::{fs, io};

pub const MOST_BYTES: u64 = 64 << 20;
pub const MOST_FILES: usize = 5000;

/// A temporary folder for one run. It goes when dropped, whatever was made in it.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new_in(parent: &Path) -> io::Result<Scratch> {
        Ok(Scratch(
            tempfile::Builder::new()
                .prefix("test-")
                .tempdir_in(parent)?
                .keep(),
        ))
    }

    /// The folder `path`, without whatever a run that was killed has left there.
    pub fn at(path: PathBuf) -> io::Result<Scratch> {
        drop(Scratch(path.clone()));
        fs::create_dir(&path)?;
        Ok(Scratch(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    /// Folders may be nested too deep for recursion, so each is first moved up to the top.
    fn drop(&mut self) {
        let (mut pending, mut moved) = (vec![self.0.clone()], 0);
        while let Some(folder) = pending.pop() {
            let entries: Vec<_> = fs::read_dir(&folder)
                .into_iter()
                .flatten()
                .flatten()
                .collect();
            for entry in entries
                .iter()
                .filter(|it| it.file_type().is_ok_and(|it| it.is_dir()))
            {
                #[cfg(unix)]
                let _ = fs::set_permissions(
                    entry.path(),
                    std::os::unix::fs::PermissionsExt::from_mode(0o700),
                );
                moved += 1;
                let place = self.0.join(format!(".labs-{moved}"));
                pending.extend(fs::rename(entry.path(), &place).ok().map(|()| place));
            }
        }
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// Tells whether `folders`, with the deleted files that `processes` hold open, are over a limit.
pub(super) fn is_too_full(folders: &[&Path], processes: &[u32]) -> bool {
    let (mut bytes, mut count) = (
        processes.iter().map(|&id| deleted_bytes(id)).sum::<u64>(),
        0,
    );
    let mut pending: Vec<PathBuf> = folders.iter().map(PathBuf::from).collect();
    while let Some(folder) = pending.pop() {
        let entries = match fs::read_dir(&folder) {
            Ok(entries) => entries,
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            // What is nested too deep to be measured, or is closed, could hold anything.
            Err(_) if cfg!(unix) => return true,
            Err(_) => continue,
        };
        for entry in entries.flatten() {
            count += 1;
            match entry.metadata() {
                Ok(it) if it.is_dir() => pending.push(entry.path()),
                Ok(it) => bytes += it.len(),
                Err(_) => {}
            }
            if count > MOST_FILES || bytes > MOST_BYTES {
                return true;
            }
        }
    }
    bytes > MOST_BYTES
}

#[cfg(target_os = "linux")]
fn deleted_bytes(process: u32) -> u64 {
    use std::os::unix::fs::MetadataExt;

    let open = fs::read_dir(format!("/proc/{process}/fd"))
        .into_iter()
        .flatten()
        .flatten();
    let files = open.filter_map(|entry| fs::metadata(entry.path()).ok());
    files
        .filter(|file| file.is_file() && file.nlink() == 0)
        .map(|file| file.len())
        .sum()
}

#[cfg(not(target_os = "linux"))]
fn deleted_bytes(_: u32) -> u64 {
    0
}
