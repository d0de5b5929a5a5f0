//! Brightspace (D2L): a folder for each attempt, the grades export, and feedback in like folders.

use std::collections::BTreeMap;
use std::io;

use labs_files::Files;

use super::system::{
    Column, Delivery, Download, Grade, Gradebook, Item, Person, Record, System, Upload, line,
};
use crate::moment::Moment;
use crate::names::is_number;
use crate::sheet::{BYTE_ORDER_MARK, Row, Sheet, number, to_csv};

pub(super) struct Brightspace;

const SEPARATOR: &str = " - ";
const SHORTEST_ID: usize = 4;

const IDENTITY: [&str; 3] = ["orgdefinedid", "org defined id", "username"];
const POINTS: &str = " Points Grade";
const LAST_HEADING: &str = "End-of-Line Indicator";

/// Reads `<user>-<assignment> - <name> - <time>`, and then perhaps ` - ` and a file's name. Some
/// sites put a student number or a username beside the name.
fn upload(name: &str) -> Option<Item> {
    let fields: Vec<&str> = name.split(SEPARATOR).collect();
    let ids = fields[0].split_once('-');
    let (user, _) = ids.filter(|(user, assignment)| is_number(user) && is_number(assignment))?;
    // The first time is Brightspace's own. One in an unknown language still has its year.
    let has_year = |field: &str| {
        let mut numbers = field.split(|c: char| !c.is_ascii_digit());
        field.contains(' ') && numbers.any(|it| it.len() == 4 && it.starts_with("20"))
    };
    let time = (2..fields.len()).find(|&at| has_year(fields[at]))?;
    let who = fields[1..time].join(" ");
    // A short number is part of a group's name.
    let is_id =
        |word: &&str| word.len() >= SHORTEST_ID && word.contains(|c: char| c.is_ascii_digit());
    let (mut ids, words): (Vec<&str>, Vec<&str>) = who.split(' ').partition(is_id);
    let name = if words.is_empty() { &ids } else { &words }.join(" ");
    ids.extend(
        words
            .first()
            .filter(|first| **first == first.to_lowercase()),
    );
    let upload = Upload {
        system: Brightspace.name().into(),
        // What the numbers are is not documented, so they alone never make two names one student.
        account: format!("{user} {name}"),
        label: format!("{name}_{user}"),
        attempt: fields[..=time].join(SEPARATOR),
        people: vec![Person {
            ids: ids.into_iter().map(String::from).collect(),
            ..Person::named(&name)
        }],
        time: Moment::parse(fields[time]),
        ..Upload::default()
    };
    Some(Item::Work(upload, fields[time + 1..].join(SEPARATOR)))
}

impl System for Brightspace {
    fn name(&self) -> &'static str {
        "Brightspace"
    }

    fn claims(&self, name: &str) -> bool {
        upload(name).is_some()
    }

    fn read(&self, download: &Download) -> BTreeMap<String, Item> {
        let read = |name: &&str| Some((name.to_string(), upload(name)?));
        download.names.iter().filter_map(read).collect()
    }

    fn gradebook(&self) -> Option<&dyn Gradebook> {
        Some(self)
    }

    fn feedback(&self, delivery: &Delivery) -> io::Result<Files> {
        let attempt = &delivery.upload.attempt;
        let is_folder = delivery.downloaded.contains(attempt);
        let joint = if is_folder { "/" } else { SEPARATOR };
        let name = format!("{attempt}{joint}feedback.txt");
        Ok(Files::from([(name, delivery.letter.into())]))
    }
}

/// Reads `<title> Points Grade <Numeric MaxPoints:<n> …>`.
fn column((at, heading): (usize, &String)) -> Option<Column> {
    let (title, details) = heading.rsplit_once(POINTS)?;
    let max = details.split_once("MaxPoints:");
    Some(Column {
        heading: heading.clone(),
        title: title.into(),
        max: max.and_then(|(_, rest)| number(rest.split([' ', '>']).next()?)),
        at: Some(at),
        is_scale: false,
    })
}

impl Gradebook for Brightspace {
    fn export(&self) -> &'static str {
        "grades export"
    }

    fn identifying_columns(&self) -> &'static [&'static str] {
        &IDENTITY
    }

    fn columns(&self, sheet: &Sheet) -> Option<Vec<Column>> {
        sheet.column(&IDENTITY)?;
        sheet.column(&["end of line indicator"])?;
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
            heading: format!("{title}{POINTS}"),
            title: title.into(),
            ..Column::default()
        })
    }

    fn records(&self, sheet: &Sheet) -> Vec<Record> {
        let columns = IDENTITY.map(|key| sheet.column(&[key]));
        let record = |row: &Row| Record {
            ids: columns
                .map(|at| row.cell(at).trim_start_matches('#').into())
                .into(),
            ..Record::default()
        };
        sheet.rows.iter().map(record).collect()
    }

    fn import(&self, sheet: &Sheet, column: &Column, grades: &[Grade]) -> String {
        let kept: Vec<usize> = IDENTITY
            .iter()
            .filter_map(|it| sheet.column(&[it]))
            .collect();
        let mut rows = vec![line(
            &sheet.headings,
            &kept,
            &[&column.heading, LAST_HEADING],
        )];
        let row = |it: &Grade| line(&it.row.cells, &kept, &[&it.points.to_string(), "#"]);
        rows.extend(grades.iter().map(row));
        // Nothing says that Brightspace passes over the mark, and its first heading must be exact.
        to_csv(&rows).replacen(BYTE_ORDER_MARK, "", 1)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::super::system::read_one;
    use super::*;

    #[rstest]
    #[case("7-90 - Jo Ott - Oct 3, 2026 205 PM", "", "")]
    #[case("7-90 - Jo Ott - 3 October 2026 205 PM - a - b.rs", "", "a - b.rs")]
    #[case("7-90 - s2026001 - Jo Ott - 3 October, 2026 1405", "s2026001", "")]
    #[case(
        "7-90 - Jo Ott - Oct 3, 2026 205 PM - Oct 1, 2026 100 AM",
        "",
        "Oct 1, 2026 100 AM"
    )]
    #[case("7-90 - jott01 Jo Ott - Oct. 3, 2026 0205 p.m.", "jott01", "")]
    fn a_name_tells_who_and_when(#[case] name: &str, #[case] id: &str, #[case] file: &str) {
        let (upload, inner) = read_one(&Brightspace, name, &[]).unwrap();
        let found = (&*upload.label, &*upload.people[0].ids.concat(), &*inner);
        assert_eq!(found, ("Jo Ott_7", id, file));
        assert_eq!(upload.time, Moment::parse("2026-10-03 14:05"));
    }
}
