use std::ops::RangeInclusive;

use complexity::harmonic_loop::{count, growth, growth_as_printed};
use complexity::{Growth, fragment_3, fragment_3_from_one};
use rstest::rstest;

use crate::support::{TIME_LIMIT, calling, class_fits, matches_the_loop, matches_the_table};

#[rstest]
#[case::up_to_10(0..=10)]
#[case::past_10(11..=150)]
#[timeout(TIME_LIMIT)]
fn count_matches_the_loop(#[case] sizes: RangeInclusive<u64>) {
    matches_the_loop(count, fragment_3_from_one, sizes);
}

#[rstest]
#[timeout(TIME_LIMIT)]
fn count_stays_exact_for_large_n() {
    matches_the_table(
        count,
        &[(250_001, 3_395_958), (1_000_000, 14_969_984)],
        "One loop over i is quick enough. Compute the number of steps in each pass, without running the inner loop.",
    );
}

#[rstest]
#[timeout(TIME_LIMIT)]
fn growth_classes_fit_the_measured_counts() {
    class_fits(growth, count, fragment_3_from_one);
    let as_printed = calling("growth_as_printed()", growth_as_printed);
    assert!(
        (as_printed == Growth::NeverEnds) == fragment_3(1).is_none(),
        "as printed, with n = 1, the loop is still running after a million steps\n\
         expected: the class that says so\n   found: {as_printed}"
    );
}
