//! Assignments, and the places that they write to.

use complexity_syntax::tree::{self, Binary, ExprKind, Language};
use complexity_syntax::{Doubt, Span};

use super::Lowerer;
use super::number::At;
use super::object::{ObjectId, Origin};
use super::scope::{Meaning, SlotId};
use super::value::{ONE, Value, ZERO};
use crate::library::{Kind, Operation};
use crate::program::{Op, Role};

/// Where an assignment puts its value.
pub(super) enum Place<'a> {
    Slot(SlotId),
    /// An item of a collection, with its index or key.
    Item(ObjectId, Value<'a>),
    /// JavaScript's `a.length`.
    Length(ObjectId),
    /// Somewhere that no counter or length lives.
    Elsewhere,
}

impl<'a> Lowerer<'a> {
    /// The slot that `expr` names, if it is a variable or a field of one.
    pub(super) fn named_slot(&mut self, expr: &'a tree::Expr) -> Option<SlotId> {
        match &expr.kind {
            ExprKind::Name(name) => match self.meaning(name, &expr.span) {
                None | Some(Meaning::Slot(_)) => Some(self.variable(name, &expr.span)),
                Some(_) => None,
            },
            ExprKind::Member(owner, name) => {
                let owner = match owner.kind {
                    ExprKind::This => self.receiver(&owner.span),
                    _ => self.named_slot(owner).map(|slot| self.slots[slot].object)?,
                };
                let is_plain = self.objects[owner].kind.is_none() && name != "length";
                is_plain.then(|| self.field(owner, name, &expr.span))
            }
            _ => None,
        }
    }

