//! Counts the ways to put n knights on an n×n board, one row at a time.
//!
//! A knight reaches two rows back, so all that matters about the rows so far is the *last* one, the
//! one *before* it, and how many knights they all hold. Seen from a given last row, the row before
//! and the next row may use the same squares, and they conflict only with each other. So the ways
//! to reach a next row are a sum over the subsets of the squares that it leaves, and all such sums
//! are found together, one square at a time.

use rayon::prelude::*;

use super::LARGEST_FOR_KNIGHTS;
use crate::bits::{list_subsets, members};

/// Bit c stands for a knight in column c.
type Row = u32;

/// For each number of knights, the ways to place them.
type Ways = [u64; LARGEST_FOR_KNIGHTS + 1];

pub(super) fn count(n: usize, progress: &(dyn Fn(f64) + Sync)) -> u64 {
    let rows = 0..1 << n;
    let safe_beside = |row: Row| ((1 << n) - 1) & !(row << 2 | row >> 2);
    // Indexed by the last row, then by the row before as a subset of the squares safe beside it.
    // At the start, both are the empty rows above the board.
    let no_ways = |last| vec![Ways::default(); 1 << safe_beside(last).count_ones()];
    let mut ways: Vec<Vec<Ways>> = rows.clone().map(no_ways).collect();
    ways[0][0][0] = 1;

    let mut next = ways.clone();
    for filled in 0..n {
        ways.par_iter_mut().for_each(|before| sum_subsets(before));
        next.par_iter_mut()
            .zip(rows.clone())
            .for_each(|(next, row)| {
                let (knights, mut lasts) = (row.count_ones() as usize, Vec::new());
                list_subsets(safe_beside(row), &mut lasts);
                for (next, last) in next.iter_mut().zip(lasts) {
                    let before = subset_number(safe_beside(last), !(row << 1 | row >> 1));
                    *next = Ways::default();
                    next[knights..=n].copy_from_slice(&ways[last as usize][before][..=n - knights]);
                }
            });
        std::mem::swap(&mut ways, &mut next);
        progress((filled + 1) as f64 / n as f64);
    }
    ways.iter().flatten().map(|ways| ways[n]).sum()
}

/// Replaces the entry of each set with the sum of the entries of its subsets.
fn sum_subsets(entries: &mut [Ways]) {
    for member in 0..entries.len().ilog2() {
        for pair in entries.chunks_exact_mut(2 << member) {
            let (without, with) = pair.split_at_mut(1 << member);
            let terms = without.as_flattened();
            for (sum, term) in with.as_flattened_mut().iter_mut().zip(terms) {
                *sum += term;
            }
        }
    }
}

/// The place, among the subsets of `set`, of the part that lies in `chosen`.
fn subset_number(set: Row, chosen: Row) -> usize {
    let bit = |(k, member)| (chosen as usize >> member & 1) << k;
    members(set).enumerate().map(bit).sum()
}
