//! Counting loops beyond the lab.
//!
//! This crate is never handed out, so it also holds what would give the lab's answers away.

pub mod answers;
