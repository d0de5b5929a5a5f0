//! The lookups that do not go by the value of their key, as the machine's do.
//!
//! JavaScript's arrays and objects, and Java's arrays, are equal only to themselves. And `in` and `[]`
//! on JavaScript's `Set` or `Map` are about its properties, and not its members. What a lookup is given
//! shows only in the whole text, so a text that has such lookups is translated again with them known.

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::tree::{Expr, ExprKind, Language};

use super::Translator;
use super::origins::Origins;
use crate::library::{Kind, Operation};
use crate::machine::code::{Action, Operand, Primitive, Var, flatten};

#[derive(Clone, Copy)]
pub(super) enum Lookup {
    ByIdentity,
    OfProperty,
    /// The key is text or is turned into it, so a table that is given is an object and no array.
    ByText,
}

/// By where they start and end in the text.
pub(super) type Lookups = BTreeMap<(usize, usize), Vec<(Operation, Lookup)>>;

/// What the spelling of the text shows, and its steps do not.
#[derive(Default)]
pub(super) struct Spellings {
    /// The arrays that Java makes.
    arrays: BTreeSet<Var>,
    /// What `new Set` and `new Map` give.
    tables: BTreeSet<Var>,
    /// The receivers of their methods.
    receivers: BTreeSet<Var>,
    /// The results of `[]`, `in` and their kin.
    properties: BTreeSet<Var>,
    /// The results of `concat`, which unlike `+` gives an array for an array.
    joined: BTreeSet<Var>,
}

impl<'t> Translator<'t> {
    pub(super) fn note_spelling(&mut self, expr: &Expr, value: &Operand) {
        let is_java = self.language == Language::Java
            || self.language == Language::CFamily
                && self.text[expr.span.clone()].starts_with("new");
        let all = &mut self.spellings;
        let noted = match &expr.kind {
            ExprKind::List(_) | ExprKind::NewArray { .. } if is_java => &mut all.arrays,
            ExprKind::New(ty, _) if ["Set", "Map"].contains(&ty.head()) => &mut all.tables,
            ExprKind::Index(..) => &mut all.properties,
            ExprKind::Call(callee, _) if let ExprKind::Member(_, name) = &callee.kind => {
                match &name[..] {
                    "toArray" | "toCharArray" | "split" | "copyOf" => &mut all.arrays,
                    "hasOwnProperty" => &mut all.properties,
                    "concat" => &mut all.joined,
                    _ => return,
                }
            }
            _ => return,
        };
        noted.extend(value.var());
    }

    pub(super) fn note_receiver(&mut self, method: &str, receiver: Option<&Operand>) {
        if ["has", "add", "get", "set", "delete"].contains(&method) {
            let receiver = receiver.and_then(Operand::var);
            self.spellings.receivers.extend(receiver);
        }
    }

    /// An operation that is written with `[]` or `in`.
    pub(super) fn on_property<const N: usize>(
        &mut self,
        operation: Operation,
        all: [&Operand; N],
    ) -> Operand {
        let result = self.library(operation, all);
        self.spellings.properties.extend(result.var());
        result
    }

    /// Keeps the lookup that comes next from being taken for one by value, if it is none.
    pub(super) fn guard_lookup(&mut self, primitive: Primitive, arguments: &mut [Operand]) {
        let here = self.lookups.get(&(self.span.start, self.span.end));
        let mut here = here.into_iter().flatten();
        let found = here.find(|(operation, _)| primitive == Primitive::Library(*operation));
        match (found.map(|found| found.1), arguments) {
            (Some(Lookup::ByIdentity), [_, key, ..]) => {
                *key = self.unfollowed(
                    "this key is an array or an object, so another one with the same contents does not match it; use a string or a number as the key",
                );
            }
            (Some(Lookup::ByText), [table, ..]) => self.suggest(table, Kind::HashMap),
            (Some(Lookup::OfProperty), _) => drop(self.stop(
                "`in` and `[]` do not see the members of a `Set` or a `Map`; use `has`, `get`, `set` or `add`",
            )),
            _ => {}
        }
    }

    pub(super) fn lookups_not_by_value(&self) -> Lookups {
        use Operation::*;
        let (code, spellings, mut found) = (&self.code, &self.spellings, Lookups::new());
        let is_javascript = self.language == Language::JavaScript;
        if !is_javascript && !matches!(self.language, Language::Java | Language::CFamily) {
            return found;
        }
        let origins = Origins::of(code, &spellings.joined);
        let held = |var: &Var| origins.held_by(*var);
        let is_made = |origin: &Var| origins.kind(*origin).is_some();
        let mut tables = spellings.tables.clone();
        let receivers = spellings.receivers.iter().flat_map(held);
        tables.extend(receivers.filter(|origin| !is_made(origin)));
        let mut arrays = spellings.arrays.clone();
        if self.language == Language::Java {
            let declared = self.notes.iter().filter(|(_, note)| note.is_pointer);
            arrays.extend(declared.flat_map(|(var, _)| held(var)));
        }
        // The equal rows of an input may be one object, so only what the text makes is sure to differ.
        let is_by_identity = |origin: Var| {
            is_made(&origin)
                && (is_javascript || origins.with_sources(origin).any(|it| arrays.contains(&it)))
        };
        for step in code.routines.iter().flat_map(|each| flatten(&each.body)) {
            let Action::Apply(result, Primitive::Library(operation), operands) = &step.action
            else {
                continue;
            };
            let [Operand::Var(subject), key, ..] = &operands[..] else {
                continue;
            };
            let is = |test: fn(Kind) -> bool| {
                let made = held(subject).filter_map(|origin| origins.kind(origin));
                made.chain(code.variables[*subject].shape.kind()).any(test)
            };
            let is_table = is_javascript && held(subject).any(|origin| tables.contains(&origin));
            let looks_up = match operation {
                Contains | IndexOf | LastIndexOf | CountOf | Remove | Get | Set | SetIfAbsent => {
                    // A tree is given its order.
                    !is(Kind::is_tree)
                }
                Push => is_table || is(Kind::is_hashed),
                _ => false,
            };
            let is_object = key.var().iter().flat_map(held).any(is_by_identity);
            let lookup = if !spellings.properties.contains(result) {
                (looks_up && is_object).then_some(Lookup::ByIdentity)
            } else if is_table {
                Some(Lookup::OfProperty)
            } else {
                let is_text = is_object || key.var().is_some() && origins.may_be_text(key);
                (is_javascript && is_text && !is(|_| true)).then_some(Lookup::ByText)
            };
            if let Some(lookup) = lookup {
                let here = found.entry((step.span.start, step.span.end)).or_default();
                here.push((*operation, lookup));
            }
        }
        found
    }
}
