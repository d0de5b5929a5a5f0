//! Blackboard: a flat download with a receipt for each attempt, and the Grade Center's export.

use std::collections::{BTreeMap, BTreeSet};

use super::system::{
    Column, Download, Grade, Gradebook, Item, Person, Record, System, Upload, as_html, line,
};
use crate::moment::Moment;
use crate::names::is_number;
use crate::sheet::{Row, Sheet, key, number, to_csv};

pub(super) struct Blackboard;

/// The word before the time follows the site's language. These two need no other sign.
const KNOWN_WORDS: [&str; 2] = ["attempt", "poging"];
const STAMP: &str = "2026-10-03-14-05-09";
const RECEIPT: &str = ".txt";

// The export's headings, in English, Dutch, German, French and Spanish.
const LAST: [&str; 5] = ["last name", "achternaam", "nachname", "nom", "apellidos"];
const FIRST: [&str; 5] = ["first name", "voornaam", "vorname", "prenom", "nombre"];
const USERNAME: [&str; 5] = [
    "username",
    "gebruikersnaam",
    "benutzername",
    "nom dutilisateur",
    "nombre de usuario",
];
const STUDENT_ID: [&str; 1] = ["student id"];

/// How a cell starts while its attempt waits for a grade.
const WAITING: [&str; 3] = ["needs grading", "needs marking", "in progress"];

/// The pieces of `<assignment>_<username>_attempt_<time>_<file>`.
struct Pieces<'a> {
    /// The assignment and the username. Either may hold underscores.
    who: &'a str,
    /// `attempt`, in the site's language.
    word: &'a str,
    /// All up to the end of the time.
    attempt: &'a str,
    time: Moment,
    /// `None` for the receipt.
    file: Option<&'a str>,
}

fn pieces(name: &str) -> Option<Pieces<'_>> {
    // The first is Blackboard's own. A student could put another in a file's name.
    name.match_indices('_').find_map(|(at, _)| {
        let (attempt, rest) = name.split_at_checked(at + 1 + STAMP.len())?;
        let (stamp, file) = (&attempt[at + 1..], rest.strip_prefix('_'));
        let (who, word) = name[..at].rsplit_once('_')?;
        let is_stamp =
            stamp.split('-').filter(|it| is_number(it)).count() == STAMP.split('-').count();
        let is_word = word.starts_with(char::is_alphabetic);
        (is_stamp && is_word && (file.is_some() || rest == RECEIPT)).then_some(())?;
        Some(Pieces {
            who,
            word,
            attempt,
            time: Moment::parse(&stamp.replace('-', "/"))?,
            file,
        })
    })
}

/// The words for `attempt` that `names` show to be Blackboard's. Anybody may put a time in a file's
/// name, so an unknown word takes a file and its receipt.
fn words_in<'a>(names: &[&'a str]) -> BTreeSet<&'a str> {
    let all: Vec<Pieces> = names.iter().filter_map(|name| pieces(name)).collect();
    let receipts = all.iter().filter(|it| it.file.is_none());
    let receipts: BTreeSet<&str> = receipts.map(|it| it.attempt).collect();
    let is_shown = |it: &&Pieces| {
        KNOWN_WORDS.contains(&it.word) || it.file.is_some() && receipts.contains(it.attempt)
    };
    all.iter().filter(is_shown).map(|it| it.word).collect()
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
        self.claims_together(&[name])
    }

    fn claims_together(&self, names: &[&str]) -> bool {
        !words_in(names).is_empty()
    }

    fn is_listing(&self, name: &str) -> bool {
        pieces(name).is_some_and(|pieces| pieces.file.is_none())
    }

    fn read(&self, download: &Download) -> BTreeMap<String, Item> {
        let words = words_in(&download.names);
        let is_expected = download.accounts.system == Some(self.name());
        let read = |name: &&str| {
            let pieces = pieces(name).filter(|it| is_expected || words.contains(it.word))?;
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
        is_scale: false,
    })
}

impl Gradebook for Blackboard {
    fn export(&self) -> &'static str {
        "Grade Center download"
    }

    fn identifying_columns(&self) -> &'static [&'static str] {
        &USERNAME
    }

    fn columns(&self, sheet: &Sheet) -> Option<Vec<Column>> {
        sheet.column(&USERNAME)?;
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
        let [last, first, username] = [&LAST, &FIRST, &USERNAME].map(|keys| sheet.column(keys));
        let record = |row: &Row| Record {
            account: row.cell(username).into(),
            name: format!("{} {}", row.cell(first), row.cell(last))
                .trim()
                .into(),
            ids: vec![row.cell(username).into()],
            ..Record::default()
        };
        sheet.rows.iter().map(record).collect()
    }

    fn is_ungraded(&self, cell: &str) -> bool {
        let words = key(cell);
        words.is_empty() || WAITING.iter().any(|start| words.starts_with(start))
    }

    /// Blackboard takes no files of feedback, so the remarks go into the import. Their headings are
    /// known only in English, and any other would become a new column.
    fn import(&self, sheet: &Sheet, column: &Column, grades: &[Grade]) -> String {
        let identity = [&LAST[..], &FIRST, &USERNAME, &STUDENT_ID];
        let kept: Vec<usize> = identity.iter().filter_map(|it| sheet.column(it)).collect();
        let headings = [&column.heading, "Feedback to Learner", "Feedback Format"];
        let width = sheet.column(&USERNAME[..1]).map_or(1, |_| headings.len());
        let mut rows = vec![line(&sheet.headings, &kept, &headings[..width])];
        rows.extend(grades.iter().map(|grade| {
            let (points, remarks) = (grade.points.to_string(), as_html(&grade.remarks));
            let cells = [&*points, &remarks, "SMART_TEXT"];
            line(&grade.row.cells, &kept, &cells[..width])
        }));
        to_csv(&rows)
    }
}

#[cfg(test)]
mod tests {
    use super::super::system::read_one;
    use super::*;

    #[test]
    fn a_time_in_a_students_own_file_name_makes_no_download() {
        let names = [
            "my_log_2026-10-03-14-05-09.txt",
            "ada_lab_2026-10-03-14-05-09_a.rs",
        ];
        assert!(!Blackboard.claims_together(&names));
    }

    #[test]
    fn without_a_receipt_the_roster_tells_where_the_username_starts() {
        let name = "Lab_3_j_doe_attempt_2026-10-03-14-05-09_x_attempt_2020-01-01-00-00-00_a.rs";
        let (upload, _) = read_one(&Blackboard, name, &[("doe", "Al"), ("j_doe", "Jo")]).unwrap();
        assert_eq!(upload.account, "j_doe");
        assert_eq!(upload.time, Moment::parse("2026-10-03 14:05:09"));
    }
}
