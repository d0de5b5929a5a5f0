//! `marks.csv`: the instructor's marks for written answers, overrides, adjustments and comments.
//!
//! The sheet is the instructor's own work, so nothing that they typed is ever taken out of it. In
//! format 2 a row holds its submission's identity and the version of the work that it shows. A row
//! without them, from format 1 or typed by hand, goes by its name until it is given them.

mod columns;
mod entered;
mod rows;
mod typed;

use std::collections::BTreeSet;

use labs_course::{Course, Error, Part, Result, check_format};
use labs_gradebook::sheet::{Row, Sheet, column_letters, key};

use self::columns::Columns;
pub(crate) use self::entered::Entered;
use self::entered::Reading;
use self::typed::Shown;
use super::earlier::Earlier;
use super::entry::Entry;
use super::folder::{Folder, MARKS_FILE, base_of};

const FORMAT: u32 = 2;

/// What the row of model answers is called.
const MODEL: &str = "(model answer)";

/// What a row of totals is called, as keys.
const TOTALS: [&str; 14] = [
    "total",
    "totals",
    "sum",
    "average",
    "averages",
    "avg",
    "mean",
    "median",
    "min",
    "max",
    "count",
    "class average",
    "summe",
    "mittelwert",
];

/// A spreadsheet cuts a much longer cell, and nobody can read one.
const LONGEST_ANSWER: usize = 4000;

/// The sheet, as it applies to one class.
pub(crate) struct Marks {
    /// For each submission.
    pub entered: Vec<Entered>,
    /// What the instructor should look at, after whom or what it concerns.
    pub notes: Vec<(String, String)>,
    /// The sheet, with the rows and the columns that this run needs.
    pub csv: String,
}

impl Marks {
    /// What the sheet may show, if `class` and `earlier` are the last run's.
    pub fn shown_for(class: &[Entry], earlier: &Earlier) -> Shown {
        Shown::new(class, earlier)
    }

    pub fn read(
        folder: &Folder,
        course: &Course,
        parts: &[&Part],
        class: &[Entry],
        shown: &Shown,
    ) -> Result<Marks> {
        let path = folder.path.join(MARKS_FILE);
        let mut sheet = match path.exists() {
            true => Sheet::read(&path, &columns::LANDMARKS)?,
            false => Sheet::default(),
        };
        let saved = sheet.headings.clone();
        let columns = Columns::complete(&mut sheet, course, parts);
        let submissions = sheet
            .rows
            .iter()
            .filter(|row| names_a_submission(row, &columns));
        let formats = submissions.filter_map(|row| row.cells[columns.format].parse().ok());
        check_format(MARKS_FILE, formats.max().unwrap_or(FORMAT), FORMAT)?;

        let fault = |problem| Error::in_file(&path, problem);
        let found = rows::find(
            &sheet,
            &columns,
            class,
            &folder.earlier,
            &base_of(&folder.path)?,
        );
        let found = found.map_err(fault)?;
        let mut notes = columns.ignored(&sheet);
        notes.extend(typed::save(
            &mut sheet, &columns, course, class, &found, shown,
        ));
        let used = BTreeSet::from_iter(found.iter().flatten().copied());
        let is_unused = |&at: &usize| !used.contains(&at) && columns.has_entries(&sheet.rows[at]);
        let unused = (0..sheet.rows.len()).filter(is_unused);
        notes.extend(unused.filter_map(|at| unused_note(&sheet.rows[at], &columns)));

        let (mut entered, mut new_rows, mut bad) = (Vec::new(), Vec::new(), Vec::new());
        for (entry, at) in class.iter().zip(&found) {
            let row = match at {
                Some(at) => &mut sheet.rows[*at],
                None => new_rows.push_mut(blank_row(&sheet.headings)),
            };
            let reading = Reading::of(course, row, &columns, entry);
            for (at, problem) in reading.problems {
                // Columns may have been added since the instructor saved it.
                let column = saved.iter().position(|it| *it == sheet.headings[at]);
                bad.push((row.number, column.unwrap_or(at), entry.team.name(), problem));
            }
            describe(row, &columns, entry);
            row.cells[columns.flag] = reading.flag;
            notes.extend(reading.notes.into_iter().map(|it| (entry.id().into(), it)));
            entered.push(reading.entered);
        }
        if !bad.is_empty() {
            bad.sort();
            let lines = bad.into_iter().map(|(row, column, name, problem)| {
                format!(
                    "\n  row {row}, column {} ({name}): {problem}",
                    column_letters(column)
                )
            });
            let lines = String::from_iter(lines);
            return Err(fault(format!(
                "correct these cells, and grade again:{lines}"
            )));
        }
        arrange(&mut sheet, &columns, class, &used, new_rows);
        show_model_answers(&mut sheet, &columns, course, class);
        Ok(Marks {
            entered,
            notes,
            csv: sheet.to_csv(),
        })
    }
}

