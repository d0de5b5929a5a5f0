//! What a declared type says about a slot and its object.

use complexity_syntax::tree::{Language, Type};
use complexity_syntax::{Doubt, Span};

use super::Lowerer;
use super::number::At;
use super::object::{ObjectId, Origin};
use super::scope::SlotId;
use super::value::{Value, ZERO};
use crate::library::{self, Kind};
use crate::program::Expr;

const WHOLE: &str = "int long short unsigned signed size_t ssize_t int32_t int64_t uint32_t \
    uint64_t ll Integer integer Long usize isize u32 u64 u128 i32 i64 i128 bigint";
const REAL: &str = "double float Double Float real f32 f64";
const NARROW: &str = "char byte Character u8 i8 uint8_t int8_t";
const TRUTH: &str = "bool boolean Boolean";
const UNSIGNED: &str = "unsigned size_t uint32_t uint64_t";
/// Types that hold one value of another type, and stand for it here.
const WRAPPERS: &str = "Option Optional Result Box Rc RefCell unique_ptr shared_ptr Readonly";

fn is_among(ty: &Type, names: &str) -> bool {
    let is_listed = |word: &str| names.split_ascii_whitespace().any(|name| name == word);
    matches!(ty, Type::Named { name, .. } if name.split(' ').any(is_listed))
}

fn is_scalar(ty: &Type) -> bool {
    [WHOLE, REAL, NARROW, TRUTH, "number"]
        .iter()
        .any(|names| is_among(ty, names))
}

fn unwrapped(ty: &Type) -> &Type {
    match ty {
        Type::Named { arguments, .. } if is_among(ty, WRAPPERS) && !arguments.is_empty() => {
            unwrapped(&arguments[0])
        }
        _ => ty,
    }
}

impl<'a> Lowerer<'a> {
    /// The kind of a type, and the type of its items.
    pub(super) fn shape(&self, ty: &'a Type) -> (Option<Kind>, Option<&'a Type>) {
        let is_class = |name: &str| self.classes.iter().any(|class| class.name == name);
        match unwrapped(ty) {
            Type::Array(item) | Type::Pointer(item)
                if self.language == Language::Cpp && is_among(item, "char") =>
            {
                (Some(Kind::Text), None)
            }
            Type::Pointer(item) if matches!(&**item, Type::Named { .. }) && !is_scalar(item) => {
                self.shape(item)
            }
            Type::Array(item) | Type::Pointer(item) => (Some(Kind::List), Some(item)),
            ty if is_scalar(ty) => (Some(Kind::Number), None),
            Type::Named { name, .. } if is_class(name) => (None, None),
            Type::Named { name, arguments } => {
                let kind = library::kind_named(self.language, name);
                let item = arguments.get(usize::from(kind.is_some_and(Kind::is_map)));
                (kind, item.filter(|_| kind.is_some()))
            }
        }
    }

    /// Tells `object` what its declared type says, where nothing better is known.
    pub(super) fn impose(&mut self, ty: &'a Type, object: ObjectId) {
        let (kind, item) = self.shape(ty);
        let class = match unwrapped(ty) {
            Type::Pointer(pointee) => self.class_of(pointee),
            ty => self.class_of(ty),
        };
        let known = &mut self.objects[object];
        known.class = known.class.or(class);
        known.is_rigid |= self.language == Language::Java && matches!(ty, Type::Array(_));
        if kind.is_some() && (known.kind.is_none() || known.is_guess) {
            (known.kind, known.is_guess) = (kind, false);
        }
        if let Some(ty) = item {
            let item = self.item(object);
            self.impose(ty, item);
        }
    }

    /// Whether a variable of this type holds its value, and not a reference to it.
    pub(super) fn is_value_type(&self, ty: &Type) -> bool {
        let Type::Named { name, .. } = ty else {
            return false;
        };
        let is_collection =
            library::kind_named(Language::Cpp, name).is_some_and(Kind::is_collection);
        self.may_be_cpp() && is_collection
            || self.language == Language::Cpp && self.class_of(ty).is_some()
    }

