//! How often each block runs at most: in all, and with any one value of a variable.
//!
//! Every count starts with no bound. Each rule makes a bound from other bounds, and the rules are
//! applied until none improves, so no bound ever rests on itself.

use std::collections::BTreeMap;

use complexity_math::Growth;

use super::flow::{BlockId, Change, Effect, Expr, Flow, Id, Start, Test};
use super::guards::Guard;
use super::inputs::Inputs;
use super::marked::Chain;
use super::marks::{Once, Reason, Way};
use super::ranges::Ranges;
use super::sources::Sources;

const MAX_ROUNDS: usize = 24;
const MAX_QUESTIONS: usize = 6000;
const MAX_DEPTH: usize = 100;
const MAX_PATH: usize = 3;
/// Where bounds cannot be compared, the one that is less at these sizes is kept.
const VERTICES: f64 = 1e6;
const EDGES: f64 = 1e8;

/// `None` is no bound.
pub(super) type Bound = Option<Growth>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Question {
    Runs(BlockId),
    /// The runs that have one and the same value here, or in this part of it.
    RunsWith(BlockId, Id, Vec<i64>),
}

pub(super) struct Counts<'a> {
    pub flow: &'a Flow,
    pub sources: &'a Sources<'a>,
    pub inputs: &'a Inputs<'a>,
    pub ranges: &'a Ranges<'a>,
    pub onces: &'a [Once],
    pub chains: &'a [Chain],

    known: BTreeMap<Question, Bound>,
    depth: usize,
    /// What the rules for `amounts` may still spend.
    pub effort: usize,
}

pub(super) fn sum(bounds: impl IntoIterator<Item = Bound>) -> Bound {
    let mut bounds = bounds.into_iter();
    bounds.try_fold(Growth::zero(), |all, next| Some(all.plus(&next?)))
}

pub(super) fn product(a: Bound, b: Bound) -> Bound {
    Some(a?.times(&b?))
}

