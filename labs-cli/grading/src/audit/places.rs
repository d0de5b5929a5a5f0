//! Finds the line of the course that a test, or a message of the compiler, is about.

use labs_course::{Course, Lab, Problem};
use labs_files::Files;
use labs_files::text::decode;
use labs_handout::is_of_module;
use labs_runner::harness::cargo::Diagnostic;

pub(super) const WARNS: &str = "as handed out, this gets a warning";

/// A problem on the line that names `test`, or failing that, the nearest group that holds it.
pub(super) fn at_test(course: &Course, lab: &Lab, test: &str, text: String) -> Problem {
    let module = test.split("::").next().unwrap_or(test);
    let mut files: Vec<&String> = course
        .files
        .keys()
        .filter(|path| lab.is_test_source(path))
        .collect();
    files.retain(|path| is_of_module(path, module) || lab.is_test_root(path));
    files.sort_by_key(|path| lab.is_test_root(path));
    let names = |line: &str, name: &str| {
        let code = line.split("//").next().unwrap_or(line);
        code.split(|c: char| !c.is_alphanumeric() && c != '_')
            .any(|word| word == name)
    };
    let place = |name: &str, path: &String| {
        let source = course.text(path);
        // Modules written in one file may each have a test of this name.
        let start = source
            .lines()
            .position(|line| names(line, "mod") && names(line, module));
        let (index, _) = source
            .lines()
            .enumerate()
            .skip(start.unwrap_or(0))
            .find(|(_, line)| names(line, name))?;
        Some(Problem::at(path, index + 1, &text))
    };
    let found = test
        .rsplit("::")
        .find_map(|name| files.iter().find_map(|path| place(name, path)));
    found.unwrap_or_else(|| course.problem_with(lab, module, &text))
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
