//! Takes the tests out of a file of a part, and puts them into another version of that file.

use std::ops::Range;

use super::blank_out;
use super::items::items;
use super::live::{all_words, test_items};

/// An item that is compiled only for tests, such as `#[cfg(test)] mod tests { … }`.
#[derive(Clone, Debug, PartialEq)]
pub struct InlineTest {
    /// The inline modules around it, outermost first.
    pub modules: Vec<String>,
    pub text: String,
    pub range: Range<usize>,
}

/// The items of `source` that are only for tests, and stand directly in a module.
pub fn inline_tests(source: &str) -> Vec<InlineTest> {
    let words = all_words(source);
    let starts: Vec<usize> = test_items(&words)
        .iter()
        .map(|it| words[it.start].start)
        .collect();
    let tests = items(&words).into_iter();
    tests
        .filter(|item| starts.contains(&item.words[0].start))
        .map(|item| InlineTest {
            modules: item.modules.iter().map(|name| name.to_string()).collect(),
            text: source[item.range()].into(),
            range: item.range(),
        })
        .collect()
}

/// `source` with white space in place of all that is only for tests.
pub fn without_tests(source: &str) -> String {
    let (words, mut rest) = (all_words(source), source.to_string());
    for item in test_items(&words) {
        blank_out(&mut rest, words[item.start].lead..words[item.end - 1].end);
    }
    rest
}

/// `source` with each of `tests` at the end of its module, and where they then stand.
pub fn add_tests(source: &str, tests: &[InlineTest]) -> (String, Vec<Range<usize>>) {
    let (mut text, mut ranges) = (source.to_string(), Vec::<Range<usize>>::new());
    for test in tests {
        let end = end_of_module(&text, &test.modules).unwrap_or(text.len());
        let start = text[..end].trim_end().len();
        let gap = if start == 0 { "" } else { "\n\n" };
        let added = format!("{gap}{}{}\n", "    ".repeat(test.modules.len()), test.text);
        text.replace_range(start..end, &added);
        for later in ranges.iter_mut().filter(|range| range.start >= end) {
            *later =
                later.start + added.len() - (end - start)..later.end + added.len() - (end - start);
        }
        ranges.push(start..start + added.len());
    }
    (text, ranges)
}

/// Where the closing brace of an inline module is.
fn end_of_module(source: &str, path: &[String]) -> Option<usize> {
    let (name, around) = path.split_last()?;
    let words = all_words(source);
    let module = items(&words).into_iter().find(|item| {
        item.modules == around && item.inline_module().is_some_and(|it| it.0 == name)
    })?;
    Some(module.words.last()?.start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tests_of_one_file_replace_those_of_another() {
        let course =
            "mod a {\n    #[test] fn inner() {}\n}\n/// Ours.\n#[cfg(test)] mod tests {}\n";
        let student = "mod a { fn f() {} }\n/// Theirs.\n#[cfg(test)] mod tests { fn g() {} }\n";
        let (text, ranges) = add_tests(&without_tests(student), &inline_tests(course));
        let expected = "mod a { fn f() {}\n\n    #[test] fn inner() {}\n}\n\n/// Ours.\n#[cfg(test)] mod tests {}\n";
        assert_eq!(text, expected);
        assert_eq!(text[ranges[0].clone()].trim(), "#[test] fn inner() {}");
    }
}
