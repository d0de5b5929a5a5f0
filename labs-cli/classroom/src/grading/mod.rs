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
mod moment;
mod names;
mod outputs;
mod own_tests;
mod part_result;
mod points;
mod results;
mod roster;
mod run;
#[cfg(test)]
mod scenarios;
mod sheet;
pub mod similar;
mod store;
mod systems;
mod team;
mod trial;

pub use assemble::Assembly;
pub use grader::Grader;
pub use outputs::Summary;
pub(crate) use trial::Trial;
