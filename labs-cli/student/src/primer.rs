//! Points from a failure to the section of the handout's page of Rust that explains it.

use labs_handout::PRIMER_FILE;

/// Each section's heading, and the signs of a failure that it explains. All of a sign's pieces
/// must be in the failure. The first section that fits is the one.
const SECTIONS: [(&str, &[&[&str]]); 5] = [
    (
        "The question mark",
        &[
            &["the `?` operator"],
            &["unused `Result`"],
            &["error[E0308]", "`Result<"],
        ],
    ),
    (
        "Option",
        &[&["on a `None` value"], &["error[E", "`Option<"]],
    ),
    (
        "use",
        &[
            &["error[E", "consider importing"],
            &["error[E", "perhaps you want to import"],
            &["unresolved import"],
        ],
    ),
    (
        "Borrowing",
        &[
            &["error[E", "cannot borrow"],
            &["error[E", "because it is borrowed"],
            &["error[E", "moved value"],
            &["error[E", "cannot move out"],
            &["error[E", "borrowing here"],
        ],
    ),
    (
        "usize",
        &[
            &["attempt to subtract with overflow"],
            &["comparison is useless"],
            &["error[E", "`usize`", "`isize`"],
            &["error[E", "`usize`", "`i32`"],
            &["error[E", "`usize`", "`Neg`"],
            &["error[E0600]", "`usize`"],
        ],
    ),
];

/// A sentence that says where `failure` is explained, if it is.
pub(crate) fn pointer(failure: &str) -> Option<String> {
    let shows = |sign: &&[&str]| sign.iter().all(|piece| failure.contains(piece));
    let (heading, _) = SECTIONS.iter().find(|(_, signs)| signs.iter().any(shows))?;
    Some(format!(
        "New to Rust? \"{heading}\" in {PRIMER_FILE} explains this."
    ))
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use rstest::rstest;

    use super::*;

    /// The messages come from the compiler itself, so a change in its wording is noticed.
    #[rstest]
    #[case("fn f(r: usize, d: isize) -> usize { r + d }", Some("usize"))]
    #[case("fn f(mut r: usize) { while r >= 0 { r -= 1 } }", Some("usize"))]
    #[case("fn f(r: usize) -> usize { r.checked_sub(1) }", Some("Option"))]
    #[case("fn f(s: &str) -> u8 { s.parse::<u8>()? }", Some("The question mark"))]
    #[case("fn f() -> std::io::Result<()> { }", Some("The question mark"))]
    #[case("fn f() { HashSet::<u8>::new(); }", Some("use"))]
    #[case("fn f(v: Vec<u8>) { f(v); f(v) }", Some("Borrowing"))]
    #[case(
        "fn f(v: &mut Vec<u8>) { for x in v.iter() { v.push(*x) } }",
        Some("Borrowing")
    )]
    #[case("fn f() -> bool { 1 }", None)]
    fn a_first_mistake_points_to_its_section(#[case] code: &str, #[case] heading: Option<&str>) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.rs"), format!("pub {code}")).unwrap();
        let mut rustc = Command::new("rustc");
        rustc.current_dir(&folder).args([
            "a.rs",
            "--edition=2024",
            "--crate-type=lib",
            "--emit=metadata",
        ]);
        let said = String::from_utf8(rustc.output().unwrap().stderr).unwrap();
        assert!(!said.is_empty());
        let found = pointer(&said);
        assert_eq!(
            found.as_ref().and_then(|it| it.split('"').nth(1)),
            heading,
            "{said}"
        );
    }

    #[test]
    fn the_page_has_each_section() {
        for (heading, _) in SECTIONS {
            assert!(
                labs_handout::PRIMER.contains(&format!("\n## {heading}\n")),
                "{heading}"
            );
        }
    }
}
