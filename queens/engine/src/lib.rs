//! N queens beyond the lab: whole runs of the odometer, the marking method, and output formats.
//!
//! This crate is never handed out, so it also holds what would give the lab's answers away.

mod attack;
mod marking;
pub mod odometer;
pub mod output;
mod pace;
pub mod solve;

pub use pace::TooLong;
