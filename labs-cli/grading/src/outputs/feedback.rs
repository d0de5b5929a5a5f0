//! The letter that each submission's students get.

use std::collections::BTreeSet;

use labs_course::Course;
use labs_document::{Block, Document};
use labs_files::text::plain_words;
use labs_runner::harness::outcome::Status;

use crate::folder::FEEDBACK_FOLDER;
use crate::late::in_days;
use crate::part_result::PartResult;
use crate::points::rounded;
use crate::results::{Graded, PartScore, Score, WrittenScore};

/// With four bytes to a letter, a longer name could pass a file system's limit.
const LONGEST_NAME: usize = 60;

/// Names that Windows keeps for devices, with or without a digit after them.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

/// A path for each submission's feedback that is safe, and distinct, on every system.
pub(super) fn file_names(class: &[Graded]) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let name = |graded: &Graded| {
        let words = plain_words(graded.entry.id()).join("-");
        let mut stem: String = words.chars().take(LONGEST_NAME).collect();
        let letters = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        if letters.is_empty() || DEVICES.contains(&letters) {
            stem = format!("submission-{stem}");
        }
        let numbered = (2..).map(|count| format!("{stem}-{count}"));
        let mut names = [stem.clone()].into_iter().chain(numbered);
        let name = names.find(|name| taken.insert(name.clone()));
        format!("{FEEDBACK_FOLDER}/{}.md", name.unwrap_or_default())
    };
    class.iter().map(name).collect()
}

/// What the instructor typed. In a block of its own it needs no escapes, so it reads the same in a
/// text editor as where it is rendered.
fn quoted(label: &str, text: &str) -> Vec<Block> {
    if text.is_empty() {
        return Vec::new();
    }
    vec![Block::Paragraph(label.into()), Block::Verbatim(text.into())]
}

/// The total, how it came about, and the instructor's comment.
fn opening(graded: &Graded) -> Vec<Block> {
    let (score, lateness) = (&graded.score, &graded.lateness);
    let mut total = format!("Total: {} of {}.", score.total, score.max);
    if lateness.is_late {
        let days = lateness.days.map(|days| in_days(days) + " ");
        total += &format!(" It was handed in {}late.", days.unwrap_or_default());
    }
    if graded.unmarked_points() > 0.0 {
        total += &format!(
            " Points that are not marked yet: {}.",
            graded.unmarked_points()
        );
    }
    let mut blocks = vec![Block::Paragraph(total)];

    let mut changes = Vec::new();
    if lateness.percent > 0.0 {
        let (penalty, percent) = (score.late_penalty, rounded(lateness.percent));
        changes.push(format!("Late penalty: -{penalty} ({percent}%)."));
    }
    if score.adjustment != 0.0 {
        changes.push(format!("Adjustment: {:+}.", score.adjustment));
    }
    if !changes.is_empty() {
        let (before, changes, after) = (score.earned, changes.join(" "), score.total);
        let sum = format!("Points before: {before}. {changes} Points after: {after}.");
        blocks.push(Block::Paragraph(sum));
    }
    if score.adjustment != 0.0 {
        blocks.extend(quoted(
            "Reason for the adjustment:",
            &score.adjustment_reason,
        ));
    }
    let cause = graded
        .unreadable()
        .map(|it| format!("The submission could not be read: {it}."));
    let notes = graded
        .entry
        .submission
        .notes
        .iter()
        .map(|note| format!("Note: {note}."));
    blocks.extend(cause.into_iter().chain(notes).map(Block::Paragraph));
    blocks.extend(quoted("Comment:", &score.comment));
    blocks
}

fn part_points(part: &PartScore) -> String {
    let bonus = match part.bonus {
        0.0 => String::new(),
        bonus => format!(", and a bonus of {bonus}"),
    };
    format!("{} of {}{bonus} ({})", part.points, part.max, part.result())
}

fn answer_points(answer: &WrittenScore) -> String {
    match (answer.points, answer.answered) {
        (Some(points), false) if points < answer.max => {
            format!("{points} of {} (not answered)", answer.max)
        }
        (Some(points), _) => format!("{points} of {}", answer.max),
        (None, true) => format!("not marked yet, out of {}", answer.max),
        (None, false) => format!("0 of {} (not answered)", answer.max),
    }
}

/// The heading that the student knows a question by.
fn title(course: &Course, answer: &WrittenScore) -> String {
    let mut questions = course.labs.iter().flat_map(|lab| &lab.questions);
    let question = questions.find(|it| it.name == answer.name);
    question.map_or(&answer.name, |it| &it.heading).clone()
}

