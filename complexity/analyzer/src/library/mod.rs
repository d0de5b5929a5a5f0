//! The standard libraries: what each call does, what it costs, and what it does to a length.
//!
//! Each language's file gives its names for the same [`Operation`]s, and says where it is
//! documented. A [`Cost`] follows from the operation and the [`Kind`] of its *subject*: the receiver
//! of a method, or the first argument of a function. A name that is not listed has no known cost.

mod cost;
mod cpp;
mod effect;
mod java;
mod javascript;
mod kind;
mod operation;
mod pseudocode;
mod python;
mod rust;
mod suspect;

pub(crate) use cost::{Cost, cost};
pub(crate) use effect::{Effect, grows_in_place, is_pointer, on_kind};
pub(crate) use kind::Kind;
pub(crate) use operation::{Math, Operation};
pub(crate) use suspect::{
    is_same_name, is_unlisted_collection, makes_record, only_looks, sounds_like_demo, sounds_slow,
};

use complexity_syntax::tree::Language;

/// Names with a space between them. `add/2` is `add` with exactly two arguments.
type Names = &'static str;

/// One language's names. The first row that fits is the one that holds.
struct Table {
    types: &'static [(Names, Kind)],
    /// The first kind of a row is the one assumed for a receiver whose kind is not known.
    methods: &'static [(&'static [Kind], Names, Operation)],
    /// With the last part of the namespace, where one is needed: `Arrays.sort`.
    functions: &'static [(Names, Operation)],
    /// Whatever is called through one of these is library code, listed or not.
    namespaces: Names,
}

/// A fragment may not show which of the languages with braces it is in.
fn tables(language: Language) -> &'static [&'static Table] {
    match language {
        Language::CFamily => &[&java::TABLE, &cpp::TABLE, &javascript::TABLE],
        Language::Cpp => &[&cpp::TABLE],
        Language::Java => &[&java::TABLE],
        Language::JavaScript => &[&javascript::TABLE],
        Language::Python => &[&python::TABLE],
        Language::Rust => &[&rust::TABLE],
        Language::Pseudocode => &[&pseudocode::TABLE, &python::TABLE, &java::TABLE],
    }
}

fn is_listed(language: Language, names: Names, name: &str, arguments: usize) -> bool {
    let is_same = |listed: &str| {
        listed == name || (language == Language::Pseudocode && listed.eq_ignore_ascii_case(name))
    };
    names
        .split_ascii_whitespace()
        .any(|listed| match listed.split_once('/') {
            Some((listed, count)) => is_same(listed) && count.parse() == Ok(arguments),
            None => is_same(listed),
        })
}

/// The kind of collection that a type or a constructor of this name makes.
pub(crate) fn kind_named(language: Language, name: &str) -> Option<Kind> {
    let mut rows = tables(language).iter().flat_map(|table| table.types);
    rows.find(|(names, _)| is_listed(language, names, name, 0))
        .map(|&(_, kind)| kind)
}

/// What `receiver.name(…)` does, and the kind of its receiver, which is a guess if none was given.
pub(crate) fn method(
    language: Language,
    receiver: Option<Kind>,
    name: &str,
    arguments: usize,
) -> Option<(Operation, Kind)> {
    let mut rows = tables(language).iter().flat_map(|table| table.methods);
    rows.find(|(kinds, names, _)| {
        receiver.is_none_or(|kind| kinds.contains(&kind))
            && is_listed(language, names, name, arguments)
    })
    .map(|&(kinds, _, operation)| (operation, receiver.unwrap_or(kinds[0])))
}

/// What the function at `path` does: `["len"]`, `["heapq", "heappush"]`, `["System", "out", "print"]`.
///
/// C++ passes a range as two arguments, `v.begin()` and `v.end()`; count them as one, the subject.
pub(crate) fn function(language: Language, path: &[&str], arguments: usize) -> Option<Operation> {
    let find = |name: &str| {
        let mut rows = tables(language).iter().flat_map(|table| table.functions);
        rows.find(|(names, _)| is_listed(language, names, name, arguments))
            .map(|&(_, operation)| operation)
    };
    match path {
        [] => None,
        [name] => find(name),
        [.., owner, name] => find(&format!("{owner}.{name}"))
            .or_else(|| find(&format!("{owner}.*")))
            .or_else(|| is_open_namespace(owner).then(|| find(name)).flatten())
            .or_else(|| find(name).filter(|found| is_sorting_helper(owner, *found))),
    }
}

/// Courses keep `less` and `swap` in one class for all their sorts, such as `SortUtils`.
fn is_sorting_helper(class: &str, operation: Operation) -> bool {
    use Operation::{IsAtLeast, IsGreater, IsLess, Swap};
    let class = class.trim_end_matches('s');
    (class.ends_with("Util") || class.ends_with("Helper"))
        && matches!(operation, IsLess | IsGreater | IsAtLeast | Swap)
}

/// Whether people also import these functions by their bare names, under which they are listed.
fn is_open_namespace(name: &str) -> bool {
    const OPEN: Names = "Math math std ranges cmp mem heapq bisect collections functools itertools \
        copy random sys process usize isize u8 u16 u32 u64 u128 i32 i64 f32 f64";
    OPEN.split_ascii_whitespace().any(|open| open == name)
}

/// Whether a path that starts with `name` leads into the standard library, or a well-known one.
pub(crate) fn is_namespace(language: Language, name: &str) -> bool {
    tables(language)
        .iter()
        .any(|table| is_listed(language, table.namespaces, name, 0))
}
