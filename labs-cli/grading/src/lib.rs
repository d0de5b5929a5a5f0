//! Grades a class: finds the submissions, runs the course's own tests on each, and reports.

mod assemble;
mod audit;
mod bench;
mod credit;
mod earlier;
mod entry;
mod folder;
mod grader;
pub mod gradescope;
mod identity;
mod import;
mod intake;
mod judge;
mod late;
mod marks;
mod merge;
mod outputs;
mod own_tests;
mod part_result;
mod points;
mod recall;
mod results;
mod run;
#[cfg(test)]
mod scenarios;
pub mod similar;
mod store;
mod team;
mod trial;
mod unpack;

pub use assemble::Assembly;
pub use audit::audit;
pub use folder::{Folder, is_kept_with_grades};
pub use grader::Grader;
pub use intake::may_be_handed_in;
pub use outputs::Summary;
pub use unpack::Unpacked;

/// This crate's manifest and source, which the Gradescope autograder is built from.
const SOURCE: (&str, include_dir::Dir) = (
    include_str!("../Cargo.toml"),
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"),
);
pub(crate) use trial::Trial;
