//! Reads one student from a row of the class list.

use labs_course::Course;
use labs_files::text::one_line;

use super::extension::Extension;
use crate::moment::Moment;
use crate::names::{Name, group_key};
use crate::sheet::{Row, Sheet, key};
use crate::systems::Record;

pub(super) const NAME: [&str; 4] = ["name", "student", "full name", "student name"];
pub(super) const FIRST: [&str; 3] = ["first name", "given name", "firstname"];
pub(super) const LAST: [&str; 4] = ["last name", "surname", "family name", "lastname"];
pub(super) const IDS: [&str; 7] = [
    "id",
    "student id",
    "sid",
    "id number",
    "sis user id",
    "sis login id",
    "username",
];
const EMAIL: [&str; 3] = ["email", "e mail", "email address"];
pub(super) const GROUP: [&str; 4] = ["group", "group name", "team", "team name"];
const ROLE: [&str; 4] = ["role", "roles", "course role", "user role"];
const PARTS: [&str; 3] = ["parts", "part", "assigned parts"];
pub(super) const SUBMISSION: [&str; 1] = ["submission"];
pub(super) const EXTENSION: [&str; 5] = [
    "extension",
    "extensions",
    "extension days",
    "extended until",
    "extension until",
];

/// Rows of an export that are not students.
const NOT_STUDENTS: [&str; 5] = [
    "",
    "points possible",
    "student test",
    "test student",
    "total",
];

/// Words in a `Role` column for people who hand in nothing. A "manager" or a "designer" may be a
/// student with that role in a team.
const STAFF: [&str; 13] = [
    "admin",
    "administrator",
    "assistant",
    "faculty",
    "grader",
    "hta",
    "instructor",
    "lecturer",
    "professor",
    "staff",
    "ta",
    "teacher",
    "tutor",
];

#[derive(Clone, Debug)]
pub struct Student {
    pub name: String,
    /// The name to sort by: with the family name first, where the roster has that apart.
    pub family_first: String,
    /// Every id and address that the roster has for them, the chief one first.
    pub ids: Vec<String>,
    pub record: Record,
    /// The deadline that the course system has for them.
    pub due: Option<Moment>,
    pub extension: Option<Extension>,
    pub row: Row,
    pub spelling: Name,
    pub group: Option<String>,
    pub parts: Vec<String>,
    /// The submission that the instructor says is theirs.
    pub submission: String,
}

impl Student {
    /// What tells them from the others in every export of one gradebook, and in its import.
    pub fn gradebook_key(&self) -> String {
        match &*self.record.account {
            "" => self.record.ids.join(" "),
            account => account.into(),
        }
    }
}

/// Where the roster has each thing that it may say.
pub(super) struct Layout {
    name: Option<usize>,
    first: Option<usize>,
    last: Option<usize>,
    group: Option<usize>,
    role: Option<usize>,
    parts: Option<usize>,
    submission: Option<usize>,
    extension: Option<usize>,
    ids: Vec<usize>,
    width: usize,
}

impl Layout {
    pub fn of(sheet: &Sheet) -> Layout {
        let ids = IDS.iter().chain(&EMAIL);
        Layout {
            name: sheet.column(&NAME),
            first: sheet.column(&FIRST),
            last: sheet.column(&LAST),
            group: sheet.column(&GROUP),
            role: sheet.column(&ROLE),
            parts: sheet.column(&PARTS),
            submission: sheet.column(&SUBMISSION),
            extension: sheet.column(&EXTENSION),
            ids: ids.filter_map(|key| sheet.column(&[key])).collect(),
            width: sheet.headings.len(),
        }
    }

    /// The student on `row`, if there is one, or what is wrong with it.
    pub fn student(
        &self,
        row: &Row,
        record: Record,
        course: &Course,
    ) -> Result<Option<Student>, String> {
        let ids = self.ids.iter().map(|&at| &row.cells[at]).chain(&record.ids);
        let ids = ids.map(|id| one_line(id.trim_start_matches('#')));
        let ids: Vec<String> = ids.filter(|id| !id.is_empty()).collect();
        let group = first_of([row.cell(self.group), &record.group]);
        let in_two = format!("{} {}", row.cell(self.first), row.cell(self.last));
        let id = first_of(
            record
                .ids
                .iter()
                .map(|id| &**id)
                .chain([row.cell(self.ids.first().copied())]),
        );
        let name = one_line(first_of([
            row.cell(self.name),
            in_two.trim(),
            &record.name,
            id,
            group,
        ]));
        if NOT_STUDENTS.contains(&&*key(&name)) || is_staff(row.cell(self.role)) {
            return Ok(None);
        }

        let extension = match row.cell(self.extension) {
            "" | "-" => record.extension.clone().map(Extension::Until),
            text => Some(Extension::parse(text).ok_or(format!(
                "`{text}` is not an extension; write a number of days, or a time like \
                 2026-10-05 23:59"
            ))?),
        };
        let due = Moment::parse(&record.due);
        if due.is_none() && record.time.is_some() && !["", "-"].contains(&&*record.due) {
            let text = &record.due;
            return Err(format!(
                "`{text}` is not a due date; write it like 2026-10-05 23:59"
            ));
        }
        let family_first = match row.cell(self.last) {
            "" => name.clone(),
            last => one_line(&format!(
                "{last}, {}",
                first_of([row.cell(self.first), &name])
            )),
        };
        Ok(Some(Student {
            family_first,
            due,
            spelling: Name::new(&name),
            group: group_key(group),
            parts: self.parts(row, course)?,
            submission: one_line(row.cell(self.submission)),
            row: row.clone(),
            name,
            ids,
            extension,
            record,
        }))
    }

    fn parts(&self, row: &Row, course: &Course) -> Result<Vec<String>, String> {
        // Parts that were typed with commas between them spill into further cells.
        let spilled = row.cells[self.width..].join(",");
        if !key(&spilled).is_empty() && self.parts != Some(self.width - 1) {
            return Err(
                "it has more cells than there are headings; put quotation marks around a \
                        name with a comma"
                    .into(),
            );
        }
        let typed = format!("{},{spilled}", row.cell(self.parts)).to_lowercase();
        let typed = typed.split([',', ';', ' ', '\n', '+', '/', '|']);
        let typed: Vec<String> = typed
            .filter(|it| !it.is_empty())
            .map(String::from)
            .collect();
        let parts = course.select(&typed).map_err(|error| error.to_string())?;
        let parts = parts.iter().filter(|_| !typed.is_empty());
        Ok(parts.map(|part| part.name.clone()).collect())
    }
}

/// Somebody with several `roles` is staff only if each of them says so. Canvas writes `TaEnrollment`.
fn is_staff(roles: &str) -> bool {
    roles.split([',', ';', '/']).all(|role| {
        let role = key(role);
        let mut words = role.split(' ');
        words.any(|word| match word.strip_suffix("enrollment") {
            Some(kind) => ["teacher", "ta", "designer", "observer"].contains(&kind),
            None => STAFF.contains(&word),
        })
    })
}

fn first_of<'a>(texts: impl IntoIterator<Item = &'a str>) -> &'a str {
    let mut texts = texts.into_iter();
    texts.find(|text| !text.is_empty()).unwrap_or_default()
}
