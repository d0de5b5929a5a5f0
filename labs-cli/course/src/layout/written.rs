//! Finds the tests that are written as functions, or made by macros.

use std::collections::BTreeSet;
use std::ops::Range;

use labs_files::Files;
use labs_files::text::decode;

use super::{Example, Layout, Module, Test, conditions};
use crate::source::{Item, Word, all_words, is_name, items, starts_with, tails};

/// A test as it stands in a file. It may give several, as an rstest table does.
#[derive(Clone, Debug)]
pub struct Written {
    pub test: Test,
    pub line: usize,
    /// Where it is in its file. For an example, that is the mark that opens its block.
    pub range: Range<usize>,
    pub form: Form,
    /// Whether it is compiled only on some systems, or with some feature.
    pub is_conditional: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Function,
    /// A name in the call of a macro that makes tests. Only compiling tells whether it is a test's.
    NameInMacro,
    /// The call of some other macro among tests, which might make tests all the same.
    OtherMacro,
    /// A whole target with `harness = false`.
    WithoutHarness,
    Example(Example),
}

impl Written {
    /// Tells whether `test` is this one, or one of its cases.
    pub fn gives(&self, test: &Test) -> bool {
        let rest = test.name_in_suite.strip_prefix(&self.test.name_in_suite);
        test.suite == self.test.suite
            && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
    }

    pub fn example(&self) -> Option<&Example> {
        match &self.form {
            Form::Example(example) => Some(example),
            _ => None,
        }
    }
}

pub(super) fn tests_in(files: &Files, layout: &Layout) -> Vec<Written> {
    let sources = layout
        .modules
        .iter()
        .map(|module| decode(&files[&module.file]));
    let sources: Vec<String> = sources.collect();
    let words: Vec<Vec<Word>> = sources.iter().map(|source| all_words(source)).collect();
    let makers: BTreeSet<&str> = words.iter().flat_map(|words| test_macros(words)).collect();

    let mut tests = Vec::new();
    for target in layout.targets.iter().filter(|target| target.is_tested) {
        let modules = layout.modules.iter().zip(&words);
        for (module, words) in modules.filter(|(module, _)| module.suite == target.suite) {
            if !target.has_harness {
                tests.push(Written {
                    test: module.test(&["main"]),
                    line: 1,
                    range: 0..0,
                    form: Form::WithoutHarness,
                    is_conditional: false,
                });
                break;
            }
            let all = items(words);
            for item in &all {
                tests.extend(tests_of(module, item, &all, &makers));
            }
        }
    }
    tests
}

fn tests_of(module: &Module, item: &Item, all: &[Item], makers: &BTreeSet<&str>) -> Vec<Written> {
    let (names, form) = match (item.name_after("fn"), item.macro_call()) {
        (Some(name), _) if item.attributes().any(marks_a_test) => (vec![name], Form::Function),
        (_, Some((name, arguments))) if makers.contains(name) || holds_a_test(arguments) => {
            let mut seen = BTreeSet::new();
            let names = arguments.iter().map(|word| word.text).chain([name]);
            let names = names.filter(|word| is_name(word) && seen.insert(*word));
            (names.collect(), Form::NameInMacro)
        }
        (_, Some((name, _))) => (vec![name], Form::OtherMacro),
        _ => return Vec::new(),
    };
    let (is_test_code, is_conditional) = conditions(item, all);
    if form == Form::OtherMacro && !is_test_code && !module.is_test_code {
        return Vec::new();
    }
    let written = |name| Written {
        test: Test {
            is_bonus: item.attributes().any(|it| starts_with(it, &["ignore"])),
            ..module.test(&[&item.modules[..], &[name]].concat())
        },
        line: item
            .head()
            .iter()
            .find(|word| word.text == name)
            .map_or(1, |word| word.line),
        range: item.words[0].start..item.range().end,
        form: form.clone(),
        is_conditional: module.is_conditional || is_conditional,
    };
    names.into_iter().map(written).collect()
}

/// Tells whether an attribute of these words is `#[test]`, or one such as `#[tokio::test]`.
fn marks_a_test(attribute: &[Word]) -> bool {
    let path = attribute
        .iter()
        .take_while(|word| word.text == ":" || is_name(word.text));
    let name = path.last().map_or("", |word| word.text);
    attribute.first().is_some_and(|word| word.text != "case")
        && (name.ends_with("test") || name.starts_with("test_") || name == "quickcheck")
}

fn holds_a_test(words: &[Word]) -> bool {
    tails(words).any(|tail| starts_with(tail, &["#", "["]) && marks_a_test(&tail[2..]))
}

/// The macros among `words` whose rules make tests.
fn test_macros<'a>(words: &'a [Word<'a>]) -> impl Iterator<Item = &'a str> {
    items(words)
        .into_iter()
        .filter_map(|item| match item.head() {
            [rules, _, name, rest @ ..] if rules.text == "macro_rules" && holds_a_test(rest) => {
                Some(name.text)
            }
            _ => None,
        })
}
