//! What goes back to the course system: the gradebook import, and the zip of feedback.

use labs_course::{Error, Result};
use labs_document::Document;
use labs_files::{Files, zipped};
use labs_gradebook::roster::{Roster, Student};
use labs_gradebook::sheet::{key, number};
use labs_gradebook::systems::{Column, Delivery, Grade, SYSTEMS, System, import_file};

use super::feedback;
use crate::folder::FEEDBACK_ZIP;
use crate::points::rounded;
use crate::results::{Graded, Results};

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

#[derive(Default)]
pub(super) struct Uploads {
    pub files: Files,
    /// A sentence on each file.
    pub remarks: Vec<String>,
    /// What the instructor has to settle.
    pub notes: Vec<(String, String)>,
}

impl Uploads {
    pub fn new(results: &Results, target: Target, letters: &[Document]) -> Result<Uploads> {
        let mut uploads = Uploads::default();
        let exported = results.roster.and_then(|it| Some((it, it.system?)));
        if let Some((roster, system)) = exported {
            uploads.add_import(results, roster, system, target);
        }
        // One zip can go to only one system, so it is the roster's, or else the most used.
        let uses = |system: &&dyn System| {
            let uploads = results
                .class
                .iter()
                .flat_map(|it| &it.entry.submission.hand_in.upload);
            uploads
                .filter(|upload| upload.system == system.name())
                .count()
        };
        let most_used = SYSTEMS
            .into_iter()
            .max_by_key(uses)
            .filter(|it| uses(it) > 0);
        let system = exported.map(|(_, system)| system).filter(|it| uses(it) > 0);
        if let Some(system) = system.or(most_used) {
            if let (None, Some(gradebook)) = (exported, system.gradebook()) {
                let (name, export) = (system.name(), gradebook.export());
                let advice =
                    format!("For a gradebook import, give {name}'s {export} as the roster.");
                uploads.remarks.push(advice);
            }
            uploads.add_feedback(results, system, letters)?;
        }
        Ok(uploads)
    }

    fn add_import(
        &mut self,
        results: &Results,
        roster: &Roster,
        system: &dyn System,
        target: Target,
    ) {
        let gradebook = system.gradebook().expect("it exported the roster");
        let file = import_file(system);
        let most = results
            .class
            .iter()
            .map(|it| it.score.max)
            .fold(0.0, f64::max);
        let column = match target {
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
                let note = format!("it was not written, as the roster {cause}");
                return self.notes.push((file, note));
            }
        };
        let max = column.max.filter(|&max| max > 0.0).unwrap_or(most);
        column.max = Some(max);

        let mut grades = Vec::new();
        for (at, student) in roster.students.iter().enumerate() {
            match counted(&results.class, at) {
                Ok(Some(graded)) => grades.push(grade(student, graded, max)),
                Ok(None) => {}
                Err(ids) => self.notes.push((
                    student.name.clone(),
                    format!(
                        "is left out of {file}, as {ids} give different grades; grade again without \
                         all but one, or make them agree in marks.csv"
                    ),
                )),
            }
        }
        let place = match column.at {
            Some(_) => format!("`{}`", column.heading),
            None => format!("the new column `{}`", column.heading),
        };
        self.remarks.push(format!(
            "{file} has grades for {} of {} students, under {place}, out of {max}.",
            grades.len(),
            roster.students.len()
        ));
        let is_other =
            |it: &&Grade| number(it.row.cell(column.at)).is_some_and(|old| old != it.points);
        if let count @ 1.. = grades.iter().filter(is_other).count() {
            let note = format!(
                "grades under {place} that it would change: {count}; check that this is the right column"
            );
            self.notes.push((file.clone(), note));
        }
        let import = gradebook.import(&roster.sheet, &column, &grades);
        self.files.insert(file, import.into());
    }

    fn add_feedback(
        &mut self,
        results: &Results,
        system: &dyn System,
        letters: &[Document],
    ) -> Result<()> {
        let roster = results.roster.filter(|it| it.is_from(system.name()));
        let (mut entries, mut left_out) = (Files::new(), Vec::new());
        for (graded, letter) in results.class.iter().zip(letters) {
            let hand_in = &graded.entry.submission.hand_in;
            let Some(upload) = hand_in
                .upload
                .as_ref()
                .filter(|it| it.system == system.name())
            else {
                left_out.push(graded.entry.id());
                continue;
            };
            // Somebody who is only named in it may have a letter for work of their own.
            let students = roster.map(|roster| {
                let members = graded.entry.team.members.iter().filter_map(|member| {
                    let claims = claims(&results.class, member.student?);
                    let is_theirs = claims.iter().any(|it| std::ptr::eq(*it, graded));
                    (member.is_owner || is_theirs).then_some(&roster.students[member.student?])
                });
                members.map(|it| (&*it.name, &*it.record.account)).collect()
            });
            let files = system.feedback(&Delivery {
                upload,
                downloaded: &hand_in.downloaded,
                students,
                letter: &letter.to_text(),
            })?;
            if files.is_empty() {
                left_out.push(graded.entry.id());
            }
            entries.extend(files);
        }
        if !entries.is_empty() {
            let mut remark = format!("{FEEDBACK_ZIP} is ready for {}.", system.name());
            if !left_out.is_empty() {
                remark += &format!(" It has no way to reach {}.", left_out.join(", "));
            }
            self.remarks.push(remark);
            self.files.insert(FEEDBACK_ZIP.into(), zipped(&entries)?);
        }
        Ok(())
    }
}

/// The graded submissions that the roster's `student` handed in, or else those that name them.
fn claims<'a, 'b>(class: &'a [Graded<'b>], student: usize) -> Vec<&'a Graded<'b>> {
    let with = |is_owner: bool| {
        let has_them = |graded: &&Graded| {
            let mut members = graded.entry.team.members.iter();
            members.any(|it| it.student == Some(student) && it.is_owner == is_owner)
        };
        let graded = class.iter().filter(has_them);
        graded
            .filter(|graded| graded.has_grade())
            .collect::<Vec<_>>()
    };
    Some(with(true))
        .filter(|own| !own.is_empty())
        .unwrap_or_else(|| with(false))
}

/// The submission whose grade is the `student`'s, or the names of several that disagree.
fn counted<'a, 'b>(
    class: &'a [Graded<'b>],
    student: usize,
) -> Result<Option<&'a Graded<'b>>, String> {
    let mut claims = claims(class, student);
    claims.retain(|graded| graded.score.max > 0.0);
    let points = |graded: &Graded| (graded.score.total, graded.score.max);
    if claims
        .windows(2)
        .all(|two| points(two[0]) == points(two[1]))
    {
        return Ok(claims.first().copied());
    }
    let ids: Vec<&str> = claims.iter().map(|graded| graded.entry.id()).collect();
    Err(ids.join(" and "))
}

/// Groups may have had different parts, but a column has one maximum.
fn grade<'a>(student: &'a Student, graded: &Graded, max: f64) -> Grade<'a> {
    let score = &graded.score;
    let points = feedback::points(score).map(|(name, points)| format!("{name}: {points}"));
    let lines: Vec<String> = feedback::opening(graded)
        .into_iter()
        .chain(points)
        .collect();
    Grade {
        row: &student.row,
        points: rounded(score.total * max / score.max),
        remarks: lines.join("\n"),
    }
}
