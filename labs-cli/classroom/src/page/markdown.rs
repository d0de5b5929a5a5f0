//! Markdown in which whatever a person typed stays text.

use super::{Block, Document};
use crate::text::{one_line, printable};

impl Document {
    /// The document as Markdown, for a course wiki.
    pub fn to_markdown(&self) -> String {
        let mut pieces = vec![
            format!("# {}", escape(&self.title)),
            escape(&self.byline().join(" · ")),
        ];
        pieces.extend(self.blocks.iter().map(Block::to_markdown));
        pieces.retain(|piece| !piece.is_empty());
        pieces.join("\n\n") + "\n"
    }
}

impl Block {
    pub fn to_markdown(&self) -> String {
        match self {
            Block::Heading(text) => format!("## {}", escape(text)),
            Block::Subheading(text) => format!("### {}", escape(text)),
            Block::Paragraph(text) => escape(text),
            Block::Source(text) => fenced("rust", text),
            Block::Verbatim(text) => fenced("text", text),
            Block::Table([left, right], rows) => {
                let rows = rows
                    .iter()
                    .map(|(left, right)| format!("\n| {} | {} |", escape(left), escape(right)));
                format!(
                    "| {left} | {right} |\n|---|---|{}",
                    rows.collect::<String>()
                )
            }
        }
    }
}

/// Puts `text` on one line, on which nothing is markup.
fn escape(text: &str) -> String {
    let characters: Vec<char> = one_line(text).chars().collect();
    let in_word = |at: usize| characters.get(at).is_some_and(|c| c.is_alphanumeric());
    let mut escaped = String::new();
    for (at, &character) in characters.iter().enumerate() {
        let is_markup = match character {
            '_' => !(in_word(at.wrapping_sub(1)) && in_word(at + 1)),
            '-' | '+' | '=' => at == 0,
            '&' => in_word(at + 1) || characters.get(at + 1) == Some(&'#'),
            '.' | ')' => !in_word(at + 1) && characters[..at].iter().all(char::is_ascii_digit),
            _ => "\\`*[]|#~$".contains(character),
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped.replace('<', "&lt;").replace('>', "&gt;")
}

/// Fences `text` with more backticks than it has in a row.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", printable(text).trim_end())
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("lower_left", "lower_left")]
    #[case("_a_ *b*", r"\_a\_ \*b\*")]
    #[case("<script>|[x](y)", r"&lt;script&gt;\|\[x\](y)")]
    #[case("1. Ada\n# Bob", r"1\. Ada \# Bob")]
    fn a_name_stays_text(#[case] name: &str, #[case] escaped: &str) {
        assert_eq!(escape(name), escaped);
    }

    #[test]
    fn code_cannot_close_its_own_fence() {
        assert_eq!(fenced("rust", "/// ```\n"), "````rust\n/// ```\n````");
    }
}
