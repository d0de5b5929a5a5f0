//! What a folder of results remembers: its class, its options, its roster, and what it wrote.
//!
//! Format 1 has only the options and the class. Whatever format 2 adds is read from it as empty.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use labs_course::{Error, Result, check_format};
use labs_files::fingerprint;
use serde::{Deserialize, Serialize};

use super::seal::{opened, sealed};
use super::terms::Terms;
use crate::folder::STORE_FOLDER;
use crate::intake::HandIn;

/// In the store: the record, and the files that it refers to, each under its fingerprint.
const RECORD_FILE: &str = "class";
const FILES_FOLDER: &str = "files";

const FORMAT: u32 = 2;

/// The fingerprints that each file of the results may have, the newest last. A file with any other
/// is a person's work.
pub(crate) type Written = BTreeMap<String, Vec<String>>;

/// Every grade that an import from this folder has had, by the student's key in the gradebook.
pub(crate) type Imported = BTreeMap<String, Vec<f64>>;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    pub format: u32,
    /// Where the folder that holds the results' folder was.
    pub base: String,
    pub terms: Terms,
    /// The copy of the roster.
    pub roster: Option<PathBuf>,
    /// Empty if the copy of any of their files is damaged.
    pub hand_ins: Vec<HandIn>,
    pub written: Written,
    pub imported: Imported,
}

impl Record {
    /// The record in `store`, unless there is none or it is damaged. The results are in `base`.
    pub fn read(store: &Path, base: &Path) -> Result<Option<Record>> {
        let text = fs::read_to_string(store.join(RECORD_FILE)).unwrap_or_default();
        let Some(json) = opened::<serde_json::Value>(RECORD_FILE, &text) else {
            return Ok(None);
        };
        let format = json["format"].as_u64().and_then(|it| it.try_into().ok());
        check_format(STORE_FOLDER, format.unwrap_or(u32::MAX), FORMAT)?;
        let Ok(mut record) = serde_json::from_value::<Record>(json) else {
            return Ok(None);
        };
        if !record.base.is_empty() && Path::new(&record.base) != base {
            record.terms.follow_move(Path::new(&record.base), base);
        }

        let mut find = |path: &mut PathBuf| {
            let name = std::mem::take(path);
            *path = store.join(FILES_FOLDER).join(&name);
            let is_whole = fs::read(path).is_ok_and(|it| Path::new(&fingerprint::of([it])) == name);
            is_whole.then_some(()).ok_or(())
        };
        record.roster.take_if(|path| find(path).is_err());
        let mut files = record.hand_ins.iter_mut().flat_map(|it| &mut it.files);
        if files.any(|(_, node)| node.visit(&mut find).is_err()) {
            record.hand_ins.clear();
        }
        Ok(Some(record))
    }

    /// Copies the files that it refers to into `store`, beside those of the last run.
    pub fn copy_files(&mut self, store: &Path) -> Result<()> {
        let files = store.join(FILES_FOLDER);
        fs::create_dir_all(&files)?;
        self.visit(|path| {
            let contents = fs::read(&path).map_err(|error| Error::in_file(&path, error))?;
            *path = fingerprint::of([&contents]).into();
            let copy = files.join(path);
            if fs::read(&copy).ok().as_ref() != Some(&contents) {
                fs::write(&copy, contents).map_err(|error| Error::in_file(copy, error))?;
            }
            Ok(())
        })
    }

    /// Takes the place of the record in `store`, and deletes the copies that only that one needed.
    /// [`Record::copy_files`] comes first.
    pub fn save(mut self, store: &Path, base: &Path) -> Result<()> {
        (self.format, self.base) = (FORMAT, base.to_string_lossy().into());
        labs_files::write(&store.join(RECORD_FILE), sealed(RECORD_FILE, &self))?;
        let mut own = BTreeSet::new();
        self.visit(|name| {
            own.insert(name.clone());
            Ok(())
        })?;
        for entry in fs::read_dir(store.join(FILES_FOLDER))? {
            let entry = entry?;
            if !own.contains(Path::new(&entry.file_name())) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }

    fn visit(&mut self, mut visit: impl FnMut(&mut PathBuf) -> Result<()>) -> Result<()> {
        self.roster.iter_mut().try_for_each(&mut visit)?;
        let mut files = self.hand_ins.iter_mut().flat_map(|it| &mut it.files);
        files.try_for_each(|(_, node)| node.visit(&mut visit))
    }
}
