//! A quiz as Markdown, as plain text and as JSON.

use std::io::{self, Write};

use serde_json::json;

use crate::quiz::{Question, Quiz};
use crate::shapes::Topic;

pub(crate) const TITLE: &str = "Running times";
const INSTRUCTIONS: &str = "Give the class of each running time as n grows, in the worst \
    case. Integers never overflow, and dividing them rounds down. Where there is an array, n is its length.";
/// Starts a new page wherever Markdown is printed by way of HTML.
const PAGE_BREAK: &str = r#"<div style="break-before: page"></div>"#;

impl Quiz {
    /// They define only the terms that its topics need.
    pub(crate) fn instructions(&self) -> String {
        let terms = [
            (
                Topic::Linked,
                " A list or a tree has n nodes, and a tree may have any shape.",
            ),
            (Topic::Graphs, " A graph has n vertices and m edges."),
            (
                Topic::Space,
                " Extra space is the most memory that is in use at one time, with the call stack.",
            ),
        ];
        let needed = terms.into_iter().filter(|(topic, _)| self.has(*topic));
        let has_helpers = [Topic::Linked, Topic::Graphs, Topic::Backtracking]
            .into_iter()
            .any(|topic| self.has(topic));
        let helpers =
            has_helpers.then_some(" Where there are two functions, the question is about f.");
        [INSTRUCTIONS]
            .into_iter()
            .chain(helpers)
            .chain(needed.map(|(_, term)| term))
            .collect()
    }

    /// Writes the questions as Markdown. They hold no answer, and not the seed that would give them.
    pub fn write_questions(&self, out: &mut dyn Write) -> io::Result<()> {
        let choices: Vec<_> = self.choices().iter().map(ToString::to_string).collect();
        writeln!(out, "# {TITLE}\n\n{}\n", self.instructions())?;
        writeln!(out, "Choose from {}.", choices.join(", "))?;
        for (number, question) in (1..).zip(&self.questions) {
            let tag = match question.topic {
                Topic::Recurrences => "text",
                _ => self.language.tag(),
            };
            writeln!(out, "\n## Question {number}\n")?;
            if let Some(request) = question.request() {
                writeln!(out, "{request}\n")?;
            }
            writeln!(out, "```{tag}\n{}```", question.code)?;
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
        writeln!(out, "{}", self.instructions().replace(". ", ".\n"))?;
        for (number, question) in (1..).zip(&self.questions) {
            writeln!(out, "\nQuestion {number}")?;
            if let Some(request) = question.request() {
                writeln!(out, "{request}")?;
            }
            question
                .code
                .lines()
                .try_for_each(|line| writeln!(out, "{}", format!("    {line}").trim_end()))?;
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
                "asks": if question.topic == Topic::Space { "space" } else { "time" },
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
