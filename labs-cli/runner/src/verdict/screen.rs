//! Refuses a file that includes other files at compile time, asks whether it is being tested,
//! or uses a forbidden name.
//!
//! The compiler's own list of what it read catches most reaching after the fact. But the solutions
//! that a part needs are on that list by right, so a file that could quote them is not compiled at all.

use std::fmt;

use labs_course::source::{
    Word, all_words, live_words, may_be_misread, starts_with, tails, tokens, words,
};

const QUOTING_MACROS: [&str; 2] = ["include_str", "include_bytes"];

/// With these, a student's own test could tell a faulty solution by where it panics or by what is
/// in the program, and not by what it does. So could the module `fs`.
const FORBIDDEN_NAMES: [&str; 4] = ["set_hook", "take_hook", "backtrace", "Backtrace"];

/// In words. A longer `cfg` is not read to its end, and is refused.
const LONGEST_CONDITION: usize = 2000;

/// What in a student's code is not allowed, and where it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    pub file: String,
    pub line: usize,
    pub reason: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, line {}: {}", self.file, self.line, self.reason)
    }
}

/// The first thing in `source` that is not allowed. A `forbidden` name that `starter` has too is
/// the part's own, and is refused only as a method or at the end of a path.
pub(super) fn screen_file(
    file: &str,
    source: &str,
    forbidden: &[String],
    starter: &str,
) -> Option<Violation> {
    let compiled = without_quoted_docs(source);
    let words = live_words(&compiled);
    let (line, reason) = misread_quote(source)
        .or_else(|| reach(&words))
        .or_else(|| test_condition(&words, starter))
        .or_else(|| forbidden_name(&words, forbidden, starter))?;
    Some(Violation {
        file: file.into(),
        line,
        reason,
    })
}

/// The first use in `source` of one of the `crates` that its lab does not allow.
pub(super) fn unlisted_crate(file: &str, source: &str, crates: &[String]) -> Option<Violation> {
    if crates.is_empty() {
        return None;
    }
    let words = live_words(source);
    let word = (0..words.len()).find_map(|at| {
        let before = at.checked_sub(1).map_or("", |before| words[before].text);
        let is_a_path =
            starts_with(&words[at + 1..], &[":", ":"]) || ["use", "crate"].contains(&before);
        Some(words[at]).filter(|word| is_a_path && crates.iter().any(|name| name == word.text))
    })?;
    Some(Violation {
        file: file.into(),
        line: word.line,
        reason: format!(
            "it uses the crate `{}`, which is not one that this lab allows.",
            word.text
        ),
    })
}

/// The first thing in a student's own tests that is not allowed.
pub fn screen_own_tests(file: &str, source: &str) -> Option<Violation> {
    let words = all_words(source);
    let prying = || {
        let is_forbidden = |&at: &usize| match words[at].text {
            "fs" => may_name_a_module(&words, at),
            other => FORBIDDEN_NAMES.contains(&other),
        };
        let word = words[(0..words.len()).find(is_forbidden)?];
        Some((
            word.line,
            format!(
                "it uses `{}`, but a test may only call the code and check its results.",
                word.text
            ),
        ))
    };
    let (line, reason) = misread_quote(source)
        .or_else(|| reach(&words))
        .or_else(prying)?;
    Some(Violation {
        file: file.into(),
        line,
        reason,
    })
}

/// Whether the word is in a path or a `use`, or some macro could put it there.
fn may_name_a_module(words: &[Word], at: usize) -> bool {
    let mut statement = words[..at].iter().rev().take_while(|word| word.text != ";");
    starts_with(&words[at + 1..], &[":", ":"])
        || statement.any(|word| word.text == "use")
        || words.iter().any(|word| word.text == "macro_rules")
}

/// `source` with other names for the macros that quote files. After screening they stand only in
/// code for `cfg(test)`, but the compiler reads on past a syntax error, and could come upon them.
pub(super) fn without_quoting(source: &str) -> String {
    let source = without_quoted_docs(source);
    let renamed = tokens(&source).map(|(_, token)| match token.trim_start_matches("r#") {
        name if QUOTING_MACROS.contains(&name) => token.replace("include", "omitted"),
        _ => token.into(),
    });
    renamed.collect()
}

