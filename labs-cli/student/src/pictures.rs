//! Finds the files of the pictures that a lab's `ANSWERS.md` shows.

use std::fs;
use std::path::Path;

use labs_course::Lab;
use labs_document::{LARGEST_PICTURE, Picture, is_picture, pictures_in};
use labs_files::text::one_line;

use super::Workspace;

/// No more than this of a picture's name is shown. A pasted `data:` address runs to megabytes.
const LONGEST_NAME: usize = 80;

/// The pictures of one `ANSWERS.md`.
#[derive(Debug, Default)]
pub(crate) struct Pictures {
    /// Each with its path in the zip.
    pub found: Vec<(String, Picture)>,
    /// A sentence for each picture that cannot be handed in.
    pub gaps: Vec<String>,
}

impl Workspace {
    pub(crate) fn pictures(&self, lab: &Lab) -> Pictures {
        let file = lab.answers_file();
        let (text, mut pictures) = (self.course.text(&file), Pictures::default());
        for name in pictures_in(&text, &text) {
            let found = self.find_picture(lab, &name).and_then(|(place, bytes)| {
                let clashes =
                    |(other, it): &(String, Picture)| *other == place && it.bytes != bytes;
                if pictures.found.iter().any(clashes) {
                    return Err("has the same file name as another; rename it".into());
                }
                Ok((place, bytes))
            });
            match found {
                Ok((place, bytes)) => pictures.found.push((place, Picture { name, bytes })),
                Err(problem) => {
                    let name = String::from_iter(one_line(&name).chars().take(LONGEST_NAME));
                    pictures
                        .gaps
                        .push(format!("{file}: the picture {name} {problem}"));
                }
            }
        }
        pictures
    }

    /// The path in the zip, and the contents, of the picture that `lab` calls `name`.
    fn find_picture(&self, lab: &Lab, name: &str) -> Result<(String, Vec<u8>), String> {
        let advice = format!(
            "put it beside {}, and write ![](its-name.jpg)",
            lab.answers_file()
        );
        if name.contains("://") || name.starts_with("data:") {
            return Err(format!("is not a file on this computer; {advice}"));
        }
        // Editors take a path that starts with `/` to be from the top of the workspace.
        let from_top = name.trim_start_matches('/');
        let places = [
            self.root.join(&lab.folder).join(name),
            self.root.join(from_top),
        ];
        let Some(path) = places.iter().find(|path| path.is_file()) else {
            return Err(format!("is missing; {advice}"));
        };
        if !is_picture(name) {
            return Err("is not a JPEG, PNG, GIF or WebP; save it as one of those".into());
        }
        let unreadable = |error| format!("cannot be read ({error})");
        if path.metadata().map_err(unreadable)?.len() > LARGEST_PICTURE {
            let limit = LARGEST_PICTURE >> 20;
            return Err(format!("is over the limit of {limit} MB; make it smaller"));
        }
        let bytes = fs::read(path).map_err(unreadable)?;
        Ok((place_in_zip(&lab.folder, name), bytes))
    }
}

/// A picture keeps its place if that is one that grading reads, and otherwise goes beside the
/// answers.
fn place_in_zip(folder: &str, name: &str) -> String {
    let name = name.trim_start_matches("./");
    let is_plain = |folder: &str| {
        !folder.is_empty()
            && !folder.starts_with('.')
            && !folder.contains(':')
            && !["target", "tests", "examples", "benches"].contains(&folder)
    };
    if name.split('/').all(is_plain) {
        return format!("{folder}{name}");
    }
    let file = Path::new(name).file_name().unwrap_or_default();
    format!("{folder}{}", file.to_string_lossy())
}
