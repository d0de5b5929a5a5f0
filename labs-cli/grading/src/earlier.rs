//! What the last run wrote into `grades.json`. Of a folder without a record, it is all that is known.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use labs_course::{Result, check_format};
use labs_gradebook::systems::{SYSTEMS, import_file};
use serde::Deserialize;

use super::entry::Entry;
use super::folder::{ALIKE_FILE, FEEDBACK_FOLDER, GRADES_FILE, is_output};
use super::identity::{Identity, Snapshot, Version, recognise};

pub(crate) const GRADES_FORMAT: u32 = 1;

/// The only import of the first release, which listed no uploads.
const FIRST_IMPORT: &str = "canvas.csv";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Earlier {
    pub submissions: Vec<EarlierScore>,
    missing: Vec<String>,
    uploads: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct EarlierScore {
    pub id: String,
    pub name: String,
    pub source: String,
    /// Empty where the marks sheet beside it has format 1.
    pub identity: String,
    pub total: f64,
    late_penalty: f64,
    parts: Vec<EarlierPart>,
    feedback: String,
}

#[derive(Deserialize)]
struct EarlierPart {
    name: String,
}

impl Earlier {
    /// Fails only for a later format. No grade comes from here, so a damaged file counts as none.
    pub fn read(folder: &Path) -> Result<Earlier> {
        let bytes = std::fs::read(folder.join(GRADES_FILE)).unwrap_or_default();
        let grades: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
        let format = grades["format"].as_u64().unwrap_or(0);
        check_format(
            GRADES_FILE,
            format.try_into().unwrap_or(u32::MAX),
            GRADES_FORMAT,
        )?;
        let is_first = format > 0 && grades["uploads"].is_null();
        let mut earlier: Earlier = serde_json::from_value(grades).unwrap_or_default();
        if is_first && folder.join(FIRST_IMPORT).exists() {
            earlier.uploads.push(FIRST_IMPORT.into());
        }
        Ok(earlier)
    }

    /// Those of its files that the next run may not write again.
    pub fn files(&self) -> Vec<String> {
        let pages = self.submissions.iter().map(|score| &score.feedback);
        let pages = pages.filter(|it| Path::new(it).parent() == Some(FEEDBACK_FOLDER.as_ref()));
        let uploads = self.uploads.iter().filter(|name| is_output(name));
        let alike = self.submissions.first().map(|_| ALIKE_FILE.into());
        pages.chain(uploads).cloned().chain(alike).collect()
    }

    /// The gradebook import that it wrote.
    pub fn import(&self) -> Option<&String> {
        let imports = SYSTEMS.map(import_file);
        self.uploads.iter().find(|name| imports.contains(name))
    }

    pub fn had_roster(&self) -> bool {
        !self.missing.is_empty() || self.import().is_some()
    }

    pub fn had_penalty(&self) -> bool {
        self.submissions.iter().any(|it| it.late_penalty > 0.0)
    }

    /// The parts that counted for anybody.
    pub fn parts(&self) -> Vec<String> {
        let mut names = Vec::new();
        for part in self.submissions.iter().flat_map(|score| &score.parts) {
            if !names.contains(&part.name) {
                names.push(part.name.clone());
            }
        }
        names
    }

    /// For each of `class`, which of these submissions it is. Their paths start from `base`.
    pub fn find(&self, class: &[&Entry], base: &Path) -> Vec<Option<usize>> {
        let snapshot = |score: &EarlierScore| {
            Some(Snapshot {
                identity: Identity::parse(&score.identity)?,
                id: score.id.clone(),
                version: Version::default(),
            })
        };
        let before: Option<Vec<Snapshot>> = self.submissions.iter().map(snapshot).collect();
        let before = before.unwrap_or_default();
        let now: Vec<&Snapshot> = class.iter().map(|it| &it.snapshot).collect();
        let found = recognise(&now, &Vec::from_iter(&before), base);
        // Of two with one name, the first is put in last.
        let free = self.unmatched(&found).into_iter().rev();
        let free = BTreeMap::from_iter(free.map(|at| (&*self.submissions[at].id, at)));
        let pairs = class.iter().zip(&found);
        pairs
            .map(|(it, old)| old.or_else(|| free.get(it.id()).copied()))
            .collect()
    }

    /// The places of its submissions that are not among those `found`.
    pub fn unmatched(&self, found: &[Option<usize>]) -> Vec<usize> {
        let found = BTreeSet::from_iter(found.iter().flatten());
        let places = 0..self.submissions.len();
        places.filter(|at| !found.contains(at)).collect()
    }

    /// The names of its submissions that are not in `class`.
    pub fn absent_from(&self, class: &[Entry], base: &Path) -> Vec<String> {
        let found = self.find(&Vec::from_iter(class), base);
        // The first release numbered files of one name, so only their source finds them again.
        let sources = BTreeSet::from_iter(class.iter().map(|it| &it.submission.hand_in.source));
        let scores = self
            .unmatched(&found)
            .into_iter()
            .map(|at| &self.submissions[at]);
        let absent = scores.filter(|score| !sources.contains(&score.source));
        absent.map(|score| score.id.clone()).collect()
    }
}
