//! Markdown in which whatever a person typed stays text.

use labs_files::text::{one_line, printable};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::prose::{self, Prose, Span};
use super::{Block, Document};

const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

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
            Block::Chapter(text) => format!("# {}", escape(text)),
            Block::Question(text) | Block::Answer(text) => {
                let pieces: Vec<String> =
                    prose::read(text).iter().map(Prose::to_markdown).collect();
                pieces.join("\n\n")
            }
            Block::Heading(text) => format!("## {}", escape(text)),
            Block::Subheading(text) => format!("### {}", escape(text)),
            Block::Paragraph(text) => escape(text),
            Block::Source(text) => fenced("rust", text),
            Block::Verbatim(text) => fenced("text", text),
            Block::Picture(picture) => {
                let path = utf8_percent_encode(&picture.name, NOT_IN_A_PATH);
                format!("![{}]({path})", escape(&picture.name))
            }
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

impl Prose {
    fn to_markdown(&self) -> String {
        match self {
            Prose::Verbatim(text) => fenced("text", text),
            Prose::Paragraph {
                depth,
                marker,
                spans,
            } => match &marker[..] {
                "" if *depth > 0 => format!("> {}", inline(spans)),
                "" => inline(spans),
                _ => format!(
                    "{}{marker} {}",
                    " ".repeat(3 * usize::from(*depth > 1)),
                    inline(spans)
                ),
            },
            Prose::Table(rows) => {
                let line = |row: &Vec<Vec<Span>>| {
                    let cells = row.iter().map(|cell| format!("| {} ", inline(cell)));
                    cells.collect::<String>() + "|"
                };
                let mut lines: Vec<String> = rows.iter().map(line).collect();
                lines.insert(1, "|---".repeat(rows[0].len()) + "|");
                lines.join("\n")
            }
        }
    }
}

/// Keeps emphasis, code and line breaks, and no other markup.
fn inline(spans: &[Span]) -> String {
    let mut text = String::new();
    for span in spans {
        // Code that might end a table's cell or its own span, or pass for a tag, is set plain.
        let is_code = span.is_code && !span.text.contains(['`', '|', '<']);
        let lines: Vec<String> = span.text.trim().lines().map(escape).collect();
        let words = match is_code {
            true => format!("`{}`", one_line(&span.text)),
            false => lines.join("\\\n"),
        };
        let stars = "*".repeat(2 * usize::from(span.is_bold) + usize::from(span.is_slanted));
        let gap = |edge: Option<char>| match edge {
            Some('\n') => "\\\n",
            Some(edge) if edge.is_whitespace() => " ",
            _ => "",
        };
        text += gap(span.text.chars().next());
        if !words.is_empty() {
            text += &format!("{stars}{words}{stars}{}", gap(span.text.chars().last()));
        }
    }
    text.trim_start().into()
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
            '.' | ')' => {
                at > 0 && !in_word(at + 1) && characters[..at].iter().all(char::is_ascii_digit)
            }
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

    #[rstest]
    #[case("It is **not** *so*: `n + 1`.", "It is **not** *so*: `n + 1`.")]
    #[case("See <script>go()</script>", "See &lt;script&gt;go()&lt;/script&gt;")]
    #[case(
        "<script>\ngo()\n</script>",
        "&lt;script&gt;\\\ngo()\\\n&lt;/script&gt;"
    )]
    #[case("See [this](javascript:go)", "See this (javascript:go)")]
    #[case("1. Order\n2. Prune", "1. Order\n\n2. Prune")]
    #[case("n | s\n-|-\n5 | <b>", "| n | s |\n|---|---|\n| 5 | &lt;b&gt; |")]
    fn an_answer_keeps_its_emphasis_and_tables_but_no_tags(
        #[case] typed: &str,
        #[case] written: &str,
    ) {
        assert_eq!(Block::Answer(typed.into()).to_markdown(), written);
    }

    #[test]
    fn code_cannot_close_its_own_fence() {
        assert_eq!(fenced("rust", "/// ```\n"), "````rust\n/// ```\n````");
    }
}
