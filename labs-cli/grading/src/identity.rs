//! What makes a submission the same one from run to run, and what tells that its work changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

/// In an identity's text, these come before its students and its path.
const STUDENTS: &str = "students: ";
pub(crate) const PATH: &str = "path: ";

/// In ASCII, any other character is its number between two of these.
const ESCAPE: char = '%';

/// The fingerprint of something that was not handed in.
const ABSENT: &str = "none";

/// Whose a submission is, and where it was.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Identity {
    pub owner: Owner,
    pub place: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Owner {
    /// A course system's name, and its id for a student or a team.
    Account(String),
    Students(BTreeSet<String>),
    /// Only the path tells it from the others.
    Unknown,
}

impl Identity {
    /// Its text in ASCII, which a spreadsheet keeps whatever encoding it saves in.
    pub fn to_ascii(&self) -> String {
        let escaped = |character: char| match character {
            ' '..='~' if character != ESCAPE => character.to_string(),
            _ => format!("{ESCAPE}{:x}{ESCAPE}", u32::from(character)),
        };
        self.to_string().chars().map(escaped).collect()
    }

    pub fn from_ascii(text: &str) -> Option<Identity> {
        let piece = |(at, piece): (usize, &str)| match at % 2 {
            0 => Some(piece.to_string()),
            _ => Some(char::from_u32(u32::from_str_radix(piece, 16).ok()?)?.to_string()),
        };
        let pieces = text.split(ESCAPE).enumerate().map(piece);
        Identity::parse(&pieces.collect::<Option<String>>()?)
    }

    pub fn parse(text: &str) -> Option<Identity> {
        let (owner, place) = text.split_once(PATH)?;
        let owner = owner.trim_end_matches([' ', '|']);
        let owner = match owner.strip_prefix(STUDENTS) {
            Some(names) => Owner::Students(names.split(" + ").map(String::from).collect()),
            None if owner.is_empty() => Owner::Unknown,
            None => Owner::Account(owner.into()),
        };
        let place = place.into();
        Some(Identity { owner, place })
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.owner {
            Owner::Account(account) => write!(f, "{account} | ")?,
            Owner::Students(names) => {
                let names: Vec<&str> = names.iter().map(String::as_str).collect();
                write!(f, "{STUDENTS}{} | ", names.join(" + "))?;
            }
            Owner::Unknown => {}
        }
        write!(f, "{PATH}{}", self.place)
    }
}

/// A short fingerprint of each part and each written answer that a submission has, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Version(pub BTreeMap<String, String>);

impl Version {
    pub fn parse(text: &str) -> Version {
        let pairs = text.split_whitespace().filter_map(|it| it.split_once(':'));
        Version(
            pairs
                .map(|(name, print)| (name.into(), print.into()))
                .collect(),
        )
    }

    pub fn of(&self, name: &str) -> &str {
        self.0.get(name).map_or(ABSENT, String::as_str)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = self.0.iter().map(|(name, print)| format!("{name}:{print}"));
        match pairs.collect::<Vec<_>>().join(" ") {
            text if text.is_empty() => f.write_str(ABSENT),
            text => f.write_str(&text),
        }
    }
}

/// A submission as one run saw it.
#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub identity: Identity,
    /// What it was called.
    pub id: String,
    pub version: Version,
}

/// What two snapshots have in common. Only those that share a key are compared.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key<'a> {
    Text(&'a str),
    Owner(&'a Owner),
}

/// A reason to take a new snapshot for an old one: they have the same key, and pass the test.
type MatchRule<'a> = (
    fn(&Snapshot) -> Option<Key<'_>>,
    &'a dyn Fn(&Snapshot, &Snapshot) -> bool,
);

fn by_place(snapshot: &Snapshot) -> Option<Key<'_>> {
    Some(Key::Text(&snapshot.identity.place))
}

fn by_owner(snapshot: &Snapshot) -> Option<Key<'_>> {
    let owner = &snapshot.identity.owner;
    (*owner != Owner::Unknown).then_some(Key::Owner(owner))
}

fn by_id(snapshot: &Snapshot) -> Option<Key<'_>> {
    Some(Key::Text(&snapshot.id))
}

