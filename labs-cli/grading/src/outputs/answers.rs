//! The class's written answers, question by question.

use labs_course::Question;
use labs_document::{Block, Document, LARGEST_PICTURE, Picture};

use crate::entry::Entry;
use crate::folder::{MARKS_FILE, REPORT_FILE};
use crate::intake::AnswerPicture;
use crate::results::Results;

pub(super) fn heading(question: &Question) -> String {
    let (heading, name, max) = (&question.heading, &question.name, question.points);
    format!("{heading} ({name}, out of {max})")
}

/// The answer of `entry` with its pictures, or nothing if it has none.
pub(super) fn blocks(entry: &Entry, question: &Question) -> Vec<Block> {
    let text = entry
        .answers
        .get(&question.name)
        .cloned()
        .map(Block::Verbatim);
    let pictures = entry
        .pictures
        .get(&question.name)
        .into_iter()
        .flatten()
        .map(picture);
    text.into_iter().chain(pictures).collect()
}

fn picture(AnswerPicture { name, stored }: &AnswerPicture) -> Block {
    let name = String::from_iter(name.chars().take(200));
    match stored.as_ref().and_then(|path| std::fs::read(path).ok()) {
        Some(bytes) => Block::Picture(Picture { name, bytes }),
        None => Block::Paragraph(format!(
            "The picture {name} was not handed in, or is over the limit of {} MB.",
            LARGEST_PICTURE >> 20
        )),
    }
}

pub(super) fn markdown(results: &Results) -> String {
    let advice = format!("Enter the marks in {MARKS_FILE}, and grade again.");
    let (course, mut page) = (results.course, vec![Block::Paragraph(advice)]);
    for question in course.questions_for(results.parts) {
        let model = course.section(question, &course.text(&question.file()));
        page.extend([
            Block::Heading(heading(question)),
            Block::Paragraph(model.prompt),
        ]);
        if question.points > 0.0 {
            page.push(Block::Subheading("Model answer".into()));
            page.push(Block::Verbatim(model.answer));
        }
        for (graded, name) in results.class.iter().zip(&results.names) {
            let answer = blocks(&graded.entry, question);
            page.extend(answer.first().map(|_| Block::Subheading(name.clone())));
            page.extend(answer.into_iter().map(|block| match block {
                Block::Picture(it) => {
                    Block::Paragraph(format!("See {} in {REPORT_FILE}.", it.name))
                }
                other => other,
            }));
        }
    }
    Document::titled("Written answers", page).to_markdown()
}
