//! What lies between tokens: space, comments, the ends of lines, and lines for C's preprocessor.

use super::{Lexer, has_preprocessor};
use crate::Diagnostic;
use crate::Parsed;
use crate::token::{Kind, is_listed};
use crate::tree::Language;

/// The preprocessor's lines that change the code. Others, such as `#include`, are passed over.
const DIRECTIVES: &str = "define undef if ifdef ifndef elif else endif";
/// These describe an algorithm under its heading.
const CAPTIONS: &str =
    "input inputs output outputs require ensure data result precondition postcondition purpose";

impl Lexer<'_> {
    /// Moves to the next token, and gives its first letter.
    pub(super) fn skip_space(&mut self) -> Parsed<Option<char>> {
        loop {
            self.take_while(|letter| letter == ' ');
            let rest = self.rest();
            if rest.starts_with('\n') {
                self.end_line();
                self.at += 1;
            } else if rest
                .strip_prefix('\\')
                .is_some_and(|after| after.trim_start_matches(' ').starts_with('\n'))
            {
                self.skip_line();
                self.at += 1;
            } else if rest.starts_with('#') && self.is_new_line && has_preprocessor(self.language) {
                self.directive();
            } else if self.is_at_line_comment() {
                self.skip_line();
            } else if rest.starts_with("/*") && self.language != Language::Python {
                self.skip_comment()?;
            } else {
                return Ok(rest.chars().next());
            }
        }
    }

    fn skip_line(&mut self) {
        self.take_while(|letter| letter != '\n');
    }

    pub(super) fn end_line(&mut self) {
        let is_continued = || {
            self.tokens
                .last()
                .is_some_and(|last| last.is_any("and or && || + * ←"))
        };
        let matters = match self.language {
            Language::Python => self.template_depth == 0,
            Language::Pseudocode if is_continued() => return,
            Language::Pseudocode => true,
            _ => self.is_in_directive,
        };
        if matters && !self.is_new_line {
            self.push(Kind::LineEnd, "\n", self.at);
        }
        self.is_in_directive = false;
        self.is_new_line = true;
    }

    fn is_at_line_comment(&self) -> bool {
        let rest = self.rest();
        if let Some(after) = rest.strip_prefix("//") {
            return match self.language {
                // No statement starts with a division, but a line in brackets may.
                Language::Python => self.is_new_line && self.open_brackets == 0,
                Language::Pseudocode => {
                    self.is_new_line || !self.follows_operand() || !is_divisor(after)
                }
                _ => true,
            };
        }
        match self.language {
            Language::Rust => rest.starts_with("#!/"),
            Language::JavaScript => rest.starts_with("#!"),
            Language::Pseudocode => {
                rest.starts_with(['#', '▷', '⊳', '►', '▹', '▶'])
                    || (self.is_new_line && (rest.starts_with('%') || self.is_at_caption()))
            }
            _ => rest.starts_with('#') && !self.is_in_directive,
        }
    }

    /// Whether the line is like `Input: an array A`, before the steps of its algorithm.
    fn is_at_caption(&self) -> bool {
        let line = self.rest().split('\n').next().unwrap_or("");
        // Without its colon, it takes a capital and a few words to tell it from a step.
        let is_phrase = line.starts_with(char::is_uppercase) && line.split_whitespace().count() > 3;
        let Some((caption, after)) = line
            .split_once(':')
            .or(line.split_once(' ').filter(|_| is_phrase))
        else {
            return false;
        };
        is_listed(CAPTIONS, &caption.trim().to_lowercase())
            && !after.starts_with('=')
            && !self.is_among_steps
    }

    /// Only Rust's comments nest.
    fn skip_comment(&mut self) -> Parsed<()> {
        let start = self.at;
        self.at += 2;
        let opener = self.span(start);
        let mut depth = 1;
        while depth > 0 {
            self.take_while(|letter| letter != '*' && letter != '/');
            let rest = self.rest();
            if rest.starts_with("*/") {
                depth -= 1;
                self.at += 2;
            } else if rest.starts_with("/*") && self.language == Language::Rust {
                depth += 1;
                self.at += 2;
            } else if rest.is_empty() {
                return Err(Diagnostic::new(
                    &opener,
                    "this comment is never closed; end it with */",
                ));
            } else {
                self.at += 1;
            }
        }
        if self.text[start..self.at].contains('\n') && !self.is_in_directive {
            self.end_line();
        }
        Ok(())
    }

    fn directive(&mut self) {
        let start = self.at;
        self.take_while(|letter| letter == '#' || letter == ' ');
        let name = self.take_while(char::is_alphanumeric);
        if is_listed(DIRECTIVES, name) {
            self.push(Kind::Mark, &format!("#{name}"), start);
            self.is_in_directive = true;
        } else {
            self.skip_line();
        }
    }
}

/// Whether what follows a `//` is something to divide by, as in `n // 2`, and not a comment.
pub(crate) fn is_divisor(after: &str) -> bool {
    let line = after.split(['\n', '#']).next().unwrap_or("");
    let divisor = line.trim_start_matches([' ', '=']);
    let beyond = divisor.trim_start_matches(char::is_alphanumeric);
    let first = &divisor[..divisor.len() - beyond.len()];
    let next = beyond.split_whitespace().next().unwrap_or("");
    let is_value = first.parse::<u64>().is_ok() || (first.len() == 1 && first != "O");
    let goes_on = next.is_empty()
        || next.starts_with(['+', '*', ')', ']', ':', '<', '>', '=', '!'])
        || is_listed("- do then to downto", next);
    line.starts_with('=') && !line.starts_with("==") || (is_value && goes_on)
}
