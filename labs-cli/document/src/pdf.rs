//! Draws the pages of a document as a PDF.

use std::collections::BTreeSet;
use std::io::Result;

use pdf_writer::{Content, Name, Rect, Ref, Str, TextStr};

use super::Document;
use super::embedding::{Subset, write_stream};
use super::fonts::{Face, Fonts, Glyph};
use super::layout::pages;
use super::setter::{FOOTER, Line, width_of};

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
        // Loose sheets get mixed up, so each one says whose it is.
        let mut footer = fonts.set(&self.byline().join("  ·  "), FOOTER);
        while width_of(&footer) > 0.8 * text_width {
            footer.pop();
        }

        let mut pdf = pdf_writer::Pdf::new();
        let mut next = Ref::new(1);
        let [catalog, info, tree] = [(); 3].map(|()| next.bump());
        pdf.catalog(catalog).pages(tree);
        pdf.document_info(info)
            .title(TextStr(&self.title))
            .author(TextStr(&self.names.join(", ")));

        let mut subsets = Face::ALL.map(Subset::new);
        let mut page_ids = Vec::new();
        for (number, lines) in (1..).zip(&pages) {
            let mut pen = Pen {
                content: Content::new(),
                subsets: &mut subsets,
            };
            pen.lines(height - TOP, lines);
            let folio = fonts.set(&format!("Page {number} of {}", pages.len()), FOOTER);
            let baseline = BOTTOM - 24.0;
            pen.glyphs(LEFT, baseline, &footer);
            pen.glyphs(width - RIGHT - width_of(&folio), baseline, &folio);

            let (page, content) = (next.bump(), next.bump());
            pdf.page(page).parent(tree).contents(content);
            write_stream(&mut pdf, content, &pen.content.finish());
            page_ids.push(page);
        }

        let mut font_ids = Vec::new();
        for subset in subsets.iter().filter(|subset| subset.is_used()) {
            let id = next.bump();
            subset.write(&mut pdf, id, &mut next);
            font_ids.push((subset.name(), id));
        }
        pdf.pages(tree)
            .count(page_ids.len() as i32)
            .kids(page_ids)
            .media_box(Rect::new(0.0, 0.0, width, height))
            .resources()
            .fonts()
            .pairs(
                font_ids
                    .iter()
                    .map(|(name, id)| (Name(name.as_bytes()), *id)),
            );
        Ok(Pdf {
            bytes: pdf.finish(),
            missing: fonts.missing,
        })
    }
}

/// Draws one page. Heights count up from its bottom edge.
struct Pen<'a> {
    content: Content,
    subsets: &'a mut [Subset],
}

impl Pen<'_> {
    fn lines(&mut self, top: f32, lines: &[Line]) {
        let mut bottom = top;
        for line in lines {
            bottom -= line.space_above + line.height;
            for piece in &line.pieces {
                self.glyphs(
                    LEFT + piece.left,
                    bottom + 0.25 * line.height,
                    &piece.glyphs,
                );
            }
            if let Some(width) = line.rule_width {
                self.content
                    .set_fill_gray(0.0)
                    .rect(LEFT, bottom - 1.5, width, RULE_THICKNESS)
                    .fill_nonzero();
            }
        }
    }

    fn glyphs(&mut self, left: f32, baseline: f32, glyphs: &[Glyph]) {
        self.content.begin_text().next_line(left, baseline);
        for run in glyphs.chunk_by(|a, b| a.style == b.style) {
            let style = run[0].style;
            let subset = &mut self.subsets[style.face as usize];
            let codes: Vec<u8> = run.iter().flat_map(|glyph| subset.code(glyph)).collect();
            let [red, green, blue] = style.colour.map(|level| f32::from(level) / 255.0);
            self.content
                .set_fill_rgb(red, green, blue)
                .set_font(Name(subset.name().as_bytes()), style.size)
                .show(Str(&codes));
        }
        self.content.end_text();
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
