//! What is known of an expression's value, and the ways to read one as a number, a test or an object.

use std::rc::Rc;

use complexity_syntax::tree::Language;
use complexity_syntax::{Doubt, Span};

use super::inline::Callable;
use super::number::{At, Number};
use super::object::ObjectId;
use super::stream::Stream;
use super::{Lowerer, PIECE};
use crate::library::{Cost, Kind};
use crate::program::{Expr, Op, Var};

pub(super) const ZERO: Expr = Expr::Number(0);
pub(super) const ONE: Expr = Expr::Number(1);

#[derive(Clone)]
pub(super) enum Value<'a> {
    Number(Number),
    /// Its value if it is a number, and what is known of it if it is not.
    Object(Expr, ObjectId),
    Tuple(Vec<Value<'a>>),
    /// Every pasted function that goes by one name.
    Function(Vec<Callable<'a>>),
    Stream(Rc<Stream<'a>>),
    /// A value that is there only if the test holds, such as what `pop` gives in Rust.
    Optional(Expr, Box<Value<'a>>),
    /// A pointer or an iterator of C++, this far into a collection.
    Cursor(ObjectId, Expr),
    /// A number written out in this base. Only some uses depend on how long that is.
    Digits(Expr, i128),
    /// Something just read from outside. Once it has a name, it may be a size.
    Input(Option<Kind>),
    Null,
    /// Anything at all, perhaps a collection of any length.
    Data(Doubt),
}

impl<'a> Value<'a> {
    pub fn whole(expr: Expr) -> Value<'a> {
        Value::Number(Number::Whole(expr))
    }

    /// A number or a truth value that is not known.
    pub fn scalar(span: &Span, reason: impl Into<String>) -> Value<'a> {
        Value::whole(Expr::opaque(span, reason))
    }

    /// Replaces each read of `var` as a number.
    pub fn substitute(&mut self, var: Var, by: &Expr) {
        match self {
            Value::Number(number) => number.parts().for_each(|part| part.substitute(var, by)),
            Value::Object(expr, _) | Value::Cursor(_, expr) | Value::Digits(expr, _) => {
                expr.substitute(var, by)
            }
            Value::Tuple(items) => items.iter_mut().for_each(|item| item.substitute(var, by)),
            Value::Optional(_, value) => value.substitute(var, by),
            Value::Function(_)
            | Value::Stream(_)
            | Value::Input(_)
            | Value::Null
            | Value::Data(_) => {}
        }
    }
}

pub(super) fn not_arithmetic(span: &Span) -> Doubt {
    Doubt::new(
        span,
        "this is not arithmetic on the sizes and counters, so its value is not known",
    )
}

impl<'a> Lowerer<'a> {
    pub(super) fn kind_of(&self, value: &Value) -> Option<Kind> {
        match value {
            Value::Number(_) => Some(Kind::Number),
            Value::Object(_, object) => self.objects[*object].kind,
            Value::Tuple(_) => Some(Kind::List),
            Value::Stream(_) => Some(Kind::Iterator),
            Value::Optional(..) => Some(Kind::Optional),
            Value::Digits(..) => Some(Kind::Text),
            Value::Input(kind) => *kind,
            Value::Function(_) | Value::Cursor(..) | Value::Null | Value::Data(_) => None,
        }
    }

    pub(super) fn is_collection(&self, value: &Value) -> bool {
        self.kind_of(value).is_some_and(Kind::is_collection)
    }

    pub(super) fn is_tuple(&self, value: &Value) -> bool {
        self.language == Language::Python
            && (matches!(value, Value::Tuple(_))
                || matches!(value, Value::Object(_, object) if self.objects[*object].is_rigid))
    }

    /// Whether it is an array of Java, which can stand for all the arguments of a variadic method.
    pub(super) fn is_array(&self, value: &Value) -> bool {
        self.language == Language::Java
            && matches!(value, Value::Object(_, object) if self.objects[*object].is_rigid)
    }

    pub(super) fn number_of(&self, value: &Value, span: &Span) -> Number {
        Number::Whole(match value {
            Value::Number(number) => return number.clone(),
            Value::Object(number, _) if !self.is_collection(value) => number.clone(),
            Value::Cursor(_, offset) => offset.clone(),
            Value::Data(doubt) => Expr::Opaque(doubt.clone()),
            Value::Input(_) => Expr::opaque(span, "this is read from outside, so it is not known"),
            Value::Object(..)
            | Value::Tuple(_)
            | Value::Function(_)
            | Value::Stream(_)
            | Value::Optional(..)
            | Value::Digits(..)
            | Value::Null => Expr::Opaque(not_arithmetic(span)),
        })
    }

    pub(super) fn whole_of(&self, value: &Value, span: &Span) -> Expr {
        At::new(span).exact(self.number_of(value, span))
    }

    /// An expression that is 0 exactly when `value` counts as false.
    pub(super) fn truth_of(&mut self, value: &Value<'a>, span: &Span) -> Expr {
        let is_false_if_empty = |kind: Kind| match self.language {
            Language::JavaScript => kind.is_string(),
            _ => self.has_function_scope() && kind.is_collection(),
        };
        match value {
            Value::Object(_, object) if self.kind_of(value).is_some_and(is_false_if_empty) => {
                At::new(span).op(Op::Less, ZERO, self.length(*object))
            }
            Value::Object(_, object) if self.is_given_collection(*object) => ONE,
            Value::Null => ZERO,
            _ => self.whole_of(value, span),
        }
    }

    /// The object that `value` is, which is a new one unless the value already has one.
    pub(super) fn object_of(&mut self, value: Value<'a>, span: &Span) -> ObjectId {
        let at = At::new(span);
        match value {
            Value::Object(_, object) => object,
            Value::Tuple(items) => {
                let tuple = self.listed(Kind::List, items, span);
                self.objects[tuple].is_rigid = true;
                tuple
            }
            Value::Optional(_, value) => self.object_of(*value, span),
            Value::Cursor(object, offset) => {
                let rest = at.op(Op::Sub, self.length(object), offset);
                self.part_of(object, rest, span)
            }
            Value::Digits(of, _) if of.is_opaque() => self.made(Kind::Text, Expr::Var(PIECE), span),
            Value::Digits(of, base) => {
                let log = at.op(Op::Log, at.op(Op::Max, of, ONE), Expr::Number(base));
                let text = self.made(Kind::Text, at.op(Op::Add, log, ONE), span);
                self.charge(span, self.length(text), Cost::Digits.described().into());
                text
            }
            Value::Input(kind) => self.read_object(kind, span),
            Value::Function(_) | Value::Stream(_) => {
                let object = self.unknown_object(not_arithmetic(span));
                self.objects[object].held = Some(value);
                object
            }
            Value::Number(_) | Value::Null => self.unknown_object(not_arithmetic(span)),
            Value::Data(doubt) => self.unknown_object(doubt),
        }
    }

    /// A value that is `object`, and no number.
    pub(super) fn value_of(&self, object: ObjectId, span: &Span) -> Value<'a> {
        Value::Object(Expr::Opaque(not_arithmetic(span)), object)
    }

    /// How many steps it takes to print, hash or compare `value`, or `None` if it is one piece.
    pub(super) fn bulk_of(&mut self, value: &Value<'a>, span: &Span) -> Option<Expr> {
        match value {
            Value::Object(_, object) if self.is_collection(value) && !self.is_word(*object) => {
                let total = self.total_length(*object, span);
                Some(
                    match self.objects[*object].is_rigid && self.language == Language::Java {
                        true => At::new(span)
                            .up_to(total, "Java may use only the address of an array here"),
                        false => total,
                    },
                )
            }
            Value::Tuple(items) => {
                let bulks = items.iter().filter_map(|item| self.bulk_of(item, span));
                bulks.reduce(|a, b| At::new(span).op(Op::Add, a, b))
            }
            Value::Optional(_, value) => self.bulk_of(value, span),
            Value::Cursor(text, offset) if self.objects[*text].kind == Some(Kind::Text) => {
                let at = At::new(span);
                Some(at.natural(at.op(Op::Sub, self.length(*text), offset.clone())))
            }
            Value::Stream(_) => {
                let object = self.gather(value.clone(), Kind::List, span);
                Some(self.length(object))
            }
            Value::Object(..)
            | Value::Number(_)
            | Value::Function(_)
            | Value::Cursor(..)
            | Value::Digits(..)
            | Value::Input(_)
            | Value::Null
            | Value::Data(_) => None,
        }
    }
}
