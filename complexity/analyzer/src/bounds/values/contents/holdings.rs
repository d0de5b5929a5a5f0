//! Cells that are known to hold a number, as `used[v]` does once a search has chosen v.
//!
//! A [`Trial`] *pins* one of them: it takes the cell to keep its value through a whole recursion,
//! lets every read rely on that, and notes any change that could make it false.

use std::collections::{BTreeMap, BTreeSet};

use super::Applied;
use crate::bounds::symbolic::contents::{Holding, Knowledge};
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{Cell, Event, ObjectId, State, SymbolicValue};
use crate::bounds::values::{Evaluator, Followed, Results};
use crate::library::{Kind, Operation};
use crate::machine::code::{Arithmetic, Operand, Primitive, Test};

#[derive(Default)]
pub(crate) struct Trial {
    /// The cell that is pinned, and the same in each copy of its collection.
    pub pinned: Vec<Holding>,
    pub is_broken: bool,
    /// The sites that change each table.
    pub changed: BTreeMap<ObjectId, BTreeSet<usize>>,
    /// Lists that do not change, whose items are told apart by a symbol for each index.
    pub sources: BTreeSet<ObjectId>,
    items: BTreeMap<(ObjectId, Poly), Poly>,
}

/// A state, and the result of a read in it if that is known.
type Cases = Vec<(State, Option<Poly>)>;

impl Holding {
    pub(super) fn at(table: ObjectId, key: Poly, value: Poly) -> Holding {
        let key = vec![key];
        Holding {
            cell: Cell { table, key },
            value,
        }
    }
}

impl State {
    pub fn holdings(&self) -> impl Iterator<Item = &Holding> {
        self.knowledge().filter_map(|knowledge| match knowledge {
            Knowledge::Holds(holding) => Some(holding),
            _ => None,
        })
    }

    pub fn hold(&mut self, holdings: impl IntoIterator<Item = Holding>) {
        let events = holdings.into_iter().map(Knowledge::Holds);
        self.events.extend(events.map(Event::Contents));
    }
}

/// The code of a string of one character.
fn letter(operand: &Operand) -> Option<i64> {
    let Operand::Text(text) = operand else {
        return None;
    };
    let only = text.parse::<char>().ok()?;
    Some(u32::from(only).into())
}

