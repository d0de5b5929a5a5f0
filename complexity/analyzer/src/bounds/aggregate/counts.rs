//! How often each block runs at most: in all, and with any one value of a variable.
//!
//! Every count starts with no bound. Each rule makes a bound from other bounds, and the rules are
//! applied until none improves, so no bound ever rests on itself.

use std::collections::BTreeMap;

use complexity_math::Growth;

use super::flow::{BlockId, Change, Effect, Expr, Flow, Id, Reading, Region, Start, Test};
use super::inputs::Inputs;
use super::marks::{Once, Way};
use super::ranges::Ranges;
use super::sources::{Place, Sources};
use crate::library::Kind;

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

pub(super) struct Counts<'a> {
    pub flow: &'a Flow,
    pub sources: &'a Sources<'a>,
    pub inputs: &'a Inputs<'a>,
    pub ranges: &'a Ranges<'a>,
    pub onces: &'a [Once],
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

    /// The collection whose length a value is, give or take a constant.
    pub fn measured(&self, id: Id) -> Option<Id> {
        match *self.expr(self.split(id).0?) {
            Expr::Read(Reading::Length, list, _) => Some(list),
            _ => None,
        }
    }
}

impl<'a> Counts<'a> {
    pub fn new(inputs: &'a Inputs<'a>, ranges: &'a Ranges<'a>, onces: &'a [Once]) -> Counts<'a> {
        let mut counts = Counts {
            flow: inputs.sources.flow,
            sources: inputs.sources,
            inputs,
            ranges,
            onces,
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
        if block.region.is_none() {
            return bounds.push(Some(Growth::one()));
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
            let Change::Take { item, is_sure } = effect.change else {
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

    fn rules_for_value(&mut self, at: BlockId, id: Id, path: &[i64], bounds: &mut Vec<Bound>) {
        let (flow, block, value) = (self.flow, &self.flow.blocks[at], &self.flow.values[id]);
        bounds.push(self.runs(at));
        if block.region.is_none() {
            return;
        }
        for once in self.onces.iter().filter(|once| once.block == at) {
            if let [key] = once.cell.keys[..]
                && let Some(key) = flow.split(key).0
                && self.sources.projected(key, &[]) == (id, path.to_vec())
            {
                bounds.push(sum(once.ways.iter().map(|way| match *way {
                    Way::Untested(block, Some(key)) => self.runs_with(block, key, &[]),
                    Way::Once(block) | Way::Untested(block, None) => self.runs(block),
                })));
            }
        }
        if value.block < at && block.start != Start::Head {
            bounds.push(sum(block
                .from
                .iter()
                .map(|&from| self.runs_with(from, id, path))));
        }
        if let Start::Exit(region) = block.start
            && value.block <= flow.regions[region].entry
        {
            bounds.push(self.runs_with(flow.regions[region].entry, id, path));
        }
        if value.block <= at && !block.next.is_empty() {
            bounds.push(sum(block
                .next
                .iter()
                .map(|&next| self.runs_with(next, id, path))));
        }
        for take in self.takes(at) {
            if matches!(take.change, Change::Take { item, .. } if item == id) {
                bounds.push(self.repeats(take.table, id, path));
            }
        }
        let bound = match value.expr {
            Expr::Phi(_) if value.block == at => match flow.stride(id) {
                Some((region, _)) => self.runs(region.entry),
                None => sum(value
                    .inputs
                    .iter()
                    .map(|&(from, it)| self.runs_with(from, it, path))),
            },
            Expr::Literal(..) | Expr::Array(_) if value.block == at && path.is_empty() => {
                Some(Growth::one())
            }
            Expr::Read(reading @ (Reading::Cell | Reading::Item | Reading::Key), table, key) => {
                let repeats = match reading {
                    _ if self.is_rearranged(table) => None,
                    Reading::Key => self.instances(table).filter(|_| path.is_empty()),
                    _ => self.repeats(table, id, path),
                };
                repeats.and_then(|repeats| product(self.visits(at, table, key), Some(repeats)))
            }
            _ => None,
        };
        bounds.push(bound);
    }

    /// How many runs of a block have one and the same cell as `table[key]`.
    fn visits(&mut self, at: BlockId, table: Id, key: Id) -> Bound {
        let flow = self.flow;
        let counted = flow.split(key).0.and_then(|counter| flow.stride(counter));
        let region = counted.map(|it| it.0).filter(|region| {
            flow.blocks[at].region == flow.blocks[region.head].region
                && self.sources.is_stable(table, region)
        });
        let by_table = region.and_then(|region| self.runs_with(region.entry, table, &[]));
        let by_key = self.runs_with(at, key, &[]);
        self.best([by_table, by_key])
    }

    /// Whether an item may come to other positions any number of times.
    fn is_rearranged(&self, table: Id) -> bool {
        let moves = |effect: &&Effect| {
            effect.change.value().is_none() && self.flow.blocks[effect.block].region.is_some()
        };
        !self.sources.is_always(table, Kind::is_map)
            && self.sources.effects(table).iter().any(moves)
    }

    /// How often one value, at `path` in `item`, is in `table` to begin with or is put into it.
    fn repeats(&mut self, table: Id, item: Id, path: &[i64]) -> Bound {
        let (flow, inputs) = (self.flow, self.inputs);
        let mut places = self.sources.places(item).into_iter();
        let is_row = path.is_empty()
            && places.any(|place| match place {
                Place::Made(_) => true,
                Place::Given(var, depth) => inputs.is_list(var, depth),
            });
        let mut bounds = Vec::new();
        for place in self.sources.places(table) {
            let is_set = self.sources.kind(place).is_unique() && !self.sources.kind(place).is_map();
            bounds.push(match place {
                Place::Given(..) if is_row => Some(Growth::one()),
                Place::Given(var, 0)
                    if path.is_empty() && (is_set || inputs.vertex_lists.contains(&var)) =>
                {
                    Some(Growth::one())
                }
                Place::Made(id) if !matches!(flow.expr(id), Expr::Tuple(_)) => continue,
                _ => self.total_in(place),
            });
        }
        for effect in self.sources.effects(table) {
            bounds.push(match (effect.change, effect.change.value()) {
                (_, None) => continue,
                (_, Some(value)) if is_row && flow.is_constant(value) => continue,
                (
                    Change::Fill {
                        is_copied: true, ..
                    },
                    _,
                ) if is_row => Some(Growth::one()),
                (Change::Fill { .. }, _) => self.items_passed(effect.block, effect.table),
                (_, Some(value)) => self.runs_with(effect.block, value, path),
            });
        }
        sum(bounds)
    }
}
