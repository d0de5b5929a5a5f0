//! Brings the folder of a clean copy up to date, and touches no file that is the same.

use std::fs;

use labs_course::Result;
use labs_files::Files;

use super::clean_copy::CleanCopy;

impl CleanCopy<'_> {
    /// Cargo goes by the time of a file, so only those that differ are written, and all anew.
    pub(super) fn write(&self, mut files: Files) -> Result<()> {
        /// Cargo trims the lock file, and need not do that for every build. So it is written only
        /// when it differs from this copy of it.
        const ORIGINAL_LOCK: &str = "Cargo.lock.original";

        let is_there = |path: &str, contents: &[u8]| {
            fs::read(self.site.root.join(path)).is_ok_and(|it| it == contents)
        };
        if let Some(lock) = files
            .remove("Cargo.lock")
            .filter(|lock| !is_there(ORIGINAL_LOCK, lock))
        {
            files.extend([
                ("Cargo.lock".into(), lock.clone()),
                (ORIGINAL_LOCK.into(), lock),
            ]);
        }
        for lab in &self.labs {
            match lab.folder.strip_suffix('/') {
                Some(folder) => _ = self.sweep(folder, &files)?,
                None => ["src", "tests"]
                    .iter()
                    .try_for_each(|folder| self.sweep(folder, &files).map(drop))?,
            }
        }
        for (inner, contents) in files
            .iter()
            .filter(|(path, contents)| !is_there(path, contents))
        {
            let path = self.site.root.join(inner);
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            fs::write(path, contents)?;
        }
        Ok(())
    }

    /// Removes from `folder` all that is not in `files`, so that nothing of one build is there for
    /// the next. Tells whether anything is left.
    fn sweep(&self, folder: &str, files: &Files) -> Result<bool> {
        let mut is_used = false;
        for entry in fs::read_dir(self.site.root.join(folder))
            .into_iter()
            .flatten()
        {
            let entry = entry?;
            let inner = format!("{folder}/{}", entry.file_name().display());
            match entry.file_type()?.is_dir() {
                true if !self.sweep(&inner, files)? => fs::remove_dir(entry.path())?,
                false if !files.contains_key(&inner) => fs::remove_file(entry.path())?,
                _ => is_used = true,
            }
        }
        Ok(is_used)
    }
}
