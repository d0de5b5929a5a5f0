//! Lines of styled text, and how they are fitted to the width of a terminal.

use labs_files::text::printable;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// What a piece of text is, which decides its colour. The words must say it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tone {
    Plain,
    Strong,
    Quiet,
    Good,
    Caution,
    Bad,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Line(pub Vec<(Tone, String)>);

impl Line {
    pub fn new(tone: Tone, text: impl AsRef<str>) -> Line {
        Line::default().and(tone, text)
    }

    /// Adds `text`, in which nothing can act as a terminal escape sequence.
    pub fn and(mut self, tone: Tone, text: impl AsRef<str>) -> Line {
        self.0
            .push((tone, printable(text.as_ref()).replace('\n', " ")));
        self
    }

    pub fn cut_to(mut self, mut width: usize) -> Line {
        for (_, text) in &mut self.0 {
            text.truncate(fitting(text, width));
            width = width.saturating_sub(text.width());
        }
        self
    }
}

/// The lines of `text`. One that is too long breaks after a space, and keeps its indent.
pub(super) fn wrapped(tone: Tone, text: &str, width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    for line in printable(text).split('\n') {
        let margin = line.len() - line.trim_start_matches(' ').len();
        let (mut rest, mut indent) = (line.trim_end(), 0);
        loop {
            let first = rest.chars().next().map_or(0, char::len_utf8);
            let mut end = fitting(rest, width - indent).max(first);
            if end < rest.len() {
                let space = (end / 2 + 1..=end).rfind(|&at| can_break_at(rest, at));
                end = space.unwrap_or(end);
            }
            lines.push(Line::new(tone, " ".repeat(indent) + &rest[..end]));
            (rest, indent) = (rest[end..].trim_start_matches(' '), margin.min(width / 2));
            if rest.is_empty() {
                break;
            }
        }
    }
    lines
}

/// Tells whether byte `at` is a space that is not inside a square such as `(2, 3)`.
fn can_break_at(text: &str, at: usize) -> bool {
    let is_after_a_row = |before: &str| before.trim_end_matches(char::is_numeric).ends_with('(');
    text.as_bytes()[at] == b' ' && !text[..at].strip_suffix(',').is_some_and(is_after_a_row)
}

/// How many bytes of `text` fit in `width` columns.
fn fitting(text: &str, width: usize) -> usize {
    let mut used = 0;
    let overflows = |(_, character): &(usize, char)| {
        used += character.width().unwrap_or(0);
        used > width
    };
    text.char_indices()
        .find(overflows)
        .map_or(text.len(), |(at, _)| at)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("one two three", 7, &["one two", "three"])]
    #[case("  one two three\n\nfour", 10, &["  one two", "  three", "", "four"])]
    #[case("the neighbor (2, 3)", 16, &["the neighbor", "(2, 3)"])]
    #[case("abcdefgh", 3, &["abc", "def", "gh"])]
    #[case("王小明", 5, &["王小", "明"])]
    #[case("王a", 0, &["王", "a"])]
    #[case("\x1b[2J", 9, &["\u{FFFD}[2J"])]
    fn text_wraps_without_loss(#[case] text: &str, #[case] width: usize, #[case] lines: &[&str]) {
        let found = wrapped(Tone::Plain, text, width);
        assert_eq!(Vec::from_iter(found.iter().map(|line| &line.0[0].1)), lines);
    }
}