fn may_share_owner(a: &Snapshot, b: &Snapshot) -> bool {
    match (&a.identity.owner, &b.identity.owner) {
        (Owner::Students(a), Owner::Students(b)) => !a.is_disjoint(b),
        (Owner::Account(_), _) | (_, Owner::Account(_)) => false,
        _ => true,
    }
}

/// For each of `now`, which of `before` it is. Where two have an equal claim, neither is taken.
/// Their paths start from `base`.
pub(crate) fn recognise(
    now: &[&Snapshot],
    before: &[&Snapshot],
    base: &Path,
) -> Vec<Option<usize>> {
    let looks_alike = |a: &Snapshot, b: &Snapshot| a.version == b.version && may_share_owner(a, b);
    // From the surest.
    let grounds: [MatchRule; 5] = [
        (by_place, &|new, old| new.identity == old.identity),
        (by_owner, &|new, old| new.version == old.version),
        (by_owner, &|_, _| true),
        // A roster has been added or changed, so more or less is known of the same file.
        (by_place, &looks_alike),
        // The folder that held it has been moved or renamed.
        (by_id, &|new, old| {
            looks_alike(new, old)
                && !old.version.0.is_empty()
                && !base.join(&old.identity.place).exists()
        }),
    ];
    let mut found = vec![None; now.len()];
    let mut free: BTreeSet<usize> = (0..before.len()).collect();
    for (key_of, is_same) in grounds {
        let mut by_key = BTreeMap::<Key, Vec<usize>>::new();
        for &old in &free {
            if let Some(key) = key_of(before[old]) {
                by_key.entry(key).or_default().push(old);
            }
        }
        let mut pairs = Vec::new();
        for new in (0..now.len()).filter(|&new| found[new].is_none()) {
            let candidates = key_of(now[new]).and_then(|key| by_key.get(&key));
            for &old in candidates.into_iter().flatten() {
                pairs.extend(is_same(now[new], before[old]).then_some((new, old)));
            }
        }
        let (mut claims_by, mut claims_on) = (vec![0; now.len()], vec![0; before.len()]);
        for &(new, old) in &pairs {
            claims_by[new] += 1;
            claims_on[old] += 1;
        }
        for (new, old) in pairs {
            if claims_by[new] == 1 && claims_on[old] == 1 {
                found[new] = Some(old);
                free.remove(&old);
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    const BASE: &str = env!("CARGO_MANIFEST_DIR");

    /// Reads `identity; version`.
    fn seen(text: &str) -> Snapshot {
        let (identity, version) = text.split_once("; ").unwrap();
        let parsed = Identity::parse(identity).unwrap();
        assert_eq!(parsed.to_string(), identity);
        Snapshot {
            id: parsed.place.rsplit('/').next().unwrap().into(),
            identity: parsed,
            version: Version::parse(version),
        }
    }

    #[rstest]
    #[case::new_download("Canvas 41 | path: a/x; v:1", "Canvas 41 | path: b/y; v:2", true)]
    #[case::another_account("Canvas 41 | path: x; v:1", "Canvas 42 | path: x; v:1", false)]
    #[case::sent_again(
        "students: a + b | path: x; v:1",
        "students: a + b | path: y; v:2",
        true
    )]
    #[case::another_student("students: a | path: x; v:1", "students: b | path: x; v:1", false)]
    #[case::no_longer_signed("students: a | path: x; v:1", "path: x; v:2", false)]
    #[case::roster_added("path: x; v:1", "students: a | path: x; v:1", true)]
    #[case::folder_renamed("path: a/x; v:1", "path: b/x; v:1", true)]
    #[case::first_still_there("path: ./src; v:1", "path: b/src; v:1", false)]
    #[case::same_name_only("path: a/x; v:1", "path: b/x; v:2", false)]
    #[case::both_unreadable("path: a/x; none", "path: b/x; none", false)]
    fn a_submission_is_known_again(#[case] before: &str, #[case] now: &str, #[case] same: bool) {
        let found = recognise(&[&seen(now)], &[&seen(before)], Path::new(BASE));
        assert_eq!(found, [same.then_some(0)]);
    }

    #[test]
    fn two_with_an_equal_claim_get_nothing() {
        let before = seen("students: a | path: x; v:1");
        let now = ["students: a | path: y; v:2", "students: a | path: z; v:3"].map(seen);
        assert_eq!(
            recognise(&now.each_ref(), &[&before], Path::new(BASE)),
            [None, None]
        );
    }
}
