//! Sets a block as lines of clusters. All lengths are in points.

use std::iter::once;

use labs_files::text::{one_line, printable};
use ra_ap_rustc_lexer::{FrontmatterAllowed, TokenKind, tokenize};

use super::fonts::{Cluster, Face, Fonts, Style};
use super::image::Figure;
use crate::prose::{self, Prose, Span};
use crate::{Block, Picture};

const BLACK: [u8; 3] = [0, 0, 0];
const GREY: [u8; 3] = [90, 90, 90];

const fn style(face: Face, size: f32, colour: [u8; 3]) -> Style {
    Style { face, size, colour }
}

/// At this size the 100 columns that rustfmt allows fit across either paper.
const CODE_SIZE: f32 = 8.0;
const CODE: Style = style(Face::Mono, CODE_SIZE, BLACK);
const KEYWORD: Style = style(Face::MonoBold, CODE_SIZE, [0, 30, 110]);
const COMMENT: Style = style(Face::MonoSlanted, CODE_SIZE, [45, 85, 50]);
const LITERAL: Style = style(Face::Mono, CODE_SIZE, [125, 30, 15]);
const LINE_NUMBER: Style = style(Face::Mono, 6.5, GREY);
pub(super) const TITLE: Style = style(Face::SansBold, 16.0, BLACK);
pub(super) const BYLINE: Style = style(Face::Sans, 11.0, BLACK);
const HEADING: Style = style(Face::SansBold, 11.5, BLACK);
const CHAPTER: Style = style(Face::SansBold, 14.0, BLACK);
const SUBHEADING: Style = style(Face::SansBold, 9.5, BLACK);
const PROSE: Style = style(Face::Sans, 9.0, BLACK);
const QUESTION: Style = style(Face::Sans, 9.0, GREY);
pub(super) const FOOTER: Style = style(Face::Sans, 7.5, GREY);

const LEADING: f32 = 1.3;
const GUTTER_GAP: f32 = 8.0;
const COLUMN_GAP: f32 = 14.0;
const INDENT: f32 = 18.0;
/// A picture's share of the page's height. It leaves room for a question above it.
const TALLEST_PICTURE: f32 = 0.75;
const DEEPEST_INDENT: usize = 6;
/// A table with more columns than this is set as lines of text.
const MOST_COLUMNS: usize = 16;

const KEYWORDS: &str = "as async await break const continue crate dyn else enum false fn for if impl \
    in let loop match mod move mut pub ref return self Self static struct super trait true type use \
    where while";

#[derive(Default)]
pub(super) struct Line {
    pub pieces: Vec<Piece>,
    pub height: f32,
    pub space_above: f32,
    /// The width of the rule below it, if it has one.
    pub rule_width: Option<f32>,
    /// A picture, in place of text.
    pub figure: Option<Figure>,
}

/// Text, a table's cell, a bullet or a line number.
pub(super) struct Piece {
    /// From the left margin.
    pub left: f32,
    pub clusters: Vec<Cluster>,
}

impl Piece {
    fn ending_at(right: f32, clusters: Vec<Cluster>) -> Piece {
        Piece {
            left: right - width_of(&clusters),
            clusters,
        }
    }
}

pub(super) fn width_of(clusters: &[Cluster]) -> f32 {
    clusters.iter().map(|cluster| cluster.width).sum()
}

pub(super) struct Setter<'a> {
    pub fonts: &'a mut Fonts,
    pub width: f32,
    pub height: f32,
    /// A sentence for each picture that could not be drawn.
    pub problems: Vec<String>,
}

