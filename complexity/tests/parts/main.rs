//! The graded tests, in one module for each part, and tests of the given code.

mod given;
mod harmonic_loop;
mod max_loop;
mod min_loop;
mod support;
