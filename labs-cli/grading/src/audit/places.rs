//! Finds the line of the course that a test, or a message of the compiler, is about.

use labs_course::{Course, Lab, Layout, Problem, Test};
use labs_files::Files;
use labs_files::text::decode;
use labs_runner::harness::cargo::Diagnostic;

pub(super) const WARNS: &str = "as handed out, this gets a warning";

/// A problem on the line where `test` is written.
pub(super) fn at_test(course: &Course, lab: &Lab, test: &Test, text: String) -> Problem {
    let layout = Layout::of(&course.files, lab);
    match layout.tests.get(layout.place_of(test)) {
        Some(written) => Problem::at(&test.file, written.line, text),
        None => Problem::in_file(&test.file, text),
    }
}

/// A problem for what the compiler said of `built`, in the file of the course that was made into it.
pub(super) fn at_diagnostic(
    course: &Course,
    built: &Files,
    said: &Diagnostic,
    what: &str,
) -> Option<Problem> {
    let path = [said.file.as_ref()?]
        .into_iter()
        .chain(&said.files)
        .find(|path| built.contains_key(*path))?;
    let text = format!("{what}: {}", said.message);
    if Some(path) != said.file.as_ref() {
        return Some(Problem::in_file(path, text));
    }
    let (made, line) = (decode(&built[path]), said.line as usize);
    let by_hand = course.owner(path).map(|part| part.hand_written_file(path));
    let mut origins = [path].into_iter().chain(&by_hand);
    if let Some(origin) = origins.find(|origin| course.text(origin) == made) {
        return Some(Problem::at(origin, line, text));
    }
    // In a generated file, the nearest line at or above it that the original has too stands for it.
    let original = course.text(path);
    let above: Vec<&str> = made.lines().take(line).map(str::trim).collect();
    let mut telling = above
        .iter()
        .rev()
        .filter(|line| line.contains(char::is_alphabetic));
    let found = telling.find_map(|wanted| {
        original
            .lines()
            .position(|line| line.trim().starts_with(wanted))
    });
    Some(Problem::at(path, found.unwrap_or(0) + 1, text))
}
