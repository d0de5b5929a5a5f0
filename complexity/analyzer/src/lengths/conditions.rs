//! Tests, as expressions that are 0 just when they fail.

use complexity_syntax::Diagnostic;
use complexity_syntax::tree::Language;

use super::numbers::NOT_ARITHMETIC;
use super::{Meaning, ONE, Writer, ZERO};
use crate::inline::Origin;
use crate::machine::code::{Operand, Test};
use crate::program::{Expr, Kind, Op, Stmt};

impl Writer<'_> {
    pub(super) fn test(&mut self, test: &Test) -> Expr {
        match test {
            Test::IsNull(value) => self.presence(value).negated(),
            Test::IsTrue(value) => self.truth(value),
            Test::Less(a, b) | Test::Equal(a, b)
                if self.sorts.kind(a).or(self.sorts.kind(b)).is_some() =>
            {
                // Java compares two references.
                if self.language != Language::Java {
                    self.compare(a, b);
                }
                self.opaque("this compares data, so the count depends on more than its size")
            }
            Test::Less(a, b) | Test::Equal(a, b) => {
                if self.language != Language::JavaScript {
                    [a, b].into_iter().for_each(|side| self.use_as_whole(side));
                }
                let (at, left, right) = (self.at(), self.number(a), self.number(b));
                let (x, y) = (at.exact(left.clone()), at.exact(right.clone()));
                match test {
                    _ if self.reads_row_length(&x) && self.reads_row_length(&y) => {
                        self.opaque("which of two items is longer depends on the data")
                    }
                    Test::Less(..) => at.less(left, right),
                    _ => at.op(Op::Equal, x, y),
                }
            }
        }
    }

    /// One size stands for the length of every item, which cannot settle a comparison of two.
    fn reads_row_length(&self, expr: &Expr) -> bool {
        expr.reads().iter().any(|slot| {
            let sort = match self.meanings.get(slot) {
                Some(&Meaning::Length(var)) => Some(var),
                _ => self
                    .rows
                    .iter()
                    .find(|(_, row)| *row == slot)
                    .map(|(&sort, _)| sort),
            };
            sort.is_some_and(|sort| self.sorts.get(sort).row_of_input.is_some())
        })
    }

    fn presence(&mut self, value: &Operand) -> Expr {
        let Operand::Var(var) = *value else {
            return Expr::Number((*value != Operand::Null).into());
        };
        let root = self.live_ranges[var].root;
        // A collection from outside is taken not to be null.
        let is_given =
            self.flat.locals[root].origin != Origin::Code && self.live_ranges.is_single(root);
        match &self.translations[var].presence {
            Some(test) => test.clone(),
            None if self.sorts.kind(value).is_some()
                && (is_given || self.live_ranges[root].private_until > 0) =>
            {
                ONE
            }
            None => self.opaque("whether this is null depends on the data"),
        }
    }

    fn truth(&mut self, value: &Operand) -> Expr {
        match (self.sorts.kind(value), value) {
            (Some(kind), _)
                if matches!(self.language, Language::Python | Language::Pseudocode)
                    || self.language == Language::JavaScript && kind.is_string() =>
            {
                self.at().op(Op::Less, ZERO, self.length(value))
            }
            (Some(_), _) | (_, Operand::Null) => self.presence(value),
            (None, &Operand::Var(var)) if let Some(test) = self.take_back(var) => test,
            (None, Operand::Routine(_)) => self.opaque(NOT_ARITHMETIC),
            (None, _) => self.whole(value),
        }
    }

    /// The value that the last statement gave to `var`, in place of that statement, if nothing else needs it.
    fn take_back(&mut self, var: usize) -> Option<Expr> {
        let is_spent = self.flat.locals[var].name.is_empty()
            && self.live_ranges[var].until == self.position
            && self.live_ranges[var].reads == 1;
        let slot = self.translations[var].number_slot.filter(|_| is_spent)?;
        let is_last = |stmt: &mut Stmt| matches!(&stmt.kind, Kind::Assign(target, value) if *target == slot && !value.reads().contains(&slot));
        self.out.pop_if(is_last)?.kind.expr_mut().cloned()
    }

    pub(super) fn require_positive(&mut self, step: &Operand) {
        let step = self.whole(step);
        self.strides.push(step.clone());
        let test = self.at().op(Op::Less, ZERO, step);
        let reason =
            "the step of this range may be 0, which stops the program with an error, or below 0";
        let stop = Kind::Stop(Diagnostic::new(&self.span, reason));
        self.emit(Kind::If(test, Vec::new(), vec![stop.into()]));
    }
}
