//! A document to hand in, and its three forms: text, Markdown and PDF.

#[cfg(feature = "desktop")]
mod fonts;
#[cfg(feature = "desktop")]
mod layout;
mod markdown;
#[cfg(feature = "desktop")]
mod pdf;

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[cfg(feature = "desktop")]
pub use pdf::{Paper, Pdf};

use crate::course::Output;
use crate::harness::outcome::{shorten, split_at_panic, tidy_panic, why_it_crashed};
use crate::harness::process::Finished;
use crate::text::printable;

/// Pages that are ready to be written in some form.
#[derive(Debug, Default)]
pub struct Document {
    pub(crate) title: String,
    pub(crate) course: String,
    pub(crate) names: Vec<String>,
    pub(crate) date: String,
    pub(crate) blocks: Vec<Block>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Block {
    Heading(String),
    Subheading(String),
    Paragraph(String),
    /// Rust, to be shown with line numbers.
    Source(String),
    /// Text whose lines and spacing matter.
    Verbatim(String),
    /// Two headings, and rows of two cells.
    Table([String; 2], Vec<(String, String)>),
}

/// What an example printed, or else the fact that it gave nothing and any details of that.
pub(crate) type ExampleResult = Result<String, (String, String)>;

pub(crate) fn example_result(output: &Output, run: &Finished, limit: Duration) -> ExampleResult {
    let (title, panic) = (&output.title, tidy_panic(split_at_panic(&run.stderr).1));
    match run.status {
        Some(status) if status.success() => Ok(shorten(&run.stdout)),
        None => Err((
            format!("no {title} within {} s", limit.as_secs_f64()),
            String::new(),
        )),
        Some(status) if status.code() == Some(101) => {
            Err((format!("no {title}: the code panicked"), shorten(&panic)))
        }
        Some(_) => Err((
            format!("no {title}: the code crashed"),
            why_it_crashed(run).into(),
        )),
    }
}

impl Block {
    pub fn table(headings: [&str; 2], rows: impl Iterator<Item = (String, String)>) -> Block {
        Block::Table(headings.map(String::from), rows.collect())
    }

    pub fn to_text(&self) -> String {
        match self {
            Block::Heading(text) => format!("\n{}", underlined(text, "=")),
            Block::Subheading(text) => underlined(text, "-"),
            Block::Paragraph(text) | Block::Verbatim(text) => text.clone(),
            Block::Source(text) => {
                let text = printable(text);
                let lines = (1..)
                    .zip(text.lines())
                    .map(|(number, line)| format!("{number:>4}  {line}"));
                lines
                    .map(|line| line.trim_end().to_string())
                    .collect::<Vec<_>>()
                    .join("\n")
            }
            Block::Table(_, rows) => aligned(rows),
        }
    }
}

impl Document {
    /// A document with no cover but its title.
    pub(crate) fn titled(title: impl Into<String>, blocks: Vec<Block>) -> Document {
        Document {
            title: title.into(),
            blocks,
            ..Document::default()
        }
    }

    pub(crate) fn add_output(&mut self, output: &Output, result: ExampleResult) {
        self.blocks
            .push(Block::Heading(format!("Output: {}", output.title)));
        self.blocks.push(Block::Verbatim(match result {
            Ok(printed) => printed,
            Err((fact, details)) => format!("({fact})\n\n{details}").trim_end().into(),
        }));
    }

    /// The names, the course and the date, as far as they are known.
    fn byline(&self) -> Vec<String> {
        let lines = [
            self.names.join(" and "),
            self.course.clone(),
            self.date.clone(),
        ];
        lines.into_iter().filter(|line| !line.is_empty()).collect()
    }

    /// The document as plain text.
    pub fn to_text(&self) -> String {
        let mut pieces = vec![
            [vec![underlined(&self.title, "=")], self.byline()]
                .concat()
                .join("\n"),
        ];
        pieces.extend(self.blocks.iter().map(Block::to_text));
        printable(&pieces.join("\n\n")) + "\n"
    }
}

fn aligned(rows: &[(String, String)]) -> String {
    let width = rows
        .iter()
        .map(|(left, _)| left.chars().count())
        .max()
        .unwrap_or(0);
    let lines = rows
        .iter()
        .map(|(left, right)| format!("{left:width$}  {right}"));
    lines.collect::<Vec<_>>().join("\n")
}

fn underlined(text: &str, mark: &str) -> String {
    format!("{text}\n{}", mark.repeat(text.chars().count()))
}
