//! Tests, as jumps.

use complexity_syntax::tree::{Binary, Expr, ExprKind, Language, Pattern, Unary};

use super::Translator;
use super::lookup::LibraryCall;
use crate::library::{Kind, Operation};
use crate::machine::code::{Action, Label, Operand, Primitive, Test};

impl<'t> Translator<'t> {
    /// Jumps to `label` if `test` comes out as `outcome`.
    pub(super) fn branch(&mut self, test: &'t Expr, outcome: bool, label: Label) {
        self.nested(test, |this| match &test.kind {
            ExprKind::Unary(Unary::Not, inner) => this.branch(inner, !outcome, label),
            ExprKind::Binary(operator @ (Binary::And | Binary::Or), left, right) => {
                let decisive = *operator == Binary::Or;
                if outcome == decisive {
                    this.branch(left, outcome, label);
                    this.branch(right, outcome, label);
                } else {
                    this.block(|this, decided| {
                        this.branch(left, decisive, decided);
                        this.branch(right, outcome, label);
                    });
                }
            }
            ExprKind::Binary(operator, left, right) if is_comparison(*operator) => {
                let (test, holds) = this.comparison(*operator, left, right);
                this.jump_if(test, holds == outcome, label);
            }
            ExprKind::Matches(subject, pattern)
                if !outcome && let Some((call, inner)) = this.taking(subject, pattern) =>
            {
                let list = this.value(call.operands[0]);
                let length = this.library(Operation::Length, [&list]);
                this.jump_if(Test::Less(Operand::Whole(0), length), false, label);
                let item = this.value(subject);
                this.unless_matches(&item, inner, label);
            }
            ExprKind::Matches(subject, pattern) => {
                let subject = this.value(subject);
                if outcome {
                    this.block(|this, failed| {
                        this.unless_matches(&subject, pattern, failed);
                        this.emit(Action::Jump(label));
                    });
                } else {
                    this.unless_matches(&subject, pattern, label);
                }
            }
            _ => {
                let value = this.value(test);
                this.jump_if(Test::IsTrue(value), outcome, label);
            }
        });
    }

    /// The call and the `x` of `Some(x) = list.pop()`, which holds even if the item is `None`.
    fn taking(
        &self,
        subject: &'t Expr,
        pattern: &'t Pattern,
    ) -> Option<(LibraryCall<'t>, &'t Pattern)> {
        let Pattern::Record { name, fields } = pattern else {
            return None;
        };
        let call = self.library_call(subject).filter(|call| {
            matches!(call.operation, Operation::Pop | Operation::PopFront)
                && matches!(&call.operands[..], [list] if self.variable_of(list).is_some())
        })?;
        Some((call, &fields.first().filter(|_| name == "Some")?.1))
    }

    /// A test, and the outcome of it for which the comparison holds.
    fn comparison(&mut self, operator: Binary, left: &'t Expr, right: &'t Expr) -> (Test, bool) {
        let is_equal = operator != Binary::NotEqual;
        let is_equality = matches!(operator, Binary::Equal | Binary::NotEqual | Binary::Is);
        let a = self.value(left);
        if is_equality && matches!(left.kind, ExprKind::Call(..)) && is_end_marker(right) {
            return (Test::Less(a, Operand::Whole(0)), is_equal);
        }
        // The right side may change a variable that the left side has read.
        let a = self.before(a, right);
        let b = self.value(right);
        let is_unsigned = self.note_on(&a).is_unsigned;
        if is_unsigned
            && matches!(
                (operator, &b),
                (Binary::GreaterOrEqual | Binary::Less, Operand::Whole(0))
                    | (_, Operand::Whole(..0))
            )
        {
            self.stop("an unsigned counter is never below 0, so this test depends on overflow");
        }
        match operator {
            _ if is_equality && b == Operand::Null => (Test::IsNull(a), is_equal),
            _ if is_equality && a == Operand::Null => (Test::IsNull(b), is_equal),
            _ if is_equality => (Test::Equal(a, b), is_equal),
            Binary::Less => (Test::Less(a, b), true),
            Binary::Greater => (Test::Less(b, a), true),
            Binary::LessOrEqual => (Test::Less(b, a), false),
            _ => (Test::Less(a, b), false),
        }
    }

