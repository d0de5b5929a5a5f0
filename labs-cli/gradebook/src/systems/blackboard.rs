//! Blackboard: a flat download with a receipt for each attempt, and the Grade Center's export.

use std::collections::BTreeMap;

use super::system::{
    Column, Download, Grade, Gradebook, Item, Person, Record, System, Upload, as_html, line,
};
use crate::moment::Moment;
use crate::names::is_number;
use crate::sheet::{Row, Sheet, number, to_csv};

pub(super) struct Blackboard;

const MARKER: &str = "_attempt_";
const STAMP: &str = "2026-10-03-14-05-09";
const RECEIPT: &str = ".txt";

const IDENTITY: [&str; 4] = ["last name", "first name", "username", "student id"];

/// The pieces of `<assignment>_<username>_attempt_<time>_<file>`.
struct Pieces<'a> {
    /// The assignment and the username. Either may hold underscores.
    who: &'a str,
    /// All up to the end of the time.
    attempt: &'a str,
    time: Moment,
    /// `None` for the receipt.
    file: Option<&'a str>,
}

fn pieces(name: &str) -> Option<Pieces<'_>> {
    // The first is Blackboard's own. A student could put another in a file's name.
    name.match_indices(MARKER).find_map(|(at, _)| {
        let (attempt, rest) = name.split_at_checked(at + MARKER.len() + STAMP.len())?;
        let stamp = &attempt[at + MARKER.len()..];
        let file = rest.strip_prefix('_');
        let is_stamp =
            stamp.split('-').filter(|it| is_number(it)).count() == STAMP.split('-').count();
        (is_stamp && (file.is_some() || rest == RECEIPT)).then_some(Pieces {
            who: &name[..at],
            attempt,
            time: Moment::parse(&stamp.replace('-', "/"))?,
            file,
        })
    })
}

/// The receipt starts `Name: Jane Doe (jdoe)`, in the site's language. A group's has no brackets.
fn named_in(receipt: &str) -> Option<(&str, &str)> {
    let (_, who) = receipt.lines().next()?.split_once([':', '：'])?;
    let who = who.trim();
    let bracketed = who.strip_suffix(')').and_then(|it| it.rsplit_once('('));
    Some(bracketed.map_or((who, who), |(name, username)| (name.trim(), username)))
}

fn upload(pieces: &Pieces, download: &Download) -> Upload {
    let receipt = download
        .listings
        .get(&*format!("{}{RECEIPT}", pieces.attempt));
    let (name, username) = receipt.and_then(|it| named_in(it)).unwrap_or_else(|| {
        let mut endings = pieces
            .who
            .match_indices('_')
            .map(|(at, _)| &pieces.who[at + 1..]);
        let listed = endings.find(|it| download.accounts.names.contains_key(*it));
        let username = listed.or(pieces.who.rsplit('_').next()).unwrap_or_default();
        (username, username)
    });
    Upload {
        system: Blackboard.name().into(),
        account: username.into(),
        label: username.into(),
        attempt: pieces.attempt.into(),
        people: vec![Person::with_account(name, username)],
        time: Some(pieces.time.clone()),
        ..Upload::default()
    }
}

impl System for Blackboard {
    fn name(&self) -> &'static str {
        "Blackboard"
    }

    fn claims(&self, name: &str) -> bool {
        pieces(name).is_some()
    }

    fn is_listing(&self, name: &str) -> bool {
        pieces(name).is_some_and(|pieces| pieces.file.is_none())
    }

    fn read(&self, download: &Download) -> BTreeMap<String, Item> {
        let read = |name: &&str| {
            let pieces = pieces(name)?;
            let item = match pieces.file {
                Some(file) => Item::Work(upload(&pieces, download), file.into()),
                None => Item::Receipt(upload(&pieces, download)),
            };
            Some((name.to_string(), item))
        };
        download.names.iter().filter_map(read).collect()
    }

    fn gradebook(&self) -> Option<&dyn Gradebook> {
        Some(self)
    }
}

/// Reads `<title> [Total Pts: <n> Score] |<id>`. A total has `up to <n>`, and text has 0 points.
fn column((at, heading): (usize, &String)) -> Option<Column> {
    let (title, details) = heading.rsplit_once('[')?;
    let (details, id) = details.split_once(']')?;
    let (_, points) = details.split_once(':')?;
    let max = number(points.split_whitespace().next()?)?;
    (max > 0.0 && is_number(id.trim().strip_prefix('|')?)).then(|| Column {
        heading: heading.clone(),
        title: title.trim().into(),
        max: Some(max),
        at: Some(at),
    })
}

impl Gradebook for Blackboard {
    fn export(&self) -> &'static str {
        "Grade Center download"
    }

    fn landmarks(&self) -> &'static [&'static str] {
        &["username"]
    }

    fn columns(&self, sheet: &Sheet) -> Option<Vec<Column>> {
        sheet.column(&["username"])?;
        let columns: Vec<_> = sheet
            .headings
            .iter()
            .enumerate()
            .filter_map(column)
            .collect();
        let is_export = sheet.column(&["last access", "availability"]).is_some();
        (is_export || !columns.is_empty()).then_some(columns)
    }

    fn records(&self, sheet: &Sheet) -> Vec<Record> {
        let username = sheet.column(&["username"]);
        let record = |row: &Row| Record {
            account: row.cell(username).into(),
            ..Record::default()
        };
        sheet.rows.iter().map(record).collect()
    }

    /// Blackboard takes no files of feedback, so the remarks go into the import.
    fn import(&self, sheet: &Sheet, column: &Column, grades: &[Grade]) -> String {
        let kept: Vec<usize> = IDENTITY
            .iter()
            .filter_map(|it| sheet.column(&[it]))
            .collect();
        let headings = [&column.heading, "Feedback to Learner", "Feedback Format"];
        let mut rows = vec![line(&sheet.headings, &kept, &headings)];
        rows.extend(grades.iter().map(|grade| {
            let (points, remarks) = (grade.points.to_string(), as_html(&grade.remarks));
            line(&grade.row.cells, &kept, &[&points, &remarks, "SMART_TEXT"])
        }));
        to_csv(&rows)
    }
}

#[cfg(test)]
mod tests {
    use super::super::system::read_one;
    use super::*;

    #[test]
    fn without_a_receipt_the_roster_tells_where_the_username_starts() {
        let name = "Lab_3_j_doe_attempt_2026-10-03-14-05-09_x_attempt_2020-01-01-00-00-00_a.rs";
        let (upload, _) = read_one(&Blackboard, name, &[("doe", "Al"), ("j_doe", "Jo")]).unwrap();
        assert_eq!(upload.account, "j_doe");
        assert_eq!(upload.time, Moment::parse("2026-10-03 14:05:09"));
    }
}
