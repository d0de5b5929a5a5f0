//! Looks into Rust source.
//!
//! A student's file is only ever split into tokens, which cannot fail however broken it is. Only
//! the course's own files are parsed.

mod inline_tests;
mod items;
mod live;

use std::ops::Range;

pub use ra_ap_rustc_lexer::TokenKind;
use ra_ap_rustc_lexer::{FrontmatterAllowed, LiteralKind, strip_shebang, tokenize};
use syn::spanned::Spanned;

pub use self::inline_tests::{InlineTest, add_tests, inline_tests, without_tests};
pub use self::items::{Item, items};
pub use self::live::{Word, all_words, declared_modules, is_name, live_words, starts_with, tails};
use crate::error::{Error, Result};

/// Every token of `source` with its text, including comments and white space.
pub fn tokens(source: &str) -> impl Iterator<Item = (TokenKind, &str)> {
    let mut rest = source;
    tokenize(source, FrontmatterAllowed::No).map(move |token| {
        let text;
        (text, rest) = rest.split_at(token.len as usize);
        (token.kind, text)
    })
}

/// Tells whether a token is neither a comment nor white space.
pub fn is_code(kind: TokenKind) -> bool {
    !matches!(
        kind,
        TokenKind::Whitespace | TokenKind::LineComment { .. } | TokenKind::BlockComment { .. }
    )
}

/// The text of each token that is code.
pub fn words(source: &str) -> Vec<&str> {
    let code = tokens(source).filter(|(kind, _)| is_code(*kind));
    code.map(|(_, text)| {
        text.strip_prefix("r#")
            .filter(|name| !name.starts_with(['"', '#']))
            .unwrap_or(text)
    })
    .collect()
}

/// What is between the quotes of `word`, if that is a string.
pub fn string_in(word: &str) -> Option<&str> {
    Some(word.split_once('"')?.1.rsplit_once('"')?.0)
}

/// Tells whether the compiler could split `source` otherwise than [`tokens`] does: it skips some
/// first lines, and reads some prefixes by the edition of the crate.
pub fn may_be_misread(source: &str) -> bool {
    let goes_by_edition = |(kind, _)| {
        matches!(
            kind,
            TokenKind::GuardedStrPrefix
                | TokenKind::RawLifetime
                | TokenKind::Literal {
                    kind: LiteralKind::RawCStr { .. },
                    ..
                }
        )
    };
    let source = source.trim_start_matches('\u{feff}');
    strip_shebang(source).is_some()
        || source.trim_start().starts_with("---")
        || tokens(source).any(goes_by_edition)
}

/// Tells whether `source` has as many `todo!`s as functions, apart from its tests.
pub fn is_all_todo(source: &str) -> bool {
    let words = live_words(source);
    let count = |wanted: &[&str]| words.iter().filter(|it| wanted.contains(&it.text)).count();
    count(&["todo", "unimplemented"]) >= count(&["fn"])
}

/// Tells whether `source` has a `todo!` or an `unimplemented!`, apart from its tests.
pub fn has_todo(source: &str) -> bool {
    let words = live_words(source);
    words
        .windows(2)
        .any(|two| ["todo", "unimplemented"].contains(&two[0].text) && two[1].text == "!")
}

/// Overwrites `range` of `source` with spaces, so that no line and no other byte moves.
pub fn blank_out(source: &mut String, range: Range<usize>) {
    let blank = source[range.clone()].bytes();
    let blank: String = blank
        .map(|byte| if byte == b'\n' { '\n' } else { ' ' })
        .collect();
    source.replace_range(range, &blank);
}

pub fn parse(file: &str, source: &str) -> Result<syn::File> {
    syn::parse_file(source).map_err(|error| {
        Error::in_file(
            file,
            format!(
                "line {}: {error}; make it compile first",
                error.span().start().line
            ),
        )
    })
}

/// Where `node` stands in the text that it was parsed from, with its attributes and documentation.
pub fn extent(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}

/// Puts each new text in place of its range. The ranges must not overlap.
pub fn splice(source: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(range, _)| range.start);
    let mut edited = source.to_string();
    for (range, text) in edits.into_iter().rev() {
        edited.replace_range(range, &text);
    }
    edited
}
