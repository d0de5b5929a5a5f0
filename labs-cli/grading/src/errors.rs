//! The compiler's errors as a student may see them: quoting no line of a solution or of a test.

use labs_course::Course;
use labs_runner::harness::cargo::Diagnostic;
use labs_runner::harness::outcome::shorten;

/// How many of the compiler's errors a student is shown at once.
const SHOWN_ERRORS: usize = 3;

/// Quotes only given code, Rust's own library, and the files that are the student's by `is_theirs`.
pub(crate) fn account_of(
    errors: &[&Diagnostic],
    course: &Course,
    is_theirs: impl Fn(&str) -> bool,
) -> String {
    let is_secret = |file: &String| {
        let is_in_source = file.split('/').nth(1) == Some("src");
        let is_given =
            is_in_source && course.files.contains_key(file) && course.owner(file).is_none();
        let is_in_library =
            file.starts_with("/rustc/") || file.contains("/rustlib/src/rust/library/");
        let is_rusts_own = is_in_library && !file.contains("..") || file.starts_with('<');
        !is_theirs(file) && !is_given && !is_rusts_own
    };
    let mut accounts: Vec<String> = Vec::new();
    for error in errors {
        let account = match &error.file {
            None => continue,
            Some(file) if is_secret(file) => {
                "error: it does not compile with the rest of the lab. Keep the starter's signatures.".into()
            }
            Some(file) if error.files.iter().any(is_secret) => {
                shorten(&format!("error: {}\n --> {file}:{}", error.message, error.line))
            }
            Some(_) => shorten(&error.rendered),
        };
        if !accounts.contains(&account) && accounts.len() < SHOWN_ERRORS {
            accounts.push(account);
        }
    }
    if accounts.is_empty() {
        return "The build failed, or passed its limits on time or memory.".into();
    }
    accounts.join("\n\n")
}
