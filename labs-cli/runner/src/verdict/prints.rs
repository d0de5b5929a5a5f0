//! Makes debug output cost nothing. In a lab whose answers print, the printing macros are replaced
//! by ones that stop formatting and writing once a test has printed a few screens.

use std::process::Command;

use labs_course::source::{is_code, live_words, starts_with, tails, tokens};

use crate::harness::suite::Program;

/// The module with the replacements: its line for `lib.rs`, its file, and its source.
pub(super) const DECLARATION: &str = "#[macro_use] mod labs_prints; ";
pub(super) const FILE: &str = "src/labs_prints.rs";
pub(super) const SOURCE: &str = include_str!("prints.rs.txt");

const MACROS: [&str; 5] = ["print", "println", "eprint", "eprintln", "dbg"];

/// What the replacements print last.
pub(super) const CUT_SHORT: &str = "[and more, which is not shown]";

/// Tells whether `source` calls any of the macros that print.
pub(super) fn prints(source: &str) -> bool {
    tails(&live_words(source)).any(|tail| MACROS.iter().any(|name| starts_with(tail, &[name, "!"])))
}

/// `source` with no name for a printing macro that it imports from `std`, as an editor may have it
/// do. That name would clash with the replacement.
pub(super) fn without_imports(source: &str) -> String {
    let (mut edited, mut before, mut is_in_import) = (String::new(), "", false);
    for (kind, token) in tokens(source) {
        if is_code(kind) {
            if is_in_import && MACROS.contains(&before) && [",", "}", ";"].contains(&token) {
                edited += " as _";
            }
            is_in_import = (is_in_import || (before, token) == ("use", "std")) && token != ";";
            before = token;
        }
        edited += token;
    }
    edited
}

/// Tells the replacements in `program` to stop early. Otherwise they print everything.
pub(super) fn limit(command: &mut Command, program: &Program) {
    command.env("LABS_FEW_PRINTS", &program.path);
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_imports_of_printing_macros_lose_their_names() {
        let source = "use std::{dbg, io, println}; use std::print as p; use crate::print;";
        assert_eq!(
            super::without_imports(source),
            "use std::{dbg as _, io, println as _}; use std::print as p; use crate::print;"
        );
    }
}
