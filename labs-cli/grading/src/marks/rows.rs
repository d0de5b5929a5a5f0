//! Finds each submission's row of the marks sheet.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use labs_gradebook::names::{Name, is_number};
use labs_gradebook::sheet::Sheet;

use super::columns::Columns;
use crate::earlier::Earlier;
use crate::entry::Entry;
use crate::identity::{Identity, PATH, Snapshot, Version, recognise};

/// The row for each of `class`, where one is surely its own, or else what is wrong with the sheet.
pub(super) fn find(
    sheet: &Sheet,
    columns: &Columns,
    class: &[Entry],
    earlier: &Earlier,
    base: &Path,
) -> Result<Vec<Option<usize>>, String> {
    check(sheet, columns)?;
    let marked = sheet.rows.iter().filter(|row| columns.has_entries(row));
    let marked = BTreeSet::from_iter(marked.map(|row| &row.cells[columns.identity]));
    let (mut places, mut snapshots, mut by_name) = (Vec::new(), Vec::new(), Vec::new());
    for (at, row) in sheet.rows.iter().enumerate() {
        let Some(identity) = Identity::from_ascii(&row.cells[columns.identity]) else {
            by_name.push(at);
            continue;
        };
        if columns.has_entries(row) || !marked.contains(&row.cells[columns.identity]) {
            places.push(at);
            snapshots.push(Snapshot {
                identity,
                id: row.cells[columns.submission].clone(),
                version: Version::parse(&row.cells[columns.version]),
            });
        }
    }
    let now: Vec<&Snapshot> = class.iter().map(|entry| &entry.snapshot).collect();
    let found = recognise(&now, &snapshots.iter().collect::<Vec<_>>(), base).into_iter();
    let mut found: Vec<_> = found.map(|old| Some(places[old?])).collect();

    let names: Vec<&str> = by_name
        .iter()
        .map(|&at| &*sheet.rows[at].cells[columns.submission])
        .collect();
    for (&at, name) in by_name.iter().zip(&names) {
        let students = &sheet.rows[at].cells[columns.students];
        let entry = match &called(name, &names, class)[..] {
            [] => once_called(name, students, class, earlier),
            found => only(found),
        };
        let Some(entry) = entry else {
            continue;
        };
        let is_free = found[entry].is_none_or(|other| {
            columns.has_entries(&sheet.rows[at]) && !columns.has_entries(&sheet.rows[other])
        });
        if is_free && may_be_by(&class[entry], students) {
            found[entry] = Some(at);
        }
    }
    Ok(found)
}

/// Fails if a submission has two rows of marks, or a cell has swallowed another's row.
fn check(sheet: &Sheet, columns: &Columns) -> Result<(), String> {
    let mut seen = BTreeMap::new();
    for row in sheet.rows.iter().filter(|row| columns.has_entries(row)) {
        let [name, identity] = [columns.submission, columns.identity].map(|at| &row.cells[at]);
        let (line, number) = (row.line, row.number);
        let has_row = |cell: &str| cell.contains('\n') && cell.contains(PATH);
        if columns
            .entries(row)
            .any(|(_, cell)| has_row(cell) && cell.contains(&**identity))
        {
            return Err(format!(
                "line {line}: a quotation mark is not closed before the next row; close it or remove it"
            ));
        }
        let key = if identity.is_empty() { name } else { identity };
        if let Some(first) = seen.insert(key, number).filter(|_| !key.is_empty()) {
            return Err(format!(
                "row {number}: {name} is on row {first} already; keep one of the two"
            ));
        }
    }
    Ok(())
}

fn all(class: &[Entry], fits: impl Fn(&Entry) -> bool) -> Vec<usize> {
    (0..class.len()).filter(|&at| fits(&class[at])).collect()
}

fn only(found: &[usize]) -> Option<usize> {
    found.first().copied().filter(|_| found.len() == 1)
}

/// The submissions that `name` may stand for. `names` are those of all rows with no identity.
fn called(name: &str, names: &[&str], class: &[Entry]) -> Vec<usize> {
    // A spreadsheet drops the zeros from the front of `007`, and format 1 filed it under `7`.
    let is_shortened =
        |id: &str| is_number(id) && id.trim_start_matches('0') == name && !names.contains(&id);
    all(class, |entry| {
        entry.id() == name || is_shortened(entry.id())
    })
}

/// The submission that format 1 called `id`. It numbered those of one name, as in `lab #2`, so it
/// takes the row's `students` or that run's `grades.json` to tell which is which.
fn once_called(id: &str, students: &str, class: &[Entry], earlier: &Earlier) -> Option<usize> {
    let bare = |id: &str| {
        id.rsplit_once(" #")
            .map_or(id, |(name, _)| name)
            .to_string()
    };
    let name = bare(id);
    let signed = all(class, |entry| {
        let submission = &entry.submission;
        submission.hand_in.name == name
            && !submission.partners.is_empty()
            && !students.is_empty()
            && may_be_by(entry, students)
    });
    only(&signed).or_else(|| {
        let scores = || {
            earlier
                .submissions
                .iter()
                .filter(|it| it.identity.is_empty())
        };
        let source = &scores().find(|score| score.id == id)?.source;
        let mut peers: Vec<_> = scores().filter(|score| score.source == *source).collect();
        let mut heirs = all(class, |entry| entry.submission.hand_in.source == *source);
        if peers.len() > 1 {
            peers.retain(|score| bare(&score.id) == name);
            heirs.retain(|&at| class[at].submission.hand_in.name == name);
        }
        // Both are in the order of their paths, which holds only while none has come or gone.
        let place = peers.iter().position(|score| score.id == id)?;
        (peers.len() == heirs.len()).then(|| heirs[place])
    })
}

/// Tells whether the work could be by the `students` whom its row was written for.
fn may_be_by(entry: &Entry, students: &str) -> bool {
    let submission = &entry.submission;
    let members = entry.team.members.iter().map(|member| &member.name);
    let names = members
        .chain(&submission.partners)
        .chain([&submission.hand_in.name]);
    let names: Vec<Name> = names.map(|name| Name::new(name)).collect();
    let mut listed = students.split(" & ").map(Name::new);
    students.is_empty()
        || submission.partners.is_empty()
        || submission.hand_in.upload.is_some()
        || listed.any(|listed| names.iter().any(|name| name.is(&listed)))
}
