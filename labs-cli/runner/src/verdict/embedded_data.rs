//! Lets an answer use `include_str!` and `include_bytes!` on the data files that were handed out.
//!
//! Each such call is replaced by the file's contents before the answer is screened or built. So the
//! compiler reads nothing for it, and no macro can point the call at another file.

use labs_course::layout::beside;
use labs_course::source::{Word, live_words, splice, starts_with, string_in};
use labs_files::Files;

/// In words.
const LONGEST_ARGUMENT: usize = 16;

/// The most data that one file may have put into it. Further calls stay, and are refused.
const MOST_BYTES: usize = 32 << 20;

/// `source`, the file `path` of the lab in `folder`, with a literal for each call that names a data
/// file in `handout`. No line moves.
pub(super) fn with_data(path: &str, source: &str, folder: &str, handout: &Files) -> String {
    if !source.contains("include_") {
        return source.into();
    }
    let words = live_words(source);
    let mut room = MOST_BYTES;
    let edit = |at: usize| {
        let is_text = starts_with(&words[at..], &["include_str", "!", "("]);
        if !is_text && !starts_with(&words[at..], &["include_bytes", "!", "("]) {
            return None;
        }
        let is_inside = |word: &&Word| word.depth > words[at].depth;
        let inside = words[at + 3..]
            .iter()
            .take(LONGEST_ARGUMENT)
            .take_while(is_inside);
        let argument = Vec::from_iter(inside.map(|word| word.text));
        let file = file_named(&argument, path, folder).filter(|it| !it.ends_with(".rs"))?;
        let contents = handout.get(&file)?;
        room = room.checked_sub(contents.len())?;
        let literal = match is_text {
            true => format!("\"{}\"", str::from_utf8(contents).ok()?.escape_default()),
            false => format!("b\"{}\"", contents.escape_ascii()),
        };
        let paths: [&[&str]; 4] = [
            &[":", ":", "std", ":", ":"],
            &[":", ":", "core", ":", ":"],
            &["std", ":", ":"],
            &["core", ":", ":"],
        ];
        let first = paths.iter().find_map(|path| {
            let start = at.checked_sub(path.len())?;
            starts_with(&words[start..], path).then_some(start)
        });
        let range = words[first.unwrap_or(at)].start..words.get(at + 3 + argument.len())?.end;
        let line_ends = "\n".repeat(source[range.clone()].matches('\n').count());
        Some((range, literal + &line_ends))
    };
    splice(source, (0..words.len()).filter_map(edit).collect())
}

/// The file that the `argument` of a call in the file `path` stands for.
fn file_named(argument: &[&str], path: &str, folder: &str) -> Option<String> {
    const IN_THE_CRATE: &str = "concat!(env!(\"CARGO_MANIFEST_DIR\"),\"/";

    match argument {
        [string] | [string, ","] => Some(beside(path, string_in(string)?)),
        _ => {
            let whole = argument.concat();
            let (inner, rest) = whole.strip_prefix(IN_THE_CRATE)?.split_once('"')?;
            (rest.replace(',', "") == ")").then(|| beside(folder, inner))
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn embedded(source: &str) -> String {
        let files = [("a/data/w.txt", "é \"b\"\n"), ("a/src/given.rs", "")];
        let handout = Files::from(files.map(|(path, text)| (path.into(), text.into())));
        with_data("a/src/p.rs", source, "a/", &handout)
    }

    #[rstest]
    #[case(r#"f(include_str!("../data/w.txt"))"#, r#"f("\u{e9} \"b\"\n")"#)]
    #[case(
        "std::include_bytes!(\n\"../data/w.txt\");",
        "b\"\\xc3\\xa9 \\\"b\\\"\\n\"\n;"
    )]
    #[case(
        r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/w.txt"))"#,
        r#""\u{e9} \"b\"\n""#
    )]
    fn a_file_that_was_handed_out_becomes_a_literal(#[case] source: &str, #[case] expected: &str) {
        assert_eq!(embedded(source), expected);
    }

    #[rstest]
    #[case(r#"include_str!("given.rs")"#)]
    #[case(r#"include_str!("../data/hidden_w.txt")"#)]
    #[case(r#"include_str!($path)"#)]
    #[case(r#"include_str!("../data/w.txt""#)]
    fn any_other_call_stays_to_be_refused(#[case] source: &str) {
        assert_eq!(embedded(source), source);
    }
}
