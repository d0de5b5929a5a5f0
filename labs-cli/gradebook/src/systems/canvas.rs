//! Canvas: a flat download, the gradebook's export, and comments uploaded under the same names.

use std::collections::BTreeMap;
use std::io;

use labs_files::{Files, zipped};

use super::system::{
    Accounts, Column, Delivery, Download, Grade, Gradebook, Item, Person, Record, System, Upload,
    line,
};
use crate::names::{Name, is_number};
use crate::sheet::{BYTE_ORDER_MARK, Row, Sheet, key, number, to_csv};

pub(super) struct Canvas;

/// The columns by which Canvas knows a student, in the order that it wants. `Section` follows.
const IDENTITY: [&str; 8] = [
    "student",
    "lastname",
    "firstname",
    "id",
    "sis user id",
    "sis login id",
    "integration id",
    "root account",
];

const POINTS_POSSIBLE: &str = "Points Possible";

/// How a typed answer and a link end. They have no file id.
const TYPED: [&str; 2] = ["text.html", "link.html"];

/// A longer number at the end of a group's name is more likely a user's id.
const LONGEST_GROUP_NUMBER: usize = 3;

/// Reads `<name>[_LATE]_<user id>_<file id>_<file>`, or `[LATE_]anon_<code>_<file id>_<file>`.
fn upload(name: &str, accounts: &Accounts) -> Option<(Upload, String)> {
    let fields: Vec<&str> = name.split('_').collect();
    let is_late = |field: &&str| field.eq_ignore_ascii_case("late");
    let is_code = |code: &str| code.chars().all(|c| c.is_ascii_alphanumeric());
    let anonymous = match fields[..] {
        ["anon", code, _, ..] if is_code(code) => Some(1),
        ["LATE", "anon", code, _, ..] if is_code(code) => Some(2),
        _ => None,
    };
    let at = anonymous.or_else(|| user_field(&fields, accounts))?;
    let late = fields[0] == "LATE" || at > 1 && is_late(&fields[at - 1]);
    let who = match anonymous {
        Some(_) => "anon".into(),
        None => fields[..at - usize::from(late && at > 1)].join("_"),
    };
    let (account, label) = (fields[at], format!("{who}_{}", fields[at]));
    let (serial, file) = match fields[at + 1..] {
        [serial, ref file @ ..] if is_number(serial) && !file.is_empty() => {
            (serial.parse().ok(), file.join("_"))
        }
        ref file => (None, file.join("_")),
    };
    let upload = Upload {
        system: Canvas.name().into(),
        account: account.into(),
        people: vec![Person::with_account(
            anonymous.map_or(&who, |_| &label),
            account,
        )],
        attempt: label.clone(),
        label,
        late,
        time: None,
        serial,
    };
    Some((upload, format!("{:020}/{file}", serial.unwrap_or(0))))
}

/// Which field is the user's id. A group's name may end in a number, and a file's start with one.
fn user_field(fields: &[&str], accounts: &Accounts) -> Option<usize> {
    let starts_ids = |at: usize| match fields[at..] {
        [user, file, _, ..] => is_number(user) && is_number(file),
        [user, typed] => is_number(user) && TYPED.contains(&typed),
        _ => false,
    };
    let first = (1..fields.len()).find(|&at| starts_ids(at))?;
    let student = |at: usize| accounts.names.get(fields[at]);
    if fields[..first].iter().all(|field| is_number(field)) {
        // A date in front of a file's name looks the same as a group that is called `7`.
        return student(first).map(|_| first);
    }
    if !starts_ids(first + 1) || fields[first - 1].eq_ignore_ascii_case("late") {
        return Some(first);
    }
    let name = fields[..first].concat();
    let ends_group = match (student(first), student(first + 1)) {
        (Some(student), Some(_)) => !Name::new(student).is(&Name::new(&name)),
        (None, Some(_)) => true,
        (Some(_), None) => false,
        (None, None) => {
            let is_group = first > 1 || name.contains("group") || name.contains("team");
            fields[first].len() <= if is_group { LONGEST_GROUP_NUMBER } else { 1 }
        }
    };
    Some(first + usize::from(ends_group))
}

impl System for Canvas {
    fn name(&self) -> &'static str {
        "Canvas"
    }

    fn claims(&self, name: &str) -> bool {
        upload(name, &Accounts::default()).is_some()
    }

    fn read(&self, download: &Download) -> BTreeMap<String, Item> {
        let read = |&name| Some((name, upload(name, download.accounts)?));
        let uploads: Vec<_> = download.names.iter().filter_map(read).collect();
        // No two files have one id, so `hw_1_2_ada.zip` and `hw_1_2_bo.zip` are not from Canvas.
        let mut zips = BTreeMap::new();
        let ids = |upload: &Upload| (upload.account.clone(), upload.serial);
        for (_, (upload, _)) in uploads.iter().filter(|(name, _)| name.ends_with(".zip")) {
            *zips.entry(ids(upload)).or_insert(0) += 1;
        }
        uploads
            .into_iter()
            .filter(|(_, (upload, _))| zips.get(&ids(upload)).is_none_or(|&count| count == 1))
            .map(|(name, (upload, file))| (name.into(), Item::Work(upload, file)))
            .collect()
    }

    fn gradebook(&self) -> Option<&dyn Gradebook> {
        Some(self)
    }

    /// The student gets the letter under the name of a file of their own, so it takes that type.
    fn feedback(&self, delivery: &Delivery) -> io::Result<Files> {
        for extension in [".md", ".txt", ".zip", ".rs"] {
            let mut names = delivery.downloaded.iter();
            let Some(name) = names.rfind(|name| name.to_lowercase().ends_with(extension)) else {
                continue;
            };
            let letter = delivery.letter;
            let comment = |line| format!("// {line}").trim_end().to_string() + "\n";
            let contents = match extension {
                ".zip" => zipped(&Files::from([("feedback.txt".into(), letter.into())]))?,
                ".rs" => letter.lines().map(comment).collect::<String>().into(),
                _ => letter.into(),
            };
            return Ok(Files::from([(name.clone(), contents)]));
        }
        Ok(Files::new())
    }
}

