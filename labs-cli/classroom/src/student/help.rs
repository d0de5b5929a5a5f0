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

    /// Puts the starter of a part back, after saving a copy of what is there. Says what it did.
    pub fn reset(&self, name: &str) -> Result<String> {
        let part = self.course.part(name)?;
        let file = part.file();
        let Some(starter) = self.original(&file) else {
            return Err(Error::Request(
                "this folder was not made by `labs init`, so it has no starters to go back to"
                    .into(),
            ));
        };
        let mut done = format!("{file} is the starter again.");
        match fs::read(self.root.join(&file)) {
            Ok(current) if current == starter.as_bytes() => {
                return Ok(format!("{file} is already the starter."));
            }
            Ok(current) => {
                let mut names = (1..).map(|number| format!("{BACKUPS}/{}.{number}.rs", part.name));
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
