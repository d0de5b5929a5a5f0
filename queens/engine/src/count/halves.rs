//! Lists every half-board that stands on a given set of columns.
//!
//! A half is two *bands* of rows: the inner one next to the cut, and the outer one. The placements
//! of each band are found once and filed by their columns. To list the halves, deal the columns
//! out to the two bands in every way, and join the placements that share no diagonal.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use super::LARGEST_FOR_QUEENS;
use super::cut::{Columns, Cut, Mask, REAL};
use crate::bits::{list_subsets, members};

/// The masks in a vector. Groups are short, so a wider one would mostly hold padding.
const LANES: usize = 4;

/// Queens in the rows of one band, none attacking another.
#[derive(Clone, Copy, Default)]
pub(super) struct Placement {
    columns: Columns,
    diagonals: Mask,
    /// Bit d is set if the queen at depth d stands left of the centre.
    pub on_the_left: u32,
}

/// The masks of a band's placements, grouped by the [`rank`] of their columns.
pub(super) struct Band {
    masks: Vec<Mask>,
    starts: Vec<u32>,
}

impl Band {
    /// The band next to the cut, where the queen at depth d stands in one of `allowed[d]`. It
    /// keeps the placements to which `flags` gives some, and marks them with those.
    pub fn inner(cut: Cut, allowed: &[Columns], flags: impl Fn(Placement) -> Option<Mask>) -> Band {
        let mask = |placement: Placement| Some(placement.diagonals | flags(placement)? | REAL);
        Band::new(groups(cut, 0..cut.inner_rows(), allowed, mask), 1)
    }

    /// The rest of the half. Its groups fill whole vectors, with padding that joins nothing.
    pub fn outer(cut: Cut, allowed: &[Columns]) -> Band {
        let mask = |placement: Placement| Some(placement.diagonals);
        Band::new(
            groups(cut, cut.inner_rows()..cut.half(), allowed, mask),
            LANES,
        )
    }

    fn new(groups: Vec<Vec<Mask>>, lanes: usize) -> Band {
        let (mut masks, mut starts) = (Vec::new(), vec![0]);
        for group in groups {
            masks.extend(group);
            masks.resize(masks.len().next_multiple_of(lanes), REAL);
            starts.push(masks.len() as u32);
        }
        Band { masks, starts }
    }

    #[inline(always)]
    fn on(&self, columns: Columns) -> &[Mask] {
        let rank = rank(columns);
        &self.masks[self.starts[rank] as usize..self.starts[rank + 1] as usize]
    }
}

fn groups(
    cut: Cut,
    depths: Range<usize>,
    allowed: &[Columns],
    mask: impl Fn(Placement) -> Option<Mask>,
) -> Vec<Vec<Mask>> {
    let mut groups = vec![Vec::new(); CHOOSE[depths.len()][cut.n] as usize];
    each_placement(cut, depths, allowed, Placement::default(), &mut |found| {
        groups[rank(found.columns)].extend(mask(found));
    });
    groups
}

fn each_placement(
    cut: Cut,
    mut depths: Range<usize>,
    allowed: &[Columns],
    so_far: Placement,
    visit: &mut impl FnMut(Placement),
) {
    let Some(depth) = depths.next() else {
        return visit(so_far);
    };
    for col in members(allowed[depth] & !so_far.columns) {
        let diagonals = cut.diagonals(depth, col);
        if diagonals & so_far.diagonals == 0 {
            let longer = Placement {
                columns: so_far.columns | 1 << col,
                diagonals: so_far.diagonals | diagonals,
                on_the_left: so_far.on_the_left | u32::from(col < cut.half()) << depth,
            };
            each_placement(cut, depths.clone(), allowed, longer, visit);
        }
    }
}

/// `CHOOSE[k][n]` is the number of ways to choose k of n columns, for any k that a band can have.
const CHOOSE: [[u32; 32]; LARGEST_FOR_QUEENS / 4 + 2] = {
    let mut table = [[1; 32]; _];
    let mut k = 1;
    while k < table.len() {
        table[k][0] = 0;
        let mut n = 1;
        while n < 32 {
            table[k][n] = table[k][n - 1] + table[k - 1][n - 1];
            n += 1;
        }
        k += 1;
    }
    table
};

