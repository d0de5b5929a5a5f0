//! Counts the pairs of halves, one from each of two lists, that share no diagonal.
//!
//! One list is cut into *blocks* of 512 and turned on its side, so that each diagonal has a
//! *bit set*: one bit for each half in the block, set if it leaves that diagonal free.
//!
//! ```text
//! a block     diagonal a b c d          bit set of a   0 1 1 0
//!             half 0   1 0 0 1                    b   1 0 1 1
//!             half 1   0 1 0 0    -->             c   1 1 0 0
//!             half 2   0 0 1 1                    d   0 1 0 1
//!             half 3   1 0 1 0
//! ```
//!
//! A half from the other list that uses b and d fits `1011 & 0101`, which is half 3 alone. A
//! *table* holds that AND for every combination of six diagonals, so a handful of look-ups try a
//! half against the whole block.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::cut::{Cut, Mask, REAL, flipped};
use super::sieve::{KEY_BITS, KEY_ORDER, KEYS, Sorted};

const LANES: usize = 8;
const BLOCK: usize = 64 * LANES;

/// Enough for the 42 diagonals that cross the cut of the largest board.
const MOST_TABLES: usize = 7;

/// One bit for each half in a block.
type BitSet<S> = u64x8<S>;

/// The bit sets and tables of one block after another.
pub(super) struct Matcher<S: Simd> {
    simd: S,
    cut: Cut,
    /// For each bit of a mask, the places in the block where it is not set.
    bit_sets: [BitSet<S>; 64],
    /// The first is for the key, and each of the others for as many of the following bits.
    tables: [[BitSet<S>; KEYS]; MOST_TABLES],
}

impl<S: Simd> Matcher<S> {
    #[inline(always)]
    pub fn new(simd: S, cut: Cut) -> Matcher<S> {
        let nobody = BitSet::splat(simd, 0);
        Matcher {
            simd,
            cut,
            bit_sets: [nobody; _],
            tables: [[nobody; _]; _],
        }
    }

    /// Counts the pairs that fit: once if either half is tied, and otherwise twice.
    #[inline(always)]
    pub fn count_pairs(&mut self, a: &Sorted, b: &Sorted) -> u64 {
        let (longer, shorter) = if a.len() > b.len() { (a, b) } else { (b, a) };
        // A number of tables that is known when compiling lets the innermost loop be unrolled.
        match self.cut.crossing_diagonals().div_ceil(KEY_BITS) {
            ..=5 => self.count_with::<5>(longer, shorter),
            6 => self.count_with::<6>(longer, shorter),
            _ => self.count_with::<MOST_TABLES>(longer, shorter),
        }
    }

    #[inline(always)]
    fn count_with<const TABLES: usize>(&mut self, longer: &Sorted, shorter: &Sorted) -> u64 {
        // The count so far, spread over the lanes.
        let mut pairs = BitSet::splat(self.simd, 0);
        for block_tied in [false, true] {
            for block in longer.part(block_tied, 0..KEYS).chunks(BLOCK) {
                self.fill_rosters(block);
                self.fill_tables::<TABLES>();
                for (place, &key) in KEY_ORDER.iter().enumerate() {
                    let fit_the_key = self.tables[0][key];
                    if fit_the_key.simd_eq(0).all_true() {
                        continue;
                    }
                    let bucket = |tied| shorter.part(tied, place..place + 1);
                    let untied = self.count_fits::<TABLES>(fit_the_key, bucket(false));
                    let tied = self.count_fits::<TABLES>(fit_the_key, bucket(true));
                    pairs += tied + if block_tied { untied } else { untied + untied };
                }
            }
        }
        pairs.as_slice().iter().sum()
    }

    /// Tries each half of a bucket against those of the block that fit its key.
    #[inline(always)]
    fn count_fits<const TABLES: usize>(&self, fit_the_key: BitSet<S>, bucket: &[Mask]) -> u64x8<S> {
        let mut fits = BitSet::splat(self.simd, 0);
        for &mask in bucket {
            let mut fit = fit_the_key;
            for table in 1..TABLES {
                fit &= self.tables[table][(mask >> first_bit(table)) as usize % KEYS];
            }
            fits += fit.count_ones();
        }
        fits
    }

    /// Makes the tables, for look-ups from the other side of the cut.
    #[inline(always)]
    fn fill_tables<const TABLES: usize>(&mut self) {
        let everybody = !self.bit_sets[REAL.ilog2() as usize];
        for (number, table) in self.tables[..TABLES].iter_mut().enumerate() {
            table[0] = everybody;
            for k in 0..KEY_BITS {
                let bit = first_bit(number) + k;
                let crosses = bit <= self.cut.crossing_diagonals();
                let bit_set = if crosses {
                    self.bit_sets[flipped(bit)]
                } else {
                    everybody
                };
                for without in 0..1 << k {
                    table[without | 1 << k] = table[without] & bit_set;
                }
            }
        }
    }

    /// Each lane is a matrix of 64×64 bits. Exchanging its top right and bottom left quarters,
    /// then doing so inside each quarter, and so on, transposes it.
    #[inline(always)]
    fn fill_rosters(&mut self, block: &[Mask]) {
        let (whole, rest) = block.as_chunks::<LANES>();
        let mut last = [0; LANES];
        last[..rest.len()].copy_from_slice(rest);
        for (place, row) in self.bit_sets.iter_mut().enumerate() {
            let beyond = if place == whole.len() {
                &last
            } else {
                &[0; LANES]
            };
            *row = !BitSet::from_slice(self.simd, whole.get(place).unwrap_or(beyond));
        }
        exchange_quarters::<S, 32>(&mut self.bit_sets);
        exchange_quarters::<S, 16>(&mut self.bit_sets);
        exchange_quarters::<S, 8>(&mut self.bit_sets);
        exchange_quarters::<S, 4>(&mut self.bit_sets);
        exchange_quarters::<S, 2>(&mut self.bit_sets);
        exchange_quarters::<S, 1>(&mut self.bit_sets);
    }
}

/// The lowest of the bits of a mask that pick an entry of `table`.
const fn first_bit(table: usize) -> usize {
    1 + table * KEY_BITS
}

#[inline(always)]
fn exchange_quarters<S: Simd, const SIDE: usize>(rows: &mut [BitSet<S>; 64]) {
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
