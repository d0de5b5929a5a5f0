//! Grades a class: finds the submissions, runs the course's own tests on each, and reports.

mod assemble;
mod bench;
mod earlier;
mod entry;
mod errors;
mod folder;
mod grader;
pub mod gradescope;
mod identity;
mod intake;
mod judge;
mod late;
mod marks;
mod outputs;
mod own_tests;
mod part_result;
mod points;
mod results;
mod run;
#[cfg(test)]
mod scenarios;
pub mod similar;
mod store;
mod team;
mod trial;

pub use assemble::Assembly;
pub use grader::Grader;
pub use outputs::Summary;
pub(crate) use trial::Trial;