impl Evaluator<'_> {
    pub fn pinned(&self) -> &[Holding] {
        let trial = self.contents.trial.as_ref();
        trial.map_or(&[], |trial| &trial.pinned)
    }

    pub(super) fn apply_with_holdings(
        &mut self,
        applied: &Applied,
        mut state: State,
    ) -> Followed<Results> {
        if let Some((operation, subject)) = self.change_by(applied) {
            self.note_change(applied, operation, subject, &mut state);
        }
        let mut results = Vec::new();
        for (state, known) in self.read_holdings(applied, state) {
            for (mut state, value) in self.apply_plainly(applied, state)? {
                if let (SymbolicValue::Object(made), true) = (&value, self.contents.trial.is_some())
                {
                    self.note_copy(applied, *made, &mut state);
                }
                results.push((state, known.clone().map_or(value, SymbolicValue::Whole)));
            }
        }
        Ok(results)
    }

    /// A pinned character is a number, so the one that it is compared with must be too.
    pub(super) fn with_letter_as_number(&self, test: &Test, state: &State) -> Option<Test> {
        let (Test::Equal(a, b), false) = (test, self.pinned().is_empty()) else {
            return None;
        };
        let (var, code) = a.var().zip(letter(b)).or(b.var().zip(letter(a)))?;
        let is_known = state.get(var).as_constant().is_some();
        is_known.then_some(Test::Equal(Operand::Var(var), Operand::Whole(code)))
    }

    /// Forgets the holdings that this may change, and notes those that it makes.
    fn note_change(
        &mut self,
        applied: &Applied,
        operation: Operation,
        subject: ObjectId,
        state: &mut State,
    ) {
        use Operation::*;
        let is_kept = |it: &Holding| self.survives(it, applied, operation, subject, state);
        let is_broken = !self.pinned().iter().all(is_kept);
        let lost = Vec::from_iter(state.holdings().filter(|it| !is_kept(it)).cloned());
        state.retain_knowledge(|it| !matches!(it, Knowledge::Holds(it) if lost.contains(it)));
        let (kind, length) = (self.objects[subject].kind, state.length(subject));
        let stored = applied.whole(2).cloned().or_else(|| {
            let code = letter(applied.operands.get(2)?)?;
            Some(Poly::constant(code.into()))
        });
        let (key, value) = match (operation, &applied.arguments[1..]) {
            (Set, [key, _]) => (Some(key.clone()), stored),
            (Push, [key]) if kind.is_unique() => (Some(key.clone()), Some(Poly::constant(1))),
            (Push, [item]) if !kind.is_tree() && kind != Kind::Heap => (
                Some(SymbolicValue::Whole(length.clone())),
                item.whole().cloned(),
            ),
            _ => (None, None),
        };
        let cell = key.and_then(|key| self.cell(subject, &key));
        state.hold(cell.zip(value).map(|(cell, value)| Holding { cell, value }));
        if let (Extend, Some(more)) = (operation, applied.object(1)) {
            let known = Vec::from_iter(self.pinned().iter().chain(state.holdings()).cloned());
            state.hold(self.moved(&known, more, subject, &length));
        }
        let table = self.table_of(subject);
        if let Some(trial) = &mut self.contents.trial {
            trial.is_broken |= is_broken || trial.sources.contains(&table);
            let sites = trial.changed.entry(table).or_default();
            sites.insert(applied.step.site);
        }
    }

    fn table_of(&self, object: ObjectId) -> ObjectId {
        let cell = self.objects[object].cell.as_ref();
        cell.map_or(object, |cell| cell.table)
    }

    fn survives(
        &self,
        holding: &Holding,
        applied: &Applied,
        operation: Operation,
        subject: ObjectId,
        state: &State,
    ) -> bool {
        use Operation::*;
        let (symbols, Cell { table, key }) = (self.symbols, &holding.cell);
        if matches!(operation, Push | Extend | SetIfAbsent | Entry) {
            return true;
        }
        if self.table_of(subject) != *table {
            return !self.may_alias(subject, *table);
        }
        let is_elsewhere = |other: &[Poly]| {
            let differences = key.iter().zip(other).flat_map(|(a, b)| [a - b, b - a]);
            symbols.refutes(&state.facts, &Vec::from_iter(differences))
        };
        let is_after = |index: &Poly| {
            subject == *table && symbols.proves(&state.facts, &(index - &key[0]).plus(-1))
        };
        let changed = applied
            .arguments
            .get(1)
            .and_then(|it| self.cell(subject, it));
        let is_other_cell = || changed.as_ref().is_some_and(|it| is_elsewhere(&it.key));
        let is_keyed = self.objects[subject].kind.is_unique();
        match operation {
            _ if self.objects[subject]
                .cell
                .as_ref()
                .is_some_and(|row| is_elsewhere(&row.key)) =>
            {
                true
            }
            Set => applied.whole(2) == Some(&holding.value) || is_other_cell(),
            Remove if is_keyed => is_other_cell(),
            Pop if !is_keyed => is_after(&state.length(subject).plus(-1)),
            RemoveAt => applied.whole(1).is_some_and(is_after),
            _ => false,
        }
    }

    /// The holdings of the list `from`, once its items are in `to` from the index `start` on.
    fn moved(&self, all: &[Holding], from: ObjectId, to: ObjectId, start: &Poly) -> Vec<Holding> {
        let [source, target] = [from, to].map(|object| self.objects[object].kind);
        let held = all.iter().filter(|it| it.cell.table == from);
        let moved = held.filter_map(|Holding { cell, value }| {
            let ([key], value) = (&cell.key[..], value.clone()) else {
                return None;
            };
            match (source.is_unique(), target.is_unique()) {
                _ if target.is_map() != source.is_map() || self.objects[to].is_row => None,
                (false, false) => Some(Holding::at(to, key + start, value)),
                (false, true) => Some(Holding::at(to, value, Poly::constant(1))),
                (true, true) => Some(Holding::at(to, key.clone(), value)),
                (true, false) => None,
            }
        });
        moved.collect()
    }

    /// A new collection holds what those that it was made from hold.
    fn note_copy(&mut self, applied: &Applied, made: ObjectId, state: &mut State) {
        let zero = Poly::default();
        let parts = match (applied.primitive, applied.object(0)) {
            (Primitive::Library(Operation::Of(kind)), _) if applied.arguments.len() == 1 => {
                let held = applied
                    .whole(0)
                    .cloned()
                    .map(|item| match kind.is_unique() {
                        true => Holding::at(made, item, Poly::constant(1)),
                        false => Holding::at(made, zero, item),
                    });
                return state.hold(held);
            }
            (Primitive::Library(Operation::Copy | Operation::Collect(_)), Some(from)) => {
                vec![(from, zero)]
            }
            (Primitive::Number(Arithmetic::Add), Some(first))
                if let Some(second) = applied.object(1) =>
            {
                vec![(first, zero), (second, state.length(first))]
            }
            _ => return,
        };
        for (from, start) in parts {
            let pinned = self.moved(self.pinned(), from, made, &start);
            let known = Vec::from_iter(state.holdings().cloned());
            state.hold(self.moved(&known, from, made, &start));
            if let Some(trial) = &mut self.contents.trial {
                trial.pinned.extend(pinned);
            }
        }
    }

    /// Parts the path on which a read finds the pinned cell from those on which it does not.
    fn read_holdings(&mut self, applied: &Applied, state: State) -> Cases {
        use Operation::{Contains, CountOf, IndexOf};
        let (Some(trial), Some(subject), [_, key, ..]) = (
            &mut self.contents.trial,
            applied.object(0),
            applied.arguments,
        ) else {
            return vec![(state, None)];
        };
        if let (true, Some(index)) = (applied.reads_item(), key.whole())
            && trial.sources.contains(&subject)
        {
            let item = trial.items.entry((subject, index.clone()));
            let item = item.or_insert_with(|| Poly::of(self.symbols.fresh("")));
            return vec![(state, Some(item.clone()))];
        }
        let (table, is_keyed) = (
            self.table_of(subject),
            self.objects[subject].kind.is_unique(),
        );
        let pinned = self.pinned().iter().find(|it| it.cell.table == table);
        let Some((pinned, cell)) = pinned.zip(self.cell(subject, key)) else {
            return vec![(state, None)];
        };
        let (sought, result) = match applied.primitive {
            _ if applied.reads_item() && !(is_keyed && applied.primitive == Primitive::Item) => {
                (pinned.cell.key.clone(), pinned.value.clone())
            }
            Primitive::Library(operation @ (Contains | CountOf | IndexOf)) if subject == table => {
                let sought = match is_keyed {
                    true => pinned.cell.key.clone(),
                    false => vec![pinned.value.clone()],
                };
                let found = match operation {
                    _ if !is_keyed && pinned.cell.key.len() > 1 => return vec![(state, None)],
                    IndexOf => Poly::of(self.symbols.count("")),
                    CountOf => Poly::of(self.symbols.count("")).plus(1),
                    _ => Poly::constant(1),
                };
                (sought, found)
            }
            _ => return vec![(state, None)],
        };
        if sought.len() != cell.key.len() {
            return vec![(state, None)];
        }
        let (mut cases, mut equal) = (Vec::new(), Some(state));
        for lead in cell.key.iter().zip(&sought).map(|(a, b)| a - b) {
            let Some(state) = equal else { break };
            let apart = [lead.plus(-1), (-&lead).plus(-1)].into_iter();
            cases.extend(apart.filter_map(|fact| Some((self.assuming(&state, &[fact])?, None))));
            equal = self.assuming(&state, &[-&lead, lead]);
        }
        cases.extend(equal.map(|state| (state, Some(result))));
        cases
    }
}
