//! The operations that change their subject.

use complexity_syntax::Span;
use complexity_syntax::tree::Language;

use super::Call;
use crate::library::{Kind, Operation};
use crate::lower::number::At;
use crate::lower::object::ObjectId;
use crate::lower::value::{ONE, Value, ZERO};
use crate::lower::{Lowerer, PIECE};
use crate::program::{Expr, Op};

impl<'a> Lowerer<'a> {
    /// C++ copies a collection into another.
    pub(in crate::lower) fn stored_by_value(&mut self, value: Value<'a>, span: &Span) -> Value<'a> {
        match value {
            Value::Object(_, object)
                if self.language == Language::Cpp
                    && self.is_collection(&value)
                    && !self.objects[object].name.is_empty()
                    && !self.is_word(object) =>
            {
                let copy = self.copy(object, span);
                self.value_of(copy, span)
            }
            Value::Object(_, object)
                if self.language == Language::Cpp
                    && self.objects[object]
                        .class
                        .is_some_and(|class| self.has_collection_field(class)) =>
            {
                self.unknown_cost(span, "this may copy an object and the collections in it");
                value
            }
            value => value,
        }
    }

    /// An index as the language means it: in Python and JavaScript, a negative one is from the end.
    pub(super) fn position(&self, subject: ObjectId, index: &Value<'a>, span: &Span) -> Expr {
        let (at, index, length) = (
            At::new(span),
            self.whole_of(index, span),
            self.length(subject),
        );
        if !matches!(self.language, Language::Python | Language::JavaScript) || index == ZERO {
            return index;
        }
        let from_end = at.natural(at.op(Op::Add, length.clone(), index.clone()));
        Expr::choose(
            at.op(Op::Less, index.clone(), ZERO),
            from_end,
            at.op(Op::Min, index, length),
        )
    }

    pub(super) fn insertion(&mut self, call: &Call<'a>) -> Value<'a> {
        use Operation::*;
        let (span, (subject, kind)) = (&call.span, self.subject(call));
        let (key, items) = match call.operation {
            Push | PushFront | HeapPush if self.language == Language::JavaScript => {
                (call.value(1), call.values[1..].to_vec())
            }
            Push | PushFront | HeapPush => (call.value(1), vec![call.value(1)]),
            InsertAt => (
                Value::whole(self.position(subject, &call.value(1), span)),
                vec![call.value(2)],
            ),
            _ => (call.value(1), vec![call.value(2)]),
        };
        if call.operation == Merge && self.is_collection(&call.value(2)) {
            self.unknown_cost(span, "merging two collections or strings has no known cost");
        }
        for item in items {
            if kind.is_string() && call.operation == InsertAt {
                self.pay_for_key(span, InsertAt, subject, &key);
                self.extend(subject, item, span);
                continue;
            }
            // C++'s `emplace` makes a row from its arguments.
            let row = self.objects[subject]
                .item
                .and_then(|row| self.objects[row].kind);
            if self.may_be_cpp()
                && !kind.is_map()
                && row.is_some_and(Kind::is_collection)
                && !self.is_collection(&item)
                && self.text[span.clone()].contains("emplace")
            {
                self.unknown_cost(span, "making a row in place has no known cost");
            }
            self.insert(span, call.operation, subject, &key);
            let item = match item {
                Value::Function(_) if call.operation == SetIfAbsent => {
                    let is_new = Expr::opaque(span, "whether the key is new depends on the data");
                    self.either(
                        is_new,
                        |this| this.apply(&item, vec![key.clone()], span),
                        |_| Value::Null,
                        span,
                    )
                }
                item => self.stored_by_value(item, span),
            };
            self.put_item(subject, item, span);
        }
        match call.operation {
            SetIfAbsent | Merge | Entry => self.item_value(subject, span),
            InsertAt | Set if kind.is_string() || self.language == Language::JavaScript => {
                call.value(0)
            }
            _ => call.scalar(),
        }
    }

    pub(super) fn removal(&mut self, call: &Call<'a>) -> Value<'a> {
        use Operation::*;
        let (at, span, (subject, _)) = (call.at(), &call.span, self.subject(call));
        let (item, length) = (self.item_value(subject, span), self.length(subject));
        // Java's `remove` takes an index or an item.
        let is_by_item = self.language == Language::Java
            && call.operation == RemoveAt
            && (self.is_collection(&call.value(1)) || matches!(call.value(1), Value::Data(_)));
        let operation = if is_by_item { Remove } else { call.operation };
        let from = self.position(subject, &call.value(1), span);
        match operation {
            RemoveRange | Splice => {
                let from = self.keep(from);
                let rest = at.natural(at.op(Op::Sub, length.clone(), from.clone()));
                let count = match call.values.get(2).map(|value| self.whole_of(value, span)) {
                    Some(to) if operation == RemoveRange && !self.is_cpp_string(subject) => {
                        at.op(Op::Sub, to, from.clone())
                    }
                    Some(count) => count,
                    None => rest.clone(),
                };
                let count = self.keep(at.op(Op::Min, at.natural(count), rest));
                // Items that take the places of others move nothing.
                let may_replace =
                    Expr::opaque(span, "whether this moves the later items is not followed");
                self.pay(
                    span,
                    operation,
                    subject,
                    if call.values.len() > 3 {
                        may_replace
                    } else {
                        from
                    },
                );
                let added = Expr::Number(call.values.len().saturating_sub(3) as i128);
                self.resize(
                    subject,
                    at.op(Op::Add, at.op(Op::Sub, length, count.clone()), added),
                );
                call.values
                    .iter()
                    .skip(3)
                    .for_each(|new| self.put_item(subject, new.clone(), span));
                let removed = self.part_of(subject, count, span);
                self.value_of(removed, span)
            }
            Retain | RemoveIf => {
                let stream = self.stream_of(call.value(0), span);
                self.walk(&stream, span, None, &mut |this, item| {
                    drop(this.apply(&call.value(1), vec![item], span))
                });
                self.apply_effect(subject, operation, span);
                call.scalar()
            }
            _ => {
                let key = if operation == RemoveAt {
                    Value::whole(from)
                } else {
                    call.value(1)
                };
                let taken = if operation == RemoveAt {
                    item
                } else {
                    self.if_any(subject, item, span)
                };
                self.pay_for_key(span, operation, subject, &key);
                self.apply_effect(subject, operation, span);
                if operation == RemoveAt && self.is_cpp_string(subject) {
                    self.forget_length(subject, span);
                }
                if operation == Remove {
                    call.data()
                } else {
                    taken
                }
            }
        }
    }

    /// Its `erase` takes a count and not an end, unless it is given iterators.
    fn is_cpp_string(&self, subject: ObjectId) -> bool {
        self.language == Language::Cpp && self.objects[subject].kind == Some(Kind::Builder)
    }

    pub(super) fn rewrite(&mut self, call: &Call<'a>) -> Value<'a> {
        use Operation::*;
        let (at, span, operation) = (call.at(), &call.span, call.operation);
        let (mut subject, _) = self.subject(call);
        let last = call.value(call.values.len().saturating_sub(1));
        match operation {
            Extend => self.extend(subject, call.value(1), span),
            Resize | Refill => {
                let length = self.keep(at.natural(self.whole_of(&call.value(1), span)));
                let kept = if operation == Resize {
                    self.length(subject)
                } else {
                    ZERO
                };
                let added = at.op(Op::Sub, length.clone(), kept);
                let each = self.bulk_of(&call.value(2), span).unwrap_or(ONE);
                self.pay(
                    span,
                    Resize,
                    subject,
                    at.op(Op::Mul, at.natural(added), each),
                );
                self.resize(subject, length);
                self.put_item(subject, call.value(2), span);
            }
            Overwrite | Catenate => {
                let source = self.collection_of(call.value(1), span);
                let kept = if operation == Catenate {
                    self.length(subject)
                } else {
                    ZERO
                };
                let length = self.keep(at.op(Op::Add, kept, self.length(source)));
                self.pay(span, operation, subject, length.clone());
                self.resize(subject, length);
            }
            Block => {
                self.pay(span, Block, subject, self.whole_of(&last, span));
                if self.objects[subject].kind == Some(Kind::Text) {
                    self.forget_length(subject, span);
                }
            }
            _ => {
                // C's `qsort` is told the length.
                if operation == Sort && self.may_be_cpp() && call.values.len() == 4 {
                    let length = at.natural(self.whole_of(&call.value(1), span));
                    subject = self.part_of(subject, length, span);
                }
                let mut part = subject;
                if let (Fill, [_, from, to, _]) = (operation, &call.values[..]) {
                    let length = at.op(Op::Sub, self.whole_of(to, span), self.whole_of(from, span));
                    part = self.part_of(subject, at.natural(length), span);
                }
                self.pay(span, operation, part, ZERO);
                if operation == Fill {
                    self.put_item(subject, last, span);
                }
            }
        }
        call.value(0)
    }

    /// Adds all the items of `source` to `subject`.
    pub(in crate::lower) fn extend(&mut self, subject: ObjectId, source: Value<'a>, span: &Span) {
        let (at, kind) = (At::new(span), self.as_collection(subject));
        let added = match source {
            _ if kind.is_string() && !matches!(source, Value::Stream(_)) => {
                self.text_length(&source, span)
            }
            Value::Stream(_) => {
                let items = self.gather(source, Kind::List, span);
                self.take_items(subject, items, span)
            }
            source => {
                let items = self.collection_of(source, span);
                self.take_items(subject, items, span)
            }
        };
        let added = if crate::lower::object::is_fixed(&added) {
            added
        } else {
            self.keep(added)
        };
        self.pay(span, Operation::Extend, subject, added.clone());
        let added = match kind.is_unique() {
            true => at.up_to(added, "how many of these items are new depends on the data"),
            false => added,
        };
        self.resize(subject, at.op(Op::Add, self.length(subject), added));
    }

    /// Records that the items of `source` are among those of `subject`, and gives their number.
    pub(super) fn take_items(&mut self, subject: ObjectId, source: ObjectId, span: &Span) -> Expr {
        self.as_collection(source);
        let item = self.item_value(source, span);
        self.put_item(subject, item, span);
        self.length(source)
    }

    /// How long `value` is as part of a string.
    pub(super) fn text_length(&mut self, value: &Value<'a>, span: &Span) -> Expr {
        self.use_as_whole(value, span);
        match value {
            Value::Object(_, object) if self.is_word(*object) => Expr::Var(PIECE),
            Value::Object(_, object)
                if self.objects[*object].is_guess
                    || self.kind_of(value).is_some_and(Kind::is_string) =>
            {
                self.length(*object)
            }
            _ => {
                let bulk = self.bulk_of(value, span).unwrap_or(ONE);
                At::new(span).op(Op::Mul, bulk, Expr::Var(PIECE))
            }
        }
    }
}
