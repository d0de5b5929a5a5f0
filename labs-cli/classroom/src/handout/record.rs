//! What a student's workspace remembers of how it was handed out.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, check_format};
use crate::files::Files;
use crate::text::decode;

pub(crate) const RECORD_FILE: &str = ".labs/handout.json";

const FORMAT: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    format: u32,
    /// The parts that the student is to write.
    pub assigned: Vec<String>,
    /// The parts whose solutions were handed out.
    pub solved: Vec<String>,
    /// The text of each lab file as it was handed out.
    pub files: BTreeMap<String, String>,
}

impl Record {
    pub fn new(assigned: Vec<String>, solved: Vec<String>, files: &Files) -> Record {
        let of_labs = files.iter().filter(|(path, _)| path.contains('/'));
        Record {
            format: FORMAT,
            assigned,
            solved,
            files: of_labs
                .map(|(path, bytes)| (path.clone(), decode(bytes)))
                .collect(),
        }
    }

    /// The record of the workspace in `root`. A solved course has none.
    pub fn read(root: &Path) -> Result<Option<Record>> {
        let Ok(bytes) = std::fs::read(root.join(RECORD_FILE)) else {
            return Ok(None);
        };
        let damaged = |error| {
            Error::in_file(
                RECORD_FILE,
                format!("{error}; copy this file again from your handout"),
            )
        };
        let json: serde_json::Value = serde_json::from_str(&decode(&bytes)).map_err(damaged)?;
        check_format(
            RECORD_FILE,
            json["format"].as_u64().unwrap_or(0) as u32,
            FORMAT,
        )?;
        Ok(Some(serde_json::from_value(json).map_err(damaged)?))
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a record is only strings and numbers")
    }
}
