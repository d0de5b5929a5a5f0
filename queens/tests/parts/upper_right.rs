use queens::upper_right;
use rstest::rstest;

use crate::support::{TIME_LIMIT, try_every_full_board, try_every_pair};

// Each board is written row by row. Squares with the same letter share one of this check's lines.
const FOUR: &str = ".abc ..ab ...a ....";
const EVEN: [&str; 3] = [
    ".a ..",
    FOUR,
    ".abcdefg ..abcdef ...abcde ....abcd .....abc ......ab .......a ........",
];
const ODD: [&str; 3] = [
    ".ab ..a ...",
    ".abcd ..abc ...ab ....a .....",
    ".abcdefgh ..abcdefg ...abcdef ....abcde .....abcd ......abc .......ab ........a .........",
];

#[rstest]
#[case::even_boards(EVEN)]
#[case::odd_boards(ODD)]
#[timeout(TIME_LIMIT)]
fn is_right_for_every_pair_of_queens(#[case] boards: [&'static str; 3]) {
    for lines in boards {
        try_every_pair("upper_right", upper_right, lines);
    }
}

#[rstest]
#[timeout(TIME_LIMIT)]
fn is_right_with_a_queen_in_every_row() {
    try_every_full_board("upper_right", upper_right, FOUR);
}
