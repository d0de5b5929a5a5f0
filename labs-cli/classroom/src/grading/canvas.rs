//! `canvas.csv`: the grades, in the form that the Canvas gradebook imports.

use super::results::Score;
use super::sheet::{key, to_csv};
use super::{Graded, Grader};

/// The columns by which Canvas knows a student.
const IDENTITY: [&str; 7] = [
    "student",
    "id",
    "sis user id",
    "sis login id",
    "integration id",
    "root account",
    "section",
];

/// The import, if the roster is an export from Canvas.
///
/// A student who is in several submissions gets the best that they handed in themselves, or else
/// the best that names them. One who is in none that could be read gets an empty cell.
pub(super) fn import(grader: &Grader, class: &[Graded], scores: &[Score]) -> Option<Vec<u8>> {
    let roster = grader.roster.as_ref()?;
    let headings = &roster.sheet.headings;
    let columns: Vec<usize> = (0..headings.len())
        .filter(|&at| IDENTITY.contains(&&*key(&headings[at])))
        .collect();
    for required in [
        &["student"][..],
        &["id"],
        &["section", "sis user id", "sis login id"],
    ] {
        roster.sheet.column(required)?;
    }
    let row = |cells: &[String], last: String| {
        columns
            .iter()
            .map(|&at| cells[at].clone())
            .chain([last])
            .collect::<Vec<_>>()
    };

    let titles: Vec<&str> = grader
        .course
        .labs_of(&grader.parts)
        .iter()
        .map(|lab| &*lab.title)
        .collect();
    let most = scores.iter().map(|score| score.max).fold(0.0, f64::max);
    let mut possible = row(&vec![String::new(); headings.len()], most.to_string());
    possible[0] = "Points Possible".into();
    let mut rows = vec![row(headings, titles.join(" + ")), possible];

    for (index, student) in roster.students.iter().enumerate() {
        let claims = class.iter().zip(scores).filter_map(|(graded, score)| {
            let member = graded
                .team
                .members
                .iter()
                .find(|member| member.student == Some(index))?;
            score
                .unreadable
                .is_none()
                .then_some((member.is_owner, score))
        });
        let best = claims.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total.total_cmp(&b.1.total)));
        // Groups may have had different parts, but an assignment has one number of points.
        let scaled = best
            .filter(|(_, score)| score.max > 0.0)
            .map(|(_, score)| score.total * most / score.max);
        rows.push(row(
            &student.cells,
            scaled
                .map(|points| super::rounded(points).to_string())
                .unwrap_or_default(),
        ));
    }
    Some(to_csv(&rows))
}
