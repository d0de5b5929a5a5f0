//! What one step does to a symbolic state, and what it costs. It knows nothing of loops or calls.
//!
//! Each module builds on those before it: `objects`, `slices`, `comparisons`, `marks`, `arithmetic`,
//! `effects`, `operations` and `primitives`. Tests have `outcomes`, and lists and trees
//! have `nodes`. `merging` makes one state of
//! many, and `carried` makes one that stands for the start of any pass.

mod arithmetic;
pub(super) mod carried;
mod comparisons;
pub(super) mod contents;
mod editing;
mod effects;
mod marks;
pub(super) mod merging;
pub(super) mod nodes;
mod objects;
mod operations;
mod outcomes;
mod primitives;
mod slices;

use std::collections::BTreeMap;

use complexity_math::Growth;
use complexity_syntax::{Diagnostic, Span};

use self::contents::ContentsTracker;
use self::contents::tables::Claims;
use super::control_dependence::ControlDependence;
use super::symbolic::facts::learn;
use super::symbolic::poly::Poly;
use super::symbolic::state::{Object, State, SymbolicValue};
use super::symbolic::symbols::{Scope, Symbols, WHOLE_PROGRAM};
use crate::library::Operation;
use crate::machine::code::{Action, Code, Primitive, RoutineId, Var, flatten};

/// How much is kept track of. Each is tried only if the one before it proves nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Method {
    Plain,
    /// Remembers how data compared, counts marks, and follows the first pass of a loop by itself.
    Careful,
    /// And follows the items that the code stores, as far as these claims about them go.
    Contents(Claims),
    /// Or takes an index to be inside its array, if the code gives it no limit of its own.
    TrustingFreeIndices,
    /// And takes every index to be inside its array.
    TrustingIndices,
}

impl Method {
    pub fn trusts_indices(self) -> bool {
        matches!(self, Method::TrustingFreeIndices | Method::TrustingIndices)
    }
}

pub(super) enum Halt {
    GaveUp(Diagnostic),
    /// This routine turned out to call itself, so the analysis must start again, knowing that.
    Recursive(RoutineId),
}

pub(super) type Followed<T> = Result<T, Halt>;

pub(super) fn give_up<T>(span: &Span, reason: impl Into<String>) -> Followed<T> {
    Err(Halt::GaveUp(Diagnostic::new(span, reason)))
}

pub(super) type Results = Vec<(State, SymbolicValue)>;

pub(super) type Outcomes = Vec<(State, bool)>;

pub(super) struct Evaluator<'c> {
    code: &'c Code,
    symbols: &'c Symbols,
    control_dependence: &'c ControlDependence,
    pub method: Method,
    pub objects: Vec<Object>,
    /// How many nodes have been named.
    nodes: usize,
    /// Whether the call that is being analysed may change, or link to, a node that it was not given.
    pub touches_outside: bool,
    /// The scope and the variables at the start of the pass or the call that is being analysed.
    pub pass: (Scope, BTreeMap<Var, SymbolicValue>),
    /// Whether nothing in the code takes a key out of a map.
    keeps_keys: bool,
    /// Whether nothing in it changes an item of a list, or where that item is.
    pub keeps_items: bool,
    /// The largest constant at which the code may change its behaviour.
    pub threshold: i128,
    /// The first place whose cost has each quantity in it.
    pub origins: BTreeMap<usize, Span>,
    /// Library calls, each with the rest of a sentence about its cost.
    pub costs: Vec<(Span, String)>,
    /// False where the cost is memory, so that steps are free.
    pub is_timed: bool,
    pub contents: ContentsTracker,
}

impl<'c> Evaluator<'c> {
    pub fn new(
        code: &'c Code,
        symbols: &'c Symbols,
        control_dependence: &'c ControlDependence,
        method: Method,
    ) -> Self {
        use Operation::*;
        let steps: Vec<_> = code
            .routines
            .iter()
            .flat_map(|routine| flatten(&routine.body))
            .collect();
        let uses = |any: &[Operation]| {
            steps.iter().any(|step| matches!(step.action, Action::Apply(_, Primitive::Library(operation), _) if any.contains(&operation)))
        };
        Evaluator {
            code,
            symbols,
            control_dependence,
            method,
            objects: Vec::new(),
            nodes: 0,
            touches_outside: false,
            pass: (WHOLE_PROGRAM, BTreeMap::new()),
            keeps_keys: !uses(&[Remove, RemoveAt, Pop, PopFront, Clear, Retain]),
            keeps_items: !uses(&[
                Remove, RemoveAt, Pop, PopFront, Clear, Set, InsertAt, PushFront, Fill, Reverse,
                Sort, Heapify, HeapPush, HeapPop, Resize, Refill, Overwrite, Splice, Retain,
                Rearrange,
            ]),
            threshold: 0,
            origins: BTreeMap::new(),
            costs: Vec::new(),
            is_timed: true,
            contents: ContentsTracker::default(),
        }
    }

    /// Whether a test or a cost may depend on the variable.
    pub fn steers(&self, var: Var) -> bool {
        self.control_dependence.steers(var)
    }

    /// The state with more facts, unless they cannot hold in it.
    pub fn assuming(&self, state: &State, facts: &[Poly]) -> Option<State> {
        let open: Vec<_> = facts
            .iter()
            .filter(|fact| fact.as_constant().is_none_or(|value| value < 0))
            .cloned()
            .collect();
        if !open.is_empty() && self.symbols.refutes(&state.facts, &open) {
            return None;
        }
        let mut state = state.clone();
        open.iter().for_each(|fact| learn(&mut state.facts, fact));
        Some(state)
    }

    /// The path on which `fact` ≥ 0, and the one on which it is not, as far as they can happen.
    pub fn split(&self, state: &State, fact: &Poly) -> Vec<(State, bool)> {
        let cases = [(fact.clone(), true), ((-fact).plus(-1), false)].into_iter();
        cases
            .filter_map(|(fact, holds)| Some((self.assuming(state, &[fact])?, holds)))
            .collect()
    }

    pub fn charge(&mut self, state: &mut State, most: &Growth, least: &Growth, span: &Span) {
        if !self.is_timed {
            return;
        }
        for (quantity, _) in most.terms().iter().flat_map(|term| term.rates()) {
            self.origins.entry(quantity).or_insert(span.clone());
        }
        state.spend(most, least);
    }

    pub fn library(&mut self, span: &Span, cost: &str) {
        if !self.costs.iter().any(|(known, _)| known == span) {
            self.costs.push((span.clone(), cost.into()));
        }
    }

    pub fn library_if_expensive(&mut self, span: &Span, steps: &Growth, cost: &str) {
        if *steps != Growth::one() {
            self.library(span, cost);
        }
    }
}