fn blank_row(headings: &[String]) -> Row {
    Row {
        cells: vec![String::new(); headings.len()],
        ..Row::default()
    }
}

fn names_a_submission(row: &Row, columns: &Columns) -> bool {
    let name = &row.cells[columns.submission];
    let is_other = name.is_empty() || name == MODEL || TOTALS.contains(&&*key(name));
    !is_other || !row.cells[columns.identity].is_empty()
}

fn unused_note(row: &Row, columns: &Columns) -> Option<(String, String)> {
    let [name, students] = [columns.submission, columns.students].map(|at| &row.cells[at]);
    let name = match names_a_submission(row, columns) {
        true => name,
        false if name.is_empty() && !students.is_empty() && !TOTALS.contains(&&*key(students)) => {
            students
        }
        false => return None,
    };
    let note = format!(
        "its row of {MARKS_FILE} is unused, as it matches no submission for certain; to use it, put a \
         submission's name in its Submission cell, and clear its Students and Identity cells"
    );
    Some((name.clone(), note))
}

/// Fills in the cells that are not the instructor's.
fn describe(row: &mut Row, columns: &Columns, entry: &Entry) {
    row.cells[columns.submission] = entry.id().into();
    row.cells[columns.students] = entry.team.name();
    row.cells[columns.identity] = entry.snapshot.identity.to_ascii();
    row.cells[columns.version] = entry.snapshot.version.to_string();
    row.cells[columns.format] = FORMAT.to_string();
    for (question, at) in &columns.answers {
        row.cells[*at] = shortened(entry.answers.get(question).map_or("", |answer| answer));
    }
}

fn shortened(answer: &str) -> String {
    match answer.char_indices().nth(LONGEST_ANSWER) {
        Some((end, _)) => format!("{}… (the rest is in answers.md)", &answer[..end]),
        None => answer.into(),
    }
}

/// Adds `new_rows` above any totals, and drops each blank row whose name has gone to another.
fn arrange(
    sheet: &mut Sheet,
    columns: &Columns,
    class: &[Entry],
    used: &BTreeSet<usize>,
    new_rows: Vec<Row>,
) {
    let ids = BTreeSet::from_iter(class.iter().map(Entry::id));
    let mut places = 0..;
    sheet.rows.retain(|row| {
        places.next().is_some_and(|at| used.contains(&at))
            || columns.has_entries(row)
            || !ids.contains(&*row.cells[columns.submission])
    });
    let last = sheet
        .rows
        .iter()
        .rposition(|row| names_a_submission(row, columns));
    let end = last.map_or(sheet.rows.len(), |last| last + 1);
    sheet.rows.splice(end..end, new_rows);
}

/// Puts the model answers on one row below the headings, once there is something to mark.
fn show_model_answers(sheet: &mut Sheet, columns: &Columns, course: &Course, class: &[Entry]) {
    let is_answered =
        |(name, _): &(String, _)| class.iter().any(|it| it.answers.contains_key(name));
    let row = match sheet.rows.iter().position(|row| is_model(row, columns)) {
        Some(at) => &mut sheet.rows[at],
        None if columns.answers.iter().any(is_answered) => {
            sheet.rows.insert_mut(0, blank_row(&sheet.headings))
        }
        None => return,
    };
    row.cells[columns.submission] = MODEL.into();
    for (at, answer) in model_answers(columns, course) {
        row.cells[at] = answer;
    }
}

fn is_model(row: &Row, columns: &Columns) -> bool {
    row.cells[columns.submission] == MODEL && row.cells[columns.identity].is_empty()
}

/// Each model answer, after its column.
fn model_answers(columns: &Columns, course: &Course) -> Vec<(usize, String)> {
    let questions = course.labs.iter().flat_map(|lab| &lab.questions);
    let answers = questions.filter_map(|question| {
        let (_, at) = columns
            .answers
            .iter()
            .find(|(name, _)| *name == question.name)?;
        let model = course.section(question, &course.text(&question.file()));
        Some((*at, shortened(&model.answer)))
    });
    answers.collect()
}
