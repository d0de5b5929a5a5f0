//! Calls to the standard library: each [`Operation`] as its cost, its effect and its value.

mod chain;
mod consume;
mod copy;
mod edit;
mod gather;
mod math;
mod pay;
mod places;

use complexity_syntax::tree::{Argument, Binary, ExprKind, Language};
use complexity_syntax::{Doubt, Span};

use super::inline::Passed;
use super::number::At;
use super::object::{ObjectId, Origin};
use super::value::{ONE, Value, ZERO};
use super::{END, Lowerer, PIECE};
use crate::library::{self, Cost, Kind, Operation};
use crate::program::{self, Expr, Op};

/// The named arguments that are followed, or that change no cost and no length.
const PLAIN_OPTIONS: &str = "key reverse start default strict last sep encoding block";

/// One call, with the subject first among its values.
pub(super) struct Call<'a> {
    operation: Operation,
    values: Vec<Value<'a>>,
    named: Vec<Passed<'a>>,
    is_method: bool,
    span: Span,
}

impl<'a> Call<'a> {
    pub fn function(operation: Operation, arguments: Vec<Passed<'a>>, span: &Span) -> Call<'a> {
        let (named, plain): (Vec<_>, Vec<_>) =
            arguments.into_iter().partition(|one| one.name.is_some());
        Call {
            operation,
            values: plain.into_iter().map(|one| one.value).collect(),
            named,
            is_method: false,
            span: span.clone(),
        }
    }

    pub fn method(
        operation: Operation,
        receiver: Value<'a>,
        arguments: Vec<Passed<'a>>,
        span: &Span,
    ) -> Call<'a> {
        let mut call = Call::function(operation, arguments, span);
        call.values.insert(0, receiver);
        call.is_method = true;
        call
    }

