//! Makes each graded test prove that it ran to its end.
//!
//! A student's code runs inside the test's process, where it can print a success and exit. So in
//! the clean copy, the process takes two secrets from standard input before any of the student's
//! code has run. A witness in each test gives back the first if the test returns well, and the
//! second if it panics as it says that it will.

use std::fs;
use std::ops::Range;
use std::path::Path;

use labs_course::source::{all_words, inline_tests, splice, starts_with};
use labs_course::{Error, Lab, Layout, Result};
use labs_files::Files;
use labs_files::text::decode;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

const WITNESS: &str = include_str!("witness.rs.txt");

/// What [`WITNESS`] calls its module.
pub(super) const MODULE: &str = "labs_witness";

/// The test in [`WITNESS`] that takes the secrets. Tests run in the order of their names.
pub(super) const FIRST_TEST: &str = "A0_labs_start";

/// The macros that an inline test's verdict rests on. The file around it could define its own.
const TRUSTED_MACROS: [&str; 8] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "format",
    "matches",
    "panic",
    "unreachable",
    "vec",
];

/// The file, in the test's temporary folder, that a secret is written to.
const PROOF_FILE: &str = "proof";

/// What one run of a test must give back.
pub(super) struct Secrets {
    for_returning: String,
    for_panicking: String,
}

impl Secrets {
    pub fn new() -> Result<Secrets> {
        let secret = || match getrandom::u64() {
            Ok(number) => Ok(number.to_string()),
            Err(error) => Err(Error::System(error.to_string())),
        };
        Ok(Secrets {
            for_returning: secret()?,
            for_panicking: secret()?,
        })
    }

    pub fn as_input(&self) -> String {
        format!("{} {}", self.for_returning, self.for_panicking)
    }

    /// Tells whether a test left the right one in its temporary `folder`.
    pub fn are_proved_in(&self, folder: &Path, should_panic: bool) -> bool {
        let secret = if should_panic {
            &self.for_panicking
        } else {
            &self.for_returning
        };
        // The student's code could have left anything under that name, such as a link to a device.
        let proof = folder.join(PROOF_FILE);
        fs::symlink_metadata(&proof)
            .is_ok_and(|file| file.is_file() && file.len() == secret.len() as u64)
            && fs::read(proof).is_ok_and(|proof| proof == secret.as_bytes())
    }
}

/// Puts a witness in each test of `lab`, and its `module` into each of the `roots`. No line moves,
/// so line numbers in messages stay right.
///
/// Inline tests are in the student's own crate, which could call that module if it knew the name.
pub(super) fn add_witnesses(
    files: &mut Files,
    lab: &Lab,
    layout: &Layout,
    roots: &[String],
    module: &str,
) {
    for (path, contents) in files.iter_mut() {
        let (known, is_apart) = (layout.module_in(path), lab.is_test_source(path));
        if known.is_none() && !is_apart {
            continue;
        }
        let source = decode(contents);
        let ranges = match is_apart || known.is_some_and(|it| it.is_test_code) {
            true => Vec::from_iter(Some(0..source.len())),
            false => inline_tests(&source)
                .into_iter()
                .map(|test| test.range)
                .collect(),
        };
        let edits = ranges.into_iter().map(|range| {
            let mut text = with_witnesses(&source[range.clone()]);
            if !is_apart {
                text = with_trusted_macros(&text);
            }
            (range, text.replace(MODULE, module))
        });
        let witness = if roots.contains(path) { WITNESS } else { "" };
        *contents = (splice(&source, edits.collect()) + &witness.replace(MODULE, module)).into();
    }
}

type Edits = Vec<(Range<usize>, String)>;

/// This goes by tokens, since a test in a macro's rules or arguments is not in the syntax tree.
/// Text that is not Rust, such as the input of a test, stays as it is.
fn with_witnesses(source: &str) -> String {
    let mut edits = Edits::new();
    find_tests(source.parse().unwrap_or_default(), &mut edits);
    splice(source, edits)
}

fn with_trusted_macros(source: &str) -> String {
    let words = all_words(source);
    let is_its_own = |name: &str| {
        let mut statements = words.split(|word| word.text == ";");
        statements.any(|it| {
            it.iter().any(|word| word.text == "use") && it.iter().any(|word| word.text == name)
        }) || words
            .windows(3)
            .any(|three| starts_with(three, &["macro_rules", "!", name]))
    };
    let calls = (0..words.len()).filter(|&at| {
        let name = words[at].text;
        TRUSTED_MACROS.contains(&name)
            && ["(", "[", "{"]
                .iter()
                .any(|bracket| starts_with(&words[at + 1..], &["!", bracket]))
            && !(at >= 2 && starts_with(&words[at - 2..], &[":", ":"]))
            && !is_its_own(name)
    });
    let edits = calls.map(|at| {
        (
            words[at].start..words[at].start,
            format!("crate::{MODULE}::"),
        )
    });
    splice(source, edits.collect())
}

