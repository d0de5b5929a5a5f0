//! Which values each number may have: an interval analysis that keeps a few constants apart.

use std::collections::BTreeSet;

use super::flow::{Expr, HUGE, Id, Reading, Test};
use super::sources::{Source, Sources};
use crate::machine::code::Arithmetic;

/// With more constants than this, only the least is kept.
const MAX_CONSTANTS: usize = 5;
/// A lower limit below this is dropped.
const LOWEST: i64 = -4;

/// Some of the values that a variable may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Piece {
    Exactly(i64),
    /// Any finite number from this one up.
    AtLeast(i64),
    Finite,
    /// A constant that stands for infinity, or what is worked out from one.
    Infinite,
    Null,
    /// The string that is this value.
    Text(Id),
    /// A collection that the code makes.
    Object,
    Anything,
}

type Range = BTreeSet<Piece>;

pub(super) struct Ranges<'a> {
    sources: &'a Sources<'a>,
    of: Vec<Range>,
}

impl Piece {
    pub fn of(constant: i64) -> Piece {
        if constant.unsigned_abs() >= HUGE as u64 {
            Piece::Infinite
        } else {
            Piece::Exactly(constant)
        }
    }

    fn least(self) -> Option<i64> {
        match self {
            Piece::Exactly(least) | Piece::AtLeast(least) => Some(least),
            _ => None,
        }
    }

    fn combined(self, arithmetic: Arithmetic, other: Piece) -> Piece {
        use {Arithmetic::*, Piece::*};
        match (arithmetic, self, other) {
            (_, Text(_) | Object | Anything, _) | (_, _, Text(_) | Object | Anything) => Anything,
            (_, Infinite, _) | (_, _, Infinite) => Anything,
            (Add, Exactly(a), Exactly(b)) => Piece::of(a + b),
            (Subtract, Exactly(a), Exactly(b)) => Piece::of(a - b),
            (Multiply, Exactly(a), Exactly(b)) => Piece::of(a * b),
            (Xor, Exactly(a), Exactly(b)) => Piece::of(a ^ b),
            (Remainder | FloorRemainder, Exactly(a @ 0..), Exactly(b @ 1..)) => Exactly(a % b),
            _ => match (arithmetic, self.least().zip(other.least())) {
                (Add, Some((a, b))) if a + b >= LOWEST => AtLeast((a + b).min(HUGE)),
                (Multiply, Some((0.., 0..))) => AtLeast(0),
                (Min | Max, Some((a, b))) => AtLeast(a.min(b)),
                _ => Finite,
            },
        }
    }

    fn is_below(self, other: Piece) -> Option<bool> {
        use Piece::*;
        match (self, other) {
            (Exactly(a), Exactly(b)) => Some(a < b),
            (AtLeast(a), Exactly(b)) if a >= b => Some(false),
            (Exactly(a), AtLeast(b)) if a < b => Some(true),
            _ => None,
        }
    }

    fn equals(self, other: Piece) -> Option<bool> {
        use Piece::*;
        match (self.min(other), self.max(other)) {
            (Exactly(a), Exactly(b)) => Some(a == b),
            (Exactly(a), AtLeast(b)) => (a < b).then_some(false),
            (Text(a), Text(b)) => Some(a == b),
            (Null, Null) => Some(true),
            (_, Anything | AtLeast(_) | Finite) | (Infinite, Infinite) | (Object, Object) => None,
            // What is given may be a string.
            (Finite, Text(_)) => None,
            _ => Some(false),
        }
    }

    fn is_true(self) -> Option<bool> {
        match self {
            Piece::Exactly(0) | Piece::Null => Some(false),
            Piece::Exactly(_) | Piece::AtLeast(1..) | Piece::Infinite => Some(true),
            _ => None,
        }
    }
}

