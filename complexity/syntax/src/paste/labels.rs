//! Line numbers, list labels and prompts: `12`, `3.`, `(b)`, `Step 2:` and `>>>`.

use super::typeset::is_blank;
use super::{is_empty, margin};

const MAX_DIGITS: usize = 4;

struct Label {
    /// In bytes from the start of the line.
    end: usize,
    is_number: bool,
    /// Whether what follows could only be the start of a statement.
    is_before_code: bool,
}

/// For each line, the length of its label, or 0.
pub(super) fn lengths(lines: &[&str]) -> Vec<usize> {
    let labels: Vec<_> = lines.iter().map(|line| label(line)).collect();
    let labelled = labels
        .iter()
        .flatten()
        .filter(|label| label.is_before_code)
        .count();
    let is_numbered = 2 * labelled > lines.iter().filter(|line| !is_empty(line)).count();
    // Unless most lines have a label, a number in brackets is a value, as at the end of a Rust block.
    let mut depth = 0;
    let length = |(line, label): (&&str, Option<Label>)| {
        let is_label = |label: &Label| {
            (is_numbered && label.is_number)
                || (label.is_before_code && (is_numbered || depth <= 0))
        };
        let end = label.filter(is_label).map_or(0, |label| label.end);
        depth += line[end..].matches(['(', '[', '{']).count() as isize
            - line[end..].matches([')', ']', '}']).count() as isize;
        end
    };
    lines.iter().zip(labels).map(length).collect()
}

fn label(line: &str) -> Option<Label> {
    let mut rest = &line[margin(line).len()..];
    if let Some(after) = ["Step ", "step ", "STEP "]
        .iter()
        .find_map(|word| rest.strip_prefix(word))
        && after.starts_with(|letter: char| letter.is_ascii_digit())
    {
        rest = after;
    }
    let mut text = rest.split(is_blank).next()?;
    // `3.for` has no space after its label.
    if let Some(after) = text
        .trim_start_matches(|letter: char| letter.is_ascii_digit())
        .strip_prefix(['.', ':'])
        && text.starts_with(|letter: char| letter.is_ascii_digit())
        && after.starts_with(char::is_alphabetic)
    {
        text = &text[..text.len() - after.len()];
    }
    let after = rest[text.len()..].trim_start_matches(is_blank);
    let core = text
        .trim_start_matches(['(', '['])
        .trim_end_matches(['.', ')', ']', ':', '|']);
    let is_digits = |part: &str| {
        (1..=MAX_DIGITS).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_number = is_digits(core)
        || (after.starts_with(char::is_alphabetic) && core.split('.').all(is_digits));
    let is_letter = text.ends_with(['.', ')'])
        && (matches!(core.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z'])
            || ["ii", "iii", "iv"].contains(&core));
    let is_bullet =
        [">>>", "•", "◦", "▪", ">"].contains(&text) || (text == "..." && !after.is_empty());
    let is_before_code = after.is_empty()
        || after.starts_with(|letter: char| letter.is_alphabetic() || "{}#_@▷".contains(letter))
        || ["//", "/*", "++", "--"]
            .iter()
            .any(|start| after.starts_with(start));
    (is_number || is_letter || is_bullet).then_some(Label {
        end: line.len() - rest.len() + text.len(),
        is_number,
        is_before_code,
    })
}
