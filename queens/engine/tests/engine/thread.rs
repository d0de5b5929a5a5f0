//! Holds the lab's and the thread's methods to tables that other programs computed.

use std::collections::BTreeSet;
use std::time::Duration;

use queens::{Piece, row_and_col};
use queens_engine::odometer::{Odometer, Rule};
use queens_engine::output::{Format, SolutionWriter};
use queens_engine::solve::{Method, Solver, Wanted};
use rstest::rstest;

use crate::support::{assert_solves, first, rows, solutions};

const NO_HURRY: Duration = Duration::from_secs(3600);

fn numbers(list: &str) -> Option<Vec<usize>> {
    list.split(',').map(|number| number.parse().ok()).collect()
}

fn totals(odometer: Odometer) -> (u128, u128) {
    let totals = odometer.run(NO_HURRY, &mut |_| ()).unwrap();
    (totals.examined, totals.solutions)
}

#[test]
fn whole_runs_and_first_solutions_match_the_table() {
    for row in rows(include_str!("data/odometer.tsv")) {
        let piece = if row[0] == "queen" {
            Piece::Queen
        } else {
            Piece::Knight
        };
        let n = row[1].parse().unwrap();
        let odometer = Odometer::new(n, piece, Rule::SkipAhead).unwrap();
        let expected = (row[2].parse().unwrap(), row[3].parse().unwrap());
        assert_eq!(totals(odometer.clone()), expected, "{row:?}");

        let first = first(n, Method::Odometer(piece));
        let Some(digits) = numbers(row[4]) else {
            assert_eq!(first, None);
            continue;
        };
        let squares: BTreeSet<_> = digits.iter().map(|&s| row_and_col(s, n)).collect();
        assert_eq!(
            first.unwrap().squares().collect::<Vec<_>>(),
            Vec::from_iter(squares)
        );
        let mut run = std::iter::once(vec![0; n]).chain(odometer);
        assert_eq!(run.nth(row[5].parse::<usize>().unwrap() - 1), Some(digits));
    }
}

#[rstest]
fn a_run_from_anywhere_examines_what_the_lab_steps_through(
    #[values(Piece::Queen, Piece::Knight)] piece: Piece,
    #[values(Rule::Plain, Rule::SkipAhead)] rule: Rule,
) {
    let mut random = fastrand::Rng::with_seed(1996);
    let mut starts = vec![vec![1, 7, 8, 14], vec![15; 4], vec![0, 1, 2, 3]];
    starts.extend((0..30).map(|_| (0..4).map(|_| random.usize(..16)).collect()));
    for start in starts {
        let odometer = Odometer::new(4, piece, rule)
            .unwrap()
            .starting_from(&start)
            .unwrap();
        assert_eq!(
            totals(odometer.clone()).0,
            1 + odometer.count() as u128,
            "{start:?}"
        );
    }
}

#[rstest]
#[case(4, Piece::Queen, 2 * 24)]
#[case(4, Piece::Knight, 412 * 24)]
fn the_plain_odometer_examines_everything(
    #[case] n: usize,
    #[case] piece: Piece,
    #[case] found: u128,
) {
    let odometer = Odometer::new(n, piece, Rule::Plain).unwrap();
    assert_eq!(totals(odometer), (65_536, found));
}

#[rstest]
#[case(Rule::Plain, Piece::Queen)]
#[case(Rule::SkipAhead, Piece::Knight)]
fn a_hopeless_run_says_how_long_it_would_take(#[case] rule: Rule, #[case] piece: Piece) {
    let odometer = Odometer::new(11, piece, rule).unwrap();
    let message = odometer.run(NO_HURRY, &mut |_| ()).unwrap_err().to_string();
    assert!(message.ends_with(" years"), "{message}");
}

#[test]
fn position_finds_the_boards_in_the_table() {
    for row in rows(include_str!("data/position.tsv")) {
        let first = first(row[0].parse().unwrap(), Method::Position);
        let cols = first.map(|found| found.squares().map(|queen| queen.1).collect());
        assert_eq!(cols, numbers(row[1]));
    }
}

#[rstest]
#[case(Method::Position)]
#[case(Method::Odometer(Piece::Queen))]
#[case(Method::Marking { seed: 1 })]
#[case(Method::Marking { seed: 2 })]
fn every_method_finds_each_board_once(#[case] method: Method) {
    for row in rows(include_str!("data/counts.tsv")).take(8) {
        let n = row[0].parse().unwrap();
        for (wanted, known) in [(Wanted::All, row[1]), (Wanted::Distinct, row[2])] {
            let boards = solutions(Solver::new(n, method, wanted).unwrap());
            boards.iter().for_each(|queens| assert_solves(n, queens));
            assert_eq!(BTreeSet::from_iter(&boards).len(), boards.len());
            assert_eq!(boards.len().to_string(), known, "{wanted:?} of {n}");
        }
    }
}

#[test]
fn the_odometer_finds_each_placement_of_knights_once() {
    for row in rows(include_str!("data/knights.tsv")).take(5) {
        let n = row[0].parse().unwrap();
        let solver = Solver::new(n, Method::Odometer(Piece::Knight), Wanted::All);
        assert_eq!(solutions(solver.unwrap()).len().to_string(), row[1]);
    }
}

#[rstest]
#[case::position("position", Method::Position)]
#[case::odometer("odometer", Method::Odometer(Piece::Queen))]
#[case::marking("marking", Method::Marking { seed: 1 })]
fn each_method_draws_its_own_board(#[case] name: &str, #[case] method: Method) {
    let mut text = Vec::new();
    let mut writer = SolutionWriter::new(&mut text, Format::Text, 4).unwrap();
    writer.write(&first(4, method).unwrap()).unwrap();
    insta::assert_snapshot!(name, String::from_utf8(text).unwrap());
}
