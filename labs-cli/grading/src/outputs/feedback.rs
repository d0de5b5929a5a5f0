//! The letter that each submission's students get.

use std::collections::BTreeSet;

use labs_document::{Block, Document};
use labs_files::text::plain_words;

use crate::folder::FEEDBACK_FOLDER;
use crate::late::in_days;
use crate::points::rounded;
use crate::results::{Graded, Score};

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

/// The total, how it came about, and the instructor's comment, a line at a time.
pub(super) fn opening(graded: &Graded) -> Vec<String> {
    let (score, lateness) = (&graded.score, &graded.lateness);
    let late = match lateness.days {
        _ if !lateness.is_late => String::new(),
        Some(days) => format!(" It was handed in {} late.", in_days(days)),
        None => " It was handed in late.".into(),
    };
    let mut lines = vec![format!("Total: {} of {}.{late}", score.total, score.max)];

    let mut changes = Vec::new();
    if lateness.percent > 0.0 {
        let percent = rounded(lateness.percent);
        changes.push(format!(
            "Late penalty: -{} ({percent}%).",
            score.late_penalty
        ));
    }
    if score.adjustment != 0.0 {
        changes.push(match &*score.adjustment_reason {
            "" => format!("Adjustment: {:+}.", score.adjustment),
            reason => format!("Adjustment: {:+} ({reason}).", score.adjustment),
        });
    }
    if !changes.is_empty() {
        let (before, changes, after) = (score.earned, changes.join(" "), score.total);
        lines.push(format!(
            "Points before: {before}. {changes} Points after: {after}."
        ));
    }
    lines.extend(
        graded
            .unreadable()
            .map(|it| format!("The submission could not be read: {it}.")),
    );
    lines.extend(
        graded
            .entry
            .submission
            .notes
            .iter()
            .map(|note| format!("Note: {note}.")),
    );
    if !score.comment.is_empty() {
        let comment = format!("Comment: {}", score.comment);
        lines.extend(
            comment
                .lines()
                .filter(|it| !it.trim().is_empty())
                .map(String::from),
        );
    }
    lines
}

/// Each part and question, and its points in words.
pub(super) fn points(score: &Score) -> impl Iterator<Item = (String, String)> {
    let parts = score.parts.iter().map(|part| {
        let bonus = match part.bonus {
            0.0 => String::new(),
            bonus => format!(", and a bonus of {bonus}"),
        };
        let how = match part.overridden {
            true => "set by the instructor",
            false => part.status.in_words(),
        };
        let result = format!("{} of {}{bonus} ({how})", part.points, part.max);
        (part.name.clone(), result)
    });
    let written = score.written.iter().map(|answer| {
        let result = match (answer.points, answer.answered) {
            (Some(points), _) => format!("{points} of {}", answer.max),
            (None, true) => format!("not marked yet, out of {}", answer.max),
            (None, false) => format!("0 of {} (not answered)", answer.max),
        };
        (answer.name.clone(), result)
    });
    parts.chain(written)
}

/// The points and the comment, for a gradebook that shows a few lines beside a grade.
pub(crate) fn remarks(graded: &Graded) -> String {
    let points = points(&graded.score).map(|(name, points)| format!("{name}: {points}"));
    Vec::from_iter(opening(graded).into_iter().chain(points)).join("\n")
}

pub(super) fn letter(graded: &Graded) -> Document {
    let mut blocks: Vec<Block> = opening(graded).into_iter().map(Block::Paragraph).collect();
    blocks.push(Block::table(["Part", "Points"], points(&graded.score)));
    for result in graded
        .tested
        .iter()
        .filter(|_| graded.unreadable().is_none())
    {
        let account = result.account();
        if !account.is_empty() {
            blocks.push(Block::Heading(result.name.clone()));
            blocks.extend(account);
        }
    }
    Document::titled(format!("Feedback for {}", graded.entry.team.name()), blocks)
}
