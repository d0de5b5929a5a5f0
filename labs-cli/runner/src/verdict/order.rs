//! Puts a part's tests in the order in which they are written, which is the simplest first.

use labs_course::source::words;
use labs_course::{Course, Part};

use crate::harness::suite::Test;

/// The tests of `part` among `all`. Cases of one test keep their order.
pub(super) fn in_written_order(course: &Course, part: &Part, all: &[Test]) -> Vec<Test> {
    let folder = format!("{}/tests/parts", part.lab);
    let mut paths: Vec<&String> = course
        .files
        .keys()
        .filter(|path| path.starts_with(&folder) && path.ends_with(".rs"))
        .collect();
    // Another part's test may have the same name.
    paths.sort_by_key(|path| path[folder.len()..].split(['/', '.']).nth(1) != Some(&part.name));
    let source: String = paths.iter().map(|path| course.text(path) + "\n").collect();
    let words = words(&source);
    let place = |name: &str| {
        let defined = words
            .windows(2)
            .position(|two| ["fn", "mod"].contains(&two[0]) && two[1] == name);
        defined.or_else(|| words.iter().position(|word| *word == name))
    };
    let mut tests: Vec<Test> = all
        .iter()
        .filter(|test| test.belongs_to(part))
        .cloned()
        .collect();
    tests.sort_by_cached_key(|test| test.name.split("::").map(place).collect::<Vec<_>>());
    tests
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_that_of_the_file_and_not_of_the_alphabet() {
        let course = Course::from_files(&[
            (
                "a/lab.toml",
                b"format = 1\ntitle = 'T'\npart = [{name = 'two', points = 1}]",
            ),
            ("a/tests/parts/one.rs", b"fn large() {}"),
            (
                "a/tests/parts/two.rs",
                b"fn small() {} cases!(medium); fn large() {}",
            ),
        ])
        .unwrap();
        let listed = [
            "one::large",
            "two::large",
            "two::medium",
            "two::small::case_1",
            "two::small::case_2",
        ];
        let tests = listed.map(|name| Test {
            name: name.into(),
            is_bonus: false,
        });
        let ordered = in_written_order(&course, course.part("two").unwrap(), &tests);
        let names: Vec<&str> = ordered.iter().map(|test| &*test.name).collect();
        assert_eq!(
            names,
            [
                "two::small::case_1",
                "two::small::case_2",
                "two::medium",
                "two::large"
            ]
        );
    }
}
