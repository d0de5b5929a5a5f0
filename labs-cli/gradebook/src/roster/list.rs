//! Reads the class list, and finds people and groups in it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use labs_course::{Course, Error, Result};

use super::student::{EXTENSION, FIRST, GROUP, IDS, LAST, Layout, NAME, SUBMISSION, Student};
use crate::names::{Name, NameIndex, group_key};
use crate::sheet::{Sheet, key, number};
use crate::systems::{Accounts, Column, Person, Record, SYSTEMS, System};

/// Moodle lists there every group that a student is in, whole sections among them.
const COURSE_GROUPS: &str = "groups";

/// A heading with one of these words is expected to have numbers that are of no use here.
const BOOKKEEPING: [&str; 8] = [
    "id",
    "section",
    "grade",
    "score",
    "points",
    "pts",
    "numerator",
    "denominator",
];

#[derive(Clone)]
pub struct Roster {
    pub path: PathBuf,
    pub sheet: Sheet,
    pub students: Vec<Student>,
    /// The course system that exported it.
    pub system: Option<&'static dyn System>,
    /// That system's columns of grades.
    pub columns: Vec<Column>,
    names: NameIndex,
    /// The places of the students who have each id, account, group or submission, in lower case.
    by_key: BTreeMap<String, Vec<usize>>,
}

impl Roster {
    pub fn read(path: &Path, course: &Course) -> Result<Roster> {
        let gradebooks = || {
            SYSTEMS
                .into_iter()
                .filter_map(|it| Some((it, it.gradebook()?)))
        };
        let mut keys = [&NAME[..], &LAST, &GROUP].concat();
        keys.extend(gradebooks().flat_map(|(_, gradebook)| gradebook.identifying_columns()));
        let mut sheet = Sheet::read(path, &keys)?;
        let export = gradebooks().find_map(|(system, it)| Some((system, it, it.columns(&sheet)?)));
        restore_whole_numbers(&mut sheet);
        let (system, records, columns) = match export {
            Some((system, gradebook, columns)) => {
                (Some(system), gradebook.records(&sheet), columns)
            }
            None => (None, vec![Record::default(); sheet.rows.len()], Vec::new()),
        };

        let (layout, mut students) = (Layout::of(&sheet), Vec::new());
        for (row, record) in sheet.rows.iter().zip(records) {
            let fault = |problem| Error::in_file(path, format!("line {}: {problem}", row.line));
            students.extend(layout.student(row, record, course).map_err(fault)?);
        }
        if students.is_empty() {
            let problem = "it lists nobody; put a student on each row below the headings";
            return Err(Error::in_file(path, problem));
        }
        let (mut names, mut by_key) = (NameIndex::default(), BTreeMap::<_, Vec<_>>::new());
        for (at, student) in students.iter().enumerate() {
            names.push(student.spelling.clone());
            let keys = [&student.record.account, &student.submission].into_iter();
            for key in keys.chain(&student.ids).chain(&student.group) {
                by_key.entry(key.to_ascii_lowercase()).or_default().push(at);
            }
        }
        Ok(Roster {
            names,
            by_key,
            path: path.canonicalize().unwrap_or(path.into()),
            sheet,
            students,
            system,
            columns,
        })
    }

    /// Tells whether the system called `name` exported it.
    pub fn is_from(&self, name: &str) -> bool {
        self.system.is_some_and(|system| system.name() == name)
    }

    pub fn accounts(&self) -> Accounts {
        let accounts = self.students.iter().filter_map(|student| {
            let account = Some(&student.record.account).filter(|it| !it.is_empty());
            Some((
                account.or(student.ids.first())?.clone(),
                student.name.clone(),
            ))
        });
        Accounts {
            system: self.system.map(System::name),
            names: accounts.collect(),
        }
    }

