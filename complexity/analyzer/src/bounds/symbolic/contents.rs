//! What a path has learned about the items in a collection.

use super::poly::Poly;
use super::state::{Cell, ObjectId, Side, SymbolicValue};
use crate::machine::code::{Orders, Var};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Knowledge {
    Holds(Holding),
    /// The item at `key` was read, and the table has not changed since.
    Read {
        table: ObjectId,
        key: Side,
        value: Poly,
    },
    HalfSwap(HalfSwap),
    Swaps(Swaps),
}

/// A cell and the number in it. A member of a set is a key whose cell holds 1.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Holding {
    pub cell: Cell,
    pub value: Poly,
}

/// The item at `from` has been copied over the one at `to`, which may yet be put at `from`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HalfSwap {
    pub table: ObjectId,
    pub from: Poly,
    pub to: Poly,
    /// Stands for the item that was overwritten.
    pub saved: Poly,
    /// How the item at `to` compared with the one at `from`.
    pub orders: Orders,
    /// What the ghost variables held before.
    pub ghosts: Vec<(Var, SymbolicValue)>,
}

/// Swaps of neighbours that were out of order. A pair goes by the lower of its two indices.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Swaps {
    pub table: ObjectId,
    /// How the first of a pair compares with the second, if they are swapped.
    pub order: Orders,
    pub low: Poly,
    pub high: Poly,
    pub count: Poly,
    /// For a *sweep*, which tests the pairs from `low` to `high`: how far apart those are.
    pub stride: Option<i128>,
}

impl Knowledge {
    /// Whether it is still true after a loop or a call, which may or may not change collections.
    pub fn outlasts(&self, changes_items: bool) -> bool {
        match self {
            Knowledge::Holds(_) => !changes_items,
            Knowledge::Read { .. } | Knowledge::HalfSwap(_) => false,
            Knowledge::Swaps(_) => true,
        }
    }
}