fn find_tests(tokens: TokenStream, edits: &mut Edits) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut attributes = Attributes::default();
    let mut rest = &tokens[..];
    while let [first, after @ ..] = rest {
        rest = match (first, after) {
            (TokenTree::Punct(hash), [TokenTree::Group(inside), after @ ..])
                if hash.as_char() == '#' =>
            {
                attributes.add(first, inside);
                after
            }
            // A macro passes its caller's attributes on as `$(#[$attribute])*`.
            (
                TokenTree::Punct(dollar),
                [TokenTree::Group(each), TokenTree::Punct(repeat), after @ ..],
            ) if dollar.as_char() == '$'
                && each.stream().to_string().starts_with('#')
                && !has_fn(each) =>
            {
                attributes.text += &format!("${each}{repeat}");
                after
            }
            (TokenTree::Ident(word), _) if word == "async" || word == "pub" => {
                attributes.is_async |= word == "async";
                after
            }
            (TokenTree::Ident(word), _) if word == "fn" => {
                add_witness(std::mem::take(&mut attributes), after, edits);
                after
            }
            _ => {
                if let TokenTree::Group(group) = first {
                    find_tests(group.stream(), edits);
                }
                attributes = Attributes::default();
                after
            }
        };
    }
}

fn has_fn(group: &Group) -> bool {
    group
        .stream()
        .into_iter()
        .any(|token| matches!(token, TokenTree::Ident(word) if word == "fn"))
}

/// What stands before a function.
#[derive(Default)]
struct Attributes {
    /// Those that may say that it should panic.
    text: String,
    is_test: bool,
    is_async: bool,
    timeouts: Vec<Range<usize>>,
}

impl Attributes {
    fn add(&mut self, hash: &TokenTree, inside: &Group) {
        let tokens = inside.stream().into_iter();
        let path = tokens
            .take_while(|token| !matches!(token, TokenTree::Group(_) | TokenTree::Literal(_)));
        let path: String = path.map(|token| token.to_string()).collect();
        self.is_test |= path.contains("test") && !path.starts_with("case") || path == "quickcheck";
        if path == "timeout" {
            self.timeouts
                .push(hash.span().byte_range().start..inside.span().byte_range().end);
        } else if path.starts_with('$')
            || path != "doc=" && inside.to_string().contains("should_panic")
        {
            self.text += &format!("#{inside}");
        }
    }
}

/// Adds a witness to the function whose tokens after `fn` start `tokens`, if it is a test.
fn add_witness(attributes: Attributes, tokens: &[TokenTree], edits: &mut Edits) -> Option<()> {
    let is_group = |token: &TokenTree, delimiter| matches!(token, TokenTree::Group(group) if group.delimiter() == delimiter);
    let parameters = tokens
        .iter()
        .position(|token| is_group(token, Delimiter::Parenthesis))?;
    let after = &tokens[parameters + 1..];
    let is_next_item = |token: &TokenTree| ["#", ";", "fn"].contains(&&*token.to_string());
    let end = after
        .iter()
        .position(|token| is_group(token, Delimiter::Brace) || is_next_item(token));
    let (result, body) = match end {
        Some(end) if is_group(&after[end], Delimiter::Brace) => (&after[..end], &after[end..=end]),
        // The body is a macro's `$block`.
        _ => {
            let end = end.unwrap_or(after.len());
            Some(after[..end].split_at(end.checked_sub(2)?))
                .filter(|(_, body)| body[0].to_string() == "$")?
        }
    };
    let result = TokenStream::from_iter(result.iter().cloned()).to_string();
    let result = result.split("where").next()?;
    let may_be_test = attributes.text.contains('$')
        && tokens[parameters].to_string() == "()"
        && (result.is_empty() || result.contains("Result"));
    if !attributes.is_test && !may_be_test {
        return None;
    }

    let text = attributes.text.replace('\n', " ");
    let is_plain = result.is_empty() && text.is_empty();
    let (opening, closing) = if is_plain || attributes.is_async || result.contains("impl ") {
        let as_said = text.contains("should_panic");
        (
            format!("{{ let _witness = crate::labs_witness::Witness::new().may_panic({as_said}); "),
            " }",
        )
    } else {
        (
            format!("{{ crate::labs_witness::Witness::watch(stringify!({text}), || {result} {{"),
            "}) }",
        )
    };
    let (start, end) = (
        body.first()?.span().byte_range().start,
        body.last()?.span().byte_range().end,
    );
    // The crate may deny warnings, and the body is now a block inside a block.
    let opening = opening + "#[allow(unused_braces)] ";
    edits.extend([(start..start, opening), (end..end, closing.into())]);
    // A limit by the clock would let a busy computer change a grade.
    edits.extend(
        attributes
            .timeouts
            .into_iter()
            .map(|timeout| (timeout, String::new())),
    );
    Some(())
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::with_witnesses;

    #[rstest]
    #[case::plain("#[test] fn a() {} fn helper() {} #[cfg(test)] fn other() {}", 1)]
    #[case::nested(
        "mod a { mod b { #[rstest] #[case(1)] pub fn a(#[case] n: u8) {} } }",
        1
    )]
    #[case::in_rules(
        "macro_rules! m { ($($n:ident),*) => { $(#[test] fn $n() { f() })* } }",
        1
    )]
    #[case::passed_on("macro_rules! m { () => { $($(#[$a])* fn $n() $body)* } }", 1)]
    #[case::in_arguments(
        "proptest! { #[test] fn a(n in 0..9) {} #[test] fn b(n in 0..9) {} }",
        2
    )]
    #[case::helper_with_attributes("macro_rules! m { () => { $(#[$a])* fn $n() -> u8 { 1 } } }", 0)]
    fn every_test_gets_one_witness(#[case] source: &str, #[case] tests: usize) {
        let edited = with_witnesses(source);
        assert_eq!(edited.matches("Witness::").count(), tests, "{edited}");
        assert!(syn::parse_file(&edited).is_ok(), "{edited}");
    }
}
