//! Times the whole job on each fragment of the corpus: reading, proving, and writing the answer.
//!
//! Run with `cargo bench -p complexity-analyzer`. The last lines give the median and the slowest.

use std::fs;
use std::io::sink;
use std::time::{Duration, Instant};

use complexity_analyzer::{Point, analyze};

const CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/loops");
const TRIES: usize = 5;

fn names() -> Vec<String> {
    let table = fs::read_to_string(format!("{CORPUS}/expected.tsv")).unwrap();
    table
        .lines()
        .skip(1)
        .filter_map(|row| row.split('\t').next())
        .map(String::from)
        .collect()
}

fn fragment(name: &str) -> String {
    fs::read_to_string(format!("{CORPUS}/{name}.txt")).unwrap()
}

fn answer(text: &str) {
    let points = [10, 1000, 1_000_000_000_000].map(Point::from);
    analyze(text)
        .unwrap()
        .write_text(&mut sink(), &points)
        .unwrap();
}

#[divan::bench(args = names(), sample_count = 10)]
fn with_count_at_a_trillion(bencher: divan::Bencher, name: &str) {
    let text = fragment(name);
    bencher.bench(|| answer(&text));
}

/// Divan times each fragment, but does not compare them.
fn summarize() {
    let best = |name: String| {
        let text = fragment(&name);
        let once = |_| {
            let start = Instant::now();
            answer(&text);
            start.elapsed()
        };
        ((0..TRIES).map(once).min().unwrap_or(Duration::MAX), name)
    };
    let mut times: Vec<_> = names().into_iter().map(best).collect();
    times.sort();
    println!("{} fragments, best of {TRIES} each", times.len());
    for (title, (time, name)) in [
        ("median", &times[times.len() / 2]),
        ("slowest", &times[times.len() - 1]),
    ] {
        println!("{title}: {time:.2?} ({name})");
    }
}

fn main() {
    divan::main();
    if std::env::args().any(|argument| argument == "--bench") {
        summarize();
    }
}
