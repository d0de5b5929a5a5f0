//! The DejaVu fonts of the PDF, and which characters they can draw.

use std::collections::BTreeSet;

use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

use crate::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Face {
    Sans,
    SansBold,
    Mono,
    MonoBold,
    MonoSlanted,
}

impl Face {
    pub const ALL: [Face; 5] = [
        Face::Sans,
        Face::SansBold,
        Face::Mono,
        Face::MonoBold,
        Face::MonoSlanted,
    ];

    pub fn data(self) -> &'static [u8] {
        match self {
            Face::Sans => dejavu::sans::regular(),
            Face::SansBold => dejavu::sans::bold(),
            Face::Mono => dejavu::sans_mono::regular(),
            Face::MonoBold => dejavu::sans_mono::bold(),
            Face::MonoSlanted => dejavu::sans_mono::oblique(),
        }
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
    pub id: u32,
    /// In points.
    pub width: f32,
    pub style: Style,
}

pub(super) struct Fonts {
    fonts: [FontRef<'static>; 5],
    /// The characters that were asked for but could not be drawn.
    pub missing: BTreeSet<char>,
}

impl Fonts {
    pub fn new() -> Fonts {
        Fonts {
            fonts: Face::ALL.map(|face| FontRef::new(face.data()).expect("the fonts are built in")),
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
        let id = font.charmap().map(character)?;
        let metrics = font.glyph_metrics(Size::new(style.size), LocationRef::default());
        Some(Glyph {
            character,
            id: id.to_u32(),
            width: metrics.advance_width(id)?,
            style,
        })
    }
}

/// The fonts have Hebrew and Arabic, but set letter by letter those would come out backwards.
fn runs_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
}
