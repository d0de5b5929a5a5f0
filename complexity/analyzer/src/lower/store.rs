//! Putting a value in a slot, which may share an object, copy one, or come to stand for several.

use complexity_syntax::tree::{Declaration, ExprKind, Language, Pattern, Storage, Type};
use complexity_syntax::walk::each_expr;
use complexity_syntax::{Doubt, Span};

use super::Lowerer;
use super::expression::name_of;
use super::number::{At, Number};
use super::object::{ObjectId, Origin, Samples};
use super::scope::{Meaning, Slot, SlotId};
use super::value::{ONE, Value};
use crate::library::Kind;
use crate::program::{Expr, Role, is_size_name};

impl<'a> Lowerer<'a> {
    /// Gives the role of the declaration, or `None` if it sets nothing.
    pub(super) fn declaration(
        &mut self,
        declaration: &'a Declaration,
        span: &Span,
    ) -> Option<Role> {
        if declaration.is_reference
            && self.language != Language::Rust
            && let (Pattern::Name(name), Some(value)) = (&declaration.pattern, &declaration.value)
            && let Some(slot) = self.named_slot(value)
        {
            self.define(self.scope, name, Meaning::Slot(slot));
            return None;
        }
        let ty = declaration.ty.as_ref();
        let value = match &declaration.value {
            Some(value) => Some(self.value(value)),
            None => ty.and_then(|ty| self.default_value(ty, span)),
        };
        let role = self.introduce(declaration, value, span);
        declaration.value.as_ref().map(|_| role)
    }

    /// Makes the variables of a declaration, with `value` if there is one.
    pub(super) fn introduce(
        &mut self,
        declaration: &'a Declaration,
        value: Option<Value<'a>>,
        span: &Span,
    ) -> Role {
        let Pattern::Name(name) = &declaration.pattern else {
            self.bind(&declaration.pattern, value.unwrap_or(Value::Null), span);
            return Role::Work;
        };
        let slot = match declaration.storage {
            _ if self.has_function_scope() => self.local(name, span),
            Storage::Function => self.local(name, span),
            Storage::Block | Storage::Static => {
                let origin = if value.is_some() {
                    Origin::Made
                } else {
                    Origin::Given
                };
                self.declare(name, origin, span)
            }
        };
        let (number, object) = (self.slots[slot].number, self.slots[slot].object);
        self.program.variables[number].is_undeclared |= value.is_none();
        self.fill(
            slot,
            declaration.ty.as_ref(),
            declaration.is_reference,
            value,
            span,
        );
        if declaration.storage == Storage::Static
            && !declaration.is_constant
            && self.frames.len() > 1
        {
            let reason =
                format!("`{name}` keeps its value from call to call, which is not followed");
            for var in [
                number,
                self.objects[object].length,
                self.objects[self.slots[slot].object].length,
            ] {
                self.distrust(var, Doubt::new(span, &reason));
            }
        }
        Role::Sets(number)
    }

    /// Gives a new slot its type and its first value.
    pub(super) fn fill(
        &mut self,
        slot: SlotId,
        ty: Option<&'a Type>,
        is_reference: bool,
        value: Option<Value<'a>>,
        span: &Span,
    ) {
        self.type_slot(slot, ty, is_reference, span);
        match (value, ty) {
            (Some(value), Some(ty)) => {
                let is_generic = self.language == Language::Cpp
                    && matches!(ty, Type::Named { .. })
                    && self.shape(ty).0.is_none();
                if is_generic && !is_reference && self.is_collection(&value) {
                    self.unknown_cost(span, "whether this type copies the collection is not known");
                }
                let value = self.convert(value, ty, span);
                self.store(slot, value, span);
            }
            (Some(value), None) => self.store(slot, value, span),
            (None, _) => {}
        }
        if let Some(ty) = ty {
            self.impose(ty, self.slots[slot].object);
        }
    }

    pub(super) fn store(&mut self, slot: SlotId, value: Value<'a>, span: &Span) {
        let number = self.stored_number(slot, &value, span);
        let current = self.slots[slot].object;
        let holds_object = self.objects[current].kind.is_some_and(Kind::is_collection)
            || self.objects[current].held.is_some();
        match value {
            Value::Null => self.objects[current].is_several = true,
            Value::Cursor(..) if !holds_object => self.objects[current].is_several = true,
            _ if self.kind_of(&value) == Some(Kind::Number) && !holds_object => {
                self.objects[current].is_several = true;
                self.objects[current].origin = Origin::Made;
            }
            value => {
                let source = self.object_of(value, span);
                let source = self.copied_for(slot, source, span);
                self.point(slot, source, span);
            }
        }
        self.set(self.slots[slot].number, number);
        self.slots[slot].is_new = false;
    }

