//! Refuses a part file that reaches for other files as it is compiled.
//!
//! The compiler's own list of what it read catches most of this after the fact. But while a part
//! is graded alone, the solutions to the other parts are on that list by right, so a file that
//! could quote them must not be compiled at all.

use crate::source::words;

const QUOTING_MACROS: [&str; 2] = ["include_str", "include_bytes"];

/// What in `source` is not allowed, if anything is.
pub(super) fn objection(source: &str) -> Option<String> {
    let words = words(source);
    let pulls_in =
        |what: &str| format!("It uses {what}, which pulls in another file at compile time.");

    // The lexer here reads a first line like `#!/bin/x`, and raw C strings, unlike the compiler.
    let has_shebang = source.starts_with("#!") && words.get(2) != Some(&"[");
    let may_be_misread =
        has_shebang || source.contains("cr\"") && words.contains(&"cr") || source.contains("cr#");
    for name in QUOTING_MACROS {
        if words.contains(&name) || may_be_misread && source.contains(name) {
            return Some(pulls_in(&format!("`{name}!`")));
        }
    }
    if words.contains(&"include") && words.contains(&"macro_rules") {
        return Some(pulls_in("`include!`"));
    }
    let padded = [&words[..], &[""; 2]].concat();
    padded.windows(3).find_map(|window| match window {
        ["include", "!", "(" | "[" | "{"] | [":" | "{" | ",", "include", "as"] => {
            Some(pulls_in("`include!`"))
        }
        ["#", "[", "path"] => Some(pulls_in("`#[path]`")),
        ["mod", name, ";"] => Some(pulls_in(&format!("`mod {name};`"))),
        ["!", "[", "macro_use"] => {
            Some("It uses `#![macro_use]`, which changes the meaning of other files.".into())
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::objection;

    #[rstest]
    #[case("const A: &str = include_str!(\"a.rs\");")]
    #[case("macro_rules! m { ($i:ident) => { $i!(\"a\") } } const A: &[u8] = m!(include_bytes);")]
    #[case("use std::r#include_str as quote;")]
    #[case("include! { \"a.rs\" }")]
    #[case("#[path = \"a.rs\"] mod a { }")]
    #[case("mod helper;")]
    #[case("use std::include as paste;")]
    #[case("#![macro_use]")]
    #[case("#!/*x\nconst A: &str = include_str!(\"a.rs\"); // */")]
    #[case("fn f() { cr#\" \" \"#; include_str!(\"a.rs\"); }")]
    fn reaching_for_other_files_is_refused(#[case] source: &str) {
        assert!(objection(source).is_some());
    }

    #[rstest]
    #[case("// I do not use include_str! here.\nfn f() { println!(\"include_bytes!\"); }")]
    #[case("fn f(path: u8, include: bool) -> bool { include != (path == 0) }")]
    #[case("#![allow(unused)]\n#[cfg(test)] mod tests { }")]
    fn the_same_words_in_honest_code_are_not(#[case] source: &str) {
        assert_eq!(objection(source), None);
    }
}
