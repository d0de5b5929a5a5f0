//! What is known on one path through the code.

use std::collections::BTreeMap;
use std::rc::Rc;

use complexity_math::Growth;

use super::contents::Knowledge;
use super::facts::Facts;
use super::heap::{Heap, NodeId};
use super::poly::{Poly, Symbol};
use crate::library::{Kind, Operation};
use crate::machine::code::{Arithmetic, Orders, RoutineId, Var};

/// An index into the list of [`Object`]s.
pub(crate) type ObjectId = usize;

/// The most characters that one item has when it is written out.
pub(crate) const ITEM_WIDTH: i128 = 32;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum SymbolicValue {
    #[default]
    Null,
    Whole(Poly),
    /// A real number: a numerator, and a positive denominator.
    Fraction(Poly, i128),
    /// An item of data, of which nothing is known but that it is small.
    Data,
    /// The same, fresh from this place in a table.
    Cell(Cell),
    /// The same, worked out from such items and from numbers.
    Derived(Arithmetic, Vec<SymbolicValue>),
    /// Anything at all, which may be a collection of any length.
    Anything,
    Object(ObjectId),
    /// A node of a list or a tree, or null.
    Node(NodeId),
    Tuple(Vec<SymbolicValue>),
    Routine(RoutineId),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cell {
    pub table: ObjectId,
    pub key: Vec<Poly>,
}

/// What never changes about a collection.
#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub kind: Kind,
    /// The collections that it has been an item of.
    pub holders: Vec<ObjectId>,
    /// Whether it was read out of one of those, so that it may be any of its items.
    pub is_row: bool,
    /// Whether it may be another name for some other object.
    pub is_uncertain: bool,
    /// Whether it was made by listing its items, and not by giving its length.
    pub is_literal: bool,
    /// Whether it was made outside every loop and recursion, and so only once.
    pub is_made_once: bool,
    /// For a slice, the collection that it was cut from, and where it starts there.
    pub cut_from: Option<(ObjectId, Poly)>,
    /// For the keys or the entries of a map with uneven rows, which of the two, and the map.
    pub listing: Option<(Operation, ObjectId)>,
    /// For a row, where it was read.
    pub cell: Option<Cell>,
    /// For a string, the numbers that were written into it.
    pub spelled: Vec<Poly>,
}

/// What does change.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Contents {
    pub length: Poly,
    pub items: Items,
    /// How many of its items are true or not 0, if that is followed.
    pub marks: Option<Poly>,
    /// The first and the last of a run of whole numbers that are all keys of it.
    pub keys: Option<(i128, i128)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Items {
    None,
    Data,
    Rows(Kind, Width, Box<Items>),
    Anything,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Width {
    Exactly(Poly),
    AtMost(i128),
    /// Each has its own, and none is there twice. Of an input, with this many rows and items in all.
    Uneven {
        rows: Poly,
        total: Poly,
    },
    Unknown,
}

/// Something that surely happened to a table on this path.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Event {
    /// The cell was found to be, or not to be, a constant. Null and absence are `None`.
    Tested(Cell, Option<i128>, bool),
    /// The cell was set, to a constant or to something else.
    Stored(Cell, Option<i128>),
    /// The two are in one of these orders. It is forgotten when either may have changed.
    Compared(Side, Side, Orders),
    /// This many items of a part of a collection are in one of these orders to the value.
    Filtered {
        part: (ObjectId, Poly, Poly),
        pivot: SymbolicValue,
        orders: Orders,
        count: Poly,
    },
    /// A loop set the cells from `cell` on, `stride` apart, to `value`.
    Marked {
        cell: Cell,
        stride: Poly,
        value: i128,
    },
    Contents(Knowledge),
}

/// The calls that one place makes to the function that is being analysed.
#[derive(Clone, Debug)]
pub(crate) struct Recursion {
    pub site: usize,
    /// The state in which the callee starts, for each path to the call.
    pub starts: Vec<State>,
    /// How many there are at most, if that is known.
    pub times: Option<Poly>,
    /// Whether there are exactly that many.
    pub is_certain: bool,
    /// The number of the pass, if it is in a loop.
    pub pass: Option<Symbol>,
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    /// A variable that is missing is null.
    pub variables: BTreeMap<Var, SymbolicValue>,
    pub contents: BTreeMap<ObjectId, Contents>,
    pub heap: Heap,
    pub facts: Facts,
    /// The steps so far, since the start of the pass or the call that is being analysed.
    pub most: Growth,
    pub least: Growth,
    pub events: Vec<Event>,
    pub recursions: Vec<Recursion>,
}

impl State {
    pub fn new() -> State {
        State {
            variables: BTreeMap::new(),
            contents: BTreeMap::new(),
            heap: Heap::default(),
            facts: Vec::new(),
            most: Growth::one(),
            least: Growth::one(),
            events: Vec::new(),
            recursions: Vec::new(),
        }
    }

