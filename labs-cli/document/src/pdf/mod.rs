//! Draws the pages of a document as a PDF.

mod fonts;
mod image;
mod layout;
mod setter;

use std::io::{Error, Result};

use krilla::color::rgb;
use krilla::geom::{PathBuilder, Point, Rect};
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla::paint::Fill;
use krilla::surface::Surface;

use self::fonts::{Cluster, Fonts};
use self::layout::pages;
use self::setter::{FOOTER, Line, Setter, width_of};
use crate::Document;

const LEFT: f32 = 64.0;
const RIGHT: f32 = 46.0;
const TOP: f32 = 48.0;
const BOTTOM: f32 = 58.0;
const RULE_THICKNESS: f32 = 0.5;

/// The size of the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Paper {
    Letter,
    A4,
}

/// A finished PDF.
#[derive(Debug)]
pub struct Pdf {
    bytes: Vec<u8>,
    warnings: Vec<String>,
}

impl Pdf {
    /// Names the pictures and the characters that could not be drawn.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The contents of the file.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

impl Document {
    /// The document as a PDF.
    pub fn to_pdf(&self, paper: Paper) -> Result<Pdf> {
        let (width, height) = match paper {
            Paper::Letter => (612.0, 792.0),
            Paper::A4 => (595.28, 841.89),
        };
        let mut fonts = Fonts::new();
        let text_width = width - LEFT - RIGHT;
        let mut setter = Setter {
            fonts: &mut fonts,
            width: text_width,
            height: height - TOP - BOTTOM,
            problems: Vec::new(),
        };
        let pages = pages(self, &mut setter);
        let mut warnings = setter.problems;
        // Loose sheets get mixed up, so each one says whose it is.
        let mut footer = fonts.set(&self.byline().join("  ·  "), FOOTER);
        while width_of(&footer) > 0.8 * text_width {
            footer.pop();
        }

        let mut pdf = krilla::Document::new();
        let metadata = Metadata::new().title(self.title.clone());
        pdf.set_metadata(metadata.authors(self.names.clone()));
        for (number, lines) in (1..).zip(&pages) {
            let folio = fonts.set(&format!("Page {number} of {}", pages.len()), FOOTER);
            let size = PageSettings::from_wh(width, height).expect("paper has a size");
            let mut page = pdf.start_page_with(size);
            let mut pen = Pen {
                surface: page.surface(),
                fonts: &fonts,
            };
            pen.lines(lines);
            let baseline = height - BOTTOM + 24.0;
            pen.text(LEFT, baseline, &footer);
            pen.text(width - RIGHT - width_of(&folio), baseline, &folio);
        }

        let missing = fonts.missing.iter().take(20);
        let missing = Vec::from_iter(missing.map(|&it| format!("{it} (U+{:04X})", it as u32)));
        if !missing.is_empty() {
            warnings.push(format!(
                "the PDF cannot draw {}, because no font on this computer has it, and shows the \
                 code instead; install such a font, or print as text",
                missing.join(", ")
            ));
        }
        let bytes = pdf.finish().map_err(Error::other)?;
        Ok(Pdf { bytes, warnings })
    }
}

/// Tells whether a PDF can hold what `draw` draws. A bad font or picture shows only once a
/// document is finished, so each is tried in a document of its own.
fn can_draw(draw: impl FnOnce(&mut Surface)) -> bool {
    let mut trial = krilla::Document::new();
    draw(&mut trial.start_page().surface());
    trial.finish().is_ok()
}

/// Draws one page. Heights count down from its top edge.
struct Pen<'a> {
    surface: Surface<'a>,
    fonts: &'a Fonts,
}

