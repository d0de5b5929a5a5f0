//! Compares the names of people and of groups, however they were typed.

use std::collections::{BTreeMap, BTreeSet};

use labs_files::text::plain_words;

/// What people put in a `Group` cell for somebody who is in none, as a [`group_key`].
const NO_GROUP: [&str; 20] = [
    "",
    "0",
    "alone",
    "false",
    "individual",
    "keine",
    "na",
    "nan",
    "nil",
    "no",
    "nogroup",
    "nogroups",
    "none",
    "noteam",
    "notapplicable",
    "notassigned",
    "null",
    "solo",
    "tbd",
    "unassigned",
];

/// A person's name, without its case, accents and spaces.
#[derive(Clone, Debug)]
pub struct Name {
    words: Vec<String>,
    /// The words run together, starting from each in turn.
    turns: Vec<String>,
}

impl Name {
    pub fn new(name: &str) -> Name {
        /// No name has more words, and each costs a copy of the whole.
        const MOST_TURNS: usize = 12;
        let words = plain_words(name);
        let turn = |first| words[first..].concat() + &words[..first].concat();
        let turns = (0..words.len().min(MOST_TURNS)).map(turn).collect();
        Name { words, turns }
    }

    /// Tells whether two names are the same, whichever word comes first.
    pub fn is(&self, other: &Name) -> bool {
        let turns_into = |a: &Name, b: &Name| b.turns.first().is_some_and(|b| a.turns.contains(b));
        turns_into(self, other) || turns_into(other, self)
    }

    /// Tells whether two names could be one person's: they are the same, or share a word.
    pub fn resembles(&self, other: &Name) -> bool {
        let mut words = self.words.iter().filter(|word| !is_number(word));
        self.is(other) || words.any(|word| other.words.contains(word))
    }

    /// One spelling for every order of the words.
    pub fn sorted(&self) -> String {
        let mut words = self.words.clone();
        words.sort();
        words.join(" ")
    }
}

/// A list of names, in which one is found without a look at all the others.
#[derive(Clone, Default)]
pub struct NameIndex {
    names: Vec<Name>,
    /// The places of the names that have each turn.
    by_turn: BTreeMap<String, Vec<usize>>,
}

impl NameIndex {
    /// Adds `name` at the next place.
    pub fn push(&mut self, name: Name) {
        for turn in &name.turns {
            let places = self.by_turn.entry(turn.clone()).or_default();
            places.push(self.names.len());
        }
        self.names.push(name);
    }

    /// The places, in order, of the names that are the same as `name`.
    pub fn find(&self, name: &Name) -> Vec<usize> {
        let lists = name.turns.iter().filter_map(|turn| self.by_turn.get(turn));
        let places = BTreeSet::from_iter(lists.flatten().copied()).into_iter();
        places.filter(|&at| self.names[at].is(name)).collect()
    }
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// One spelling for `Group 1`, `group1` and `1`, or `None` for `n/a` and the like.
pub fn group_key(name: &str) -> Option<String> {
    let mut key = String::new();
    for word in plain_words(name) {
        // `1 2` is not `12`.
        if key.ends_with(|c: char| c.is_numeric()) && word.starts_with(char::is_numeric) {
            key.push(' ');
        }
        key += &word;
    }
    let bare = key.strip_prefix("group").unwrap_or(&key);
    (!NO_GROUP.contains(&&*key) && !bare.is_empty()).then(|| bare.into())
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
        assert_eq!(Name::new(a).is(&Name::new(b)), same);
        let mut index = NameIndex::default();
        for name in ["Jane Poe", a, a] {
            index.push(Name::new(name));
        }
        let places: &[usize] = if same { &[1, 2] } else { &[] };
        assert_eq!(index.find(&Name::new(b)), places);
    }

    #[rstest]
    #[case("Group 12", Some("12"))]
    #[case("Group 1_2", Some("1 2"))]
    #[case("Team Rocket", Some("teamrocket"))]
    #[case("Group 0", Some("0"))]
    #[case("N/A", None)]
    #[case("#N/A", None)]
    #[case("—", None)]
    #[case("(no group)", None)]
    fn a_group_has_one_key(#[case] name: &str, #[case] key: Option<&str>) {
        assert_eq!(group_key(name).as_deref(), key);
    }
}
