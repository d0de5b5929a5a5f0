//! The lock file of a handout.

use std::fs;
use std::process::Command;

use labs_course::Result;
use labs_files::{Files, lay_out};

/// Has Cargo trim the lock file of the workspace `files` now, so that it passes `--locked`. Where
/// Cargo cannot do that without a network, the student's first build does it instead.
pub(super) fn settle_lock(files: &mut Files) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    lay_out(scratch.path(), files)?;
    let update = Command::new("cargo")
        .current_dir(&scratch)
        .args(["update", "--workspace", "--offline"])
        .output();
    if update.is_ok_and(|update| update.status.success()) {
        files.insert(
            "Cargo.lock".into(),
            fs::read(scratch.path().join("Cargo.lock"))?,
        );
    }
    Ok(())
}
