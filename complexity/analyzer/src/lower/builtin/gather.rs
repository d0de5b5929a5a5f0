//! Runs a stream to its end, into a new collection.

use complexity_syntax::Span;

use crate::library::{Kind, Operation};
use crate::lower::Lowerer;
use crate::lower::number::At;
use crate::lower::object::ObjectId;
use crate::lower::stream::Element;
use crate::lower::value::{Value, ZERO};
use crate::program::Expr;

impl<'a> Lowerer<'a> {
    /// A new collection of everything that `source` gives.
    pub(in crate::lower) fn gather(
        &mut self,
        source: Value<'a>,
        kind: Kind,
        span: &Span,
    ) -> ObjectId {
        let at = At::new(span);
        let is_distinct = self.kind_of(&source).is_some_and(Kind::is_unique);
        let stream = self.stream_of(source, span);
        let Some((counted, count)) = stream
            .plain()
            .and_then(|counted| Some((counted, counted.count(&at)?)))
        else {
            let result = self.made(kind, ZERO, span);
            self.objects[result].fixed_length = None;
            let count = self.walk(&stream, span, None, &mut |this, item| {
                let (key, item) = match item {
                    Value::Tuple(mut pair) if kind.is_map() && pair.len() == 2 => {
                        (pair.remove(0), pair.remove(0))
                    }
                    item => (item.clone(), item),
                };
                if kind.is_string() {
                    return this.extend(result, item, span);
                }
                match kind.is_unique() || kind.is_tree() {
                    true => this.insert(span, Operation::Push, result, &key),
                    false => this.apply_effect(result, Operation::Push, span),
                }
                this.put_item(result, item, span);
            });
            return self.with_count(
                result,
                count.filter(|_| !kind.is_unique() && !kind.is_string()),
                span,
            );
        };
        self.use_up(&stream, span);
        let all = self.made(Kind::List, count, span);
        let is_distinct =
            is_distinct || matches!(counted.element, Element::Number(_) | Element::Key(_));
        let length = match kind.is_unique() && !is_distinct {
            true => at.up_to(
                self.length(all),
                "how many of the items differ depends on the data",
            ),
            false => self.length(all),
        };
        let result = self.made(kind, length, span);
        match &counted.element {
            Element::Item(owner) if !self.as_collection(*owner).is_string() => {
                self.objects[result].item = Some(self.item(*owner))
            }
            Element::Tuple(pair)
                if kind.is_map()
                    && let [_, Element::Item(owner)] = pair[..] =>
            {
                self.objects[result].item = Some(self.item(owner))
            }
            element => {
                let mut element = element.clone();
                element.substitute(&Expr::opaque(span, "the items of this differ"));
                let item = self.element_value(&element, span);
                self.put_item(result, item, span);
            }
        }
        self.pay(span, Operation::Collect(kind), all, ZERO);
        result
    }

    /// A collection that was filled item by item, with its length as one formula if there is a `count`.
    /// Only so can it be a row of a table.
    pub(super) fn with_count(
        &mut self,
        filled: ObjectId,
        count: Option<Expr>,
        span: &Span,
    ) -> ObjectId {
        count.map_or(filled, |count| self.part_of(filled, count, span))
    }

    /// A stream that is handed on may be run to any length, so its cost is not known.
    pub(in crate::lower) fn hand_on(&mut self, value: Value<'a>, span: &Span) {
        if let Value::Stream(_) = value {
            self.unknown_cost(span, "how much of this iterator is run is not known");
        }
    }
}
