//! Assignments, and the patterns that take values apart.

use complexity_syntax::tree::{Binary, Expr, ExprKind, Language, Pattern, Unary};

use super::Translator;
use crate::library::Operation;
use crate::machine::code::{Action, Arithmetic, Operand, Primitive, Var};
use crate::machine::shape::Shape;

/// A value, or several that need not be put into a tuple if they are taken apart at once.
#[derive(Clone)]
pub(super) enum Item {
    One(Operand),
    Several(Vec<Item>),
}

impl From<Operand> for Item {
    fn from(operand: Operand) -> Item {
        Item::One(operand)
    }
}

pub(super) enum Place {
    Var(Var),
    Cell(Operand, Operand),
    /// A field of an object whose fields are not followed.
    Field(Operand),
}

impl<'t> Translator<'t> {
    pub(super) fn packed(&mut self, item: Item) -> Operand {
        match item {
            Item::One(operand) => operand,
            Item::Several(items) => {
                let items = items.into_iter().map(|item| self.packed(item)).collect();
                self.apply(Primitive::Tuple, items)
            }
        }
    }

    pub(super) fn unpacked(&mut self, expr: &'t Expr) -> Item {
        match &expr.kind {
            ExprKind::Tuple(items) | ExprKind::List(items) if !has_spread(items) => {
                let mut saved = |item| {
                    let value = self.value(item);
                    Operand::Var(self.saved(value)).into()
                };
                Item::Several(items.iter().map(&mut saved).collect())
            }
            _ => self.value(expr).into(),
        }
    }

    pub(super) fn copy_of(&mut self, item: Item) -> Item {
        match item {
            Item::One(value) if self.shape(&value).kind().is_some() => {
                self.library(Operation::Copy, [&value]).into()
            }
            other => other,
        }
    }

    fn part(&mut self, whole: &Item, index: usize) -> Item {
        match whole {
            Item::Several(items) => items.get(index).cloned().unwrap_or(Operand::Null.into()),
            // A row that is taken apart has a fixed length, so this does not make it a size.
            Item::One(whole) => {
                let arguments = vec![whole.clone(), Operand::Whole(index as i64)];
                self.apply(Primitive::Part, arguments).into()
            }
        }
    }

    /// Gives the names of `pattern` their values, as new variables or as old ones.
    pub(super) fn bind(&mut self, pattern: &'t Pattern, item: Item, is_new: bool) {
        match pattern {
            Pattern::Name(name) => {
                let value = self.packed(item);
                let var = if is_new {
                    self.declare(name)
                } else {
                    self.assigned(name)
                };
                value
                    .var()
                    .inspect(|&from| self.code.variables[from].alias = name.clone());
                self.set(var, value);
            }
            Pattern::Items(parts) => {
                for (index, pattern) in parts.iter().enumerate() {
                    let part = self.part(&item, index);
                    self.bind(pattern, part, is_new);
                }
            }
            Pattern::Ignore | Pattern::Rest(None) => {}
            Pattern::Rest(Some(name)) => {
                self.stop(format!(
                    "gathering the other items into `{name}` is not followed"
                ));
            }
            Pattern::Record { fields, .. } => {
                let whole = self.packed(item);
                for (_, pattern) in fields {
                    let field = self.apply(Primitive::Data, vec![whole.clone()]);
                    self.bind(pattern, field.into(), is_new);
                }
            }
            Pattern::Value(_) | Pattern::Either(_) => {
                drop(self.stop("this pattern is not followed"))
            }
        }
    }

    pub(super) fn place(&mut self, target: &'t Expr) -> Place {
        match &target.kind {
            ExprKind::Name(name) => Place::Var(self.assigned(name)),
            ExprKind::Index(table, key) => {
                let table = self.value(table);
                let key = self.value(key);
                Place::Cell(table, Operand::Var(self.saved(key)))
            }
            ExprKind::Member(owner, name) if self.has_fields(owner) => Place::Var(self.field(name)),
            ExprKind::Member(owner, name) if name != "length" => Place::Field(self.value(owner)),
            ExprKind::Unary(Unary::AddressOf, inner) => self.place(inner),
            ExprKind::Unary(Unary::Dereference, inner) => match &inner.kind {
                ExprKind::Name(name) if self.is_stand_in(name) => self.place(inner),
                ExprKind::Name(_) => Place::Cell(self.value(inner), Operand::Whole(0)),
                _ if self.language == Language::Rust => Place::Field(self.value(inner)),
                _ => Place::Field(self.stop("a write through this pointer is not followed")),
            },
            _ => Place::Field(self.stop("an assignment to this is not followed")),
        }
    }

    /// Whether `*name` can be read as `name`: it points to one value, which is written back.
    pub(super) fn is_stand_in(&self, name: &str) -> bool {
        self.find(name).is_some_and(|var| {
            let is_parameter = self.code.routines[self.frame.routine]
                .parameters
                .contains(&var);
            let is_single = self.code.variables[var].shape.kind().is_none();
            self.language == Language::Rust || (is_parameter && is_single)
        })
    }

