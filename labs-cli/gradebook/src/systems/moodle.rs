//! Moodle: a folder for each participant or group, and the assignment's grading worksheet.

use std::collections::BTreeMap;
use std::io;

use labs_files::Files;
use labs_files::text::plain_words;

use super::system::{
    Column, Delivery, Download, Grade, Gradebook, Item, Person, Record, System, Upload, as_html,
};
use crate::moment::Moment;
use crate::names::is_number;
use crate::sheet::{Row, Sheet, key, number, to_csv};

pub(super) struct Moodle;

const MARKER: &str = "_assignsubmission_";

// The worksheet's headings follow the grader's language: English, German, French or Spanish.
const IDENTIFIER: [&str; 4] = ["identifier", "identifiant", "identificador", "id"];
const NAME: [&str; 3] = ["vollstandiger name", "nom complet", "nombre completo"];
const EMAIL: [&str; 3] = [
    "e mail adresse",
    "adresse de courriel",
    "direccion de correo",
];
const GROUP: [&str; 3] = ["gruppe", "groupe", "grupo"];
const STATUS: [&str; 3] = ["status", "statut", "estado"];
const GRADE: [&str; 4] = ["grade", "bewertung", "calificacion", "note"];
const MAXIMUM: [&str; 4] = [
    "maximum grade",
    "bestwertung",
    "note maximale",
    "calificacion maxima",
];
const SCALE: [&str; 4] = ["scale", "skala", "bareme", "escala"];
const DUE: [&str; 7] = [
    "due date",
    "falligkeitsdatum",
    "abgabetermin",
    "date limite",
    "date de remise",
    "fecha de entrega",
    "fecha esperada",
];
const SUBMITTED: [&str; 4] = [
    "last modified submission",
    "zuletzt geandert abgabe",
    "derniere modification travail remis",
    "ultima modificacion entrega",
];
const GRADED: [&str; 4] = [
    "last modified grade",
    "zuletzt geandert bewertung",
    "derniere modification note",
    "ultima modificacion calificacion",
];
const COMMENTS: [&str; 4] = [
    "feedback comments",
    "feedback als kommentar",
    "feedback par commentaires",
    "comentarios de retroalimentacion",
];

/// What stands for the name under anonymous marking.
const ANONYMOUS: [&str; 3] = ["participant", "teilnehmerin", "participante"];

/// Words of a `Status` cell.
const LATE: [&str; 4] = ["late", "spat", "retard", "tarde"];
const DRAFT: [&str; 4] = ["draft", "entwurf", "brouillon", "borrador"];
const EXTENSION: &str = "Extension granted until:";

/// Reads `<name>_<id>_assignsubmission_<plugin>`, and then perhaps `_` and a file's name. The name
/// and the id are a participant's or a group's. The default group has no id.
fn upload(name: &str) -> Option<Item> {
    let (who, rest) = name.split_once(MARKER)?;
    let numbered = who.rsplit_once('_').filter(|(_, id)| is_number(id));
    let (name, account) = numbered.unwrap_or((who, who));
    let is_anonymous = ANONYMOUS.contains(&&*key(name));
    let upload = Upload {
        system: Moodle.name().into(),
        account: account.into(),
        label: who.into(),
        attempt: who.into(),
        people: vec![Person {
            account: Some(account.into()),
            may_be_group: !is_anonymous,
            ..Person::named(&match is_anonymous {
                true => format!("{name} {account}"),
                false => name.into(),
            })
        }],
        ..Upload::default()
    };
    let file = rest.split_once('_').map_or("", |(_, file)| file);
    Some(Item::Work(upload, file.into()))
}

impl System for Moodle {
    fn name(&self) -> &'static str {
        "Moodle"
    }

    fn claims(&self, name: &str) -> bool {
        name.contains(MARKER)
    }

    fn read(&self, download: &Download) -> BTreeMap<String, Item> {
        let read = |name: &&str| Some((name.to_string(), upload(name)?));
        download.names.iter().filter_map(read).collect()
    }

    fn gradebook(&self) -> Option<&dyn Gradebook> {
        Some(self)
    }

    /// Moodle takes the number in a folder's name for a participant's. A group's could be a
    /// stranger's too, so each member gets a folder wherever the worksheet gives their numbers.
    fn feedback(&self, delivery: &Delivery) -> io::Result<Files> {
        let folder = |&(name, account): &(&str, &str)| match account == delivery.upload.account {
            true => delivery.upload.attempt.clone(),
            false => format!("{}_{account}", name.replace(['_', '/', '\\'], " ")),
        };
        let folders = match &delivery.students {
            Some(students) => students.iter().map(folder).collect(),
            None => vec![delivery.upload.attempt.clone()],
        };
        let entry = |folder| format!("{folder}{MARKER}file/feedback.txt");
        let entries = folders.into_iter().map(entry);
        Ok(entries.map(|name| (name, delivery.letter.into())).collect())
    }
}

