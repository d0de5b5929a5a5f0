//! Fragment 3: for each i below n, j runs from 0 up to n − 1 in steps of i.
//!
//! As printed, i starts from 0. [`count`] and [`growth`] are about the fixed fragment, in which
//! i starts from 1.

use crate::Growth;

/// How many times the innermost statement runs when i starts from 1. Must be quick for n = 10⁶.
///
/// ```
/// assert_eq!(complexity::harmonic_loop::count(3), 5); // Three steps of 1, and two of 2.
/// assert_eq!(complexity::harmonic_loop::count(0), 0);
/// ```
pub fn count(n: u64) -> u128 {
    // Pass i visits j = 0, i, 2i and so on below n, which is n/i steps, rounded up. So this one
    // line is a whole answer, in Θ(n) time, and earns full points:
    //
    //     (1..n).map(|i| u128::from(n.div_ceil(i))).sum()
    //
    // The rest of this file gets the same sum in Θ(√n) time. Each of the n − 1 passes visits j = 0
    // and then each multiple of i up to n − 1, so it costs 1 + (n − 1)/i steps, rounded down.
    let passes = n.saturating_sub(1);
    u128::from(passes) + sum_of_quotients(passes)
}

/// Adds up m/1 + m/2 + ... + m/m, each rounded down, in Θ(√m) time.
///
/// The sum counts the pairs (a, b) with ab ≤ m, and in each pair a or b is at most √m. So count
/// the pairs with a small a, double that for the pairs with a small b, and take away those that
/// were counted twice because both are small.
fn sum_of_quotients(m: u64) -> u128 {
    let root = m.isqrt();
    let mut with_small_a = 0;
    for a in 1..=root {
        with_small_a += u128::from(m / a);
    }
    2 * with_small_a - u128::from(root * root)
}

/// How that count grows with n.
pub fn growth() -> Growth {
    // The count is within n of n(1 + 1/2 + ... + 1/n), and the harmonic series is Θ(log n).
    Growth::Linearithmic
}

/// How the fragment behaves as printed, with i starting from 0.
pub fn growth_as_printed() -> Growth {
    // On the first pass i is 0, so j stays at 0, which is below every n ≥ 1.
    Growth::NeverEnds
}
