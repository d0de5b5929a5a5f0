//! What inlining gives.

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::{Diagnostic, Span};

use crate::library::Kind;
use crate::machine::code::{RoutineId, Step, Var};
use crate::machine::shape::Shape;

/// One body, with variables and labels of its own.
#[derive(Default)]
pub(crate) struct Flat {
    pub body: Vec<Step>,
    pub locals: Vec<Local>,
    /// The inputs that are there before the call: the globals, and then the fields of `this`.
    pub state: Vec<Var>,
    /// The name of the code that is not shown, by the variable that takes its result.
    pub external: BTreeMap<Var, String>,
    /// The routines that it calls, at any depth.
    pub reached: BTreeSet<RoutineId>,
    /// The calls that were left out because they are recursive or cached, which bounding can follow.
    pub left_to_bounds: Vec<Span>,
    pub remarks: BTreeSet<String>,
}

/// A variable of a [`Flat`].
#[derive(Clone, Default)]
pub(crate) struct Local {
    /// Empty if the text does not name it.
    pub name: String,
    /// For a loop's own counter, the name that the text gives to its value.
    pub alias: String,
    pub origin: Origin,
    /// Whether it may be read before it is set.
    pub has_first_value: bool,
    pub shape: Shape,
    /// The kind of collection that the methods called on it suggest.
    pub guess: Option<Kind>,
    pub is_flag: bool,
    /// Whether it is a new collection that the loop after it fills, as a comprehension's is.
    pub is_filled: bool,
    pub is_tuple: bool,
    pub untrusted: Option<Diagnostic>,
    /// The field that it is, of one record.
    pub field: Option<Var>,
}

/// Where the first value of a variable comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    #[default]
    Code,
    /// It is a parameter or an input.
    Given,
    /// The text may leave it out, as a fragment does that of n.
    Undeclared,
}
