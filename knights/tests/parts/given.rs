//! Tests of the given code. They carry no points, and pass once `Location` is written.

use std::time::Duration;

use knights::{Board, Location, check_tour, doubling_experiment, numbered_grid, obstacle};
use rstest::rstest;

use crate::support::TIME_LIMIT;

fn locations(pairs: &[(usize, usize)]) -> Vec<Location> {
    let location = |&(row, col)| Location::new(row, col);
    pairs.iter().map(location).collect()
}

#[rstest]
#[case::off_the_board(&[(0, 2), (1, 4)], "step 2 is off the board")]
#[case::straight_line(&[(0, 0), (0, 3)], "step 2 is not a knight's hop from the step before")]
#[case::diagonal(&[(0, 0), (2, 2)], "step 2 is not a knight's hop from the step before")]
#[case::repeat(&[(0, 0), (1, 2), (0, 0)], "step 3 returns to the square of step 1")]
#[case::short(&[(0, 0), (1, 2)], "it stops after step 2, with squares unvisited")]
#[timeout(TIME_LIMIT)]
fn the_checker_names_the_first_fault(
    #[case] path: &'static [(usize, usize)],
    #[case] message: &'static str,
) {
    let fault = check_tour(Board::new(3, 4), &locations(path)).unwrap_err();
    assert_eq!(fault.to_string(), message);
}

#[rstest]
#[timeout(TIME_LIMIT)]
fn the_grid_numbers_a_path() {
    let path = locations(&[(0, 0), (1, 2), (2, 0), (0, 1), (1, 3)]);
    insta::assert_snapshot!(numbered_grid(Board::new(3, 4), &path), @r"
    1 4 . .
    . . 2 5
    3 . . .
    ");
}

#[rstest]
#[timeout(TIME_LIMIT)]
fn each_obstacle_is_explained() {
    let mut reasons = String::new();
    for (m, n, row, col) in [
        (2, 9, 0, 0),
        (5, 3, 0, 0),
        (5, 5, 0, 1),
        (9, 4, 1, 1),
        (3, 7, 1, 3),
    ] {
        let reason = obstacle(Board::new(m, n), Location::new(row, col)).unwrap();
        reasons += &format!("{m}x{n} from ({row}, {col}): {reason}\n");
    }
    insta::assert_snapshot!(reasons);
}

#[test]
fn the_experiment_stops_at_the_first_board_that_overruns() {
    let never_ends = |_, _| loop {
        std::thread::park();
    };
    let mut results = Vec::new();
    doubling_experiment::<()>(never_ends, 100, Duration::from_millis(10), |timing| {
        results.push((timing.n, timing.time));
    });
    assert_eq!(results, [(5, None)]);
}
