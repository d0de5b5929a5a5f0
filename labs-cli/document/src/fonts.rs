//! The DejaVu fonts of the PDF, and which characters they can draw.

use std::collections::BTreeSet;

use labs_files::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Face {
    Sans,
    SansBold,
    SansSlanted,
    Mono,
    MonoBold,
    MonoSlanted,
}

impl Face {
    pub const ALL: [Face; 6] = [
        Face::Sans,
        Face::SansBold,
        Face::SansSlanted,
        Face::Mono,
        Face::MonoBold,
        Face::MonoSlanted,
    ];

    pub fn data(self) -> &'static [u8] {
        match self {
            Face::Sans => dejavu::sans::regular(),
            Face::SansBold => dejavu::sans::bold(),
            Face::SansSlanted => dejavu::sans::oblique(),
            Face::Mono => dejavu::sans_mono::regular(),
            Face::MonoBold => dejavu::sans_mono::bold(),
            Face::MonoSlanted => dejavu::sans_mono::oblique(),
        }
    }

    pub fn parse(self) -> ttf_parser::Face<'static> {
        ttf_parser::Face::parse(self.data(), 0).expect("the fonts are built in")
    }
}

/// How a piece of text looks. Weight and slant carry the meaning, so that it survives a black and
/// white printer; the colours are all dark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Style {
    pub face: Face,
    pub size: f32,
    pub colour: [u8; 3],
}

/// One character, ready to draw.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glyph {
    pub character: char,
    pub id: u16,
    /// In points.
    pub width: f32,
    pub style: Style,
}

pub(super) struct Fonts {
    fonts: [ttf_parser::Face<'static>; 6],
    /// The characters that were asked for but could not be drawn.
    pub missing: BTreeSet<char>,
}

impl Fonts {
    pub fn new() -> Fonts {
        Fonts {
            fonts: Face::ALL.map(Face::parse),
            missing: BTreeSet::new(),
        }
    }

    /// The glyphs of `text`. A character that cannot be drawn is spelled out, like `[U+5F20]`.
    pub fn set(&mut self, text: &str, style: Style) -> Vec<Glyph> {
        let mut glyphs = Vec::new();
        for character in printable(text).chars() {
            // The monospaced fonts lack many accented letters that the plain one has.
            let mut faces = [style.face, Face::Mono, Face::Sans].into_iter();
            match faces.find_map(|face| self.glyph(character, Style { face, ..style })) {
                Some(glyph) if !runs_right_to_left(character) => glyphs.push(glyph),
                _ => {
                    self.missing.insert(character);
                    glyphs.extend(self.set(&format!("[U+{:04X}]", u32::from(character)), style));
                }
            }
        }
        glyphs
    }

    fn glyph(&self, character: char, style: Style) -> Option<Glyph> {
        let font = &self.fonts[style.face as usize];
        let id = font.glyph_index(character)?;
        let advance = f32::from(font.glyph_hor_advance(id)?);
        Some(Glyph {
            character,
            id: id.0,
            width: style.size * advance / f32::from(font.units_per_em()),
            style,
        })
    }
}

/// The fonts have Hebrew and Arabic, but set letter by letter those would come out backwards.
fn runs_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
}
