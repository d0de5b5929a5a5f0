//! A heap of distances that only improve lets each vertex past its test once.
//!
//! Each item is pushed with a distance that beats the one in the table, and that is no less than the
//! distance of the item that was just taken. So items leave the heap in order. Once an item that is not
//! stale has left, no later distance can beat it, and all the other items for its vertex are stale.

use super::flow::{BlockId, Change, Effect, Expr, Fact, Id, Reading, Start, Test, Work};
use super::marks::{Address, Marks, Once, Reason, Way};
use super::sources::Source;
use crate::library::{Kind, Operation};
use crate::machine::code::Arithmetic;

/// An item that has left a heap, and the branch on which it is not stale.
struct Nearest {
    block: BlockId,
    table: Id,
    vertex: Id,
    /// The item's own distance, and where that and the vertex are among its parts.
    distance: Id,
    parts: [i64; 2],
}

impl Marks<'_> {
    /// `order` is the part by which the text's own heaps give their least item first, if any.
    pub fn settling(&self, block: BlockId, order: Option<usize>) -> Option<Once> {
        let (flow, sources) = (self.flow, self.sources);
        let sides = match flow.blocks[block].start {
            Start::Branch(Test::Less(best, own), false, _) => vec![(best, own)],
            Start::Branch(Test::Equal(a, b), true, _) => vec![(a, b), (b, a)],
            _ => return None,
        };
        let (nearest, item) = sides.into_iter().find_map(|(best, distance)| {
            let Expr::Read(Reading::Cell, table, vertex) = *flow.expr(best) else {
                return None;
            };
            let [(item, own), (same, other)] =
                [distance, vertex].map(|id| sources.projected(id, &[]));
            let (&[own], &[other]) = (&own[..], &other[..]) else {
                return None;
            };
            let nearest = Nearest {
                block,
                table,
                vertex,
                distance,
                parts: [own, other],
            };
            (item == same && flow.blocks[block].recent.contains(&best)).then_some((nearest, item))
        })?;
        let takes =
            |each: &&Effect| matches!(each.change, Change::Take { item: it, .. } if it == item);
        let take = flow.effects.iter().find(takes)?;
        let cell = Address::of(flow, nearest.table, nearest.vertex);
        let region = &flow.regions[flow.blocks[block].region?];
        let is_held = self.holding(&cell, block).any(|it| it.head == region.head);
        let is_each_pass = flow.blocks[take.block].region == flow.blocks[block].region;
        if !is_held
            || !is_each_pass
            || region.is_recursion
            || !sources.is_stable(take.table, region)
        {
            return None;
        }
        if self.order_of(take.table, order)? as i64 != nearest.parts[0] {
            return None;
        }
        let lowers = |effect: &Effect| self.lowers(effect, &nearest);
        let mut ways = vec![Way::Once(region.entry)];
        for effect in sources.effects(take.table) {
            match effect.change.value() {
                Some(_) if !region.contains(effect.block) => {
                    ways.push(Way::Untested(effect.block, None))
                }
                Some(value) if !self.follows_store(effect, value, &nearest) => return None,
                _ => {}
            }
        }
        self.effects_in(nearest.table, region)
            .into_iter()
            .all(lowers)
            .then(|| Once {
                block,
                span: take.span.clone(),
                reason: Reason::Settles,
                cell,
                ways,
                blanks: Vec::new(),
            })
    }

    /// The part by which `heap` gives its least item first.
    fn order_of(&self, heap: Id, order: Option<usize>) -> Option<usize> {
        use Operation::*;
        if self.sources.is_always(heap, |kind| kind == Kind::Heap) {
            return order;
        }
        let mut uses = self
            .flow
            .charges
            .iter()
            .filter(|each| self.sources.may_be_same(each.subject, heap));
        uses.all(|each| {
            matches!(
                each.work,
                Work::Library(HeapPush | HeapPop | Heapify) | Work::Whole
            )
        })
        .then_some(0)
    }

    /// Whether `effect` puts a smaller distance into the table, but none below that of the nearest.
    fn lowers(&self, effect: &Effect, nearest: &Nearest) -> bool {
        let (flow, block) = (self.flow, &self.flow.blocks[effect.block]);
        let (
            Change::Set {
                value,
                old: Some(old),
                ..
            },
            Start::Branch(test, holds, _),
        ) = (effect.change, flow.blocks[nearest.block].start)
        else {
            return false;
        };
        // The table still holds the distance of the nearest, as nothing can beat that.
        let is_own = |id: Id| match *flow.expr(id) {
            Expr::Read(Reading::Cell, table, key) => {
                (table, key) == (nearest.table, nearest.vertex)
            }
            _ => id == nearest.distance,
        };
        let is_weight = |id: Id| self.is_weight(id);
        let is_further = match flow.expr(value) {
            &Expr::Offset(base, 0..) => is_own(base),
            Expr::Computed(Arithmetic::Add | Arithmetic::Max, both) if let [a, b] = both[..] => {
                is_own(a) && is_weight(b) || is_own(b) && is_weight(a)
            }
            _ => false,
        };
        is_further && block.knows(test, holds) && block.knows(Test::Less(value, old), true)
    }

    /// What is given is taken not to be negative.
    fn is_weight(&self, id: Id) -> bool {
        self.sources.of(id).iter().all(|source| match source {
            Source::Given(..) => true,
            Source::Value(id) => self.flow.constant(*id) >= Some(0),
        })
    }

    /// Whether `item` is the only one that is pushed for a distance that is stored in the same block.
    fn follows_store(&self, push: &Effect, item: Id, nearest: &Nearest) -> bool {
        let flow = self.flow;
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
