//! Help for a student who is stuck: a hint, or a fresh start.

use std::path::Path;
use std::{fmt, fs};

use labs_course::{Error, Part, Result};
use labs_files as files;
use labs_handout::Record;

use super::Workspace;

pub(crate) const BACKUPS: &str = ".labs/backups";

/// The hints for a part that have been asked for so far.
pub(crate) struct Hints {
    part: Part,
    shown: usize,
}

impl Hints {
    pub fn has_more(&self) -> bool {
        self.shown < self.part.hints.len()
    }
}

impl fmt::Display for Hints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Part {
            name,
            lab_folder,
            hints,
            ..
        } = &self.part;
        for (number, hint) in (1..=self.shown).zip(hints) {
            write!(f, "Hint {number} of {} for {name}: {hint}\n\n", hints.len())?;
        }
        match (hints.len(), self.has_more()) {
            (0, _) => write!(
                f,
                "There are no hints for {name}; read {lab_folder}README.md."
            ),
            (_, false) => write!(f, "That was the last hint."),
            (_, true) => Ok(()),
        }
    }
}

impl Workspace {
    /// The hints that were shown before, and one more. With a lab's name or none, they are for
    /// the part that is to be worked on next.
    pub fn hint(&self, name: Option<&str>) -> Result<String> {
        let name = &self.part_meant(name)?.name;
        let hints = self.hints(name, true)?;
        Ok(if hints.has_more() {
            format!("{hints}For a stronger hint, run `labs hint {name}` again.")
        } else {
            hints.to_string()
        })
    }

    /// The hints for a part that were shown before, or else the first. If `is_stronger`, there is
    /// one more.
    pub(crate) fn hints(&self, name: &str, is_stronger: bool) -> Result<Hints> {
        let part = self.course.part(name)?.clone();
        // Losing the count does no harm, so it lives among the build products.
        let counter = self.root.join("target/hints").join(&part.name);
        let seen = fs::read_to_string(&counter).ok();
        let seen: usize = seen.and_then(|text| text.parse().ok()).unwrap_or(0);
        let shown = seen
            .saturating_add(is_stronger.into())
            .max(1)
            .min(part.hints.len());
        files::write(&counter, shown.to_string())?;
        Ok(Hints { part, shown })
    }

    /// Puts back the starter of a part, or any other file that `name` is the path of, after saving
    /// a copy of what is there. Says what it did.
    pub fn reset(&self, name: &str) -> Result<String> {
        let typed = format!(
            "/{}",
            name.replace('\\', "/").trim_start_matches(['.', '/'])
        );
        let handed_out = self.record.iter().flat_map(|record| record.files.keys());
        let is_meant = |file: &&String| {
            typed.ends_with(&format!("/{file}")) || format!("/{file}").ends_with(&typed)
        };
        let files = match handed_out.clone().filter(is_meant).collect::<Vec<_>>()[..] {
            [file] => vec![file],
            _ if name.contains(['/', '\\']) => {
                return Err(Error::Request(format!(
                    "{name} is not one file of the handout; give its path from the top folder"
                )));
            }
            _ => {
                if let (Err(_), Ok(lab)) = (self.course.part(name), self.course.lab(name)) {
                    let parts = Vec::from_iter(lab.parts.iter().map(|part| &*part.name));
                    return Err(Error::Request(format!(
                        "{name} is a whole lab; reset one of its parts at a time: {}",
                        parts.join(", ")
                    )));
                }
                let part = self.course.part(name)?;
                let main = format!("{}.rs", part.folder().trim_end_matches('/'));
                handed_out
                    .filter(|file| part.owns(file) || **file == main)
                    .collect()
            }
        };
        let Some(record) = self.record.as_ref().filter(|_| !files.is_empty()) else {
            return Err(Error::Request(
                "this folder was not made by `labs init`, so it has no starters to go back to"
                    .into(),
            ));
        };
        let done = files.iter().map(|file| self.put_back(file, record));
        Ok(done.collect::<Result<Vec<_>>>()?.join("\n"))
    }

    fn put_back(&self, file: &str, record: &Record) -> Result<String> {
        let Some(original) = record.contents(file) else {
            let problem =
                "this workspace has no exact copy of it; `labs update HANDOUT` puts it back";
            return Err(Error::in_file(file, problem));
        };
        let mut done = format!("{file} is now as it was handed out.");
        match fs::read(self.root.join(file)) {
            Ok(current) if current == original => {
                return Ok(format!("{file} is already as it was handed out."));
            }
            Ok(current) => {
                let backup = self.root.join(backup_path(&self.root, file, |_| false));
                files::write(&backup, current)?;
                done += &format!("\nYour version is saved as {}", backup.display());
            }
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
            Err(error) => return Err(Error::in_file(file, error)),
        }
        files::write(&self.root.join(file), original)?;
        Ok(done)
    }
}

/// A path, from `root`, for a new backup of `file`.
pub(crate) fn backup_path(root: &Path, file: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = (1..).map(|number| format!("{BACKUPS}/{number}-{}", file.replace('/', "-")));
    names
        .find(|name| !is_taken(name) && !root.join(name).exists())
        .expect("the names never run out")
}