    pub(super) fn place(&mut self, target: &'a tree::Expr) -> Place<'a> {
        let span = &target.span;
        match &target.kind {
            ExprKind::Name(name) => Place::Slot(self.target(name, span)),
            ExprKind::Member(owner, name) => {
                if let Some(slot) = self.static_field(owner, name) {
                    return Place::Slot(slot);
                }
                let owner = self.object(owner);
                match self.objects[owner].kind {
                    _ if name == "length" && self.objects[owner].class.is_none() => {
                        Place::Length(owner)
                    }
                    Some(kind) if kind.is_collection() => Place::Item(owner, Value::Null),
                    _ => Place::Slot(self.field(owner, name, span)),
                }
            }
            ExprKind::Index(owner, index) => {
                let owner = self.object(owner);
                self.as_collection(owner);
                Place::Item(owner, self.value(index))
            }
            ExprKind::Slice(owner, _) => {
                let owner = self.object(owner);
                self.as_collection(owner);
                self.unknown_cost(span, "assigning to a slice has no known cost");
                self.forget_length(owner, span);
                Place::Elsewhere
            }
            // A number that has a pointer to it is untrusted already.
            ExprKind::Unary(tree::Unary::Dereference, pointer) => {
                let object = self.object(pointer);
                match self.objects[object]
                    .kind
                    .filter(|kind| kind.is_collection())
                {
                    Some(_) if self.language == Language::Rust => self.forget_length(object, span),
                    Some(_) => return Place::Item(object, Value::Null),
                    None => self.objects[object].is_several = true,
                }
                Place::Elsewhere
            }
            ExprKind::Call(..) if !self.may_be_cpp() || !self.is_accessor(target) => {
                self.stop(
                    span,
                    "this assigns to a call, which is not code that can run",
                );
                Place::Elsewhere
            }
            _ => {
                let object = self.object(target);
                self.forget_length(object, span);
                Place::Elsewhere
            }
        }
    }

    /// Whether this is a method call, as C++'s `v.at(i) = 0` needs.
    fn is_accessor(&self, call: &tree::Expr) -> bool {
        matches!(&call.kind, ExprKind::Call(callee, _) if matches!(callee.kind, ExprKind::Member(..)))
    }

    pub(super) fn read_place(&mut self, place: &Place<'a>, span: &Span) -> Value<'a> {
        match place {
            Place::Slot(slot) => self.read_slot(*slot),
            Place::Item(owner, _) => self.item_value(*owner, span),
            Place::Length(owner) => Value::whole(self.length(*owner)),
            Place::Elsewhere => Value::scalar(span, "this is read through a pointer"),
        }
    }

    pub(super) fn write_place(&mut self, place: Place<'a>, value: Value<'a>, span: &Span) {
        match place {
            Place::Slot(slot) => self.store(slot, value, span),
            Place::Item(owner, index) => self.set_item(owner, &index, value, span),
            Place::Length(owner) => self.resize(owner, self.whole_of(&value, span)),
            Place::Elsewhere => {}
        }
    }

    /// `target = value` or `target += value`. Gives the value of the whole, and its role as a statement.
    pub(super) fn assignment(
        &mut self,
        target: &'a tree::Expr,
        operator: Option<Binary>,
        value: &'a tree::Expr,
        span: &Span,
    ) -> (Value<'a>, Role) {
        let value = self.value(value);
        match operator {
            Some(operator) => self.update(target, operator, value, span),
            None => self.assign(target, value, span),
        }
    }

    pub(super) fn assign(
        &mut self,
        target: &'a tree::Expr,
        value: Value<'a>,
        span: &Span,
    ) -> (Value<'a>, Role) {
        if let ExprKind::Tuple(targets) | ExprKind::List(targets) = &target.kind {
            let (mut role, parts) = (Role::Work, self.unpack(value, targets.len(), span));
            for (target, part) in targets.iter().zip(parts) {
                role = match &target.kind {
                    ExprKind::Spread(rest) => {
                        self.unknown_cost(
                            &target.span,
                            "gathering the rest of the items has no known cost",
                        );
                        self.assign(
                            rest,
                            Value::Data(Doubt::new(span, "this is unpacked from data")),
                            span,
                        )
                        .1
                    }
                    _ => self.assign(target, part, &target.span).1,
                };
            }
            return (Value::Null, role);
        }
        let place = self.place(target);
        self.write(place, value, span)
    }

    fn write(&mut self, place: Place<'a>, value: Value<'a>, span: &Span) -> (Value<'a>, Role) {
        let Place::Slot(slot) = place else {
            self.write_place(place, value.clone(), span);
            return (value, Role::Work);
        };
        let presence = match &value {
            Value::Optional(is_there, _) => Some(is_there.clone()),
            _ => None,
        };
        self.store(slot, value, span);
        let stored = self.read_slot(slot);
        let result = match presence {
            Some(is_there) => Value::Optional(is_there, Box::new(stored)),
            None => stored,
        };
        (result, Role::Sets(self.slots[slot].number))
    }

    pub(super) fn update(
        &mut self,
        target: &'a tree::Expr,
        operator: Binary,
        value: Value<'a>,
        span: &Span,
    ) -> (Value<'a>, Role) {
        // Python cannot update a variable that the function has not set, so it is an outer one.
        let place = match &target.kind {
            ExprKind::Name(name) => Place::Slot(self.variable(name, &target.span)),
            _ => self.place(target),
        };
        let old = self.read_place(&place, &target.span);
        if let Value::Object(_, object) = old
            && self.updates_in_place(object, operator, &value, span)
        {
            if let Place::Item(owner, index) = place {
                self.set_item(owner, &index, Value::Null, span);
            }
            return (old, Role::Work);
        }
        let new = self.operate(operator, old, value, span);
        self.write(place, new, span)
    }

    /// Does `+=` or `|=` on a collection that grows without being copied, if this is one.
    fn updates_in_place(
        &mut self,
        object: ObjectId,
        operator: Binary,
        value: &Value<'a>,
        span: &Span,
    ) -> bool {
        let (kind, added) = (self.objects[object].kind, self.kind_of(value));
        let is_python = self.language == Language::Python;
        let is_unsure = kind.is_none() || self.objects[object].is_guess;
        let grows = match (operator, kind.or(added)) {
            (Binary::Add, _) if is_unsure && added.is_some_and(Kind::is_string) => false,
            _ if self.objects[object].is_rigid || is_unsure && self.is_tuple(value) => false,
            (Binary::Add, Some(Kind::Builder)) => true,
            (Binary::Add, Some(Kind::List | Kind::Deque)) => is_python,
            (Binary::BitOr, Some(Kind::HashSet | Kind::HashMap)) => is_python,
            _ => false,
        };
        if grows {
            self.as_collection(object);
            self.extend(object, value.clone(), span);
        }
        grows
    }

    /// `i++` or `--i`.
    pub(super) fn step(
        &mut self,
        target: &'a tree::Expr,
        by: i8,
        is_prefix: bool,
        span: &Span,
    ) -> (Value<'a>, Role) {
        let (forward, back) = match by {
            1.. => (Binary::Add, Op::Sub),
            _ => (Binary::Subtract, Op::Add),
        };
        let (new, role) = self.update(target, forward, Value::whole(ONE), span);
        if is_prefix || self.is_collection(&new) {
            return (new, role);
        }
        let old = At::new(span).op(back, self.whole_of(&new, span), ONE);
        (Value::whole(old), role)
    }

    /// `owner[index] = value`.
    pub(super) fn set_item(
        &mut self,
        owner: ObjectId,
        index: &Value<'a>,
        value: Value<'a>,
        span: &Span,
    ) {
        let kind = self.as_collection(owner);
        let origin = self.objects[owner].origin;
        let may_end_string = self.may_be_cpp()
            && kind == Kind::Text
            && (origin != Origin::Given || self.whole_of(&value, span) == ZERO);
        let may_grow = matches!(self.language, Language::JavaScript | Language::Pseudocode)
            && kind == Kind::List
            && (matches!(origin, Origin::Literal(_))
                || self.whole_of(index, span) == self.length(owner));
        self.insert(span, Operation::Set, owner, index);
        if may_end_string || may_grow {
            self.forget_length(owner, span);
        }
        let value = self.stored_by_value(value, span);
        self.put_item(owner, value, span);
    }
}
