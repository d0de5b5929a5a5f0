//! Knight's tours beyond the lab: the output formats, and the experiment on the largest board.
//!
//! This crate is never handed out, so it also holds what would give the lab's answers away.

pub mod largest;
pub mod output;
mod plain;
