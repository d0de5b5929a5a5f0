//! Collections on symbols: their lengths, what they hold, and which of them may be the same one.

use complexity_math::Growth;
use complexity_syntax::Span;

use super::{Evaluator, Followed, give_up};
use crate::bounds::symbolic::facts::learn;
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{
    Cell, Contents, ITEM_WIDTH, Items, Object, ObjectId, State, SymbolicValue, Width,
};
use crate::bounds::symbolic::symbols::{Definition, Row, WHOLE_PROGRAM};
use crate::library::{Kind, Operation};

impl Evaluator<'_> {
    pub fn make(
        &mut self,
        state: &mut State,
        kind: Kind,
        length: Poly,
        items: Items,
    ) -> SymbolicValue {
        let length = if length.is_small() {
            length
        } else {
            self.any_length()
        };
        state.contents.insert(
            self.objects.len(),
            Contents {
                length,
                items,
                marks: None,
                keys: None,
            },
        );
        self.objects.push(Object {
            kind,
            holders: Vec::new(),
            is_row: false,
            is_uncertain: false,
            is_literal: false,
            is_made_once: self.pass.0 == WHOLE_PROGRAM,
            cut_from: None,
            listing: None,
            cell: None,
            spelled: Vec::new(),
        });
        SymbolicValue::Object(self.objects.len() - 1)
    }

    pub fn make_uncertain(
        &mut self,
        state: &mut State,
        kind: Kind,
        length: Poly,
        items: Items,
    ) -> SymbolicValue {
        let made = self.make(state, kind, length, items);
        self.objects
            .last_mut()
            .into_iter()
            .for_each(|object| object.is_uncertain = true);
        made
    }

    pub fn any_length(&self) -> Poly {
        Poly::of(self.symbols.count(""))
    }

    /// A new number from `least` to `greatest`.
    pub fn within(&self, state: &mut State, least: &Poly, greatest: &Poly) -> Poly {
        let value = Poly::of(self.symbols.fresh(""));
        learn(&mut state.facts, &(&value - least));
        learn(&mut state.facts, &(greatest - &value));
        value
    }

    /// How long a value is when it is written out or joined to a collection.
    pub fn width(&self, state: &mut State, value: &SymbolicValue) -> Poly {
        match value {
            SymbolicValue::Object(object) => state.length(*object),
            SymbolicValue::Cell(_) | SymbolicValue::Data => Poly::constant(1),
            _ if value.is_small() => {
                self.within(state, &Poly::constant(1), &Poly::constant(ITEM_WIDTH))
            }
            _ => self.any_length(),
        }
    }

    /// The steps that it takes to go through all of a value.
    pub fn bulk(&self, state: &State, value: &SymbolicValue) -> Growth {
        match value {
            SymbolicValue::Object(object)
                if let Items::Rows(_, Width::Uneven { rows, total }, inner) =
                    state.items(*object)
                    && rows == state.length(*object) =>
            {
                let items = self.symbols.linear(&total).times(&self.item_bulk(&inner));
                self.symbols.linear(&rows).plus(&items)
            }
            SymbolicValue::Object(object) => self
                .symbols
                .linear(&state.length(*object))
                .times(&self.item_bulk(&state.items(*object))),
            SymbolicValue::Tuple(parts) => self
                .symbols
                .fastest(parts.iter().map(|part| self.bulk(state, part))),
            SymbolicValue::Anything => self.symbols.linear(&self.any_length()),
            _ => Growth::one(),
        }
    }

    pub fn item_bulk(&self, items: &Items) -> Growth {
        match items {
            Items::None | Items::Data => Growth::one(),
            Items::Rows(_, Width::AtMost(_), inner) => self.item_bulk(inner),
            Items::Rows(_, Width::Exactly(width), inner) => {
                self.symbols.linear(width).times(&self.item_bulk(inner))
            }
            Items::Rows(..) | Items::Anything => self.symbols.linear(&self.any_length()),
        }
    }

    /// A comparison stops at the end of the shorter.
    pub fn charge_comparison(
        &mut self,
        state: &mut State,
        a: &SymbolicValue,
        b: &SymbolicValue,
        span: &Span,
    ) {
        if let Some(most) = self
            .symbols
            .slowest([a, b].map(|value| self.bulk(state, value)))
        {
            self.charge(state, &most, &Growth::one(), span);
        }
    }

    /// Every collection that holds it, at any depth.
    pub fn holders(&self, object: ObjectId) -> Vec<ObjectId> {
        let (mut all, mut done) = (self.objects[object].holders.clone(), 0);
        while let Some(&holder) = all.get(done) {
            let new: Vec<_> = self.objects[holder]
                .holders
                .iter()
                .filter(|each| !all.contains(each))
                .collect();
            all.extend(new);
            done += 1;
        }
        all
    }

    /// The place in a table that a key names, if the key is made of numbers that are followed.
    pub fn cell(&self, object: ObjectId, key: &SymbolicValue) -> Option<Cell> {
        let key = match key {
            SymbolicValue::Whole(poly) => vec![poly.clone()],
            // A map's own key is known by its place among the keys.
            SymbolicValue::Cell(place)
                if self.objects[place.table].listing == Some((Operation::Keys, object)) =>
            {
                place.key.clone()
            }
            SymbolicValue::Tuple(parts) => parts
                .iter()
                .map(|part| part.whole().cloned())
                .collect::<Option<_>>()?,
            SymbolicValue::Object(text) => {
                Some(self.objects[*text].spelled.clone()).filter(|all| !all.is_empty())?
            }
            _ => return None,
        };
        Some(match &self.objects[object].cell {
            Some(row) => Cell {
                table: row.table,
                key: [row.key.clone(), key].concat(),
            },
            None => Cell { table: object, key },
        })
    }

    /// What a loop finds at `position`. That is kept in mind only where rows may differ in length.
    pub fn item_at(
        &mut self,
        state: &mut State,
        list: ObjectId,
        position: &SymbolicValue,
    ) -> SymbolicValue {
        let listing = self.objects[list].listing;
        let is_followed =
            state.items(list).is_uneven() || listing.is_some() && self.objects[list].is_made_once;
        let item = self.item(
            state,
            list,
            self.cell(list, position).filter(|_| is_followed),
        );
        match listing {
            Some((Operation::Entries, _)) => SymbolicValue::Tuple(vec![SymbolicValue::Data, item]),
            _ => item,
        }
    }

    /// One of its items.
    pub fn item(
        &mut self,
        state: &mut State,
        object: ObjectId,
        cell: Option<Cell>,
    ) -> SymbolicValue {
        let (kind, width, inner) = match state.items(object) {
            Items::None | Items::Data => {
                return cell.map_or(SymbolicValue::Data, SymbolicValue::Cell);
            }
            Items::Anything => (Kind::List, Width::Unknown, Items::Anything),
            Items::Rows(kind, width, inner) => (kind, width, *inner),
        };
        if inner == Items::Anything && width == Width::Unknown {
            return SymbolicValue::Anything;
        }
        let length = match width {
            Width::Exactly(length) => length,
            Width::AtMost(most) => self.within(state, &Poly::default(), &Poly::constant(most)),
            Width::Uneven { rows, total } => match &cell {
                Some(Cell { key, .. }) if self.objects[object].is_made_once && key.len() == 1 => {
                    let row = Row {
                        table: object,
                        index: key[0].clone(),
                        rows,
                        total,
                    };
                    Poly::of(self.symbols.defined(Definition::RowLength(row)))
                }
                _ => self.within(state, &Poly::default(), &total),
            },
            Width::Unknown => self.any_length(),
        };
        let row = self.make(state, kind, length, inner);
        if let Some(row) = self.objects.last_mut() {
            (row.holders, row.is_row, row.cell) = (vec![object], true, cell);
        }
        row
    }

    pub fn as_item(&self, state: &State, value: &SymbolicValue) -> Items {
        match value {
            SymbolicValue::Null => Items::None,
            SymbolicValue::Object(row) => {
                let length = state.length(*row);
                let width = match (
                    length.as_constant(),
                    self.symbols.greatest(&state.facts, &length),
                ) {
                    (None, Some(most)) if self.objects[*row].kind.is_string() => {
                        Width::AtMost(most)
                    }
                    _ => Width::Exactly(length),
                };
                Items::Rows(self.objects[*row].kind, width, Box::new(state.items(*row)))
            }
            _ if value.is_small() => Items::Data,
            _ => Items::Anything,
        }
    }

    /// Notes that `value` is now among the items of `object`.
    pub fn put(&mut self, state: &mut State, object: ObjectId, value: &SymbolicValue) {
        for held in value.objects() {
            if !self.objects[held].holders.contains(&object) {
                self.objects[held].holders.push(object);
            }
        }
        let added = self.as_item(state, value);
        self.hold(state, object, &added);
    }

    pub fn hold(&mut self, state: &mut State, object: ObjectId, added: &Items) {
        let (old, is_text) = (state.items(object), self.objects[object].kind.is_string());
        let items = if is_text { Items::Data } else { old.or(added) };
        if items == old {
            return;
        }
        state
            .contents
            .entry(object)
            .and_modify(|contents| contents.items = items.clone());
        for holder in self.holders(object) {
            if let Some(Contents {
                items: Items::Rows(_, _, inner),
                ..
            }) = state.contents.get_mut(&holder)
            {
                **inner = if items == Items::Data {
                    inner.or(&items)
                } else {
                    Items::Anything
                };
            }
        }
    }

    /// Gives it a new length. Whatever may be the same collection no longer has a known one.
    pub fn resize(
        &mut self,
        state: &mut State,
        object: ObjectId,
        length: Poly,
        span: &Span,
    ) -> Followed<()> {
        let changed = &self.objects[object];
        if changed.is_uncertain && !changed.kind.is_string() {
            return give_up(span, "this changes a collection that may have another name");
        }
        let holders = self.holders(object);
        for (other, contents) in &mut state.contents {
            let is_sibling = self.objects[*other]
                .holders
                .iter()
                .any(|holder| changed.holders.contains(holder));
            if *other == object {
                contents.length = if length.is_small() {
                    length.clone()
                } else {
                    self.any_length()
                };
            } else if self.objects[*other].kind == changed.kind
                && (self.objects[*other].is_uncertain
                    && changed.kind != Kind::Builder
                    && *other > object
                    || is_sibling && (changed.is_row || self.objects[*other].is_row))
            {
                contents.length = self.any_length();
            }
            if holders.contains(other) {
                contents.items = contents.items.of_unknown_width();
            }
        }
        Ok(())
    }
}

impl Evaluator<'_> {
    pub fn is_short(&self, state: &State, value: &SymbolicValue) -> bool {
        let is_short_text = |text: &ObjectId| {
            self.objects[*text].kind == Kind::Text
                && self
                    .symbols
                    .greatest(&state.facts, &state.length(*text))
                    .is_some()
        };
        value.is_small() || matches!(value, SymbolicValue::Object(text) if is_short_text(text))
    }

    /// Notes which numbers went into the newest string, in case it is used as a key.
    pub fn spell_out(&mut self, pieces: &[SymbolicValue]) {
        let numbers = pieces.iter().flat_map(|piece| match piece {
            SymbolicValue::Object(text) => self.objects[*text].spelled.clone(),
            other => other.whole().cloned().into_iter().collect(),
        });
        let numbers = numbers.collect();
        if let Some(text) = self.objects.last_mut() {
            text.spelled = numbers;
        }
    }
}
