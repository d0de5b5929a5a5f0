//! The class's written answers, question by question.

use labs_document::{Block, Document};

use crate::folder::MARKS_FILE;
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
            }
        }
        let (heading, name, max) = (&question.heading, &question.name, question.points);
        (format!("{heading} ({name}, out of {max})"), blocks)
    });
    section.collect()
}

pub(super) fn markdown(results: &Results) -> String {
    let advice = format!("Enter the marks in {MARKS_FILE}, and grade again.");
    let mut blocks = vec![Block::Paragraph(advice)];
    for (heading, answers) in by_question(results) {
        blocks.push(Block::Heading(heading));
        blocks.extend(answers);
    }
    Document::titled("Written answers", blocks).to_markdown()
}
