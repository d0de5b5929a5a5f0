//! Turns text into glyphs: from the built-in DejaVu fonts, or else from a font on the computer.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use fontdb::Database;
use krilla::geom::Point;
use krilla::text::{GlyphId, KrillaGlyph};
use labs_files::text::printable;
use rustybuzz::{Direction, UnicodeBuffer, ttf_parser};

use super::can_draw;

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
    const ALL: [Face; 6] = [
        Face::Sans,
        Face::SansBold,
        Face::SansSlanted,
        Face::Mono,
        Face::MonoBold,
        Face::MonoSlanted,
    ];

    fn data(self) -> &'static [u8] {
        match self {
            Face::Sans => dejavu::sans::regular(),
            Face::SansBold => dejavu::sans::bold(),
            Face::SansSlanted => dejavu::sans::oblique(),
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

/// One character, or several that are drawn as one.
#[derive(Clone, Debug)]
pub(super) struct Cluster {
    pub text: String,
    /// The number of its font in [`Fonts`].
    pub font: usize,
    pub glyphs: Vec<KrillaGlyph>,
    /// In points.
    pub width: f32,
    pub style: Style,
    pub is_right_to_left: bool,
}

struct Font {
    data: Arc<dyn AsRef<[u8]> + Send + Sync>,
    /// Which font of its file it is.
    index: u32,
    embedded: krilla::text::Font,
}

pub(super) struct Fonts {
    built_in: [ttf_parser::Face<'static>; 6],
    /// The built-in fonts, and then those of the computer that have been needed.
    fonts: Vec<Font>,
    /// The computer's fonts. They are listed only if they are needed.
    installed: Option<Database>,
    /// The characters that were asked for but could not be drawn.
    pub missing: BTreeSet<char>,
    /// The characters that only the computer's fonts were left to draw, and the font that does.
    choices: HashMap<char, Option<usize>>,
}

impl Fonts {
    pub fn new() -> Fonts {
        const BUILT_IN: &str = "the fonts are built in";
        let open = |face: &Face| Font::new(Arc::new(face.data()), 0).expect(BUILT_IN);
        Fonts {
            built_in: Face::ALL.map(|it| ttf_parser::Face::parse(it.data(), 0).expect(BUILT_IN)),
            fonts: Face::ALL.iter().map(open).collect(),
            installed: None,
            missing: BTreeSet::new(),
            choices: HashMap::new(),
        }
    }

    pub fn embedded(&self, font: usize) -> krilla::text::Font {
        self.fonts[font].embedded.clone()
    }

    /// The clusters of `text`, in reading order. A character that no font has is spelled out,
    /// like `[U+5F20]`.
    pub fn set(&mut self, text: &str, style: Style) -> Vec<Cluster> {
        let text = printable(text);
        // Each character, with its font and whether it runs from right to left.
        let mut kinds: Vec<(char, (Option<usize>, bool))> = Vec::new();
        for (at, character) in text.char_indices() {
            let kind = match kinds.last() {
                // A joiner belongs to the word that it is in.
                Some(&(_, kind)) if matches!(character, '\u{200C}' | '\u{200D}') => kind,
                _ => {
                    let font = self.built_in_for(character, style.face);
                    let font = font.or_else(|| self.installed_for(character, &text[at..]));
                    (font, runs_right_to_left(character))
                }
            };
            kinds.push((character, kind));
        }
        let mut clusters = Vec::new();
        for run in kinds.chunk_by(|a, b| a.1 == b.1) {
            let characters = run.iter().map(|&(character, _)| character);
            match run[0].1 {
                // Code must keep its columns, so these get no kerning and no ligatures.
                (Some(font), false) if font < Face::ALL.len() => {
                    clusters.extend(characters.map(|it| self.plain(it, font, style)));
                }
                (Some(font), _) => clusters.extend(self.shaped(characters.collect(), font, style)),
                (None, _) => {
                    for character in characters {
                        self.missing.insert(character);
                        clusters.extend(self.set(&format!("[U+{:04X}]", character as u32), style));
                    }
                }
            }
        }
        clusters
    }

    fn built_in_for(&self, character: char, wanted: Face) -> Option<usize> {
        // The monospaced fonts lack many accented letters that the plain one has.
        let faces = [wanted, Face::Mono, Face::Sans].map(|face| face as usize);
        let usable = &faces[if runs_right_to_left(character) { 2 } else { 0 }..];
        let has_it = |font: &usize| self.built_in[*font].glyph_index(character).is_some();
        usable.iter().copied().find(has_it)
    }

    /// Finds a font on the computer for `character`. One that has the rest of its word comes first,
    /// so that a name is all in one font.
    fn installed_for(&mut self, character: char, onward: &str) -> Option<usize> {
        if let Some(&choice) = self.choices.get(&character) {
            return choice;
        }
        let in_use = (Face::ALL.len()..self.fonts.len()).find(|&at| {
            let Font { data, index, .. } = &self.fonts[at];
            drawable((**data).as_ref(), *index, &[character]) == 1
        });
        let word = Vec::from_iter(onward.chars().take_while(|it| !it.is_ascii()).take(16));
        let choice = in_use.or_else(|| self.open_best_for(&word));
        self.choices.insert(character, choice);
        choice
    }

    fn open_best_for(&mut self, word: &[char]) -> Option<usize> {
        let installed = self.installed.get_or_insert_with(|| {
            let mut installed = Database::new();
            installed.load_system_fonts();
            installed
        });
        // LastResort, on macOS, has a box for every character.
        let faces = installed.faces();
        let faces = faces.filter(|face| !face.post_script_name.contains("LastResort"));
        let mut ranked = Vec::from_iter(faces.filter_map(|face| {
            let count = installed.with_face_data(face.id, |data, at| drawable(data, at, word))?;
            let is_slanted = face.style != fontdb::Style::Normal;
            let rank = (word.len() - count, is_slanted, face.weight.0.abs_diff(400));
            (count > 0).then_some((rank, &face.post_script_name, face.id))
        }));
        ranked.sort();
        let font = ranked.iter().find_map(|&(.., id)| {
            let font = installed.with_face_data(id, |it, at| Font::new(Arc::new(it.to_vec()), at));
            font?.filter(|font| font.can_be_embedded(word[0]))
        })?;
        self.fonts.push(font);
        Some(self.fonts.len() - 1)
    }

    fn plain(&self, character: char, font: usize, style: Style) -> Cluster {
        let face = &self.built_in[font];
        let id = face.glyph_index(character).unwrap_or_default();
        let advance = face.glyph_hor_advance(id).unwrap_or(0);
        let advance = f32::from(advance) / f32::from(face.units_per_em());
        Cluster {
            text: character.into(),
            font,
            glyphs: vec![glyph(id.0.into(), [advance, 0.0, 0.0])],
            width: style.size * advance,
            style,
            is_right_to_left: false,
        }
    }

    /// Lets the font join and reorder the letters of `text`, as Arabic and Hindi need.
    fn shaped(&self, text: String, font: usize, style: Style) -> Vec<Cluster> {
        let Font { data, index, .. } = &self.fonts[font];
        let face = rustybuzz::Face::from_slice((**data).as_ref(), *index).expect("it was read");
        let is_right_to_left = text.starts_with(runs_right_to_left);
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(&text);
        buffer.set_direction(if is_right_to_left {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        });
        let shaped = rustybuzz::shape(&face, &[], buffer);
        let mut placed = Vec::from_iter(shaped.glyph_infos().iter().zip(shaped.glyph_positions()));
        placed.sort_by_key(|(info, _)| std::cmp::Reverse(info.cluster));

        let (mut clusters, mut end) = (Vec::new(), text.len());
        for group in placed.chunk_by(|a, b| a.0.cluster == b.0.cluster) {
            let glyphs = Vec::from_iter(group.iter().map(|(info, place)| {
                let lengths = [place.x_advance, place.x_offset, place.y_offset];
                let em = face.units_per_em() as f32;
                glyph(info.glyph_id, lengths.map(|units| units as f32 / em))
            }));
            let start = group[0].0.cluster as usize;
            clusters.push(Cluster {
                text: text[start..end].into(),
                font,
                width: style.size * glyphs.iter().map(|it| it.x_advance).sum::<f32>(),
                glyphs,
                style,
                is_right_to_left,
            });
            end = start;
        }
        clusters.reverse();
        clusters
    }
}

impl Font {
    fn new(data: Arc<dyn AsRef<[u8]> + Send + Sync>, index: u32) -> Option<Font> {
        let embedded = krilla::text::Font::new(data.clone().into(), index)?;
        Some(Font {
            data,
            index,
            embedded,
        })
    }

    fn can_be_embedded(&self, character: char) -> bool {
        let face = ttf_parser::Face::parse((*self.data).as_ref(), self.index).ok();
        let Some(id) = face.and_then(|face| face.glyph_index(character)) else {
            return false;
        };
        let (glyphs, font) = ([glyph(id.0.into(), [0.0; 3])], self.embedded.clone());
        let origin = Point::from_xy(0.0, 0.0);
        can_draw(|surface| surface.draw_glyphs(origin, &glyphs, font, "", 1.0, false))
    }
}

/// Its lengths are fractions of the font's size.
fn glyph(id: u32, [advance, right, up]: [f32; 3]) -> KrillaGlyph {
    KrillaGlyph::new(GlyphId::new(id), advance, right, up, 0.0, 0..0, None)
}

/// How many characters at the start of `word` a font has something to draw for.
fn drawable(data: &[u8], index: u32, word: &[char]) -> usize {
    let Ok(face) = ttf_parser::Face::parse(data, index) else {
        return 0;
    };
    let has = |character: &&char| {
        face.glyph_index(**character).is_some_and(|id| {
            character.is_whitespace()
                || face.glyph_bounding_box(id).is_some()
                || face.glyph_raster_image(id, u16::MAX).is_some()
        })
    };
    word.iter().take_while(has).count()
}

/// Hebrew, Arabic and their neighbors, but for their digits.
fn runs_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
        && !character.is_numeric()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::pdf::setter::BYLINE;

    /// The fonts of a computer that has only DejaVu Serif, which alone has the italic `𝑛`.
    fn fonts() -> Fonts {
        let mut installed = Database::new();
        installed.load_font_data(dejavu::serif::italic().into());
        Fonts {
            installed: Some(installed),
            ..Fonts::new()
        }
    }

    #[rstest]
    #[case("Nguyễn Müller Иванова דן", "Nguyễn Müller Иванова דן", 0)]
    #[case("Nguye\u{302}\u{303}n", "Nguyễn", 0)]
    #[case("2𝑛", "2𝑛", 1)]
    #[case("Wei 张", "Wei [U+5F20]", 0)]
    fn a_character_comes_from_any_font_that_has_it(
        #[case] text: &str,
        #[case] drawn: &str,
        #[case] from_the_computer: usize,
    ) {
        let mut fonts = fonts();
        let clusters = fonts.set(text, BYLINE);
        assert_eq!(
            String::from_iter(clusters.iter().map(|it| &*it.text)),
            drawn
        );
        let is_installed = |cluster: &&Cluster| cluster.font >= Face::ALL.len();
        assert_eq!(
            clusters.iter().filter(is_installed).count(),
            from_the_computer
        );
        assert_eq!(fonts.missing.is_empty(), !drawn.contains('['));
    }

    #[test]
    fn arabic_letters_join() {
        let clusters = fonts().set("ببب", BYLINE);
        let forms = BTreeSet::from_iter(clusters.iter().map(|it| it.glyphs[0].glyph_id.to_u32()));
        assert_eq!(forms.len(), 3, "initial, medial and final");
    }
}
