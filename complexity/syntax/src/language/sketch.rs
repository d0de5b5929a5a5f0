//! A rough split of each line into words and marks, made without knowing its language.

use crate::lex::is_divisor;
use crate::token::is_listed;

/// The words and marks of each line. A string is one `"`.
pub(super) fn sketch(text: &str) -> Vec<Vec<&str>> {
    let mut lines = Vec::new();
    let mut line: Vec<&str> = Vec::new();
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        let line_length = || rest.find('\n').unwrap_or(rest.len());
        let through = |opener: &str, closer: &str| {
            Some(rest.strip_prefix(opener)?.find(closer)? + opener.len() + closer.len())
        };
        let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        let (length, token) = match letter {
            '\n' => {
                lines.push(std::mem::take(&mut line));
                (1, None)
            }
            ' ' => (1, None),
            '#' | '▷' => (line_length(), None),
            '/' if rest.starts_with("//") && divides(&line, &rest[2..line_length()]) => {
                (2, Some("//"))
            }
            '/' if rest.starts_with("//") => (line_length(), None),
            '/' if let Some(length) = through("/*", "*/") => (length, None),
            '"' | '\'' | '`' => {
                let long = through("\"\"\"", "\"\"\"")
                    .or(through("'''", "'''"))
                    .or(through("`", "`"));
                let short =
                    through(&rest[..1], &rest[..1]).filter(|&length| length <= line_length());
                (long.or(short).unwrap_or(1), Some("\""))
            }
            _ => {
                let word = rest.len() - rest.trim_start_matches(is_name).len();
                let length = if rest.starts_with("::") {
                    2
                } else {
                    word.max(letter.len_utf8())
                };
                (length, Some(&rest[..length]))
            }
        };
        line.extend(token);
        rest = &rest[length..];
    }
    lines.push(line);
    lines.retain(|line| !line.is_empty());
    lines
}

/// `n //= 2`, `n // 2` and `while n // k:` have no comments.
fn divides(before: &[&str], after: &str) -> bool {
    let after = after.split('#').next().unwrap_or("").trim();
    !before.is_empty()
        && !before.iter().any(|token| is_listed("; { }", token))
        && !before.ends_with(&[","])
        && (is_divisor(after)
            || (starts_with(before, "for while if elif")
                && after.ends_with(':')
                && before.last() != Some(&")")))
}

pub(super) fn starts_with(line: &[&str], words: &str) -> bool {
    line.first()
        .is_some_and(|first| is_listed(words, &first.to_lowercase()))
}

pub(super) fn has(line: &[&str], words: &str) -> bool {
    line.iter()
        .any(|token| is_listed(words, &token.to_lowercase()))
}

pub(super) fn is_name(token: &str) -> bool {
    token.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
}

/// The tokens that are in no brackets, with the outermost brackets.
pub(super) fn outside<'a>(line: &[&'a str]) -> Vec<&'a str> {
    let mut depth = 0;
    let is_outside = |token: &&str| {
        let before = depth;
        depth += i32::from(matches!(*token, "(" | "[")) - i32::from(matches!(*token, ")" | "]"));
        before.min(depth) <= 0
    };
    line.iter().copied().filter(is_outside).collect()
}
