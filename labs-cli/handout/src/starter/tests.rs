use rstest::rstest;

use super::*;

/// The starter of the part `tally`, from its files and any others in the lab.
fn starter_of(files: &[(&str, &str)]) -> Result<Sources> {
    let lab = [
        (
            "lab.toml",
            "format = 1\ntitle = 'T'\n[[part]]\nname = 'tally'\npoints = 1",
        ),
        ("src/lib.rs", "pub mod tally;"),
    ];
    let files = lab.iter().chain(files);
    let files = files.map(|(path, text)| (format!("demo/{path}"), text.as_bytes().into()));
    let course = Course::new(files.collect())?;
    starter_files(&course, course.part("tally")?)
}

fn blank(source: &str) -> Result<String> {
    Ok(starter_of(&[("src/tally.rs", source)])?
        .into_values()
        .collect())
}

#[test]
fn only_signatures_and_documentation_are_kept() {
    let solution = "//! Keeps a tally ≥ 0.

use std::collections::HashMap;
use std::fmt::{self, Write};

use crate::{Limit, secret};

// The secret is to count in fives.
const SECRET: u32 = 5;

struct Secret;

impl Default for Secret {
    fn default() -> Secret { Secret }
}

/// A tally.
#[derive(Debug)]
pub struct Tally {
    /// A secret.
    fives: u32,
}

impl Tally {
    /// Adds `more`.
    // In secret.
    pub fn add(&mut self, mut more: u32, limit: Limit) { secret(more) }

    fn secret(&self) {}
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result { secret() }
}
";
    let starter = blank(solution).unwrap();
    assert!(!starter.to_lowercase().contains("secret"));
    insta::assert_snapshot!(starter);
}

/// The compiler is the judge: each solution compiles cleanly, and so must each starter.
#[test]
fn starters_of_many_shapes_compile_without_warnings_and_keep_the_secret() {
    let solutions: Vec<&str> = include_str!("solutions.txt").split("\n----\n").collect();
    let mut library = String::from("#![deny(warnings)]\n");
    for (number, solution) in solutions.iter().enumerate() {
        let starter = blank(solution).unwrap();
        assert!(!starter.to_lowercase().contains("secret"), "{starter}");
        library += &format!("pub mod solution_{number} {{\n{solution}\n}}\n");
        library += &format!("pub mod starter_{number} {{\n{starter}\n}}\n");
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("lib.rs"), library).unwrap();
    let compiled = std::process::Command::new("rustc")
        .args([
            "--edition=2024",
            "--crate-type=lib",
            "--emit=metadata",
            "--out-dir",
        ])
        .args([folder.path(), &folder.path().join("lib.rs")])
        .output()
        .unwrap();
    assert!(
        compiled.status.success(),
        "{}",
        String::from_utf8_lossy(&compiled.stderr)
    );
}

#[rstest]
#[case(
    "const N: u8 = 3; pub const M: u8 = N + 1;",
    "const N: u8 = 3;\n\npub const M: u8 = N + 1;"
)]
#[case("pub const A: &str = \"a\n\nb\";", "\"a\n\nb\"")]
#[case(
    "pub fn new() {} pub static V: Vec<u8> = Vec::new();",
    "= Vec::new();\n"
)]
#[case(
    "const fn f() -> u8 { 7 } pub const A: u8 = f();",
    "pub const A: u8 = 0; // Not started"
)]
#[case(
    "pub trait T { fn a(); fn b() { 1; } }",
    "fn a();\n\n    fn b() {\n        todo!("
)]
fn what_is_stated_is_given_and_what_is_computed_is_not(#[case] solution: &str, #[case] kept: &str) {
    let starter = blank(solution).unwrap();
    assert!(starter.contains(kept), "{starter}");
}

#[test]
fn every_file_of_a_part_is_blanked_or_left_out() {
    let starter = starter_of(&[
        (
            "src/tally/mod.rs",
            "mod lexer;\n#[cfg(test)]\nmod tests;\nstruct Error;\npub fn f() { secret }",
        ),
        (
            "src/tally/lexer.rs",
            "use super::Error;\npub const SECRET: u8 = 1;\npub(super) fn lex() -> Error { secret }",
        ),
        ("src/tally/tests.rs", "secret"),
        ("src/tally/unused.rs", "secret"),
    ])
    .unwrap();
    let paths: Vec<_> = starter.keys().collect();
    assert_eq!(paths, ["demo/src/tally/lexer.rs", "demo/src/tally/mod.rs"]);
    let text: String = starter.into_values().collect();
    assert!(
        !text.to_lowercase().contains("secret") && text.contains("struct Error;"),
        "{text}"
    );
    assert!(
        text.contains("write `lex` in demo/src/tally/lexer.rs"),
        "{text}"
    );
}

#[test]
fn a_file_written_by_hand_replaces_the_generated_one() {
    let starter = starter_of(&[
        (
            "src/tally.rs",
            "mod a;\nmod b;\n#[macro_export]\nmacro_rules! m { () => { secret } }",
        ),
        ("src/tally/a.rs", "pub fn a() { secret }"),
        ("src/tally/b.rs", "pub fn b() { secret }"),
        ("starters/tally.rs", "mod a; // Begin here."),
    ])
    .unwrap();
    assert_eq!(starter["demo/src/tally.rs"], "mod a; // Begin here.");
    assert!(starter.len() == 2 && starter["demo/src/tally/a.rs"].contains("todo!"));
}

#[test]
fn all_that_cannot_be_blanked_is_named_at_once() {
    let solution = "#[macro_export]
macro_rules! tally { () => {} }
macro_rules! getter { ($name:ident) => { pub fn $name() {} } }
getter!(one);
pub fn any() -> impl std::ops::Neg { 1 }
pub const TIME: std::time::Duration = { let secret = 1; from(secret) };
mod absent;";
    let message = blank(solution).unwrap_err().to_string();
    let expected = [
        (2, "`tally!`"),
        (4, "`getter!`"),
        (5, "`any`"),
        (6, "`TIME`"),
        (7, "tally/absent.rs"),
    ];
    assert_eq!(message.lines().count(), expected.len(), "{message}");
    for (said, (line, name)) in message.lines().zip(expected) {
        assert!(
            said.starts_with(&format!("demo/src/tally.rs:{line}: ")) && said.contains(name),
            "{said}"
        );
    }
    assert!(message.contains("write one by hand in demo/starters/tally.rs"));
}
