//! The words of a Rust file, and which of them are live: compiled without `cfg(test)` too.

use std::ops::Range;

use super::items::{Item, length_of_first};
use super::{TokenKind, is_code, tokens};

/// What an item can begin with, apart from `use` and the name of a macro.
const ITEM_KEYWORDS: [&str; 14] = [
    "async",
    "const",
    "enum",
    "extern",
    "fn",
    "impl",
    "macro_rules",
    "mod",
    "static",
    "struct",
    "trait",
    "type",
    "union",
    "unsafe",
];

/// A token that is code.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub text: &'a str,
    pub line: usize,
    /// Where it starts and ends in its file, in bytes.
    pub start: usize,
    pub end: usize,
    /// Where the `///` comments before it start, or else where it does.
    pub lead: usize,
    /// How many brackets are open around it. A bracket is outside itself.
    pub depth: usize,
    /// Whether it is in a macro's arguments or rules, where it may come to mean anything.
    pub in_macro: bool,
}

/// The words of `source`, without the items that are compiled only for its own unit tests.
pub fn live_words(source: &str) -> Vec<Word<'_>> {
    let mut words = all_words(source);
    for test in test_items(&words).into_iter().rev() {
        words.drain(test);
    }
    words
}

/// Which of `words` are each item that is surely compiled only for tests, with its attributes.
pub(super) fn test_items(words: &[Word]) -> Vec<Range<usize>> {
    if starts_with(words, &["#", "!", "[", "cfg", "(", "test", ")"]) {
        return Vec::from_iter(Some(0..words.len()));
    }
    let (mut items, mut at) = (Vec::new(), 0);
    while at < words.len() {
        match test_item_length(words, at) {
            Some(length) => {
                items.push(start_of_attributes(words, at)..at + length);
                at += length;
            }
            None => at += 1,
        }
    }
    items
}

/// Goes back from `at` over the outer attributes that stand just before it.
fn start_of_attributes(words: &[Word], mut at: usize) -> usize {
    while let Some((last, before)) = words[..at].split_last().filter(|it| it.0.text == "]") {
        let opening = before.iter().rposition(|word| word.depth <= last.depth);
        match opening.and_then(|opening| opening.checked_sub(1)) {
            Some(hash) if words[hash].text == "#" => at = hash,
            _ => break,
        }
    }
    at
}

pub fn starts_with(words: &[Word], texts: &[&str]) -> bool {
    let start = words.iter().take(texts.len());
    start.map(|word| word.text).eq(texts.iter().copied())
}

/// Each way that `words` can end: from its first word on, from its second, and so on.
pub fn tails<'a, 'b>(words: &'a [Word<'b>]) -> impl Iterator<Item = &'a [Word<'b>]> {
    (0..words.len()).map(move |start| &words[start..])
}

/// For each `mod name;` in `words`, its path from the file's own module, written with `/`.
pub fn declared_modules(words: &[Word]) -> Vec<String> {
    let (mut declared, mut around) = (Vec::new(), Vec::<Word>::new());
    for tail in tails(words).filter(|tail| !tail[0].in_macro) {
        while around
            .last()
            .is_some_and(|module| tail[0].text == "}" && module.depth >= tail[0].depth)
        {
            around.pop();
        }
        match tail {
            [keyword, name, next, ..] if keyword.text == "mod" && next.text == "{" => {
                around.push(*name)
            }
            [keyword, name, next, ..] if keyword.text == "mod" && next.text == ";" => {
                let names: Vec<&str> = around.iter().chain([name]).map(|it| it.text).collect();
                declared.push(names.join("/"));
            }
            _ => {}
        }
    }
    declared
}

/// The words of `source`, whatever they are for.
pub fn all_words(source: &str) -> Vec<Word<'_>> {
    let (mut words, mut line) = (Vec::<Word>::new(), 1);
    // For each open bracket, whether what it holds is in a macro.
    let mut open = Vec::new();
    let (mut start, mut lead) = (0, None);
    for (kind, token) in tokens(source) {
        if outer_documentation(kind) {
            lead.get_or_insert(start);
        }
        if is_code(kind) {
            if [")", "]", "}"].contains(&token) {
                open.pop();
            }
            let in_macro = open.last() == Some(&true);
            let (depth, opens_macro) = (open.len(), ends_with_macro_name(&words));
            if ["(", "[", "{"].contains(&token) {
                open.push(in_macro || opens_macro);
            }
            let text = if kind == TokenKind::RawIdent {
                &token["r#".len()..]
            } else {
                token
            };
            words.push(Word {
                text,
                line,
                start,
                end: start + token.len(),
                lead: lead.take().unwrap_or(start),
                depth,
                in_macro,
            });
        }
        start += token.len();
        line += token.matches('\n').count();
    }
    words
}

fn outer_documentation(kind: TokenKind) -> bool {
    let style = match kind {
        TokenKind::LineComment { doc_style } | TokenKind::BlockComment { doc_style, .. } => {
            doc_style
        }
        _ => None,
    };
    style == Some(ra_ap_rustc_lexer::DocStyle::Outer)
}

