//! Holds the lab's and the thread's methods to tables that other programs computed.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Duration;

use queens::{Piece, row_and_col};
use queens_engine::odometer::{Odometer, Rule};
use queens_engine::output::{Format, SolutionWriter};
use queens_engine::solve::{Method, Solver};
use rstest::rstest;

const NO_HURRY: Duration = Duration::from_secs(3600);

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect())
}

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

        let first = Solver::new(n, Method::Odometer(piece)).unwrap().first();
        let Some(digits) = numbers(row[4]) else {
            assert_eq!(first, None);
            continue;
        };
        let squares: BTreeSet<_> = digits.iter().map(|&s| row_and_col(s, n)).collect();
        assert_eq!(first.unwrap().squares(), Vec::from_iter(squares));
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
        let first = Solver::new(row[0].parse().unwrap(), Method::Position)
            .unwrap()
            .first();
        let cols = first.map(|found| found.squares().iter().map(|queen| queen.1).collect());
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
        let mut boards = BTreeSet::new();
        Solver::new(n, method).unwrap().each(&mut |solution| {
            let queens = solution.squares();
            let lines: [fn(usize, usize) -> usize; 4] =
                [|r, _| r, |_, c| c, |r, c| r + c, |r, c| 99 + r - c];
            for line in lines {
                let used: BTreeSet<_> = queens.iter().map(|&(r, c)| line(r, c)).collect();
                assert_eq!(used.len(), n, "{queens:?}");
            }
            assert!(boards.insert(queens));
            ControlFlow::Continue(())
        });
        assert_eq!(boards.len().to_string(), row[1]);
    }
}

#[test]
fn the_odometer_finds_each_placement_of_knights_once() {
    for row in rows(include_str!("data/knights.tsv")).take(5) {
        let solver = Solver::new(row[0].parse().unwrap(), Method::Odometer(Piece::Knight));
        let mut found = 0;
        solver.unwrap().each(&mut |_| {
            found += 1;
            ControlFlow::Continue(())
        });
        assert_eq!(found.to_string(), row[1]);
    }
}

#[rstest]
#[case::position("position", Method::Position)]
#[case::odometer("odometer", Method::Odometer(Piece::Queen))]
#[case::marking("marking", Method::Marking { seed: 1 })]
fn each_method_draws_its_own_board(#[case] name: &str, #[case] method: Method) {
    let mut text = Vec::new();
    let mut writer = SolutionWriter::new(&mut text, Format::Text, 4).unwrap();
    writer
        .write(&Solver::new(4, method).unwrap().first().unwrap())
        .unwrap();
    insta::assert_snapshot!(name, String::from_utf8(text).unwrap());
}