impl Setter<'_> {
    pub fn block(&mut self, block: &Block) -> Vec<Line> {
        let mut lines = match block {
            Block::Chapter(text) => self.text(text, CHAPTER, 22.0),
            Block::Heading(text) => self.text(text, HEADING, 18.0),
            Block::Subheading(text) => self.text(text, SUBHEADING, 10.0),
            Block::Paragraph(text) => self.text(&text.replace('\n', " "), PROSE, 4.0),
            Block::Verbatim(text) => self.text(text, CODE, 6.0),
            Block::Question(text) => self.prose(text, QUESTION),
            Block::Answer(text) => self.prose(text, PROSE),
            Block::Table([left, right], rows) => {
                let rows = rows.iter().map(|(left, right)| [left, right]);
                let cells = |row: [&String; 2]| row.map(|text| vec![Span::plain(text)]).into();
                self.table(
                    &once([left, right])
                        .chain(rows)
                        .map(cells)
                        .collect::<Vec<_>>(),
                )
            }
            Block::Source(text) => self.source(&printable(text)),
            Block::Picture(picture) => self.picture(picture),
        };
        if let (Block::Heading(_), Some(last)) = (block, lines.last_mut()) {
            last.rule_width = Some(self.width);
        }
        lines
    }

    pub fn text(&mut self, text: &str, style: Style, space_above: f32) -> Vec<Line> {
        let mut lines = Vec::new();
        for line in text.lines() {
            let clusters = self.fonts.set(line, style);
            lines.extend(wrap(&clusters, style, 0.0, self.width));
        }
        spaced(lines, space_above)
    }

    fn picture(&mut self, picture: &Picture) -> Vec<Line> {
        let name = one_line(&picture.name);
        match Figure::new(picture, self.width, TALLEST_PICTURE * self.height) {
            Ok(figure) => {
                let caption = self.text(&name, FOOTER, 2.0);
                let line = Line {
                    height: figure.height,
                    figure: Some(figure),
                    space_above: 8.0,
                    ..Line::default()
                };
                once(line).chain(caption).collect()
            }
            Err(cause) => {
                self.problems
                    .push(format!("the PDF cannot show {name}: {cause}"));
                self.text(&format!("({name} cannot be shown here.)"), QUESTION, 4.0)
            }
        }
    }

    fn source(&mut self, text: &str) -> Vec<Line> {
        let mut rows = vec![Vec::new()];
        let mut rest = text.trim_end();
        for found in tokenize(rest, FrontmatterAllowed::No) {
            let token;
            (token, rest) = rest.split_at(found.len as usize);
            let style = match found.kind {
                TokenKind::LineComment { .. } | TokenKind::BlockComment { .. } => COMMENT,
                TokenKind::Literal { .. } => LITERAL,
                TokenKind::Ident if KEYWORDS.split(' ').any(|word| word == token) => KEYWORD,
                _ => CODE,
            };
            self.append(&mut rows, token, style);
        }
        let mut lines = Vec::new();
        for (number, row) in (1..).zip(rows) {
            for (index, mut line) in wrap(&row, CODE, 0.0, self.width).into_iter().enumerate() {
                let label = if index == 0 {
                    format!("{number}")
                } else {
                    "↪".into()
                };
                let clusters = self.fonts.set(&label, LINE_NUMBER);
                line.pieces.push(Piece::ending_at(-GUTTER_GAP, clusters));
                lines.push(line);
            }
        }
        spaced(lines, 6.0)
    }

    fn prose(&mut self, markdown: &str, style: Style) -> Vec<Line> {
        let mut lines = Vec::new();
        for piece in prose::read(markdown) {
            lines.extend(match piece {
                Prose::Verbatim(text) => self.text(&text, CODE, 6.0),
                Prose::Table(rows) => self.table(&rows),
                Prose::Paragraph {
                    depth,
                    marker,
                    spans,
                } => {
                    let left = INDENT * depth.min(DEEPEST_INDENT) as f32;
                    let rows = self.spans(&spans, style);
                    let wrapped = rows
                        .iter()
                        .flat_map(|row| wrap(row, style, left, self.width - left));
                    let mut paragraph: Vec<Line> = wrapped.collect();
                    let marker = self.fonts.set(&marker.replace(['-', '*', '+'], "•"), style);
                    paragraph[0]
                        .pieces
                        .insert(0, Piece::ending_at(left - 4.0, marker));
                    spaced(paragraph, 4.0)
                }
            });
        }
        lines
    }

    /// The clusters of each line of `spans`.
    fn spans(&mut self, spans: &[Span], plain: Style) -> Vec<Vec<Cluster>> {
        let mut rows = vec![Vec::new()];
        for span in spans {
            let face = match (span.is_code, span.is_bold, span.is_slanted) {
                (true, true, _) => Face::MonoBold,
                (true, false, _) => Face::Mono,
                (false, true, _) => Face::SansBold,
                (false, false, true) => Face::SansSlanted,
                (false, false, false) => plain.face,
            };
            self.append(&mut rows, &span.text, Style { face, ..plain });
        }
        rows
    }

    /// Adds `text` to the last of `rows`, and starts a new row at each line break.
    fn append(&mut self, rows: &mut Vec<Vec<Cluster>>, text: &str, style: Style) {
        for (index, piece) in text.split('\n').enumerate() {
            if index > 0 {
                rows.push(Vec::new());
            }
            let row = rows.last_mut().expect("there is a first row");
            row.extend(self.fonts.set(piece, style));
        }
    }

    /// The first of `rows` is the headings.
    fn table(&mut self, rows: &[Vec<Vec<Span>>]) -> Vec<Line> {
        let mut cells: Vec<Vec<Vec<Cluster>>> = Vec::new();
        for row in rows {
            let face = if cells.is_empty() {
                Face::SansBold
            } else {
                Face::Sans
            };
            let style = Style { face, ..PROSE };
            let set = row.iter().map(|cell| self.spans(cell, style).concat());
            cells.push(set.collect());
        }
        if cells[0].len() > MOST_COLUMNS {
            let bar = self.fonts.set(" | ", PROSE);
            cells = cells.iter().map(|row| vec![row.join(&bar[..])]).collect();
        }
        let widths = column_widths(&cells, self.width);
        let mut lines = Vec::new();
        for row in &cells {
            let (top, mut left) = (lines.len(), 0.0);
            for (cell, &width) in row.iter().zip(&widths) {
                for (index, line) in (top..).zip(wrap(cell, PROSE, left, width)) {
                    match lines.get_mut(index) {
                        None => lines.push(line),
                        Some(beside) => beside.pieces.extend(line.pieces),
                    }
                }
                left += width + COLUMN_GAP;
            }
            lines[top].space_above = 2.0;
            if let (0, Some(last)) = (top, lines.last_mut()) {
                last.rule_width = Some(left - COLUMN_GAP);
            }
        }
        spaced(lines, 6.0)
    }
}

