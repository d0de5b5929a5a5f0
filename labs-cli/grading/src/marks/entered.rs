//! What the instructor has entered for one submission, and whether it was for this work.
//!
//! A row records the version of the work that it shows. When that changes under a mark, the mark is
//! held: the row's flag lists it as `name=value@version`, and it does not count until the value is
//! changed, the flag is cleared, or that version comes back.

use std::collections::BTreeMap;

use labs_course::Course;
use labs_files::fingerprint;
use labs_files::text::{one_line, printable};
use labs_gradebook::sheet::{Row, number};

use super::columns::{ADJUSTMENT, COMMENT, Columns};
use crate::entry::{Entry, marked_questions};
use crate::folder::MARKS_FILE;
use crate::identity::Version;

#[derive(Debug, Default)]
pub(crate) struct Entered {
    /// The mark for each question, and the override for each part.
    pub points: BTreeMap<String, f64>,
    pub adjustment: Option<f64>,
    pub reason: String,
    pub comment: String,
    /// The comment on each question's answer.
    pub comments: BTreeMap<String, String>,
    /// The names of the entries that were made for other work, and do not count.
    pub held: Vec<String>,
}

/// After a question's name, this stands for the comment on its answer.
const ITS_COMMENT: &str = "-comment";

/// A larger adjustment is a typing mistake, whatever the course.
const LARGEST_ADJUSTMENT: f64 = 1000.0;

const CHANGED_ELSEWHERE: &str =
    "The work has changed, but not what you marked, so the marks count.";

/// The flag of a row with these entries held, each as `name=value@version`.
fn held_flag(listed: &[&str]) -> String {
    let names = listed.iter().filter_map(|it| it.split('=').next());
    format!(
        "Not counted: the work has changed since you entered {}. Enter a new value, or clear this \
         cell to keep the old. Held: {}",
        Vec::from_iter(names).join(", "),
        listed.join(" ")
    )
}

/// The entries that a `flag` holds, without whatever was typed around them.
fn held_in(flag: &str) -> Vec<&str> {
    let list = flag.split_once("Held:").map_or("", |(_, list)| list);
    let entries = list.split_whitespace().filter_map(|word| {
        let start = word.find('@').filter(|&at| word[..at].contains('='))? + 1;
        let length = word[start..].find(|c: char| !c.is_ascii_alphanumeric());
        Some(&word[..length.map_or(word.len(), |length| start + length)])
    });
    entries.collect()
}

/// What a run wrote into a cell that now says `flag`, if a run wrote anything there.
pub(super) fn own_flag(flag: &str) -> String {
    match &held_in(flag)[..] {
        [] => CHANGED_ELSEWHERE.into(),
        listed => held_flag(listed),
    }
}

pub(super) struct Reading {
    pub entered: Entered,
    /// What the row's flag is to say.
    pub flag: String,
    /// What the summary is to say.
    pub notes: Vec<String>,
    /// Each cell that cannot be read: its column, and what is wrong with it.
    pub problems: Vec<(usize, String)>,
}

/// Sorts a row's entries into those that count and those that are held.
struct Holds<'a> {
    /// What the row's flag held before this run.
    listed: Vec<&'a str>,
    shown: &'a Version,
    current: &'a Version,
    /// Each name, and how the flag lists it.
    held: Vec<(String, String)>,
}

impl Holds<'_> {
    /// Tells whether `value`, under `name`, was entered for the work as it is now.
    fn counts(&mut self, name: &str, value: &str) -> bool {
        let print = |version: &Version| match name {
            COMMENT | ADJUSTMENT => fingerprint::short([version.to_string()]),
            _ => version
                .of(name.strip_suffix(ITS_COMMENT).unwrap_or(name))
                .into(),
        };
        let listed = format!("{name}={value}@");
        let mut words = self.listed.iter();
        let held_for = words.find_map(|word| word.strip_prefix(&listed));
        let given_for = held_for.map_or_else(|| print(self.shown), String::from);
        let counts = given_for == print(self.current);
        if !counts {
            self.held.push((name.into(), listed + &given_for));
        }
        counts
    }
}

