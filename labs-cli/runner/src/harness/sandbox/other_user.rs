//! Where there is no Landlock, a test runs as another user, and the files' modes are its sandbox.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::Sandbox;

/// What the last digit of a mode lets other users do.
const ENTER: u32 = 0o001;
const READ: u32 = 0o005;
/// The sticky bit keeps them from removing what is not theirs.
const WRITE: u32 = 0o1007;

/// Closes to other users each of `paths` that exists, and all that this process makes from now on.
pub fn close_to_other_users(paths: &[PathBuf]) -> io::Result<()> {
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o077));
    for (path, found) in paths
        .iter()
        .filter_map(|path| Some((path, fs::metadata(path).ok()?)))
    {
        fs::set_permissions(
            path,
            Permissions::from_mode(found.permissions().mode() & !0o077),
        )?;
    }
    Ok(())
}

/// Files that are open to other users until this is dropped, each with the mode that it had.
pub struct Grant(Vec<(PathBuf, Permissions)>);

impl Grant {
    /// Opens what `sandbox` lists below the folder `top`, and the way to it.
    pub fn of(sandbox: &Sandbox, top: &Path) -> io::Result<Grant> {
        let mut grant = Grant(Vec::new());
        let lists = [
            (&sandbox.readable, READ),
            (&sandbox.listable, READ),
            (&sandbox.writable, WRITE),
            (&sandbox.fillable, WRITE),
        ];
        for (paths, rights) in lists {
            for path in paths
                .iter()
                .filter(|path| path.starts_with(top) && path.exists())
            {
                grant.add(path, rights)?;
                let above = path
                    .ancestors()
                    .skip(1)
                    .take_while(|it| it.starts_with(top));
                above
                    .into_iter()
                    .try_for_each(|folder| grant.add(folder, ENTER))?;
            }
        }
        Ok(grant)
    }

    fn add(&mut self, path: &Path, rights: u32) -> io::Result<()> {
        let before = fs::metadata(path)?.permissions();
        if before.mode() & rights != rights {
            fs::set_permissions(path, Permissions::from_mode(before.mode() | rights))?;
            self.0.push((path.into(), before));
        }
        Ok(())
    }
}

impl Drop for Grant {
    fn drop(&mut self) {
        for (path, before) in self.0.drain(..).rev() {
            let _ = fs::set_permissions(path, before);
        }
    }
}
