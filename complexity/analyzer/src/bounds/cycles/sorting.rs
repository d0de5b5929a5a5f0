//! Loops that go on as long as they find neighbours that are out of order, and swap them.
//!
//! Such a swap puts one pair of items in order and leaves every other pair as it was, so there are
//! at most n² of them. A *sweep* tests every pair of neighbours, and n sweeps sort the items, however
//! many more such swaps are made between them (de Bruijn, "Sorting by means of swappings", 1974).

use complexity_math::Growth;

use super::cycle::{Cycle, Pass};
use super::ranking::{Rank, Reason};
use crate::bounds::symbolic::contents::{Knowledge, Swaps};
use crate::bounds::symbolic::facts::Facts;
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::values::carried::Carried;
use crate::machine::code::{Ghost, Orders};

fn swaps_in(pass: &Pass) -> Vec<&Swaps> {
    let all = pass
        .state
        .knowledge()
        .filter_map(|knowledge| match knowledge {
            Knowledge::Swaps(swaps) => Some(swaps),
            _ => None,
        });
    all.collect()
}

impl Cycle<'_> {
    /// The count of swaps and one of them, if they are all that changes the items, in one direction.
    fn sorting(&self) -> Option<(&Carried, &Swaps)> {
        let counter = self
            .carried
            .iter()
            .find(|it| it.ghost == Some(Ghost::Swaps))?;
        let first = self.passes.iter().flat_map(swaps_in).next()?;
        let is_explained = |pass: &Pass| {
            let all = swaps_in(pass);
            let count = all.iter().fold(Poly::default(), |sum, it| &sum + &it.count);
            self.change(pass, &counter.value()) == Some(count)
                && all
                    .iter()
                    .all(|it| (it.table, it.order) == (first.table, first.order))
        };
        self.passes
            .iter()
            .all(is_explained)
            .then_some((counter, first))
    }

    /// What the loop has done if it is a sweep, and is left with these facts.
    pub fn sweep(&self, exit: &[Poly]) -> Option<Swaps> {
        let ((counter, swap), symbols) = (self.sorting()?, self.symbols);
        let pair = &swap.low;
        let step = self
            .change(&self.passes[0], pair)?
            .as_constant()
            .filter(|&it| it != 0)?;
        let tests_pair = |pass: &Pass| match swaps_in(pass)[..] {
            [] => {
                pass.state
                    .orders_at(swap.table, pair, &pair.plus(1))
                    .and(swap.order)
                    == Orders::NONE
            }
            [only] => only == swap && only.stride.is_none(),
            _ => false,
        };
        let moves_on = |pass: &Pass| self.change(pass, pair) == Some(Poly::constant(step));
        if !self
            .passes
            .iter()
            .all(|pass| tests_pair(pass) && moves_on(pass))
        {
            return None;
        }
        let ahead = pair.scaled(step.signum());
        let limits = symbols.limits(&self.passes[0].state.facts, &ahead, self.scope);
        let last = limits.into_iter().find(|each| {
            let room = &each.limit - &ahead;
            each.scale == 1
                && self
                    .passes
                    .iter()
                    .all(|pass| symbols.proves(&pass.state.facts, &room))
                && symbols.proves(exit, &(-&room).plus(-1))
        })?;
        let (first, last) = (self.at_first(pair)?, last.limit.scaled(step.signum()));
        let (low, high) = if step > 0 {
            (first, last)
        } else {
            (last, first)
        };
        Some(Swaps {
            low,
            high,
            count: &counter.value() - &counter.first,
            // Which pairs a long stride meets is only known from the end at which it starts.
            stride: Some(step.abs()).filter(|_| step >= -1),
            ..swap.clone()
        })
    }

    /// A loop that has made no swap has not changed what only a swap changes, such as a flag.
    pub fn by_swaps_made(&self) -> Vec<Facts> {
        let Some((counter, _)) = self.sorting() else {
            return vec![Vec::new()];
        };
        let without_swap = || self.passes.iter().filter(|pass| swaps_in(pass).is_empty());
        let kept = self.carried.iter().enumerate().filter(|(index, each)| {
            self.passes
                .iter()
                .all(|pass| swaps_in(pass).iter().all(|it| it.stride.is_none()))
                && without_swap().all(|pass| pass.next[*index] == each.value())
        });
        let made = &counter.value() - &counter.first;
        let unchanged = kept.flat_map(|(_, it)| [&it.value() - &it.first, &it.first - &it.value()]);
        vec![vec![made.plus(-1)], unchanged.chain([-&made]).collect()]
    }

    /// How often a pass can happen that makes a swap.
    pub(super) fn by_sorting(&self, pass: &Pass) -> Option<Rank> {
        let (counter, _) = self.sorting()?;
        if !self.raises(pass, &counter.value()) {
            return None;
        }
        if let Some(pairs) = self.swept_pairs(pass) {
            return Some(Rank {
                times: self.growth(pass).ceiling(&pairs)?,
                reason: Reason::Sweeps,
            });
        }
        let mut items = Growth::one();
        for other in &self.passes {
            for swaps in swaps_in(other) {
                let [above, below] =
                    [swaps.high.clone(), -&swaps.low].map(|end| self.growth(other).ceiling(&end));
                items = items.plus(&above?).plus(&below?);
            }
        }
        Some(Rank {
            times: items.pow(2.0),
            reason: Reason::Swaps,
        })
    }

    /// About how many pairs there are, if the pass tests every one that any pass may swap.
    fn swept_pairs(&self, pass: &Pass) -> Option<Poly> {
        let (sweeps, symbols) = (swaps_in(pass), self.symbols);
        let has_other_half = |even: &Swaps| {
            let is_odd = |odd: &&Swaps| {
                (odd.stride, &odd.low, &odd.high) == (Some(2), &even.low.plus(1), &even.high)
            };
            even.stride == Some(2) && sweeps.iter().any(is_odd)
        };
        let covers_all = |sweep: &Swaps| {
            self.passes.iter().all(|other| {
                let is_inside = |swaps: &&Swaps| {
                    let margins = [&swaps.low - &sweep.low, &sweep.high - &swaps.high];
                    margins
                        .iter()
                        .all(|it| symbols.proves(&other.state.facts, it))
                };
                swaps_in(other).iter().all(is_inside)
            })
        };
        let whole = sweeps.iter().find(|sweep| {
            (sweep.stride == Some(1) || has_other_half(sweep))
                && [&sweep.low, &sweep.high]
                    .iter()
                    .all(|end| symbols.is_fixed(end, self.scope))
                && covers_all(sweep)
        })?;
        Some(&whole.high - &whole.low)
    }

    /// Guesses at how far apart two carried numbers stay, which is how ghosts are tied to counters.
    pub(super) fn gaps(&self) -> Vec<Poly> {
        let is_place = |each: &Carried| each.ghost.is_some_and(Ghost::is_place);
        if !self.carried.iter().any(is_place) {
            return Vec::new();
        }
        let numbers = || {
            self.carried
                .iter()
                .filter(|it| is_place(it) || it.ghost.is_none() && it.is_tested && it.is_number())
        };
        let mut gaps = Vec::new();
        for (a, b) in numbers().flat_map(|a| numbers().map(move |b| (a, b))) {
            let gap = &a.value() - &b.value();
            if let Some(least) = self.symbols.least(&self.given, &(&a.first - &b.first)) {
                gaps.extend([least.min(0), least.min(1)].map(|least| gap.plus(-least)));
            }
        }
        gaps
    }
}
