//! Which variables hold records of one sort, by Steensgaard's unification, and where values flow.

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::tree::Language;

use crate::library::Operation;
use crate::machine::code::{Action, Code, Operand, Primitive, RoutineId, Step, TOP, Var, flatten};

/// What a value can have inside it, apart from fields.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Inner {
    Item,
    Part(i64),
}

/// A field is one variable, whatever its record. The first places are the variables.
pub(super) struct Sorts {
    pub variables: usize,
    parent: Vec<usize>,
    inner: BTreeMap<usize, BTreeMap<Inner, usize>>,
    /// Each pair says that the second may get the value of the first, or something inside it.
    flows: BTreeSet<(Var, Var)>,
    /// A record, and a field that is used on it.
    uses: Vec<(Var, Var)>,
}

pub(super) fn steps(code: &Code) -> impl Iterator<Item = (RoutineId, &Step)> {
    let routines = code.routines.iter().enumerate();
    routines.flat_map(|(id, routine)| flatten(&routine.body).into_iter().map(move |s| (id, s)))
}

/// The field that JavaScript's `{ next: x }` or `a["next"]` names, if the text also uses it as one.
pub(super) fn field_named(code: &Code, key: &Operand) -> Option<Var> {
    let (Operand::Text(name), Language::JavaScript) = (key, code.language) else {
        return None;
    };
    let mut variables = code.variables.iter();
    variables.position(|variable| variable.is_field && *variable.name == **name)
}

impl Sorts {
    pub fn find(code: &Code) -> Sorts {
        let mut sorts = Sorts {
            variables: code.variables.len(),
            parent: (0..code.variables.len()).collect(),
            inner: BTreeMap::new(),
            flows: BTreeSet::new(),
            uses: Vec::new(),
        };
        for (_, step) in steps(code) {
            sorts.note(code, &step.action);
        }
        // The second argument of `ListNode(0, head)` can only be what the new node links to.
        for (_, step) in steps(code) {
            if let Action::Apply(made, Primitive::External, operands) = &step.action
                && let [Operand::Whole(_), Operand::Var(rest)] = operands[..]
                && !sorts.fields_of(sorts.of(*made)).is_empty()
            {
                sorts.copy(rest, *made);
            }
        }
        sorts
    }

    pub fn of(&self, mut place: usize) -> usize {
        while self.parent[place] != place {
            place = self.parent[place];
        }
        place
    }

    pub fn fields_of(&self, sort: usize) -> BTreeSet<Var> {
        let uses = self.uses.iter().filter(|(of, _)| self.of(*of) == sort);
        uses.map(|&(_, field)| field).collect()
    }

    /// Whether it is used as an array or a tuple.
    pub fn has_items(&self, sort: usize) -> bool {
        self.inner.contains_key(&sort)
    }

    /// Whether some collection or tuple holds it.
    pub fn is_item(&self, sort: usize) -> bool {
        let mut all = self.inner.values().flat_map(BTreeMap::values);
        all.any(|&place| self.of(place) == sort)
    }

    fn unite(&mut self, a: usize, b: usize) {
        let mut waiting = vec![(a, b)];
        while let Some((a, b)) = waiting.pop() {
            let (a, b) = (self.of(a), self.of(b));
            let (kept, gone) = (a.min(b), a.max(b));
            if kept == gone {
                continue;
            }
            self.parent[gone] = kept;
            for (inner, theirs) in self.inner.remove(&gone).unwrap_or_default() {
                let mine = self.inner.entry(kept).or_default();
                waiting.push((*mine.entry(inner).or_insert(theirs), theirs));
            }
        }
    }

    fn copy(&mut self, from: Var, to: Var) {
        self.unite(from, to);
        self.flows.insert((from, to));
    }

    fn place_in(&mut self, whole: Var, inner: Inner) -> usize {
        let (sort, new) = (self.of(whole), self.parent.len());
        let place = *self
            .inner
            .entry(sort)
            .or_default()
            .entry(inner)
            .or_insert(new);
        if place == new {
            self.parent.push(new);
        }
        place
    }

    fn put(&mut self, value: &Operand, whole: Var, inner: Inner) {
        if let Operand::Var(value) = *value {
            let place = self.place_in(whole, inner);
            self.unite(value, place);
            self.flows.insert((value, whole));
        }
    }

    fn take(&mut self, whole: Var, inner: Inner, result: Var) {
        let place = self.place_in(whole, inner);
        self.unite(result, place);
        self.flows.insert((whole, result));
    }

