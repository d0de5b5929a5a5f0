//! Draws the pages of a document as a PDF.

use std::collections::BTreeSet;

use krilla::color::rgb;
use krilla::geom::{PathBuilder, Point, Rect};
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla::paint::Fill;
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};

use super::Document;
use super::fonts::{Face, Fonts, Glyph};
use super::layout::{FOOTER, Line, pages, width_of};
use crate::error::{Error, Result};

const LEFT: f32 = 64.0;
const RIGHT: f32 = 46.0;
const TOP: f32 = 48.0;
const BOTTOM: f32 = 58.0;
const GUTTER_GAP: f32 = 8.0;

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
    missing: BTreeSet<char>,
}

impl Pdf {
    /// Names the characters that the fonts could not draw, if there were any.
    pub fn warning(&self) -> Option<String> {
        let listed = self
            .missing
            .iter()
            .take(20)
            .map(|&c| format!("{c} (U+{:04X})", u32::from(c)));
        let listed = listed.collect::<Vec<_>>().join(", ");
        (!listed.is_empty()).then(|| {
            format!("the PDF cannot draw {listed}, and shows the code instead; text and Markdown keep them")
        })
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
        let pages = pages(self, &mut fonts, text_width, height - TOP - BOTTOM);
        let pen = Pen {
            fonts: Face::ALL
                .map(|face| Font::new(face.data().into(), 0).expect("the fonts are built in")),
            text_width,
        };
        // Loose sheets get mixed up, so each one says whose it is.
        let mut footer = fonts.set(&self.byline().join("  ·  "), FOOTER);
        while width_of(&footer) > 0.8 * text_width {
            footer.pop();
        }

        let mut pdf = krilla::Document::new();
        pdf.set_metadata(
            Metadata::new()
                .title(self.title.clone())
                .authors(self.names.clone()),
        );
        for (number, lines) in (1..).zip(&pages) {
            let settings = PageSettings::from_wh(width, height).expect("both papers have a size");
            let mut page = pdf.start_page_with(settings);
            let mut surface = page.surface();
            pen.lines(&mut surface, lines);
            let folio = fonts.set(&format!("Page {number} of {}", pages.len()), FOOTER);
            let baseline = height - BOTTOM + 24.0;
            pen.glyphs(&mut surface, LEFT, baseline, &footer);
            pen.glyphs(
                &mut surface,
                width - RIGHT - width_of(&folio),
                baseline,
                &folio,
            );
            surface.finish();
            page.finish();
        }
        let failed = |error| {
            Error::System(format!(
                "the PDF could not be made ({error:?}); print as text instead"
            ))
        };
        Ok(Pdf {
            bytes: pdf.finish().map_err(failed)?,
            missing: fonts.missing,
        })
    }
}

struct Pen {
    fonts: [Font; 5],
    text_width: f32,
}

impl Pen {
    fn lines(&self, surface: &mut Surface, lines: &[Line]) {
        let mut bottom = TOP;
        for line in lines {
            bottom += line.space_above + line.height;
            let baseline = bottom - 0.25 * line.height;
            self.glyphs(
                surface,
                LEFT - GUTTER_GAP - width_of(&line.gutter),
                baseline,
                &line.gutter,
            );
            self.glyphs(surface, LEFT, baseline, &line.glyphs);
            if line.is_ruled {
                let mut rule = PathBuilder::new();
                rule.push_rect(
                    Rect::from_xywh(LEFT, bottom + 1.0, self.text_width, 0.5)
                        .expect("it has a size"),
                );
                surface.draw_path(&rule.finish().expect("it is not empty"));
            }
        }
    }

    fn glyphs(&self, surface: &mut Surface, mut left: f32, baseline: f32, glyphs: &[Glyph]) {
        for run in glyphs.chunk_by(|a, b| a.style == b.style) {
            let style = run[0].style;
            let mut text = String::new();
            let mut placed = Vec::new();
            for glyph in run {
                let start = text.len();
                text.push(glyph.character);
                let (id, advance) = (GlyphId::new(glyph.id), glyph.width / style.size);
                placed.push(KrillaGlyph::new(
                    id,
                    advance,
                    0.0,
                    0.0,
                    0.0,
                    start..text.len(),
                    None,
                ));
            }
            let [red, green, blue] = style.colour;
            surface.set_fill(Some(Fill {
                paint: rgb::Color::new(red, green, blue).into(),
                ..Fill::default()
            }));
            let font = self.fonts[style.face as usize].clone();
            surface.draw_glyphs(
                Point::from_xy(left, baseline),
                &placed,
                font,
                &text,
                style.size,
                false,
            );
            left += width_of(run);
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("Nguyễn Müller Иванова", "")]
    #[case("Nguye\u{302}\u{303}n", "")]
    #[case("Wei 张", "张")]
    #[case("דן", "דן")]
    fn characters_that_cannot_be_drawn_are_reported(#[case] name: &str, #[case] missing: &str) {
        let document = Document {
            names: vec![name.into()],
            ..Document::default()
        };
        assert_eq!(
            document.to_pdf(Paper::A4).unwrap().missing,
            missing.chars().collect()
        );
    }
}
