//! Puts into a PDF the glyphs that it uses, and the characters that they stand for.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Name, Pdf, Rect, Ref, Str};
use subsetter::GlyphRemapper;

use super::fonts::{Face, Glyph};

/// Says that a glyph's code in the text is its number in the font.
const IDENTITY: SystemInfo = SystemInfo {
    registry: Str(b"Adobe"),
    ordering: Str(b"Identity"),
    supplement: 0,
};

/// A PDF measures glyphs in thousandths of the font's size.
const UNITS_PER_EM: f32 = 1000.0;

/// The part of one font that a document has used so far.
pub(super) struct Subset {
    face: Face,
    codes: GlyphRemapper,
    /// The first character that was drawn with each code from 1 on, and its width.
    drawn: Vec<(char, f32)>,
}

impl Subset {
    pub fn new(face: Face) -> Subset {
        Subset {
            face,
            codes: GlyphRemapper::new(),
            drawn: Vec::new(),
        }
    }

    pub fn is_used(&self) -> bool {
        !self.drawn.is_empty()
    }

    /// The font's name in the PDF, where six capitals and a plus mark a subset.
    pub fn name(&self) -> String {
        format!("SUBSET+DejaVu{:?}", self.face)
    }

    /// The bytes that draw `glyph`.
    pub fn code(&mut self, glyph: &Glyph) -> [u8; 2] {
        let code = self.codes.remap(glyph.id);
        if usize::from(code) > self.drawn.len() {
            let width = UNITS_PER_EM * glyph.width / glyph.style.size;
            self.drawn.push((glyph.character, width));
        }
        code.to_be_bytes()
    }

    /// Writes the font as the object `id`, and takes further numbers from `next`.
    pub fn write(&self, pdf: &mut Pdf, id: Ref, next: &mut Ref) {
        let [descendant, descriptor, characters, file] = [(); 4].map(|()| next.bump());
        let name = self.name();
        let name = Name(name.as_bytes());
        pdf.type0_font(id)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(characters);
        pdf.cid_font(descendant)
            .subtype(CidFontType::Type2)
            .base_font(name)
            .system_info(IDENTITY)
            .font_descriptor(descriptor)
            .cid_to_gid_map_predefined(Name(b"Identity"))
            .widths()
            .consecutive(1, self.drawn.iter().map(|&(_, width)| width));

        let font = self.face.parse();
        let scaled = |units: i16| UNITS_PER_EM * f32::from(units) / f32::from(font.units_per_em());
        let edges = font.global_bounding_box();
        let [left, bottom, right, top] =
            [edges.x_min, edges.y_min, edges.x_max, edges.y_max].map(scaled);
        pdf.font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(left, bottom, right, top))
            .italic_angle(font.italic_angle())
            .ascent(scaled(font.ascender()))
            .descent(scaled(font.descender()))
            .cap_height(scaled(font.capital_height().unwrap_or(font.ascender())))
            // The thickness of a stem is required, but only a font that is not embedded needs it.
            .stem_v(0.0)
            .font_file2(file);

        let mut map = UnicodeCmap::new(Name(b"Characters"), IDENTITY);
        for (code, &(character, _)) in (1u16..).zip(&self.drawn) {
            map.pair(code, character);
        }
        write_stream(pdf, characters, &map.finish());
        let outlines = subsetter::subset(self.face.data(), 0, &self.codes);
        write_stream(pdf, file, &outlines.expect("the fonts are built in"));
    }
}

pub(super) fn write_stream(pdf: &mut Pdf, id: Ref, bytes: &[u8]) {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    let packed = encoder.write_all(bytes).and_then(|()| encoder.finish());
    pdf.stream(id, &packed.expect("writing to memory cannot fail"))
        .filter(Filter::FlateDecode);
}
