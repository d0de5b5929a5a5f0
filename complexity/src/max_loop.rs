//! Fragment 2: i runs from 0 to n − 1, and for each i, j runs from 0 to max(i, 10) − 1.

use crate::Growth;

/// How many times the innermost statement runs. Must be quick even for n = 10¹².
///
/// ```
/// assert_eq!(complexity::max_loop::count(3), 30);
/// assert_eq!(complexity::max_loop::count(0), 0);
/// ```
pub fn count(n: u64) -> u128 {
    let n = u128::from(n);
    match n {
        // Every i is below 10, so every pass costs 10 steps.
        0..10 => 10 * n,
        // Passes of i steps would cost 0 + 1 + ... + (n − 1). The first ten cost more than
        // that, by 10 + 9 + ... + 1 = 55.
        10.. => n * (n - 1) / 2 + 55,
    }
}

/// How that count grows with n.
pub fn growth() -> Growth {
    // The largest term of n(n − 1)/2 + 55 is n²/2.
    Growth::Quadratic
}
