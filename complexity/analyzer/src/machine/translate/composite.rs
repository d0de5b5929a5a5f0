//! Library calls that are a few simpler operations, one after another.

use complexity_syntax::tree::{Binary, Expr, ExprKind, Unary};

use super::Translator;
use super::lookup::LibraryCall;
use crate::library::{self, Kind, Operation};
use crate::machine::code::{Arithmetic, Operand, Primitive, Test};

const ZERO: Operand = Operand::Whole(0);

impl<'t> Translator<'t> {
    /// `None` if `call` is not one of them.
    pub(super) fn composite(&mut self, call: &LibraryCall<'t>) -> Option<Operand> {
        use Operation::*;
        Some(match (call.operation, &call.operands[..]) {
            (CodeAt, &[text, ref index @ ..]) => self.code_at(text, index.first().copied()),
            (IsLess | IsGreater | IsAtLeast, &[a, b]) => {
                let (a, b) = (self.value(a), self.value(b));
                let test = match call.operation {
                    IsGreater => Test::Less(b, a),
                    _ => Test::Less(a, b),
                };
                let remark = format!("`{}` is taken to compare two items.", call.name);
                self.code.remarks.insert(remark);
                self.truth(|this, failed| this.jump_if(test, call.operation == IsAtLeast, failed))
            }
            (IsMultiple, &[number, divisor]) => {
                let (number, divisor) = (self.value(number), self.value(divisor));
                let rest = self.operate(Binary::Remainder, &number, &divisor);
                self.truth(|this, failed| this.jump_if(Test::Equal(rest, ZERO), false, failed))
            }
            (Pad, &[text, width, ..]) => {
                let (text, width) = (self.subject_of(call, text), self.value(width));
                let length = self.library(Length, [&text]);
                let missing = self.compute(Arithmetic::Subtract, [&width, &length]);
                let missing = self.compute(Arithmetic::Max, [&missing, &ZERO]);
                let blanks =
                    self.compute(Arithmetic::Multiply, [&Operand::Text(" ".into()), &missing]);
                self.compute(Arithmetic::Add, [&blanks, &text])
            }
            (Shorten, &[subject, most]) => {
                let (subject, most) = (self.subject_of(call, subject), self.value(most));
                let length = self.library(Length, [&subject]);
                let length = self.compute(Arithmetic::Min, [&length, &most]);
                self.library(Resize, [&subject, &length])
            }
            (MoveAll, &[subject, source]) => {
                let (subject, source) = (
                    self.subject_of(call, subject),
                    self.value(unborrowed(source)),
                );
                self.library(Length, [&source]);
                self.library(Extend, [&subject, &source]);
                self.library(Clear, [&source])
            }
            (CopyFrom, &[subject, source]) => {
                let (subject, source) = (self.value(subject), self.value(unborrowed(source)));
                let length = self.library(Length, [&source]);
                self.count_to(length, &mut |this, index| {
                    let index = this.packed(index);
                    let item = this.library(Get, [&source, &index]);
                    this.library(Set, [&subject, &index, &item]);
                });
                Operand::Null
            }
            (HeapReplace, &[heap, item]) => {
                let (heap, item) = (self.value(heap), self.value(item));
                self.library(HeapPush, [&heap, &item]);
                self.library(HeapPop, [&heap])
            }
            (InsertSorted, &[list, item]) => {
                let (list, item) = (self.value(list), self.value(item));
                let place = self.library(UpperBound, [&list, &item]);
                self.library(InsertAt, [&list, &place, &item])
            }
            (FromKeys, &[keys, ref value @ ..]) => {
                let value = value
                    .first()
                    .map_or(Operand::Null, |value| self.value(value));
                let map = self.new_to_fill(Kind::HashMap);
                self.each(keys, &mut |this, key| {
                    let key = this.packed(key);
                    this.library(Set, [&map, &key, &value]);
                });
                map
            }
            (OrElseCall | Modify, &[subject, function]) => {
                let subject = self.value(subject);
                let result = self.saved(subject.clone());
                self.block(|this, skipped| {
                    this.jump_if(
                        Test::IsNull(subject.clone()),
                        call.operation == Modify,
                        skipped,
                    );
                    let value = this.default_from(function, &subject);
                    if call.operation == OrElseCall {
                        this.set(result, value);
                    }
                });
                Operand::Var(result)
            }
            // What is there must not be taken for null, which stands for an error.
            (
                Same,
                &[
                    Expr {
                        kind: ExprKind::Null,
                        ..
                    },
                ],
            ) if ["Ok", "Some"].contains(&call.name) => Operand::Whole(1),
            (Failure, &[error]) => {
                self.value(error);
                Operand::Null
            }
            (WriteText, &[target, ref parts @ ..]) => {
                let target = self.value(target);
                let parts = parts.iter().map(|part| self.value(part)).collect();
                let text = self.apply(Primitive::Library(Format), parts);
                self.library(Overwrite, [&target, &text]);
                self.library(Length, [&text])
            }
            (Matches, &[first, second]) => {
                let (pattern, text) = if call.name == "test" {
                    (first, second)
                } else {
                    (second, first)
                };
                is_one_class(pattern).then_some(())?;
                let text = self.value(text);
                self.library(Scan, [&text])
            }
            (ReplaceMatches, &[text, pattern, new]) if is_one_class(pattern) => {
                let (text, new) = (self.subject_of(call, text), self.value(new));
                self.library(Replace, [&text, &Operand::Text(" ".into()), &new])
            }
            (Resize, &[subject, length]) => {
                let (subject, length) = (self.subject_of(call, subject), self.value(length));
                let row = self.shape(&subject).item().kind();
                let item = row.map_or(Operand::Null, |kind| self.library(Of(kind), []));
                self.library(Resize, [&subject, &length, &item])
            }
            (SubList, &[subject, from, to]) => {
                let operands = vec![
                    self.subject_of(call, subject),
                    self.value(from),
                    self.value(to),
                ];
                self.apply(Primitive::View, operands)
            }
            _ => return None,
        })
    }

