//! Notices a changed signature. The compiler reports one where the function is called, which is
//! in a file that the student got right, or never wrote.

use crate::source::words;

/// Says how a public function of `starter` differs in `source`, if one plainly does.
pub(crate) fn changed_signature(starter: &str, source: &str) -> Option<String> {
    let (given, written) = (words(starter), words(source));
    let names = given
        .windows(3)
        .filter(|three| three[..2] == ["pub", "fn"])
        .map(|three| three[2]);
    for name in names {
        let expected = header(&given, name)?;
        let differs = header(&written, name).is_none_or(|found| {
            // With these, one type can be spelled in ways that only the compiler can compare.
            let is_plain = !found.contains(&"Self")
                && found.get(3) != Some(&"<")
                && !written.contains(&"type");
            is_plain && types(found) != types(expected)
        });
        if differs {
            let start = starter.rfind(&format!("pub fn {name}("))?;
            let line = starter[start..].split(" {").next()?;
            return Some(format!(
                "`{name}` is missing, or its signature has changed. It must be:\n\n    {line}"
            ));
        }
    }
    None
}

/// The words from `pub fn name` up to its body.
fn header<'a, 'b>(words: &'a [&'b str], name: &str) -> Option<&'a [&'b str]> {
    let start = words
        .windows(3)
        .position(|three| three == ["pub", "fn", name])?;
    words[start..].split(|word| *word == "{").next()
}

/// A header without what a student is free to change: the names of parameters, and paths.
fn types<'a>(header: &[&'a str]) -> Vec<&'a str> {
    let mut kept: Vec<&str> = Vec::new();
    for &word in header {
        match (word, kept.last().copied()) {
            (":", Some("(" | "," | "&" | "<" | ">" | "impl" | "mut")) => {}
            (":", _) => _ = kept.pop(),
            ("mut", Some("(" | ",")) => {}
            ("self", Some("&")) | (")", Some(",")) => {
                *kept.last_mut().expect("it has a last") = word
            }
            _ => kept.push(word),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::changed_signature;

    const STARTER: &str = "pub fn step(at: Square, out: &mut impl Write) -> usize { todo!() }";

    #[rstest]
    #[case(
        "pub fn step(mut here: crate::Square, w: &mut impl std::io::Write,) -> usize {}",
        false
    )]
    #[case("pub fn step<W: Write>(at: Square, out: &mut W) -> usize {}", false)]
    #[case("pub fn step(at: Square, out: &mut impl Write) -> u32 {}", true)]
    #[case("pub fn step(at: &Square, out: &mut impl Write) -> usize {}", true)]
    #[case("fn step(at: Square, out: &mut impl Write) -> usize {}", true)]
    fn only_a_change_that_callers_would_notice_counts(#[case] source: &str, #[case] changed: bool) {
        assert_eq!(changed_signature(STARTER, source).is_some(), changed);
    }
}