    /// The same knowledge, with nothing done yet.
    pub fn restarted(&self) -> State {
        State {
            variables: self.variables.clone(),
            contents: self.contents.clone(),
            heap: self.heap.clone(),
            facts: self.facts.clone(),
            ..State::new()
        }
    }

    pub fn is_same_place(&self, other: &State) -> bool {
        self.variables == other.variables
            && self.contents == other.contents
            && self.heap == other.heap
            && self.facts == other.facts
            && self.events == other.events
    }

    pub fn get(&self, var: Var) -> SymbolicValue {
        self.variables.get(&var).cloned().unwrap_or_default()
    }

    pub fn set(&mut self, var: Var, value: SymbolicValue) {
        self.events.retain(|event| match event {
            Event::Compared(a, b, _) => ![a, b].contains(&&Side::Var(var)),
            Event::Contents(Knowledge::Read { key, .. }) => *key != Side::Var(var),
            _ => true,
        });
        match value {
            SymbolicValue::Null => self.variables.remove(&var),
            value => self.variables.insert(var, value),
        };
    }

    pub fn length(&self, object: ObjectId) -> Poly {
        self.contents[&object].length.clone()
    }

    pub fn items(&self, object: ObjectId) -> Items {
        self.contents[&object].items.clone()
    }

    pub fn spend(&mut self, most: &Growth, least: &Growth) {
        self.most = self.most.plus(most);
        self.least = self.least.plus(least);
    }
}

impl SymbolicValue {
    pub fn constant(value: i128) -> SymbolicValue {
        SymbolicValue::Whole(Poly::constant(value))
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.whole().and_then(Poly::as_constant)
    }

    pub fn whole(&self) -> Option<&Poly> {
        match self {
            SymbolicValue::Whole(poly) => Some(poly),
            _ => None,
        }
    }

    pub fn fraction(&self) -> Option<(&Poly, i128)> {
        match self {
            SymbolicValue::Whole(poly) => Some((poly, 1)),
            SymbolicValue::Fraction(top, bottom) => Some((top, *bottom)),
            _ => None,
        }
    }

    /// Whether it surely is no collection, and holds none.
    pub fn is_small(&self) -> bool {
        match self {
            SymbolicValue::Tuple(parts) => parts.iter().all(SymbolicValue::is_small),
            other => !matches!(
                other,
                SymbolicValue::Anything | SymbolicValue::Object(_) | SymbolicValue::Routine(_)
            ),
        }
    }

    pub fn objects(&self) -> Vec<ObjectId> {
        match self {
            SymbolicValue::Object(object) => vec![*object],
            SymbolicValue::Tuple(parts) => parts.iter().flat_map(SymbolicValue::objects).collect(),
            _ => Vec::new(),
        }
    }
}

impl Items {
    /// What is known of an item that is either.
    pub fn or(&self, other: &Items) -> Items {
        match (self, other) {
            (a, b) if a == b => a.clone(),
            (Items::None, only) | (only, Items::None) => only.clone(),
            (Items::Rows(kind, a, mine), Items::Rows(same, b, theirs)) if kind == same => {
                let width = match (a.limit(), b.limit()) {
                    _ if a == b => a.clone(),
                    (Some(a), Some(b)) => Width::AtMost(a.max(b)),
                    _ => Width::Unknown,
                };
                Items::Rows(*kind, width, Box::new(mine.or(theirs)))
            }
            (Items::Data, rows @ Items::Rows(kind, ..))
            | (rows @ Items::Rows(kind, ..), Items::Data)
                if kind.is_string() =>
            {
                rows.or(&Items::Rows(
                    *kind,
                    Width::AtMost(ITEM_WIDTH),
                    Box::new(Items::Data),
                ))
            }
            _ => Items::Anything,
        }
    }

    /// The same, where a row may now be there several times.
    pub fn repeated(&self) -> Items {
        if self.is_uneven() {
            self.of_unknown_width()
        } else {
            self.clone()
        }
    }

    pub fn is_uneven(&self) -> bool {
        matches!(self, Items::Rows(_, Width::Uneven { .. }, _))
    }

    pub fn of_unknown_width(&self) -> Items {
        match self {
            Items::Rows(kind, _, inner) => {
                Items::Rows(*kind, Width::Unknown, Box::new(inner.of_unknown_width()))
            }
            other => other.clone(),
        }
    }
}

impl Width {
    fn limit(&self) -> Option<i128> {
        match self {
            Width::Exactly(width) => width.as_constant(),
            Width::AtMost(width) => Some(*width),
            Width::Uneven { .. } | Width::Unknown => None,
        }
    }
}

/// What tells one compared value from another.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Side {
    Value(SymbolicValue),
    Text(Rc<str>),
    /// Whatever this holds.
    Var(Var),
}
