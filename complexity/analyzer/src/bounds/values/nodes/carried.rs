//! What one pass of a loop, or one call of a recursion, hands on to the next of the heap.

use std::collections::{BTreeMap, BTreeSet};

use crate::bounds::symbolic::facts::learn;
use crate::bounds::symbolic::heap::{Layout, NodeId, Relation, Weight, Worklist};
use crate::bounds::symbolic::poly::{Poly, Symbol};
use crate::bounds::symbolic::state::{ObjectId, State, SymbolicValue};
use crate::bounds::values::Evaluator;
use crate::bounds::values::carried::{Carried, Form};
use crate::machine::code::Var;

/// How a node or a worklist is known from pass to pass.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Holder {
    /// It is whatever this variable holds.
    Var(Var),
    /// It is the same one each time.
    Fixed(usize),
}

/// A number of nodes that changes from pass to pass.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    Size(Holder),
    Weight(Holder, Weight),
}

/// All that may differ in the heap from one pass to the next.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct HeapChanges {
    relinks: bool,
    resized: BTreeSet<NodeId>,
    /// The nodes that may have no size.
    tangled: BTreeSet<Holder>,
    relations: BTreeMap<(Holder, Holder), Relation>,
    worklists: WorklistChanges,
}

/// For each worklist that changes, what is still known of it after a pass.
type WorklistChanges = BTreeMap<Holder, Option<(Layout, BTreeSet<Weight>)>>;

/// The variables that change, and that hold a node or a collection on every pass.
pub(crate) struct Changing {
    pub nodes: Vec<Var>,
    pub collections: Vec<Var>,
}

impl Holder {
    fn node(self, state: &State) -> NodeId {
        match self {
            Holder::Var(var) => state.get(var).as_node(),
            Holder::Fixed(id) => id,
        }
    }

    fn object(self, state: &State) -> Option<ObjectId> {
        match self {
            Holder::Var(var) => state.get(var).objects().first().copied(),
            Holder::Fixed(object) => Some(object),
        }
    }
}

impl Measure {
    /// Whether its nodes may go on to be those that `other` counts.
    pub fn may_feed(self, other: Measure) -> bool {
        match (self, other) {
            (_, Measure::Weight(_, Weight::Unread(_))) => false,
            (Measure::Size(Holder::Var(_)), Measure::Weight(..)) => true,
            (
                Measure::Weight(a, Weight::Total | Weight::Unread(_)),
                Measure::Weight(b, Weight::Total),
            ) => a != b,
            _ => false,
        }
    }

    /// Whether it leaves out the subtrees that have been walked.
    pub fn is_partial(self) -> bool {
        matches!(self, Measure::Weight(_, Weight::Along(_)))
    }
}

impl Changing {
    pub fn among(variables: &BTreeMap<Var, Form>) -> Changing {
        let with = |is_wanted: fn(&Form) -> bool| {
            let wanted = variables.iter().filter(|(_, form)| is_wanted(form));
            wanted.map(|(&var, _)| var).collect()
        };
        Changing {
            nodes: with(|form| *form == Form::Node),
            collections: with(|form| matches!(form, Form::Collection(_))),
        }
    }

    /// The holders of the nodes at the `head` of a pass.
    fn holders(&self, entry: &State, head: &State) -> Vec<Holder> {
        let ids = head.heap.ids().into_iter();
        let fixed = ids.filter(|id| entry.heap.nodes.contains_key(id));
        let vars = self.nodes.iter().copied().map(Holder::Var);
        vars.chain(fixed.map(Holder::Fixed)).collect()
    }
}

