//! What can be said of lengths only once the whole program is lowered: aliases, rows and fields.

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::Doubt;

use super::object::{Object, ObjectId, Origin};
use super::{END, Lowerer, PIECE};
use crate::program::{Expr, Kind, Program, Role, Stmt, Var, each_body, flatten};

/// How many assignments are followed back to find the length of a row.
const MAX_HOPS: usize = 12;

impl Lowerer<'_> {
    pub(super) fn finish(mut self) -> Program {
        let mut body: Vec<Stmt> = vec![Kind::Block(END, std::mem::take(&mut self.out)).into()];
        self.tell_aliases(&mut body);
        self.settle_rows(&mut body);
        self.settle_keys(&mut body);
        self.distrust_fields();
        let is_work = |role| matches!(role, Role::Loop | Role::Library);
        if !self.program.sites.iter().any(|site| is_work(site.role)) {
            let doubt = |span| {
                Doubt::new(
                    span,
                    "all the work is in this call, whose code is not shown; paste it too",
                )
            };
            self.program.uncosted = self.first_unshown.as_ref().map(doubt);
        }
        Program {
            body,
            ..self.program
        }
    }

    /// The other objects that `object` may be.
    pub(super) fn aliases_of(&self, object: ObjectId) -> BTreeSet<ObjectId> {
        let (mut found, mut pending) = (BTreeSet::from([object]), vec![object]);
        while let Some(next) = pending.pop() {
            for &(a, b) in self
                .aliases
                .iter()
                .filter(|(a, b)| next == *a || next == *b)
            {
                pending.extend([a, b].into_iter().filter(|&other| found.insert(other)));
            }
        }
        found.remove(&object);
        found
    }

    /// Where a length changes in place, forgets the length of whatever may be the same object.
    fn tell_aliases(&self, body: &mut Vec<Stmt>) {
        let mut forgotten: BTreeMap<Var, Vec<Stmt>> = BTreeMap::new();
        for (id, object) in self.objects.iter().enumerate() {
            let Some(mark) = object.change_mark else {
                continue;
            };
            let forget = |other: ObjectId| {
                let (other, name) = (&self.objects[other], &object.name);
                let reason = format!(
                    "the length of `{}` may change with that of `{name}`",
                    other.name
                );
                Kind::Assign(other.length, Expr::opaque(&other.span, reason)).into()
            };
            let itself = object.is_item.then_some(id);
            let may_be = |&other: &ObjectId| {
                let is_named = !self.objects[other].name.is_empty();
                object.is_stray
                    && other != id
                    && is_named
                    && (self.objects[other].is_stored || self.is_field(other))
            };
            let stored = (0..self.objects.len()).filter(may_be);
            let others = self.aliases_of(id).into_iter().chain(itself).chain(stored);
            forgotten.insert(mark, others.map(forget).collect());
        }
        each_body(body, &mut |body| {
            let expanded = |stmt: Stmt| match &stmt.kind {
                Kind::Assign(var, _) if forgotten.contains_key(var) => forgotten[var].clone(),
                _ => vec![stmt],
            };
            *body = std::mem::take(body)
                .into_iter()
                .flat_map(expanded)
                .collect();
        });
    }

    /// One variable stands for the lengths of all the rows of a table. It can be trusted only if
    /// every row that is ever stored has the same length.
    fn settle_rows(&mut self, body: &mut Vec<Stmt>) {
        let mut stores: BTreeMap<Var, Vec<Expr>> = BTreeMap::new();
        for kind in flatten(body) {
            if let Kind::Assign(var, value) = kind {
                stores.entry(*var).or_default().push(value.clone());
            }
        }
        let mut settled = BTreeMap::new();
        for row in self.objects.iter().filter(|object| object.is_item) {
            let length = self.constant(row.length, &stores, &mut Vec::new());
            settled.insert(row.length, length.unwrap_or_else(|| uneven(row)));
        }
        let replace = |expr: &mut Expr| {
            for var in expr.reads() {
                if let Some(length) = settled.get(&var) {
                    expr.substitute(var, length);
                }
            }
        };
        each_body(body, &mut |body| {
            body.retain(
                |stmt| !matches!(&stmt.kind, Kind::Assign(var, _) if settled.contains_key(var)),
            );
            body.iter_mut()
                .filter_map(|stmt| stmt.kind.expr_mut())
                .for_each(replace);
        });
    }

    /// The one value that `var` ever has, in terms of variables that are never assigned.
    ///
    /// `path` holds the variables whose values are being found.
    fn constant(
        &self,
        var: Var,
        stores: &BTreeMap<Var, Vec<Expr>>,
        path: &mut Vec<Var>,
    ) -> Option<Expr> {
        let variable = &self.program.variables[var];
        if var == PIECE {
            return Some(Expr::Var(var));
        }
        if variable.untrusted.is_some() || path.len() > MAX_HOPS || path.contains(&var) {
            return None;
        }
        let is_free = variable.is_given || variable.is_undeclared;
        let mut value = is_free.then_some(Expr::Var(var));
        path.push(var);
        for store in stores.get(&var).into_iter().flatten() {
            if self.is_copy_of(store, var, stores, MAX_HOPS) {
                continue;
            }
            let mut store = Some(store.clone()).filter(|store| !store.is_opaque())?;
            for read in store.reads() {
                store.substitute(read, &self.constant(read, stores, path)?);
            }
            if !value.get_or_insert_with(|| store.clone()).is_same(&store) {
                return None;
            }
        }
        path.pop();
        value
    }

    /// Whether `store` only ever gives back a value of `var`, as when two rows are swapped.
    fn is_copy_of(
        &self,
        store: &Expr,
        var: Var,
        stores: &BTreeMap<Var, Vec<Expr>>,
        hops: usize,
    ) -> bool {
        let Expr::Var(source) = *store else {
            return false;
        };
        let is_copy = |only: &Expr| hops > 0 && self.is_copy_of(only, var, stores, hops - 1);
        source == var
            || matches!(stores.get(&source).map(Vec::as_slice), Some([only]) if is_copy(only))
    }

    fn settle_keys(&self, body: &mut Vec<Stmt>) {
        let is_trusted = |var: &Var| self.program.variables[*var].untrusted.is_none();
        let new = self
            .insertions
            .iter()
            .filter(|one| one.key.reads().iter().all(is_trusted) && one.is_always_new(body));
        let never_there: BTreeSet<Var> = new.map(|insertion| insertion.is_there).collect();
        each_body(body, &mut |body| {
            for stmt in body {
                if let Kind::Assign(var, value) = &mut stmt.kind
                    && never_there.contains(var)
                {
                    *value = Expr::Number(0);
                }
            }
        });
    }

    /// Nothing is known of the fields of an object that stands for several.
    fn distrust_fields(&mut self) {
        let is_several = |&id: &ObjectId| self.objects[id].is_several || self.objects[id].is_item;
        let mut pending: Vec<ObjectId> = (0..self.objects.len()).filter(is_several).collect();
        // A write through one name is a write to the fields of every alias.
        pending.extend(
            self.aliases
                .iter()
                .filter(|(target, _)| !self.objects[*target].fields.is_empty())
                .map(|&(_, source)| source),
        );
        let mut seen = BTreeSet::new();
        while let Some(owner) = pending.pop() {
            for slot in self.objects[owner].fields.clone().into_values() {
                let (number, field) = (self.slots[slot].number, self.slots[slot].object);
                let name = &self.program.variables[number].name;
                let doubt = Doubt::new(
                    &self.objects[field].span,
                    format!(
                        "`{name}` is a field of the data, so the count depends on more than its size"
                    ),
                );
                self.distrust(number, doubt.clone());
                let mut level = Some(field);
                while let Some(object) = level.filter(|&object| seen.insert(object)) {
                    self.distrust(self.objects[object].length, doubt.clone());
                    pending.push(object);
                    level = self.objects[object].item;
                }
            }
        }
    }
}

fn uneven(row: &Object) -> Expr {
    let reason = match row.origin {
        Origin::Given | Origin::Read => "the rows of this change, so their lengths are not known",
        Origin::Made | Origin::Literal(_) => "the items of this are not known to have one length",
    };
    Expr::opaque(&row.span, reason)
}