    /// 1 if `jump` does not jump to its label, and 0 if it does.
    pub(super) fn truth(&mut self, jump: impl FnOnce(&mut Self, Label)) -> Operand {
        let result = self.saved(Operand::Whole(0));
        self.block(|this, failed| {
            jump(this, failed);
            this.set(result, Operand::Whole(1));
        });
        Operand::Var(result)
    }

    /// `a or b` and its kin give one of their operands in Python and JavaScript.
    pub(super) fn logical(&mut self, whole: &'t Expr) -> Operand {
        let gives_operand = matches!(self.language, Language::Python | Language::JavaScript);
        let (operator, left, right) = match &whole.kind {
            ExprKind::Binary(operator, left, right)
                if gives_operand && !is_comparison(*operator) =>
            {
                (*operator, left, right)
            }
            _ => return self.truth(|this, failed| this.branch(whole, false, failed)),
        };
        let first = self.value(left);
        let result = self.saved(first.clone());
        self.block(|this, decided| {
            match operator {
                Binary::OrIfNull => this.jump_if(Test::IsNull(first), false, decided),
                _ => this.jump_if(Test::IsTrue(first), operator == Binary::Or, decided),
            }
            let second = this.value(right);
            this.set(result, second);
        });
        Operand::Var(result)
    }

    pub(super) fn contains(&mut self, item: &'t Expr, collection: &'t Expr) -> Operand {
        let item = self.value(item);
        let collection = self.resolved(collection);
        if let Some(call) = self.library_call(collection) {
            match (call.operation, &call.operands[..]) {
                // A map's views look the key up.
                (Operation::Keys | Operation::Entries, &[map])
                    if self.language == Language::Python =>
                {
                    let map = self.value(map);
                    self.suggest(&map, Kind::HashMap);
                    return self.library(Operation::Contains, [&map, &item]);
                }
                (Operation::Range, ends @ ([_] | [_, _])) => {
                    let mut ends: Vec<_> = ends.iter().map(|end| self.value(end)).collect();
                    let (end, start) = (
                        ends.remove(ends.len() - 1),
                        ends.pop().unwrap_or(Operand::Whole(0)),
                    );
                    return self.truth(|this, failed| {
                        this.jump_if(Test::Less(item.clone(), start), true, failed);
                        this.jump_if(Test::Less(item, end), false, failed);
                    });
                }
                _ => {}
            }
        }
        let collection = self.materialised(collection);
        if self.language == Language::JavaScript {
            self.suggest(&collection, Kind::HashMap);
        }
        if self.language == Language::JavaScript
            && self
                .shape(&collection)
                .kind()
                .is_some_and(|kind| kind != Kind::HashMap)
        {
            return self.stop("`in` on an array or a `Set` looks at its properties, and not its items; use `includes` or `has`");
        }
        self.on_property(Operation::Contains, [&collection, &item])
    }

