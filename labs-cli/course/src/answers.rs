//! `ANSWERS.md`: a `##` heading for each question, the question as a quotation, then the answer.

use labs_files::text::plain_words;

use super::{Course, Question};

/// One question, and what stands below it.
#[derive(Debug, Default, PartialEq)]
pub struct Section {
    /// The question, without its `>` marks.
    pub prompt: String,
    pub answer: String,
}

impl Course {
    /// Finds `question` in `text`, which is a copy of its lab's `ANSWERS.md`.
    pub fn section(&self, question: &Question, text: &str) -> Section {
        let labs = self.labs.iter().filter(|lab| lab.name == question.lab);
        let headings = labs
            .flat_map(|lab| &lab.questions)
            .map(|other| &*other.heading);
        section(text, &question.heading, &headings.collect::<Vec<_>>())
    }

    /// The `ANSWERS.md` of a handout: `questions`, with no answers.
    pub fn blank_answers(&self, title: &str, questions: &[&Question], model: &str) -> String {
        let mut text =
            format!("# Written answers: {title}\n\nWrite each answer below its question.\n");
        for question in questions {
            text += &format!("\n## {}\n\n", question.heading);
            for line in self.section(question, model).prompt.lines() {
                text += &format!("> {line}\n");
            }
            text += "\n";
        }
        text
    }
}

impl Question {
    /// Tells whether `text` has its heading.
    pub fn is_asked_in(&self, text: &str) -> bool {
        text.lines().any(|line| is_heading(line, &self.heading))
    }
}

fn is_heading(line: &str, heading: &str) -> bool {
    let key = |line: &str| plain_words(&line.replace('×', "x"));
    line.trim_start().starts_with('#') && key(line) == key(heading)
}

/// Only the lab's own `headings` end a section, so that an answer may have headings too.
fn section(text: &str, heading: &str, headings: &[&str]) -> Section {
    let below = text
        .lines()
        .skip_while(|line| !is_heading(line, heading))
        .skip(1);
    let body = below.take_while(|line| !headings.iter().any(|other| is_heading(line, other)));
    let mut lines = body.skip_while(|line| line.trim().is_empty()).peekable();

    let mut prompt = Vec::new();
    while let Some(line) = lines.next_if(|line| line.starts_with('>')) {
        prompt.push(line[1..].trim());
    }
    let answer: Vec<&str> = lines.skip_while(|line| line.trim().is_empty()).collect();
    Section {
        prompt: prompt.join("\n"),
        answer: answer.join("\n").trim_end().into(),
    }
}

impl Section {
    /// The answer, counting anything that was typed into the quotation beyond the `original` one.
    /// A note that it is still to be written is no answer.
    pub fn answer_beyond(&self, original: &Section) -> String {
        let added = self
            .prompt
            .strip_prefix(&original.prompt)
            .unwrap_or(&self.prompt);
        let answer = format!("{}\n{}", added.trim(), self.answer);
        match answer.lines().all(is_placeholder) {
            true => String::new(),
            false => answer.trim_matches('\n').into(),
        }
    }
}

/// What people write where an answer is still to come, in lower case and with only its letters.
const PLACEHOLDERS: [&str; 13] = [
    "todo",
    "tbd",
    "tba",
    "tbc",
    "fixme",
    "wip",
    "xxx",
    "later",
    "todolater",
    "placeholder",
    "unimplemented",
    "youranswer",
    "youranswerhere",
];

const LONGEST_REMINDER_WORDS: usize = 6;

/// Tells whether `line` is a placeholder, a "TODO: …" note, or mere punctuation. A symbol such as
/// `∞` is an answer.
fn is_placeholder(line: &str) -> bool {
    let is_mark = |c: char| c.is_ascii_punctuation() || c.is_whitespace() || "…–—•".contains(c);
    let line = line.to_lowercase();
    let letters: String = line.chars().filter(|&c| !is_mark(c)).collect();
    // An answer may be typed beside the note, so a note is only what reads like a reminder.
    let reminders = ["todowrite", "todoanswer", "todofill", "todofinish"];
    let is_reminder = reminders.iter().any(|start| letters.starts_with(start))
        && line.split_whitespace().count() <= LONGEST_REMINDER_WORDS;
    letters.is_empty() || PLACEHOLDERS.contains(&&*letters) || is_reminder
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::blank("## A 3×4 board\n\n> Why?\n\n\n## Next\nNo", "")]
    #[case::retyped_heading("### a 3x4 board:\n> Why?\nBecause.\n\n## Next\nNo", "Because.")]
    #[case::question_deleted("## A 3×4 board\nBecause.", "Because.")]
    #[case::typed_into_the_question("## A 3×4 board\n> Why?\n> Because.", "Because.")]
    #[case::heading_of_its_own("## A 3×4 board\n> Why?\n\n## Proof\n> So", "## Proof\n> So")]
    #[case::todo("## A 3×4 board\n> Why?\n\n**TODO.**\n- tbd\n...\n?\n`todo!()`", "")]
    #[case::reminder("## A 3×4 board\n> Why?\n\n<!-- TODO: write this -->", "")]
    #[case::beside_a_note("## A 3×4 board\n> Why?\nTODO: parity", "TODO: parity")]
    #[case::below_a_note("## A 3×4 board\n> Why?\nTODO\nNo.", "TODO\nNo.")]
    #[case::a_symbol("## A 3×4 board\n> Why?\n∞", "∞")]
    fn an_answer_is_found_however_it_was_typed(#[case] text: &str, #[case] answer: &str) {
        let original = Section {
            prompt: "Why?".into(),
            ..Section::default()
        };
        let found = section(text, "A 3×4 board", &["A 3×4 board", "Next"]);
        assert_eq!(found.answer_beyond(&original), answer);
    }
}