    pub(super) fn type_slot(
        &mut self,
        slot: SlotId,
        ty: Option<&'a Type>,
        is_reference: bool,
        span: &Span,
    ) {
        let number = self.slots[slot].number;
        let Some(ty) = ty else {
            self.slots[slot].copies = self.language == Language::Cpp && !is_reference;
            return;
        };
        self.slots[slot].copies = self.is_value_type(ty) && !is_reference;
        // Python's annotations round nothing.
        self.slots[slot].is_whole = is_among(ty, WHOLE) && self.language != Language::Python;
        self.slots[slot].is_unsigned = is_among(ty, UNSIGNED);
        self.slots[slot].is_boxed = is_among(ty, "Integer Long Character Object");
        if self.class_of(ty).is_none() && library::is_unlisted_collection(self.language, ty.head())
        {
            self.unknown_cost(span, format!("the costs of `{}` are not known", ty.head()));
        }
        self.program.variables[number].is_flag = is_among(ty, TRUTH);
        let why = if is_among(ty, REAL) {
            "is a floating-point number, whose rounding is not followed"
        } else if is_among(ty, NARROW) {
            "is so narrow that overflow cannot be ignored"
        } else {
            return;
        };
        let name = &self.program.variables[number].name;
        self.distrust(number, Doubt::new(span, format!("`{name}` {why}")));
    }

    /// What C++ puts in a variable of this type that is given no value.
    pub(super) fn default_value(&mut self, ty: &'a Type, span: &Span) -> Option<Value<'a>> {
        if !self.is_value_type(ty) {
            return None;
        }
        if let Some(class) = self.class_of(ty) {
            return Some(self.construct(class, Vec::new(), span));
        }
        let length = match ty {
            Type::Named { name, arguments } if name == "array" => {
                match arguments.get(1).map(|length| length.head().parse()) {
                    Some(Ok(length)) => Expr::Number(length),
                    _ => Expr::opaque(span, "the length in this type is not followed"),
                }
            }
            _ => ZERO,
        };
        let object = self.made(self.shape(ty).0?, length, span);
        Some(self.value_of(object, span))
    }

    /// A new collection takes the kind that is declared for it, as in `set<int> s = {1, 2}`.
    pub(super) fn convert(&mut self, value: Value<'a>, ty: &'a Type, span: &Span) -> Value<'a> {
        let wanted = self.shape(ty).0;
        match value {
            Value::Input(Some(Kind::Number)) => value,
            Value::Input(kind) => Value::Input(wanted.or(kind)),
            Value::Object(_, id) => {
                let object = &self.objects[id];
                let is_open = object.name.is_empty()
                    && (object.is_guess || matches!(object.origin, Origin::Literal(_)));
                match wanted
                    .filter(|&kind| is_open && kind.is_collection() && Some(kind) != object.kind)
                {
                    Some(kind) if kind.is_unique() || kind.is_tree() => {
                        let converted = self.gather(value, kind, span);
                        self.value_of(converted, span)
                    }
                    Some(kind) => {
                        (self.objects[id].kind, self.objects[id].is_guess) = (Some(kind), false);
                        value
                    }
                    None => value,
                }
            }
            _ => value,
        }
    }

    pub(super) fn cast(&mut self, ty: &'a Type, value: Value<'a>, span: &Span) -> Value<'a> {
        let at = At::new(span);
        if matches!(value, Value::Input(_)) || !is_scalar(ty) {
            return self.convert(value, ty, span);
        }
        let number = self.number_of(&value, span);
        if is_among(ty, REAL) {
            Value::Number(at.floating(number))
        } else if is_among(ty, NARROW) || is_among(ty, TRUTH) {
            Value::scalar(
                span,
                "this type is so narrow that overflow cannot be ignored",
            )
        } else if is_among(ty, WHOLE) {
            Value::whole(at.truncated(number))
        } else {
            Value::Number(number)
        }
    }

    /// Whether `int(x)` and the like is a cast to this type.
    pub(super) fn is_scalar_type(&self, ty: &Type) -> bool {
        is_scalar(ty)
    }
}
