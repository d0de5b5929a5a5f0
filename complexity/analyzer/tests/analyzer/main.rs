//! The analyzer, tested through its public interface.

mod corpus;
mod generated;
mod homework;
mod limits;
mod nests;
mod reading;
mod reports;
mod support;
