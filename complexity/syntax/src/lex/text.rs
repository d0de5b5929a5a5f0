//! Strings, characters and regular expressions, and the code inside a template string.

use super::{Lexer, is_name_letter};
use crate::Diagnostic;
use crate::token::{Kind, is_listed};
use crate::tree::{ExprKind, Language};
use crate::{Parsed, too_deep};

/// Between these marks are a template's pieces: text, and expressions in parentheses.
pub(crate) const TEMPLATE_START: &str = "`(";
pub(crate) const TEMPLATE_END: &str = ")`";
const MAX_TEMPLATE_DEPTH: usize = 8;

struct Quote {
    /// Where the literal starts, with its prefix.
    start: usize,
    closer: String,
    is_raw: bool,
    spans_lines: bool,
    /// What starts an expression inside it.
    hole: Option<&'static str>,
}

impl Lexer<'_> {
    /// Reads a literal in quotes, if one starts here.
    pub(super) fn quoted(&mut self) -> Parsed<bool> {
        let start = self.at;
        if self.language == Language::JavaScript
            && self.rest().starts_with('/')
            && !self.follows_operand()
        {
            return Ok(self.regular_expression());
        }
        let Some(quote) = self.open_quote() else {
            return Ok(false);
        };
        if quote.hole.is_some() {
            self.push(Kind::Mark, TEMPLATE_START, start);
            self.template(&quote)?;
            self.push(Kind::Mark, TEMPLATE_END, self.at);
            return Ok(true);
        }
        let (text, _) = self.characters(&quote)?;
        let has_characters = !matches!(
            self.language,
            Language::Python | Language::JavaScript | Language::Pseudocode
        );
        let literal = match text.parse() {
            Ok(letter) if has_characters && quote.closer == "'" => ExprKind::Char(letter),
            _ => ExprKind::Text(text),
        };
        self.push_literal(literal, start);
        Ok(true)
    }

    fn open_quote(&mut self) -> Option<Quote> {
        let (start, rest, language) = (self.at, self.rest(), self.language);
        let after_prefix = rest.trim_start_matches(is_name_letter);
        if !after_prefix.starts_with(['"', '\'', '`', '#']) {
            return None;
        }
        let prefix = rest[..rest.len() - after_prefix.len()].to_lowercase();
        let prefixes = match language {
            Language::Python => "r b u f rb br rf fr",
            Language::Rust => "r b br c",
            Language::Cpp | Language::CFamily => "l u u8 r",
            _ => "",
        };
        if !prefix.is_empty() && !is_listed(prefixes, &prefix) {
            return None;
        }
        let is_raw = prefix.contains('r');
        let body = if is_raw && language == Language::Rust {
            after_prefix.trim_start_matches('#')
        } else {
            after_prefix
        };
        let opener = ["\"\"\"", "'''", "\"", "'", "`"]
            .into_iter()
            .find(|opener| body.starts_with(opener))?;
        let inside = &body[opener.len()..];
        let line = inside.split('\n').next().unwrap_or("");
        let is_something_else = match (language, opener) {
            (Language::Rust, "'") => {
                inside.starts_with(is_name_letter)
                    && !inside.trim_start_matches(is_name_letter).starts_with('\'')
            }
            (Language::Pseudocode, "'") => !line.contains('\''),
            (_, "`") => language != Language::JavaScript,
            _ => false,
        };
        if is_something_else {
            return None;
        }
        self.at = self.text.len() - inside.len();
        let mut closer = format!(
            "{opener}{}",
            &after_prefix[..after_prefix.len() - body.len()]
        );
        let is_cpp_raw = is_raw && !matches!(language, Language::Python | Language::Rust);
        if is_cpp_raw {
            closer = format!("){}\"", self.take_while(is_name_letter));
        }
        let hole = match opener {
            "`" => Some("${"),
            _ => prefix.contains('f').then_some("{"),
        };
        let spans_lines = opener.len() > 1
            || opener == "`"
            || is_cpp_raw
            || (language == Language::Rust && opener == "\"");
        Some(Quote {
            start,
            closer,
            is_raw,
            spans_lines,
            hole,
        })
    }

    fn never_closed(&self, quote: &Quote) -> Diagnostic {
        let place = self.origins[quote.start]..self.origins[quote.start + 1];
        Diagnostic::new(
            &place,
            "this quotation mark is never closed; add the closing one",
        )
    }

    /// Reads past the closing quote or the start of a hole, and says whether it was a hole.
    fn characters(&mut self, quote: &Quote) -> Parsed<(String, bool)> {
        let mut text = String::new();
        loop {
            let rest = self.rest();
            if rest.starts_with(&quote.closer) {
                self.at += quote.closer.len();
                return Ok((text, false));
            }
            if quote.hole == Some("{") && rest.starts_with("{{") {
                self.at += 1;
            } else if let Some(hole) = quote.hole.filter(|hole| rest.starts_with(hole)) {
                self.at += hole.len();
                return Ok((text, true));
            }
            let letter = rest
                .chars()
                .next()
                .filter(|&letter| letter != '\n' || quote.spans_lines);
            let letter = letter.ok_or_else(|| self.never_closed(quote))?;
            self.at += letter.len_utf8();
            if letter != '\\' || (quote.is_raw && self.language != Language::Python) {
                text.push(letter);
            } else if quote.hole != Some("{") || !self.rest().starts_with('{') {
                text.extend(quote.is_raw.then_some(letter));
                text.extend(self.escape());
            }
        }
    }

    /// What follows a backslash.
    fn escape(&mut self) -> Option<char> {
        // A carriage return has become a space.
        self.at += usize::from(self.rest().starts_with(" \n"));
        let letter = self.rest().chars().next()?;
        self.at += letter.len_utf8();
        let (radix, most) = match letter {
            '\n' => return None,
            'n' => return Some('\n'),
            't' => return Some('\t'),
            'r' => return Some('\r'),
            'x' => (16, 2),
            'u' if self.rest().starts_with('{') => {
                self.at += 1;
                let digits = self.take_while(|digit| digit.is_ascii_hexdigit());
                self.at += usize::from(self.rest().starts_with('}'));
                return char::from_u32(u32::from_str_radix(digits, 16).ok()?);
            }
            'u' => (16, 4),
            '0'..='7' => {
                self.at -= 1;
                (8, 3)
            }
            _ => return Some(letter),
        };
        let length = self
            .rest()
            .chars()
            .take(most)
            .take_while(|digit| digit.is_digit(radix))
            .count();
        let code = u32::from_str_radix(&self.rest()[..length], radix).ok();
        self.at += length;
        Some(code.and_then(char::from_u32).unwrap_or(letter))
    }

    fn template(&mut self, quote: &Quote) -> Parsed<()> {
        if self.template_depth == MAX_TEMPLATE_DEPTH {
            return Err(too_deep(&self.span(quote.start)));
        }
        self.template_depth += 1;
        loop {
            let start = self.at;
            let (text, has_hole) = self.characters(quote)?;
            if !text.is_empty() {
                self.push_literal(ExprKind::Text(text), start);
            }
            if !has_hole {
                self.template_depth -= 1;
                return Ok(());
            }
            self.hole(quote)?;
        }
    }

    /// An expression in a template. Python's format after it, such as `:>{width}`, is left as text.
    fn hole(&mut self, quote: &Quote) -> Parsed<()> {
        self.push(Kind::Mark, "(", self.at - 1);
        let mut depth = 0;
        loop {
            let letter = self.skip_space()?.ok_or_else(|| self.never_closed(quote))?;
            let rest = self.rest();
            let starts_format = self.language == Language::Python
                && (letter == ':'
                    || ["!r", "!s", "!a", "=}", "=:", "=!", "= }", "= :", "= !"]
                        .iter()
                        .any(|start| rest.starts_with(start)));
            if depth == 0 && (letter == '}' || starts_format) {
                self.at += 1;
                self.push(Kind::Mark, ")", self.at - 1);
                return Ok(());
            }
            depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
            self.token(letter)?;
        }
    }

    /// Reads `/…/flags` as text, if it is closed on its line.
    fn regular_expression(&mut self) -> bool {
        let start = self.at;
        let (mut is_escaped, mut is_in_class) = (false, false);
        for (offset, letter) in self
            .rest()
            .char_indices()
            .skip(1)
            .take_while(|&(_, letter)| letter != '\n')
        {
            match letter {
                _ if is_escaped => is_escaped = false,
                '\\' => is_escaped = true,
                '[' | ']' => is_in_class = letter == '[',
                '/' if !is_in_class => {
                    self.at += offset + 1;
                    self.take_while(is_name_letter);
                    self.push_literal(ExprKind::Text(self.text[start..self.at].into()), start);
                    return true;
                }
                _ => {}
            }
        }
        false
    }
}
