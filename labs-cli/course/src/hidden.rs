//! What marks a test as hidden.

/// Tells whether a test's name, or a file's path, has a piece that marks it as hidden.
pub fn is_hidden(path: &str) -> bool {
    let mut pieces = path.split([':', '/']).flat_map(|piece| piece.split("__"));
    pieces.any(|piece| {
        let rest = without_case_number(piece).strip_prefix("hidden");
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['_', '.']))
    })
}

/// rstest calls the test of `#[case::label]` `case_1_label`.
fn without_case_number(name: &str) -> &str {
    let numbered = name
        .strip_prefix("case_")
        .and_then(|rest| rest.split_once('_'));
    match numbered {
        Some((number, label)) if number.parse::<usize>().is_ok() => label,
        _ => name,
    }
}
