//! What sort of value each variable holds: from its declared type, or else from how it is used.

use complexity_syntax::tree::{Language, Type};

use super::code::{Action, Arithmetic, Code, Operand, Primitive, Test, Var, flatten};
use crate::library::{self, Kind, Operation};

/// Deeper nests of collections are not made as input.
const MAX_DEPTH: usize = 3;

const WHOLE: &str = "int long short unsigned signed size_t ssize_t ll usize isize u8 u16 u32 u64 u128 i8 \
    i16 i32 i64 i128 Integer Long integer int64_t uint64_t int32_t uint32_t bigint";
pub(super) const REAL: &str = "double float Double Float real f32 f64";
pub(super) const NARROW: &str = "char byte Character u8 i8 uint8_t int8_t";
pub(super) const TRUTH: &str = "bool boolean Boolean";
/// Types that hold one value of another type, and stand for it here.
pub(super) const WRAPPERS: &str =
    "Option Optional Result Box Rc RefCell unique_ptr shared_ptr Readonly";

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Shape {
    #[default]
    Unknown,
    Whole,
    Real,
    Collection(Kind, Box<Shape>),
}

impl Shape {
    pub fn of_kind(kind: Kind) -> Shape {
        Shape::Collection(kind, Box::default())
    }

    pub(super) fn declared(language: Language, ty: &Type) -> Shape {
        let inner = |ty| Box::new(Shape::declared(language, ty));
        match ty {
            Type::Array(item) | Type::Pointer(item)
                if ends_strings_with_zero(language)
                    && matches!(&**item, Type::Named { name, .. } if name == "char") =>
            {
                Shape::of_kind(Kind::Text)
            }
            Type::Pointer(pointee) if is_handle(ty) => *inner(pointee),
            Type::Array(item) | Type::Pointer(item) => Shape::Collection(Kind::List, inner(item)),
            Type::Named { arguments, .. } if is_among(ty, WRAPPERS) && !arguments.is_empty() => {
                *inner(&arguments[0])
            }
            Type::Named { name, arguments } => match library::kind_named(language, name) {
                Some(kind) if kind.is_collection() => {
                    let item = arguments.get(usize::from(kind.is_map()));
                    Shape::Collection(kind, item.map(inner).unwrap_or_default())
                }
                _ if is_among(ty, REAL) => Shape::Real,
                _ if is_among(ty, WHOLE) => Shape::Whole,
                _ => Shape::Unknown,
            },
        }
    }

    pub fn kind(&self) -> Option<Kind> {
        match self {
            Shape::Collection(kind, _) => Some(*kind),
            _ => None,
        }
    }

    pub fn item(&self) -> Shape {
        match self {
            Shape::Collection(_, item) => (**item).clone(),
            _ => Shape::Unknown,
        }
    }
}

/// Whether some word in the name of `ty` is one of the `names`.
pub(super) fn is_among(ty: &Type, names: &str) -> bool {
    let is_listed = |word: &str| names.split_ascii_whitespace().any(|name| name == word);
    ty.head().split(' ').any(is_listed)
}

/// Whether it is a pointer to one record or collection, and not to an array of numbers.
pub(super) fn is_handle(ty: &Type) -> bool {
    let is_scalar = |ty| {
        [WHOLE, REAL, NARROW, TRUTH, "void"]
            .iter()
            .any(|names| is_among(ty, names))
    };
    matches!(ty, Type::Pointer(pointee) if matches!(**pointee, Type::Named { .. }) && !is_scalar(pointee))
}

/// Whether an array of characters is a string, which is followed by a 0.
pub(crate) fn ends_strings_with_zero(language: Language) -> bool {
    matches!(language, Language::Cpp | Language::CFamily)
}

/// Sets of variables that hold the same sort of value. The first nodes are the variables.
struct Sorts {
    parent: Vec<usize>,
    item: Vec<Option<usize>>,
    kind: Vec<Option<Kind>>,
    /// Whether the language copies single items as it does collections, as Rust's `clone` does.
    copies_anything: bool,
}

impl Sorts {
    fn root(&self, mut node: usize) -> usize {
        while self.parent[node] != node {
            node = self.parent[node];
        }
        node
    }

    fn unite(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        let (kept, gone) = (a.min(b), a.max(b));
        if kept == gone {
            return;
        }
        self.parent[gone] = kept;
        self.kind[kept] = self.kind[kept].or(self.kind[gone]);
        match (self.item[kept], self.item[gone]) {
            (Some(mine), Some(theirs)) => self.unite(mine, theirs),
            (mine, theirs) => self.item[kept] = mine.or(theirs),
        }
    }

    /// The node of its items, which makes it a collection.
    fn item_of(&mut self, node: usize) -> usize {
        let (root, new) = (self.root(node), self.parent.len());
        if self.item[root].is_none() {
            self.parent.push(new);
            self.item.push(None);
            self.kind.push(None);
        }
        *self.item[root].get_or_insert(new)
    }

    fn suggest(&mut self, node: usize, kind: Kind) {
        self.item_of(node);
        let root = self.root(node);
        self.kind[root].get_or_insert(kind);
    }

