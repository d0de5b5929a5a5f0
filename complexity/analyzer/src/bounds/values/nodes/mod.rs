//! Linked lists and trees on symbols: a node is followed as its size, which each link lowers.
//!
//! `relinking` changes a link, `worklists` follows nodes through stacks and queues, `carried` takes
//! them round a loop, and `calls` through a recursion.

mod calls;
pub(in crate::bounds) mod carried;
mod relinking;
mod worklists;

use std::collections::BTreeMap;

use complexity_syntax::Span;

use super::{Evaluator, Followed, Outcomes, Results, give_up};
use crate::bounds::symbolic::facts::learn;
use crate::bounds::symbolic::heap::{NULL, Node, NodeId, Relation};
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{State, SymbolicValue};
use crate::machine::code::{Test, Var};

impl SymbolicValue {
    /// The node that it is. Other data may be any node, so they get a name that is in no heap.
    pub fn as_node(&self) -> NodeId {
        match self {
            SymbolicValue::Null => NULL,
            SymbolicValue::Node(id) => *id,
            _ => NodeId::MAX,
        }
    }

    fn of_node(id: NodeId) -> SymbolicValue {
        match id {
            NULL => SymbolicValue::Null,
            _ => SymbolicValue::Node(id),
        }
    }

    pub fn nodes(&self) -> Vec<NodeId> {
        match self {
            SymbolicValue::Node(id) => vec![*id],
            SymbolicValue::Tuple(parts) => parts.iter().flat_map(Self::nodes).collect(),
            _ => Vec::new(),
        }
    }
}

impl State {
    /// Forgets the nodes that no variable leads to.
    pub fn forget_unheld_nodes(&mut self) {
        if self.heap.nodes.is_empty() && self.heap.worklists.is_empty() {
            return;
        }
        let held = self.variables.values().flat_map(SymbolicValue::nodes);
        let worklists = &mut self.heap.worklists;
        worklists.retain(|object, _| self.contents.contains_key(object));
        self.heap.keep_only(held.collect());
    }
}

