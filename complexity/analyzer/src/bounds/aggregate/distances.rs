//! A heap of distances that only improve settles each vertex once.
//!
//! Each item is pushed with a distance that beats the one in the table, and that is no less than the
//! distance of the item that was just taken. So items leave the heap in order. Once the first item for
//! a vertex has left, no later distance can beat it, and all the other items for that vertex are stale.

use super::flow::{BlockId, Change, Effect, Expr, Fact, Id, Reading, Region, Start, Test, Work};
use super::marks::{Address, Marks, Once, Reason, Way};
use super::sources::Source;
use crate::library::{Kind, Operation};
use crate::machine::code::Arithmetic;

/// The item that has left a heap on this pass of a loop.
struct Nearest<'a> {
    take: &'a Effect,
    region: &'a Region,
    item: Id,
    /// The table of distances.
    table: Id,
    /// Where the distance and the vertex are among its parts.
    parts: [i64; 2],
}

impl<'a> Marks<'a> {
    /// `order` is the part by which the text's own heaps give their least item first, if any.
    pub fn settling(&self, take: &'a Effect, order: Option<usize>) -> Option<Once> {
        let (flow, sources) = (self.flow, self.sources);
        let Change::Take { item, .. } = take.change else {
            return None;
        };
        let (distance, region) = (
            self.order_of(take.table, order)?,
            flow.blocks[take.block].region?,
        );
        let region = &flow.regions[region];
        let puts = sources.effects(take.table).into_iter();
        let puts = puts.filter(|each| each.change.value().is_some());
        let (pushes, first): (Vec<_>, Vec<_>) = puts.partition(|each| region.contains(each.block));
        let push = *pushes.first()?;
        let stores = flow.effects.iter().filter(|each| each.block == push.block);
        let mut guesses = stores.flat_map(|store| {
            (0..4).map(move |vertex| Nearest {
                take,
                region,
                item,
                table: store.table,
                parts: [distance as i64, vertex],
            })
        });
        let nearest = guesses.find(|it| pushes.iter().all(|push| self.follows_store(push, it)))?;
        let stores = self.effects_in(nearest.table, region);
        let is_fixed = [take.table, nearest.table]
            .iter()
            .all(|&it| sources.is_stable(it, region));
        if region.is_recursion || !is_fixed || !stores.iter().all(|it| self.lowers(it, &nearest)) {
            return None;
        }
        let mut ways = vec![Way::Once(region.entry)];
        ways.extend(first.iter().map(|put| Way::Untested(put.block, None)));
        let once = |block, reason, cell| Once {
            block,
            span: nearest.take.span.clone(),
            reason,
            cell,
            ways: ways.clone(),
            blanks: Vec::new(),
        };
        let mut blocks = region.head..=region.last;
        if let Some((block, vertex)) =
            blocks.find_map(|it| Some((it, self.is_not_stale(it, &nearest)?)))
        {
            let Start::Branch(test, holds, _) = flow.blocks[block].start else {
                return None;
            };
            let is_tested = stores
                .iter()
                .all(|it| flow.blocks[it.block].knows(test, holds));
            let cell = Address::of(flow, nearest.table, vertex);
            return is_tested.then(|| once(block, Reason::Settles, cell));
        }
        // With no such test, a stale item goes through its row again, and improves nothing.
        let ([store], [start]) = (&stores[..], &first[..]) else {
            return None;
        };
        let row = self.row_relaxed(store, &nearest)?;
        let is_single = flow.blocks[start.block].region.is_none();
        let (tables, keys) = (vec![nearest.table], Vec::new());
        is_single.then(|| once(store.block, Reason::Relaxes(row), Address { tables, keys }))
    }

    /// The part by which `heap` gives its least item first.
    fn order_of(&self, heap: Id, order: Option<usize>) -> Option<usize> {
        use Operation::*;
        if self.sources.is_always(heap, |kind| kind == Kind::Heap) {
            return order;
        }
        let uses = self.flow.charges.iter();
        let mut uses = uses.filter(|each| self.sources.may_be_same(each.subject, heap));
        let keeps_order = |work| {
            matches!(
                work,
                Work::Library(HeapPush | HeapPop | Heapify) | Work::Whole
            )
        };
        uses.all(|each| keeps_order(each.work)).then_some(0)
    }

    fn is_part(&self, id: Id, nearest: &Nearest, part: usize) -> bool {
        self.sources.projected(id, &[]) == (nearest.item, vec![nearest.parts[part]])
    }

    /// The vertex of the nearest, if `id` is its distance in the table.
    fn in_table(&self, id: Id, nearest: &Nearest) -> Option<Id> {
        match *self.flow.expr(id) {
            Expr::Read(Reading::Cell, table, key) if table == nearest.table => {
                self.is_part(key, nearest, 1).then_some(key)
            }
            _ => None,
        }
    }