impl Reading {
    pub fn of(course: &Course, row: &Row, columns: &Columns, entry: &Entry) -> Reading {
        let current = &entry.snapshot.version;
        let shown = match &*row.cells[columns.version] {
            "" => current.clone(),
            text => Version::parse(text),
        };
        let mut holds = Holds {
            listed: held_in(&row.cells[columns.flag]),
            shown: &shown,
            current,
            held: Vec::new(),
        };
        let (mut entered, mut notes, mut problems) = (Entered::default(), Vec::new(), Vec::new());

        let parts = entry.team.parts.iter().map(|part| &part.name);
        let questions = course.questions_for(&entry.team.parts).into_iter();
        let counted: Vec<&String> = parts.chain(questions.map(|it| &it.name)).collect();
        for item in columns
            .items
            .iter()
            .filter(|it| !row.cells[it.at].is_empty())
        {
            let (text, name, max) = (&row.cells[item.at], &item.name, item.max);
            let Some(mark) = number(text).filter(|mark| (0.0..=max).contains(mark)) else {
                let text = one_line(text);
                let problem = format!(
                    "`{text}` is not a mark for {name}; write 0 to {max}, or leave it empty"
                );
                problems.push((item.at, problem));
                continue;
            };
            if !counted.contains(&name) {
                notes.push(format!(
                    "its mark for {name} is ignored, because that is not assigned to it"
                ));
            }
            if holds.counts(name, &mark.to_string()) && counted.contains(&name) {
                entered.points.insert(name.clone(), mark);
            }
        }
        let [adjustment, reason, comment] =
            [columns.adjustment, columns.reason, columns.comment].map(|at| &row.cells[at]);
        let points = number(adjustment).filter(|it| it.abs() <= LARGEST_ADJUSTMENT);
        if points.is_none() && !adjustment.is_empty() {
            let problem = format!(
                "`{}` is not an adjustment; write points to add, like 2 or -1.5, and at most \
                 {LARGEST_ADJUSTMENT}",
                one_line(adjustment)
            );
            problems.push((columns.adjustment, problem));
        }
        if points.is_some_and(|it| holds.counts(ADJUSTMENT, &it.to_string())) {
            (entered.adjustment, entered.reason) = (points, one_line(reason));
        }
        match (points.is_some_and(|it| it != 0.0), reason.is_empty()) {
            (true, true) => notes.push(format!("its adjustment has no Reason in {MARKS_FILE}")),
            (false, false) => notes.push(format!(
                "its Reason in {MARKS_FILE} is not shown to the student, as it has no adjustment; to \
                 show it, put it under `{COMMENT}`"
            )),
            _ => {}
        }
        // A spreadsheet may save the lines and spaces of a comment in its own way.
        let words = |comment: &str| fingerprint::short(comment.split_whitespace());
        if !comment.is_empty() && holds.counts(COMMENT, &words(comment)) {
            entered.comment = printable(comment);
        }
        let marked = marked_questions(course, &entry.team.parts);
        let comments = columns
            .comments
            .iter()
            .map(|(name, at)| (name, &row.cells[*at]));
        for (name, comment) in comments.filter(|(_, comment)| !comment.is_empty()) {
            if marked.iter().all(|question| question.name != *name) {
                notes.push(format!(
                    "its comment on {name} is not shown to the student, because that question is not assigned to it"
                ));
            }
            if holds.counts(&format!("{name}{ITS_COMMENT}"), &words(comment)) {
                entered.comments.insert(name.clone(), printable(comment));
            }
        }

        let (names, listed): (Vec<_>, Vec<_>) = holds.held.into_iter().unzip();
        let mut flag = String::new();
        if !names.is_empty() {
            notes.push(format!(
                "the work has changed since you entered {}, so that does not count; in \
                 {MARKS_FILE}, enter a new value, or clear the cell under `Needs a decision` to \
                 keep the old",
                names.join(", ")
            ));
            flag = held_flag(&Vec::from_iter(listed.iter().map(String::as_str)));
            entered.held = names;
        } else if shown != *current && !entered.points.is_empty() {
            flag = CHANGED_ELSEWHERE.into();
            notes.push("the work has changed, but not what you marked, so the marks count".into());
        }
        Reading {
            entered,
            flag,
            notes,
            problems,
        }
    }
}
