//! `submission.toml`: who made a submission. Nothing in it can add to a grade.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, check_format};

pub const MANIFEST_FILE: &str = "submission.toml";

const FORMAT: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    #[serde(default)]
    pub partners: Vec<String>,
    #[serde(default)]
    date: String,
    #[serde(default)]
    labs: Vec<String>,
    /// The files of parts that were not assigned, and are there only so that the labs compile.
    /// Each has the fingerprint of its text.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub given: BTreeMap<String, String>,
}

impl Manifest {
    pub fn parse(text: &str) -> Result<Manifest> {
        let manifest: Manifest =
            toml::from_str(text).map_err(|error| Error::in_file(MANIFEST_FILE, error.message()))?;
        check_format(MANIFEST_FILE, manifest.format, FORMAT)?;
        Ok(manifest)
    }

    pub fn new(partners: Vec<String>, date: String, labs: Vec<String>) -> Manifest {
        Manifest {
            format: FORMAT,
            partners,
            date,
            labs,
            given: BTreeMap::new(),
        }
    }

    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a manifest is only strings and numbers")
    }
}