    /// A word on each column that the instructor may think is being used, but is not.
    pub fn notes(&self) -> Vec<String> {
        let used = [
            &NAME[..],
            &FIRST,
            &LAST,
            &IDS,
            &GROUP,
            &SUBMISSION,
            &EXTENSION,
        ]
        .concat();
        let note = |(at, heading): (usize, &String)| {
            let key = key(heading);
            if key == COURSE_GROUPS && self.sheet.column(&GROUP).is_none() {
                return Some(format!(
                    "its column `{heading}` is not used for teams, because it may list whole sections; \
                     to use it, rename it to `Group`"
                ));
            }
            let is_expected = used.contains(&&*key)
                || key.split(' ').any(|word| BOOKKEEPING.contains(&word))
                || self.columns.iter().any(|column| column.at == Some(at));
            // Moodle repeats the maximum on every row, under a heading in any language.
            let max = self.columns.first().and_then(|column| column.max);
            let mut numbers = self
                .students
                .iter()
                .filter_map(|it| number(&it.row.cells[at]));
            (!is_expected && numbers.any(|number| Some(number) != max)).then(|| {
                format!("the numbers in its column `{heading}` are ignored; extra days go under `Extension`")
            })
        };
        self.sheet
            .headings
            .iter()
            .enumerate()
            .filter_map(note)
            .collect()
    }

    /// The places, in order, of the students who have one of `keys` and whom `fits` picks.
    fn with_key(&self, keys: &[impl AsRef<str>], fits: impl Fn(&Student) -> bool) -> Vec<usize> {
        let keys = keys.iter().map(|key| key.as_ref().to_ascii_lowercase());
        let lists = keys.filter_map(|key| self.by_key.get(&key));
        let places = BTreeSet::from_iter(lists.flatten().copied()).into_iter();
        places.filter(|&at| fits(&self.students[at])).collect()
    }

    /// The places of the students who are called `name`.
    pub fn called(&self, name: &Name) -> Vec<usize> {
        self.names.find(name)
    }

    /// The places of the students whose `Submission` cell names the submission `id`.
    pub fn assigned_to(&self, id: &str) -> Vec<usize> {
        self.with_key(&[id], |it| !id.is_empty() && it.submission == id)
    }

    /// The one student that `person` is, if that is beyond doubt. `system` is what named them.
    pub fn find(&self, person: &Person, system: &str) -> Option<usize> {
        let name = Name::new(&person.name);
        let has = |student: &Student, id: &str| {
            student.ids.iter().any(|own| own.eq_ignore_ascii_case(id))
        };
        let only = |found: &[usize]| found.first().copied().filter(|_| found.len() == 1);

        // A system's own export has every account, so a name cannot stand in for one.
        if let Some(account) = person.account.as_ref().filter(|_| self.is_from(system)) {
            let has_it = |it: &Student| it.record.account.eq_ignore_ascii_case(account);
            let at = only(&self.with_key(&[account], has_it))?;
            let agrees = !person.may_be_group || self.students[at].spelling.resembles(&name);
            return agrees.then_some(at);
        }

        let by_name = self.called(&name);
        let mut by_id = self.with_key(&person.ids, |it| {
            it.ids.first().is_some_and(|id| person.ids.contains(id))
        });
        if by_id.is_empty() {
            by_id = self.with_key(&person.ids, |student| {
                person.ids.iter().any(|id| has(student, id))
            });
        }
        match (&by_id[..], &by_name[..]) {
            ([], []) => only(&self.with_key(&[&person.name], |it| has(it, &person.name))),
            ([], _) => only(&by_name),
            (_, []) => only(&by_id),
            // An id and a name that point to different students settle nothing.
            _ => only(
                &by_id
                    .into_iter()
                    .filter(|at| by_name.contains(at))
                    .collect::<Vec<_>>(),
            ),
        }
    }

    /// Tells whether `name` is that of one student, or of a group.
    pub fn knows(&self, name: &str) -> bool {
        self.find(&Person::named(name), "").is_some()
            || !self.group(group_key(name).as_ref()).is_empty()
    }

