//! Sorts halves by their *key*: which of the six busiest diagonals they use.
//!
//! Neighbours in a sorted list then have diagonals in common. A block of them cannot fit a half
//! whose key has one of those, so about every other bucket of the other list is skipped.

use std::ops::Range;

use super::cut::Mask;

pub(super) const KEY_BITS: usize = 6;
pub(super) const KEYS: usize = 1 << KEY_BITS;

/// A bucket for each key, untied and tied, so that the low bits of a mask name its bucket.
const BUCKETS: usize = 2 * KEYS;

/// The keys in sorted order. The busiest diagonal changes the least often, and each key differs
/// from the last in one diagonal (a Gray code), so that neighbours share as much as they can.
pub(super) const KEY_ORDER: [usize; KEYS] = {
    let mut order = [0; KEYS];
    let mut place = 0;
    while place < KEYS {
        order[place] = (place ^ place >> 1).reverse_bits() >> (usize::BITS as usize - KEY_BITS);
        place += 1;
    }
    order
};

/// A list of halves, in order of key, with the tied ones last.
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
            let bucket = 2 * KEY_ORDER[place % KEYS] + place / KEYS;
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

    /// The tied or the untied halves whose keys have these places in [`KEY_ORDER`].
    #[inline(always)]
    pub fn part(&self, tied: bool, places: Range<usize>) -> &[Mask] {
        let starts = &self.starts[usize::from(tied) * KEYS..];
        &self.masks[starts[places.start]..starts[places.end]]
    }
}
