use knights::{Board, Fault, Location, check_tour, knights_tour};
use rstest::rstest;

use crate::support::{TIME_LIMIT, calling, draw, pair};

#[rstest]
#[timeout(TIME_LIMIT)]
fn starts_in_the_corner_when_no_tour_starts_at_1_1() {
    for (m, n) in [(1, 1), (3, 4), (4, 3), (4, 5), (5, 4)] {
        expect_tour(m, n, (0, 0));
    }
}

#[rstest]
#[timeout(TIME_LIMIT)]
fn is_empty_only_when_there_is_no_tour() {
    for (short, long) in [
        (1, 2),
        (1, 9),
        (2, 2),
        (2, 7),
        (3, 3),
        (3, 5),
        (3, 6),
        (4, 4),
    ] {
        for (m, n) in [(short, long), (long, short)] {
            let tour = search(m, n);
            assert!(
                tour.is_empty(),
                "knights_tour({m}, {n})\n\n{}\n\
                 expected: an empty vector, since this board has no tour\n   found: {} squares",
                draw_tour(Board::new(m, n), &tour, 0),
                tour.len()
            );
        }
    }
    expect_tour(3, 4, (0, 0));
}

#[rstest]
#[case::five_by_five(&[(5, 5)])]
#[case::three_wide(&[(3, 7), (7, 3), (3, 8), (8, 3), (9, 3), (3, 10), (10, 3)])]
#[timeout(TIME_LIMIT)]
fn starts_at_1_1(#[case] boards: &'static [(usize, usize)]) {
    for &(m, n) in boards {
        expect_tour(m, n, (1, 1));
    }
}

#[rstest]
#[case::eight_by_eight(8)]
#[case::ten_by_ten(10)]
#[ignore = "bonus: too large for a plain search; add `-- --ignored` to try it"]
#[timeout(TIME_LIMIT)]
fn bonus(#[case] n: usize) {
    expect_tour(n, n, (1, 1));
}

/// Calls your function. The lines that it prints name the call if that never returns.
fn search(m: usize, n: usize) -> Vec<Location> {
    eprintln!("[running] knights_tour({m}, {n})");
    if m * n >= 64 {
        eprintln!(
            "[if too slow] A search that tries the neighbors in a fixed order will not finish this \
             board. Which neighbor is in the most danger of being cut off? `labs hint knights_tour` helps you to find the rule."
        );
    }
    calling(format_args!("knights_tour({m}, {n})"), || {
        knights_tour(m, n)
    })
}

/// Checks the rules and the start. Any tour that follows them passes.
fn expect_tour(m: usize, n: usize, start: (usize, usize)) {
    let board = Board::new(m, n);
    let tour = search(m, n);
    let (problem, step) = match check_tour(board, &tour) {
        _ if tour.is_empty() => ("an empty vector".to_string(), 0),
        _ if pair(tour[0]) != start => (format!("it starts at {:?}", pair(tour[0])), 1),
        Ok(()) => return,
        Err(fault @ (Fault::NotAHop { step } | Fault::Repeat { step, .. })) => {
            (fault.to_string(), step)
        }
        Err(fault) => (fault.to_string(), 0),
    };
    panic!(
        "knights_tour({m}, {n})\n\n{}\n\
         expected: a tour of all {} squares that starts at {start:?}\n   found: {problem}\n\n\
         To replay this search: labs trace knights_tour {board}",
        draw_tour(board, &tour, step),
        m * n
    );
}

/// Numbers the steps, and puts brackets around step `marked`.
fn draw_tour(board: Board, tour: &[Location], marked: usize) -> String {
    let mut marks = Vec::new();
    for (step, &square) in (1..).zip(tour) {
        if step == marked {
            marks.insert(0, (pair(square), format!("[{step}]")));
        } else {
            marks.push((pair(square), step.to_string()));
        }
    }
    draw(board, &marks)
}