fn ends_with_macro_name(words: &[Word]) -> bool {
    match words {
        [.., rules, bang, _] if rules.text == "macro_rules" && bang.text == "!" => true,
        [.., name, bang] => bang.text == "!" && is_name(name.text),
        _ => false,
    }
}

/// Tells whether a word is an identifier or a keyword.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
}

/// How many of `words`, from `at` on, are an item that is marked as only for tests.
fn test_item_length(words: &[Word], at: usize) -> Option<usize> {
    let rest = &words[at..];
    if rest[0].in_macro || !starts_with_test_mark(rest) {
        return None;
    }
    // A field, a parameter or a generic parameter can begin as an item does.
    let before = words[..start_of_attributes(words, at)].last();
    if before.is_some_and(|word| ["(", "<", ","].contains(&word.text)) {
        return None;
    }
    let item = Item {
        words: &rest[..length_of_first(rest)],
        modules: Vec::new(),
    };
    let is_item = match item.head() {
        [_, next, ..] if ["{", ":", "move", "|"].contains(&next.text) => false,
        [first, ..] => ITEM_KEYWORDS.contains(&first.text),
        [] => false,
    };
    // In a function, a call is a statement, and so a part of what the function does.
    let makes_items = rest[0].depth == 0 && item.macro_call().is_some();
    let is_whole = item.words.iter().all(|word| word.depth >= rest[0].depth)
        && [";", "}"].contains(&item.words.last()?.text);
    let is_import = starts_with(item.head(), &["use"]);
    ((is_item || is_import || makes_items) && is_whole).then_some(item.words.len())
}

/// Tells whether `words` start with `#[test]`, or with a `cfg` that holds only under test.
fn starts_with_test_mark(words: &[Word]) -> bool {
    let has_test = || {
        let depth = words[5].depth + 1;
        let inside = words[6..].iter().take_while(|word| word.depth >= depth);
        let outermost = Vec::from_iter(inside.filter(|it| it.depth == depth).map(|it| it.text));
        let mut conditions = outermost.split(|word| *word == ",");
        conditions.any(|condition| condition == ["test"])
    };
    starts_with(words, &["#", "[", "test", "]"])
        || starts_with(words, &["#", "[", "cfg", "(", "test", ")"])
        || starts_with(words, &["#", "[", "cfg", "(", "all", "("]) && has_test()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("a #[cfg(test)] mod tests; b", "a b")]
    #[case("#[cfg(test)] #[path = \"t.rs\"] pub mod t { fn f() {} } b", "b")]
    #[case("#[cfg(all(test, unix))] const A: [u8; 2] = [1, 2]; b", "b")]
    #[case("#[test] fn t() -> Result<()> { x } b", "b")]
    #[case("#![cfg(test)] a", "")]
    #[case("#![a] #[should_panic] #[test] fn t() {} b", "# ! [ a ] b")]
    #[case("#[cfg(test)] use a::{b, c}; d", "d")]
    #[case("{ #[cfg(test)] a, b; }", "{ # [ cfg ( test ) ] a , b ; }")]
    #[case(
        "<#[cfg(test)] const N: u8>() {}",
        "< # [ cfg ( test ) ] const N : u8 > ( ) { }"
    )]
    #[case("(#[cfg(test)] fn(), u8);", "( # [ cfg ( test ) ] fn ( ) , u8 ) ;")]
    #[case("{ #[cfg(test)] m!(); }", "{ # [ cfg ( test ) ] m ! ( ) ; }")]
    #[case("#[test] fn t() -> Result<(), String> { x } b", "b")]
    #[case("#[cfg(test)] impl<K, V> M<K, V> where K: A, V: B { x } b", "b")]
    #[case("#[cfg(test)] const fn f<A, B>() -> C<A> { x } b", "b")]
    #[case("#[cfg(test)] const A: P<u8, u8> = P { x: 1 }; b", "b")]
    #[case("#[cfg(test)] async fn f() {} #[cfg(test)] extern crate a; b", "b")]
    #[case("#[cfg(test)] thread_local! { static A: u8 = 0; } b", "b")]
    #[case("#[cfg(all(unix, test))] mod a {} #[cfg(test)] use ::a; b", "b")]
    #[case(
        "#[cfg(all(not(test)))] mod a;",
        "# [ cfg ( all ( not ( test ) ) ) ] mod a ;"
    )]
    #[case("m! { #[cfg(test)] mod a; }", "m ! { # [ cfg ( test ) ] mod a ; }")]
    #[case("#[cfg(not(test))] mod a;", "# [ cfg ( not ( test ) ) ] mod a ;")]
    fn only_what_is_surely_for_tests_is_left_out(#[case] source: &str, #[case] live: &str) {
        let words: Vec<&str> = live_words(source).iter().map(|word| word.text).collect();
        assert_eq!(words.join(" "), live);
    }

    #[test]
    fn a_module_is_found_below_the_inline_modules_around_it() {
        let source = "mod a; mod b { fn f() {} mod c { mod r#d; } mod e; } mod f; m!(mod g;);";
        assert_eq!(
            declared_modules(&live_words(source)),
            ["a", "b/c/d", "b/e", "f"]
        );
    }
}
