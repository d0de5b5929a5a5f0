//! New collections: literals, arrays, comprehensions and the library's constructors.

use std::rc::Rc;

use complexity_syntax::Span;
use complexity_syntax::tree::{
    self, Argument, Clause, Collection, Comprehension, ExprKind, Language, Type,
};

use super::Lowerer;
use super::expression::is_spread;
use super::inline::Passed;
use super::number::At;
use super::object::{ObjectId, Origin};
use super::stream::Stream;
use super::value::{Value, ZERO};
use crate::library::{Kind, Operation};
use crate::program::{Expr, Op, is_size_name};

impl<'a> Lowerer<'a> {
    pub(super) fn text_literal(&mut self, text: &str, span: &Span) -> Value<'a> {
        self.check_format(text, span);
        let length = text.chars().count();
        let object = self.made(Kind::Text, Expr::Number(length as i128), span);
        self.objects[object].origin = Origin::Literal(length);
        self.value_of(object, span)
    }

    /// A new collection of exactly these items.
    pub(super) fn listed(&mut self, kind: Kind, items: Vec<Value<'a>>, span: &Span) -> ObjectId {
        let object = self.made(kind, Expr::Number(items.len() as i128), span);
        self.objects[object].origin = Origin::Literal(items.len());
        for item in items {
            let item = self.stored_by_value(item, span);
            self.put_item(object, item, span);
        }
        object
    }

    pub(super) fn literal(
        &mut self,
        kind: Kind,
        items: &'a [tree::Expr],
        span: &Span,
    ) -> Value<'a> {
        let (spread, plain): (Vec<_>, Vec<_>) = items
            .iter()
            .zip(self.values(items))
            .partition(|(item, _)| is_spread(item));
        let object = self.listed(
            kind,
            plain.into_iter().map(|(_, value)| value).collect(),
            span,
        );
        for (item, value) in spread {
            self.objects[object].origin = Origin::Made;
            self.extend(object, value, &item.span);
        }
        self.value_of(object, span)
    }

    pub(super) fn map_literal(
        &mut self,
        entries: &'a [(tree::Expr, tree::Expr)],
        span: &Span,
    ) -> Value<'a> {
        // JavaScript's `{ length: n }` is how `Array.from` is told a length.
        if let ([(key, length)], Language::JavaScript) = (entries, self.language)
            && matches!(&key.kind, ExprKind::Text(key) if key == "length")
        {
            let length = At::new(span).natural(self.whole(length));
            let object = self.made(Kind::List, length, span);
            return self.value_of(object, span);
        }
        let object = self.made(Kind::HashMap, Expr::Number(entries.len() as i128), span);
        for (key, value) in entries {
            let (key_value, value) = (self.value(key), self.value(value));
            match is_spread(key) {
                true => self.extend(object, key_value, &key.span),
                false => self.put_item(object, value, span),
            }
        }
        self.value_of(object, span)
    }

    pub(super) fn new_array(
        &mut self,
        item: Option<&'a Type>,
        lengths: &'a [tree::Expr],
        fill: Option<&'a tree::Expr>,
        span: &Span,
    ) -> Value<'a> {
        let at = At::new(span);
        let lengths: Vec<Expr> = lengths
            .iter()
            .map(|length| at.natural(self.whole(length)))
            .collect();
        let mut inner = match fill {
            Some(fill) => Some(self.value(fill)),
            None => item.and_then(|item| self.default_item(item, span)),
        };
        let is_set = inner.is_some()
            || match self.language {
                Language::Cpp => false,
                Language::CFamily => self.text[span.clone()].starts_with("new"),
                _ => true,
            };
        let is_string = self.language == Language::Cpp
            && matches!(item, Some(Type::Named { name, .. }) if name == "char");
        let mut array = None;
        for length in lengths.into_iter().rev() {
            let level = match (array, is_string) {
                (None, true) => self.made(
                    Kind::Text,
                    Expr::opaque(span, "where the string in this array ends is not known"),
                    span,
                ),
                _ => self.made(Kind::List, length, span),
            };
            inner
                .into_iter()
                .for_each(|inner| self.put_item(level, inner, span));
            (inner, array) = (Some(self.value_of(level, span)), Some(level));
        }
        if let Some(array) = array.filter(|_| is_set) {
            let mut steps = self.total_length(array, span);
            if self.language == Language::Pseudocode && fill.is_none() {
                steps = at.up_to(
                    steps,
                    "textbooks differ on whether making an array sets its items",
                );
            }
            self.pay(span, Operation::AllocateZeroed, array, steps);
        }

        inner.unwrap_or(Value::Null)
    }

    /// What C++ puts in every place of a new array.
    fn default_item(&mut self, ty: &'a Type, span: &Span) -> Option<Value<'a>> {
        let (steps, _) = self.rehearse(|this| this.default_value(ty, span));
        if super::inline::takes_time(&steps) {
            self.unknown_cost(
                span,
                "this runs a constructor for each item, which is not followed",
            );
        }
        self.default_value(ty, span)
    }

    pub(super) fn comprehension(
        &mut self,
        comprehension: &'a Comprehension,
        span: &Span,
    ) -> Value<'a> {
        if self.only_parses_input(comprehension) {
            return Value::Input(Some(Kind::List));
        }
        let stream = Value::Stream(Rc::new(Stream::of_clauses(
            comprehension,
            self.scope,
            self.loop_depth,
        )));
        let kind = match comprehension.makes {
            Collection::Generator => return stream,
            Collection::List => Kind::List,
            Collection::Set => Kind::HashSet,
            Collection::Map => Kind::HashMap,
        };
        let object = self.gather(stream, kind, span);
        self.value_of(object, span)
    }

    /// Whether this is `[int(word) for word in input().split()]`, which is part of reading.
    fn only_parses_input(&mut self, comprehension: &'a Comprehension) -> bool {
        let ([Clause::For { sequence, .. }], ExprKind::Call(callee, arguments)) =
            (&comprehension.clauses[..], &comprehension.item.kind)
        else {
            return false;
        };
        let is_parser =
            matches!(&callee.kind, ExprKind::Name(name) if name == "int" || name == "float");
        let is_word =
            matches!(&arguments[..], [only] if matches!(only.value.kind, ExprKind::Name(_)));
        is_parser
            && is_word
            && matches!(self.rehearse(|this| this.value(sequence)), (effects, Value::Input(_)) if !super::inline::takes_time(&effects))
    }

    /// `new T(…)`.
    pub(super) fn instantiate(
        &mut self,
        ty: &'a Type,
        arguments: &'a [Argument],
        span: &Span,
    ) -> Value<'a> {
        let mut arguments = self.arguments(arguments);
        if let Some(class) = self.class_of(ty) {
            return self.construct(class, arguments, span);
        }
        let value = match self.shape(ty).0 {
            Some(Kind::Number) => {
                return self.cast(
                    ty,
                    arguments
                        .pop()
                        .map_or(Value::whole(ZERO), |only| only.value),
                    span,
                );
            }
            Some(Kind::Device) => {
                let device = self.made(Kind::Device, ZERO, span);
                self.value_of(device, span)
            }
            Some(kind) => self.new_collection(kind, self.is_value_type(ty), arguments, span),
            None => {
                let name = match ty {
                    Type::Named { name, .. } => name,
                    Type::Array(_) | Type::Pointer(_) => "new",
                };
                return self.call_unshown(name, arguments, span);
            }
        };
        if let Value::Object(_, object) = value {
            self.impose(ty, object);
        }
        value
    }

    /// With `is_cpp`, a number is a length, and the next argument fills it. In Java it is only room.
    pub(super) fn new_collection(
        &mut self,
        kind: Kind,
        is_cpp: bool,
        mut arguments: Vec<Passed<'a>>,
        span: &Span,
    ) -> Value<'a> {
        let at = At::new(span);
        arguments
            .iter()
            .filter(|passed| matches!(passed.value, Value::Function(_)))
            .for_each(|order| self.hand_over(order));
        arguments.retain(|passed| !matches!(passed.value, Value::Function(_)));
        self.join_cursors(&mut arguments, span);
        let is_javascript_array = self.language == Language::JavaScript && kind == Kind::List;
        let is_source = |this: &Self, value: &Value| match value {
            Value::Object(_, object) if this.kind_of(value).is_none() => {
                !is_cpp && !is_javascript_array && !is_size_name(&this.objects[*object].name)
            }
            Value::Data(_) => !is_cpp && !is_javascript_array,
            value => this.is_collection(value),
        };
        let mut values: Vec<Value> = arguments.into_iter().map(|passed| passed.value).collect();
        let object = match &values[..] {
            [] if is_javascript_array => self.listed(kind, values, span),
            [] => self.made(kind, ZERO, span),
            [_, _, ..] if is_javascript_array => self.listed(kind, values, span),
            [first, _, ..] if kind.is_string() && is_source(self, first) => {
                let mut arguments = values.into_iter();
                let whole = self.collection_of(arguments.next().unwrap_or(Value::Null), span);
                let most = at.up_to(
                    self.length(whole),
                    "how much of it this takes is not followed",
                );
                let part = self.made(kind, most, span);
                self.pay(span, Operation::Slice, part, self.length(part));
                part
            }
            [first, ..] if is_source(self, first) => self.gather(values.remove(0), kind, span),
            [count, ..] => {
                let count = at.natural(self.whole_of(count, span));
                let has_length =
                    is_javascript_array || is_cpp && !kind.is_unique() && !kind.is_tree();
                let object = self.made(kind, if has_length { count.clone() } else { ZERO }, span);
                let fill = values.into_iter().nth(1).filter(|_| has_length);
                let each = fill
                    .as_ref()
                    .and_then(|fill| self.bulk_of(fill, span))
                    .filter(|_| !kind.is_string());
                match fill {
                    Some(fill) => self.put_item(object, fill, span),
                    None if is_cpp => {
                        let row = self.item(object);
                        self.set(self.objects[row].length, ZERO);
                    }
                    None => {}
                }
                let steps = match (is_cpp, each) {
                    (true, Some(each)) => {
                        at.op(Op::Add, count.clone(), at.op(Op::Mul, count, each))
                    }
                    (true, None) => count,
                    (false, _) => at.up_to(
                        count,
                        "whether this room is made at once depends on the library",
                    ),
                };
                self.pay(span, Operation::AllocateZeroed, object, steps);
                object
            }
        };
        self.value_of(object, span)
    }
}
