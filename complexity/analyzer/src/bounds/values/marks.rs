//! Counts the items of an array that are *marked*: true, or not 0.
//!
//! A loop that clears a mark on each pass is paid for by whatever set them, and one that sets a new
//! mark on each pass must stop when the array is full.

use super::{Evaluator, Method};
use crate::bounds::symbolic::facts::learn;
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{Cell, Event, ObjectId, Side, State, SymbolicValue};
use crate::machine::code::Orders;

/// What the tests on this path say of the cell.
fn is_marked(state: &State, cell: &Cell) -> Option<bool> {
    let side = Side::Value(SymbolicValue::Cell(cell.clone()));
    state.events.iter().find_map(|event| {
        let (other, orders) = match event {
            Event::Compared(a, Side::Value(other), orders) if *a == side => (other, *orders),
            Event::Compared(Side::Value(other), b, orders) if *b == side => {
                (other, orders.reversed())
            }
            _ => return None,
        };
        match other.as_constant()? {
            constant if orders == Orders::EQUAL => Some(constant != 0),
            0 if orders.and(Orders::EQUAL) == Orders::NONE => Some(true),
            _ => None,
        }
    })
}

impl Evaluator<'_> {
    /// Starts to count the marks of a new array, whose items are all `item`.
    pub fn count_marks(&self, array: &SymbolicValue, item: &SymbolicValue, state: &mut State) {
        let (SymbolicValue::Object(array), true) = (
            array,
            self.method > Method::Plain && !self.follows_items() && item.is_small(),
        ) else {
            return;
        };
        let length = state.length(*array);
        let marks = match item.as_constant() {
            Some(0) => Poly::default(),
            Some(_) => length,
            None => self.within(state, &Poly::default(), &length),
        };
        state
            .contents
            .entry(*array)
            .and_modify(|contents| contents.marks = Some(marks));
    }

    /// The marks of `array` after `value` is put at `key`.
    pub fn marks_after(
        &self,
        array: ObjectId,
        key: &SymbolicValue,
        value: &SymbolicValue,
        state: &mut State,
    ) -> Option<Poly> {
        let (marks, length) = (state.contents[&array].marks.clone()?, state.length(array));
        let old = self
            .cell(array, key)
            .and_then(|cell| is_marked(state, &cell));
        let range =
            |marked: Option<bool>| marked.map_or((0, 1), |marked| (marked.into(), marked.into()));
        let (old, new): ((i128, i128), _) = (
            range(old),
            range(value.as_constant().map(|value| value != 0)),
        );
        let (least, most) = (marks.plus(new.0 - old.1), marks.plus(new.1 - old.0));
        let after = if least == most {
            least
        } else {
            self.within(state, &least, &most)
        };
        learn(&mut state.facts, &after.plus(-new.0));
        // A cell that was read is inside the array.
        if old == (0, 0) {
            learn(&mut state.facts, &(&length - &after));
        }
        Some(after)
    }
}
