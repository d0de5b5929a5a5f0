//! Filters that compare each item with one value, so that two of them may have no item in common.

use complexity_syntax::Span;
use complexity_syntax::tree::{Binary, Clause, Comprehension, Expr, ExprKind, Pattern, StmtKind};

use super::Translator;
use crate::library::{Kind, Operation};
use crate::machine::code::{Operand, Orders, Primitive};

impl<'t> Translator<'t> {
    /// Makes a list such as `[x for x in a if x < pivot]`, and notes what it kept.
    pub(super) fn filtered(&mut self, all: &'t Comprehension) -> Option<Operand> {
        let [
            Clause::For {
                header,
                pattern: Pattern::Name(item),
                sequence,
            },
            Clause::If(test),
        ] = &all.clauses[..]
        else {
            return None;
        };
        let keeps_items = matches!(&all.item.kind, ExprKind::Name(name) if name == item);
        self.at(header, |this| {
            this.headers.insert((header.start, header.end));
            this.filter(
                sequence,
                item,
                Some(test).filter(|_| keeps_items)?,
                Some(&all.item.span),
            )
        })
    }

    /// The same for JavaScript's `a.filter(x => x < pivot)`.
    pub(super) fn filtered_by(
        &mut self,
        sequence: &'t Expr,
        function: &'t Expr,
    ) -> Option<Operand> {
        let ExprKind::Closure(function) = &function.kind else {
            return None;
        };
        let ([parameter], [only]) = (&function.parameters[..], &function.body[..]) else {
            return None;
        };
        match (&parameter.pattern, &only.kind) {
            (Pattern::Name(item), StmtKind::Return(Some(test))) => {
                self.filter(sequence, item, test, None)
            }
            _ => None,
        }
    }

    fn filter(
        &mut self,
        sequence: &'t Expr,
        item: &str,
        test: &'t Expr,
        item_span: Option<&Span>,
    ) -> Option<Operand> {
        let (ExprKind::Binary(operator, left, right), false) =
            (&test.kind, self.is_sequence(sequence))
        else {
            return None;
        };
        let is_item = |expr: &Expr| matches!(&expr.kind, ExprKind::Name(name) if name == item);
        let is_steady = |expr: &Expr| match &expr.kind {
            ExprKind::Index(list, index) => {
                matches!(
                    (&list.kind, &index.kind),
                    (ExprKind::Name(_), ExprKind::Whole(_))
                ) && !is_item(list)
            }
            other => matches!(other, ExprKind::Name(_)) && !is_item(expr),
        };
        let (orders, pivot) = match orders_of(*operator)? {
            orders if is_item(left) && is_steady(right) => (orders, right),
            orders if is_item(right) && is_steady(left) => (orders.reversed(), left),
            _ => return None,
        };
        let (source, pivot) = (self.materialised(sequence), self.value(pivot));
        let kept = self.new_to_fill(Kind::List);
        self.walk(&source, &mut |this, found| {
            this.scopes.push(super::Scope::default());
            let (var, found) = (this.declare(item), this.packed(found));
            this.set(var, found.clone());
            this.block(|this, skipped| {
                let passes = |this: &mut Self| this.branch(test, false, skipped);
                let keep = |this: &mut Self| drop(this.library(Operation::Push, [&kept, &found]));
                // The work is a comprehension's item, or a closure's test.
                match item_span {
                    Some(span) => {
                        passes(this);
                        this.work(span, keep);
                    }
                    None => {
                        this.work(&test.span, |_| {});
                        passes(this);
                        keep(this);
                    }
                }
            });
            this.scopes.pop();
        });
        self.apply(
            Primitive::Filtered(orders),
            vec![kept.clone(), source, pivot],
        );
        Some(kept)
    }
}

fn orders_of(operator: Binary) -> Option<Orders> {
    Some(match operator {
        Binary::Less => Orders::LESS,
        Binary::Greater => Orders::GREATER,
        Binary::Equal => Orders::EQUAL,
        Binary::GreaterOrEqual => Orders::LESS.others(),
        Binary::LessOrEqual => Orders::GREATER.others(),
        Binary::NotEqual => Orders::EQUAL.others(),
        _ => return None,
    })
}
