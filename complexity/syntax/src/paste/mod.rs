//! Sets aside what a paste brings along with the code: fences, labels, line numbers and prose.

mod labels;
mod prose;
pub(super) mod typeset;

use std::collections::BTreeSet;

use typeset::{is_blank, is_invisible};

const TAB_WIDTH: usize = 8;

/// The text with all that blanked out, so that every byte keeps its place.
pub(super) struct Page {
    pub code: String,
    /// Where each line starts, and how far its code is indented.
    pub lines: Vec<(usize, usize)>,
    pub remarks: BTreeSet<String>,
}

impl Page {
    pub fn new(text: &str) -> Page {
        let text = with_line_feeds(text);
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        // How many bytes at the start of each line are not code.
        let mut skipped = labels::lengths(&lines);
        for (line, skip) in lines.iter().zip(&mut skipped) {
            if prose::is_fence(line) {
                *skip = line.len();
            }
        }
        let prose = prose::find(&lines, &skipped);
        let mut remarks = BTreeSet::new();
        if !prose.is_empty() {
            let numbers: Vec<_> = prose.iter().map(|at| (at + 1).to_string()).collect();
            remarks.insert(format!(
                "Taken as prose, not code: line {}.",
                numbers.join(", ")
            ));
        }
        for at in prose {
            skipped[at] = lines[at].len();
        }

        let mut page = Page {
            code: String::new(),
            lines: Vec::new(),
            remarks,
        };
        let indents = indents(&lines, &skipped);
        for ((line, skip), indent) in lines.iter().zip(skipped).zip(indents) {
            page.lines.push((page.code.len(), indent));
            let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
            page.code.extend(line[..skip].bytes().map(blank));
            page.code += &line[skip..];
        }
        page
    }
}

/// A carriage return alone ends a line too. Without this, one `//` would hide all that follows.
fn with_line_feeds(text: &str) -> String {
    let parts: Vec<_> = text
        .split("\r\n")
        .map(|part| part.replace('\r', "\n"))
        .collect();
    parts.join("\r\n")
}

/// Labels may stand in a column of their own, or push the code along. Takes the reading that
/// gives the tidier indentation.
fn indents(lines: &[&str], skipped: &[usize]) -> Vec<usize> {
    let measured = |counts_label: bool| -> Vec<usize> {
        let indent = |(line, &skip): (&&str, &usize)| {
            let start = if counts_label { 0 } else { skip };
            width(&line[start..skip + margin(&line[skip..]).len()])
        };
        lines.iter().zip(skipped).map(indent).collect()
    };
    let with_code: Vec<usize> = (0..lines.len())
        .filter(|&at| !is_empty(&lines[at][skipped[at]..]))
        .collect();
    let untidiness = |indents: &Vec<usize>| {
        let lacks_body = |pair: &&[usize]| {
            lines[pair[0]].trim_end().ends_with(':') && indents[pair[1]] <= indents[pair[0]]
        };
        // A step of one column is what a longer number leaves, and seldom what was meant.
        let is_nudged = |pair: &&[usize]| {
            indents[pair[0]].abs_diff(indents[pair[1]]) == 1 && skipped[pair[0]] > 0
        };
        let levels: BTreeSet<_> = with_code.iter().map(|&at| indents[at]).collect();
        (
            with_code.windows(2).filter(lacks_body).count(),
            with_code.windows(2).filter(is_nudged).count(),
            levels.len(),
        )
    };
    std::cmp::min_by_key(measured(true), measured(false), untidiness)
}

fn is_empty(line: &str) -> bool {
    line.chars().all(is_blank)
}

fn width(text: &str) -> usize {
    let visible = text.chars().filter(|&letter| !is_invisible(letter));
    visible.fold(0, |column, letter| match letter {
        '\t' => (column / TAB_WIDTH + 1) * TAB_WIDTH,
        _ => column + 1,
    })
}

fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(is_blank).len()]
}
