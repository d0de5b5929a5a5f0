//! What is true of every item of a table that the code fills, such as `fail[i]` ≤ i.
//!
//! Each [`Claim`] is assumed at every read and checked at every store. One that fails is dropped, and
//! the code is followed again, until those that are left bear each other out. A claim that is not
//! true of the table when it is made is only relied on for the cells that have been written since.

mod reads;
mod stores;

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::Span;

use super::Applied;
use crate::bounds::symbolic::contents::{Holding, Knowledge};
use crate::bounds::symbolic::facts::with;
use crate::bounds::symbolic::poly::{Poly, Symbol};
use crate::bounds::symbolic::state::{ObjectId, State, SymbolicValue};
use crate::bounds::symbolic::symbols::{Scope, WHOLE_PROGRAM};
use crate::bounds::values::{Evaluator, Method};
use crate::library::Operation;
use crate::machine::code::{Arithmetic, Ghost, Primitive, TableGhost, Var};

pub(super) const MAX_TABLES: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Claim {
    AtLeast(i128),
    /// An item is at most its own index plus this.
    AtMostIndex(i128),
    /// The items are counters, whose sum is followed.
    Summed,
}

/// Of those of one kind, the strongest comes first.
const CLAIMS: [Claim; 6] = [
    Claim::AtLeast(1),
    Claim::AtLeast(0),
    Claim::AtLeast(-1),
    Claim::AtMostIndex(-1),
    Claim::AtMostIndex(0),
    Claim::Summed,
];

/// The claims that have not failed yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Claims {
    held: [[bool; CLAIMS.len()]; MAX_TABLES],
    /// Whether the newest item of each table is followed too, which makes more paths.
    pub follows_newest: bool,
    /// Whether the largest item of an input is a size.
    pub limits_items: bool,
}

#[derive(Default)]
pub(crate) struct Tables {
    by_object: BTreeMap<ObjectId, Table>,
    failed: BTreeSet<(usize, usize)>,
    /// The sizes that must be at least 1 for the claims to hold.
    pub positive: BTreeSet<Symbol>,
    /// The first place at which each table is read.
    read_at: BTreeMap<usize, Span>,
    /// What is older than this was settled before the outermost loop that is running.
    pub settled: Scope,
    /// Tells each table, as it stands between two stores, from every other.
    versions: Vec<(ObjectId, Poly)>,
}

#[derive(Clone)]
struct Table {
    id: usize,
    /// The claims that are not true of what it holds at first.
    late: Vec<Claim>,
    /// The first index that is written.
    start: i128,
}

impl Claims {
    pub const ALL: Claims = Claims {
        held: [[true; CLAIMS.len()]; MAX_TABLES],
        follows_newest: false,
        limits_items: false,
    };

    pub fn with_limit() -> Claims {
        Claims {
            limits_items: true,
            ..Claims::ALL
        }
    }

    fn of(self, table: usize) -> impl Iterator<Item = Claim> {
        let held = CLAIMS.into_iter().zip(self.held[table]);
        held.filter_map(|(claim, is_held)| is_held.then_some(claim))
    }

    /// Those that are left after a try.
    pub fn after(mut self, tables: &Tables) -> Claims {
        for &(table, claim) in &tables.failed {
            self.held[table][claim] = false;
        }
        self
    }

    /// Whether the items of some table that is read are indices of earlier items.
    pub fn has_links(self, tables: &Tables) -> bool {
        let mut read = tables.read_at.keys();
        read.any(|&table| self.of(table).any(|it| it == Claim::AtMostIndex(0)))
    }
}

impl Claim {
    /// What must be at least 0 for the claim to be true of this item. `None` if nothing is enough.
    fn margin(self, key: Option<&Poly>, item: &Poly) -> Option<Poly> {
        Some(match self {
            Claim::AtLeast(least) => item.plus(-least),
            Claim::AtMostIndex(lead) => (key? - item).plus(lead),
            Claim::Summed => Poly::default(),
        })
    }
}

