//! The class list, and who each submission counts for.

use std::path::Path;

use super::intake::{Person, Submission};
use super::sheet::{Sheet, key};
use crate::course::{Course, Part};
use crate::error::{Error, Result};
use crate::text::plain_words;

const NAME: [&str; 4] = ["name", "student", "full name", "student name"];
const FIRST: [&str; 2] = ["first name", "given name"];
const LAST: [&str; 3] = ["last name", "surname", "family name"];
const IDS: [&str; 7] = [
    "id",
    "student id",
    "sid",
    "id number",
    "sis user id",
    "sis login id",
    "username",
];
const EMAIL: [&str; 3] = ["email", "e mail", "email address"];
const GROUP: [&str; 4] = ["group", "group name", "team", "groups"];
const PARTS: [&str; 3] = ["parts", "part", "assigned parts"];

#[derive(Clone, Debug)]
pub(super) struct Roster {
    pub sheet: Sheet,
    pub students: Vec<Student>,
}

#[derive(Clone, Debug)]
pub(super) struct Student {
    pub name: String,
    /// Every id and address that the roster has for them, the chief one first.
    pub ids: Vec<String>,
    group: String,
    parts: Vec<String>,
    pub cells: Vec<String>,
}

impl Roster {
    pub fn read(path: &Path, course: &Course) -> Result<Roster> {
        let sheet = Sheet::read(path, &[&NAME[..], &LAST, &GROUP].concat())?;
        let mut students = Vec::new();
        for (line, cells) in &sheet.rows {
            let cell = |keys: &[&str]| sheet.column(keys).map_or("", |column| &cells[column]);
            let in_two = format!("{} {}", cell(&FIRST), cell(&LAST));
            let ids = IDS.iter().chain(&EMAIL).map(|&heading| cell(&[heading]));
            let ids: Vec<String> = ids.filter(|id| !id.is_empty()).map(String::from).collect();
            let names = [cell(&NAME), in_two.trim(), cell(&IDS), cell(&GROUP)];
            let name = names
                .into_iter()
                .find(|name| !name.is_empty())
                .unwrap_or_default();
            if [
                "",
                "points possible",
                "student test",
                "test student",
                "total",
            ]
            .contains(&&*key(name))
            {
                continue;
            }

            let fault = |problem: String| Error::in_file(path, format!("line {line}: {problem}"));
            // Parts that were typed with commas between them spill into further cells.
            let spilled = cells[sheet.headings.len()..].join(",");
            if !key(&spilled).is_empty() && sheet.column(&PARTS) != Some(sheet.headings.len() - 1) {
                return Err(fault("it has more cells than there are headings; put quotation marks around a name with a comma".into()));
            }
            let typed = format!("{},{spilled}", cell(&PARTS)).to_lowercase();
            let typed = typed
                .split([',', ';', ' ', '+', '/', '|'])
                .filter(|name| !name.is_empty());
            let typed: Vec<String> = typed.map(String::from).collect();
            let parts = course
                .select(&typed)
                .map_err(|error| fault(error.to_string()))?;
            students.push(Student {
                name: name.into(),
                group: cell(&GROUP).into(),
                parts: parts
                    .iter()
                    .filter(|_| !typed.is_empty())
                    .map(|part| part.name.clone())
                    .collect(),
                cells: cells.clone(),
                ids,
            });
        }
        if students.is_empty() {
            return Err(Error::in_file(
                path,
                "it lists nobody; put a student on each row below the headings",
            ));
        }
        Ok(Roster { sheet, students })
    }

    /// The one student that `person` is: by id or address, or else by a name that nobody shares.
    fn find(&self, person: &Person) -> Option<usize> {
        let only = |fits: &dyn Fn(&Student) -> bool| {
            let mut found = (0..self.students.len()).filter(|&index| fits(&self.students[index]));
            found.next().filter(|_| found.next().is_none())
        };
        let has = |student: &Student, id: &String| {
            student.ids.iter().any(|own| own.eq_ignore_ascii_case(id))
        };
        only(&|student| {
            student
                .ids
                .first()
                .is_some_and(|id| Some(id) == person.id.as_ref())
        })
        .or_else(|| {
            only(&|student| {
                person
                    .id
                    .iter()
                    .chain(&person.email)
                    .any(|id| has(student, id))
            })
        })
        .or_else(|| {
            only(&|student| same_name(&student.name, &person.name) || has(student, &person.name))
        })
    }

    fn group(&self, name: &str) -> Vec<usize> {
        let bare = |name: &str| {
            plain_words(name)
                .concat()
                .trim_start_matches("group")
                .to_string()
        };
        let is_in =
            |student: &Student| !student.group.is_empty() && bare(&student.group) == bare(name);
        (0..self.students.len())
            .filter(|&index| is_in(&self.students[index]))
            .collect()
    }
}

/// Tells whether two names are the same but for case, accents, spaces and which word comes first.
fn same_name(a: &str, b: &str) -> bool {
    let turns_into = |a: &str, b: &str| {
        let (words, joined) = (plain_words(a), plain_words(b).concat());
        (0..words.len()).any(|turn| [&words[turn..], &words[..turn]].concat().concat() == joined)
    };
    turns_into(a, b) || turns_into(b, a)
}

/// Who a submission counts for, and which parts count.
pub(super) struct Team<'a> {
    pub members: Vec<Member>,
    pub parts: Vec<&'a Part>,
    pub notes: Vec<String>,
}

