//! Charges the cost that the library's table gives for an operation.

use complexity_syntax::Span;
use complexity_syntax::tree::Language;

use crate::library::{self, Cost, Effect, Kind, Operation};
use crate::lower::Lowerer;
use crate::lower::new_keys::Insertion;
use crate::lower::number::At;
use crate::lower::object::{ObjectId, is_fixed};
use crate::lower::stream::Element;
use crate::lower::value::{ONE, Value, ZERO};
use crate::program::{self, Expr, Op, Role, UsedCost};

const MAY_BE_THERE: &str = "whether the item is there already depends on the data";
const STOPS_EARLY: &str = "how far this goes depends on the data";

impl<'a> Lowerer<'a> {
    /// Marks a step that control goes on after, but whose cost is not known.
    pub(in crate::lower) fn unknown_cost(&mut self, span: &Span, reason: impl Into<String>) {
        self.program.has_unread_step = true;
        self.spend(span, Expr::opaque(span, reason));
    }

    fn spend(&mut self, span: &Span, steps: Expr) {
        let site = self.site(span, None::<&()>, Role::Library);
        self.emit(program::Kind::Spend(site, steps));
    }

    /// Charges `steps`, and records the `rule` that they come from, unless they are a fixed few.
    pub(in crate::lower) fn charge(&mut self, span: &Span, steps: Expr, rule: String) {
        if !is_fixed(&steps) {
            self.spend(span, steps);
            self.cite(span, rule);
        }
    }

    fn cite(&mut self, span: &Span, rule: String) {
        let used = UsedCost {
            span: span.clone(),
            rule,
        };
        if !self.program.costs.contains(&used) {
            self.program.costs.push(used);
        }
    }

    /// `amount` is what the cost depends on besides the subject's length: an index, or another length.
    pub(in crate::lower) fn pay(
        &mut self,
        span: &Span,
        operation: Operation,
        subject: ObjectId,
        amount: Expr,
    ) {
        let (at, kind) = (At::new(span), self.as_collection(subject));
        let cost = library::cost(self.language, operation, kind);
        let length = at.natural(self.length(subject));
        let log = |of: Expr| at.op(Op::Log, at.op(Op::Add, of, ONE), Expr::Number(2));
        let rest = at.natural(at.op(Op::Sub, length.clone(), amount.clone()));
        let is_unsure = operation == Operation::Remove && self.objects[subject].is_guess;
        let rule = format!("on {} {}", kind.described(), cost.described());
        let steps = match cost {
            Cost::Constant | Cost::Lazy => return,
            Cost::Amortised | Cost::Hashed => {
                self.admit_guess(subject, cost == Cost::Hashed);
                return self.cite(span, rule);
            }
            Cost::Logarithmic
            | Cost::Linear
            | Cost::Linearithmic
            | Cost::Search
            | Cost::AtMostLinear
            | Cost::Shift
            | Cost::Seek
                if is_fixed(&length) =>
            {
                return;
            }
            Cost::Seek if is_fixed(&amount) => return,
            Cost::Logarithmic => log(length),
            Cost::Linear if is_unsure => at.up_to(length, STOPS_EARLY),
            Cost::Linear => length,
            Cost::Linearithmic => at.op(Op::Mul, length.clone(), log(length)),
            Cost::Search | Cost::AtMostLinear => at.up_to(length, STOPS_EARLY),
            Cost::Shift => at.op(Op::Min, rest, length),
            Cost::Seek => at.op(Op::Min, at.op(Op::Min, at.natural(amount), rest), length),
            Cost::Result | Cost::Argument => at.natural(amount),
            Cost::Insertions => at.op(
                Op::Mul,
                at.natural(amount.clone()),
                log(at.op(Op::Add, length, amount)),
            ),
            Cost::Digits => log(at.natural(amount)),
            Cost::Unknown => return self.unknown_cost(span, "the cost of this is not known"),
        };
        // Sorted input is sorted faster, and a heap may not need to move its new item.
        self.program.has_cheaper_case |=
            cost == Cost::Linearithmic || cost == Cost::Logarithmic && !kind.is_tree();
        self.admit_guess(subject, matches!(cost, Cost::Search | Cost::Shift));
        match cost {
            Cost::Result | Cost::Argument | Cost::Digits => {
                self.charge(span, steps, cost.described().into())
            }
            _ => self.charge(span, steps, rule),
        }
    }