    fn stored_number(&mut self, slot: SlotId, value: &Value<'a>, span: &Span) -> Expr {
        let at = At::new(span);
        let name = self.program.variables[self.slots[slot].number].name.clone();
        let is_sample = self.lessons.samples == Samples::ListsAndSizes
            && matches!(value, Value::Number(Number::Whole(Expr::Number(2..))))
            && (is_size_name(&name)
                || ["size", "len", "length", "limit"].contains(&&name.to_lowercase()[..]))
            && self.loop_depth == 0;
        if is_sample {
            self.remark(format!("`{name}` is a size, whatever value it is given."));
            self.has_sample = true;
        }
        if is_sample || matches!(value, Value::Input(_)) {
            if self.loop_depth > 0 {
                return Expr::opaque(
                    span,
                    format!("`{name}` is given a value here that is not known"),
                );
            }
            let size = self.new_variable(&name);
            self.program.variables[size].is_given = true;
            return Expr::Var(size);
        }
        match self.number_of(value, span) {
            Number::Whole(whole) => whole,
            real if self.slots[slot].is_whole => at.truncated(real),
            Number::Fraction(whole, ONE) if self.language == Language::JavaScript => whole,
            real if self.language == Language::Pseudocode => {
                self.remark("A quotient or a root is rounded down when it is assigned.");
                at.floor(real)
            }
            _ => Expr::opaque(
                span,
                format!(
                    "this makes `{name}` a floating-point number, whose rounding is not followed"
                ),
            ),
        }
    }

    /// `source`, or a copy of it if the slot holds its value and not a reference, as in C++.
    fn copied_for(&mut self, slot: SlotId, source: ObjectId, span: &Span) -> ObjectId {
        let object = &self.objects[source];
        if !self.slots[slot].copies || object.name.is_empty() || self.is_word(source) {
            return source;
        }
        if object.kind.is_some_and(Kind::is_collection) {
            return self.copy(source, span);
        }
        let Some(class) = object.class else {
            return source;
        };
        if self.has_collection_field(class) {
            self.unknown_cost(span, "this copies an object and the collections in it");
        }
        let copy = self.unknown_object(Doubt::new(span, "the fields of a copy are not followed"));
        self.objects[copy].class = Some(class);
        copy
    }

    /// Makes `slot` refer to `source`: as the same object where that is sure to stay true.
    fn point(&mut self, slot: SlotId, source: ObjectId, span: &Span) {
        let Slot {
            number,
            home,
            is_new,
            ..
        } = self.slots[slot];
        let name = self.program.variables[number].name.clone();
        let (is_sure, is_free) = (home == self.region, self.objects[source].name.is_empty());
        if is_free && (is_sure || is_new) {
            self.slots[slot].object = self.adopt(source, &name, span);
        } else if is_sure && !self.lessons.unshared.contains(&span.start) {
            self.objects[source].sharers.push(span.start);
            self.slots[slot].object = source;
        } else {
            if is_sure {
                self.slots[slot].object = self.new_object(&name, Origin::Made, span);
            }
            let target = self.slots[slot].object;
            if target != source {
                self.lessons.unshared.extend(&self.objects[target].sharers);
            }
            self.absorb(target, source, span);
        }
    }

    /// `object` as a loop holds it, which stays the same if its name is given to another.
    pub(super) fn pinned(&mut self, object: ObjectId, span: &Span) -> Value<'a> {
        let name = self.objects[object].name.clone();
        let mut is_rebound = false;
        each_expr(self.source, &mut |expr| {
            is_rebound |= matches!(&expr.kind, ExprKind::Assign { target, operator: None, .. }
            if expr.span.start > span.start && name_of(target) == Some(&name));
        });
        if !is_rebound {
            return self.value_of(object, span);
        }
        self.as_collection(object);
        let slot = self.new_slot(&name, Origin::Made, self.region, span);
        self.point(slot, object, span);
        self.value_of(self.slots[slot].object, span)
    }

    fn adopt(&mut self, source: ObjectId, name: &str, span: &Span) -> ObjectId {
        let is_sample = self.loop_depth == 0
            && match (
                self.objects[source].origin,
                self.objects[source].first_length,
            ) {
                (Origin::Literal(2..), _) => self.lessons.samples >= Samples::Lists,
                (_, Some(2..)) => {
                    self.lessons.samples == Samples::ListsAndSizes
                        && self.frames.len() <= 1
                        && !self.has_sample
                }
                _ => false,
            };
        if !is_sample {
            self.christen(source, name);
            return source;
        }
        self.remark(format!(
            "`{name}` stands for one of any length, whatever is written in it."
        ));
        self.has_sample = true;
        let sample = self.new_object(name, Origin::Given, span);
        (self.objects[sample].kind, self.objects[sample].is_guess) =
            (self.objects[source].kind, false);
        sample
    }
}
