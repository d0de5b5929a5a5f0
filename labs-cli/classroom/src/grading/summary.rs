//! How the class did as a whole, and what needs the instructor's attention.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use super::marks::Marks;
use super::results::Score;
use super::{Graded, Grader};
use crate::harness::outcome::Status;
use crate::page::{Block, Document};

const TESTS_SHOWN: usize = 10;

/// The outcome of a grading run, for the instructor.
#[derive(Debug)]
pub struct Summary {
    pub(super) document: Document,
    /// The students on the roster who are in no submission.
    pub(super) missing: Vec<String>,
    folder: PathBuf,
}

impl Summary {
    pub(super) fn new(
        grader: &Grader,
        class: &[Graded],
        scores: &[Score],
        marks: &Marks,
        folder: &Path,
    ) -> Summary {
        let members = || class.iter().flat_map(|graded| &graded.team.members);
        let students = grader
            .roster
            .iter()
            .flat_map(|roster| roster.students.iter().enumerate());
        let missing =
            students.filter(|(index, _)| members().all(|member| member.student != Some(*index)));
        let missing: Vec<String> = missing.map(|(_, student)| student.name.clone()).collect();

        let readable = scores
            .iter()
            .filter(|score| score.unreadable.is_none())
            .count();
        let unmarked = scores
            .iter()
            .flat_map(|score| &score.written)
            .filter(|it| it.answered && it.points.is_none());
        let mut blocks = vec![Block::Paragraph(format!(
            "Graded {readable} of {} submissions.",
            scores.len()
        ))];
        if let count @ 1.. = unmarked.count() {
            let advice = "Read answers.md, fill in marks.csv, and grade again.";
            blocks.push(Block::Paragraph(format!(
                "Written answers still to mark: {count}. {advice}"
            )));
        }

        let unreadable = scores
            .iter()
            .filter_map(|score| Some((score.id.into(), score.unreadable?.into())));
        let notes = scores.iter().flat_map(|score| {
            score
                .notes
                .iter()
                .map(|note| (score.id.into(), note.clone()))
        });
        let orphans = marks.orphans(class).into_iter();
        let orphans = orphans.map(|id| {
            (
                id.into(),
                "its marks are unused, as no submission has this name; if it was renamed, move them to the new row of marks.csv".into(),
            )
        });
        let late = scores
            .iter()
            .filter(|score| score.late)
            .map(|score| (score.id.into(), score.name.clone()));
        let absent = missing
            .iter()
            .map(|name| (name.clone(), "did not submit".into()));
        for (title, headings, rows) in [
            ("Parts", ["Part", "Results"], part_results(grader, scores)),
            (
                "Tests that most failed",
                ["Test", "Failed by"],
                hardest_tests(class),
            ),
            (
                "Could not be read",
                ["Submission", "Cause"],
                unreadable.collect(),
            ),
            (
                "Worth a look",
                ["Who", "Note"],
                notes.chain(named_twice(class)).chain(orphans).collect(),
            ),
            ("Late", ["Submission", "Students"], late.collect()),
            ("Missing", ["Student", "Note"], absent.collect()),
        ] {
            if !rows.is_empty() {
                blocks.extend([
                    Block::Subheading(title.into()),
                    Block::table(headings, rows.into_iter()),
                ]);
            }
        }
        Summary {
            document: Document::titled("Class summary", blocks),
            missing,
            folder: folder.into(),
        }
    }
}

type Rows = Vec<(String, String)>;

fn part_results(grader: &Grader, scores: &[Score]) -> Rows {
    let mut rows = Rows::new();
    for part in &grader.parts {
        let readable = scores.iter().filter(|score| score.unreadable.is_none());
        let results = readable
            .flat_map(|score| &score.parts)
            .filter(|result| result.name == part.name);
        let mut statuses: Vec<Status> = results.map(|result| result.status).collect();
        statuses.sort_by_key(|status| *status as u8);
        let counts = statuses
            .chunk_by(|a, b| a == b)
            .map(|same| format!("{} {}", same.len(), same[0].in_words()));
        if !statuses.is_empty() {
            rows.push((part.name.clone(), counts.collect::<Vec<_>>().join(", ")));
        }
    }
    rows
}

fn hardest_tests(class: &[Graded]) -> Rows {
    let mut tallies: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for outcome in class
        .iter()
        .flat_map(|graded| &graded.parts)
        .flat_map(|grade| &grade.outcomes)
    {
        let (failed, run) = tallies.entry(&outcome.test).or_default();
        *failed += usize::from(!outcome.passed());
        *run += 1;
    }
    let mut tallies: Vec<_> = tallies
        .into_iter()
        .filter(|(_, (failed, _))| *failed > 0)
        .collect();
    tallies.sort_by_key(|(_, (failed, _))| Reverse(*failed));
    let row = |&(test, (failed, run)): &(&str, _)| {
        (test.into(), format!("{failed} of the {run} that ran it"))
    };
    tallies.iter().take(TESTS_SHOWN).map(row).collect()
}

fn named_twice(class: &[Graded]) -> Rows {
    let mut places: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for graded in class {
        for member in &graded.team.members {
            places
                .entry((&member.name, member.student))
                .or_default()
                .push(&graded.submission.id);
        }
    }
    let twice = places.into_iter().filter(|(_, ids)| ids.len() > 1);
    twice
        .map(|((name, _), ids)| {
            (
                name.clone(),
                format!("is in several submissions: {}", ids.join(", ")),
            )
        })
        .collect()
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}\nThe grades and the feedback are in {}",
            self.document.to_text(),
            self.folder.display()
        )
    }
}
