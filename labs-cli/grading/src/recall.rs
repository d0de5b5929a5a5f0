//! Completes a run's options with those that its folder remembers.

use std::fs;
use std::path::Path;

use labs_course::Result;
use labs_gradebook::roster::Roster;

use crate::folder::Folder;
use crate::grader::{Grader, Mode};
use crate::store::Terms;

impl<'a> Grader<'a> {
    /// This grader, with the folder's options wherever it has none of its own, and a remark on
    /// whatever differs from the last run.
    pub(crate) fn under(&self, folder: &Folder) -> Result<(Grader<'a>, Vec<String>)> {
        let earlier = self.last_terms(folder);
        let (mut grader, mut remarks) = (self.clone(), Vec::new());
        if self.mode != Mode::Fresh {
            grader.terms = self.terms.clone().or(earlier.clone());
            grader.parts = self.course.select(&grader.terms.only).map_err(|error| {
                folder.fault(format!(
                    "it was graded with another course ({error}); name that one with --course, or \
                     other parts with --only"
                ))
            })?;
            remarks.extend(grader.find_roster(folder)?);
            grader.check_nothing_is_forgotten(folder)?;
        }
        let Some(record) = &folder.record else {
            return Ok((grader, remarks));
        };

        let mut compared = grader.terms.clone();
        let names = |only| {
            Some(Vec::from_iter(
                self.course.select(only).ok()?.iter().map(|it| &it.name),
            ))
        };
        if names(&grader.terms.only) == names(&earlier.only) {
            compared.only.clone_from(&earlier.only);
        }
        let changes = compared.changes_from(&earlier);
        if !changes.is_empty() {
            remarks.push(format!("Options that changed: {}.", changes.join("; ")));
        }
        if let (Some(roster), Some(copy)) = (&grader.roster, &record.roster)
            && compared.roster == earlier.roster
            && fs::read(&roster.path).ok() != fs::read(copy).ok()
        {
            remarks.push("The roster has been edited, and was read again.".into());
        }
        Ok((grader, remarks))
    }

    /// The command that grades the class in `folder` again, from any other folder.
    pub(crate) fn command_for(&self, folder: &Folder) -> Result<String> {
        let path = std::path::absolute(&folder.path)?.display().to_string();
        let is_plain = |c: char| c.is_alphanumeric() || "/._-".contains(c);
        let path = match path.chars().all(is_plain) {
            true => path,
            false if cfg!(windows) => format!("\"{path}\""),
            false => format!("'{}'", path.replace('\'', r"'\''")),
        };
        let flag = if self.sandboxed { "" } else { " --no-sandbox" };
        Ok(format!("labs grade -o {path}{flag}"))
    }

    /// The options of the last run. Where no record of this format has them, its grades still show
    /// which parts counted.
    fn last_terms(&self, folder: &Folder) -> Terms {
        let record = folder.record.as_ref();
        let mut terms = record.map(|it| it.terms.clone()).unwrap_or_default();
        if terms.only.is_empty() && record.is_none_or(|it| it.written.is_empty()) {
            terms.only = folder.earlier.parts();
            let is_all = |parts: Vec<_>| parts.len() == self.course.parts().count();
            if self.course.select(&terms.only).is_ok_and(is_all) {
                terms.only.clear();
            }
        }
        terms
    }

    /// Reads the folder's roster if none was given, or its copy if that file is gone.
    fn find_roster(&mut self, folder: &Folder) -> Result<Option<String>> {
        let (None, Some(path)) = (&self.roster, &self.terms.roster) else {
            return Ok(None);
        };
        let copy = folder.record.as_ref().and_then(|it| it.roster.as_deref());
        let (file, remark) = match copy {
            _ if Path::new(path).is_file() => (Path::new(path), None),
            Some(copy) => (
                copy,
                Some(format!(
                    "The roster is no longer at {path}, so the folder's copy was used."
                )),
            ),
            None => {
                return Err(folder.fault(format!(
                    "its roster is no longer at {path}, and it has no copy; name one with --roster"
                )));
            }
        };
        self.roster = Some(Roster::read(file, self.course)?);
        Ok(remark)
    }

    /// Fails if a folder without a record shows that it was graded with an option that is not given.
    fn check_nothing_is_forgotten(&self, folder: &Folder) -> Result<()> {
        let flags = match &folder.earlier {
            _ if folder.record.is_some() => return Ok(()),
            earlier if earlier.had_roster() && self.roster.is_none() => "--roster",
            earlier if earlier.had_penalty() && self.terms.late_penalty.is_none() => {
                "--due and --late-penalty"
            }
            _ => return Ok(()),
        };
        Err(folder.fault(format!(
            "it was graded with {flags}, but has no record of that; name the whole class with \
             {flags} once more, or use --fresh to grade without it"
        )))
    }
}
