//! Finds what a student's own computer lets their code do with files, but the sandbox will not.
//!
//! Only Linux has that sandbox. Elsewhere this is found by reading, and is only a warning.

use labs_course::source::{Word, live_words, starts_with, string_in, tails};

use super::screen::Violation;

/// Text that starts so is a path wherever it stands. Other text with a `/` first may be a picture.
const USUAL_FOLDERS: [&str; 5] = ["/tmp/", "/var/", "/home/", "/Users/", "/mnt/"];

/// The first place where `source` names a file outside its own folder.
pub fn closed_in_grading(file: &str, source: &str) -> Option<Violation> {
    let words = live_words(source);
    // `include_str!` is read by the compiler, and is screened with the rest of the code.
    tails(&words).find_map(|tail| {
        let at = words.len() - tail.len();
        if at >= 3 && words[at - 3].text.starts_with("include_") {
            return None;
        }
        let calls = |names: &[&str]| names.iter().any(|name| starts_with(tail, &[name, "("]));
        let opens_from_the_root = calls(&["open", "create", "create_new", "write"])
            && quoted(tail.get(2)).starts_with('/')
            && quoted(tail.get(2)) != "/dev/null";
        let reason = if ["../", "..\\"]
            .iter()
            .any(|up| quoted(tail.first()).starts_with(up))
        {
            "it names a file outside its own folder"
        } else if opens_from_the_root || is_full_path(quoted(tail.first())) {
            "it names a file by its full path"
        } else {
            return None;
        };
        Some(Violation {
            file: file.into(),
            line: tail[0].line,
            reason: format!("{reason}, which works here but fails in grading."),
        })
    })
}

/// What is between the quotes of a string. Any other word gives nothing.
fn quoted<'a>(word: Option<&Word<'a>>) -> &'a str {
    word.and_then(|word| string_in(word.text))
        .unwrap_or_default()
}

fn is_full_path(text: &str) -> bool {
    let has_drive = match text.as_bytes() {
        // `\n` and `\t` after a label such as `A:` are not folders.
        [b'A'..=b'Z', b':', b'\\', b'n' | b't', rest @ ..] => rest.contains(&b'.'),
        [b'A'..=b'Z', b':', b'\\' | b'/', ..] => true,
        _ => false,
    };
    has_drive || USUAL_FOLDERS.iter().any(|top| text.starts_with(top))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::opened(r#"File::create("/debug.log")"#, "full path")]
    #[case::constant(r#"const LOG: &str = "/tmp/debug.log";"#, "full path")]
    #[case::formatted(r#"format!("/Users/ada/{n}.txt")"#, "full path")]
    #[case::drive(r#"Path::new("C:\\logs\\a")"#, "full path")]
    #[case::raw_drive(r#"Path::new(r"C:\temp\a.log")"#, "full path")]
    #[case::above(r#"fs::write("../debug.log", text)"#, "outside its own folder")]
    fn what_the_sandbox_would_stop_is_found(#[case] code: &str, #[case] words: &str) {
        let found = closed_in_grading("a.rs", &format!("// A log.\n{code}")).unwrap();
        assert!(found.line == 2 && found.reason.contains(words), "{found}");
    }

    #[rstest]
    #[case(r#"File::create("debug.log"); File::create("/dev/null");"#)]
    #[case(r#"write!(out, "/\\"); println!("Q:\n{board}"); // "/tmp/a""#)]
    #[case(r#"#[cfg(test)] mod tests { fn f() { create_dir("/tmp/a"); } }"#)]
    fn what_it_would_allow_is_not(#[case] code: &str) {
        assert_eq!(closed_in_grading("a.rs", code), None);
    }
}