    /// Whether the fields of `owner` are the ones that are followed.
    pub(super) fn has_fields(&self, owner: &Expr) -> bool {
        match &owner.kind {
            ExprKind::This => true,
            ExprKind::Name(name) => match self.find(name) {
                Some(var) => self.objects.contains(&var),
                None => self.classes.contains_key(&name[..]) || name == "Self",
            },
            _ => false,
        }
    }

    pub(super) fn load(&mut self, place: &Place) -> Operand {
        match place {
            Place::Var(var) => Operand::Var(*var),
            Place::Cell(table, key) => self.library(Operation::Get, [table, key]),
            Place::Field(owner) => self.apply(Primitive::Data, vec![owner.clone()]),
        }
    }

    pub(super) fn store(&mut self, place: &Place, value: Operand) {
        match place {
            Place::Var(var) => self.store_in(*var, value),
            Place::Cell(table, key) => drop(self.library(Operation::Set, [table, key, &value])),
            Place::Field(_) => drop(self.apply(Primitive::Keep, vec![value])),
        }
    }

    pub(super) fn store_in(&mut self, var: Var, value: Operand) {
        let name = self.code.variables[var].name.clone();
        match value {
            Operand::Var(from) if self.objects.contains(&from) => drop(self.objects.insert(var)),
            Operand::Var(from)
                if self.code.variables[from].name.is_empty()
                    && self.code.variables[from].is_read_in =>
            {
                self.code.variables[from].name = name;
            }
            Operand::Routine(id) if self.code.routines[id].name.is_empty() => {
                let is_outermost = self.scopes.len() == 1;
                let routine = &mut self.code.routines[id];
                (routine.name, routine.can_be_entry) = (name, is_outermost);
            }
            _ => {}
        }
        let value = self.converted(value, &self.code.variables[var].shape.clone());
        self.set(var, value);
    }

    /// What a value becomes when it is put where numbers of this shape are kept.
    pub(super) fn converted(&mut self, value: Operand, shape: &Shape) -> Operand {
        let converts = matches!(
            self.language,
            Language::CFamily | Language::Cpp | Language::Java
        );
        match shape {
            _ if !converts || self.shape(&value) == *shape => value,
            Shape::Whole => self.compute(Arithmetic::Truncate, [&value]),
            Shape::Real => self.compute(Arithmetic::ToReal, [&value]),
            _ => value,
        }
    }

    pub(super) fn assign(
        &mut self,
        target: &'t Expr,
        operator: Option<Binary>,
        source: &'t Expr,
    ) -> Operand {
        if let ExprKind::Tuple(_) | ExprKind::List(_) = &target.kind {
            let item = self.unpacked(source);
            self.scatter(target, item);
            return Operand::Null;
        }
        // A closure may call itself through the name that it is given.
        let early = matches!(source.kind, ExprKind::Closure(_)).then(|| self.place(target));
        let value = self.value(source);
        let place = early.unwrap_or_else(|| self.place(target));
        let value = match operator {
            None => {
                let is_class = matches!(self.shape(&value), Shape::Collection(..));
                let is_copied = self.language == Language::Cpp && is_class;
                self.owned(source, value, is_copied && !self.is_pointer(&place))
            }
            Some(Binary::Add) => {
                let old = self.load(&place);
                self.apply(Primitive::Append, vec![old, value])
            }
            Some(operator) => {
                let old = self.load(&place);
                self.operate(operator, &old, &value)
            }
        };
        self.store(&place, value.clone());
        match place {
            Place::Var(var) => Operand::Var(var),
            _ => value,
        }
    }

    fn is_pointer(&self, place: &Place) -> bool {
        matches!(place, Place::Var(var) if self.pointers.contains(var))
    }

    fn scatter(&mut self, target: &'t Expr, item: Item) {
        if let ExprKind::Tuple(targets) | ExprKind::List(targets) = &target.kind {
            for (index, target) in targets.iter().enumerate() {
                let part = self.part(&item, index);
                self.scatter(target, part);
            }
        } else {
            let (place, value) = (self.place(target), self.packed(item));
            self.store(&place, value);
        }
    }

    pub(super) fn swap(&mut self, first: &Place, second: &Place) {
        let [a, b] = [first, second].map(|place| {
            let value = self.load(place);
            Operand::Var(self.saved(value))
        });
        self.store(first, b);
        self.store(second, a);
    }

    /// Sets `target` from outside the program.
    pub(super) fn read_into(&mut self, target: &'t Expr) {
        match self.place(target) {
            Place::Var(var) => {
                let variable = &self.code.variables[var];
                let (name, shape) = (variable.name.clone(), variable.shape.clone());
                let value = self.read_in(&name, shape);
                self.emit(Action::Set(var, value));
            }
            other => {
                let value = self.apply(Primitive::Unshown, Vec::new());
                self.store(&other, value);
            }
        }
    }
}

pub(super) fn has_spread(items: &[Expr]) -> bool {
    items
        .iter()
        .any(|item| matches!(item.kind, ExprKind::Spread(_)))
}
