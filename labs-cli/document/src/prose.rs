//! Reads a written answer as Markdown, without losing any of it.
//!
//! Students type formulas and drawings as well, so `2*n*n` keeps its stars, `Vec<T>` is not a tag,
//! and a board keeps its spacing even without a fence.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// A line of the source that is shorter than this was ended on purpose, not wrapped.
const WRAPPED_COLUMNS: usize = 60;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Span {
    pub text: String,
    pub is_bold: bool,
    pub is_slanted: bool,
    pub is_code: bool,
}

#[derive(Debug, PartialEq)]
pub(super) enum Prose {
    Paragraph {
        /// How many lists and quotations it is in.
        depth: usize,
        /// The bullet or number, if it starts an item.
        marker: String,
        /// A `\n` in them is a line break.
        spans: Vec<Span>,
    },
    Verbatim(String),
    /// The first row is the headings.
    Table(Vec<Vec<Vec<Span>>>),
}

#[cfg(any(test, feature = "pdf"))]
impl Span {
    pub fn plain(text: impl Into<String>) -> Span {
        Span {
            text: text.into(),
            ..Span::default()
        }
    }
}

pub(super) fn read(text: &str) -> Vec<Prose> {
    let events: Vec<_> = Parser::new_ext(text, Options::ENABLE_TABLES)
        .into_offset_iter()
        .collect();
    let mut prose = Vec::new();
    let (mut rest, mut done) = (&events[..], 0);
    while let [(first, range), ..] = rest {
        let closes = |(event, other): &(Event, Range<usize>)| {
            other == range
                && matches!((first, event), (Event::Start(tag), Event::End(end)) if tag.to_end() == *end)
        };
        let (block, later) = rest.split_at(rest.iter().position(closes).map_or(1, |at| at + 1));
        let start = text[..range.start]
            .trim_end_matches([' ', '\t'])
            .len()
            .max(done);
        // Markdown shows nothing for a line like `[1]: https://…`.
        prose.extend(verbatim(&text[done..start]));
        let source = &text[start..range.end];
        let set = Reader::read(text, block);
        let is_code = matches!(first, Event::Start(Tag::CodeBlock(_)));
        let is_table = matches!(first, Event::Start(Tag::Table(_)));
        if is_code || (is_table || !looks_drawn(source)) && letters_in(&set) >= letters(source) {
            prose.extend(set);
        } else {
            prose.extend(verbatim(source));
        }
        (rest, done) = (later, range.end);
    }
    prose.extend(verbatim(&text[done..]));
    prose
}

fn verbatim(source: &str) -> Option<Prose> {
    let source = source.trim_end().trim_start_matches('\n');
    (!source.is_empty()).then(|| Prose::Verbatim(source.into()))
}

/// Tells whether `source` is in columns, or has more lines without a word than with one.
fn looks_drawn(source: &str) -> bool {
    let has_word = |line: &&str| {
        let mut words = line.split(|c: char| !c.is_alphabetic());
        words.any(|word| word.chars().count() > 1)
    };
    let in_columns = |line: &str| {
        line.trim()
            .trim_start_matches(|c: char| !c.is_alphabetic())
            .contains("   ")
    };
    !source.contains("```")
        && (2 * source.lines().filter(has_word).count() < source.lines().count()
            || source.lines().any(in_columns))
}

fn letters(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphanumeric()).count()
}

fn letters_in(prose: &[Prose]) -> usize {
    let in_spans = |spans: &Vec<Span>| spans.iter().map(|span| letters(&span.text)).sum::<usize>();
    let counts = prose.iter().map(|piece| match piece {
        Prose::Paragraph { marker, spans, .. } => letters(marker) + in_spans(spans),
        Prose::Verbatim(text) => letters(text),
        Prose::Table(rows) => rows.iter().flatten().map(in_spans).sum(),
    });
    counts.sum()
}

/// Turns the events of one outermost block into prose.
#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    prose: Vec<Prose>,
    depth: usize,
    marker: String,
    spans: Vec<Span>,
    /// How the next text looks.
    look: Span,
    rows: Vec<Vec<Vec<Span>>>,
    /// Where each open link leads.
    links: Vec<String>,
}

