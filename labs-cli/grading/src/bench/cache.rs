//! Keeps the compiled test libraries from one run to the next. No student's code ever gets here.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use labs_course::Result;

/// Fills the build folder `target` with what `build` makes, in the cache if there can be one.
pub(super) fn fill_target(target: &Path, build: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let Some((cache, _lock)) = cache_folder().and_then(|folder| locked(folder).ok()) else {
        fs::create_dir_all(target)?;
        return build(target);
    };
    build(&cache)?;
    Ok(copy_folder(&cache, target)?)
}

fn cache_folder() -> Option<PathBuf> {
    Some(
        etcetera::choose_base_strategy()
            .ok()?
            .cache_dir()
            .join("labs"),
    )
}

/// Waits until no other run is using the cache.
fn locked(folder: PathBuf) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(folder.join("target"))?;
    let lock = File::create(folder.join("lock"))?;
    lock.lock()?;
    Ok((folder.join("target"), lock))
}

/// Copies each file with its time, by which Cargo knows that it need not be built again.
pub(super) fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let copy = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &copy)?;
        } else {
            fs::copy(entry.path(), &copy)?;
            // On Unix, a program that was open for writing as another thread forked cannot be run.
            let file = File::options().read(true).write(cfg!(windows)).open(copy)?;
            file.set_modified(entry.metadata()?.modified()?)?;
        }
    }
    Ok(())
}
