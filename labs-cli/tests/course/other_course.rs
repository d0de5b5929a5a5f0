//! An instructor adds a lab of their own, and changes no code.

use crate::class::{Class, digest};
use crate::desk::files_under;
use crate::solutions::repository;

/// Each file of the lab that the manual builds: a line with its path, and then a block of code.
fn files_in_the_manual() -> Vec<(String, String)> {
    let manual = std::fs::read_to_string(repository().join("docs/new-lab.md")).unwrap();
    let file = |section: &str| {
        let (path, rest) = section.split_once("`:\n\n```")?;
        Some((
            format!("warmup/{path}"),
            rest.split_once('\n')?.1.split_once("\n```")?.0.to_string() + "\n",
        ))
    };
    manual
        .split("\n`warmup/")
        .skip(1)
        .filter_map(file)
        .collect()
}

#[test]
fn a_fifth_lab_is_handed_out_and_graded_with_its_hidden_tests_kept_back() {
    let class = Class::new();
    assert_eq!(
        class
            .labs("init course --solved location,knights,queens,complexity")
            .code,
        0
    );
    for (path, text) in files_in_the_manual() {
        class.put(&format!("course/{path}"), text);
    }
    assert_eq!(class.labs("init in/blank warmup --course course").code, 0);
    for (path, text) in files_under(&class.path("in/blank")) {
        assert!(
            !text.contains("rows * cols")
                && !text.contains("hidden_")
                && !text.contains("(999, 1)"),
            "{path}"
        );
    }

    let signature = "pub fn dark_squares(rows: usize, cols: usize) -> usize";
    class.put(
        "in/right/dark_squares.rs",
        format!("{signature} {{ (rows * cols) >> 1 }}"),
    );
    class.put(
        "in/tables/dark_squares.rs",
        format!("{signature} {{ if rows > 9 {{ panic!(\"{{rows}}\") }} rows * cols / 2 }}"),
    );
    let expected = [
        "blank: ",
        "right: dark_squares passed 6",
        "tables: dark_squares failed 3",
    ];
    assert_eq!(
        digest(&class.grade("in --course course --only warmup")),
        expected
    );
    let feedback = class.read("out/feedback/tables.md");
    assert!(
        feedback.contains("Hidden tests that did not pass: 1.") && !feedback.contains("999"),
        "{feedback}"
    );
}
