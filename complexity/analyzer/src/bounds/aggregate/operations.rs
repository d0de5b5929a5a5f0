//! What a call of the library adds to the flow.

use super::flow::{Change, Expr, Fact, Id, Listing, Reading, Start, Test, Work};
use super::walk::{Path, Walker};
use crate::library::{Kind, Operation, on_kind};
use crate::machine::code::{Arithmetic, Step, Var};
use complexity_syntax::tree::Language;

/// The counter of a loop inside the library. No real variable is this late.
const POSITION: Var = Var::MAX;

impl Walker<'_> {
    /// Adds each item of `more` to `table`, as the loop that the library runs.
    fn extend(&mut self, path: &mut Path, step: &Step, table: Id, mut more: Id) -> Option<()> {
        let is_map = |id: Id| self.kind(id).is_some_and(Kind::is_map);
        if is_map(table) || is_map(more) && self.code.language != Language::Python {
            return None;
        }
        if is_map(more) {
            more = self.flow.pure(Expr::Listing(Listing::Keys, more));
        }
        path.variables
            .insert(POSITION, self.flow.pure(Expr::Whole(0)));
        let (region, head) = self.open(path, &step.span, &[POSITION]);
        self.flow.regions[region].is_library = true;
        let (position, mut tested) = (self.get(&head, POSITION), head.clone());
        let test = Test::Less(position, self.length(&mut tested, more));
        let [mut pass, end] = [true, false]
            .map(|holds| self.branch(tested.clone(), Start::Branch(test, holds, step.site)));
        let item = self.item(&mut pass, more, position);
        self.operate(&mut pass, step, Operation::Push, &[table, item])?;
        pass.variables.insert(POSITION, self.flow.plus(position, 1));
        self.close(region, &head, &[pass], vec![end.block]);
        *path = self.branch(end, Start::Exit(region));
        path.variables.remove(&POSITION);
        Some(())
    }

    fn copy(&mut self, path: &mut Path, step: &Step, kind: Kind, source: Id) -> Option<Id> {
        let items = match self.flow.expr(source) {
            Expr::Whole(_) | Expr::Null => Some(Vec::new()),
            _ => self.fresh_items(path, source),
        };
        if let Some(items) = items {
            return Some(self.literal(path, step, kind, items));
        }
        if matches!(self.code.language, Language::Cpp | Language::Rust) {
            self.charge(path, step, source, Work::Whole);
        }
        let made = self.literal(path, step, kind, Vec::new());
        self.extend(path, step, made, source)?;
        Some(made)
    }

    fn take(&mut self, path: &mut Path, step: &Step, table: Id, end: Reading) -> Id {
        let null = self.flow.pure(Expr::Null);
        let length = path.current.get(&(Reading::Length, table, null));
        let has_item = length.is_some_and(|&it| self.flow.least(it, path.block) > Some(0));
        let fails = matches!(self.code.language, Language::Python | Language::Cpp);
        // What has just been looked at is what is taken.
        let seen = path.current.get(&(end, table, null)).copied();
        let item = seen.unwrap_or_else(|| self.flow.define(Expr::Taken(table), path.block));
        let is_sure = has_item || fails;
        let is_first = end == Reading::First;
        self.change(
            path,
            step,
            table,
            Change::Take {
                item,
                is_sure,
                is_first,
            },
        );
        item
    }

    pub fn operate(
        &mut self,
        path: &mut Path,
        step: &Step,
        operation: Operation,
        values: &[Id],
    ) -> Option<Id> {
        use Operation::*;
        let null = self.flow.pure(Expr::Null);
        match operation {
            Of(kind) => return Some(self.literal(path, step, kind, values.to_vec())),
            Print | Format | ToText | Join => {
                for &value in values {
                    self.charge(path, step, value, Work::Whole);
                }
                let is_small = |id: &Id| self.kind(*id).is_none_or(|kind| kind == Kind::Text);
                if operation == Print || !values.iter().all(is_small) {
                    return Some(self.flow.define(Expr::Unknown, path.block));
                }
                let pieces = [&[self.flow.pure(Expr::Text("".into()))], values].concat();
                return Some(self.flow.pure(Expr::Computed(Arithmetic::Add, pieces)));
            }
            _ => {}
        }
        let (&table, rest) = values.split_first()?;
        let kind = self.kind(table);
        let operation = kind.map_or(operation, |kind| on_kind(operation, kind));
        let listed = |listing| Expr::Listing(listing, table);
        let (change, result) = match (operation, rest) {
            (Length, _) => return Some(self.length(path, table)),
            (Keys, _) => return Some(self.flow.pure(listed(Listing::Keys))),
            (Values, _) => return Some(self.flow.pure(listed(Listing::Values))),
            (Entries, _) => return Some(self.flow.pure(listed(Listing::Entries))),
            (Copy, _) => return self.copy(path, step, kind.unwrap_or(Kind::List), table),
            (Collect(kind), _) => return self.copy(path, step, kind, table),
            (Slice, &[from, to]) => {
                let is_all = self.flow.constant(from) == Some(0) && to == self.length(path, table);
                return self.copy(path, step, Kind::List, is_all.then_some(table)?);
            }
            (Extend, &[more]) if kind.is_some_and(Kind::is_string) => {
                self.charge(path, step, more, Work::Whole);
                let piece = self.flow.define(Expr::Unknown, path.block);
                self.change(path, step, table, Change::Add(piece));
                return Some(table);
            }
            (Extend, &[more]) => return self.extend(path, step, table, more).map(|()| table),
            (Get, &[key])
                if let Some(degrees) = self.degrees
                    && *self.flow.expr(table) == Expr::Input(degrees.lengths) =>
            {
                let rows = self.flow.pure(Expr::Input(degrees.rows));
                let row = self.cell(path, rows, key, false);
                return Some(self.length(path, row));
            }
            (Get, &[key]) => (None, self.cell(path, table, key, false)),
            (Get, &[key, default]) => {
                let read = self.cell(path, table, key, false);
                self.flow.values[read].inputs.push((path.block, default));
                (None, read)
            }
            (SetIfAbsent | Entry, &[key, value]) => {
                self.change(path, step, table, Change::Default { key, value });
                (None, self.cell(path, table, key, false))
            }
            (Set, &[key, value]) => {
                let old = path.current.get(&(Reading::Cell, table, key)).copied();
                self.change(path, step, table, Change::Set { key, value, old });
                path.current.insert((Reading::Cell, table, key), value);
                let indexed = Fact::Indexed(table, key);
                self.flow.blocks[path.block].facts.push(indexed);
                (None, self.flow.define(Expr::Unknown, path.block))
            }
            (Contains | CountOf, &[key]) => (None, self.read(path, Reading::Has, table, key)),
            (IndexOf, &[key]) => {
                let has = self.read(path, Reading::Has, table, key);
                (None, self.flow.plus(has, -1))
            }
            (First, []) => (None, self.read(path, Reading::First, table, null)),
            (Last, []) => (None, self.read(path, Reading::Last, table, null)),
            (Push | HeapPush, &[item]) => {
                let added = Expr::Read(Reading::Added, table, item);
                (Some(Change::Add(item)), self.flow.define(added, path.block))
            }
            (PushFront, &[item]) | (InsertAt, &[_, item]) => {
                self.change(path, step, table, Change::Reorder);
                (Some(Change::Add(item)), null)
            }
            (Pop, []) => (None, self.take(path, step, table, Reading::Last)),
            (PopFront | HeapPop, []) => (None, self.take(path, step, table, Reading::First)),
            (RemoveAt, &[at]) if self.flow.constant(at) == Some(0) && kind.is_some() => {
                (None, self.take(path, step, table, Reading::First))
            }
            (RemoveAt, &[_]) if kind.is_some() => {
                (None, self.take(path, step, table, Reading::Key))
            }
            (Remove, &[key]) => {
                let result = self.flow.define(Expr::Unknown, path.block);
                (Some(Change::Remove(key)), result)
            }
            (Clear, []) => (Some(Change::Clear), null),
            (Fill, &[value]) => {
                let is_copied = matches!(self.code.language, Language::Cpp | Language::Rust);
                (Some(Change::Fill { value, is_copied }), table)
            }
            (Reverse | Sort | Heapify, _) => (Some(Change::Reorder), table),
            _ => return None,
        };
        if let Some(change) = change {
            self.change(path, step, table, change);
        }
        if operation == HeapPush {
            self.change(path, step, table, Change::Reorder);
        }
        self.charge(path, step, table, Work::Library(operation));
        Some(result)
    }
}
