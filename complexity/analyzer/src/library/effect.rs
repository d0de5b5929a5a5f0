//! What each operation does to its subject.

use complexity_syntax::tree::Language;

use super::{Kind, Operation};

/// What an operation does to the length of its subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Keeps,
    AddsOne,
    /// Adds one if the key is new.
    MayAddOne,
    RemovesOne,
    /// Removes one if the item is there.
    MayRemoveOne,
    /// Adds the length of the argument.
    AddsAll,
    /// Adds up to the length of the argument.
    MayAddAll,
    MayRemoveAny,
    Empties,
    /// The new length follows from the arguments.
    Sets,
}

impl Operation {
    /// Whether it takes an item out of its subject, or shows one.
    pub fn gives_item(self) -> bool {
        use Operation::*;
        matches!(
            self,
            Get | First | Last | Pop | PopFront | HeapPop | RemoveAt | SetIfAbsent | Entry
        )
    }

    pub fn effect(self, subject: Kind) -> Effect {
        use Operation::*;
        match self {
            Push | Set | SetIfAbsent | Merge | Entry if subject.is_unique() => Effect::MayAddOne,
            Extend if subject.is_unique() => Effect::MayAddAll,
            Push | PushFront | InsertAt | HeapPush => Effect::AddsOne,
            Pop | PopFront | RemoveAt | HeapPop => Effect::RemovesOne,
            Remove => Effect::MayRemoveOne,
            Extend | Catenate => Effect::AddsAll,
            Retain | RemoveIf => Effect::MayRemoveAny,
            Clear => Effect::Empties,
            Resize | Refill | RemoveRange | Splice | Overwrite => Effect::Sets,
            _ => Effect::Keeps,
        }
    }
}

/// What an operation turns out to be, once the kind of its subject is known.
pub(crate) fn on_kind(operation: Operation, kind: Kind) -> Operation {
    match operation {
        Operation::RemoveAt if kind.is_unique() => Operation::Remove,
        Operation::InsertAt if kind.is_map() => Operation::Set,
        Operation::First if kind == Kind::Heap => Operation::Last,
        other => other,
    }
}

/// Whether `+=` changes a collection of this kind, and does not make a new one.
pub(crate) fn grows_in_place(language: Language, kind: Kind) -> bool {
    match language {
        Language::Cpp | Language::Rust => kind.is_string(),
        _ => kind != Kind::Text,
    }
}

/// Whether adding a number to a collection of this kind skips that many of its items.
pub(crate) fn is_pointer(language: Language, kind: Kind) -> bool {
    language == Language::Cpp && matches!(kind, Kind::List | Kind::Text)
}