impl Evaluator<'_> {
    /// A node that shares nothing with any other.
    pub fn add_node(&mut self, state: &mut State, size: Option<Poly>) -> NodeId {
        self.nodes += 1;
        let node = Node {
            size,
            ..Node::default()
        };
        state.heap.nodes.insert(self.nodes, node);
        self.nodes
    }

    /// A node that may stand in any way to the others.
    pub fn add_any_node(&mut self, state: &mut State, size: Option<Poly>) -> NodeId {
        let id = self.add_node(state, size);
        for other in self.related(state) {
            state.heap.relate(id, other, Relation::UNKNOWN);
            state.heap.relate(other, id, Relation::UNKNOWN);
        }
        id
    }

    /// The nodes whose relations matter, which is none unless the code changes a link.
    fn related(&self, state: &State) -> Vec<NodeId> {
        if self.code.structures.relinks {
            state.heap.ids()
        } else {
            Vec::new()
        }
    }

    /// Puts a value into the heap, if it is not there.
    fn adopt(&mut self, state: &mut State, value: &SymbolicValue) -> NodeId {
        match value.as_node() {
            id if id == NULL || state.heap.nodes.contains_key(&id) => id,
            _ => self.add_any_node(state, None),
        }
    }

    fn is_null(&self, state: &State, id: NodeId) -> bool {
        let size = state.heap.size(id);
        size.is_some_and(|size| self.symbols.proves(&state.facts, &-&size))
    }

    fn is_not_null(&self, state: &State, id: NodeId) -> bool {
        let size = state.heap.size(id);
        size.is_some_and(|size| self.symbols.proves(&state.facts, &size.plus(-1)))
    }

    /// The heap's relation, with what the sizes add to it.
    fn relation(&self, state: &State, from: NodeId, to: NodeId) -> Relation {
        let mut relation = state.heap.relation(from, to);
        if self.is_null(state, to) {
            return Relation::TO_NULL;
        }
        if relation.may_share && self.is_null(state, from) {
            return Relation::APART;
        }
        if relation.may_reach
            && !relation.must_reach
            && let (Some(mine), Some(theirs)) = (state.heap.size(from), state.heap.size(to))
        {
            let lead = (&theirs - &mine).plus(-1);
            relation.may_reach = !self.symbols.proves(&state.facts, &lead);
        }
        relation
    }

    /// The path on which `value` is a node. To ask null for a field ends the program.
    fn dereferenced(&mut self, value: &SymbolicValue, mut state: State) -> Option<(State, NodeId)> {
        let id = self.adopt(&mut state, value);
        match state.heap.size(id) {
            Some(size) => Some((self.assuming(&state, &[size.plus(-1)])?, id)),
            None => Some((state, id)),
        }
    }

    /// Gives a node that is not null its children, which share the rest of its size between them.
    fn unfold(&mut self, state: &mut State, id: NodeId, link: Var) -> BTreeMap<Var, NodeId> {
        let node = state.heap.nodes.get(&id).cloned().unwrap_or_default();
        let Some(sort) = self
            .code
            .structures
            .sort(link)
            .filter(|_| node.links.is_empty())
        else {
            return node.links;
        };
        let (mut rest, mut children) = (node.size.as_ref().map(|size| size.plus(-1)), Vec::new());
        for (place, &link) in sort.links.iter().enumerate() {
            let is_empty = rest.as_ref().and_then(Poly::as_constant) == Some(0);
            let size = match &mut rest {
                Some(rest) if !is_empty && place + 1 < sort.links.len() => {
                    let size = Poly::of(self.symbols.count(""));
                    *rest = &*rest - &size;
                    learn(&mut state.facts, rest);
                    Some(size)
                }
                last => last.clone(),
            };
            let child = if is_empty {
                NULL
            } else {
                self.add_child(state, id, size, sort.links.len() == 1)
            };
            let mut above = node.above.clone();
            above.extend(node.size.as_ref().and_then(Poly::as_symbol));
            state.heap.edit(child, |child| child.above = above);
            children.push((link, child));
        }
        if node.size.is_some() {
            for &(_, a) in &children {
                (children.iter()).for_each(|&(_, b)| state.heap.relate(a, b, Relation::APART));
            }
        }
        let children = BTreeMap::from_iter(children);
        state.heap.edit(id, |node| node.links = children.clone());
        children
    }

    fn add_child(
        &mut self,
        state: &mut State,
        parent: NodeId,
        size: Option<Poly>,
        is_only_child: bool,
    ) -> NodeId {
        let (others, has_no_ring) = (self.related(state), size.is_some());
        let child = self.add_node(state, size);
        for other in others {
            let heap = &mut state.heap;
            let (down, up) = (heap.relation(parent, other), heap.relation(other, parent));
            let from_child = Relation {
                may_reach: down.may_reach && !(up.must_reach && has_no_ring),
                must_reach: down.must_reach && !up.may_reach && is_only_child,
                ..down
            };
            let to_child = Relation {
                may_reach: up.may_share,
                ..up
            };
            heap.relate(child, other, from_child);
            heap.relate(other, child, to_child);
        }
        child
    }

    pub fn load(&mut self, field: Var, record: &SymbolicValue, state: State) -> Results {
        let Some((mut state, id)) = self.dereferenced(record, state) else {
            return Vec::new();
        };
        let value = if self.code.structures.is_link(field) {
            let child = self.unfold(&mut state, id, field).get(&field).copied();
            child.map_or(SymbolicValue::Data, SymbolicValue::of_node)
        } else {
            SymbolicValue::Data
        };
        vec![(state, value)]
    }

    pub fn store(
        &mut self,
        field: Var,
        [record, value]: [&SymbolicValue; 2],
        state: State,
        span: &Span,
    ) -> Followed<Results> {
        if !self.is_short(&state, value) {
            return give_up(span, "a collection that is kept in a node is not supported");
        }
        let Some((mut state, id)) = self.dereferenced(record, state) else {
            return Ok(Vec::new());
        };
        if self.code.structures.is_link(field) {
            let target = self.adopt(&mut state, value);
            self.relink(&mut state, id, field, target);
        }
        Ok(vec![(state, SymbolicValue::Null)])
    }

    /// `None` unless the test is about a node whose size is known.
    pub fn test_nodes(
        &self,
        test: &Test,
        values: &[SymbolicValue],
        state: &State,
    ) -> Option<Outcomes> {
        use SymbolicValue::{Node, Null};
        let (id, if_null) = match (test, values) {
            (Test::IsNull(_), [Node(id)])
            | (Test::Equal(..), [Node(id), Null] | [Null, Node(id)]) => (*id, true),
            (Test::IsTrue(_), [Node(id)]) => (*id, false),
            (Test::Equal(..), [Node(a), Node(b)]) => {
                let lead = &state.heap.size(*a)? - &state.heap.size(*b)?;
                let same = self.assuming(state, &[-&lead, lead]);
                let different = (a != b).then(|| (state.clone(), false));
                return Some(Vec::from_iter(
                    same.map(|state| (state, true)).into_iter().chain(different),
                ));
            }
            _ => return None,
        };
        let Some(size) = state.heap.size(id) else {
            return Some(vec![(state.clone(), true), (state.clone(), false)]);
        };
        let cases = self.split(state, &-&size).into_iter();
        Some(Vec::from_iter(
            cases.map(|(state, is_null)| (state, is_null == if_null)),
        ))
    }
}
