//! The graded tests, in one module for each part, and tests of the given code.

mod given;
mod lower_left;
mod lower_right;
mod odometer;
mod printing;
mod solver;
mod support;
mod upper_left;
mod upper_right;
mod vertical;
