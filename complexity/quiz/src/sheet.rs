//! A quiz as Markdown, as plain text and as JSON.

use std::io::{self, Write};

use serde_json::json;

use crate::quiz::{Question, Quiz};
use crate::shapes::Topic;

pub(crate) const TITLE: &str = "Running times";
pub(crate) const INSTRUCTIONS: &str = "Give the class of each running time as n grows, in the worst \
    case. Integers never overflow, and dividing them rounds down. Where there is an array, n is its length.";
/// Starts a new page wherever Markdown is printed by way of HTML.
const PAGE_BREAK: &str = r#"<div style="break-before: page"></div>"#;

impl Quiz {
    /// Writes the questions as Markdown. They hold no answer, and not the seed that would give them.
    pub fn write_questions(&self, out: &mut dyn Write) -> io::Result<()> {
        let choices: Vec<_> = self.choices().iter().map(ToString::to_string).collect();
        writeln!(out, "# {TITLE}\n\n{INSTRUCTIONS}\n")?;
        writeln!(out, "Choose from {}.", choices.join(", "))?;
        for (number, question) in (1..).zip(&self.questions) {
            let tag = match question.topic {
                Topic::Recurrences => "text",
                _ => self.language.tag(),
            };
            writeln!(
                out,
                "\n## Question {number}\n\n```{tag}\n{}```",
                question.code
            )?;
        }
        Ok(())
    }

    /// Writes the key as Markdown: a table of the answers, and then the explanation of each.
    pub fn write_key(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "# Answer key\n\nSeed {}.\n", self.seed)?;
        writeln!(out, "| Question | Level | Answer |\n|---|---|---|")?;
        for (number, Question { level, class, .. }) in (1..).zip(&self.questions) {
            writeln!(out, "| {number} | {} | {class} |", level.name())?;
        }
        for (number, Question { class, working, .. }) in (1..).zip(&self.questions) {
            writeln!(
                out,
                "\n## Answer {number}: {class}\n\n```text\n{working}```"
            )?;
        }
        Ok(())
    }

    /// Writes the questions, and then the key from a new page.
    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_questions(out)?;
        writeln!(out, "\n{PAGE_BREAK}\n")?;
        self.write_key(out)
    }

    /// Writes the questions, and then the answers without their working.
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", INSTRUCTIONS.replace(". ", ".\n"))?;
        for (number, question) in (1..).zip(&self.questions) {
            writeln!(out, "\nQuestion {number}")?;
            question
                .code
                .lines()
                .try_for_each(|line| writeln!(out, "    {line}"))?;
        }
        writeln!(out, "\nAnswer key")?;
        (1..)
            .zip(&self.questions)
            .try_for_each(|(number, question)| writeln!(out, "{number:5}. {}", question.class))
    }

    /// Writes one JSON object, whose `questions` hold their keys.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let entry = |question: &Question| {
            json!({
                "code": question.code,
                "theta": question.class.growth().spell(),
                "formula": question.formula,
                "level": question.level.name(),
            })
        };
        let questions: Vec<_> = self.questions.iter().map(entry).collect();
        // As a string, because JavaScript would round a large one.
        let seed = self.seed.to_string();
        writeln!(out, "{}", json!({ "seed": seed, "questions": questions }))
    }
}