impl<'a> Ranges<'a> {
    /// `given` has the values of an input. `keeps` says which values a read can give.
    pub fn new(
        sources: &'a Sources<'a>,
        given: &dyn Fn(&Source) -> Piece,
        keeps: &dyn Fn(Id, Piece) -> bool,
    ) -> Ranges<'a> {
        let count = sources.flow.values.len();
        let mut ranges = Ranges {
            sources,
            of: vec![Range::new(); count],
        };
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for id in 0..count {
                let mut range = ranges.step(id, given);
                range.retain(|&piece| keeps(id, piece));
                range.extend(&ranges.of[id]);
                let range = widened(range);
                has_grown |= range != ranges.of[id];
                ranges.of[id] = range;
            }
        }
        ranges
    }

    pub fn of(&self, id: Id) -> &Range {
        &self.of[id]
    }

    fn step(&self, id: Id, given: &dyn Fn(&Source) -> Piece) -> Range {
        let (flow, value) = (self.sources.flow, &self.sources.flow.values[id]);
        let both = |arithmetic, a: &Range, b: &Range| {
            let pairs = a.iter().flat_map(|a| b.iter().map(move |b| (a, b)));
            Range::from_iter(pairs.map(|(a, b)| a.combined(arithmetic, *b)))
        };
        let only = match &value.expr {
            _ if let Some(constant) = flow.constant(id) => Piece::of(constant),
            Expr::Text(_) => Piece::Text(id),
            Expr::Null => Piece::Null,
            Expr::Literal(..) | Expr::Array(_) | Expr::Tuple(_) => Piece::Object,
            Expr::Read(Reading::Length | Reading::Has | Reading::Added, ..) => Piece::AtLeast(0),
            Expr::Offset(base, offset) => {
                return both(
                    Arithmetic::Add,
                    &self.of[*base],
                    &[Piece::of(*offset)].into(),
                );
            }
            Expr::Computed(arithmetic, operands) if let [a, b] = operands[..] => {
                return both(*arithmetic, &self.of[a], &self.of[b]);
            }
            Expr::Phi(_) | Expr::Returned => {
                let inputs = value.inputs.iter();
                return inputs
                    .flat_map(|input| &self.of[input.1])
                    .copied()
                    .collect();
            }
            _ => {
                let pieces = self.sources.of(id).iter().flat_map(|source| match *source {
                    Source::Value(from) if from == id => [Piece::Anything].into(),
                    Source::Value(from) => self.of[from].clone(),
                    Source::Given(..) => [given(source)].into(),
                });
                return pieces.collect();
            }
        };
        [only].into()
    }

    /// How `test` comes out if `read` gives `piece`, where that is sure.
    pub fn outcome(&self, test: Test, read: Id, piece: Piece) -> Option<bool> {
        let (Test::Less(a, b) | Test::Equal(a, b)) = test else {
            return piece.is_true();
        };
        let other = if a == read { b } else { a };
        let is_top = self.sources.flow.constant(other) >= Some(HUGE);
        let is_finite = matches!(piece, Piece::Exactly(_) | Piece::AtLeast(_) | Piece::Finite);
        let outcomes = self.of[other].iter().map(|&other| match test {
            Test::Less(..) if is_top && is_finite => Some(a == read),
            Test::Less(..) if a == read => piece.is_below(other),
            Test::Less(..) => other.is_below(piece),
            _ => piece.equals(other),
        });
        outcomes.reduce(|a, b| a.filter(|_| a == b)).flatten()
    }
}

fn widened(mut range: Range) -> Range {
    let constants = range
        .iter()
        .filter(|piece| matches!(piece, Piece::Exactly(_)));
    if constants.count() > MAX_CONSTANTS {
        let least = range.iter().filter_map(|piece| piece.least()).min();
        range.insert(
            least
                .filter(|&it| it >= LOWEST)
                .map_or(Piece::Finite, Piece::AtLeast),
        );
    }
    let is_any = range.contains(&Piece::Finite);
    let open = range
        .iter()
        .find(|piece| matches!(piece, Piece::AtLeast(_)))
        .copied();
    range.retain(|&piece| match piece.least() {
        Some(least) => {
            !is_any && open.is_none_or(|open| piece == open || Some(least) < open.least())
        }
        None => true,
    });
    range
}
