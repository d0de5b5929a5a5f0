//! What is known of the nodes of lists and trees on one path.
//!
//! The *size* of a node is how many nodes its links lead to, itself included. Null has size 0.

use std::collections::{BTreeMap, BTreeSet};

use super::poly::{Poly, Symbol};
use crate::machine::code::Var;

/// Names a node, or null. Two may name the same one. Of one that is not in the heap, nothing is known.
pub(crate) type NodeId = usize;

pub(crate) const NULL: NodeId = 0;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Node {
    /// `None` if its links may lead into a ring, or to one node by two ways.
    pub size: Option<Poly>,
    /// Either all its links, or none.
    pub links: BTreeMap<Var, NodeId>,
    /// The sizes of the nodes that it was reached from, as far as those are symbols.
    pub above: Vec<Symbol>,
}

/// How one node stands to another. A node reaches itself, and null reaches nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Relation {
    pub may_reach: bool,
    /// Whether some node may be reached from both.
    pub may_share: bool,
    /// Also true if the other is null.
    pub must_reach: bool,
}

/// A number that is kept for a list, a stack or a queue of nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    /// The sum of their sizes.
    Total,
    /// The same, of those that the `for` loop at this place in the text has yet to take.
    Unread(usize),
    /// The sum of 1 and the size that this link leads to.
    Along(Var),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Worklist {
    pub weights: BTreeMap<Weight, Poly>,
    pub layout: Layout,
    /// The node that was last looked at, and whether at the front.
    pub seen: Option<(NodeId, bool)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Layout {
    pub has_null: bool,
    /// If the items are tuples, the position of the node and the number of parts.
    pub part: Option<(usize, usize)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Heap {
    pub nodes: BTreeMap<NodeId, Node>,
    /// Kept only for code that changes links. A pair that is missing is [`Relation::APART`].
    relations: BTreeMap<(NodeId, NodeId), Relation>,
    /// By the collection's [`ObjectId`](super::state::ObjectId).
    pub worklists: BTreeMap<usize, Worklist>,
    /// Nodes that are kept even if no variable holds them.
    pub pinned: Vec<NodeId>,
    /// In a recursion, stands for every node that the running call was not given.
    pub outside: Option<NodeId>,
    /// Rises whenever a link may have changed.
    pub version: usize,
}

impl Relation {
    pub const APART: Relation = Relation {
        may_reach: false,
        may_share: false,
        must_reach: false,
    };
    pub const UNKNOWN: Relation = Relation {
        may_reach: true,
        may_share: true,
        must_reach: false,
    };
    pub const TO_NULL: Relation = Relation {
        must_reach: true,
        ..Relation::APART
    };
    pub const REACHES: Relation = Relation {
        must_reach: true,
        ..Relation::UNKNOWN
    };

    /// What is known if either holds.
    pub fn or(self, other: Relation) -> Relation {
        Relation {
            may_reach: self.may_reach || other.may_reach,
            may_share: self.may_share || other.may_share,
            must_reach: self.must_reach && other.must_reach,
        }
    }
}

impl Heap {
    pub fn ids(&self) -> Vec<NodeId> {
        self.nodes.keys().copied().collect()
    }

    pub fn size(&self, id: NodeId) -> Option<Poly> {
        match id {
            NULL => Some(Poly::default()),
            _ => self.nodes.get(&id)?.size.clone(),
        }
    }

    pub fn relation(&self, from: NodeId, to: NodeId) -> Relation {
        let is_known = |id| self.nodes.contains_key(&id);
        match (from, to) {
            (_, NULL) => Relation::TO_NULL,
            (NULL, _) => Relation::APART,
            _ if !is_known(from) || !is_known(to) => Relation::UNKNOWN,
            _ if from == to => Relation::REACHES,
            _ => *self.relations.get(&(from, to)).unwrap_or(&Relation::APART),
        }
    }

    pub fn relate(&mut self, from: NodeId, to: NodeId, relation: Relation) {
        if relation == Relation::APART {
            self.relations.remove(&(from, to));
        } else if from != to && from != NULL && to != NULL {
            self.relations.insert((from, to), relation);
        }
    }

    pub fn edit(&mut self, id: NodeId, change: impl FnOnce(&mut Node)) {
        self.nodes.entry(id).and_modify(change);
    }

    /// Notes that a link has changed, which no worklist and no way down outlasts.
    pub fn note_relinking(&mut self) {
        self.version += 1;
        self.worklists.clear();
        self.nodes.values_mut().for_each(|node| node.above.clear());
    }

    /// Forgets the nodes that no known link leads to from `roots`.
    pub fn keep_only(&mut self, mut roots: Vec<NodeId>) {
        let seen = self.worklists.values().filter_map(|list| list.seen);
        roots.extend(seen.map(|(id, _)| id).chain(self.pinned.iter().copied()));
        roots.extend(self.outside);
        let mut kept = BTreeSet::new();
        while let Some(id) = roots.pop() {
            if let Some(node) = self.nodes.get(&id).filter(|_| kept.insert(id)) {
                roots.extend(node.links.values());
            }
        }
        self.nodes.retain(|id, _| kept.contains(id));
        self.relations
            .retain(|(from, to), _| kept.contains(from) && kept.contains(to));
    }

    /// Keeps only what `other` knows too.
    pub fn join(&mut self, other: &Heap) {
        self.nodes.retain(|id, node| {
            let Some(theirs) = other.nodes.get(id) else {
                return false;
            };
            node.size.take_if(|size| theirs.size.as_ref() != Some(size));
            if node.links != theirs.links {
                node.links.clear();
            }
            node.above.retain(|symbol| theirs.above.contains(symbol));
            true
        });
        for from in self.ids() {
            for to in self.ids() {
                self.relate(
                    from,
                    to,
                    self.relation(from, to).or(other.relation(from, to)),
                );
            }
        }
        self.worklists
            .retain(|object, list| other.worklists.get(object) == Some(list));
        self.version = self.version.max(other.version);
    }
}
