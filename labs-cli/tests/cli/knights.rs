use knights::{Board, Location, check_tour};

use crate::support::{labs, transcript};

#[test]
fn the_numbered_grid_is_a_tour_from_1_1() {
    let mut tour = vec![Location::new(0, 0); 100];
    for (row, line) in labs("knights tour 10x10").stdout.lines().enumerate() {
        for (col, step) in line.split_whitespace().enumerate() {
            tour[step.parse::<usize>().unwrap() - 1] = Location::new(row, col);
        }
    }
    assert_eq!(check_tour(Board::new(10, 10), &tour), Ok(()));
    assert_eq!(tour[0], Location::new(1, 1));
}

#[test]
fn answers_read_well() {
    insta::assert_snapshot!(transcript(&[
        "knights neighbors 4x5 1,1",
        "knights neighbors 8 0,0 --format list",
        "knights neighbors 1000000000 3,3 --format json",
        "knights tour 3x4",
        "knights tour 1 --format json",
        "knights tour 4",
        "knights tour 2x1000000000 --format json",
    ]));
}

#[test]
fn bad_input_gets_one_clear_message() {
    insta::assert_snapshot!(transcript(&[
        "knights tour 0x5",
        "knights tour 8y8",
        "knights tour -3",
        "knights tour 5000 --method backtrack",
        "knights neighbors 8 8,0",
        "knights neighbors 8 -1,0",
        "knights largest --budget soon",
    ]));
}

#[test]
fn a_search_that_stalls_is_given_up() {
    let run = labs("knights tour 3x5000 --method backtrack --time-limit 100ms");
    assert_eq!((run.code, &*run.stdout), (3, ""), "{run}");
}

#[test]
fn the_experiment_measures_both_searches() {
    let report = labs("knights largest --budget 3s --format json").json();
    for name in ["plain", "backtrack"] {
        let mut methods = report["methods"].as_array().unwrap().iter();
        let method = methods.find(|method| method["method"] == name).unwrap();
        assert_eq!(method["measured"][0]["n"], 5);
    }
}
