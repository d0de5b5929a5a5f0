//! Makes the objects of pasted classes.

use complexity_syntax::Span;
use complexity_syntax::tree::{Class, ExprKind, Language, Storage};

use super::class::{MAX_FAMILY, fields_of};
use super::inline::Passed;
use super::object::{ObjectId, Origin};
use super::scope::GLOBAL;
use super::value::{Value, ZERO};
use super::{Lowerer, MAX_DEPTH, MAX_STATEMENTS};
use crate::library::{self, Kind};
use crate::program::Expr;

impl<'a> Lowerer<'a> {
    fn set_fields(&mut self, class: &'a Class, object: ObjectId) {
        let fields = self.family(class).into_iter().rev().flat_map(fields_of);
        for (name, field, span) in fields.filter(|(_, field, _)| field.storage != Storage::Static) {
            self.in_scope(GLOBAL, |this| {
                (
                    this.scopes[this.scope].class,
                    this.scopes[this.scope].receiver,
                ) = (Some(class), Some(object));
                let is_zero = |ty| this.language == Language::Java && this.is_scalar_type(ty);
                let value = match (&field.value, &field.ty) {
                    (Some(value), _) => Some(this.value(value)),
                    (None, Some(ty)) if is_zero(ty) => Some(Value::whole(ZERO)),
                    (None, ty) => ty.as_ref().and_then(|ty| this.default_value(ty, span)),
                };
                let slot = this.field(object, name, span);
                this.fill(slot, field.ty.as_ref(), field.is_reference, value, span);
            });
        }
    }

    pub(super) fn blank_instance(&mut self, class: &'a Class, span: &Span) -> Option<ObjectId> {
        // A field may be an object of its own class.
        self.depth += MAX_FAMILY;
        let object = (self.depth < MAX_DEPTH && self.statements < MAX_STATEMENTS).then(|| {
            let object = self.new_object("", Origin::Made, span);
            self.objects[object].class = Some(class);
            self.set(
                self.objects[object].length,
                Expr::opaque(
                    span,
                    "the length of an object of a pasted class is not followed",
                ),
            );
            self.statements += class.members.len();
            self.set_fields(class, object);
            object
        });
        self.depth -= MAX_FAMILY;
        object
    }

    pub(super) fn construct(
        &mut self,
        class: &'a Class,
        arguments: Vec<Passed<'a>>,
        span: &Span,
    ) -> Value<'a> {
        let Some(object) = self.blank_instance(class, span) else {
            return self.unfollowed(span, "too many objects are made here to follow");
        };
        let family = self.family(class);
        if family
            .iter()
            .flat_map(|member| &member.bases)
            .any(|base| library::kind_named(self.language, base).is_some())
        {
            self.stop(
                span,
                "a class that extends a library's collection is not followed",
            );
        }
        let constructors = self.constructors(class, object);
        if !constructors.is_empty() {
            self.call_base_constructor(&family, object, span);
            self.call_pasted(&constructors, arguments, span);
            return self.value_of(object, span);
        }
        // A struct or a record takes the values of its fields, by name or in order.
        let names = fields_of(class)
            .map(|(name, ..)| name)
            .chain(std::iter::repeat(""));
        for (passed, in_order) in arguments.into_iter().zip(names) {
            let slot = self.field(object, passed.name.unwrap_or(in_order), span);
            self.store(slot, passed.value, &passed.span);
        }
        self.value_of(object, span)
    }

    /// Java and C++ may run a base's constructor with no call in the text.
    fn call_base_constructor(&mut self, family: &[&'a Class], object: ObjectId, span: &Span) {
        let is_implied = !matches!(self.language, Language::Python | Language::JavaScript);
        for &base in family[1..].iter().filter(|_| is_implied) {
            for constructor in self
                .constructors(base, object)
                .into_iter()
                .filter(|one| one.accepts(0))
            {
                self.require_one_step(&Value::Function(vec![constructor]), Vec::new(), span);
            }
        }
    }

    /// The object whose method is counted. Its fields are of the kinds that a new one's are, but
    /// hold whatever earlier calls left, apart from constants and lists that are written out.
    pub(super) fn given_instance(&mut self, class: &'a Class, span: &Span) -> ObjectId {
        let reached = self.reached.clone();
        let (_, model) = self.rehearse(|this| {
            let model = this.blank_instance(class, span)?;
            let first = this.constructors(class, model).into_iter().next();
            first.map(|constructor| this.inline(constructor, None, span));
            Some(model)
        });
        self.reached = reached;
        let object = self.new_object("this", Origin::Given, span);
        self.objects[object].class = Some(class);
        for (name, like) in model
            .map(|model| self.objects[model].fields.clone())
            .unwrap_or_default()
        {
            let like = self.slots[like].object;
            let slot = self.field(object, &name, &self.objects[like].span.clone());
            self.resemble(self.slots[slot].object, like);
            if let Some(length) = self.table_length(like, &name) {
                self.set(self.objects[self.slots[slot].object].length, length);
            }
        }
        for (name, field, span) in fields_of(class)
            .filter(|(_, field, _)| field.is_constant && field.storage != Storage::Static)
        {
            if let Some(ExprKind::Whole(number)) = field.value.as_ref().map(|value| &value.kind) {
                let slot = self.field(object, name, span);
                self.set(self.slots[slot].number, Expr::Number(*number));
            }
        }
        object
    }

    /// Gives `object` the kind and the class of `like`, but nothing of its contents.
    pub(super) fn resemble(&mut self, object: ObjectId, like: ObjectId) {
        let like = &self.objects[like];
        let (kind, is_guess, class, held) =
            (like.kind, like.is_guess, like.class, like.held.clone());
        let object = &mut self.objects[object];
        if kind.is_some_and(Kind::is_collection) {
            (object.kind, object.is_guess) = (kind, is_guess);
        }
        (object.class, object.held) = (object.class.or(class), held);
    }
}
