//! The class's written answers, question by question.

use labs_document::{Block, Document, LARGEST_PICTURE, Picture};

use crate::folder::{MARKS_FILE, REPORT_FILE};
use crate::intake::Shown;
use crate::results::Results;

/// For each question: its heading, and then its text, the model answer and every student's.
pub(super) fn by_question(results: &Results) -> Vec<(String, Vec<Block>)> {
    let course = results.course;
    let questions = course.questions_for(results.parts).into_iter();
    let section = questions.map(|question| {
        let model = course.section(question, &course.text(&question.file()));
        let mut blocks = vec![Block::Paragraph(model.prompt)];
        if question.points > 0.0 {
            blocks.push(Block::Subheading("Model answer".into()));
            blocks.push(Block::Verbatim(model.answer));
        }
        for entry in results.class.iter().map(|graded| &graded.entry) {
            if let Some(answer) = entry.answers.get(&question.name) {
                blocks.push(Block::Subheading(entry.id().into()));
                blocks.push(Block::Verbatim(answer.clone()));
                blocks.extend(entry.pictures[&question.name].iter().map(picture));
            }
        }
        let (heading, name, max) = (&question.heading, &question.name, question.points);
        (format!("{heading} ({name}, out of {max})"), blocks)
    });
    section.collect()
}

fn picture(Shown { name, stored }: &Shown) -> Block {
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
    let mut blocks = vec![Block::Paragraph(advice)];
    for (heading, answers) in by_question(results) {
        blocks.push(Block::Heading(heading));
        blocks.extend(answers.into_iter().map(|block| match block {
            Block::Picture(it) => Block::Paragraph(format!("See {} in {REPORT_FILE}.", it.name)),
            other => other,
        }));
    }
    Document::titled("Written answers", blocks).to_markdown()
}
