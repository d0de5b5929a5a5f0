//! What inlining gives.

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::{Diagnostic, Span};

use crate::entry::flow::reachable;
use crate::library::Kind;
use crate::library::Operation;
use crate::machine::code::{Action, Operand, Primitive, RoutineId, Step, Var, flatten};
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

impl Flat {
    /// Whether it may put null, or a field that may be null, into a list.
    pub fn may_store_null(&self) -> bool {
        let (mut sources, mut copies, mut stored) = (Vec::new(), BTreeSet::new(), Vec::new());
        for step in flatten(&self.body) {
            match &step.action {
                Action::Set(var, Operand::Null) | Action::Apply(var, Primitive::Load(_), _) => {
                    sources.push(*var)
                }
                Action::Set(to, Operand::Var(from)) => drop(copies.insert((*from, *to))),
                Action::Apply(
                    _,
                    Primitive::Library(Operation::Push | Operation::PushFront),
                    all,
                ) => stored.extend(all.last()),
                _ => {}
            }
        }
        let nullable = reachable(sources, &copies);
        stored.into_iter().any(|item| match item {
            Operand::Var(var) => nullable.contains(var),
            other => *other == Operand::Null,
        })
    }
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
