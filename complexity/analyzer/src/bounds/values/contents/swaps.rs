//! Two stores that exchange two items, and what an exchange keeps true.
//!
//! A swap of neighbours that are out of order is counted, as there can only be so many. A *sentinel*
//! is the place of an item that is on one side of a pivot: a scan for such an item stops there at
//! the latest.

use super::Applied;
use crate::bounds::symbolic::contents::{HalfSwap, Knowledge, Swaps};
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{Cell, Event, ObjectId, Side, State, SymbolicValue};
use crate::bounds::values::{Evaluator, Outcomes};
use crate::library::Operation;
use crate::machine::code::{Ghost, Orders, Test, Var};

/// A test of whether the item at `index` is strictly on the other side of a pivot than the sentinel.
pub(super) struct Scan {
    sentinel: Var,
    index: Poly,
}

fn item(table: ObjectId, index: &Poly) -> SymbolicValue {
    let key = vec![index.clone()];
    SymbolicValue::Cell(Cell { table, key })
}

/// The list and the index, if the value is fresh from there.
fn place_of(value: &SymbolicValue) -> Option<(ObjectId, &Poly)> {
    match value {
        SymbolicValue::Cell(Cell { table, key }) if key.len() == 1 => Some((*table, &key[0])),
        _ => None,
    }
}

fn replace(value: &mut SymbolicValue, old: &SymbolicValue, new: &Poly) {
    match value {
        SymbolicValue::Tuple(parts) => parts.iter_mut().for_each(|it| replace(it, old, new)),
        _ if value == old => *value = SymbolicValue::Whole(new.clone()),
        _ => {}
    }
}

impl State {
    /// How the items at two places are known to compare.
    pub fn orders_at(&self, table: ObjectId, a: &Poly, b: &Poly) -> Orders {
        let [a, b] = [a, b].map(|index| Side::Value(item(table, index)));
        self.orders(&a, &b)
    }
}