impl Evaluator<'_> {
    /// Gives `head`, whose variables are already those of any pass, the heap of any pass.
    pub fn generalise_heap(
        &mut self,
        (entry, head): (&State, &mut State),
        changes: &HeapChanges,
        changing: &Changing,
    ) -> Vec<(Measure, Symbol)> {
        if self.code.structures.is_empty() {
            return Vec::new();
        }
        if changes.relinks {
            head.heap.note_relinking();
            (head.heap.nodes.values_mut()).for_each(|node| node.links.clear());
        }
        (head.heap.worklists.values_mut()).for_each(|list| list.seen = None);
        head.forget_unheld_nodes();
        for &var in &changing.nodes {
            let node = self.add_node(head, None);
            head.set(var, SymbolicValue::Node(node));
        }
        let (holders, mut measures) = (changing.holders(entry, head), Vec::new());
        for &holder in &holders {
            let id = holder.node(head);
            if changes.tangled.contains(&holder) || entry.heap.size(holder.node(entry)).is_none() {
                head.heap.edit(id, |node| node.size = None);
            } else if holder != Holder::Fixed(id) || changes.resized.contains(&id) {
                let symbol =
                    self.symbols
                        .count(&self.named("nodes", head, &SymbolicValue::Node(id)));
                head.heap
                    .edit(id, |node| node.size = Some(Poly::of(symbol)));
                measures.push((Measure::Size(holder), symbol));
            }
        }
        for (from, to) in self.pairs(&holders, changes.relinks) {
            let first = self.relation(entry, from.node(entry), to.node(entry));
            let relation = first.or(*changes.relations.get(&(from, to)).unwrap_or(&first));
            let (from, to) = (from.node(head), to.node(head));
            head.heap.relate(from, to, relation);
            if let (true, Some(outer), Some(inner)) = (
                relation.must_reach,
                head.heap.size(from),
                head.heap.size(to),
            ) {
                learn(&mut head.facts, &(&outer - &inner));
            }
        }
        let mut worklists = changes.worklists.clone();
        for holder in changing.collections.iter().map(|&var| Holder::Var(var)) {
            // The first guess is that it stays the kind of worklist that it starts as.
            let first = holder
                .object(entry)
                .and_then(|it| entry.heap.worklists.get(&it));
            if let Some(first) = first {
                let guess = (first.layout, first.weights.keys().copied().collect());
                worklists.entry(holder).or_insert(Some(guess));
            }
        }
        self.generalise_worklists(entry, head, &worklists, &mut measures);
        measures
    }

    /// Those whose relation may change.
    fn pairs(&self, holders: &[Holder], relinks: bool) -> Vec<(Holder, Holder)> {
        let all = holders
            .iter()
            .flat_map(|&a| holders.iter().map(move |&b| (a, b)));
        let may_change = |pair: &(Holder, Holder)| {
            let is_fixed = matches!(pair, (Holder::Fixed(_), Holder::Fixed(_)));
            self.code.structures.relinks && pair.0 != pair.1 && (relinks || !is_fixed)
        };
        all.filter(may_change).collect()
    }

    /// Such as `nodes(p)`, if a variable of the text holds the value.
    fn named(&self, function: &str, state: &State, value: &SymbolicValue) -> String {
        let holders = state.variables.iter().filter(|(_, held)| *held == value);
        let mut names = holders.map(|(&var, _)| &self.code.variables[var].name);
        let name = names.find(|name| !name.is_empty());
        name.map_or(String::new(), |name| format!("{function}({name})"))
    }

    fn generalise_worklists(
        &mut self,
        entry: &State,
        head: &mut State,
        worklists: &WorklistChanges,
        measures: &mut Vec<(Measure, Symbol)>,
    ) {
        for (&holder, later) in worklists {
            let Some(object) = holder
                .object(head)
                .filter(|it| head.contents.contains_key(it))
            else {
                continue;
            };
            head.heap.worklists.remove(&object);
            let first = holder.object(entry).and_then(|it| self.worklist(entry, it));
            let (Some(first), Some((layout, weights))) = (first, later) else {
                continue;
            };
            let mut list = Worklist {
                layout: *layout,
                ..Worklist::default()
            };
            for &weight in weights.iter().filter(|it| first.weights.contains_key(it)) {
                let function = match weight {
                    Weight::Total => "nodes".into(),
                    Weight::Unread(_) => "unread".into(),
                    Weight::Along(link) => format!("{}_nodes", self.code.variables[link].name),
                };
                let name = self.named(&function, head, &SymbolicValue::Object(object));
                let symbol = self.symbols.count(&name);
                // Each item weighs at least 1.
                if matches!(weight, Weight::Along(_)) {
                    let spare = &Poly::of(symbol) - &head.length(object);
                    learn(&mut head.facts, &spare);
                }
                list.weights.insert(weight, Poly::of(symbol));
                measures.push((Measure::Weight(holder, weight), symbol));
            }
            head.heap.worklists.insert(object, list);
        }
    }

    pub fn read_measure(&self, measure: Measure, state: &State) -> Option<Poly> {
        match measure {
            Measure::Size(holder) => state.heap.size(holder.node(state)),
            Measure::Weight(holder, weight) => {
                let mut list = self.worklist(state, holder.object(state)?)?;
                list.weights.remove(&weight)
            }
        }
    }

    /// Adds whatever differs between `head` and the start of the `next` pass.
    pub fn note_heap_changes(
        &self,
        changes: &mut HeapChanges,
        changing: &Changing,
        [entry, head, next]: [&State; 3],
    ) {
        if self.code.structures.is_empty() {
            return;
        }
        changes.relinks |= next.heap.version != head.heap.version;
        let holders = changing.holders(entry, head);
        for &holder in &holders {
            let [before, after] = [head, next].map(|state| state.heap.size(holder.node(state)));
            match holder {
                Holder::Fixed(_) if !changes.relinks || before == after => {}
                Holder::Fixed(id) if after.is_some() => drop(changes.resized.insert(id)),
                _ if after.is_none() => drop(changes.tangled.insert(holder)),
                _ => {}
            }
        }
        for (from, to) in self.pairs(&holders, changes.relinks) {
            let known = head.heap.relation(from.node(head), to.node(head));
            let is_allowed = |relation: Relation| known.or(relation) == known;
            let (a, b) = (from.node(next), to.node(next));
            if !is_allowed(next.heap.relation(a, b)) {
                let relation = self.relation(next, a, b);
                if !is_allowed(relation) {
                    let noted = changes.relations.entry((from, to)).or_insert(relation);
                    *noted = noted.or(relation);
                }
            }
        }
        let objects = entry.contents.keys().copied().map(Holder::Fixed);
        for holder in objects.chain(changing.collections.iter().copied().map(Holder::Var)) {
            self.note_worklist(changes, holder, [entry, head, next]);
        }
    }

    fn note_worklist(&self, changes: &mut HeapChanges, holder: Holder, states: [&State; 3]) {
        let [first, before, after] = states.map(|state| {
            let object = holder.object(state)?;
            let is_empty = state.contents.get(&object)?.length == Poly::default();
            Some((self.worklist(state, object), is_empty))
        });
        let (Some((first, was_empty)), Some((before, _)), Some((after, is_empty))) =
            (first, before, after)
        else {
            return;
        };
        let weights = |list: &Option<Worklist>| {
            list.as_ref()
                .map(|list| (list.weights.clone(), list.layout))
        };
        let is_same = matches!(holder, Holder::Fixed(_)) && weights(&before) == weights(&after);
        let Some(first) = first.filter(|_| !(is_same || is_empty && was_empty)) else {
            return;
        };
        let known = changes.worklists.entry(holder).or_insert_with(|| {
            let layout = after
                .as_ref()
                .filter(|_| was_empty)
                .unwrap_or(&first)
                .layout;
            Some((layout, first.weights.keys().copied().collect()))
        });
        *known = known
            .take()
            .zip(after)
            .and_then(|((mut layout, mut kept), after)| {
                kept.retain(|weight| after.weights.contains_key(weight));
                layout.has_null |= after.layout.has_null;
                (is_empty || layout.part == after.layout.part).then_some((layout, kept))
            });
    }

    /// Whether the `next` pass starts further down a tree than the one whose size is `carried`.
    pub fn goes_down(&self, carried: &Carried, next: &State) -> bool {
        let Some(Measure::Size(Holder::Var(var))) = carried.nodes() else {
            return false;
        };
        let node = next.heap.nodes.get(&next.get(var).as_node());
        self.code.structures.is_tree(var)
            && node.is_some_and(|node| node.above.contains(&carried.symbol))
    }
}
