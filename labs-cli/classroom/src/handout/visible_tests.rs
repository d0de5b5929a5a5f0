//! Takes out of a lab's tests those that a student must not see, or could not pass.

use std::ops::Range;

use syn::Item;

use crate::course::Lab;
use crate::error::Result;
use crate::files::Files;
use crate::source::{extent, parse, splice};
use crate::text::decode;

/// Tells whether a test's name, or a file's path, has a piece that marks it as hidden.
pub(crate) fn is_hidden(path: &str) -> bool {
    let mut pieces = path.split([':', '/']).flat_map(|piece| piece.split("__"));
    pieces.any(|piece| {
        let rest = piece.strip_prefix("hidden");
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['_', '.']))
    })
}

/// Removes from `files` the hidden tests of `lab`, and its test modules named in `left_out`,
/// with their snapshots.
pub(super) fn keep_visible_tests(files: &mut Files, lab: &Lab, left_out: &[&str]) -> Result<()> {
    let tests = format!("{}/tests/", lab.name);
    files.retain(|path, _| {
        let Some(path) = path.strip_prefix(&tests) else {
            return true;
        };
        let belongs_to = |module: &&str| {
            let marks = [
                format!("parts/{module}."),
                format!("parts/{module}/"),
                format!("parts__{module}__"),
            ];
            marks.iter().any(|mark| path.contains(mark))
        };
        !is_hidden(path) && !left_out.iter().any(belongs_to)
    });

    for (path, contents) in files
        .iter_mut()
        .filter(|(path, _)| lab.is_test_source(path))
    {
        let source = decode(contents);
        let is_root = lab.is_test_root(path);
        let mut cuts = Vec::new();
        find_cuts(
            &parse(path, &source)?.items,
            if is_root { left_out } else { &[] },
            &mut cuts,
        );
        let edits = cuts
            .into_iter()
            .map(|cut| (with_its_comments(&source, cut), String::new()));
        *contents = (splice(&source, edits.collect()).trim_end().to_string() + "\n").into();
    }
    Ok(())
}

fn find_cuts(items: &[Item], left_out: &[&str], cuts: &mut Vec<Range<usize>>) {
    for item in items {
        match item {
            Item::Fn(function) if is_hidden(&function.sig.ident.to_string()) => {
                cuts.push(extent(item))
            }
            Item::Mod(module) => {
                let name = module.ident.to_string();
                if is_hidden(&name) || left_out.contains(&&*name) {
                    cuts.push(extent(item));
                } else if let Some((_, inner)) = &module.content {
                    find_cuts(inner, &[], cuts);
                }
            }
            _ => {}
        }
    }
}

/// Widens `item` over the comments just above it, and over the line end before those.
fn with_its_comments(source: &str, item: Range<usize>) -> Range<usize> {
    let mut before = source[..item.start].trim_end_matches(' ');
    while let Some(above) = before.strip_suffix('\n') {
        let start = above.rfind('\n').map_or(0, |end| end + 1);
        let line = above[start..].trim_start();
        if !line.starts_with("//") || line.starts_with("//!") {
            return above.len()..item.end;
        }
        before = &above[..start];
    }
    before.len()..item.end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_tests_and_unassigned_modules_leave_no_trace() {
        let lab = Lab::parse("demo", "format = 1\ntitle = 'Demo'\npart = []").unwrap();
        let mut files: Files = [
            ("main.rs", "//! Tests.\n\nmod one;\nmod two;\n"),
            (
                "one.rs",
                "fn shown() {}\n// Tries 42.\n#[test]\nfn hidden_edge() {}\nmod hidden;\n",
            ),
            ("one/hidden.rs", ""),
            ("snapshots/parts__one__hidden_edge.snap", ""),
            ("snapshots/parts__two__shown.snap", ""),
            ("two.rs", ""),
        ]
        .map(|(path, text)| (format!("demo/tests/parts/{path}"), text.into()))
        .into();
        keep_visible_tests(&mut files, &lab, &["two"]).unwrap();
        let texts: Vec<String> = files.values().map(|bytes| decode(bytes)).collect();
        assert_eq!(texts, ["//! Tests.\n\nmod one;\n", "fn shown() {}\n"]);
    }
}
