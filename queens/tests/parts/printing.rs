//! You may choose the spacing and punctuation: these tests compare only the marks and the numbers.

use queens::{Chessboard, print_chessboard, print_queens_positions};
use rstest::rstest;

use crate::support::{TIME_LIMIT, calling};

const USE_OUT: &str = "nothing was written to `out`\n\n\
    `print!` and `println!` go to the screen. Use `write!(out, ...)` and `writeln!(out, ...)`.";

/// What `print_chessboard` wrote, line by line, without its spaces.
fn marks(size: usize, queens: &[(usize, usize)]) -> Vec<String> {
    let mut out = Vec::new();
    let board = Chessboard::with_queens(size, queens);
    let call = format!("print_chessboard on the {size}x{size} board, with queens on {queens:?}");
    calling(&call, || print_chessboard(&mut out, &board).unwrap());
    let text = String::from_utf8_lossy(&out);
    assert!(
        !text.trim().is_empty(),
        "{call}\nexpected: the board\n   found: {USE_OUT}"
    );
    let lines = text.trim().lines();
    lines
        .map(|line| line.split_whitespace().collect())
        .collect()
}

#[rstest]
#[timeout(TIME_LIMIT)]
fn the_board_shows_row_0_at_the_top() {
    let five = marks(5, &[(0, 0), (1, 2), (2, 4), (3, 1), (4, 3)]);
    let four = marks(4, &[(0, 1), (1, 3), (2, 0), (3, 2)]);
    insta::assert_snapshot!(format!("{}\n\n{}", five.join("\n"), four.join("\n")), @r"
    *____
    __*__
    ____*
    _*___
    ___*_

    _*__
    ___*
    *___
    __*_
    ");
}

#[rstest]
#[timeout(TIME_LIMIT)]
fn the_board_shows_empty_and_crowded_rows() {
    for (queens, expected) in [
        (&[(0, 0)][..], &["*"][..]),
        (&[], &["__", "__"]),
        (&[(0, 1), (0, 2), (2, 1)], &["_**", "___", "_*_"]),
    ] {
        let found = marks(expected.len(), queens);
        assert!(
            found == expected,
            "print_chessboard with queens on {queens:?} (spaces left out)\n\n\
             expected:\n{}\n\nfound:\n{}",
            expected.join("\n"),
            found.join("\n")
        );
    }
}

#[rstest]
#[timeout(TIME_LIMIT)]
fn the_positions_are_in_reading_order() {
    expect_positions(&[(0, 0)]);
    expect_positions(&[(0, 0), (1, 2), (2, 4), (3, 1), (4, 3)]);
}

#[rstest]
#[timeout(TIME_LIMIT)]
fn the_positions_cover_empty_and_crowded_rows() {
    expect_positions(&[]);
    expect_positions(&[(1, 0), (1, 2), (3, 11), (10, 2)]);
}

/// `queens` is in the order in which they should be listed.
fn expect_positions(queens: &[(usize, usize)]) {
    let expected: Vec<usize> = queens.iter().flat_map(|&(row, col)| [row, col]).collect();
    let size = expected.iter().max().map_or(3, |largest| largest + 1);
    let mut out = Vec::new();
    let board = Chessboard::with_queens(size, queens);
    let call = format!("print_queens_positions on the {size}x{size} board");
    calling(&call, || print_queens_positions(&mut out, &board).unwrap());
    let text = String::from_utf8_lossy(&out);
    assert!(
        queens.is_empty() || !text.trim().is_empty(),
        "{call}\nexpected: {queens:?}\n   found: {USE_OUT}"
    );
    let words = text.split(|c: char| !c.is_ascii_digit());
    let found: Vec<usize> = words.filter_map(|word| word.parse().ok()).collect();
    assert!(
        found == expected,
        "{call}\n\n\
             expected, row before column, and with no other numbers: {queens:?}\n\
             found, written to `out`:\n{text}"
    );
}
