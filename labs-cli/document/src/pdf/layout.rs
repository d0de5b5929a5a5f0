//! Breaks a document into pages. All lengths are in points.

use super::setter::{BYLINE, Line, Setter, TITLE};
use crate::{Block, Document};

/// The room that a picture needs below it, for its name.
const CAPTION: f32 = 12.0;

/// A block together with the headings and the question that lead up to it.
struct Passage {
    lines: Vec<Line>,
    opens_chapter: bool,
}

/// The pages of `document`.
pub(super) fn pages(document: &Document, setter: &mut Setter) -> Vec<Vec<Line>> {
    let height = setter.height;
    let mut cover = setter.text(&document.title, TITLE, 0.0);
    for line in document.byline() {
        cover.extend(setter.text(&line, BYLINE, 2.0));
    }

    let mut passages = vec![Passage {
        lines: cover,
        opens_chapter: false,
    }];
    let mut leads_on = false;
    for block in &document.blocks {
        let opens_chapter = matches!(block, Block::Chapter(_));
        if !leads_on || opens_chapter {
            passages.push(Passage {
                lines: Vec::new(),
                opens_chapter,
            });
        }
        leads_on = matches!(
            block,
            Block::Chapter(_)
                | Block::Heading(_)
                | Block::Subheading(_)
                | Block::Paragraph(_)
                | Block::Question(_)
        );
        passages
            .last_mut()
            .expect("there is a cover")
            .lines
            .extend(setter.block(block));
    }

    let mut pages = vec![Vec::new()];
    let mut room = height;
    for (index, passage) in passages.into_iter().enumerate() {
        let tall: f32 = passage
            .lines
            .iter()
            .map(|line| line.space_above + line.height)
            .sum();
        // A passage that fits a page stays in one piece, unless that would waste most of a page.
        let would_split = tall > room && room < height * if tall <= height { 0.6 } else { 0.2 };
        let mut turn = index > 1 && (passage.opens_chapter || would_split);
        for mut line in passage.lines {
            let caption = if line.figure.is_some() { CAPTION } else { 0.0 };
            if turn || line.space_above + line.height + caption > room {
                pages.push(Vec::new());
                (room, turn, line.space_above) = (height, false, 0.0);
            }
            room -= line.space_above + line.height;
            pages.last_mut().expect("there is a first page").push(line);
        }
    }
    pages
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pdf::fonts::{Cluster, Fonts};
    use crate::pdf::setter::width_of;

    fn pages(document: &Document, fonts: &mut Fonts) -> Vec<Vec<Line>> {
        let mut setter = Setter {
            fonts,
            width: 480.0,
            height: 700.0,
            problems: Vec::new(),
        };
        super::pages(document, &mut setter)
    }

    #[test]
    fn a_long_line_wraps_without_losing_a_character_or_its_number() {
        let line = format!(
            "let {} = 1; // {}",
            "x".repeat(150),
            "Nguyễn ".repeat(30).trim()
        );
        let document = Document {
            blocks: vec![Block::Source(format!("{line}\nfn f() {{}}\n"))],
            ..Document::default()
        };
        let mut fonts = Fonts::new();
        let lines = pages(&document, &mut fonts).remove(0);
        let text = |clusters: &[Cluster]| {
            clusters
                .iter()
                .map(|cluster| &*cluster.text)
                .collect::<String>()
        };
        assert!(
            lines
                .iter()
                .all(|line| width_of(&line.pieces[0].clusters) <= 480.0)
        );
        assert_eq!(
            lines
                .iter()
                .map(|line| text(&line.pieces[0].clusters))
                .collect::<String>(),
            line + "fn f() {}"
        );
        assert_eq!(
            lines
                .iter()
                .map(|line| text(&line.pieces[1].clusters))
                .collect::<String>(),
            "1↪↪↪2"
        );
        assert!(fonts.missing.is_empty());
    }

    #[test]
    fn each_chapter_but_the_first_starts_a_page() {
        let chapter = |title: &str| {
            [
                Block::Chapter(title.into()),
                Block::Paragraph("Text".into()),
            ]
        };
        let blocks = ["Knights", "Queens"]
            .into_iter()
            .flat_map(chapter)
            .collect();
        let pages = pages(&Document::titled("Labs", blocks), &mut Fonts::new());
        assert_eq!(pages.iter().map(Vec::len).collect::<Vec<_>>(), [3, 2]);
    }

    #[test]
    fn a_wide_table_wraps_inside_its_columns() {
        let words = "several words ".repeat(12);
        let table = format!("| n | Plain | Ordered |\n|---|---|---|\n| 5 | {words} | {words} |");
        let document = Document::titled("", vec![Block::Answer(table)]);
        let lines = pages(&document, &mut Fonts::new()).remove(0);
        assert!(lines.len() > 3);
        for line in lines {
            let mut edge = 0.0;
            for piece in &line.pieces {
                assert!(piece.left >= edge);
                edge = piece.left + width_of(&piece.clusters);
            }
            assert!(edge <= 480.0);
        }
    }
}
