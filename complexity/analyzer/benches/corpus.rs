//! Times the whole job on each fragment of the corpus: reading, proving, and writing the answer.
//!
//! Run with `cargo bench -p complexity-analyzer`. It gives the median and the slowest,
//! of the fragments and of the algorithms.

use std::fs;
use std::io::sink;
use std::time::{Duration, Instant};

use complexity_analyzer::{Point, analyze};

const CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/loops");
const ALGORITHMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/algorithms");
const TRIES: usize = 5;

fn points() -> [Point; 3] {
    [10, 1000, 1_000_000_000_000].map(Point::from)
}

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

/// The name and the text under each `### ` heading.
fn algorithms() -> Vec<(String, String)> {
    let mut found = Vec::new();
    for file in fs::read_dir(ALGORITHMS).unwrap() {
        let file = fs::read_to_string(file.unwrap().path()).unwrap();
        for entry in file.split("\n### ").skip(1) {
            let (name, _) = entry.split_once(" | ").unwrap();
            let (_, text) = entry.split_once('\n').unwrap();
            found.push((name.into(), text.into()));
        }
    }
    found
}

fn answer(text: &str, points: &[Point]) {
    analyze(text)
        .unwrap()
        .write_text(&mut sink(), points)
        .unwrap();
}

fn summarize(kind: &str, texts: impl IntoIterator<Item = (String, String)>, points: &[Point]) {
    let best = |(name, text): (String, String)| {
        let once = |_| {
            let start = Instant::now();
            answer(&text, points);
            start.elapsed()
        };
        ((0..TRIES).map(once).min().unwrap_or(Duration::MAX), name)
    };
    let mut times: Vec<_> = texts.into_iter().map(best).collect();
    times.sort();
    println!("{} {kind}, best of {TRIES} each", times.len());
    for (title, (time, name)) in [
        ("median", &times[times.len() / 2]),
        ("slowest", &times[times.len() - 1]),
    ] {
        println!("{title}: {time:.2?} ({name})");
    }
}

fn main() {
    if std::env::args().any(|argument| argument == "--bench") {
        let with_text = |name: String| (name.clone(), fragment(&name));
        summarize("fragments", names().into_iter().map(with_text), &points());
        summarize("algorithms", algorithms(), &[]);
    }
}
