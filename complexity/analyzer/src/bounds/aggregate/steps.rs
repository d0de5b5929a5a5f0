//! What one step adds to the [`Flow`](super::flow::Flow): a value, an effect and a charge.

use complexity_syntax::tree::Language;

use super::flow::{Change, Charge, Effect, Expr, Fact, Id, Listing, Reading, Start, Test, Work};
use super::walk::{Path, Walker};
use crate::library::{Kind, Operation, grows_in_place, on_kind};
use crate::machine::code::{self, Arithmetic, Operand, Primitive, Step, Var};

/// The counter of a loop inside the library. No real variable is this late.
const POSITION: Var = Var::MAX;
/// Real numbers past this, and infinity, are taken to be this.
const LARGEST: f64 = 1e18;

impl Walker<'_> {
    pub fn operand(&mut self, path: &Path, operand: &Operand) -> Id {
        let expr = match operand {
            Operand::Var(var) => return self.get(path, *var),
            Operand::Whole(whole) => Expr::Whole(*whole),
            Operand::Real(real) if real.is_infinite() || real.fract() == 0.0 => {
                Expr::Whole(real.clamp(-LARGEST, LARGEST) as i64)
            }
            Operand::Real(_) => return self.flow.define(Expr::Unknown, path.block),
            Operand::Text(text) => Expr::Text(text.clone()),
            Operand::Null => Expr::Null,
            Operand::Routine(id) => Expr::Routine(*id),
        };
        self.flow.pure(expr)
    }

    /// Where that shows in the value itself.
    fn kind(&self, id: Id) -> Option<Kind> {
        match self.flow.expr(id) {
            Expr::Literal(kind, _) => Some(*kind),
            Expr::Array(_) => Some(Kind::List),
            Expr::Input(var) => self.code.variables[*var].shape.kind(),
            Expr::Phi(_) => self.kind(self.flow.values[id].inputs.first()?.1),
            _ => None,
        }
    }

    pub fn outcomes(
        &mut self,
        mut path: Path,
        test: &code::Test,
        step: &Step,
    ) -> Vec<(Path, bool)> {
        let values = Vec::from_iter(test.operands().iter().map(|each| self.operand(&path, each)));
        let (zero, null) = (self.flow.pure(Expr::Whole(0)), self.flow.pure(Expr::Null));
        let (mut a, mut b) = (values[0], values.get(1).copied().unwrap_or(zero));
        let is_truth = matches!(test, code::Test::IsTrue(_));
        let is_empty = self
            .fresh_items(&path, b)
            .is_some_and(|items| items.is_empty());
        let has_length = self.kind(a).is_some_and(|kind| !kind.is_string());
        if has_length && (is_empty || is_truth && self.code.language == Language::Python) {
            (a, b) = (self.length(&mut path, a), zero);
        }
        let is_less = matches!(test, code::Test::Less(..));
        if !is_less && (self.flow.is_constant(a), b) > (self.flow.is_constant(b), a) {
            (a, b) = (b, a);
        }
        let has_offset = matches!(self.flow.expr(values[0]), Expr::Offset(..));
        // An offset is moved to the side of a constant.
        if let ((Some(_), offset), (None, _)) | ((None, _), (Some(_), offset)) =
            (self.flow.split(a), self.flow.split(b))
        {
            [a, b] = [a, b].map(|side| self.flow.plus(side, offset.saturating_neg()));
        }
        let (test, is_negated) = match test {
            code::Test::Less(..) => (Test::Less(a, b), false),
            code::Test::IsNull(_) => (Test::Equal(values[0], null), false),
            code::Test::IsTrue(_) if has_offset => (Test::Equal(a, b), true),
            code::Test::IsTrue(_) if self.flow.is_constant(values[0]) => {
                (Test::Truth(values[0]), false)
            }
            code::Test::IsTrue(_) => (Test::Truth(a), false),
            code::Test::Equal(..) => (Test::Equal(a, b), false),
        };
        if let Some(holds) = self.decided(&path, test) {
            return vec![(path, holds != is_negated)];
        }
        let outcome = |holds: bool| {
            let start = Start::Branch(test, holds, step.site);
            (self.branch(path.clone(), start), holds != is_negated)
        };
        [true, false].map(outcome).into()
    }

    pub fn apply(
        &mut self,
        path: &mut Path,
        step: &Step,
        primitive: Primitive,
        operands: &[Operand],
    ) -> Option<Id> {
        let values = Vec::from_iter(operands.iter().map(|each| self.operand(path, each)));
        let language = self.code.language;
        Some(match (primitive, &values[..]) {
            (Primitive::Append, &[list, _])
                if self
                    .kind(list)
                    .is_some_and(|kind| grows_in_place(language, kind)) =>
            {
                self.operate(path, step, Operation::Extend, &values)?
            }
            (Primitive::Append, _) => self.compute(path, step, Arithmetic::Add, &values),
            (Primitive::Number(arithmetic), _) => self.compute(path, step, arithmetic, &values),
            (Primitive::Library(operation), _) => self.operate(path, step, operation, &values)?,
            (Primitive::Make, &[length, item]) => self.make(path, step, length, item, true),
            (Primitive::Reserve, &[length, item]) => {
                let made = self.make(path, step, length, item, true);
                self.flow.charges.pop();
                made
            }
            (Primitive::Tuple, _) => self.flow.pure(Expr::Tuple(values)),
            (Primitive::Part, &[whole, index]) => self.cell(path, whole, index, true),
            (Primitive::Items, &[all]) => {
                let declared = || self.code.variables[operands[0].var()?].shape.kind();
                let is_listed = matches!(self.flow.expr(all), Expr::Listing(..));
                match self.kind(all).or_else(declared).filter(|_| !is_listed) {
                    Some(kind) if kind.is_map() && language == Language::Python => {
                        self.flow.pure(Expr::Listing(Listing::Keys, all))
                    }
                    Some(kind) if kind.is_map() => {
                        self.flow.pure(Expr::Listing(Listing::Entries, all))
                    }
                    _ => all,
                }
            }
            (Primitive::Item, &[all, position]) => self.item(path, all, position),
            (Primitive::Data | Primitive::External | Primitive::Random, _) => {
                // Code that is not shown could change a collection.
                let is_safe = |id: &Id| self.kind(*id).is_none_or(|kind| kind == Kind::Text);
                values.iter().all(is_safe).then_some(())?;
                self.flow.define(Expr::Unknown, path.block)
            }
            (Primitive::Filtered(_), _) => self.flow.pure(Expr::Null),
            _ => return None,
        })
    }

    fn compute(
        &mut self,
        path: &mut Path,
        step: &Step,
        arithmetic: Arithmetic,
        values: &[Id],
    ) -> Id {
        use Arithmetic::*;
        let whole = |at: usize| match self.flow.expr(*values.get(at)?) {
            Expr::Whole(whole) => Some(*whole),
            _ => None,
        };
        let only_item = |at: usize| match self.fresh_items(path, *values.get(at)?)?[..] {
            [only] => Some(only),
            _ => None,
        };
        match (arithmetic, whole(0), whole(1)) {
            (Multiply, ..) if let Some(item) = only_item(0) => {
                self.make(path, step, values[1], item, false)
            }
            (Multiply, ..) if let Some(item) = only_item(1) => {
                self.make(path, step, values[0], item, false)
            }
            (Truncate | ToReal, ..) | (Multiply, _, Some(1)) => values[0],
            (Add, _, Some(more)) => self.flow.plus(values[0], more),
            (Add, Some(more), _) => self.flow.plus(values[1], more),
            (Subtract, _, Some(less)) => self.flow.plus(values[0], less.saturating_neg()),
            _ => self.flow.pure(Expr::Computed(arithmetic, values.to_vec())),
        }
    }

    fn make(&mut self, path: &mut Path, step: &Step, length: Id, value: Id, is_copied: bool) -> Id {
        let made = self.flow.define(Expr::Array(length), path.block);
        self.change(path, step, made, Change::Fill { value, is_copied });
        self.charge(path, step, made, Work::Make);
        made
    }

    fn literal(&mut self, path: &mut Path, step: &Step, kind: Kind, items: Vec<Id>) -> Id {
        let made = (self.flow).define(Expr::Literal(kind, items.clone()), path.block);
        for item in items {
            self.change(path, step, made, Change::Start(item));
        }
        made
    }

    /// The items of a literal that has just been made, and that no variable names.
    fn fresh_items(&self, path: &Path, id: Id) -> Option<Vec<Id>> {
        let value = &self.flow.values[id];
        let is_changed =
            |each: &Effect| each.table == id && !matches!(each.change, Change::Start(_));
        let is_fresh = value.block == path.block && value.name.is_none();
        match &value.expr {
            Expr::Literal(_, items) if is_fresh && !self.flow.effects.iter().any(is_changed) => {
                Some(items.clone())
            }
            _ => None,
        }
    }

    fn charge(&mut self, path: &Path, step: &Step, subject: Id, work: Work) {
        self.flow.charges.push(Charge {
            block: path.block,
            span: step.span.clone(),
            subject,
            work,
        });
    }

    fn change(&mut self, path: &mut Path, step: &Step, table: Id, change: Change) {
        (path.current).retain(|&(_, other, _), _| !self.may_be_same(table, other));
        let done = Fact::Done(self.flow.effects.len());
        if !matches!(change, Change::Start(_)) {
            self.flow.blocks[path.block].facts.push(done);
        }
        self.flow.effects.push(Effect {
            block: path.block,
            span: step.span.clone(),
            table,
            change,
        });
    }

    /// Inputs are taken to share nothing with each other.
    fn may_be_same(&self, a: Id, b: Id) -> bool {
        let flow = &self.flow;
        let root = |mut id: Id| {
            let mut depth = 0;
            while let Expr::Read(Reading::Cell | Reading::Item, table, _) = *flow.expr(id) {
                (id, depth) = (table, depth + 1);
            }
            let is_known = matches!(
                flow.expr(id),
                Expr::Input(_) | Expr::Literal(..) | Expr::Array(_)
            );
            is_known.then_some((id, depth))
        };
        let is_stored = |id: Id| {
            flow.effects
                .iter()
                .any(|each| each.change.value() == Some(id))
        };
        match (root(a), root(b)) {
            (Some(a), Some(b)) if a == b => true,
            (Some((_, 0)), Some((_, 0))) => false,
            (Some((made, 0)), Some(_)) | (Some(_), Some((made, 0))) => is_stored(made),
            _ => true,
        }
    }

    fn read(&mut self, path: &mut Path, reading: Reading, table: Id, key: Id) -> Id {
        *path
            .current
            .entry((reading, table, key))
            .or_insert_with(|| {
                let read = self
                    .flow
                    .define(Expr::Read(reading, table, key), path.block);
                self.flow.blocks[path.block].recent.push(read);
                read
            })
    }

    fn length(&mut self, path: &mut Path, of: Id) -> Id {
        let null = self.flow.pure(Expr::Null);
        match *self.flow.expr(of) {
            Expr::Listing(_, map) => self.read(path, Reading::Length, map, null),
            _ => self.read(path, Reading::Length, of, null),
        }
    }

    /// `is_part` if the code takes `table` apart, and does not just index it.
    fn cell(&mut self, path: &mut Path, table: Id, key: Id, is_part: bool) -> Id {
        let is_item = match self.flow.expr(table) {
            Expr::Taken(_) | Expr::Part(..) => true,
            Expr::Read(reading, ..) => is_part || *reading != Reading::Cell,
            _ => false,
        };
        match (self.flow.expr(table), self.flow.expr(key)) {
            (Expr::Tuple(parts), &Expr::Whole(at)) if (0..parts.len() as i64).contains(&at) => {
                parts[at as usize]
            }
            (_, &Expr::Whole(at @ 0..)) if is_item => self.flow.pure(Expr::Part(table, at)),
            _ => {
                let indexed = Fact::Indexed(table, key);
                self.flow.blocks[path.block].facts.push(indexed);
                self.read(path, Reading::Cell, table, key)
            }
        }
    }

    fn item(&mut self, path: &mut Path, all: Id, position: Id) -> Id {
        let Expr::Listing(listing, map) = *self.flow.expr(all) else {
            return self.read(path, Reading::Item, all, position);
        };
        let key = self.read(path, Reading::Key, map, position);
        if listing == Listing::Keys {
            return key;
        }
        let value = self.read(path, Reading::Cell, map, key);
        match listing {
            Listing::Entries => self.flow.pure(Expr::Tuple(vec![key, value])),
            _ => value,
        }
    }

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
        self.change(path, step, table, Change::Take { item, is_sure });
        item
    }

    fn operate(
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
