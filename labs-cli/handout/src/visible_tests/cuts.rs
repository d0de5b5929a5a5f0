//! How a piece is cut from a file.

use std::ops::Range;

/// `source` without `cuts`, and without the comments that go with them. They may overlap.
pub(super) fn cut_out(source: &str, cuts: Vec<Range<usize>>) -> String {
    let mut cuts: Vec<_> = cuts
        .into_iter()
        .map(|cut| with_its_comments(source, cut))
        .collect();
    cuts.sort_by_key(|cut| cut.start);
    let (mut kept, mut from) = (String::new(), 0);
    for cut in cuts {
        kept += &source[from..cut.start.max(from)];
        from = from.max(cut.end);
    }
    kept + &source[from..]
}

/// Widens a piece that has its lines to itself over the comments above and beside it, and over the
/// line ends before those.
fn with_its_comments(source: &str, piece: Range<usize>) -> Range<usize> {
    let beside = source[piece.end..].split('\n').next().unwrap_or_default();
    let remark = beside.trim();
    let is_comment = remark.starts_with("//") || remark.starts_with("/*") && remark.ends_with("*/");
    if !remark.is_empty() && !is_comment {
        return piece;
    }
    let end = piece.end + beside.len();
    let mut before = source[..piece.start].trim_end_matches([' ', '\t']);
    while let Some(above) = before.strip_suffix('\n') {
        let start = above.rfind('\n').map_or(0, |end| end + 1);
        let line = above[start..].trim();
        before = if line.starts_with("//") && !line.starts_with("//!") {
            &above[..start]
        } else if let Some(opening) = block_comment_ending(above) {
            above[..opening].trim_end_matches([' ', '\t'])
        } else {
            return above.trim_end().len()..end;
        };
    }
    before.len()..end
}

/// Where the comment starts with which `text` ends, if it has its lines to itself.
fn block_comment_ending(text: &str) -> Option<usize> {
    let opening = text.trim_end_matches(' ').strip_suffix("*/")?.rfind("/*")?;
    let line = text[..opening].rsplit('\n').next()?;
    (line.trim().is_empty() && !text[opening..].starts_with("/*!")).then_some(opening)
}
