//! How the class did as a whole, and what needs the instructor's attention.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use labs_course::{Part, Result};
use labs_document::{Block, Document};

use super::Context;
use crate::earlier::Earlier;
use crate::folder::{ALIKE_FILE, MARKS_FILE, REPORT_FILE, base_of};
use crate::late::in_days;
use crate::results::{Graded, Results};

const TESTS_SHOWN: usize = 10;
const PAIRS_SHOWN: usize = 30;

type Rows = Vec<(String, String)>;

/// The outcome of a grading run, for the instructor.
#[derive(Debug)]
pub struct Summary {
    pub(super) remarks: Vec<String>,
    pub(super) parts: Table,
    pub(super) failures: Table,
    /// What the instructor may have to act on.
    pub(super) attention: Vec<Table>,
    folder: PathBuf,
    /// Sentences on this run alone, which no file holds.
    asides: Vec<String>,
}

#[derive(Debug)]
pub(super) struct Table {
    pub title: String,
    pub headings: [&'static str; 2],
    pub rows: Rows,
}

impl Summary {
    pub(super) fn new(results: &Results, context: &Context) -> Result<Summary> {
        let (class, folder) = (&results.class, context.folder);
        let (moved, dropped) = changes(class, &folder.earlier, &base_of(&folder.path)?);
        let mut remarks = remarks(results);
        if dropped > 0 {
            remarks.push(format!(
                "Submissions of the last run that are not in this one: {dropped}. Their marks are kept."
            ));
        }
        remarks.extend(context.remarks.iter().cloned());

        let each = |cell: &dyn Fn(&Graded) -> Vec<String>| -> Rows {
            let rows = |it: &Graded| {
                let id = it.entry.id().to_string();
                cell(it).into_iter().map(move |cell| (id.clone(), cell))
            };
            class.iter().flat_map(rows).collect()
        };
        let unreadable = each(&|it| Vec::from_iter(it.unreadable().map(String::from)));
        let late = each(&|it| Vec::from_iter(late_note(it)));
        let mut worth_a_look = each(&|it| it.notes());
        worth_a_look.extend(context.notes.iter().cloned());
        worth_a_look.extend(roster_notes(results));
        let missing = results.missing().into_iter();
        let mut absence = "did not submit".to_string();
        let (mut file, mut left_out, mut changed) = ("", Rows::new(), Rows::new());
        if let Some(import) = &context.import {
            (file, left_out, changed) = (
                &import.file,
                import.left_out.clone(),
                import.changes.clone(),
            );
            absence += &format!(", so is left out of {file}; use --add for late work");
        }
        let missing = missing.map(|name| (name.into(), absence.clone()));
        let decisions = results.decisions.iter();
        let decisions = decisions.map(|it| (it.student.clone(), it.question.clone()));
        let decisions = decisions.filter(|row| !left_out.contains(row)).collect();
        let alike = results
            .similar_pairs
            .pairs
            .iter()
            .take(PAIRS_SHOWN)
            .cloned();

        let ids = class.iter().map(|graded| graded.entry.id());
        let names: BTreeMap<&str, &String> = ids.zip(&results.names).collect();
        let [unreadable, worth_a_look, moved, late] =
            [unreadable, worth_a_look, moved, late].map(|rows| {
                let named = |(id, note): (String, String)| {
                    (
                        names.get(&*id).map_or(id.clone(), |it| it.to_string()),
                        note,
                    )
                };
                rows.into_iter().map(named).collect()
            });

        let table = |title: &str, headings, rows| Table {
            title: title.into(),
            headings,
            rows,
        };
        let mut attention = vec![
            table("Could not be read", ["Who", "Cause"], unreadable),
            table("Needs a decision", ["Student", "Question"], decisions),
            table(
                &format!("Left out of {file}"),
                ["Student", "Reason"],
                left_out,
            ),
            table(
                &format!("Grades that {file} would change"),
                ["Student", "Grade"],
                changed,
            ),
            table("Worth a look", ["Who", "Note"], worth_a_look),
            table("Grades that changed", ["Who", "Total"], moved),
            table("Most similar", ["Who", "Alike in"], alike.collect()),
            table("Late", ["Who", "How late"], late),
            table("Missing", ["Student", "Note"], missing.collect()),
        ];
        attention.retain(|table| !table.rows.is_empty());
        Ok(Summary {
            remarks,
            parts: table("Parts", ["Part", "Results"], part_results(results)),
            failures: table(
                "Tests that failed most often",
                ["Test", "Failed by"],
                hardest_tests(class),
            ),
            attention,
            folder: folder.path.clone(),
            asides: Vec::new(),
        })
    }

    /// Adds a sentence for the terminal.
    pub(crate) fn tell(&mut self, aside: String) {
        self.asides.push(aside);
    }

