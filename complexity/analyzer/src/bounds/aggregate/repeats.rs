//! How often a block runs with one and the same value, such as a vertex or a row.
//!
//! The value is traced back to where it comes from: a mark, a counter, a call, or a collection that it
//! was put into.

use super::counts::{Bound, Counts, product, sum};
use super::flow::{BlockId, Change, Effect, Expr, Fact, Id, Reading, Region, Start};
use super::marks::Way;
use super::sources::Place;
use crate::library::Kind;
use complexity_math::Growth;

impl<'a> Counts<'a> {
    pub fn rules_for_value(&mut self, at: BlockId, id: Id, path: &[i64], bounds: &mut Vec<Bound>) {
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
            Expr::Read(Reading::First, queue, _)
                if value.block == at
                    && let Some(region) = self.advancing(queue, at) =>
            {
                sum([self.repeats(queue, id, path), self.runs(region.entry)])
            }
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

    /// The loop that a block is in, if each of its passes takes the first item of `queue` at some time.
    fn advancing(&self, queue: Id, at: BlockId) -> Option<&'a Region> {
        let flow = self.flow;
        let region = &flow.regions[flow.blocks[at].region?];
        let takes = |it: &Effect| {
            it.table == queue && matches!(it.change, Change::Take { is_first: true, .. })
        };
        let is_done = |fact: &Fact| matches!(*fact, Fact::Done(it) if takes(&flow.effects[it]) && region.contains(flow.effects[it].block));
        let keeps_order =
            |it: &&Effect| takes(it) || matches!(it.change, Change::Add(_) | Change::Start(_));
        let is_queue = self.sources.is_always(queue, |kind| {
            matches!(kind, Kind::Queue | Kind::Deque | Kind::Linked)
        }) && self.sources.is_stable(queue, region)
            && self.sources.effects(queue).iter().all(keeps_order);
        (is_queue
            && !region.is_recursion
            && region
                .again
                .iter()
                .all(|&it| flow.blocks[it].facts.iter().any(is_done)))
        .then_some(region)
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
