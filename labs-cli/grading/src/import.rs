//! The gradebook import. It holds only final grades, and says whom it leaves out.

use labs_course::{Course, Error, Result};
use labs_gradebook::roster::{Roster, Student};
use labs_gradebook::sheet::{key, number};
use labs_gradebook::systems::{Column, Grade, Gradebook, System, import_file};

use crate::credit::Credit;
use crate::folder::{Folder, MARKS_FILE};
use crate::points::rounded;
use crate::results::{Graded, Results, Score};
use crate::store::Imported;

type StudentNotes = Vec<(String, String)>;

/// Which column of the gradebook the grades are for.
pub(crate) enum Target {
    Existing(Column),
    /// The roster has no column, and this is the title for a new one, if the instructor gave any.
    New(Option<String>),
    /// The roster has several, and the instructor has not said which.
    Unsettled,
}

impl Target {
    pub fn choose(roster: Option<&Roster>, assignment: Option<&str>) -> Result<Target> {
        let columns = roster.map_or(&[][..], |roster| &roster.columns);
        let wanted = match (columns, assignment) {
            ([], title) => return Ok(Target::New(title.map(String::from))),
            // Moodle's worksheet is of one assignment, and does not name it.
            ([only], title) if title.is_none() || only.title.is_empty() => {
                return Ok(Target::Existing(only.clone()));
            }
            (_, None) => return Ok(Target::Unsettled),
            (_, Some(title)) => title,
        };
        let ways: [&dyn Fn(&Column) -> bool; 2] =
            [&|it| it.heading == wanted || it.title == wanted, &|it| {
                [&it.heading, &it.title]
                    .map(|text| key(text))
                    .contains(&key(wanted))
            }];
        for fits in ways {
            if let [only] = columns.iter().filter(|it| fits(it)).collect::<Vec<_>>()[..] {
                return Ok(Target::Existing(only.clone()));
            }
        }
        Err(Error::Request(format!(
            "the roster has no single column for the assignment `{wanted}`; name one of {}",
            listed(columns)
        )))
    }
}

/// The titles of `columns`, or the whole heading of any that shares its title.
fn listed(columns: &[Column]) -> String {
    let name = |column: &Column| match columns.iter().filter(|it| it.title == column.title).count()
    {
        1 => format!("`{}`", column.title),
        _ => format!("`{}`", column.heading),
    };
    columns.iter().map(name).collect::<Vec<_>>().join(", ")
}

/// A column of the gradebook that exported the roster.
pub(crate) struct Import<'a> {
    file: String,
    roster: &'a Roster,
    system: &'a dyn System,
    gradebook: &'a dyn Gradebook,
    column: Column,
    max: f64,
    /// What earlier imports from this folder had.
    history: &'a Imported,
}

/// What the gradebook has for a student.
pub(crate) enum Cell<'a> {
    Ungraded,
    Points(f64),
    /// Such as `EX`, for a student who is excused.
    Text(&'a str),
}

/// An import that has been filled in.
pub(crate) struct Filled {
    pub file: String,
    pub csv: String,
    pub remark: String,
    /// Each student who handed something in but is not in it, with the reason and what to do.
    pub left_out: StudentNotes,
    /// Each student whose grade in the gradebook it would change.
    pub changes: StudentNotes,
    /// The history, with its own grades.
    pub history: Imported,
}

