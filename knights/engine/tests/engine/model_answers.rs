//! Holds the lab's model answers to more than a student's answers are held to.

use knights::{Board, Location, check_tour, knights_tour, numbered_grid, obstacle};
use rstest::rstest;

use crate::STARTS;

#[test]
fn the_rule_for_starting_squares_agrees_with_exhaustive_search() {
    for line in STARTS.lines().skip(1) {
        let rows: Vec<&str> = line.split('\t').nth(3).unwrap().split('/').collect();
        let (m, n) = (rows.len(), rows[0].len());
        for (row, marks) in rows.iter().enumerate() {
            for (col, mark) in marks.chars().enumerate() {
                let upright = obstacle(Board::new(m, n), Location::new(row, col));
                let turned = obstacle(Board::new(n, m), Location::new(col, row));
                assert_eq!(
                    upright.is_none(),
                    mark == '1',
                    "{m}x{n} from ({row}, {col})"
                );
                assert_eq!(upright, turned);
            }
        }
    }
}

#[rstest]
#[case(25)]
#[ignore = "slow: searches 3,600 boards"]
#[case(60)]
fn the_search_is_right_on_every_board_up_to(#[case] side: usize) {
    for m in 1..=side {
        for n in 1..=side {
            let tour = knights_tour(m, n);
            let sides = (m.min(n), m.max(n));
            if matches!(sides, (1, 2..) | (2, _) | (3, 3 | 5 | 6) | (4, 4)) {
                assert_eq!(tour, [], "{m}x{n}");
                continue;
            }
            assert_eq!(check_tour(Board::new(m, n), &tour), Ok(()), "{m}x{n}");
            let start = usize::from(!matches!(sides, (1, 1) | (3, 4) | (4, _)));
            assert_eq!(tour[0], Location::new(start, start), "{m}x{n}");
        }
    }
}

#[test]
fn a_million_squares_do_not_overflow_the_stack() {
    let tour = knights_tour(1000, 1000);
    assert_eq!(check_tour(Board::new(1000, 1000), &tour), Ok(()));
}

#[rstest]
#[case(0, 5)]
#[case(2, 1_000_000_000)]
#[case(usize::MAX, 1)]
fn a_board_with_no_tour_needs_no_search(#[case] m: usize, #[case] n: usize) {
    assert_eq!(knights_tour(m, n), []);
}

#[test]
fn the_written_answer_shows_the_tour_that_the_search_finds() {
    let path = format!("{}/ANSWERS.md", knights::LAB_FOLDER);
    let answers = std::fs::read_to_string(path).unwrap();
    assert!(answers.contains(&numbered_grid(Board::new(10, 10), &knights_tour(10, 10))));
}
#[rstest]
#[case(4, 400)]
#[case(400, 4)]
#[timeout(std::time::Duration::from_secs(20))]
fn a_long_board_with_a_side_of_4_does_not_stall(#[case] m: usize, #[case] n: usize) {
    assert_eq!(check_tour(Board::new(m, n), &knights_tour(m, n)), Ok(()));
}

#[test]
fn each_hop_has_the_fewest_ways_out_and_then_is_furthest_from_the_centre() {
    let tour = knights_tour(20, 24);
    let is_hop =
        |a: Location, b: Location| a.row().abs_diff(b.row()) * a.col().abs_diff(b.col()) == 2;
    for step in 1..tour.len() {
        let unvisited = &tour[step..];
        let merit = |&square: &Location| {
            let ways_out = unvisited
                .iter()
                .filter(|&&other| is_hop(square, other))
                .count();
            let distance =
                (square.row() as f64 - 9.5).powi(2) + (square.col() as f64 - 11.5).powi(2);
            (-(ways_out as f64), distance)
        };
        for choice in unvisited
            .iter()
            .filter(|&&square| is_hop(tour[step - 1], square))
        {
            assert!(merit(choice) <= merit(&tour[step]), "step {}", step + 1);
        }
    }
}
