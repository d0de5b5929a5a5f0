//! Where the collections that each variable may hold come from: a points-to analysis, which takes
//! no note of the order of the steps.
//!
//! An origin is the variable that takes a new collection, or one that is given a value from outside.

use std::collections::{BTreeMap, BTreeSet};

use crate::library::{Kind, Operation};
use crate::machine::code::{Action, Arithmetic, Call, Code, Operand, Primitive, Var, flatten};

/// A constant index or key. `None` may be any.
type Slot = Option<String>;
type Held = BTreeSet<Var>;

#[derive(Default)]
pub(super) struct Origins {
    held: BTreeMap<Var, Held>,
    items: BTreeMap<Var, BTreeMap<Slot, Held>>,
    /// Of those that the text makes.
    kinds: BTreeMap<Var, Kind>,
    /// What each copy is a copy of.
    sources: BTreeMap<Var, Held>,
    /// The strings that the text puts together.
    texts: Held,
    has_grown: bool,
}

fn slot(key: &Operand) -> Slot {
    match key {
        Operand::Whole(index @ 0..) => Some(index.to_string()),
        Operand::Text(name) => Some(name.to_string()),
        _ => None,
    }
}

/// Whether it grew.
fn grow(set: &mut Held, more: Held) -> bool {
    let before = set.len();
    set.extend(more);
    set.len() > before
}

impl Origins {
    /// `joined` are the sums that join collections.
    pub fn of(code: &Code, joined: &BTreeSet<Var>) -> Origins {
        let mut origins = Origins::default();
        let parameters = code.routines.iter().flat_map(|each| &each.parameters);
        let variables = code.variables.iter().enumerate();
        let outer = variables.filter(|(_, it)| it.is_undeclared || it.is_field);
        for var in parameters.copied().chain(outer.map(|(var, _)| var)) {
            origins.give(var, [var].into());
        }
        let bodies = code.routines.iter().map(|each| &each.body);
        let steps = bodies.chain([&code.field_starts]);
        let steps = Vec::from_iter(steps.flat_map(|body| flatten(body)));
        origins.has_grown = true;
        while std::mem::take(&mut origins.has_grown) {
            for step in &steps {
                match &step.action {
                    Action::Set(var, value) => origins.give(*var, origins.of_value(value)),
                    Action::Apply(result, Primitive::Number(Arithmetic::Add), parts) => {
                        if joined.contains(result) {
                            origins.copy(code, *result, parts);
                        } else if parts.iter().any(|part| origins.may_be_text(part)) {
                            origins.make_text(*result);
                        }
                    }
                    Action::Apply(result, primitive, operands) => {
                        origins.apply(code, *result, *primitive, operands)
                    }
                    Action::Call(call) => origins.call(code, call),
                    _ => {}
                }
            }
        }
        origins
    }

