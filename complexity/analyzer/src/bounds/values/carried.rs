//! What one pass of a loop, or one call of a recursion, hands on to the next.

use std::collections::{BTreeMap, BTreeSet};

use super::Evaluator;
use super::nodes::carried::{Changing, HeapChanges, Measure};
use crate::bounds::symbolic::poly::{Poly, Symbol};
use crate::bounds::symbolic::state::{Items, ObjectId, State, SymbolicValue, Width};
use crate::bounds::symbolic::symbols::Scope;
use crate::library::Kind;
use crate::machine::code::{Ghost, Var};

/// A real number that a loop changes is followed in steps of one part in this many.
const REAL_STEPS: i128 = 1000;

/// What sort of value a variable holds on every pass.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    Whole,
    Real,
    Data,
    Node,
    Collection(Kind),
    Anything,
}

/// All that may differ from one pass to the next.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Changes {
    pub variables: BTreeMap<Var, Form>,
    pub lengths: BTreeSet<ObjectId>,
    /// Whether the marks of each of these are still counted after a pass.
    pub marks: BTreeMap<ObjectId, bool>,
    /// What is known on every pass of the items of an object, and of the collection in a variable.
    pub items: BTreeMap<ObjectId, Items>,
    pub items_in: BTreeMap<Var, Items>,
    heap: HeapChanges,
}

#[derive(Clone, Copy)]
enum Slot {
    Whole(Var),
    Real(Var),
    LengthIn(Var),
    Length(ObjectId),
    Marks(ObjectId),
    Nodes(Measure),
}

/// A number that changes from pass to pass.
#[derive(Clone)]
pub(crate) struct Carried {
    slot: Slot,
    /// Its value at the start of any pass.
    pub symbol: Symbol,
    /// Its value at the start of the first.
    pub first: Poly,
    /// Whether a test or a cost depends on it, so that it does more than count.
    pub is_tested: bool,
    pub ghost: Option<Ghost>,
}

impl Form {
    fn or(&self, other: &Form) -> Form {
        match (self, other) {
            (a, b) if a == b => a.clone(),
            (Form::Whole | Form::Real, Form::Whole | Form::Real) => Form::Real,
            (Form::Collection(a), Form::Collection(b)) if a.is_string() && b.is_string() => {
                Form::Collection(*a.max(b))
            }
            (Form::Anything | Form::Collection(_), _)
            | (_, Form::Anything | Form::Collection(_)) => Form::Anything,
            _ => Form::Data,
        }
    }
}

impl Carried {
    /// False for the length of a collection, which does not tell it from another.
    pub fn is_number(&self) -> bool {
        matches!(self.slot, Slot::Whole(_))
    }

    pub fn is_marks(&self) -> bool {
        matches!(self.slot, Slot::Marks(_))
    }

    /// What it counts, if that is the nodes of a list or a tree.
    pub fn nodes(&self) -> Option<Measure> {
        match self.slot {
            Slot::Nodes(measure) => Some(measure),
            _ => None,
        }
    }

    pub fn is_length(&self) -> bool {
        matches!(self.slot, Slot::Length(_))
    }

    pub fn value(&self) -> Poly {
        Poly::of(self.symbol)
    }
}

