//! What the tests share.

use std::fs;
use std::path::{Path, PathBuf};

use complexity_analyzer::{Analysis, Count, Point, Verdict, analyze};

pub fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/data")
        .join(name)
}

/// Each text of a file whose lines are `text => expected`, and what is expected of it.
pub fn table(name: &str) -> Vec<(String, String)> {
    let table = fs::read_to_string(data(name)).unwrap();
    let rows = table
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("# "));
    rows.map(|row| row.rsplit_once(" => ").unwrap())
        .map(|(text, expected)| (text.replace('⏎', "\n"), expected.into()))
        .collect()
}

/// Each `### ` heading of a file, split at ` | `, and the text under it.
pub fn entries(name: &str) -> Vec<(Vec<String>, String)> {
    let file = fs::read_to_string(data(name)).unwrap();
    let entry = |entry: &str| {
        let (heading, text) = entry.split_once('\n').unwrap();
        (
            heading.split(" | ").map(String::from).collect(),
            text.into(),
        )
    };
    file.split("\n### ").skip(1).map(entry).collect()
}

/// The worst case, as the tables of expected values spell it.
pub fn worst(analysis: &Analysis) -> Option<String> {
    match analysis.verdict() {
        Verdict::Diverges => Some("diverges".into()),
        _ => analysis.time(),
    }
}

/// The same, but the upper bound, such as `O(n^2)`, if that is the form of what is `expected`.
pub fn worst_in_form_of(analysis: &Analysis, expected: &str) -> Option<String> {
    let bound = analysis
        .time_at_most()
        .filter(|_| expected.starts_with("O("));
    worst(analysis).or(bound.map(|bound| format!("O({bound})")))
}

/// The class that must be found. There is none for `none`, nor for a class that is marked `?` as
/// not found yet: when it is found, the mark must go, so that it cannot be lost again unseen.
pub fn demanded(expected: &str) -> Option<String> {
    (expected != "none" && !expected.ends_with('?')).then(|| expected.into())
}

pub fn analysis(text: &str) -> Analysis {
    analyze(text).unwrap_or_else(|error| panic!("{error}\nin:\n{text}"))
}

/// The class, or else the verdict, as the tables of expected values spell it.
pub fn class(analysis: &Analysis) -> String {
    match analysis.verdict() {
        Verdict::Ends => analysis.theta().unwrap(),
        Verdict::Diverges => "diverges".into(),
        Verdict::Unknown => "unknown".into(),
    }
}

pub fn count(analysis: &Analysis, point: &str) -> String {
    match analysis.count_at(&point.parse().unwrap()) {
        Count::Exactly(digits) => digits,
        Count::Endless => "inf".into(),
        other => format!("{other:?}"),
    }
}

pub fn written(
    write: fn(&Analysis, &mut dyn std::io::Write, &[Point]) -> std::io::Result<()>,
    analysis: &Analysis,
    points: &[u64],
) -> String {
    let mut bytes = Vec::new();
    write(
        analysis,
        &mut bytes,
        &Vec::from_iter(points.iter().map(|&n| n.into())),
    )
    .unwrap();
    String::from_utf8(bytes).unwrap()
}
