//! The operations that make a new collection out of others.

use std::rc::Rc;

use complexity_syntax::Span;
use complexity_syntax::tree::{self, Language};

use super::Call;
use crate::library::{Kind, Operation};
use crate::lower::number::At;
use crate::lower::object::{ObjectId, is_fixed};
use crate::lower::stream::Element;
use crate::lower::value::{ONE, Value, ZERO};
use crate::lower::{Lowerer, PIECE};
use crate::program::{Expr, Op};

const SHORTER: &str = "how long the result is depends on the data";

impl<'a> Lowerer<'a> {
    /// C++ and Rust copy the rows of a table too. The others share them.
    pub(in crate::lower) fn copy(&mut self, source: ObjectId, span: &Span) -> ObjectId {
        let copy = self.part_of(source, self.length(source), span);
        let steps = match self.language {
            Language::Cpp | Language::CFamily | Language::Rust => self.total_length(source, span),
            _ => At::new(span).natural(self.length(source)),
        };
        self.charge(
            span,
            steps,
            "makes a copy, which takes one step for each item".into(),
        );
        copy
    }

    pub(super) fn derive(&mut self, call: &Call<'a>) -> Value<'a> {
        use Operation::*;
        let (at, span) = (call.at(), &call.span);
        let is_stream = matches!(call.value(0), Value::Stream(_));
        let object = match call.operation {
            Copy if is_stream => return call.value(0),
            ToText if !self.is_collection(&call.value(0)) => {
                self.use_as_whole(&call.value(0), span);
                return Value::Digits(self.whole_of(&call.value(0), span), 10);
            }
            ToText
                if self.kind_of(&call.value(0)) == Some(Kind::Text)
                    && self.language != Language::Rust =>
            {
                return call.value(0);
            }
            ToText => return self.format(&call.values[..1], span),
            Of(kind)
                if self.language == Language::Java
                    && call.values.len() == 1
                    && self.kind_of(&call.value(0)) == Some(kind)
                    && self.text[span.clone()].contains("asList") =>
            {
                return call.value(0);
            }
            Of(kind)
                if self.language == Language::Java
                    && call.values.len() == 1
                    && self.is_array(&call.value(0)) =>
            {
                self.gather(call.value(0), kind, span)
            }
            Of(kind) => self.listed(kind, call.values.clone(), span),
            Empty(kind) => self.made(kind, ZERO, span),
            Collect(kind) if call.values.is_empty() => self.made(kind, ZERO, span),
            Tally if call.values.is_empty() => self.made(Kind::HashMap, ZERO, span),
            Collect(kind) if call.values.len() > 1 && self.language == Language::JavaScript => {
                return self.mapped_at_once(call, kind);
            }
            Collect(kind) => {
                let object = self.gather(call.value(0), kind, span);
                self.objects[object].is_rigid = self.text[span.clone()].starts_with("tuple");
                object
            }
            Tally => self.gather(call.value(0), Kind::HashMap, span),
            CollectAsDeclared => {
                let declared = self.kind_of(&call.value(1));
                let object = self.gather(call.value(0), declared.unwrap_or(Kind::List), span);
                self.objects[object].is_guess = declared.is_none();
                object
            }
            Sorted => {
                let object = self.gather(call.value(0), Kind::List, span);
                self.pay(span, Sorted, object, ZERO);
                object
            }
            Allocate | AllocateZeroed => {
                let factors = call
                    .values
                    .iter()
                    .map(|factor| at.natural(self.whole_of(factor, span)));
                let count = factors.reduce(|a, b| at.op(Op::Mul, a, b)).unwrap_or(ZERO);
                let object = self.made(
                    Kind::List,
                    Expr::opaque(span, "C does not keep the length of this"),
                    span,
                );
                self.pay(span, call.operation, object, count);
                object
            }
            Join => self.joined(call.value(0), &call.value(1), span),
            JoinWith => self.joined(call.value(1), &call.value(0), span),
            _ => self.derive_from_subject(call),
        };
        // Java's `sorted` and Rust's `split` are steps of a chain.
        let goes_on = is_stream
            && self.language == Language::Java
            && matches!(call.operation, Sorted | Collect(Kind::HashSet))
            || call.operation == Split && self.language == Language::Rust;
        match goes_on {
            true => Value::Stream(Rc::new(self.view(object, Element::Item(object)))),
            false => self.value_of(object, span),
        }
    }

    fn derive_from_subject(&mut self, call: &Call<'a>) -> ObjectId {
        use Operation::*;
        let (at, span, (subject, _)) = (call.at(), &call.span, self.subject(call));
        let length = self.length(subject);
        let argument =
            |this: &Self, at: usize| call.values.get(at).map(|value| this.whole_of(value, span));
        let result = match call.operation {
            Copy => return self.copy(subject, span),
            CopyOf => at.natural(argument(self, 1).unwrap_or(length)),
            Slice => self.stretch(subject, call.values.get(1), call.values.get(2), span),
            Substring => {
                let rest = at.natural(at.op(Op::Sub, length, argument(self, 1).unwrap_or(ZERO)));
                argument(self, 2).map_or(rest.clone(), |count| {
                    at.op(Op::Min, at.natural(count), rest)
                })
            }
            Split if self.is_empty_text(&call.value(1)) => {
                return self.gather(call.value(0), Kind::List, span);
            }
            Split => {
                let words = self.made(
                    Kind::List,
                    at.up_to(at.op(Op::Add, length, ONE), SHORTER),
                    span,
                );
                let word = self.made(Kind::Text, Expr::Var(PIECE), span);
                self.put_item(words, self.value_of(word, span), span);
                self.pay(span, Split, subject, ZERO);
                return words;
            }
            Trim => at.up_to(length, SHORTER),
            Replace => {
                let each = at.op(Op::Add, self.text_length(&call.value(2), span), ONE);
                let most = at.op(
                    Op::Mul,
                    at.op(Op::Add, at.natural(length), ONE),
                    at.natural(each.clone()),
                );
                if !is_fixed(&each) {
                    self.pay(span, Concat, subject, at.up_to(most.clone(), SHORTER));
                }
                at.up_to(most, SHORTER)
            }
            _ => length,
        };
        if !(self.is_word(subject) && matches!(call.operation, Recase | Trim)) {
            self.pay(span, call.operation, subject, result.clone());
        }
        self.part_of(subject, result, span)
    }

    fn is_empty_text(&self, value: &Value) -> bool {
        matches!(value, Value::Object(_, object) if self.objects[*object].fixed_length == Some(ZERO))
    }

    /// How many items lie between two indexes.
    fn stretch(
        &self,
        subject: ObjectId,
        from: Option<&Value<'a>>,
        to: Option<&Value<'a>>,
        span: &Span,
    ) -> Expr {
        let (at, length) = (At::new(span), self.length(subject));
        let from = from.map_or(ZERO, |from| self.position(subject, from, span));
        let to = to.map_or(length.clone(), |to| self.position(subject, to, span));
        let count = at.natural(at.op(Op::Sub, to, from));
        match self.language {
            // This changes no count, but gives a bound where an index is data.
            Language::Python | Language::JavaScript => at.op(Op::Min, count, at.natural(length)),
            _ => count,
        }
    }

    /// Python copies a slice. In Rust and in pseudocode it is only a view.
    pub(in crate::lower) fn slice(
        &mut self,
        owner: &'a tree::Expr,
        range: &'a tree::Range,
        span: &Span,
    ) -> Value<'a> {
        let (at, owner) = (At::new(span), self.object(owner));
        let [from, to, step] = [&range.start, &range.end, &range.step]
            .map(|part| part.as_ref().map(|part| self.value(part)));
        let to = to.map(|to| match range.includes_end {
            true => Value::whole(at.op(Op::Add, self.whole_of(&to, span), ONE)),
            false => to,
        });
        self.as_collection(owner);
        let every = |count: Expr, stride: i128| {
            at.op(
                Op::FloorDiv,
                at.op(Op::Add, count, Expr::Number(stride - 1)),
                Expr::Number(stride),
            )
        };
        let length = match step.map_or(ONE, |step| self.whole_of(&step, span)) {
            Expr::Number(stride @ 1..) => every(
                self.stretch(owner, from.as_ref(), to.as_ref(), span),
                stride,
            ),
            Expr::Number(stride @ ..=-1) if from.is_none() && to.is_none() => {
                every(self.length(owner), -stride)
            }
            _ => at.up_to(self.length(owner), SHORTER),
        };
        let part = self.part_of(owner, length, span);
        if self.language == Language::Python {
            self.pay(span, Operation::Slice, part, self.length(part));
        }
        self.value_of(part, span)
    }

