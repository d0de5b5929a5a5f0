//! Makes a crate's own `#![deny(unsafe_code)]` agree with grading, which forbids `unsafe`.
//!
//! Older compilers, such as 1.81, reject any weaker level for a lint that is forbidden.

use labs_course::source::{all_words, splice, starts_with};

/// In words. It is enough for every lint that there is.
const LONGEST_LIST: usize = 5000;

/// `source` with no `deny` or `warn` for `unsafe_code`. No line moves.
pub(super) fn without_weaker_levels(source: &str) -> String {
    let words = all_words(source);
    let edit = |at: usize| {
        let bracket = (0..at)
            .rev()
            .take(LONGEST_LIST)
            .find(|&it| words[it].depth < words[at].depth)?;
        let level = words[..bracket].last()?;
        if !["deny", "warn"].contains(&level.text) {
            return None;
        }
        let has_comma = starts_with(&words[at + 1..], &[","]);
        let after = &words[at + 1 + usize::from(has_comma)..];
        let is_last = ["reason", ")"].contains(&after.first()?.text);
        // An empty list would get a warning.
        Some(if at == bracket + 1 && is_last {
            (level.start..level.end, "forbid".into())
        } else {
            (
                words[at].start..words[at + usize::from(has_comma)].end,
                String::new(),
            )
        })
    };
    let mentions = (0..words.len()).filter(|&at| words[at].text == "unsafe_code");
    let mut edits = Vec::from_iter(mentions.filter_map(edit));
    edits.dedup();
    splice(source, edits)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("#![deny(unsafe_code)]", "#![forbid(unsafe_code)]")]
    #[case("#![warn(a,\nunsafe_code,\nb)]", "#![warn(a,\n\nb)]")]
    #[case("#![cfg_attr(x, deny(a, unsafe_code))]", "#![cfg_attr(x, deny(a, ))]")]
    #[case(
        "#[allow(unsafe_code)] unsafe_code",
        "#[allow(unsafe_code)] unsafe_code"
    )]
    fn only_deny_and_warn_are_changed(#[case] source: &str, #[case] expected: &str) {
        assert_eq!(super::without_weaker_levels(source), expected);
    }
}
