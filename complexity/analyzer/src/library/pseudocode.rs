//! The names that textbooks use, in any letter case. Python's and Java's are understood too.

use super::Kind::*;
use super::Math::*;
use super::Operation::*;
use super::Table;
use super::kind::COLLECTIONS;

pub(super) const TABLE: Table = Table {
    types: &[("array", List), ("queue", Queue), ("string", Text)],
    methods: &[
        (COLLECTIONS, "length/0 size/0", Length),
        (&[Stack, List], "push/1", Push),
        (&[Stack, List], "pop/0", Pop),
        (&[Queue, List], "enqueue/1", Push),
        (&[Queue], "dequeue/0", Pop),
    ],
    functions: &[
        ("length/1 size/1", Length),
        ("print write writeln output display", Print),
        ("read readln input/1", ReadInto),
        ("swap exchange", Swap),
        ("sort/1", Sort),
        ("push/2 enqueue/2", Push),
        ("pop/1 dequeue/1", Pop),
        ("lg/1 log/1", Math(Log2)),
        ("ln/1", Math(Log)),
        ("ceiling/1", Math(Ceil)),
        ("trunc/1", ToWhole),
        ("random", Random),
        ("odd/1 even/1", Step),
    ],
    namespaces: "",
};
