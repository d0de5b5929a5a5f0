use queens::Chessboard;
use queens_engine::check::write_report;
use queens_engine::output::Format;
use queens_engine::read::{Hints, read_boards};
use rstest::rstest;
use serde_json::Value;

use crate::support::{Square, attack, board, written};

type Check = fn(usize, &Chessboard) -> bool;

const CHECKS: [(&str, Check); 5] = [
    ("vertical", queens::vertical),
    ("lower_left", queens::lower_left),
    ("lower_right", queens::lower_right),
    ("upper_left", queens::upper_left),
    ("upper_right", queens::upper_right),
];

fn report(n: usize, queens: &[Square]) -> Value {
    let json = written(|out| write_report(out, Format::Json, &[board(n, queens)]));
    serde_json::from_str(&json).unwrap()
}

fn every_square(n: usize) -> Vec<Square> {
    (0..n * n).map(|square| (square / n, square % n)).collect()
}

#[rstest]
fn the_check_that_is_named_is_the_one_that_fires(#[values(2, 5, 8)] n: usize) {
    for a in every_square(n) {
        for b in every_square(n).into_iter().filter(|&b| a < b) {
            let report = report(n, &[a, b]);
            assert_eq!(report["pairs"], u64::from(attack(a, b)));
            let board = Chessboard::with_queens(n, &[a, b]);
            let fires = CHECKS.iter().find(|(_, check)| check(b.0, &board));
            assert_eq!(
                report["conflicts"][0]["check"].as_str(),
                fires.map(|check| check.0)
            );
        }
    }
}

#[rstest]
#[case(Some("vertical"), 224)]
#[case(Some("lower_left"), 84)]
#[case(Some("lower_right"), 84)]
#[case(Some("upper_left"), 56)]
#[case(Some("upper_right"), 56)]
#[case(None, 224)]
fn a_full_board_has_every_pair(#[case] check: Option<&str>, #[case] pairs: usize) {
    let report = report(8, &every_square(8));
    let conflicts = report["conflicts"].as_array().unwrap().iter();
    assert_eq!(
        conflicts
            .filter(|conflict| conflict["check"].as_str() == check)
            .count(),
        pairs
    );
}

#[test]
fn billions_of_pairs_are_counted_but_not_listed() {
    let report = report(100_000, &Vec::from_iter((0..100_000).map(|row| (row, 0))));
    assert_eq!(report["pairs"], 100_000_u64 * 99_999 / 2);
    assert_eq!(report["conflicts"].as_array().unwrap().len(), 10_000);
}

#[rstest]
#[case::queens("queens", Format::Text, "Q..Q\n....\n..Q.\nQ...")]
#[case::knights("knights", Format::Text, "NN.\n..N\nN..")]
#[case::several("several", Format::Text, "1,7,8,14\n0,0,5,15")]
#[case::picture("picture", Format::Svg, "Q..\n..Q\nQ..")]
fn a_report_reads_well(#[case] name: &str, #[case] format: Format, #[case] text: &str) {
    let boards = read_boards(text, &Hints::default()).unwrap();
    insta::assert_snapshot!(name, written(|out| write_report(out, format, &boards)));
}