impl Gradebook for Moodle {
    fn export(&self) -> &'static str {
        "grading worksheet"
    }

    fn identifying_columns(&self) -> &'static [&'static str] {
        &GRADED
    }

    fn columns(&self, sheet: &Sheet) -> Option<Vec<Column>> {
        sheet.column(&IDENTIFIER[..3]).or(sheet.column(&GRADED))?;
        let (at, maximum) = (sheet.column(&GRADE)?, sheet.column(&MAXIMUM));
        Some(vec![Column {
            heading: sheet.headings[at].clone(),
            title: String::new(),
            max: sheet.rows.iter().find_map(|row| number(row.cell(maximum))),
            at: Some(at),
            is_scale: maximum.is_none() && sheet.column(&SCALE).is_some(),
        }])
    }

    fn records(&self, sheet: &Sheet) -> Vec<Record> {
        let [identifier, name, email, group, status, submitted, due] = [
            &IDENTIFIER[..],
            &NAME,
            &EMAIL,
            &GROUP,
            &STATUS,
            &SUBMITTED,
            &DUE,
        ]
        .map(|keys| sheet.column(keys));
        let record = |row: &Row| {
            let (identifier, status) = (row.cell(identifier), row.cell(status));
            let word = identifier.trim_end_matches(|c: char| c.is_ascii_digit());
            let says =
                |words: [&str; 4]| plain_words(status).iter().any(|it| words.contains(&&**it));
            let mut remarks = status.split(" - ");
            Record {
                account: identifier[word.len()..].into(),
                name: row.cell(name).into(),
                group: row.cell(group).into(),
                ids: vec![identifier.into(), row.cell(email).into()],
                late: says(LATE),
                is_draft: says(DRAFT),
                time: Moment::parse(row.cell(submitted)),
                due: row.cell(due).into(),
                extension: remarks.find_map(|it| Moment::parse(it.trim().strip_prefix(EXTENSION)?)),
            }
        };
        sheet.rows.iter().map(record).collect()
    }

    fn needs_cap(&self) -> bool {
        true
    }

    fn import(&self, sheet: &Sheet, column: &Column, grades: &[Grade]) -> String {
        let is_comments = |heading: &String| COMMENTS.contains(&&*key(heading));
        let comments = sheet.headings.iter().position(is_comments);
        let mut rows = vec![sheet.headings.clone()];
        for grade in grades {
            let mut cells = grade.row.cells[..sheet.headings.len()].to_vec();
            cells[column.at.expect("a worksheet gets no new column")] = grade.points.to_string();
            // What the instructor has written there stays.
            if let Some(at) = comments.filter(|&at| cells[at].is_empty()) {
                cells[at] = as_html(&grade.remarks);
            }
            rows.push(cells);
        }
        to_csv(&rows)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::super::system::read_one;
    use super::*;

    #[rstest]
    #[case("Jane Doe_52_assignsubmission_file", "Jane Doe", "52", "")]
    #[case("Jane Doe_52_assignsubmission_file_", "Jane Doe", "52", "")]
    #[case("Jo_5_assignsubmission_file_upper_left.rs", "Jo", "5", "upper_left.rs")]
    #[case("Group 1_2_assignsubmission_file", "Group 1", "2", "")]
    #[case(
        "Default group_assignsubmission_file",
        "Default group",
        "Default group",
        ""
    )]
    fn a_name_tells_whose_file_it_is(
        #[case] name: &str,
        #[case] who: &str,
        #[case] account: &str,
        #[case] file: &str,
    ) {
        let (upload, inner) = read_one(&Moodle, name, &[]).unwrap();
        let found = (&*upload.people[0].name, &*upload.account, &*inner);
        assert_eq!(found, (who, account, file));
    }

    #[test]
    fn a_german_worksheet_gives_its_ids_times_and_maximum() {
        let text = "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),\
                    Zuletzt geändert (Bewertung)\nTeilnehmer/in61,Jo Ott,Zur Bewertung abgegeben - \
                    2 Stunden zu spät,,\"20,00\",\"Samstag, 3. Oktober 2026, 14:05\",-\n";
        let sheet = Sheet::of(text, GRADED[1]);
        assert_eq!(Moodle.columns(&sheet).unwrap()[0].max, Some(20.0));
        let record = &Moodle.records(&sheet)[0];
        assert_eq!(
            (&*record.account, &*record.name, record.late),
            ("61", "Jo Ott", true)
        );
        assert_eq!(record.time, Moment::parse("2026-10-03 14:05"));
    }
}
