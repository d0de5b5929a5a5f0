//! Fragment 1: i runs from 0 to n − 1, and for each i, j runs from 0 to min(i, 10) − 1.

use crate::Growth;

/// How many times the innermost statement runs. Must be quick even for n = 10¹².
///
/// ```
/// assert_eq!(complexity::min_loop::count(3), 3);
/// assert_eq!(complexity::min_loop::count(0), 0);
/// ```
pub fn count(n: u64) -> u128 {
    let n = u128::from(n);
    // While i is below 10, a pass costs i steps: 0 + 1 + 2 + ...
    let short_passes = n.min(10);
    let short_steps = short_passes * short_passes.saturating_sub(1) / 2;
    // Each pass after those costs 10.
    short_steps + 10 * (n - short_passes)
}

/// How that count grows with n.
pub fn growth() -> Growth {
    // From n = 10 on, the count is 10n − 55.
    Growth::Linear
}
