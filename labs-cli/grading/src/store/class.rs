//! The submissions of the last run and its terms, so that late work can be added to them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use labs_course::{Error, Result, check_format};
use labs_files::fingerprint;
use labs_gradebook::moment::Moment;
use serde::{Deserialize, Serialize};

use super::seal::{opened, sealed};
use crate::folder::{GRADES_FILE, STORE_FOLDER};
use crate::intake::HandIn;

/// In the store: the list, and the submissions' files, each under its fingerprint.
pub(crate) const CLASS_FILE: &str = "class";
const FILES_FOLDER: &str = "files";

const FORMAT: u32 = 1;

/// What the instructor chose for a run.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub only: Vec<String>,
    pub roster: Option<String>,
    pub assignment: Option<String>,
    pub due: Option<Moment>,
    pub late_penalty: Option<f64>,
}

impl Terms {
    /// These terms, and the `earlier` ones wherever these say nothing.
    pub fn or(self, earlier: Terms) -> Terms {
        Terms {
            only: if self.only.is_empty() {
                earlier.only
            } else {
                self.only
            },
            roster: self.roster.or(earlier.roster),
            assignment: self.assignment.or(earlier.assignment),
            due: self.due.or(earlier.due),
            late_penalty: self.late_penalty.or(earlier.late_penalty),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Kept {
    format: u32,
    pub terms: Terms,
    pub hand_ins: Vec<HandIn>,
}

impl Kept {
    /// What the last run into `folder` kept, which is nothing if there was none.
    pub fn read(folder: &Path) -> Result<Kept> {
        let store = folder.join(STORE_FOLDER);
        let lost = |cause: &str| {
            let advice = "grade the whole class once more, with the late work among it";
            Error::in_file(
                folder,
                format!("nothing can be added to it, as {cause}; {advice}"),
            )
        };
        let path = store.join(CLASS_FILE);
        if !path.exists() {
            return match folder.join(GRADES_FILE).exists() {
                true => Err(lost("it has no copy of the earlier submissions")),
                false => Ok(Kept::default()),
            };
        }
        let damaged = || lost("its copy of the earlier submissions is damaged");
        let text = fs::read_to_string(path).ok();
        let kept: Option<serde_json::Value> = text.and_then(|text| opened(CLASS_FILE, &text));
        let kept = kept.ok_or_else(damaged)?;
        let format = kept["format"].as_u64().and_then(|it| it.try_into().ok());
        check_format(STORE_FOLDER, format.unwrap_or(u32::MAX), FORMAT)?;
        let mut kept: Kept = serde_json::from_value(kept).map_err(|_| damaged())?;
        kept.visit(|path| {
            let name = std::mem::take(path);
            *path = store.join(FILES_FOLDER).join(&name);
            let contents = fs::read(path).map_err(|_| damaged())?;
            let is_whole = Path::new(&fingerprint::of([contents])) == name;
            is_whole.then_some(()).ok_or_else(damaged)
        })?;
        Ok(kept)
    }

    /// Copies the files of `hand_ins` into `store`, beside those of the last run.
    pub fn copy(store: &Path, terms: Terms, hand_ins: Vec<HandIn>) -> Result<Kept> {
        let files = store.join(FILES_FOLDER);
        fs::create_dir_all(&files)?;
        let mut kept = Kept {
            format: FORMAT,
            terms,
            hand_ins,
        };
        kept.visit(|path| {
            let contents = fs::read(&path).map_err(|error| Error::in_file(&path, error))?;
            *path = fingerprint::of([&contents]).into();
            let copy = files.join(path);
            if fs::read(&copy).ok().as_ref() != Some(&contents) {
                fs::write(&copy, contents).map_err(|error| Error::in_file(copy, error))?;
            }
            Ok(())
        })?;
        Ok(kept)
    }

    /// What [`CLASS_FILE`] is to hold.
    pub fn to_text(&self) -> String {
        sealed(CLASS_FILE, self)
    }

    /// Deletes every copy in `store` that is not of this class.
    pub fn drop_others(mut self, store: &Path) -> Result<()> {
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
        let mut files = self.hand_ins.iter_mut().flat_map(|it| &mut it.files);
        files.try_for_each(|(_, node)| node.visit(&mut visit))
    }
}
