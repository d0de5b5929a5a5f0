use queens::lower_right;
use rstest::rstest;

use crate::support::{TIME_LIMIT, try_every_full_board, try_every_pair};

// Each board is written row by row. Squares with the same letter share one of this check's lines.
const FOUR: &str = "...a ..ab .abc abcd";
const EVEN: [&str; 3] = [
    ".a ab",
    FOUR,
    ".......a ......ab .....abc ....abcd ...abcde ..abcdef .abcdefg abcdefgh",
];
const ODD: [&str; 3] = [
    "..a .ab abc",
    "....a ...ab ..abc .abcd abcde",
    "........a .......ab ......abc .....abcd ....abcde ...abcdef ..abcdefg .abcdefgh abcdefghi",
];

#[rstest]
#[case::even_boards(EVEN)]
#[case::odd_boards(ODD)]
#[timeout(TIME_LIMIT)]
fn is_right_for_every_pair_of_queens(#[case] boards: [&'static str; 3]) {
    for lines in boards {
        try_every_pair("lower_right", lower_right, lines);
    }
}

#[rstest]
#[timeout(TIME_LIMIT)]
fn is_right_with_a_queen_in_every_row() {
    try_every_full_board("lower_right", lower_right, FOUR);
}
