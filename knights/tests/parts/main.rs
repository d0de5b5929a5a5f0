//! The graded tests, in one module for each part, and tests of the given code.

mod get_neighbor;
mod given;
mod knights_tour;
mod number_of_neighbors;
mod support;
