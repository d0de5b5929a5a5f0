//! Puts answers into the files of a workspace. No line of a file moves.

use std::collections::BTreeSet;

use labs_course::source::{is_code, tokens};
use labs_files::Files;
use labs_files::text::decode;

use super::answer::Answer;
use super::helpers::Helper;

/// Replaces the files of each answer's part, and declares the helpers that the answers use.
pub fn lay_over(files: &mut Files, answers: &[&Answer]) {
    for answer in answers {
        files.retain(|path, _| !(answer.part.owns(path) && path.ends_with(".rs")));
        files.extend(
            answer
                .files
                .iter()
                .map(|(path, source)| (path.clone(), source.clone().into())),
        );
    }
    let helpers = answers.iter().flat_map(|answer| {
        answer
            .helpers
            .iter()
            .map(|helper| (&answer.part.lab_folder, helper))
    });
    for (folder, helper) in helpers.collect::<BTreeSet<(&String, &Helper)>>() {
        let root = format!("{folder}src/lib.rs");
        if helper.lends_macros {
            declare_first(files, &root, &helper.declaration());
        } else if let Some(source) = files.get_mut(&root) {
            source.extend(format!("\n{}\n", helper.declaration().trim_end()).bytes());
        }
    }
}

/// Makes `declaration` the first item of the file `path`, so that its macros reach all the others.
pub(super) fn declare_first(files: &mut Files, path: &str, declaration: &str) {
    if let Some(contents) = files.get_mut(path) {
        let mut source = decode(contents);
        let start = start_of_items(&source);
        // A file with no items may end in a comment.
        let gap = if start == source.len() { "\n" } else { "" };
        source.insert_str(start, &format!("{gap}{declaration}"));
        *contents = source.into();
    }
}

/// Where the inner attributes and documentation of a file are over.
fn start_of_items(source: &str) -> usize {
    let mut at = 0;
    // How many brackets are open, while in an inner attribute.
    let mut open: Option<usize> = None;
    for (kind, token) in tokens(source) {
        open = match (open, token) {
            (Some(count), "[") => Some(count + 1),
            (Some(count), "]") => Some(count.saturating_sub(1)).filter(|&count| count > 0),
            (Some(count), _) => Some(count),
            (None, "#") if source[at..].starts_with("#!") => Some(0),
            (None, _) if is_code(kind) || token.starts_with("///") || token.starts_with("/**") => {
                break;
            }
            (None, _) => None,
        };
        at += token.len();
    }
    at
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("//! A lab.\n#![doc = x![\"]\"]]\n// Given.\n", "mod a;")]
    #[case("#![forbid(unsafe_code)] ", "/// Documented.\n#[cfg(unix)] mod a;")]
    #[case("", "#[macro_use] mod a;")]
    fn the_first_item_comes_after_what_describes_the_file(#[case] head: &str, #[case] items: &str) {
        assert_eq!(super::start_of_items(&format!("{head}{items}")), head.len());
    }
}
