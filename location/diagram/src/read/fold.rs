//! Undoes pretty-printing, which gives each item of a list a line of its own.

use std::borrow::Cow;

pub(super) const OPENERS: [char; 3] = ['[', '(', '{'];
pub(super) const CLOSERS: [char; 3] = [']', ')', '}'];

/// Puts each innermost list on one line, so that a row or a square reads as one. Its other lines
/// are left blank, so that line numbers stay. Borrows `text` if there is nothing to fold.
pub(super) fn fold_lists(text: &str) -> Cow<'_, str> {
    let mut lines = text.lines();
    let (mut folded, mut has_changed) = (String::new(), false);
    while let Some(line) = lines.next() {
        let items: Vec<&str> = match line.trim_end().ends_with(OPENERS) {
            true => lines.clone().take_while(is_item).map(str::trim).collect(),
            false => Vec::new(),
        };
        let mut rest = lines.clone();
        match rest.nth(items.len()).map(str::trim) {
            Some(end) if !items.is_empty() && end.starts_with(CLOSERS) => {
                folded += &[line.trim(), items.join(" ").trim_end_matches(','), end].concat();
                folded += &"\n".repeat(items.len() + 1);
                (lines, has_changed) = (rest, true);
            }
            _ => folded += line,
        }
        folded.push('\n');
    }
    match has_changed {
        true => Cow::Owned(folded),
        false => Cow::Borrowed(text),
    }
}

/// Tells whether a line is one value, with or without a name.
pub(super) fn is_item(line: &&str) -> bool {
    let item = line.trim().trim_end_matches(',');
    let value = item.split_once(": ").map_or(item, |(_, value)| value);
    let is_plain = |c: char| c.is_alphanumeric() || "\"'.-_*".contains(c);
    !value.is_empty() && value.chars().all(is_plain)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_folded_list_leaves_its_lines_blank() {
        let folded = super::fold_lists("[\n [\n  0,\n  1\n ],\n [2, 3]\n]");
        assert_eq!(folded, "[\n[0, 1],\n\n\n\n [2, 3]\n]\n");
    }
}
