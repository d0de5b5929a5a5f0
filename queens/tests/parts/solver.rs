//! Tests of the given search. They carry no points, and pass once all five checks are written.

use queens::{Chessboard, position};
use rstest::rstest;

use crate::support::TIME_LIMIT;

#[rstest]
#[case::one(&[0])]
#[case::four(&[1, 3, 0, 2])]
#[case::six(&[1, 3, 5, 0, 2, 4])]
#[case::eight(&[0, 4, 7, 5, 2, 6, 1, 3])]
#[case::eleven(&[0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9])]
#[timeout(TIME_LIMIT)]
fn position_finds_the_leftmost_solution(#[case] cols: &'static [usize]) {
    let mut board = Chessboard::new(cols.len());
    assert!(position(0, &mut board), "this board has a solution");
    let found: Vec<usize> = (0..cols.len())
        .filter_map(|row| board.queen_in(row))
        .collect();
    assert_eq!(found, cols, "the column of the queen in each row");
}

#[rstest]
#[timeout(TIME_LIMIT)]
fn position_leaves_an_impossible_board_empty() {
    for size in [2, 3] {
        let mut board = Chessboard::new(size);
        assert!(!position(0, &mut board), "{size}x{size} has no solution");
        assert_eq!(board, Chessboard::new(size));
    }
}
