//! Builds and runs a student's code, within limits.

pub(crate) mod cargo;
pub(crate) mod confine;
pub(crate) mod outcome;
pub(crate) mod process;
#[cfg(target_os = "linux")]
mod sandbox;
pub(crate) mod suite;
