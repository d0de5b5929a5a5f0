//! The largest item of an input as a size, for code that finds it and then counts up to it.

use super::Applied;
use crate::bounds::symbolic::facts::learn;
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{ObjectId, State, SymbolicValue};
use crate::bounds::values::{Evaluator, Method};
use crate::machine::code::{Ghost, Var};

impl Evaluator<'_> {
    fn largest_ghost(&self) -> Option<Var> {
        self.ghost(|ghost| matches!(ghost, Ghost::Largest(_)))
    }

    pub(super) fn may_limit_items(&self) -> bool {
        self.largest_ghost().is_some()
    }

    /// Whether the largest item of this input is to be a size.
    pub fn limits_items_of(&self, input: Var) -> bool {
        matches!(self.method, Method::Contents(claims) if claims.limits_items)
            && self.ghost(|ghost| ghost == Ghost::Largest(input)).is_some()
    }

    pub fn limit_items(&mut self, list: &SymbolicValue, largest: Poly, state: &mut State) {
        self.contents.limited = list.objects().first().copied();
        if let Some(ghost) = self.largest_ghost() {
            state.set(ghost, SymbolicValue::Whole(largest));
        }
    }

    /// A search for the largest or the least item starts from infinity, for which any whole number on
    /// that side of 0 may stand.
    pub fn as_far_item(&self, real: f64, state: &mut State) -> Option<SymbolicValue> {
        self.contents.limited.filter(|_| real.is_infinite())?;
        let far = Poly::of(self.symbols.fresh(""));
        learn(&mut state.facts, &far.scaled(real.signum() as i128));
        Some(SymbolicValue::Whole(far))
    }

    /// The limit is only known of the items that the input came with.
    pub(super) fn forget_limit(&self, changed: ObjectId, state: &mut State) {
        let is_changed = |list: ObjectId| list == changed || self.may_alias(changed, list);
        if let Some(ghost) = self
            .largest_ghost()
            .filter(|_| self.contents.limited.is_some_and(is_changed))
        {
            state.set(ghost, SymbolicValue::Data);
        }
    }

    pub(super) fn within_limit(
        &self,
        applied: &Applied,
        value: SymbolicValue,
        state: &mut State,
    ) -> SymbolicValue {
        let is_limited = applied.reads_item() && applied.object(0) == self.contents.limited;
        match self
            .ghost_value(state, self.largest_ghost())
            .filter(|_| is_limited)
        {
            Some(largest) => SymbolicValue::Whole(self.within(state, &Poly::default(), &largest)),
            None => value,
        }
    }
}
