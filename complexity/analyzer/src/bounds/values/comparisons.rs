//! Data that were compared once compare in the same way again, until they change.

use super::{Evaluator, Method, Outcomes};
use crate::bounds::symbolic::contents::Knowledge;
use crate::bounds::symbolic::facts::learn;
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{Event, ObjectId, Side, State, SymbolicValue};
use crate::machine::code::{Arithmetic, Operand, Orders, Test};

/// A value is known by how it was worked out if that took no more than this many items and numbers.
const MAX_LEAVES: usize = 6;

impl SymbolicValue {
    fn leaves(&self) -> Option<usize> {
        match self {
            SymbolicValue::Whole(_) | SymbolicValue::Cell(_) => Some(1),
            SymbolicValue::Derived(_, parts) => parts
                .iter()
                .map(|part| part.leaves())
                .sum::<Option<usize>>()
                .map(|leaves| leaves + 1),
            _ => None,
        }
    }

    fn reads(&self, is_changed: &impl Fn(ObjectId) -> bool) -> bool {
        match self {
            SymbolicValue::Cell(cell) => is_changed(cell.table),
            SymbolicValue::Derived(_, parts) | SymbolicValue::Tuple(parts) => {
                parts.iter().any(|part| part.reads(is_changed))
            }
            _ => false,
        }
    }

    fn blur(&mut self, is_changed: &impl Fn(ObjectId) -> bool) {
        match self {
            SymbolicValue::Tuple(parts) => parts.iter_mut().for_each(|part| part.blur(is_changed)),
            _ if self.reads(is_changed) => *self = SymbolicValue::Data,
            _ => {}
        }
    }
}

impl State {
    /// Forgets what was read from the collections that have changed.
    pub fn forget_reads(&mut self, is_changed: &impl Fn(ObjectId) -> bool) {
        self.variables
            .values_mut()
            .for_each(|value| value.blur(is_changed));
        let is_stale = |side: &Side| matches!(side, Side::Value(value) if value.reads(is_changed));
        self.events.retain(|event| match event {
            Event::Compared(a, b, _) => !is_stale(a) && !is_stale(b),
            Event::Filtered { part, pivot, .. } => !is_changed(part.0) && !pivot.reads(is_changed),
            Event::Contents(Knowledge::Read { table, key, .. }) => {
                !is_changed(*table) && !is_stale(key)
            }
            _ => true,
        });
    }

    pub fn orders(&self, a: &Side, b: &Side) -> Orders {
        let known = self.events.iter().filter_map(|event| match event {
            Event::Compared(x, y, orders) if (x, y) == (a, b) => Some(*orders),
            Event::Compared(x, y, orders) if (y, x) == (a, b) => Some(orders.reversed()),
            _ => None,
        });
        known.fold(
            if a == b { Orders::EQUAL } else { Orders::ANY },
            Orders::and,
        )
    }
}

