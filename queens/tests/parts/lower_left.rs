use queens::lower_left;
use rstest::rstest;

use crate::support::{TIME_LIMIT, try_every_full_board, try_every_pair};

// Each board is written row by row. Squares with the same letter share one of this check's lines.
const FOUR: &str = "a... ba.. cba. dcba";
const EVEN: [&str; 3] = [
    "a. ba",
    FOUR,
    "a....... ba...... cba..... dcba.... edcba... fedcba.. gfedcba. hgfedcba",
];
const ODD: [&str; 3] = [
    "a.. ba. cba",
    "a.... ba... cba.. dcba. edcba",
    "a........ ba....... cba...... dcba..... edcba.... fedcba... gfedcba.. hgfedcba. ihgfedcba",
];

#[rstest]
#[case::even_boards(EVEN)]
#[case::odd_boards(ODD)]
#[timeout(TIME_LIMIT)]
fn is_right_for_every_pair_of_queens(#[case] boards: [&'static str; 3]) {
    for lines in boards {
        try_every_pair("lower_left", lower_left, lines);
    }
}

#[rstest]
#[timeout(TIME_LIMIT)]
fn is_right_with_a_queen_in_every_row() {
    try_every_full_board("lower_left", lower_left, FOUR);
}
