//! Finds the examples in a library's documentation that rustdoc runs as tests.

use std::ops::Range;

use labs_files::Files;
use labs_files::text::decode;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use ra_ap_rustc_lexer::DocStyle;

use super::{Form, Layout, Module, Suite, Test, Written, beside, conditions};
use crate::problem::line_at;
use crate::source::{
    TokenKind, Word, all_words, is_code, is_name, items, starts_with, tails, tokens,
};

/// The test program that the examples are compiled into.
const SUITE: &str = "labs_doc";

const KINDS_OF_ITEM: [&str; 9] = [
    "fn", "struct", "enum", "union", "trait", "type", "mod", "static", "impl",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// With its hidden lines.
    pub code: String,
    pub expectation: Expectation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expectation {
    Runs,
    Panics,
    Compiles,
    DoesNotCompile,
}

/// The documentation of one item.
#[derive(Default)]
struct Comment {
    /// Each line, with where it starts in the file.
    lines: Vec<(usize, String)>,
    /// Whether it is about the module around it, and not about the item after it.
    is_inner: bool,
}

pub(super) fn tests_in(files: &Files, layout: &Layout) -> Vec<Written> {
    let mut tests: Vec<Written> = Vec::new();
    let is_tested = layout.targets.iter().any(|target| target.has_doc_tests);
    let is_documented = |it: &&Module| is_tested && it.suite == Suite::Library && !it.is_test_code;
    for module in layout.modules.iter().filter(is_documented) {
        let source = decode(&files[&module.file]);
        let words = all_words(&source);
        let all = items(&words);
        for comment in comments(&source)
            .into_iter()
            .chain(included(files, module, &words))
        {
            let start = comment.lines[0].0;
            let next = words.partition_point(|word| word.start < start);
            let around = all.iter().rfind(|item| item.range().contains(&start));
            let (is_test_code, is_conditional) =
                around.map_or((false, false), |it| conditions(it, &all));
            if is_test_code || words.get(next).is_some_and(|word| word.in_macro) {
                continue;
            }
            let mut path = vec!["doc"];
            path.extend(module.path.iter().map(String::as_str));
            path.extend(around.iter().flat_map(|item| &item.modules));
            path.extend(name_of_item(&words[next..]).filter(|_| !comment.is_inner));
            for (range, example) in comment.examples() {
                let test = test_called(&path.join("::"), module, &example, &tests);
                tests.push(Written {
                    test,
                    line: line_at(&source, range.start),
                    range,
                    form: Form::Example(example),
                    is_conditional: module.is_conditional || is_conditional,
                });
            }
        }
    }
    tests
}

/// The test of `example`, with a number after `name` if one of the `earlier` has that already.
fn test_called(name: &str, module: &Module, example: &Example, earlier: &[Written]) -> Test {
    let numbered = (2..).map(|number| format!("{name}::example_{number}"));
    let mut names = std::iter::once(name.to_string()).chain(numbered);
    let in_suite = |name: &str| format!("{}::runs", name.replace("::", "__"));
    let is_free = |name: &String| {
        earlier
            .iter()
            .all(|it| it.test.name_in_suite != in_suite(name))
    };
    let name = names.find(is_free).expect("the numbers have no end");
    Test {
        // What must not compile needs a program to itself.
        suite: Suite::Integration(match example.expectation {
            Expectation::DoesNotCompile => format!("{SUITE}_{}", earlier.len()),
            _ => SUITE.into(),
        }),
        name_in_suite: in_suite(&name),
        name,
        file: module.file.clone(),
        is_bonus: false,
        is_hidden: false,
    }
}

/// The name of the item, field or variant that `words` start with.
fn name_of_item<'a>(words: &[Word<'a>]) -> Option<&'a str> {
    let depth = words.first()?.depth;
    let outermost = words
        .iter()
        .filter(|word| word.depth == depth)
        .map(|word| word.text);
    let header = outermost.take_while(|word| !["{", ";", ":", "=", ","].contains(word));
    let qualifiers = [
        "pub",
        "async",
        "const",
        "unsafe",
        "extern",
        "mut",
        "macro_rules",
    ];
    header
        .filter(|word| is_name(word))
        .find(|word| !qualifiers.contains(word) && !KINDS_OF_ITEM.contains(word))
}

