//! What one step adds to the [`Flow`](super::flow::Flow): a value, an effect and a charge.

use complexity_syntax::tree::Language;

use super::flow::{Change, Charge, Effect, Expr, Fact, Id, Listing, Reading, Start, Test, Work};
use super::walk::{Path, Walker};
use crate::library::{Kind, Operation, grows_in_place};
use crate::machine::code::{self, Arithmetic, Operand, Primitive, Step};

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
    pub fn kind(&self, id: Id) -> Option<Kind> {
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
                let is_about_room = step.action.targets().iter().any(|&var| {
                    self.code.variables[var].is_release || self.code.variables[var].is_room
                });
                (is_about_room || values.iter().all(is_safe)).then_some(())?;
                let is_read = primitive == Primitive::External;
                self.flow.define(
                    if is_read {
                        Expr::Outside
                    } else {
                        Expr::Unknown
                    },
                    path.block,
                )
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

    pub fn literal(&mut self, path: &mut Path, step: &Step, kind: Kind, items: Vec<Id>) -> Id {
        let made = (self.flow).define(Expr::Literal(kind, items.clone()), path.block);
        for item in items {
            self.change(path, step, made, Change::Start(item));
        }
        made
    }

    /// The items of a literal that has just been made, and that no variable names.
    pub fn fresh_items(&self, path: &Path, id: Id) -> Option<Vec<Id>> {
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

    pub fn charge(&mut self, path: &Path, step: &Step, subject: Id, work: Work) {
        self.flow.charges.push(Charge {
            block: path.block,
            span: step.span.clone(),
            subject,
            work,
        });
    }

    pub fn change(&mut self, path: &mut Path, step: &Step, table: Id, change: Change) {
        (path.current).retain(|&(_, other, _), _| !self.may_be_same(table, other));
        let done = Fact::Done(self.flow.effects.len());
        if !matches!(change, Change::Start(_)) || self.kind(table).is_some_and(Kind::is_unique) {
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

    pub fn read(&mut self, path: &mut Path, reading: Reading, table: Id, key: Id) -> Id {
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

    pub fn length(&mut self, path: &mut Path, of: Id) -> Id {
        let null = self.flow.pure(Expr::Null);
        match *self.flow.expr(of) {
            Expr::Listing(_, map) => self.read(path, Reading::Length, map, null),
            _ => self.read(path, Reading::Length, of, null),
        }
    }

    /// `is_part` if the code takes `table` apart, and does not just index it.
    pub fn cell(&mut self, path: &mut Path, table: Id, key: Id, is_part: bool) -> Id {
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

    pub fn item(&mut self, path: &mut Path, all: Id, position: Id) -> Id {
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
}
