//! The analyzer, tested through its public interface.

mod algorithms;
mod corpus;
mod costs;
mod evidence;
mod functions;
mod generated;
mod graphs;
mod homework;
mod limits;
mod linked;
mod measured;
mod nests;
mod parsing;
mod reading;
mod recorded;
mod recurrences;
mod reports;
mod searches;
mod space;
mod support;
mod thresholds;