    pub fn held_by(&self, var: Var) -> impl Iterator<Item = Var> + use<'_> {
        self.held.get(&var).into_iter().flatten().copied()
    }

    /// `None` for what comes from outside.
    pub fn kind(&self, origin: Var) -> Option<Kind> {
        self.kinds.get(&origin).copied()
    }

    /// It, and all that it is a copy of.
    pub fn with_sources(&self, origin: Var) -> impl Iterator<Item = Var> + use<'_> {
        let sources = self.sources.get(&origin).into_iter().flatten();
        sources.copied().chain([origin])
    }

    pub fn may_be_text(&self, value: &Operand) -> bool {
        matches!(value, Operand::Text(_)) || !self.of_value(value).is_disjoint(&self.texts)
    }

    fn make_text(&mut self, result: Var) {
        self.texts.insert(result);
        self.give(result, [result].into());
    }

    fn of_value(&self, value: &Operand) -> Held {
        let var = value.var().into_iter();
        var.flat_map(|var| self.held_by(var)).collect()
    }

    fn give(&mut self, var: Var, more: Held) {
        self.has_grown |= grow(self.held.entry(var).or_default(), more);
    }

    fn read(&self, subject: &Operand, wanted: &Slot) -> Held {
        let subjects = self.of_value(subject);
        let slots = subjects.iter().filter_map(|it| self.items.get(it));
        slots
            .flatten()
            .filter(|(slot, _)| slot.is_none() || wanted.is_none() || *slot == wanted)
            .flat_map(|(_, held)| held.iter().copied())
            .collect()
    }

    fn write(&mut self, subjects: Held, slot: &Slot, more: &Held) {
        for subject in subjects.into_iter().filter(|_| !more.is_empty()) {
            let slots = self.items.entry(subject).or_default();
            self.has_grown |= grow(slots.entry(slot.clone()).or_default(), more.clone());
        }
    }

    fn make(&mut self, result: Var, kind: Kind, items: &Held) {
        if !kind.is_string() {
            self.kinds.insert(result, kind);
            self.give(result, [result].into());
            self.write([result].into(), &None, items);
        }
    }

    /// A copy of an input that has no type may be a string.
    fn copy(&mut self, code: &Code, result: Var, parts: &[Operand]) {
        let sources = self.of_value(&parts[0]);
        let kind_of = |&it: &Var| self.kind(it).or(code.variables[it].declared.kind());
        let Some(kind) = sources.iter().find_map(kind_of) else {
            return;
        };
        let items = parts.iter().flat_map(|it| self.read(it, &None)).collect();
        self.make(result, kind, &items);
        let sources = sources.iter().flat_map(|&it| self.with_sources(it));
        let sources = sources.collect();
        self.has_grown |= grow(self.sources.entry(result).or_default(), sources);
    }

    fn apply(&mut self, code: &Code, result: Var, primitive: Primitive, operands: &[Operand]) {
        use Operation::*;
        use Primitive::Library;
        let name = |field: Var| Some(code.variables[field].name.clone());
        match (primitive, operands) {
            (Library(Of(_)) | Primitive::Tuple, items) => {
                let kind = code.variables[result].shape.kind();
                self.make(result, kind.unwrap_or(Kind::List), &Held::new());
                for (index, item) in items.iter().enumerate() {
                    let slot = Some(index.to_string());
                    self.write([result].into(), &slot, &self.of_value(item));
                }
            }
            (Primitive::Make | Primitive::Reserve, [_, item]) => {
                self.make(result, Kind::List, &self.of_value(item))
            }
            (Library(Collect(kind)), [source]) => {
                self.make(result, kind, &self.read(source, &None))
            }
            (Library(Values), [map]) => self.make(result, Kind::List, &self.read(map, &None)),
            (Library(Format | Join | ToText), _) => self.make_text(result),
            (Library(Split), _) => self.make(result, Kind::List, &Held::new()),
            (Library(Copy | Slice), [_, ..]) => self.copy(code, result, &operands[..1]),
            (Primitive::View | Library(Fill | Reverse | Sort), [subject, rest @ ..]) => {
                self.give(result, self.of_value(subject));
                for item in rest {
                    self.write(self.of_value(subject), &None, &self.of_value(item));
                }
            }
            // A loop over a map does not go through its values.
            (Primitive::Items, [subject]) => {
                let mut held = self.of_value(subject);
                held.retain(|&origin| !self.kind(origin).is_some_and(Kind::is_map));
                self.give(result, held);
            }
            (Library(Get) | Primitive::Part, [subject, key, default @ ..]) => {
                self.give(result, self.read(subject, &slot(key)));
                for value in default {
                    self.give(result, self.of_value(value));
                }
            }
            (
                Primitive::Item | Library(First | Last | Pop | PopFront | RemoveAt | HeapPop),
                [subject, ..],
            ) => self.give(result, self.read(subject, &None)),
            (Library(Push | PushFront | HeapPush | InsertAt), [subject, .., item]) => {
                self.write(self.of_value(subject), &None, &self.of_value(item))
            }
            (Library(Set | SetIfAbsent), [subject, key, item]) => {
                self.write(self.of_value(subject), &slot(key), &self.of_value(item));
                self.give(result, self.read(subject, &slot(key)));
            }
            (Library(Extend) | Primitive::Restore, [subject, more]) => {
                self.write(self.of_value(subject), &None, &self.read(more, &None))
            }
            (Primitive::Load(field), [record]) => {
                self.give(result, self.held_by(field).collect());
                self.give(result, self.read(record, &name(field)));
            }
            (Primitive::Store(field), [_, value]) => self.give(field, self.of_value(value)),
            _ => {}
        }
    }

    /// A function that is a value may be any that takes that many arguments.
    fn call(&mut self, code: &Code, call: &Call) {
        let callees = match call.callee {
            Operand::Routine(id) => id..id + 1,
            _ => 0..code.routines.len(),
        };
        let is_named = matches!(call.callee, Operand::Routine(_));
        for callee in &code.routines[callees] {
            if is_named || callee.parameters.len() == call.arguments.len() {
                for (&parameter, argument) in callee.parameters.iter().zip(&call.arguments) {
                    self.give(parameter, self.of_value(argument));
                }
                self.give(call.result, self.held_by(callee.result).collect());
            }
        }
    }
}
