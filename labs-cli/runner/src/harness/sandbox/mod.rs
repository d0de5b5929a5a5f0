//! What a confined program may reach.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod loopback;
#[cfg(unix)]
mod other_user;

use std::path::PathBuf;

#[cfg(target_os = "linux")]
pub(super) use linux::{can_confine_the_compiler, enter};
#[cfg(unix)]
pub use other_user::{Grant, close_to_other_users};
use serde::{Deserialize, Serialize};

/// Everything on the disk and the network that is not listed here is closed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sandbox {
    pub readable: Vec<PathBuf>,
    /// Folders in which it may see the names of the files.
    pub listable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    /// Folders in which it may make and write files, but remove or replace none.
    pub fillable: Vec<PathBuf>,
    /// Whether it gets a network with nothing on it but itself.
    pub has_loopback: bool,
    pub role: Role,
    pub method: Method,
}

/// What kind of program is in a sandbox.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Compiler,
    /// It may start no process.
    #[default]
    Test,
    /// It may start processes, which are confined as it is.
    TestOfAProgram,
}

/// What keeps a program from the files that are not listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Method {
    #[default]
    Landlock,
    /// It runs as a user who owns nothing. That takes root, and closes only the files that are
    /// closed to other users.
    OtherUser,
}