impl Evaluator<'_> {
    /// Starts to count swaps, unless a loop further out is counting them.
    pub fn count_swaps(&self, state: &mut State) {
        let ghost = self.ghost(|ghost| ghost == Ghost::Swaps);
        if let Some(ghost) = ghost.filter(|&it| state.get(it).whole().is_none()) {
            state.set(ghost, self.any_whole());
        }
    }

    /// Any change to the order of some items loses the ghosts, until it turns out to be a swap.
    /// Gives what is known once the store is made.
    pub(super) fn note_swap(
        &self,
        applied: &Applied,
        operation: Operation,
        subject: ObjectId,
        state: &mut State,
    ) -> Option<Knowledge> {
        if operation == Operation::Push {
            return None;
        }
        let begun = state.knowledge().find_map(|knowledge| match knowledge {
            Knowledge::HalfSwap(half) => Some(half.clone()),
            _ => None,
        });
        state.retain_knowledge(|it| !matches!(it, Knowledge::HalfSwap(_)));
        let followed = self.ghosts().filter(|(var, ghost)| {
            matches!(ghost, Ghost::Swaps | Ghost::Sentinel { .. })
                && state.variables.contains_key(var)
        });
        let ghosts = Vec::from_iter(followed.map(|(var, _)| (var, state.get(var))));
        for (var, _) in &ghosts {
            state.set(*var, SymbolicValue::Data);
        }
        let to = applied.whole(1).filter(|_| operation == Operation::Set)?;
        if let Some(half) = begun
            && (half.table, &half.from, Some(&half.saved)) == (subject, to, applied.whole(2))
        {
            return self.finish_swap(half, state);
        }
        let (_, from) = place_of(&applied.arguments[2]).filter(|place| place.0 == subject)?;
        let (overwritten, saved) = (item(subject, to), Poly::of(self.symbols.fresh("")));
        for value in state.variables.values_mut() {
            replace(value, &overwritten, &saved);
        }
        Some(Knowledge::HalfSwap(HalfSwap {
            table: subject,
            orders: state.orders_at(subject, to, from),
            from: from.clone(),
            to: to.clone(),
            saved,
            ghosts,
        }))
    }

    fn finish_swap(&self, half: HalfSwap, state: &mut State) -> Option<Knowledge> {
        let (low, order) = match (&half.from - &half.to).as_constant() {
            Some(1) => (&half.to, half.orders),
            Some(-1) => (&half.from, half.orders.reversed()),
            _ => (&half.to, Orders::ANY),
        };
        let is_sorting = [Orders::LESS, Orders::GREATER].contains(&order);
        for (var, old) in &half.ghosts {
            let Some(old) = old.whole() else { continue };
            let new = match self.code.variables[*var].ghost {
                Some(Ghost::Swaps) if is_sorting => old.plus(1),
                Some(Ghost::Sentinel { pivot, .. })
                    if self
                        .pivot_in(state, pivot)
                        .is_some_and(|it| it.0 == half.table) =>
                {
                    match old {
                        _ if *old == half.to => half.from.clone(),
                        _ if *old == half.from => half.to.clone(),
                        _ => continue,
                    }
                }
                _ => continue,
            };
            state.set(*var, SymbolicValue::Whole(new));
        }
        is_sorting.then(|| {
            Knowledge::Swaps(Swaps {
                table: half.table,
                order,
                low: low.clone(),
                high: low.clone(),
                count: Poly::constant(1),
                stride: None,
            })
        })
    }

    /// A pivot gets a symbol, which later stores do not blur. It is its own sentinel on both sides.
    pub(super) fn as_pivot(
        &mut self,
        applied: &Applied,
        value: SymbolicValue,
        state: &mut State,
    ) -> SymbolicValue {
        let site = applied.step.site;
        let is_its = |ghost| matches!(ghost, Ghost::Sentinel { site: read, .. } if read == site);
        let sentinels = Vec::from_iter(self.ghosts().filter(|&(_, ghost)| is_its(ghost)));
        let Some((table, index)) = place_of(&value).filter(|_| !sentinels.is_empty()) else {
            return value;
        };
        for (var, _) in sentinels {
            state.set(var, SymbolicValue::Whole(index.clone()));
        }
        let pivot = Poly::of(self.symbols.fresh(""));
        self.contents.pivots.insert(pivot.clone(), (table, site));
        SymbolicValue::Whole(pivot)
    }

    fn pivot_in(&self, state: &State, var: Var) -> Option<(ObjectId, usize)> {
        self.contents.pivots.get(state.get(var).whole()?).copied()
    }

    pub(super) fn scan_in(&self, test: &Test, state: &State) -> Option<Scan> {
        let (Test::Less(a, b), false) = (test, self.contents.pivots.is_empty()) else {
            return None;
        };
        let (a, b) = (a.var()?, b.var()?);
        let scan = |(read, pivot, is_above): (Var, Var, bool)| {
            let ((table, site), value) = (self.pivot_in(state, pivot)?, state.get(read));
            let (_, index) = place_of(&value).filter(|place| place.0 == table)?;
            Some(Scan {
                sentinel: self.ghost(|it| {
                    it == Ghost::Sentinel {
                        site,
                        pivot,
                        is_above,
                    }
                })?,
                index: index.clone(),
            })
        };
        [(a, b, true), (b, a, false)].into_iter().find_map(scan)
    }

    /// An item that passes the test is not the sentinel, and one that fails it is the new sentinel.
    pub(super) fn after_scan(&self, scan: &Scan, outcomes: Outcomes) -> Outcomes {
        let mut all = Vec::new();
        for (mut state, holds) in outcomes {
            // The symbol of the pivot is no number, so nothing follows from how it compares.
            state.events.retain(|it| !matches!(it, Event::Compared(..)));
            match self.ghost_value(&state, Some(scan.sentinel)) {
                Some(place) if holds => {
                    let sides = [&place - &scan.index, &scan.index - &place].into_iter();
                    let cases = sides.filter_map(|gap| self.assuming(&state, &[gap.plus(-1)]));
                    all.extend(cases.map(|state| (state, true)));
                }
                _ if holds => all.push((state, true)),
                _ => {
                    state.set(scan.sentinel, SymbolicValue::Whole(scan.index.clone()));
                    all.push((state, false));
                }
            }
        }
        all
    }
}