pub(super) struct Member {
    pub name: String,
    pub id: String,
    /// Their place in the roster.
    pub student: Option<usize>,
    /// Whether they handed it in themselves, rather than being named in it.
    pub is_owner: bool,
}

impl<'a> Team<'a> {
    pub fn of(submission: &Submission, roster: Option<&Roster>, parts: &[&'a Part]) -> Team<'a> {
        let mut team = Team {
            members: Vec::new(),
            parts: parts.to_vec(),
            notes: Vec::new(),
        };
        let by_label = Person::named(submission.id.split(" #").next().unwrap_or_default());
        let group_by_label = roster
            .map(|roster| roster.group(&by_label.name))
            .unwrap_or_default();
        let is_listed = roster.is_some_and(|roster| roster.find(&by_label).is_some());
        for uploader in &submission.uploaders {
            team.add(uploader, roster, true);
        }
        if team.members.is_empty()
            && group_by_label.is_empty()
            && (is_listed || submission.partners.is_empty())
        {
            team.add(&by_label, roster, true);
        }
        let owners = team.members.len();
        for partner in &submission.partners {
            team.add(&Person::named(partner), roster, false);
        }
        if let Some(roster) = roster {
            team.follow(roster, group_by_label, owners);
        }
        team
    }

    fn add(&mut self, person: &Person, roster: Option<&Roster>, is_owner: bool) {
        let student = roster.and_then(|roster| roster.find(person));
        let listed = roster
            .zip(student)
            .map(|(roster, index)| &roster.students[index]);
        let is_same = |member: &&mut Member| match (student, member.student) {
            (Some(a), Some(b)) => a == b,
            _ => same_name(&member.name, &person.name),
        };
        match self.members.iter_mut().find(is_same) {
            // A partner's own spelling reads better than `doejane`.
            Some(member) if member.student.is_none() => member.name = person.name.clone(),
            Some(_) => {}
            None => self.members.push(Member {
                name: listed.map_or(&person.name, |student| &student.name).clone(),
                id: listed
                    .and_then(|student| student.ids.first())
                    .or(person.id.as_ref())
                    .cloned()
                    .unwrap_or_default(),
                student,
                is_owner,
            }),
        }
    }

    /// Lets the roster's groups and parts overrule whatever the submission says of itself.
    fn follow(&mut self, roster: &Roster, group_by_label: Vec<usize>, owners: usize) {
        let first = |members: &[Member]| members.iter().find_map(|member| member.student);
        let anchor = first(&self.members[..owners])
            .or(group_by_label.first().copied())
            .or(first(&self.members));
        let Some(anchor) = anchor else {
            return self
                .notes
                .push("it matches no single student on the roster".into());
        };
        let group = roster.group(&roster.students[anchor].group);
        for member in &self.members {
            if member.student.is_none() {
                self.notes.push(format!(
                    "{} matches no single student on the roster",
                    member.name
                ));
            } else if !group.is_empty() && !group.iter().any(|&index| member.student == Some(index))
            {
                self.notes.push(format!(
                    "it names {}, who is in another group and is not credited",
                    member.name
                ));
            }
        }
        if !group.is_empty() {
            let member = |&index: &usize| Member {
                name: roster.students[index].name.clone(),
                id: roster.students[index]
                    .ids
                    .first()
                    .cloned()
                    .unwrap_or_default(),
                student: Some(index),
                is_owner: owners == 0 || index == anchor,
            };
            self.members = group.iter().map(member).collect();
        }
        let assigned: Vec<&String> = group
            .iter()
            .chain([&anchor])
            .flat_map(|&index| &roster.students[index].parts)
            .collect();
        self.parts
            .retain(|part| assigned.is_empty() || assigned.contains(&&part.name));
    }

    pub fn name(&self) -> String {
        self.members
            .iter()
            .map(|member| &*member.name)
            .collect::<Vec<_>>()
            .join(" & ")
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("Doe, Jane Mary", "Jane Mary Doe", true)]
    #[case("Nguyễn, An", "nguyenan", true)]
    #[case("O'Neil, Ann", "ann_oneil", true)]
    #[case("Jane Doe", "Jane Roe", false)]
    #[case("", "", false)]
    fn names_match_however_they_are_written(#[case] a: &str, #[case] b: &str, #[case] same: bool) {
        assert_eq!(same_name(a, b), same);
    }

    #[rstest]
    #[case::clean(b"Name,ID\nZo\xC3\xAB Ng,7\n")]
    #[case::european_excel(b"sep=;\r\nWeek 3;\r\n\r\nNAME;Student ID\r\nZo\xEB Ng ; 7\r\n;\r\n")]
    #[case::moodle(b"First name\tLast name\tID number\nZo\xC3\xAB\tNg\t7")]
    #[case::canvas(
        b"Student,ID,SIS User ID\n,,Manual Posting\n    Points Possible,,\nZo\xC3\xAB Ng,7,x\n"
    )]
    fn a_roster_reads_as_spreadsheets_save_it(#[case] bytes: &[u8]) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let roster = Roster::read(file.path(), &Course::from_files(&[]).unwrap()).unwrap();
        let students: Vec<_> = roster
            .students
            .iter()
            .map(|it| (&*it.name, &*it.ids[0]))
            .collect();
        assert_eq!(students, [("Zoë Ng", "7")]);
    }
}
