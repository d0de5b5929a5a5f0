//! Keeps `cargo test` from running the tests that a handout's student could never pass.

use std::collections::BTreeMap;

use labs_course::layout::{Form, Written};
use labs_course::source::splice;
use labs_course::{Lab, Layout, Result, Suite, Test, edit_manifest};
use labs_files::Files;
use labs_files::text::decode;

const IGNORE: &str = "#[ignore = \"it needs a part that is not assigned\"] ";

/// Marks as ignored each test of `lab` that `can_pass` rejects. A macro that makes only such tests is cut.
pub(crate) fn set_tests_aside(files: &mut Files, lab: &Lab, can_pass: impl Fn(&Test) -> bool) {
    let layout = Layout::of(files, lab);
    let mut edits = BTreeMap::<&String, Vec<_>>::new();
    let is_one_item = |a: &Written, b: &Written| a.test.file == b.test.file && a.range == b.range;
    for names in layout.tests.chunk_by(is_one_item) {
        let (
            Written {
                test, range, form, ..
            },
            source,
        ) = (&names[0], decode(&files[&names[0].test.file]));
        if test.is_bonus || names.iter().any(|name| can_pass(&name.test)) {
            continue;
        }
        let edit = match form {
            // Before `#[rstest]`, the mark would be only the first case's.
            Form::Function => {
                let head = ["pub ", "async ", "fn "].map(|word| source[range.clone()].find(word));
                let at = range.start + head.into_iter().flatten().min().unwrap_or(0);
                (at..at, IGNORE.into())
            }
            Form::NameInMacro => (range.clone(), String::new()),
            Form::Example(_) if source[range.clone()].trim_end().ends_with("```") => {
                (range.end..range.end, "ignore".into())
            }
            Form::Example(_) if source[range.clone()].contains("```") => {
                (range.end..range.end, ",ignore".into())
            }
            _ => continue,
        };
        let known = edits.entry(&test.file).or_default();
        // A module that two test programs share is met twice.
        if !known.contains(&edit) {
            known.push(edit);
        }
    }
    for (path, edits) in edits {
        files.insert(path.clone(), splice(&decode(&files[path]), edits).into());
    }
}

/// Removes each `[[test]]` whose file is in the solved `course`, but not among `files`.
pub(crate) fn drop_missing_targets(files: &mut Files, lab: &Lab, course: &Files) -> Result<()> {
    let mut gone = Layout::without_tests(course, lab).targets;
    gone.retain(|target| !files.contains_key(&target.root));
    edit_manifest(files, lab, |manifest| {
        let is_gone = |name: &str| {
            gone.iter()
                .any(|it| it.suite == Suite::Integration(name.into()))
        };
        if let Some(list) = manifest
            .get_mut("test")
            .and_then(|it| it.as_array_of_tables_mut())
        {
            list.retain(|entry| {
                !entry
                    .get("name")
                    .and_then(|it| it.as_str())
                    .is_some_and(is_gone)
            });
        }
    })
}