    pub(in crate::lower) fn concatenate(
        &mut self,
        parts: Vec<Value<'a>>,
        span: &Span,
    ) -> Value<'a> {
        let at = At::new(span);
        let kinds: Vec<Kind> = parts
            .iter()
            .filter_map(|part| self.kind_of(part))
            .filter(|kind| kind.is_collection())
            .collect();
        let is_sure = |part: &Value| !matches!(part, Value::Object(_, object) if self.objects[*object].is_guess);
        let is_guess = !parts
            .iter()
            .any(|part| self.is_collection(part) && is_sure(part));
        let kind = match kinds.iter().copied().filter(|kind| kind.is_string()).max() {
            Some(string) => string,
            None if matches!(self.language, Language::Java | Language::CFamily) => Kind::Text,
            None => kinds
                .first()
                .copied()
                .filter(|&kind| kind != Kind::Iterator)
                .unwrap_or(Kind::List),
        };
        let result = self.made(kind, ZERO, span);
        self.objects[result].is_guess = is_guess;
        self.objects[result].is_rigid = parts.iter().any(|part| self.is_tuple(part));
        let mut lengths = Vec::new();
        for part in parts {
            lengths.push(match part {
                _ if kind.is_string() => self.text_length(&part, span),
                Value::Number(_) => ONE,
                part => {
                    let source = self.collection_of(part, span);
                    self.take_items(result, source, span)
                }
            });
        }
        let sum = |lengths: &[Expr]| {
            lengths
                .iter()
                .cloned()
                .fold(ZERO, |sum, next| at.op(Op::Add, sum, next))
        };
        let steps = match self.language {
            // The first string is moved, and grows in place.
            Language::Rust if kind.is_string() => sum(&lengths[1..]),
            _ if is_fixed(&sum(&lengths)) => ZERO,
            Language::JavaScript if kind.is_string() => at.up_to(
                sum(&lengths),
                "JavaScript's engines may join two strings without copying them",
            ),
            Language::Pseudocode if !kind.is_string() => at.up_to(
                sum(&lengths),
                "textbooks differ on whether this copies its parts",
            ),
            _ => sum(&lengths),
        };
        self.pay(span, Operation::Concat, result, steps);
        let length = if kind.is_unique() {
            at.up_to(sum(&lengths), SHORTER)
        } else {
            sum(&lengths)
        };
        self.objects[result].fixed_length = is_fixed(&length).then(|| length.clone());
        self.set(self.objects[result].length, length);
        self.value_of(result, span)
    }

    /// `[0] * n` or `"ab".repeat(n)`.
    pub(in crate::lower) fn repeated(
        &mut self,
        source: Value<'a>,
        times: &Value<'a>,
        span: &Span,
    ) -> Value<'a> {
        let (at, source) = (At::new(span), self.collection_of(source, span));
        let length = at.op(
            Op::Mul,
            at.natural(self.length(source)),
            at.natural(self.whole_of(times, span)),
        );
        let result = self.part_of(source, length, span);
        self.pay(span, Operation::Repeat, result, self.length(result));

        self.value_of(result, span)
    }

    /// A string that is made from all the `parts`.
    pub(in crate::lower) fn format(&mut self, parts: &[Value<'a>], span: &Span) -> Value<'a> {
        let at = At::new(span);
        let lengths: Vec<Expr> = parts
            .iter()
            .map(|part| self.text_length(part, span))
            .collect();
        let length = match &lengths[..] {
            [only] => only.clone(),
            _ => lengths
                .into_iter()
                .fold(Expr::Var(PIECE), |sum, next| at.op(Op::Add, sum, next)),
        };
        let kind = if self.language == Language::Rust {
            Kind::Builder
        } else {
            Kind::Text
        };
        let result = self.made(kind, length, span);
        self.pay(span, Operation::Format, result, self.length(result));
        self.value_of(result, span)
    }

    fn joined(&mut self, pieces: Value<'a>, separator: &Value<'a>, span: &Span) -> ObjectId {
        let at = At::new(span);
        let pieces = match pieces {
            Value::Stream(_) => self.gather(pieces, Kind::List, span),
            pieces => self.object_of(pieces, span),
        };
        self.as_collection(pieces);
        let piece = self.item_value(pieces, span);
        let mut each = self.text_length(&piece, span);
        if !self.is_empty_text(separator) {
            let gap = self.text_length(separator, span);
            each = at.op(Op::Add, each, at.op(Op::Mul, gap, Expr::Var(PIECE)));
        }
        let count = at.natural(self.length(pieces));
        let result = self.made(
            Kind::Text,
            at.op(Op::Mul, count.clone(), at.natural(each)),
            span,
        );
        self.pay(
            span,
            Operation::Join,
            result,
            at.op(Op::Max, self.length(result), count),
        );
        result
    }
}
