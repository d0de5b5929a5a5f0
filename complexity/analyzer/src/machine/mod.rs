//! Runs pasted code on real data, and counts its steps at the library's costs.
//!
//! The syntax tree is first put into a few plain actions (`translate`, `code`). Nothing is ever
//! compiled or run natively, and a run stops when its fuel is gone.

pub(crate) mod code;
mod collections;
mod extents;
pub(crate) mod inputs;
mod liveness;
mod meter;
mod numbers;
mod run;
pub(crate) mod shape;
mod translate;
mod value;

pub(crate) use collections::{grows_in_place, is_pointer, on_kind};
pub(crate) use extents::Extent;
pub(crate) use numbers::survives_zero;
pub(crate) use run::{Ending, Machine};
pub(crate) use translate::translate;
pub(crate) use value::Value;
