//! Runs the `labs` binary as its users do.

#![cfg(feature = "instructor")]

mod complexity;
mod conventions;
mod knights;
mod queens;
mod support;