    pub fn group(&self, key: Option<&String>) -> Vec<usize> {
        self.with_key(key.as_slice(), |student| student.group.as_ref() == key)
    }
}

/// Turns `11.0` back into `11` in the columns of ids and groups. Some programs save them that way.
fn restore_whole_numbers(sheet: &mut Sheet) {
    for (at, heading) in sheet.headings.iter().enumerate() {
        let heading = key(heading);
        if ![&IDS[..], &GROUP, &["orgdefinedid"]]
            .concat()
            .contains(&&*heading)
        {
            continue;
        }
        for cell in sheet
            .rows
            .iter_mut()
            .filter_map(|row| row.cells.get_mut(at))
        {
            if let Some((whole, "0" | "00")) = cell.split_once(['.', ','])
                && whole.trim_start_matches('#').parse::<u64>().is_ok()
            {
                cell.truncate(whole.len());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn read(bytes: &[u8]) -> Result<Roster> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        Roster::read(file.path(), &Course::from_files(&[]).unwrap())
    }

    #[rstest]
    #[case::clean(b"Name,ID\nZo\xC3\xAB Ng,7\nTotal,\n")]
    #[case::european_excel(b"sep=;\r\nWeek 3;\r\n\r\nNAME;Student ID\r\nZo\xEB Ng ; 7\r\n;\r\n")]
    #[case::moodle(b"First name\tLast name\tID number\nZo\xC3\xAB\tNg\t7")]
    #[case::canvas(
        b"Student,ID,SIS User ID\n,,Manual Posting\n    Points Possible,,\nZo\xC3\xAB Ng,7,x\n"
    )]
    #[case::brightspace(
        b"OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n#7,Ng,Zo\xC3\xAB,#\n"
    )]
    #[case::id_as_a_decimal(b"Name,ID\nZo\xC3\xAB Ng,7.0\n")]
    #[case::id_with_a_comma(b"Name;ID\nZo\xC3\xAB Ng;7,00\n")]
    #[case::staff(
        b"Name,ID,Role\nAl,1,teacher\nBo,2,TaEnrollment\nCy,3,Non-editing teacher\n\
          Zo\xC3\xAB Ng,7,\"Student, Grader\"\n"
    )]
    #[case::role_in_a_team(b"Name,ID,Role\nZo\xC3\xAB Ng,7,Project manager\n")]
    #[case::no_role(b"Name,ID,Role\nAl,1,Teaching Assistant\nBo,2,Lecturer\nZo\xC3\xAB Ng,7,\n")]
    fn a_roster_reads_as_spreadsheets_save_it(#[case] bytes: &[u8]) {
        let students = read(bytes).unwrap().students;
        let students: Vec<_> = students.iter().map(|it| (&*it.name, &*it.ids[0])).collect();
        assert_eq!(students, [("Zoë Ng", "7")]);
    }

    #[rstest]
    #[case::by_id("stranger", "1", Some(0))]
    #[case::by_name("libo", "99", Some(2))]
    #[case::namesakes("Ada King", "99", None)]
    #[case::namesakes_with_an_id("Ada King", "2", Some(1))]
    #[case::id_against_name("libo", "1", None)]
    fn only_a_sure_match_is_one(
        #[case] name: &str,
        #[case] id: &str,
        #[case] found: Option<usize>,
    ) {
        let roster = read(b"Name,ID\nAda King,1\nAda King,2\nBo Li,3\n").unwrap();
        assert_eq!(
            roster.find(&Person::with_account(name, id), "Canvas"),
            found
        );
    }

    #[test]
    fn an_extension_that_cannot_be_read_is_refused() {
        let error = read(b"Name,Extension\nAda,2 days\nBo,05/10/2026\n")
            .err()
            .unwrap();
        assert!(
            error
                .to_string()
                .contains("line 3: `05/10/2026` is not an extension")
        );
    }
}