    fn shape(&self, node: usize, depth: usize) -> Shape {
        let root = self.root(node);
        match self.item[root] {
            Some(item) if depth < MAX_DEPTH => {
                let kind = self.kind[root].unwrap_or(Kind::List);
                let item = match kind.is_string() {
                    true => Shape::Unknown,
                    false => self.shape(item, depth + 1),
                };
                Shape::Collection(kind, Box::new(item))
            }
            _ => Shape::Unknown,
        }
    }

    fn applied(&mut self, result: Var, primitive: Primitive, arguments: &[Operand]) {
        use Operation::*;
        let Some(subject) = arguments.first().and_then(Operand::var) else {
            return;
        };
        match primitive {
            Primitive::Item | Primitive::Library(Get | First | Last | Pop | PopFront) => {
                let item = self.item_of(subject);
                self.unite(result, item);
            }
            Primitive::Library(Copy) if self.copies_anything => self.unite(result, subject),
            Primitive::Items | Primitive::View | Primitive::Library(Slice | Copy) => {
                self.item_of(subject);
                self.unite(result, subject);
            }
            Primitive::Library(Split | Trim | HasAffix | Measure) => {
                self.suggest(subject, Kind::Text);
            }
            Primitive::Library(Keys | Values | Entries | Entry) => {
                self.suggest(subject, Kind::HashMap);
            }
            Primitive::Library(
                Print | Format | ToText | ToWhole | Of(_) | Compare | Scan | Recase,
            ) => {}
            Primitive::Library(_) => drop(self.item_of(subject)),
            Primitive::Append | Primitive::Number(Arithmetic::Add) => {
                if let [_, Operand::Text(_)] = arguments {
                    self.suggest(subject, Kind::Text);
                }
            }
            _ => {}
        }
    }
}

/// Gives a shape to each variable that has no declared one, or whose items have none.
pub(super) fn infer(code: &mut Code) {
    let count = code.variables.len();
    let mut sorts = Sorts {
        parent: (0..count).collect(),
        item: vec![None; count],
        kind: code.variables.iter().map(|var| var.shape.kind()).collect(),
        copies_anything: code.language == Language::Rust,
    };
    let (mut searched, mut indexed, mut compared) = (Vec::new(), Vec::new(), Vec::new());
    let mut recased = Vec::new();
    for step in code.routines.iter().flat_map(|each| flatten(&each.body)) {
        match &step.action {
            Action::Set(var, Operand::Var(value)) => sorts.unite(*var, *value),
            Action::Apply(result, primitive, arguments) => {
                sorts.applied(*result, *primitive, arguments);
                match (primitive, &arguments[..]) {
                    (Primitive::Library(Operation::Recase), [Operand::Var(text), ..]) => {
                        recased.push(*text)
                    }
                    (Primitive::Library(Operation::Contains), [table, key]) => {
                        searched.push((table, key));
                    }
                    (Primitive::Library(Operation::Get | Operation::Set), [table, key, ..]) => {
                        indexed.push((table, key));
                    }
                    _ => {}
                }
            }
            Action::JumpIf(Test::Equal(Operand::Var(var), Operand::Text(text)), ..)
                if text.is_empty() =>
            {
                sorts.suggest(*var, Kind::Text);
            }
            Action::JumpIf(Test::Equal(Operand::Var(a), Operand::Var(b)), ..) => {
                compared.extend([(*a, *b), (*b, *a)])
            }
            Action::Call(call) => {
                let Operand::Routine(callee) = call.callee else {
                    continue;
                };
                let callee = &code.routines[callee];
                sorts.unite(call.result, callee.result);
                for (argument, &parameter) in call.arguments.iter().zip(&callee.parameters) {
                    argument.var().inspect(|&var| sorts.unite(var, parameter));
                }
            }
            _ => {}
        }
    }
    // An item that is put in capitals may be one letter, and so is not taken for a row.
    for text in recased {
        let root = sorts.root(text);
        let is_item = sorts
            .item
            .iter()
            .flatten()
            .any(|&item| sorts.root(item) == root);
        if !is_item {
            sorts.suggest(text, Kind::Text);
        }
    }
    // What is compared with a list is a list.
    for (list, other) in compared {
        let is_list = sorts
            .shape(list, 0)
            .kind()
            .is_some_and(|kind| !kind.is_string());
        if is_list && code.variables[other].shape == Shape::Unknown {
            sorts.item_of(other);
        }
    }
    // What is searched for a key and then indexed by that key is a map.
    let tables = searched.iter().filter(|use_| indexed.contains(use_));
    for table in tables.filter_map(|(table, _)| table.var()) {
        sorts.suggest(table, Kind::HashMap);
    }
    for (var, variable) in code.variables.iter_mut().enumerate() {
        let used = sorts.shape(var, 0);
        match &mut variable.shape {
            Shape::Unknown => variable.shape = used,
            Shape::Collection(kind, item) if **item == Shape::Unknown && !kind.is_string() => {
                **item = used.item();
            }
            _ => {}
        }
    }
}
