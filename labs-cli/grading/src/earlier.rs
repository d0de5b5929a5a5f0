//! What the last run wrote into `grades.json`.

use std::path::Path;

use labs_course::{Result, check_format};
use serde::Deserialize;

use super::folder::{ALIKE_FILE, GRADES_FILE};

pub(crate) const GRADES_FORMAT: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Earlier {
    pub submissions: Vec<EarlierScore>,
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
    feedback: String,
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
        Ok(serde_json::from_value(grades).unwrap_or_default())
    }

    /// Those of its files that the next run may not write again.
    pub fn files(&self) -> Vec<String> {
        let pages = self.submissions.iter().map(|score| &score.feedback);
        let listed = pages.chain(&self.uploads).cloned();
        listed.chain([ALIKE_FILE.into()]).collect()
    }
}