/// Each column gets the width of its widest cell, or else an equal share of what is left.
fn column_widths(cells: &[Vec<Vec<Cluster>>], table_width: f32) -> Vec<f32> {
    let count = cells[0].len();
    let widest = |column: usize| {
        cells
            .iter()
            .map(|row| width_of(&row[column]))
            .fold(0.0, f32::max)
    };
    let mut widths: Vec<f32> = (0..count).map(widest).collect();
    let mut narrowest_first: Vec<usize> = (0..count).collect();
    narrowest_first.sort_by(|&a, &b| widths[a].total_cmp(&widths[b]));
    let mut room = table_width - COLUMN_GAP * (count - 1) as f32;
    for (done, column) in narrowest_first.into_iter().enumerate() {
        widths[column] = widths[column].min(room / (count - done) as f32);
        room -= widths[column];
    }
    widths
}

/// Breaks after a space where there is one in the second half of the line.
fn wrap(mut clusters: &[Cluster], style: Style, left: f32, width: f32) -> Vec<Line> {
    let mut lines = Vec::new();
    loop {
        let mut used = 0.0;
        let overflows = |cluster: &Cluster| {
            used += cluster.width;
            used > width
        };
        let end = clusters
            .iter()
            .position(overflows)
            .map_or(clusters.len(), |limit| {
                let space = clusters[..limit]
                    .iter()
                    .rposition(|cluster| cluster.text == " ");
                space
                    .filter(|&space| space > limit / 2)
                    .map_or(limit.max(1), |space| space + 1)
            });
        lines.push(Line {
            pieces: vec![Piece {
                left,
                clusters: clusters[..end].to_vec(),
            }],
            height: style.size * LEADING,
            ..Line::default()
        });
        clusters = &clusters[end..];
        if clusters.is_empty() {
            return lines;
        }
    }
}

fn spaced(mut lines: Vec<Line>, space_above: f32) -> Vec<Line> {
    if let Some(first) = lines.first_mut() {
        first.space_above = space_above;
    }
    lines
}
