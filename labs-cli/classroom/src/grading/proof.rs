//! Makes each graded test prove that it ran to its end.
//!
//! A student's code runs inside the test's process, where it can print a success and exit. So in
//! the grader's copy, each test first takes a secret from standard input, before any of the
//! student's code has run, and gives it back only when the test returns without a panic.

use std::ops::Range;

use syn::{Attribute, Item};

use crate::course::Lab;
use crate::error::Result;
use crate::files::Files;
use crate::source::{extent, parse, splice};
use crate::text::decode;

/// The file, in the test's temporary folder, that the secret is written to.
pub(super) const PROOF_FILE: &str = "proof";

const WITNESS: &str = r#"
pub struct LabsWitness(String, bool);

impl LabsWitness {
    pub fn new(should_panic: bool) -> LabsWitness {
        let mut secret = String::new();
        let _ = ::std::io::Read::read_to_string(&mut ::std::io::stdin(), &mut secret);
        LabsWitness(secret, should_panic)
    }
}

impl Drop for LabsWitness {
    fn drop(&mut self) {
        if ::std::thread::panicking() == self.1 {
            let _ = ::std::fs::write(::std::env::temp_dir().join("proof"), &self.0);
        }
    }
}
"#;

/// Puts a witness in each test of `lab`, and forbids `unsafe`, with which it could be robbed.
/// No line moves, so line numbers in messages stay right.
pub(super) fn add_witnesses(files: &mut Files, lab: &Lab) -> Result<()> {
    for (path, contents) in files.iter_mut() {
        if *path == format!("{}/src/lib.rs", lab.name) {
            *contents = format!("#![forbid(unsafe_code)] {}", decode(contents)).into();
        } else if lab.is_test_source(path) {
            let source = decode(contents);
            let mut edits = Vec::new();
            find_tests(&parse(path, &source)?.items, &mut edits);
            let witness = if lab.is_test_root(path) { WITNESS } else { "" };
            *contents = (splice(&source, edits) + witness).into();
        }
    }
    Ok(())
}

fn find_tests(items: &[Item], edits: &mut Vec<(Range<usize>, String)>) {
    let is = |attribute: &Attribute, name| {
        attribute
            .path()
            .segments
            .last()
            .is_some_and(|last| last.ident == name)
    };
    for item in items {
        match item {
            Item::Fn(test)
                if test
                    .attrs
                    .iter()
                    .any(|it| is(it, "test") || is(it, "rstest")) =>
            {
                let should_panic = test.attrs.iter().any(|it| is(it, "should_panic"));
                let start = extent(&test.block).start + 1;
                edits.push((
                    start..start,
                    format!(" let _witness = crate::LabsWitness::new({should_panic});"),
                ));
                // A limit by the clock would let a busy computer change a grade.
                let timeouts = test.attrs.iter().filter(|it| is(it, "timeout"));
                edits.extend(timeouts.map(|timeout| (extent(timeout), String::new())));
            }
            Item::Mod(module) => module
                .content
                .iter()
                .for_each(|(_, inner)| find_tests(inner, edits)),
            _ => {}
        }
    }
}
