//! What is true of every item of a table that the code fills, such as `fail[i]` ≤ i.
//!
//! Each [`Claim`] is assumed at every read and checked at every store. One that fails is dropped, and
//! the code is followed again, until those that are left bear each other out. A claim that is not
//! true of the table when it is made is only relied on for the cells that have been written since.

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::Span;
use complexity_syntax::tree::Language;

use super::Applied;
use crate::bounds::symbolic::contents::{Holding, Knowledge};
use crate::bounds::symbolic::facts::{learn, with};
use crate::bounds::symbolic::poly::{Poly, Symbol};
use crate::bounds::symbolic::state::{Event, ObjectId, State, SymbolicValue};
use crate::bounds::symbolic::symbols::{Definition, Row, Scope, WHOLE_PROGRAM};
use crate::bounds::values::{Evaluator, Method, Results};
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

    /// Checks what is stored, and moves the ghosts on. The store itself is still to be made.
    pub(super) fn note_store(
        &mut self,
        applied: &Applied,
        operation: Operation,
        subject: ObjectId,
        mut state: State,
    ) -> Vec<State> {
        let tables = self.contents.tables.by_object.clone();
        for (&object, table) in &tables {
            if object != subject && operation != Operation::Push && self.may_alias(subject, object)
            {
                self.fail(table.id, &CLAIMS);
            }
        }
        let old = self.known_item(applied, subject, &state);
        state.retain_knowledge(|it| match it {
            Knowledge::Read { table, .. } => *table != subject,
            other => !matches!(other, Knowledge::Holds(_)),
        });
        let Some(&Table { id, .. }) = tables.get(&subject) else {
            return vec![state];
        };
        let (length, is_list) = (
            state.length(subject),
            !self.objects[subject].kind.is_unique(),
        );
        let (key, item) = match operation {
            Operation::Set => (applied.whole(1).filter(|_| is_list), applied.whole(2)),
            Operation::Push if is_list => (Some(&length), applied.whole(1)),
            Operation::Fill => (None, applied.whole(1)),
            _ => (None, None),
        };
        if applied.is_final || item.is_none() {
            // Of all the cells that are filled, the first has the least index.
            let least = Some(Poly::default()).filter(|_| operation == Operation::Fill);
            self.check_item(id, key.or(least.as_ref()), item, &state);
        }
        match (operation, key) {
            (Operation::Fill, _) => {
                self.set_table_value(&mut state, id, TableGhost::Written, Some(length.clone()));
            }
            (_, Some(key)) if old.is_none() => self.note_written(applied, subject, key, &mut state),
            _ => {}
        }
        self.note_newest(&mut state, id, key.cloned().zip(item.cloned()));
        let version = self.table_value(&state, id, TableGhost::Version);
        self.set_table_value(
            &mut state,
            id,
            TableGhost::Version,
            version.map(|it| it.plus(1)),
        );
        let old = old.filter(|_| operation == Operation::Set);
        self.add_to_total(id, old, item, state)
    }

    /// The cells that are written must have no gap between them.
    fn note_written(
        &mut self,
        applied: &Applied,
        subject: ObjectId,
        key: &Poly,
        state: &mut State,
    ) {
        let Table { id, late, .. } = self.contents.tables.by_object[&subject].clone();
        let written = self.table_value(state, id, TableGhost::Written);
        if let (Some(0), Some(start @ 1..)) = (
            written.as_ref().and_then(Poly::as_constant),
            key.as_constant(),
        ) {
            let table = self.contents.tables.by_object.entry(subject);
            table.and_modify(|table| table.start = table.start.max(start));
        } else if applied.is_final
            && !late.is_empty()
            && !written.is_some_and(|written| self.can_show(state, &(&written - key)))
        {
            self.fail(id, &late);
        }
        self.set_table_value(state, id, TableGhost::Written, Some(key.plus(1)));
    }

    /// The total is at least the sum of the items that are above 0.
    fn add_to_total(
        &mut self,
        id: usize,
        old: Option<Poly>,
        new: Option<&Poly>,
        state: State,
    ) -> Vec<State> {
        let Some((total, new)) = self.table_value(&state, id, TableGhost::Total).zip(new) else {
            return vec![state];
        };
        if old.is_none() && new.as_constant().is_none_or(|item| item > 0) {
            self.fail(id, &[Claim::Summed]);
            return vec![state];
        }
        let above_zero = |state: &State, item: &Poly| {
            let cases = self.split(state, item).into_iter();
            Vec::from_iter(cases.map(|(state, holds)| (state, item.scaled(holds.into()))))
        };
        let mut states = Vec::new();
        for (state, taken) in above_zero(&state, &old.unwrap_or_default()) {
            for (mut state, added) in above_zero(&state, new) {
                let total = &(&total - &taken) + &added;
                self.set_table_value(&mut state, id, TableGhost::Total, Some(total));
                states.push(state);
            }
        }
        states
    }

    /// The item at the key of this step, if the path has read it already.
    fn known_item(&self, applied: &Applied, subject: ObjectId, state: &State) -> Option<Poly> {
        let side = self.side(applied.operands.get(1)?, &applied.arguments[1])?;
        state.knowledge().find_map(|knowledge| match knowledge {
            Knowledge::Read { table, key, value } if (*table, key) == (subject, &side) => {
                Some(value.clone())
            }
            _ => None,
        })
    }

    /// An item of a table with claims is a number of which they are true.
    pub(super) fn read_table(
        &mut self,
        applied: &Applied,
        value: SymbolicValue,
        mut state: State,
    ) -> Results {
        let subject = applied.object(0).filter(|_| applied.reads_item());
        let table =
            subject.and_then(|it| Some((it, self.contents.tables.by_object.get(&it)?.clone())));
        let Some((subject, table)) = table.filter(|(_, it)| !self.claims(it.id).is_empty()) else {
            return vec![(state, value)];
        };
        if let Some(item) = self.known_item(applied, subject, &state) {
            return vec![(state, SymbolicValue::Whole(item))];
        }
        let key = applied
            .whole(1)
            .filter(|_| !self.objects[subject].kind.is_unique());
        if applied.is_final {
            self.check_read(applied, subject, &table, key, &state);
        }
        let item = self.item_symbol(subject, table.id, key, &state);
        let margins = self
            .claims(table.id)
            .into_iter()
            .filter_map(|it| it.margin(key, &item));
        let total = self.table_value(&state, table.id, TableGhost::Total);
        for fact in margins.chain(total.into_iter().flat_map(|total| [&total - &item, total])) {
            learn(&mut state.facts, &fact);
        }
        if let Some(key) = self.side(&applied.operands[1], &applied.arguments[1]) {
            let (table, value) = (subject, item.clone());
            state
                .events
                .push(Event::Contents(Knowledge::Read { table, key, value }));
        }
        let [last_key, last_item] = [TableGhost::LastKey, TableGhost::LastItem]
            .map(|role| self.table_value(&state, table.id, role));
        let cases = match (key, last_key, last_item) {
            (Some(key), Some(last_key), Some(last_item)) => {
                let (lead, gap) = (key - &last_key, &item - &last_item);
                vec![
                    vec![lead.plus(-1)],
                    vec![(-&lead).plus(-1)],
                    vec![-&lead, lead, -&gap, gap],
                ]
            }
            _ => vec![Vec::new()],
        };
        let states = cases
            .iter()
            .filter_map(|facts| self.assuming(&state, facts));
        states
            .map(|state| (state, SymbolicValue::Whole(item.clone())))
            .collect()
    }

    /// Fails the claims that may be false of the cell that is read.
    fn check_read(
        &mut self,
        applied: &Applied,
        subject: ObjectId,
        table: &Table,
        key: Option<&Poly>,
        state: &State,
    ) {
        let (id, read_at) = (table.id, &mut self.contents.tables.read_at);
        read_at.entry(id).or_insert(applied.step.span.clone());
        if self.objects[subject].kind.is_map() {
            // A key that is missing gives the default, or else 0.
            let zero = SymbolicValue::constant(0);
            let default = applied.arguments.get(2).unwrap_or(&zero);
            self.check_item(id, None, default.whole(), state);
            if default.as_constant().is_none_or(|item| item > 0) {
                self.fail(id, &[Claim::Summed]);
            }
            return self.fail(id, &table.late);
        }
        let is_from_front = key.is_none_or(|key| self.can_show(state, &key.plus(-table.start)));
        if !is_from_front && self.code.language == Language::Python {
            self.fail(id, &[Claim::AtMostIndex(-1), Claim::AtMostIndex(0)]);
        }
        if table.late.is_empty() {
            return;
        }
        let is_written = self
            .table_value(state, id, TableGhost::Written)
            .is_some_and(|written| {
                let is_full = self
                    .symbols
                    .proves(&state.facts, &(&written - &state.length(subject)));
                match key {
                    None => is_full && table.start == 0,
                    Some(key) => is_full || self.can_show(state, &(&written - key).plus(-1)),
                }
            });
        if !is_written || !is_from_front {
            self.fail(id, &table.late);
        }
    }

    /// Counters that have settled are like the lengths of rows: over all the keys, they have one total.
    fn item_symbol(
        &mut self,
        subject: ObjectId,
        id: usize,
        key: Option<&Poly>,
        state: &State,
    ) -> Poly {
        let (symbols, settled) = (self.symbols, self.contents.tables.settled);
        let version = self.table_value(state, id, TableGhost::Version);
        let version = version.filter(|it| it.symbols().all(|symbol| symbol < settled));
        let total = self.table_value(state, id, TableGhost::Total);
        let name = self.table_name(id);
        let (Some(index), Some(version), Some(total), true) = (
            key,
            version,
            total,
            self.claims(id).contains(&Claim::AtLeast(0)),
        ) else {
            return Poly::of(symbols.fresh(&format!("an item of {name}")));
        };
        let (versions, this) = (&mut self.contents.tables.versions, (subject, version));
        let known = versions.iter().position(|other| *other == this);
        let place = known.unwrap_or_else(|| {
            versions.push(this);
            versions.len() - 1
        });
        let symbol = symbols.defined(Definition::RowLength(Row {
            table: usize::MAX - place,
            index: index.clone(),
            // The total may be too high, so no loop is known to reach it by reading every counter.
            rows: &total + &state.length(subject).plus(1),
            total,
        }));
        let index = symbols.spell(index).unwrap_or("…".into());
        symbols.edit(symbol, |meaning| meaning.name = format!("{name}[{index}]"));
        Poly::of(symbol)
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
