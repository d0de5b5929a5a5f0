//! The calls that act on places, and so must see their arguments before those are evaluated.

use complexity_syntax::Span;
use complexity_syntax::tree::{self, Argument, ExprKind, Language, Unary};

use super::Call;
use crate::library::Operation;
use crate::lower::Lowerer;
use crate::lower::assign::Place;
use crate::lower::inline::Passed;
use crate::lower::value::Value;
use crate::program::Expr;

impl<'a> Lowerer<'a> {
    /// `scanf("%d", &n)`, `read(n)` or `read_line(&mut line)`.
    pub(in crate::lower) fn read_into(
        &mut self,
        arguments: &'a [Argument],
        span: &Span,
    ) -> Value<'a> {
        let mut count = 0;
        for argument in arguments {
            let target = without_address(&argument.value);
            match &target.kind {
                ExprKind::Name(name) if name == "cin" || name == "stdin" => {}
                ExprKind::Name(_) | ExprKind::Member(..) | ExprKind::Index(..) => {
                    let kind = self
                        .named_slot(target)
                        .and_then(|slot| self.objects[self.slots[slot].object].kind);
                    self.assign(target, Value::Input(kind), &target.span);
                    count += 1;
                }
                _ => drop(self.value(target)),
            }
        }
        self.reading_succeeds(count, span)
    }

    /// The input is taken to be there, unless a loop goes on until it is not.
    pub(in crate::lower) fn reading_succeeds(&self, count: i128, span: &Span) -> Value<'a> {
        match self.loop_depth {
            0 => Value::whole(Expr::Number(count)),
            _ => Value::scalar(span, "how long the input goes on is not known"),
        }
    }

    pub(in crate::lower) fn swap_places(
        &mut self,
        a: &'a tree::Expr,
        b: &'a tree::Expr,
        span: &Span,
    ) -> Value<'a> {
        let places = [a, b].map(|side| self.place(without_address(side)));
        let values = places
            .iter()
            .rev()
            .map(|place| self.read_place(place, span))
            .collect();
        let values = self.unpack(Value::Tuple(values), 2, span);
        for (place, mut value) in places.into_iter().zip(values) {
            // The two are moved, and not copied.
            if let (Place::Slot(_), Value::Object(_, object)) = (&place, &mut value)
                && !self.objects[*object].is_item
            {
                self.objects[*object].name.clear();
            }
            match place {
                Place::Item(owner, _) => self.put_item(owner, value, span),
                place => self.write_place(place, value, span),
            }
        }
        Value::Null
    }

    /// Python's `del`, JavaScript's `delete` and C++'s.
    pub(in crate::lower) fn delete(&mut self, target: &'a tree::Expr) {
        let span = &target.span;
        match &target.kind {
            ExprKind::Index(..) if let Place::Item(owner, index) = self.place(target) => {
                let is_keyed =
                    self.as_collection(owner).is_map() || self.language != Language::Python;
                let operation = if is_keyed {
                    Operation::Remove
                } else {
                    Operation::RemoveAt
                };
                if self.language == Language::Python || self.as_collection(owner).is_map() {
                    let owner = self.value_of(owner, span);
                    self.perform(Call::method(
                        operation,
                        owner,
                        Passed::all(vec![index], span),
                        span,
                    ));
                }
            }
            ExprKind::Slice(..) => drop(self.place(target)),
            _ => drop(self.value(target)),
        }
    }
}

fn without_address(expr: &tree::Expr) -> &tree::Expr {
    match &expr.kind {
        ExprKind::Unary(Unary::AddressOf, inner) => inner,
        _ => expr,
    }
}
