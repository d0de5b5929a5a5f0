//! A document to hand in, and its three forms: text, Markdown and PDF.

mod markdown;
#[cfg(feature = "pdf")]
mod pdf;
mod picture;
mod prose;

use labs_files::text::printable;
#[cfg(feature = "pdf")]
pub use pdf::{Paper, Pdf};
pub use picture::{LARGEST_PICTURE, Picture, is_picture, pictures_in};
use serde::{Deserialize, Serialize};

/// This crate's manifest and source, which the Gradescope autograder is built from.
#[doc(hidden)]
pub const SOURCE: (&str, include_dir::Dir) = (
    include_str!("../Cargo.toml"),
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"),
);

/// Pages that are ready to be written in some form.
#[derive(Debug, Default)]
pub struct Document {
    pub title: String,
    pub course: String,
    pub names: Vec<String>,
    pub date: String,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Block {
    /// The title of one lab among several.
    Chapter(String),
    Heading(String),
    Subheading(String),
    Paragraph(String),
    /// A question, in Markdown.
    Question(String),
    /// A written answer, in Markdown.
    Answer(String),
    /// Rust, to be shown with line numbers.
    Source(String),
    /// Text whose lines and spacing matter.
    Verbatim(String),
    /// A picture from the answer above it.
    Picture(Picture),
    /// Two headings, and rows of two cells.
    Table([String; 2], Vec<(String, String)>),
}

impl Block {
    pub fn table(headings: [&str; 2], rows: impl Iterator<Item = (String, String)>) -> Block {
        Block::Table(headings.map(String::from), rows.collect())
    }

    /// The section that shows what a program printed.
    pub fn output(title: &str, text: String) -> [Block; 2] {
        [
            Block::Heading(format!("Output: {title}")),
            Block::Verbatim(text),
        ]
    }

    pub fn to_text(&self) -> String {
        match self {
            Block::Chapter(text) => format!("\n{}", underlined(text, "#")),
            Block::Question(text) => text.replace('`', ""),
            Block::Answer(text) => {
                let lines = text
                    .lines()
                    .filter(|line| line.trim() != "```" && line.trim() != "```text");
                lines.collect::<Vec<_>>().join("\n")
            }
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
            Block::Picture(picture) => format!("(picture: {})", picture.name),
            Block::Table(_, rows) => aligned(rows),
        }
    }
}

impl Document {
    /// A document with no cover but its title.
    pub fn titled(title: impl Into<String>, blocks: Vec<Block>) -> Document {
        Document {
            title: title.into(),
            blocks,
            ..Document::default()
        }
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
