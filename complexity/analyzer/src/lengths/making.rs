//! The operations that make a new collection.

use complexity_syntax::tree::Language;

use super::sorts::Child;
use super::{ONE, PIECE, Writer, ZERO, is_fixed};
use crate::library::{Cost, Kind, Operation};
use crate::machine::code::{Operand, Var};
use crate::program::{Expr, Op};

const SHORTER: &str = "how long the result is depends on the data";

impl Writer<'_> {
    pub(super) fn make(&mut self, result: Var, operation: Operation, operands: &[Operand]) {
        use Operation::*;
        let [subject, second, third] =
            [0, 1, 2].map(|at| operands.get(at).unwrap_or(&Operand::Null));
        let (at, made) = (self.at(), Operand::Var(result));
        let is_collection = self.sorts.kind(subject).is_some();
        let length = match operation {
            Of(kind) => {
                operands
                    .iter()
                    .for_each(|item| self.put(&made, Child::Item, item));
                let count = Expr::Number(operands.len() as i128);
                let may_repeat =
                    kind.is_unique() && operands.iter().any(|item| item.var().is_some());
                if may_repeat && operands.len() > 1 {
                    Expr::Var(PIECE)
                } else {
                    count
                }
            }
            ToText | ToBinary if !is_collection => {
                self.numeral(result, subject, if operation == ToText { 10 } else { 2 })
            }
            ToText if self.kind(subject) == Kind::Text && self.language != Language::Rust => {
                self.length(subject)
            }
            ToText | ToBinary | Format => return self.format(result, operands),
            Copy if !is_collection => {
                self.use_as_whole(subject);
                let number = self.number(subject);
                return self.give_number(result, number);
            }
            Recase if !is_collection => ONE,
            Copy => {
                // C++ and Rust copy the rows of a table too. The others share them.
                let steps = match self.language {
                    Language::Cpp | Language::CFamily | Language::Rust => {
                        self.bulk(subject).unwrap_or(ONE)
                    }
                    _ => at.natural(self.length(subject)),
                };
                self.charge(steps, "makes a copy, which takes one step for each item");
                self.length(subject)
            }
            Collect(kind) => {
                self.pay(operation, subject, ZERO);
                match self.length(subject) {
                    all if kind.is_unique() && !self.kind(subject).is_unique() => {
                        at.up_to(all, "how many of the items differ depends on the data")
                    }
                    all => all,
                }
            }
            Keys | Values | Entries => self.length(subject),
            Slice => {
                let length = self.stretch(subject, second, third);
                self.pay(Slice, subject, length.clone());
                length
            }
            Recase | Trim | Replace => self.changed_text(operation, subject, third),
            Split => {
                self.pay(Split, subject, ZERO);
                let is_by_letter =
                    matches!(second, Operand::Text(separator) if separator.is_empty());
                if let Some(word) = self.sorts.child(result, Child::Item) {
                    self.put_row(word, if is_by_letter { ONE } else { Expr::Var(PIECE) });
                }
                match self.length(subject) {
                    letters if is_by_letter => letters,
                    letters => at.up_to(at.op(Op::Add, letters, ONE), SHORTER),
                }
            }
            Join => {
                let gap = at.op(Op::Mul, self.text_length(second), Expr::Var(PIECE));
                let each = self.item_text_length(subject);
                let each = if *second == Operand::Text("".into()) {
                    each
                } else {
                    at.op(Op::Add, each, gap)
                };
                let count = at.natural(self.length(subject));
                let length = at.op(Op::Mul, count.clone(), at.natural(each));
                self.pay(Join, subject, at.op(Op::Max, length.clone(), count));
                length
            }
            _ => {
                self.unknown_cost("the cost of this is not known");
                self.opaque(SHORTER)
            }
        };
        self.give_length(result, length);
    }

    /// The length of a number that is written out. Only some uses depend on it.
    fn numeral(&mut self, result: Var, number: &Operand, base: i128) -> Expr {
        self.use_as_whole(number);
        if !self.live_ranges[result].is_measured {
            return Expr::Var(PIECE);
        }
        let (at, number) = (self.at(), self.whole(number));
        if number.is_opaque() {
            return Expr::Var(PIECE);
        }
        self.numerals.push(number.clone());
        let length = at.op(
            Op::Add,
            at.op(Op::Log, at.op(Op::Max, number, ONE), Expr::Number(base)),
            ONE,
        );
        self.charge(length.clone(), Cost::Digits.described());
        length
    }

    fn changed_text(&mut self, operation: Operation, text: &Operand, new: &Operand) -> Expr {
        let at = self.at();
        if self.is_word(text) && operation != Operation::Replace {
            return Expr::Var(PIECE);
        }
        self.pay(operation, text, ZERO);
        let length = self.length(text);
        match operation {
            Operation::Recase => length,
            Operation::Trim => at.up_to(length, SHORTER),
            _ => {
                let each = at.natural(at.op(Op::Add, self.text_length(new), ONE));
                let most = at.up_to(
                    at.op(
                        Op::Mul,
                        at.op(Op::Add, at.natural(length), ONE),
                        each.clone(),
                    ),
                    SHORTER,
                );
                if !is_fixed(&each) {
                    self.pay(Operation::Concat, text, most.clone());
                }
                most
            }
        }
    }

    /// How many items lie between two indexes.
    pub(super) fn stretch(&mut self, subject: &Operand, from: &Operand, to: &Operand) -> Expr {
        let at = self.at();
        let (from, to) = (self.index(subject, from), self.index(subject, to));
        let count = at.natural(at.op(Op::Sub, to, from));
        match self.language {
            // This changes no count, but gives a bound where an index is data.
            Language::Python | Language::JavaScript => {
                at.op(Op::Min, count, at.natural(self.length(subject)))
            }
            _ => count,
        }
    }

    /// length, item
    pub(super) fn array(&mut self, result: Var, operands: &[Operand], is_cleared: bool) {
        let (at, made, item) = (
            self.at(),
            Operand::Var(result),
            operands.get(1).unwrap_or(&Operand::Null),
        );
        let length = self.number(&operands[0]);
        let length = at.natural(at.truncated(length));
        self.put(&made, Child::Item, item);
        if is_cleared {
            let each = self
                .bulk(item)
                .map_or(ONE, |bulk| at.op(Op::Max, bulk, ONE));
            self.pay(
                Operation::AllocateZeroed,
                &made,
                at.op(Op::Mul, length.clone(), each),
            );
        }
        match self.kind(&made) {
            Kind::Text if operands.len() > 1 => {
                self.give_data(result, "where the string in this array ends is not known")
            }
            _ => self.give_length(result, length),
        }
    }

    pub(super) fn tuple(&mut self, result: Var, parts: &[Operand]) {
        for (index, part) in (0..).zip(parts) {
            self.put(&Operand::Var(result), Child::Part(index), part);
        }
        self.give_length(result, Expr::Number(parts.len() as i128));
    }

    pub(super) fn concatenate(&mut self, result: Var, parts: [&Operand; 2]) {
        let (at, made) = (self.at(), Operand::Var(result));
        let kind = self.kind(&made);
        let [first, second] = parts.map(|part| match self.sorts.kind(part) {
            _ if kind.is_string() => self.text_length(part),
            None => ONE,
            Some(_) => self.length(part),
        });
        let sum = at.op(Op::Add, first, second.clone());
        let steps = match self.language {
            // The first string is moved, and grows in place.
            Language::Rust if kind.is_string() => second,
            _ if is_fixed(&sum) => ZERO,
            Language::JavaScript if kind.is_string() => at.up_to(
                sum.clone(),
                "JavaScript's engines may join two strings without copying them",
            ),
            Language::Pseudocode if !kind.is_string() => at.up_to(
                sum.clone(),
                "textbooks differ on whether this copies its parts",
            ),
            _ => sum.clone(),
        };
        self.pay(Operation::Concat, &made, steps);
        self.give_length(
            result,
            if kind.is_unique() {
                at.up_to(sum, SHORTER)
            } else {
                sum
            },
        );
    }

    /// `[0] * n` or `"ab".repeat(n)`.
    pub(super) fn repeated(&mut self, result: Var, source: &Operand, times: &Operand) {
        let at = self.at();
        let length = at.op(
            Op::Mul,
            at.natural(self.length(source)),
            at.natural(self.whole(times)),
        );
        self.pay(Operation::Repeat, source, length.clone());
        self.give_length(result, length);
    }

    /// A string that is made from all the `parts`.
    pub(super) fn format(&mut self, result: Var, parts: &[Operand]) {
        let at = self.at();
        let rest = if parts.len() == 1 {
            ZERO
        } else {
            Expr::Var(PIECE)
        };
        let length = parts.iter().fold(rest, |sum, part| {
            at.op(Op::Add, sum, self.text_length(part))
        });
        self.pay(Operation::Format, &Operand::Var(result), length.clone());
        self.give_length(result, length);
    }
}
