//! What grading needs to know of a course system.

use std::collections::BTreeMap;
use std::io;

use labs_files::Files;
use labs_files::text::one_line;
use serde::{Deserialize, Serialize};

use crate::moment::Moment;
use crate::sheet::{Row, Sheet};

/// A course system: its bulk download, its gradebook, and how it takes feedback.
pub trait System: Sync {
    /// Its name as people write it. In lower case it names the gradebook import.
    fn name(&self) -> &'static str;

    /// Tells whether a folder that holds `name` is one of its downloads.
    fn claims(&self, name: &str) -> bool;

    /// Tells whether a folder that holds all of `names` is one of its downloads.
    fn claims_together(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.claims(name))
    }

    /// Tells whether [`System::read`] needs the text of the file `name`.
    fn is_listing(&self, _name: &str) -> bool {
        false
    }

    /// What each name in a download is, as far as they are this system's.
    fn read(&self, download: &Download) -> BTreeMap<String, Item>;

    /// Its gradebook, if it has one that takes an import.
    fn gradebook(&self) -> Option<&dyn Gradebook> {
        None
    }

    /// The entries of `feedback.zip` that carry a letter to its students.
    fn feedback(&self, _delivery: &Delivery) -> io::Result<Files> {
        Ok(Files::new())
    }
}

/// A system's export of a class, and the import that answers it.
pub trait Gradebook {
    /// What the system calls its export.
    fn export(&self) -> &'static str;

    /// Headings by which the export's row of headings is found, as keys.
    fn identifying_columns(&self) -> &'static [&'static str];

    /// The columns that take grades, or `None` if `sheet` is not this system's export.
    fn columns(&self, sheet: &Sheet) -> Option<Vec<Column>>;

    /// The column that an import would create, where an import can.
    fn new_column(&self, _title: &str) -> Option<Column> {
        None
    }

    /// What the export says of each of its rows, beyond what any class list does.
    fn records(&self, sheet: &Sheet) -> Vec<Record>;

    /// Tells whether a cell of the export says only that there is no grade yet.
    fn is_ungraded(&self, cell: &str) -> bool {
        ["", "-"].contains(&cell)
    }

    /// Tells whether it passes over a grade that is above the column's maximum.
    fn needs_cap(&self) -> bool {
        false
    }

    fn import(&self, sheet: &Sheet, column: &Column, grades: &[Grade]) -> String;
}

/// One folder of a download.
pub struct Download<'a> {
    pub names: Vec<&'a str>,
    /// The text of each file that [`System::is_listing`] asked for.
    pub listings: BTreeMap<&'a str, String>,
    pub accounts: &'a Accounts,
}

/// What the roster knows that helps to read a download.
#[derive(Default)]
pub struct Accounts {
    /// The system that exported it.
    pub system: Option<&'static str>,
    /// The student's name for each id.
    pub names: BTreeMap<String, String>,
}

/// Something in a download.
#[derive(Debug)]
pub enum Item {
    /// A file or folder that was handed in, with its own name.
    Work(Upload, String),
    /// The system's own note of an attempt.
    Receipt(Upload),
    /// The system's own list of what the download holds.
    Index,
    /// Such a list, and why it cannot be read.
    Broken(String),
}

/// Whose file this is, according to the system that it was handed in to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Upload {
    pub system: String,
    /// The system's id for the student or the team. It is the same for all of their attempts.
    pub account: String,
    /// What to call the submission.
    pub label: String,
    /// The start of the downloaded name, which is the same for all the files of one attempt.
    pub attempt: String,
    pub people: Vec<Person>,
    pub late: bool,
    pub time: Option<Moment>,
    /// A number that grows with each upload, where there is no time.
    pub serial: Option<u64>,
}

/// Somebody, as far as a download or a submission says.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Person {
    pub name: String,
    /// What the system's own gradebook knows them by.
    pub account: Option<String>,
    /// Whether the name and the account may be a group's instead.
    pub may_be_group: bool,
    /// Numbers and addresses that any class list might have for them.
    pub ids: Vec<String>,
}

impl Person {
    pub fn named(name: &str) -> Person {
        Person {
            name: one_line(name),
            ..Person::default()
        }
    }

    /// Somebody whose account other class lists may have too.
    pub fn with_account(name: &str, account: &str) -> Person {
        Person {
            account: Some(account.into()),
            ids: vec![account.into()],
            ..Person::named(name)
        }
    }
}

/// A column of a gradebook.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    pub heading: String,
    /// The assignment's name, without what the system adds to it.
    pub title: String,
    pub max: Option<f64>,
    /// Its place in the export, unless it is new.
    pub at: Option<usize>,
    /// Whether it takes the labels of a scale, and no points.
    pub is_scale: bool,
}

/// What an export says of one student. Whatever is empty is left to the usual headings.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub account: String,
    pub name: String,
    pub group: String,
    pub ids: Vec<String>,
    pub late: bool,
    pub is_draft: bool,
    pub time: Option<Moment>,
    /// Their own deadline, as the export words it.
    pub due: String,
    pub extension: Option<Moment>,
}

/// One student's line of an import.
pub struct Grade<'a> {
    pub row: &'a Row,
    /// Out of the column's maximum.
    pub points: f64,
    /// A few lines of plain text on how the points came about.
    pub remarks: String,
}

/// A letter of feedback, and where it is to go.
pub struct Delivery<'a> {
    pub upload: &'a Upload,
    /// The names of the attempt's files and folders, as they were downloaded.
    pub downloaded: &'a [String],
    /// The name and the account of each of its students, if the roster is this system's.
    pub students: Option<Vec<(&'a str, &'a str)>>,
    pub letter: &'a str,
}

/// The cells of `row` in `columns`, and then `more`.
pub(super) fn line(row: &[String], columns: &[usize], more: &[&str]) -> Vec<String> {
    let kept = columns.iter().map(|&at| row[at].clone());
    kept.chain(more.iter().map(|cell| cell.to_string()))
        .collect()
}

/// Plain text, for a gradebook that shows comments as HTML.
pub(super) fn as_html(text: &str) -> String {
    let escaped = |line| maud::html! { (line) }.into_string();
    text.lines().map(escaped).collect::<Vec<_>>().join("<br>")
}

/// Reads `name` as all of a download, for a roster with these `accounts`.
#[cfg(test)]
pub(super) fn read_one(
    system: &dyn System,
    name: &str,
    accounts: &[(&str, &str)],
) -> Option<(Upload, String)> {
    let names = accounts.iter().map(|&(id, name)| (id.into(), name.into()));
    let download = Download {
        names: vec![name],
        listings: BTreeMap::new(),
        accounts: &Accounts {
            system: None,
            names: names.collect(),
        },
    };
    match system.read(&download).remove(name)? {
        Item::Work(upload, file) => Some((upload, file)),
        _ => None,
    }
}
