//! Help for a student who is stuck: a hint, or a fresh start.

use std::fs;

use super::Workspace;
use crate::error::{Error, Result};
use crate::files;

const BACKUPS: &str = ".labs/backups";

impl Workspace {
    /// The hints for a part that were shown before, and one more.
    pub fn hint(&self, name: &str) -> Result<String> {
        let part = self.course.part(name)?;
        if part.hints.is_empty() {
            return Ok(format!(
                "There are no hints for {}; read {}/README.md.",
                part.name, part.lab
            ));
        }
        // Losing the count does no harm, so it lives among the build products.
        let counter = self.root.join("target/hints").join(&part.name);
        let seen = fs::read_to_string(&counter)
            .ok()
            .and_then(|text| text.parse::<usize>().ok());
        let (all, shown) = (
            part.hints.len(),
            seen.unwrap_or(0).min(part.hints.len() - 1) + 1,
        );
        files::write(&counter, shown.to_string())?;

        let mut text = String::new();
        for (number, hint) in (1..=shown).zip(&part.hints) {
            text += &format!("Hint {number} of {all}: {hint}\n\n");
        }
        Ok(if shown < all {
            format!(
                "{text}For a stronger hint, run `labs hint {}` again.",
                part.name
            )
        } else {
            text + "That was the last hint."
        })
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
        let file = match handed_out.filter(is_meant).collect::<Vec<_>>()[..] {
            [file] => file.clone(),
            _ if name.contains(['/', '\\']) => {
                return Err(Error::Request(format!(
                    "{name} is not one file of the handout; give its path from the top folder"
                )));
            }
            _ => self.course.part(name)?.file(),
        };
        let Some(starter) = self.original(&file) else {
            return Err(Error::Request(
                "this folder was not made by `labs init`, so it has no starters to go back to"
                    .into(),
            ));
        };
        let mut done = format!("{file} is as it was handed out again.");
        match fs::read(self.root.join(&file)) {
            Ok(current) if current == starter.as_bytes() => {
                return Ok(format!("{file} is already as it was handed out."));
            }
            Ok(current) => {
                let mut names =
                    (1..).map(|number| format!("{BACKUPS}/{number}-{}", file.replace('/', "-")));
                let backup = names
                    .find(|name| !self.root.join(name).exists())
                    .expect("the names never run out");
                files::write(&self.root.join(&backup), current)?;
                done += &format!(
                    "\nYour version is saved as {}",
                    self.root.join(backup).display()
                );
            }
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
            Err(error) => return Err(Error::in_file(file, error)),
        }
        files::write(&self.root.join(&file), starter)?;
        Ok(done)
    }
}