    /// Says what kind `subject` was taken for, if it was a guess and `matters` to the cost.
    fn admit_guess(&mut self, subject: ObjectId, matters: bool) {
        let object = &self.objects[subject];
        if let Some(kind) = object
            .kind
            .filter(|_| matters && object.is_guess && !object.name.is_empty())
        {
            self.remark(format!(
                "`{}` is taken to be {}.",
                object.name,
                kind.described()
            ));
        }
    }

    /// Pays for an operation that is given an index or a key. A long key takes time to hash or compare.
    pub(in crate::lower) fn pay_for_key(
        &mut self,
        span: &Span,
        operation: Operation,
        subject: ObjectId,
        key: &Value<'a>,
    ) {
        self.pay(span, operation, subject, self.whole_of(key, span));
        let kind = self.as_collection(subject);
        let is_keyed = kind.is_hashed() || kind.is_tree();
        if is_keyed && let Some(bulk) = self.bulk_of(key, span).filter(|bulk| !is_fixed(bulk)) {
            let at = At::new(span);
            let comparisons = match kind.is_tree() {
                true => at.op(
                    Op::Log,
                    at.op(Op::Add, at.natural(self.length(subject)), Expr::Number(2)),
                    Expr::Number(2),
                ),
                false => ONE,
            };
            self.charge(
                span,
                at.up_to(at.op(Op::Mul, bulk, comparisons), STOPS_EARLY),
                "reads its key, an item at a time".into(),
            );
        }
    }

    /// A search for something long may compare much of it at each place.
    pub(super) fn pay_for_pattern(&mut self, subject: ObjectId, pattern: &Value<'a>, span: &Span) {
        let (at, kind) = (At::new(span), self.as_collection(subject));
        if !kind.is_hashed()
            && !kind.is_tree()
            && let Some(bulk) = self.bulk_of(pattern, span).filter(|bulk| !is_fixed(bulk))
        {
            let steps = at.op(Op::Mul, at.natural(self.length(subject)), bulk);
            self.charge(
                span,
                at.up_to(steps, STOPS_EARLY),
                "may compare what it seeks at every place".into(),
            );
        }
    }

    /// Changes the length of `subject` by an operation that adds or removes up to one item, or clears it.
    pub(in crate::lower) fn apply_effect(
        &mut self,
        subject: ObjectId,
        operation: Operation,
        span: &Span,
    ) {
        let (at, kind, length) = (
            At::new(span),
            self.as_collection(subject),
            self.length(subject),
        );
        let (more, fewer) = (
            at.op(Op::Add, length.clone(), ONE),
            at.op(Op::Sub, length.clone(), ONE),
        );
        let is_there = Expr::opaque(span, MAY_BE_THERE);
        // Elsewhere, taking from an empty collection is an error.
        let may_be_empty = matches!(
            self.language,
            Language::Rust | Language::Java | Language::JavaScript
        ) && operation != Operation::RemoveAt;
        let length = match operation.effect(kind) {
            Effect::Keeps => return,
            Effect::AddsOne => more,
            Effect::MayAddOne => Expr::choose(is_there, length, more),
            Effect::RemovesOne if may_be_empty => at.natural(fewer),
            Effect::RemovesOne => fewer,
            Effect::MayRemoveOne if self.language == Language::Python && !kind.is_unique() => fewer,
            Effect::MayRemoveOne | Effect::MayRemoveAny => {
                Expr::choose(is_there, length.clone(), at.up_to(length, STOPS_EARLY))
            }
            Effect::Empties => ZERO,
            Effect::AddsAll | Effect::MayAddAll | Effect::Sets => {
                return self.forget_length(subject, span);
            }
        };
        self.resize(subject, length);
    }

