//! One file of a submission.

use std::fs;
use std::path::{Path, PathBuf};

use labs_course::{Error, Result};
use labs_files::text::decode;

/// A file of a submission, with its path inside that submission.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub inner: String,
    pub stored: PathBuf,
}

impl Found {
    /// Its name, up to whatever a browser or a course system has added.
    pub fn stem(&self) -> &str {
        let name = self.inner.rsplit('/').next().unwrap_or_default();
        name.split(['.', ' ', '(', '-']).next().unwrap_or_default()
    }

    /// The folder that it is in, with a closing `/` unless that is the top.
    pub fn folder(&self) -> &str {
        let path = shown(&self.inner);
        &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
    }

    pub fn checked_text(&self) -> Result<String> {
        let bytes = fs::read(&self.stored).map_err(|error| Error::in_file(&self.stored, error))?;
        Ok(decode(&bytes))
    }

    pub fn text(&self) -> String {
        read(&self.stored)
    }
}

pub(super) fn read(path: &Path) -> String {
    decode(&fs::read(path).unwrap_or_default())
}

/// A path without the upload number that orders it.
pub(super) fn shown(inner: &str) -> &str {
    inner
        .split_once('/')
        .filter(|(serial, _)| serial.len() == 20 && serial.parse::<u128>().is_ok())
        .map_or(inner, |(_, rest)| rest)
}
