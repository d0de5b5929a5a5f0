//! Finds whose each clone is, in a folder of repositories called `<class>-<assignment>-<username>`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Roster;

const USERNAME: [&str; 3] = ["username", "github username", "github"];

impl Roster {
    /// For each of the folders called `names`, the place in the roster of the student whose clone it is.
    ///
    /// All three parts of a name may have hyphens. So the class and the assignment are taken to be
    /// the start that explains the most names, and a name with another start is nobody's.
    pub fn owners_of_clones(&self, names: &[&str]) -> Vec<Option<usize>> {
        let column = self.sheet.column(&USERNAME);
        let usernames = self
            .students
            .iter()
            .map(|it| it.row.cell(column).trim_start_matches('@').to_lowercase());
        let usernames: BTreeMap<String, usize> = usernames
            .zip(0..)
            .filter(|(name, _)| !name.is_empty())
            .collect();
        let readings = |name: &str| {
            let name = name.to_lowercase();
            let cuts = name
                .match_indices('-')
                .skip(1)
                .map(|(at, _)| name.split_at(at + 1));
            Vec::from_iter(
                cuts.filter_map(|(start, rest)| Some((start.to_string(), *usernames.get(rest)?))),
            )
        };
        let all: Vec<_> = names.iter().map(|name| readings(name)).collect();
        let mut counts = BTreeMap::<&str, usize>::new();
        for (start, _) in all.iter().flatten() {
            *counts.entry(start).or_default() += 1;
        }
        let best = counts
            .into_iter()
            .max_by_key(|&(start, count)| (count, Reverse(start.len())));
        let is_best = |(start, _): &&(String, usize)| best.is_some_and(|it| it.0 == start);
        all.iter()
            .map(|readings| Some(readings.iter().find(is_best)?.1))
            .collect()
    }
}