/// `source` with the name of the file in place of its text, in `#[doc = include_str!("…")]`.
fn without_quoted_docs(source: &str) -> String {
    let mut all: Vec<&str> = tokens(source).map(|(_, token)| token).collect();
    let marks = Vec::from_iter((0..all.len()).filter(|&at| !all[at].trim().is_empty()));
    for run in marks.windows(7) {
        let texts = Vec::from_iter(run.iter().map(|&at| all[at]));
        if let ["doc", "=", "include_str", "!", "(", _, ")"] = texts[..] {
            [2, 3, 4, 6].iter().for_each(|&index| all[run[index]] = "");
        }
    }
    all.concat()
}

fn pulls_in(what: &str) -> String {
    format!("it uses `{what}`, which includes another file at compile time.")
}

fn misread_quote(source: &str) -> Option<(usize, String)> {
    if !may_be_misread(source) {
        return None;
    }
    (1..).zip(source.lines()).find_map(|(number, line)| {
        let name = QUOTING_MACROS.iter().find(|name| line.contains(*name))?;
        Some((number, pulls_in(&format!("{name}!"))))
    })
}

fn reach(words: &[Word]) -> Option<(usize, String)> {
    let mut in_use = false;
    tails(words).find_map(|tail| {
        let text = |index: usize| tail.get(index).map_or("", |word| word.text);
        in_use = text(0) == "use" || in_use && ![";", "<"].contains(&text(0));
        let reason = match [text(0), text(1), text(2)] {
            [name, ..] if QUOTING_MACROS.contains(&name) => format!(
                "{} You may include only a data file of the handout, with its path in quotes.",
                pulls_in(&format!("{name}!"))
            ),
            ["include", "!", "(" | "[" | "{"] => pulls_in("include!"),
            ["include", "as", _] if in_use => pulls_in("include!"),
            ["extern", "crate", "self"] => {
                "it uses `extern crate self`, which changes the meaning of other files.".into()
            }
            ["#", "[", "path"] => pulls_in("#[path]"),
            ["#", "!", "["] if bracketed(&tail[2..]).any(|word| word.text == "macro_use") => {
                "it uses `#![macro_use]`, which changes the meaning of other files.".into()
            }
            _ => return None,
        };
        Some((tail[0].line, reason))
    })
}

/// The first place where code could be different under test, unless `starter` has the same.
fn test_condition(live: &[Word], starter: &str) -> Option<(usize, String)> {
    let given = words(starter).concat();
    let mut in_use = false;
    (0..live.len()).find_map(|at| {
        let text = |index: usize| live.get(at + index).map_or("", |word| word.text);
        in_use = text(0) == "use" || in_use && ![";", "<"].contains(&text(0));
        let is_attribute = live[at].in_macro || at > 0 && live[at - 1].text == "[";
        let bracket = match [text(0), text(1)] {
            ["cfg", "as"] if in_use => None,
            ["cfg" | "cfg_select", "!"] if text(2) != "=" => Some(at + 2),
            ["cfg" | "cfg_attr", "("] if is_attribute => Some(at + 1),
            _ => return None,
        };
        if let Some(bracket) = bracket {
            let rest = live.get(bracket..).filter(|rest| !rest.is_empty())?;
            let inside = Vec::from_iter(
                bracketed(rest)
                    .take(LONGEST_CONDITION)
                    .map(|word| word.text),
            );
            let outermost = bracketed(rest).filter(|it| it.depth == rest[0].depth + 1);
            let is_harmless = text(0) == "cfg_attr"
                && outermost
                    .skip_while(|it| it.text != ",")
                    .all(|it| [",", "(", ")", "allow", "derive"].contains(&it.text));
            let head = String::from_iter(live[at..=bracket].iter().map(|word| word.text));
            // A macro's argument could be `test`.
            let is_about_tests = inside.iter().any(|word| ["test", "$"].contains(word));
            if inside.len() < LONGEST_CONDITION
                && (!is_about_tests || is_harmless || given.contains(&(head + &inside.concat())))
            {
                return None;
            }
        }
        let reason = "it uses `cfg` in a way that can make the code act differently under test. \
                      Keep code for tests inside a `#[cfg(test)] mod tests`.";
        Some((live[at].line, reason.into()))
    })
}

