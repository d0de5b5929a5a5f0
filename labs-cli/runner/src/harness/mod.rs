//! Builds and runs a student's code, within limits.

pub mod cargo;
pub mod confine;
mod ending;
pub mod example;
pub mod isolation;
#[cfg(windows)]
mod job;
pub mod outcome;
pub mod panic;
pub mod process;
pub mod sandbox;
pub mod scratch;
pub mod suite;
mod toolchain;