impl Evaluator<'_> {
    /// Whether a change to the items of one may be a change to those of the other.
    pub fn may_share(&self, a: ObjectId, b: ObjectId) -> bool {
        let newer = &self.objects[a.max(b)];
        a == b
            || self.objects[a].kind == self.objects[b].kind
                && (newer.is_row || newer.is_uncertain || newer.cut_from.is_some())
    }

    /// The result of arithmetic on data.
    pub fn derived(&self, arithmetic: Arithmetic, arguments: &[SymbolicValue]) -> SymbolicValue {
        let value = SymbolicValue::Derived(arithmetic, arguments.to_vec());
        let is_known = self.method > Method::Plain
            && value.leaves().is_some_and(|leaves| leaves <= MAX_LEAVES);
        if is_known && value.reads(&|_| true) {
            value
        } else {
            SymbolicValue::Data
        }
    }

    pub(super) fn side(&self, operand: &Operand, value: &SymbolicValue) -> Option<Side> {
        match (operand, value) {
            (Operand::Text(text), _) => Some(Side::Text(text.clone())),
            // A map's cell also stands for whether its key is there.
            _ if value.leaves().is_some()
                && !value.reads(&|table| self.objects[table].kind.is_unique()) =>
            {
                Some(Side::Value(value.clone()))
            }
            (Operand::Var(var), _) if value.is_small() => Some(Side::Var(*var)),
            _ => None,
        }
    }

    /// The outcomes that agree with the earlier tests on their paths.
    pub fn consistent(
        &self,
        test: &Test,
        values: &[SymbolicValue],
        mut outcomes: Outcomes,
    ) -> Outcomes {
        if self.method == Method::Plain || values.iter().all(|value| value.fraction().is_some()) {
            return outcomes;
        }
        let (a, b, if_true) = match test {
            Test::Less(a, b) => (
                self.side(a, &values[0]),
                self.side(b, &values[1]),
                Orders::LESS,
            ),
            Test::Equal(a, b) => (
                self.side(a, &values[0]),
                self.side(b, &values[1]),
                Orders::EQUAL,
            ),
            Test::IsTrue(a) => (
                self.side(a, &values[0]),
                Some(Side::Value(SymbolicValue::constant(0))),
                Orders::EQUAL.others(),
            ),
            Test::IsNull(_) => return outcomes,
        };
        let (Some(a), Some(b)) = (a, b) else {
            return outcomes;
        };
        outcomes.retain_mut(|(state, holds)| {
            let orders = state
                .orders(&a, &b)
                .and(if *holds { if_true } else { if_true.others() });
            state
                .events
                .push(Event::Compared(a.clone(), b.clone(), orders));
            orders != Orders::NONE
        });
        outcomes
    }

    /// Filters of one collection that want different orders to one value share out its items.
    pub fn note_filter(&self, orders: Orders, arguments: &[SymbolicValue], state: &mut State) {
        let [
            SymbolicValue::Object(kept),
            SymbolicValue::Object(source),
            pivot @ (SymbolicValue::Cell(_) | SymbolicValue::Whole(_)),
        ] = arguments
        else {
            return;
        };
        let (count, length) = (state.length(*kept), state.length(*source));
        let (whole, from) = self.objects[*source]
            .cut_from
            .clone()
            .unwrap_or((*source, Poly::default()));
        let part = (whole, from, length.clone());
        let (mut taken, mut left) = (orders, &length - &count);
        for event in &state.events {
            if let Event::Filtered {
                part: other,
                pivot: same,
                orders,
                count,
            } = event
                && (other, same) == (&part, pivot)
                && taken.and(*orders) == Orders::NONE
            {
                (taken, left) = (taken.or(*orders), &left - count);
            }
        }
        // A value that was read from the collection is equal to at least one of its items.
        let is_among = matches!(pivot, SymbolicValue::Cell(cell) if cell.table == *source)
            && self.symbols.proves(&state.facts, &length.plus(-1));
        let facts = [
            Some(left.plus(-i128::from(
                is_among && taken.and(Orders::EQUAL) == Orders::NONE,
            ))),
            (taken == Orders::ANY).then(|| -&left),
            (is_among && orders.and(Orders::EQUAL) != Orders::NONE).then(|| count.plus(-1)),
        ];
        facts
            .iter()
            .flatten()
            .for_each(|fact| learn(&mut state.facts, fact));
        state.events.push(Event::Filtered {
            part,
            pivot: pivot.clone(),
            orders,
            count,
        });
    }
}

impl Evaluator<'_> {
    /// Its items have changed, and so have those of whatever may be the same collection.
    pub fn disturb(&self, changed: ObjectId, state: &mut State) {
        let is_changed = |object: ObjectId| {
            self.may_share(changed, object) || self.holders(changed).contains(&object)
        };
        state.forget_reads(&is_changed);
        state
            .contents
            .iter_mut()
            .filter(|(object, _)| is_changed(**object))
            .for_each(|(_, contents)| contents.marks = None);
    }
}