impl<'a> Import<'a> {
    /// The import for `results`, or why there is none. `None` if no gradebook exported the roster.
    pub fn new(
        results: &Results<'a>,
        target: Target,
        history: &'a Imported,
    ) -> Option<Result<Import<'a>, (String, String)>> {
        let roster = results.roster?;
        let system = roster.system?;
        let (gradebook, file) = (system.gradebook()?, import_file(system));
        let column = match target {
            Target::Existing(column) if column.is_scale => Err(
                "is for a scale, which takes no points; set the assignment's grade type to points \
                 and export it again, or enter the grades by hand"
                    .into(),
            ),
            Target::Existing(column) => Ok(column),
            Target::New(title) => gradebook
                .new_column(&title.unwrap_or_else(|| results.title()))
                .ok_or("has no column for grades; make one, and export it again".into()),
            Target::Unsettled => Err(format!(
                "has several columns for grades; name one with --assignment: {}",
                listed(&roster.columns)
            )),
        };
        let mut column = match column {
            Ok(column) => column,
            Err(cause) => {
                return Some(Err((
                    file,
                    format!("it was not written, as the roster {cause}"),
                )));
            }
        };
        let most = results
            .class
            .iter()
            .map(|it| it.score.max)
            .fold(0.0, f64::max);
        let max = column.max.filter(|&max| max > 0.0).unwrap_or(most);
        column.max = Some(max);
        Some(Ok(Import {
            file,
            roster,
            system,
            gradebook,
            column,
            max,
            history,
        }))
    }

    /// Groups may have had different parts, but a column has one maximum.
    pub fn points(&self, score: &Score) -> f64 {
        let points = rounded(score.total * self.max / score.max);
        if self.gradebook.needs_cap() {
            points.min(self.max)
        } else {
            points
        }
    }

    pub fn cell<'s>(&self, student: &'s Student) -> Cell<'s> {
        let text = student.row.cell(self.column.at);
        match number(text) {
            Some(points) => Cell::Points(rounded(points)),
            None if self.gradebook.is_ungraded(text) => Cell::Ungraded,
            None => Cell::Text(text),
        }
    }

    /// Tells whether an earlier import from this folder gave `student` these `points`.
    pub fn wrote(&self, student: &Student, points: f64) -> bool {
        let grades = self.history.get(&student.gradebook_key());
        grades.is_some_and(|grades| grades.contains(&points))
    }

    /// `remarks` tells a student how their points came about.
    pub fn fill(&self, results: &Results, remarks: impl Fn(&Graded) -> String) -> Filled {
        let (mut grades, mut left_out, mut changes) =
            (Vec::new(), StudentNotes::new(), StudentNotes::new());
        let mut history = self.history.clone();
        for (student, credit) in self.roster.students.iter().zip(&results.credits) {
            let graded = match credit {
                Credit::Missing => continue,
                Credit::Undecided(question) => Err(question.clone()),
                Credit::From(places) => self.final_grade(student, places, &results.class),
            };
            let graded = match graded {
                Ok(graded) => graded,
                Err(reason) => {
                    left_out.push((student.name.clone(), reason));
                    continue;
                }
            };
            let (points, cell) = (self.points(&graded.score), self.cell(student));
            if let Cell::Points(old) = cell
                && old != points
            {
                changes.push((student.name.clone(), format!("from {old} to {points}")));
            }
            // A grade that the gradebook had first stays somebody else's, though this one agrees.
            let is_there = matches!(cell, Cell::Points(old) if old == points);
            if !is_there && !self.wrote(student, points) {
                history
                    .entry(student.gradebook_key())
                    .or_default()
                    .push(points);
            }
            let (row, remarks) = (&student.row, remarks(graded));
            grades.push(Grade {
                row,
                points,
                remarks,
            });
        }
        let Import {
            file, column, max, ..
        } = self;
        let place = if column.at.is_some() {
            ""
        } else {
            "the new column "
        };
        let (count, all, heading) = (grades.len(), self.roster.students.len(), &column.heading);
        Filled {
            file: file.clone(),
            csv: self.gradebook.import(&self.roster.sheet, column, &grades),
            remark: format!(
                "{file} has grades for {count} of {all} students, under {place}`{heading}`, out of {max}."
            ),
            left_out,
            changes,
            history,
        }
    }

    /// The first of the submissions at `places`, or why their grade may not go to `student` yet.
    fn final_grade<'c, 'b>(
        &self,
        student: &Student,
        places: &[usize],
        class: &'c [Graded<'b>],
    ) -> Result<&'c Graded<'b>, String> {
        if let Cell::Text(text) = self.cell(student) {
            return Err(format!(
                "has `{text}` in {}, which is not a number; to replace it, clear that cell of the roster",
                self.system.name()
            ));
        }
        let reasons = places.iter().map(|&at| not_final(&class[at]));
        match reasons.into_iter().find(|reasons| !reasons.is_empty()) {
            Some(reasons) => Err(reasons.join("; also ")),
            None => Ok(&class[places[0]]),
        }
    }
}

/// Each reason why a submission's total may still change, and how to settle it.
pub(crate) fn not_final(graded: &Graded) -> Vec<String> {
    let (id, mut reasons) = (graded.entry.id(), Vec::new());
    if !graded.has_grade() {
        reasons.push(format!(
            "nothing in {id} could be read; add a readable copy with --add, or enter points in {MARKS_FILE}"
        ));
    } else if graded.score.max == 0.0 {
        reasons.push(
            "none of the graded parts is theirs; check --only, and the roster's `Parts`".into(),
        );
    }
    let unfinished = graded
        .score
        .parts
        .iter()
        .filter(|it| it.is_unfinished && !it.overridden);
    reasons.extend(unfinished.map(|part| {
        format!(
            "{} has no grade; grade again, or enter its points in {MARKS_FILE}",
            part.name
        )
    }));
    let held = &graded.entered.held;
    let mut unmarked = graded.unmarked();
    unmarked.retain(|name| !held.iter().any(|it| it == name));
    if !unmarked.is_empty() {
        reasons.push(format!(
            "not marked yet: {}; fill in {MARKS_FILE}",
            unmarked.join(", ")
        ));
    }
    if !held.is_empty() {
        reasons.push(format!(
            "the work changed after you entered {}; see `Needs a decision` in {MARKS_FILE}",
            held.join(", ")
        ));
    }
    if graded.has_open_penalty() {
        reasons.push(format!(
            "flagged as late, but with no time to compute the penalty from; enter it as an Adjustment \
             in {MARKS_FILE}, or 0 for none"
        ));
    }
    reasons.extend(graded.lateness.rests_on.iter().map(|name| {
        format!("the penalty depends on the extension of {name}; first decide which submission is theirs")
    }));
    reasons
}

/// The grades that imports from `folder` have had. A release that kept no list left its last import.
pub(crate) fn history(folder: &Folder, course: &Course) -> Imported {
    if let Some(record) = folder.record.as_ref().filter(|it| !it.written.is_empty()) {
        return record.imported.clone();
    }
    let file = folder.earlier.import().map(|name| folder.path.join(name));
    let Some(import) = file.and_then(|file| Roster::read(&file, course).ok()) else {
        return Imported::new();
    };
    let at = import.columns.first().and_then(|column| column.at);
    let at = at.unwrap_or(import.sheet.headings.len() - 1);
    let grade = |it: &Student| Some((it.gradebook_key(), vec![number(&it.row.cells[at])?]));
    import.students.iter().filter_map(grade).collect()
}
