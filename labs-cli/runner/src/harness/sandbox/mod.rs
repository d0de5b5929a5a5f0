//! What a confined program may reach.

#[cfg(target_os = "linux")]
mod linux;

use std::path::PathBuf;

#[cfg(target_os = "linux")]
pub(super) use linux::{can_confine_the_compiler, enter};
use serde::{Deserialize, Serialize};

/// Everything on the disk and the network that is not listed here is closed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sandbox {
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    /// Folders in which it may make and write files, but remove or replace none.
    pub fillable: Vec<PathBuf>,
    pub tenant: Tenant,
}

/// What kind of program is in a sandbox.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tenant {
    /// It may start processes and make folders.
    Compiler,
    /// It may do neither.
    Test,
    /// It may start processes, which are confined as it is.
    TestOfAProgram,
}
