//! A read from a table gives a number of which its claims are true.

use complexity_syntax::tree::Language;

use super::{Claim, Table};
use crate::bounds::symbolic::contents::Knowledge;
use crate::bounds::symbolic::facts::learn;
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{Event, ObjectId, State, SymbolicValue};
use crate::bounds::symbolic::symbols::{Definition, Row};
use crate::bounds::values::contents::Applied;
use crate::bounds::values::{Evaluator, Results};
use crate::machine::code::TableGhost;

impl Evaluator<'_> {
    /// The item at the key of this step, if the path has read it already.
    pub(super) fn known_item(
        &self,
        applied: &Applied,
        subject: ObjectId,
        state: &State,
    ) -> Option<Poly> {
        let side = self.side(applied.operands.get(1)?, &applied.arguments[1])?;
        state.knowledge().find_map(|knowledge| match knowledge {
            Knowledge::Read { table, key, value } if (*table, key) == (subject, &side) => {
                Some(value.clone())
            }
            _ => None,
        })
    }

    /// An item of a table with claims is a number of which they are true.
    pub fn read_table(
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
}