impl Pen<'_> {
    fn lines(&mut self, lines: &[Line]) {
        let mut bottom = TOP;
        for line in lines {
            bottom += line.space_above + line.height;
            if let Some(figure) = &line.figure {
                figure.draw(&mut self.surface, LEFT, bottom - line.height);
            }
            let baseline = bottom - 0.25 * line.height;
            for piece in &line.pieces {
                self.text(LEFT + piece.left, baseline, &piece.clusters);
            }
            if let Some(width) = line.rule_width {
                self.rule(bottom + 1.0, width);
            }
        }
    }

    fn rule(&mut self, top: f32, width: f32) {
        let mut path = PathBuilder::new();
        if let Some(rule) = Rect::from_xywh(LEFT, top, width, RULE_THICKNESS) {
            path.push_rect(rule);
        }
        if let Some(path) = path.finish() {
            self.surface.set_fill(Some(Fill::default()));
            self.surface.draw_path(&path);
        }
    }

    fn text(&mut self, mut left: f32, baseline: f32, clusters: &[Cluster]) {
        let clusters = left_to_right(clusters);
        for run in clusters.chunk_by(|a, b| (a.style, a.font) == (b.style, b.font)) {
            let (mut text, mut glyphs) = (String::new(), Vec::new());
            for cluster in run {
                for mut glyph in cluster.glyphs.iter().cloned() {
                    glyph.text_range = text.len()..text.len() + cluster.text.len();
                    glyphs.push(glyph);
                }
                text += &cluster.text;
            }
            let (style, font) = (run[0].style, self.fonts.embedded(run[0].font));
            let [red, green, blue] = style.colour;
            self.surface.set_fill(Some(Fill {
                paint: rgb::Color::new(red, green, blue).into(),
                ..Fill::default()
            }));
            let start = Point::from_xy(left, baseline);
            self.surface
                .draw_glyphs(start, &glyphs, font, &text, style.size, false);
            left += run.iter().map(|cluster| cluster.width).sum::<f32>();
        }
    }
}

/// Turns around each phrase that runs from right to left. A phrase ends at any other letter.
fn left_to_right(clusters: &[Cluster]) -> Vec<&Cluster> {
    let is_other = |it: &Cluster| !it.is_right_to_left && it.text.contains(char::is_alphanumeric);
    let mut ordered = Vec::from_iter(clusters);
    for stretch in ordered.split_mut(|cluster| is_other(cluster)) {
        let first = stretch.iter().position(|it| it.is_right_to_left);
        let last = stretch.iter().rposition(|it| it.is_right_to_left);
        if let Some((first, last)) = first.zip(last) {
            stretch[first..=last].reverse();
        }
    }
    ordered
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Block, Picture};

    #[test]
    fn a_hebrew_name_runs_from_right_to_left() {
        let clusters = Fonts::new().set("By אב גד, 2026", FOOTER);
        let drawn = left_to_right(&clusters).into_iter().map(|it| &*it.text);
        assert_eq!(
            String::from_iter(drawn),
            "By \u{5D3}\u{5D2} \u{5D1}\u{5D0}, 2026"
        );
    }

    #[test]
    fn a_picture_that_cannot_be_drawn_is_named_and_the_rest_is_printed() {
        let header = |side: u32| {
            let side = side.to_be_bytes();
            [
                &b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR"[..],
                &side,
                &side,
                &[8, 0, 0, 0, 0],
            ]
            .concat()
        };
        let pictures = [
            ("cut.png", header(8)),
            ("huge.png", header(60_000)),
            ("phone.heic", b"\0\0\0\x18ftypheic".to_vec()),
        ];
        let blocks = pictures.map(|(name, bytes)| {
            let name = name.into();
            Block::Picture(Picture { name, bytes })
        });
        let pdf = Document::titled("", blocks.into()).to_pdf(Paper::A4);
        assert_eq!(
            pdf.unwrap().warnings,
            [
                "the PDF cannot show cut.png: it is damaged; save it again",
                "the PDF cannot show huge.png: it has over 50 million pixels; make it smaller",
                "the PDF cannot show phone.heic: it is not a JPEG, PNG, GIF or WebP; save it as one of those"
            ]
        );
    }
}
