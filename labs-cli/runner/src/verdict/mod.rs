//! Decides the status of a part. `check`, `submit` and `grade` all ask here, so that what passes at
//! home earns its points, and what would be refused says so at home.
//!
//! A student's [`Work`] is all their Rust files. An [`Answer`] is those of them that one part is
//! made of. Answers are screened, and laid over a [`CleanCopy`] of the course, where a part with no
//! answer has its starter. What does not compile is set aside, the rest is [`Compiled`], and its
//! tests give each part a [`Verdict`].

mod answer;
mod callers;
mod clean_copy;
mod compile;
mod compile_test;
mod cuts;
mod decide;
mod disk;
mod doc_tests;
mod embedded_data;
mod file_use;
mod files_read;
mod helpers;
mod layer;
mod overlay;
mod prints;
mod proof;
mod run;
mod screen;
pub mod signature;
mod style;
mod unsafe_lint;

pub use answer::Answer;
pub use clean_copy::{BuildInputs, CleanCopy, Site, Tests};
pub use compile::Compiled;
pub use decide::{Verdict, points_for};
pub use file_use::closed_in_grading;
pub use helpers::{helper_names, only_adds_helpers};
use labs_course::Sources;
pub use layer::workspace_with;
pub use overlay::lay_over;
pub use run::Launch;
pub use screen::{Violation, screen_own_tests};
pub use style::StyleResult;

/// A student's Rust files and manifests, by their paths from the root of a workspace.
pub type Work = Sources;