    fn subject_of(&mut self, call: &LibraryCall<'t>, subject: &'t Expr) -> Operand {
        let subject = self.value(subject);
        if call.is_guess {
            self.suggest(&subject, call.kind);
        }
        subject
    }

    /// What has only its first code asked for is one letter, and so is not taken for a string.
    fn code_at(&mut self, text: &'t Expr, index: Option<&'t Expr>) -> Operand {
        let text = self.value(text);
        let letter = match (&text, index.map_or(ZERO, |index| self.value(index))) {
            (Operand::Text(written), ZERO) if let Some(first) = written.chars().next() => {
                return Operand::Whole(u32::from(first).into());
            }
            (_, ZERO) if self.shape(&text).kind().is_none() => text,
            (_, index) => {
                self.suggest(&text, Kind::Text);
                self.library(Operation::Get, [&text, &index])
            }
        };
        self.apply(Primitive::Data, vec![letter])
    }

    /// What a closure gives, or a constructor of the library such as `Vec::new`.
    fn default_from(&mut self, function: &'t Expr, subject: &Operand) -> Operand {
        let path = self.path(function);
        match path.and_then(|path| library::function(self.language, &path, 0)) {
            Some(Operation::Empty(kind)) => self.library(Operation::Of(kind), []),
            _ => self.called_back(function, vec![subject.clone().into()]),
        }
    }
}

fn unborrowed(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Unary(Unary::AddressOf | Unary::Borrow, inner) => inner,
        _ => expr,
    }
}

/// Whether a regular expression is one class of letters, perhaps repeated, as `[^a-z]` and `^\d+$`
/// are. Matching it takes one pass. Other patterns may make the engine backtrack.
fn is_one_class(pattern: &Expr) -> bool {
    let ExprKind::Text(pattern) = &pattern.kind else {
        return false;
    };
    let literal = pattern
        .strip_prefix('/')
        .and_then(|rest| rest.rsplit_once('/'));
    let pattern = literal.map_or(&pattern[..], |(inside, _)| inside);
    let pattern = match pattern.strip_prefix('^') {
        Some(rest) => rest.strip_suffix('$').unwrap_or(rest),
        None => pattern,
    };
    let class = pattern.strip_suffix(['+', '*']).unwrap_or(pattern);
    let listed = class
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    listed.is_some_and(|letters| !letters.contains(']'))
        || class.strip_prefix('\\').unwrap_or(class).chars().count() == 1
}
