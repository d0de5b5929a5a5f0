//! The heap at the two ends of a recursive call, which can touch only what its arguments lead to.

use std::collections::{BTreeMap, BTreeSet};

use super::relinking::relate_both_ways;
use crate::bounds::symbolic::heap::{NULL, NodeId, Relation};
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{State, SymbolicValue};
use crate::bounds::values::Evaluator;
use crate::machine::code::Var;

/// How the nodes that a call is given, taken together, stand to each other node.
pub(crate) struct Footprint(BTreeMap<NodeId, Relation>);

impl State {
    /// Keeps of the heap only what a routine can get at through these variables.
    pub fn narrow_heap(&mut self, visible: &BTreeSet<Var>) {
        let roots = visible.iter().flat_map(|&var| self.get(var).nodes());
        let roots = roots.collect();
        self.heap.worklists.clear();
        (self.heap.pinned, self.heap.outside) = (Vec::new(), None);
        self.heap.keep_only(roots);
    }
}

impl Evaluator<'_> {
    /// Keeps in mind what the parameters start as, and adds a node for all that they do not lead to.
    pub fn pin_parameters(&mut self, state: &mut State, parameters: &[Var]) {
        if self.code.structures.relinks {
            let given = parameters.iter().map(|&var| state.get(var).as_node());
            state.heap.pinned = given.collect();
            state.heap.outside = Some(self.add_node(state, None));
        }
    }

    /// Whether the node may be, or lead to, one that the running call was not given.
    pub fn may_be_outside(&self, state: &State, id: NodeId) -> bool {
        let outside = state.heap.outside;
        outside.is_some_and(|outside| state.heap.relation(outside, id).may_share)
    }

    /// That of a call with these values, or with `None` of one that may touch anything.
    pub fn footprint(&mut self, state: &mut State, given: Option<&[SymbolicValue]>) -> Footprint {
        let roots = given.map_or(vec![NodeId::MAX], |values| {
            values.iter().flat_map(SymbolicValue::nodes).collect()
        });
        self.sharpen(state, &roots);
        let together = |id: NodeId| {
            let each = roots.iter().map(|&root| self.relation(state, root, id));
            let relation = each.fold(Relation::APART, Relation::or);
            (id, relation)
        };
        Footprint(self.related(state).into_iter().map(together).collect())
    }

    /// Any link in the footprint may now lead anywhere in it.
    pub fn relink_within(&mut self, state: &mut State, Footprint(footprint): &Footprint) {
        state.heap.note_relinking();
        for (&id, own) in footprint.iter().filter(|(_, own)| own.may_share) {
            self.touches_outside |= state.heap.outside == Some(id);
            state.heap.edit(id, |node| {
                node.size = None;
                if own.may_reach {
                    node.links.clear();
                }
            });
            for (&other, theirs) in footprint {
                let known = state.heap.relation(id, other);
                let relation = Relation {
                    must_reach: known.must_reach && !theirs.may_reach,
                    ..known.or(*theirs)
                };
                relate_both_ways(&mut state.heap, id, other, relation);
            }
        }
    }

    /// A node that a call hands back: one in its footprint, or a new one that leads there.
    pub fn add_node_within(
        &mut self,
        state: &mut State,
        Footprint(footprint): &Footprint,
        size: Option<Poly>,
    ) -> SymbolicValue {
        let id = self.add_any_node(state, size);
        for (&other, &relation) in footprint {
            let back = Relation {
                may_reach: relation.may_share,
                ..relation
            };
            state.heap.relate(id, other, relation);
            state.heap.relate(other, id, back);
        }
        SymbolicValue::Node(id)
    }

    /// Gives a node that a call was given the size that it has afterwards.
    pub fn resize_node(&self, state: &mut State, value: &SymbolicValue, size: Poly) {
        if value.as_node() != NULL {
            (state.heap).edit(value.as_node(), |node| node.size = Some(size));
        }
    }
}