impl Gradebook for Canvas {
    fn export(&self) -> &'static str {
        "gradebook export"
    }

    fn identifying_columns(&self) -> &'static [&'static str] {
        &["lastname"]
    }

    fn columns(&self, sheet: &Sheet) -> Option<Vec<Column>> {
        sheet.column(&["student", "lastname"])?;
        sheet.column(&["id"])?;
        sheet.column(&["section", "sis user id", "sis login id"])?;
        let is_possible = |row: &&Row| row.cells.iter().any(|it| key(it) == key(POINTS_POSSIBLE));
        let possible = sheet.rows.iter().find(is_possible);
        let column = |(at, heading): (usize, &String)| {
            let (title, id) = heading.strip_suffix(')')?.rsplit_once('(')?;
            is_number(id).then(|| Column {
                heading: heading.clone(),
                title: title.trim().into(),
                max: possible.and_then(|row| number(&row.cells[at])),
                at: Some(at),
                is_scale: false,
            })
        };
        Some(
            sheet
                .headings
                .iter()
                .enumerate()
                .filter_map(column)
                .collect(),
        )
    }

    fn new_column(&self, title: &str) -> Option<Column> {
        Some(Column {
            heading: title.into(),
            title: title.into(),
            ..Column::default()
        })
    }

    fn records(&self, sheet: &Sheet) -> Vec<Record> {
        let id = sheet.column(&["id"]);
        let record = |row: &Row| Record {
            account: row.cell(id).into(),
            ..Record::default()
        };
        sheet.rows.iter().map(record).collect()
    }

    fn import(&self, sheet: &Sheet, column: &Column, grades: &[Grade]) -> String {
        let kept: Vec<usize> = IDENTITY
            .iter()
            .filter_map(|it| sheet.column(&[it]))
            .collect();
        let section = sheet.column(&["section"]);
        let max = column.max.map(|max| max.to_string()).unwrap_or_default();
        let mut possible = line(
            &vec![String::new(); sheet.headings.len()],
            &kept,
            &["", &max],
        );
        possible[0] = POINTS_POSSIBLE.into();
        let headings = line(&sheet.headings, &kept, &["Section", &column.heading]);
        let mut rows = vec![headings, possible];
        rows.extend(grades.iter().map(|Grade { row, points, .. }| {
            line(&row.cells, &kept, &[row.cell(section), &points.to_string()])
        }));
        // Canvas knows the split-name layout only if the very first cell is exactly `LastName`.
        match key(&rows[0][0]) == "lastname" {
            true => to_csv(&rows).replacen(BYTE_ORDER_MARK, "", 1),
            false => to_csv(&rows),
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::super::system::read_one;
    use super::*;

    #[rstest]
    #[case(
        "doejane_41_977_lower_left-1.rs",
        "doejane_41",
        false,
        "lower_left-1.rs"
    )]
    #[case("doejane_LATE_41_978_work.zip", "doejane_41", true, "work.zip")]
    #[case("doejane_41_978_LATE_5_6_a.zip", "doejane_41", false, "LATE_5_6_a.zip")]
    #[case(
        "doejane_41_978_2026_10_work.zip",
        "doejane_41",
        false,
        "2026_10_work.zip"
    )]
    #[case("doejane_41_text.html", "doejane_41", false, "text.html")]
    #[case("late_41_978_work.zip", "late_41", false, "work.zip")]
    #[case("anon_7Qx2b_979_vertical.rs", "anon_7Qx2b", false, "vertical.rs")]
    #[case("LATE_anon_7Qx2b_980_printing.rs", "anon_7Qx2b", true, "printing.rs")]
    #[case("the_rust_crew_41_977_a.zip", "the_rust_crew_41", false, "a.zip")]
    #[case("group_12_5551_977_a.zip", "group_12_5551", false, "a.zip")]
    #[case("group_12_LATE_41_977_3_a.zip", "group_12_41", true, "3_a.zip")]
    fn a_name_tells_whose_file_it_is(
        #[case] name: &str,
        #[case] label: &str,
        #[case] late: bool,
        #[case] file: &str,
    ) {
        let (upload, inner) = read_one(&Canvas, name, &[]).unwrap();
        assert_eq!(
            (&*upload.label, upload.late, &inner[21..]),
            (label, late, file)
        );
    }

    #[rstest]
    #[case("crabs_12_41_977_a.zip", "41")]
    #[case("libo_12_41_977_a.zip", "12")]
    #[case("team3_41_977_2_a.zip", "41")]
    #[case("7_41_977_a.zip", "41")]
    fn the_roster_settles_which_number_is_the_user(#[case] name: &str, #[case] account: &str) {
        let roster = [("12", "Li, Bo"), ("41", "Doe, Jane")];
        assert_eq!(read_one(&Canvas, name, &roster).unwrap().0.account, account);
    }

    #[rstest]
    #[case("number_of_neighbors.rs")]
    #[case("group_2")]
    #[case("2026_10_03_jane.zip")]
    fn other_names_are_left_alone(#[case] name: &str) {
        assert!(!Canvas.claims(name));
    }
}