    /// The subject is value 0. One that is missing is null.
    fn value(&self, at: usize) -> Value<'a> {
        self.values.get(at).cloned().unwrap_or(Value::Null)
    }

    fn option(&self, name: &str) -> Option<Value<'a>> {
        let passed = self.named.iter().find(|one| one.name == Some(name));
        passed.map(|one| one.value.clone())
    }

    fn at(&self) -> At {
        At::new(&self.span)
    }

    fn data(&self) -> Value<'a> {
        Value::Data(Doubt::new(
            &self.span,
            "what this gives depends on the data",
        ))
    }

    fn scalar(&self) -> Value<'a> {
        Value::scalar(&self.span, "what this gives depends on the data")
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn perform(&mut self, mut call: Call<'a>) -> Value<'a> {
        use Operation::*;
        let (operation, span) = (call.operation, &call.span.clone());
        if matches!(operation, Map | Filter | Reduce)
            && !call.is_method
            && self.has_function_scope()
            && call.values.len() > 1
        {
            call.values.swap(0, 1);
        }
        if let Some(input) = self.parsed_input(&call) {
            return input;
        }
        self.check_callbacks(&call);
        let is_followed = |name| {
            PLAIN_OPTIONS
                .split_ascii_whitespace()
                .any(|plain| plain == name)
        };
        let mut options = call.named.iter().filter_map(|passed| passed.name);
        if !matches!(operation, Print | Format | Step | Unmodelled)
            && let Some(name) = options.find(|&name| !is_followed(name))
        {
            return self.unfollowed(
                span,
                format!("what `{name}` does to this call is not followed"),
            );
        }
        match operation {
            Length | IsEmpty | Get | First | Last | Peek | Contains | IndexOf | LastIndexOf
            | CountOf | BinarySearch | LowerBound | UpperBound | Neighbor | Scan | Measure
            | Begin | End => self.inspect(&call),
            Set | SetIfAbsent | Merge | Entry | Push | PushFront | HeapPush | InsertAt => {
                self.insertion(&call)
            }
            Pop | PopFront | HeapPop | RemoveAt | Remove | RemoveRange | Splice | Retain
            | RemoveIf | Clear => self.removal(&call),
            Extend | Resize | Refill | Fill | Swap | Reverse | Rearrange | Sort | Heapify
            | Overwrite | Catenate | Block => self.rewrite(&call),
            Sorted | Copy | CopyOf | Slice | Substring | Join | JoinWith | Split | Recase
            | Trim | Replace | Allocate | AllocateZeroed | Collect(_) | CollectAsDeclared
            | Of(_) | Empty(_) | Tally | ToText => self.derive(&call),
            Iterate | Keys | Values | Entries | Range | RangeInclusive | Map | Filter
            | FilterMap | FlatMap | Flatten | Enumerate | Zip | Reversed | Skip | Take | StepBy
            | Windows | Chunks => self.chain(&call),
            Sum | Min | Max | ForEach | Reduce | Count | Any | All | Find | Position | Next => {
                self.consume(&call)
            }
            Math(function) => self.math(function, &call),
            Compare | HasAffix => {
                self.compare(&call.value(0), &call.value(1), span);
                call.scalar()
            }
            Concat => self.concatenate(call.values, span),
            Repeat => self.repeated(call.value(0), &call.value(1), span),
            Format if self.repeats_field(&call) => self.unfollowed(
                span,
                "a format that uses one argument twice is not followed",
            ),
            Format => {
                call.values
                    .extend(call.named.into_iter().map(|one| one.value));
                self.format(&call.values, span)
            }
            ToBinary => Value::Digits(self.whole_of(&call.value(0), span), 2),
            SizeOf => {
                let bulk = self.bulk_of(&call.value(0), span).unwrap_or(ONE);
                Value::whole(call.at().op(Op::Mul, bulk, Expr::Var(PIECE)))
            }
            Same => match call.value(0) {
                // C++'s `move` lets the next name take the object itself.
                Value::Object(_, object)
                    if self.may_be_cpp() && !call.is_method && !self.objects[object].is_item =>
                {
                    self.objects[object].name.clear();
                    call.value(0)
                }
                Value::Optional(_, value) => *value,
                value => value,
            },
            OrElse => match call.value(0) {
                Value::Optional(is_there, value) => {
                    self.either(is_there, |_| *value, |_| call.value(1), span)
                }
                Value::Object(_, item) if self.objects[item].is_item => {
                    let other = self.object_of(call.value(1), span);
                    self.absorb(item, other, span);
                    call.value(0)
                }
                _ => call.data(),
            },
            IsPresent | IsAbsent => match call.value(0) {
                Value::Optional(is_there, _) if operation == IsPresent => Value::whole(is_there),
                Value::Optional(is_there, _) => Value::whole(is_there.negated()),
                _ => call.scalar(),
            },
            ToWhole | ToReal if self.is_collection(&call.value(0)) => {
                let digits = self.bulk_of(&call.value(0), span).unwrap_or(ONE);
                self.charge(span, digits, Cost::Digits.described().into());
                call.scalar()
            }
            ToWhole => Value::whole(call.at().truncated(self.number_of(&call.value(0), span))),
            ToReal => Value::Number(call.at().floating(self.number_of(&call.value(0), span))),
            Print
                if self.language == Language::Rust
                    && self.kind_of(&call.value(0)) == Some(Kind::Builder)
                    && self.text[span.clone()].starts_with("write") =>
            {
                let (text, added) = (self.subject(&call).0, self.format(&call.values[1..], span));
                self.extend(text, added, span);
                Value::Null
            }
            Print => {
                call.values
                    .extend(call.named.into_iter().map(|one| one.value));
                self.print(&call.values, span);
                Value::Null
            }
            Read => Value::Input(None),
            Random => Value::scalar(span, "this is a random number"),
            Exit => {
                self.emit(program::Kind::Jump(END));
                Value::Null
            }
            Step => call.data(),
            Unmodelled | ReadInto => {
                let name = self.text[span.clone()]
                    .split('(')
                    .next()
                    .unwrap_or_default();
                self.call_unlisted(name.trim(), Passed::all(call.values, span), span)
            }
        }
    }

    /// Whether this is like `"{0}{0}".format(text)`.
    fn repeats_field(&self, call: &Call<'a>) -> bool {
        let format = &self.text[call.span.clone()];
        let fields = format.matches('{').count();
        call.is_method
            && fields >= call.values.len() + call.named.len()
            && call.values[1..]
                .iter()
                .any(|value| self.is_collection(value))
    }

    /// Taking apart what was read is part of reading, which is free and gives the sizes.
    fn parsed_input(&mut self, call: &Call<'a>) -> Option<Value<'a>> {
        use Operation::*;
        let is_just_read = match call.value(0) {
            Value::Input(_) => true,
            Value::Object(_, object)
                if self.objects[object].origin == Origin::Read
                    && self.objects[object].kind != Some(Kind::Number) =>
            {
                false
            }
            _ => return None,
        };
        Some(Value::Input(match call.operation {
            ToWhole => Some(Kind::Number),
            Trim => Some(Kind::Text),
            Split => Some(Kind::List),
            _ if !is_just_read => return None,
            Map if !matches!(call.value(1), Value::Function(_)) => Some(Kind::List),
            Map if self.is_one_step(&call.value(1), vec![Value::Input(None)], &call.span) => {
                Some(Kind::List)
            }
            Collect(Kind::List) | CollectAsDeclared => Some(Kind::List),
            Same | Iterate | OrElse | ToText => self.kind_of(&call.value(0)),
            Next => None,
            _ => return None,
        }))
    }

    /// A comparison or a key runs any number of times, so it must be one step.
    fn check_callbacks(&mut self, call: &Call<'a>) {
        use Operation::*;
        let runs_them = matches!(
            call.operation,
            Map | Filter
                | FilterMap
                | FlatMap
                | ForEach
                | Reduce
                | Count
                | Any
                | All
                | Find
                | Position
                | Collect(_)
                | SetIfAbsent
                | Retain
                | RemoveIf
        );
        let functions = call
            .values
            .iter()
            .chain(call.named.iter().map(|one| &one.value))
            .filter(|value| matches!(value, Value::Function(_)) && !runs_them);
        for callback in functions.cloned().chain(call.option("key")) {
            let item = match call.value(0) {
                Value::Object(_, subject) => self.item_value(subject, &call.span),
                _ => call.data(),
            };
            let count = if matches!(callback, Value::Function(_)) {
                2
            } else {
                1
            };
            self.require_one_step(&callback, vec![item; count], &call.span);
        }
    }

    /// The object that `value` is, where one with items in it is needed.
    pub(super) fn collection_of(&mut self, value: Value<'a>, span: &Span) -> ObjectId {
        if let Value::Stream(_) = value {
            let reason = "this use of a range or an iterator has no known cost";
            self.unknown_cost(span, reason);
            return self.unknown_object(Doubt::new(span, reason));
        }
        self.object_of(value, span)
    }

    fn subject(&mut self, call: &Call<'a>) -> (ObjectId, Kind) {
        let subject = self.collection_of(call.value(0), &call.span);
        (subject, self.as_collection(subject))
    }

    /// Makes one collection of C++'s two ends of a range, as in `sort(a, a + n)`.
    pub(super) fn join_range(
        &mut self,
        path: &[&str],
        arguments: &[Argument],
        passed: &mut Vec<Passed<'a>>,
        span: &Span,
    ) {
        let is_algorithm = |operation| {
            library::cost(Language::Cpp, operation, Kind::List) != Cost::Constant
                && operation != Operation::Print
        };
        let takes_range = self.may_be_cpp()
            && !matches!(path, [.., "min" | "max" | "MIN" | "MAX"])
            && library::function(Language::Cpp, path, passed.len().saturating_sub(1))
                .is_some_and(is_algorithm);
        if !takes_range {
            return;
        }
        if let ([_, end, ..], Some(Value::Object(_, array))) =
            (arguments, passed.first().map(|first| &first.value))
            && matches!(end.value.kind, ExprKind::Binary(Binary::Add, ..))
        {
            self.as_collection(*array);
        }
        self.join_cursors(passed, span);
    }

    pub(super) fn join_cursors(&mut self, passed: &mut Vec<Passed<'a>>, span: &Span) {
        let at = At::new(span);
        let [
            first,
            Passed {
                value: Value::Cursor(whole, to),
                ..
            },
            ..,
        ] = &passed[..]
        else {
            return;
        };
        let length = match &first.value {
            Value::Object(_, array) if array == whole => to.clone(),
            from => at.op(Op::Sub, to.clone(), self.whole_of(from, span)),
        };
        let part = self.part_of(*whole, at.natural(length), span);
        // An algorithm has only iterators, so it cannot use a set's keys to find an item.
        if self.objects[part]
            .kind
            .is_some_and(|kind| kind.is_hashed() || kind.is_tree())
        {
            self.objects[part].kind = Some(Kind::Linked);
        }
        // The part is the collection's own items, so it is not one to be moved.
        self.objects[part].name = self.objects[*whole].name.clone();
        passed.remove(1);
        passed[0].value = self.value_of(part, span);
    }

    /// The operations that only look at their subject.
    fn inspect(&mut self, call: &Call<'a>) -> Value<'a> {
        use Operation::*;
        let (at, span) = (call.at(), &call.span);
        if call.operation == Contains {
            return self.contains(call.value(0), &call.value(1), span);
        }
        if let (Length, Value::Stream(stream)) = (call.operation, call.value(0))
            && let Some(count) = stream.plain().and_then(|counted| counted.count(&at))
        {
            return Value::whole(count);
        }
        let (subject, _) = self.subject(call);
        let length = self.length(subject);
        if matches!(call.operation, IndexOf | LastIndexOf | CountOf) {
            self.pay_for_pattern(subject, &call.value(1), span);
        }
        if !(call.operation == Scan && self.is_word(subject)) {
            self.pay_for_key(span, call.operation, subject, &call.value(1));
        }
        match call.operation {
            Length | Measure => Value::whole(length),
            IsEmpty => Value::whole(at.op(Op::Less, length, ONE)),
            Begin => Value::Cursor(subject, ZERO),
            End => Value::Cursor(subject, length),
            Get => {
                call.values
                    .get(2)
                    .into_iter()
                    .for_each(|default| self.put_item(subject, default.clone(), span));
                self.item_value(subject, span)
            }
            First | Last | Peek => {
                let item = self.item_value(subject, span);
                self.if_any(subject, item, span)
            }
            _ => call.scalar(),
        }
    }

    /// `value`, as a language gives it that has an answer for an empty collection too.
    fn if_any(&mut self, subject: ObjectId, value: Value<'a>, span: &Span) -> Value<'a> {
        if !matches!(self.language, Language::Rust | Language::Java) {
            return value;
        }
        let has_any = self.keep(At::new(span).op(Op::Less, ZERO, self.length(subject)));
        Value::Optional(has_any, Box::new(value))
    }
}
