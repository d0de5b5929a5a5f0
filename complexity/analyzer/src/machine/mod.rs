//! Runs pasted code on real data, and counts its steps at the library's costs.
//!
//! The syntax tree is first put into a few plain actions (`translate`, `code`), which counting and
//! bounding read too. Nothing is ever run natively, and a run stops when its fuel is gone.

pub(crate) mod allocation;
mod c_strings;
pub(crate) mod code;
mod collections;
mod editing;
mod extents;
pub(crate) mod graphs;
pub(crate) mod inputs;
pub(crate) mod ledger;
pub(crate) mod linked;
mod liveness;
mod meter;
mod numbers;
mod one_object;
pub(crate) mod records;
mod run;
pub(crate) mod shape;
mod translate;
mod value;

pub(crate) use editing::is_edit;
pub(crate) use extents::Extent;
pub(crate) use numbers::survives_zero;
pub(crate) use run::{Ending, Machine};
pub(crate) use translate::translate;
pub(crate) use value::Value;
