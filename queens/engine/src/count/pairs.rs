//! Counts the pairs of halves, one from each of two lists, that share no diagonal.
//!
//! One list is cut into *blocks* of 512 and turned on its side, so that each diagonal has a
//! *roster*: one bit for each half in the block, set if it leaves that diagonal free.
//!
//! ```text
//! a block     diagonal a b c d          roster of a   0 1 1 0
//!             half 0   1 0 0 1                    b   1 0 1 1
//!             half 1   0 1 0 0    -->             c   1 1 0 0
//!             half 2   0 0 1 1                    d   0 1 0 1
//!             half 3   1 0 1 0
//! ```
//!
//! A half from the other list that uses b and d fits `1011 & 0101`, which is half 3 alone. A
//! *table* holds that AND for every combination of six diagonals, so a handful of look-ups try a
//! half against the whole block.
//!
//! Both lists are first sorted by their *key*, the six busiest diagonals. The halves of a block
//! then have much in common, and about every other key fits none of them and is skipped.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::cut::{Cut, Mask, REAL, flipped};

const LANES: usize = 8;
const BLOCK: usize = 64 * LANES;
const TABLE_BITS: usize = 6;
const KEYS: usize = 1 << TABLE_BITS;
/// A list has a bucket for each key, tied and untied.
const BUCKETS: usize = 2 * KEYS;

/// One bit for each half in a block.
type Roster<S> = u64x8<S>;

/// For each set of six diagonals, the halves that leave them all free.
type Table<S> = [Roster<S>; KEYS];

/// A list of halves, sorted by key, with the tied ones last.
pub(super) struct Sorted {
    masks: Vec<Mask>,
    starts: [usize; BUCKETS + 1],
}

impl Sorted {
    pub fn new() -> Sorted {
        Sorted {
            masks: Vec::new(),
            starts: [0; _],
        }
    }

    /// Replaces the list with `masks`, by counting sort.
    #[inline(always)]
    pub fn fill(&mut self, masks: &[Mask]) {
        let mut next = [0; BUCKETS];
        for &mask in masks {
            next[mask as usize % BUCKETS] += 1;
        }
        for place in 0..BUCKETS {
            let bucket = (key_at(place % KEYS) << 1) | (place / KEYS);
            self.starts[place + 1] = self.starts[place] + next[bucket];
            next[bucket] = self.starts[place];
        }
        if self.masks.len() < masks.len() {
            self.masks.resize(masks.len(), 0);
        }
        let sorted = &mut self.masks[..];
        for &mask in masks {
            let next = &mut next[mask as usize % BUCKETS];
            sorted[*next] = mask;
            *next += 1;
        }
    }

    pub fn len(&self) -> usize {
        self.starts[BUCKETS]
    }

    #[inline(always)]
    fn between(&self, first_bucket: usize, end_bucket: usize) -> &[Mask] {
        &self.masks[self.starts[first_bucket]..self.starts[end_bucket]]
    }
}

#[inline(always)]
fn key_at(place: usize) -> usize {
    ((place ^ place >> 1) as u8).reverse_bits() as usize >> (8 - TABLE_BITS)
}

/// Counts the pairs that fit: once if either half is tied, and otherwise twice.
#[inline(always)]
pub(super) fn count_pairs<S: Simd>(simd: S, cut: Cut, a: &Sorted, b: &Sorted) -> u64 {
    let (longer, shorter) = if a.len() > b.len() { (a, b) } else { (b, a) };
    // A number of tables that is known when compiling lets the innermost loop be unrolled.
    match cut.crossing_diagonals().div_ceil(TABLE_BITS) {
        ..=5 => count_with_tables::<S, 5>(simd, cut, longer, shorter),
        6 => count_with_tables::<S, 6>(simd, cut, longer, shorter),
        _ => count_with_tables::<S, 7>(simd, cut, longer, shorter),
    }
}

#[inline(always)]
fn count_with_tables<S: Simd, const TABLES: usize>(
    simd: S,
    cut: Cut,
    longer: &Sorted,
    shorter: &Sorted,
) -> u64 {
    let nobody = Roster::splat(simd, 0);
    let mut tables = [[nobody; KEYS]; TABLES];
    // Pairs with no tied half, and the others, each spread over the lanes.
    let mut pairs = [nobody; 2];
    for block_tied in 0..2 {
        let halves = longer.between(block_tied * KEYS, (block_tied + 1) * KEYS);
        for block in halves.chunks(BLOCK) {
            fill_tables(simd, cut, block, &mut tables);
            for place in 0..KEYS {
                let fit_the_key = tables[0][key_at(place)];
                if fit_the_key.simd_eq(0).all_true() {
                    continue;
                }
                for tied in 0..2 {
                    let bucket = tied * KEYS + place;
                    let mut found = nobody;
                    for &mask in shorter.between(bucket, bucket + 1) {
                        let mut fit = fit_the_key;
                        for (number, table) in tables.iter().enumerate().skip(1) {
                            fit &= table[(mask >> (1 + number * TABLE_BITS)) as usize % KEYS];
                        }
                        found += fit.count_ones();
                    }
                    pairs[tied | block_tied] += found;
                }
            }
        }
    }
    (pairs[0] + pairs[0] + pairs[1]).as_slice().iter().sum()
}

/// Makes the tables of `block`, for look-ups from the other side of the cut.
#[inline(always)]
fn fill_tables<S: Simd>(simd: S, cut: Cut, block: &[Mask], tables: &mut [Table<S>]) {
    let users = transpose(simd, block);
    for (number, table) in tables.iter_mut().enumerate() {
        table[0] = users[REAL.ilog2() as usize];
        for k in 0..TABLE_BITS {
            let bit = 1 + number * TABLE_BITS + k;
            let roster = match bit <= cut.crossing_diagonals() {
                true => !users[flipped(bit)],
                false => table[0],
            };
            let (without, with) = table.split_at_mut(1 << k);
            for (fewer, more) in with.iter_mut().zip(without) {
                *fewer = *more & roster;
            }
        }
    }
}

/// For each bit of a mask, the halves of `block` that have it.
///
/// Each lane is a matrix of 64×64 bits. Exchanging its top right and bottom left quarters, then
/// doing so inside each quarter, and so on, transposes it.
#[inline(always)]
fn transpose<S: Simd>(simd: S, block: &[Mask]) -> [Roster<S>; 64] {
    let mut rows = [Roster::splat(simd, 0); 64];
    let (whole, rest) = block.as_chunks::<LANES>();
    for (row, masks) in rows.iter_mut().zip(whole) {
        *row = Roster::from_slice(simd, masks);
    }
    if !rest.is_empty() {
        rows[whole.len()].as_mut_slice()[..rest.len()].copy_from_slice(rest);
    }
    exchange_quarters::<S, 32>(&mut rows);
    exchange_quarters::<S, 16>(&mut rows);
    exchange_quarters::<S, 8>(&mut rows);
    exchange_quarters::<S, 4>(&mut rows);
    exchange_quarters::<S, 2>(&mut rows);
    exchange_quarters::<S, 1>(&mut rows);
    rows
}

#[inline(always)]
fn exchange_quarters<S: Simd, const SIDE: usize>(rows: &mut [Roster<S>; 64]) {
    // `SIDE` ones, then `SIDE` zeros, and so on.
    let low_quarters = u64::MAX / ((1 << SIDE) + 1);
    for square in rows.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = square.split_at_mut(SIDE);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let difference = ((*upper >> SIDE as u32) ^ *lower) & low_quarters;
            *upper ^= difference << SIDE as u32;
            *lower ^= difference;
        }
    }
}
