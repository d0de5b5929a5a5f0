//! Decides how a part stands. `check`, `submit` and `grade` all ask here, so that what passes at
//! home earns its points, and what would be refused says so at home.
//!
//! A student's [`Work`] is all their Rust files. An [`Answer`] is those of them that one part is
//! made of. Answers are screened, laid over a [`CleanCopy`] of the course, built and tested there,
//! and that gives each a [`Verdict`].

mod answer;
mod clean_copy;
mod decide;
mod file_use;
mod helpers;
mod live_code;
mod order;
mod overlay;
mod prints;
mod proof;
mod run;
mod screen;
pub mod signature;

pub use answer::Answer;
pub use clean_copy::{CleanCopy, Site};
pub use decide::Verdict;
pub use file_use::closed_in_grading;
pub use helpers::{helper_names, only_adds_helpers};
use labs_course::Sources;
pub use overlay::lay_over;
pub use run::Launch;
pub use screen::{Objection, screen_own_tests};

/// A student's Rust files, by their paths from the root of a workspace.
pub type Work = Sources;
