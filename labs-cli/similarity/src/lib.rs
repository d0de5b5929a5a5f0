//! Finds the pairs of submissions that are alike enough to look at. It takes texts, and knows
//! nothing of files.
//!
//! | Step | Module |
//! |---|---|
//! | Rust becomes a tree without names, types or layout | `lower` |
//! | What a disguise adds or turns round is undone | `simplify` |
//! | The tree, or a written answer, becomes a set of small *features* | `features` |
//! | Its comments and names become features too | `wording` |
//! | Pairs are found through the features that few others have | `compare` |
//! | They are shown as text, JSON or a page | `report`, `page` |
//!
//! ```
//! use code_similarity::{Kind, Submission, Task, compare};
//!
//! let task = Task { name: "double".into(), kind: Kind::Code, starter: Vec::new() };
//! let class = ["ann", "bob"].map(|id| {
//!     let mut submission = Submission::new(id);
//!     submission.texts.insert("double".into(), vec!["fn f(x: u8) -> u8 { 2 * x }".into()]);
//!     submission
//! });
//! // One line is no evidence, even when it is identical.
//! assert!(compare(&[task], &class).pairs().is_empty());
//! ```

mod class;
mod compare;
mod features;
mod lower;
mod page;
mod report;
mod simplify;
mod tree;
mod wording;

pub use class::{Kind, Submission, Task};
pub use compare::compare;
pub use report::{Comparison, Pair};

/// This crate's manifest and source, which the Gradescope autograder is built from.
#[doc(hidden)]
pub const SOURCE: (&str, include_dir::Dir) = (
    include_str!("../Cargo.toml"),
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"),
);
