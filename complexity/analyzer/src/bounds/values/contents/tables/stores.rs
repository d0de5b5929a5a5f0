//! A store to a table must keep its claims true, and moves its ghosts on.

use super::{CLAIMS, Claim, Table};
use crate::bounds::symbolic::contents::Knowledge;
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{ObjectId, State};
use crate::bounds::values::Evaluator;
use crate::bounds::values::contents::Applied;
use crate::library::Operation;
use crate::machine::code::TableGhost;

impl Evaluator<'_> {
    /// Checks what is stored, and moves the ghosts on. The store itself is still to be made.
    pub fn note_store(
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
}
