//! Where a part has no test and its starter does not compile, to compile is its test.
//!
//! An empty file compiles too. So an answer must keep each name that its starter has, in code that
//! the compiler checks, unless `may_remove` lists that name.

use std::collections::{BTreeMap, BTreeSet};

use labs_course::source::{has_todo, is_name, live_words, string_in};
use labs_course::{Part, Result, Test};

use super::answer::Answer;
use super::clean_copy::{CleanCopy, Tests};
use crate::harness::cargo::Build;
use crate::harness::outcome::{Outcome, Status};

/// The compiler does not check the borrows in such code, so it must always say where there is some.
pub(super) const UNREACHABLE: &str = "unreachable_code";

const GAPS: [&str; 2] = ["todo", "unimplemented"];

impl<'a> CleanCopy<'a> {
    /// Finds those of `parts` whose test is to compile, by building their starters among `answers`.
    pub fn find_compile_tests(&mut self, parts: &[&'a Part], answers: &[Answer<'a>]) -> Result<()> {
        for &part in parts {
            if !self.lacks_tests(part) {
                continue;
            }
            let mut answers = answers.to_vec();
            answers.retain(|answer| answer.part.name != part.name);
            answers.push(Answer::of_files(part, self.starters[&part.name].clone()));
            let compiled = self.compile(answers, &[part], Tests::All)?;
            let failure = compiled.failures.get(&part.name);
            if failure.is_some_and(|it| it.status == Status::BuildFailed) {
                self.tested_by_compiling.insert(part.name.clone());
            }
        }
        Ok(())
    }

    pub(super) fn lacks_tests(&self, part: &Part) -> bool {
        let lab = self.course.lab(&part.lab);
        lab.is_ok_and(|lab| self.layout(&lab.name, Tests::All).lacks_tests(lab, part))
    }

    /// How `answer`, which has compiled in `build`, does in its one `test`.
    pub(super) fn run_compile_test(&self, build: &Build, answer: &Answer, test: &Test) -> Outcome {
        let part = answer.part;
        let removal = self.starters[&part.name]
            .iter()
            .find_map(|(path, starter)| {
                // The starter stands in for an entry that was not handed in.
                let is_entry = part.entries.iter().any(|entry| entry.file == *path);
                let source = answer.source_of(path).or(is_entry.then_some(starter));
                let problem = removal(starter, source.unwrap_or_default(), &part.may_remove)?;
                Some(format!("{path} {problem}"))
            });
        let unreachable = || {
            let mut warnings = build.warnings.iter();
            let found = warnings.find(|it| it.code == UNREACHABLE && answer.has_error(it))?;
            let (file, line) = (found.file.as_ref()?, found.line);
            Some(format!(
                "{file} has code on line {line} that can never run."
            ))
        };
        match removal.or_else(unreachable) {
            None => Outcome::bare(&test.name, Status::Passed),
            Some(problem) => Outcome {
                explanation: format!(
                    "{problem}\n\nThe task is to make the starter's code compile. You may add to it \
                     and reorder it, but not remove it or turn it off."
                ),
                ..Outcome::bare(&test.name, Status::Failed)
            },
        }
    }
}

/// What `source` has removed from `starter`, or has turned off, beyond the names in `may_remove`.
fn removal(starter: &str, source: &str, may_remove: &[String]) -> Option<String> {
    let (given, kept) = (names_in(starter), names_in(source));
    let is_lost = |(name, count): &(&Name, &usize)| {
        kept.get(name).unwrap_or(&0) < count
            && !GAPS.contains(&name.text)
            && !may_remove.iter().any(|it| it == name.text)
    };
    let lost = given.iter().filter(is_lost);
    let lost = BTreeSet::from_iter(lost.map(|(name, _)| format!("`{}`", name.text)));
    if !lost.is_empty() {
        let list = Vec::from_iter(lost).join(", ");
        return Some(format!(
            "has lost code of the starter that has these words: {list}."
        ));
    }
    // A gap has any type, so it would stand in for whatever the compiler asks for.
    if has_todo(source) {
        return Some("still has a `todo!` or an `unimplemented!`.".into());
    }
    (conditions(source) != conditions(starter))
        .then(|| "has a `#[cfg]` or `#[test]` attribute that differs from the starter's.".into())
}