impl Evaluator<'_> {
    pub fn form(&self, value: &SymbolicValue) -> Form {
        match value {
            SymbolicValue::Whole(_) => Form::Whole,
            SymbolicValue::Fraction(..) => Form::Real,
            SymbolicValue::Object(object) => Form::Collection(self.objects[*object].kind),
            _ if value.is_small() => Form::Data,
            _ => Form::Anything,
        }
    }

    /// Adds a variable to the changes, in a form that fits both its first value and `form`.
    pub fn may_change(&self, changes: &mut Changes, entry: &State, var: Var, form: &Form) {
        let old = changes
            .variables
            .get(&var)
            .cloned()
            .unwrap_or_else(|| self.form(&entry.get(var)));
        let form = match old.or(form) {
            Form::Data if self.code.structures.holds_node(var) => Form::Node,
            other => other,
        };
        changes.variables.insert(var, form);
    }

    /// The state at the start of any pass, as far as it is known without invariants.
    pub fn generalised(&mut self, entry: &State, changes: &Changes) -> (State, Vec<Carried>) {
        let (mut head, mut slots) = (entry.restarted(), Vec::new());
        for (object, items) in &changes.items {
            head.contents
                .entry(*object)
                .and_modify(|contents| contents.items = items.clone());
        }
        for &object in &changes.lengths {
            let holder = entry
                .variables
                .iter()
                .filter(|(_, value)| **value == SymbolicValue::Object(object));
            let mut names = holder
                .map(|(var, _)| &self.code.variables[*var].name)
                .filter(|name| !name.is_empty());
            let symbol = self.symbols.count(
                &names
                    .next()
                    .map(|name| format!("len({name})"))
                    .unwrap_or_default(),
            );
            head.contents
                .entry(object)
                .and_modify(|contents| contents.length = Poly::of(symbol));
            slots.push((Slot::Length(object), symbol));
        }
        for (&object, &is_counted) in &changes.marks {
            let symbol = is_counted.then(|| self.symbols.count("the number of items that are set"));
            head.contents
                .entry(object)
                .and_modify(|contents| contents.marks = symbol.map(Poly::of));
            slots.extend(symbol.map(|symbol| (Slot::Marks(object), symbol)));
        }
        for (&var, form) in &changes.variables {
            let variable = &self.code.variables[var];
            let name = if variable.name.is_empty() {
                &variable.alias
            } else {
                &variable.name
            };
            let value = match form {
                Form::Whole | Form::Real => {
                    let symbol = self.symbols.fresh(name);
                    slots.push((
                        if *form == Form::Whole {
                            Slot::Whole(var)
                        } else {
                            Slot::Real(var)
                        },
                        symbol,
                    ));
                    if *form == Form::Whole {
                        SymbolicValue::Whole(Poly::of(symbol))
                    } else {
                        SymbolicValue::Fraction(Poly::of(symbol), REAL_STEPS)
                    }
                }
                Form::Collection(kind) => {
                    let symbol = self.symbols.count(&if name.is_empty() {
                        String::new()
                    } else {
                        format!("len({name})")
                    });
                    slots.push((Slot::LengthIn(var), symbol));
                    let first = entry
                        .get(var)
                        .objects()
                        .first()
                        .map_or(Items::None, |&object| entry.items(object));
                    let items = changes.items_in.get(&var).cloned().unwrap_or(first);
                    self.make_uncertain(&mut head, *kind, Poly::of(symbol), items)
                }
                Form::Data | Form::Node => SymbolicValue::Data,
                Form::Anything => SymbolicValue::Anything,
            };
            head.set(var, value);
        }
        let changing = Changing::among(&changes.variables);
        let measures = self.generalise_heap((entry, &mut head), &changes.heap, &changing);
        slots.extend((measures.into_iter()).map(|(each, symbol)| (Slot::Nodes(each), symbol)));
        let carried = slots.into_iter().map(|(slot, symbol)| Carried {
            slot,
            symbol,
            first: self.read_slot(slot, entry),
            is_tested: self.is_tested(slot, entry),
            ghost: match slot {
                Slot::Whole(var) => self.code.variables[var].ghost,
                _ => None,
            },
        });
        (head, carried.collect())
    }

    fn is_tested(&self, slot: Slot, state: &State) -> bool {
        match slot {
            Slot::Whole(var) | Slot::Real(var) | Slot::LengthIn(var) => {
                let ghost = self.code.variables[var].ghost;
                self.control_dependence.is_tested(var) || ghost.is_some_and(Ghost::is_budget)
            }
            Slot::Length(object) => state.variables.iter().any(|(&var, value)| {
                *value == SymbolicValue::Object(object) && self.control_dependence.is_tested(var)
            }),
            Slot::Marks(_) | Slot::Nodes(_) => true,
        }
    }

    pub fn values_of(&self, carried: &[Carried], state: &State) -> Vec<Poly> {
        carried
            .iter()
            .map(|each| self.read_slot(each.slot, state))
            .collect()
    }

    fn read_slot(&self, slot: Slot, state: &State) -> Poly {
        let length = |object: &ObjectId| {
            state
                .contents
                .get(object)
                .map(|contents| contents.length.clone())
        };
        let known = match slot {
            Slot::Whole(var) => state.get(var).whole().cloned(),
            Slot::Real(var) => state
                .get(var)
                .fraction()
                .map(|(top, bottom)| self.floor(&top.scaled(REAL_STEPS), bottom)),
            Slot::LengthIn(var) => state.get(var).objects().first().and_then(length),
            Slot::Length(object) => length(&object),
            Slot::Nodes(measure) => self.read_measure(measure, state),
            Slot::Marks(object) => state
                .contents
                .get(&object)
                .and_then(|contents| contents.marks.clone()),
        };
        known
            .filter(Poly::is_small)
            .unwrap_or_else(|| Poly::of(self.symbols.fresh("")))
    }

    /// Adds whatever differs between `head` and the start of the `next` pass.
    pub fn note_changes(
        &self,
        changes: &mut Changes,
        entry: &State,
        head: &State,
        next: &State,
        scope: Scope,
    ) {
        let changing = Changing::among(&changes.variables);
        self.note_heap_changes(&mut changes.heap, &changing, [entry, head, next]);
        let vars: BTreeSet<_> = head
            .variables
            .keys()
            .chain(next.variables.keys())
            .copied()
            .collect();
        for var in vars {
            let (before, after) = (head.get(var), next.get(var));
            if before != after {
                self.may_change(changes, entry, var, &self.form(&after));
            }
            if let (SymbolicValue::Object(old), SymbolicValue::Object(new), true) =
                (&before, &after, changes.variables.contains_key(&var))
            {
                let known = changes.items_in.entry(var).or_insert(head.items(*old));
                *known = known.or(&self.settled(next.items(*new), next, scope));
            }
        }
        for (object, before) in &head.contents {
            let Some(after) = next
                .contents
                .get(object)
                .filter(|_| entry.contents.contains_key(object))
            else {
                continue;
            };
            if before.length != after.length {
                changes.lengths.insert(*object);
            }
            if before.marks != after.marks && before.marks.is_some() {
                *changes.marks.entry(*object).or_insert(true) &= after.marks.is_some();
            }
            if before.items != after.items {
                let known = changes.items.entry(*object).or_insert(before.items.clone());
                *known = known.or(&self.settled(after.items.clone(), next, scope));
            }
        }
    }

    /// The same items, described without anything from inside `scope`.
    pub fn settled(&self, items: Items, state: &State, scope: Scope) -> Items {
        let Items::Rows(kind, width, inner) = items else {
            return items;
        };
        let symbols = self.symbols;
        let width = match width {
            Width::Exactly(width) if !symbols.is_fixed(&width, scope) => {
                let mut limits = symbols.limits(&state.facts, &width, scope).into_iter();
                let equal = limits.rfind(|each| {
                    each.scale == 1 && symbols.proves(&state.facts, &(&width - &each.limit))
                });
                let small = || {
                    symbols
                        .greatest(&state.facts, &width)
                        .map_or(Width::Unknown, Width::AtMost)
                };
                equal.map_or_else(small, |each| Width::Exactly(each.limit))
            }
            settled => settled,
        };
        Items::Rows(kind, width, Box::new(self.settled(*inner, state, scope)))
    }
}

impl Changes {
    /// Gives up on the widths of rows that keep growing.
    pub fn widen_since(&mut self, earlier: &Changes) {
        for (now, before) in [
            (&mut self.items, &earlier.items),
            (&mut self.items_in, &earlier.items_in),
        ] {
            for (key, items) in now {
                if before.get(key).is_some_and(|old| old != items) {
                    *items = items.of_unknown_width();
                }
            }
        }
    }

    /// Whether `head`, which was made from `earlier`, already allows for all of these.
    pub fn is_settled(&self, earlier: &Changes, head: &State) -> bool {
        let is_allowed = |(var, items): (&Var, &Items)| {
            head.get(*var)
                .objects()
                .iter()
                .all(|&object| head.items(object) == *items)
        };
        self.variables == earlier.variables
            && self.lengths == earlier.lengths
            && self.marks == earlier.marks
            && self.heap == earlier.heap
            && self
                .items
                .iter()
                .all(|(&object, items)| head.items(object) == *items)
            && self.items_in.iter().all(is_allowed)
    }
}
