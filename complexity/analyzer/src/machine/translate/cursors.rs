//! Pointers to fields, such as the `link` of `link = &(*link)->next` or `link = &mut node.next`.
//!
//! Such a *cursor* becomes the record that it points into, and a *tag* that says which field.

use complexity_syntax::tree::{Expr, ExprKind, Function, Pattern, Stmt, StmtKind, Unary};
use complexity_syntax::walk::{each_expr, each_stmt};

use super::Translator;
use super::places::Place;
use crate::machine::code::{Operand, Test, Var};

pub(super) struct Cursor<'t> {
    tag: Var,
    /// What it points to for each value of the tag.
    places: Vec<Place>,
    /// Each address that it may be given, with the tag for that.
    addresses: Vec<(&'t Expr, usize)>,
}

/// The record and the field of `&record.field`.
fn field_address(expr: &Expr) -> Option<(&Expr, &str)> {
    match &expr.kind {
        ExprKind::Unary(Unary::AddressOf, inner)
            if let ExprKind::Member(record, field) = &inner.kind =>
        {
            Some((record, field))
        }
        _ => None,
    }
}

/// The name in `&name`.
fn variable_address(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Unary(Unary::AddressOf, inner) if let ExprKind::Name(name) = &inner.kind => {
            Some(name)
        }
        _ => None,
    }
}

/// The expressions that may give `expr` its value.
fn choices(expr: &Expr) -> Vec<&Expr> {
    fn of_last(body: &[Stmt]) -> Vec<&Expr> {
        match body.last().map(|stmt| &stmt.kind) {
            Some(StmtKind::Expr(expr)) => choices(expr),
            Some(StmtKind::Block { body, .. }) => of_last(body),
            Some(StmtKind::If {
                then, otherwise, ..
            }) => [of_last(then), of_last(otherwise)].concat(),
            Some(StmtKind::Switch { arms, .. }) => {
                arms.iter().flat_map(|arm| of_last(&arm.body)).collect()
            }
            _ => Vec::new(),
        }
    }
    match &expr.kind {
        ExprKind::Conditional(_, then, otherwise) => [choices(then), choices(otherwise)].concat(),
        ExprKind::Block(body) => of_last(body),
        _ => vec![expr],
    }
}

fn is_named(expr: &Expr, name: &str) -> bool {
    matches!(&expr.kind, ExprKind::Name(other) if other == name)
}

/// All that `function` assigns to `name`, unless some of it is not the address of a field.
fn later_addresses<'t>(function: &'t Function, name: &str) -> Option<Vec<&'t Expr>> {
    let (mut all, mut is_stepped) = (Vec::new(), false);
    each_expr(&function.body, &mut |expr| match &expr.kind {
        ExprKind::Assign { target, value, .. } if is_named(target, name) => {
            all.extend(choices(value))
        }
        ExprKind::Step { target, .. } => is_stepped |= is_named(target, name),
        _ => {}
    });
    (!is_stepped && all.iter().all(|each| field_address(each).is_some())).then_some(all)
}

fn moves_along_fields(function: &Function, name: &str) -> bool {
    later_addresses(function, name).is_some_and(|all| !all.is_empty())
}

/// Whether the parameter `name` is a cursor, or is where one starts.
pub(super) fn starts_cursor(function: &Function, name: &str) -> bool {
    let mut starts = moves_along_fields(function, name);
    each_stmt(&function.body, &mut |stmt| {
        if let StmtKind::Declare(declaration) = &stmt.kind
            && let (Pattern::Name(cursor), Some(value)) = (&declaration.pattern, &declaration.value)
        {
            starts |= is_named(value, name) && moves_along_fields(function, cursor);
        }
    });
    starts
}

