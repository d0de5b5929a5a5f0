//! Given: the three fragments, with a counter in place of the statement that prints.
//!
//! Each gives how often that statement ran, or `None` if it was stopped after a million times.
//! So they can check a formula on small n, but cannot replace one.

const STEP_LIMIT: u128 = 1_000_000;

/// Runs fragment 1, whose inner loop stops at the smaller of i and 10.
///
/// ```
/// assert_eq!(complexity::fragment_1(3), Some(3));
/// assert_eq!(complexity::fragment_1(u64::MAX), None);
/// ```
pub fn fragment_1(n: u64) -> Option<u128> {
    let mut steps = 0;
    for i in 0..n {
        for _j in 0..i.min(10) {
            steps = one_more(steps)?;
        }
    }
    Some(steps)
}

/// Runs fragment 2, whose inner loop stops at the larger of i and 10.
pub fn fragment_2(n: u64) -> Option<u128> {
    let mut steps = 0;
    for i in 0..n {
        for _j in 0..i.max(10) {
            steps = one_more(steps)?;
        }
    }
    Some(steps)
}

/// Runs fragment 3 as printed, with i starting from 0.
pub fn fragment_3(n: u64) -> Option<u128> {
    strides(0, n)
}

/// Runs fragment 3 with i starting from 1, which is a different program.
pub fn fragment_3_from_one(n: u64) -> Option<u128> {
    strides(1, n)
}

fn strides(first_i: u64, n: u64) -> Option<u128> {
    let mut steps = 0;
    for i in first_i..n {
        let mut j = 0;
        while j < n {
            steps = one_more(steps)?;
            j += i;
        }
    }
    Some(steps)
}

fn one_more(steps: u128) -> Option<u128> {
    (steps < STEP_LIMIT).then_some(steps + 1)
}
