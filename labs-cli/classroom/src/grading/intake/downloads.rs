//! The names that Canvas, Moodle and Gradescope give to the files in their bulk downloads.

use std::collections::BTreeMap;

use super::Person;
use crate::text::one_line;

pub(super) const GRADESCOPE_NAMES: &str = "submission_metadata.yml";

/// Whose file this is, according to the system that it was handed in to.
#[derive(Debug, PartialEq)]
pub(super) struct Upload {
    /// The same for all of one student's files.
    pub label: String,
    pub uploaders: Vec<Person>,
    pub late: bool,
    /// The file's own name, after a number that grows with each upload where there is one.
    pub file: String,
}

/// Reads a name from Canvas or Moodle.
pub(super) fn upload(name: &str) -> Option<Upload> {
    moodle(name).or_else(|| canvas(name))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `<Full Name>_<id>_assignsubmission_file`, then perhaps `_` and a file's name. The id is not
/// the student's own.
fn moodle(name: &str) -> Option<Upload> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let (full_name, _) = who.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    Some(Upload {
        label: who.into(),
        uploaders: vec![Person::named(full_name)],
        late: false,
        file: rest.split_once('_').map_or("", |(_, file)| file).into(),
    })
}

/// `<lastfirst>[_LATE]_<user id>_<file id>_<file>`, or `anon_<id>_…`.
fn canvas(name: &str) -> Option<Upload> {
    let mut fields: Vec<&str> = name.split('_').collect();
    let late = fields
        .iter()
        .take(3)
        .position(|field| field.eq_ignore_ascii_case("late"))
        .filter(|&at| at > 0);
    late.map(|at| fields.remove(at));
    let (who, id, serial, file) = match fields[..] {
        ["anon", id, serial, ref file @ ..] if is_number(serial) => ("anon", id, serial, file),
        ["anon", id, ref file @ ..] => ("anon", id, "0", file),
        [who, id, serial, ref file @ ..] if is_number(id) && is_number(serial) => {
            (who, id, serial, file)
        }
        _ => return None,
    };
    let label = format!("{who}_{id}");
    let uploader = Person {
        id: Some(id.into()),
        ..Person::named(if who == "anon" { &label } else { who })
    };
    (!file.is_empty() && !is_number(who)).then(|| Upload {
        uploaders: vec![uploader],
        label,
        late: late.is_some(),
        file: format!("{serial:0>20}/{}", file.join("_")),
    })
}

/// Reads Gradescope's list of who made each `submission_<id>` folder.
///
/// The file is YAML, of which only the few plain lines under each `:submitters:` matter. The rest
/// holds whatever earlier autograders printed, and is always indented further.
pub(super) fn gradescope(metadata: &str) -> BTreeMap<String, Upload> {
    let mut uploads = BTreeMap::new();
    let (mut folder, mut submitters_indent) = (String::new(), None);
    for line in metadata.lines().filter(|line| !line.trim().is_empty()) {
        let indent = line.len() - line.trim_start().len();
        let (starts_person, entry) = line
            .trim()
            .strip_prefix("- ")
            .map_or((false, line.trim()), |rest| (true, rest));
        let Some((key, value)) = entry.trim_start_matches(':').split_once(':') else {
            continue;
        };
        if indent == 0 {
            (folder, submitters_indent) = (key.into(), None);
            continue;
        }
        let upload = uploads.entry(folder.clone()).or_insert_with(|| Upload {
            label: folder.clone(),
            uploaders: Vec::new(),
            late: false,
            file: String::new(),
        });
        if submitters_indent.is_none_or(|outer| indent <= outer && !starts_person) {
            submitters_indent =
                (key == "submitters" && upload.uploaders.is_empty()).then_some(indent);
            continue;
        }
        if starts_person {
            upload.uploaders.push(Person::named(&folder));
        }
        let value = Some(unquoted(value.trim())).filter(|value| !value.is_empty());
        match (key, upload.uploaders.last_mut(), value) {
            ("name", Some(person), Some(name)) => person.name = one_line(&name),
            ("sid", Some(person), id) => person.id = id,
            ("email", Some(person), email) => person.email = email,
            _ => {}
        }
    }
    uploads
}

fn unquoted(value: &str) -> String {
    match value
        .strip_prefix('\'')
        .and_then(|rest| rest.strip_suffix('\''))
    {
        Some(inner) => inner.replace("''", "'"),
        None if value.starts_with('"') => {
            serde_json::from_str(value).unwrap_or_else(|_| value.trim_matches('"').into())
        }
        None => value.into(),
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(
        "doejane_41_977_lower_left-1.rs",
        "doejane_41",
        false,
        "lower_left-1.rs"
    )]
    #[case("doejane_LATE_41_978_work.zip", "doejane_41", true, "work.zip")]
    #[case("anon_7Qx2b_979_vertical.rs", "anon_7Qx2b", false, "vertical.rs")]
    #[case("Jane Doe_52_assignsubmission_file", "Jane Doe_52", false, "")]
    #[case("Jane Doe_52_assignsubmission_file_", "Jane Doe_52", false, "")]
    #[case(
        "Jane Doe_52_assignsubmission_file_upper_left.rs",
        "Jane Doe_52",
        false,
        "upper_left.rs"
    )]
    fn a_name_tells_whose_file_it_is(
        #[case] name: &str,
        #[case] label: &str,
        #[case] late: bool,
        #[case] file: &str,
    ) {
        let upload = upload(name).unwrap();
        assert_eq!(
            (&*upload.label, upload.late, upload.file.rsplit('/').next()),
            (label, late, Some(file))
        );
    }

    #[rstest]
    #[case("number_of_neighbors.rs")]
    #[case("group_2")]
    #[case("2026_10_03_jane.zip")]
    fn other_names_are_left_alone(#[case] name: &str) {
        assert_eq!(upload(name), None);
    }

    #[test]
    fn gradescope_lists_every_submitter() {
        let metadata = "---\nsubmission_7:\n  :submitters:\n  - :name: 'Ann O''Neil'\n    :sid: '12'\n  \
                        - :name: \"Zo\\u00eb Ng\"\n    :sid: \n  :results:\n    tests:\n    - name: vertical\n";
        let people = &gradescope(metadata)["submission_7"].uploaders;
        let people: Vec<_> = people
            .iter()
            .map(|person| (&*person.name, person.id.as_deref()))
            .collect();
        assert_eq!(people, [("Ann O'Neil", Some("12")), ("Zoë Ng", None)]);
    }
}