    fn note(&mut self, code: &Code, action: &Action) {
        match action {
            Action::Set(to, Operand::Var(from)) => self.copy(*from, *to),
            Action::Apply(result, primitive, operands) => {
                self.applied(code, *result, *primitive, operands)
            }
            Action::Call(call) => {
                let held = steps(code).filter_map(|(_, step)| match step.action {
                    Action::Set(var, Operand::Routine(id)) => {
                        (call.callee == Operand::Var(var)).then_some(id)
                    }
                    _ => None,
                });
                let callees = match call.callee {
                    Operand::Routine(id) => vec![id],
                    _ => held.collect(),
                };
                for routine in callees.into_iter().map(|id| &code.routines[id]) {
                    let passed = call.arguments.iter().zip(&routine.parameters);
                    for (given, &taken) in passed.chain(call.receiver.iter().zip(&routine.receiver))
                    {
                        given.var().inspect(|&given| self.copy(given, taken));
                    }
                    for &(position, var) in &call.written_back {
                        self.copy(routine.parameters[position], var);
                    }
                    self.copy(routine.result, call.result);
                }
            }
            _ => {}
        }
    }

    fn applied(&mut self, code: &Code, result: Var, primitive: Primitive, operands: &[Operand]) {
        use Operation::*;
        let named = operands.get(1).and_then(|key| field_named(code, key));
        let primitive = match (primitive, named) {
            (Primitive::Library(Get), Some(field)) => Primitive::Load(field),
            (Primitive::Library(Set), Some(field)) => Primitive::Store(field),
            _ => primitive,
        };
        match (primitive, operands) {
            (Primitive::Tuple, _) => {
                for (position, part) in (0..).zip(operands) {
                    self.put(part, result, Inner::Part(position));
                }
            }
            (Primitive::Library(Of(_)), _) => {
                for item in operands {
                    self.put(item, result, Inner::Item);
                }
            }
            (Primitive::Load(field), &[Operand::Var(record), ..]) => {
                self.uses.push((record, field));
                self.unite(result, field);
                self.flows.insert((record, result));
            }
            (Primitive::Store(field), &[Operand::Var(record), .., ref value]) => {
                self.uses.push((record, field));
                value.var().inspect(|&value| self.copy(value, field));
            }
            (Primitive::Part, &[Operand::Var(tuple), Operand::Whole(position)]) => {
                self.take(tuple, Inner::Part(position), result)
            }
            (Primitive::Item, &[Operand::Var(list), _]) => {
                self.take(list, Inner::Item, result);
                // A loop over `(t.left, t.right)` takes each part.
                (0..2).for_each(|position| self.take(list, Inner::Part(position), result));
            }
            (Primitive::Library(operation), &[Operand::Var(list), ..])
                if operation.gives_item() =>
            {
                self.take(list, Inner::Item, result)
            }
            (
                Primitive::Library(Push | PushFront | HeapPush | Set | InsertAt),
                &[Operand::Var(list), .., ref item],
            ) => self.put(item, list, Inner::Item),
            (Primitive::Library(Extend), &[Operand::Var(list), Operand::Var(more)]) => {
                self.copy(more, list)
            }
            (
                Primitive::Items | Primitive::View | Primitive::Library(Copy | Slice | Collect(_)),
                &[Operand::Var(whole), ..],
            ) => self.copy(whole, result),
            _ => {}
        }
    }

    /// The links of a list or a tree that is built but never walked. It still takes space.
    pub fn only_built(&self) -> Vec<(RoutineId, Var)> {
        let is_link = |&&(record, field): &&(Var, Var)| {
            self.of(record) == self.of(field) && !self.has_items(self.of(record))
        };
        let links = self.uses.iter().filter(is_link);
        links.map(|&(_, field)| (TOP, field)).collect()
    }

    /// The fields that each routine reads on the way to a node whose field it reads again.
    pub fn followed(&self, code: &Code) -> Vec<(RoutineId, Var)> {
        let (mut flows, mut loads) = (self.flows.clone(), Vec::new());
        for (id, step) in steps(code) {
            let (result, field, record) = match &step.action {
                Action::Apply(result, Primitive::Load(field), operands) => {
                    (*result, *field, operands[0].var())
                }
                Action::Apply(result, Primitive::Library(Operation::Get), operands)
                    if let Some(field) = field_named(code, &operands[1]) =>
                {
                    (*result, field, operands[0].var())
                }
                _ => continue,
            };
            match record.filter(|&record| self.of(record) == self.of(field)) {
                Some(record) if !self.has_items(self.of(record)) => {
                    loads.push((id, field, record, result))
                }
                // A field of anything else hands its value on, as a variable does.
                _ => drop(flows.insert((field, result))),
            }
        }
        let reach =
            |&(.., result): &(_, _, _, Var)| crate::entry::flow::reachable(vec![result], &flows);
        let reached: Vec<_> = loads.iter().map(reach).collect();
        let with_reach = || loads.iter().zip(&reached);
        let cursors: BTreeSet<Var> = with_reach()
            .filter(|(load, reached)| reached.contains(&load.2))
            .map(|(load, _)| load.2)
            .collect();
        with_reach()
            .filter(|(_, reached)| !reached.is_disjoint(&cursors))
            .map(|(load, _)| (load.0, load.1))
            .collect()
    }
}
