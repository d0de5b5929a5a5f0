//! Runs a course on lab crates. It knows nothing of chess or loops.

pub mod files;
pub mod text;