/// Each thing in `source` that can turn code off: a `cfg`, or `test` under another path or name.
fn conditions(source: &str) -> Vec<String> {
    let words = live_words(source);
    let condition = |at: usize| {
        let inside = words[at..]
            .iter()
            .take_while(|it| it.depth >= words[at].depth);
        let next = words.get(at + 1).map_or("", |word| word.text);
        let is_condition = match [words[at - 1].text, words[at].text, next] {
            ["[", "cfg", _] | [":", "test", "]"] | [_, "test", "as"] => true,
            ["[", "cfg_attr", _] => {
                let outermost = inside.clone().filter(|it| it.depth == words[at].depth + 1);
                let mut added = outermost.skip_while(|it| it.text != ",");
                added.any(|it| ![",", "(", ")", "allow", "derive"].contains(&it.text))
            }
            _ => false,
        };
        let inside = inside.take_while(|it| it.text != ";");
        is_condition.then(|| String::from_iter(inside.map(|word| word.text)))
    };
    (1..words.len()).filter_map(condition).collect()
}

/// An identifier or a keyword. A macro may throw its arguments away, so names in those count apart.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Name<'a> {
    text: &'a str,
    in_macro: bool,
}

/// How often each name is in `source`, outside its comments and its tests.
fn names_in(source: &str) -> BTreeMap<Name<'_>, usize> {
    let mut counts = BTreeMap::new();
    for word in live_words(source) {
        let texts = match string_in(word.text) {
            // `println!("{}", x)` may become `println!("{x}")`.
            Some(string) if word.in_macro => {
                let gaps = string.split('{').skip(1);
                Vec::from_iter(gaps.filter_map(|gap| gap.split(['}', ':']).next()))
            }
            Some(_) => Vec::new(),
            None => vec![word.text],
        };
        for text in texts.into_iter().filter(|text| is_name(text)) {
            let in_macro = word.in_macro;
            *counts.entry(Name { text, in_macro }).or_default() += 1;
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    const STARTER: &str = r#"fn show(a: A) -> (A, B) { println!("{}", a); (a, a.b()) }"#;

    #[rstest]
    #[case::added("a, a.b()", "a.clone(), a.b()")]
    #[case::reordered("(a, a.b())", "let b = a.b(); (a, b)")]
    #[case::format_string(r#""{}", a"#, r#""{a:?}""#)]
    #[case::attribute("fn show", "#[allow(dead_code)] pub fn show")]
    #[case::derived_for_tests("fn show", "#[cfg_attr(test, derive(Debug))] struct C; fn show")]
    fn code_may_be_added_and_moved(#[case] old: &str, #[case] new: &str) {
        assert_eq!(removal(STARTER, &STARTER.replace(old, new), &[]), None);
    }

    #[rstest]
    #[case::empty(STARTER, "", "`A`, `B`, `a`, `b`, `fn`, `println`, `show`.")]
    #[case::stub("(a, a.b())", "todo!()", ": `a`, `b`.")]
    #[case::gap("a, a.b()", "a, a.b(todo!())", "still has a `todo!`")]
    #[case::comment("(a, a.b())", "loop {} /* (a, a.b()) */", ": `a`, `b`.")]
    #[case::string("(a, a.b())", r#"panic!("{a}{a}{b}")"#, ": `a`, `b`.")]
    #[case::quoted("(a, a.b())", "stringify!(a, a.b())", ": `a`, `b`.")]
    #[case::made_a_test("fn show", "#[cfg(test)] fn show", "`show`.")]
    #[case::turned_off("fn show", "#[cfg(any())] fn show", "`#[cfg]`")]
    #[case::file_turned_off("fn show", "#![cfg_attr(all(), cfg(any()))] fn show", "`#[cfg]`")]
    #[case::test_by_its_path("fn show", "#[core::prelude::v1::test] fn show", "`#[test]`")]
    #[case::test_renamed(
        "fn show",
        "use core::prelude::v1::test as t; #[t] fn show",
        "`#[test]`"
    )]
    fn it_may_not_be_removed(#[case] old: &str, #[case] new: &str, #[case] said: &str) {
        let problem = removal(STARTER, &STARTER.replace(old, new), &[]).unwrap();
        assert!(problem.contains(said), "{problem}");
    }

    #[test]
    fn but_for_the_names_that_the_lab_lists() {
        let source = STARTER.replace("a.b()", "a.c()");
        assert_eq!(removal(STARTER, &source, &["b".into()]), None);
    }
}