impl Evaluator<'_> {
    fn claims(&self, table: usize) -> Vec<Claim> {
        match self.method {
            Method::Contents(claims) => claims.of(table).collect(),
            _ => Vec::new(),
        }
    }

    fn fail(&mut self, table: usize, claims: &[Claim]) {
        let places = (0..CLAIMS.len()).filter(|&at| claims.contains(&CLAIMS[at]));
        let failed = &mut self.contents.tables.failed;
        failed.extend(places.map(|at| (table, at)));
    }

    /// The ghost variable, if the claims that are left need it.
    fn table_ghost(&self, id: usize, wanted: TableGhost) -> Option<Var> {
        let claims = self.claims(id);
        let is_needed = match wanted {
            TableGhost::Written => !claims.is_empty(),
            TableGhost::Total | TableGhost::Version => claims.contains(&Claim::Summed),
            TableGhost::LastKey | TableGhost::LastItem => {
                matches!(self.method, Method::Contents(claims) if claims.follows_newest)
                    && claims.contains(&Claim::AtMostIndex(0))
            }
        };
        self.ghost(
            |it| matches!(it, Ghost::Table { table, role, .. } if (table, role) == (id, wanted)),
        )
        .filter(|_| is_needed)
    }

    fn table_value(&self, state: &State, id: usize, role: TableGhost) -> Option<Poly> {
        self.ghost_value(state, self.table_ghost(id, role))
    }

    fn set_table_value(&self, state: &mut State, id: usize, role: TableGhost, value: Option<Poly>) {
        if let Some(ghost) = self.table_ghost(id, role) {
            state.set(
                ghost,
                value.map_or(SymbolicValue::Data, SymbolicValue::Whole),
            );
        }
    }

    /// Whether `margin` ≥ 0 follows, if need be for all but a size of 0.
    fn can_show(&mut self, state: &State, margin: &Poly) -> bool {
        let symbols = self.symbols;
        if symbols.proves(&state.facts, margin) {
            return true;
        }
        let known = state.facts.iter().chain([margin]).flat_map(Poly::symbols);
        let sizes: BTreeSet<_> = known
            .filter(|&it| symbols.is_outside(it, WHOLE_PROGRAM))
            .collect();
        let is_enough = |&size: &Symbol| {
            symbols.proves(&with(&state.facts, &[Poly::of(size).plus(-1)]), margin)
        };
        let needed = sizes
            .into_iter()
            .find(is_enough)
            .filter(|_| margin.as_constant().is_none());
        self.contents.tables.positive.extend(needed);
        needed.is_some()
    }

    /// Fails the claims that may be false of this item.
    fn check_item(&mut self, id: usize, key: Option<&Poly>, item: Option<&Poly>, state: &State) {
        for claim in self.claims(id) {
            let margin = item.and_then(|item| claim.margin(key, item));
            if !margin.is_some_and(|margin| self.can_show(state, &margin)) {
                self.fail(id, &[claim]);
            }
        }
    }

    /// Starts to follow the table that `var` is the first to hold, if it is one. `items` are the
    /// numbers that it starts with, if those are known.
    pub fn follow_table(
        &mut self,
        var: Var,
        made: &SymbolicValue,
        items: Option<&[Poly]>,
        state: &mut State,
    ) {
        let id = self.ghosts().find_map(|(_, ghost)| match ghost {
            Ghost::Table {
                table, var: first, ..
            } if first == var => Some(table),
            _ => None,
        });
        let (Some(id), &SymbolicValue::Object(object)) = (id, made) else {
            return;
        };
        let mut others = self.contents.tables.by_object.iter();
        let is_second = others.any(|(other, it)| it.id == id && state.contents.contains_key(other));
        if is_second || !self.objects[object].is_made_once {
            return;
        }
        let zero = Poly::default();
        let is_true = |claim: Claim, item: &Poly| {
            let margin = match claim {
                Claim::Summed => Some(-item),
                _ => claim.margin(Some(&zero), item),
            };
            margin.is_some_and(|margin| self.symbols.proves(&state.facts, &margin))
        };
        let is_late =
            |&claim: &Claim| !items.is_some_and(|all| all.iter().all(|it| is_true(claim, it)));
        let late = self.claims(id).into_iter().filter(is_late).collect();
        let table = Table { id, late, start: 0 };
        self.contents.tables.by_object.insert(object, table);
        for role in [TableGhost::Written, TableGhost::Total, TableGhost::Version] {
            self.set_table_value(state, id, role, Some(zero.clone()));
        }
        let first = items.and_then(<[Poly]>::first).cloned();
        self.note_newest(state, id, first.map(|item| (zero, item)));
    }

    fn note_newest(&self, state: &mut State, id: usize, cell: Option<(Poly, Poly)>) {
        let unknown = || (Poly::constant(-1), Poly::of(self.symbols.fresh("")));
        let (key, item) = cell.unwrap_or_else(unknown);
        self.set_table_value(state, id, TableGhost::LastKey, Some(key));
        self.set_table_value(state, id, TableGhost::LastItem, Some(item));
    }

    pub(super) fn note_table(
        &mut self,
        applied: &Applied,
        made: &SymbolicValue,
        state: &mut State,
    ) {
        let (Some(&var), SymbolicValue::Object(object)) =
            (applied.step.action.targets().first(), made)
        else {
            return;
        };
        let wholes = |values: &[SymbolicValue]| -> Option<Vec<Poly>> {
            values.iter().map(|it| it.whole().cloned()).collect()
        };
        let items = match applied.primitive {
            Primitive::Make => wholes(&applied.arguments[1..]),
            Primitive::Library(Operation::Of(_)) => wholes(applied.arguments),
            Primitive::Number(Arithmetic::Multiply) => {
                let repeated = state
                    .holdings()
                    .find(|it| Some(it.cell.table) == applied.object(0));
                repeated.map(|it| vec![it.value.clone()])
            }
            _ => None,
        };
        // `[0] * n` is made from a list of one number, in the next step.
        state.retain_knowledge(|it| !matches!(it, Knowledge::Holds(_)));
        if let (Primitive::Library(_), Some([only])) = (applied.primitive, items.as_deref()) {
            state.hold([Holding::at(*object, Poly::default(), only.clone())]);
        }
        self.follow_table(var, made, items.as_deref(), state);
    }

    fn table_name(&self, id: usize) -> String {
        let name = self.ghosts().find_map(|(_, ghost)| match ghost {
            Ghost::Table { table, named, .. } if table == id => {
                Some(self.code.variables[named].name.clone())
            }
            _ => None,
        });
        name.unwrap_or_default()
    }

    /// For each table that is read, the place and what is true of its items, in words.
    pub fn claims_in_words(&self) -> Vec<(Span, Vec<String>)> {
        let paragraph = |(&id, span): (&usize, &Span)| {
            let (claims, name) = (self.claims(id), self.table_name(id));
            let least = claims.iter().find_map(|claim| match claim {
                Claim::AtLeast(least) => Some(format!("at least {least}").replace('-', "−")),
                _ => None,
            });
            let most = claims.iter().find_map(|claim| match claim {
                Claim::AtMostIndex(0) => Some("at most its own index".to_string()),
                Claim::AtMostIndex(_) => Some("below its own index".to_string()),
                _ => None,
            });
            let limits = Vec::from_iter(least.into_iter().chain(most)).join(" and ");
            let lines = [
                (!limits.is_empty()).then(|| format!("Each item that is read from `{name}` is {limits}, as every store keeps that true.")),
                claims.contains(&Claim::Summed).then(|| format!("The items of `{name}` are counters, so sum({name}) rises only as far as they are counted up.")),
            ];
            let lines = Vec::from_iter(lines.into_iter().flatten());
            (!lines.is_empty()).then(|| (span.clone(), lines))
        };
        self.contents
            .tables
            .read_at
            .iter()
            .filter_map(paragraph)
            .collect()
    }
}
