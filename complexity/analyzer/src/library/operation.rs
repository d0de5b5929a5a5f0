//! What a library call does, whatever its language calls it.

use super::Kind;

/// The arguments in each comment come after the subject. Those in brackets may be missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Length,
    IsEmpty,
    /// index or key, [default]
    Get,
    /// index or key, value. A map gains the key if it is new.
    Set,
    /// key, value or function: sets the key only if it is new, and gives its value.
    SetIfAbsent,
    /// key, value, function: Java's `merge`.
    Merge,
    /// key: Rust's `entry`, which is the place of that key's value, made if it is new.
    Entry,
    First,
    Last,
    /// The item that [`Operation::Pop`] would take.
    Peek,
    /// item: at the back of a sequence, or wherever it belongs in a set or a heap.
    Push,
    /// item
    PushFront,
    /// Takes the back of a list or a stack, the front of a queue, or the top of a heap.
    Pop,
    PopFront,
    /// index, item
    InsertAt,
    /// index
    RemoveAt,
    /// item or key
    Remove,
    /// from, to
    RemoveRange,
    /// from, [count, items…]: JavaScript's `splice`.
    Splice,
    /// test: keeps the items that pass it.
    Retain,
    /// test: removes the items that pass it.
    RemoveIf,
    /// collection
    Extend,
    Clear,
    /// length, [item]
    Resize,
    /// length, item: sets every item, at a new length.
    Refill,
    /// [from, to], item
    Fill,
    /// index, index; or two places, if it is called as a function with two arguments.
    Swap,
    Reverse,
    /// Moves every item once, in a way that is not followed: a shuffle or a rotation.
    Rearrange,
    /// [comparison or key], in place.
    Sort,
    /// [comparison or key], into a new list.
    Sorted,
    /// The same as `Push` and `Pop`, on a list that is kept as a heap.
    HeapPush,
    HeapPop,
    Heapify,
    /// item or key
    Contains,
    /// item: its first position, or the language's mark for none.
    IndexOf,
    /// item
    LastIndexOf,
    /// item
    CountOf,
    /// key: its position in a sorted list, or the language's mark for none.
    BinarySearch,
    /// key: the first position, or in a tree the first key, that is not below it.
    LowerBound,
    /// key: the first that is above it.
    UpperBound,
    /// key: a neighbor of it in a tree, other than those two.
    Neighbor,
    /// collection: equality or order, item by item.
    Compare,
    /// string: whether the subject starts or ends with it.
    HasAffix,
    Copy,
    /// [length], cut or padded to it.
    CopyOf,
    /// from, [to], copied.
    Slice,
    /// from, [count], copied.
    Substring,
    /// collection…, into a new one.
    Concat,
    /// count
    Repeat,
    /// [separator]: the subject holds the pieces.
    Join,
    /// collection: the subject is the separator.
    JoinWith,
    /// [separator]
    Split,
    /// A new string of the same length, such as the subject in capitals.
    Recase,
    /// A new string that is no longer than the subject.
    Trim,
    /// old, new: a new string.
    Replace,
    /// One pass over the subject, for a value that is not followed: a hash, or `isdigit`.
    Scan,
    /// `strlen`: the length, found by a pass over the subject.
    Measure,
    /// string: `strcpy`.
    Overwrite,
    /// string: `strcat`, which first finds the end of the subject.
    Catenate,
    /// A block of memory is set or copied; the last argument is its size.
    Block,
    /// size: `malloc`, which sets no item.
    Allocate,
    /// count, size: `calloc`.
    AllocateZeroed,
    /// A new collection of the items of the subject, or an empty one if there is no subject.
    Collect(Kind),
    /// Rust's and Java's `collect`, whose kind is the declared type or else a list.
    CollectAsDeclared,
    /// A new collection whose items are the arguments.
    Of(Kind),
    /// A new, empty collection, whatever the arguments are.
    Empty(Kind),
    /// How often each item occurs, as a hash map.
    Tally,
    /// The subject as a string.
    ToText,
    /// The subject, a number, in base 2.
    ToBinary,
    /// A string made from all the arguments.
    Format,
    Sum,
    /// Of the subject's items, or of all the arguments if there are several.
    Min,
    Max,
    /// The subject's items, one at a time.
    Iterate,
    Keys,
    Values,
    /// Each key with its value.
    Entries,
    /// C++'s `begin()`.
    Begin,
    /// C++'s `end()`.
    End,
    /// As a function: [start], end, [step].
    Range,
    /// As a function: start, last.
    RangeInclusive,
    /// function. In Python the function comes first, and then the subject.
    Map,
    /// test. In Python the test comes first.
    Filter,
    /// function, which gives an optional value.
    FilterMap,
    /// function, which gives a sequence.
    FlatMap,
    Flatten,
    /// [first index]
    Enumerate,
    /// sequence…
    Zip,
    Reversed,
    /// count
    Skip,
    /// count
    Take,
    /// count
    StepBy,
    /// length
    Windows,
    /// length
    Chunks,
    /// function
    ForEach,
    /// function and [first value], in either order. In Python the function comes first.
    Reduce,
    /// [test]: how many items there are, or how many pass it.
    Count,
    /// [test]
    Any,
    /// [test]
    All,
    /// test: the first item that passes it.
    Find,
    /// test: the position of that item.
    Position,
    /// [default]: the next item of an iterator.
    Next,
    /// The same, without moving on.
    PeekNext,
    HasNext,
    /// count: the item after that many others.
    Nth,
    /// sequence…: the items of each in turn.
    Chain,
    /// test: the items before the first that fails it.
    TakeWhile,
    /// The running totals.
    Accumulate,
    /// sequence: every pair of an item of the subject and one of that.
    Product,
    /// count: every choice of that many items.
    Combinations,
    /// [index]: the number of a letter.
    CodeAt,
    /// item: how the subject compares with it.
    IsLess,
    IsGreater,
    IsAtLeast,
    /// divisor
    IsMultiple,
    /// width: a new string that is at least that long.
    Pad,
    /// length: drops the items past it.
    Shorten,
    /// collection: moves all its items to the end of the subject.
    MoveAll,
    /// collection: sets each item of the subject to that one's.
    CopyFrom,
    /// from, to: a part that is not copied.
    SubList,
    /// item: one push and one pop.
    HeapReplace,
    /// item: into its place in a sorted list.
    InsertSorted,
    /// [value]: a map with the items of the subject as its keys.
    FromKeys,
    /// function: the value of an optional subject, or else what that gives.
    OrElseCall,
    /// function: runs it on the value of an optional subject, if there is one.
    Modify,
    /// Rust's `Err`, which is read as an optional value that is absent.
    Failure,
    /// format, values…: `sprintf`.
    WriteText,
    /// A regular expression and a string, in either order.
    Matches,
    /// regular expression, new: a new string.
    ReplaceMatches,
    Math(Math),
    /// The subject itself: `unwrap`, `as_str`, `intValue`.
    Same,
    /// default: the value of an optional subject, or else that.
    OrElse,
    /// The value of an optional subject, which is left without one.
    TakeOut,
    /// default, function: the function of an optional subject's value, or else the default.
    MapOr,
    /// Whether an optional subject has a value.
    IsPresent,
    IsAbsent,
    /// A string or a number, as a whole number.
    ToWhole,
    ToReal,
    /// C's `sizeof`.
    SizeOf,
    /// Writes all its arguments.
    Print,
    /// Gives a number or a line from outside.
    Read,
    /// Sets the arguments that are places, from outside.
    ReadInto,
    Random,
    /// Ends the program.
    Exit,
    /// One step, which changes nothing that is followed and gives a value that is not followed.
    Step,
    /// Library code whose cost is not modelled, but is more than one step.
    Unmodelled,
}

/// A function of numbers. A method's receiver is its first argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Math {
    Abs,
    Sqrt,
    Cbrt,
    WholeSqrt,
    /// To base e, or to the base of a second argument.
    Log,
    Log2,
    Log10,
    WholeLog2,
    Pow,
    /// base, exponent, modulus
    ModularPow,
    Floor,
    Ceil,
    FloorDiv,
    CeilDiv,
    /// The quotient and the remainder.
    DivMod,
    SaturatingSub,
    AbsDiff,
    /// The remainder that is never below 0.
    FloorMod,
    Midpoint,
    Gcd,
    Factorial,
}
