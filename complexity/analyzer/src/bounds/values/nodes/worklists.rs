//! Stacks and queues of nodes, followed as the sum of the sizes of the nodes in them.
//!
//! A pass that takes a node out and puts its children in lowers that sum by 1.

use complexity_syntax::Span;

use crate::bounds::symbolic::facts::learn;
use crate::bounds::symbolic::heap::{Layout, NULL, NodeId, Weight, Worklist};
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{ObjectId, State, SymbolicValue};
use crate::bounds::values::{Evaluator, Method};
use crate::library::{Effect, Kind, Operation};

impl Layout {
    fn item(self, node: NodeId) -> SymbolicValue {
        let node = SymbolicValue::of_node(node);
        let Some((position, count)) = self.part else {
            return node;
        };
        let mut parts = vec![SymbolicValue::Data; count];
        parts[position] = node;
        SymbolicValue::Tuple(parts)
    }
}

impl Worklist {
    /// Its items have moved, so a `for` loop may take one twice.
    fn stop_reading(&mut self) {
        self.weights
            .retain(|weight, _| !matches!(weight, Weight::Unread(_)));
    }
}

impl Evaluator<'_> {
    /// What is known of the nodes in a collection. An empty one is a worklist of any layout.
    pub(super) fn worklist(&self, state: &State, object: ObjectId) -> Option<Worklist> {
        let is_empty = state.contents.get(&object)?.length == Poly::default();
        let known = state.heap.worklists.get(&object).cloned();
        known.or_else(|| is_empty.then(|| self.empty_worklist()))
    }

    fn empty_worklist(&self) -> Worklist {
        let link = self.code.structures.followed_after_pop;
        let weight = link
            .filter(|_| self.method > Method::Plain)
            .map_or(Weight::Total, Weight::Along);
        Worklist {
            weights: [(weight, Poly::default())].into(),
            ..Worklist::default()
        }
    }

    /// Starts to follow a collection that is made of these items.
    pub fn list_nodes(&mut self, state: &mut State, object: ObjectId, items: &[SymbolicValue]) {
        let has_node = items.iter().any(|item| !item.nodes().is_empty());
        if has_node && !self.objects[object].kind.is_unique() {
            let mut list = Some(self.empty_worklist());
            for (place, item) in items.iter().enumerate() {
                list = list.and_then(|list| self.pushed(state, list, item, place == 0));
            }
            state.heap.worklists.extend(list.map(|list| (object, list)));
        }
    }

    /// Does an operation's work on a worklist, before its length changes. Gives the better `result`.
    pub fn through_worklist(
        &mut self,
        operation: Operation,
        (subject, rest): (ObjectId, &[SymbolicValue]),
        mut result: SymbolicValue,
        state: &mut State,
    ) -> SymbolicValue {
        use Operation::*;
        let kind = self.objects[subject].kind;
        if self.code.structures.is_empty() || kind.is_unique() {
            return result;
        }
        let is_empty = state.length(subject) == Poly::default();
        let mut list = self.worklist(state, subject);
        match (operation, rest, &mut list) {
            (Push | PushFront | HeapPush, [item], Some(known)) => {
                let keeps_front = operation == Push && kind != Kind::Heap;
                known.seen.take_if(|seen| !(seen.1 && keeps_front));
                if !keeps_front {
                    known.stop_reading();
                }
                list = list.and_then(|list| self.pushed(state, list, item, is_empty));
            }
            (First | Last, [], Some(list)) => {
                let node = self.pick(state, list, operation == First);
                list.seen = Some((node, operation == First));
                result = list.layout.item(node);
            }
            (Pop | PopFront | HeapPop | RemoveAt, _, Some(list)) => {
                if !rest.is_empty() || operation == HeapPop {
                    list.seen = None;
                }
                let node = self.pick(state, list, operation == PopFront);
                list.seen = None;
                list.stop_reading();
                self.shift(state, list, node, -1);
                result = list.layout.item(node);
            }
            (Extend, [SymbolicValue::Object(more)], _) => {
                let more = self.worklist(state, *more);
                list = list
                    .zip(more)
                    .and_then(|(list, more)| joined(list, &more, is_empty));
            }
            (Collect(_) | Copy, [], Some(list)) => {
                let copies = result.objects().into_iter();
                let copies = copies.filter(|&copy| !self.objects[copy].kind.is_unique());
                (state.heap.worklists).extend(copies.map(|copy| (copy, list.clone())));
                return result;
            }
            (Set | Fill | Reverse | Sort | Heapify, ..) => list = None,
            _ if operation.effect(kind) == Effect::Keeps => return result,
            _ => list = None,
        }
        let worklists = &mut state.heap.worklists;
        worklists.retain(|&other, _| !self.may_share(subject, other));
        worklists.extend(list.map(|list| (subject, list)));
        result
    }

    /// A `for` loop starts, which takes each of the nodes once.
    pub fn start_reading(&mut self, state: &mut State, object: ObjectId, span: &Span) {
        if let Some(list) = state.heap.worklists.get_mut(&object)
            && let Some(total) = list.weights.get(&Weight::Total).cloned()
        {
            list.weights.insert(Weight::Unread(span.start), total);
        }
    }

    /// The next item of that loop, if it is a node.
    pub fn read_node(
        &mut self,
        state: &mut State,
        object: ObjectId,
        span: &Span,
    ) -> Option<SymbolicValue> {
        let list = state.heap.worklists.get(&object)?;
        let (layout, weight) = (list.layout, Weight::Unread(span.start));
        let unread = list.weights.get(&weight)?.clone();
        let size = self.within(state, &Poly::constant((!layout.has_null).into()), &unread);
        let list = state.heap.worklists.get_mut(&object)?;
        list.weights.insert(weight, &unread - &size);
        Some(layout.item(self.add_any_node(state, Some(size))))
    }

    /// A worklist that is found to be empty weighs nothing.
    pub fn note_empty_worklists(&self, state: &mut State) {
        for (&object, list) in &state.heap.worklists {
            let length = state.contents.get(&object).map(|known| &known.length);
            if length.is_some_and(|length| self.symbols.proves(&state.facts, &-length)) {
                (list.weights.values()).for_each(|weight| learn(&mut state.facts, &-weight));
            }
        }
    }

    fn pushed(
        &mut self,
        state: &mut State,
        mut list: Worklist,
        item: &SymbolicValue,
        is_first: bool,
    ) -> Option<Worklist> {
        let (node, part) = match item {
            SymbolicValue::Tuple(parts) if item.is_small() => {
                let is_node = |part: &SymbolicValue| matches!(part, SymbolicValue::Node(_));
                let position = parts.iter().position(is_node)?;
                (parts[position].as_node(), Some((position, parts.len())))
            }
            SymbolicValue::Null if is_first => return None,
            _ => (item.as_node(), None),
        };
        state.heap.size(node)?;
        if !is_first && part != list.layout.part {
            return None;
        }
        list.layout = Layout {
            has_null: list.layout.has_null || !self.is_not_null(state, node),
            part,
        };
        self.shift(state, &mut list, node, 1);
        Some(list)
    }

    /// The node at one end, which is any of them unless it was just looked at.
    fn pick(&mut self, state: &mut State, list: &Worklist, is_front: bool) -> NodeId {
        if let Some((node, _)) = list.seen.filter(|seen| seen.1 == is_front) {
            return node;
        }
        let least = Poly::constant((!list.layout.has_null).into());
        let total = list.weights.get(&Weight::Total);
        let size = match total {
            Some(total) => self.within(state, &least, total),
            None => &self.any_length() + &least,
        };
        let node = self.add_any_node(state, Some(size));
        self.shift(state, &mut list.clone(), node, -1);
        node
    }

    /// Adds a node to each weight, or takes it off. A weight that cannot be followed goes.
    fn shift(&mut self, state: &mut State, list: &mut Worklist, node: NodeId, sign: i128) {
        let has_null = list.layout.has_null || node == NULL;
        list.weights.retain(|weight, sum| {
            let share = match *weight {
                Weight::Along(_) if has_null => None,
                Weight::Along(link) => {
                    let child = self.unfold(state, node, link).get(&link).copied();
                    child.and_then(|child| Some(state.heap.size(child)?.plus(1)))
                }
                _ => state.heap.size(node),
            };
            share.is_some_and(|share| {
                *sum = &*sum + &share.scaled(sign);
                if sign < 0 {
                    learn(&mut state.facts, sum);
                }
                true
            })
        });
    }
}

fn joined(mut list: Worklist, more: &Worklist, is_empty: bool) -> Option<Worklist> {
    let added = more.weights.get(&Weight::Total)?;
    if *added == Poly::default() && !more.layout.has_null {
        return Some(list);
    }
    (is_empty || list.layout.part == more.layout.part).then_some(())?;
    list.weights.retain(|weight, sum| {
        *sum = &*sum + added;
        !matches!(weight, Weight::Along(_))
    });
    list.layout.has_null |= more.layout.has_null;
    (list.layout.part, list.seen) = (more.layout.part, None);
    Some(list)
}
