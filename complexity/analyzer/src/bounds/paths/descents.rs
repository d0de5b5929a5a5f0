//! Loops and recursions that only go down a tree, and so take as long as it is high.

use complexity_math::Growth;
use complexity_syntax::Span;

use super::Explorer;
use crate::bounds::cycles::cycle::{Cycle, Pass};
use crate::bounds::symbolic::state::State;

impl Explorer<'_> {
    /// Whether one cursor is further down its tree in each of these states than a pass before.
    fn descends<'s>(&self, cycle: &Cycle, next: impl Iterator<Item = &'s State> + Clone) -> bool {
        let mut cursors = cycle.carried.iter();
        cursors.any(|each| {
            let goes_down = |state| (self.values).goes_down(each, state);
            next.clone().next().is_some() && next.clone().all(goes_down)
        })
    }

    /// Adds to the working for the loop at `span`, if it is a descent.
    pub fn note_loop_descent(&mut self, span: &Span, cycle: &Cycle) {
        let states = cycle.passes.iter().map(|pass: &Pass| &pass.state);
        let is_flat = states.clone().all(|state| state.most == Growth::one());
        let descends = self.descends(cycle, states);
        self.working
            .descent(span, descends.then_some("pass"), is_flat);
    }

    /// The same for a recursion, with these paths through one call.
    pub fn note_call_descent(&mut self, span: &Span, cycle: &Cycle, ends: &[State]) {
        let callers = ends.iter().filter(|end| !end.recursions.is_empty());
        let calls_once = |end: &State| matches!(&end.recursions[..], [only] if only.pass.is_none());
        let starts = callers.clone().flat_map(|end| &end.recursions[0].starts);
        let descends = callers.clone().all(calls_once) && self.descends(cycle, starts);
        let is_flat = callers.clone().all(|end| end.most == Growth::one());
        self.working
            .descent(span, descends.then_some("call"), is_flat);
    }
}
