//! Follows the code once more, with memory as its cost in the place of time.
//!
//! Each place that takes memory has a *marker*: a symbol that stands for the price of one of its
//! items. The cost of a step is its marker times a number of items, so the usual rules for loops and
//! recursion add it up, and the factor of a marker at the end is the memory of its place. For a
//! marker that is a *peak*, they take the greatest in the place of the sum. A rule that does not
//! know of peaks adds them up, which is still a bound.

mod calls;
mod steps;

use std::collections::BTreeMap;

use complexity_math::{Growth, Rate, Term};
use complexity_syntax::Span;

use super::Explorer;
use crate::bounds::space::Holding;
use crate::bounds::symbolic::estimate::alone;
use crate::bounds::symbolic::poly::{Poly, Symbol};
use crate::bounds::symbolic::state::{ObjectId, State};
use crate::machine::allocation::Survey;
use crate::machine::code::Var;

#[derive(Clone, PartialEq)]
pub(crate) struct Marker {
    pub span: Span,
    pub kind: Holding,
    /// A variable that holds the collection, and inside how many recursions that was made.
    owner: Option<(Var, usize)>,
}

/// What a collection that grows is charged for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    /// The greatest length that it has.
    Lengths,
    /// All that is ever added to it.
    Totals,
    /// The same as `Lengths`, but a set or a map has no more keys than there are numbers in their range.
    Keys,
}

#[derive(Clone)]
pub(crate) struct Tracker<'c> {
    survey: &'c Survey,
    measure: Measure,
    /// The first length of each collection that is given.
    given: BTreeMap<ObjectId, Poly>,
    markers: BTreeMap<Symbol, Marker>,
}

impl<'c> Tracker<'c> {
    pub fn new(survey: &'c Survey, measure: Measure) -> Tracker<'c> {
        Tracker {
            survey,
            measure,
            given: BTreeMap::new(),
            markers: BTreeMap::new(),
        }
    }
}

impl<'c> Explorer<'c> {
    pub fn tracking(mut self, tracker: Tracker<'c>) -> Self {
        (self.memory, self.values.is_timed) = (Some(tracker), false);
        self
    }

    /// The collections at the start are the input, which is not extra.
    pub fn note_given(&mut self, start: &State) {
        if let Some(tracker) = &mut self.memory {
            let objects = start.contents.keys();
            tracker.given = objects
                .map(|&object| (object, start.length(object)))
                .collect();
        }
    }

    /// Setting up the globals takes none of a function's time, but they may be its working memory.
    pub fn after_setup(&self, state: State) -> State {
        let mut start = state.restarted();
        start.hold(state.holdings().cloned());
        if self.memory.is_some() {
            start.most = state.most;
        }
        start
    }

    /// `items` at the price of this marker.
    fn priced(&mut self, marker: Marker, items: &Growth) -> Growth {
        let (symbols, Some(tracker)) = (self.symbols, &mut self.memory) else {
            return Growth::one();
        };
        let is_peak = marker.kind.is_peak();
        if is_peak && *items == Growth::one() {
            return Growth::one();
        }
        let known = tracker.markers.iter().find(|(_, other)| **other == marker);
        let symbol = known.map(|(&symbol, _)| symbol).unwrap_or_else(|| {
            let symbol = symbols.input("");
            symbols.edit(symbol, |meaning| meaning.is_peak = is_peak);
            symbol
        });
        tracker.markers.insert(symbol, marker);
        symbols.linear(&Poly::of(symbol)).times(items)
    }

    /// The marker in a term, and the number of items that it is multiplied by.
    pub fn unpriced(&self, term: &Term) -> Option<(Marker, Growth)> {
        let markers = &self.memory.as_ref()?.markers;
        term.rates().find_map(|(quantity, _)| {
            let marker = markers.get(&self.symbols.quantity(quantity).as_symbol()?)?;
            Some((marker.clone(), alone(&term.with(quantity, Rate::one()))))
        })
    }

    fn hold(&mut self, state: &mut State, marker: Marker, items: &Growth) {
        state.most = state.most.plus(&self.priced(marker, items));
    }
}

fn peak(span: &Span, kind: Holding) -> Marker {
    Marker {
        span: span.clone(),
        kind,
        owner: None,
    }
}

fn total(span: &Span) -> Marker {
    peak(span, Holding::Total)
}
