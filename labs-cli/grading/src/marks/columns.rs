//! Finds the columns of the marks sheet, and adds those that it lacks.

use labs_course::{Course, Part, Question};
use labs_gradebook::sheet::{Row, Sheet, key, number};

use crate::entry::marked_questions;
use crate::folder::MARKS_FILE;

pub(super) const LANDMARKS: [&str; 3] = ["submission", "identity", "work fingerprint"];

pub(super) const COMMENT: &str = "Comment";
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
            if position(sheet, &answer_heading(question)).is_none() {
                sheet.insert_column(mark + 1, answer_heading(question));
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
        let answer = |it: &Question| Some((it.name.clone(), position(sheet, &answer_heading(it))?));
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
            answers: questions().filter_map(answer).collect(),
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

    /// A word on each column that has numbers in it, but no heading that makes them count.
    pub fn ignored(&self, sheet: &Sheet) -> Vec<(String, String)> {
        let is_used = |at: usize| {
            [self.comment, self.adjustment, self.reason].contains(&at)
                || self.items.iter().any(|item| item.at == at)
        };
        let entries = sheet.rows.iter().flat_map(|row| self.entries(row));
        let numbers = entries.filter(|(at, cell)| !is_used(*at) && number(cell).is_some());
        let mut columns: Vec<usize> = numbers.map(|(at, _)| at).collect();
        columns.sort();
        columns.dedup();
        let note = |at: usize| {
            let column = match sheet.headings.get(at).filter(|it| !it.is_empty()) {
                Some(heading) => format!("`{heading}`"),
                None => (at + 1).to_string(),
            };
            let note = format!(
                "the numbers in its column {column} are ignored; only the first column for each \
                 question or part counts, and {ADJUSTMENT}"
            );
            (MARKS_FILE.into(), note)
        };
        columns.into_iter().map(note).collect()
    }
}