/// How many sets of as many columns are smaller as numbers.
#[inline(always)]
fn rank(columns: Columns) -> usize {
    let smaller = members(columns).zip(&CHOOSE[1..]);
    smaller.map(|(col, choose)| choose[col] as usize).sum()
}

/// The two bands of a half-board.
#[derive(Clone)]
pub(super) struct Half {
    pub inner: Arc<Band>,
    pub outer: Arc<Band>,
}

/// Lists halves, into memory that it uses again each time.
pub(super) struct Lister {
    /// Each way to deal a half's columns to its bands. Bit k sends the k-th to the inner one.
    deals: Vec<usize>,
    subsets: Vec<Columns>,
    masks: Vec<Mask>,
}

impl Lister {
    pub fn new(cut: Cut) -> Lister {
        let fills_inner_band = |deal: &usize| deal.count_ones() as usize == cut.inner_rows();
        Lister {
            deals: (0..1 << cut.half()).filter(fills_inner_band).collect(),
            subsets: Vec::new(),
            masks: Vec::new(),
        }
    }

    /// The mask of each placement of `half` that uses exactly `columns`.
    #[inline(always)]
    pub fn list<S: Simd>(&mut self, simd: S, half: &Half, columns: Columns) -> &[Mask] {
        list_subsets(columns, &mut self.subsets);
        // Finding all the groups first, and peeking into each, lets the waits for memory overlap.
        let mut groups = Vec::with_capacity(self.deals.len());
        let mut room = 0;
        for &deal in &self.deals {
            let inner = half.inner.on(self.subsets[deal]);
            let outer = half.outer.on(self.subsets[deal] ^ columns);
            room += inner.len() * outer.len();
            groups.push((inner, outer));
        }
        let has_queens = |group: &[Mask]| group.first().is_some_and(|&mask| mask != REAL);
        groups.retain(|(inner, outer)| !inner.is_empty() && has_queens(outer));
        if self.masks.len() < room {
            self.masks.resize(room, 0);
        }
        let mut listed = 0;
        for (inner, outer) in groups {
            listed += join(simd, inner, outer, &mut self.masks[listed..]);
        }
        &self.masks[..listed]
    }
}

/// Writes the union of each disjoint pair to `joined`, and gives their number.
///
/// No branch could guess which pairs conflict. So every union is written, and the next one
/// overwrites it unless it was good.
#[inline(always)]
fn join<S: Simd>(simd: S, inner: &[Mask], outer: &[Mask], joined: &mut [Mask]) -> usize {
    let mut kept = 0;
    // Packing the good lanes together pays only where the processor has vectors that wide.
    if S::u64s::LEN < LANES {
        for &near in inner {
            for &far in outer {
                joined[kept] = near | far;
                kept += usize::from(near & far == 0);
            }
        }
        return kept;
    }
    // Every loop over `inner` ends in a branch that is guessed wrong, so each does all that it can.
    let (fars, rest) = outer.split_at(outer.len() / (2 * S::u64s::LEN) * 2 * S::u64s::LEN);
    for far in fars.chunks_exact(2 * S::u64s::LEN) {
        let (first, second) = far.split_at(S::u64s::LEN);
        let far = [first, second].map(|far| S::u64s::from_slice(simd, far));
        for &near in inner {
            kept += pack::<S, _>(near, far[0], &mut joined[kept..]);
            kept += pack::<S, _>(near, far[1], &mut joined[kept..]);
        }
    }
    let mut fars = rest.chunks_exact(S::u64s::LEN);
    if let Some(far) = fars.next() {
        let far = S::u64s::from_slice(simd, far);
        for &near in inner {
            kept += pack::<S, _>(near, far, &mut joined[kept..]);
        }
    }
    if let far @ [_, ..] = fars.remainder() {
        let far = u64x4::from_slice(simd, far);
        for &near in inner {
            kept += pack::<S, _>(near, far, &mut joined[kept..]);
        }
    }
    kept
}

/// Writes the union of `near` with each of `far` that it is disjoint from, and gives their number.
#[inline(always)]
fn pack<S: Simd, V: SimdInt<S, Element = Mask>>(near: Mask, far: V, joined: &mut [Mask]) -> usize {
    let good = (far & near).simd_eq(0);
    let packed = (far | near).compress(good);
    packed.store_slice(&mut joined[..V::LEN]);
    good.to_bitmask().count_ones() as usize
}