    /// Binds the names of `pattern`, or jumps to `failed`. `Some(x)` is x itself, and `None` is null.
    pub(super) fn unless_matches(
        &mut self,
        subject: &Operand,
        pattern: &'t Pattern,
        failed: Label,
    ) {
        match pattern {
            Pattern::Record { name, fields } => match (&name[..], &fields[..]) {
                ("None", []) => self.jump_if(Test::IsNull(subject.clone()), false, failed),
                ("Err", [(_, inner)]) => {
                    self.jump_if(Test::IsNull(subject.clone()), false, failed);
                    let error = self.apply(Primitive::Data, Vec::new());
                    self.unless_matches(&error, inner, failed);
                }
                ("Some" | "Ok", [(_, inner)]) => {
                    self.jump_if(Test::IsNull(subject.clone()), true, failed);
                    self.unless_matches(subject, inner, failed);
                }
                ("Reverse", [(_, inner)]) => self.unless_matches(subject, inner, failed),
                (_, []) if let Some(number) = self.variant_named(name) => {
                    self.unless_is(subject, number, failed)
                }
                ("Less", []) => self.unless_is(subject, -1, failed),
                ("Equal", []) => self.unless_is(subject, 0, failed),
                ("Greater", []) => self.unless_is(subject, 1, failed),
                _ => {
                    self.may_not_match(&format!("a match on `{name}` is not supported"), failed);
                    self.bind(pattern, subject.clone().into(), true);
                }
            },
            Pattern::Value(Expr {
                kind: ExprKind::Range(range),
                ..
            }) => {
                if let Some(start) = &range.start {
                    let start = self.value(start);
                    self.jump_if(Test::Less(subject.clone(), start), true, failed);
                }
                if let Some(end) = &range.end {
                    let end = self.value(end);
                    let end = self.offset(&end, range.includes_end.into());
                    self.jump_if(Test::Less(subject.clone(), end), false, failed);
                }
            }
            Pattern::Value(value) => match self.value(value) {
                Operand::Null => self.jump_if(Test::IsNull(subject.clone()), false, failed),
                value => self.jump_if(Test::Equal(subject.clone(), value), false, failed),
            },
            Pattern::Either(choices) => self.unless_any_matches(subject, choices, failed),
            Pattern::Items(parts)
                if parts.is_empty()
                    || self.shape(subject).kind().is_some()
                    || parts.iter().any(|part| matches!(part, Pattern::Rest(_))) =>
            {
                self.may_not_match("a match on the items of a list is not supported", failed);
                self.bind(pattern, subject.clone().into(), true);
            }
            Pattern::Items(parts) => {
                for (index, pattern) in (0..).zip(parts) {
                    let part = self.apply(
                        Primitive::Part,
                        vec![subject.clone(), Operand::Whole(index)],
                    );
                    self.unless_matches(&part, pattern, failed);
                }
            }
            Pattern::Name(_) | Pattern::Ignore | Pattern::Rest(_) => {
                self.bind(pattern, subject.clone().into(), true);
            }
        }
    }

    pub(super) fn unless_any_matches(
        &mut self,
        subject: &Operand,
        patterns: &'t [Pattern],
        failed: Label,
    ) {
        let Some((last, earlier)) = patterns.split_last() else {
            return;
        };
        self.block(|this, matched| {
            for pattern in earlier {
                let fits = this.truth(|this, next| this.unless_matches(subject, pattern, next));
                this.jump_if(Test::IsTrue(fits), true, matched);
            }
            this.unless_matches(subject, last, failed);
        });
    }

    fn may_not_match(&mut self, reason: &str, failed: Label) {
        let fits = self.unfollowed(reason);
        self.jump_if(Test::IsTrue(fits), false, failed);
    }

    fn unless_is(&mut self, subject: &Operand, whole: i64, failed: Label) {
        self.jump_if(
            Test::Equal(subject.clone(), Operand::Whole(whole)),
            false,
            failed,
        );
    }
}

pub(super) fn is_comparison(operator: Binary) -> bool {
    use Binary::*;
    matches!(
        operator,
        Equal | NotEqual | Is | Less | LessOrEqual | Greater | GreaterOrEqual
    )
}

/// What a search in C++ gives when it finds nothing: `v.end()` or `string::npos`.
fn is_end_marker(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Call(callee, _) => {
            matches!(&callee.kind, ExprKind::Member(_, name) if name == "end")
        }
        ExprKind::Member(_, name) => name == "npos",
        _ => false,
    }
}
