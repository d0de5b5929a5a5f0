//! Remembers what updates have replaced. A handout has no date, so only this can tell an older one.

use std::collections::BTreeSet;
use std::path::Path;

use labs_course::{Error, Result, check_format};
use labs_files::fingerprint;
use labs_files::text::decode;
use labs_handout::Record;
use serde::{Deserialize, Serialize};

use super::journal::{Step, read};

const FILE: &str = ".labs/superseded.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct History {
    format: u32,
    /// A fingerprint of each version of a lab file that an update has replaced.
    superseded: BTreeSet<String>,
}

impl History {
    pub fn read(root: &Path) -> Result<History> {
        let Some(bytes) = read(root, FILE)? else {
            return Ok(History {
                format: FORMAT,
                superseded: BTreeSet::new(),
            });
        };
        let history: History = serde_json::from_str(&decode(&bytes))
            .map_err(|error| Error::in_file(FILE, format!("{error}; delete this file")))?;
        check_format(FILE, history.format, FORMAT)?;
        Ok(history)
    }

    /// The files that going from `old` to `new` takes back to a superseded version, and the step
    /// that remembers what else it replaces.
    pub fn follow(mut self, old: &Record, new: &Record) -> (Vec<String>, Option<Step>) {
        let (mut taken_back, mut has_grown) = (Vec::new(), false);
        for (path, before) in &old.files {
            match new.files.get(path).filter(|now| *now != before) {
                Some(now) if self.superseded.contains(&fingerprint::of([path, now])) => {
                    taken_back.push(path.clone());
                }
                Some(_) => has_grown |= self.superseded.insert(fingerprint::of([path, before])),
                None => {}
            }
        }
        let json = serde_json::to_vec_pretty(&self).expect("it is only strings and a number");
        (taken_back, has_grown.then(|| (FILE.into(), Some(json))))
    }
}
