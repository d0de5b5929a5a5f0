//! The code as a control-flow graph in static single assignment form, with its calls inlined.
//!
//! Each value is defined once, in one block. A loop or a recursion is a *region*, whose body stands
//! for any pass or call. Blocks are numbered so that those of a region are next to each other.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use complexity_syntax::Span;

use crate::library::{Kind, Operation};
use crate::machine::code::{Arithmetic, RoutineId, Var};

/// An index into [`Flow::values`].
pub(super) type Id = usize;
pub(super) type BlockId = usize;
pub(super) type RegionId = usize;

/// A constant this large stands for infinity when it is the blank value of a table.
pub(super) const HUGE: i64 = 999_999;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Expr {
    Whole(i64),
    Text(Rc<str>),
    Null,
    Routine(RoutineId),
    Input(Var),
    /// A value plus a constant.
    Offset(Id, i64),
    Computed(Arithmetic, Vec<Id>),
    Tuple(Vec<Id>),
    /// A part of a tuple, or of a short list that never changes.
    Part(Id, i64),
    /// The keys, the values or the entries of a map.
    Listing(Listing, Id),
    /// What a variable holds where paths meet: the value of one of its `inputs`.
    Phi(Var),
    /// What a recursive call leaves behind: the value of one of its `inputs`.
    Returned,
    /// A new collection with these items.
    Literal(Kind, Vec<Id>),
    /// A new list of this length.
    Array(Id),
    /// table, key
    Read(Reading, Id, Id),
    /// An item that is taken out of this collection.
    Taken(Id),
    /// A number that is read from outside.
    Outside,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Listing {
    Keys,
    Values,
    Entries,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reading {
    Cell,
    /// What a loop finds at a position.
    Item,
    /// The same, among the keys of a map.
    Key,
    /// Above 0 if the key is there, and otherwise 0.
    Has,
    /// Whether adding the key made the set grow.
    Added,
    Length,
    First,
    Last,
}

pub(super) struct Value {
    pub expr: Expr,
    /// The block that defines it, or the latest that defines one of its operands.
    pub block: BlockId,
    /// The first variable with a name that holds it.
    pub name: Option<Var>,
    /// The values that it may be, each with the block that it comes from.
    pub inputs: Vec<(BlockId, Id)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Test {
    Less(Id, Id),
    /// A constant is on the right.
    Equal(Id, Id),
    Truth(Id),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fact {
    Outcome(Test, bool),
    /// This table has been read or written at this key.
    Indexed(Id, Id),
    /// This one of [`Flow::effects`] has happened.
    Done(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Start {
    /// Where paths meet, or the code begins.
    #[default]
    Join,
    /// The test at this site came out this way.
    Branch(Test, bool, usize),
    /// Any pass or call of its region.
    Head,
    /// This region has just been left.
    Exit(RegionId),
    /// A recursive call has returned.
    Return,
}

#[derive(Clone, Default)]
pub(super) struct Block {
    pub start: Start,
    /// The innermost that it is in.
    pub region: Option<RegionId>,
    pub from: Vec<BlockId>,
    /// The blocks of which one surely comes next, and to which only this one leads.
    pub next: Vec<BlockId>,
    /// What holds at its end.
    pub facts: Vec<Fact>,
    /// The reads since the last loop or recursive call, which cannot have been made again since.
    pub recent: Vec<Id>,
    /// Whether no loop and no recursive call lies between it and the head of its region.
    pub is_early: bool,
}

pub(super) struct Region {
    pub span: Span,
    pub is_recursion: bool,
    /// Whether it is the loop inside a call of the library, such as a copy.
    pub is_library: bool,
    pub entry: BlockId,
    pub head: BlockId,
    pub last: BlockId,
    /// The blocks at whose ends another pass or call begins.
    pub again: Vec<BlockId>,
    /// The last blocks of the paths that leave it.
    pub ends: Vec<BlockId>,
    /// The collections that are known to have an item at its entry.
    pub nonempty: Vec<Id>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Change {
    /// An item of a literal.
    Start(Id),
    /// `old` is what the cell held, if that had been read.
    Set {
        key: Id,
        value: Id,
        old: Option<Id>,
    },
    /// Sets the key only if it is new.
    Default {
        key: Id,
        value: Id,
    },
    Add(Id),
    /// Every item becomes the value, or a copy of its own.
    Fill {
        value: Id,
        is_copied: bool,
    },
    Remove(Id),
    /// `is_sure` if the code cannot get past this with an empty collection.
    Take {
        item: Id,
        is_sure: bool,
        is_first: bool,
    },
    Clear,
    Reorder,
}

pub(super) struct Effect {
    pub block: BlockId,
    pub span: Span,
    pub table: Id,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Work {
    Library(Operation),
    /// Sets every item of a new array.
    Make,
    /// Goes through a value and all that it holds.
    Whole,
}

pub(super) struct Charge {
    pub block: BlockId,
    pub span: Span,
    pub subject: Id,
    pub work: Work,
}

/// An assignment to a variable that has a name.
pub(super) struct Assignment {
    pub block: BlockId,
    pub var: Var,
    pub old: Id,
    pub new: Id,
}

#[derive(Default)]
pub(super) struct Flow {
    pub values: Vec<Value>,
    interned: BTreeMap<Expr, Id>,
    pub blocks: Vec<Block>,
    pub regions: Vec<Region>,
    pub effects: Vec<Effect>,
    pub charges: Vec<Charge>,
    pub assignments: Vec<Assignment>,
    /// The blocks before this one only set up the globals.
    pub first: BlockId,
    pub ends: Vec<BlockId>,
}

impl Expr {
    pub fn operands(&self) -> Vec<Id> {
        match self {
            Expr::Offset(only, _) | Expr::Part(only, _) | Expr::Listing(_, only) => vec![*only],
            Expr::Computed(_, all) | Expr::Tuple(all) => all.clone(),
            _ => Vec::new(),
        }
    }
}

impl Change {
    /// What it puts into the collection.
    pub fn value(self) -> Option<Id> {
        match self {
            Change::Start(value)
            | Change::Add(value)
            | Change::Set { value, .. }
            | Change::Default { value, .. }
            | Change::Fill { value, .. } => Some(value),
            _ => None,
        }
    }

    pub fn key(self) -> Option<Id> {
        match self {
            Change::Set { key, .. } | Change::Default { key, .. } => Some(key),
            _ => None,
        }
    }
}

impl Region {
    pub fn contains(&self, block: BlockId) -> bool {
        (self.head..=self.last).contains(&block)
    }
}

impl Block {
    pub fn outcomes(&self) -> impl Iterator<Item = (Test, bool)> {
        self.facts.iter().filter_map(|fact| match *fact {
            Fact::Outcome(test, holds) => Some((test, holds)),
            _ => None,
        })
    }

    pub fn knows(&self, test: Test, holds: bool) -> bool {
        self.facts.contains(&Fact::Outcome(test, holds))
    }
}

impl Flow {
    pub fn expr(&self, id: Id) -> &Expr {
        &self.values[id].expr
    }

    /// A value that differs from every other.
    pub fn define(&mut self, expr: Expr, block: BlockId) -> Id {
        self.values.push(Value {
            expr,
            block,
            name: None,
            inputs: Vec::new(),
        });
        self.values.len() - 1
    }

    /// A value that depends only on its operands, so that equal expressions are one value.
    pub fn pure(&mut self, expr: Expr) -> Id {
        if let Some(&known) = self.interned.get(&expr) {
            return known;
        }
        let blocks = expr.operands().into_iter().map(|id| self.values[id].block);
        let id = self.define(expr.clone(), blocks.max().unwrap_or(0));
        self.interned.insert(expr, id);
        id
    }

    pub fn plus(&mut self, id: Id, more: i64) -> Id {
        match self.split(id) {
            (None, offset) => self.pure(Expr::Whole(offset.saturating_add(more))),
            (Some(base), offset) if offset.saturating_add(more) == 0 => base,
            (Some(base), offset) => self.pure(Expr::Offset(base, offset.saturating_add(more))),
        }
    }

    /// A value as another plus a constant.
    pub fn split(&self, id: Id) -> (Option<Id>, i64) {
        match *self.expr(id) {
            Expr::Whole(whole) => (None, whole),
            Expr::Offset(base, offset) => (Some(base), offset),
            _ => (Some(id), 0),
        }
    }

    /// `a − b`, if that is a constant.
    pub fn gap(&self, a: Id, b: Id) -> Option<i64> {
        let (a, b) = (self.split(a), self.split(b));
        (a.0 == b.0).then(|| a.1.saturating_sub(b.1))
    }

    /// A string of one character counts as that character.
    pub fn constant(&self, id: Id) -> Option<i64> {
        match self.expr(id) {
            Expr::Whole(whole) => Some(*whole),
            Expr::Text(text) if text.chars().count() == 1 => {
                text.chars().next().map(|only| u32::from(only).into())
            }
            _ => None,
        }
    }

    pub fn is_constant(&self, id: Id) -> bool {
        matches!(self.expr(id), Expr::Whole(_) | Expr::Text(_) | Expr::Null)
    }

    /// The least that a number can be, by the tests that lead to `block`.
    pub fn least(&self, id: Id, block: BlockId) -> Option<i64> {
        let (Some(base), offset) = self.split(id) else {
            return self.constant(id);
        };
        let is_length = matches!(self.expr(base), Expr::Read(Reading::Length, ..));
        let limits = self.blocks[block].outcomes().map(|outcome| match outcome {
            (Test::Less(low, it), true) if it == base => self.constant(low)?.checked_add(1),
            (Test::Less(it, low), false) | (Test::Equal(it, low), true) if it == base => {
                self.constant(low)
            }
            (Test::Equal(it, zero), false) if it == base && is_length => {
                (self.constant(zero) == Some(0)).then_some(1)
            }
            (Test::Truth(it), true) if it == base && is_length => Some(1),
            _ => None,
        });
        let least = limits.chain([is_length.then_some(0)]).flatten().max()?;
        Some(least.saturating_add(offset))
    }

    /// The regions around `block`, from the outermost in.
    pub fn around(&self, block: BlockId) -> impl Iterator<Item = &Region> {
        self.regions
            .iter()
            .filter(move |region| region.contains(block))
    }

    /// Whether a run can go from `block` to another pass of the loop that it is in.
    pub fn may_go_round(&self, block: BlockId, region: &Region) -> bool {
        let mut leads_round = BTreeSet::from_iter(region.again.iter().copied());
        for later in (block + 1..=region.last).rev() {
            if leads_round.contains(&later) {
                leads_round.extend(&self.blocks[later].from);
            }
        }
        leads_round.contains(&block)
    }

    /// What a value of the head of a region is when the region goes on from `block`.
    pub fn input_from(&self, phi: Id, block: BlockId) -> Option<Id> {
        let inputs = &self.values[phi].inputs;
        inputs
            .iter()
            .find(|each| each.0 == block)
            .map(|each| each.1)
    }
}