    /// Pays for putting `key` in `subject`, and changes its length.
    pub(in crate::lower) fn insert(
        &mut self,
        span: &Span,
        operation: Operation,
        subject: ObjectId,
        key: &Value<'a>,
    ) {
        self.pay_for_key(span, operation, subject, key);
        let key = self.whole_of(key, span);
        if operation.effect(self.as_collection(subject)) != Effect::MayAddOne || key.is_opaque() {
            return self.apply_effect(subject, operation, span);
        }
        let (is_there, old) = (self.new_variable(""), self.length(subject));
        self.set(is_there, Expr::opaque(span, MAY_BE_THERE));
        let more = At::new(span).op(Op::Add, old.clone(), ONE);
        self.resize(subject, Expr::choose(Expr::Var(is_there), old, more));
        let length = self.objects[subject].length;
        self.insertions.push(Insertion {
            length,
            is_there,
            key,
        });
    }

    /// `item in collection`.
    pub(in crate::lower) fn contains(
        &mut self,
        collection: Value<'a>,
        item: &Value<'a>,
        span: &Span,
    ) -> Value<'a> {
        let at = At::new(span);
        let answer = Value::scalar(
            span,
            "this searches the data, so the count depends on more than its size",
        );
        let subject = match &collection {
            Value::Stream(stream) if let Some(counted) = stream.plain() => {
                match (&counted.element, &counted.end) {
                    (Element::Number(_), Some(end)) if counted.step == ONE => {
                        let number = self.whole_of(item, span);
                        let is_below = at.op(Op::Less, number.clone(), counted.start.clone());
                        return Value::whole(Expr::choose(
                            is_below,
                            ZERO,
                            at.op(Op::Less, number, end.clone()),
                        ));
                    }
                    (Element::Key(map), _) => *map,
                    _ => self.gather(collection.clone(), Kind::List, span),
                }
            }
            _ => self.collection_of(collection, span),
        };
        if self.language == Language::JavaScript && self.objects[subject].kind.is_none() {
            self.learn_kind(subject, Kind::HashMap, true);
        }
        self.pay_for_pattern(subject, item, span);
        self.pay_for_key(span, Operation::Contains, subject, item);
        answer
    }

    /// Two collections are compared up to their first difference.
    pub(in crate::lower) fn compare(&mut self, a: &Value<'a>, b: &Value<'a>, span: &Span) {
        let at = At::new(span);
        let is_scalar = |value| self.kind_of(value) == Some(Kind::Number);
        if is_scalar(a) || is_scalar(b) {
            return;
        }
        let bulks: Vec<Expr> = [a, b]
            .into_iter()
            .filter_map(|side| self.bulk_of(side, span))
            .collect();
        if let Some(shorter) = bulks
            .iter()
            .cloned()
            .reduce(|a, b| at.op(Op::Min, a, b))
            .filter(|_| !bulks.iter().any(is_fixed))
        {
            self.charge(
                span,
                at.up_to(shorter, STOPS_EARLY),
                Cost::Search.described().into(),
            );
        }
    }

    pub(in crate::lower) fn print(&mut self, values: &[Value<'a>], span: &Span) {
        for value in values {
            let own_text = match value {
                Value::Object(_, object) => self.objects[*object]
                    .class
                    .map(|class| self.methods(class, Some(*object), "toString")),
                _ => None,
            };
            let printed = match own_text.filter(|methods| !methods.is_empty()) {
                Some(methods) => self.call_pasted(&methods, Vec::new(), span),
                None => value.clone(),
            };
            self.use_as_whole(&printed, span);
            if let Some(bulk) = self.bulk_of(&printed, span) {
                self.charge(
                    span,
                    bulk,
                    "takes one step for each item that it prints".into(),
                );
            }
        }
    }
}
