//! The library's operations on a collection that is there already.

use complexity_syntax::tree::Language;

use super::sorts::Child;
use super::{ONE, PIECE, Writer, ZERO, is_fixed};
use crate::inline::Origin;
use crate::library::{Cost, Kind, Math, Operation, on_kind};
use crate::machine::code::{Operand, Var};
use crate::program::{Expr, Op};

const DEPENDS: &str = "what this gives depends on the data";

impl Writer<'_> {
    pub(super) fn operation(&mut self, result: Var, operation: Operation, operands: &[Operand]) {
        use Operation::*;
        let [subject, second, third] =
            [0, 1, 2].map(|at| operands.get(at).unwrap_or(&Operand::Null));
        let (at, kind) = (self.at(), self.kind(subject));
        match on_kind(operation, kind) {
            Length | Measure => {
                self.pay(operation, subject, ZERO);
                let length = self.length(subject);
                return self.give_whole(result, length);
            }
            operation @ (Get | First | Last | Pop | PopFront | HeapPop | RemoveAt | Remove) => {
                return self.take(result, operation, subject, second, third);
            }
            operation @ (SetIfAbsent | Entry) => {
                self.insert(operation, subject, second, third);
                return self.read_item(result, subject);
            }
            operation @ (Set | InsertAt) => self.insert(operation, subject, second, third),
            Push | PushFront | HeapPush => self.insert(operation, subject, second, second),
            Extend => return self.extend(subject, second),
            Reverse | Sort | Fill => {
                self.pay(operation, subject, ZERO);
                return self.put(subject, Child::Item, second);
            }
            Clear | Retain | Rearrange | Heapify => {
                self.pay(operation, subject, ZERO);
                self.apply_effect(operation, subject, second);
            }
            Resize | Refill => {
                let length = at.natural(self.whole(second));
                let kept = if operation == Resize {
                    self.length(subject)
                } else {
                    ZERO
                };
                let added = at.natural(at.op(Op::Sub, length.clone(), kept));
                let each = self
                    .bulk(third)
                    .map_or(ONE, |bulk| at.op(Op::Max, bulk, ONE));
                let steps = at.op(Op::Mul, added, each);
                self.pay(Resize, subject, steps);
                self.resize(subject, length);
                self.put_or_empty(subject, third);
            }
            Overwrite | Catenate => {
                let kept = if operation == Catenate {
                    self.length(subject)
                } else {
                    ZERO
                };
                let length = at.op(Op::Add, kept, self.length(second));
                self.pay(operation, subject, length.clone());
                self.resize(subject, length);
            }
            Splice => return self.splice(result, operands),
            Scan if self.is_word(subject) || self.sorts.kind(subject).is_none() => {}
            Contains | IndexOf | LastIndexOf | CountOf | BinarySearch | LowerBound | UpperBound
            | Neighbor | Scan => {
                self.pay_for_key(operation, subject, second);
                // It stops at the first item that fails.
                self.program.has_cheaper_case |=
                    operation == Scan && !is_fixed(&self.length(subject));
                return self.give_data(
                    result,
                    "this searches the data, so the count depends on more than its size",
                );
            }
            Compare | HasAffix => {
                [subject, second]
                    .into_iter()
                    .for_each(|side| self.use_as_whole(side));
                self.compare(subject, second);
            }
            Print => {
                for value in operands {
                    self.use_as_whole(value);
                    let bulk = self.bulk(value).unwrap_or(ZERO);
                    self.charge(bulk, "takes one step for each item that it prints");
                }
            }
            SizeOf => {
                let bytes = at.op(Op::Mul, self.bulk(subject).unwrap_or(ONE), Expr::Var(PIECE));
                return self.give_whole(result, bytes);
            }
            Math(function) => self.math(function, subject, second),
            _ => return self.make(result, operation, operands),
        }
        self.give_data(result, DEPENDS);
    }

    fn math(&mut self, function: Math, x: &Operand, y: &Operand) {
        let (at, x, y) = (self.at(), self.whole(x), self.whole(y));
        match function {
            Math::ModularPow => {
                self.charge(
                    self.digits(at.natural(y)),
                    "squares once for each binary digit of the exponent",
                );
            }
            Math::Gcd => {
                let most = self.digits(at.natural(at.op(Op::Min, x, y)));
                let reason = "how long Euclid's algorithm takes depends on both numbers";
                self.charge(at.up_to(most, reason), Cost::Digits.described());
            }
            Math::Factorial => self.charge(at.natural(x), "multiplies once for each factor"),
            _ => self.unknown_cost("the cost of this function of numbers is not known"),
        }
    }

    /// An operation that gives an item, and may remove it.
    fn take(
        &mut self,
        result: Var,
        operation: Operation,
        subject: &Operand,
        key: &Operand,
        default: &Operand,
    ) {
        use Operation::*;
        // These give null for an empty collection.
        if matches!(self.language, Language::Rust | Language::Java)
            && matches!(operation, First | Last | Pop | PopFront)
            && !self.flat.may_store_null()
        {
            let has_any = self.at().op(Op::Less, ZERO, self.length(subject));
            self.translations[result].presence = Some(self.keep(has_any));
        }
        self.pay_for_key(operation, subject, key);
        self.put(subject, Child::Item, default);
        let kind = self.kind(subject);
        // C++'s maps and Python's `defaultdict` add a key that is only read.
        let is_made = subject
            .var()
            .is_some_and(|var| self.flat.locals[self.live_ranges[var].root].origin == Origin::Code);
        if operation == Get
            && kind.is_map()
            && is_made
            && (self.language == Language::Cpp || self.text.contains("defaultdict"))
        {
            self.apply_effect(Set, subject, &Operand::Null);
            self.put_or_empty(subject, &Operand::Null);
        }
        self.apply_effect(operation, subject, key);
        match operation {
            Remove if !kind.is_map() => self.give_data(result, DEPENDS),
            _ => self.read_item(result, subject),
        }
    }

    /// Where no item is given, one that is a collection starts empty.
    pub(super) fn put_or_empty(&mut self, subject: &Operand, item: &Operand) {
        let row = subject
            .var()
            .and_then(|var| self.sorts.child(var, Child::Item));
        match row.filter(|&row| *item == Operand::Null && self.sorts.kind_of(row).is_some()) {
            Some(row) => self.put_row(row, ZERO),
            None => self.put(subject, Child::Item, item),
        }
    }

    fn insert(&mut self, operation: Operation, subject: &Operand, key: &Operand, item: &Operand) {
        let kind = self.kind(subject);
        self.pay_for_key(operation, subject, key);
        if kind.is_string() && operation == Operation::InsertAt {
            return self.extend(subject, item);
        }
        self.apply_effect(operation, subject, key);
        if operation == Operation::Entry {
            self.put_or_empty(subject, item);
        } else if !(operation == Operation::Push && kind.is_map()) {
            self.put(subject, Child::Item, item);
        }
        let (Operation::Set, Some(root)) = (
            operation,
            subject.var().map(|var| self.live_ranges[var].root),
        ) else {
            return;
        };
        let is_given = self.flat.locals[root].origin != Origin::Code;
        let may_change_length = match (self.language, kind) {
            (Language::Cpp | Language::CFamily, Kind::Text) => {
                !is_given || self.whole(item) == ZERO
            }
            // These arrays grow when they are written past their end.
            (Language::JavaScript | Language::Pseudocode, Kind::List) => {
                self.sorts.get(root).is_literal || self.whole(key) == self.length(subject)
            }
            _ => false,
        };
        if may_change_length {
            self.forget_length(subject);
        }
    }

    /// Adds all the items of `source` to `subject`.
    pub(super) fn extend(&mut self, subject: &Operand, source: &Operand) {
        let (at, kind) = (self.at(), self.kind(subject));
        let added = if kind.is_string() {
            self.text_length(source)
        } else {
            self.length(source)
        };
        self.pay(Operation::Extend, subject, added.clone());
        let added = if kind.is_unique() {
            at.up_to(added, "how many of these items are new depends on the data")
        } else {
            added
        };
        let length = at.op(Op::Add, self.length(subject), added);
        self.resize(subject, length);
    }

    /// subject, from, count, items…
    fn splice(&mut self, result: Var, operands: &[Operand]) {
        let (at, subject, items) = (self.at(), &operands[0], &operands[3..]);
        let (from, length) = (self.index(subject, &operands[1]), self.length(subject));
        let rest = at.natural(at.op(Op::Sub, length.clone(), from.clone()));
        let count = at.op(Op::Min, at.natural(self.whole(&operands[2])), rest);
        let count = if is_fixed(&count) {
            count
        } else {
            self.keep(count)
        };
        // Items that take the places of others move nothing.
        let may_replace = self.opaque("whether this moves the later items is not known");
        self.pay(
            Operation::Splice,
            subject,
            if items.is_empty() { from } else { may_replace },
        );
        let kept = at.op(Op::Sub, length, count.clone());
        self.resize(
            subject,
            at.op(Op::Add, kept, Expr::Number(items.len() as i128)),
        );
        items
            .iter()
            .for_each(|item| self.put(subject, Child::Item, item));
        self.give_length(result, count);
    }
}
