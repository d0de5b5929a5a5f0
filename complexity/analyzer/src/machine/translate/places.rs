//! Assignments, and the patterns that take values apart.

use complexity_syntax::tree::{Binary, Expr, ExprKind, Language, Pattern, Unary};

use super::Translator;
use super::lookup::base_of;
use super::routines::points_to_one;
use crate::library::{Kind, Operation};
use crate::machine::code::{Arithmetic, Operand, Primitive, Var};
use crate::machine::shape::{Shape, is_handle};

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

#[derive(Clone, PartialEq)]
pub(super) enum Place {
    Var(Var),
    Cell(Operand, Operand),
    /// A record, and the variable that names its field.
    Field(Operand, Var),
    /// Wherever this pointer to a field points.
    Cursor(usize),
    /// JavaScript's `a.length`.
    Length(Operand),
    /// Somewhere in this value that no counter or length lives.
    Elsewhere(Operand),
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
            Item::One(value)
                if self.shape(&value).kind().is_some() && !self.note_on(&value).is_pointer =>
            {
                self.library(Operation::Copy, [&value]).into()
            }
            other => other,
        }
    }

    fn part(&mut self, whole: &Item, index: usize) -> Item {
        match whole {
            Item::Several(items) => items.get(index).cloned().unwrap_or(Operand::Null.into()),
            Item::One(line)
                if self.note_on(line).read_at.is_some()
                    && line
                        .var()
                        .is_some_and(|var| self.code.variables[var].name.is_empty()) =>
            {
                self.read_in("", Shape::Unknown).into()
            }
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
                let value = self.stored(var, value);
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
                let rest = self.uncosted(
                    "gathering the rest of the items has no known cost",
                    Vec::new(),
                );
                let var = self.declare(name);
                self.set(var, rest);
            }
            Pattern::Record { name, fields } => {
                let whole = self.packed(item);
                for (field, pattern) in fields {
                    let field = match name.as_str() {
                        "Some" | "Ok" | "Reverse" => whole.clone(),
                        _ => {
                            let field = self.field(field);
                            self.load(&Place::Field(whole.clone(), field))
                        }
                    };
                    self.bind(pattern, field.into(), is_new);
                }
            }
            Pattern::Value(_) | Pattern::Either(_) => {
                drop(self.unfollowed("this pattern is not supported"))
            }
        }
    }

    pub(super) fn place(&mut self, target: &'t Expr) -> Place {
        match &target.kind {
            ExprKind::Name(name) => {
                let var = self.assigned(name);
                self.place_of(var)
            }
            ExprKind::Index(table, key) => {
                let wrapped = self.wrapped_table(table);
                let table = wrapped.unwrap_or_else(|| self.value(table));
                let key = self.value(key);
                Place::Cell(table, Operand::Var(self.saved(key)))
            }
            ExprKind::Member(owner, name) => {
                if position_of(name).is_some()
                    && self.class_of(owner).is_none()
                    && matches!(owner.kind, ExprKind::Name(_))
                {
                    self.code.sets_parts = true;
                    self.unfollowed("an assignment to a part of a tuple is not supported");
                }
                self.member_place(owner, name)
            }
            ExprKind::Slice(whole, _) => {
                let whole = self.value(whole);
                self.suggest(&whole, Kind::List);
                Place::Elsewhere(
                    self.uncosted("assigning to a slice has no known cost", vec![whole]),
                )
            }
            ExprKind::Spread(rest) => {
                self.uncosted(
                    "gathering the rest of the items has no known cost",
                    Vec::new(),
                );
                self.place(rest)
            }
            ExprKind::Unary(Unary::AddressOf, inner) => self.place(inner),
            ExprKind::Unary(Unary::Dereference, inner) => match &inner.kind {
                ExprKind::Name(name) if self.is_stand_in(name) => {
                    let place = self.place(inner);
                    if let Place::Var(var) = place {
                        self.code.variables[var].is_written_through |= !self.is_written_back(var);
                    }
                    place
                }
                ExprKind::Name(_) => Place::Cell(self.value(inner), Operand::Whole(0)),
                _ if self.language == Language::Rust => Place::Elsewhere(self.value(inner)),
                _ if let Some(cell) = self.cell_at(inner) => cell,
                _ => {
                    self.unfollowed("a write through this pointer is not supported");
                    Place::Cell(self.value(inner), Operand::Whole(0))
                }
            },
            ExprKind::Call(..)
                if self.may_be_cpp()
                    && let Some(call) = self.library_call(target) =>
            {
                match (call.operation, &call.operands[..]) {
                    (Operation::Get, &[table, key]) => {
                        Place::Cell(self.value(table), self.value(key))
                    }
                    _ => {
                        self.value(target);
                        Place::Elsewhere(self.unfollowed("an assignment to this is not supported"))
                    }
                }
            }
            _ => Place::Elsewhere(self.stop("an assignment to this is not supported")),
        }
    }

    /// C's `*(p + i)` is `p[i]`.
    pub(super) fn cell_at(&mut self, pointer: &'t Expr) -> Option<Place> {
        let is_sum = self.may_be_cpp() && matches!(pointer.kind, ExprKind::Binary(..));
        let (array, _) =
            base_of(pointer).filter(|(array, _)| is_sum && self.shape_of(array) != Shape::Whole)?;
        let (array, index) = (self.value(array), self.offset_of(pointer));
        Some(Place::Cell(array, Operand::Var(self.saved(index))))
    }

    /// In Java and C++ a bare name may be a field of `this`.
    pub(super) fn place_of(&mut self, var: Var) -> Place {
        if self.code.variables[var].is_field {
            Place::Field(self.this(), var)
        } else {
            self.note(var).cursor.map_or(Place::Var(var), Place::Cursor)
        }
    }

    pub(super) fn member_place(&mut self, owner: &'t Expr, name: &str) -> Place {
        if let Some(var) = self.static_field(owner, name) {
            return Place::Var(var);
        }
        if self.class_meant(owner).is_some() {
            return Place::Var(self.named(name));
        }
        let is_record = self.class_of(owner).is_some() || matches!(owner.kind, ExprKind::This);
        let owner = self.value(owner);
        let (kind, is_field) = (
            self.shape(&owner).kind(),
            self.name_usage.fields.contains(name),
        );
        let is_length = match name {
            "length" | "Length" => kind.is_some() || !is_field,
            "size" | "rows" => !is_field || kind.is_some() && !self.note_on(&owner).is_pointer,
            _ => false,
        };
        match kind {
            _ if is_length && !is_record => Place::Length(owner),
            Some(Kind::HashMap) if self.language == Language::JavaScript => {
                Place::Cell(owner, Operand::Text(name.into()))
            }
            _ => Place::Field(owner, self.field(name)),
        }
    }

    /// Whether `*name` can be read as `name`: it points to one value, which is written back.
    pub(super) fn is_stand_in(&self, name: &str) -> bool {
        self.find(name).is_some_and(|var| {
            let is_parameter = self.code.routines[self.frame.routine]
                .parameters
                .contains(&var);
            let is_single = self.code.variables[var].shape.kind().is_none();
            self.language == Language::Rust
                || (is_parameter && is_single)
                || self.note(var).is_handle
                || self.note(var).cursor.is_some()
        })
    }

    /// Whether `var` is a parameter that points to one value of the caller's.
    fn is_written_back(&self, var: Var) -> bool {
        let parameters = &self.code.routines[self.frame.routine].parameters;
        let position = parameters.iter().position(|&other| other == var);
        position.is_some_and(|position| {
            let function = self.sources[&self.frame.routine];
            let parameter = &function.parameters[position];
            self.language == Language::Rust
                || points_to_one(function, parameter)
                    && !parameter.ty.as_ref().is_some_and(is_handle)
        })
    }

    pub(super) fn load(&mut self, place: &Place) -> Operand {
        match place {
            Place::Var(var) => Operand::Var(*var),
            Place::Cell(table, key) => self.on_property(Operation::Get, [table, key]),
            Place::Field(record, field) => {
                let value = self.apply(Primitive::Load(*field), vec![record.clone()]);
                if let Operand::Var(var) = value {
                    let (shape, declared) = (
                        self.code.variables[*field].shape.clone(),
                        self.code.variables[*field].declared.clone(),
                    );
                    let is_sole = self.code.variables[*field].is_sole;
                    let variable = &mut self.code.variables[var];
                    (variable.shape, variable.declared, variable.is_sole) =
                        (shape, declared, is_sole);
                    *self.note_mut(var) = self.note(*field);
                }
                value
            }
            Place::Cursor(cursor) => {
                let result = self.temporary();
                self.at_cursor(*cursor, 0, &|this, place| {
                    let value = this.load(place);
                    this.set(result, value);
                });
                Operand::Var(result)
            }
            Place::Length(list) => self.library(Operation::Length, [list]),
            Place::Elsewhere(owner) => self.apply(Primitive::Data, vec![owner.clone()]),
        }
    }

    pub(super) fn store(&mut self, place: &Place, value: Operand) {
        match place {
            Place::Var(var) => {
                let value = self.stored(*var, value);
                self.set(*var, value);
            }
            Place::Field(record, field) => {
                let value = self.stored(*field, value);
                self.pass_shape(*field, &value);
                self.apply(Primitive::Store(*field), vec![record.clone(), value]);
            }
            Place::Cursor(cursor) => {
                self.at_cursor(*cursor, 0, &|this, place| this.store(place, value.clone()))
            }
            Place::Cell(table, key) => drop(self.on_property(Operation::Set, [table, key, &value])),
            Place::Length(list) => drop(self.library(Operation::Resize, [list, &value])),
            Place::Elsewhere(_) => drop(self.apply(Primitive::Keep, vec![value])),
        }
    }

    /// What goes into `var` for `value`. Each learns from the other.
    fn stored(&mut self, var: Var, value: Operand) -> Operand {
        if self.note(var).stepper.is_some() {
            self.stop("an iterator that is given another's place is not supported");
        }
        let (name, theirs) = (self.code.variables[var].name.clone(), self.note_on(&value));
        let is_only_value = self.name_usage.is_assigned_once(&name)
            && !self.code.routines[self.frame.routine]
                .parameters
                .contains(&var);
        let note = self.note_mut(var);
        note.is_function |= theirs.is_function || matches!(value, Operand::Routine(_));
        note.is_foreign |= theirs.is_foreign;
        note.read_at = theirs.read_at;
        if is_only_value {
            note.class = theirs.class.or(note.class);
            note.closure = if let Operand::Routine(id) = value {
                Some(id)
            } else {
                theirs.closure
            };
        }
        match value {
            Operand::Var(from) if self.code.variables[from].is_sole => {
                self.code.variables[var].is_sole = is_only_value
            }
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
        self.converted(value, &self.code.variables[var].shape.clone())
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
        if self.is_cursor(target) {
            return self.value(source);
        }
        if let ExprKind::Tuple(_) | ExprKind::List(_) = &target.kind {
            let item = self.unpacked(source);
            self.scatter(target, item);
            return Operand::Null;
        }
        if let (ExprKind::Name(name), None, Language::Python) =
            (&target.kind, operator, self.language)
            && self.name_usage.is_set_once(name)
            && self.is_library_function(source)
        {
            let var = self.assigned(name);
            self.note_mut(var).renames = Some(source);
            let function = self.apply(Primitive::Data, Vec::new());
            self.set(var, function);
            return Operand::Null;
        }
        let is_early = matches!(source.kind, ExprKind::Closure(_)) || self.is_sequence(source);
        // A closure may call itself through the name that it is given.
        let early = is_early.then(|| self.place(target));
        match (&early, &source.kind) {
            (Some(Place::Var(var)), ExprKind::Closure(_)) => self.note_mut(*var).is_function = true,
            (&Some(Place::Var(var)), _) if self.keeps_for_later(var, source) => {
                return Operand::Null;
            }
            _ => {}
        }
        let wanted = self
            .variable_of(target)
            .and_then(|var| self.code.variables[var].declared.kind());
        let value = self.value_as(source, wanted.filter(|_| operator.is_none()));
        let place = early.unwrap_or_else(|| match &target.kind {
            // Python cannot update a variable that the function has not set, so it is an outer one.
            ExprKind::Name(name) if operator.is_some() => {
                let var = self.named(name);
                self.place_of(var)
            }
            _ => self.place(target),
        });
        let value = match operator {
            None => {
                let is_pointer = matches!(place, Place::Var(var) | Place::Field(_, var) if self.note(var).is_pointer);
                self.owned(source, value, self.language == Language::Cpp && !is_pointer)
            }
            Some(Binary::Add) => {
                let old = self.load(&place);
                self.apply(Primitive::Append, vec![old, value])
            }
            Some(operator) => {
                let old = self.load(&place);
                if operator == Binary::BitOr && self.shape(&old).kind().is_some_and(Kind::is_hashed)
                {
                    return self.library(Operation::Extend, [&old, &value]);
                }
                self.operate(operator, &old, &value)
            }
        };
        match place {
            // A reference to a row changes that row.
            Place::Var(var)
                if operator.is_none()
                    && self.refers_to_row(var, target)
                    && self.shape(&value).kind().is_some() =>
            {
                self.library(Operation::Clear, [&Operand::Var(var)]);
                self.library(Operation::Extend, [&Operand::Var(var), &value]);
            }
            _ => self.store(&place, value.clone()),
        }
        match place {
            Place::Var(var) => Operand::Var(var),
            _ => value,
        }
    }

    fn refers_to_row(&self, var: Var, target: &Expr) -> bool {
        let is_reference = match self.language {
            Language::Rust => matches!(target.kind, ExprKind::Unary(Unary::Dereference, _)),
            _ => self.note(var).is_reference,
        };
        is_reference
            && !self.code.routines[self.code.variables[var].owner]
                .parameters
                .contains(&var)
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
}

/// Which part of a tuple a field of this name is.
pub(super) fn position_of(name: &str) -> Option<usize> {
    ["first", "second"]
        .iter()
        .position(|&part| part == name)
        .or(name.parse().ok())
}

pub(super) fn has_spread(items: &[Expr]) -> bool {
    items
        .iter()
        .any(|item| matches!(item.kind, ExprKind::Spread(_)))
}
