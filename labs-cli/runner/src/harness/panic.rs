//! Reads a panic from standard error, and decides whether its place is of use to the student.

use std::ops::RangeInclusive;

use labs_course::line_at;
use labs_course::source::inline_tests;
use labs_files::text::decode;

/// The lines of the course's tests that stand inside the files of parts. They were put there for a
/// build, so they mean nothing in the student's own files.
#[derive(Clone, Debug, Default)]
pub struct TestLines(Vec<(String, RangeInclusive<usize>)>);

impl TestLines {
    pub fn of<'a>(files: impl Iterator<Item = (&'a String, &'a Vec<u8>)>) -> TestLines {
        let mut all = Vec::new();
        for (path, contents) in files {
            let source = decode(contents);
            all.extend(inline_tests(&source).iter().map(|test| {
                let [first, last] =
                    [test.range.start, test.range.end].map(|at| line_at(&source, at));
                (path.clone(), first..=last)
            }));
        }
        TestLines(all)
    }

    /// Tells whether a `place`, as in `src/a.rs:3:9:`, is in one of the course's tests.
    fn hold(&self, place: &str) -> bool {
        let place = place.replace('\\', "/");
        let is_inline = |(file, lines): &(String, RangeInclusive<usize>)| {
            let line = place
                .strip_prefix(file)
                .and_then(|rest| rest.split(':').nth(1)?.parse().ok());
            line.is_some_and(|line| lines.contains(&line))
        };
        is_in_tests(&place) && !place.contains("mine.rs:") || self.0.iter().any(is_inline)
    }
}

/// Splits standard error into what came before the first panic, and the rest.
pub fn split_at_panic(stderr: &str) -> (&str, &str) {
    let marker = stderr
        .find(" panicked at ")
        .or(stderr.find(" has overflowed its stack"));
    stderr.split_at(
        marker
            .and_then(|at| stderr[..at].rfind("thread '"))
            .unwrap_or(stderr.len()),
    )
}

/// Tells whether `panic` is that of a `todo!` or an `unimplemented!`.
pub fn is_todo(panic: &str) -> bool {
    let message = panic.lines().nth(1).unwrap_or_default();
    ["not yet implemented", "not implemented"]
        .iter()
        .any(|start| message.starts_with(start))
}

/// The panic messages without the thread's name and number, which differ from run to run. A
/// place in the lab's tests is left out, since the student cannot fix it there.
pub fn tidy_panic(panic: &str, test_lines: &TestLines) -> String {
    let mut lines = Vec::new();
    for line in panic
        .lines()
        .filter(|line| !line.starts_with("note: run with `RUST_BACKTRACE"))
    {
        match line
            .split_once(" panicked at ")
            .filter(|_| line.starts_with("thread '"))
        {
            Some((_, place)) if test_lines.hold(place) => {}
            Some((_, place)) => lines.push(format!("Panic at {}", place.replace('\\', "/"))),
            None => lines.push(line.into()),
        }
    }
    lines.join("\n")
}

/// Tells whether `path` is in a crate's `tests/`.
pub(crate) fn is_in_tests(path: &str) -> bool {
    let mut folders = path.rsplit(['/', '\\']).skip(1);
    folders.find(|name| ["src", "tests"].contains(name)) == Some("tests")
}
