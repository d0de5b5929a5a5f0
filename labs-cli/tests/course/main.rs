//! Runs a course through the `labs` binary: handing out, checking, printing and grading.
//!
//! A test that runs the compiler takes seconds, so all but a few of them are marked `#[ignore]`.

#![cfg(feature = "instructor")]

mod answers;
mod as_written;
mod audit;
mod built_in;
mod check;
mod class;
mod desk;
mod every_system;
mod exercises;
mod faults;
mod grade;
mod gradescope;
mod hand_in;
mod init;
mod intake;
mod other_course;
mod similar;
mod small;
mod solutions;
mod structures;
#[allow(dead_code)]
#[path = "../cli/support.rs"]
mod support;
mod term;
mod trace;
mod update;
mod verdict;
mod workbench;