    /// The vertex of the nearest, if `block` is the branch on which its distance is still the best.
    fn is_not_stale(&self, block: BlockId, nearest: &Nearest) -> Option<Id> {
        let block = &self.flow.blocks[block];
        let sides = match block.start {
            _ if block.region != self.flow.blocks[nearest.region.head].region => return None,
            Start::Branch(Test::Less(best, own), false, _) => vec![(best, own)],
            Start::Branch(Test::Equal(a, b), true, _) => vec![(a, b), (b, a)],
            _ => return None,
        };
        sides.into_iter().find_map(|(best, own)| {
            let is_own = self.is_part(own, nearest, 0) && block.recent.contains(&best);
            self.in_table(best, nearest).filter(|_| is_own)
        })
    }

    /// The weight that is added to the distance of the nearest, which may be a constant.
    fn weight_in(&self, distance: Id, nearest: &Nearest) -> Option<Option<Id>> {
        let is_own = |id: Id| self.is_part(id, nearest, 0) || self.in_table(id, nearest).is_some();
        // What is given is taken not to be negative.
        let is_weight = |id: Id| {
            self.sources.of(id).iter().all(|source| match *source {
                Source::Given(..) => true,
                Source::Value(id) => {
                    *self.flow.expr(id) == Expr::Outside || self.flow.constant(id) >= Some(0)
                }
            })
        };
        match self.flow.expr(distance) {
            &Expr::Offset(base, 0..) if is_own(base) => Some(None),
            Expr::Computed(Arithmetic::Add | Arithmetic::Max, both) if let [a, b] = both[..] => {
                let mut orders = [(a, b), (b, a)].into_iter();
                orders
                    .find(|&(own, weight)| is_own(own) && is_weight(weight))
                    .map(|it| Some(it.1))
            }
            _ => None,
        }
    }

    /// Whether `store` puts a smaller distance into the table, but none below that of the nearest.
    fn lowers(&self, store: &Effect, nearest: &Nearest) -> bool {
        let flow = self.flow;
        let Change::Set { key, value, .. } = store.change else {
            return false;
        };
        let improves = |&block: &BlockId| {
            let is_read = |id: Id, reading| {
                *flow.expr(id) == Expr::Read(reading, store.table, key)
                    && flow.blocks[block].recent.contains(&id)
            };
            flow.blocks[block].outcomes().any(|outcome| match outcome {
                (Test::Less(new, old), true) => new == value && is_read(old, Reading::Cell),
                (Test::Truth(has), false) => is_read(has, Reading::Has),
                (Test::Equal(old, null), true) => {
                    *flow.expr(null) == Expr::Null && is_read(old, Reading::Cell)
                }
                _ => false,
            })
        };
        let block = &flow.blocks[store.block];
        let is_either = block.start == Start::Join && block.from.iter().all(improves);
        self.weight_in(value, nearest).is_some() && (improves(&store.block) || is_either)
    }

    /// The row of the nearest, if `store` is tried for each of its edges, whatever came before.
    fn row_relaxed(&self, store: &Effect, nearest: &Nearest) -> Option<Id> {
        let (flow, block) = (self.flow, &self.flow.blocks[store.block]);
        let ([pass], Change::Set { key, value, .. }) = (&block.from[..], store.change) else {
            return None;
        };
        let guard = flow.guard(*pass)?;
        let row = flow.measured(guard.high)?;
        let Expr::Read(Reading::Cell, graph, vertex) = *flow.expr(row) else {
            return None;
        };
        let is_of_edge = |id: Id| {
            let edge = flow.expr(self.sources.projected(id, &[]).0);
            matches!(*edge, Expr::Read(_, _, at) if at == guard.counter)
        };
        let is_kept = [graph, row]
            .iter()
            .all(|&it| self.effects_in(it, nearest.region).is_empty());
        let is_always = guard.region.ends.len() == 1
            && flow.constant(guard.low) == Some(0)
            && flow.blocks[*pass].from == [guard.region.head]
            && (guard.region.entry == nearest.take.block
                || flow.blocks[guard.region.entry].from == [nearest.take.block]);
        let is_own = self.is_part(vertex, nearest, 1) && is_of_edge(key);
        (is_kept && is_always && is_own && self.weight_in(value, nearest)?.is_none_or(is_of_edge))
            .then_some(row)
    }

    /// Whether `push` is the only one for a distance that is stored in the same block.
    fn follows_store(&self, push: &Effect, nearest: &Nearest) -> bool {
        let (flow, Some(item)) = (self.flow, push.change.value()) else {
            return false;
        };
        let part = |at: usize| self.sources.projected(item, &[nearest.parts[at]]);
        let is_stored = flow.blocks[push.block]
            .facts
            .iter()
            .any(|fact| match *fact {
                Fact::Done(at) if let Change::Set { key, value, .. } = flow.effects[at].change => {
                    (flow.effects[at].block, flow.effects[at].table) == (push.block, nearest.table)
                        && [value, key].map(|id| self.sources.projected(id, &[]))
                            == [0, 1].map(part)
                }
                _ => false,
            });
        let is_beside = |each: &&Effect| each.block == push.block && each.change.value().is_some();
        is_stored
            && self
                .sources
                .effects(push.table)
                .into_iter()
                .filter(is_beside)
                .count()
                == 1
    }
}
