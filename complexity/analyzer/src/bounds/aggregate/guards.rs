//! The counters of loops, and the tests that keep them between two ends.

use super::flow::{BlockId, Effect, Expr, Flow, Id, Reading, Region, Start, Test};

/// A test that lets a pass of a loop go on only while a counter is between two ends.
#[derive(Clone, Copy)]
pub(super) struct Guard<'a> {
    pub region: &'a Region,
    pub counter: Id,
    /// The counter starts at one of these.
    pub low: Id,
    pub high: Id,
    /// The first pass gets past the test if `high − low` is at least this.
    pub needed: i64,
}

impl Flow {
    /// By how much each pass of a loop moves `counter` at least, if all move it the same way.
    pub fn stride(&self, counter: Id) -> Option<(&Region, i64)> {
        let value = &self.values[counter];
        let region = &self.regions[self.blocks[value.block].region?];
        if region.head != value.block || region.is_recursion || !matches!(value.expr, Expr::Phi(_))
        {
            return None;
        }
        let steps = value.inputs[1..]
            .iter()
            .map(|input| self.gap(input.1, counter));
        let steps = steps.collect::<Option<Vec<_>>>()?;
        let step = *steps.first()?;
        (step != 0 && steps.iter().all(|&other| other == step)).then_some((region, step))
    }

    /// The test on a counter that `block` starts with.
    pub fn guard(&self, block: BlockId) -> Option<Guard<'_>> {
        let Start::Branch(test, holds, _) = self.blocks[block].start else {
            return None;
        };
        let counting = |id: Id, sign: i64| {
            let (counter, offset) = self.split(id);
            let (region, step) = self.stride(counter?)?;
            let is_own = self.regions[self.blocks[block].region?].head == region.head;
            let first = self.values[counter?].inputs[0].1;
            (is_own && step.signum() == sign).then_some((region, counter?, first, offset))
        };
        let (low, high, needed) = match (test, holds) {
            (Test::Less(low, high), true) => (low, high, 1),
            (Test::Less(high, low), false) => (low, high, 0),
            // Counting down from a length to 0.
            (Test::Truth(high), true) => {
                let (region, counter, first, _) = counting(high, -1)?;
                let zero = (0..self.values.len()).find(|&id| *self.expr(id) == Expr::Whole(0))?;
                let stops = region
                    .again
                    .iter()
                    .all(|&it| self.blocks[it].knows(test, true));
                let is_exact =
                    self.stride(counter)?.1 == -1 && self.least(first, region.entry)? >= 0;
                (stops && is_exact).then_some((zero, high, 1))?
            }
            // Counting up from 0 to a length, which no step of the loop makes smaller.
            (Test::Equal(a, b), false) => {
                let (low, high) = if counting(a, 1).is_some() {
                    (a, b)
                } else {
                    (b, a)
                };
                let (region, counter, first, offset) = counting(low, 1)?;
                let stops = region
                    .again
                    .iter()
                    .all(|&it| self.blocks[it].knows(test, false));
                let is_exact =
                    (self.stride(counter)?.1, self.constant(first), offset) == (1, Some(0), 0);
                let shrinks =
                    |it: &Effect| region.contains(it.block) && it.change.value().is_none();
                let is_length = matches!(*self.expr(high), Expr::Read(Reading::Length, list, _) if self.is_same_on_each_pass(list, region));
                (stops && is_exact && is_length && !self.effects.iter().any(shrinks))
                    .then_some((low, high, 1))?
            }
            _ => return None,
        };
        let rising = counting(low, 1).map(|(region, counter, low, offset)| Guard {
            region,
            counter,
            low,
            high,
            needed: offset.saturating_add(needed),
        });
        rising.or_else(|| {
            counting(high, -1).map(|(region, counter, high, offset)| Guard {
                region,
                counter,
                low,
                high,
                needed: needed.saturating_sub(offset),
            })
        })
    }

    /// By how it is read, whatever is stored meanwhile.
    fn is_same_on_each_pass(&self, id: Id, region: &Region) -> bool {
        match *self.expr(id) {
            _ if !region.contains(self.values[id].block) => true,
            Expr::Read(Reading::Cell, table, key) => [table, key]
                .iter()
                .all(|&it| self.is_same_on_each_pass(it, region)),
            _ => false,
        }
    }

    /// The collection whose length a value is, give or take a constant.
    pub fn measured(&self, id: Id) -> Option<Id> {
        match *self.expr(self.split(id).0?) {
            Expr::Read(Reading::Length, list, _) => Some(list),
            _ => None,
        }
    }
}
