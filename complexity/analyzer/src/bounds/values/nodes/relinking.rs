//! What a new link does to the sizes of the nodes, and to which of them reach which.

use crate::bounds::symbolic::facts::learn;
use crate::bounds::symbolic::heap::{Heap, NULL, NodeId, Relation};
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::State;
use crate::bounds::values::Evaluator;
use crate::machine::code::Var;

/// One link of `node`, which led to `old` and now leads to `new`.
#[derive(Clone, Copy)]
struct Relink {
    node: NodeId,
    old: NodeId,
    new: NodeId,
}

impl Evaluator<'_> {
    pub(super) fn relink(&mut self, state: &mut State, node: NodeId, link: Var, new: NodeId) {
        let mut links = self.unfold(state, node, link);
        let old = links.insert(link, new).unwrap_or(NULL);
        if old == new {
            return;
        }
        self.sharpen(state, &[node, old, new]);
        self.touches_outside |= self.may_be_outside(state, node) || self.may_be_outside(state, new);
        let (before, change) = (state.heap.clone(), Relink { node, old, new });
        let reaches_node = |id: &NodeId| before.relation(*id, node).may_reach;
        let above = Vec::from_iter(before.ids().into_iter().filter(reaches_node));
        let heap = &mut state.heap;
        heap.note_relinking();
        for &id in &above {
            heap.edit(id, |known| {
                known.size = None;
                if before.relation(node, id).may_reach {
                    known.links.clear();
                }
            });
            for other in before.ids() {
                let relation = if id == node {
                    through_children(&before, node, links.values().copied(), other)
                } else {
                    change.relation(&before, id, other)
                };
                relate_both_ways(heap, id, other, relation);
            }
        }
        heap.edit(node, |known| known.links = links);
        self.add_up_sizes(state);
        let is_list = !self.code.structures.is_tree(link);
        for id in above {
            // A tree stays one if nothing comes into it that is in it somewhere else.
            let stays_tree = is_list
                || before.relation(node, new).must_reach
                || !before.relation(id, new).may_share;
            if stays_tree && state.heap.size(id).is_none() {
                let size = self.size_above(state, &before, id, change);
                state.heap.edit(id, |known| known.size = size);
            }
        }
    }

    /// Writes into the heap what the sizes say of these nodes, before the sizes change.
    pub(super) fn sharpen(&self, state: &mut State, ids: &[NodeId]) {
        for &id in ids.iter().filter(|&&id| id != NULL) {
            for other in self.related(state) {
                for (from, to) in [(id, other), (other, id)] {
                    let relation = self.relation(state, from, to);
                    state.heap.relate(from, to, relation);
                }
            }
        }
    }

    /// Gives back a size to each node whose children are trees with nothing in common.
    pub fn add_up_sizes(&self, state: &mut State) {
        let heap = &mut state.heap;
        let sum = |heap: &Heap, id: NodeId| {
            let node = heap.nodes.get(&id).filter(|node| node.size.is_none())?;
            let children = Vec::from_iter(node.links.values().copied());
            let mut total = (!children.is_empty()).then(|| Poly::constant(1))?;
            for (place, &child) in children.iter().enumerate() {
                let shares = |&other: &NodeId| heap.relation(child, other).may_share;
                if heap.relation(child, id).may_reach || children[..place].iter().any(shares) {
                    return None;
                }
                total = &total + &heap.size(child)?;
            }
            Some((id, total))
        };
        while let Some((id, size)) = heap.ids().into_iter().find_map(|id| sum(heap, id)) {
            heap.edit(id, |node| node.size = Some(size));
        }
    }

    /// The new size of `id`, which may lead to the node that has changed.
    fn size_above(
        &self,
        state: &mut State,
        before: &Heap,
        id: NodeId,
        Relink { node, new, .. }: Relink,
    ) -> Option<Poly> {
        let size = before.size(id)?;
        let gain = &state.heap.size(node)? - &before.size(node)?;
        let changed = &size + &gain;
        if before.relation(id, node).must_reach {
            learn(&mut state.facts, &(&size - &before.size(node)?));
            return Some(changed);
        }
        let proves = |fact: &Poly| self.symbols.proves(&state.facts, fact);
        let floor = Poly::constant(proves(&size.plus(-1)).into());
        let (least, most) = if proves(&gain) {
            (size, changed)
        } else if proves(&-&gain) {
            (changed, size)
        } else {
            (floor.clone(), &size + &before.size(new)?)
        };
        let size = self.within(state, &least, &most);
        learn(&mut state.facts, &(&size - &floor));
        Some(size)
    }
}

/// To share is the same from both sides.
pub(super) fn relate_both_ways(heap: &mut Heap, from: NodeId, to: NodeId, relation: Relation) {
    heap.relate(from, to, relation);
    let back = Relation {
        may_share: relation.may_share,
        ..heap.relation(to, from)
    };
    heap.relate(to, from, back);
}

/// How `node` stands to `other`, now that it has just these children.
fn through_children(
    before: &Heap,
    node: NodeId,
    children: impl Iterator<Item = NodeId>,
    other: NodeId,
) -> Relation {
    let is_above = before.relation(other, node).may_reach;
    let mut relation = Relation {
        may_reach: is_above && before.relation(node, other).may_reach,
        may_share: is_above,
        must_reach: false,
    };
    for child in children {
        let theirs = before.relation(child, other);
        relation.may_reach |= theirs.may_reach;
        relation.may_share |= theirs.may_share;
        relation.must_reach |= theirs.must_reach && !before.relation(child, node).may_reach;
    }
    relation
}

impl Relink {
    /// How `above`, which may lead to the node that has changed, now stands to `other`.
    fn relation(self, before: &Heap, above: NodeId, other: NodeId) -> Relation {
        let Relink { node, old, new } = self;
        let (known, added) = (before.relation(above, other), before.relation(new, other));
        let is_on_the_way = before.relation(above, node).must_reach;
        // In a tree, the old link was the only way to what lay behind it.
        let is_cut_off = is_on_the_way
            && before.size(above).is_some()
            && before.relation(old, other).must_reach
            && other != node;
        let keeps_way = other == node || !before.relation(old, other).may_reach;
        let gains_way = is_on_the_way && !before.relation(new, node).may_reach;
        Relation {
            may_reach: added.may_reach || known.may_reach && !is_cut_off,
            may_share: added.may_share || known.may_share && !is_cut_off,
            must_reach: known.must_reach && keeps_way || added.must_reach && gains_way,
        }
    }
}
