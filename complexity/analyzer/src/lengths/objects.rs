//! The lengths of the collections in the variables, and of the rows inside those.

use super::numbers::NOT_ARITHMETIC;
use super::sorts::{Child, MAX_NESTING, SortId};
use super::{Meaning, ONE, PIECE, Slot, Writer, ZERO, is_fixed};
use crate::library::Kind;
use crate::machine::code::{Operand, Var};
use crate::program::{Expr, Op, Variable};

impl Writer<'_> {
    /// What the text calls the collection in `var`, which may be nothing.
    pub(super) fn name_of(&self, var: Var) -> &str {
        let root = self.live_ranges[var].root;
        match (
            &self.flat.locals[root].name[..],
            self.live_ranges[root].name,
        ) {
            ("", Some(named)) => &self.flat.locals[named].name,
            (name, _) => name,
        }
    }

    pub(super) fn length_slot(&mut self, root: Var) -> Slot {
        if self.translations[root].length_slot.is_none() {
            let name = match self.name_of(root) {
                "" => String::new(),
                name => format!("the length of {name}"),
            };
            self.translations[root].length_slot = Some(self.slot_for(Meaning::Length(root), name));
        }
        self.translations[root].length_slot.unwrap_or_default()
    }

    pub(super) fn length(&mut self, collection: &Operand) -> Expr {
        match collection {
            Operand::Text(text) => Expr::Number(text.chars().count() as i128),
            Operand::Null => ZERO,
            &Operand::Var(var) if self.sorts.kind(collection).is_some() => {
                let root = self.live_ranges[var].root;
                let known = self.translations[root].length.clone();
                known.unwrap_or_else(|| Expr::Var(self.length_slot(root)))
            }
            _ => self.opaque("the length of this is not known"),
        }
    }

    /// Gives `var` a collection of this length.
    pub(super) fn give_length(&mut self, var: Var, length: Expr) {
        let is_row =
            matches!(length, Expr::Var(slot) if self.rows.values().any(|&row| row == slot));
        let is_steady = self.live_ranges.is_single(var)
            && self.live_ranges.resizes(var, self.sorts).next().is_none();
        if self.sorts.kind_of(var).is_none() {
            self.give_whole(var, self.opaque(NOT_ARITHMETIC));
        } else if is_steady && (is_row || is_fixed(&length)) {
            self.translations[var].length = Some(length);
        } else {
            let slot = self.length_slot(var);
            self.assign(slot, length);
        }
    }

    /// Gives `var` a value of which nothing is known.
    pub(super) fn give_data(&mut self, var: Var, reason: &str) {
        match self.sorts.kind_of(var) {
            Some(_) => self.give_length(var, self.opaque(reason)),
            None => self.give_whole(var, self.opaque(reason)),
        }
    }

    pub(super) fn copy_collection(&mut self, var: Var, value: &Operand) {
        // Even for a second name, so that the sizes get their letters in the order of the parameters.
        let length = self.length(value);
        if self.live_ranges[var].root == var {
            self.give_length(var, length);
        }
    }

    /// Changes the length in place, which every other name for the collection sees.
    pub(super) fn resize(&mut self, collection: &Operand, length: Expr) {
        let Some(var) = collection
            .var()
            .filter(|_| self.sorts.kind(collection).is_some())
        else {
            return;
        };
        let root = self.live_ranges[var].root;
        let slot = self.length_slot(root);
        self.assign(slot, length);
        for other in self.live_ranges.aliases(root, self.position, self.sorts) {
            let reason = match (self.name_of(other), self.name_of(root)) {
                ("", _) | (_, "") => {
                    "this may change the length of a collection that has another name".into()
                }
                (other, name) => {
                    format!("the length of `{other}` may change with that of `{name}`")
                }
            };
            let slot = self.length_slot(other);
            self.assign(slot, self.opaque(reason));
        }
        if self.live_ranges[root].private_until <= self.position {
            let row = self.row_slot(root);
            self.assign(
                row,
                self.opaque("the rows of this change, so their lengths are not known"),
            );
        }
    }

    pub(super) fn forget_length(&mut self, collection: &Operand) {
        let reason = match collection.var().map(|var| self.name_of(var)) {
            None | Some("") => "the length of this is not known".into(),
            Some(name) => format!("the length of `{name}` may change here"),
        };
        self.resize(collection, self.opaque(reason));
    }

    /// The one length of all the collections of this sort that are inside others.
    fn row_slot(&mut self, sort: SortId) -> Slot {
        let (id, sort) = (self.sorts.id(sort), self.sorts.get(sort));
        if !self.rows.contains_key(&id) {
            let slot = self.add_slot(Variable {
                name: format!(
                    "the length of {}",
                    sort.row_of_input.as_deref().unwrap_or("each item")
                ),
                is_given: sort.row_of_input.is_some(),
                is_length: true,
                ..Variable::default()
            });
            self.rows.insert(id, slot);
        }
        self.rows[&id]
    }

    pub(super) fn row_length(&mut self, sort: SortId) -> Expr {
        Expr::Var(self.row_slot(sort))
    }

    /// Gives `var` any one item of `collection`.
    pub(super) fn read_item(&mut self, var: Var, collection: &Operand) {
        match self.sorts.kind_of(var) {
            None => self.give_data(
                var,
                "this reads an array, so the count depends on the data and not only on its size",
            ),
            Some(_) if self.sorts.kind(collection).is_some_and(Kind::is_string) => {
                self.give_length(var, ONE)
            }
            Some(_) => {
                let length = self.row_length(var);
                self.give_length(var, length);
            }
        }
    }

    /// Records that `value` is now inside `collection`.
    pub(super) fn put(&mut self, collection: &Operand, child: Child, value: &Operand) {
        let sort = collection
            .var()
            .and_then(|var| self.sorts.child(var, child));
        let is_string = self.sorts.kind(collection).is_some_and(Kind::is_string);
        if let Some(sort) = sort.filter(|_| !is_string && self.sorts.kind(value).is_some()) {
            let length = self.length(value);
            self.put_row(sort, length);
        }
    }

    pub(super) fn put_row(&mut self, sort: SortId, length: Expr) {
        let row = self.row_slot(sort);
        self.assign(row, length);
    }

    /// Whether this is a string among the items of an input, which count as one step each.
    fn is_word_sort(&self, sort: SortId) -> bool {
        self.sorts.get(sort).row_of_input.is_some()
            && self.sorts.kind_of(sort).is_some_and(Kind::is_string)
    }

    pub(super) fn is_word(&self, value: &Operand) -> bool {
        value.var().is_some_and(|var| {
            self.live_ranges[self.live_ranges[var].root].is_item && self.is_word_sort(var)
        })
    }

    /// How many steps it takes to print, hash or copy one of `sort`, apart from its own length.
    fn weight_of_items(&mut self, sort: SortId, depth: usize) -> Expr {
        let is_string = self.sorts.kind_of(sort).is_some_and(Kind::is_string);
        let is_row = |&row: &SortId| self.sorts.kind_of(row).is_some() && !self.is_word_sort(row);
        let row = self.sorts.child(sort, Child::Item).filter(is_row);
        let Some(row) = row.filter(|_| !is_string && depth < MAX_NESTING) else {
            return ONE;
        };
        let at = self.at();
        let length = match self.sorts.get(row).row_of_input {
            Some(_) => at.natural(self.row_length(row)),
            // An empty row is still an item.
            None => at.op(Op::Max, self.row_length(row), ONE),
        };
        at.op(Op::Mul, length, self.weight_of_items(row, depth + 1))
    }

    /// How many steps it takes to print, hash or compare `value`, or `None` if it is one piece.
    pub(super) fn bulk(&mut self, value: &Operand) -> Option<Expr> {
        self.sorts.kind(value).filter(|_| !self.is_word(value))?;
        let at = self.at();
        let length = at.natural(self.length(value));
        let Operand::Var(var) = *value else {
            return Some(length);
        };
        let mut total = at.op(Op::Mul, length, self.weight_of_items(var, 1));
        for part in (0..)
            .map_while(|index| self.sorts.child(var, Child::Part(index)))
            .collect::<Vec<_>>()
        {
            if self.sorts.kind_of(part).is_some() && !self.is_word_sort(part) {
                let each = at.op(
                    Op::Mul,
                    at.natural(self.row_length(part)),
                    self.weight_of_items(part, 1),
                );
                total = at.op(Op::Add, total, each);
            }
        }
        Some(total)
    }

    /// How long `value` is as part of a string.
    pub(super) fn text_length(&mut self, value: &Operand) -> Expr {
        self.use_as_whole(value);
        if self.is_word(value) {
            Expr::Var(PIECE)
        } else if self.sorts.is_guess(value) || self.sorts.kind(value).is_some_and(Kind::is_string)
        {
            self.length(value)
        } else {
            self.at()
                .op(Op::Mul, self.bulk(value).unwrap_or(ONE), Expr::Var(PIECE))
        }
    }

    /// The same for any one item of `collection`.
    pub(super) fn item_text_length(&mut self, collection: &Operand) -> Expr {
        let item = collection
            .var()
            .and_then(|var| self.sorts.child(var, Child::Item));
        match item.filter(|&item| self.sorts.kind_of(item).is_some() && !self.is_word_sort(item)) {
            Some(item) => self.at().op(
                Op::Mul,
                self.row_length(item),
                self.weight_of_items(item, 1),
            ),
            None => Expr::Var(PIECE),
        }
    }
}
