//! The model answers, and files made from them.

use std::fs;
use std::path::Path;

pub const LABS: [&str; 4] = ["location", "knights", "queens", "complexity"];

pub const PARTS: [&str; 14] = [
    "location",
    "number_of_neighbors",
    "get_neighbor",
    "knights_tour",
    "vertical",
    "lower_left",
    "lower_right",
    "upper_left",
    "upper_right",
    "printing",
    "odometer",
    "min_loop",
    "max_loop",
    "harmonic_loop",
];

pub const PLAIN_TOUR: &str = include_str!("plain_tour.txt");

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn lab_of(part: &str) -> &'static str {
    let has_it = |lab: &&str| repository().join(format!("{lab}/src/{part}.rs")).exists();
    LABS.into_iter().find(has_it).unwrap()
}

pub fn file_of(part: &str) -> String {
    format!("{}/src/{part}.rs", lab_of(part))
}

pub fn solution(part: &str) -> String {
    fs::read_to_string(repository().join(file_of(part))).unwrap()
}

/// The solution, with one piece of text replaced.
pub fn edited(part: &str, old: &str, new: &str) -> String {
    assert!(solution(part).contains(old), "{part} has no {old:?}");
    solution(part).replace(old, new)
}

/// One of the five conflict checks, with `body` as its body.
pub fn check_with(part: &str, body: &str) -> String {
    format!(
        "#![allow(unused)]\npub fn {part}(row: usize, board: &crate::Chessboard) -> bool {{\n{body}\n}}\n"
    )
}

pub fn put(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}