impl<'a> Counts<'a> {
    pub fn new(
        inputs: &'a Inputs<'a>,
        ranges: &'a Ranges<'a>,
        onces: &'a [Once],
        chains: &'a [Chain],
    ) -> Counts<'a> {
        let mut counts = Counts {
            flow: inputs.sources.flow,
            sources: inputs.sources,
            inputs,
            ranges,
            onces,
            chains,
            known: BTreeMap::new(),
            depth: 0,
            effort: 200_000,
        };
        for block in 0..counts.flow.blocks.len() {
            counts.runs(block);
        }
        counts.settle();
        counts
    }

    /// Applies the rules again to every question that has been asked.
    pub fn settle(&mut self) {
        for _ in 0..MAX_ROUNDS {
            let before = self.known.clone();
            before.keys().for_each(|question| self.improve(question));
            if self.known == before {
                break;
            }
        }
    }

    fn improve(&mut self, question: &Question) {
        let mut bounds = vec![self.known[question].clone()];
        if bounds[0] == Some(Growth::one()) {
            return;
        }
        self.depth += 1;
        match question {
            Question::Runs(block) => self.rules_for_runs(*block, &mut bounds),
            Question::RunsWith(block, id, path) => {
                self.rules_for_value(*block, *id, path, &mut bounds)
            }
        }
        self.depth -= 1;
        let best = self.best(bounds).map(|best| best.plus(&Growth::one()));
        self.known.insert(question.clone(), best);
    }

    fn ask(&mut self, question: Question) -> Bound {
        if !self.known.contains_key(&question) && self.known.len() < MAX_QUESTIONS {
            self.known.insert(question.clone(), None);
            if self.depth < MAX_DEPTH {
                self.improve(&question);
            }
        }
        self.known.get(&question)?.clone()
    }

    /// The first of the least.
    pub fn best(&self, bounds: impl IntoIterator<Item = Bound>) -> Bound {
        let size = |size: usize| {
            if self.inputs.sizes[size].is_total {
                EDGES
            } else {
                VERTICES
            }
        };
        bounds.into_iter().flatten().reduce(|kept, other| {
            let is_better = !other.covers(&kept)
                && (kept.covers(&other) || other.ln_at(size) + 0.5 < kept.ln_at(size));
            if is_better { other } else { kept }
        })
    }

    pub fn runs(&mut self, block: BlockId) -> Bound {
        self.ask(Question::Runs(block))
    }

    pub fn runs_with(&mut self, block: BlockId, id: Id, path: &[i64]) -> Bound {
        let (id, path) = self.sources.projected(id, path);
        match self.flow.split(id).0 {
            Some(base) if base != id => self.runs_with(block, base, &path),
            Some(_) if path.len() <= MAX_PATH => self.ask(Question::RunsWith(block, id, path)),
            _ => self.runs(block),
        }
    }

    fn rules_for_runs(&mut self, at: BlockId, bounds: &mut Vec<Bound>) {
        let (flow, block) = (self.flow, &self.flow.blocks[at]);
        let Some(region) = block.region.map(|id| &flow.regions[id]) else {
            return bounds.push(Some(Growth::one()));
        };
        if !region.is_recursion && !flow.may_go_round(at, region) {
            bounds.push(self.runs(region.entry));
        }
        for once in self.onces.iter().filter(|once| once.block == at) {
            bounds.push(self.runs_of(once));
        }
        bounds.push(sum(block.from.iter().map(|&from| self.runs(from))));
        if let Start::Exit(region) = block.start {
            bounds.push(self.runs(flow.regions[region].entry));
        }
        if !block.next.is_empty() {
            bounds.push(sum(block.next.iter().map(|&next| self.runs(next))));
        }
        if let Some(guard) = flow.guard(at) {
            bounds.push(self.passes(guard));
        }
        for take in self.takes(at) {
            bounds.push(self.total(take.table));
        }
        for chain in self.chains.iter().filter(|chain| chain.head == at) {
            bounds.push(product(self.runs(block.from[0]), self.runs(chain.store)));
        }
        if let Some(region) = flow.regions.iter().find(|region| region.entry == at) {
            for &first in &flow.blocks[region.head].next {
                if flow
                    .guard(first)
                    .is_some_and(|guard| self.makes_a_pass(guard))
                {
                    bounds.push(self.runs(first));
                }
            }
        }
    }

    pub fn runs_of(&mut self, once: &Once) -> Bound {
        let keys = once
            .cell
            .keys
            .iter()
            .map(|&key| self.distinct(key, once.block));
        let keys = keys.fold(Some(Growth::one()), product);
        if let Reason::Relaxes(row) = once.reason {
            let (Way::Once(entry) | Way::Untested(entry, _)) = once.ways[0];
            return product(self.runs(entry), self.total(row));
        }
        sum(once.ways.iter().map(|way| match *way {
            Way::Once(block) => product(self.runs(block), keys.clone()),
            Way::Untested(block, _) => self.runs(block),
        }))
    }

    fn passes(&mut self, guard: Guard) -> Bound {
        let entry = guard.region.entry;
        if !self.has_floor(guard.low, entry) {
            return None;
        }
        let plain = product(self.runs(entry), self.ceiling(guard.high, entry));
        let list = self.flow.measured(guard.high);
        let list = list.filter(|&list| self.sources.is_stable(list, guard.region));
        let mut through = list.and_then(|list| self.items_passed(entry, list));
        // The counter may start before the first item, or stop after the last.
        let (low, past) = (self.flow.constant(guard.low), self.flow.split(guard.high).1);
        if low.is_none_or(|low| past.saturating_sub(low) >= guard.needed) {
            through = sum([through, self.runs(entry)]);
        }
        self.best([through, plain])
    }

    /// How many items the runs of `block` find in `list` in all.
    pub fn items_passed(&mut self, block: BlockId, list: Id) -> Bound {
        let each_once = product(self.runs_with(block, list, &[]), self.total(list));
        let plain = product(self.runs(block), self.longest(list));
        self.best([each_once, plain])
    }

    fn makes_a_pass(&self, guard: Guard) -> bool {
        let (flow, region) = (self.flow, guard.region);
        let has_item = flow.measured(guard.high).is_some_and(|list| {
            let list = flow.input_from(list, region.entry).unwrap_or(list);
            region.nonempty.contains(&list)
        });
        let known = has_item.then(|| flow.split(guard.high).1.saturating_add(1));
        let high = flow.least(guard.high, region.entry).max(known);
        let ends = high.zip(flow.constant(guard.low));
        ends.is_some_and(|(high, low)| high.saturating_sub(low) >= guard.needed)
    }

    /// The steps that take an item out of a collection, of which each run of the block has its own.
    pub fn takes(&self, at: BlockId) -> Vec<&'a Effect> {
        let (flow, block) = (self.flow, &self.flow.blocks[at]);
        let is_own = |effect: &&Effect| {
            let Change::Take { item, is_sure, .. } = effect.change else {
                return false;
            };
            let is_something = match block.start {
                Start::Branch(Test::Equal(it, null), false, _) => {
                    it == item && *flow.expr(null) == Expr::Null
                }
                Start::Branch(Test::Truth(it), true, _) => it == item,
                _ => false,
            };
            is_something && block.from == [effect.block]
                || effect.block == at && (is_sure || self.is_counted_out(effect))
        };
        flow.effects.iter().filter(is_own).collect()
    }

    /// Whether a loop takes one item on each pass, and makes as many as there were items.
    fn is_counted_out(&self, take: &Effect) -> bool {
        let flow = self.flow;
        flow.guard(take.block).is_some_and(|guard| {
            let removes =
                |each: &&Effect| guard.region.contains(each.block) && each.change.value().is_none();
            let is_fresh = flow.blocks[guard.region.entry].recent.contains(&guard.high);
            flow.measured(guard.high) == Some(take.table)
                && is_fresh
                && flow.constant(guard.low) >= Some(0)
                && self
                    .sources
                    .effects(take.table)
                    .into_iter()
                    .filter(removes)
                    .count()
                    == 1
        })
    }
}