impl Reader<'_> {
    fn read(source: &str, events: &[(Event, Range<usize>)]) -> Vec<Prose> {
        let mut reader = Reader {
            source,
            ..Reader::default()
        };
        for (event, range) in events {
            reader.take(event, range.clone());
        }
        reader.end_paragraph();
        reader.prose
    }

    fn take(&mut self, event: &Event, range: Range<usize>) {
        let (before, typed) = (&self.source[..range.start], &self.source[range]);
        let multiplies = before.ends_with(|c: char| c.is_alphanumeric() || ")]".contains(c));
        match event {
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) if multiplies => {
                self.add("*")
            }
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if multiplies => self.add("**"),
            Event::Start(Tag::Emphasis) => self.look.is_slanted = true,
            Event::End(TagEnd::Emphasis) => self.look.is_slanted = false,
            Event::Start(Tag::Strong | Tag::Heading { .. }) => self.look.is_bold = true,
            Event::End(TagEnd::Strong) => self.look.is_bold = false,
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                let is_shown = typed.starts_with('<');
                self.links.push(if is_shown {
                    String::new()
                } else {
                    format!(" ({dest_url})")
                });
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                let link = self.links.pop().unwrap_or_default();
                self.add(&link);
            }
            Event::Start(Tag::Item) => {
                self.end_paragraph();
                self.depth += 1;
                self.marker = typed.split_whitespace().next().unwrap_or("-").into();
            }
            Event::Start(Tag::BlockQuote(_)) => {
                self.end_paragraph();
                self.depth += 1;
            }
            Event::End(TagEnd::Item | TagEnd::BlockQuote(_)) => {
                self.end_paragraph();
                self.depth -= 1;
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => self.rows.push(Vec::new()),
            Event::End(TagEnd::TableCell) => {
                let row = self.rows.last_mut().expect("a cell is in a row");
                row.push(std::mem::take(&mut self.spans));
            }
            Event::End(TagEnd::TableHead | TagEnd::TableRow) | Event::Start(Tag::TableCell) => {}
            Event::End(TagEnd::Table) => self
                .prose
                .push(Prose::Table(std::mem::take(&mut self.rows))),
            Event::End(TagEnd::CodeBlock) => {
                let text: String = self.spans.drain(..).map(|span| span.text).collect();
                self.prose.extend(verbatim(&text));
            }
            Event::Start(_) | Event::End(_) => self.end_paragraph(),
            Event::Code(code) => self.spans.push(Span {
                text: code.to_string(),
                is_code: true,
                ..self.look.clone()
            }),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.add(text),
            Event::SoftBreak => {
                let line = before.rsplit('\n').next().unwrap_or_default();
                self.add(if line.chars().count() < WRAPPED_COLUMNS {
                    "\n"
                } else {
                    " "
                });
            }
            Event::HardBreak => self.add("\n"),
            _ => self.add(typed.trim_end()),
        }
    }

    fn add(&mut self, text: &str) {
        let look = (self.look.is_bold, self.look.is_slanted, false);
        match self.spans.last_mut() {
            Some(last) if (last.is_bold, last.is_slanted, last.is_code) == look => {
                last.text += text
            }
            _ => self.spans.push(Span {
                text: text.into(),
                ..self.look.clone()
            }),
        }
    }

    fn end_paragraph(&mut self) {
        if !self.spans.is_empty() {
            self.prose.push(Prose::Paragraph {
                depth: self.depth,
                marker: std::mem::take(&mut self.marker),
                spans: std::mem::take(&mut self.spans),
            });
        }
        self.look = Span::default();
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("It takes 2*n*n or n**2 + m**2 steps.")]
    #[case("It returns a Vec<Location> & more.")]
    #[case("Plain: 6\nOrdered: 2000")]
    fn formulas_and_short_lines_stay_as_typed(#[case] text: &str) {
        let paragraph = Prose::Paragraph {
            depth: 0,
            marker: String::new(),
            spans: vec![Span::plain(text)],
        };
        assert_eq!(read(text), [paragraph]);
    }

    #[rstest]
    #[case::numbers(" 1  4  7\n12  9  2")]
    #[case::stars("* Q * *\n* * * Q")]
    #[case::columns("side   seconds\nfive   none")]
    #[case::reference("[1]: https://example.org/tours")]
    #[case::a_cell_too_many("| n | s |\n|---|---|\n| 5 | 1 | lost |")]
    fn what_markdown_would_spoil_is_kept_whole(#[case] text: &str) {
        assert_eq!(read(text), [Prose::Verbatim(text.into())]);
    }

    #[test]
    fn a_table_has_cells_and_emphasis_has_no_marks() {
        let bold = Span {
            is_bold: true,
            ..Span::plain("slow")
        };
        let headings = vec![vec![Span::plain("n")], vec![Span::plain("Time")]];
        assert_eq!(
            read("| n | Time |\n|--:|---|\n| 7 | **slow** |"),
            [Prose::Table(vec![
                headings,
                vec![vec![Span::plain("7")], vec![bold]]
            ])]
        );
    }
}
