use std::sync::Mutex;

use queens::Piece;
use queens_engine::count::{Counter, Shard};
use queens_engine::solve::{Method, Solver, Wanted};
use rstest::rstest;

use crate::support::{rows, solutions};

fn count(counter: Counter) -> String {
    counter.run(&|_| ()).unwrap().to_string()
}

fn shares(counter: Counter, of: usize) -> Vec<f64> {
    let share = |k| count(counter.shard(format!("{k}/{of}").parse().unwrap()));
    (1..=of).map(|k| share(k).parse().unwrap()).collect()
}

fn assert_known_counts(sizes: std::ops::RangeInclusive<usize>) {
    let table: Vec<_> = rows(include_str!("data/counts.tsv")).collect();
    for n in sizes {
        let counter = Counter::new(n, Piece::Queen);
        assert_eq!(
            [count(counter), count(counter.distinct(true))],
            table[n - 1][1..3]
        );
    }
}

#[test]
fn queens_match_the_table() {
    assert_known_counts(1..=16);
}

#[test]
#[ignore = "slow: counts 666 million boards twice"]
fn queens_match_the_table_on_large_boards() {
    assert_known_counts(17..=18);
}

#[test]
fn knights_match_the_table() {
    for row in rows(include_str!("data/knights.tsv")) {
        assert_eq!(
            count(Counter::new(row[0].parse().unwrap(), Piece::Knight)),
            row[1]
        );
    }
}

#[rstest]
fn distinct_knights_are_as_many_as_a_search_lists(#[values(1, 2, 3, 4, 5, 6)] n: usize) {
    let solver = Solver::new(n, Method::Odometer(Piece::Knight), Wanted::Distinct).unwrap();
    let counter = Counter::new(n, Piece::Knight).distinct(true);
    assert_eq!(count(counter), solutions(solver).len().to_string());
}

#[rstest]
#[case::more_shards_than_tasks(5, 40, 10.0, 2.0)]
#[case::even(12, 7, 14_200.0, 1787.0)]
#[case::odd(13, 4, 73_712.0, 9233.0)]
fn shards_add_up(#[case] n: usize, #[case] of: usize, #[case] all: f64, #[case] distinct: f64) {
    let counter = Counter::new(n, Piece::Queen).threads(Some(1));
    assert_eq!(shares(counter, of).iter().sum::<f64>(), all);
    assert_eq!(
        shares(counter.distinct(true), of).iter().sum::<f64>(),
        distinct
    );
}

#[rstest]
fn shards_are_even(#[values(15, 16)] n: usize, #[values(2, 8)] of: usize) {
    let shares = shares(Counter::new(n, Piece::Queen), of);
    let mean = shares.iter().sum::<f64>() / of as f64;
    assert!(
        shares.iter().all(|share| (share / mean - 1.0).abs() < 0.1),
        "{shares:?}"
    );
}

#[test]
fn progress_rises_to_the_whole() {
    let reports = Mutex::new(Vec::new());
    let counter = Counter::new(14, Piece::Queen).threads(Some(1));
    counter
        .run(&|done| reports.lock().unwrap().push(done))
        .unwrap();
    let reports = reports.into_inner().unwrap();
    assert!(reports.len() > 10 && reports.is_sorted() && reports.ends_with(&[1.0]));
}

#[rstest]
fn a_shard_must_be_one_of_its_kind(#[values("0/4", "5/4", "1/0", "3", "a/b", "-1/4")] text: &str) {
    assert!(text.parse::<Shard>().is_err());
}
