//! Searches a finished handout for copies of what was taken out of it, such as an old version of a
//! part that was left in the lab's folder, or a solution pasted into the sheet.

use std::collections::BTreeSet;

use labs_course::source::{Item, extent, items, live_words, without_tests, words};
use labs_course::{Course, Part, Problem, Sources, is_hidden};
use labs_files::Files;
use labs_files::text::decode;
use syn::spanned::Spanned;
use syn::visit::Visit;

/// Two authors may write the same short body, such as `self.len == 0`, but not one of this many
/// tokens.
const TELLING_TOKENS: usize = 24;

/// Likewise for a written answer, in bytes.
const TELLING_ANSWER: usize = 60;

/// Text without its white space and its comments, so that a copy is found however it is laid out.
struct Squeezed {
    text: String,
    /// Where each line of the original starts in it.
    line_starts: Vec<usize>,
}

impl Squeezed {
    /// With `uncomment`, lines that are comments or quotations count as code.
    fn new(original: &str, uncomment: bool) -> Squeezed {
        let (mut text, mut line_starts) = (String::new(), Vec::new());
        for line in original.lines() {
            line_starts.push(text.len());
            let marks: &[char] = if uncomment {
                &['/', '!', '>', ' ', '\t']
            } else {
                &[]
            };
            let code = line.trim_start_matches(marks).split("//").next();
            text.extend(code.unwrap_or_default().split_whitespace());
        }
        Squeezed { text, line_starts }
    }

    fn line_of(&self, piece: &str) -> Option<usize> {
        let at = self.text.find(piece)?;
        Some(self.line_starts.partition_point(|&start| start <= at))
    }
}

/// The files of a handout, ready to be searched.
pub(super) struct Search<'a> {
    files: Vec<(&'a str, [Squeezed; 2])>,
}

impl<'a> Search<'a> {
    /// The solutions of `solved` are meant to be there.
    pub fn of(files: &'a Files, solved: &[&Part]) -> Search<'a> {
        let open = files
            .iter()
            .filter(|(path, _)| !solved.iter().any(|part| part.owns(path)));
        let squeezed = open.map(|(path, bytes)| {
            let text = decode(bytes);
            (
                &**path,
                [false, true].map(|uncomment| Squeezed::new(&text, uncomment)),
            )
        });
        Search {
            files: squeezed.collect(),
        }
    }

    /// Each file that holds `piece`, and on which line.
    fn places(&self, piece: &str) -> Vec<(&'a str, usize)> {
        let piece = Squeezed::new(piece, false).text;
        let place = |(path, forms): &(&'a str, [Squeezed; 2])| {
            Some((*path, forms.iter().find_map(|form| form.line_of(&piece))?))
        };
        self.files.iter().filter_map(place).collect()
    }

    /// Copies of the solution of `part`. What its author wrote into a starter `by_hand` is given on
    /// purpose, unless that is all of it.
    pub fn for_solution(&self, course: &Course, part: &Part, by_hand: &Sources) -> Vec<Problem> {
        let sources = course.sources(part);
        let functions: Vec<Function> = sources
            .values()
            .flat_map(|source| functions_in(&without_tests(source)))
            .filter(|function| {
                part.given
                    .iter()
                    .all(|key| key.rsplit([':', '.']).next() != Some(&function.name))
            })
            .collect();
        let copies = |function: &Function| match words(&function.body).len() >= TELLING_TOKENS {
            true => self.places(&function.body),
            false => self.places(&function.whole),
        };
        let copies: Vec<_> = functions.iter().map(copies).collect();
        let is_given = |places: &Vec<(&str, usize)>| {
            places.iter().any(|(path, _)| by_hand.contains_key(*path))
        };
        // The exercise may be outside the functions, as a `derive` is, or be to remove something.
        let is_whole =
            || part.may_remove.is_empty() && items_of(&sources).is_subset(&items_of(by_hand));
        if !functions.is_empty() && copies.iter().all(is_given) && is_whole() {
            let (path, line) = copies[0]
                .iter()
                .find(|(path, _)| by_hand.contains_key(*path))
                .copied()
                .unwrap_or_default();
            let text = format!(
                "this starter holds the whole solution of `{}`; leave something for the student to write",
                part.name
            );
            return vec![Problem::at(&part.hand_written_file(path), line, text)];
        }

        let mut problems: Vec<Problem> = Vec::new();
        for (function, places) in functions
            .iter()
            .zip(&copies)
            .filter(|(_, places)| !is_given(places))
        {
            for &(path, line) in places {
                let holds_all = || {
                    copies
                        .iter()
                        .all(|places| places.iter().any(|place| place.0 == path))
                };
                // Given code may happen to have the same short method, but a sheet or an example not.
                let is_code = path.ends_with(".rs") && !path.contains("/examples/");
                let is_telling =
                    words(&function.body).len() >= TELLING_TOKENS || !is_code || holds_all();
                if is_telling && problems.iter().all(|known| known.file != path) {
                    let text = format!(
                        "this would be handed out, and holds the solution of `{}` from {}; \
                         take it out, or move the file out of the lab's folder",
                        function.name,
                        part.file()
                    );
                    problems.push(Problem::at(path, line, text));
                }
            }
        }
        problems
    }

    /// Copies of the tests in the `hidden` text.
    pub fn for_hidden_tests(&self, hidden: &str) -> Vec<Problem> {
        let words = words(hidden);
        let names = words
            .windows(2)
            .filter(|two| two[0] == "fn" && is_hidden(two[1]));
        let mut problems = Vec::new();
        for name in names.map(|two| two[1]) {
            for (path, line) in self.places(&format!("fn {name}()")) {
                let text = format!(
                    "this would be handed out, and holds the hidden test `{name}`; take it out"
                );
                problems.push(Problem::at(path, line, text));
            }
        }
        problems
    }

    /// Copies of the model `answer` under `heading`.
    pub fn for_answer(&self, heading: &str, answer: &str) -> Vec<Problem> {
        if answer.len() < TELLING_ANSWER {
            return Vec::new();
        }
        let text = format!(
            "this would be handed out, and holds the model answer to \"{heading}\"; take it out"
        );
        let places = self.places(answer).into_iter();
        places
            .map(|(path, line)| Problem::at(path, line, &text))
            .collect()
    }
}

/// The words of each item in `files`, but for their tests.
fn items_of(files: &Sources) -> BTreeSet<String> {
    let mut all = BTreeSet::<String>::new();
    for words in files.values().map(|source| live_words(source)) {
        let text = |item: &Item| String::from_iter(item.words.iter().map(|word| word.text));
        all.extend(items(&words).iter().map(text));
    }
    all
}

struct Function {
    name: String,
    /// From its `fn` on.
    whole: String,
    /// Without its braces.
    body: String,
}

/// The functions of `source` that do something.
fn functions_in(source: &str) -> Vec<Function> {
    struct Gatherer<'a>(&'a str, Vec<Function>);