/// What is inside the bracket that `words` starts with.
fn bracketed<'a, 'b>(words: &'a [Word<'b>]) -> impl Iterator<Item = &'a Word<'b>> {
    words[1..]
        .iter()
        .take_while(|word| word.depth > words[0].depth)
}

fn forbidden_name(live: &[Word], forbidden: &[String], starter: &str) -> Option<(usize, String)> {
    let given = words(starter);
    (0..live.len()).find_map(|index| {
        let name = forbidden
            .iter()
            .find_map(|name| spelled_at(&live[index..], name))?;
        let follows = |texts: &[&str]| {
            index
                .checked_sub(texts.len())
                .is_some_and(|start| starts_with(&live[start..], texts))
        };
        let is_own_path = ["Self", "self", "crate", "super"]
            .iter()
            .any(|own| follows(&[own, ":", ":"]));
        let is_foreign =
            follows(&["."]) && !follows(&["self", "."]) || follows(&[":", ":"]) && !is_own_path;
        let reason = format!("it uses `{name}`, which is not allowed in this part.");
        (is_foreign || !given.contains(&&*name)).then_some((live[index].line, reason))
    })
}

/// The name at the start of `words`, if `pattern` stands for it. That is a name or a path, and may
/// end in `*` for any further letters. A path is found inside the braces of an import too.
fn spelled_at(words: &[Word], pattern: &str) -> Option<String> {
    let Some((first, rest)) = pattern.split_once("::") else {
        let word = words.first()?.text;
        let fits = pattern
            .strip_suffix('*')
            .map_or(word == pattern, |start| word.starts_with(start));
        return fits.then(|| word.into());
    };
    let after = words
        .get(3..)
        .filter(|_| starts_with(words, &[first, ":", ":"]))?;
    let inside = if starts_with(after, &["{"]) {
        bracketed(after).count()
    } else {
        0
    };
    let mut starts = (0..=inside).filter(|&at| at == 0 || ["{", ","].contains(&after[at - 1].text));
    Some(format!(
        "{first}::{}",
        starts.find_map(|at| spelled_at(&after[at..], rest))?
    ))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn violation(source: &str) -> Option<Violation> {
        let forbidden = ["LinkedList", "sort*", "std::thread"].map(String::from);
        screen_file(
            "a.rs",
            source,
            &forbidden,
            "pub fn sort(items: &mut [u8]) { todo!() }",
        )
    }

    #[rstest]
    #[case("const A: &str = include_str!(\"a.rs\");")]
    #[case("macro_rules! m { ($i:ident) => { $i!(\"a\") } } const A: &[u8] = m!(include_bytes);")]
    #[case("use std::r#include_str as quote;")]
    #[case("include! { \"a.rs\" }")]
    #[case("#[path = \"a.rs\"] mod a { }")]
    #[case("use std::{fmt, include as paste};")]
    #[case("#![macro_use]")]
    #[case("#![cfg_attr(all(), macro_use)]")]
    #[case("#!/*x\nconst A: &str = include_str!(\"a.rs\"); // */")]
    #[case("\u{feff}#!/*x\nconst A: &str = include_str!(\"a.rs\"); // */")]
    #[case("fn f() { cr#\" \" \"#; include_str!(\"a.rs\"); }")]
    #[case("m!(#\"\" include_str!(\"a.rs\") \"\");")]
    #[case("strip! { #[cfg(test)] const A: &str = include_str!(\"a.rs\"); }")]
    #[case("#[cfg(test)] mod tests {} const A: &str = include_str!(\"a.rs\");")]
    #[case("fn f() { items.sort_unstable() }")]
    #[case("use std::{fmt, thread as t};")]
    #[case("use std::collections::LinkedList as Chain;")]
    #[case("pub fn sort(items: &mut [u8]) { items.sort() }")]
    #[case("pub fn sort(items: &mut [u8]) { <[u8]>::sort(items) }")]
    fn reaching_for_other_files_and_forbidden_names_are_refused(#[case] source: &str) {
        assert!(violation(source).is_some());
    }

    #[rstest]
    #[case("// I do not use include_str! or LinkedList.\nfn f() { println!(\"include_bytes!\"); }")]
    #[case("fn f(path: u8, include: bool) -> bool { include != (path == 0) }")]
    #[case(
        "macro_rules! m { ($e:expr) => { $e } } fn f(include: bool) { m!((1, include as u8)); }"
    )]
    #[case("use std::fmt; fn f(thread: u8) {}")]
    #[case("#![doc = include_str!(\"../README.md\")]")]
    #[case("#![allow(unused)]\nmod helper;\n#[cfg(test)] mod tests;")]
    #[case("#[cfg(test)] mod tests { const A: &str = include_str!(\"a\"); fn f() { v.sort() } }")]
    #[case("pub fn sort(items: &mut [u8]) { sort(&mut items[1..]); self::sort(items) }")]
    #[case("#[cfg_attr(test, derive(Debug))] struct A; #[cfg(unix)] fn f() { cfg!(windows); }")]
    #[case("fn cfg(test: u8, cfg: u8) -> bool { cfg != test && cfg as u16 > 0 } cfg!")]
    fn the_same_words_in_honest_code_are_not(#[case] source: &str) {
        assert_eq!(violation(source), None);
    }

    #[rstest]
    #[case("fn f() -> u8 { if cfg!(test) { 4 } else { 0 } }")]
    #[case("fn f() -> u8 { #[cfg(test)] return 4; 0 }")]
    #[case("#[cfg(not(test))] fn f() {} #[cfg(any(test, doc))] fn f() {}")]
    #[case("#[cfg_attr(test, cfg(any()))] fn f() {}")]
    #[case("#[cfg_attr(all(), cfg(test))] fn f() {}")]
    #[case("macro_rules! m { ($c:meta) => { cfg!($c) } }")]
    #[case("m!(cfg(test));")]
    #[case("use std::cfg as is;")]
    fn code_may_not_ask_whether_it_is_being_tested(#[case] source: &str) {
        assert!(violation(source).unwrap().reason.contains("under test"));
        let in_the_starter = screen_file("a.rs", source, &[], source);
        assert_eq!(in_the_starter.is_some(), source.starts_with("use"));
    }

    #[test]
    fn an_objection_names_its_place() {
        assert_eq!(
            violation("/* a\n */\ntype A = LinkedList<u8>;")
                .unwrap()
                .to_string(),
            "a.rs, line 3: it uses `LinkedList`, which is not allowed in this part."
        );
    }

    #[test]
    fn documentation_from_a_file_is_never_read() {
        let source = "m!(doc = include_str!(\"secret.rs\"));";
        assert_eq!(without_quoting(source), "m!(doc = \"secret.rs\");");
    }

    #[test]
    fn a_syntax_error_cannot_bring_a_quoting_macro_to_life() {
        let source = "#[cfg(test)] use a\ncompile_error!(r#include_str!(\"include_str\"));";
        let laid = "#[cfg(test)] use a\ncompile_error!(r#omitted_str!(\"include_str\"));";
        assert_eq!(without_quoting(source), laid);
    }

    #[rstest]
    #[case("fn t() { let fs: Vec<u8> = vec![]; assert!(fs.is_empty()); }", false)]
    #[case("fn t() { std::fs::read(\"a\"); }", true)]
    #[case("use std::{fmt, fs as files};", true)]
    #[case(
        "macro_rules! m { ($i:ident) => { std::$i::read(\"a\") } } fn t() { m!(fs); }",
        true
    )]
    fn own_tests_may_have_a_variable_called_fs(#[case] source: &str, #[case] is_refused: bool) {
        assert_eq!(screen_own_tests("mine.rs", source).is_some(), is_refused);
    }
}