fn comments(source: &str) -> Vec<Comment> {
    let (mut comments, mut at, mut is_open) = (Vec::<Comment>::new(), 0, false);
    for (kind, token) in tokens(source) {
        let (style, text) = match kind {
            TokenKind::LineComment { doc_style } => (doc_style, token.get(3..)),
            TokenKind::BlockComment { doc_style, .. } => (
                doc_style,
                token.strip_suffix("*/").and_then(|it| it.get(3..)),
            ),
            _ => (None, None),
        };
        if let Some((style, text)) = style.zip(text) {
            let is_inner = style == DocStyle::Inner;
            if !is_open
                || comments
                    .last()
                    .is_some_and(|last| last.is_inner != is_inner)
            {
                comments.push(Comment {
                    is_inner,
                    ..Comment::default()
                });
            }
            let mut start = at + 3;
            for line in text.split('\n') {
                let starred = line
                    .trim_start()
                    .strip_prefix('*')
                    .filter(|_| token.starts_with("/*"));
                let rest = starred.unwrap_or(line);
                let comment = comments.last_mut().expect("one is open");
                comment
                    .lines
                    .push((start + line.len() - rest.len(), rest.into()));
                start += line.len() + 1;
            }
            is_open = true;
        }
        is_open &= !is_code(kind);
        at += token.len();
    }
    comments
}

/// The files that `#[doc = include_str!(…)]` brings in. All their lines stand at that attribute.
fn included(files: &Files, module: &Module, words: &[Word]) -> Vec<Comment> {
    let is_inclusion = |tail: &&[Word]| starts_with(tail, &["doc", "=", "include_str", "!", "("]);
    let comment = |tail: &[Word]| {
        let text = decode(files.get(&beside(&module.file, tail.get(5)?.text.trim_matches('"')))?);
        let lines = text
            .split('\n')
            .map(|line| (tail[0].start, line.to_string()));
        Some(Comment {
            lines: lines.collect(),
            is_inner: true,
        })
    };
    tails(words)
        .filter(is_inclusion)
        .filter_map(comment)
        .collect()
}

impl Comment {
    /// Its examples, each with where in the file the line is that opens it.
    fn examples(&self) -> Vec<(Range<usize>, Example)> {
        let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
        let filled = self
            .lines
            .iter()
            .filter(|(_, line)| !line.trim().is_empty());
        let margin = filled.map(|(_, line)| indent(line)).min().unwrap_or(0);
        let lines = self
            .lines
            .iter()
            .map(|(_, line)| line.get(margin..).unwrap_or_default());
        let markdown = Vec::from_iter(lines).join("\n");

        let (mut examples, mut open) = (Vec::new(), None);
        for (event, range) in Parser::new(&markdown).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    let (start, line) = &self.lines[line_at(&markdown, range.start) - 1];
                    let expectation = match kind {
                        CodeBlockKind::Fenced(marks) => expectation(&marks),
                        CodeBlockKind::Indented => Some(Expectation::Runs),
                    };
                    let example = expectation.map(|expectation| Example {
                        code: String::new(),
                        expectation,
                    });
                    open = example.map(|example| (*start..start + line.len(), example));
                }
                Event::Text(text) => open.iter_mut().for_each(|(_, it)| it.code += &text),
                Event::End(TagEnd::CodeBlock) => examples.extend(open.take()),
                _ => {}
            }
        }
        for (_, example) in &mut examples {
            example.code = example
                .code
                .lines()
                .map(|line| shown(line) + "\n")
                .collect();
        }
        examples
    }
}

/// What a block with these `marks` must do, or `None` if it is no test.
fn expectation(marks: &str) -> Option<Expectation> {
    let marks: Vec<&str> = marks
        .split([',', ' ', '\t'])
        .filter(|it| !it.is_empty())
        .collect();
    let is_rusts = |mark: &&str| {
        [
            "rust",
            "should_panic",
            "no_run",
            "compile_fail",
            "standalone_crate",
        ]
        .contains(mark)
            || mark.starts_with("edition")
            || mark.starts_with("ignore-")
    };
    let has = |mark| marks.contains(&mark);
    if has("ignore") || !marks.is_empty() && !marks.iter().any(is_rusts) {
        None
    } else if has("compile_fail") {
        Some(Expectation::DoesNotCompile)
    } else if has("no_run") {
        Some(Expectation::Compiles)
    } else if has("should_panic") {
        Some(Expectation::Panics)
    } else {
        Some(Expectation::Runs)
    }
}

/// A line of an example, without the `#` that hides it from a reader.
fn shown(line: &str) -> String {
    match line.trim().strip_prefix('#') {
        Some(rest) if rest.is_empty() || rest.starts_with([' ', '#']) => rest.trim_start().into(),
        _ => line.into(),
    }
}
