//! Holds the block method to the rules, with a checker that shares no code with it.

use std::ops::RangeInclusive;

use knights::{Board, Location, check_tour};
use knights_engine::{Ending, Tour};
use proptest::prelude::*;
use rstest::rstest;

const BILLION: usize = 1_000_000_000;

fn is_hop(from: Location, to: Location) -> bool {
    from.row().abs_diff(to.row()) * from.col().abs_diff(to.col()) == 2
}

/// Walks the tour if there is one, checks it, and tells whether there was.
fn has_checked_tour(board: Board, start: Location, ending: Ending) -> bool {
    let Ok(tour) = Tour::by_blocks(board, start, ending) else {
        return false;
    };
    let case = format!("{board} from {start}, {ending:?}");
    let squares: Vec<Location> = tour.squares().collect();
    assert_eq!(check_tour(board, &squares), Ok(()), "{case}");
    assert_eq!(squares[0], start, "{case}");
    let closes = is_hop(squares[squares.len() - 1], start);
    assert!(closes || ending == Ending::Open, "{case}");
    for (step, &square) in (1..).zip(&squares) {
        assert_eq!(tour.square_at(step), Some(square), "{case}, step {step}");
    }
    true
}

/// The theorems, for a board whose longer side is more than 8.
fn should_have_tour(board: Board, start: Location, ending: Ending) -> bool {
    let (rows, cols) = (board.rows(), board.cols());
    let is_odd = rows % 2 == 1 && cols % 2 == 1;
    let across = if rows < cols {
        start.row()
    } else {
        start.col()
    };
    match (rows.min(cols), ending) {
        (1 | 2, _) | (4, Ending::Closed) => false,
        (4, Ending::Open) => across == 0 || across == 3,
        (_, Ending::Open) => !is_odd || start.row() % 2 == start.col() % 2,
        (_, Ending::Closed) => !is_odd,
    }
}

fn check_every_start(longer_sides: RangeInclusive<usize>) {
    let sizes = longer_sides.flat_map(|n| (1..=n).flat_map(move |m| [(m, n), (n, m)]));
    let mut sizes: Vec<_> = sizes.collect();
    sizes.dedup();
    for (rows, cols) in sizes {
        for index in 0..rows * cols {
            let (board, start) = (
                Board::new(rows, cols),
                Location::new(index / cols, index % cols),
            );
            for ending in [Ending::Open, Ending::Closed] {
                let found = has_checked_tour(board, start, ending);
                let expected = should_have_tour(board, start, ending);
                assert_eq!(found, expected, "{board} from {start}, {ending:?}");
            }
        }
    }
}

#[test]
fn tours_exist_exactly_where_exhaustive_search_finds_them() {
    for line in crate::STARTS.lines().skip(1) {
        let fields: Vec<&str> = line.split('\t').collect();
        let (m, n) = (fields[0].parse().unwrap(), fields[1].parse().unwrap());
        for (index, mark) in fields[3].replace('/', "").chars().enumerate() {
            let (row, col) = (index / n, index % n);
            let upright = (Board::new(m, n), Location::new(row, col));
            let turned = (Board::new(n, m), Location::new(col, row));
            for (board, start) in [upright, turned] {
                let open = has_checked_tour(board, start, Ending::Open);
                let closed = has_checked_tour(board, start, Ending::Closed);
                let expected = (mark == '1', fields[2] == "yes");
                assert_eq!((open, closed), expected, "{board} from {start}");
            }
        }
    }
}

#[test]
fn every_start_works_on_boards_up_to_15_by_15() {
    check_every_start(9..=15);
}

/// A root of 13×13 with a tile on each side makes 25×25, so these boards pose every search that
/// any board does.
#[rstest]
#[case(16..=23)]
#[case(24..=26)]
#[ignore = "slow: walks every tour of 451 boards"]
fn every_start_works_on_boards_up_to_26_by_26(#[case] longer_sides: RangeInclusive<usize>) {
    check_every_start(longer_sides);
}

#[test]
fn steps_count_from_1_to_the_number_of_squares() {
    let start = Location::new(5, 5);
    let tour = Tour::by_blocks(Board::new(BILLION, BILLION), start, Ending::Open).unwrap();
    assert_eq!(tour.steps(), 10u64.pow(18));
    assert_eq!(tour.square_at(1), Some(start));
    for step in [0, 10u64.pow(18) + 1, u64::MAX] {
        assert_eq!(tour.square_at(step), None);
    }
}

#[test]
fn each_refusal_gives_its_reason() {
    let refusal = |(rows, cols, row, col, ending)| {
        let tour = Tour::by_blocks(Board::new(rows, cols), Location::new(row, col), ending);
        tour.unwrap_err().to_string()
    };
    let reasons = [
        (2, BILLION, 0, 0, Ending::Open),
        (6, 3, 0, 0, Ending::Closed),
        (999, 999, 0, 1, Ending::Open),
        (BILLION, 4, 7, 2, Ending::Open),
        (3, 7, 1, 3, Ending::Open),
        (8, 8, 8, 0, Ending::Open),
        (1, 1, 0, 0, Ending::Closed),
        (5, 5, 0, 1, Ending::Closed),
        (3, 4, 0, 0, Ending::Closed),
        (8, 3, 0, 0, Ending::Closed),
    ];
    insta::assert_snapshot!(reasons.map(refusal).join("\n"));
}

/// A board with these sides, either way round; a square of it, often near an edge; an ending.
fn question(
    sides: impl Strategy<Value = (usize, usize)>,
) -> impl Strategy<Value = (Board, Location, Ending)> {
    let place = |side: usize| prop_oneof![0..side, 0..side.min(9), side.saturating_sub(9)..side];
    (sides, any::<[bool; 2]>()).prop_flat_map(move |((m, n), [turned, closed])| {
        let (rows, cols) = if turned { (n, m) } else { (m, n) };
        let ending = if closed { Ending::Closed } else { Ending::Open };
        (place(rows), place(cols))
            .prop_map(move |(row, col)| (Board::new(rows, cols), Location::new(row, col), ending))
    })
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn large_and_narrow_boards_are_toured(
        (board, start, ending) in question(prop_oneof![
            (27..400usize, 27..400usize),
            (3..=4usize, 27..9000usize),
            (5..=14usize, 27..3000usize),
        ])
    ) {
        let found = has_checked_tour(board, start, ending);
        prop_assert_eq!(found, should_have_tour(board, start, ending));
    }

    #[test]
    fn any_step_of_a_huge_board_is_a_hop_from_the_one_before(
        (board, start, ending) in question(
            (prop_oneof![3..=14usize, 15..=BILLION], 1000..=BILLION)
        ),
        places in any::<[u64; 32]>(),
    ) {
        let tour = Tour::by_blocks(board, start, ending);
        prop_assert_eq!(tour.is_ok(), should_have_tour(board, start, ending));
        if let Ok(tour) = tour {
            let squares = board.rows() as u64 * board.cols() as u64;
            let at = |step| tour.square_at(step).filter(|&at| board.contains(at)).unwrap();
            for step in places.map(|place| 1 + place % (squares - 1)) {
                prop_assert!(is_hop(at(step), at(step + 1)));
            }
            prop_assert!(tour.squares().take(3000).eq((1..=3000).map(at)));
            prop_assert!(is_hop(at(squares), start) || ending == Ending::Open);
            prop_assert_eq!((at(1), tour.steps()), (start, squares));
        }
    }
}
