//! The words of a Rust file, and which of them are live: compiled without `cfg(test)` too.

use std::ops::Range;

use super::{TokenKind, is_code, tokens};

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
        match test_item_length(&words[at..]) {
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

/// How many of `words` are an item marked `#[cfg(test)]` or `#[test]`, if they start with one.
/// Where its end is in doubt, this takes the earlier.
fn test_item_length(words: &[Word]) -> Option<usize> {
    let marks: [&[&str]; 3] = [
        &["#", "[", "test", "]"],
        &["#", "[", "cfg", "(", "test", ")"],
        &["#", "[", "cfg", "(", "all", "(", "test", ","],
    ];
    if words[0].in_macro || !marks.iter().any(|mark| starts_with(words, mark)) {
        return None;
    }
    let depth = words[0].depth;
    let within = words
        .iter()
        .enumerate()
        .take_while(|(_, word)| word.depth >= depth);
    let mut outermost = within
        .filter(|(_, word)| word.depth == depth)
        .skip_while(|(_, word)| ["#", "[", "]", "pub", "(", ")"].contains(&word.text));
    let ends: &[&str] = match outermost.next()?.1.text {
        "mod" | "macro_rules" | "struct" | "enum" | "trait" => &[";", "}"],
        "use" | "static" | "type" => &[";"],
        // These words also begin a field's type, or a generic parameter.
        "fn" | "impl" => &[";", "}", ","],
        "const" => &[";", "}", ",", ">"],
        _ => return None,
    };
    let (end, _) = outermost.find(|(_, word)| ends.contains(&word.text))?;
    Some(end + 1)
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
    #[case("<#[cfg(test)] const N: u8>() { b }", "< ( ) { b }")]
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
