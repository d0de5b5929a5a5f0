//! Finds the columns of the marks sheet, and adds those that it lacks.

use std::collections::BTreeMap;

use labs_course::{Course, Part, Question};
use labs_gradebook::sheet::{Row, Sheet, column_letters, key, number};

use crate::entry::marked_questions;
use crate::folder::MARKS_FILE;

pub(super) const LANDMARKS: [&str; 3] = ["submission", "identity", "work fingerprint"];

pub(super) const COMMENT: &str = "Comment";
/// The instructor's own column, which nobody else is meant to see.
pub(super) const NOTES: &str = "Notes";
pub(super) const ADJUSTMENT: &str = "Adjustment";

/// The column for a question's mark, or for a part's override.
pub(super) struct Item {
    pub name: String,
    pub max: f64,
    pub at: usize,
}

pub(super) struct Columns {
    pub submission: usize,
    pub students: usize,
    pub flag: usize,
    pub comment: usize,
    pub adjustment: usize,
    pub reason: usize,
    pub identity: usize,
    pub version: usize,
    pub format: usize,
    pub items: Vec<Item>,
    /// Where the answers to each question are shown.
    pub answers: Vec<(String, usize)>,
    /// Where the comment on each question's answer is entered.
    pub comments: Vec<(String, usize)>,
}

/// A heading is a name, and then perhaps a remark in brackets.
fn position(sheet: &Sheet, name: &str) -> Option<usize> {
    let name = key(name);
    let is_it = |heading: &String| {
        let mut pieces = heading.split(['(', '[', '（']);
        pieces.next().is_some_and(|start| key(start) == name)
    };
    sheet.headings.iter().position(is_it)
}

/// The column called `name`, which is added at the end if there is none.
pub(super) fn require(sheet: &mut Sheet, name: &str, remark: &str) -> usize {
    position(sheet, name).unwrap_or_else(|| {
        let at = sheet.headings.len();
        sheet.insert_column(at, format!("{name}{remark}"));
        at
    })
}

/// An override stands for all of a part, with the points for the student's own tests.
fn max_of(part: &Part) -> f64 {
    part.most_points()
}

fn answer_heading(question: &Question) -> String {
    format!("Answer to {}", question.name)
}

fn comment_heading(question: &Question) -> String {
    format!("{} comment", question.name)
}

impl Columns {
    pub fn complete(sheet: &mut Sheet, course: &Course, parts: &[&Part]) -> Columns {
        const LEADING: [&str; 3] = ["Submission", "Students", "Needs a decision"];
        for name in LEADING {
            require(sheet, name, "");
        }
        for question in marked_questions(course, parts) {
            let mark = require(
                sheet,
                &question.name,
                &format!(" (out of {})", question.points),
            );
            let mut last = mark;
            for heading in [answer_heading(question), comment_heading(question)] {
                last = position(sheet, &heading).unwrap_or_else(|| {
                    sheet.insert_column(last + 1, heading);
                    last + 1
                });
            }
        }
        // From here on, no column moves.
        let [submission, students, flag] = LEADING.map(|name| require(sheet, name, ""));
        let comment = require(sheet, COMMENT, "");
        for part in parts {
            require(
                sheet,
                &part.name,
                &format!(" (override, out of {})", max_of(part)),
            );
        }
        let [adjustment, reason, identity, version, format] = [
            ADJUSTMENT,
            "Reason",
            "Identity",
            "Work fingerprint",
            "Format",
        ]
        .map(|name| require(sheet, name, ""));

        let questions = || course.labs.iter().flat_map(|lab| &lab.questions);
        let parts = course.parts().map(|part| (&part.name, max_of(part)));
        let items = parts.chain(questions().map(|it| (&it.name, it.points)));
        let item = |(name, max): (&String, f64)| {
            let (name, at) = (name.clone(), position(sheet, name)?);
            Some(Item { name, max, at })
        };
        let under = |heading: fn(&Question) -> String| {
            let column = |it: &Question| Some((it.name.clone(), position(sheet, &heading(it))?));
            questions().filter_map(column).collect()
        };
        Columns {
            submission,
            students,
            flag,
            comment,
            adjustment,
            reason,
            identity,
            version,
            format,
            items: items.filter_map(item).collect(),
            answers: under(answer_heading),
            comments: under(comment_heading),
        }
    }

    /// Tells whether each run fills in the column `at`.
    fn is_filled_in(&self, at: usize) -> bool {
        let ours = [
            self.submission,
            self.students,
            self.flag,
            self.identity,
            self.version,
            self.format,
        ];
        ours.contains(&at) || self.answers.iter().any(|(_, answer)| *answer == at)
    }

    /// The cells of `row` that are the instructor's, and are not empty.
    pub fn entries<'a>(&self, row: &'a Row) -> impl Iterator<Item = (usize, &'a String)> {
        let cells = row.cells.iter().enumerate();
        cells.filter(|(at, cell)| !cell.is_empty() && !self.is_filled_in(*at))
    }

    pub fn has_entries(&self, row: &Row) -> bool {
        self.entries(row).next().is_some()
    }

    /// A word on each column that has entries, but no heading that makes them count.
    pub fn ignored(&self, sheet: &Sheet) -> Vec<(String, String)> {
        let notes = position(sheet, NOTES);
        let is_known = |at: usize| {
            [self.comment, self.adjustment, self.reason].contains(&at)
                || notes == Some(at)
                || self.items.iter().any(|item| item.at == at)
                || self.comments.iter().any(|(_, comment)| *comment == at)
        };
        let mut has_numbers = BTreeMap::new();
        let entries = sheet.rows.iter().flat_map(|row| self.entries(row));
        for (at, cell) in entries.filter(|(at, _)| !is_known(*at)) {
            *has_numbers.entry(at).or_insert(false) |= number(cell).is_some();
        }
        let note = |(at, has_numbers): (usize, bool)| {
            let column = match sheet.headings.get(at).filter(|it| !it.is_empty()) {
                Some(heading) => format!("`{heading}`"),
                None => column_letters(at),
            };
            let note = if has_numbers {
                format!(
                    "the numbers in its column {column} are ignored; only the first column for \
                     each question or part counts, and {ADJUSTMENT}"
                )
            } else {
                format!(
                    "the text in its column {column} is not shown to the student; to show it, put it under \
                     `{COMMENT}`, or else under `{NOTES}`"
                )
            };
            (MARKS_FILE.into(), note)
        };
        has_numbers.into_iter().map(note).collect()
    }
}
