//! What each operation costs on each kind of subject.
//!
//! Comparing, hashing or moving one item is one step. The sources are listed with each language.

use complexity_syntax::tree::Language;

use super::{Kind, Math, Operation};

/// In the comments, k is the length of the subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cost {
    Constant,
    /// Constant on average over all the calls: a buffer that doubles.
    Amortised,
    /// Constant on average over the keys: a hash table.
    Hashed,
    /// log k
    Logarithmic,
    /// k
    Linear,
    /// k log k
    Linearithmic,
    /// One step for each item up to the first that decides the answer, so k at most.
    Search,
    /// k at most, and less in some libraries or on some data.
    AtMostLinear,
    /// One step for each item from the index to the end.
    Shift,
    /// One step for each item between the index and the nearer end.
    Seek,
    /// The length of the result.
    Result,
    /// The length of the argument, or the number of items that it names.
    Argument,
    /// One insertion into the subject for each item of the argument.
    Insertions,
    /// The logarithm of a number among the arguments: the exponent, or the smaller for a gcd.
    Digits,
    /// Nothing until its items are asked for, and then one step for each.
    Lazy,
    Unknown,
}

/// The cost of `operation` on a subject of this kind, apart from any function that it calls back.
pub(crate) fn cost(language: Language, operation: Operation, subject: Kind) -> Cost {
    use Operation::*;
    let keyed = match subject {
        _ if subject.is_hashed() => Some(Cost::Hashed),
        _ if subject.is_tree() => Some(Cost::Logarithmic),
        _ => None,
    };
    let has_two_ends = matches!(subject, Kind::Linked | Kind::Deque | Kind::Queue);
    match operation {
        Get | Set if subject == Kind::Linked => Cost::Seek,
        Swap if subject == Kind::Linked => Cost::AtMostLinear,
        Get | Set if subject == Kind::Deque && language == Language::Python => Cost::Seek,
        Get | Set | SetIfAbsent | Merge | Entry => keyed.unwrap_or(Cost::Constant),
        First | Last | Peek if subject.is_tree() => Cost::Logarithmic,
        Push | Pop | PopFront if subject == Kind::Heap => Cost::Logarithmic,
        HeapPush | HeapPop => Cost::Logarithmic,
        Push => keyed.unwrap_or(Cost::Amortised),
        Pop => keyed.unwrap_or(Cost::Constant),
        PushFront | PopFront if has_two_ends => Cost::Amortised,
        PushFront | PopFront => keyed.unwrap_or(Cost::Linear),
        InsertAt | RemoveAt if subject == Kind::Linked && language == Language::Cpp => {
            Cost::Constant
        }
        InsertAt | RemoveAt if has_two_ends => Cost::Seek,
        InsertAt | RemoveAt | RemoveRange | Splice => Cost::Shift,
        CountOf | Remove if subject == Kind::TreeBag => Cost::AtMostLinear,
        Clear => Cost::AtMostLinear,
        Split | Trim if language == Language::Rust => Cost::AtMostLinear,
        BinarySearch | LowerBound | UpperBound if subject == Kind::Linked => Cost::Search,
        // In a list, what the search does not pass is shifted.
        Remove if has_two_ends || subject == Kind::Heap => Cost::Search,
        Remove => keyed.unwrap_or(Cost::Linear),
        Contains | IndexOf | LastIndexOf => keyed.unwrap_or(Cost::Search),
        CountOf => keyed.unwrap_or(Cost::Linear),
        Compare | HasAffix | Any | All | Find | Position => Cost::Search,
        BinarySearch | LowerBound | UpperBound | Neighbor => Cost::Logarithmic,
        Sort | Sorted | Collect(Kind::TreeSet | Kind::TreeMap | Kind::TreeBag) => {
            Cost::Linearithmic
        }
        Extend if subject.is_tree() || subject == Kind::Heap => Cost::Insertions,
        Extend | Overwrite | Block | Resize | Refill | Print => Cost::Argument,
        Retain | RemoveIf | Fill | Reverse | Rearrange | Heapify | Copy | Split | Recase | Trim
        | Replace | Scan | Measure | Collect(_) | CollectAsDeclared | Tally | ToText | Sum
        | Min | Max | ForEach | Reduce | Count => Cost::Linear,
        CopyOf | Slice | Substring | Concat | Repeat | Join | JoinWith | Catenate | Format
        | AllocateZeroed => Cost::Result,
        // JavaScript's arrays do at once what the other languages put off.
        Map | Filter | FlatMap | Flatten
            if language == Language::JavaScript && subject != Kind::Iterator =>
        {
            Cost::Linear
        }
        Iterate | Keys | Values | Entries | Range | RangeInclusive | Map | Filter | FilterMap
        | FlatMap | Flatten | Enumerate | Zip | Reversed | Skip | Take | StepBy | Windows
        | Chunks | Chain | TakeWhile | Accumulate | Product | Combinations => Cost::Lazy,
        Math(self::Math::ModularPow | self::Math::Gcd) | ToBinary => Cost::Digits,
        Math(self::Math::Factorial) => Cost::Argument,
        Length | IsEmpty | First | Last | Peek | Swap | Allocate | Of(_) | Empty(_) | Begin
        | End | Next | Math(_) | Same | OrElse | TakeOut | MapOr | IsPresent | IsAbsent
        | ToWhole | ToReal | Read | ReadInto | Random | Exit | SizeOf | Step => Cost::Constant,
        PeekNext | HasNext | CodeAt | IsLess | IsGreater | IsAtLeast | IsMultiple | SubList
        | Failure => Cost::Constant,
        // The translator writes these as other operations, where it can.
        Nth | Pad | Shorten | MoveAll | CopyFrom | HeapReplace | InsertSorted | FromKeys
        | OrElseCall | Modify | WriteText | Matches | ReplaceMatches => Cost::Unknown,
        Unmodelled => Cost::Unknown,
    }
}

impl Cost {
    /// Completes "`a.sort()` on a list …".
    pub fn described(self) -> &'static str {
        match self {
            Cost::Constant => "takes one step",
            Cost::Amortised => "takes one step, on average over all the calls",
            Cost::Hashed => "takes one step, on average over the keys",
            Cost::Logarithmic => "takes log k steps for k items",
            Cost::Linear => "takes one step for each item",
            Cost::Linearithmic => "takes k log k steps for k items",
            Cost::Search => "takes one step for each item, until the answer is known",
            Cost::AtMostLinear => "takes up to one step for each item",
            Cost::Shift => "moves every item after the place",
            Cost::Seek => "walks to the place from the nearer end",
            Cost::Result => "takes one step for each item of its result",
            Cost::Argument => "takes one step for each item that it is given",
            Cost::Insertions => "takes log k steps for each item that it adds to k others",
            Cost::Digits => "takes one step for each digit of the number",
            Cost::Lazy => "takes one step for each item that is asked for",
            Cost::Unknown => "has no known cost",
        }
    }
}