/// Each part and question, and its points in words.
fn points(course: &Course, score: &Score) -> Vec<(String, String)> {
    let parts = score
        .parts
        .iter()
        .map(|it| (it.name.clone(), part_points(it)));
    let written = score
        .written
        .iter()
        .map(|it| (title(course, it), answer_points(it)));
    parts.chain(written).collect()
}

/// The start of a letter: the total, and the points of each part and question.
pub(super) fn head(course: &Course, graded: &Graded) -> Vec<Block> {
    let mut blocks = opening(graded);
    blocks.push(Block::table(
        ["Part", "Points"],
        points(course, &graded.score).into_iter(),
    ));
    blocks
}

pub(super) fn on_answer(answer: &WrittenScore) -> Vec<Block> {
    let mut blocks = vec![Block::Paragraph(format!(
        "Mark: {}.",
        answer_points(answer)
    ))];
    blocks.extend(quoted("Comment:", &answer.comment));
    blocks
}

/// The points of the part `at`, what cost any, and what to do next.
pub(super) fn on_part(course: &Course, graded: &Graded, at: usize) -> Vec<Block> {
    let (score, result) = (&graded.score.parts[at], &graded.tested[at]);
    let mut line = format!("Points: {}.", part_points(score));
    if !result.outcomes.is_empty() {
        let passed = result.outcomes.iter().filter(|it| it.passed()).count();
        line += &format!(" Tests passed: {passed} of {}.", result.outcomes.len());
    }
    if score.overridden {
        line += &format!(" The tests alone would give {}.", result.points);
    }
    if score.bonus < result.bonus {
        line += " A part whose points were lowered earns no bonus.";
    }
    let mut blocks = vec![Block::Paragraph(line)];
    blocks.extend(result.account());
    blocks.extend(
        next_step(course, score, result).map(|step| Block::Answer(format!("Next: {step}"))),
    );
    blocks
}

fn next_step(course: &Course, score: &PartScore, result: &PartResult) -> Option<String> {
    let failures = Vec::from_iter(result.outcomes.iter().filter(|it| !it.passed()));
    let part = course.part(&score.name).ok()?;
    let (name, file) = (&part.name, part.file());
    let mut traces = course.labs.iter().flat_map(|lab| &lab.traces);
    let mut step = match score.status {
        Status::Passed => return None,
        _ if score.is_unfinished => return None,
        // A starter may be meant not to compile. A file that is missing is a problem, but no error.
        Status::NotStarted if result.problem.contains("error") => {
            format!("open {file}, and fix the error above.")
        }
        Status::NotStarted => format!("open {file} and replace each `todo!`."),
        Status::BuildFailed => format!("fix the error above, and run `labs check {name}`."),
        Status::Refused => {
            format!("remove the code that is named above, and run `labs check {name}`.")
        }
        _ if !failures.is_empty() && failures.iter().all(|it| it.is_hidden) => format!(
            "look in {file} for a case that your tests leave out. `labs check` does not have the hidden tests."
        ),
        _ if traces.any(|trace| trace.parts.contains(name)) => format!(
            "fix {file}, and run `labs check {name}`. `labs trace {name}` shows where it goes wrong."
        ),
        _ => format!("fix {file}, and run `labs check {name}`."),
    };
    if !part.hints.is_empty() {
        step += &format!(" Stuck? Try `labs hint {name}`.");
    }
    Some(step)
}

/// The points and the comments, for a gradebook that shows a few lines beside a grade.
pub(crate) fn remarks(course: &Course, graded: &Graded) -> String {
    let score = &graded.score;
    let mut lines = Vec::from_iter(opening(graded).iter().map(Block::to_text));
    lines.extend(
        points(course, score)
            .iter()
            .map(|(name, points)| format!("{name}: {points}")),
    );
    let commented = score.written.iter().filter(|it| !it.comment.is_empty());
    lines.extend(commented.map(|it| format!("Comment on {}: {}", title(course, it), it.comment)));
    lines.join("\n")
}

pub(super) fn letter(course: &Course, graded: &Graded) -> Document {
    let mut blocks = head(course, graded);
    let parts = graded.score.parts.iter().zip(&graded.tested).enumerate();
    for (at, (score, result)) in parts.filter(|_| graded.unreadable().is_none()) {
        if score.points < score.max || score.overridden || !result.account().is_empty() {
            blocks.push(Block::Heading(score.name.clone()));
            blocks.extend(on_part(course, graded, at));
        }
    }
    for answer in graded
        .score
        .written
        .iter()
        .filter(|it| !it.comment.is_empty())
    {
        blocks.push(Block::Heading(title(course, answer)));
        blocks.extend(on_answer(answer));
    }
    Document::titled(format!("Feedback for {}", graded.entry.team.name()), blocks)
}
