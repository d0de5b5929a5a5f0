//! Saves what the instructor typed into a cell that each run fills in, by moving it to `Notes`.

use std::collections::{BTreeMap, BTreeSet};

use labs_course::Course;
use labs_files::fingerprint;
use labs_files::text::one_line;
use labs_gradebook::sheet::{Row, Sheet, number};

use super::columns::{Columns, NOTES, require};
use super::entered::own_flag;
use super::{is_model, model_answers, shortened};
use crate::earlier::Earlier;
use crate::entry::Entry;
use crate::folder::MARKS_FILE;
use crate::identity::{Identity, Version};

/// Moves such text on each row that is about to be filled in or dropped, and gives a word on each.
/// `found` has the row of each of `class`.
pub(super) fn save(
    sheet: &mut Sheet,
    columns: &Columns,
    course: &Course,
    class: &[Entry],
    found: &[Option<usize>],
    shown: &Shown,
) -> Vec<(String, String)> {
    let mut notes = Vec::new();
    let rows = found.iter().zip(class);
    let by_row = BTreeMap::from_iter(rows.filter_map(|(at, entry)| Some(((*at)?, entry))));
    let by_id = BTreeMap::from_iter(class.iter().map(|entry| (entry.id(), entry)));
    for at in 0..sheet.rows.len() {
        let row = &sheet.rows[at];
        let heir = || {
            let heir = by_id.get(&*row.cells[columns.submission]);
            heir.filter(|_| !columns.has_entries(row))
        };
        let (who, typed) = match by_row.get(&at).or_else(heir) {
            Some(entry) => (entry.id(), shown.typed_in(row, columns, entry)),
            None if is_model(row, columns) => {
                let answers = model_answers(columns, course).into_iter();
                let typed = answers.map(|(at, model)| (at, beyond(&row.cells[at], &[&model])));
                (MARKS_FILE, typed.collect())
            }
            None => continue,
        };
        for (column, text) in typed.into_iter().filter(|(_, text)| !text.is_empty()) {
            let heading = sheet.headings[column].clone();
            let place = require(sheet, NOTES, " (only for you)");
            let (cell, line) = (
                &mut sheet.rows[at].cells[place],
                format!("{heading}: {text}"),
            );
            if !cell.contains(&line) {
                *cell = format!("{cell}\n{line}").trim().into();
            }
            let note = format!(
                "the text under `{heading}` in {MARKS_FILE} is now under `{NOTES}`, as each run \
                 fills that cell in; it changes no grade"
            );
            notes.push((who.into(), note));
        }
    }
    notes
}

/// What earlier runs may have put into the sheet.
#[derive(Default)]
pub(crate) struct Shown {
    /// Each answer, by its fingerprint.
    answers: BTreeMap<String, String>,
    /// The names of submissions and of teams.
    names: BTreeSet<String>,
}

impl Shown {
    pub(super) fn new(class: &[Entry], earlier: &Earlier) -> Shown {
        let mut shown = Shown::default();
        for entry in class {
            shown.names.extend([entry.id().into(), entry.team.name()]);
            for (question, answer) in &entry.answers {
                let print = entry.snapshot.version.of(question);
                shown.answers.insert(print.into(), shortened(answer));
            }
        }
        let names = earlier.submissions.iter().flat_map(|it| [&it.id, &it.name]);
        shown.names.extend(names.cloned());
        shown
    }

    /// What was typed into the cells of `row` that are about to be filled in for `entry`, each with
    /// its column.
    fn typed_in(&self, row: &Row, columns: &Columns, entry: &Entry) -> Vec<(usize, String)> {
        let cell = |at: usize| &*row.cells[at];
        let flag = own_flag(cell(columns.flag));
        let mut typed = vec![(columns.flag, beyond(cell(columns.flag), &[&flag]))];

        let version = Version::parse(cell(columns.version));
        for (question, at) in &columns.answers {
            let print = version.of(question);
            let now = entry.answers.get(question).map(|it| shortened(it));
            let known = self.answers.get(print).into_iter().chain(&now);
            if fingerprint::short([cell(*at)]) != print {
                typed.push((
                    *at,
                    beyond(cell(*at), &Vec::from_iter(known.map(|it| &**it))),
                ));
            }
        }
        // A row with no identity is the instructor's own, and these two cells say whose it is.
        let has_identity = Identity::from_ascii(cell(columns.identity)).is_some();
        let names = [
            (columns.submission, entry.id().into()),
            (columns.students, entry.team.name()),
        ];
        for (at, name) in names.into_iter().filter(|_| has_identity) {
            let text = one_line(cell(at));
            if text != name && !self.names.iter().any(|it| is_same(&text, it)) {
                typed.push((at, beyond(&text, &[&name])));
            }
        }
        for (at, is_own) in [
            (columns.identity, has_identity),
            (
                columns.version,
                version.to_string() == cell(columns.version),
            ),
            (columns.format, number(cell(columns.format)).is_some()),
        ] {
            typed.extend((!is_own).then(|| (at, cell(at).into())));
        }
        typed
    }
}

/// What `cell` has beyond whichever of the `known` texts a run put there.
fn beyond(cell: &str, known: &[&str]) -> String {
    let line = one_line(cell);
    let known: Vec<String> = known.iter().map(|it| one_line(it)).collect();
    if known.iter().any(|it| is_same(&line, it)) {
        return String::new();
    }
    // Only whole words are taken out, or the answer `n` would be cut from `not`.
    let rest = known.iter().filter(|it| !it.is_empty()).find_map(|it| {
        let (before, after) = line.split_once(&**it)?;
        let is_apart =
            !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
        is_apart.then(|| one_line(&format!("{before} {after}")))
    });
    rest.unwrap_or(cell.into())
}

/// Tells whether `cell` is `text` as a spreadsheet saves it: a number in its own way, and `?` for a
/// letter that its encoding lacks.
fn is_same(cell: &str, text: &str) -> bool {
    let is_kept = |(saved, own): (char, char)| saved == own || saved == '?' && !own.is_ascii();
    number(cell).is_some() && number(cell) == number(text)
        || cell.chars().count() == text.chars().count()
            && cell.chars().zip(text.chars()).all(is_kept)
}
