//! A format pads its text to a width, which may be as large as a size.

use complexity_syntax::tree::Language;

use super::Translator;

impl Translator<'_> {
    /// Leaves a mark if the string that is being translated is a format whose width is not a constant.
    pub(super) fn check_format(&mut self, format: &str) {
        let mut fields = format
            .split('{')
            .skip(1)
            .map(|rest| rest.split('}').next().unwrap_or(rest));
        let is_computed = |field: &str| match self.language {
            Language::Rust => field.ends_with('$'),
            // The inner field of `{x:>{width}}` cuts the outer one short.
            Language::Python => {
                field
                    .split_once(':')
                    .is_some_and(|(_, style)| style.len() < 3 && !style.contains(' '))
                    && format.contains(&format!("{{{field}{{"))
            }
            _ => false,
        };
        let has_star = ["%*", "%-*", "%0*", "%.*"]
            .iter()
            .any(|mark| format.contains(mark));
        let is_scanned = self.text[..self.span.start].trim_end().ends_with("scanf(");
        // As in `"%" + n + "s"`.
        let is_cut_short = ["%", "%-", "%0", "%."].contains(&format.trim_matches('"'))
            && self.text[self.span.end..].trim_start().starts_with('+');
        if is_cut_short
            || has_star && !is_scanned && format.contains(char::is_alphabetic)
            || fields.any(is_computed)
        {
            self.uncosted(
                "this pads its text to a width that is not supported",
                Vec::new(),
            );
        }
    }
}
