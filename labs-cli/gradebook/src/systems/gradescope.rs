//! Gradescope's export: a folder for each submission, and a list of who made each, and when.

use std::collections::BTreeMap;

use saphyr::{LoadableYamlNode, Scalar, Yaml};

use super::system::{Download, Item, Person, System, Upload};
use crate::moment::Moment;

pub(super) struct Gradescope;

const LISTING: &str = "submission_metadata.yml";

/// The value under `key`, which is written as a Ruby symbol.
fn field<'a, 'b>(entry: &'a Yaml<'b>, key: &str) -> Option<&'a Yaml<'b>> {
    let symbol = entry.as_mapping_get(&format!(":{key}"));
    symbol.or_else(|| entry.as_mapping_get(key))
}

fn text(entry: &Yaml, key: &str) -> Option<String> {
    match field(entry, key)? {
        Yaml::Value(Scalar::String(text)) if !text.is_empty() => Some(text.to_string()),
        Yaml::Value(Scalar::Integer(number)) => Some(number.to_string()),
        _ => None,
    }
}

/// Ruby writes a time plainly, or as an object that holds it.
fn time(entry: &Yaml) -> Option<Moment> {
    let in_object = || text(field(entry, "created_at")?.get_tagged_node()?, "utc");
    Moment::parse(&text(entry, "created_at").or_else(in_object)?)
}

fn upload(folder: &str, entry: &Yaml) -> Upload {
    let submitters = field(entry, "submitters").and_then(Yaml::as_sequence);
    let person = |it: &Yaml| Person {
        ids: ["sid", "email"]
            .iter()
            .filter_map(|key| text(it, key))
            .collect(),
        ..Person::named(&text(it, "name").unwrap_or(folder.into()))
    };
    let people: Vec<Person> = submitters.into_iter().flatten().map(person).collect();
    // The folder's number changes with each attempt, so only the submitters say whose it is.
    let account = |it: &Person| it.ids.last().unwrap_or(&it.name).to_lowercase();
    let mut accounts: Vec<String> = people.iter().map(account).collect();
    accounts.sort();
    Upload {
        system: Gradescope.name().into(),
        account: if people.is_empty() {
            folder.into()
        } else {
            accounts.join(" ")
        },
        label: folder.into(),
        attempt: folder.into(),
        people,
        time: time(entry),
        ..Upload::default()
    }
}

impl System for Gradescope {
    fn name(&self) -> &'static str {
        "Gradescope"
    }

    fn claims(&self, name: &str) -> bool {
        name == LISTING
    }

    fn is_listing(&self, name: &str) -> bool {
        name == LISTING
    }

    fn read(&self, download: &Download) -> BTreeMap<String, Item> {
        let Some(listing) = download.listings.get(LISTING) else {
            return BTreeMap::new();
        };
        let documents = match Yaml::load_from_str(listing) {
            Ok(documents) => documents,
            Err(error) => {
                let cause =
                    format!("it is not YAML ({error}), so nobody's name is known; export again");
                return BTreeMap::from([(LISTING.into(), Item::Broken(cause))]);
            }
        };
        let entries = documents.iter().filter_map(Yaml::as_mapping).flatten();
        let items = entries.filter_map(|(folder, entry)| {
            let folder = folder.as_str()?;
            Some((
                folder.into(),
                Item::Work(upload(folder, entry), String::new()),
            ))
        });
        items.chain([(LISTING.into(), Item::Index)]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::system::Accounts;
    use super::*;

    #[test]
    fn a_time_may_be_a_ruby_object() {
        let entry =
            ":created_at: !ruby/object:ActiveSupport::TimeWithZone\n  utc: 2026-10-03 14:05:09 Z";
        let entry = &Yaml::load_from_str(entry).unwrap()[0];
        assert_eq!(time(entry).unwrap().to_string(), "2026-10-03 14:05:09+00");
    }

    #[test]
    fn every_submitter_is_listed_and_a_test_cannot_add_one() {
        let listing = "---\nsubmission_7:\n  :submitters:\n  - :name: 'Ann O''Neil'\n    :sid: '012'\n  \
            - {':name': \"Zo\\u00eb\n      Ng\", ':sid': }\n  :created_at: &1 2026-10-03 14:05:09.5 Z\n  \
            :results:\n    output: |\n      :submitters:\n      - :name: Eve\n  :again: *1\n";
        let download = Download {
            names: vec![LISTING],
            listings: BTreeMap::from([(LISTING, listing.into())]),
            accounts: &Accounts::default(),
        };
        let Item::Work(upload, _) = &Gradescope.read(&download)["submission_7"] else {
            panic!("it is a submission");
        };
        let people = upload
            .people
            .iter()
            .map(|it| format!("{} {:?}", it.name, it.ids));
        assert!(people.eq(["Ann O'Neil [\"012\"]", "Zoë Ng []"]));
        assert_eq!(upload.time, Moment::parse("2026-10-03T14:05:09Z"));
    }
}