impl<'t> Translator<'t> {
    /// Declares `name` as a cursor that starts as `start`, if it is one.
    pub(super) fn declares_cursor(&mut self, name: &str, start: &'t Expr) -> bool {
        let Some(&function) = self.sources.get(&self.frame.routine) else {
            return false;
        };
        let Some(later) = later_addresses(function, name) else {
            return false;
        };
        let first = choices(start);
        let is_parameter = |var: &Var| {
            let parameters = &self.code.routines[self.frame.routine].parameters;
            parameters.contains(var)
        };
        let is_plain = |var: &Var| {
            self.note(*var).cursor.is_none() && self.code.variables[*var].shape.kind().is_none()
        };
        let is_known = |address: &&Expr| {
            let variable = variable_address(address).and_then(|name| self.find(name));
            field_address(address).is_some() || variable.is_some_and(|var| is_plain(&var))
        };
        let cursor = match &start.kind {
            _ if first.len() + later.len() < 2 => return false,
            _ if first.iter().all(is_known) => {
                let cursor = self.cursor(None, [first, later]);
                self.value(start);
                cursor
            }
            ExprKind::Name(other)
                if let Some(var) = self.find(other).filter(is_parameter).filter(is_plain) =>
            {
                self.cursor(Some(Place::Var(var)), [Vec::new(), later])
            }
            _ => return false,
        };
        self.name_cursor(name, cursor);
        true
    }

    /// A parameter that moves along fields starts at what it was given, which is written back.
    pub(super) fn move_parameter(&mut self, function: &'t Function, name: &str, parameter: Var) {
        if let Some(later) = later_addresses(function, name).filter(|all| !all.is_empty()) {
            let cursor = self.cursor(Some(Place::Var(parameter)), [Vec::new(), later]);
            self.name_cursor(name, cursor);
        }
    }

    /// The addresses of one group share a variable for their record.
    fn cursor(&mut self, start: Option<Place>, groups: [Vec<&'t Expr>; 2]) -> usize {
        let mut cursor = Cursor {
            tag: self.saved(Operand::Whole(0)),
            places: Vec::from_iter(start),
            addresses: Vec::new(),
        };
        for group in groups.into_iter().filter(|group| !group.is_empty()) {
            let record = Operand::Var(self.saved(Operand::Null));
            for address in group {
                let place = match (field_address(address), variable_address(address)) {
                    (Some((_, field)), _) => Place::Field(record.clone(), self.field(field)),
                    (_, name) => {
                        let var = self.named(name.unwrap_or_default());
                        self.place_of(var)
                    }
                };
                let known = cursor.places.iter().position(|other| *other == place);
                cursor
                    .addresses
                    .push((address, known.unwrap_or(cursor.places.len())));
                cursor.places.extend(known.is_none().then_some(place));
            }
        }
        self.cursors.push(cursor);
        self.cursors.len() - 1
    }

    fn name_cursor(&mut self, name: &str, cursor: usize) {
        let (var, last) = (
            self.variable(name, self.frame.routine),
            self.scopes.len() - 1,
        );
        self.scopes[last].variables.insert(name.into(), var);
        self.note_mut(var).cursor = Some(cursor);
    }

    /// Whether `target` is the name of a cursor, and not what that points to.
    pub(super) fn is_cursor(&self, target: &Expr) -> bool {
        matches!(&target.kind, ExprKind::Name(name)
            if self.find(name).is_some_and(|var| self.note(var).cursor.is_some()))
    }

    /// If some cursor is given this address, points it there.
    pub(super) fn aims_cursor(&mut self, address: &'t Expr) -> bool {
        let aimed = self.cursors.iter().rev().find_map(|cursor| {
            let mut addresses = cursor.addresses.iter();
            let &(_, at) = addresses.find(|(other, _)| std::ptr::eq(*other, address))?;
            Some((cursor.tag, at, cursor.places[at].clone()))
        });
        let Some((tag, at, place)) = aimed else {
            return false;
        };
        if let (Place::Field(Operand::Var(record), _), Some((owner, _))) =
            (place, field_address(address))
        {
            let owner = self.value(owner);
            let is_sole = owner
                .var()
                .is_some_and(|var| self.code.variables[var].is_sole);
            self.code.variables[record].is_sole |= is_sole;
            self.set(record, owner);
        }
        self.set(tag, Operand::Whole(at as i64));
        true
    }

    /// Runs `work` on the place that the cursor points to, of those from `first` on.
    pub(super) fn at_cursor(
        &mut self,
        cursor: usize,
        first: usize,
        work: &dyn Fn(&mut Self, &Place),
    ) {
        let Cursor { tag, places, .. } = &self.cursors[cursor];
        let (tag, place) = (Operand::Var(*tag), places[first].clone());
        if first + 1 == places.len() {
            return work(self, &place);
        }
        let is_later = Test::Less(Operand::Whole(first as i64), tag);
        self.either(
            |this, later| this.jump_if(is_later, true, later),
            |this| work(this, &place),
            |this| this.at_cursor(cursor, first + 1, work),
        );
    }
}
