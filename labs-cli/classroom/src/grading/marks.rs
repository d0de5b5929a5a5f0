//! `marks.csv`: the instructor's marks for written answers, and overrides of the tests' points.
//!
//! The sheet is the instructor's own work, so no row or column is ever taken out of it.

use std::path::Path;

use super::Graded;
use super::sheet::{Sheet, key, to_csv};
use crate::course::{Course, Part, Question};
use crate::error::{Error, Result, check_format};

pub(super) const MARKS_FILE: &str = "marks.csv";

const FORMAT: u32 = 1;

const SUBMISSION: &str = "Submission";
const STUDENTS: &str = "Students";
const COMMENT: &str = "Comment";
const VERSION: &str = "Format";

#[derive(Default)]
pub(super) struct Marks {
    sheet: Sheet,
}

impl Marks {
    pub fn read(folder: &Path, course: &Course) -> Result<Marks> {
        let path = folder.join(MARKS_FILE);
        if !path.exists() {
            return Ok(Marks::default());
        }
        let marks = Marks {
            sheet: Sheet::read(&path, &["submission"])?,
        };
        // The least, since a row of totals may have added up this column too.
        let versions = marks
            .sheet
            .rows
            .iter()
            .filter_map(|(_, cells)| cells[marks.column(VERSION)?].parse().ok());
        check_format(MARKS_FILE, versions.min().unwrap_or(FORMAT), FORMAT)?;
        let questions = course
            .labs
            .iter()
            .flat_map(|lab| &lab.questions)
            .map(|it| (&it.name, it.points));
        let items: Vec<_> = course
            .parts()
            .map(|part| (&part.name, part.points))
            .chain(questions)
            .collect();
        for (index, (line, cells)) in marks.sheet.rows.iter().enumerate() {
            let fault = |problem| Err(Error::in_file(&path, format!("line {line}: {problem}")));
            let cell = |name| marks.column(name).map_or("", |column| &cells[column]);
            if marks.row(cell(SUBMISSION)) != Some(index) && !cell(SUBMISSION).is_empty() {
                return fault(format!(
                    "{} has a row already; keep one of the two",
                    cell(SUBMISSION)
                ));
            }
            for &(name, most) in &items {
                let text = cell(name);
                if !text.is_empty()
                    && !number(text).is_some_and(|mark| (0.0..=most).contains(&mark))
                {
                    return fault(format!(
                        "`{text}` is not a mark for {name}; write 0 to {most}, or leave it empty"
                    ));
                }
            }
        }
        Ok(marks)
    }

    /// A heading is a name, and then perhaps a remark in brackets.
    fn column(&self, name: &str) -> Option<usize> {
        let name = key(name);
        let is_it = |heading: &String| {
            let mut pieces = heading.split(['(', '[', '（']);
            pieces.next().is_some_and(|start| key(start) == name)
        };
        self.sheet.headings.iter().position(is_it)
    }

    fn row(&self, submission: &str) -> Option<usize> {
        let column = self.column(SUBMISSION)?;
        let ids = || self.sheet.rows.iter().map(|(_, cells)| &cells[column]);
        // A spreadsheet drops the zeros from the front of a name that is all digits.
        let is_shortened = |id: &String| {
            id.parse::<u64>()
                .is_ok_and(|id| submission.parse() == Ok(id))
        };
        ids()
            .position(|id| id == submission)
            .or_else(|| ids().position(is_shortened))
    }

    fn cell(&self, submission: &str, name: &str) -> Option<&str> {
        Some(&self.sheet.rows[self.row(submission)?].1[self.column(name)?])
    }

    /// The mark for a question, or the override for a part.
    pub fn mark(&self, submission: &str, name: &str) -> Option<f64> {
        number(self.cell(submission, name)?)
    }

    pub fn comment(&self, submission: &str) -> &str {
        self.cell(submission, COMMENT).unwrap_or_default()
    }

    /// The submissions that have something entered here, but are not in `class`.
    pub fn orphans(&self, class: &[Graded]) -> Vec<&str> {
        let used: Vec<_> = class
            .iter()
            .filter_map(|graded| self.row(&graded.submission.id))
            .collect();
        let ours = [SUBMISSION, STUDENTS, VERSION].map(|name| self.column(name));
        let is_marked = |cells: &[String]| {
            (0..cells.len()).any(|at| !ours.contains(&Some(at)) && !cells[at].is_empty())
        };
        let rows = self.sheet.rows.iter().enumerate();
        let orphans = rows.filter(|(index, (_, cells))| !used.contains(index) && is_marked(cells));
        orphans
            .filter_map(|(_, (_, cells))| Some(&*cells[ours[0]?]))
            .collect()
    }

    /// Adds the rows and the columns that this run needs, and gives the sheet.
    pub fn extended(
        &mut self,
        class: &[Graded],
        parts: &[&Part],
        questions: &[&Question],
    ) -> Vec<u8> {
        let plain = |name: &'static str| (name, name.to_string());
        let mut columns = vec![plain(SUBMISSION), plain(STUDENTS)];
        columns.extend(
            questions
                .iter()
                .map(|it| (&*it.name, format!("{} (out of {})", it.name, it.points))),
        );
        columns.push(plain(COMMENT));
        columns.extend(parts.iter().map(|it| {
            (
                &*it.name,
                format!("{} (override, out of {})", it.name, it.points),
            )
        }));
        columns.push(plain(VERSION));
        for (name, heading) in columns {
            if self.column(name).is_none() {
                // Remarks typed to the right of the last heading move along.
                for (_, cells) in &mut self.sheet.rows {
                    cells.insert(self.sheet.headings.len(), String::new());
                }
                self.sheet.headings.push(heading);
            }
        }

        for graded in class {
            let id = &graded.submission.id;
            let row = self.row(id).unwrap_or(self.sheet.rows.len());
            if row == self.sheet.rows.len() {
                self.sheet
                    .rows
                    .push((0, vec![String::new(); self.sheet.headings.len()]));
            }
            for (name, value) in [
                (SUBMISSION, id.clone()),
                (STUDENTS, graded.team.name()),
                (VERSION, FORMAT.to_string()),
            ] {
                let column = self.column(name).expect("it has just been added");
                self.sheet.rows[row].1[column] = value;
            }
        }
        let rows = self.sheet.rows.iter().map(|(_, cells)| cells.clone());
        to_csv(
            &[self.sheet.headings.clone()]
                .into_iter()
                .chain(rows)
                .collect::<Vec<_>>(),
        )
    }
}

/// Reads `7.5`, or `7,5` as much of the world writes it.
fn number(text: &str) -> Option<f64> {
    text.replace(',', ".").parse().ok()
}
