//! What an operation of the library costs by the table, and what it does to its collection.

use complexity_math::{Growth, Rate};
use complexity_syntax::Span;
use complexity_syntax::tree::Language;

use super::{Evaluator, Followed, give_up};
use crate::bounds::symbolic::facts::learn;
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{Event, Items, ObjectId, State, SymbolicValue};
use crate::bounds::symbolic::symbols::WHOLE_PROGRAM;
use crate::library::{Cost, Effect, Kind, Operation, cost};

impl Evaluator<'_> {
    pub fn charge_operation(
        &mut self,
        operation: Operation,
        subject: ObjectId,
        rest: &[SymbolicValue],
        result: &SymbolicValue,
        state: &mut State,
        span: &Span,
    ) -> Followed<()> {
        let symbols = self.symbols;
        let (kind, length) = (self.objects[subject].kind, state.length(subject));
        let (one, all, log) = (
            Growth::one(),
            symbols.linear(&length),
            symbols.class(&length, Rate::log(1.0)),
        );
        let first = rest.first().unwrap_or(&SymbolicValue::Null);
        let size = |value: &SymbolicValue| match value {
            SymbolicValue::Object(object) => symbols.linear(&state.length(*object)),
            other => self.bulk(state, other),
        };
        let after = first.whole().map(|index| match index.as_constant() {
            Some(..0) => one.clone(),
            _ => symbols.linear(&(&length - index)),
        });
        let cost = cost(self.code.language, operation, kind);
        let (mut most, least) = match cost {
            Cost::Constant | Cost::Amortised | Cost::Hashed | Cost::Lazy => (one.clone(), one),
            // A heap may find an item already in its place.
            Cost::Logarithmic => (log.clone(), if kind.is_tree() { log } else { one }),
            Cost::Linear if operation == Operation::Scan => (all, one),
            Cost::Linear => (all.clone(), all),
            // Many sorts pass only once over what is already sorted.
            Cost::Linearithmic => (all.times(&log), all),
            Cost::Shift => (after.clone().unwrap_or(all), after.unwrap_or(one)),
            Cost::Seek if first.as_constant().is_some() || after == Some(Growth::one()) => {
                (one.clone(), one)
            }
            Cost::Search | Cost::Seek | Cost::AtMostLinear => (all, one),
            Cost::Result if operation == Operation::Join => (size(result).plus(&all), all),
            Cost::Result => (size(result), size(result)),
            Cost::Argument => (size(first), size(first)),
            Cost::Insertions => (
                size(first).times(&size(first).plus(&all).log().unwrap_or(all)),
                size(first),
            ),
            Cost::Digits | Cost::Unknown => {
                return give_up(span, "the cost of this is not known");
            }
        };
        // A key that is itself a collection is hashed or compared item by item.
        let is_lookup = kind.is_unique()
            || matches!(
                operation,
                Operation::Contains | Operation::IndexOf | Operation::CountOf
            );
        if is_lookup && operation != Operation::Extend && !self.is_short(state, first) {
            most = most.times(&self.bulk(state, first));
        }
        self.charge(state, &most, &least, span);
        if cost == Cost::Hashed || most != Growth::one() {
            self.library(
                span,
                &format!("on {} {}", kind.described(), cost.described()),
            );
        }
        Ok(())
    }

    pub fn affect(
        &mut self,
        operation: Operation,
        subject: ObjectId,
        rest: &[SymbolicValue],
        state: &mut State,
        span: &Span,
    ) -> Followed<()> {
        use Operation::*;
        let (kind, length) = (self.objects[subject].kind, state.length(subject));
        if operation.effect(kind) != Effect::Keeps
            || matches!(operation, Set | Fill | Reverse | Sort | Heapify)
        {
            let (marks, mut keys) = (None, state.contents[&subject].keys);
            let marks = if let (Set, [key, value]) = (operation, rest) {
                self.marks_after(subject, key, value, state)
            } else {
                marks
            };
            if let (Set, Some(key), true) = (
                operation,
                rest.first().and_then(SymbolicValue::as_constant),
                kind.is_map() && self.keeps_keys,
            ) {
                keys = Some(keys.map_or((key, key), |(first, last)| {
                    (first, last + i128::from(key == last + 1))
                }));
            }
            self.disturb(subject, state);
            // Rows that move during a loop could come to the same index again.
            let moves_rows = self.pass.0 != WHOLE_PROGRAM;
            state.contents.entry(subject).and_modify(|contents| {
                (contents.marks, contents.keys) = (marks, keys);
                if moves_rows {
                    contents.items = contents.items.repeated();
                }
            });
        }
        match (operation, rest) {
            (Set | InsertAt, [key, value]) => {
                self.put(state, subject, value);
                let stored = self
                    .cell(subject, key)
                    .map(|cell| Event::Stored(cell, value.as_constant()));
                state.events.extend(stored);
            }
            (Push | PushFront | HeapPush, [item]) => self.put(state, subject, item),
            (Fill, [item]) => {
                state
                    .contents
                    .entry(subject)
                    .and_modify(|contents| contents.items = Items::None);
                self.put(state, subject, item);
            }
            (Extend, [SymbolicValue::Object(more)]) => {
                self.hold(state, subject, &state.items(*more).repeated())
            }
            (Extend, [other]) => self.put(state, subject, other),
            _ => {}
        }
        let is_made_by_reading = operation == Get
            && kind.is_map()
            && matches!(self.code.language, Language::Cpp | Language::Python);
        // JavaScript's arrays grow when they are written past their end.
        let may_grow =
            operation == Set && kind == Kind::List && self.code.language == Language::JavaScript;
        let new = match operation.effect(kind) {
            _ if is_made_by_reading || (may_grow && self.objects[subject].is_literal) => {
                self.within(state, &length, &length.plus(1))
            }
            Effect::Keeps => return Ok(()),
            Effect::AddsOne => length.plus(1),
            Effect::RemovesOne => length.plus(-1),
            Effect::MayAddOne => self.within(state, &length, &length.plus(1)),
            Effect::MayRemoveOne
                if self.code.language == Language::Python && kind == Kind::List =>
            {
                length.plus(-1)
            }
            Effect::MayRemoveOne => self.within(state, &length.plus(-1), &length),
            Effect::AddsAll => &length + &self.width(state, &rest[0]),
            Effect::MayAddAll => {
                let most = &length + &self.width(state, &rest[0]);
                self.within(state, &length, &most)
            }
            Effect::Empties => Poly::default(),
            Effect::MayRemoveAny | Effect::Sets => self.any_length(),
        };
        learn(&mut state.facts, &new);
        self.resize(state, subject, new, span)
    }
}