    impl Gatherer<'_> {
        fn add(&mut self, signature: &syn::Signature, block: &syn::Block) {
            let (start, body) = (signature.fn_token.span().byte_range().start, extent(block));
            if !block.stmts.is_empty() {
                self.1.push(Function {
                    name: signature.ident.to_string(),
                    whole: self.0[start..body.end].into(),
                    body: self.0[body.start + 1..body.end - 1].into(),
                });
            }
        }
    }

    impl Visit<'_> for Gatherer<'_> {
        fn visit_item_fn(&mut self, item: &syn::ItemFn) {
            self.add(&item.sig, &item.block);
        }

        fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
            self.add(&item.sig, &item.block);
        }

        fn visit_trait_item_fn(&mut self, item: &syn::TraitItemFn) {
            item.default
                .iter()
                .for_each(|block| self.add(&item.sig, block));
        }
    }

    let mut gatherer = Gatherer(source, Vec::new());
    syn::parse_file(source)
        .iter()
        .for_each(|file| gatherer.visit_file(file));
    gatherer.1
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    const SOLUTION: &str = "pub fn len(v: &[u8]) -> usize { v.len() }
pub fn sum(v: &[u8]) -> u8 {
    // One by one.
    let mut sum = 0;
    for i in 0..v.len() { sum += v[i]; }
    sum
}";

    #[rstest]
    #[case::an_old_copy("a/src/p_old.rs", SOLUTION, Some(1))]
    #[case::renamed_in_the_sheet(
        "a/README.md",
        "It's `easy`:\n\n> fn f() {\n> let mut sum=0; for i in 0..v.len() {sum+=v[i];}\n> sum }",
        Some(4)
    )]
    #[case::in_a_comment(
        "a/src/lib.rs",
        "\n/// let mut sum = 0;\n/// for i in 0..v.len() { sum += v[i]; } sum",
        Some(2)
    )]
    #[case::short_but_in_the_sheet("a/README.md", "fn len(v: &[u8]) -> usize { v.len() }", Some(1))]
    #[case::the_same_short_body("a/src/lib.rs", "fn len(v: &[u8]) -> usize { v.len() }", None)]
    fn a_copy_of_a_solution_is_found(
        #[case] path: &str,
        #[case] text: &str,
        #[case] line: Option<usize>,
    ) {
        let course = Course::from_files(&[
            (
                "a/lab.toml",
                b"format = 1\ntitle = 'A'\n[[part]]\nname = 'p'\npoints = 1",
            ),
            ("a/src/p.rs", SOLUTION.as_bytes()),
        ])
        .unwrap();
        let files = Files::from([(path.into(), text.into())]);
        let found = Search::of(&files, &[]).for_solution(
            &course,
            course.part("p").unwrap(),
            &Sources::new(),
        );
        let places: Vec<_> = found.iter().map(|it| (&*it.file, it.line)).collect();
        assert_eq!(places, Vec::from_iter(line.map(|line| (path, Some(line)))));
    }
}
