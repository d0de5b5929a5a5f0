//! The points of the whole class: `grades.json` for programs, and `grades.csv` for people.

use std::collections::BTreeSet;

use labs_files::text::printable;
use labs_gradebook::moment::Moment;
use labs_gradebook::sheet::to_csv;
use serde::Serialize;

use crate::credit::Credit;
use crate::earlier::GRADES_FORMAT;
use crate::entry::marked_questions;
use crate::points::rounded;
use crate::results::{Graded, Results, Score};
use crate::team::Role;

const UNDECIDED: &str = "needs a decision; see the summary";

#[derive(Serialize)]
struct Grades<'a> {
    format: u32,
    submissions: Vec<Listed<'a>>,
    missing: Vec<&'a str>,
    uploads: &'a [&'a String],
    left_out: Vec<LeftOut<'a>>,
}

#[derive(Serialize)]
struct LeftOut<'a> {
    student: &'a str,
    reason: &'a str,
}

#[derive(Serialize)]
struct Listed<'a> {
    name: String,
    id: &'a str,
    identity: String,
    source: &'a str,
    students: Vec<&'a str>,
    uncredited: Vec<&'a str>,
    late: bool,
    submitted: &'a Option<Moment>,
    days_late: Option<u32>,
    unreadable: Option<&'a str>,
    notes: Vec<String>,
    #[serde(flatten)]
    score: &'a Score,
    feedback: &'a str,
}

/// `pages` are the paths of the letters, and `uploads` the files for the course system.
pub(super) fn json(
    results: &Results,
    pages: &[String],
    uploads: &[&String],
    left_out: &[(String, String)],
) -> String {
    let listed = results.class.iter().zip(pages).map(|(graded, page)| {
        let entry = &graded.entry;
        let uncredited = entry.team.members.iter().filter(|it| !it.gets_grade());
        Listed {
            name: entry.team.name(),
            id: entry.id(),
            identity: entry.snapshot.identity.to_string(),
            source: &entry.submission.hand_in.source,
            students: entry.team.credited().map(|it| &*it.name).collect(),
            uncredited: uncredited.map(|it| &*it.name).collect(),
            late: graded.lateness.is_late,
            submitted: &graded.lateness.submitted,
            days_late: graded.lateness.days,
            unreadable: graded.unreadable(),
            notes: graded.notes().iter().map(|note| printable(note)).collect(),
            score: &graded.score,
            feedback: page,
        }
    });
    let grades = Grades {
        format: GRADES_FORMAT,
        submissions: listed.collect(),
        missing: results.missing(),
        uploads,
        left_out: Vec::from_iter(
            left_out
                .iter()
                .map(|(student, reason)| LeftOut { student, reason }),
        ),
    };
    serde_json::to_string_pretty(&grades).expect("grades are only text and numbers")
}

/// A column that `grades.csv` has only if somebody has something in it.
type Extra = (&'static str, fn(&Graded) -> Option<String>);

const EXTRAS: [Extra; 4] = [
    ("Submitted", |it| {
        Some(it.lateness.submitted.as_ref()?.to_string())
    }),
    ("Days late", |it| Some(it.lateness.days?.to_string())),
    ("Late penalty", |it| unless_zero(it.score.late_penalty)),
    ("Adjustment", |it| unless_zero(it.score.adjustment)),
];

fn unless_zero(points: f64) -> Option<String> {
    (points != 0.0).then(|| points.to_string())
}

/// A row for each student of each submission, and then for those with none.
pub(super) fn csv(results: &Results) -> String {
    let questions = marked_questions(results.course, results.parts);
    let items = results.parts.iter().map(|part| &*part.name);
    let items: Vec<&str> = items.chain(questions.iter().map(|it| &*it.name)).collect();
    let mut extras = EXTRAS.to_vec();
    extras.retain(|(_, cell)| results.class.iter().any(|graded| cell(graded).is_some()));

    let mut headings = vec!["Student", "ID", "Submission", "Late"];
    headings.extend(&items);
    headings.extend(["Bonus", "Total", "Out of", "Notes"]);
    let notes_column = headings.len() - 1;
    headings.extend(extras.iter().map(|(heading, _)| heading));
    let mut rows: Vec<Vec<String>> = vec![headings.iter().map(|it| it.to_string()).collect()];

    for graded in &results.class {
        let score = &graded.score;
        let points = |name: &&str| {
            let part = score.parts.iter().find(|part| part.name == *name);
            let written = || score.written.iter().find(|it| it.name == *name)?.points;
            part.map(|part| part.points).or_else(written)
        };
        let bonus = rounded(score.parts.iter().map(|part| part.bonus).sum());
        let numbers = items
            .iter()
            .map(points)
            .chain([bonus, score.total, score.max].map(Some));
        let cause = graded.unreadable().map(|it| format!("unreadable: {it}"));
        let notes: Vec<String> = cause.into_iter().chain(graded.notes()).collect();

        let late = if graded.lateness.is_late { "late" } else { "" };
        let mut cells: Vec<String> = vec![graded.entry.id().into(), late.into()];
        cells.extend(numbers.map(|it| it.map(|it| it.to_string()).unwrap_or_default()));
        cells.push(notes.join("; "));
        cells.extend(
            extras
                .iter()
                .map(|(_, cell)| cell(graded).unwrap_or_default()),
        );
        for member in graded.entry.team.credited() {
            let row =
                rows.push_mut([&[member.name.clone(), member.id.clone()], &cells[..]].concat());
            if member.role == Role::Contested {
                row[notes_column] = [&notes[..], &[UNDECIDED.into()]].concat().join("; ");
            }
        }
        if graded.entry.team.credited().next().is_none() {
            rows.push([&[String::new(), String::new()], &cells[..]].concat());
        }
    }
    let members = results.class.iter().flat_map(|it| it.entry.team.credited());
    let credited: BTreeSet<usize> = members.filter_map(|it| it.student).collect();
    let students = results
        .roster
        .iter()
        .flat_map(|it| &it.students)
        .enumerate();
    for (at, student) in students.filter(|(at, _)| !credited.contains(at)) {
        let note = match results.credits[at] {
            Credit::Missing => "did not submit",
            _ => UNDECIDED,
        };
        let row = rows.push_mut(vec![String::new(); headings.len()]);
        (row[0], row[notes_column]) = (student.name.clone(), note.into());
    }
    to_csv(&rows)
}