    pub(super) fn document(&self) -> Document {
        let mut blocks: Vec<_> = self.remarks.iter().cloned().map(Block::Paragraph).collect();
        let tables = [&self.parts, &self.failures]
            .into_iter()
            .chain(&self.attention);
        for table in tables.filter(|table| !table.rows.is_empty()) {
            blocks.push(Block::Subheading(table.title.clone()));
            blocks.push(Block::table(table.headings, table.rows.iter().cloned()));
        }
        Document::titled("Class summary", blocks)
    }
}

fn remarks(results: &Results) -> Vec<String> {
    let class = &results.class;
    let readable = class.iter().filter(|it| it.unreadable().is_none()).count();
    let mut remarks = vec![format!("Graded {readable} of {} submissions.", class.len())];
    let written = class.iter().flat_map(|graded| &graded.score.written);
    if let count @ 1.. = written
        .filter(|it| it.answered && it.points.is_none())
        .count()
    {
        remarks.push(format!(
            "Written answers still to mark: {count}. Each is beside its cell in {MARKS_FILE}; fill \
             those in, and grade again."
        ));
    }
    let untimed = class.iter().filter(|it| it.lateness.submitted.is_none());
    if let (Some(_), count @ 1..) = (&results.deadline, untimed.count()) {
        remarks.push(format!(
            "Submissions with no time recorded by a course system: {count}. The deadline cannot be \
             applied to them, and they get no late penalty; use Adjustment in {MARKS_FILE}."
        ));
    }
    if let count @ 1.. = results.similar_pairs.pairs.len() {
        remarks.push(format!(
            "Pairs of similar submissions: {count}. {ALIKE_FILE} shows them side by side. That is \
             evidence for you to judge, not proof, and it has changed no grade."
        ));
    }
    remarks
}

fn late_note(graded: &Graded) -> Option<String> {
    let lateness = &graded.lateness;
    let mut note = match (&lateness.submitted, lateness.days) {
        (Some(time), Some(0)) if lateness.extension.is_some() => format!("on time at {time}"),
        _ if !lateness.is_late => return None,
        (Some(time), Some(days)) => format!("{} late at {time}", in_days(days)),
        (Some(time), None) => format!("flagged as late, at {time}"),
        (None, _) if graded.has_open_penalty() => {
            "it has only a late flag and no time; enter any penalty as an Adjustment".into()
        }
        (None, _) => "flagged as late".into(),
    };
    if graded.score.late_penalty > 0.0 {
        note += &format!(", which costs {}", graded.score.late_penalty);
    }
    note.extend(lateness.extension.iter().map(|it| format!("; {it}")));
    Some(note)
}

/// Whose total differs from the last run's, and how many of that run's submissions are gone.
fn changes(class: &[Graded], earlier: &Earlier, base: &Path) -> (Rows, usize) {
    let found = earlier.find(&Vec::from_iter(class.iter().map(|it| &it.entry)), base);
    let mut moved = Rows::new();
    for (graded, old) in class.iter().zip(&found) {
        let now = graded.score.total;
        if let Some(was) = old
            .map(|at| earlier.submissions[at].total)
            .filter(|&was| was != now)
        {
            moved.push((graded.entry.id().into(), format!("from {was} to {now}")));
        }
    }
    (moved, earlier.unmatched(&found).len())
}

fn roster_notes(results: &Results) -> Rows {
    let Some(roster) = results.roster else {
        return Rows::new();
    };
    let mut notes: Rows = roster
        .notes()
        .into_iter()
        .map(|it| ("the roster".into(), it))
        .collect();
    if results.deadline.is_none() && roster.students.iter().any(|it| it.extension.is_some()) {
        notes.push((
            "the roster".into(),
            "its extensions are ignored without --due".into(),
        ));
    }
    for entry in results.class.iter().map(|graded| &graded.entry) {
        let mut students = entry.team.members.iter().filter_map(|it| it.student);
        if students.any(|at| roster.students[at].record.is_draft) {
            notes.push((
                entry.id().into(),
                "it is a draft, which was never submitted".into(),
            ));
        }
    }
    notes
}

fn part_results(results: &Results) -> Rows {
    let row = |part: &&Part| {
        let counts = results.tally(part).into_iter();
        let counts = Vec::from_iter(counts.map(|(result, count)| format!("{count} {result}")));
        (!counts.is_empty()).then(|| (part.name.clone(), counts.join(", ")))
    };
    results.parts.iter().filter_map(row).collect()
}

fn hardest_tests(class: &[Graded]) -> Rows {
    let mut tallies: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    let results = class.iter().flat_map(|graded| &graded.tested);
    for outcome in results.flat_map(|result| &result.outcomes) {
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

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.document().to_text())?;
        for aside in &self.asides {
            writeln!(f, "{aside}")?;
        }
        let folder = self.folder.display();
        write!(
            f,
            "The grades and the feedback are in {folder}; start with {REPORT_FILE}"
        )
    }
}
