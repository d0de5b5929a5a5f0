use std::ops::ControlFlow;

use fastrand::Rng;
use queens_engine::output::{Format, SolutionWriter};
use queens_engine::solve::{Method, Solver, Wanted};
use rstest::rstest;

use crate::support::{Square, assert_solves, attack, board, first, rows, solutions, written};

fn completions(n: usize, given: &[Square], wanted: Wanted) -> Vec<Vec<Square>> {
    let found = solutions(Solver::completing(&board(n, given), wanted).unwrap());
    for queens in &found {
        assert_solves(n, queens);
        assert!(
            given
                .iter()
                .all(|queen| queens.binary_search(queen).is_ok())
        );
    }
    found
}

/// Up to `count` queens on random squares, none attacking another.
fn scattered(n: usize, count: usize, random: &mut Rng) -> Vec<Square> {
    let mut queens = Vec::new();
    for _ in 0..100 * count {
        let square = (
            random.u32(..n as u32) as usize,
            random.u32(..n as u32) as usize,
        );
        if queens.len() < count && !queens.iter().any(|&queen| attack(queen, square)) {
            queens.push(square);
        }
    }
    queens
}

/// The plainest search there is.
fn can_complete(n: usize, queens: &mut Vec<Square>) -> bool {
    let Some(row) = (0..n).find(|&row| queens.iter().all(|queen| queen.0 != row)) else {
        return true;
    };
    (0..n).any(|col| {
        let safe = !queens.iter().any(|&queen| attack(queen, (row, col)));
        queens.push((row, col));
        let done = safe && can_complete(n, queens);
        queens.pop();
        done
    })
}

#[rstest]
fn every_size_but_two_and_three_is_solved(
    #[values(Method::Auto, Method::Construct)] method: Method,
) {
    for n in (1..=200).chain(10_000..10_006) {
        match first(n, method) {
            Some(solution) => assert_solves(n, &Vec::from_iter(solution.squares())),
            None => assert!(n == 2 || n == 3, "{n}"),
        }
    }
}

#[test]
#[ignore = "slow: checks a hundred million queens"]
fn a_huge_board_is_constructed() {
    let n = 100_000_000;
    let (mut used, mut queens) = (vec![0_u8; 2 * n], 0);
    for (row, col) in first(n, Method::Construct).unwrap().squares() {
        assert!(row == queens && col < n);
        for (line, kind) in [(col, 1), (row + col, 2), (n + row - col, 4)] {
            assert_eq!(used[line] & kind, 0);
            used[line] |= kind;
        }
        queens += 1;
    }
    assert_eq!(queens, n);
}

#[test]
fn all_solutions_come_in_the_order_of_position() {
    let boards = solutions(Solver::new(9, Method::Position, Wanted::All).unwrap());
    assert!(boards.is_sorted());
    assert!(
        first(9, Method::Position)
            .unwrap()
            .squares()
            .eq(boards[0].clone())
    );
}

#[rstest]
fn a_large_board_starts_to_stream_its_solutions(#[values(21, 40, 100, 500)] n: usize) {
    let mut boards = std::collections::HashSet::new();
    Solver::new(n, Method::Auto, Wanted::All)
        .unwrap()
        .each(&mut |solution| {
            let queens = Vec::from_iter(solution.squares());
            assert_solves(n, &queens);
            assert!(boards.insert(queens));
            match boards.len() {
                50 => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            }
        });
    assert_eq!(boards.len(), 50);
}

#[test]
fn each_square_lies_in_as_many_solutions_as_the_table_says() {
    for (row, counts) in rows(include_str!("data/solutions-through-each-square.tsv")).enumerate() {
        for (col, known) in counts.into_iter().enumerate() {
            assert_eq!(
                completions(8, &[(row, col)], Wanted::All).len().to_string(),
                known
            );
        }
    }
}

#[test]
fn a_board_is_completed_exactly_when_a_plain_search_can() {
    let (mut random, mut verdicts) = (Rng::with_seed(1850), [0; 2]);
    for n in 1..=20_usize {
        for given in (n.saturating_sub(13)..=n).flat_map(|given| [given; 4]) {
            let mut queens = scattered(n, given, &mut random);
            let completed = completions(n, &queens, Wanted::One).len();
            assert_eq!(
                completed == 1,
                can_complete(n, &mut queens),
                "{n}: {queens:?}"
            );
            verdicts[completed] += 1;
        }
    }
    assert!(verdicts.iter().all(|&boards| boards > 100), "{verdicts:?}");
}

#[rstest]
#[case(20, 0)]
#[case(100, 50)]
#[case(1000, 500)]
#[case(1000, 800)]
#[case(50_000, 100)]
fn a_roomy_board_is_filled(#[case] n: usize, #[case] given: usize) {
    let queens = scattered(n, given, &mut Rng::with_seed(2017));
    assert_eq!(
        (queens.len(), completions(n, &queens, Wanted::One).len()),
        (given, 1)
    );
}

#[test]
fn queens_that_attack_each_other_are_named() {
    let solver = Solver::completing(&board(8, &[(0, 0), (5, 5)]), Wanted::One).unwrap();
    insta::assert_snapshot!(solver.why_none(), @r"The board cannot be completed: (0, 0) and (5, 5) share a \ diagonal.");
    assert!(solutions(solver).is_empty());
}

#[test]
fn a_picture_tells_given_queens_from_added_ones() {
    let solver = Solver::completing(&board(4, &[(0, 1)]), Wanted::One).unwrap();
    insta::assert_snapshot!(written(|out| {
        let mut writer = SolutionWriter::new(out, Format::Svg, 4)?;
        solver.each(&mut |solution| {
            writer.write(&solution).unwrap();
            ControlFlow::Continue(())
        });
        writer.finish()
    }));
}
