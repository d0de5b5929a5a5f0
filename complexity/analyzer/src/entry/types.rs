//! What the declared types say of the data, beyond their shape.

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::tree::{
    Declaration, ExprKind, LoopForm, Pattern, StmtKind, Storage, Tree, Type,
};
use complexity_syntax::walk::{each_expr, each_stmt};

use crate::library::{self, Kind};
use crate::machine::code::Variable;
use crate::machine::inputs::Alphabet;
use crate::machine::shape::Shape;

pub(crate) struct Types {
    /// For each name, the fewest values that any declaration of it allows an item.
    alphabets: BTreeMap<String, Alphabet>,
    /// Whether some heap is told how to order its items.
    pub has_ordered_heap: bool,
    /// The part of its items by which each heap gives the least first, if that shows.
    pub least_first_by: Option<usize>,
}

impl Types {
    pub fn of(tree: &Tree) -> Types {
        let (mut declared, mut enums) = (Vec::new(), BTreeSet::new());
        each_stmt(&tree.body, &mut |stmt| match &stmt.kind {
            StmtKind::Declare(variable) => declared.push((&variable.pattern, &variable.ty)),
            StmtKind::Loop(repeated) if let LoopForm::Each { item, .. } = &repeated.form => {
                declared.push((&item.pattern, &item.ty))
            }
            StmtKind::Function(function) => declared.extend(
                function
                    .parameters
                    .iter()
                    .map(|each| (&each.pattern, &each.ty)),
            ),
            StmtKind::Class(class) => {
                let is_variant =
                    |field: &Declaration| field.storage == Storage::Static && field.ty.is_none();
                if class.members.iter().any(
                    |member| matches!(&member.kind, StmtKind::Declare(field) if is_variant(field)),
                ) {
                    enums.insert(&class.name[..]);
                }
            }
            _ => {}
        });
        let mut made = Vec::new();
        each_expr(&tree.body, &mut |expr| match &expr.kind {
            ExprKind::New(ty, arguments) => made.push((ty, arguments.len())),
            ExprKind::Closure(function) => declared.extend(
                function
                    .parameters
                    .iter()
                    .map(|each| (&each.pattern, &each.ty)),
            ),
            _ => {}
        });
        let mut alphabets = BTreeMap::new();
        for (pattern, ty) in declared {
            made.extend(ty.iter().map(|ty| (ty, 0)));
            if let (Pattern::Name(name), Some(ty)) = (pattern, ty) {
                let known = alphabets.entry(name.clone()).or_insert(Alphabet::Numbers);
                *known = alphabet(ty, &enums).min(*known);
            }
        }
        let is_ordered_heap = |&(ty, given): &(&Type, usize)| match ty {
            Type::Named { name, arguments }
                if library::kind_named(tree.language, name) == Some(Kind::Heap) =>
            {
                given > 0
                    || name.starts_with("Max")
                    || arguments.len() > 1
                    || arguments.iter().any(|item| item.head() == "Reverse")
            }
            _ => false,
        };
        Types {
            alphabets,
            least_first_by: super::heap_order::least_first_by(tree),
            has_ordered_heap: made.iter().any(is_ordered_heap),
        }
    }

    /// The values of the innermost items of a collection.
    pub fn alphabet_of(&self, variable: &Variable) -> Alphabet {
        let declared = self.alphabets.get(&variable.name).copied();
        let used = if holds_text(&variable.shape) {
            Alphabet::Letters
        } else {
            Alphabet::Numbers
        };
        declared.map_or(used, |declared| declared.min(used))
    }

    /// For values that are read as the code runs, which may go into any variable. Flags are not read.
    pub fn smallest(&self) -> Alphabet {
        let all = self.alphabets.values().copied();
        all.filter(|&each| each != Alphabet::Truths)
            .min()
            .unwrap_or(Alphabet::Numbers)
    }
}

fn holds_text(shape: &Shape) -> bool {
    shape
        .kind()
        .is_some_and(|kind| kind.is_string() || holds_text(&shape.item()))
}

fn alphabet(ty: &Type, enums: &BTreeSet<&str>) -> Alphabet {
    const TRUTHS: &str = "bool boolean Boolean _Bool bitset BitSet";
    const LETTERS: &str = "char Character wchar_t byte Byte bytes bytearray short Short u8 i8 u16 i16 \
        uint8_t int8_t uint16_t int16_t Uint8Array Int8Array Uint16Array Int16Array";
    const NATURALS: &str = "unsigned size_t usize u32 u64 u128 uint32_t uint64_t";
    match ty {
        Type::Array(item) | Type::Pointer(item) => alphabet(item, enums),
        Type::Named { name, arguments } => {
            let is_among = |list: &str| {
                name.split(' ')
                    .any(|word| list.split_whitespace().any(|listed| listed == word))
            };
            if is_among(TRUTHS) || enums.contains(&name[..]) {
                Alphabet::Truths
            } else if is_among(LETTERS) {
                Alphabet::Letters
            } else if is_among(NATURALS) {
                Alphabet::Naturals
            } else {
                let inner = arguments.iter().map(|each| alphabet(each, enums));
                inner.min().unwrap_or(Alphabet::Numbers)
            }
        }
    }
}
